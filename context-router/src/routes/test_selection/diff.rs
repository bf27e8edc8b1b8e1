//! The changes that Git knows of, down to their lines.

use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;

use context_core::internal::facts::FileFacts;
use context_core::internal::git::Git;
use context_core::internal::{Codebase, decode_text, parallel_map, path};
use context_core::{Error, Result};
use context_tests::Change;

use crate::query_context::QueryContext;

/// Each file's lines cost Git processes, so in a larger diff every file counts as wholly changed.
const MAX_FILES_BY_LINE: usize = 100;

/// What differs between the worktree and `HEAD`, or where the current branch left `since`.
pub(super) fn changes(cx: &QueryContext<'_>, since: Option<&str>) -> Result<Vec<Change>> {
    let roots = cx.roots();
    if roots.only().is_none() && since.is_none() {
        let files = roots.try_uncommitted(&cx.snapshot)?;
        return Ok(files
            .iter()
            .map(|file| Change::whole(file.as_str()))
            .collect());
    }
    if let Err(error) = roots.git(&["rev-parse", "--git-dir"]) {
        let cause = format!("there is no single Git repository to find changes in: {error}");
        return Err(Error::invalid(cause, "name the changed files or symbols"));
    }
    let base = match since {
        Some(revision) => Some(branch_point(cx, revision)?),
        None => cx.snapshot.head().map(str::to_owned),
    };
    let mut files = BTreeSet::from_iter(roots.try_uncommitted(&cx.snapshot)?);
    if let Some(base) = &base {
        let differing = roots.differing_from(base).map_err(|error| {
            Error::invalid(
                format!("git diff failed: {error}"),
                "name the changed files",
            )
        })?;
        files.extend(differing);
    }
    let base = base.filter(|_| files.len() <= MAX_FILES_BY_LINE);
    let files = Vec::from_iter(files);
    Ok(parallel_map(&files, |file| {
        let by_line = base.as_ref().and_then(|base| by_line(cx, base, file));
        by_line.unwrap_or_else(|| Change::whole(file.as_str()))
    }))
}

/// The paths in the output of a Git command run with `-z`.
pub(super) fn file_names(output: &[u8]) -> impl Iterator<Item = String> {
    let names = output
        .split(|byte| *byte == 0)
        .filter(|name| !name.is_empty());
    names.map(|name| path::encode(name).into_owned())
}

fn branch_point(cx: &QueryContext<'_>, revision: &str) -> Result<String> {
    let line = |arguments: &[&str]| {
        let output = cx.roots().git(arguments).ok()?;
        Some(String::from_utf8_lossy(output.trim_ascii()).into_owned())
    };
    let commit = line(&[
        "rev-parse",
        "--verify",
        "--end-of-options",
        &format!("{revision}^{{commit}}"),
    ]);
    let commit = commit
        .filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .ok_or_else(|| {
            Error::invalid(
                format!("{revision} is no commit"),
                "give a branch, tag or commit that this clone has",
            )
        })?;
    // A shallow clone may lack the common ancestor.
    Ok(line(&["merge-base", &commit, "HEAD"]).unwrap_or(commit))
}

/// `None` for a file that is new or not code.
fn by_line(cx: &QueryContext<'_>, base: &str, file: &str) -> Option<Change> {
    if !context_syntax::supports(file) || cx.interrupt().should_stop() {
        return None;
    }
    let git = |arguments: &[&str]| cx.roots().git(arguments).ok();
    let old_text = decode_text(git(&["cat-file", "blob", &format!("{base}:{file}")])?);
    let pathspec = format!(":(literal){file}");
    let patch = git(&[
        "diff",
        "--unified=0",
        "--inter-hunk-context=0",
        "--text",
        "--no-color",
        base,
        "--",
        &pathspec,
    ])?;
    let lines: Vec<_> = String::from_utf8_lossy(&patch)
        .lines()
        .filter_map(new_lines)
        .collect();
    let is_parsed = old_text.len() as u64 <= context_core::internal::facts::MAX_PARSED_BYTES;
    let old = is_parsed
        .then(|| context_syntax::parse(file, &old_text, cx.interrupt()))
        .flatten();
    Some(Change {
        path: file.into(),
        lines: Some(lines).filter(|_| cx.snapshot.contains(file)),
        removed_names: old.map_or_else(Vec::new, |old| {
            removed_names(&old, cx.facts(file).as_deref())
        }),
    })
}

/// The lines that a header such as `@@ -3,2 +4,5 @@` gives. A deletion touches the line before it.
fn new_lines(header: &str) -> Option<RangeInclusive<u32>> {
    let range = header
        .strip_prefix("@@ -")?
        .split(' ')
        .nth(1)?
        .strip_prefix('+')?;
    let (start, count) = range.split_once(',').unwrap_or((range, "1"));
    let (start, count): (u32, u32) = (start.parse().ok()?, count.parse().ok()?);
    Some(start.max(1)..=start.saturating_add(count.saturating_sub(1)).max(1))
}

/// Whatever still uses a renamed or deleted definition is broken, and no longer resolves to it.
fn removed_names(old: &FileFacts, new: Option<&FileFacts>) -> Vec<String> {
    let names = |facts: &FileFacts| -> HashSet<String> {
        let substantial = facts
            .definitions
            .iter()
            .filter(|one| one.kind.is_callable() || one.kind.is_type() || one.parent.is_none());
        substantial.map(|one| facts[one.name].to_owned()).collect()
    };
    let kept = new.map(names).unwrap_or_default();
    BTreeSet::from_iter(names(old).difference(&kept).cloned())
        .into_iter()
        .collect()
}
