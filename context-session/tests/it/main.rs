//! The state folder, pruning and transcripts, through the crate's public API.

#![cfg(test)]

mod output;
mod pruning;
mod samples;
mod sessions;
