//! The index changes what a search reads, and never what it finds.
#![allow(
    clippy::unwrap_used,
    reason = "a fixture that fails should fail its test"
)]

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use context_cache::{Cache, Worktree};
use context_core::internal::{FileEntry, Interrupt, Key};
use context_core::{Search, Snapshot};
use context_search::{IndexOptions, IndexPolicy, IndexSummary, TextSearch};

use crate::text::render;

pub fn open(cache: &Cache, worktree: &str, policy: IndexPolicy) -> TextSearch {
    TextSearch::with_index(IndexOptions {
        store: Arc::new(cache.clone()),
        worktree: Key::of(worktree),
        repository: Key::of("repository"),
        policy,
    })
}

pub fn on_request(cache: &Cache) -> TextSearch {
    open(cache, "main", IndexPolicy::OnRequest)
}

pub fn build(search: &TextSearch, snapshot: &Snapshot) -> IndexSummary {
    search
        .build_index(snapshot, &|_, _| {}, &Interrupt::default())
        .unwrap()
}

/// Checks that the matches are those of a scan. Gives the backend and the files that were read.
#[track_caller]
pub fn check(indexed: &TextSearch, snapshot: &Snapshot, search: &Search) -> String {
    let read = Mutex::new(Vec::new());
    let note = |file: &FileEntry| {
        read.lock().unwrap().push(file.path.to_string());
        true
    };
    let found = indexed.search(snapshot, search.options(), &note, &Interrupt::default());
    let scanned =
        TextSearch::new().search(snapshot, search.options(), &|_| true, &Interrupt::default());
    let (Ok(found), Ok(scanned)) = (&found, &scanned) else {
        assert_eq!(found.is_ok(), scanned.is_ok());
        return "error".to_owned();
    };
    assert_eq!(render(found), render(scanned), "{search:?}");
    format!(
        "{}: {}",
        found.backend,
        read.into_inner().unwrap().join(" ")
    )
}

/// Files that each fill a block of their own.
pub fn padded(files: &[(&str, &str)]) -> Snapshot {
    Snapshot::in_memory(
        files
            .iter()
            .map(|(path, text)| (path, format!("{text}\n{}", ".\n".repeat(4900)))),
    )
}

