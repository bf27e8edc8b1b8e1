//! Making the commands that an answer suggests open the roots that the answer came from.

use std::path::PathBuf;

use context_core::Error;
use context_core::internal::{Printable, shell_quote};

/// The commands of `ctx` whose result depends on the roots.
const COMMANDS: [&str; 14] = [
    "ask",
    "embeddings",
    "find",
    "graph",
    "index",
    "locate",
    "read",
    "recall",
    "references",
    "search",
    "session",
    "symbol",
    "tests",
    "trace",
];

/// The flags that open an engine's roots. A single root needs none, being the current folder's.
#[derive(Debug, Default)]
pub(crate) struct Hints {
    flags: String,
}

impl Hints {
    pub(super) fn for_dirs(dirs: &[PathBuf]) -> Self {
        let flags = dirs
            .iter()
            .map(|dir| flag("--root", &dir.to_string_lossy()));
        Self {
            flags: flags.collect(),
        }
    }

    pub(crate) fn for_workspace(name: &str) -> Self {
        Self {
            flags: flag("--workspace", name),
        }
    }

    /// A command, with the flags.
    pub(crate) fn command(&self, command: &str) -> String {
        match command.strip_prefix("ctx ") {
            Some(rest) => format!("ctx {}{rest}", self.flags),
            None => command.to_owned(),
        }
    }

    /// A sentence, with the flags in each command that it names.
    pub(crate) fn sentence(&self, sentence: &str) -> String {
        let mut result = String::new();
        for word_and_rest in sentence.split_inclusive("ctx ") {
            let word = word_and_rest.split(|it: char| !it.is_alphabetic()).next();
            if !result.is_empty() && word.is_some_and(|word| COMMANDS.contains(&word)) {
                result += &self.flags;
            }
            result += word_and_rest;
        }
        result
    }

    /// An error, with the flags in any command that its remedy names.
    pub(crate) fn error(&self, mut error: Error) -> Error {
        if let Error::NoSuchFile { remedy, .. } | Error::InvalidInput { remedy, .. } = &mut error {
            *remedy = self.sentence(remedy);
        }
        error
    }
}

fn flag(name: &str, value: &str) -> String {
    // A value that looks like a flag must be joined to its own.
    let separator = if value.starts_with('-') { '=' } else { ' ' };
    format!("{name}{separator}{} ", Printable(&shell_quote(value)))
}
