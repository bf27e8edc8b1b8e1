//! What a shell command does, as far as its words tell. Nothing is run.

mod activity;
mod programs;
mod scope;
mod split;

pub use activity::{Activity, Lines, Read};
pub use programs::{operands, written_operands};
pub use split::{Simple, split};
