//! Tests of the crate through its public API.

mod fuzz;
mod index;
mod paths;
mod text;
