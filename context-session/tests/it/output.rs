//! Stored command output.

use std::path::Path;
use std::time::Duration;

use context_session::output::{Chunk, MissingRun, OutputStore, Retention};

fn open(state: &Path, retention: Retention) -> OutputStore {
    OutputStore::new(state, Path::new("/project"), retention)
}

pub fn store_run(store: &OutputStore, session: Option<&str>, output: &str) -> u64 {
    let mut writer = store.begin("make", session).unwrap();
    writer.write(output.as_bytes()).unwrap();
    let number = writer.number();
    writer.finish("exit 0").unwrap();
    number
}

pub fn text(store: &OutputStore, number: u64) -> String {
    let mut text = String::new();
    let run = store.run(number).unwrap();
    let append = |chunk: Chunk<'_>| match chunk {
        Chunk::Bytes(bytes) => text.push_str(str::from_utf8(bytes).unwrap()),
        Chunk::ResumeAt(line) => text.push_str(&format!("<line {line}>")),
    };
    run.read(append).unwrap();
    text
}

fn numbers(store: &OutputStore) -> Vec<u64> {
    store.runs().flatten().map(|run| run.number()).collect()
}

#[test]
fn runs_are_numbered_by_root_and_listed_newest_first() {
    let state = tempfile::tempdir().unwrap();
    let store = open(state.path(), Retention::default());
    let other = OutputStore::new(state.path(), Path::new("/other"), Retention::default());
    store_run(&store, None, "one\n");
    store_run(&other, None, "elsewhere\n");
    store_run(&store, None, "two\n");
    assert_eq!(numbers(&store), [2, 1]);
    assert_eq!(text(&store, 1), "one\n");
    assert_eq!(store.run(3).unwrap_err(), MissingRun::Unknown);
}

#[test]
fn an_unfinished_run_can_be_read() {
    let state = tempfile::tempdir().unwrap();
    let store = open(state.path(), Retention::default());
    let mut writer = store.begin("serve", None).unwrap();
    writer.write(b"listening\n").unwrap();
    assert_eq!(text(&store, 1), "listening\n");
    assert_eq!(store.run(1).unwrap().outcome(), None);
}

#[test]
fn a_huge_output_keeps_both_ends_and_their_line_numbers() {
    let state = tempfile::tempdir().unwrap();
    let retention = Retention {
        max_run_bytes: 32,
        ..Retention::default()
    };
    let store = open(state.path(), retention);
    let output: String = (1..=99).map(|line| format!("{line:02}\n")).collect();
    store_run(&store, None, &output);
    assert_eq!(text(&store, 1), "01\n02\n03\n04\n<line 96>96\n97\n98\n99\n");
}

#[test]
fn the_oldest_runs_go_when_the_store_is_full() {
    let state = tempfile::tempdir().unwrap();
    let retention = Retention {
        max_total_bytes: 5 << 20,
        ..Retention::default()
    };
    let store = open(state.path(), retention);
    for _ in 0..4 {
        store_run(&store, None, &"x".repeat(2 << 20));
    }
    assert_eq!(numbers(&store), [4, 3]);
    assert_eq!(store.run(1).unwrap_err(), MissingRun::Expired);
}

#[test]
fn an_expired_run_is_removed_and_its_number_is_not_used_again() {
    let state = tempfile::tempdir().unwrap();
    let retention = Retention {
        max_age: Duration::ZERO,
        ..Retention::default()
    };
    store_run(&open(state.path(), retention), None, "old\n");
    let store = open(state.path(), Retention::default());
    assert_eq!(store.run(1).unwrap_err(), MissingRun::Expired);
    assert_eq!(store_run(&store, None, "new\n"), 2);
}

#[test]
fn forgetting_a_session_leaves_the_others() {
    let state = tempfile::tempdir().unwrap();
    let store = open(state.path(), Retention::default());
    for session in [Some("a"), Some("b"), None, Some("a")] {
        store_run(&store, session, "text\n");
    }
    store.forget_session("a");
    assert_eq!(numbers(&store), [3, 2]);
}

#[test]
fn concurrent_writers_get_their_own_runs() {
    let state = tempfile::tempdir().unwrap();
    let store = &open(state.path(), Retention::default());
    std::thread::scope(|scope| {
        for writer in 0..8 {
            scope.spawn(move || {
                let number = store_run(store, None, &writer.to_string());
                assert_eq!(text(store, number), writer.to_string());
            });
        }
    });
    assert_eq!(numbers(store).len(), 8);
}

#[cfg(unix)]
#[test]
fn only_the_user_can_read_stored_output() {
    use std::os::unix::fs::PermissionsExt;
    let parent = tempfile::tempdir().unwrap();
    let state = parent.path().join("state");
    let store = open(&state, Retention::default());
    store_run(&store, None, "token=secret\n");
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    let run = store.dir().join("1");
    assert_eq!([mode(&state), mode(&run)], [0o700; 2]);
    for file in run.read_dir().unwrap() {
        assert_eq!(mode(&file.unwrap().path()), 0o600);
    }
}
