//! The vocabulary of the context engine.
//!
//! A [`Query`] says what is wanted and within what budget. The answer is a [`Bundle`] of
//! [`Evidence`]: it prints as the text for a model, and serializes as the JSON of `ctx --json`.
//! A host adds a source of its own by implementing [`Backend`], which sees the repository through
//! a [`Snapshot`].
//!
//! This crate touches no disk, process or parser. `context-router` answers the queries.
//!
//! ```
//! use context_core::{Bundle, Evidence, Route, Section};
//!
//! let definition = Evidence::new(Section::Definition, "src/user.py")
//!     .with_line(12)
//!     .with_range(12, 30)
//!     .with_text("def update_email(user, email)");
//! let bundle = Bundle::new(Route::Symbol, vec![definition]);
//!
//! assert_eq!(
//!     bundle.to_string(),
//!     "Definition\n  src/user.py:12-30  def update_email(user, email)\n",
//! );
//! ```

mod backend;
mod bundle;
mod changes;
mod embedder;
mod error;
mod evidence;
mod history_form;
mod interrupt;
mod omission;
mod query;
mod search;
mod snapshot;
mod test_command;
mod text_form;
mod tokens;

#[doc(hidden)]
pub mod internal;

pub use backend::{Backend, BackendError, Request};
pub use bundle::{Bundle, Route, Status};
pub use changes::Changes;
pub use embedder::Embedder;
pub use error::{Error, ErrorKind, Result};
pub use evidence::{Confidence, Evidence, Line, Section};
pub use interrupt::Cancellation;
pub use omission::Omission;
pub use query::Query;
pub use search::Search;
pub use snapshot::Snapshot;
pub use test_command::{TestCommand, Tier};
pub use tokens::{TokenCounter, TokenEstimate};
