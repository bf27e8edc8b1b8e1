//! A task to the passages that it is likely to change, each with its chance.
//!
//! It finds the feature and not the word, in three steps with a small model each (`model`):
//!
//! 1. The files that match the task by themselves are the seeds.
//! 2. Every file is judged again with its ties to the seeds (`ties`). That brings in the other
//!    layers of a feature, and drops a file that only shares a word.
//! 3. The likeliest files are cut into blocks (`blocks`), and each block is judged (`passages`).

mod blocks;
mod clauses;
mod files;
mod kinds;
mod migration;
mod model;
mod order;
mod passages;
mod quotes;
mod ties;

use std::ops::RangeInclusive;
use std::sync::Arc;

use context_core::internal::facts::DefinitionId;
use context_core::internal::{Codebase, parallel_map};

pub use kinds::{Kind, is_in_base_locale};
pub(super) use order::{OrderedFile, ordered_files};
pub use quotes::quotations;

use super::files::{Search, compare_readings};
use super::history::History;
use super::literals::Literals;
use super::question::Question;
use files::Judge;
use model::Model;
use ties::{Seed, Ties};

/// The files that are read for their own words, and those that are read for their ties.
const MATCHING_FILES: usize = 50;
const TIED_FILES: usize = 30;
const SEEDS: usize = 8;
/// The files whose passages are judged.
const LIKELY_FILES: usize = 16;

/// What is asked, and what the engine knows beside the files.
pub struct Task<'a> {
    /// In a user's words.
    pub text: &'a str,
    /// The words that the caller guesses the code uses.
    pub terms: &'a Literals,
    /// The [`quotations`] of the text.
    pub quotations: &'a Literals,
    /// The latest commits.
    pub history: &'a History,
    /// Whether to keep the features behind each chance.
    pub explains: bool,
}

/// The files that one file leads to.
#[derive(Debug, Default)]
pub struct Neighbours {
    /// By its imports.
    pub imported: Vec<Arc<str>>,
    /// By what it sends at run time.
    pub linked: Vec<Arc<str>>,
}

/// Where a task is likely to be done.
#[derive(Debug, Default)]
pub struct Forecast {
    /// The likeliest first.
    pub files: Vec<LikelyFile>,
    /// The names that the feature seems to be made of, the likeliest first.
    pub key_names: Vec<String>,
    /// The newest migration, and the chance that the task needs another.
    pub migration: Option<(Arc<str>, f32)>,
    /// How much the words of the best passage tell: about 1 for each word that no other file holds.
    pub evidence: f32,
    /// The words of the task that no file holds in any form.
    pub absent_words: Vec<String>,
    /// What could not be ranked this time, a sentence each.
    pub gaps: Vec<String>,
}

/// A file that a task may change.
#[derive(Debug)]
pub struct LikelyFile {
    /// The file.
    pub path: Arc<str>,
    /// The part that it plays.
    pub kind: Kind,
    /// From 0 to 1.
    pub chance: f32,
    /// All of the file but blank lines, in order. Only the likeliest files have any.
    pub passages: Vec<LikelyPassage>,
    /// What the chance rests on, if the task asked.
    pub features: Option<String>,
}

/// A piece of a file that can be shown alone.
#[derive(Clone, Debug)]
pub struct LikelyPassage {
    /// Its lines.
    pub lines: RangeInclusive<u32>,
    /// The chance that a change to the file touches it.
    pub chance: f32,
    /// The line that has most of the task's words.
    pub best_line: Option<u32>,
    /// The definition that it is, or lies in.
    pub definition: Option<DefinitionId>,
    /// It is a whole function.
    pub is_function: bool,
    /// It is the file's imports.
    pub is_imports: bool,
    /// What the chance rests on, if the task asked.
    pub features: Option<String>,
}

/// Finds the files and passages that a task is likely to change. `neighbours` says what a file
/// leads to, and is asked of the seeds alone.
pub fn forecast(
    codebase: &dyn Codebase,
    task: &Task<'_>,
    neighbours: &dyn Fn(&str) -> Neighbours,
) -> Forecast {
    let question = Question::of_task(task.text, task.terms.texts());
    let search = Search::new(codebase, question, task.terms, task.history, 0.0);
    let judge = Judge::new(&search, task);
    let mut gaps = search.corpus.statistics.gaps.clone();

    let matching = judge.best(MATCHING_FILES, |number| {
        let path = &search.documents()[number].file.path;
        (search.signals(number).total() + task.quotations.worth(path))
            * search.factor(number).sqrt()
    });
    let mut files = search.read(&matching, &mut gaps);
    compare_readings(&mut files, &search.question);
    let shares = judge.shares_as_seeds(&files);
    let mut best: Vec<_> = files.iter().zip(shares).collect();
    best.sort_by(|a, b| b.1.total_cmp(&a.1));
    best.truncate(SEEDS);
    let total: f32 = best.iter().map(|(_, share)| share).sum();
    let seed = |(file, share): (_, f32)| Seed::new(file, share / total, neighbours);
    let seeds: Vec<Seed> = best.into_iter().map(seed).collect();
    let ties = Ties::new(&search, task, &seeds, &judge.is_eligible);

    let tied = judge.best(TIED_FILES, |number| {
        ties.by_document[number].promise() * f32::from(!matching.contains(&number))
    });
    files.extend(search.read(&tied, &mut gaps));
    compare_readings(&mut files, &search.question);
    let mut likely = judge.chances(&files, &ties);
    likely.sort_by(|a, b| b.1.chance.total_cmp(&a.1.chance));

    let best = &likely[..likely.len().min(LIKELY_FILES)];
    let model = Model::named("passage");
    let passages = parallel_map(best, |(file, likely)| {
        passages::of_file(&search, task, &ties, &model, (file, likely.kind))
    });
    let evidence = best
        .iter()
        .map(|(file, _)| judge.evidence(file))
        .fold(0.0, f32::max);
    for ((_, file), passages) in likely.iter_mut().zip(passages) {
        file.passages = passages;
    }
    let files: Vec<LikelyFile> = likely.into_iter().map(|(_, file)| file).collect();
    Forecast {
        migration: migration::newest(codebase.snapshot(), task.history, &files),
        files,
        key_names: ties.key_names(),
        evidence,
        absent_words: search.absent_words(),
        gaps,
    }
}
