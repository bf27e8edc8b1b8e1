//! What an answer left out, and how to get it.

use serde::{Deserialize, Serialize};

use crate::internal::CommandLine;
use crate::{Query, Section};

/// Evidence that was left out, and the call that shows it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Wire")]
pub struct Omission {
    section: Section,
    count: usize,
    what: String,
    command: String,
    #[serde(skip)]
    query: Option<Query>,
}

impl Omission {
    /// `command` asks `query` from a shell.
    #[doc(hidden)]
    pub fn new(
        section: Section,
        count: usize,
        what: String,
        query: Query,
        command: String,
    ) -> Self {
        Self {
            section,
            count,
            what,
            command,
            query: Some(query),
        }
    }

    /// What only a command that is no query can show.
    #[doc(hidden)]
    pub fn of_command(section: Section, count: usize, what: String, command: String) -> Self {
        Self::from(Wire {
            section,
            count,
            what,
            command,
        })
    }

    /// The section that the evidence belongs to.
    pub fn section(&self) -> Section {
        self.section
    }

    /// How many items were left out.
    pub fn count(&self) -> usize {
        self.count
    }

    /// What they are, such as `by name only`.
    pub fn what(&self) -> &str {
        &self.what
    }

    /// A `ctx` command that shows them, quoted for a POSIX shell. It takes a long question from
    /// standard input.
    pub fn command(&self) -> &str {
        &self.command
    }

    /// The query that shows them. There is none for the notes of a session, nor for an omission
    /// that was read from JSON and whose command needs standard input.
    pub fn query(&self) -> Option<&Query> {
        self.query.as_ref()
    }
}

/// The command stands for the query, so an omission equals its copy from JSON.
impl PartialEq for Omission {
    fn eq(&self, other: &Self) -> bool {
        (self.section, self.count) == (other.section, other.count)
            && (&self.what, &self.command) == (&other.what, &other.command)
    }
}

impl Eq for Omission {}

#[derive(Deserialize)]
struct Wire {
    section: Section,
    count: usize,
    what: String,
    command: String,
}

impl From<Wire> for Omission {
    fn from(wire: Wire) -> Self {
        let line = CommandLine::parse(&wire.command);
        let is_whole = line.is_some_and(|line| !line.needs_standard_input());
        Self {
            query: wire.command.parse().ok().filter(|_| is_whole),
            section: wire.section,
            count: wire.count,
            what: wire.what,
            command: wire.command,
        }
    }
}
