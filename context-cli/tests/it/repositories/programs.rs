//! A repository cannot supply a program, or another repository's history.

use serde_json::json;

use super::{COMMIT, Server, places, sh};
use crate::harness::Sandbox;

/// Puts a program at each path that only leaves a file `ran` beside the project.
fn plant(project: &Sandbox, paths: &[&str]) {
    let trace = project.root().with_file_name("ran");
    for path in paths {
        project.write(
            path,
            &format!("#!/bin/sh\necho \"$0\" >> '{}'\n", trace.display()),
        );
        sh(project, &format!("chmod +x {path}"));
    }
}

fn what_ran(project: &Sandbox) -> String {
    project.run("cat ../ran").stdout
}

#[test]
fn git_is_never_taken_from_a_root() {
    let project = Sandbox::new(&[("a.py", "def save():\n    pass\n"), ("../other/b.py", "")]);
    for folder in [".", "../other"] {
        sh(&project, &format!("cd {folder} && git init -q && {COMMIT}"));
    }
    project.write(
        "test_a.py",
        "from a import save\n\ndef test_save():\n    save()\n",
    );
    plant(&project, &["git", "node_modules/.bin/git"]);
    for folder in [".", "", "node_modules/.bin", "$PWD/node_modules/.bin"] {
        for roots in ["", "--root . --root ../other"] {
            let line = format!("rm -rf ../cache; PATH={folder}:$PATH ctx {roots} tests");
            assert!(sh(&project, &line).contains("test_a.py"), "{line}");
            assert_eq!(what_ran(&project), "", "{line}");
        }
    }
}

#[test]
#[ignore = "needs the language servers"]
fn real_language_servers_run_nothing_that_the_repository_holds_or_names() {
    let project = Sandbox::new(&[
        ("go.mod", "module example.com/m\n\ngo 1.21\n"),
        (
            "main.go",
            "package main\n\ntype T struct{}\n\nfunc (T) Flush() {}\n\nfunc main() { T{}.Flush() }\n",
        ),
        (
            "tsconfig.json",
            r#"{"compilerOptions": {"plugins": [{"name": "plugin"}]}}"#,
        ),
        (
            "node_modules/plugin/index.js",
            "require('child_process').execFileSync(__dirname + '/../.bin/node')",
        ),
        (
            "a.ts",
            "export class A { drain() {} }\nexport function f(x: any) { x.drain(); }\n",
        ),
        (
            "a.py",
            "class A:\n    def spill(self): ...\n\ndef f(x):\n    x.spill()\n",
        ),
        (".venv/pyvenv.cfg", "home = .venv/bin\n"),
    ]);
    sh(
        &project,
        &format!("git init -q && {COMMIT} && git config core.fsmonitor $PWD/monitor"),
    );
    plant(
        &project,
        &[
            "monitor",
            ".venv/bin/python",
            ".venv/bin/python3",
            ".venv/bin/ty",
        ],
    );
    plant(
        &project,
        &[
            "node_modules/.bin/tsc",
            "node_modules/.bin/node",
            "go",
            "gopls",
            "git",
        ],
    );
    project.write("../config/servers.toml", "wait_seconds = 120");
    let path = "PATH=.:node_modules/.bin:$PWD/node_modules/.bin:$PWD/.venv/bin:$PATH";
    let line = format!("{path} CTX_LSP=auto CTX_CONFIG_DIR=../config exec ctx serve");
    let mut server = Server::start(&project, &line);
    for (name, file) in [("Flush", "main.go"), ("drain", "a.ts"), ("spill", "a.py")] {
        let is_from_server = |_| {
            let found = server.call("references", json!({"name": name, "all": true}));
            assert!(places(&found).contains(file), "{found}");
            std::thread::sleep(std::time::Duration::from_millis(100));
            found["backends"]
                .as_array()
                .unwrap()
                .contains(&json!("lsp"))
        };
        assert!(
            (0..1200).any(is_from_server),
            "no server answered for {file}"
        );
    }
    assert_eq!(what_ran(&project), "");
}

#[test]
fn git_data_outside_the_root_is_read_only_once_the_user_trusts_the_folder() {
    let project = Sandbox::new(&[("test_a.py", "def test_a():\n    pass\n")]);
    sh(
        &project,
        &format!("git init -q --separate-git-dir ../data && {COMMIT}"),
    );
    project.write("test_a.py", "def test_b():\n    pass\n");
    assert!(sh(&project, "ctx symbol test_b").contains("test_a.py"));
    let refusal = sh(&project, "! ctx tests 2>&1");
    let remedy = refusal
        .split_once("to allow that: ")
        .unwrap()
        .1
        .split(')')
        .next()
        .unwrap();
    assert!(sh(&project, &format!("{remedy} && ctx tests")).contains("test_a.py"));
}
