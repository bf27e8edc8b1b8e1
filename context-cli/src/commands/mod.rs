//! The commands that run once and exit.

pub mod answer;
pub mod corpus;
pub mod embeddings;
pub mod graph;
pub mod import;
pub mod index;
pub mod output;
pub mod question;
pub mod run;
mod search;
pub mod session;
pub mod tools;
mod trace;
