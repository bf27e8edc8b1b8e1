//! The definitions of a name, and what to say when it has none.

use context_core::internal::facts::DefinitionKind;
use context_core::internal::{Codebase, Role, SearchOptions, Symbol, SymbolName, clip, path};
use context_core::{Error, Evidence, Query, Result, Route, Section};
use context_resolve::Resolver;

use super::installed::{Installed, are_copies};
use super::outline;
use super::parse_errors::may_be_defined_unseen;
use super::search::LINE_WIDTH;
use crate::findings::Findings;
use crate::names::{Entity, Lookup, Subject, near_symbols, split_range};
use crate::paths;
use crate::query_context::QueryContext;
use crate::wording::counted;

/// How much less a namesake that is unlikely to be meant scores.
const NAMESAKE_WEIGHT: f32 = 0.2;
const USUAL_DEFINITIONS: usize = 12;
const USUAL_NAMESAKES: usize = 3;

pub(super) fn run(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    subject: &Subject,
) -> Result<Findings> {
    if let Some(file) = cx
        .resolve_file(&subject.name)
        .or_else(|| cx.resolve_unlisted(&subject.name))
    {
        return Ok(outline::run(cx, &file));
    }
    let lookup = Lookup::of(cx, resolver, subject);
    with_installed(cx, resolver, subject, &lookup, || {
        definitions(cx, subject, &lookup)
    })
}

/// What the dependencies have under a name, and then `own` if the repository defines it too.
pub(super) fn with_installed(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    subject: &Subject,
    lookup: &Lookup,
    own: impl FnOnce() -> Findings,
) -> Result<Findings> {
    let installed = Installed::of(cx, resolver, &subject.name, lookup, false);
    let show_all = Query::symbol(&subject.name).with_all(true);
    let is_superseded = installed.has_any() && are_copies(cx, lookup);
    let mut findings = if !lookup.best.is_empty() && !is_superseded {
        own()
    } else if installed.has_any() || !installed.notes.is_empty() {
        Findings::new(Route::Symbol, &subject.name, show_all)
    } else {
        missing(cx, resolver, subject, Route::Symbol)?
    };
    installed.add_to(cx, &mut findings, true);
    Ok(findings)
}

/// Lists every definition of a name, the likeliest first.
pub(super) fn definitions(cx: &QueryContext<'_>, subject: &Subject, lookup: &Lookup) -> Findings {
    let show_all = Query::symbol(&subject.name).with_all(true);
    let mut findings = Findings::new(Route::Symbol, &subject.name, show_all.clone());
    for entity in &lookup.best {
        add_entity(cx, &mut findings, entity, 1.0);
    }
    let is_handwritten = |entity: &&Entity| cx.role(&entity.main.path) < Role::Generated;
    let namesakes = lookup
        .others
        .iter()
        .filter(is_handwritten)
        .count()
        .min(USUAL_NAMESAKES);
    let limit = (findings.candidates.len() + namesakes).min(USUAL_DEFINITIONS);
    findings.limit(Section::Definition, limit, show_all);
    for entity in &lookup.others {
        add_entity(cx, &mut findings, entity, NAMESAKE_WEIGHT);
    }
    findings
}

/// Lists the candidates of an ambiguous name, and shows how to ask the same of one of them.
pub(super) fn ambiguous(
    cx: &QueryContext<'_>,
    subject: &Subject,
    lookup: &Lookup,
    ask: impl Fn(String) -> Query,
) -> Findings {
    let mut findings = definitions(cx, subject, lookup);
    if let Some(first) = lookup.best.first() {
        let example = cx.hint(&ask(lookup.address(subject, first)));
        let (name, count) = (&subject.name, lookup.best.len());
        findings.notes.push(format!(
            "{name} has {count} definitions. Pick one by its owner or place, as in: {example}"
        ));
    }
    findings
}

