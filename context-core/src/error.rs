//! Why a query could not be answered.

use std::io;
use std::path::PathBuf;

use serde::Serialize;

/// The result of a call into the engine.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a query could not be answered. Each message names the cause and the remedy.
///
/// Finding nothing is not an error, and neither is an unreadable file or a missed deadline: those
/// show in the bundle's [`Status`](crate::Status).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each field is explained by its message")]
pub enum Error {
    /// The folder to open is missing, unreadable or not a folder.
    #[error("cannot open {}: {source}; give the path of a readable folder", path.display())]
    Root { path: PathBuf, source: io::Error },

    /// The question, name or pattern is blank.
    #[error("the question is empty; give a name, a path, a quoted string or some words")]
    EmptyQuestion,

    /// A regex does not compile.
    #[error("invalid regex: {cause}\nescape the special characters, or search for a literal (-F)")]
    InvalidRegex { cause: String },

    /// A path leads out of the repository, by `..` or through a link.
    #[error("{path} is outside the root; give a path inside it, or open another root")]
    OutsideRoot { path: String },

    /// No file or folder has this path.
    #[error("no such file: {path}; {remedy}")]
    NoSuchFile { path: String, remedy: String },

    /// A range starts after the file's last line.
    #[error("{path} ends at line {lines}, before line {start}; ask for a range within it")]
    RangePastEnd {
        path: String,
        start: u32,
        lines: u32,
    },

    /// Some other part of the request is wrong or over a limit.
    #[error("{cause}; {remedy}")]
    InvalidInput { cause: String, remedy: String },

    /// A file that the request names could not be read or written.
    #[error("cannot access {path}: {source}; check that it exists and its permissions")]
    Io { path: String, source: io::Error },

    /// The caller cancelled the query.
    #[error("the query was cancelled")]
    Cancelled,

    /// The host or its user has not set up what the call needs, such as a session or a corpus.
    #[error("{cause}; {remedy}")]
    Setup { cause: String, remedy: String },

    /// A session or stored output is damaged, has expired or is from a newer release.
    #[error("{cause}; {remedy}")]
    Store { cause: String, remedy: String },
}

/// Who can mend an [`Error`](enum@Error).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// The call itself is wrong. If a model made it, show the model the message.
    Request,
    /// The host's set-up is wrong, and no other call of the model's would do better.
    Host,
    /// Stored data cannot be used. The user may restore or delete it.
    Store,
    /// The system refused to read or write a file.
    Io,
    /// The caller cancelled the call.
    Cancelled,
}

impl Error {
    /// Who can mend it.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::EmptyQuestion
            | Self::InvalidRegex { .. }
            | Self::OutsideRoot { .. }
            | Self::NoSuchFile { .. }
            | Self::RangePastEnd { .. }
            | Self::InvalidInput { .. } => ErrorKind::Request,
            Self::Root { .. } | Self::Setup { .. } => ErrorKind::Host,
            Self::Store { .. } => ErrorKind::Store,
            Self::Io { .. } => ErrorKind::Io,
            Self::Cancelled => ErrorKind::Cancelled,
        }
    }

    /// An [`Error::Setup`].
    #[doc(hidden)]
    pub fn setup(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::Setup {
            cause: cause.into(),
            remedy: remedy.into(),
        }
    }

    /// An [`Error::Store`].
    #[doc(hidden)]
    pub fn store(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::Store {
            cause: cause.into(),
            remedy: remedy.into(),
        }
    }

    /// An [`Error::InvalidInput`].
    #[doc(hidden)]
    pub fn invalid(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::InvalidInput {
            cause: cause.into(),
            remedy: remedy.into(),
        }
    }
}
