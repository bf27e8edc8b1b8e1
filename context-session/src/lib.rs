//! What the context engine remembers for its user, in the state folder.
//!
//! This crate is internal: use it through `context-router`. It knows nothing of retrieval.
//!
//! A session is a log of [`Event`](session::Event)s in SQLite. The counters, the budget, what the
//! model still has and the handoff are all computed from that log, so they cannot disagree.

mod call;
mod folder;
pub mod handoff;
pub mod output;
pub mod prune;
pub mod session;

pub use call::{Call, activity};
pub use folder::default_state_dir;

/// A short hash of some content that is the same in every release.
pub fn digest(content: &[u8]) -> String {
    blake3::hash(content).to_hex()[..16].to_owned()
}

/// A command or a call as it is stored: a script of any length may be pasted into one.
pub fn shortened(call: &str) -> String {
    const MAX_CHARS: usize = 4096;
    context_core::internal::clip(call, 0, MAX_CHARS).into_owned()
}
