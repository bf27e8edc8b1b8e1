//! Dependencies in the user's package caches, which lie outside the root.

use crate::harness::Sandbox;

const HOME: &str = "export HOME=\"$PWD/../home\"; unset CARGO_HOME GOPATH GOMODCACHE CONDA_PREFIX; \
    export VIRTUAL_ENV=\"$HOME/env\";";

const LOCK: &str = r#"
[[package]]
name = "app"
version = "0.1.0"
dependencies = ["tiny-json 1.0.0"]
[[package]]
name = "tiny-json"
version = "1.0.0"
source = "registry+https://example.com/index"
[[package]]
name = "tiny-json"
version = "2.0.0"
source = "registry+https://example.com/index"
"#;

fn project() -> Sandbox {
    let sandbox = Sandbox::new(&[
        (
            "Cargo.toml",
            "[package]\nname = 'app'\n[dependencies]\njson = { package = 'tiny-json', version = '1' }\n",
        ),
        ("Cargo.lock", LOCK),
        (
            "src/main.rs",
            "use json::Pretty;\nfn main() { json::parse(\"\"); 1.pretty(); }\n",
        ),
        (
            "go.mod",
            "module app\nrequire (\n\texample.com/Big/log/v2 v2.1.0\n\texample.com/gone v1.0.0\n)\n",
        ),
        (
            "main.go",
            "package main\nimport \"example.com/Big/log/v2\"\nfunc main() { log.New() }\n",
        ),
        ("tool.py", "import kit\n"),
    ]);
    for version in ["1.0.0", "2.0.0"] {
        let folder = format!("../home/.cargo/registry/src/main/tiny-json-{version}");
        sandbox.write(
            &format!("{folder}/Cargo.toml"),
            &format!("[package]\nversion = '{version}'\n"),
        );
        sandbox.write(
            &format!("{folder}/src/lib.rs"),
            "mod read;\npub use read::parse;\npub trait Pretty { fn pretty(&self); }\n",
        );
        sandbox.write(
            &format!("{folder}/src/read.rs"),
            "/// Reads JSON.\npub fn parse(text: &str) {}\n",
        );
    }
    sandbox.write("../home/.cargo/credentials.toml", "secret\n");
    let log = "package log\ntype Logger struct{}\nfunc New() *Logger { return nil }\nfunc (l *Logger) Info(text string) {}\n";
    sandbox.write(
        "../home/go/pkg/mod/example.com/!big/log/v2@v2.1.0/log.go",
        log,
    );
    sandbox.write(
        "../home/env/lib/python3.13/site-packages/kit.py",
        "def start(port): ...\n",
    );
    sandbox
}

#[test]
fn the_locked_version_is_read_from_each_cache() {
    let sandbox = project();
    let ask = |arguments: &str| sandbox.run(&format!("{HOME} ctx {arguments}")).stdout;
    for (arguments, expected) in [
        (
            "symbol pretty",
            "fn pretty(&self)  [tiny-json 1.0.0; inferred]",
        ),
        (
            "symbol json::parse",
            "pub fn parse(text: &str)  [tiny-json 1.0.0]",
        ),
        (
            "read '~cargo/main/tiny-json-1.0.0/src/read.rs:1'",
            "/// Reads JSON.",
        ),
        (
            "symbol log.Logger.Info",
            "Info(text string)  [example.com/Big/log/v2 v2.1.0]",
        ),
        (
            "symbol gone.Call",
            "example.com/gone v1.0.0 is not installed here. To get it: go mod download",
        ),
        ("symbol kit.start", "~python/kit.py:1  def start(port)"),
    ] {
        let text = ask(arguments);
        assert!(text.contains(expected), "{arguments}: {text}");
    }
}

#[test]
fn the_caches_can_be_turned_off() {
    let sandbox = project();
    let off =
        |arguments: &str| sandbox.run(&format!("{HOME} CTX_PACKAGE_CACHES=off ctx {arguments}"));
    assert!(
        off("symbol json::parse")
            .stdout
            .contains("package caches is turned off")
    );
    assert_eq!(off("read '~python/kit.py'").status, Some(2));
    let wrong = sandbox.run("CTX_PACKAGE_CACHES=no ctx symbol main");
    assert!(wrong.stderr.contains("on or off"), "{wrong:?}");
}

#[test]
fn nothing_in_a_repository_or_a_path_leads_out_of_a_cache() {
    let sandbox = project();
    sandbox.write(
        "../home/private/log.go",
        "package log\nfunc New(secret int) {}\n",
    );
    for manifest in [
        "module app\nrequire example.com/Big/log/v2 v2.1.0/../../../../../../../private\n",
        "module app\nrequire example.com/Big/log/v2 v2.1.0\nreplace example.com/Big/log/v2 => ../home/private\n",
    ] {
        sandbox.write("go.mod", manifest);
        let outcome = sandbox.run(&format!("{HOME} ctx symbol log.New"));
        assert_eq!(outcome.status, Some(1), "{outcome:?}");
    }
    let outcome = sandbox.run(&format!("{HOME} ctx read '~cargo/../../credentials.toml'"));
    assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(2), ""));
}
