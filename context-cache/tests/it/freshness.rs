//! Every change counts from the very next snapshot, however that is obtained.

use std::convert::Infallible;
use std::fs::{self, File};
use std::sync::Arc;

use context_cache::internal::Checkout;
use context_cache::{Snapshot, Worktree};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::fixture::{Fixture, paths, settle};

fn contents(snapshot: &Snapshot) -> String {
    let describe = |path| format!("{path}={}", snapshot.read_text(path).unwrap());
    let mut files: Vec<String> = snapshot.paths().map(describe).collect();
    files.sort();
    files.join(" ")
}

/// The same, from ripgrep's own walker.
fn contents_on_disk(fixture: &Fixture) -> String {
    let mut walker = ignore::WalkBuilder::new(&fixture.root);
    walker
        .hidden(false)
        .filter_entry(|entry| entry.file_name() != ".git");
    let entries = walker
        .build()
        .flatten()
        .filter(|it| it.file_type().unwrap().is_file());
    let describe = |entry: ignore::DirEntry| {
        let path = entry.path().strip_prefix(&fixture.root).unwrap().display();
        format!("{path}={}", fs::read_to_string(entry.path()).unwrap())
    };
    let mut files: Vec<String> = entries.map(describe).collect();
    files.sort();
    files.join(" ")
}

/// Two long-lived worktrees, one of them watching. Each has a cache of its own.
struct Observers<'a> {
    fixture: &'a Fixture,
    long_lived: [Worktree; 2],
}

impl<'a> Observers<'a> {
    fn new(fixture: &'a Fixture) -> Self {
        let open = |watching| {
            Worktree::open(&fixture.root)
                .unwrap()
                .with_watching(watching)
        };
        let observers = Self {
            fixture,
            long_lived: [open(true), open(false)],
        };
        observers.check();
        observers
    }

    /// The cached answer of each, and of a new process, equals what is on the disk.
    #[track_caller]
    fn check(&self) {
        let expected = contents_on_disk(self.fixture);
        for worktree in self.long_lived.iter().chain([&self.fixture.open()]) {
            let snapshot = worktree.snapshot().unwrap();
            let compute = || Ok::<_, Infallible>(contents(&snapshot).into_bytes());
            let answer = worktree.memoize(&snapshot, &"contents", compute).unwrap();
            let is_watching = worktree.is_watching();
            assert_eq!(
                String::from_utf8(answer).unwrap(),
                expected,
                "watching: {is_watching}"
            );
        }
    }
}

#[test]
fn an_edit_that_keeps_size_and_modification_time_is_seen() {
    let fixture = Fixture::plain(&[("dir/a", "old")]);
    settle();
    let observers = Observers::new(&fixture);
    let modified = fixture
        .path("dir/a")
        .metadata()
        .unwrap()
        .modified()
        .unwrap();
    for text in ["new", "two", "end"] {
        fixture.write("dir/a", text);
        File::open(fixture.path("dir/a"))
            .unwrap()
            .set_modified(modified)
            .unwrap();
        observers.check();
    }
}

#[test]
fn a_fresh_file_keeps_its_fingerprint_when_it_settles() {
    let fixture = Fixture::plain(&[("a", "x")]);
    let digest = || fixture.open().snapshot().unwrap().parts().digest;
    let first = digest();
    assert_eq!(digest(), first);
    settle();
    assert_eq!([digest(), digest()], [first, first]);
}

#[test]
fn rules_from_outside_a_settled_folder_count_at_once() {
    let fixture =
        Fixture::repository(&[("sub/a", ""), ("sub/b", ""), ("sub/c", ""), ("lib/d", "")]);
    fixture.git("init -q lib");
    settle();
    let observers = Observers::new(&fixture);
    for (file, rule) in [
        (".git/info/exclude", "a"),
        ("../.ignore", "b"),
        (".gitignore", "c"),
        ("lib/.git/info/exclude", "d"),
    ] {
        fixture.write(file, rule);
        observers.check();
    }
    assert_eq!(paths(&fixture.open().snapshot().unwrap()), ".gitignore");
}

#[test]
fn a_write_through_a_hard_link_elsewhere_is_seen() {
    let fixture = Fixture::plain(&[("dir/a", "old")]);
    fs::hard_link(fixture.path("dir/a"), fixture.path("../link")).unwrap();
    let observers = Observers::new(&fixture);
    fixture.write("../link", "new");
    observers.check();
}

#[test]
fn a_replaced_root_is_followed() {
    let fixture = Fixture::plain(&[("dir/a", "old")]);
    let observers = Observers::new(&fixture);
    fs::rename(&fixture.root, fixture.path("../moved")).unwrap();
    assert!(observers.long_lived[0].snapshot().is_err());
    for text in ["new", "newer"] {
        fixture.write("dir/a", text);
        observers.check();
    }
}

