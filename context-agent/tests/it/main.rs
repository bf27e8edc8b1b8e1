//! Rating requests, and profiling transcripts.
#![allow(clippy::unwrap_used)]

mod rating;
mod transcripts;
