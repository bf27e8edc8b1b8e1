//! The commands that an answer suggests, and following them.
//!
//! A hint is a [`Query`] until the moment that it is printed, so no stage edits one as text.

use std::path::PathBuf;

use context_core::internal::{CommandLine, Operation};
use context_core::{Error, Omission, Query, Result};

use crate::findings::Omitted;

/// The commands of `ctx` that are no queries, to tell them from words that follow `ctx` by chance.
const OTHER_COMMANDS: [&str; 17] = [
    "completions",
    "corpus",
    "dev",
    "doctor",
    "embeddings",
    "help",
    "hook",
    "import",
    "index",
    "mcp",
    "recall",
    "reduce",
    "run",
    "serve",
    "session",
    "setup",
    "tools",
];

/// Prints hints so that, in a shell, they open the roots that the answer came from.
#[derive(Debug, Default, Hash)]
pub(crate) struct Hints {
    /// `--root` or `--workspace`, and its values. A single root needs none, being the current folder's.
    flag: &'static str,
    values: Vec<String>,
}

impl Hints {
    pub(crate) fn for_dirs(dirs: &[PathBuf]) -> Self {
        let values = dirs.iter().map(|dir| dir.to_string_lossy().into_owned());
        Self {
            flag: "--root",
            values: values.collect(),
        }
    }

    pub(crate) fn for_workspace(name: &str) -> Self {
        Self {
            flag: "--workspace",
            values: vec![name.to_owned()],
        }
    }

    pub(crate) fn command(&self, line: CommandLine) -> String {
        line.roots(self.flag, &self.values).to_string()
    }

    pub(crate) fn query(&self, query: &Query) -> String {
        if query.operation().takes_prose() {
            self.command(query.command_line().without_long_operand())
        } else {
            self.command(query.command_line())
        }
    }

    pub(crate) fn omission(&self, omitted: Omitted) -> Omission {
        let command = self.query(&omitted.query);
        Omission::new(
            omitted.section,
            omitted.count,
            omitted.what,
            omitted.query,
            command,
        )
    }
}

/// The query that a question stands for: the hint that it quotes, or else itself.
pub(crate) fn follow(query: &Query) -> Result<Query> {
    let hinted = match query.operation() {
        Operation::Ask(text) => query_in(text)?,
        _ => None,
    };
    Ok(hinted.map_or_else(|| query.clone(), |it| it.with_defaults_from(query)))
}

/// The query of a hint, or `None` for text that is no command.
pub(crate) fn query_in(text: &str) -> Result<Option<Query>> {
    let Some(mut line) = CommandLine::parse(text) else {
        return Ok(None);
    };
    match Query::from_command_line(&mut line)? {
        Some(_) if line.needs_standard_input() => Err(Error::invalid(
            "the hint has - in place of a long text",
            "put that text there, in single quotes",
        )),
        Some(query) => line.check_all_taken().map(|()| Some(query)),
        None if OTHER_COMMANDS.contains(&line.name.as_str()) => Err(Error::invalid(
            "that command is not a question",
            "run it in a shell, or put it in double quotes to search for its text",
        )),
        None => Ok(None),
    }
}
