//! Tests that changed in the same commits as a file.

use std::collections::BTreeMap;

use context_core::Confidence;
use context_core::internal::git::Git;
use context_core::internal::{Codebase, Key};

use crate::{Change, Clue, Scores, Signal, is_test_file, may_be_test};

const COMMITS: usize = 1000;
/// A larger commit is a reformatting or a merge, which ties nothing together.
const MAX_COMMIT_FILES: usize = 20;
/// The weight of a test that changed in every one of many commits.
const WEIGHT: f32 = 0.6;
/// Counted as further commits without the test, so that a coincidence weighs little.
const DOUBT: f32 = 3.0;

pub(super) fn add_clues(
    codebase: &dyn Codebase,
    git: &dyn Git,
    changes: &[Change],
    scores: &mut Scores,
) {
    if !codebase.snapshot().paths().any(may_be_test) {
        return;
    }
    let commits = commits(codebase, git);
    for change in changes.iter().filter(|change| !may_be_test(&change.path)) {
        let own: Vec<_> = commits
            .iter()
            .filter(|files| files.iter().any(|f| **f == *change.path))
            .collect();
        let mut together: BTreeMap<&str, usize> = BTreeMap::new();
        for test in own
            .iter()
            .copied()
            .flatten()
            .filter(|file| may_be_test(file))
        {
            *together.entry(test).or_default() += 1;
        }
        together.retain(|test, count| {
            *count > 1 && codebase.snapshot().contains(test) && is_test_file(codebase, test)
        });
        for (test, count) in together {
            let clue = Clue {
                signal: Signal::History,
                weight: WEIGHT * count as f32 / (own.len() as f32 + DOUBT),
                reason: format!("changed with it in {count} commits"),
                confidence: Confidence::Inferred,
                change: change.path.clone(),
            };
            scores.add(&test.into(), clue);
        }
    }
}

/// The files of each recent commit that is small enough to mean something.
fn commits(codebase: &dyn Codebase, git: &dyn Git) -> Vec<Vec<String>> {
    let Some(head) = codebase.snapshot().head() else {
        return Vec::new();
    };
    let (store, key) = (codebase.store(), Key::of(&("commits", head)));
    if let Some(commits) = store
        .get(key)
        .and_then(|bytes| postcard::from_bytes(&bytes).ok())
    {
        return commits;
    }
    // History only adds to the other clues, so a clone without it is no gap.
    let Ok(mut log) = git.latest(head, COMMITS).and_then(|ids| git.log(&ids)) else {
        return Vec::new();
    };
    log.retain(|commit| !commit.is_root && (1..=MAX_COMMIT_FILES).contains(&commit.files.len()));
    let commits = Vec::from_iter(log.into_iter().map(|commit| commit.files));
    if let Ok(bytes) = postcard::to_stdvec(&commits) {
        store.put(key, &bytes);
    }
    commits
}
