//! `ctx run`, `reduce` and `recall`.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

use crate::harness::{Sandbox, capped, is_inert};

/// Compares the status and standard output of a shell line.
#[track_caller]
fn check(sandbox: &Sandbox, line: &str, status: i32, stdout: &str) {
    let outcome = sandbox.run(line);
    assert_eq!(
        (outcome.status, &*outcome.stdout),
        (Some(status), stdout),
        "{}",
        outcome.stderr
    );
}

/// Starts a script under `ctx run`, and waits until its first line is shown.
fn start(sandbox: &Sandbox, script: &str) -> (Child, String) {
    sandbox.write("job.sh", script);
    let mut child = sandbox
        .command("exec ctx run -- sh job.sh")
        .spawn()
        .unwrap();
    let mut line = String::new();
    BufReader::new(child.stdout.as_mut().unwrap())
        .read_line(&mut line)
        .unwrap();
    (child, line)
}

fn signal(name: &str, child: &Child) {
    let line = format!("kill -s {name} {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &line])
            .status()
            .unwrap()
            .success()
    );
}

/// Waits until the process has ended, or is a zombie that nobody has reaped.
fn has_ended(pid: &str) -> bool {
    (0..200).any(|_| {
        let state = Command::new("ps")
            .args(["-o", "stat=", "-p", pid.trim()])
            .output()
            .unwrap();
        std::thread::sleep(Duration::from_millis(25));
        state.stdout.is_empty() || state.stdout.contains(&b'Z')
    })
}

#[test]
fn arguments_input_both_streams_and_the_status_pass_through() {
    let script = "printf '<%s>' \"$@\"; cat >&2; exit 3";
    let sandbox = Sandbox::new(&[("a.sh", script)]);
    check(
        &sandbox,
        "echo in | ctx run -- sh a.sh 'a b' '' --json '*'",
        3,
        "<a b><><--json><*>in\n",
    );
}

#[test]
fn a_command_that_cannot_run_or_is_killed_exits_as_in_a_shell() {
    let sandbox = Sandbox::new(&[("plain.txt", "")]);
    check(&sandbox, "ctx run -- no-such-program", 127, "");
    check(&sandbox, "ctx run -- ./plain.txt", 126, "");
    check(&sandbox, "ctx run -- sh -c 'kill -s KILL $$'", 137, "");
}

#[test]
fn the_hint_of_a_reduced_run_and_of_each_page_is_a_call_that_works() {
    let sandbox = Sandbox::new(&[]);
    let reduced = sandbox.run("ctx run -- seq -f 'step %g done' 900").stdout;
    assert_eq!(
        reduced,
        "step 1 done [+898 similar]\nstep 900 done\n\
         [exit 0; 898 of 900 lines omitted; more (add words to search): ctx recall --run 1]\n"
    );
    let (mut page, mut steps) = (reduced, 0);
    while let Some(at) = page.rfind("ctx recall") {
        page = sandbox.run(page[at..].trim_end_matches([']', '\n'])).stdout;
        steps += page.matches(" done\n").count();
    }
    assert_eq!(steps, 900);
}

#[test]
fn recall_finds_words_patterns_and_ranges_newest_first() {
    let sandbox = Sandbox::new(&[]);
    check(
        &sandbox,
        "echo seed 17 | ctx reduce --command one --exit-code 1",
        0,
        "seed 17\n",
    );
    check(&sandbox, "ctx run -- echo seed 42", 0, "seed 42\n");
    let newest = "run 2: echo seed 42 (exit 0, just now)\n1: seed 42\n";
    let oldest = "run 1: one (exit 1, just now)\n1: seed 17\n";
    check(&sandbox, "ctx recall SEED", 0, &format!("{newest}{oldest}"));
    check(&sandbox, "ctx recall -E 'd 1[0-9]'", 0, oldest);
    check(&sandbox, "ctx recall --lines 1-5", 0, newest);
    check(
        &sandbox,
        "ctx recall absent",
        1,
        "No such line in 2 runs.\n",
    );
    check(&sandbox, "ctx recall -E '('", 2, "");
}

#[test]
fn a_recall_keeps_to_its_budget() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run("ctx run -- seq -f 'step %g done' 900");
    let found = sandbox.run("ctx recall step --max-tokens 80").stdout;
    assert!(found.len() <= 320 && found.contains("1: step 1 done") && found.contains(" more; "));
}

