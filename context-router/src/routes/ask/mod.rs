//! Follows a question's plan until a step finds enough.

mod between;
mod dependencies;
mod entities;
mod frames;
mod keys;
mod message;
mod template;
mod terms;
mod words;

use context_core::internal::{Codebase, Role, SearchOptions, SymbolName};
use context_core::{Error, Query, Result, Route};
use context_resolve::Resolver;
use context_search::paths::Quality;

pub(super) use keys::answer as uses_of_key;

use super::{
    concept, context, find, history, outline, overview, read, references, search, symbol,
    test_selection,
};
use crate::findings::Findings;
use crate::names::{Lookup, Subject, is_substantial, split_range};
use crate::paths;
use crate::plan::{About, Plan, Step};
use crate::query_context::QueryContext;
use crate::wording::counted;

/// Whether a question only names lines of a file.
pub(super) fn is_read(question: &str) -> bool {
    split_range(question.trim().trim_matches('`')).1.is_some()
}

pub(super) fn run(cx: &QueryContext<'_>, resolver: &Resolver<'_>, text: &str) -> Result<Findings> {
    // No shape tells a path with spaces, or `Makefile`, from words. The snapshot does.
    if let Some(file) = cx.resolve_file(text) {
        let mut findings = outline::card(cx, &file);
        test_selection::add_to_card(cx, resolver, &mut findings, &file);
        findings
            .steps
            .push("the question is the path of a file".to_owned());
        return Ok(findings);
    }
    if let Some(file) = cx.resolve_unlisted(text) {
        return Ok(outline::run(cx, &file));
    }
    if let Some(folder) = named_folder(cx, text) {
        let mut findings = find::in_folder(cx, &folder);
        let step = "the question is the path of a folder";
        findings.steps.push(step.to_owned());
        return Ok(findings);
    }
    let plan = Plan::of(text);
    let mut log = vec![format!("read as {}", plan.reason)];
    let mut answer = None;
    for step in &plan.steps {
        answer = attempt(cx, resolver, text, step)?
            .filter(|found| !found.candidates.is_empty() || found.route == Route::Tests);
        let count = answer.as_ref().map_or(0, |found| found.candidates.len());
        log.push(format!(
            "{step}: {}",
            counted(count, "candidate", "candidates")
        ));
        if answer.is_some() || cx.interrupt().should_stop() {
            break;
        }
    }
    let mut findings = match answer {
        Some(findings) => with_caveat(cx, resolver, &plan, log.len() - 2, findings),
        None => nothing(cx, resolver, &plan, text)?,
    };
    dependencies::add(cx, resolver, &plan, &mut findings);
    if findings.route != Route::Tests {
        terms::add_lines(cx, &mut findings);
    }
    if !findings.further.is_empty() {
        let whole = Query::ask(text).with_terms(&cx.options.terms);
        findings.show_further = Some(whole.with_all(true));
    }
    log.append(&mut findings.steps);
    findings.steps = log;
    Ok(findings)
}

/// The folder that a question is the path of. A bare word may as well be a symbol, and `/api` a URL.
fn named_folder(cx: &QueryContext<'_>, text: &str) -> Option<String> {
    let path = cx.resolve_path(text).ok()?;
    (text.contains('/') && !path.is_empty() && paths::exists(&cx.snapshot, &path)).then_some(path)
}

/// Runs one step. `None`, like no candidates, means that the next step should be tried.
fn attempt(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    question: &str,
    step: &Step,
) -> Result<Option<Findings>> {
    let defined = |subject: &Subject| {
        let lookup = Lookup::of(cx, resolver, subject);
        (!lookup.best.is_empty()).then_some(lookup)
    };
    let findings = match step {
        Step::Path(name, quality) => find::run(cx, name, *quality).map(Some),
        Step::Read(target) => read::run(cx, resolver, std::slice::from_ref(target)).map(Some),
        Step::Text(options) if options.fixed && !options.whole_word => {
            search::budgeted(cx, options)
                .map(|found| Some(message::with_catalogs_followed(cx, found)))
        }
        Step::Text(options) => search::budgeted(cx, options).map(|mut found| {
            if options.whole_word && !question.contains(char::is_lowercase) {
                keys::add_aliases(cx, &mut found, question);
            }
            Some(found)
        }),
        Step::Message(text) => search::budgeted(cx, &SearchOptions::literal(text)).map(|found| {
            is_in_a_string(&found, text).then(|| message::with_catalogs_followed(cx, found))
        }),
        Step::Formatted(text) => Ok(message::formatted(cx, text).map(|mut found| {
            // Words without quotes may only happen to fit a string.
            if text == question {
                concept::add_passages(cx, &mut found, text);
            }
            found
        })),
        Step::Frames(frames) => Ok(frames::answer(cx, question, frames)),
        Step::Entities(named) => Ok(entities::answer(cx, resolver, named)),
        Step::Words(named) => Ok(Some(words::answer(cx, resolver, named))),
        Step::Tests(subjects) => test_selection::about(cx, resolver, subjects),
        Step::Overview(folder) => {
            let is_folder =
                |path: String| paths::exists(&cx.snapshot, &path) && !cx.snapshot.contains(&path);
            let is_known = cx.resolve_path(folder).is_ok_and(is_folder);
            is_known
                .then(|| overview::run(cx, resolver, folder))
                .transpose()
        }
        Step::Review(word) => return history::review_if_known(cx, resolver, word),
        Step::History { subject, is_code } => Ok(history::about(cx, resolver, subject, *is_code)),
        Step::Concept(words) => Ok(Some(concept::run(cx, words))),
        Step::Definition(subject) => {
            Ok(defined(subject).map(|lookup| symbol::definitions(cx, subject, &lookup)))
        }
        Step::References(subject) => Ok(match defined(subject) {
            Some(lookup) => Some(references::of(cx, resolver, subject, &lookup)),
            None if subject.any_style => None,
            None => references::of_undefined(cx, subject),
        }),
        Step::Context(subject, sections) => Ok(defined(subject)
            .filter(|lookup| !is_really_a_file(cx, subject, lookup))
            .map(|lookup| context::of(cx, resolver, subject, &lookup, sections))),
    };
    match findings {
        // The plan only guessed that this text is a regex or a glob.
        Err(Error::InvalidRegex { .. } | Error::InvalidInput { .. })
            if !matches!(step, Step::Read(_)) =>
        {
            Ok(None)
        }
        other => other,
    }
}

