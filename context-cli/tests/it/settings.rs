//! The user's settings: the files of the first release still open, and mistakes are explained.

use crate::harness::Sandbox;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/settings");

#[test]
fn the_samples_of_the_first_release_open() {
    let project = Sandbox::new(&[("web/a.rb", "needle\n"), ("api/b.rb", "needle\n")]);
    let run = |line: &str| {
        let outcome = project.run(&format!("HOME=$PWD CTX_CONFIG_DIR='{SAMPLES}' {line}"));
        outcome.stdout + &outcome.stderr
    };
    assert_eq!(
        run("ctx --workspace shop search --all -l needle"),
        "web/a.rb\napi/b.rb\n"
    );
    let report = run("CTX_LSP=auto ctx doctor");
    assert!(report.contains("sample-server"), "{report}");
    // Every corpus is set up before one is picked, and none is contacted.
    let refusal = run("SAMPLE_PASSWORD=x ctx corpus push --corpus absent");
    assert!(
        refusal.contains("no OpenSearch corpus is named absent"),
        "{refusal}"
    );
}

#[test]
fn a_mistake_is_named_with_its_place() {
    const ZOEKT: &str = "[[corpus]]\nkind = 'zoekt'\nurls = ['http://127.0.0.1']\n";
    let corpus = |more: &str| ("corpora", format!("{ZOEKT}{more}"), "corpus push");
    let workspace = |text: &str| ("workspaces", text.to_owned(), "--workspace shop find a");
    let servers = |text: &str| ("servers", text.to_owned(), "serve");
    for ((file, text, command), cause) in [
        (corpus("url = 'x'"), "corpora.toml:4: unknown field `url`"),
        (
            corpus("escalate = 'hunter2'"),
            "corpora.toml:4: expected a boolean",
        ),
        (
            corpus("timeout_seconds = 0"),
            "corpora.toml:4: expected a nonzero",
        ),
        (
            corpus("user = 'hunter2"),
            "corpora.toml:4: invalid literal string",
        ),
        (
            corpus("[[corpus]]\nurls = []"),
            "corpora.toml:4: missing field `kind`",
        ),
        (corpus("index = 'code'"), "has no index"),
        (corpus("ca_file = 'absent.pem'"), "config/absent.pem"),
        (corpus(ZOEKT), "two corpora are both named zoekt"),
        (
            workspace("\u{feff}\r\nshop = 'web'\r\n"),
            "workspaces.toml:2: expected a sequence",
        ),
        (workspace("shop = []"), "the workspace shop has no folder"),
        (workspace("shop = ['/absent']"), "cannot open /absent"),
        (
            servers("\u{feff}\r\nwait = 1\r\n"),
            "servers.toml: line 2: unknown field `wait`",
        ),
    ] {
        let project = Sandbox::new(&[(&format!("../config/{file}.toml"), &text)]);
        let outcome = project.run(&format!(
            "CTX_LSP=auto CTX_CONFIG_DIR=../config ctx {command}"
        ));
        assert_eq!(outcome.status, Some(2), "{outcome:?}");
        assert!(outcome.stderr.contains(cause), "{outcome:?}");
        assert!(!outcome.stderr.contains("hunter2"), "{outcome:?}");
    }
}

#[test]
fn a_relative_configuration_home_does_not_make_the_repository_one() {
    let project = Sandbox::new(&[("ctx/workspaces.toml", "shop = ['.']")]);
    let line = "HOME=$PWD XDG_CONFIG_HOME=. CTX_CONFIG_DIR= ctx --workspace shop find a";
    assert!(project.run(line).stderr.contains("no workspace named shop"));
}
