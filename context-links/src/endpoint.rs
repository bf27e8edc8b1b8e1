//! One end of a link.

use std::rc::Rc;
use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::facts::DefinitionId;
use serde::{Deserialize, Serialize};

use super::code::{Body, ParsedFile};
use super::rules::{Channel, Keys, Purpose, Reach};
use super::text::UNKNOWNS;
use super::url::{HELPER, NAMED, Url};

/// Which end of a channel an [`Endpoint`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Side {
    /// It states that the key exists, as a migration does for a table.
    Declares,
    /// It registers a handler, or reads.
    Handles,
    /// It requests, emits, enqueues or writes.
    Sends,
}

impl Side {
    pub(super) fn purpose(self) -> Purpose {
        match self {
            Self::Declares => Purpose::Declares,
            Self::Handles => Purpose::Handles,
            Self::Sends => Purpose::Sends,
        }
    }
}

pub(super) const NO_HANDLER: &str = "no handler found";

/// A place that sends on a channel or handles what is sent, with its key.
#[derive(Clone)]
pub struct Endpoint {
    /// Which end it is.
    pub side: Side,
    /// The line of the call or registration.
    pub line: u32,
    /// How sure it is that the code does this.
    pub confidence: Confidence,
    pub(super) code: ParsedFile,
    pub(super) is_in_test: bool,
    pub(super) channel: Rc<Channel>,
    pub(super) key: String,
    pub(super) url: Url,
    /// In upper case. None means any.
    pub(super) methods: Vec<String>,
    /// The name of a route, or of the constant that holds the key.
    pub(super) name: Option<String>,
    pub(super) handlers: Vec<Body>,
    /// The variable or class that carries it.
    pub(super) bus: Option<(Arc<str>, DefinitionId)>,
    /// Where a schema declares the key.
    pub(super) schema: Option<(Arc<str>, u32)>,
    /// It counts only if it has a partner.
    pub(super) needs_partner: bool,
    /// It only builds the key.
    pub(super) is_passive: bool,
    /// Only its text was seen, and not what is done with it.
    pub(super) is_written: bool,
    /// It holds a shared key, and nothing around it says that it is an end of a link.
    pub(super) is_unclear: bool,
}

/// A send, and an endpoint that handles it.
#[derive(Clone)]
pub struct Link {
    /// Where it starts.
    pub sender: Endpoint,
    /// Where the handler is registered. A send that names its handler is its own receiver.
    pub receiver: Endpoint,
    /// How sure it is that the one reaches the other.
    pub confidence: Confidence,
}

impl Endpoint {
    /// An endpoint that no rule has found, and that is therefore a guess.
    pub(super) fn inferred(side: Side, channel: Rc<Channel>, code: ParsedFile, line: u32) -> Self {
        Self {
            side,
            line,
            confidence: Confidence::Inferred,
            is_in_test: code.is_test(),
            code,
            channel,
            key: String::new(),
            url: Url::default(),
            methods: Vec::new(),
            name: None,
            handlers: Vec::new(),
            bus: None,
            schema: None,
            needs_partner: false,
            is_passive: false,
            is_written: false,
            is_unclear: false,
        }
    }

    /// The file.
    pub fn path(&self) -> &Arc<str> {
        &self.code.path
    }

    /// The file and lines of each handler that has no name.
    pub fn anonymous_handlers(&self) -> impl Iterator<Item = (Arc<str>, (u32, u32))> {
        let anonymous = self.handlers.iter().filter(|it| it.definition.is_none());
        anonymous.map(Body::identity)
    }

    /// The name of the channel, such as `http` or `kafka`.
    pub fn channel(&self) -> &str {
        &self.channel.name
    }

    /// What it does, such as `sends POST /api/users`.
    pub fn deed(&self) -> String {
        let verb = match (self.side, self.channel.keys) {
            (Side::Declares, _) => "declares",
            (Side::Handles, Keys::Table) => "reads",
            (Side::Sends, Keys::Table) => "writes",
            (Side::Handles, _) if !self.has_senders() => "runs on",
            (Side::Handles, _) => "handles",
            (Side::Sends, _) if self.is_passive => "links to",
            (Side::Sends, _) => "sends",
        };
        format!("{verb} {}", self.label())
    }

    /// The channel and key, such as `POST /api/users/{id}` or `event UserSaved`.
    pub fn label(&self) -> String {
        let methods = self.methods.join("|");
        let key = match self.channel.keys {
            _ if !self.is_known() => "?".to_owned(),
            Keys::Url if self.key.starts_with(NAMED) => {
                format!("route {}", self.key.trim_start_matches([NAMED, HELPER]))
            }
            Keys::Url if self.url.is_external() => self.url.host.clone() + &self.url.path(),
            Keys::Url => self.url.path(),
            _ => self.key.replace(UNKNOWNS, "{}"),
        };
        match (self.channel.keys, methods.is_empty()) {
            (Keys::Url, false) => format!("{methods} {key}"),
            (_, false) => format!("{} {key} {}", self.channel.name, methods.to_lowercase()),
            (Keys::Url, true) if self.key.starts_with(NAMED) => key,
            (_, true) => format!("{} {key}", self.channel.name),
        }
    }

    /// What to say of a send that reaches nothing.
    pub fn dead_end(&self) -> &'static str {
        if !self.is_known() {
            "the key is not known here"
        } else if self.url.is_external() {
            "another host"
        } else {
            NO_HANDLER
        }
    }

    /// Whether enough of the key could be evaluated to look for partners.
    pub(super) fn is_known(&self) -> bool {
        match self.channel.keys {
            Keys::Url if self.side == Side::Sends => self.url.is_known() || self.url.is_external(),
            Keys::Url => true,
            _ => {
                let is_filler = |each: char| ".:-_/".contains(each) || UNKNOWNS.contains(&each);
                !self.key.is_empty()
                    && (!self.key.contains(UNKNOWNS) || !self.key.chars().all(is_filler))
            }
        }
    }

    /// Whether it handles every key of its channel, and so says little about any one.
    pub(super) fn takes_any_key(&self) -> bool {
        self.key == "*" && self.channel.keys != Keys::Url
    }

    /// Whether code sends on its channel, as none does on a schedule.
    pub fn has_senders(&self) -> bool {
        self.channel.reach != Reach::Outside
    }

    /// Whether it is a handler that a test registers. That may take the test's own sends, but is
    /// never shown.
    pub(super) fn is_test_double(&self) -> bool {
        self.side == Side::Handles && self.is_in_test
    }

    /// Whether two endpoints are one piece of code, found in two ways.
    pub(super) fn is_same_site(&self, other: &Self) -> bool {
        const MAX_LINES_APART: u32 = 2;
        let is_near =
            self.path() == other.path() && self.line.abs_diff(other.line) <= MAX_LINES_APART;
        self.side == other.side && (is_near || self.shares_handler(other))
    }

    pub(super) fn shares_handler(&self, other: &Self) -> bool {
        let is_shared = |own: &Body| {
            other
                .handlers
                .iter()
                .any(|it| it.identity() == own.identity())
        };
        self.handlers.iter().any(is_shared)
    }

    /// Whether it is a send that names its handler.
    pub(super) fn is_direct(&self) -> bool {
        self.side == Side::Sends && !self.handlers.is_empty()
    }

    pub(super) fn identity(&self) -> (Arc<str>, u32, Side, String) {
        (self.code.path.clone(), self.line, self.side, self.label())
    }

    pub(super) fn shares_method(&self, methods: &[String]) -> bool {
        self.methods.is_empty()
            || methods.is_empty()
            || self.methods.iter().any(|own| methods.contains(own))
    }
}
