//! `ctx --session` and `ctx session`.

use serde_json::{Value, json};

use crate::harness::{Sandbox, capped, is_inert};

const FILES: &[(&str, &str)] = &[("a.py", "def save():\n    return 1\n")];

fn stats(sandbox: &Sandbox) -> Value {
    let outcome = sandbox.run("ctx session stats --session s --json");
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    serde_json::from_str(&outcome.stdout).unwrap()
}

#[test]
fn only_a_session_shortens_a_repeat() {
    let sandbox = Sandbox::new(FILES);
    let shows_source = |line: &str| sandbox.run(line).stdout.contains("return 1");
    assert!(shows_source("ctx read a.py --session s"));
    assert!(!shows_source("CTX_SESSION=s ctx read a.py"));
    assert!(shows_source("ctx read a.py"));
    assert!(shows_source("CTX_SESSION= ctx read a.py"));
    assert!(shows_source("ctx --session other read a.py"));
    assert!(shows_source(
        "ctx --session s session compacted; ctx --session s session rehydrate"
    ));
    assert!(shows_source("ctx --session s read save --again"));
}

#[test]
fn the_counters_of_the_contract_survive_a_cleared_cache() {
    let sandbox = Sandbox::new(FILES);
    sandbox.run(
        "export CTX_SESSION=s; ctx symbol save; ctx read a.py; ctx read a.py; \
         ctx run -- seq -f 'step %g' 900; ctx session compacted; rm -r \"$CTX_CACHE_DIR\"",
    );
    let stats = stats(&sandbox);
    let counters = [
        "searches",
        "symbols_inspected",
        "files_opened",
        "files_reopened",
        "source_lines",
        "compactions",
    ];
    assert_eq!(
        counters.map(|name| stats[name].as_u64().unwrap()),
        [1, 1, 1, 1, 2, 1]
    );
    let tokens = |name: &str| stats[name].as_u64().unwrap();
    assert!(tokens("tool_output_tokens") * 10 < tokens("raw_tool_output_tokens"));
    assert!(tokens("source_tokens") > 0 && stats["wall_seconds"].as_f64().unwrap() > 0.0);
}

#[test]
fn the_budgets_hint_is_a_call_that_works() {
    let sandbox = Sandbox::new(FILES);
    let asked =
        sandbox.run("export CTX_SESSION='my task'; ctx session phase --searches 0; ctx find a.py");
    let hint = &asked.stdout[asked.stdout.find("ctx session extend").unwrap()..];
    assert_eq!(sandbox.run(hint).stdout, "The budget is extended.\n");
    assert!(
        sandbox
            .run("ctx session log --session 'my task'")
            .stdout
            .contains("extended: REASON")
    );
}

#[test]
fn recall_in_a_session_sees_only_its_output() {
    let sandbox = Sandbox::new(FILES);
    sandbox.run("ctx --session a run -- echo secret");
    assert_eq!(sandbox.run("ctx --session a recall secret").status, Some(0));
    assert_eq!(sandbox.run("ctx --session b recall secret").status, Some(1));
}

