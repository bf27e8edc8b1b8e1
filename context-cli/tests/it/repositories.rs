//! Repositories, stores and processes in the shapes that users really have.

mod files;
#[cfg(target_os = "linux")]
mod machines;
mod programs;
mod stores;

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};

use crate::harness::Sandbox;

const COMMIT: &str = "git add -A && git commit -qm change";

/// Runs a line that must succeed, with Git free of the user's settings, and gives its output.
#[track_caller]
fn sh(sandbox: &Sandbox, line: &str) -> String {
    sandbox.write(
        "../gitconfig",
        "[user]\nname = Test\nemail = test@example.com\n",
    );
    let outcome = sandbox.run(&format!(
        "export GIT_CONFIG_GLOBAL=${{PWD%/*}}/gitconfig; {line}"
    ));
    assert_eq!(outcome.status, Some(0), "{line}: {outcome:?}");
    outcome.stdout
}

#[track_caller]
fn answer(sandbox: &Sandbox, line: &str) -> Value {
    let outcome = sandbox.run(line);
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{line}: {outcome:?}"))
}

/// The place of each piece of evidence.
fn places(answer: &Value) -> String {
    let evidence = answer["evidence"].as_array();
    let evidence = evidence.unwrap_or_else(|| panic!("{answer}"));
    let place = |it: &Value| format!("{}:{}", it["path"].as_str().unwrap(), it["line"]);
    evidence.iter().map(place).collect::<Vec<_>>().join(" ")
}

/// A running `ctx serve`.
struct Server {
    process: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Server {
    fn start(sandbox: &Sandbox, line: &str) -> Self {
        let mut command = sandbox.command(line);
        let mut process = command
            .stderr(std::process::Stdio::inherit())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap()).lines();
        Self { process, replies }
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        writeln!(self.process.stdin.as_ref().unwrap(), "{request}").unwrap();
        let reply = self.replies.next().expect("the server to run").unwrap();
        let mut reply: Value = serde_json::from_str(&reply).unwrap();
        assert!(reply["error"].is_null(), "{reply}");
        reply["result"].take()
    }

