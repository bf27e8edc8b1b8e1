//! The changes that Git knows of, down to their lines.

use std::collections::{BTreeSet, HashSet};

use context_cache::internal::Checkout;
use context_core::internal::facts::FileFacts;
use context_core::internal::git::Git;
use context_core::internal::{Codebase, Language, Printable, decode_text, parallel_map};
use context_core::{Error, Result};
use context_tests::{Change, is_test_name};

use super::rows::{by_folder, listed};
use crate::query_context::QueryContext;
use crate::roots::Comparison;

/// Each file's lines cost Git processes, so in a larger diff every file counts as wholly changed.
const MAX_FILES_BY_LINE: usize = 100;

/// What differs between the worktree and `HEAD`, or where the current branch left `since`.
pub(super) fn changes(cx: &QueryContext<'_>, since: Option<&str>) -> Result<Vec<Change>> {
    let roots = cx.roots();
    if roots.only().is_none() && since.is_none() {
        let mut files = BTreeSet::from_iter(roots.try_uncommitted(&cx.snapshot)?);
        for root in roots.iter() {
            // A root may be outside Git, or have no commit yet.
            let own = Comparison::new(&root.worktree, "HEAD")
                .files()
                .unwrap_or_default();
            files.extend(own.keys().map(|file| root.outer(file)));
        }
        return Ok(files.into_iter().map(Change::whole).collect());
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
    let Some((root, base)) = roots.only().zip(base) else {
        return Ok(files.into_iter().map(Change::whole).collect());
    };
    let comparison = Comparison::new(&root.worktree, &base);
    let differing = comparison.files().map_err(|error| {
        Error::invalid(
            format!("git diff failed: {error}"),
            "name the changed files",
        )
    })?;
    files.extend(differing.into_keys());
    let files = without_touched(cx, &comparison, Vec::from_iter(files));
    Ok(parallel_map(&files, |file| {
        let is_small = files.len() <= MAX_FILES_BY_LINE;
        let by_line = is_small.then(|| by_line(cx, &comparison, file)).flatten();
        by_line.unwrap_or_else(|| Change::whole(file.as_str()))
    }))
}

/// Leaves out the filtered files that have kept their size, and says so. Code stays in, since an
/// edit often keeps the size there.
fn without_touched(
    cx: &QueryContext<'_>,
    comparison: &Comparison<'_>,
    mut files: Vec<String>,
) -> Vec<String> {
    let mut touched = comparison.may_be_only_touched(&cx.snapshot, &files);
    touched.retain(|file| Language::of(file).is_none());
    files.retain(|file| !touched.contains(file));
    if let Some(names) = listed(&Vec::from_iter(touched)) {
        cx.record_transient_gap(format!(
            "Taken as unchanged, since the size is the same and Git's filter is not run here: {names}. Name any that was edited."
        ));
    }
    files
}

fn branch_point(cx: &QueryContext<'_>, revision: &str) -> Result<String> {
    const DEEPEN: &str = "git fetch --unshallow";
    let git = cx.roots();
    let commit = git.resolve(revision).map_err(|_| {
        let mut remedy = "give a branch, tag or commit that this clone has".to_owned();
        if git.is_shallow() {
            remedy += &format!(", or since it is shallow: {DEEPEN}");
        }
        Error::invalid(format!("{revision} is no commit"), remedy)
    })?;
    Ok(git.merge_base(&commit, "HEAD").unwrap_or_else(|_| {
        let revision = Printable(revision);
        let extent = format!("so what {revision} has changed counts as changed too");
        cx.record_transient_gap(if git.is_shallow() {
            format!("This shallow clone lacks the commit where the branch began, {extent}. To tell them apart: {DEEPEN}")
        } else {
            format!("The branch has no history in common with {revision}, {extent}.")
        });
        commit
    }))
}

/// Says which tests a sparse checkout hides from the plan, and whether it hides any.
pub(super) fn note_absent_tests(cx: &QueryContext<'_>) -> bool {
    let mut tests = Vec::new();
    for root in cx.roots().iter().filter(|it| it.worktree.may_be_sparse()) {
        let git = |arguments: &[&str]| root.worktree.git(arguments);
        let absent = git.outside_sparse_checkout().unwrap_or_default();
        tests.extend(
            absent
                .iter()
                .filter(|it| is_test_name(it))
                .map(|it| root.outer(it)),
        );
    }
    tests.retain(|test| !cx.snapshot.contains(test));
    if let Some(names) = listed(&by_folder(&tests)) {
        cx.record_transient_gap(format!(
            "This sparse checkout leaves out {names}. To plan with them: git sparse-checkout add FOLDER"
        ));
    }
    !tests.is_empty()
}

/// `None` for a file that is new or not code.
fn by_line(cx: &QueryContext<'_>, comparison: &Comparison<'_>, file: &str) -> Option<Change> {
    if !context_syntax::supports(file) || cx.interrupt().should_stop() {
        return None;
    }
    let old_text = decode_text(comparison.old_content(file).ok()?);
    let lines = comparison.changed_lines(file).ok()?;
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
pub(in crate::routes) fn removed_names(old: &FileFacts, new: Option<&FileFacts>) -> Vec<String> {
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
