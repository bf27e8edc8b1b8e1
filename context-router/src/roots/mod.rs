//! The checkouts that an engine has open.
//!
//! Each has its own snapshot, index and cached answers. A query sees them as one tree, in which a
//! single root is the top and each of several is a folder, so no route needs to know how many
//! there are.

mod comparison;
mod view;
mod workspace;

use std::hash::Hash;
use std::io;
use std::path::{Path, PathBuf};

use context_cache::internal::Checkout;
use context_cache::{Cache, Worktree};
use context_core::internal::git::Git;
use context_core::internal::{Interrupt, Key, path};
use context_core::{Error, Result, Snapshot};
use context_search::TextSearch;

use crate::Indexing;
use crate::hints::Hints;
pub(crate) use comparison::Comparison;
#[cfg(feature = "remote")]
pub(crate) use view::Mount;
pub(crate) use view::{Attribution, View};
pub(crate) use workspace::workspace_dirs;

/// One checkout.
pub(crate) struct Root {
    /// Its folder's name.
    pub(crate) name: String,
    /// The folder that it is in a query's tree: its name, or the top if it is the only root.
    pub(crate) folder: String,
    pub(crate) worktree: Worktree,
    pub(crate) text: TextSearch,
}

/// One checkout or several.
pub(crate) struct Roots {
    first: Root,
    others: Vec<Root>,
    pub(crate) hints: Hints,
}

impl Roots {
    /// Opens the worktree around each folder. Two folders of one worktree count once.
    pub(crate) fn open(
        dirs: &[PathBuf],
        cache: &Cache,
        indexing: Indexing,
        long_lived: bool,
    ) -> Result<Self> {
        let mut roots: Vec<Root> = Vec::new();
        for dir in dirs {
            let worktree = Worktree::open(dir)?
                .with_cache(cache)
                .with_watching(long_lived);
            let name = worktree.root().file_name().unwrap_or("root".as_ref());
            let name = path::encode(name.as_encoded_bytes()).into_owned();
            match roots.iter().find(|other| other.name == name) {
                Some(other) if other.worktree.root() == worktree.root() => continue,
                Some(_) => {
                    let cause = format!("two roots are both named {name}");
                    return Err(Error::invalid(
                        cause,
                        "rename the folder of one, since answers tell them apart by name",
                    ));
                }
                None => {}
            }
            let text = indexing.text_search(&worktree, cache, long_lived);
            roots.push(Root {
                folder: name.clone(),
                name,
                worktree,
                text,
            });
        }
        let tops = Vec::from_iter(roots.iter().map(|root| root.worktree.root().to_owned()));
        for root in &mut roots {
            root.worktree.distrust(&tops);
        }
        let hints = match roots.as_mut_slice() {
            [only] => {
                only.folder.clear();
                Hints::default()
            }
            _ => Hints::for_dirs(dirs),
        };
        let mut roots = roots.into_iter();
        let first = roots
            .next()
            .ok_or_else(|| Error::invalid("there is no root", "give a folder"))?;
        Ok(Self {
            first,
            others: roots.collect(),
            hints,
        })
    }

    /// Keeps the engine's own folders out of every root.
    pub(crate) fn leave_out_stores(&mut self, folders: &[PathBuf]) {
        for root in [&mut self.first].into_iter().chain(&mut self.others) {
            root.worktree.leave_out_stores(folders);
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Root> {
        [&self.first].into_iter().chain(&self.others)
    }

    /// The first root's folder on disk, which is also what sessions are filed under.
    pub(crate) fn root(&self) -> &Path {
        self.first.worktree.root()
    }

    /// The one root, for work that is about a single Git history.
    pub(crate) fn only(&self) -> Option<&Root> {
        self.others.is_empty().then_some(&self.first)
    }

    /// Takes a snapshot of each root.
    pub(crate) fn view(&self, interrupt: &Interrupt) -> Result<View<'_>> {
        let mut mounts = Vec::new();
        for root in self.iter() {
            mounts.push(view::Mount::of_root(
                root,
                root.worktree.snapshot_until(interrupt)?,
            ));
        }
        Ok(View::new(mounts, Vec::new()))
    }

    /// The files of all roots.
    #[cfg(feature = "sessions")]
    pub(crate) fn snapshot(&self) -> Result<Snapshot> {
        Ok(self.view(&Interrupt::default())?.snapshot)
    }

    /// The changed, staged and untracked files of a query's tree.
    pub(crate) fn try_uncommitted(&self, snapshot: &Snapshot) -> Result<Vec<String>> {
        if let Some(root) = self.only() {
            return root.worktree.uncommitted(snapshot);
        }
        let mut files = Vec::new();
        for root in self.iter() {
            let own = root.worktree.uncommitted(&root.worktree.snapshot()?)?;
            files.extend(own.iter().map(|file| root.outer(file)));
        }
        Ok(files)
    }

    /// The same for callers that can do without them: none if Git cannot tell.
    pub(crate) fn uncommitted(&self, snapshot: &Snapshot) -> Vec<String> {
        self.try_uncommitted(snapshot).unwrap_or_default()
    }

    /// Names the answer to a question about a query's tree, whose digest covers every root.
    pub(crate) fn answer_key(&self, snapshot: &Snapshot, question: &impl Hash) -> Key {
        self.first.worktree.answer_key(snapshot, question)
    }

    /// Runs Git in the only root.
    pub(crate) fn git(&self, arguments: &[&str]) -> io::Result<Vec<u8>> {
        let several = || io::Error::other("Git is asked about one root at a time");
        self.only().ok_or_else(several)?.worktree.git(arguments)
    }

    /// The root that a path of a query's tree lies in, and the path within it.
    pub(crate) fn holding<'p>(&self, outer: &'p str) -> Result<(&Root, &'p str)> {
        let found = self
            .iter()
            .find_map(|root| Some((root, inner(&root.folder, outer)?)));
        found.ok_or_else(|| Error::NoSuchFile {
            path: outer.to_owned(),
            remedy: "start the path with the name of its root".to_owned(),
        })
    }

    /// Reads a file that is ignored or behind a link, if it really lies inside its root.
    pub(crate) fn read_unlisted(&self, outer: &str) -> Result<Vec<u8>> {
        let (root, file) = self.holding(outer)?;
        root.worktree.read_unlisted(file)
    }
}

impl Git for Roots {
    fn run(&self, arguments: &[&str]) -> io::Result<Vec<u8>> {
        self.git(arguments)
    }
}

impl Root {
    /// A path of this root, as one of a query's tree.
    pub(crate) fn outer(&self, path: &str) -> String {
        outer(&self.folder, path)
    }
}

fn outer(folder: &str, path: &str) -> String {
    match (folder, path) {
        ("", only) | (only, "") => only.to_owned(),
        _ => format!("{folder}/{path}"),
    }
}

/// What follows a folder in a path that lies within it.
fn inner<'p>(folder: &str, outer: &'p str) -> Option<&'p str> {
    path::is_within(outer, folder).then(|| outer[folder.len()..].trim_start_matches('/'))
}
