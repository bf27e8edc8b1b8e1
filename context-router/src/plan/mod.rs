//! Turns a question into the steps that may answer it. Nothing here looks at a file.
//!
//! Each step is a reading that the repository may or may not bear out, the most exact first. The
//! first that it does bear out is the answer.

mod flow;
mod frames;
mod history_questions;
mod named;
mod overview_questions;
mod question;
mod reading;
mod sentence;
mod term;
mod test_questions;
mod vocabulary;

use std::fmt;

use context_core::Section;
use context_core::internal::SearchOptions;
use context_search::paths::Quality;

use crate::limits::MAX_NAME_BYTES;
use crate::names::Subject;
pub(crate) use flow::Flow;
pub(crate) use frames::Frame;
pub(crate) use named::{Name, NameKind, Named};
use question::Question;
pub(crate) use reading::Intent;

/// The steps to try for a question, in order.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Plan {
    /// What was recognised in the question.
    pub(crate) reason: String,
    pub(crate) steps: Vec<Step>,
    pub(crate) about: About,
}

/// What a question surely names, which decides what to say if there is no such thing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum About {
    Symbol(Subject),
    Text(String),
    Path(String),
    /// Nothing in particular.
    Words,
}

/// One mechanism, applied to what a question is about.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    /// Files whose paths match at least this well.
    Path(String, Quality),
    /// A range of a file.
    Read(String),
    /// Matching lines.
    Text(SearchOptions),
    /// Lines of source that hold this text inside a string.
    Message(String),
    /// A symbol's definitions.
    Definition(Subject),
    /// A symbol's bundle, or only some sections of it.
    Context(Subject, Vec<Section>),
    /// A symbol's uses and implementations.
    References(Subject),
    /// The strings that give this text once values are put in.
    Formatted(String),
    /// The frames of a stack trace.
    Frames(Vec<Frame>),
    /// All that the text names and the repository has.
    Entities(Box<Named>),
    /// Ranked search, with the runtime links that the words may describe.
    Words(Box<Named>),
    /// The tests for some things or, with none, for the uncommitted changes.
    Tests(Vec<Subject>),
    /// What a folder is, or with none the repository.
    Overview(String),
    /// The review of a commit or a range, if Git knows it.
    Review(String),
    /// The commits that changed something. What is written as code may have been removed.
    History { subject: Subject, is_code: bool },
    /// Ranked search for plain words.
    Concept(String),
}

impl Plan {
    /// Plans the answer to a question that is not blank.
    pub(crate) fn of(text: &str) -> Self {
        let mut plan = Self::of_words(text);
        let frames = frames::of(text);
        if !frames.is_empty() {
            plan.reason = format!("a stack trace, or else {}", plan.reason);
            plan.steps.insert(0, Step::Frames(frames));
        }
        plan
    }

    fn of_words(text: &str) -> Self {
        if text.len() > MAX_NAME_BYTES {
            return Self::new("a long text", vec![Step::Concept(text.to_owned())]);
        }
        let question = Question::parse(text);
        let mut plan = match question.tokens.as_slice() {
            [only] => term::plan(only),
            _ => sentence::plan(&question),
        };
        if let Some(step) = test_questions::step(&question).filter(|_| question.tokens.len() > 1) {
            plan.reason = format!("a question about tests, or else {}", plan.reason);
            plan.steps.insert(0, step);
        }
        if let Some(step) = overview_questions::step(&question) {
            plan.reason = format!("a question about the whole, or else {}", plan.reason);
            plan.steps.insert(0, step);
        }
        let past = history_questions::steps(&question);
        if !past.is_empty() {
            plan.reason = format!("a question about commits, or else {}", plan.reason);
            plan.steps.splice(0..0, past);
        }
        plan
    }

    fn new(reason: impl Into<String>, steps: Vec<Step>) -> Self {
        Self {
            reason: reason.into(),
            steps,
            about: About::Words,
        }
    }

    fn about(self, about: About) -> Self {
        Self { about, ..self }
    }

    fn then(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }
}

impl Step {
    fn literal(text: &str) -> Self {
        Self::Text(SearchOptions::literal(text))
    }

    fn literal_in_any_case(text: &str) -> Self {
        Self::Text(SearchOptions {
            ignore_case: true,
            ..SearchOptions::literal(text)
        })
    }

    fn word(text: &str) -> Self {
        Self::Text(SearchOptions::words([text]))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(name, _) => write!(f, "files named {name}"),
            Self::Read(target) => write!(f, "the lines {target}"),
            Self::Text(options) => {
                let case = if options.ignore_case {
                    " in any case"
                } else {
                    ""
                };
                write!(f, "the text {}{case}", options.patterns.join(" or "))
            }
            Self::Message(text) => write!(f, "a string that holds {text}"),
            Self::Definition(subject) => write!(f, "definitions of {}", subject.name),
            Self::Context(subject, _) => write!(f, "the symbol {}", subject.name),
            Self::References(subject) => write!(f, "uses of {}", subject.name),
            Self::Formatted(_) => f.write_str("a string that formats it"),
            Self::Frames(_) => f.write_str("its frames"),
            Self::Entities(_) => f.write_str("what it names"),
            Self::Overview(_) => f.write_str("an overview"),
            Self::Review(revisions) => write!(f, "the commits {revisions}"),
            Self::History { subject, .. } => write!(f, "the history of {}", subject.name),
            Self::Tests(_) => f.write_str("the tests that concern it"),
            Self::Concept(_) | Self::Words(_) => f.write_str("ranked search for the words"),
        }
    }
}

/// Whether a lower-case word only holds a question together, and says nothing of what is sought.
#[cfg(feature = "remote")]
pub(crate) fn is_incidental(word: &str) -> bool {
    use vocabulary::{ARTICLE, AUXILIARY, FILE_KIND, GRAMMAR, INQUIRY, WITHIN};
    [ARTICLE, AUXILIARY, FILE_KIND, GRAMMAR, INQUIRY, WITHIN]
        .iter()
        .any(|class| class.contains(&word))
}
