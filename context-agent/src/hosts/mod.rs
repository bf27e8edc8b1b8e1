//! The agents that run hooks: their settings, their events and the replies that they take.
//!
//! [`settings`] registers `ctx` with one. [`Event`] reads what it then sends, in terms that fit
//! either, and [`Host::reply`] writes the answer.

mod event;
mod rewrite;
pub mod settings;
mod shell_result;

use std::fmt;

use serde_json::{Value, json};

pub use event::{Event, Happening};
pub use shell_result::{Output, ShellResult};

/// What either host takes in place of a command's result.
pub const MAX_RESULT_BYTES: usize = 10_000;

/// An agent that runs hooks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    /// Claude Code.
    Claude,
    /// Codex.
    Codex,
}

/// What a hook asks its host to do. No reply allows or refuses anything.
#[derive(Debug)]
pub enum Reply {
    /// Give the model this text as well.
    Context(String),
    /// Give the model this in place of a command's result.
    Result(String),
    /// Run this command in place of the model's.
    Command(String),
}

impl Host {
    /// The most that a hook may add to the context. Past it, the model gets a preview and a file.
    pub fn max_context_bytes(self) -> usize {
        match self {
            Self::Claude => 10_000,
            // Its limit is one of the settings that ctx writes.
            Self::Codex => 25_000,
        }
    }

    /// The JSON that makes the host act on a reply to this event.
    pub fn reply(self, event: &Event, reply: Reply) -> Value {
        let (field, value) = match reply {
            Reply::Context(text) => ("additionalContext", json!(text)),
            // Despite the names, the turn goes on, with this text as the result.
            Reply::Result(text) if self == Self::Codex => {
                return json!({"continue": false, "stopReason": text});
            }
            Reply::Result(text) => (
                "updatedToolOutput",
                json!({"stdout": text, "stderr": "", "interrupted": false, "isImage": false}),
            ),
            Reply::Command(command) => {
                let mut input = event.tool_input.clone();
                input.insert("command".to_owned(), json!(command));
                ("updatedInput", Value::Object(input))
            }
        };
        json!({"hookSpecificOutput": {"hookEventName": event.hook_event_name, field: value}})
    }
}

/// The name that `ctx setup` and `ctx hook` know it by.
impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
        })
    }
}
