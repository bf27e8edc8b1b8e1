//! The commands of a verification plan.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::internal::shell_quote;

/// How much a [`TestCommand`] runs. A wider tier compares greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tier {
    /// The few test files that are likeliest to fail.
    Targeted,
    /// The packages that own the change, and those that depend on them.
    Packages,
    /// Every test.
    Everything,
}

/// Prints the tier's name in JSON.
impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// A command that runs tests. The engine suggests it and never runs it.
///
/// It prints as a line for a POSIX shell in the root, with every argument quoted.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TestCommand {
    tier: Tier,
    folder: String,
    arguments: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    caveat: Option<String>,
}

impl TestCommand {
    #[doc(hidden)]
    pub fn new(tier: Tier, folder: String, arguments: Vec<String>) -> Self {
        Self {
            tier,
            folder,
            arguments,
            caveat: None,
        }
    }

    #[doc(hidden)]
    pub fn with_caveat(self, caveat: Option<String>) -> Self {
        Self { caveat, ..self }
    }

    /// How much it runs.
    pub fn tier(&self) -> Tier {
        self.tier
    }

    /// The folder to run it in, relative to the root, which is itself the empty string.
    pub fn folder(&self) -> &str {
        &self.folder
    }

    /// The program and then its arguments, unquoted. A program with a `/` is relative to the folder.
    pub fn arguments(&self) -> &[String] {
        &self.arguments
    }

    /// Why it may not run the tests that it is meant to, if the project's files leave that in doubt.
    pub fn caveat(&self) -> Option<&str> {
        self.caveat.as_deref()
    }
}

impl fmt::Display for TestCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted: Vec<_> = self.arguments.iter().map(|one| shell_quote(one)).collect();
        let line = quoted.join(" ");
        match self.folder.as_str() {
            "" => f.write_str(&line),
            folder if folder.starts_with(['-', '+']) => {
                write!(f, "(cd ./{} && {line})", shell_quote(folder))
            }
            folder => write!(f, "(cd {} && {line})", shell_quote(folder)),
        }
    }
}
