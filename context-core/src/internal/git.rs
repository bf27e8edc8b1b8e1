//! What the engine asks of Git's history, with typed answers. Another crate runs the program.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::path;

/// A longer subject is cut.
const MAX_SUBJECT_BYTES: usize = 200;
/// As many commit names as fit on a command line on every system.
const COMMITS_A_CALL: usize = 600;
const PATHS_A_CALL: usize = 100;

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

/// How a file differs from a commit's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    /// The commit lacks it.
    Added,
    /// Its content or mode differs.
    Modified,
    /// Only the commit has it.
    Deleted,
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
    fn differences(&self, commit: &str) -> io::Result<BTreeMap<String, Difference>> {
        let output = self.run(&[
            "diff",
            "--raw",
            "--numstat",
            "--no-renames",
            "-z",
            commit,
            "--",
        ])?;
        let (mut kinds, mut differing) = (BTreeMap::new(), BTreeMap::new());
        let mut fields = fields(&output);
        while let Some(field) = fields.next() {
            if field.starts_with(b":") {
                let kind = match field.last() {
                    Some(b'A') => Difference::Added,
                    Some(b'D') => Difference::Deleted,
                    _ => Difference::Modified,
                };
                kinds.extend(fields.next().map(|name| (name, kind)));
            } else if let Some(name) = field.splitn(3, |byte| *byte == b'\t').nth(2) {
                differing.insert(
                    file_name(name),
                    kinds.get(name).copied().unwrap_or(Difference::Modified),
                );
            }
        }
        Ok(differing)
    }

    /// The files that are neither tracked nor ignored.
    fn untracked(&self) -> io::Result<Vec<String>> {
        let names = self.run(&["ls-files", "--others", "--exclude-standard", "-z"])?;
        Ok(fields(&names).map(file_name).collect())
    }

    /// The tracked files that a sparse checkout leaves out of the worktree.
    fn outside_sparse_checkout(&self) -> io::Result<Vec<String>> {
        let rows = self.run(&["ls-files", "-t", "-z"])?;
        Ok(fields(&rows)
            .filter_map(|row| row.strip_prefix(b"S "))
            .map(file_name)
            .collect())
    }

    /// Whether the clone lacks the start of its history.
    fn is_shallow(&self) -> bool {
        let answer = self.run(&["rev-parse", "--is-shallow-repository"]);
        answer.is_ok_and(|answer| answer.starts_with(b"true"))
    }

    /// Those of some files that have a filter and are staged as a commit has them, each with the
    /// size that it had in the worktree when Git last found it unchanged.
    fn filtered_sizes(&self, commit: &str, files: &[&str]) -> io::Result<Vec<(String, u32)>> {
        let mut sizes = Vec::new();
        for files in files.chunks(PATHS_A_CALL) {
            let pathspecs = Vec::from_iter(files.iter().map(|file| format!(":(literal){file}")));
            let mut arguments = vec![
                "ls-files",
                "--debug",
                "-z",
                "--",
                ":(exclude,attr:!filter)",
                ":(exclude,attr:-filter)",
            ];
            arguments.extend(pathspecs.iter().map(String::as_str));
            sizes.extend(parse_sizes(&self.run(&arguments)?));
        }
        if !sizes.is_empty() {
            let staged =
                self.run(&["diff-index", "--cached", "--name-only", "-z", commit, "--"])?;
            let staged = BTreeSet::from_iter(fields(&staged).map(file_name));
            sizes.retain(|(file, _)| !staged.contains(file));
        }
        Ok(sizes)
    }

    /// The hash of what a commit has at a path. For a submodule that is a commit of its own.
    fn object_at(&self, commit: &str, file: &str) -> io::Result<String> {
        as_hash(&self.run(&["rev-parse", "--verify", &format!("{commit}:{file}")])?)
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

/// Each name is followed by a NUL and five lines, of which the last starts with the size.
fn parse_sizes(mut output: &[u8]) -> Vec<(String, u32)> {
    let mut sizes = Vec::new();
    while let Some(end) = output.iter().position(|byte| *byte == 0) {
        let mut lines = output[end + 1..].splitn(6, |byte| *byte == b'\n');
        let last = String::from_utf8_lossy(lines.nth(4).unwrap_or_default());
        let size = last
            .trim_start()
            .strip_prefix("size: ")
            .and_then(|it| it.split('\t').next()?.parse().ok());
        sizes.extend(size.map(|size| (file_name(&output[..end]), size)));
        output = lines.next().unwrap_or_default();
    }
    sizes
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

/// The folders that the text of a `.gitmodules` file declares, each once.
pub fn submodule_folders(declared: &str) -> Vec<String> {
    let settings = declared.lines().filter_map(|line| line.split_once('='));
    let values = settings.filter(|(key, _)| key.trim() == "path");
    let folders = values.filter_map(|(_, value)| path::join("", value.trim().trim_matches('"')));
    Vec::from_iter(BTreeSet::from_iter(folders.filter(|it| !it.is_empty())))
}