/// Adds the definitions of an entity. One with a body outranks a declaration.
pub(super) fn add_entity(
    cx: &QueryContext<'_>,
    findings: &mut Findings,
    entity: &Entity,
    score: f32,
) {
    let is_shown = |part: &&Symbol| {
        **part == entity.main || part.definition().kind != DefinitionKind::Extension
    };
    for part in entity.parts.iter().filter(is_shown) {
        let mut evidence = part.evidence(Section::Definition);
        let mut score = score;
        if part.definition().is_declaration {
            score *= 0.8;
            evidence = evidence.with_reasons(vec!["a declaration only".to_owned()]);
        }
        if path::stem(&part.path).eq_ignore_ascii_case(part.name()) {
            score *= 1.1;
        }
        findings.push(evidence, score, cx.role(&part.path));
    }
}

/// The answer for a name with no definition: near names, or its lines in files with no parser.
pub(super) fn missing(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    subject: &Subject,
    route: Route,
) -> Result<Findings> {
    let mut findings = Findings::new(
        route,
        &subject.name,
        Query::symbol(&subject.name).with_all(true),
    );
    match SymbolName::parse(&subject.name).filter(|name| !name.looks_like_file()) {
        Some(name) => {
            may_be_defined_unseen(cx, &name.name);
            add_unparsed_lines(cx, &mut findings, &name.name);
            findings.accounted_name = Some(name.name);
        }
        None => check_place(cx, &subject.name)?,
    }
    if findings.candidates.is_empty() {
        findings.notes.push(no_definition(cx, resolver, subject));
    }
    Ok(findings)
}

/// Fails unless text that is no name at least starts with the path of a file.
fn check_place(cx: &QueryContext<'_>, text: &str) -> Result<()> {
    let file = split_range(text).0.split([':', '#']).next().unwrap_or(text);
    if !file.contains(['/', '.']) {
        let remedy = format!("ask it as a question: {}", cx.hint(&Query::ask(text)));
        return Err(Error::invalid(
            format!("{text:?} is not a symbol's name"),
            remedy,
        ));
    }
    let resolved = cx.resolve_path(file)?;
    match cx.snapshot.contains(&resolved) || cx.read_unlisted(&resolved).is_ok() {
        true => Ok(()),
        false => Err(paths::no_such_file(cx, file)),
    }
}

/// Source in a language with no parser may define the name, so "none" would be a guess.
fn add_unparsed_lines(cx: &QueryContext<'_>, findings: &mut Findings, name: &str) {
    let options = SearchOptions::words([name]);
    for file in cx.search_unparsed(&options, &|file| Role::of(file) == Role::Source) {
        for line in file.lines {
            let evidence = Evidence::new(Section::Match, file.path.clone()).with_line(line.number);
            findings.push(
                evidence.with_text(line_text(&line.text, name)),
                1.0,
                Role::Source,
            );
        }
    }
    if !findings.candidates.is_empty() {
        findings.limit(
            Section::Match,
            USUAL_DEFINITIONS,
            super::search::show_all(&options),
        );
        let gap = "No parsed file defines it. These text matches are in files with no parser.";
        findings.gaps.push(gap.to_owned());
    }
}

/// One sentence that says that nothing defines a name, and what may have been meant.
pub(super) fn no_definition(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    subject: &Subject,
) -> String {
    let mut note = format!("No definition of {}.", subject.name);
    let Some(name) = SymbolName::parse(&subject.name) else {
        return note;
    };
    if may_be_defined_unseen(cx, &name.name) {
        note = format!("No parsed file defines {}.", subject.name);
    }
    let describe = |symbol: &Symbol| {
        format!(
            "{} ({}:{})",
            symbol.qualified_name(),
            symbol.path,
            symbol.definition().position.line
        )
    };
    let files = cx.mentions(&[&name.name]).len();
    if files > 0 && name.qualifiers.is_empty() {
        let uses = cx.hint(&Query::references(&name.name));
        let files = counted(files, "file names", "files name");
        return format!("{note} It may be local or from a dependency; {files} it: {uses}");
    }
    let near: Vec<String> = near_symbols(cx, resolver, &name)
        .iter()
        .map(describe)
        .collect();
    if !near.is_empty() {
        note.push_str(&format!(" Near names: {}", near.join(", ")));
    }
    note
}

/// A line as an answer shows it: trimmed, and if it is long, cut around the name.
pub(crate) fn line_text(line: &str, name: &str) -> String {
    let line = line.trim();
    clip(line, line.find(name).unwrap_or(0), LINE_WIDTH).into_owned()
}
