//! The commits behind lines of code, and what each really changed.
//!
//! This crate is internal to the engine: hosts reach it through `context-router`. It asks a
//! [`Git`](context_core::internal::git::Git) for patches, and knows no parser and no layout.
//!
//! | Module | Does |
//! | --- | --- |
//! | `log` | Asks Git for the commits of a file, a folder, a text or a range of revisions |
//! | `lines` | The commits of some lines, followed from file to file |
//! | `patch` | Reads what Git prints into [`Revision`]s |
//! | `edits` | What differs between two texts, apart from their formatting |
//! | `tokens` | A text without the choices that a formatter makes |

mod edits;
mod lines;
pub mod log;
mod patch;
mod tokens;

pub use edits::{Edit, Excerpt, corresponding};
pub use lines::of_lines;
pub use patch::{FilePatch, Revision, Side, Stretch};
