//! Several snapshots as one tree: the roots, and files that were fetched from servers.

use std::collections::HashSet;
use std::io;
use std::sync::Arc;

use context_core::internal::{
    Content, FileEntry, Folder, Interrupt, Key, Reader, SearchOptions, SnapshotParts,
};
use context_core::{Evidence, Result, Snapshot};
use context_search::{Matches, TextSearch};

use super::{Root, inner, outer};

/// A snapshot, and where it lies in the tree.
#[derive(Clone)]
pub(crate) struct Mount<'a> {
    /// Empty for the only root, a root's name among several, and otherwise `REPO@COMMIT`.
    pub(crate) folder: String,
    pub(crate) snapshot: Snapshot,
    pub(crate) repo: Arc<str>,
    /// Set for files from a server.
    pub(crate) commit: Option<Arc<str>>,
    /// The files of which a server sent only some lines. They can be searched but not parsed.
    pub(crate) excerpts: HashSet<String>,
    pub(crate) root: Option<&'a Root>,
}

impl<'a> Mount<'a> {
    pub(super) fn of_root(root: &'a Root, snapshot: Snapshot) -> Self {
        Self {
            folder: root.folder.clone(),
            snapshot,
            repo: root.name.as_str().into(),
            commit: None,
            excerpts: HashSet::new(),
            root: Some(root),
        }
    }
}

/// The tree that one query sees.
#[derive(Clone)]
pub(crate) struct View<'a> {
    pub(crate) mounts: Vec<Mount<'a>>,
    pub(crate) snapshot: Snapshot,
}

impl<'a> View<'a> {
    /// `gaps` say what should have been mounted and could not be.
    pub(crate) fn new(mounts: Vec<Mount<'a>>, gaps: Vec<String>) -> Self {
        let snapshot = match mounts.as_slice() {
            [only] if gaps.is_empty() => only.snapshot.clone(),
            _ => join(&mounts, gaps),
        };
        Self { mounts, snapshot }
    }

    /// Searches each mount, with its own index if it has one.
    pub(crate) fn search(
        &self,
        options: &SearchOptions,
        keep: &(dyn Fn(&FileEntry) -> bool + Sync),
        interrupt: &Interrupt,
    ) -> Result<Vec<Matches>> {
        let scan = TextSearch::new();
        let mut all = Vec::new();
        for mount in &self.mounts {
            let Some(paths) = self.paths_within(mount, &options.paths) else {
                continue;
            };
            let options = SearchOptions {
                paths,
                ..options.clone()
            };
            let text = mount.root.map_or(&scan, |root| &root.text);
            if mount.folder.is_empty() {
                all.push(text.search(&mount.snapshot, &options, keep, interrupt)?);
                continue;
            }
            let keep = |file: &FileEntry| keep(&moved(&mount.folder, file));
            let mut found = text.search(&mount.snapshot, &options, &keep, interrupt)?;
            for file in &mut found.files {
                file.path = outer(&mount.folder, &file.path).into();
            }
            for file in &mut found.binary_sources {
                *file = outer(&mount.folder, file).into();
            }
            all.push(found);
        }
        Ok(all)
    }

    /// The paths to search in one mount, or `None` if all of them lie in others.
    fn paths_within(&self, mount: &Mount<'_>, paths: &[String]) -> Option<Vec<String>> {
        if paths.is_empty() || paths.iter().any(String::is_empty) {
            return Some(Vec::new());
        }
        let located = paths.iter().filter_map(|path| self.locate(path));
        let own = located.filter(|(other, _)| other.folder == mount.folder);
        Some(own.map(|(_, path)| path.to_owned()).collect::<Vec<_>>()).filter(|own| !own.is_empty())
    }

