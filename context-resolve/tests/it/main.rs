//! The resolver, on small projects in every language.
#![allow(clippy::unwrap_used)]

mod csharp;
mod go;
mod guards;
mod jvm;
mod modules;
mod native;
mod php;
mod python;
mod queries;
mod ruby;
mod rust;
mod typescript;
