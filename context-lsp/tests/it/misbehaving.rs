//! Servers that are slow, broken or not yet loaded.

use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, thread};

use context_core::internal::Interrupt;
use context_lsp::Need;

use crate::project::Project;
use crate::project::Question::References;

const FOUND: &str = "a.rb:2 save";
const LOADING: &str = "the language server scripted is still loading";
const SLOW: &str = "the language server scripted did not answer in time";

const PATIENT: &str = "wait_seconds = 60";
const HASTY: &str = "wait_seconds = 0.3";
const AT_ONCE: &str = "ready = 'initialized'";

fn scripted(mode: &str, times: &str, options: &str) -> Project {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripted_server.py");
    let settings = format!(
        "{times}\n[[server]]\nname = 'scripted'\nlanguages = ['ruby']\n\
         command = ['python3', '{script}', '{mode}', 'SCRATCH/processes']\n{options}"
    );
    Project::new(
        &settings,
        &[("a.rb", "top # a lone\r return\n'😀'; save\n")],
    )
}

fn ask(project: &Project) -> String {
    project.ask(References, "a.rb", "save")
}

fn failed(cause: &str) -> String {
    format!("the language server scripted failed ({cause})")
}

/// The ids of every server that was started, and of the child of each.
fn processes(project: &Project) -> Vec<String> {
    let log = fs::read_to_string(project.scratch().join("processes")).unwrap_or_default();
    log.split_whitespace().map(str::to_owned).collect()
}

fn is_running(id: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", id]).output();
    !matches!(state.expect("ps").stdout.trim_ascii(), [] | [b'Z', ..])
}

#[track_caller]
fn eventually(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "never happened");
        thread::sleep(Duration::from_millis(20));
    }
}

#[test]
#[ignore = "needs Python and ps"]
fn oddities_are_tolerated() {
    for mode in ["noisy", "modified", "astray", "inquisitive"] {
        let project = scripted(mode, PATIENT, &format!("{AT_ONCE}\nsettings.x.y = 7"));
        assert_eq!(ask(&project), FOUND, "{mode}");
    }
}

#[test]
#[ignore = "needs Python and ps"]
fn faults_are_named() {
    for (mode, cause) in [
        ("crash", "it exited after: out of memory"),
        ("garbage", "it sent a message that is not JSON"),
        ("huge", "it sent a message of over 64 MiB"),
        ("malformed", "its answer is malformed"),
        ("refusing", "no views"),
    ] {
        let project = scripted(mode, PATIENT, AT_ONCE);
        assert_eq!(ask(&project), failed(cause), "{mode}");
    }
}

#[test]
#[ignore = "needs Python and ps"]
fn nothing_is_asked_before_the_sign_of_readiness() {
    for sign in ["", "ready = 'status'", "ready.log = 'source file'"] {
        assert_eq!(ask(&scripted("loading", PATIENT, sign)), FOUND, "{sign}");
    }
}

#[test]
#[ignore = "needs Python and ps"]
fn an_early_empty_answer_is_never_none() {
    assert_eq!(ask(&scripted("empty-at-first", PATIENT, "")), FOUND);
    for mode in ["empty", "never-loaded", "mute"] {
        let answer = ask(&scripted(mode, "wait_seconds = 1.5", ""));
        assert!([LOADING, SLOW].contains(&&*answer), "{mode}: {answer}");
    }
}

#[test]
#[ignore = "needs Python and ps"]
fn a_server_that_stops_reading_or_answering_blocks_nobody() {
    for mode in ["hang", "deaf"] {
        let mut project = scripted(mode, HASTY, AT_ONCE);
        // More than a pipe holds.
        project.write("a.rb", &"save\n".repeat(100_000));
        eventually(|| ask(&project) == SLOW);
    }
}

#[test]
#[ignore = "needs Python and ps"]
fn a_question_that_can_do_without_only_starts_the_server() {
    let project = scripted("loading", PATIENT, "");
    assert!(processes(&project).is_empty());
    let interrupt = Interrupt::default();
    let ask = || project.ask_with(References, "a.rb", "save", Need::IfReady, &interrupt);
    assert_eq!(ask(), LOADING);
    eventually(|| ask() == FOUND);
}

#[test]
#[ignore = "needs Python and ps"]
fn cancelling_ends_the_wait() {
    let project = scripted("mute", "wait_seconds = 100000", "");
    let interrupt = Interrupt::default();
    thread::scope(|scope| {
        scope.spawn(|| {
            eventually(|| !processes(&project).is_empty());
            interrupt.cancellation.cancel();
        });
        let answer = project.ask_with(References, "a.rb", "save", Need::Required, &interrupt);
        assert_eq!(answer, LOADING);
    });
}

#[test]
#[ignore = "needs Python and ps"]
fn a_crashed_or_hung_server_is_replaced() {
    let project = scripted("crash-once", PATIENT, AT_ONCE);
    assert!(ask(&project).contains("it exited"));
    assert_eq!(ask(&project), FOUND);

    let project = scripted("hang-once", &format!("{HASTY}\nhung_seconds = 4"), AT_ONCE);
    eventually(|| ask(&project) == SLOW);
    eventually(|| ask(&project) == FOUND);
}

#[test]
#[ignore = "needs Python and ps"]
fn a_server_that_keeps_crashing_is_left_alone() {
    let project = scripted("crash", PATIENT, AT_ONCE);
    for _ in 0..5 {
        assert!(ask(&project).contains("it exited"));
    }
    assert_eq!(processes(&project).len(), 3 * 2);
}

#[test]
#[ignore = "needs Python and ps"]
fn parallel_questions_share_one_server() {
    let project = scripted("sound", PATIENT, AT_ONCE);
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(ask(&project), FOUND));
        }
    });
    assert_eq!(processes(&project).len(), 2);
}

#[test]
#[ignore = "needs Python and ps"]
fn dropping_the_servers_ends_their_children_too() {
    let project = scripted("sound", PATIENT, AT_ONCE);
    assert_eq!(ask(&project), FOUND);
    let ids = processes(&project);
    assert!(ids.iter().all(|id| is_running(id)));
    drop(project);
    eventually(|| !ids.iter().any(|id| is_running(id)));
}

#[test]
#[ignore = "needs Python and ps"]
fn an_idle_server_stops_and_comes_back() {
    let project = scripted("sound", &format!("{PATIENT}\nidle_seconds = 3"), AT_ONCE);
    eventually(|| ask(&project) == FOUND);
    let ids = processes(&project);
    eventually(|| !ids.iter().any(|id| is_running(id)));
    eventually(|| ask(&project) == FOUND);
}
