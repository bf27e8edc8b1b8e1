//! What a tool gives back.

use context_router::session::Call;
use context_router::{Bundle, Evidence, Section};
use serde::Serialize;

/// `--all` has no budget, and some agents put whatever a tool returns into the context.
const MAX_BYTES: usize = 40_000;

#[derive(Debug, Serialize)]
pub struct Reply {
    pub text: String,
    /// The files whose source the text shows or points to, from the root.
    sources: Vec<String>,
    /// What the call amounts to, which decides when its result may be pruned.
    call: Call,
}

impl Reply {
    pub fn of_text(tool: &str, text: String) -> Self {
        Self {
            text: bounded(text),
            sources: Vec::new(),
            call: Call::other(tool),
        }
    }

    /// Recalled lines are a command's output, and age as that does.
    pub fn of_recall(subject: &str, text: String) -> Self {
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

    pub fn of_bundle(tool: &str, subject: &str, bundle: &Bundle) -> Self {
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
        // No one later read can stand in for a result of several passages.
        if let [only] = source.as_slice() {
            reply.call = Call::read(only.path(), only.range());
        }
        reply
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
