//! Text search with ripgrep's matches.

mod collector;
mod pattern;
mod scan;
mod selection;

use std::sync::Arc;

use context_core::internal::{FileEntry, Interrupt, SearchOptions};
use context_core::{Error, Result, Snapshot};

use crate::index::{Index, IndexOptions, IndexSummary};
pub use pattern::match_finder;
use scan::Scan;
use selection::Selection;

/// What a text search found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matches {
    /// The files with a match, in the snapshot's order.
    pub files: Vec<FileMatches>,
    /// What was not searched and could hide a match, a sentence each.
    pub gaps: Vec<String>,
    /// The source files whose search ended at a NUL byte.
    pub binary_sources: Vec<Arc<str>>,
    /// `"index"` if the index picked the candidates, and otherwise `"text"`.
    pub backend: &'static str,
}

/// The matches in one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileMatches {
    /// Relative to the root.
    pub path: Arc<str>,
    /// Ascending. A search for files stops at the first match, and one for counts keeps no text.
    pub lines: Vec<MatchedLine>,
}

/// A line that matches, or that was asked for as context.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchedLine {
    /// From 1.
    pub number: u32,
    /// Without its line ending. Bad bytes are replaced.
    pub text: String,
    /// Whether the line only stands near a match.
    pub is_context: bool,
}

/// Searches the text of snapshots, on all cores.
///
/// ```
/// use context_core::{Search, Snapshot};
/// use context_search::TextSearch;
///
/// let snapshot = Snapshot::in_memory([("a.py", "import os\nimport sys\n")]);
/// let search = Search::regex("s.s");
/// let found = TextSearch::new().search(&snapshot, search.options(), &|_| true, &Default::default())?;
/// assert_eq!(found.files[0].lines[0].number, 2);
/// # Ok::<(), context_core::Error>(())
/// ```
#[derive(Default)]
pub struct TextSearch {
    index: Option<Index>,
}

impl TextSearch {
    /// A search that scans every file.
    pub fn new() -> Self {
        Self::default()
    }

    /// A search that lets an index pick the candidates. It finds the same lines as a scan.
    pub fn with_index(options: IndexOptions) -> Self {
        Self {
            index: Some(Index::new(options)),
        }
    }

    /// Finds the matching lines in the files that the options select and `keep` accepts.
    ///
    /// Fails on a bad pattern, glob or file type, and when cancelled. A missed deadline or an
    /// unreadable file is a gap.
    pub fn search(
        &self,
        snapshot: &Snapshot,
        options: &SearchOptions,
        keep: &(dyn Fn(&FileEntry) -> bool + Sync),
        interrupt: &Interrupt,
    ) -> Result<Matches> {
        let matcher = pattern::compile(options)?;
        let selection = Selection::new(options)?;
        let picked = self
            .index
            .as_ref()
            .and_then(|index| index.candidates(snapshot, options, interrupt));
        let (mut targets, backend) = match picked {
            Some(targets) => (targets, "index"),
            None => (snapshot.files().map(Target::whole).collect(), "text"),
        };
        selection.narrow(&mut targets);
        targets.retain(|target| keep(target.file));
        Scan::new(snapshot, options, &matcher, interrupt).run(&targets, backend)
    }

    /// Brings the index up to date now, and repairs it if it is damaged. `progress` is told the
    /// bytes done and the bytes to do, from any thread.
    pub fn build_index(
        &self,
        snapshot: &Snapshot,
        progress: &(dyn Fn(u64, u64) + Sync),
        interrupt: &Interrupt,
    ) -> Result<IndexSummary> {
        let off = || {
            Error::invalid(
                "the text index is turned off",
                "unset CTX_INDEX, or set it to auto",
            )
        };
        let summary = self
            .index
            .as_ref()
            .ok_or_else(off)?
            .build(snapshot, progress, interrupt);
        match interrupt.cancellation.is_cancelled() {
            true => Err(Error::Cancelled),
            false => Ok(summary),
        }
    }

    /// Whether searches have to scan so much that [`build_index`](Self::build_index) would pay,
    /// and nothing will build the index unasked.
    pub fn lacks_index(&self, snapshot: &Snapshot) -> bool {
        self.index
            .as_ref()
            .is_some_and(|index| index.is_lacking(snapshot))
    }
}

/// A file to search.
pub(crate) struct Target<'a> {
    pub file: &'a FileEntry,
    /// The only parts that can hold a match, ascending. Empty for the whole file.
    pub spans: Vec<Span>,
}

impl<'a> Target<'a> {
    pub fn whole(file: &'a FileEntry) -> Self {
        Self {
            file,
            spans: Vec::new(),
        }
    }
}

/// Whole lines of a file that needs no decoding and holds no NUL.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub offset: u32,
    pub length: u32,
    pub lines_before: u32,
}
