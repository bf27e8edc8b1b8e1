//! The Git repository that holds a path: a root, or a submodule within one.

use std::io;

use context_cache::internal::Checkout;
use context_core::internal::git::Git;
use context_core::internal::{Codebase, path};
use context_core::{Error, Result};
use context_history::Revision;

use crate::query_context::QueryContext;
use crate::roots::Root;

pub(super) struct Repository<'a> {
    cx: &'a QueryContext<'a>,
    root: &'a Root,
    /// Its folder within the root.
    folder: String,
    pub(super) is_shallow: bool,
}

impl<'a> Repository<'a> {
    /// The repository of a file or folder of a query's tree, and the path within that repository.
    pub(super) fn holding(cx: &'a QueryContext<'a>, outer: &str) -> Result<(Self, String)> {
        let (root, inner) = cx.roots().holding(outer)?;
        let is_top = |folder: &&str| root.worktree.root().join(folder).join(".git").exists();
        let folder = [inner]
            .into_iter()
            .chain(path::ancestors(inner))
            .find(is_top);
        let folder = folder.unwrap_or_default();
        let within = inner[folder.len()..].trim_start_matches('/');
        Ok((Self::open(cx, root, folder)?, within.to_owned()))
    }

    /// The repository of each root that has one. Fails if none has.
    pub(super) fn each(cx: &'a QueryContext<'a>) -> Result<Vec<Self>> {
        let opened = cx.roots().iter().map(|root| Self::open(cx, root, ""));
        let (found, failed): (Vec<_>, Vec<_>) = opened.partition(Result::is_ok);
        if found.is_empty() { failed } else { found }
            .into_iter()
            .collect()
    }

    fn open(cx: &'a QueryContext<'a>, root: &'a Root, folder: &str) -> Result<Self> {
        cx.used("git");
        // A branch can move, and a clone can be deepened, while the files stay.
        cx.forbid_caching();
        let mut repository = Self {
            cx,
            root,
            folder: folder.to_owned(),
            is_shallow: false,
        };
        repository.resolve("HEAD").map_err(|error| {
            let cause = format!("there is no history to read: {error}");
            match error.kind() {
                io::ErrorKind::TimedOut => Error::invalid(cause, "allow more time"),
                _ => Error::invalid(cause, "ask in a Git repository that has a commit"),
            }
        })?;
        repository.is_shallow = Git::is_shallow(&repository);
        Ok(repository)
    }

    /// A path of this repository, as one of a query's tree.
    pub(super) fn outer(&self, file: &str) -> String {
        self.root
            .outer(&path::join(&self.folder, file).unwrap_or_default())
    }

    /// Whether the clone lacks a commit's parents, so that it seems to add every line.
    pub(super) fn is_cut_at(&self, revision: &Revision) -> bool {
        self.is_shallow && revision.parents.is_empty()
    }

    pub(super) fn record_cut(&self) {
        let gap =
            "This clone is shallow, so its history is cut. To get the rest: git fetch --unshallow";
        self.cx.record_transient_gap(gap.to_owned());
    }

    /// What Git gave, or its failure with a remedy.
    pub(super) fn checked<T>(&self, result: io::Result<T>) -> Result<T> {
        result.map_err(|error| {
            let remedy = match error.kind() {
                io::ErrorKind::TimedOut | io::ErrorKind::FileTooLarge => {
                    "allow more time, or ask about less, such as one symbol or one commit"
                }
                _ => "check with git log that the clone has the old files, which a partial clone lacks",
            };
            Error::invalid(format!("the history could not be read: {error}"), remedy)
        })
    }
}

impl Git for Repository<'_> {
    fn run(&self, arguments: &[&str]) -> io::Result<Vec<u8>> {
        if self.cx.interrupt().should_stop() {
            return Err(io::ErrorKind::TimedOut.into());
        }
        self.root.worktree.git_in(&self.folder, arguments)
    }
}
