//! A conversation, in terms that fit any harness.

use std::time::Duration;

use crate::Call;

#[derive(Clone, Debug)]
pub(super) enum Author {
    User,
    Aside,
    Assistant,
    Tool(Call),
}

/// One message of a conversation, in terms that fit any harness.
#[derive(Clone, Debug)]
pub struct Message<'a> {
    pub(super) author: Author,
    text: &'a str,
    id: Option<&'a str>,
    pub(super) is_partial: bool,
    pub(super) idle: Duration,
}

impl<'a> Message<'a> {
    /// A request from the user, which may begin a new piece of work. It is never pruned.
    pub fn user(text: &'a str) -> Self {
        Self::new(Author::User, text)
    }

    /// What the system adds, or the user says while the model is at work. It is never pruned, and
    /// never ends the work in hand.
    pub fn aside(text: &'a str) -> Self {
        Self::new(Author::Aside, text)
    }

    /// One turn of the model, with its calls. See [`Pruning::with_calls`](super::Pruning::with_calls).
    pub fn assistant(text: &'a str) -> Self {
        Self::new(Author::Assistant, text)
    }

    /// The result of a call.
    pub fn result(call: Call, text: &'a str) -> Self {
        Self::new(Author::Tool(call), text)
    }

    fn new(author: Author, text: &'a str) -> Self {
        Self {
            author,
            text,
            id: None,
            is_partial: false,
            idle: Duration::ZERO,
        }
    }

    /// Gives a result the id that it was asked for under. Leave it out if the text was cut since.
    pub fn with_id(mut self, id: &'a str) -> Self {
        self.id = Some(id);
        self
    }

    /// Says how long the provider's cache had gone unused when this message was added.
    pub fn with_idle(mut self, idle: Duration) -> Self {
        self.idle = idle;
        self
    }

    /// Marks a read that gave a pointer or an outline, and so cannot stand in for an earlier one.
    #[doc(hidden)]
    pub fn partial(mut self, yes: bool) -> Self {
        self.is_partial = yes;
        self
    }

    /// The id of a result, if it has one.
    pub fn id(&self) -> Option<&'a str> {
        self.id
    }

    /// Its text.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The call, if it is a result.
    pub fn call(&self) -> Option<&Call> {
        match &self.author {
            Author::Tool(call) => Some(call),
            _ => None,
        }
    }
}
