//! What the engine needs of Git. HEAD is read from its files, and the rest is asked of `git`.

mod command;
mod ownership;
pub(crate) mod status;
mod tracked;

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use context_core::internal::path;

use crate::listing::stamp::{Moment, stamp};
use crate::sys::{self, Dir};
pub(crate) use command::Git;

/// Git follows no longer chain of symbolic references.
const MAX_REFERENCE_DEPTH: usize = 5;
const MAX_PACKED_BYTES: u64 = 1 << 30;

/// Where a worktree's Git data lies.
#[derive(Debug)]
pub(crate) struct GitDirs {
    /// Holds this worktree's HEAD and index.
    own: PathBuf,
    /// Shared by all worktrees of the repository.
    pub common: PathBuf,
}

impl GitDirs {
    /// `None` unless the folder is the top of a worktree.
    pub fn of(top: &Path) -> Option<Self> {
        let dot_git = top.join(".git");
        let own = match dot_git.metadata().ok()?.is_dir() {
            true => dot_git,
            false => top.join(sys::native_path(
                read_line(&dot_git)?.strip_prefix("gitdir: ")?,
            )),
        };
        let common = match read_line(&own.join("commondir")) {
            Some(relative) => own.join(sys::native_path(&relative)),
            None => own.clone(),
        };
        Some(Self { own, common })
    }

    pub fn has_sparse_patterns(&self) -> bool {
        self.own.join("info/sparse-checkout").exists()
    }

    /// Changes whenever something is staged. `None` if that cannot be told yet.
    pub fn index_stamp(&self) -> Option<u64> {
        // Git replaces the index by rename, but a new file may reuse the inode of an old one.
        match self.own.join("index").exists() {
            true => settled_stamp(&self.own, "index"),
            false => Some(0),
        }
    }
}

fn read_line(file: &Path) -> Option<String> {
    Some(path::encode(sys::read_setting(file)?.trim_ascii()).into_owned())
}

fn settled_stamp(folder: &Path, name: &str) -> Option<u64> {
    let moment = Moment::now();
    let status = Dir::open(folder).ok()?.status_of(name).ok()?;
    moment.has_settled(&status).then(|| stamp(name, &status))
}

/// Finds the commit that is checked out, and remembers what was costly to learn.
#[derive(Debug, Default)]
pub(crate) struct Head {
    /// A reference, the stamps of the files that it was resolved from, and its commit.
    last: Option<(String, Vec<u64>, Option<String>)>,
}

impl Head {
    pub fn read(&mut self, git: &Git) -> Option<String> {
        let dirs = GitDirs::of(&git.root)?;
        let mut value = read_line(&dirs.own.join("HEAD"))?;
        for _ in 0..MAX_REFERENCE_DEPTH {
            let Some(name) = value.strip_prefix("ref: ") else {
                return as_commit(&value);
            };
            if !name.starts_with("refs/") || name.contains("..") {
                return None;
            }
            match read_line(&dirs.common.join(sys::native_path(name))) {
                Some(next) => value = next,
                None => return self.read_packed(git, &dirs, name),
            }
        }
        None
    }

    fn read_packed(&mut self, git: &Git, dirs: &GitDirs, name: &str) -> Option<String> {
        // A repository that keeps its references in tables has this in place of a branch.
        let has_tables = name == "refs/heads/.invalid";
        let stamps: Option<Vec<u64>> = match has_tables {
            true => [&dirs.own, &dirs.common]
                .iter()
                .map(|dir| settled_stamp(&dir.join("reftable"), "tables.list"))
                .collect(),
            false => settled_stamp(&dirs.common, "packed-refs").map(|stamp| vec![stamp]),
        };
        if let Some((last_name, last_stamps, commit)) = &self.last
            && last_name == name
            && Some(last_stamps) == stamps.as_ref()
        {
            return commit.clone();
        }
        let commit = match has_tables {
            true => ask_for_head(git),
            false => find_packed(&dirs.common.join("packed-refs"), name),
        };
        self.last = stamps.map(|stamps| (name.to_owned(), stamps, commit.clone()));
        commit
    }
}

fn ask_for_head(git: &Git) -> Option<String> {
    let output = git
        .run(&["rev-parse", "--verify", "--quiet", "HEAD"])
        .ok()?;
    as_commit(str::from_utf8(&output).ok()?.trim())
}

fn find_packed(file: &Path, name: &str) -> Option<String> {
    let file = sys::open_without_blocking(file).ok()?;
    file.metadata().ok().filter(|it| it.is_file())?;
    let ending = [b" ", &*path::decode(name)].concat();
    BufReader::new(file.take(MAX_PACKED_BYTES))
        .split(b'\n')
        .map_while(Result::ok)
        .find_map(|line| as_commit(str::from_utf8(line.strip_suffix(&*ending)?).ok()?))
}

fn as_commit(text: &str) -> Option<String> {
    let is_hash = matches!(text.len(), 40 | 64) && text.bytes().all(|it| it.is_ascii_hexdigit());
    is_hash.then(|| text.to_owned())
}
