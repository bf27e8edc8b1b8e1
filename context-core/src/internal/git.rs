//! What the engine asks of Git's history, with typed answers. Another crate runs the program.

use std::collections::BTreeSet;
use std::io;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::path;

/// A longer subject is cut.
const MAX_SUBJECT_BYTES: usize = 200;
/// As many commit names as fit on a command line on every system.
const COMMITS_A_CALL: usize = 600;

/// A commit that is no merge.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commit {
    /// Its full hash.
    pub id: String,
    /// Whether it has no parent here, and so seems to add every file.
    pub is_root: bool,
    /// The first line of its message.
    pub subject: String,
    /// The files that it changes. A renamed file stands under both names.
    pub files: Vec<String>,
}

/// A regular file of a commit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeFile {
    /// Its path, with any bytes that are no UTF-8 replaced.
    pub path: String,
    /// The hash of its content.
    pub id: String,
    /// Its length in bytes, unless the clone lacks the content.
    pub size: Option<u64>,
}

/// One repository. Only [`resolve`](Self::resolve) takes a revision as a user wrote it; the other
/// methods take a hash or `HEAD`.
pub trait Git: Sync {
    /// Runs a subcommand that only reads, and gives its standard output.
    fn run(&self, arguments: &[&str]) -> io::Result<Vec<u8>>;

    /// Fails, with Git's reason, unless there is a repository that Git accepts.
    fn check(&self) -> io::Result<()> {
        self.run(&["rev-parse", "--git-dir"]).map(drop)
    }

    /// The hash of the commit that a revision names.
    fn resolve(&self, revision: &str) -> io::Result<String> {
        let commit = format!("{revision}^{{commit}}");
        as_hash(&self.run(&["rev-parse", "--verify", "--end-of-options", &commit])?)
    }

    /// The nearest common ancestor of two commits.
    fn merge_base(&self, one: &str, other: &str) -> io::Result<String> {
        as_hash(&self.run(&["merge-base", one, other])?)
    }

    /// The hashes of the latest commits up to `head`, newest first and without merges.
    fn latest(&self, head: &str, count: usize) -> io::Result<Vec<String>> {
        let limit = format!("--max-count={count}");
        let listing = self.run(&["rev-list", "--no-merges", &limit, head, "--"])?;
        let listing = String::from_utf8_lossy(&listing);
        Ok(listing.lines().map(str::to_owned).collect())
    }

    /// The commits with these hashes, in the same order.
    fn log(&self, ids: &[String]) -> io::Result<Vec<Commit>> {
        let mut commits = Vec::new();
        for ids in ids.chunks(COMMITS_A_CALL) {
            let mut arguments = vec![
                "log",
                "--no-walk=unsorted",
                "--no-show-signature",
                "--no-renames",
                "--no-ext-diff",
                "--name-only",
                "--format=%x00%x01%H,%P,%s",
                "-z",
            ];
            arguments.extend(ids.iter().map(String::as_str).chain(["--"]));
            commits.extend(parse_log(&self.run(&arguments)?));
        }
        Ok(commits)
    }

    /// The files that differ between two commits.
    fn changed_between(&self, old: &str, new: &str) -> io::Result<Vec<String>> {
        let names = self.run(&["diff", "--name-only", "-z", old, new, "--"])?;
        Ok(fields(&names).map(file_name).collect())
    }

    /// The files of the worktree whose content differs from a commit's. Git's plain lists of names
    /// would also hold every file that was merely touched.
    fn differing_from(&self, commit: &str) -> io::Result<BTreeSet<String>> {
        let counts = self.run(&["diff", "--numstat", "--no-renames", "-z", commit, "--"])?;
        let names = fields(&counts).filter_map(|row| row.splitn(3, |byte| *byte == b'\t').nth(2));
        Ok(names.map(file_name).collect())
    }

