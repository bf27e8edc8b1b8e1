//! What the first release stored. Every later release must read all of it: never edit a sample.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use context_session::digest;
use context_session::handoff::Handoff;
use context_session::output::{MissingRun, OutputStore, Retention};
use context_session::session::{LineHashes, Sessions};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::output::{store_run, text};

/// The root that the sample's state folder belongs to.
const ROOT: &str = "/project";
const EVENTS: &str = include_str!("../samples/format-1/events.jsonl");
const HANDOFF: &str = include_str!("../samples/format-1/handoff.json");

fn state() -> TempDir {
    let state = TempDir::new().unwrap();
    let samples = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    copy(&samples.join("format-1/state"), state.path());
    state
}

/// Not `fs::copy`, which on some systems keeps a file's time, and so would expire a run.
fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        match entry.path().is_dir() {
            true => copy(&entry.path(), &target),
            false => fs::write(target, fs::read(entry.path()).unwrap()).unwrap(),
        }
    }
}

/// Whether `read` has all that was stored. A later release may add fields.
fn holds(read: &Value, stored: &Value) -> bool {
    match (read, stored) {
        (_, Value::Object(fields)) => fields.iter().all(|(key, it)| holds(&read[key], it)),
        (Value::Array(read), Value::Array(stored)) => {
            read.len() == stored.len() && read.iter().zip(stored).all(|(a, b)| holds(a, b))
        }
        _ => read == stored,
    }
}

#[test]
fn a_session_is_found_and_every_field_of_it_is_read() {
    let state = state();
    let sessions = Sessions::new(state.path(), Path::new(ROOT));
    assert_eq!(sessions.ids(), ["Fix it/2"]);
    let mut log = sessions.open("Fix it/2", || unreachable!()).unwrap();
    let history = log.history().unwrap();
    let events = history.events();
    assert_eq!(events.len(), EVENTS.lines().count());
    for (event, stored) in events.iter().zip(EVENTS.lines()) {
        let is_whole = holds(&json!(event), &serde_json::from_str(stored).unwrap());
        assert!(is_whole, "{stored}\nwas read as\n{}", json!(event));
    }
}

#[test]
fn stored_hashes_are_still_those_of_the_same_text() {
    let text = "def save():\n    return 1\n";
    assert!(EVENTS.contains(&format!(r#""version":"{}""#, digest(text.as_bytes()))));
    assert!(EVENTS.contains(&format!(r#""hashes":{}"#, json!(LineHashes::of(text)))));
}

#[test]
fn every_field_of_a_handoff_is_read() {
    let read = json!(Handoff::from_json(HANDOFF).unwrap());
    let mut stored: Value = serde_json::from_str(HANDOFF).unwrap();
    stored["version"] = read["version"].clone();
    assert!(holds(&read, &stored), "{read}");
}

#[test]
fn a_newer_handoff_is_refused_whatever_its_shape() {
    let error = Handoff::from_json(r#"{"notes": 7, "version": 2}"#).unwrap_err();
    assert!(error.to_string().contains("newer release (format 2)"));
}

#[test]
fn stored_output_is_found_and_read_whole() {
    let state = state();
    let store = OutputStore::new(state.path(), Path::new(ROOT), Retention::default());
    let run = store.run(7).unwrap();
    assert_eq!(
        (run.command(), run.session(), run.outcome()),
        ("make check", Some("Fix it/2"), Some("exit 2"))
    );
    assert_eq!(text(&store, 7), "one\ntwo\nthree\n<line 90>ninety\n");
    assert_eq!(store.run(8).unwrap().outcome(), None);
    assert_eq!(text(&store, 8), "listening\n");
}

#[test]
fn newer_output_is_refused_and_never_swept() {
    let state = state();
    let retention = Retention {
        max_age: Duration::ZERO,
        ..Retention::default()
    };
    let store = OutputStore::new(state.path(), Path::new(ROOT), retention);
    let newer = r#"{"version": 2, "command": ["make"]}"#;
    fs::write(store.dir().join("7/run.json"), newer).unwrap();
    store_run(&store, None, "a run is followed by a sweep");
    assert_eq!(store.run(7).unwrap_err(), MissingRun::Newer);
    assert_eq!(store.dir().join("7").read_dir().unwrap().count(), 4);
    assert!(!store.dir().join("8").exists());
}
