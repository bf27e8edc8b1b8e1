//! The changes that Git knows of, down to their lines.

use std::collections::{BTreeSet, HashSet};

use context_core::internal::facts::FileFacts;
use context_core::internal::git::Git;
use context_core::internal::{Codebase, decode_text, parallel_map};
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
    if let Err(error) = roots.check() {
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

fn branch_point(cx: &QueryContext<'_>, revision: &str) -> Result<String> {
    let commit = cx.roots().resolve(revision).map_err(|_| {
        Error::invalid(
            format!("{revision} is no commit"),
            "give a branch, tag or commit that this clone has",
        )
    })?;
    // A shallow clone may lack the common ancestor.
    Ok(cx.roots().merge_base(&commit, "HEAD").unwrap_or(commit))
}

/// `None` for a file that is new or not code.
fn by_line(cx: &QueryContext<'_>, base: &str, file: &str) -> Option<Change> {
    if !context_syntax::supports(file) || cx.interrupt().should_stop() {
        return None;
    }
    let old_text = decode_text(cx.roots().content(base, file).ok()?);
    let lines = cx.roots().changed_lines(base, file).ok()?;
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