#[test]
fn an_expired_run_says_so() {
    let sandbox = Sandbox::new(&[]);
    sandbox
        .run("ctx run -- echo old; touch -t 200001010000 \"$CTX_STATE_DIR\"/output/*/1/run.json");
    assert!(
        sandbox
            .run("ctx recall --run 1")
            .stderr
            .contains("run 1 has expired")
    );
}

#[test]
fn a_store_that_cannot_be_written_does_not_cost_the_result() {
    let sandbox = Sandbox::new(&[("file", "")]);
    let outcome = sandbox.run("CTX_STATE_DIR=file/state ctx run -- seq -f 'step %g' 900");
    assert!(
        outcome.stdout.ends_with("omitted; not stored]\n"),
        "{outcome:?}"
    );
    assert!(outcome.stderr.contains("the output was not stored") && outcome.status == Some(0));
}

#[test]
#[ignore = "needs ps"]
fn a_server_shows_its_line_and_cancelling_ends_its_group() {
    let sandbox = Sandbox::new(&[]);
    let script = "trap 'echo closing; exit 7' TERM; (trap '' TERM; exec sleep 60) & echo $!; wait";
    let (mut child, sleeper) = start(&sandbox, script);
    signal("TERM", &child);
    let mut rest = String::new();
    child
        .stdout
        .take()
        .unwrap()
        .read_to_string(&mut rest)
        .unwrap();
    assert_eq!(
        (child.wait().unwrap().code(), &*rest),
        (Some(7), "closing\n")
    );
    assert!(has_ended(&sleeper));
}

#[test]
fn a_command_that_ignores_cancellation_is_killed() {
    let sandbox = Sandbox::new(&[]);
    let (mut child, _) = start(&sandbox, "trap '' TERM; echo up; sleep 60");
    signal("TERM", &child);
    assert_eq!(child.wait().unwrap().code(), Some(137));
}

#[test]
#[ignore = "needs ps"]
fn killing_ctx_leaves_no_child_and_keeps_the_output() {
    let sandbox = Sandbox::new(&[]);
    let (mut child, sleeper) = start(&sandbox, "sleep 60 & echo $!; wait");
    signal("KILL", &child);
    child.wait().unwrap();
    assert!(has_ended(&sleeper));
    assert!(
        sandbox
            .run("ctx recall --run 1")
            .stdout
            .contains("(unfinished, ")
    );
}

#[test]
fn a_background_process_neither_blocks_the_result_nor_is_killed() {
    let sandbox = Sandbox::new(&[]);
    let script = "(until [ -e go ]; do sleep 0.1; done; touch survived) & echo started";
    check(
        &sandbox,
        &format!("ctx run -- sh -c '{script}'"),
        0,
        "started\n",
    );
    sandbox.write("go", "");
    let exists = |path: &Path| {
        std::thread::sleep(Duration::from_millis(25));
        path.exists()
    };
    assert!((0..200).any(|_| exists(&sandbox.root().join("survived"))));
}

#[test]
#[ignore = "needs Python and ps"]
fn killing_ctx_ends_a_command_that_made_a_group_of_its_own() {
    let sandbox = Sandbox::new(&[]);
    let script =
        "exec python3 -uc 'import os, time; os.setpgid(0, 0); print(os.getpid()); time.sleep(60)'";
    for name in ["TERM", "KILL"] {
        let (mut child, sleeper) = start(&sandbox, script);
        signal(name, &child);
        assert!(has_ended(&sleeper));
        child.wait().unwrap();
    }
}

#[test]
fn the_status_decides_the_verdict_and_what_no_parser_explains_is_shown() {
    let sandbox = Sandbox::new(&[]);
    let unexplained = [
        "ImportError while loading conftest 'tests/conftest.py'.",
        "This error originated either by throwing inside of an async function",
        "stat /src/missing: directory not found",
    ];
    for line in unexplained {
        let passes = "seq -f 'test case_%g ... ok' 200";
        let script = format!("{passes}; echo \"{line}\"; {passes}; echo '400 passed'; exit 2");
        sandbox.write("job.sh", &script);
        let outcome = sandbox.run("ctx run -- sh job.sh");
        assert!(outcome.stdout.contains(line) && outcome.stdout.contains("[exit 2; 400 of 402 "));
        assert_eq!(outcome.status, Some(2));
    }
}

