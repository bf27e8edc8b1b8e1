//! A call to one of a host's tools, in terms that fit any harness.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a tool was asked to do. Make one with the constructor of the same name.
#[derive(Clone, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
#[serde(tag = "tool", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Call {
    /// A search of any kind.
    #[non_exhaustive]
    Search {
        /// What was sought.
        query: String,
    },
    /// A read of one file.
    #[non_exhaustive]
    Read {
        /// The file, absolute or relative to the root.
        path: String,
        /// The first and last line, unless it was the whole file.
        lines: Option<(u32, u32)>,
    },
    /// A change to one file.
    #[non_exhaustive]
    Edit {
        /// The file, absolute or relative to the root.
        path: String,
    },
    /// A command that was run.
    #[non_exhaustive]
    Command {
        /// Its text.
        command: String,
        /// Whether its exit status was not zero.
        failed: bool,
    },
    /// The agent's plan or list of tasks, which is never pruned.
    Plan,
    /// Any other tool.
    #[non_exhaustive]
    Other {
        /// The tool's name.
        name: String,
    },
}

impl Call {
    /// A search for `query`.
    pub fn search(query: impl Into<String>) -> Self {
        let query = query.into();
        Self::Search { query }
    }

    /// A read of these lines of a file, or with `None` of all of it.
    pub fn read(path: impl Into<String>, lines: Option<(u32, u32)>) -> Self {
        let path = path.into();
        Self::Read { path, lines }
    }

    /// A change to a file.
    pub fn edit(path: impl Into<String>) -> Self {
        Self::Edit { path: path.into() }
    }

    /// A command, and whether it failed.
    pub fn command(command: impl Into<String>, failed: bool) -> Self {
        let command = command.into();
        Self::Command { command, failed }
    }

    /// A call to any other tool.
    pub fn other(name: impl Into<String>) -> Self {
        Self::Other { name: name.into() }
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Search { query } => write!(f, "search {query}"),
            Self::Read { path, lines: None } => write!(f, "read {path}"),
            Self::Read {
                path,
                lines: Some((start, end)),
            } => write!(f, "read {path}:{start}-{end}"),
            Self::Edit { path } => write!(f, "edit {path}"),
            Self::Command { command, .. } => f.write_str(command),
            Self::Plan => f.write_str("plan"),
            Self::Other { name } => f.write_str(name),
        }
    }
}
