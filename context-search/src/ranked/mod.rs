//! Ranked word search: from a question or a task in plain words to the code that it is about.
//!
//! It narrows in three steps, each dearer than the one before and run on fewer files:
//!
//! 1. Stored term statistics, which need no parser, score every file (`statistics`, `corpus`).
//! 2. The best few dozen are read, for passages and phrases (`files`, `reading`).
//! 3. The best of those are parsed, and their definitions are scored (`chunks`, `passages`).

mod chunks;
mod corpus;
mod files;
mod history;
mod lexicon;
mod lines;
mod literals;
mod locate;
mod named;
mod passages;
mod places;
mod prose;
mod question;
mod reading;
mod segment;
mod semantic;
mod signals;
mod snippet;
mod statistics;
pub mod task;
mod terms;
mod vectors;

use context_core::Evidence;
use context_core::internal::Role;

pub use history::History;
pub use literals::Literals;
pub use locate::locate;
pub use places::search;
pub use semantic::embed_all;
pub use statistics::build_statistics;

/// What a ranked search found.
#[derive(Clone, Debug, Default)]
pub struct Ranking {
    /// Best first.
    pub places: Vec<RankedPlace>,
    /// The best places hold enough of the text to be more than a guess.
    pub is_convincing: bool,
    /// Places were ranked by meaning as well as by words.
    pub used_meaning: bool,
    /// The words of the first line that no file holds in any form.
    pub absent_words: Vec<String>,
    /// The files whose meaning was not compared, because they have no vectors yet.
    pub unembedded_files: usize,
    /// What could not be ranked this time, a sentence each.
    pub gaps: Vec<String>,
    /// What each file's rank rests on, if that was asked for.
    pub steps: Vec<String>,
}

/// A passage or a file, and how well it matches.
#[derive(Clone, Debug, PartialEq)]
pub struct RankedPlace {
    /// The place, with the reasons for its rank.
    pub evidence: Evidence,
    /// Positive, and higher is better. Scores compare only within one search.
    pub score: f32,
    /// What the file is for. The score already counts it.
    pub role: Role,
}
