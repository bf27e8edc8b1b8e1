//! What a change affects: its symbols, their callers, and the tests that reach them.
//!
//! A walk goes backwards from the change, along uses, imports and runtime links. Its weight falls
//! with each step and with the number of ways on, so a hub passes little to each of its users. A
//! test scores what arrives at it, and more if it is named after a file or function on the way, or
//! shares rare words with the changed lines.

mod attached;
mod by_name;
mod change;
mod inputs;
mod naming;
mod parse_budget;
mod programs;
mod propagate;
mod scores;
mod spelled;
mod test_files;
mod trail;
mod walk;
mod wording;

use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::{Codebase, Symbol};
use foldhash::HashSet;

pub use change::Change;
pub use scores::{Clue, RankedTest, Scores, Signal};
pub use test_files::{is_test_file, is_test_name, may_be_test};

use context_resolve::Resolver;

/// How much work a walk may do.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    /// Steps from the change. Each costs one text search.
    pub steps: usize,
    /// The source to parse.
    pub bytes: u64,
}

/// A place outside the tests that uses a changed symbol.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Caller {
    /// The file.
    pub path: Arc<str>,
    /// The line of the use.
    pub line: u32,
    /// How sure the use is.
    pub confidence: Confidence,
}

/// The registration of an endpoint that runs changed code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AffectedEndpoint {
    /// The file.
    pub path: Arc<str>,
    /// The line of the registration.
    pub line: u32,
    /// Such as `POST /api/users`.
    pub label: String,
    /// How sure the way from it to the change is.
    pub confidence: Confidence,
}

/// What some changes affect.
#[derive(Debug, Default)]
pub struct Impact {
    /// The definitions that hold changed lines.
    pub symbols: Vec<Symbol>,
    /// Their direct users in other files.
    pub callers: Vec<Caller>,
    /// The routes, listeners and other endpoints that lead to them, nearest first.
    pub endpoints: Vec<AffectedEndpoint>,
    /// The clues to each test.
    pub scores: Scores,
    /// The changed files of which some test uses a changed definition itself.
    pub directly_tested: HashSet<Arc<str>>,
    /// How many files name a changed symbol itself, but were past the [`Reach`].
    pub unexamined: usize,
    /// How many changed definitions and files were past it.
    pub unfollowed: usize,
}

impl Impact {
    /// Follows the changes back to their tests.
    pub fn of(
        codebase: &dyn Codebase,
        resolver: &Resolver<'_>,
        changes: &[Change],
        reach: Reach,
    ) -> Self {
        let mut walk = walk::Walk::new(codebase, resolver, reach.bytes);
        let paths: Vec<&str> = changes.iter().map(|change| &*change.path).collect();
        codebase.prefetch(&paths);
        for change in changes {
            walk.start(change);
        }
        for step in 0..reach.steps {
            walk.advance(step == 0);
        }
        let (mut impact, reached) = walk.finish();
        inputs::add_clues(codebase, changes, &mut impact.scores);
        programs::add_clues(codebase, changes, &reached, &mut impact.scores);
        spelled::add_clues(codebase, &reached, &mut impact.scores);
        naming::add_clues(codebase, &reached, &mut impact.scores);
        wording::add_clues(codebase, changes, &mut impact.scores);
        impact
    }
}
