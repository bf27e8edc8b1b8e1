//! From text that a program showed to the code that shows it, through formatting and translation.

use std::collections::HashSet;

use context_core::internal::{FileEntry, Role, SearchOptions, clip};
use context_core::{Evidence, Query, Route, Section};
use context_search::ranked::task::is_in_base_locale;

use super::{keys, template};
use crate::findings::{Candidate, Findings, Omitted};
use crate::query_context::QueryContext;
use crate::routes::search::LINE_WIDTH;

/// A message is looked for by this many pairs of its words.
const MAX_PAIRS: usize = 24;
/// One word stands in some string by chance.
const MIN_WORDS: usize = 2;
/// A longer line is minified.
const MAX_LINE_BYTES: usize = 2_000;
/// Text in more entries than this is a common word, and leads to no one screen.
const MAX_KEYS: usize = 3;

/// The strings that give a message once values are put in, if they hold at least half of its words.
pub(super) fn formatted(cx: &QueryContext<'_>, message: &str) -> Option<Findings> {
    let words: Vec<&str> = message.split_whitespace().collect();
    let pair = |pair: &[&str]| {
        let pair = pair.join(" ");
        let pair = pair.trim_matches(|it: char| !it.is_alphanumeric());
        (template::count_words(pair) == 2).then(|| pair.to_owned())
    };
    let options = SearchOptions {
        patterns: words.windows(2).filter_map(pair).take(MAX_PAIRS).collect(),
        fixed: true,
        ..SearchOptions::default()
    };
    if options.patterns.is_empty() {
        return None;
    }
    let is_searched = |file: &FileEntry| Role::of(&file.path) <= Role::Data;
    let least = template::count_words(message).div_ceil(2).max(MIN_WORDS);
    let mut findings = Findings::new(Route::Literal, message, Query::ask(message).with_all(true));
    let mut most = least;
    for file in cx.search(&options, &is_searched).ok()? {
        let role = Role::of(&file.path);
        for line in file
            .lines
            .iter()
            .filter(|it| it.text.len() <= MAX_LINE_BYTES)
        {
            let fit = template::fit(&line.text, message, role == Role::Data);
            if !fit.is_open || fit.words < most {
                continue;
            }
            if fit.words > most {
                most = fit.words;
                findings.candidates.clear();
            }
            let evidence = Evidence::new(Section::Match, file.path.clone())
                .with_line(line.number)
                .with_text(clip(line.text.trim(), 0, LINE_WIDTH));
            findings.push(evidence, 1.0, role);
        }
    }
    let note = "This text gives the message once its values are put in.";
    findings.notes.push(note.to_owned());
    (!findings.candidates.is_empty()).then(|| with_catalogs_followed(cx, findings))
}

/// Adds the code that uses the keys of the catalog entries among some matches, and counts the same
/// entries of other catalogs in one line.
pub(super) fn with_catalogs_followed(cx: &QueryContext<'_>, mut findings: Findings) -> Findings {
    let is_entry = |item: &Candidate| item.role == Role::Data;
    let leaf = |item: &Candidate| keys::assigned_name(item.evidence.text()?).map(str::to_owned);
    let mut entries = Vec::from_iter(findings.candidates.iter().filter(|it| is_entry(it)));
    entries.sort_by_key(|item| {
        let path = item.evidence.path();
        // Untranslated entries repeat the original text.
        (!is_in_base_locale(path), path.len())
    });
    let mut seen = HashSet::new();
    entries.retain(|item| leaf(item).is_some_and(|key| seen.insert(key)));
    if entries.len() > MAX_KEYS {
        return findings;
    }
    let mut uses = Vec::new();
    let mut followed = Vec::new();
    for entry in entries {
        let own = uses_of_entry(cx, &entry.evidence);
        if !own.is_empty() {
            followed.push((leaf(entry), entry.evidence.path().to_owned()));
        }
        uses.extend(own);
    }
    let count = findings.candidates.len();
    if !cx.options.all {
        findings.candidates.retain(|item| {
            let is_copy =
                |(key, file): &(_, String)| *key == leaf(item) && file != item.evidence.path();
            !(is_entry(item) && followed.iter().any(is_copy))
        });
    }
    let folded = count - findings.candidates.len();
    if folded > 0 {
        let query = findings.show_all.clone();
        let omitted = Omitted::new(Section::Match, folded, "in other catalogs", query);
        findings.omissions.push(omitted);
    }
    uses.retain(|item| !findings.holds(&item.evidence));
    findings.candidates.extend(uses);
    findings
}

/// The uses of an entry's key, with as many of the keys around it as the code writes.
fn uses_of_entry(cx: &QueryContext<'_>, entry: &Evidence) -> Vec<Candidate> {
    let text = cx.text(entry.path()).unwrap_or_default();
    let above = text.lines().take(entry.line().unwrap_or(0) as usize);
    let mut path: Vec<&str> = Vec::new();
    let mut depth = usize::MAX;
    for line in Vec::from_iter(above).into_iter().rev() {
        let indent = line.len() - line.trim_start().len();
        if let Some(key) = keys::assigned_name(line).filter(|_| indent < depth) {
            path.insert(0, key);
            depth = indent;
        }
    }
    let spellings = (0..path.len()).map(|start| path[start..].join("."));
    let mut uses = spellings.map(|key| keys::uses_as_string(cx, &key));
    uses.find(|found| !found.is_empty()).unwrap_or_default()
}
