//! One place in the code, and why it is in an answer.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::history_form::is_history;

/// The part that a piece of evidence plays in an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Section {
    /// A whole file.
    File,
    /// Where a symbol is defined.
    Definition,
    /// Lines of a file, in full.
    Source,
    /// A subtype or an override of the symbol.
    Implementation,
    /// A use of the symbol.
    Reference,
    /// The definition of something that the symbol calls.
    Call,
    /// The definition of a type that the symbol works with.
    Type,
    /// One end of a connection made at run time, such as an event or a request.
    Link,
    /// A file, folder, package or service that the subject depends on.
    Dependency,
    /// A file, folder, package or service that depends on the subject.
    Dependent,
    /// A test.
    Test,
    /// A line or passage that matches the text asked for.
    Match,
    /// The name in an import, a comment or a string.
    Mention,
    /// An `AGENTS.md` file that governs paths in the answer.
    Instruction,
    /// A line that holds the name but means another symbol, which its remark gives.
    Namesake,
    /// A commit. Its text is the subject and the start of the body, and its remark the date and author.
    Commit,
    /// Lines that a commit changed, each after a `-`, a `+` or a space.
    Change,
    /// What a project says of itself, or a count of what it holds.
    Summary,
    /// A place where a program or a library starts.
    Entry,
    /// A command that builds, tests, checks or starts a project.
    Command,
}

impl Section {
    const NAMES: [(Self, &str); 20] = [
        (Self::File, "file"),
        (Self::Definition, "definition"),
        (Self::Source, "source"),
        (Self::Implementation, "implementation"),
        (Self::Reference, "reference"),
        (Self::Call, "call"),
        (Self::Type, "type"),
        (Self::Link, "link"),
        (Self::Dependency, "dependency"),
        (Self::Dependent, "dependent"),
        (Self::Test, "test"),
        (Self::Match, "match"),
        (Self::Mention, "mention"),
        (Self::Instruction, "instruction"),
        (Self::Namesake, "namesake"),
        (Self::Commit, "commit"),
        (Self::Change, "change"),
        (Self::Summary, "summary"),
        (Self::Entry, "entry"),
        (Self::Command, "command"),
    ];
}

/// Prints the section's name in JSON.
impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entry = Self::NAMES.iter().find(|(section, _)| section == self);
        f.write_str(entry.map_or("", |(_, name)| name))
    }
}

/// Reads a section's name in any case, singular or plural.
impl FromStr for Section {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lower = text.trim().to_lowercase().replace("ies", "y");
        let is_spelling_of = |name: &str| matches!(lower.strip_prefix(name), Some("" | "s" | "es"));
        match Self::NAMES.iter().find(|(_, name)| is_spelling_of(name)) {
            Some((section, _)) => Ok(*section),
            None => {
                let names = Self::NAMES.map(|(_, name)| name).join(", ");
                Err(Error::invalid(
                    format!("unknown section {text:?}"),
                    format!("use {names}"),
                ))
            }
        }
    }
}

/// How sure the engine is of a reference, call, link or test. A surer value compares greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Confidence {
    /// Only the name matches.
    NameOnly,
    /// A convention or a pattern suggests it.
    Inferred,
    /// Imports and declared types, or a language server, prove it.
    Resolved,
}

/// A numbered line of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    line: u32,
    text: String,
}

impl Line {
    /// The line with this number, from 1, and this text, without its line ending.
    pub fn new(number: u32, text: impl Into<String>) -> Self {
        Self {
            line: number,
            text: text.into(),
        }
    }

    /// The line's number, from 1.
    pub fn number(&self) -> u32 {
        self.line
    }

    /// The line's text.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// One place in the code, and why it is in an answer.
///
/// ```
/// use context_core::{Confidence, Evidence, Section};
///
/// let call = Evidence::new(Section::Reference, "app/profile.py")
///     .with_line(82)
///     .with_range(74, 90)
///     .with_symbol("Profile.update")
///     .with_text("users.update_email(user, email)")
///     .with_confidence(Confidence::Resolved);
/// assert_eq!(call.target(), "app/profile.py:74-90");
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    section: Section,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    repo: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    commit: Option<Arc<str>>,
    path: Arc<str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    start_line: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    end_line: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    confidence: Option<Confidence>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    symbol: Option<Box<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    text: Option<Box<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    remark: Option<Box<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    depth: Option<u8>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    excerpt: Vec<Line>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    reasons: Vec<String>,
}

impl Evidence {
    /// Evidence for a whole file. The path is relative to the root, with `/`.
    pub fn new(section: Section, path: impl Into<Arc<str>>) -> Self {
        Self {
            section,
            repo: None,
            commit: None,
            path: path.into(),
            line: None,
            start_line: None,
            end_line: None,
            confidence: None,
            symbol: None,
            text: None,
            remark: None,
            depth: None,
            excerpt: Vec::new(),
            reasons: Vec::new(),
        }
    }

    /// Sets the [`line`](Self::line).
    pub fn with_line(mut self, line: u32) -> Self {
        self.line = Some(line);
        self
    }

