//! The uncommitted files, at the cost of the change.
//!
//! A plain `git status` checks every file again, and in a fresh clone hashes many of them on each
//! call, since it may not refresh the index. The listing has their stamps already, so Git is asked
//! only about the files whose stamp is not the one in its index.

use std::io;
use std::sync::Arc;

use context_core::internal::path;

use super::tracked::{self, Stamps};
use super::{Git, GitDirs};

/// Git compares every file with every path that it is given, so more gain nothing.
const MAX_PATHSPECS: usize = 400;

/// The stamps of the files that are as they were staged.
pub(crate) fn clean_stamps(dirs: &GitDirs, head: &str) -> Option<Stamps> {
    tracked::read(&dirs.own.join("index"), head.len() / 2)
}

/// The paths that differ between HEAD and the index.
pub(crate) fn staged(git: &Git) -> io::Result<Vec<String>> {
    let output = git.run(&["diff-index", "--cached", "--name-only", "-z", "HEAD", "--"])?;
    Ok(paths_in(&output, 0))
}

/// Whether asking about these files alone is possible, and quicker than asking about all.
pub(crate) fn can_confirm(suspects: &[Arc<str>]) -> bool {
    // A name with an escape in it is no pathspec.
    suspects.len() <= MAX_PATHSPECS && !suspects.iter().any(|path| path.contains('\\'))
}

/// Which of the suspects are uncommitted.
pub(crate) fn confirm(git: &Git, suspects: &[Arc<str>]) -> io::Result<Vec<String>> {
    match suspects {
        [] => Ok(Vec::new()),
        _ => status(git, suspects),
    }
}

/// The changed, staged and untracked paths among those given, or with none among all.
pub(crate) fn status(git: &Git, paths: &[Arc<str>]) -> io::Result<Vec<String>> {
    let mut arguments = vec![
        "status",
        "--porcelain",
        "-z",
        "--untracked-files=all",
        "--no-renames",
        "--",
    ];
    let pathspecs: Vec<String> = paths
        .iter()
        .map(|path| format!(":(literal){path}"))
        .collect();
    arguments.extend(pathspecs.iter().map(String::as_str));
    // Two letters of status and a space precede each path.
    Ok(paths_in(&git.run(&arguments)?, 3))
}

fn paths_in(output: &[u8], prefix: usize) -> Vec<String> {
    let rows = output
        .split(|byte| *byte == 0)
        .filter_map(|row| row.get(prefix..));
    rows.map(|row| path::encode(row).into_owned()).collect()
}