#[test]
fn sessions_are_handed_off_listed_exported_and_deleted() {
    let sandbox = Sandbox::new(FILES);
    let started = sandbox.run(
        "ctx --session A/1 session note goal Save faster; \
         ctx --session A/1 session handoff --json | ctx --session b session start -",
    );
    assert!(
        started.stdout.contains("## Goal\n- Save faster\n"),
        "{started:?}"
    );
    assert_eq!(
        sandbox
            .run("ctx --session b session handoff --as commit")
            .stdout,
        "Save faster\n"
    );
    assert!(
        sandbox
            .run("ctx --session b session export")
            .stdout
            .contains(r#""kind":"took_over""#)
    );
    assert_eq!(
        sandbox.run("ctx session list | cut -d' ' -f1").stdout,
        "A/1\nb\n"
    );
    assert_eq!(
        sandbox.run("ctx --session b session delete").status,
        Some(0)
    );
    assert_eq!(
        sandbox.run("ctx --session b session delete").status,
        Some(2)
    );
    assert!(
        sandbox
            .run("ctx session stats")
            .stderr
            .contains("give --session ID")
    );
}

#[test]
fn concurrent_writers_lose_nothing() {
    let sandbox = Sandbox::new(FILES);
    let outcome =
        sandbox.run("for n in 1 2 3 4 5 6 7 8; do ctx --session s find a.py & done; wait");
    assert_eq!(
        (&*outcome.stderr, &stats(&sandbox)["searches"]),
        ("", &Value::from(8))
    );
}

#[cfg(unix)]
#[test]
fn a_session_survives_writers_that_are_killed() {
    let sandbox = Sandbox::new(FILES);
    sandbox.run("ctx --session s find a.py");
    for delay in 0..20 {
        let mut writer = sandbox
            .command("exec ctx --session s session note risks x")
            .spawn()
            .unwrap();
        std::thread::sleep(std::time::Duration::from_millis(delay));
        writer.kill().unwrap();
        writer.wait().unwrap();
    }
    assert_eq!(stats(&sandbox)["searches"], 1);
}

#[test]
fn transcripts_are_compared_and_drawn() {
    let turn = |tokens: u32| {
        format!(
            r#"{{"type":"message","message":{{"role":"assistant","usage":{{"input":{tokens}}}}}}}"#
        )
    };
    let sandbox = Sandbox::new(&[("before.jsonl", &turn(800)), ("after.jsonl", &turn(200))]);
    let table =
        sandbox.run("ctx session stats --transcript before.jsonl after.jsonl --html page.html");
    let row = table
        .stdout
        .lines()
        .find(|row| row.starts_with("input tokens"))
        .unwrap();
    assert_eq!(
        row.split_whitespace().skip(2).collect::<Vec<_>>(),
        ["800", "200", "0.25"]
    );
    assert_eq!(sandbox.run("grep -c '<svg' page.html").stdout, "2\n");
}

#[test]
fn notes_that_rehydration_leaves_out_are_counted_with_a_call_that_gives_them() {
    let sandbox = Sandbox::new(FILES);
    sandbox.run("for n in $(seq 12); do ctx --session s session note risks Risk $n of all; done");
    let text = sandbox
        .run("ctx --session s session rehydrate --max-tokens 60")
        .stdout;
    let left_out = 12 - text.matches("Note on risks").count();
    assert!(
        text.contains("Risk 12 of") && (1..12).contains(&left_out),
        "{text}"
    );
    let hint = "ctx session handoff --session=s";
    assert!(
        text.contains(&format!("+{left_out} notes: {hint}\n")),
        "{text}"
    );
    assert_eq!(sandbox.run(hint).stdout.matches("- Risk ").count(), 12);
    let call = json!({"name": "code_context", "arguments": {"query": hint}, "session": "s"});
    let reply = crate::serve::call(&sandbox, "tool", call).to_string();
    assert_eq!(reply.matches("- Risk ").count(), 12);
}

#[cfg(unix)]
#[test]
fn no_file_name_command_or_note_reaches_the_terminal_with_its_codes() {
    let name = "a\x1b[2J\u{9b}2J\x07\n## Forged.py";
    let sandbox = Sandbox::new(&[(name, "x = '\x1b[2J'\n")]);
    sandbox.run(
        "git init; export CTX_SESSION=s; ctx read ./a*; ctx run -- cat a* missing; \
         ctx session note goal a*; ctx session note risks a*; ctx session extend a*; echo >>a*",
    );
    let commands = [
        "handoff",
        "handoff --json",
        "handoff --as commit",
        "handoff --as pr",
        "log",
        "log --json",
        "export",
        "resume",
        "start --from s",
    ];
    for command in commands {
        let text = sandbox
            .run(&format!("ctx --session s session {command}"))
            .stdout;
        assert!(
            text.contains("Forged") && is_inert(&text),
            "{command}: {text:?}"
        );
        assert!(!text.contains("\n## Forged"), "{command}: {text:?}");
    }
}

#[cfg(unix)]
#[test]
fn whatever_the_umask_only_the_user_can_read_the_state() {
    let outcome = Sandbox::new(FILES).run(
        "umask 0; ctx --session s run -- true; ctx --session s session fork t; cd \"$CTX_STATE_DIR\"; \
         find . -type d ! -perm 700 -o -type f ! -perm 600; find . -type f | grep -c .",
    );
    assert_eq!(outcome.stdout, "5\n");
}

#[cfg(unix)]
#[test]
fn input_over_a_limit_is_refused_under_a_memory_cap() {
    let sandbox = Sandbox::new(&[("crowded", &format!("[{}0]", "{\"a\":0},".repeat(1 << 20)))]);
    let refusals = [
        ("note risks - </dev/zero", "is over 1 MiB"),
        ("note risks $(seq 15000)", "the note is over 64 KiB"),
        ("extend $(seq 15000)", "the reason is over 64 KiB"),
        ("start - </dev/zero", "it is over 16 MiB"),
        ("start /dev/zero", "it is over 16 MiB"),
        ("stats --transcript /dev/zero", "is over 64 MiB"),
        ("stats --transcript crowded", "over 500000 keys and values"),
    ];
    for (command, cause) in refusals {
        let outcome = sandbox.run(&capped(200, &format!("ctx --session s session {command}")));
        assert!(
            outcome.status == Some(2) && outcome.stderr.contains(cause),
            "{outcome:?}"
        );
    }
}

#[test]
fn with_several_roots_each_hint_works_in_a_shell_and_through_a_tool() {
    let lines = "x = 1\n".repeat(60);
    let sandbox = Sandbox::new(&[("my web/a.txt", ""), ("api/b.py", &lines)]);
    let ctx = "ctx --root 'my web' --root api --session s";
    let steps = [
        ("run -- seq -f 'step %g' 900", "1: step 1\n"),
        ("recall --run 1 --max-tokens 90", ": step 99\n"),
        (
            "read api/b.py >/dev/null; CTX session resume --max-tokens 60",
            "60\tx = 1",
        ),
        ("session phase --searches 0; CTX find b.py", "is extended"),
    ];
    for (step, expected) in steps {
        let printed = sandbox
            .run(&format!("CTX {step}").replace("CTX", ctx))
            .stdout;
        let hint = printed[printed.rfind("ctx ").unwrap()..].trim_end_matches([']', '\n']);
        assert!(sandbox.run(hint).stdout.contains(expected), "{hint}");
        let params = json!({"name": "code_context", "arguments": {"query": hint}});
        let request = json!({"id": 1, "method": "tool", "params": params}).to_string();
        let reply = sandbox.run_with_input(&format!("{ctx} serve"), &request);
        let reply: Value = serde_json::from_str(&reply.stdout).unwrap();
        let text = reply["result"]["text"].as_str().unwrap();
        assert!(text.contains(expected), "{hint}: {text}");
    }
}
