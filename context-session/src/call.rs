//! A call to one of a host's tools, in terms that fit any harness.

use std::fmt;
use std::path::Path;

use context_core::internal::shell::{Activity, Lines, Read};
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
    /// Source from any number of files, as a brief or a read of several targets gives.
    #[non_exhaustive]
    Reads {
        /// The files that it shows or points to, absolute or relative to the root.
        paths: Vec<String>,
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

    /// A result with source from these files.
    pub fn reads(paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let paths = paths.into_iter().map(Into::into).collect();
        Self::Reads { paths }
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

/// What a call did, with its files named from `root` where they are inside it.
pub fn activity(call: &Call, root: &Path) -> Activity {
    let mut activity = Activity::default();
    let read = |path: &String, lines| Read {
        path: path.clone(),
        lines,
    };
    match call {
        Call::Search { .. } => activity.searches = 1,
        Call::Read { path, lines } => {
            let lines = lines.map_or(Lines::All, |(first, last)| Lines::Range(first, last));
            activity.reads.push(read(path, lines));
        }
        Call::Reads { paths } => {
            activity.has_other_source = paths.is_empty();
            activity.reads = paths.iter().map(|path| read(path, Lines::Some)).collect();
        }
        Call::Edit { path } => activity.edits.push(path.clone()),
        Call::Command { command, failed } => {
            activity = Activity::of_script(command);
            // The status of a longer script is that of its last part alone.
            if *failed
                && activity.reads.len() == 1
                && activity.searches == 0
                && activity.runs.is_empty()
            {
                activity.reads.clear();
            }
        }
        Call::Plan | Call::Other { .. } => {}
    }
    let read = activity.reads.iter_mut().map(|read| &mut read.path);
    for path in read.chain(&mut activity.edits) {
        let inside = Path::new(path).strip_prefix(root).ok();
        let inside = inside.and_then(Path::to_str).unwrap_or(path);
        *path = crate::shortened(inside.trim_start_matches("./"));
    }
    activity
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
            Self::Reads { paths } => write!(f, "read {}", paths.join(" ")),
            Self::Edit { path } => write!(f, "edit {path}"),
            Self::Command { command, .. } => f.write_str(command),
            Self::Plan => f.write_str("plan"),
            Self::Other { name } => f.write_str(name),
        }
    }
}
