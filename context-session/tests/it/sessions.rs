//! Sessions on disk.

use std::fs;
use std::path::Path;

use context_session::session::{Action, Answer, Event, FileRead, LineHashes, Log, Sessions};
use rusqlite::Connection;
use tempfile::TempDir;

const FORMAT_1: &[u8] = include_bytes!(
    "../samples/format-1/state/sessions/66af98efd3cb56540bd18d7c/%46ix%20it%2f2.sqlite"
);

fn sessions() -> (Sessions, TempDir) {
    let state = TempDir::new().unwrap();
    (Sessions::new(state.path(), Path::new("/project")), state)
}

fn open(sessions: &Sessions) -> context_core::Result<Log> {
    sessions.open("s", || Action::Started { head: None })
}

fn install(sessions: &Sessions, bytes: &[u8]) {
    let path = sessions.path("s").unwrap();
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// Checks that a store is refused with these words, and that no byte of it changes.
#[track_caller]
fn check_refused(bytes: &[u8], words: &str) {
    let (sessions, _state) = sessions();
    install(&sessions, bytes);
    let error = open(&sessions).unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
    assert!(fs::read(sessions.path("s").unwrap()).unwrap() == bytes);
    assert!(sessions.delete("s").unwrap() && open(&sessions).is_ok());
}

#[test]
fn a_newer_store_is_refused_and_left_untouched() {
    const VERSION_BYTE: usize = 63;
    let mut bytes = FORMAT_1.to_vec();
    bytes[VERSION_BYTE] = 200;
    check_refused(&bytes, "from a newer release");
}

#[test]
fn a_session_that_a_newer_release_migrates_is_no_longer_written() {
    let (sessions, _state) = sessions();
    let mut log = open(&sessions).unwrap();
    let newer = Connection::open(sessions.path("s").unwrap()).unwrap();
    newer.execute_batch("PRAGMA user_version = 2").unwrap();
    let error = log.append([Action::Retained { kept: vec![] }]).unwrap_err();
    assert!(error.to_string().contains("from a newer release"));
    let count = newer.query_row("SELECT count(*) FROM events", [], |row| row.get(0));
    assert_eq!(count, Ok(1));
}

#[test]
fn a_later_releases_kinds_and_fields_are_skipped_and_kept() {
    let (sessions, _state) = sessions();
    let mut log = open(&sessions).unwrap();
    let later = Connection::open(sessions.path("s").unwrap()).unwrap();
    let rows = r#"(2, 0, '{"kind":"new"}'), (3, 0, '{"kind":"compacted","kept":[],"new":1}')"#;
    let insert = format!("INSERT INTO events VALUES {rows}");
    later.execute_batch(&insert).unwrap();
    log.append([Action::Retained { kept: vec![] }]).unwrap();
    let state = log.state().unwrap();
    assert_eq!((state.latest(), state.stats().compactions), (4, 1));
}

#[test]
fn a_damaged_store_is_refused_and_left_untouched() {
    check_refused(b"", "is damaged");
    check_refused(&b"not a database\n".repeat(99), "is damaged");
    check_refused(&FORMAT_1[..5000], "is damaged");
    let mut bytes = FORMAT_1.to_vec();
    bytes[4096..4200].fill(0xee);
    check_refused(&bytes, "is damaged");
}

#[test]
fn writers_in_many_threads_share_one_log() {
    let (sessions, _state) = sessions();
    let write = || {
        let mut log = open(&sessions).unwrap();
        for _ in 0..25 {
            let reason = "more".to_owned();
            log.append([Action::Extended { reason }]).unwrap();
        }
    };
    std::thread::scope(|scope| (0..6).for_each(|_| drop(scope.spawn(write))));
    assert_eq!(
        open(&sessions).unwrap().history().unwrap().events().len(),
        1 + 6 * 25
    );
}

#[test]
fn after_a_long_pause_nothing_is_resident() {
    let (sessions, _state) = sessions();
    let action = Action::Answered(Answer::default());
    let mut log = sessions
        .copy(
            "old",
            &[Event {
                number: 1,
                time: 0,
                action: action.clone(),
            }],
        )
        .unwrap();
    assert!(!log.state().unwrap().is_resident(1));
    log.append([action]).unwrap();
    let state = log.state().unwrap();
    assert_eq!(
        [1, 2].map(|result| state.is_resident(result)),
        [false, true]
    );
}

/// A read of a hundred lines, whose id is its number.
fn read(number: usize) -> Action {
    let lines: String = (0..100).map(|line| format!("{number} {line}\n")).collect();
    let read = FileRead {
        path: format!("{}.py", number % 7),
        range: Some((1, 100)),
        sent_lines: 100,
        version: "v".to_owned(),
        hashes: LineHashes::of(&lines),
        ..FileRead::default()
    };
    Action::Answered(Answer {
        id: Some(number.to_string()),
        reads: vec![read],
        ..Answer::default()
    })
}

#[test]
fn what_a_call_loads_does_not_grow_with_the_session() {
    let (sessions, _state) = sessions();
    let mut log = open(&sessions).unwrap();
    let store = Connection::open(sessions.path("s").unwrap()).unwrap();
    let [early, late] = [1000, 1500].map(|first| {
        log.append((first..first + 500).map(read)).unwrap();
        let sql = "SELECT length(state) FROM summaries";
        store
            .query_row(sql, [], |row| row.get::<_, i64>(0))
            .unwrap()
    });
    assert!(late < early * 101 / 100, "{early} bytes grew to {late}");

    // An ordinary call would fail if it read this event.
    store
        .execute_batch("UPDATE events SET action = 'x' WHERE number = 9")
        .unwrap();
    let mut log = open(&sessions).unwrap();
    let state = log.state().unwrap();
    assert_eq!(state.stats().source_lines, 100_000);
    assert_eq!(state.results_named(["1000", "1999"]), [1001]);
    assert!(
        log.history()
            .unwrap_err()
            .to_string()
            .contains("is damaged")
    );
}

#[test]
fn a_summary_that_is_behind_or_unreadable_changes_nothing() {
    let (sessions, _state) = sessions();
    let mut log = open(&sessions).unwrap();
    (0..50).for_each(|number| log.append([read(number)]).unwrap());
    let view = |log: &mut Log| {
        let state = log.state().unwrap();
        let plan = state.plan("0.py", "v", &LineHashes::default(), (1, 120));
        format!("{:?} {:?} {plan:?}", state.stats(), state.used())
    };
    let expected = view(&mut log);
    assert_eq!(view(&mut open(&sessions).unwrap()), expected);
    let store = Connection::open(sessions.path("s").unwrap()).unwrap();
    assert_eq!(store.execute("UPDATE summaries SET state = '{'", []), Ok(1));
    assert_eq!(view(&mut open(&sessions).unwrap()), expected);
}

#[test]
fn any_name_stays_inside_the_folder() {
    let (sessions, _state) = sessions();
    for id in ["../up", "A", "a", "é %"] {
        sessions
            .open(id, || Action::Started { head: None })
            .unwrap();
    }
    assert_eq!(sessions.ids(), ["../up", "A", "a", "é %"]);
    assert!(sessions.path("").is_err());
}

#[cfg(unix)]
#[test]
fn only_the_user_can_read_a_session() {
    use std::os::unix::fs::PermissionsExt;
    let (sessions, _state) = sessions();
    let _log = open(&sessions).unwrap();
    let files = sessions
        .path("s")
        .unwrap()
        .parent()
        .unwrap()
        .read_dir()
        .unwrap();
    let modes: Vec<u32> = files
        .map(|file| file.unwrap().metadata().unwrap().permissions().mode() & 0o777)
        .collect();
    assert_eq!(modes, [0o600; 3]);
}
