//! Finds a name in the installed version of a dependency.
//!
//! This crate is internal to the engine: hosts reach it through `context-router`.
//!
//! The repository's imports say which module a name comes from. The ecosystem's own rules lead from
//! that module to one package on disk, which the resolver then reads as a codebase of its own. No
//! other package is listed, and nothing is run.
//!
//! | Module | Does |
//! | --- | --- |
//! | `requests` | A name as someone wrote it, to the modules that may offer it |
//! | `ecosystems` | A module to its package, by the rules of npm, Python, Composer, Cargo and Go |
//! | `places` | The folders that may be read: a root, and the user's package caches |
//! | `package` | One package as a codebase |
//! | `lookup` | Follows a name through re-exports and supertypes, from package to package |

mod ecosystems;
mod lookup;
mod package;
mod places;
mod requests;

pub use lookup::{Found, Lookup, Outcome};
pub use package::Parse;
pub use places::{Caches, Place};
pub use requests::Request;
