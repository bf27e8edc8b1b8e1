//! The graph, its packages and its prior.
#![allow(clippy::unwrap_used)]

mod packages;
mod prior;
