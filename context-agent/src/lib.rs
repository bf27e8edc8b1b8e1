//! What `ctx` does for an agent's host that needs no engine.
//!
//! This crate is internal, and only the binary links it, so a library host compiles none of it.

pub mod gate;
pub mod hosts;
pub mod instructions;
pub mod json_lines;
pub mod rating;
pub mod terminal;
pub mod transcript;
