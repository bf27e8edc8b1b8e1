//! Flags, exit statuses and hints.

use serde_json::{Value, json};

use crate::harness::{Outcome, Sandbox};

fn project() -> Sandbox {
    Sandbox::new(&[
        ("lib.py", "def work():\n    return '-x'\n"),
        ("app/main.py", "from lib import work\n\nwork()\n"),
    ])
}

#[test]
fn the_exit_status_tells_an_answer_from_nothing_and_from_an_error() {
    let project = project();
    assert_eq!(project.run("ctx symbol work").status, Some(0));
    assert_eq!(project.run("ctx symbol absent_name").status, Some(1));
    let error = project.run("ctx search 'a('");
    assert_eq!((error.status, error.stdout.as_str()), (Some(2), ""));
    assert!(error.stderr.starts_with("ctx: invalid regex"), "{error:?}");
    assert!(
        project
            .run("ctx --root missing ask work")
            .stderr
            .contains("cannot open missing")
    );
}

#[test]
fn global_flags_work_on_either_side_and_a_dash_is_standard_input() {
    let project = project();
    let evidence = |outcome: Outcome| {
        serde_json::from_str::<Value>(&outcome.stdout).unwrap()["evidence"].take()
    };
    let before = evidence(project.run("ctx --json --max-tokens 200 ask who calls work"));
    let after = evidence(project.run_with_input("ctx context - --json", "who calls work\n"));
    assert_eq!(before[1]["path"], "app/main.py");
    assert_eq!(before, after);
}

#[test]
fn search_all_prints_matches_and_nothing_else() {
    let project = project();
    assert_eq!(
        project.run("ctx search --all -F -e -x").stdout,
        "lib.py:2:    return '-x'\n"
    );
    assert_eq!(
        project.run("ctx search --all -iwc -e WORK app").stdout,
        "app/main.py:2\n"
    );
    assert_eq!(
        project
            .run("ctx search --all -nRE --include 'l*.py' work")
            .stdout,
        "lib.py:1:def work():\n"
    );
    assert_eq!(project.run("ctx search --all absent").stdout, "");
    let json: Value =
        serde_json::from_str(&project.run("ctx search --all --json def").stdout).unwrap();
    let expected =
        json!([{"section": "match", "path": "lib.py", "line": 1, "text": "def work():"}]);
    assert_eq!(json["evidence"], expected);
}

#[test]
fn every_hint_is_a_command_that_works() {
    let project = project();
    let long = "def it(): pass\n".to_owned() + &"def other():\n    it('it\\'s -x')\n".repeat(150);
    for name in ["-dash.py", "with space/[id] it's.py"] {
        project.write(name, &long);
    }
    for line in [
        "ctx search -F -e \"'s -x\" -C1 -g '*.py'",
        "ctx read -- -dash.py:1-300",
        "ctx read \"with space/[id] it's.py\"",
        "ctx ask -- -dash.py:it",
        "ctx references it",
        "ctx symbol -- -dash.py",
    ] {
        let text = project
            .run(&format!("ctx --max-tokens 300 {}", &line[4..]))
            .stdout;
        let hints: Vec<&str> = text
            .lines()
            .filter_map(|line| line.find(": ctx ").map(|at| &line[at + 2..]))
            .collect();
        assert!(!hints.is_empty(), "{line}\n{text}");
        for hint in hints {
            let outcome = project.run(hint);
            assert_eq!(outcome.status, Some(0), "{hint}\n{outcome:?}");
        }
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let project = project();
    project.write("big.txt", &"needle\n".repeat(200_000));
    let outcome = project.run("ctx search --all needle | head -n 1");
    assert_eq!(
        (outcome.stdout.as_str(), outcome.stderr.as_str()),
        ("big.txt:1:needle\n", "")
    );
}

#[test]
fn nothing_is_written_inside_the_repository() {
    let project = project();
    let before = project.run("ls -AR").stdout;
    assert_eq!(project.run("ctx ask work").status, Some(0));
    assert_eq!(project.run("ls -AR").stdout, before);
}