pub fn stored_files(dir: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(dir)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                stored_files(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

#[test]
fn only_files_that_may_match_are_read() {
    let snapshot = padded(&[
        ("capitals", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
        ("greek", "Καλημέρα"),
        ("id", "id 123e4567-e89b-12d3"),
        ("save", "fn save_user(zq)"),
    ]);
    let indexed = open(&Cache::in_memory(), "main", IndexPolicy::Always);
    for (pattern, read) in [
        ("save_user", "index: save"),
        ("(?i)SAVE_USER", "index: save"),
        (r"(load|save)_\w+\(", "index: save"),
        ("zq", "index: save"),
        ("(?i)ΚΑΛΗΜΈΡΑ", "index: greek"),
        (r"\p{Greek}", "index: greek"),
        (r"\b[A-Z]{20,}\b", "index: capitals"),
        ("[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}", "index: id"),
        ("nowhere", "index: "),
        ("save_user|z", "text: capitals greek id save"),
    ] {
        assert_eq!(
            check(&indexed, &snapshot, &Search::regex(pattern)),
            read,
            "{pattern}"
        );
    }
}

#[test]
fn letters_that_fold_to_ascii_are_found() {
    let snapshot = padded(&[
        ("kelvin", "ma\u{212a}e"),
        ("long-s", "ma\u{17f}t"),
        ("other", ""),
    ]);
    let indexed = open(&Cache::in_memory(), "main", IndexPolicy::Always);
    let search = Search::regex("make|mast").ignore_case(true);
    assert_eq!(check(&indexed, &snapshot, &search), "index: kelvin long-s");
}

#[test]
fn changed_files_are_scanned_until_they_are_indexed() {
    let cache = Cache::in_memory();
    let needle = Search::literal("needle");
    let before = padded(&[("a", "needle"), ("b", ""), ("c", "same")]);
    assert_eq!(check(&on_request(&cache), &before, &needle), "text: a b c");
    build(&on_request(&cache), &before);
    let after = padded(&[("a", "gone"), ("b", "needle"), ("c", "same")]);
    assert_eq!(check(&on_request(&cache), &after, &needle), "index: a b");
    assert_eq!(build(&on_request(&cache), &after).files_read, 2);
    assert_eq!(check(&on_request(&cache), &after, &needle), "index: b");
}

#[test]
fn a_second_worktree_reuses_the_segments_of_the_first() {
    let dir = tempfile::tempdir().unwrap();
    let cache = Cache::open(dir.path());
    let size = || {
        stored_files(dir.path())
            .iter()
            .map(|it| it.metadata().unwrap().len())
            .sum::<u64>()
    };
    build(
        &on_request(&cache),
        &padded(&[("a", "needle"), ("b", ""), ("c", "c")]),
    );
    let size_of_one = size();
    let moved = padded(&[("copy", "needle"), ("x/a", "needle"), ("x/b", "")]);
    let second = open(&cache, "second", IndexPolicy::Always);
    assert_eq!(
        check(&second, &moved, &Search::literal("needle")),
        "index: copy x/a"
    );
    assert!(size() < size_of_one + 1000);
}

#[test]
fn many_updates_leave_a_small_index() {
    let indexed = on_request(&Cache::in_memory());
    let mut files = BTreeMap::new();
    let mut sizes = Vec::new();
    for number in 0..16 {
        files.insert(format!("file{number}"), format!("needle {number}"));
        let snapshot = Snapshot::in_memory(&files);
        sizes.push(build(&indexed, &snapshot).index_bytes);
        check(&indexed, &snapshot, &Search::literal("needle"));
    }
    assert!(sizes.iter().all(|size| *size < 5 * sizes[0]), "{sizes:?}");
}

#[test]
fn damage_anywhere_gives_the_right_answer_and_a_build_repairs_it() {
    let snapshot = padded(&[("a", "needle"), ("b", "")]);
    let needle = Search::literal("needle");
    let damages: [fn(&mut Vec<u8>); 4] = [
        Vec::clear,
        |bytes| bytes.iter_mut().take(9000).for_each(|byte| *byte = 0),
        |bytes| bytes.iter_mut().rev().take(60).for_each(|byte| *byte ^= 1),
        |bytes| bytes.truncate(bytes.len().saturating_sub(1)),
    ];
    let dir = tempfile::tempdir().unwrap();
    let cache = Cache::open(dir.path());
    build(&on_request(&cache), &snapshot);
    for file in stored_files(dir.path()) {
        for (damage, searches_first) in damages.iter().flat_map(|it| [(it, true), (it, false)]) {
            let mut bytes = fs::read(&file).unwrap();
            damage(&mut bytes);
            fs::write(&file, bytes).unwrap();
            if searches_first {
                check(&on_request(&cache), &snapshot, &needle);
            }
            assert!(build(&on_request(&cache), &snapshot).is_stored);
            assert_eq!(check(&on_request(&cache), &snapshot, &needle), "index: a");
        }
    }
}

#[test]
fn cancelled_and_simultaneous_builds_leave_a_sound_index() {
    let dir = tempfile::tempdir().unwrap();
    let snapshots = [
        padded(&[("a", "needle"), ("b", "")]),
        padded(&[("a", ""), ("b", "needle")]),
    ];
    let new_process = || on_request(&Cache::open(dir.path()));
    let interrupt = Interrupt::default();
    interrupt.cancellation.cancel();
    assert!(
        new_process()
            .build_index(&snapshots[0], &|_, _| {}, &interrupt)
            .is_err()
    );
    std::thread::scope(|scope| {
        for snapshot in &snapshots {
            scope.spawn(|| {
                for _ in 0..5 {
                    check(&new_process(), snapshot, &Search::literal("needle"));
                    build(&new_process(), snapshot);
                }
            });
        }
    });
}

#[test]
fn a_large_tree_is_indexed_in_the_background_and_a_small_one_never() {
    let tree =
        |files: usize| Snapshot::in_memory((0..files).map(|number| (number.to_string(), "")));
    let (small, large, needle) = (tree(1), tree(5000), Search::literal("needle"));
    let cache = Cache::in_memory();
    for _ in 0..2 {
        let indexed = open(&cache, "main", IndexPolicy::InBackground);
        assert_eq!(check(&indexed, &small, &needle), "text: 0");
    }
    let indexed = open(&cache, "main", IndexPolicy::InBackground);
    assert!(check(&indexed, &large, &needle).starts_with("text: "));
    assert!((0..1000).any(|_| check(&indexed, &large, &needle) == "index: "));
}

#[test]
fn a_file_that_changes_during_the_build_is_not_indexed_under_its_old_fingerprint() {
    let dir = tempfile::tempdir().unwrap();
    let path = |name: &str| dir.path().join(name);
    for (folder, text) in [("src", "needle"), ("other", "thread")] {
        fs::create_dir(path(folder)).unwrap();
        fs::write(path(folder).join("a"), text).unwrap();
    }
    let swap = || {
        for (from, to) in [("src", "spare"), ("other", "src"), ("spare", "other")] {
            fs::rename(path(from), path(to)).unwrap();
        }
    };
    let snapshot = Worktree::open(dir.path()).unwrap().snapshot().unwrap();
    let indexed = on_request(&Cache::in_memory());
    swap();
    build(&indexed, &snapshot);
    swap();
    assert_eq!(
        check(&indexed, &snapshot, &Search::literal("needle")),
        "index: other/a src/a"
    );
}
