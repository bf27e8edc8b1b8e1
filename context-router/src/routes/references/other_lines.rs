//! Accounts for each line that holds a name and is not yet in the findings.
//!
//! It starts from a text search, so no line can be lost by what the resolver fails to see.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use context_core::internal::{
    Codebase, Mention, Role, SearchOptions, Symbol, composed, is_word_character,
};
use context_core::{Confidence, Evidence, Section};
use context_resolve::{Doubt, Namesake, OtherLine, Resolver};

use super::files::Examined;
use crate::findings::{Findings, with_enclosing};
use crate::names::written_name;
use crate::query_context::QueryContext;
use crate::routes::symbol::line_text;
use crate::unsearched::note_binary_sources;

/// Beside 1 for the rest of its section, the score of a line that is less likely to matter.
const LESSER_SCORE: f32 = 0.15;

/// A symbol, and how its lines are found.
#[derive(Clone, Copy)]
struct Sought<'a> {
    target: &'a Symbol,
    /// What is searched for.
    word: &'a str,
    /// What a use spells, which is the word with any mark such as Ruby's `?`.
    spelling: &'a str,
}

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
    let sought = Sought {
        target,
        word,
        spelling: if name.ends_with('=') { word } else { &name },
    };
    let (listed, skipped) = (Listed::of(findings), examined.skipped_paths());
    for file in cx.mentions(&[word]) {
        let numbers = listed.others(&file);
        if !numbers.is_empty() && !skipped.contains(&file.path) {
            add_source_lines(cx, resolver, findings, &sought, &file, numbers);
        }
    }
    add_unparsed_lines(cx, findings, &listed, word);
}

fn add_source_lines(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    findings: &mut Findings,
    sought: &Sought<'_>,
    file: &Mention,
    numbers: Vec<u32>,
) {
    let Sought {
        target,
        word,
        spelling,
    } = *sought;
    let text = cx.text(&file.path).unwrap_or_default();
    let texts: Vec<&str> = text.lines().collect();
    let text_of = |number: u32| texts.get(number as usize - 1).copied().unwrap_or_default();
    let row = |section, number| line_row(section, &file.path, number, text_of(number), word);
    let is_spelled = |number: &u32| composed(text_of(*number)).contains(spelling);
    let (numbers, unlike): (Vec<u32>, Vec<u32>) = numbers.into_iter().partition(is_spelled);
    let role = cx.role(&file.path);
    for number in unlike {
        let evidence =
            row(Section::Namesake, number).with_remark(format!("{word} is not {spelling}"));
        findings.push(evidence, LESSER_SCORE, role);
    }
    let language = target.facts.language;
    if file.language.family() != language.family() || numbers.is_empty() {
        // It is code in other languages that uses a table or a message.
        let may_use = language.is_declarative() && role < Role::Generated;
        for number in numbers {
            let evidence = if may_use {
                row(Section::Reference, number).with_confidence(Confidence::NameOnly)
            } else {
                row(Section::Mention, number)
            };
            findings.push(evidence, if may_use { 1.0 } else { LESSER_SCORE }, role);
        }
        return;
    }
    let facts = cx.facts(&file.path);
    let judged = resolver.other_lines(target, spelling, &file.path, &numbers);
    for (number, judged) in numbers.into_iter().zip(judged) {
        let (mut evidence, score) = match judged {
            OtherLine::Part(part) => {
                findings.push(part.location(Section::Definition), LESSER_SCORE, role);
                continue;
            }
            OtherLine::Text => (row(Section::Mention, number), 1.0),
            OtherLine::Unresolved(doubt) => {
                let guess = row(Section::Reference, number).with_confidence(Confidence::NameOnly);
                (guess.with_remark(doubt_remark(&doubt)), LESSER_SCORE)
            }
            OtherLine::Namesake(other) => (
                row(Section::Namesake, number).with_remark(namesake_remark(&other)),
                1.0,
            ),
        };
        if let Some(facts) = &facts {
            evidence = with_enclosing(evidence, facts);
        }
        findings.push(evidence, score, role);
    }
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
                line_row(Section::Mention, &file.path, number, text, name),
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
                line_row(Section::Mention, &file.path, line.number, &line.text, word),
                1.0,
                role,
            );
        }
    }
    note_binary_sources(cx, word);
}

fn line_row(section: Section, file: &Arc<str>, number: u32, text: &str, name: &str) -> Evidence {
    Evidence::new(section, file.clone())
        .with_line(number)
        .with_text(line_text(text, name))
}

fn doubt_remark(doubt: &Doubt) -> String {
    match doubt {
        Doubt::Receiver(name) => format!("on {name}"),
        Doubt::ImportedFrom(module) => format!("from {module}"),
        Doubt::Keyword => "a keyword".to_owned(),
        Doubt::OutOfReach => "unlikely".to_owned(),
    }
}

fn namesake_remark(namesake: &Namesake) -> String {
    match namesake {
        Namesake::Defined(other) => format!("defines {}", other.qualified_name()),
        Namesake::Used(other, confidence) => {
            let hedge = if *confidence == Confidence::Resolved {
                ""
            } else {
                "probably "
            };
            let (name, line) = (other.qualified_name(), other.definition().position.line);
            format!("{hedge}means {name}, {}:{line}", other.path)
        }
        Namesake::Module(path) => format!("means the module {path}"),
        Namesake::Variable(Some(line)) => format!("a variable of line {line}"),
        Namesake::Variable(None) => "a variable".to_owned(),
    }
}