#[test]
fn exactly_the_given_command_runs() {
    let commands = [
        "npx unknown-tool",
        "npm run lint",
        "rg --files",
        "git log",
        "pytest",
    ];
    let sandbox = Sandbox::new(&[]);
    for command in commands {
        let program = command.split(' ').next().unwrap();
        let echo = format!("#!/bin/sh\necho {program} \"$@\"\n");
        sandbox.write(&format!("bin/{program}"), &echo);
        let line = format!("chmod +x bin/*; PATH=\"$PWD/bin:$PATH\" ctx run -- {command}");
        check(&sandbox, &line, 0, &format!("{command}\n"));
    }
}

#[test]
fn a_log_keeps_each_of_fifteen_commits_and_the_merge() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run(
        "g() { git -c user.name=a -c user.email=a@example.com \"$@\"; }; g init -b main; \
         for n in $(seq 13); do g commit --allow-empty -m \"Step $n.\" -m \"$(seq -f 'Reason %g.' 20)\"; done; \
         g switch -c side; g commit --allow-empty -m 'Step 14.'; g switch main; \
         g merge --no-ff -m 'Step 15.' side",
    );
    let log = sandbox.run("ctx run -- git log").stdout;
    assert!(
        (1..=15).all(|n| log.contains(&format!("Step {n}."))),
        "{log}"
    );
    assert!(log.contains(" lines omitted"), "{log}");
}

#[test]
fn a_pipe_or_a_file_inside_the_command_gets_everything() {
    let sandbox = Sandbox::new(&[]);
    let script = "seq -f \"step %g\" 5000 >a; head -900 a >b; grep step b | grep -c .";
    check(
        &sandbox,
        &format!("ctx run -- sh -c '{script}'"),
        0,
        "900\n",
    );
}

#[test]
fn a_wide_line_is_cut_at_a_character_and_hints_lead_to_all_of_it() {
    for characters in [9_001, 100_001] {
        let line = format!("a{}", "項目".repeat(characters / 2));
        let sandbox = Sandbox::new(&[("wide", &format!("{line}\n"))]);
        let mut page = sandbox.run("ctx run -- sh -c 'true; cat wide'").stdout;
        for _ in 0..2 {
            assert!(
                page.contains(" chars …]") && !page.contains('\u{fffd}'),
                "{page}"
            );
            let hint = page[page.find("ctx recall").unwrap()..].split(']').next();
            page = sandbox.run(hint.unwrap()).stdout;
        }
        let parts = page.lines().filter_map(|it| it.strip_prefix("1: "));
        assert!(parts.collect::<String>() == line);
    }
}

#[test]
fn endless_output_is_reduced_in_bounded_memory() {
    let sandbox = Sandbox::new(&[]);
    for source in ["yes 'test a ... ok'", "tr '\\0' ' ' </dev/zero"] {
        let reduce = capped(48, "ctx reduce --command x --exit-code 0");
        let outcome = sandbox.run(&format!("{source} | head -c 20000000 | {reduce}"));
        assert!(outcome.stdout.contains("[exit 0; "), "{outcome:?}");
    }
}

#[test]
fn no_output_reaches_the_terminal_with_its_codes() {
    let codes = "\x1b]0;title\x07\x1b[2Jfact\u{9b}2J\x08\rforged\n";
    let sandbox = Sandbox::new(&[("short", codes), ("a.py", &codes.repeat(900))]);
    let lines = [
        "ctx run -- cat short",
        "ctx run -- cat a.py",
        "ctx run -- sh -c 'cat short; sleep 2'",
        "cat a.py a.py a.py | ctx reduce --command \"$(cat short)\" --exit-code 1",
        "ctx --json run -- cat short",
        "ctx recall fact",
        "ctx recall --run 1",
    ];
    for line in lines {
        let text = sandbox.run(line).stdout;
        assert!(text.contains("fact") && is_inert(&text), "{line}: {text:?}");
    }
    check(&sandbox, lines[2], 0, "fact?2\nforged\n");
}

