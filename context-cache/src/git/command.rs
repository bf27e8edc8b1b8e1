//! Running `git` in a repository that is not trusted.
//!
//! A repository's own configuration can name programs for Git to run: a file-system monitor, hooks,
//! filters, diff drivers, a signature checker, and a transport that fetches missing objects. Each
//! is turned off here, and only subcommands that read are allowed.

use std::env;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{OnceLock, mpsc};
use std::thread;
use std::time::Duration;

use super::{GitDirs, ownership};
use crate::programs::SearchPath;
use crate::sys;

/// A named pipe among Git's files would hold it for ever.
const TIME_LIMIT: Duration = Duration::from_secs(20);
const MAX_OUTPUT_BYTES: u64 = 256 << 20;

/// Where a process with no `PATH` looks for programs.
const DEFAULT_PATH: &str = "/usr/bin:/bin";

const SETTINGS: [&str; 17] = [
    // Should `.git` be no repository, the root's own files must not be taken for one.
    "safe.bareRepository=explicit",
    "diff.orderFile=/dev/null",
    "diff.suppressBlankEmpty=false",
    "log.follow=false",
    "log.mailmap=false",
    "core.fsmonitor=",
    "core.hooksPath=/dev/null",
    "core.alternateRefsCommand=",
    "diff.autoRefreshIndex=false",
    "diff.submodule=short",
    "status.submoduleSummary=false",
    "log.showSignature=false",
    "log.diffMerges=separate",
    "gpg.program=",
    "gpg.ssh.program=",
    "gpg.x509.program=",
    "color.ui=false",
];

/// A host that runs inside a hook inherits these, and they would change what the arguments mean.
const INHERITED_VARIABLES: [&str; 8] = [
    "GIT_LITERAL_PATHSPECS",
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_NAMESPACE",
    "GIT_CONFIG",
];

/// Git, for one worktree.
#[derive(Debug)]
pub(crate) struct Git {
    pub root: PathBuf,
    /// The folders that `git` itself may not come from.
    untrusted: Vec<PathBuf>,
    search_path: OnceLock<SearchPath>,
}

