//! Why a server gave no answer.

use std::fmt;

/// Why a server gave no answer. It prints as a clause that names the server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LspUnavailable {
    /// No server is configured for the language.
    Unsupported,
    /// None of these servers is installed outside the repository.
    NotInstalled(Vec<String>),
    /// The server has not finished loading.
    Loading(String),
    /// The server did not answer in time.
    Slow(String),
    /// The server could not start, stopped, or refused the request.
    Failed {
        /// The server's name.
        server: String,
        /// What happened.
        cause: String,
    },
}

impl LspUnavailable {
    /// Whether an installed server might have had more to say.
    pub fn is_gap(&self) -> bool {
        !matches!(self, Self::Unsupported | Self::NotInstalled(_))
    }
}

impl fmt::Display for LspUnavailable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsupported => write!(f, "no language server is configured"),
            Self::NotInstalled(names) => {
                let names = names.join(" or ");
                write!(f, "no language server is installed ({names})")
            }
            Self::Loading(server) => write!(f, "the language server {server} is still loading"),
            Self::Slow(server) => write!(f, "the language server {server} did not answer in time"),
            Self::Failed { server, cause } => {
                write!(f, "the language server {server} failed ({cause})")
            }
        }
    }
}
