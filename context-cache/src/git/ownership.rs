//! Whether a worktree's Git data is its own.
//!
//! A folder that was unpacked and not cloned can hold a `.git` that leads to any other repository
//! on the machine, whose files and history would then be read as this one's.

use std::io;
use std::path::{Path, PathBuf};

use context_core::internal::{Printable, shell_quote};

use super::{Git, GitDirs, read_line};
use crate::sys;

/// Fails unless the data is the worktree's own, or the user has told Git to trust this very folder.
pub(super) fn check(git: &Git, dirs: &GitDirs) -> io::Result<()> {
    let is_trusted = || {
        let trusted = git.setting("--global", "safe.directory");
        let mut trusted = trusted.iter().map(Path::new);
        trusted.any(|folder| folder.is_absolute() && leads_to(folder, &git.root))
    };
    if is_own(git, dirs)? || is_trusted() {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "its Git data leads outside the root (to allow that: git config --global --add \
         safe.directory {})",
        Printable(&shell_quote(&git.root.to_string_lossy()))
    )))
}

fn is_own(git: &Git, dirs: &GitDirs) -> io::Result<bool> {
    let (own, common) = (dirs.own.canonicalize()?, dirs.common.canonicalize()?);
    let is_linked_worktree = own.parent() == Some(&common.join("worktrees"));
    Ok((own == common || is_linked_worktree)
        && (common.starts_with(&git.root) || points_back(git, &own))
        && !has_links(&own, &common))
}

/// Git records the place of a linked worktree in a file, and that of a submodule in a setting.
fn points_back(git: &Git, own: &Path) -> bool {
    let is_root = |place: &Path| leads_to(&own.join(place), &git.root);
    match read_line(&own.join("gitdir")) {
        Some(dot_git) => sys::native_path(&dot_git).parent().is_some_and(is_root),
        None => ["--local", "--worktree"]
            .into_iter()
            .flat_map(|scope| git.setting(scope, "core.worktree"))
            .any(|place| is_root(place.as_ref())),
    }
}

fn leads_to(path: &Path, root: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| real == root)
}

/// Whether a link could bring in another repository's names or content.
///
/// Borrowed objects, as after `git clone --reference`, can be read only by one who knows their ids.
/// So they are allowed, but then any link is suspect, since it may lead to the lender's references.
fn has_links(own: &Path, common: &Path) -> bool {
    let objects = common.join("objects");
    if objects.join("info/alternates").exists() {
        return holds_link(common);
    }
    own.join("index").is_symlink()
        || objects.is_symlink()
        || entries(&objects).any(|(_, kind)| kind.is_symlink())
}

fn holds_link(top: &Path) -> bool {
    let mut pending = vec![top.to_owned()];
    while let Some(folder) = pending.pop() {
        for (path, kind) in entries(&folder) {
            if kind.is_symlink() {
                return true;
            }
            pending.extend(kind.is_dir().then_some(path));
        }
    }
    false
}

fn entries(folder: &Path) -> impl Iterator<Item = (PathBuf, std::fs::FileType)> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter_map(|entry| Some((entry.path(), entry.file_type().ok()?)))
}