    #[cfg(target_os = "linux")]
    fn search(&mut self, pattern: &str) -> Value {
        self.call("search", json!({"pattern": pattern, "all": true}))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Every kind of question is answered in full in a folder, with `save` defined at this line.
#[track_caller]
fn check_all_questions(sandbox: &Sandbox, folder: &str, line: u32) {
    for question in [
        "search 'def save'",
        "symbol save",
        "references save",
        "ask save",
        "read save",
        "locate 'make save faster'",
        "--session s ask save",
    ] {
        let found = answer(sandbox, &format!("cd {folder} && ctx --json {question}"));
        assert_eq!(found["status"], "complete", "{question}: {found}");
        assert!(
            places(&found).contains(&format!("a.py:{line}")),
            "{question}: {found}"
        );
    }
}

#[test]
fn any_state_of_git_works_and_each_worktree_answers_with_its_own_code() {
    let project = Sandbox::new(&[("a.py", "def save():\n    pass\n")]);
    for step in ["true", "git init -q", COMMIT, "git checkout -q --detach"] {
        sh(&project, &format!("{step} && rm -rf ../state"));
        check_all_questions(&project, ".", 1);
    }
    sh(&project, "git worktree add -q ../linked && rm -r ../state");
    project.write("../linked/a.py", "\n\ndef save():\n    pass\n");
    check_all_questions(&project, "../linked", 3);
    check_all_questions(&project, ".", 1);
}

#[test]
fn submodules_and_nested_clones_are_searched_and_ignored_clones_only_when_named() {
    let project = Sandbox::new(&[
        (".gitignore", "clones/\n"),
        ("../library/a.py", "def save():\n    pass\n"),
        ("nested/b.txt", "def save\n"),
        ("clones/x/c.txt", "def save\n"),
    ]);
    for folder in ["../library", "nested", "clones/x", "."] {
        sh(&project, &format!("cd {folder} && git init -q && {COMMIT}"));
    }
    sh(
        &project,
        "git -c protocol.file.allow=always submodule add -q ../library part",
    );
    let files = |path: &str| sh(&project, &format!("ctx search --all -l save {path}"));
    assert_eq!(files(""), "nested/b.txt\npart/a.py\n");
    assert_eq!(files("clones"), "clones/x/c.txt\n");
    assert_eq!(files("--root clones/x"), "c.txt\n");
    check_all_questions(&project, "part", 1);
}

#[test]
fn links_are_counted_and_no_path_leads_outside() {
    let project = Sandbox::new(&[
        (
            "a.py",
            "from out import keys\nfrom key import private\nneedle = 1\n",
        ),
        (
            "../elsewhere/keys.py",
            "def private():\n    return 'needle hunter2'\n",
        ),
    ]);
    sh(
        &project,
        "ln -s ../elsewhere out && ln -s ../elsewhere/keys.py key.py && ln -s . loop \
         && ln -s self self && for n in $(seq 20); do ln -s a.py $n.py; done",
    );
    assert_eq!(sh(&project, "ctx search --all -l needle"), "a.py\n");
    assert!(sh(&project, "ctx index").contains("24 symbolic links are not followed"));
    assert!(sh(&project, "ctx read loop/7.py").contains("needle = 1"));

    let absolute = project
        .root()
        .join("../elsewhere/keys.py")
        .display()
        .to_string();
    for path in [
        "key.py",
        "out/keys.py",
        "../elsewhere/keys.py",
        "loop/../elsewhere/keys.py",
        r"\x2e\x2e/elsewhere/keys.py",
        r"..\x2felsewhere/keys.py",
        &absolute,
    ] {
        for command in [
            "read",
            "symbol",
            "ask",
            "tests",
            "graph",
            "search needle",
            "--session s read",
        ] {
            let outcome = project.run(&format!("ctx {command} '{path}'"));
            let printed = format!("{}{}", outcome.stdout, outcome.stderr);
            assert!(
                !printed.contains("hunter2") && !printed.contains("def private"),
                "{outcome:?}"
            );
            assert!(matches!(outcome.status, Some(0..=2)), "{outcome:?}");
        }
    }
    assert!(
        project
            .run("ctx read key.py")
            .stderr
            .contains("is outside the root")
    );
    assert!(
        !project
            .run("ctx ask private")
            .stdout
            .contains("def private")
    );
}

#[test]
fn the_next_answer_is_right_after_git_or_sed_whether_a_server_ran_meanwhile_or_not() {
    let project = Sandbox::new(&[("a.py", "def save():\n    pass\n")]);
    sh(
        &project,
        &format!("git init -q -b one && {COMMIT} && git checkout -qb two"),
    );
    project.write("lib/b.py", "\ndef save():\n    pass\n");
    sh(&project, &format!("rm a.py && {COMMIT}"));
    let start = || Server::start(&project, "CTX_INDEX=always exec ctx serve");
    let defined = |server: &mut Server| places(&server.call("symbol", json!({"name": "save"})));
    let mut running = start();
    for (step, expected) in [
        ("true", "lib/b.py:2"),
        ("git checkout -q one", "a.py:1"),
        ("sed -i.old s/save/keep/ a.py && rm a.py.old", ""),
        ("git stash -q", "a.py:1"),
        ("git checkout -q two", "lib/b.py:2"),
    ] {
        sh(&project, step);
        assert_eq!(defined(&mut start()), expected, "{step}");
        assert_eq!(defined(&mut running), expected, "{step}");
    }
}

#[test]
fn a_language_that_comes_later_is_picked_up_and_an_unsupported_one_is_not_none() {
    let project = Sandbox::new(&[("a.py", "x = 1\n")]);
    let mut server = Server::start(&project, "exec ctx serve");
    let mut symbol = |name: &str| server.call("symbol", json!({"name": name}));
    assert_eq!(symbol("Save")["status"], "not_found");
    project.write("b.go", "package b\n\nfunc Save() {}\n");
    assert_eq!(places(&symbol("Save")), "b.go:3");

    project.write("c.sol", "function flushAll() {}\n");
    assert_eq!(places(&symbol("flushAll")), "c.sol:1");
    let outline = symbol("c.sol");
    assert!(
        outline["notes"].to_string().contains("No parser knows"),
        "{outline}"
    );
}

#[test]
fn with_several_roots_a_hint_is_a_call_that_works() {
    let project = Sandbox::new(&[
        ("my web/a.txt", &"needle\n".repeat(300)),
        ("api/b.py", &"x = 'needle'\n".repeat(300)),
        ("../config/workspaces.toml", "shop = ['my web', 'api']"),
    ]);
    let run = |line: &str| project.run(&format!("HOME=$PWD CTX_CONFIG_DIR=../config {line}"));
    for roots in ["--root 'my web' --root api", "--workspace shop"] {
        for (question, expected) in [
            ("search needle", "my web/a.txt:300:needle"),
            ("read api/b.py:1-300", "300\tx = 'needle'"),
            ("read api", "api/b.py"),
        ] {
            let first = run(&format!("ctx {roots} --max-tokens 100 {question}"));
            let printed = first.stdout + &first.stderr;
            let hint = printed[printed.rfind("ctx ").unwrap()..]
                .lines()
                .next()
                .unwrap();
            assert!(hint.starts_with(&format!("ctx {roots} ")), "{printed}");
            assert!(run(hint).stdout.contains(expected), "{hint}");
        }
    }
}
