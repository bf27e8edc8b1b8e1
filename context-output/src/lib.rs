//! Reduces a command's output to the facts in it, and searches the rest.
//!
//! This crate is internal: use it through `context-router`. It does no I/O and starts no process.
//! A [`Reducer`] takes the output in chunks of any size, and an [`Exit`] to finish. A [`Recall`]
//! searches output that the caller has stored.
//!
//! ```
//! use context_output::{Exit, Reducer};
//!
//! let mut reducer = Reducer::new("./migrate");
//! for table in 0..500 {
//!     let state = if table == 321 { "locked" } else { "migrated" };
//!     reducer.push(format!("table t{table} is {state}\n").as_bytes());
//! }
//! let reduced = reducer.finish(Exit::Code(1), None);
//! assert!(reduced.text().contains("table t321 is locked"));
//! assert!(reduced.text().lines().count() < 6);
//! ```
//!
//! Bytes become lines in `text`. The recognisers in `formats` look ahead over those lines and say
//! what each is: noise, a failure, a change, or just a line. `digest` groups what they report in
//! bounded memory, and lays out the result.

mod command;
mod digest;
mod exit;
mod formats;
mod origin;
mod pipeline;
mod recall;
mod reducer;
mod text;

pub use exit::Exit;
pub use origin::{Origin, SourceLine};
pub use recall::{Found, Pattern, PatternError, Recall, Recalled, Rest, RunSearch};
pub use reducer::{Reduced, Reducer};
