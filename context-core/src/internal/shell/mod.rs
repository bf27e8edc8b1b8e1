//! What a shell command does, as far as its words tell. Nothing is run or expanded.

mod activity;
mod programs;
mod split;

pub use activity::{Activity, Lines, Read};
pub use programs::{operands, written_operands};
pub use split::{Simple, split};
