//! The tests that own a snapshot or an input, by where their runner keeps it.

use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::{Codebase, Language, path};

use super::propagate::fanout_divisor;
use super::test_files::{is_test_file, is_test_name, may_be_test};
use super::{Change, Clue, Scores, Signal};

const SNAPSHOT: f32 = 3.0;
/// Go's tests often read a whole `testdata` folder, and so name no file of it.
const TEST_DATA: f32 = 0.5;
const FANOUT_POWER: f32 = 0.25;
const SNAPSHOT_FOLDERS: &[&str] = &[
    "__snapshots__",
    "snapshots",
    "__file_snapshots__",
    "__screenshots__",
];

pub(super) fn add_clues(codebase: &dyn Codebase, changes: &[Change], scores: &mut Scores) {
    for file in changes.iter().map(|change| &change.path) {
        let (owners, readers) = (snapshot_owners(codebase, file), go_readers(codebase, file));
        let share = TEST_DATA / fanout_divisor(readers.len(), FANOUT_POWER);
        for (tests, weight, relation) in [
            (owners, SNAPSHOT, "has the snapshot"),
            (readers, share, "placed with"),
        ] {
            for test in &tests {
                let clue = Clue {
                    signal: Signal::Name,
                    weight,
                    reason: format!("{relation} {}", path::name(file)),
                    confidence: Confidence::Inferred,
                    change: file.clone(),
                };
                scores.add(test, clue);
            }
        }
    }
}

/// A snapshot, or its folder, starts with the name of the test beside it. Insta's names its source.
fn snapshot_owners(codebase: &dyn Codebase, file: &str) -> Vec<Arc<str>> {
    let is_of_snapshots = |folder: &&str| {
        SNAPSHOT_FOLDERS.contains(&path::name(folder)) || folder.ends_with("-snapshots")
    };
    let folder = path::ancestors(file).find(is_of_snapshots);
    let Some(own) = folder.or_else(|| (path::extension(file) == "snap").then_some(file)) else {
        return Vec::new();
    };
    let (snapshot, beside) = (codebase.snapshot(), path::parent(own));
    let text = snapshot
        .read_text(file)
        .ok()
        .filter(|_| path::extension(file) == "snap");
    let source = text
        .iter()
        .flat_map(|it| it.lines().take(4))
        .find_map(|it| it.strip_prefix("source: "));
    let names = || file[beside.len()..].split('/');
    let is_owner = |test: &str| {
        let starts = |name: &str| {
            let rest = name.strip_prefix(path::stem(test));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        source.is_some_and(|source| test.ends_with(source))
            || (may_be_test(test) && names().any(starts))
    };
    let files = snapshot.files_in(beside).iter().map(|it| it.path.clone());
    files
        .filter(|test| is_owner(test) && is_test_file(codebase, test))
        .collect()
}

fn go_readers(codebase: &dyn Codebase, file: &str) -> Vec<Arc<str>> {
    let data = path::ancestors(file)
        .filter(|it| path::name(it) == "testdata")
        .last();
    let files = data
        .into_iter()
        .flat_map(|it| codebase.snapshot().files_in(path::parent(it)));
    let is_go_test =
        |test: &Arc<str>| Language::of(test) == Some(Language::Go) && is_test_name(test);
    files.map(|it| it.path.clone()).filter(is_go_test).collect()
}
