//! Names that no parser defines: settings, environment variables, headers and the keys of messages.

use context_core::internal::{
    Codebase, Language, Role, SearchOptions, SymbolName, is_word_character, path, split_words,
};
use context_core::{Confidence, Evidence, Section};

use crate::findings::{Candidate, Findings, with_enclosing};
use crate::query_context::QueryContext;
use crate::routes::search::{self, LineKind};

/// A name in more lines of source than this is a common word, and no key.
const MAX_USES: usize = 40;
const USUAL_MENTIONS: usize = 4;
/// How many other names for a key's value are followed.
const MAX_ALIASES: usize = 2;
/// The uses of another name come after those of the key.
const ALIAS_SCORE: f32 = 0.5;

/// Every line that holds a key, with those in code first, and the uses of the names that its value
/// is stored under. `None` if no code holds it, or too much does.
pub(super) fn answer(cx: &QueryContext<'_>, key: &str) -> Option<Findings> {
    let mut findings = lines(cx, key)?;
    let mut aliases: Vec<String> = Vec::new();
    for item in findings.candidates.iter().filter(|item| is_use(item)) {
        let before = item.evidence.text().and_then(|text| text.split_once(key));
        let alias = before.and_then(|(before, _)| assigned_name(before));
        // One plain word is a local variable, or has too many namesakes.
        let alias = alias.filter(|name| item.role == Role::Source && split_words(name).count() > 1);
        if let Some(alias) = alias.filter(|name| !aliases.iter().any(|known| known == name)) {
            aliases.push(alias.to_owned());
        }
    }
    for alias in aliases.iter().take(MAX_ALIASES) {
        for mut item in uses(cx, alias) {
            if !findings.holds(&item.evidence) {
                item.evidence = item.evidence.with_remark(format!("as {alias}"));
                item.score = ALIAS_SCORE;
                findings.candidates.push(item);
            }
        }
    }
    findings.limit(Section::Match, USUAL_MENTIONS, findings.show_all.clone());
    Some(findings)
}

/// The lines of source that use a key.
pub(super) fn uses(cx: &QueryContext<'_>, key: &str) -> Vec<Candidate> {
    let mut all = lines(cx, key).map_or_else(Vec::new, |findings| findings.candidates);
    all.retain(|item| is_use(item) && item.role == Role::Source);
    all
}

/// The lines of source that have a key as a string, a symbol or a member.
pub(super) fn uses_as_string(cx: &QueryContext<'_>, key: &str) -> Vec<Candidate> {
    let is_marked = |item: &Candidate| {
        let text = item.evidence.text().unwrap_or_default();
        let is_compound = split_words(key).count() > 1;
        (text.match_indices(key)).any(|(index, _)| {
            let before = &text[..index];
            before.ends_with(['"', '\'', '`']) || is_compound && before.ends_with([':', '.', '{'])
        })
    };
    let labelled = |mut item: Candidate| {
        item.evidence = item.evidence.with_remark(format!("by the key {key}"));
        item
    };
    let marked = uses(cx, key).into_iter().filter(is_marked);
    marked.map(labelled).collect()
}

/// Where `a.b.c` is declared if it follows the layout of the files: the lines that assign `c` in a
/// file named `b`.
pub(super) fn declarations(cx: &QueryContext<'_>, dotted: &str) -> Vec<Candidate> {
    let Some(SymbolName { qualifiers, name }) = SymbolName::parse(dotted) else {
        return Vec::new();
    };
    let files = cx.snapshot().files().filter(|file| {
        let is_owner = |owner: &String| path::stem(&file.path).eq_ignore_ascii_case(owner);
        qualifiers.last().is_some_and(is_owner) && Role::of(&file.path) == Role::Source
    });
    let options = SearchOptions {
        paths: files.map(|file| file.path.to_string()).collect(),
        ..SearchOptions::words([name.as_str()])
    };
    if options.paths.is_empty() {
        return Vec::new();
    }
    let mut found = search::budgeted(cx, &options).map_or_else(|_| Vec::new(), |it| it.candidates);
    found.retain(|item| item.evidence.text().and_then(assigned_name) == Some(&name));
    for item in &mut found {
        item.evidence = inferred(Section::Definition, &item.evidence);
    }
    found
}

fn is_use(item: &Candidate) -> bool {
    item.evidence.section() == Section::Reference
}

/// The matches of a word, of which those in code become references.
fn lines(cx: &QueryContext<'_>, key: &str) -> Option<Findings> {
    let mut findings = search::budgeted(cx, &SearchOptions::words([key])).ok()?;
    let is_code = |item: &Candidate| {
        let text = item.evidence.text().unwrap_or_default();
        let kind = LineKind::of(Language::of(item.evidence.path()), text, None);
        item.role == Role::Source && !matches!(kind, LineKind::Comment | LineKind::Import)
    };
    let count = findings.candidates.iter().filter(|it| is_code(it)).count();
    if !(1..=MAX_USES).contains(&count) {
        return None;
    }
    for item in findings.candidates.iter_mut().filter(|it| is_code(it)) {
        let mut evidence = inferred(Section::Reference, &item.evidence);
        if let Some(facts) = cx.facts(evidence.path()) {
            evidence = with_enclosing(evidence, &facts);
        }
        item.evidence = evidence;
    }
    Some(findings)
}

fn inferred(section: Section, found: &Evidence) -> Evidence {
    Evidence::new(section, found.path())
        .with_line(found.line().unwrap_or(1))
        .with_text(found.text().unwrap_or_default())
        .with_confidence(Confidence::Inferred)
}

/// The name that a line gives a value to: `a = …`, `"a": …`, `'a' => …` or `<string name="a">`.
pub(super) fn assigned_name(line: &str) -> Option<&str> {
    if line.trim_start().starts_with('<') {
        return line.split_once(" name=\"")?.1.split('"').next();
    }
    let (target, value) = line.split_at(line.find([':', '='])?);
    if target.contains('(') || value.starts_with("==") || value.starts_with("::") {
        return None;
    }
    let target = target.trim_end().trim_end_matches(['"', '\'']);
    let mut words = target.rsplit(|it: char| !is_word_character(it) && !".-".contains(it));
    words
        .next()
        .filter(|name| name.contains(char::is_alphabetic))
}
