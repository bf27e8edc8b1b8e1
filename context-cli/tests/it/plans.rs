//! The printed commands of a plan really run, and language servers end with `ctx`.

use std::io::Write;
use std::time::{Duration, Instant};

use crate::harness::Sandbox;

const COMMIT: &str =
    "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a";

/// The shell line under a heading of the text form.
fn command<'a>(plan: &'a str, tier: &str) -> &'a str {
    let mut lines = plan
        .lines()
        .skip_while(|line| !(line.starts_with("Run ") && line.contains(tier)));
    lines
        .nth(1)
        .unwrap_or_else(|| panic!("no {tier} command in:\n{plan}"))
}

/// Breaks the first file, whose test is `adds_up`. Only the last tier may run `unrelated_case`.
fn check(files: &[(&str, &str)]) {
    let sandbox = Sandbox::new(files);
    assert_eq!(sandbox.run(COMMIT).status, Some(0));
    let (source, text) = files[0];
    sandbox.write(source, &text.replace("a + b", "a - b"));
    let plan = sandbox.run("ctx tests").stdout;
    let run = |tier| {
        let line = command(&plan, tier);
        sandbox.run(&format!("export CARGO_TARGET_DIR=\"$CTX_CACHE_DIR/target\" PYTEST_ADDOPTS='-v -p no:cacheprovider' PYTHONDONTWRITEBYTECODE=1; {line}"))
    };
    let broken = run("targeted");
    assert!(
        broken.status != Some(0) && broken.stdout.contains("adds_up"),
        "{plan}{broken:?}"
    );
    assert!(
        !broken.stdout.contains("unrelated_case"),
        "{plan}{broken:?}"
    );

    sandbox.write(source, &format!("{text}\n"));
    for tier in ["targeted", "packages", "everything"] {
        let outcome = run(tier);
        assert!(
            outcome.status == Some(0) && outcome.stdout.contains("adds_up"),
            "{plan}{outcome:?}"
        );
        assert_eq!(
            outcome.stdout.contains("unrelated_case"),
            tier != "targeted",
            "{outcome:?}"
        );
    }
}

#[test]
#[ignore = "needs pytest"]
fn pytest_commands_run() {
    check(&[
        ("my app/maths.py", "def add(a, b):\n    return a + b\n"),
        ("my app/pytest.ini", "[pytest]\npythonpath = .\n"),
        (
            "my app/-it's $HOME/test_sums.py",
            "from maths import add\ndef test_adds_up():\n    assert add(1, 2) == 3\n",
        ),
        (
            "my app/test_rest.py",
            "def test_unrelated_case():\n    assert True\n",
        ),
    ]);
}

#[test]
#[ignore = "needs Node.js"]
fn node_commands_run() {
    let start = "import test from 'node:test';\nimport assert from 'node:assert';\n";
    check(&[
        (
            "web/maths.mjs",
            "export function add(a, b) { return a + b; }\n",
        ),
        ("web/package.json", r#"{"name": "web"}"#),
        (
            "web/it's; a.test.mjs",
            &format!(
                "{start}import {{ add }} from './maths.mjs';\ntest('adds_up', () => assert.equal(add(1, 2), 3));\n"
            ),
        ),
        (
            "web/rest.test.mjs",
            &format!("{start}test('unrelated_case', () => assert.ok(true));\n"),
        ),
    ]);
}

#[test]
fn cargo_commands_run() {
    check(&[
        ("src/maths.rs", "pub fn add(a: u8, b: u8) -> u8 { a + b }\n"),
        (
            "src/order.rs",
            "#[test]\nfn adds_up() { assert_eq!(crate::maths::add(3, 2), 5); }\n",
        ),
        (
            "src/lib.rs",
            "pub mod maths;\nmod order;\n#[test]\nfn unrelated_case() {}\n",
        ),
        (
            "Cargo.toml",
            "[package]\nname = 'sums'\nedition = '2021'\n[lib]\ndoctest = false\n[workspace]\n",
        ),
    ]);
}

#[test]
fn a_report_is_imported_and_a_diagram_drawn() {
    let sandbox = Sandbox::new(&[
        ("a.py", "import b\n"),
        ("b.py", "def f():\n    pass\n"),
        ("test_c.py", ""),
    ]);
    let import = sandbox.run_with_input("ctx import - --test test_c.py", "SF:b.py\nDA:2,1\n");
    assert_eq!(
        import.stdout,
        "LCOV: coverage of 1 source file by 1 test file.\nKept in the cache. Import again if that is cleared.\n"
    );
    assert!(
        sandbox
            .run("ctx tests f")
            .stdout
            .contains("test_c.py  [covers f]")
    );
    assert!(
        sandbox
            .run("ctx graph b.py --format dot")
            .stdout
            .contains("n1 -> n0")
    );
    assert!(
        sandbox
            .run("ctx tests")
            .stderr
            .contains("name the changed files")
    );
}

#[test]
#[ignore = "needs a language server"]
fn only_a_long_lived_ctx_starts_a_server_and_killing_it_leaves_no_child() {
    let sandbox = Sandbox::new(&[("a.rb", "def save; end\n")]);
    let server = "[[server]]\nname = 'stuck'\nlanguages = ['ruby']\n\
        command = ['sh', '-c', 'sleep 120 & echo $$ $! > \"$CTX_CONFIG_DIR/ids\"; wait']";
    sandbox.write("../config/servers.toml", server);
    let environment = "export CTX_LSP=auto CTX_CONFIG_DIR=\"${PWD%/*}/config\"";
    let ids = || {
        sandbox
            .run("cat ../config/ids")
            .stdout
            .trim()
            .replace(' ', ",")
    };
    let running = || {
        sandbox
            .run(&format!("ps -o stat= -p {} | grep -vc Z", ids()))
            .stdout
    };
    let eventually = |condition: &dyn Fn() -> bool| {
        let start = Instant::now();
        while !condition() {
            assert!(start.elapsed() < Duration::from_secs(60), "never happened");
            std::thread::sleep(Duration::from_millis(20));
        }
    };
    assert_eq!(
        sandbox
            .run(&format!("{environment}; ctx references save"))
            .status,
        Some(0)
    );
    assert_eq!(ids(), "");

    let mut ctx = sandbox
        .command(&format!("{environment}; exec ctx serve"))
        .spawn()
        .unwrap();
    let request =
        r#"{"jsonrpc": "2.0", "id": 1, "method": "references", "params": {"name": "save"}}"#;
    writeln!(ctx.stdin.as_ref().unwrap(), "{request}").unwrap();
    eventually(&|| running() == "2\n");
    ctx.kill().unwrap();
    ctx.wait().unwrap();
    eventually(&|| running() == "0\n");
}
