//! The user's settings, and what a repository may not decide.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::{env, fs};

use context_lsp::{Config, Servers};
use tempfile::TempDir;

use crate::project::Question::References;
use crate::project::{Project, write};

fn names(settings: &str) -> String {
    let config = match Config::parse(settings) {
        Ok(config) => config,
        Err(error) => return error.to_string(),
    };
    let servers = Servers::new(Path::new("/nowhere"), config, "".as_ref());
    let names: Vec<String> = servers
        .installations()
        .into_iter()
        .map(|s| s.name)
        .collect();
    names.join(" ")
}

fn install(program: &Path) {
    write(program, "#!/bin/sh\n");
    fs::set_permissions(program, fs::Permissions::from_mode(0o755)).expect("an own file");
}

/// The servers that count as installed for `scratch/repo`, with these folders of it on `PATH`.
fn installed(scratch: &Path, folders: &[&str], settings: &str) -> Vec<String> {
    let path = env::join_paths(folders.iter().map(|folder| scratch.join(folder)));
    let config = Config::parse(settings).expect("valid settings");
    let servers = Servers::new(&scratch.join("repo"), config, &path.expect("plain names"));
    let found = servers.installations().into_iter();
    found
        .filter(|s| s.program.is_some())
        .map(|s| s.name)
        .collect()
}

#[test]
fn the_users_servers_come_first() {
    assert_eq!(names(""), "tsc ty pyright gopls");
    assert_eq!(
        names("[[server]]\nname = 'rust-analyzer'\n[[server]]\nname = 'ty'\nenabled = false"),
        "rust-analyzer tsc pyright gopls"
    );
}

#[test]
fn mistakes_are_explained() {
    for (settings, cause) in [
        ("\nwait = 1", "line 2: unknown field `wait`"),
        ("wait_seconds = -1", "wait_seconds must be at least 0"),
        ("idle_seconds = 0", "idle_seconds must be at least 1"),
        ("hung_seconds = nan", "hung_seconds must be at least 1"),
        ("[[server]]\nenabled = false", "a [[server]] has no name"),
        (
            "[[server]]\nname = 'ty'\n[[server]]\nname = 'ty'",
            "listed twice",
        ),
        ("[[server]]\nname = 'ty'\nargs = []", "unknown field `args`"),
        ("[[server]]\nname = 'x'", "server \"x\": missing field"),
        ("[[server]]\nname = 'ty'\ncommand = []", "has no command"),
        ("[[server]]\nname = 'ty'\nlanguages = ['py']", "`python`"),
    ] {
        let message = names(settings);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_missing_server_is_told_from_an_unsupported_language() {
    let settings = "[[server]]\nname = 'scripted'\ncommand = ['SCRATCH/no']\nlanguages = ['ruby']";
    let project = Project::new(settings, &[("a.rb", "save"), ("a.php", "save")]);
    assert_eq!(
        project.ask(References, "a.rb", "save"),
        "no language server is installed (scripted)"
    );
    assert_eq!(
        project.ask(References, "a.php", "save"),
        "no language server is configured"
    );
}

#[test]
fn no_program_comes_from_the_repository() {
    let scratch = TempDir::new().unwrap();
    let scratch = scratch.path();
    install(&scratch.join("repo/.venv/bin/ty"));
    install(&scratch.join("bin/gopls"));
    symlink(scratch.join("repo/.venv/bin/ty"), scratch.join("bin/ty")).unwrap();
    symlink(scratch.join("bin"), scratch.join("repo/tools")).unwrap();

    assert_eq!(
        installed(scratch, &["repo/.venv/bin", "bin"], ""),
        ["gopls"]
    );
    assert!(installed(scratch, &["repo/tools"], "").is_empty());
    assert_eq!(installed(scratch, &["repo/../bin"], ""), ["gopls"]);
    let program = scratch.join("repo/.venv/bin/ty");
    let settings = format!("[[server]]\nname = 'ty'\ncommand = [{program:?}]");
    assert!(installed(scratch, &[], &settings).is_empty());
}

#[test]
fn no_settings_come_from_the_repository() {
    let root = TempDir::new().unwrap();
    let file = root.path().join("servers.toml");
    assert!(Config::load(&file, root.path()).is_ok());
    write(&file, "");
    let error = Config::load(&file, root.path()).unwrap_err().to_string();
    assert!(error.contains("is inside the repository"), "{error}");
}

#[test]
fn a_typescript_without_a_server_is_not_installed() {
    let scratch = TempDir::new().unwrap();
    let manifest = scratch.path().join("typescript/package.json");
    install(&scratch.path().join("typescript/bin/tsc"));
    write(&manifest, r#"{"version": "5.9.3"}"#);
    assert!(installed(scratch.path(), &["typescript/bin"], "").is_empty());
    write(&manifest, r#"{"version": "7.0.0"}"#);
    assert_eq!(installed(scratch.path(), &["typescript/bin"], ""), ["tsc"]);
}
