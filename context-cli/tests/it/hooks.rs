//! `ctx hook`, given events as the hosts write them. The agents' tests run the real hosts.

use serde_json::{Value, json};

use crate::harness::Sandbox;

/// The reply to an event, or null if there is none.
fn send(project: &Sandbox, host: &str, name: &str, mut event: Value) -> Value {
    event["hook_event_name"] = json!(name);
    event["session_id"] = json!("talk");
    event["cwd"] = json!(project.root());
    let outcome = project.run_with_input(&format!("cd ..; ctx hook {host}"), &event.to_string());
    assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(0), ""));
    serde_json::from_str(&outcome.stdout).unwrap_or_default()
}

fn context(reply: &Value) -> &str {
    let text = &reply["hookSpecificOutput"]["additionalContext"];
    text.as_str().unwrap_or_default()
}

fn bash(command: &str, response: Value) -> Value {
    json!({"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": response})
}

fn passing_tests() -> String {
    (0..400)
        .map(|n| format!("test case_{n} ... ok\n"))
        .collect()
}

#[test]
fn a_brief_fits_its_host() {
    let names = [1, 2, 3, 4].map(|n| format!("coupon_discount_{n}"));
    let task = format!("Round the result of {}", names.join(", "));
    for (host, sizes) in [("claude", 5_000..10_000), ("codex", 10_000..25_000)] {
        let project = Sandbox::new(&[]);
        for file in 0..8 {
            let body = "    discount = apply_coupon_discount(invoice, coupon)\n".repeat(70);
            let text = format!("def coupon_discount_{file}(invoice, coupon):\n{body}");
            project.write(&format!("shop/coupon_{file}.py"), &text);
        }
        let prompt = json!({"prompt": task});
        let size = context(&send(&project, host, "UserPromptSubmit", prompt)).len();
        assert!(sizes.contains(&size), "{host}: {size}");
    }
}

#[test]
fn what_the_hosts_own_tools_did_reaches_the_session() {
    let project = Sandbox::new(&[("a.py", "def save():\n    return 1\n"), ("b.py", "")]);
    let file = json!({"content": "def save():\n    return 1", "startLine": 1, "numLines": 2});
    let read = json!({
        "tool_name": "Read", "tool_input": {"file_path": "a.py"}, "tool_response": {"file": file},
    });
    send(&project, "claude", "PostToolUse", read);
    let patch = "*** Begin Patch\n*** Update File: b.py\n@@\n+x = 1\n*** End Patch";
    let edit = json!({"tool_name": "apply_patch", "tool_input": {"command": patch}});
    send(&project, "codex", "PostToolUse", edit);

    let start = |source| {
        send(
            &project,
            "claude",
            "SessionStart",
            json!({"source": source}),
        )
    };
    assert!(start("startup").is_null());
    assert!(context(&start("compact")).contains("return 1"));
    assert!(
        project
            .run("ctx --session talk session log b.py")
            .stdout
            .contains("edit")
    );
}

#[test]
fn only_a_plain_run_is_rewritten_and_nothing_is_allowed() {
    let project = Sandbox::new(&[]);
    let before = |host, command| send(&project, host, "PreToolUse", bash(command, Value::Null));
    let expected = json!({"hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "updatedInput": {"command": "cd web && npm test || echo \"[the command failed]\""},
    }});
    assert_eq!(before("claude", "cd web && npm test"), expected);
    assert!(before("codex", "npm test").is_null());
    for command in [
        "npm test | tail",
        "npm test > log",
        "npm test 2>&1",
        "npm test &",
        "npm test &&",
        "npm test; ls",
        "npm test # all",
        "npm test 'open",
        "npm test $(ls)",
        "grep -r save .",
        "",
    ] {
        assert!(before("claude", command).is_null(), "{command}");
    }
}

#[test]
fn a_rewritten_command_is_reported_as_it_really_ended() {
    let project = Sandbox::new(&[]);
    let command = "make check || echo \"[the command failed]\"";
    for (ending, status) in [("no newline[the command failed]", "exit 1"), ("", "exit 0")] {
        let response = json!({"stdout": format!("{}{ending}", passing_tests()), "stderr": ""});
        let reply = send(&project, "claude", "PostToolUse", bash(command, response));
        let text = reply["hookSpecificOutput"]["updatedToolOutput"]["stdout"].to_string();
        assert!(
            text.contains(status) && !text.contains("command failed"),
            "{text}"
        );
    }
}

#[test]
fn a_result_stays_if_it_is_short_unfinished_or_of_unknown_status() {
    let (project, long) = (Sandbox::new(&[]), passing_tests());
    for (host, response) in [
        ("claude", json!({"stdout": "fine"})),
        ("claude", json!({"stdout": long, "interrupted": true})),
        ("claude", json!({"stdout": long, "backgroundTaskId": "b1"})),
        (
            "claude",
            json!({"stdout": long, "persistedOutputPath": "gone"}),
        ),
        ("codex", json!(long)),
    ] {
        assert!(send(&project, host, "PostToolUse", bash("make", response)).is_null());
    }
}

#[test]
fn no_failure_stops_the_agent() {
    let project = Sandbox::new(&[]);
    let lost = r#"{"session_id": "s", "cwd": "gone", "hook_event_name": "UserPromptSubmit", "prompt": ""}"#;
    for input in ["", "{", "[]", "{}", lost] {
        let outcome = project.run_with_input("ctx hook claude", input);
        assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(0), ""));
        assert!(
            outcome.stderr.contains("the hook did nothing"),
            "{outcome:?}"
        );
    }
}

#[test]
fn it_gives_up_by_itself_on_work_that_never_ends() {
    let project = Sandbox::new(&[]);
    let mut hook = project.command("ctx hook claude").spawn().unwrap();
    let _open_input = hook.stdin.take();
    let output = hook.wait_with_output().unwrap();
    assert!(output.status.success() && output.stdout.is_empty());
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .contains("timed out")
    );
}