    /// Sets the [`range`](Self::range).
    pub fn with_range(mut self, start_line: u32, end_line: u32) -> Self {
        (self.start_line, self.end_line) = (Some(start_line), Some(end_line));
        self
    }

    /// Sets the [`confidence`](Self::confidence).
    pub fn with_confidence(mut self, confidence: Confidence) -> Self {
        self.confidence = Some(confidence);
        self
    }

    /// Sets the [`symbol`](Self::symbol), or with an empty string clears it.
    pub fn with_symbol(mut self, symbol: impl Into<String>) -> Self {
        self.symbol = non_empty(symbol.into());
        self
    }

    /// Sets the [`text`](Self::text).
    pub fn with_text(mut self, text: impl Into<String>) -> Self {
        self.text = Some(text.into().into());
        self
    }

    /// Sets the [`remark`](Self::remark), or with an empty string clears it.
    pub fn with_remark(mut self, remark: impl Into<String>) -> Self {
        self.remark = non_empty(remark.into());
        self
    }

    #[doc(hidden)]
    pub fn with_depth(mut self, depth: u8) -> Self {
        self.depth = Some(depth);
        self
    }

    #[doc(hidden)]
    pub fn with_commit(mut self, commit: &str) -> Self {
        self.commit = Some(commit.into());
        self
    }

    /// Sets the [`excerpt`](Self::excerpt).
    pub fn with_excerpt(mut self, lines: Vec<Line>) -> Self {
        self.excerpt = lines;
        self
    }

    #[doc(hidden)]
    pub fn with_reasons(mut self, reasons: Vec<String>) -> Self {
        self.reasons = reasons;
        self
    }

    /// The same place, without its text and excerpt.
    #[doc(hidden)]
    pub fn without_text(mut self) -> Self {
        self.text = None;
        self.excerpt.clear();
        self
    }

    /// Moves the start of the path into the repository and commit that it stands for.
    #[doc(hidden)]
    pub fn in_repo(mut self, repo: Arc<str>, commit: Option<Arc<str>>, path: Arc<str>) -> Self {
        (self.repo, self.commit, self.path) = (Some(repo), commit.or(self.commit), path);
        self
    }

    /// The part that this plays in the answer.
    pub fn section(&self) -> Section {
        self.section
    }

    /// The name of the file's root if the engine has several, or of its repository on a server.
    pub fn repo(&self) -> Option<&str> {
        self.repo.as_deref()
    }

    /// The commit of a file on a server, or `HEAD` if the server does not say which. In
    /// [`Section::Commit`] and [`Section::Change`], the short id of the commit that is told of.
    pub fn commit(&self) -> Option<&str> {
        self.commit.as_deref()
    }

    /// The file as the text form names it and queries take it: `PATH`, `REPO/PATH` or
    /// `REPO@COMMIT/PATH`.
    pub fn address(&self) -> Cow<'_, str> {
        match (&self.repo, &self.commit) {
            (None, _) => Cow::Borrowed(&self.path),
            (Some(repo), Some(commit)) if !is_history(self) => {
                format!("{repo}@{commit}/{}", self.path).into()
            }
            (Some(repo), _) => format!("{repo}/{}", self.path).into(),
        }
    }

    /// The file, relative to the root, with `/`. A control character or a byte that is not UTF-8
    /// is written `\xNN`; the engine reads that spelling back.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The line that matters, from 1. For a call, the line of the called name.
    pub fn line(&self) -> Option<u32> {
        self.line
    }

    /// The first and last line worth reading, usually those of the enclosing function.
    pub fn range(&self) -> Option<(u32, u32)> {
        self.start_line.zip(self.end_line)
    }

    /// How sure the engine is, on references, calls, links and tests.
    pub fn confidence(&self) -> Option<Confidence> {
        self.confidence
    }

    /// The qualified name of the symbol that is defined here, or that encloses the line.
    pub fn symbol(&self) -> Option<&str> {
        self.symbol.as_deref()
    }

    /// The line, the signature or, in [`Section::Source`], all the lines of the range.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// A few words on why this is here, such as `3 matches` or `event UserUpdated`.
    pub fn remark(&self) -> Option<&str> {
        self.remark.as_deref()
    }

    /// The level of nesting, in an outline or another tree.
    pub fn depth(&self) -> Option<u8> {
        self.depth
    }

    /// Further lines to show: those around a match, or the best lines of a passage.
    pub fn excerpt(&self) -> &[Line] {
        &self.excerpt
    }

    /// Why this ranks where it does, if the query asked for an explanation.
    pub fn reasons(&self) -> &[String] {
        &self.reasons
    }

    /// The target to give to [`Query::read`](crate::Query::read) for what is worth reading here.
    pub fn target(&self) -> String {
        let file = self.address();
        match (self.range(), self.line) {
            (Some((start, end)), _) => format!("{file}:{start}-{end}"),
            (None, Some(line)) => format!("{file}:{line}"),
            (None, None) => file.into_owned(),
        }
    }
}

fn non_empty(text: String) -> Option<Box<str>> {
    (!text.is_empty()).then(|| text.into())
}