impl Git {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            untrusted: vec![root.to_owned()],
            search_path: OnceLock::new(),
        }
    }

    /// Git for a repository within this one, with the same guards. No link may lead to it.
    pub fn nested(&self, folder: &str) -> io::Result<Self> {
        let root = self.root.join(sys::native_path(folder));
        if root.canonicalize()? != root {
            return Err(io::Error::other("the folder is behind a link"));
        }
        Ok(Self {
            root,
            untrusted: self.untrusted.clone(),
            search_path: OnceLock::new(),
        })
    }

    pub fn distrust(&mut self, folders: &[PathBuf]) {
        self.untrusted.extend_from_slice(folders);
        self.search_path.take();
    }

    /// Runs a subcommand, which is the first argument, and gives its standard output.
    pub fn run(&self, arguments: &[&str]) -> io::Result<Vec<u8>> {
        let (subcommand, rest) = arguments.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let (guards, may_filter) = guards(subcommand)?;
        self.check_ownership()?;
        let mut command = self.command()?;
        // Filters apply to the worktree's files, which this comparison never reads.
        if may_filter && !arguments.starts_with(&["diff-index", "--cached"]) {
            for setting in self.filter_overrides()? {
                command.arg("-c").arg(setting);
            }
        }
        output(command.arg(subcommand).args(guards).args(rest))
    }

    /// The values of a setting, in one scope such as `--local`.
    pub fn setting(&self, scope: &str, name: &str) -> Vec<String> {
        let arguments = ["config", scope, "-z", "--get-all", name];
        let listing = self
            .command()
            .and_then(|mut git| output(git.args(arguments)));
        String::from_utf8_lossy(&listing.unwrap_or_default())
            .split_terminator('\0')
            .map(str::to_owned)
            .collect()
    }

    fn check_ownership(&self) -> io::Result<()> {
        let dirs = GitDirs::of(&self.root).ok_or_else(|| io::Error::other("not a Git worktree"))?;
        ownership::check(self, &dirs)
    }

    fn command(&self) -> io::Result<Command> {
        let search_path = self.search_path.get_or_init(|| {
            let path = env::var_os("PATH").unwrap_or_else(|| DEFAULT_PATH.into());
            SearchPath::new(self.untrusted.clone(), &path)
        });
        let missing = || io::Error::other("git is not installed outside the repository");
        let mut command = Command::new(search_path.copies_of("git").next().ok_or_else(missing)?);
        command.arg("-C").arg(&self.root).args([
            "--work-tree=.",
            "--no-pager",
            "--no-optional-locks",
        ]);
        for setting in SETTINGS {
            command.args(["-c", setting]);
        }
        for variable in INHERITED_VARIABLES {
            command.env_remove(variable);
        }
        if let Some(parent) = self.root.parent() {
            command.env("GIT_CEILING_DIRECTORIES", parent);
        }
        command
            .env("PATH", search_path.variable())
            .env("GIT_NO_LAZY_FETCH", "1")
            // For versions that do not know the variable above: no transport is allowed.
            .env("GIT_ALLOW_PROTOCOL", "")
            .env("GIT_TERMINAL_PROMPT", "0");
        Ok(command)
    }

    /// No flag turns filters off, so each one that is configured is set to nothing.
    fn filter_overrides(&self) -> io::Result<Vec<String>> {
        let names = output(
            self.command()?
                .args(["config", "--list", "--name-only", "-z"]),
        )?;
        let filters = names
            .split(|byte| *byte == 0)
            .filter(|name| name.starts_with(b"filter."));
        filters
            .map(|name| match str::from_utf8(name) {
                Ok(name) if !name.contains('=') => Ok(format!("{name}=")),
                _ => Err(io::Error::other(
                    "the repository has a filter that cannot be turned off",
                )),
            })
            .collect()
    }
}

/// The flags that make a subcommand safe, and whether it may still run a filter.
fn guards(subcommand: &str) -> io::Result<(&'static [&'static str], bool)> {
    // A submodule has a configuration of its own, so Git must not look inside one.
    const NO_SUBMODULES: &str = "--ignore-submodules=dirty";
    match subcommand {
        "rev-parse" | "rev-list" | "merge-base" | "ls-tree" => Ok((&[], false)),
        "ls-files" | "cat-file" => Ok((&[], true)),
        "status" => Ok((&[NO_SUBMODULES], true)),
        "diff" | "diff-index" | "diff-tree" | "log" | "show" => {
            Ok((&["--no-ext-diff", "--no-textconv", NO_SUBMODULES], true))
        }
        _ => Err(io::Error::other(format!(
            "git {subcommand} is not known to only read"
        ))),
    }
}

fn output(command: &mut Command) -> io::Result<Vec<u8>> {
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let result = child
        .stdout
        .take()
        .ok_or(io::ErrorKind::BrokenPipe.into())
        .and_then(read_in_time);
    if result.is_err() {
        // It may have ended already.
        let _ = child.kill();
    }
    let status = child.wait()?;
    let bytes = result?;
    match status.success() {
        true => Ok(bytes),
        false => Err(io::Error::other(format!("git failed with {status}"))),
    }
}

fn read_in_time(pipe: impl Read + Send + 'static) -> io::Result<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut bytes = Vec::new();
        let result = match pipe.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes) {
            Ok(length) if length as u64 == MAX_OUTPUT_BYTES => {
                Err(io::ErrorKind::FileTooLarge.into())
            }
            result => result.map(|_| bytes),
        };
        // Nobody listens after the time limit.
        let _ = sender.send(result);
    })?;
    receiver
        .recv_timeout(TIME_LIMIT)
        .map_err(|_| io::ErrorKind::TimedOut)?
}
