//! What a tool gives back.

use std::fmt;

use context_core::{Bundle, Evidence, Section};
use context_session::session::Answer;
use serde::Serialize;

use crate::session::{Call, bounded};

/// The result of a tool's call. It prints as its [`text`](Self::text).
#[derive(Clone, Debug, Serialize)]
pub struct Reply {
    text: String,
    sources: Vec<String>,
    call: Call,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
    /// What the ledger counted. A host that keeps it lets its transcript be counted the same way.
    #[serde(skip_serializing_if = "Option::is_none")]
    entry: Option<Answer>,
}

impl Reply {
    /// What to give the model. It is never empty, and is cut with a count at about 40 kB.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The files whose source the text shows or points to, from the root.
    pub fn sources(&self) -> &[String] {
        &self.sources
    }

    /// What the call amounts to, for [`Message::result`](crate::session::Message::result). It
    /// decides when the result may be pruned.
    pub fn call(&self) -> &Call {
        &self.call
    }

    /// Why the call was not entered in the session. It is for the user, not the model.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    pub(super) fn with_warning(self, warning: Option<String>) -> Self {
        Self { warning, ..self }
    }

    pub(super) fn with_entry(self, answer: Answer) -> Self {
        let entry = Some(answer.counted());
        Self { entry, ..self }
    }

    pub(super) fn of_text(tool: &str, text: String) -> Self {
        Self {
            text: bounded(text),
            sources: Vec::new(),
            call: Call::other(tool),
            warning: None,
            entry: None,
        }
    }

    /// Recalled lines are a command's output, and age as that does.
    pub(super) fn of_recall(subject: &str, text: String) -> Self {
        Self {
            call: Call::command(format!("recall {subject}"), false),
            ..Self::of_text("", text)
        }
    }

    fn of_search(subject: &str, text: String) -> Self {
        Self {
            call: Call::search(subject),
            ..Self::of_text("", text)
        }
    }

    pub(super) fn of_bundle(tool: &str, subject: &str, bundle: &Bundle) -> Self {
        let mut text = format!("{bundle}{}", bundle.stderr_notes());
        if text.is_empty() {
            text = "Nothing found.\n".to_owned();
        }
        let evidence = bundle.evidence().iter();
        let source: Vec<&Evidence> = evidence
            .filter(|it| it.section() == Section::Source)
            .collect();
        if source.is_empty() && tool != "code_read" {
            return Self::of_search(subject, text);
        }
        let mut reply = Self::of_text(tool, text);
        reply.sources = source.iter().map(|it| it.path().to_owned()).collect();
        reply.sources.sort();
        reply.sources.dedup();
        // No one later read can stand in for a result of several passages, and a pointer stands in for none.
        reply.call = match source.as_slice() {
            // An outline, which the model may go on to read from.
            [] => Call::reads(bundle.evidence().first().map(Evidence::path)),
            [only] if only.text().is_some() => Call::read(only.path(), only.range()),
            _ => Call::reads(&reply.sources),
        };
        reply
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
