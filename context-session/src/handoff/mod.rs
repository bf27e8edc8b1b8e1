//! What one session tells the next: the agent's notes, and what the engine knows for itself.

mod render;

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::io::Read;
use std::str::FromStr;

use context_core::internal::decode_text;
use context_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::session::{Action, History, Passage, TreeState};

/// Raised only by a change that older releases could not ignore. A new field is not one.
const VERSION: u32 = 1;
/// A handoff's JSON may have this many bytes.
const MAX_HANDOFF_BYTES: usize = 16 << 20;
const TOO_LARGE: &str = "it is over 16 MiB";

/// A section of a handoff.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Topic {
    /// What the task is for. A later goal replaces an earlier one.
    Goal,
    /// What has been learned.
    Understanding,
    /// The parts of the system that are involved.
    Architecture,
    /// What was chosen, and why.
    Decisions,
    /// Remarks on the files that were changed.
    Files,
    /// Checks besides the commands that the engine saw.
    Verification,
    /// What could be wrong.
    Risks,
    /// What is left to do.
    Remaining,
}

impl Topic {
    const ALL: [(Self, &str, &str); 8] = [
        (Self::Goal, "goal", "Goal"),
        (
            Self::Understanding,
            "understanding",
            "Current understanding",
        ),
        (Self::Architecture, "architecture", "Architecture involved"),
        (Self::Decisions, "decisions", "Decisions made"),
        (Self::Files, "files", "Files changed"),
        (Self::Verification, "verification", "Verification completed"),
        (Self::Risks, "risks", "Known risks"),
        (Self::Remaining, "remaining", "Remaining work"),
    ];

    fn heading(self) -> &'static str {
        Self::ALL[self as usize].2
    }
}

/// Prints the short name, such as `risks`.
impl fmt::Display for Topic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::ALL[*self as usize].1)
    }
}

/// Reads the short name, singular or plural, or the heading, in any case.
impl FromStr for Topic {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let wanted = text.trim().to_lowercase().replace(['-', '_'], " ");
        let found = Self::ALL.iter().find(|(_, name, heading)| {
            name.trim_end_matches('s') == wanted.trim_end_matches('s')
                || heading.eq_ignore_ascii_case(&wanted)
        });
        found.map(|(topic, ..)| *topic).ok_or_else(|| {
            let names = Self::ALL.map(|(_, name, _)| name).join(", ");
            Error::invalid(format!("unknown section {text:?}"), format!("use {names}"))
        })
    }
}

/// A file that the task has changed.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct ChangedFile {
    /// Its path from the root.
    pub path: String,
    /// `added`, `modified` or `deleted`.
    pub change: String,
}

/// The latest run of a command.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Check {
    /// Its text.
    pub command: String,
    /// How it ended.
    pub outcome: String,
    /// Whether its status was zero.
    pub passed: bool,
    /// The number of its stored output.
    pub run: Option<u64>,
    /// Whether any file has changed since.
    pub outdated: bool,
    /// Those files, where Git can name them.
    pub changed_since: Vec<String>,
    /// The files when it ended.
    pub tree: TreeState,
}

/// The fields of a [`Handoff`], which are its JSON.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct HandoffParts {
    /// The version of this form.
    pub version: u32,
    /// The session that wrote it.
    pub session: String,
    /// The agent's notes, by section.
    pub notes: BTreeMap<Topic, Vec<String>>,
    /// The manifests nearest to the files that were read or changed.
    pub packages: Vec<String>,
    /// The symbols that were inspected, latest first.
    pub symbols: Vec<String>,
    /// What differs from the commit at which the task began.
    pub files_changed: Vec<ChangedFile>,
    /// The commands that were run, oldest first.
    pub commands: Vec<Check>,
    /// The commit at which the task began.
    pub base: Option<String>,
    /// The files when it was written.
    pub tree: TreeState,
    /// The working set, least useful first.
    pub passages: Vec<Passage>,
}

impl HandoffParts {
    /// The parts that the log alone gives.
    pub fn of(session: &str, base: Option<&str>, history: &History) -> Self {
        let mut seen = HashSet::new();
        let symbols = history.answers().rev().flat_map(|(_, it)| &it.symbols);
        let symbols = symbols.filter(|it| seen.insert(*it)).cloned().collect();
        Self {
            version: VERSION,
            session: session.to_owned(),
            notes: notes(history),
            symbols,
            base: base.map(str::to_owned),
            ..Self::default()
        }
    }
}

/// The agent's notes by section, without repeats.
pub fn notes(history: &History) -> BTreeMap<Topic, Vec<String>> {
    let mut notes: BTreeMap<Topic, Vec<String>> = BTreeMap::new();
    let mut seen = HashSet::new();
    for event in history.events().iter().rev() {
        if let Action::Noted { topic, text } = &event.action {
            let section = notes.entry(*topic).or_default();
            let is_replaced = *topic == Topic::Goal && !section.is_empty();
            if !is_replaced && seen.insert((*topic, text)) {
                section.push(text.clone());
            }
        }
    }
    notes.values_mut().for_each(|section| section.reverse());
    notes
}

/// The state of a task, for the next session or for a person.
///
/// [`Display`](fmt::Display) gives Markdown. [`Serialize`] gives JSON, which
/// [`from_json`](Self::from_json) reads back.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Handoff(HandoffParts);

impl Handoff {
    /// Reads a handoff's JSON, of this or any earlier release. It may have up to 16 MiB.
    pub fn from_json(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        if json.len() > MAX_HANDOFF_BYTES {
            return Err(not_a_handoff(&TOO_LARGE));
        }
        let json = json.trim_start_matches('\u{feff}');
        // The version is read alone, since the rest of a newer handoff may have any shape.
        let Versioned { version } =
            serde_json::from_str(json).map_err(|error| not_a_handoff(&error))?;
        if version > VERSION.into() {
            let cause = format!("the handoff is from a newer release (format {version})");
            return Err(Error::invalid(cause, "upgrade, or start from its Markdown"));
        }
        if version == 0 {
            return Err(not_a_handoff(&"its version is 0"));
        }
        let parts = serde_json::from_str(json).map_err(|error| not_a_handoff(&error))?;
        Ok(Self(parts))
    }

    /// As [`from_json`](Self::from_json), from a file or a pipe. It stops reading at the limit.
    pub fn from_reader(input: impl Read) -> Result<Self> {
        // One byte more than is accepted, so that it is refused for its size and not for being cut.
        let mut input = input.take(MAX_HANDOFF_BYTES as u64 + 1);
        let mut json = Vec::new();
        input.read_to_end(&mut json).map_err(|source| Error::Io {
            path: "the handoff".to_owned(),
            source,
        })?;
        if json.len() > MAX_HANDOFF_BYTES {
            return Err(not_a_handoff(&TOO_LARGE));
        }
        Self::from_json(&decode_text(json))
    }

    /// The agent's notes on one topic.
    pub fn notes(&self, topic: Topic) -> &[String] {
        self.0.notes.get(&topic).map_or(&[], Vec::as_slice)
    }

    #[doc(hidden)]
    pub fn from_parts(parts: HandoffParts) -> Self {
        Self(parts)
    }

    #[doc(hidden)]
    pub fn parts(&self) -> &HandoffParts {
        &self.0
    }
}

fn not_a_handoff(cause: &dyn fmt::Display) -> Error {
    Error::invalid(
        format!("this is not a handoff's JSON: {cause}"),
        "write one with: ctx session handoff --json",
    )
}
