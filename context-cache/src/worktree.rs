//! A folder of source files, and its snapshots.

use std::fmt;
use std::hash::Hash;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use context_core::internal::{Interrupt, Key, SnapshotParts, Store, lock, path};
use context_core::{Error, Result, Snapshot};

use crate::Cache;
use crate::git::{Git, GitDirs, Head, status};
use crate::internal::Checkout;
use crate::listing::Listing;
use crate::root::Root;
use crate::sys;

/// The most that [`Checkout::read_unlisted`] takes into memory.
const MAX_READ_BYTES: u64 = 64 << 20;

/// A Git worktree, or any other folder, whose files can be listed again and again at little cost.
///
/// Its files are those of `rg --hidden -g '!.git'`: ignore rules apply, submodules and nested
/// clones are included, and symbolic links are not followed. It never writes inside the folder.
pub struct Worktree {
    git: Git,
    cache: Cache,
    tool_version: String,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    listing: Listing,
    head: Head,
    /// Given out again while nothing changes, with the identity of the folder that it reads from.
    last: Option<(Snapshot, Option<(u64, u64)>)>,
}

impl Worktree {
    /// Opens the Git worktree that encloses a folder, or outside Git the folder itself. No file is
    /// listed yet.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self> {
        let dir = dir.as_ref();
        let unreadable = |source| Error::Root {
            path: dir.to_owned(),
            source,
        };
        let real = dir.canonicalize().map_err(unreadable)?;
        real.read_dir().map_err(unreadable)?;
        let top = real.ancestors().find(|it| GitDirs::of(it).is_some());
        Ok(Self {
            git: Git::new(top.unwrap_or(&real)),
            cache: Cache::in_memory(),
            tool_version: String::new(),
            state: Mutex::default(),
        })
    }

    /// Keeps the listing and memoized answers in this cache, where later processes find them.
    pub fn with_cache(mut self, cache: &Cache) -> Self {
        self.cache = cache.clone();
        self
    }

    /// Names the program that [memoizes](Self::memoize), with its version, so that it is never given
    /// an answer that another one stored.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// let version = concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION"));
    /// let worktree = context_cache::Worktree::open(dir.path())?.with_tool_version(version);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_tool_version(mut self, version: impl Into<String>) -> Self {
        self.tool_version = version.into();
        self
    }

    /// Learns of changes from the system's change queue, in place of a `stat` of every file.
    ///
    /// This suits a long-lived process, and is off by default. It needs Linux and a local file
    /// system; elsewhere, and at the system's watch limit, every file is still checked. The queue
    /// reports a write through a memory map only when the file is closed.
    pub fn with_watching(self, yes: bool) -> Self {
        lock(&self.state).listing.set_watching(yes);
        self
    }

    /// The absolute path of the top folder.
    pub fn root(&self) -> &Path {
        &self.git.root
    }

    /// The files as they are now. Every change made before the call is in it.
    ///
    /// Fails only if the root cannot be opened.
    pub fn snapshot(&self) -> Result<Snapshot> {
        self.snapshot_until(&Interrupt::default())
    }

    /// The snapshot's changed, staged and untracked files, sorted. Empty outside Git.
    ///
    /// `git` is run again only after a change. Fails if it is missing or refuses the repository.
    pub fn uncommitted(&self, snapshot: &Snapshot) -> Result<Vec<String>> {
        let Some(dirs) = GitDirs::of(self.root()) else {
            return Ok(Vec::new());
        };
        let index_stamp = dirs.index_stamp();
        let key = index_stamp.map(|stamp| self.answer_key(snapshot, &("uncommitted", stamp)));
        let paths = self.remember_paths(key, || {
            let mut paths = self.ask_for_uncommitted(snapshot, &dirs, index_stamp)?;
            paths.retain(|path| snapshot.contains(path));
            paths.sort_unstable();
            paths.dedup();
            Ok(paths)
        });
        paths.map_err(|error| {
            let cause = format!("Git cannot tell what is uncommitted: {error}");
            Error::invalid(
                cause,
                "check that Git is installed and accepts the repository",
            )
        })
    }

    fn ask_for_uncommitted(
        &self,
        snapshot: &Snapshot,
        dirs: &GitDirs,
        index_stamp: Option<u64>,
    ) -> io::Result<Vec<String>> {
        let Some(suspects) = self.suspects(snapshot, dirs) else {
            return status::status(&self.git, &[]);
        };
        let mut paths = status::confirm(&self.git, &suspects)?;
        let key =
            index_stamp.map(|stamp| Key::of(&("staged", self.root(), snapshot.head(), stamp)));
        paths.extend(self.remember_paths(key, || status::staged(&self.git))?);
        Ok(paths)
    }

    /// The files that may differ from what is staged, if Git's index narrows them down enough.
    fn suspects(&self, snapshot: &Snapshot, dirs: &GitDirs) -> Option<Vec<Arc<str>>> {
        let clean = status::clean_stamps(dirs, snapshot.head()?)?;
        let suspects = lock(&self.state)
            .listing
            .suspects(snapshot, |stamp| clean.contains(&stamp));
        status::can_confirm(&suspects).then_some(suspects)
    }

    fn remember_paths(
        &self,
        key: Option<Key>,
        compute: impl FnOnce() -> io::Result<Vec<String>>,
    ) -> io::Result<Vec<String>> {
        let Some(key) = key else {
            return compute();
        };
        let list = self.remember(key, || compute().map(|paths| paths.join("\n").into_bytes()))?;
        let list = String::from_utf8_lossy(&list);
        Ok(list.lines().map(str::to_owned).collect())
    }

    /// Gives the answer that is stored for this question and snapshot, or computes and stores it.
    ///
    /// The key covers the root, HEAD, every file's fingerprint and the
    /// [tool version](Self::with_tool_version). Put all else that the answer depends on into the
    /// question. An error is not stored.
    pub fn memoize<E>(
        &self,
        snapshot: &Snapshot,
        question: &(impl Hash + ?Sized),
        compute: impl FnOnce() -> Result<Vec<u8>, E>,
    ) -> Result<Vec<u8>, E> {
        let key = self.answer_key(snapshot, &("host", &self.tool_version, question));
        self.remember(key, compute)
    }

    fn remember<E>(
        &self,
        key: Key,
        compute: impl FnOnce() -> Result<Vec<u8>, E>,
    ) -> Result<Vec<u8>, E> {
        match self.cache.get(key) {
            Some(value) => Ok(value),
            None => compute().inspect(|value| self.cache.put(key, value)),
        }
    }
}

