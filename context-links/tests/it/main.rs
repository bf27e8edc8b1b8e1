//! Runtime links, on a small project for each rule file.
#![allow(clippy::unwrap_used)]

mod fuzz;
mod guards;
mod links;
mod routes;
mod unruled;
