//! How a command ended.

use std::fmt;
use std::process::ExitStatus;

/// How a command ended. This alone decides whether it passed, whatever it printed.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Exit {
    /// It exited with this status.
    Code(i32),
    /// This signal killed it.
    Signal(i32),
    /// The caller stopped it, so its output is unfinished.
    Cancelled,
}

impl Exit {
    /// Whether the command passed.
    pub fn passed(self) -> bool {
        self == Self::Code(0)
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(code) => write!(f, "exit {code}"),
            Self::Signal(signal) => write!(f, "killed by signal {signal}"),
            Self::Cancelled => f.write_str("cancelled"),
        }
    }
}

/// A process that ended with neither a status nor a signal counts as cancelled.
impl From<ExitStatus> for Exit {
    fn from(status: ExitStatus) -> Self {
        #[cfg(unix)]
        if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
            return Self::Signal(signal);
        }
        status.code().map_or(Self::Cancelled, Self::Code)
    }
}
