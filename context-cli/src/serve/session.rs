//! The `session/` methods, through which a host says what its model has and does.

use context_router::session::{Call, Message, Pruning, Topic};
use context_router::{Engine, Result, Session};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::commands::session::existing;

pub const PREFIX: &str = "session/";

/// A first prompt may hold a whole log, and its start says what the task is.
const MAX_GOAL_CHARS: usize = 2_000;

#[derive(Deserialize)]
#[serde(tag = "method", content = "params", rename_all = "snake_case")]
pub enum Method {
    /// The task's first prompt, which is its goal unless a handoff gave one.
    Begin {
        text: String,
    },
    /// Makes this session a copy of another.
    Fork {
        from: String,
    },
    /// Starts this session from another's handoff.
    TakeOver {
        from: String,
    },
    /// A call to one of the host's own tools.
    Report {
        call: Call,
        text: String,
    },
    Turn(Turn),
    Note {
        section: String,
        text: String,
    },
    Extend {
        reason: String,
    },
    Handoff {},
    Stats {},
}

/// The messages that are about to be sent to the model.
#[derive(Deserialize)]
pub struct Turn {
    messages: Vec<HostMessage>,
    /// They have been compacted since the last turn.
    #[serde(default)]
    compacted: bool,
}

#[derive(Deserialize)]
#[serde(tag = "role", rename_all = "snake_case")]
enum HostMessage {
    User {
        text: String,
        /// The id of the brief that it holds, if its text is still whole.
        id: Option<String>,
    },
    Assistant {
        text: String,
    },
    Result {
        text: String,
        call: Call,
        /// The id that the result was asked for under, if its text is still whole.
        id: Option<String>,
    },
}

impl Method {
    pub const NAMES: &[&str] = &[
        "begin",
        "fork",
        "take_over",
        "report",
        "turn",
        "note",
        "extend",
        "handoff",
        "stats",
    ];

    pub fn call(self, engine: &Engine, id: &str) -> Result<Value> {
        let session = || engine.session(id);
        Ok(match self {
            Self::Begin { text } => json!(begin(&mut session()?, &text)?),
            Self::Fork { from } => json!(fork(engine, &from, id)?),
            Self::TakeOver { from } => {
                let handoff = existing(engine, &from)?.handoff()?;
                json!({"text": session()?.take_over(&handoff)?})
            }
            Self::Report { call, text } => json!(session()?.report(&call, &text)?),
            Self::Turn(turn) => turn.take(&mut session()?)?,
            Self::Note { section, text } => json!(session()?.note(section.parse()?, &text)?),
            Self::Extend { reason } => json!(session()?.extend(&reason)?),
            Self::Handoff {} => with_text(session()?.handoff()?),
            Self::Stats {} => with_text(session()?.stats()?),
        })
    }
}

fn with_text(value: impl serde::Serialize + ToString) -> Value {
    let mut fields = json!(value);
    fields["text"] = json!(value.to_string());
    fields
}

fn begin(session: &mut Session, prompt: &str) -> Result<()> {
    let goal: String = prompt.trim().chars().take(MAX_GOAL_CHARS).collect();
    // A session that has events already took them from a handoff.
    if session.is_new()? && !goal.is_empty() {
        session.note(Topic::Goal, &goal)?;
    }
    Ok(())
}

/// A parent that was deleted, or a fork that was made before, leaves nothing to do.
fn fork(engine: &Engine, from: &str, id: &str) -> Result<()> {
    let known = engine.sessions()?;
    if known.iter().any(|it| it == from) && !known.iter().any(|it| it == id) {
        engine.session(from)?.fork(id)?;
    }
    Ok(())
}

impl Turn {
    /// Prunes, restores after a compaction, and records which results the model is left with.
    fn take(&self, session: &mut Session) -> Result<Value> {
        let messages = Vec::from_iter(self.messages.iter().map(HostMessage::neutral));
        let turn = if self.compacted {
            session.turn_after_compaction(&messages, Pruning::default())?
        } else {
            session.turn(&messages, Pruning::default())?
        };
        Ok(json!({
            "replacements": turn.replacements(),
            "restored": turn.restored(),
            "used": session.used()?,
            "limit": session.limit()?,
        }))
    }
}

impl HostMessage {
    fn neutral(&self) -> Message<'_> {
        let (message, id) = match self {
            Self::User { text, id } => (Message::user(text), id),
            Self::Assistant { text } => (Message::assistant(text), &None),
            Self::Result { text, call, id } => (Message::result(call.clone(), text), id),
        };
        id.iter()
            .map(String::as_str)
            .fold(message, Message::with_id)
    }
}
