//! Asks Git for commits, newest first. `limit` is the most that a function gives.

use std::io;

use context_core::internal::git::Git;

use crate::patch::{self, FilePatch, Revision};

/// Undo whatever the user's or the repository's settings do to the form of a patch.
const PLAIN_PATCH: [&str; 5] = [
    "--no-color",
    "--no-relative",
    "--src-prefix=a/",
    "--dst-prefix=b/",
    "--inter-hunk-context=0",
];

/// So much context that each file is one stretch, which holds both of its versions.
const WHOLE_FILES: &str = "--unified=100000000";

/// The commits that changed a file, through renames, each with both versions of the file.
pub fn of_file(git: &dyn Git, file: &str, limit: usize) -> io::Result<Vec<Revision>> {
    let file = literal(file);
    run(
        git,
        limit,
        &["--no-merges", "--follow", WHOLE_FILES, "HEAD", "--", &file],
    )
}

/// The commits that changed anything in a folder, without their changes.
pub fn of_folder(git: &dyn Git, folder: &str, limit: usize) -> io::Result<Vec<Revision>> {
    run(git, limit, &["--no-merges", "HEAD", "--", &literal(folder)])
}

/// The commits that changed how often a text stands in a file, with the changed lines of such files.
pub fn of_text(git: &dyn Git, text: &str, limit: usize) -> io::Result<Vec<Revision>> {
    let wanted = format!("-S{text}");
    run(
        git,
        limit,
        &[
            "--no-merges",
            "--find-renames",
            "--unified=0",
            &wanted,
            "HEAD",
            "--",
        ],
    )
}

/// The commits that lead to `new` and not to `old`, without merges and without their changes.
pub fn between(git: &dyn Git, old: &str, new: &str, limit: usize) -> io::Result<Vec<Revision>> {
    run(git, limit, &["--no-merges", new, &format!("^{old}"), "--"])
}

/// One commit, with both versions of each file. A merge is compared with its first parent.
pub fn commit(git: &dyn Git, id: &str) -> io::Result<Revision> {
    let arguments = [
        "--find-renames",
        "--diff-merges=first-parent",
        WHOLE_FILES,
        id,
        "--",
    ];
    let found = run(git, 1, &arguments)?.pop();
    found.ok_or_else(|| io::Error::other("Git printed no commit"))
}

/// Both versions of each file that differs between two commits.
pub fn difference(git: &dyn Git, old: &str, new: &str) -> io::Result<Vec<FilePatch>> {
    diff(git, &["--find-renames", WHOLE_FILES, old, new, "--"])
}

pub(crate) fn diff(git: &dyn Git, arguments: &[&str]) -> io::Result<Vec<FilePatch>> {
    let output = git.run(&[&["diff"], &PLAIN_PATCH[..], arguments].concat())?;
    Ok(patch::files(&output))
}

pub(crate) fn run(git: &dyn Git, limit: usize, arguments: &[&str]) -> io::Result<Vec<Revision>> {
    let limit = format!("--max-count={limit}");
    let log = ["log", "--root", "--encoding=UTF-8", patch::FORMAT, &limit];
    let output = git.run(&[&log[..], &PLAIN_PATCH, arguments].concat())?;
    Ok(patch::revisions(&output))
}

fn literal(path: &str) -> String {
    format!(":(literal){}", if path.is_empty() { "." } else { path })
}
