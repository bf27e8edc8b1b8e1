//! What a session's log holds. This is a stored format, which every later release must read.
//!
//! A new kind of action or a new field may be added, since older releases skip it. Anything else,
//! such as a new `Reason` or `Topic`, needs a new format version.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Budget, LineHashes};
use crate::handoff::Topic;

/// One thing that happened in a session.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Event {
    /// Its place in the log, from 1. It also identifies a result.
    pub number: u64,
    /// Milliseconds since 1970.
    pub time: u64,
    /// What happened.
    #[serde(flatten)]
    pub action: Action,
}

/// What happened.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(missing_docs, reason = "each field is explained by its variant")]
pub enum Action {
    /// The session began, at this commit.
    Started { head: Option<String> },
    /// What precedes this was copied from another session.
    Forked { parent: String },
    /// The session took over from a handoff, whose passages can be restored.
    TookOver {
        parent: String,
        head: Option<String>,
        passages: Vec<Passage>,
    },
    /// The model was given the result of a search or a read.
    Answered(Answer),
    /// The model was given a command's output.
    Ran(Ran),
    /// The host changed a file, which starts a new phase.
    Edited { path: String },
    /// The context was compacted, and only these results remain.
    Compacted {
        kept: Vec<u64>,
        /// How many messages the next request had, if the host showed them.
        #[serde(default)]
        messages: usize,
    },
    /// Exactly these results are in the context.
    Retained { kept: Vec<u64> },
    /// A message was replaced by a pointer to this stored run, which drops these results.
    Pruned {
        key: String,
        run: u64,
        dropped: Vec<u64>,
    },
    /// A new phase began, with this budget.
    Phase { budget: Budget },
    /// The budget was widened.
    Extended { reason: String },
    /// The agent wrote a note for the handoff.
    Noted { topic: Topic, text: String },
    /// Written by a later release that kept the format's version.
    #[serde(other)]
    Unknown,
}

/// A result that the model was given.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Answer {
    /// The host's id for the call.
    pub id: Option<String>,
    /// The call, as a user would write it.
    pub call: String,
    /// Whether it counts as a search.
    pub is_search: bool,
    /// The searches that a shell command made besides its first.
    pub more_searches: u64,
    /// Whether it is recalled output, or that of some other tool.
    pub is_output: bool,
    /// The tokens that were returned.
    pub tokens: u64,
    /// A hash of the text that was returned, if it came from the engine.
    pub returned: String,
    /// A hash of the whole answer, if it has no source and was returned whole.
    pub whole: String,
    /// Whether a pointer stood for some or all of it.
    pub is_shortened: bool,
    /// Whether it carried the request to say what is still unknown.
    pub has_request: bool,
    /// The symbols that it was about.
    pub symbols: Vec<String>,
    /// The best places that a search found.
    pub places: Vec<Place>,
    /// The files that it opened.
    pub reads: Vec<FileRead>,
}

impl Answer {
    /// Only what the counters are computed from.
    pub fn counted(self) -> Self {
        let counted = |read: FileRead| FileRead {
            path: read.path,
            reason: read.reason,
            sent_lines: read.sent_lines,
            sent_tokens: read.sent_tokens,
            ..FileRead::default()
        };
        Self {
            is_search: self.is_search,
            tokens: self.tokens,
            symbols: self.symbols,
            reads: self.reads.into_iter().map(counted).collect(),
            ..Self::default()
        }
    }
}

/// A place that a search found, in one version of its file.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Place {
    /// The file.
    pub path: String,
    /// The file with its lines, as a read takes it.
    pub target: String,
    /// A hash of the file.
    pub version: String,
}

/// One passage of a file that was asked for.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct FileRead {
    /// The file.
    pub path: String,
    /// The first and last line, if known.
    pub range: Option<(u32, u32)>,
    /// The symbol that the lines define.
    pub symbol: Option<String>,
    /// Why it cost what it did.
    pub reason: Reason,
    /// The lines that were really returned.
    pub sent_lines: u64,
    /// Their tokens.
    pub sent_tokens: u64,
    /// A hash of the whole file. Empty if what the model saw is not known exactly.
    pub version: String,
    /// The content of the range. No source text is stored.
    pub hashes: LineHashes,
    /// The earlier results that stood for the lines that were not returned.
    pub needs: Vec<u64>,
}

impl FileRead {
    /// The passage that it asked for, unless it gave only an outline.
    pub fn passage(&self) -> Option<Passage> {
        Some(Passage {
            path: self.path.clone(),
            range: self.range?,
            symbol: self.symbol.clone(),
            version: self.version.clone(),
            hashes: self.hashes.clone(),
        })
    }
}

/// Lines of a file, with enough to find them again once it has changed.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Passage {
    /// The file.
    pub path: String,
    /// The first and last line.
    pub range: (u32, u32),
    /// The symbol that the lines define.
    pub symbol: Option<String>,
    /// A hash of the whole file. Empty if what the model saw is not known exactly.
    pub version: String,
    /// The content of the range.
    pub hashes: LineHashes,
}

/// Why a read returned what it did.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// The file had not been opened.
    #[default]
    First,
    /// Other lines of an open file.
    NewLines,
    /// The model had it all, so a pointer was returned.
    Resident,
    /// The file had changed.
    Changed,
    /// The lines had been returned, but may have left the context.
    Forgotten,
    /// The model asked again after a pointer.
    Insisted,
    /// The file was over the budget, so an outline was returned.
    Outline,
    /// It was restored after compaction.
    Restored,
    /// One of the host's tools read it.
    ByHost,
}

/// A command and its result.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Ran {
    /// Its text.
    pub command: String,
    /// How it ended, such as `exit 1`.
    pub outcome: String,
    /// Whether its status was zero.
    pub passed: bool,
    /// The number of its stored output.
    pub run: Option<u64>,
    /// The tokens that it printed.
    pub raw_tokens: u64,
    /// The tokens that the model was given.
    pub tokens: u64,
    /// The files when it ended.
    pub tree: TreeState,
}

/// Enough of the files at one moment to tell later which have changed.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct TreeState {
    /// The commit that was checked out.
    pub head: Option<String>,
    /// A hash of each file that differed from it, or an empty string for a deleted one.
    pub changed: BTreeMap<String, String>,
    /// The snapshot's digest, which is all there is outside Git. It is only compared: a release that
    /// computes it otherwise asks Git, or says that files may have changed.
    pub digest: String,
}
