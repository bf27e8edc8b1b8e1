//! A session's log, and what is computed from it.

mod budget;
mod event;
mod history;
mod host_call;
mod ledger;
mod lines;
mod log;
mod residency;
mod state;
mod summary;
mod working_set;

pub use budget::Budget;
pub use event::{Action, Answer, Event, FileRead, Passage, Place, Ran, Reason, TreeState};
pub use history::History;
pub use ledger::{Ledger, Stats, Tally};
pub use lines::{LineHashes, Relocation};
pub use log::{Log, Sessions};
pub use residency::{IN_CONTEXT, Plan, Segment};
pub use state::{Given, State};
