//! The state folder and pruning, through the crate's public API.

#![cfg(test)]

mod conversations;
mod output;
mod pruning;
mod samples;
mod sessions;
mod shell;
