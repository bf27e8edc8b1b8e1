//! Chooses the messages of a conversation that a pointer can replace.
//!
//! Only text is replaced, so every call keeps its result. The choice is made by replaying the
//! conversation request by request, so appending to it never revises an earlier choice. Before each
//! request, `work` says which pieces of work are finished, `entry` says which messages are no longer
//! needed, and `cost` says how many of those are worth the cache that replacing them spoils.

mod cost;
mod entry;
mod message;
mod policy;
mod record;
mod replay;
mod subject;
mod work;

use std::path::Path;

pub use message::Message;
pub use policy::Pruning;
pub use record::Record;

/// What surrounds a conversation.
pub struct Setting<'a> {
    /// The host's choices.
    pub pruning: Pruning,
    /// The folder that files are named from.
    pub root: &'a Path,
    /// How many messages the first request after a compaction had, or else 0.
    pub compacted_to: usize,
    /// Counts the tokens of a text.
    pub count: &'a dyn Fn(&str) -> usize,
}

/// Why a message is no longer needed.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Why {
    /// Later reads show all its lines.
    ReadAgain,
    /// Its command was run again.
    RunAgain {
        /// Whether it had failed.
        failed: bool,
    },
    /// It is an old search, or the output of a command that did not fail.
    Old,
    /// No call has named its files for a long time.
    Unused,
    /// Its piece of work is finished. One message of each piece carries the record.
    Finished(Option<Record>),
}

/// What to do before the request that ends a conversation.
#[derive(Debug, Default)]
pub struct Plan {
    /// The index of each message to replace, in order.
    pub pruned: Vec<(usize, Why)>,
    /// The pruned work that the user has just gone back to.
    pub resumed: Option<Record>,
    /// The tokens that each request would save in a fresh session, if that repays starting one.
    pub handoff_saves: Option<usize>,
}

/// Decides what to replace in these messages, which are the originals.
pub fn choose(messages: &[Message<'_>], setting: &Setting<'_>) -> Plan {
    replay::Replay::new(messages, setting).run()
}
