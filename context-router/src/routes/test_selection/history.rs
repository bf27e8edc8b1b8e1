//! Tests that changed in the same commits as a file.

use std::collections::BTreeMap;

use context_core::Confidence;
use context_core::internal::Key;
use context_tests::{Change, Clue, Scores, Signal, is_test_file, may_be_test};

use crate::query_context::QueryContext;

const COMMITS: &str = "--max-count=1000";
/// A larger commit is a reformatting or a merge, which ties nothing together.
const MAX_COMMIT_FILES: usize = 20;
/// The weight of a test that changed in every one of many commits.
const WEIGHT: f32 = 0.6;
/// Counted as further commits without the test, so that a coincidence weighs little.
const DOUBT: f32 = 3.0;

pub(super) fn add_clues(cx: &QueryContext<'_>, changes: &[Change], scores: &mut Scores) {
    if !cx.snapshot.paths().any(may_be_test) {
        return;
    }
    let commits = commits(cx);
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
            *count > 1 && cx.snapshot.contains(test) && is_test_file(cx, test)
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
fn commits(cx: &QueryContext<'_>) -> Vec<Vec<String>> {
    let Some(head) = cx.snapshot.head() else {
        return Vec::new();
    };
    let key = Key::of(&("commits", head));
    if let Some(commits) = cx.cache_get(key) {
        return commits;
    }
    let arguments = [
        "log",
        COMMITS,
        "--no-merges",
        "--min-parents=1",
        "--no-renames",
        "--name-only",
        "-z",
        "--format=%x01",
        head,
        "--",
    ];
    // History only adds to the other clues, so a clone without it is no gap.
    let Ok(log) = cx.roots().git(&arguments) else {
        return Vec::new();
    };
    let files = |commit: &[u8]| {
        let names = commit.strip_prefix(b"\0\n").unwrap_or_default();
        super::diff::file_names(names).collect::<Vec<_>>()
    };
    let mut commits: Vec<_> = log.split(|byte| *byte == 1).map(files).collect();
    commits.retain(|files| (1..=MAX_COMMIT_FILES).contains(&files.len()));
    cx.cache_put(key, &commits);
    commits
}