    /// The lines of a file in the worktree that differ from a commit's. A deletion touches the line
    /// before it.
    fn changed_lines(&self, commit: &str, file: &str) -> io::Result<Vec<RangeInclusive<u32>>> {
        let patch = self.run(&[
            "diff",
            "--unified=0",
            "--inter-hunk-context=0",
            "--text",
            "--no-color",
            commit,
            "--",
            &format!(":(literal){file}"),
        ])?;
        let patch = String::from_utf8_lossy(&patch);
        Ok(patch.lines().filter_map(new_lines).collect())
    }

    /// Whether a commit has a file or folder.
    fn has_path(&self, commit: &str, file: &str) -> bool {
        let object = format!("{commit}:{file}");
        self.run(&["cat-file", "-e", &object]).is_ok()
    }

    /// A file's content in a commit.
    fn content(&self, commit: &str, file: &str) -> io::Result<Vec<u8>> {
        self.run(&["cat-file", "blob", &format!("{commit}:{file}")])
    }

    /// The regular files of a commit, and so no link or submodule.
    fn tree(&self, commit: &str) -> io::Result<Vec<TreeFile>> {
        let listing = self.run(&["ls-tree", "-r", "-l", "-z", commit])?;
        let listing = String::from_utf8_lossy(&listing);
        Ok(listing.split('\0').filter_map(tree_file).collect())
    }
}

/// A function that runs Git is a repository.
impl<F: Fn(&[&str]) -> io::Result<Vec<u8>> + Sync> Git for F {
    fn run(&self, arguments: &[&str]) -> io::Result<Vec<u8>> {
        self(arguments)
    }
}

fn fields(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    let fields = output.split(|byte| *byte == 0);
    fields.filter(|field| !field.is_empty())
}

fn file_name(bytes: &[u8]) -> String {
    path::encode(bytes).into_owned()
}

fn as_hash(output: &[u8]) -> io::Result<String> {
    let hash = output.trim_ascii();
    if hash.is_empty() || !hash.iter().all(u8::is_ascii_hexdigit) {
        return Err(io::Error::other("Git named no single commit"));
    }
    Ok(String::from_utf8_lossy(hash).into_owned())
}

fn parse_log(output: &[u8]) -> Vec<Commit> {
    let mut commits: Vec<Commit> = Vec::new();
    for field in fields(output) {
        let field = field.strip_prefix(b"\n").unwrap_or(field);
        if let Some(header) = field.strip_prefix(b"\x01") {
            let header = String::from_utf8_lossy(header);
            let mut parts = header.splitn(3, ',');
            let [id, parents, subject] = [(); 3].map(|()| parts.next().unwrap_or_default());
            commits.push(Commit {
                id: id.to_owned(),
                is_root: parents.is_empty(),
                subject: subject[..subject.floor_char_boundary(MAX_SUBJECT_BYTES)].to_owned(),
                files: Vec::new(),
            });
        } else if let Some(commit) = commits.last_mut().filter(|_| !field.is_empty()) {
            commit.files.push(file_name(field));
        }
    }
    commits
}

/// The lines that a header such as `@@ -3,2 +4,5 @@` gives.
fn new_lines(header: &str) -> Option<RangeInclusive<u32>> {
    let range = header.strip_prefix("@@ -")?.split(' ').nth(1)?;
    let range = range.strip_prefix('+')?;
    let (start, count) = range.split_once(',').unwrap_or((range, "1"));
    let (start, count): (u32, u32) = (start.parse().ok()?, count.parse().ok()?);
    Some(start.max(1)..=start.saturating_add(count.saturating_sub(1)).max(1))
}

fn tree_file(row: &str) -> Option<TreeFile> {
    let (details, path) = row.split_once('\t')?;
    let details: Vec<&str> = details.split_whitespace().collect();
    let ["100644" | "100755", _, id, size] = details[..] else {
        return None;
    };
    Some(TreeFile {
        path: path.to_owned(),
        id: id.to_owned(),
        size: size.parse().ok(),
    })
}