/// The lines that hold a text or, if none does, the strings that format it.
fn shown_text(cx: &QueryContext<'_>, text: &str) -> Option<Findings> {
    let exact = search::budgeted(cx, &SearchOptions::literal(text)).ok()?;
    if exact.candidates.is_empty() {
        message::formatted(cx, text)
    } else {
        Some(message::with_catalogs_followed(cx, exact))
    }
}

/// Words that stand in prose or a comment may be a topic, and in a string they are a message.
fn is_in_a_string(found: &Findings, text: &str) -> bool {
    found.candidates.iter().any(|found| {
        let line = found.evidence.text().unwrap_or_default();
        let before = line.split_once(text).unwrap_or_default().0;
        let is_entry = found.role == Role::Data && keys::assigned_name(before).is_some();
        is_entry || found.role <= Role::Data && before.contains(['"', '\'', '`'])
    })
}

/// Whether a bare name is that of a file, and is otherwise only given to variables and fields, as
/// when several files each load a component under its name.
fn is_really_a_file(cx: &QueryContext<'_>, subject: &Subject, lookup: &Lookup) -> bool {
    let is_bare = SymbolName::parse(&subject.name).is_some_and(|name| name.qualifiers.is_empty());
    if !is_bare
        || lookup
            .best
            .iter()
            .any(|entity| is_substantial(&entity.main))
    {
        return false;
    }
    let files = find::matches(cx, &subject.name, Quality::Exact).unwrap_or_default();
    let holds_definition = |path: &str| lookup.best.iter().any(|entity| *entity.main.path == *path);
    !files.is_empty() && !files.iter().any(|file| holds_definition(&file.path))
}

/// Says so when the answer is not to the question that was recognised.
fn with_caveat(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    plan: &Plan,
    answering_step: usize,
    mut findings: Findings,
) -> Findings {
    let (tried, answering) = (&plan.steps[..answering_step], &plan.steps[answering_step]);
    let is_loose = matches!(findings.route, Route::Concept | Route::Literal);
    let caveat = match (&plan.about, subject_of(answering)) {
        _ if matches!(answering, Step::Formatted(_) | Step::Entities(_)) => None,
        (_, Some(subject)) if subject.any_style => {
            Some(format!("Nothing is spelled exactly {}.", subject.name))
        }
        (About::Symbol(subject), _)
            if is_loose && tried.iter().any(|step| subject_of(step).is_some()) =>
        {
            Some(symbol::no_definition(cx, resolver, subject))
        }
        (About::Text(text), _) if tried.iter().any(|step| matches!(step, Step::Text(_))) => {
            Some(format!("No line holds exactly {text}."))
        }
        _ => None,
    };
    findings.is_second_best = caveat.is_some();
    findings.notes.splice(0..0, caveat);
    findings
}

/// The answer when every step came up empty.
fn nothing(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    plan: &Plan,
    text: &str,
) -> Result<Findings> {
    let (route, note) = match &plan.about {
        About::Path(path) => {
            // A route such as `/api/users` has the look of an absolute path, and is no mistake.
            if !path.starts_with('/') {
                cx.resolve_path(path)?;
            }
            (
                Route::Path,
                "No file has that path, and no line holds it.".to_owned(),
            )
        }
        About::Text(_) => (
            Route::Literal,
            "No line of any file holds that text.".to_owned(),
        ),
        About::Symbol(subject) => {
            let is_about_uses = (plan.steps.iter()).any(|step| matches!(step, Step::References(_)));
            let route = if is_about_uses {
                Route::References
            } else {
                Route::Symbol
            };
            (route, symbol::no_definition(cx, resolver, subject))
        }
        About::Words => return Ok(concept::run(cx, text)),
    };
    Ok(Findings {
        notes: vec![note],
        ..Findings::new(route, text, Query::ask(text))
    })
}

fn subject_of(step: &Step) -> Option<&Subject> {
    match step {
        Step::Definition(subject) | Step::Context(subject, _) | Step::References(subject) => {
            Some(subject)
        }
        _ => None,
    }
}