#[test]
fn more_events_than_the_queue_holds_lose_nothing() {
    let fixture = Fixture::plain(&[("noisy/a", ""), ("noisy/b", ""), ("quiet/c", "old")]);
    let observers = Observers::new(&fixture);
    let files = ["noisy/a", "noisy/b"].map(|path| File::open(fixture.path(path)).unwrap());
    // Linux holds 16,384 by default, and merges only neighbours that are equal.
    for file in files.iter().cycle().take(20_000) {
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    fixture.write("quiet/c", "new");
    observers.check();
}

#[test]
#[cfg(target_os = "linux")]
fn a_folder_that_cannot_be_watched_ends_the_watching_and_is_reported_once() {
    let half = format!("{}/", "x".repeat(200)).repeat(12);
    let fixture = Fixture::plain(&[("a", "old"), (&format!("deep/{half}b"), "")]);
    let worktree = fixture.open().with_watching(true);
    worktree.snapshot().unwrap();
    // The kernel refuses a watch on a path this long, as it refuses one past its limit.
    fixture.write(&format!("../{half}c"), "");
    let top = "x".repeat(200);
    fs::rename(
        fixture.path(&format!("../{top}")),
        fixture.path(&format!("deep/{half}{top}")),
    )
    .unwrap();
    assert_eq!(worktree.snapshot().unwrap().paths().count(), 3);
    assert!(!worktree.is_watching());
    assert!(
        worktree
            .take_notice()
            .unwrap()
            .contains("each query checks every file")
    );
    fixture.write("new", "");
    assert_eq!(worktree.snapshot().unwrap().paths().count(), 4);
    assert_eq!(worktree.take_notice(), None);
}

#[test]
fn unchanged_folders_are_shared_between_snapshots() {
    let fixture = Fixture::plain(&[("changed/a", ""), ("same/b", "")]);
    for watching in [false, true] {
        let worktree = fixture.open().with_watching(watching);
        let before = worktree.snapshot().unwrap();
        fixture.write("changed/a", &watching.to_string());
        let after = worktree.snapshot().unwrap();
        let pairs = before.parts().folders.iter().zip(&after.parts().folders);
        assert_eq!(
            pairs.map(|(a, b)| Arc::ptr_eq(a, b)).collect::<Vec<_>>(),
            [false, true]
        );
    }
}

#[derive(Clone, Debug)]
enum Step {
    Write(String, u8),
    Ignore(String, &'static str),
    Rename(String, String),
    Delete(String),
    Commit,
    CheckOutFirst,
    Settle,
}

impl Step {
    /// Many steps are impossible, such as a write below a file. Those do nothing.
    fn apply(&self, fixture: &Fixture) {
        let write = |path: &str, text: &str| {
            let path = fixture.path(path);
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text))
        };
        let _ = match self {
            Self::Write(path, digit) => write(path, &digit.to_string()),
            Self::Ignore(folder, rule) => write(&format!("{folder}/.gitignore"), rule),
            Self::Rename(from, to) => fs::rename(fixture.path(from), fixture.path(to)),
            Self::Delete(path) => fs::remove_dir_all(fixture.path(path))
                .or_else(|_| fs::remove_file(fixture.path(path))),
            Self::Commit => return fixture.commit(),
            Self::CheckOutFirst => return drop(fixture.git("checkout -qf first")),
            Self::Settle => return settle(),
        };
    }
}

fn step() -> impl Strategy<Value = Step> {
    let path =
        || prop::collection::vec(select(&["a", "b", "c"]), 1..4).prop_map(|names| names.join("/"));
    let folder = select(&[".", "a", "a/b", "b"]).prop_map(str::to_owned);
    prop_oneof![
        12 => (path(), 0..10_u8).prop_map(|(path, digit)| Step::Write(path, digit)),
        6 => (folder, select(&["", "a", "/b", "c/", "!a", "*\n!b"])).prop_map(|(folder, rule)| Step::Ignore(folder, rule)),
        16 => (path(), path()).prop_map(|(from, to)| Step::Rename(from, to)),
        6 => path().prop_map(Step::Delete),
        2 => Just(Step::Commit),
        2 => Just(Step::CheckOutFirst),
        1 => Just(Step::Settle),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn cached_answers_equal_the_disk(rounds in prop::collection::vec(prop::collection::vec(step(), 1..5), 12)) {
        let fixture = Fixture::repository(&[("a/a", "0"), ("a/b/c", "0"), ("b/b/a", "0")]);
        fixture.commit();
        fixture.git("tag first");
        let observers = Observers::new(&fixture);
        for round in rounds {
            round.iter().for_each(|step| step.apply(&fixture));
            observers.check();
        }
    }
}
