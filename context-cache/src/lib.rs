//! Fresh snapshots of a worktree, and a disposable cache keyed by them.
//!
//! A [`Worktree`] lists the files that `rg --hidden -g '!.git'` would search, and gives a
//! [`Snapshot`] that is true to the disk at that moment. A [`Cache`] keeps values outside the
//! repository, and [`Worktree::memoize`] joins the two: an answer is reused until any file changes.
//!
//! ```
//! use context_cache::{Cache, Worktree};
//!
//! # let dir = tempfile::tempdir()?;
//! # let repository = dir.path();
//! let worktree = Worktree::open(repository)?
//!     .with_cache(&Cache::in_memory())
//!     .with_tool_version("counter 1.0");
//! let count_files = || -> context_cache::Result<Vec<u8>> {
//!     let snapshot = worktree.snapshot()?;
//!     worktree.memoize(&snapshot, "count the files", || {
//!         Ok(snapshot.paths().count().to_string().into_bytes())
//!     })
//! };
//!
//! assert_eq!(count_files()?, b"0");
//! std::fs::write(repository.join("new.py"), "")?;
//! assert_eq!(count_files()?, b"1");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod enclosure;
mod git;
mod listing;
mod programs;
mod root;
mod store;
mod sys;
mod worktree;

#[doc(hidden)]
pub mod internal;

pub use context_core::{Error, Result, Snapshot};
pub use store::Cache;
pub use worktree::Worktree;
