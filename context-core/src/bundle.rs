//! An answer, and its JSON form.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::internal::Printable;
use crate::{Evidence, Omission, TestCommand};

/// The `version` field of the JSON form. Fields and values may be added within a version.
const JSON_VERSION: u32 = 1;

/// The mechanism that produced an answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Route {
    /// Files, by their paths.
    Path,
    /// Text search.
    Literal,
    /// Definitions, from syntax.
    Symbol,
    /// The uses of a symbol.
    References,
    /// Calls and runtime links, followed from a start.
    Trace,
    /// The tests for a change.
    Tests,
    /// Dependencies between files, packages and services.
    Graph,
    /// Ranked search for plain words.
    #[default]
    Concept,
    /// The source that a task needs.
    Brief,
    /// The commits that changed something.
    History,
    /// What a repository or a folder is.
    Overview,
}

/// Prints the route's name in JSON.
impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// How far an answer can be trusted to be whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// Every source answered. Evidence may still be omitted for the budget, with a count.
    #[default]
    Complete,
    /// A source was skipped, unready or timed out, so evidence may be missing. The notes say which.
    Partial,
    /// Every source answered, and there is nothing.
    NotFound,
}

/// How the text form arranges evidence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    /// Under a heading for each section, with the rows of one file grouped.
    #[default]
    Sections,
    /// In the order given, indented by depth, with no headings.
    Tree,
    /// A `Tree`, and then as `Sections` the rows that have no depth.
    TreeAndSections,
    /// As `Sections`, but each file's source is one block with no line numbers, ready to edit from.
    Listing,
    /// As ripgrep prints it, with nothing else.
    Grep,
}

/// The fields of a [`Bundle`]. Each is described at the method that reads it.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct BundleParts {
    pub route: Route,
    pub backends: Vec<String>,
    pub status: Status,
    pub cache_hit: bool,
    pub evidence: Vec<Evidence>,
    pub omissions: Vec<Omission>,
    pub commands: Vec<TestCommand>,
    pub notes: Vec<String>,
    pub steps: Vec<String>,
    pub layout: Layout,
}

/// An answer: evidence, best first, with what was left out and how far to trust it.
///
/// [`Display`](fmt::Display) gives the text for a model and [`Serialize`] the JSON of `ctx --json`.
/// Both hold the same evidence, and [`Deserialize`] gives the bundle back from its JSON.
#[derive(Clone, Debug, PartialEq)]
pub struct Bundle(BundleParts);

impl Bundle {
    /// A bundle of the given evidence, for a host that wants the engine's text and JSON forms.
    pub fn new(route: Route, evidence: Vec<Evidence>) -> Self {
        let status = if evidence.is_empty() {
            Status::NotFound
        } else {
            Status::Complete
        };
        Self(BundleParts {
            route,
            status,
            evidence,
            ..BundleParts::default()
        })
    }

    /// The mechanism that answered, after any escalation.
    pub fn route(&self) -> Route {
        self.0.route
    }

    /// The sources that were consulted, such as `text` and `syntax`.
    pub fn backends(&self) -> &[String] {
        &self.0.backends
    }

    /// How far the answer can be trusted to be whole.
    pub fn status(&self) -> Status {
        self.0.status
    }

    /// Whether the evidence came from the cache. In all else a hit equals a miss.
    pub fn is_cache_hit(&self) -> bool {
        self.0.cache_hit
    }

    /// The evidence, best first within each section.
    pub fn evidence(&self) -> &[Evidence] {
        &self.0.evidence
    }

    /// In an answer about tests, the commands that run them, the narrowest tier first. They
    /// count against the budget; [`with_all`](crate::Query::with_all) gives every one.
    pub fn commands(&self) -> &[TestCommand] {
        &self.0.commands
    }

    /// What was left out, and how to get it.
    pub fn omissions(&self) -> &[Omission] {
        &self.0.omissions
    }

    /// The number of items that were left out.
    pub fn omitted(&self) -> usize {
        let counts = self.0.omissions.iter().map(Omission::count);
        counts.fold(0, usize::saturating_add)
    }

    /// Gaps, guesses and suggestions, a sentence each.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// What the router did, if the query asked for an explanation.
    pub fn steps(&self) -> &[String] {
        &self.0.steps
    }

    /// The notes and steps that the text form has no place for, a line each. It is empty but for an
    /// exhaustive search, whose text holds only matches. `ctx` prints it on standard error.
    #[doc(hidden)]
    pub fn stderr_notes(&self) -> String {
        let lines = self
            .0
            .notes
            .iter()
            .chain(&self.0.steps)
            .filter(|_| self.0.layout == Layout::Grep);
        lines.map(|line| format!("{}\n", Printable(line))).collect()
    }

    #[doc(hidden)]
    pub fn from_parts(parts: BundleParts) -> Self {
        Self(parts)
    }

    #[doc(hidden)]
    pub fn into_parts(self) -> BundleParts {
        self.0
    }
}

impl fmt::Display for Bundle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The JSON form, kept apart from [`BundleParts`] because its fields are a promise.
#[derive(Serialize, Deserialize)]
struct Wire<'a> {
    version: u32,
    route: Route,
    backends: Cow<'a, [String]>,
    status: Status,
    cache: Cow<'a, str>,
    evidence: Cow<'a, [Evidence]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    commands: Cow<'a, [TestCommand]>,
    omitted: usize,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    omissions: Cow<'a, [Omission]>,
    notes: Cow<'a, [String]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    steps: Cow<'a, [String]>,
    #[serde(default, skip_serializing_if = "is_default")]
    layout: Layout,
}

fn is_default(layout: &Layout) -> bool {
    *layout == Layout::default()
}

impl Serialize for Bundle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let wire = Wire {
            version: JSON_VERSION,
            route: self.route(),
            backends: self.backends().into(),
            status: self.status(),
            cache: if self.is_cache_hit() { "hit" } else { "miss" }.into(),
            evidence: self.evidence().into(),
            commands: self.commands().into(),
            omitted: self.omitted(),
            omissions: self.omissions().into(),
            notes: self.notes().into(),
            steps: self.steps().into(),
            layout: self.0.layout,
        };
        wire.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Bundle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let wire = Wire::deserialize(deserializer)?;
        if wire.version != JSON_VERSION {
            return Err(de::Error::custom(format!(
                "the answer has version {}, and this release reads {JSON_VERSION}; upgrade",
                wire.version
            )));
        }
        Ok(Self(BundleParts {
            route: wire.route,
            backends: wire.backends.into_owned(),
            status: wire.status,
            cache_hit: wire.cache == "hit",
            evidence: wire.evidence.into_owned(),
            omissions: wire.omissions.into_owned(),
            commands: wire.commands.into_owned(),
            notes: wire.notes.into_owned(),
            steps: wire.steps.into_owned(),
            layout: wire.layout,
        }))
    }
}
