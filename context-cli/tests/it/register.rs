//! `ctx setup`, in a scratch home.

use std::fs;

use serde_json::Value;

use crate::harness::{Outcome, Sandbox};

const SETTINGS: &str = ".claude/settings.json";
const SERVERS: &str = ".claude.json";
const CONFIG: &str = ".codex/config.toml";

const USERS_SETTINGS: &str = r#"{
    "theme": "dark",
    "big": 12345678901234567890123,
    "hooks": {
        "PostToolUse": [
            { "matcher": "Edit", "hooks": [{ "type": "command", "command": "fmt ctx hook" }] }
        ]
    },
    "permissions": { "deny": ["Bash(rm *)"] }
}
"#;
const USERS_CONFIG: &str =
    "# Mine.\nmodel = 'large'\n\n[mcp_servers.docs]\ncommand = 'docs' # Too.\n";

/// The project's folder stands in for the home.
fn setup(home: &Sandbox, arguments: &str) -> Outcome {
    home.run(&format!(
        "env -i HOME=\"$PWD\" \"$(command -v ctx)\" setup {arguments}"
    ))
}

fn read(home: &Sandbox, path: &str) -> String {
    fs::read_to_string(home.root().join(path)).unwrap()
}

fn json(home: &Sandbox, path: &str) -> Value {
    serde_json::from_str(read(home, path).trim_start_matches('\u{feff}')).unwrap()
}

#[test]
fn it_can_be_repeated_and_undone_to_the_byte() {
    let as_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for (host, path, clean) in [
        ("claude", SETTINGS, USERS_SETTINGS),
        ("claude", SERVERS, "{\n  \"startups\": 3\n}\n"),
        ("codex", ".codex/hooks.json", USERS_SETTINGS),
        ("codex", CONFIG, USERS_CONFIG),
    ] {
        for original in [clean.to_owned(), as_on_windows(clean)] {
            let home = Sandbox::new(&[(path, &original)]);
            let shown = setup(&home, host).stdout;
            assert!(
                shown.contains(path) && shown.contains("+ hook UserPromptSubmit"),
                "{shown}"
            );
            let registered = read(&home, path);
            assert_ne!(registered, original);
            assert_eq!(setup(&home, host).stdout, "Nothing needs to change.\n");
            assert_eq!(read(&home, path), registered);
            let shown = setup(&home, &format!("{host} --remove")).stdout;
            assert!(shown.contains("- MCP server ctx"), "{shown}");
            assert_eq!(read(&home, path), original);
        }
    }
}

#[test]
fn a_file_that_cannot_be_used_leaves_every_file_alone() {
    for (host, path, text) in [
        ("claude", SETTINGS, "{\"theme\": \"dark\",}"),
        ("claude", SETTINGS, "[]"),
        ("claude", SETTINGS, "{\"hooks\": 1}"),
        ("claude", SETTINGS, "{\"hooks\": {\"SessionStart\": {}}}"),
        ("codex", CONFIG, "model = "),
        ("codex", CONFIG, "mcp_servers = 1"),
    ] {
        let home = Sandbox::new(&[(path, text)]);
        let outcome = setup(&home, host);
        assert_eq!(outcome.status, Some(2), "{outcome:?}");
        assert!(outcome.stderr.contains(path) && outcome.stderr.contains("Nothing was changed"));
        assert_eq!(home.run("find . -type f").stdout, format!("./{path}\n"));
        assert_eq!(read(&home, path), text);
    }
}

#[test]
fn a_dry_run_and_a_needless_removal_write_nothing() {
    let home = Sandbox::new(&[]);
    assert!(
        setup(&home, "codex --dry-run")
            .stdout
            .contains("+ MCP server ctx")
    );
    assert_eq!(setup(&home, "claude --remove").status, Some(0));
    assert_eq!(home.run("ls -A").stdout, "");
}

#[test]
fn commands_are_rewritten_only_while_that_is_asked_for() {
    let home = Sandbox::new(&[]);
    setup(&home, "claude --rewrite-commands");
    assert_eq!(
        json(&home, SETTINGS)["hooks"]["PreToolUse"][0]["matcher"],
        "Bash"
    );
    assert!(setup(&home, "claude").stdout.contains("- hook PreToolUse"));
    assert!(json(&home, SETTINGS)["hooks"]["PreToolUse"].is_null());
    assert_eq!(setup(&home, "codex --rewrite-commands").status, Some(2));
}

#[test]
fn a_moved_binary_keeps_the_users_options_and_a_wrapper_is_left_alone() {
    let entry = |program| {
        format!(r#"{{"mcpServers": {{"ctx": {{"command": "{program}", "args": ["mcp", "-x"]}}}}}}"#)
    };
    let home = Sandbox::new(&[(SERVERS, &entry("/old/ctx"))]);
    setup(&home, "claude");
    assert_eq!(read(&home, SERVERS), entry(env!("CARGO_BIN_EXE_ctx")));

    home.write(SERVERS, &entry("wrapper"));
    setup(&home, "claude");
    setup(&home, "claude --remove");
    assert_eq!(read(&home, SERVERS), entry("wrapper"));
}

#[test]
fn a_linked_file_stays_linked_and_keeps_its_mode() {
    let home = Sandbox::new(&[("dotfiles/claude.json", "{}")]);
    home.run("chmod 640 dotfiles/claude.json; ln -s dotfiles/claude.json .claude.json");
    setup(&home, "claude");
    assert!(home.root().join(SERVERS).is_symlink());
    assert!(read(&home, "dotfiles/claude.json").contains("mcpServers"));
    assert!(
        home.run("ls -l dotfiles/claude.json")
            .stdout
            .starts_with("-rw-r-----")
    );
}
