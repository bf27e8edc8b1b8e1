//! The `session/` methods, through which a host says what its model has and does.

use std::time::Duration;

use context_router::session::{Call, Message, Pruning};
use context_router::{Engine, Error, Result, Session};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::commands::session::{begin, existing};

pub const PREFIX: &str = "session/";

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
    /// The model's own old calls may be replaced too.
    #[serde(default)]
    prune_calls: bool,
    prices: Option<Prices>,
    /// How long the provider keeps an unused cache.
    cache_seconds: Option<f64>,
}

/// Of an input token, in any one unit.
#[derive(Deserialize)]
struct Prices {
    cached: f64,
    uncached: f64,
}

#[derive(Deserialize)]
struct HostMessage {
    #[serde(flatten)]
    content: Content,
    /// How long the provider's cache had gone unused when the message was added.
    #[serde(default)]
    idle_seconds: f64,
}

#[derive(Deserialize)]
#[serde(tag = "role", rename_all = "snake_case")]
enum Content {
    User {
        text: String,
        /// The id of the brief that it holds, if its text is still whole.
        id: Option<String>,
        /// It is no new request: the system added it, or the user said it while the model worked.
        #[serde(default)]
        aside: bool,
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
        let messages = self.messages.iter().map(HostMessage::neutral);
        let messages = messages.collect::<Result<Vec<_>>>()?;
        let turn = if self.compacted {
            session.turn_after_compaction(&messages, self.pruning()?)?
        } else {
            session.turn(&messages, self.pruning()?)?
        };
        Ok(json!({
            "replacements": turn.replacements(),
            "restored": turn.restored(),
            "entry": turn.entry(),
            "handoff_saves": turn.handoff_saves(),
            "used": session.used()?,
            "limit": session.limit()?,
        }))
    }

    fn pruning(&self) -> Result<Pruning> {
        let mut pruning = Pruning::default().with_calls(self.prune_calls);
        if let Some(Prices { cached, uncached }) = self.prices {
            if uncached <= 0.0 || !(0.0..=uncached).contains(&cached) {
                return Err(Error::Setup {
                    cause: format!("{cached} and {uncached} cannot be the prices of a token"),
                    remedy: "give an uncached price above 0, and a cached one from 0 up to that"
                        .to_owned(),
                });
            }
            pruning = pruning.with_prices(cached, uncached);
        }
        if let Some(lifetime) = self.cache_seconds {
            pruning = pruning.with_cache_lifetime(seconds(lifetime)?);
        }
        Ok(pruning)
    }
}

impl HostMessage {
    fn neutral(&self) -> Result<Message<'_>> {
        let (message, id) = match &self.content {
            Content::User { text, id, aside } if *aside => (Message::aside(text), id),
            Content::User { text, id, .. } => (Message::user(text), id),
            Content::Assistant { text } => (Message::assistant(text), &None),
            Content::Result { text, call, id } => (Message::result(call.clone(), text), id),
        };
        let message = message.with_idle(seconds(self.idle_seconds)?);
        Ok((id.iter().map(String::as_str)).fold(message, Message::with_id))
    }
}

fn seconds(seconds: f64) -> Result<Duration> {
    Duration::try_from_secs_f64(seconds).map_err(|_| Error::Setup {
        cause: format!("{seconds} is no length of time"),
        remedy: "give seconds, from 0".to_owned(),
    })
}
