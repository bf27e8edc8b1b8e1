//! Sessions through `ctx serve`. Each call here is a new process, as after a crash.

use serde_json::{Value, json};

use crate::harness::Sandbox;
use crate::serve::call;

fn project() -> Sandbox {
    let body: String = (0..30).map(|n| format!("    step_{n}()\n")).collect();
    Sandbox::new(&[("a.py", &format!("def save():\n{body}"))])
}

fn in_session(project: &Sandbox, session: &str, method: &str, mut params: Value) -> Value {
    params["session"] = json!(session);
    call(project, method, params)
}

/// Whether a read of `save`, named `id`, comes in full.
fn is_read_in_full(project: &Sandbox, id: &str) -> bool {
    let params = json!({"targets": ["save"], "id": id, "text": true});
    let reply = in_session(project, "s", "read", params);
    reply["text"].as_str().unwrap().contains("step_29()")
}

fn turn(project: &Sandbox, ids: &[&str], compacted: bool) -> Value {
    let read = json!({"tool": "read", "path": "a.py"});
    let result = |id| json!({"role": "result", "text": "", "call": read, "id": id});
    let messages: Vec<Value> = ids.iter().map(result).collect();
    let params = json!({"messages": messages, "compacted": compacted});
    in_session(project, "s", "session/turn", params)
}

#[test]
fn only_what_a_turn_holds_is_withheld() {
    let project = project();
    assert!(is_read_in_full(&project, "first"));
    turn(&project, &[], false);
    assert!(is_read_in_full(&project, "second"));
    assert_eq!(turn(&project, &["second"], false)["limit"]["reads"], 20);
    assert!(!is_read_in_full(&project, "third"));
}

#[test]
fn a_compaction_restores_the_working_set() {
    let project = project();
    assert_eq!(turn(&project, &[], true)["restored"], Value::Null);
    is_read_in_full(&project, "first");
    let restored = turn(&project, &[], true)["restored"].to_string();
    assert!(restored.contains("step_29()"), "{restored}");
    let stats = in_session(&project, "s", "session/stats", json!({}));
    assert_eq!(stats["compactions"], 2);
}

#[test]
fn the_goal_survives_a_fork_and_a_handoff() {
    let project = project();
    in_session(&project, "s", "session/begin", json!({"text": "Save less"}));
    in_session(&project, "fork", "session/fork", json!({"from": "s"}));
    in_session(
        &project,
        "next",
        "session/take_over",
        json!({"from": "fork"}),
    );
    in_session(&project, "next", "session/begin", json!({"text": "Go on"}));
    let handoff = in_session(&project, "next", "session/handoff", json!({})).to_string();
    assert!(handoff.contains("Save less") && !handoff.contains("Go on"));
}

#[test]
fn a_missing_session_is_named() {
    let project = project();
    let error = call(&project, "session/stats", json!({}));
    assert_eq!(
        error["message"],
        "no session is named; give the parameter session"
    );
    let error = in_session(&project, "s", "session/take_over", json!({"from": "x"}));
    assert!(error.to_string().contains("there is no session"), "{error}");
}

#[test]
fn a_question_is_answered_even_if_its_session_cannot_be_stored() {
    let project = project();
    project.write("../state", "a file in the way");
    assert!(is_read_in_full(&project, "first"));
}

#[test]
fn a_note_sent_as_a_notification_is_kept() {
    let project = project();
    let params = json!({"section": "risks", "text": "Old rows", "session": "s"});
    let note = json!({"jsonrpc": "2.0", "method": "session/note", "params": params});
    assert_eq!(
        project
            .run_with_input("ctx serve", &note.to_string())
            .stdout,
        ""
    );
    let handoff = in_session(&project, "s", "session/handoff", json!({}));
    assert_eq!(handoff["notes"]["risks"], json!(["Old rows"]));
}

#[test]
fn a_turn_prunes_by_the_hosts_prices_and_lifetime() {
    let project = project();
    let step = |call: Value, lines: usize| {
        let text = "a line of output\n".repeat(lines);
        [
            json!({"role": "assistant", "text": "A call"}),
            json!({"role": "result", "text": text, "call": call}),
        ]
    };
    let read = |path: &str| step(json!({"tool": "read", "path": path}), 500);
    let mut messages = [read("a"), read("b"), read("c"), read("a")].concat();
    messages[7]["idle_seconds"] = json!(100);
    let turn = |mut params: Value| {
        params["messages"] = json!(messages);
        in_session(&project, "s", "session/turn", params)
    };
    assert_eq!(turn(json!({}))["replacements"], json!([]));
    assert_eq!(
        turn(json!({"cache_seconds": 60}))["replacements"][0]["index"],
        1
    );
    let prices = |cached: f64| json!({"prices": {"cached": cached, "uncached": 3}});
    assert_eq!(turn(prices(3.0))["replacements"][0]["index"], 1);
    let error = turn(prices(4.0)).to_string();
    assert!(error.contains("4 and 3 cannot be the prices"), "{error}");
    let error = turn(json!({"cache_seconds": -1})).to_string();
    assert!(error.contains("-1 is no length of time"), "{error}");
}