    /// The mount of a path, and the path within it. The last mounts lie on top of an only root.
    fn locate<'p>(&self, path: &'p str) -> Option<(&Mount<'a>, &'p str)> {
        self.mounts
            .iter()
            .rev()
            .find_map(|mount| Some((mount, inner(&mount.folder, path)?)))
    }

    /// The checkouts, each with its own snapshot.
    pub(crate) fn checkouts(&self) -> impl Iterator<Item = (&'a Root, &Snapshot)> {
        (self.mounts.iter()).filter_map(|mount| Some((mount.root?, &mount.snapshot)))
    }

    /// Whether a root is large enough for a text index, and has none.
    pub(crate) fn lacks_index(&self) -> bool {
        self.mounts.iter().any(|mount| {
            mount
                .root
                .is_some_and(|root| root.text.lacks_index(&mount.snapshot))
        })
    }

    /// Whether a file is on a server and not checked out.
    pub(crate) fn is_remote(&self, path: &str) -> bool {
        self.locate(path)
            .is_some_and(|(mount, _)| mount.root.is_none())
    }

    /// Whether a file is no longer as the snapshot has it.
    pub(crate) fn has_changed(&self, path: &str) -> bool {
        self.locate(path).is_some_and(|(mount, file)| {
            let reader = &mount.snapshot.parts().reader;
            (mount.snapshot.file(file)).is_some_and(|it| !reader.is_unchanged(it))
        })
    }

    /// Whether only some of a file's lines are known.
    pub(crate) fn is_excerpt(&self, path: &str) -> bool {
        self.locate(path)
            .is_some_and(|(mount, file)| mount.excerpts.contains(file))
    }

    /// What is needed of the mounts after the query has ended.
    pub(crate) fn attribution(&self) -> Attribution {
        let named = self.mounts.iter().filter(|mount| !mount.folder.is_empty());
        Attribution(
            named
                .map(|mount| {
                    (
                        mount.folder.clone(),
                        mount.repo.clone(),
                        mount.commit.clone(),
                    )
                })
                .collect(),
        )
    }
}

/// The folder, repository and commit of each mount that is not the top of the tree.
pub(crate) struct Attribution(Vec<(String, Arc<str>, Option<Arc<str>>)>);

impl Attribution {
    /// Gives each piece of evidence its repository, and a path from that repository's root. The
    /// text form stays the same.
    pub(crate) fn apply(&self, evidence: &mut [Evidence]) {
        for item in evidence {
            let placed = self.0.iter().find_map(|(folder, repo, commit)| {
                let path = inner(folder, item.path())?;
                Some(
                    item.clone()
                        .in_repo(repo.clone(), commit.clone(), path.into()),
                )
            });
            if let Some(placed) = placed {
                *item = placed;
            }
        }
    }
}

fn moved(folder: &str, file: &FileEntry) -> FileEntry {
    FileEntry {
        path: outer(folder, &file.path).into(),
        ..*file
    }
}

fn join(mounts: &[Mount<'_>], mut gaps: Vec<String>) -> Snapshot {
    let mut folders = Vec::new();
    let mut identities = Vec::new();
    for Mount {
        folder: top,
        snapshot,
        root,
        ..
    } in mounts
    {
        let parts = snapshot.parts();
        let move_folder = |folder: &Arc<Folder>| match top.is_empty() {
            true => folder.clone(),
            false => Arc::new(Folder {
                path: outer(top, &folder.path).into(),
                files: folder.files.iter().map(|file| moved(top, file)).collect(),
                digest: Key::of(&(top, folder.digest)).short(),
            }),
        };
        folders.extend(parts.folders.iter().map(move_folder));
        gaps.extend(parts.gaps.iter().cloned());
        identities.push((
            top,
            root.map(|root| root.worktree.root()),
            &parts.head,
            parts.digest,
        ));
    }
    folders.sort_by(|a, b| a.path.cmp(&b.path));
    let top = mounts.iter().find(|mount| mount.folder.is_empty());
    let readers = mounts
        .iter()
        .map(|mount| (mount.folder.clone(), mount.snapshot.clone()));
    Snapshot::from_parts(SnapshotParts {
        folders,
        digest: Key::of(&identities),
        head: top.and_then(|mount| mount.snapshot.parts().head.clone()),
        gaps,
        reader: Arc::new(Joined(readers.collect())),
    })
}

struct Joined(Vec<(String, Snapshot)>);

impl Reader for Joined {
    fn open(&self, path: &str) -> io::Result<Box<dyn Content>> {
        let mut mounts = self.0.iter().rev();
        let found = mounts.find_map(|(folder, snapshot)| Some((snapshot, inner(folder, path)?)));
        let (snapshot, file) = found.ok_or(io::ErrorKind::NotFound)?;
        snapshot.parts().reader.open(file)
    }
}
