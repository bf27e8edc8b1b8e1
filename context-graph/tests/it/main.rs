//! The graph, the prior and the resolver, on small projects in every language.
#![allow(clippy::unwrap_used)]

mod csharp;
mod fixture;
mod fuzz;
mod go;
mod guards;
mod jvm;
mod links;
mod modules;
mod native;
mod packages;
mod php;
mod prior;
mod python;
mod queries;
mod ruby;
mod rust;
mod typescript;