#[test]
fn runs_that_cannot_be_read_are_counted_and_a_huge_query_is_refused() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run(
        "ctx run echo a; ctx run echo a; cd \"$CTX_STATE_DIR\"/output/*/1; \
         echo '{\"version\":2}' >run.json; : >../2/run.json",
    );
    let text = "No such line in 0 runs.\n[not searched: 2 runs, damaged or from a newer release]\n";
    check(&sandbox, "ctx recall a", 1, text);
    let refusal = |line| sandbox.run(line).stderr;
    assert!(refusal("ctx recall --run 1").contains("is from a newer release"));
    assert!(refusal("ctx recall --run 2").contains("is damaged"));
    assert!(refusal("seq 9000 | ctx recall -").contains("over 16 KiB"));
}

#[test]
fn output_of_a_few_kilobytes_passes_whole() {
    let sandbox = Sandbox::new(&[]);
    let expected: String = (1..=250).map(|n| format!("step {n} done\n")).collect();
    check(
        &sandbox,
        "ctx run -- seq -f 'step %g done' 250",
        0,
        &expected,
    );
}

const LIMITS: &str =
    "def check(total):\n    limit = 10\n    if total > limit:\n        raise Over()\n";

/// What `ctx reduce` adds to an output.
fn added(sandbox: &Sandbox, output: &str, status: i32) -> String {
    sandbox.write("log", output);
    let line = format!("ctx reduce --command test --exit-code {status} <log");
    let text = sandbox.run(&line).stdout;
    text.strip_prefix(output).unwrap().to_owned()
}

fn unittest_failure(name: &str, file: &str) -> String {
    format!(
        "{0}\nERROR: {name} (t.T.{name})\n{1}\nTraceback (most recent call last):
  File \"t.py\", line 1, in {name}\n    check(11)
  File \"{file}\", line 4, in check\n    raise Over()
  File \"/usr/lib/python3/enum.py\", line 9, in call\n    fail()
Over: too much\n\n",
        "=".repeat(70),
        "-".repeat(70)
    )
}

#[test]
fn a_failed_run_comes_with_the_source_of_each_cause_once() {
    let sandbox = Sandbox::new(&[("app/limits.py", LIMITS)]);
    let file = sandbox.root().join("app/limits.py").display().to_string();
    let output = unittest_failure("test_a", &file) + &unittest_failure("test_b", &file);
    assert_eq!(
        added(&sandbox, &output, 1),
        "app/limits.py:1-4  [source; failed at 4]\n1\tdef check(total):\n2\t    limit = 10\n\
         3\t    if total > limit:\n4\t        raise Over()\n"
    );
    assert_eq!(added(&sandbox, &output, 0), "");
}

#[test]
fn the_place_of_a_failure_is_found_in_each_kind_of_trace() {
    let cases = [
        (
            "pkg/a_test.go",
            "--- FAIL: TestA (0.00s)\n    a_test.go:2: got 1\nFAIL\n",
        ),
        (
            "crate/src/a.rs",
            "---- a stdout ----\nthread 'a' panicked at src/a.rs:2:5:\nno\n",
        ),
        (
            "src/A.java",
            "java.lang.IllegalStateException: no\n\tat app.A.run(A.java:2)\n\tat app.B.run(B.java:7)\n",
        ),
        (
            "src/a.js",
            "  ● adds\n\n    Error: no\n\n      at add (src/a.js:2:9)\n",
        ),
    ];
    for (file, output) in cases {
        let text = added(&Sandbox::new(&[(file, "first\nsecond\n")]), output, 1);
        assert!(
            text.starts_with(&format!("{file}:1-2  [source; failed at 2]")),
            "{file}: {text}"
        );
    }
}

#[test]
fn no_source_is_added_that_is_quoted_ignored_or_outside_the_root() {
    let files = [
        ("app/limits.py", LIMITS),
        ("local.py", LIMITS),
        (".ignore", "local.py\n"),
    ];
    let (sandbox, other) = (Sandbox::new(&files), Sandbox::new(&files));
    let outside = other.root().join("app/limits.py").display().to_string();
    let quoted = unittest_failure("test_a", "app/limits.py") + LIMITS;
    for output in [
        unittest_failure("test_a", "local.py"),
        unittest_failure("test_a", &outside),
        quoted,
    ] {
        assert_eq!(added(&sandbox, &output, 1), "");
    }
}
