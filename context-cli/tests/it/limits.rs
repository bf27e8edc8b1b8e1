//! Input past a stated limit is refused with its cause, under a cap on memory and CPU time.

use crate::harness::{Outcome, Sandbox, capped};

fn project() -> Sandbox {
    Sandbox::new(&[("lib.py", "def work():\n    return 'done'\n")])
}

/// A process that passes either cap is killed, and so gives no exit status of ours.
fn run_capped(project: &Sandbox, line: &str) -> Outcome {
    project.run(&format!("ulimit -t 60; {}", capped(512, line)))
}

#[track_caller]
fn check_refused(line: &str, cause: &str) {
    let outcome = run_capped(&project(), line);
    assert_eq!(outcome.status, Some(2), "{line}: {outcome:?}");
    assert!(outcome.stderr.contains(cause), "{line}: {outcome:?}");
    assert!(outcome.stderr.len() < 1_000, "{line}: {outcome:?}");
}

#[test]
fn an_endless_question_is_refused() {
    for command in [
        "ask",
        "find",
        "locate",
        "read",
        "references",
        "search",
        "symbol",
        "tests",
        "trace",
    ] {
        check_refused(&format!("yes work | ctx {command} -"), "over 1 MiB");
    }
}

#[test]
fn a_name_too_long_to_repeat_is_refused() {
    for command in ["find", "read", "references", "symbol", "trace"] {
        check_refused(
            &format!("ctx {command} {}", "a".repeat(5_000)),
            "over 4 KiB",
        );
    }
}

#[test]
fn too_many_targets_are_refused() {
    check_refused("yes lib.py | head -n 1001 | ctx read -", "over 1000");
    check_refused("yes lib.py | head -n 10001 | ctx tests -", "over 10000");
}

#[test]
fn a_pattern_that_explodes_is_refused() {
    check_refused("ctx search '((\\w{100}){100}){100}'", "over 100 MiB");
    let nested = format!("{}a{}", "(".repeat(5_000), ")".repeat(5_000));
    check_refused(&format!("ctx search '{nested}'"), "nested parentheses");
}

#[test]
fn a_question_just_under_the_limit_is_answered_within_the_budget() {
    let project = project();
    for piece in ["work ", "'a (", "a.b/", "a"] {
        project.write("../question", &piece.repeat(1_000_000 / piece.len()));
        for command in ["ask", "locate"] {
            let outcome = run_capped(&project, &format!("ctx {command} - < ../question"));
            let shown = outcome.stdout.len() + outcome.stderr.len();
            let status = outcome.status;
            assert!(
                matches!(status, Some(0 | 1)),
                "{command} {piece}: {status:?}"
            );
            assert!(shown < 8_000, "{command} {piece}: {shown} bytes");
        }
    }
}

#[test]
fn every_match_is_counted_however_many_there_are() {
    let project = project();
    for name in ["a.txt", "b.txt", "c.txt"] {
        project.write(name, &"needle\n".repeat(300_000));
    }
    let outcome = run_capped(&project, "ctx search --json needle");
    let answer: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    let shown = answer["evidence"].as_array().unwrap().len();
    assert_eq!(answer["omitted"], 900_000 - shown);
}

#[test]
fn a_file_too_large_to_read_is_refused() {
    check_refused(
        "truncate -s 10G huge.txt; ctx read huge.txt:1-5",
        "huge.txt",
    );
}
