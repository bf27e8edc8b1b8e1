//! Names that no parser defines: settings, environment variables, headers and the keys of messages.

use context_core::internal::{
    Codebase, Language, Role, SearchOptions, SymbolName, camel, is_word_character, pascal, path,
    split_words,
};
use context_core::{Confidence, Evidence, Query, Section};

use crate::findings::{Candidate, Findings, with_enclosing};
use crate::query_context::QueryContext;
use crate::routes::search::{self, LineKind};

/// A name in more lines of source than this is a common word, and no key.
const MAX_USES: usize = 40;
const USUAL_MENTIONS: usize = 4;
/// A constant on more lines of code than this is used as it is, and not under another name.
const MAX_READS: usize = 2;
const FURTHER_USES: usize = 7;
/// How many other names for a key's value are followed.
const MAX_ALIASES: usize = 2;
const MIN_WORD_BYTES: usize = 9;
const MAX_HOPS: usize = 2;
const MAX_GETTER_LINES: u32 = 6;
/// The uses of another name come after those of the key.
const ALIAS_SCORE: f32 = 0.5;

/// Every line that holds a key, with those in code first, and the uses of the names that its value
/// is stored under. `None` if no code holds it, or too much does.
pub(in crate::routes) fn answer(cx: &QueryContext<'_>, key: &str) -> Option<Findings> {
    let (mut findings, aliases) = match lines(cx, key) {
        Some(findings) => (findings, Vec::new()),
        None => bound_by_convention(cx, key)?,
    };
    let further = alias_uses(cx, &findings, key, aliases);
    findings.candidates.extend(further);
    findings.limit(Section::Match, USUAL_MENTIONS, findings.show_all.clone());
    Some(findings)
}

/// Adds the uses of a setting's other names after the lines that hold the setting itself.
pub(super) fn add_aliases(cx: &QueryContext<'_>, findings: &mut Findings, key: &str) {
    let own = lines(cx, key)
        .filter(|own| own.candidates.iter().filter(|it| is_use(it)).count() <= MAX_READS);
    if let Some(own) = own {
        let rows = alias_uses(cx, &own, key, Vec::new());
        findings.add_further(rows, FURTHER_USES, Query::trace(key));
    }
}

/// The uses of the names that a key's value is stored under, beside those that are `known`.
fn alias_uses(
    cx: &QueryContext<'_>,
    findings: &Findings,
    key: &str,
    known: Vec<String>,
) -> Vec<Candidate> {
    let mut aliases = [known, holders(cx, &findings.candidates, key)].concat();
    let reads = findings.candidates.iter().filter(|it| is_use(it)).count();
    // Code that only declares a setting leaves it to a library to fill the field.
    if aliases.is_empty() && reads == 1 && !key.contains(char::is_lowercase) {
        aliases.extend(field_named_after(cx, key));
    }
    let mut rows: Vec<Candidate> = Vec::new();
    let mut followed = vec![key.to_owned()];
    // A value is often read into a field, which a getter then gives out.
    for _ in 0..MAX_HOPS {
        aliases.retain(|alias| !followed.contains(alias));
        let mut next = Vec::new();
        for alias in aliases.into_iter().take(MAX_ALIASES) {
            let found = uses(cx, &alias);
            next.extend(holders(cx, &found, &alias));
            for mut item in found {
                let place = (item.evidence.path(), item.evidence.line());
                let is_listed =
                    |row: &Candidate| (row.evidence.path(), row.evidence.line()) == place;
                if !findings.holds(&item.evidence) && !rows.iter().any(is_listed) {
                    item.evidence = item.evidence.with_remark(format!("as {alias}"));
                    item.score = ALIAS_SCORE;
                    rows.push(item);
                }
            }
            followed.push(alias);
        }
        aliases = next;
    }
    rows
}

/// The names under which some lines keep a key's value: a variable or a field that it is assigned
/// to, one that it annotates, or a getter that returns it.
fn holders(cx: &QueryContext<'_>, lines: &[Candidate], key: &str) -> Vec<String> {
    let holder = |Candidate { evidence, .. }: &Candidate| {
        let (before, _) = evidence.text()?.split_once(key)?;
        let short = || {
            let facts = cx.facts(evidence.path())?;
            let definition = &facts[facts.enclosing(evidence.line()?)?];
            let is_read = definition.body.is_none_or(|body| {
                facts[body].parameters.is_empty() && !facts[body].returns.is_empty()
            });
            let is_short = definition.end_line - definition.start_line < MAX_GETTER_LINES;
            (is_read && is_short && !definition.kind.is_type())
                .then(|| facts[definition.name].to_owned())
        };
        // One short word is a local variable, or has too many namesakes.
        let is_distinct = |name: &String| {
            (split_words(name).count() > 1 || name.len() >= MIN_WORD_BYTES) && name != key
        };
        let assigned =
            assigned_name(before).map(|name| name.rsplit('.').next().unwrap_or(name).to_owned());
        assigned
            .filter(is_distinct)
            .or_else(|| short().filter(is_distinct))
    };
    let in_source = lines
        .iter()
        .filter(|item| is_use(item) && item.role == Role::Source);
    let mut names: Vec<String> = Vec::new();
    for name in in_source.filter_map(holder) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// A setting that only configuration or the docs spell out, and the field that a library binds it to.
fn bound_by_convention(cx: &QueryContext<'_>, key: &str) -> Option<(Findings, Vec<String>)> {
    let is_setting = key.contains(['.', '-']) || !key.contains(char::is_lowercase);
    let findings = search::budgeted(cx, &SearchOptions::words([key]))
        .ok()
        .filter(|_| is_setting)?;
    let is_configured = findings
        .candidates
        .iter()
        .any(|item| item.role != Role::Source);
    if !is_configured
        || findings
            .candidates
            .iter()
            .filter(|item| item.role == Role::Source)
            .count()
            > MAX_USES
    {
        return None;
    }
    Some((findings, vec![field_named_after(cx, key)?]))
}

/// The longest end of a setting's name that the code defines, in any style.
fn field_named_after(cx: &QueryContext<'_>, key: &str) -> Option<String> {
    let words = Vec::from_iter(split_words(key).map(str::to_lowercase));
    let ends = (0..words.len().saturating_sub(1)).map(|start| words[start..].join("_"));
    let styled = Vec::from_iter(ends.flat_map(|end| [camel(&end), pascal(&end), end]));
    let mentions = cx.mentions(&Vec::from_iter(styled.iter().map(String::as_str)));
    let field = mentions
        .iter()
        .find(|each| each.may_define && Role::of(&each.path) == Role::Source)?;
    Some(styled[field.word].clone())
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
