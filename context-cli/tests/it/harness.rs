//! Runs `ctx` in a scratch project, with stores of its own.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs, iter};

use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_ctx");

pub struct Sandbox(TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        fs::create_dir(sandbox.root()).unwrap();
        files
            .iter()
            .for_each(|(path, text)| sandbox.write(path, text));
        sandbox
    }

    pub fn root(&self) -> PathBuf {
        self.0.path().join("project")
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// A shell command line, with `ctx` on its path and all three streams piped.
    pub fn command(&self, line: &str) -> Command {
        let inherited = env::var_os("PATH").unwrap();
        let folders = iter::once(PathBuf::from(BINARY).with_file_name(""))
            .chain(env::split_paths(&inherited));
        let mut command = Command::new("sh");
        command.args(["-c", line]).current_dir(self.root());
        command
            .env("PATH", env::join_paths(folders).unwrap())
            .env("CTX_LSP", "off");
        command.env("CTX_CACHE_DIR", self.0.path().join("cache"));
        command
            .env("CTX_STATE_DIR", self.0.path().join("state"))
            .env_remove("CTX_SESSION")
            .env_remove("CLAUDE_PROJECT_DIR");
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        self.run_with_input(line, "")
    }

    pub fn run_with_input(&self, line: &str, input: &str) -> Outcome {
        let mut child = self.command(line).spawn().unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

/// A shell command that fails if it allocates more than this many MiB, where that can be enforced.
pub fn capped(mebibytes: u32, command: &str) -> String {
    match cfg!(target_os = "linux") {
        true => format!("(ulimit -d {}; {command})", mebibytes * 1024),
        false => command.to_owned(),
    }
}

/// Whether text holds nothing that could drive a terminal.
pub fn is_inert(text: &str) -> bool {
    !text.contains(|it: char| it.is_control() && !matches!(it, '\n' | '\t'))
}