impl Checkout for Worktree {
    fn snapshot_until(&self, interrupt: &Interrupt) -> Result<Snapshot> {
        let mut state = lock(&self.state);
        // Opened anew each time, because the folder may have been replaced.
        let root = Root::open(self.root())?;
        state.listing.update(&root, &self.cache, interrupt);
        if interrupt.cancellation.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let (head, gaps) = (state.head.read(&self.git), state.listing.gaps());
        let digest = Key::of(&(state.listing.digest(), &gaps));
        let identity = root.dir.status().ok().map(|it| (it.device, it.inode));
        if let Some((last, last_identity)) = &state.last
            && (last.parts().digest, last.head(), *last_identity)
                == (digest, head.as_deref(), identity)
        {
            return Ok(last.clone());
        }
        let previous = state.last.take().map(|(last, _)| last.into_folders());
        let snapshot = Snapshot::from_parts(SnapshotParts {
            folders: state.listing.folders(previous),
            digest,
            head,
            gaps,
            reader: Arc::new(root),
        });
        state.last = Some((snapshot.clone(), identity));
        Ok(snapshot)
    }

    fn answer_key(&self, snapshot: &Snapshot, question: &impl Hash) -> Key {
        Key::of(&(
            "answer",
            self.root(),
            snapshot.head(),
            snapshot.parts().digest,
            question,
        ))
    }

    fn repository_key(&self) -> Key {
        let common = GitDirs::of(self.root()).and_then(|dirs| dirs.common.canonicalize().ok());
        Key::of(&("repository", common.as_deref().unwrap_or(self.root())))
    }

    fn git(&self, arguments: &[&str]) -> io::Result<Vec<u8>> {
        self.git.run(arguments)
    }

