//! Accounts for each line that holds a name and is not yet in the findings.
//!
//! It starts from a text search, so no line can be lost by what the resolver fails to see.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use context_core::internal::{
    Codebase, Mention, Role, SearchOptions, Symbol, composed, is_word_character,
};
use context_core::{Confidence, Evidence, Section};
use context_resolve::{Doubt, OtherLine, Resolver};

use super::files::Examined;
use crate::findings::{Findings, with_enclosing};
use crate::names::written_name;
use crate::query_context::QueryContext;
use crate::routes::symbol::line_text;
use crate::unsearched::note_binary_sources;

/// Beside 1 for the rest of its section, the score of a line that is less likely to matter.
const LESSER_SCORE: f32 = 0.15;

/// The lines that have evidence already, by file.
struct Listed(HashMap<String, HashSet<u32>>);

impl Listed {
    fn of(findings: &Findings) -> Self {
        let mut lines: HashMap<String, HashSet<u32>> = HashMap::new();
        for evidence in findings.candidates.iter().map(|item| &item.evidence) {
            let file = lines.entry(evidence.path().to_owned()).or_default();
            file.extend(evidence.line());
        }
        Self(lines)
    }

    fn has(&self, file: &str, line: u32) -> bool {
        self.0.get(file).is_some_and(|lines| lines.contains(&line))
    }

    fn others(&self, file: &Mention) -> Vec<u32> {
        let lines = file.lines.iter().copied();
        lines.filter(|line| !self.has(&file.path, *line)).collect()
    }
}

/// Adds each line as another part of the definition, a doubtful use, a mention or a namesake. The
/// files that were not examined are counted already.
pub(in crate::routes) fn add_other_lines(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    findings: &mut Findings,
    target: &Symbol,
    examined: &Examined,
) {
    let name = written_name(target);
    // A search for `valid` is what finds `valid?`, and the setter `size=` is used as `size = 1`.
    let word = Some(name.trim_matches(|it| !is_word_character(it))).filter(|it| !it.is_empty());
    let word = word.unwrap_or(&name);
    let spelling = if name.ends_with('=') { word } else { &name };
    let (listed, skipped) = (Listed::of(findings), examined.skipped_paths());
    for file in cx
        .mentions(&[word])
        .iter()
        .filter(|file| !skipped.contains(&file.path))
    {
        let numbers = listed.others(file);
        if numbers.is_empty() {
            continue;
        }
        let text = cx.text(&file.path).unwrap_or_default();
        let texts: Vec<&str> = text.lines().collect();
        let text_of = |number: u32| texts.get(number as usize - 1).copied().unwrap_or_default();
        let (numbers, unlike): (Vec<u32>, Vec<u32>) =
            (numbers.into_iter()).partition(|number| composed(text_of(*number)).contains(spelling));
        let is_related =
            file.language.family() == target.facts.language.family() && !numbers.is_empty();
        let judged = if is_related {
            resolver.other_lines(target, spelling, &file.path, &numbers)
        } else {
            vec![OtherLine::Text; numbers.len()]
        };
        let facts = is_related.then(|| cx.facts(&file.path)).flatten();
        for (number, judged) in numbers.into_iter().zip(judged) {
            if let OtherLine::Part(part) = &judged {
                findings.push(
                    part.location(Section::Definition),
                    LESSER_SCORE,
                    cx.role(&file.path),
                );
                continue;
            }
            let mut evidence = row(&file.path, &judged)
                .with_line(number)
                .with_text(line_text(text_of(number), word));
            if let Some(facts) = &facts {
                evidence = with_enclosing(evidence, facts);
            }
            let is_lesser = !is_related || evidence.section() == Section::Reference;
            findings.push(
                evidence,
                if is_lesser { LESSER_SCORE } else { 1.0 },
                cx.role(&file.path),
            );
        }
        for number in unlike {
            let evidence = Evidence::new(Section::Namesake, file.path.clone())
                .with_line(number)
                .with_text(line_text(text_of(number), word))
                .with_remark(format!("{word} is not {name}"));
            findings.push(evidence, LESSER_SCORE, Role::of(&file.path));
        }
    }
    add_unparsed_lines(cx, findings, &listed, word);
}

/// Adds each line that is not yet listed as a mention, for a name with no definition to judge by.
pub(super) fn add_mentions(
    cx: &QueryContext<'_>,
    findings: &mut Findings,
    name: &str,
    examined: &Examined,
) {
    let listed = Listed::of(findings);
    for file in &examined.files {
        let text = cx.text(&file.path).unwrap_or_default();
        let texts: Vec<&str> = text.lines().collect();
        for number in listed.others(file) {
            let text = texts.get(number as usize - 1).copied().unwrap_or_default();
            findings.push(
                mention(&file.path, number, text, name),
                1.0,
                cx.role(&file.path),
            );
        }
    }
    add_unparsed_lines(cx, findings, &listed, name);
}

fn add_unparsed_lines(cx: &QueryContext<'_>, findings: &mut Findings, listed: &Listed, word: &str) {
    for file in cx.search_unparsed(&SearchOptions::words([word]), &|_| true) {
        let role = Role::of(&file.path);
        for line in file
            .lines
            .iter()
            .filter(|line| !listed.has(&file.path, line.number))
        {
            findings.push(
                mention(&file.path, line.number, &line.text, word),
                1.0,
                role,
            );
        }
    }
    note_binary_sources(cx, word);
}

fn mention(file: &Arc<str>, number: u32, text: &str, name: &str) -> Evidence {
    Evidence::new(Section::Mention, file.clone())
        .with_line(number)
        .with_text(line_text(text, name))
}

/// The section that a line belongs in, with the reason.
fn row(file: &Arc<str>, judged: &OtherLine) -> Evidence {
    let (section, remark) = match judged {
        OtherLine::Part(_) | OtherLine::Text => {
            return Evidence::new(Section::Mention, file.clone());
        }
        OtherLine::Unresolved(doubt) => (
            Section::Reference,
            match doubt {
                Doubt::Receiver(name) => format!("on {name}"),
                Doubt::ImportedFrom(module) => format!("from {module}"),
                Doubt::Keyword => "a keyword".to_owned(),
                Doubt::OutOfReach => "unlikely".to_owned(),
            },
        ),
        OtherLine::Defines(other) => (
            Section::Namesake,
            format!("defines {}", other.qualified_name()),
        ),
        OtherLine::Uses(other, confidence) => {
            let hedge = if *confidence == Confidence::Resolved {
                ""
            } else {
                "probably "
            };
            let (name, line) = (other.qualified_name(), other.definition().position.line);
            (
                Section::Namesake,
                format!("{hedge}means {name}, {}:{line}", other.path),
            )
        }
        OtherLine::Module(path) => (Section::Namesake, format!("means the module {path}")),
        OtherLine::Variable(Some(line)) => {
            (Section::Namesake, format!("a variable of line {line}"))
        }
        OtherLine::Variable(None) => (Section::Namesake, "a variable".to_owned()),
    };
    let evidence = Evidence::new(section, file.clone()).with_remark(remark);
    match section {
        Section::Reference => evidence.with_confidence(Confidence::NameOnly),
        _ => evidence,
    }
}
