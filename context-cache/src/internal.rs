//! What the engine's own crates need of this one. Not part of the public API: any of it may change.

use std::hash::Hash;
use std::io;
use std::path::PathBuf;

use context_core::internal::{Interrupt, Key};
use context_core::{Result, Snapshot};

pub use crate::enclosure::Enclosure;
pub use crate::programs::{SearchPath, is_inside};
pub use crate::sys::lower_thread_priority;

/// The engine's side of a [`Worktree`](crate::Worktree).
pub trait Checkout {
    /// A snapshot, which past the deadline has a gap. Fails when cancelled.
    fn snapshot_until(&self, interrupt: &Interrupt) -> Result<Snapshot>;

    /// Names the answer to a question about a snapshot of this worktree.
    fn answer_key(&self, snapshot: &Snapshot, question: &impl Hash) -> Key;

    /// Names the repository. All its worktrees give the same key.
    fn repository_key(&self) -> Key;

    /// Runs a Git subcommand that only reads, and gives its standard output. The repository cannot
    /// make it run a program, write, or show another repository.
    fn git(&self, arguments: &[&str]) -> io::Result<Vec<u8>>;

    /// The same in a repository that lies in one of its folders, such as a submodule.
    fn git_in(&self, folder: &str, arguments: &[&str]) -> io::Result<Vec<u8>>;

    /// Whether the worktree has been set up to hold only some of the tracked files.
    fn may_be_sparse(&self) -> bool;

    /// The address of the remote that is named `origin`.
    fn origin_url(&self) -> Option<String>;

    /// Names further folders that `git` may not come from, such as other open roots.
    fn distrust(&mut self, folders: &[PathBuf]);

    /// Leaves out these folders of the engine's own, which need not exist yet. Call it before the
    /// first snapshot.
    fn leave_out_stores(&mut self, folders: &[PathBuf]);

    /// Reads a regular file that is ignored or behind a link, if it really lies inside the root.
    fn read_unlisted(&self, path: &str) -> Result<Vec<u8>>;

    /// Lists a file or folder that is ignored or behind a link, if it really lies inside the root.
    /// Gives its real path too. Nothing may be cached by this snapshot.
    fn snapshot_unlisted(&self, path: &str, interrupt: &Interrupt) -> Result<(String, Snapshot)>;

    /// Whether the last snapshot left a change queue in use.
    fn is_watching(&self) -> bool;

    /// Says, once, why the change queue was given up. It is no gap: answers are only slower.
    fn take_notice(&self) -> Option<String>;

    /// How many symbolic links the last snapshot passed over.
    fn skipped_links(&self) -> usize;

    /// Those of them that lead to a folder whose files the snapshot does not have, sorted.
    fn unlisted_linked_folders(&self, snapshot: &Snapshot) -> Vec<String>;

    /// The files that Git tracks and an ignore rule keeps out of the snapshot. None if Git cannot tell.
    fn tracked_but_ignored(&self, snapshot: &Snapshot) -> Vec<String>;
}
