//! A context engine for coding agents: the smallest evidence that answers a question about a
//! repository, true to the files on disk now.
//!
//! An [`Engine`] is opened on a folder and needs no index step, daemon, key or network. It answers
//! a [`Query`] with a [`Bundle`], which prints as the text for a model and holds the [`Evidence`]
//! for a program.
//!
//! ```
//! use context_router::{Engine, Section};
//! # let folder = tempfile::tempdir()?;
//! # let dir = folder.path();
//! # std::fs::write(dir.join("users.py"), "def update_email(user):\n    pass\n")?;
//! # std::fs::write(dir.join("api.py"), "import users\n\nusers.update_email(None)\n")?;
//!
//! let engine = Engine::open(dir)?;
//! let bundle = engine.ask("update_email")?;
//! print!("{bundle}");
//!
//! // Locations and signatures come first. The caller then picks what to read.
//! let definition = &bundle.evidence()[0];
//! assert_eq!(definition.section(), Section::Definition);
//! let source = engine.read([definition.target()])?;
//! assert!(source.to_string().contains("pass"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To give a model the engine as tools, start at [`Engine::tools`].
//!
//! [`Engine::query`] takes a query with options: a budget, sections, the files in focus, a timeout.
//! [`Engine::builder`] sets the cache folder, a token counter and a host's own [`Backend`]s.
//!
//! # Features
//!
//! Each language is a feature: `typescript`, `javascript`, `vue`, `php`, `python`, `rust`, `go`,
//! `java`, `kotlin`, `csharp`, `ruby`, `c` and `cpp`. All are on by default. A file in any other
//! language is still found, searched and read.
//!
//! `lsp`, on by default, lets a long-lived engine use the language servers that are installed.
//!
//! `sessions`, also on by default, adds what uses the state folder: the `session` and `tools` modules,
//! and `Engine::reduce` and `Engine::recall` for command output.
//!
//! `remote`, off by default, adds Zoekt and OpenSearch as sources, with an HTTP client.

mod builder;
mod compose;
mod config;
mod embedding;
mod engine;
mod fact_cache;
mod findings;
mod hints;
mod host_backends;
mod indexing;
mod kept;
mod limits;
mod lsp;
mod mentions;
mod names;
#[cfg(feature = "sessions")]
mod output;
mod paths;
mod plan;
mod present;
mod query_context;
#[cfg(feature = "remote")]
mod remote;
mod roots;
mod routes;
#[cfg(feature = "sessions")]
pub mod session;
mod survey;
#[cfg(feature = "sessions")]
pub mod tools;
mod unsearched;
mod warm_up;
mod wording;

pub use builder::EngineBuilder;
pub use context_cache::{Cache, Worktree};
pub use context_core::{
    Backend, BackendError, Bundle, Cancellation, Changes, Confidence, Embedder, Error, ErrorKind,
    Evidence, Line, Omission, Query, Request, Result, Route, Search, Section, Snapshot, Status,
    TestCommand, Tier, TokenCounter, TokenEstimate,
};
pub use context_graph::{Graph, Prior};
pub use engine::Engine;
pub use indexing::{IndexReport, Indexing};
#[cfg(feature = "sessions")]
pub use output::{Capture, Exit, Recall, Recollection, Reduction};
#[cfg(feature = "remote")]
pub use remote::{Push, PushReport};
pub use routes::{DiagramFormat, ImportedReport};
#[cfg(feature = "sessions")]
pub use session::Session;
pub use survey::Survey;
