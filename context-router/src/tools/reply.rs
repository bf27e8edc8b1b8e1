//! What a tool gives back.

use std::fmt;

use context_core::{Bundle, Evidence, Section};
use serde::Serialize;

use crate::session::Call;

/// `--all` has no budget, and some agents put whatever a tool returns into the context.
const MAX_BYTES: usize = 40_000;

/// The result of a tool's call. It prints as its [`text`](Self::text).
#[derive(Clone, Debug, Serialize)]
pub struct Reply {
    text: String,
    sources: Vec<String>,
    call: Call,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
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

    pub(super) fn of_text(tool: &str, text: String) -> Self {
        Self {
            text: bounded(text),
            sources: Vec::new(),
            call: Call::other(tool),
            warning: None,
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
        if let [only] = source.as_slice()
            && only.text().is_some()
        {
            reply.call = Call::read(only.path(), only.range());
        }
        reply
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn bounded(mut text: String) -> String {
    if text.len() > MAX_BYTES {
        let limit = text.floor_char_boundary(MAX_BYTES);
        let end = text[..limit].rfind('\n').unwrap_or(limit);
        let lines = text[end..].trim().lines().count();
        text.truncate(end);
        text += &format!("\n+{lines} more lines: ask for one folder, file or range\n");
    }
    text
}
