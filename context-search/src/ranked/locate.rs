//! A task to the files that it is likely to change.

use context_core::internal::{Codebase, parallel_map};
use context_core::{Evidence, Section};

use super::files::{RankedFile, Search};
use super::passages::{Passage, Scorer, facts_of};
use super::question::Question;
use super::signals::Signal;
use super::snippet::best_line;
use super::task::{OrderedFile, Task, ordered_files};
use super::{RankedPlace, Ranking};

const SYMBOLS_A_FILE: usize = 3;
/// A further symbol is named if it matches nearly as well as the best.
const MIN_SHARE_OF_BEST: f32 = 0.7;
/// A name that more files define is no reason to pick one of them.
const MAX_DEFINERS: usize = 2;
/// A task convinces if the repository has this share of the words of its first line.
const CONVINCING_SHARE: f32 = 0.6;
/// A score is this root of the odds, so that nearness to the focus can still reorder close files.
const FLATTENING: f32 = 8.0;

/// The files that a task is likely to change, best first, each with its best symbols and a reason.
pub fn locate(codebase: &dyn Codebase, task: &Task<'_>, limit: usize) -> Ranking {
    let question = Question::new(task.text, task.terms.texts());
    let search = Search::new(codebase, question, task.terms, task.history, 0.0);
    let mut gaps = search.corpus.statistics.gaps.clone();
    let mut files = ordered_files(&search, task, limit, &mut gaps);
    let described = files.iter().filter(|_| task.explains);
    let steps = described.map(OrderedFile::describe).collect();
    files.truncate(limit);
    let best_score = files.first().map_or(0.0, |best| best.score);
    let is_named = |ordered: &OrderedFile| naming(&ordered.file).is_some();
    let absent_words = search.absent_words();
    let in_title = search
        .question
        .concepts
        .iter()
        .filter(|c| c.is_in_title && !c.is_guess);
    let absent_share = absent_words.len() as f32 / in_title.count().max(1) as f32;
    Ranking {
        places: parallel_map(&files, |file| place(&search, file, best_score)),
        is_convincing: 1.0 - absent_share >= CONVINCING_SHARE || files.iter().any(is_named),
        used_meaning: false,
        absent_words,
        unembedded_files: 0,
        gaps,
        steps,
    }
}

fn place(search: &Search, ordered: &OrderedFile, best_score: f32) -> RankedPlace {
    let file = &ordered.file;
    let facts = facts_of(search.codebase, file.document.file);
    let passages = Scorer::new(search, file, facts.as_deref()).best(SYMBOLS_A_FILE);
    let name_of =
        |passage: &Passage| Some(facts.as_ref()?.qualified_name(passage.chunk.definition?));
    let mut evidence = Evidence::new(Section::File, file.document.file.path.clone());
    let mut remark = reason(search, file, passages.first());
    if let [best, others @ ..] = passages.as_slice() {
        let (start, end) = best.chunk.range.clone().into_inner();
        let line = best_line(&file.reading, &(start..=end), &[]).unwrap_or(start);
        evidence = evidence.with_line(line).with_range(start, end);
        evidence = evidence.with_symbol(name_of(best).unwrap_or_default());
        let is_close = |other: &&Passage| other.score() >= best.score() * MIN_SHARE_OF_BEST;
        let plain_name = |other: &Passage| {
            let (facts, id) = facts.as_deref().zip(other.chunk.definition)?;
            Some(&facts[facts[id].name])
        };
        let mut names: Vec<&str> = others
            .iter()
            .filter(is_close)
            .filter_map(plain_name)
            .collect();
        names.retain(|name| Some(*name) != plain_name(best));
        names.dedup();
        if !names.is_empty() {
            remark = format!("also {}; {remark}", names.join(", "));
        }
    }
    RankedPlace {
        evidence: evidence.with_remark(remark).with_reasons(ordered.reasons()),
        score: ((ordered.score - best_score) / FLATTENING).exp(),
        role: file.document.summary.role,
    }
}

/// The plainest reason to open a file, in a few words.
fn reason(search: &Search, file: &RankedFile, best: Option<&Passage>) -> String {
    let defined = defined_names(search, file);
    match (naming(file), best) {
        (Some(naming), _) => naming.to_owned(),
        _ if !defined.is_empty() => format!("defines {}", search.labels(&defined, 2)),
        (None, Some(best)) => format!("matches {}", search.labels(&best.concepts, 3)),
        _ if file.signals[Signal::Text] > 0.0 => "imports what the task mentions".to_owned(),
        _ if file.signals[Signal::Commits] > 0.0 => "changed by similar commits".to_owned(),
        _ if file.signals.total() > 0.0 => "its path matches".to_owned(),
        _ => "tied to the files that match".to_owned(),
    }
}

fn naming(file: &RankedFile) -> Option<&'static str> {
    let ways = [
        (Signal::NamedPath, "named in the task"),
        (Signal::StackFrame, "in the stack trace"),
        (Signal::NamedModule, "its module is named in the task"),
    ];
    let way = ways
        .into_iter()
        .find(|(signal, _)| file.signals[*signal] > 0.3);
    way.map(|(_, words)| words)
}

/// The names in the task's code that this file defines and hardly any other does.
fn defined_names(search: &Search, file: &RankedFile) -> Vec<(u32, f32)> {
    let corpus = &search.corpus;
    let names = (0..)
        .zip(&search.question.concepts)
        .filter(|(term, concept)| {
            concept.is_code
                && corpus.occurrence(*term, file.number).is_defined_name()
                && corpus.holders(*term, |found| found.is_defined_name()) <= MAX_DEFINERS
        });
    names
        .map(|(term, _)| (term, corpus.worths[term as usize]))
        .collect()
}