    fn git_in(&self, folder: &str, arguments: &[&str]) -> io::Result<Vec<u8>> {
        match folder {
            "" => self.git.run(arguments),
            _ => self.git.nested(folder)?.run(arguments),
        }
    }

    fn may_be_sparse(&self) -> bool {
        GitDirs::of(self.root()).is_some_and(|dirs| dirs.has_sparse_patterns())
    }

    fn origin_url(&self) -> Option<String> {
        GitDirs::of(self.root())?;
        self.git.setting("--local", "remote.origin.url").pop()
    }

    fn distrust(&mut self, folders: &[PathBuf]) {
        self.git.distrust(folders);
    }

    fn leave_out_stores(&mut self, folders: &[PathBuf]) {
        let inside = |folder: &PathBuf| {
            let folder = std::path::absolute(folder).ok()?;
            let real = folder.ancestors().find_map(|existing| {
                Some(
                    existing
                        .canonicalize()
                        .ok()?
                        .join(folder.strip_prefix(existing).ok()?),
                )
            })?;
            let relative = sys::spell_path(real.strip_prefix(self.root()).ok()?);
            path::join("", &relative).filter(|folder| !folder.is_empty())
        };
        let stores = folders.iter().filter_map(inside).collect();
        lock(&self.state).listing.stores = stores;
    }

    fn read_unlisted(&self, path: &str) -> Result<Vec<u8>> {
        Root::open(self.root())?.read_through_links(path, MAX_READ_BYTES)
    }

    fn snapshot_unlisted(&self, path: &str, interrupt: &Interrupt) -> Result<(String, Snapshot)> {
        let root = Root::open(self.root())?;
        let real = root.resolve(path)?;
        if real.is_empty() {
            return Ok((real, self.snapshot_until(interrupt)?));
        }
        let mut listing =
            Listing::of_ignored(&root, &real, interrupt).map_err(|source| Error::Io {
                path: path.to_owned(),
                source,
            })?;
        let snapshot = Snapshot::from_parts(SnapshotParts {
            folders: listing.folders(None),
            digest: Key::of(&(listing.digest(), &real)),
            head: None,
            gaps: listing.gaps(),
            reader: Arc::new(root),
        });
        Ok((real, snapshot))
    }

    fn is_watching(&self) -> bool {
        lock(&self.state).listing.is_watching()
    }

    fn take_notice(&self) -> Option<String> {
        lock(&self.state).listing.notice.take()
    }

    fn skipped_links(&self) -> usize {
        lock(&self.state).listing.links().count()
    }

    fn unlisted_linked_folders(&self, snapshot: &Snapshot) -> Vec<String> {
        let Ok(root) = Root::open(self.root()) else {
            return Vec::new();
        };
        let mut links = Vec::from_iter(lock(&self.state).listing.links().map(ToString::to_string));
        let is_listed =
            |folder: String| folder.is_empty() || snapshot.files_under(&folder).next().is_some();
        links.retain(|link| {
            root.absolute(link).is_dir() && !root.resolve(link).is_ok_and(is_listed)
        });
        links.sort_unstable();
        links
    }

    fn tracked_but_ignored(&self, snapshot: &Snapshot) -> Vec<String> {
        let (Some(dirs), Ok(root)) = (GitDirs::of(self.root()), Root::open(self.root())) else {
            return Vec::new();
        };
        let key = (dirs.index_stamp()).map(|stamp| self.answer_key(snapshot, &("ignored", stamp)));
        let paths = self.remember_paths(key, || {
            let listing = self.git.run(&["ls-files", "-z"])?;
            let tracked = listing.split(|byte| *byte == 0).map(path::encode);
            let is_file = |file: &str| {
                root.absolute(file)
                    .symlink_metadata()
                    .is_ok_and(|it| it.is_file())
            };
            let ignored = tracked.filter(|file| !snapshot.contains(file) && is_file(file));
            Ok(ignored.map(String::from).collect())
        });
        paths.unwrap_or_default()
    }
}

impl fmt::Debug for Worktree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Worktree")
            .field("root", &self.root())
            .finish_non_exhaustive()
    }
}
