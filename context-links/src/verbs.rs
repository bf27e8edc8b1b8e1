//! The verbs by which both code and questions tell the two sides of a link apart.

use context_core::internal::split_words;

use super::code::ExprRef;

/// Verbs for sending, in their plain form.
#[rustfmt::skip]
pub const SENDING_VERBS: &[&str] = &[
    "emit", "publish", "produce", "dispatch", "enqueue", "fire", "send", "broadcast", "schedule",
];

/// Verbs for receiving, and the nouns that are made of them.
#[rustfmt::skip]
pub const RECEIVING_VERBS: &[&str] = &[
    "handle", "handler", "listen", "listener", "consume", "subscribe", "receive", "process",
    "serve", "respond", "observe",
];

/// What only code says, or what a question would mean otherwise.
const ALSO_SENDING: &[&str] = &[
    "trigger", "notify", "raise", "post", "invoke", "queue", "delay", "later",
];
const ALSO_RECEIVING: &[&str] = &[
    "on",
    "once",
    "register",
    "bind",
    "hook",
    "worker",
    "runner",
    "consumer",
    "processor",
    "subscriber",
    "receiver",
];
/// These hand something over, though as often to a list or a database.
const HANDING_OVER: &[&str] = &[
    "add", "push", "call", "execute", "run", "submit", "request", "perform", "apply", "start",
];
const CARRIERS: &[&str] = &[
    "event",
    "events",
    "bus",
    "queue",
    "dispatcher",
    "mediator",
    "outbox",
];
const TESTING: &[&str] = &["equals", "includes", "contains", "matches", "starts"];
/// These take a key, and neither send nor handle it.
#[rustfmt::skip]
const INERT: &[&str] = &[
    "log", "debug", "info", "warn", "warning", "error", "errorf", "print", "printf", "println", "t", "trans",
    "translate", "gettext", "get", "has", "is", "off", "remove", "unsubscribe", "unregister", "require", "import",
    "inject", "set", "labels", "span", "tracing", "assert",
];

/// Whether a call's name can mean nothing but receiving, as `subscribe` does and `on` does not.
pub(super) fn only_receives(call: &ExprRef) -> bool {
    let mut words = split_words(call.name().unwrap_or_default());
    words.any(|word| RECEIVING_VERBS.contains(&word.to_lowercase().as_str()))
}

/// What the name of a call says that it does with a key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    Sends,
    Receives,
    HandsOver,
    Tests,
    Inert,
    Unknown,
}

impl Verb {
    /// The first word that says anything decides, but `add` yields to the rest of `addListener`.
    pub fn of(name: &str) -> Self {
        let says_which = |verb: &Self| !matches!(verb, Self::Unknown | Self::HandsOver);
        let words =
            Vec::from_iter(split_words(name).map(|word| Self::of_word(&word.to_lowercase())));
        let first = words.iter().copied().find(says_which);
        let weak = words.contains(&Self::HandsOver).then_some(Self::HandsOver);
        first.or(weak).unwrap_or(Self::Unknown)
    }

    /// What a call does. On a bus or an event's class, to create or add something is to send it.
    pub fn of_call(call: &ExprRef) -> Self {
        let verb = Self::of(call.name().unwrap_or_default());
        let is_on_carrier = || {
            let receiver = call.receiver();
            let last = receiver
                .as_ref()
                .and_then(|it| split_words(it.name()?).last());
            last.is_some_and(|word| CARRIERS.contains(&word.to_lowercase().as_str()))
        };
        let creates = call
            .name()
            .is_some_and(|name| name.to_lowercase().starts_with("create"));
        if (verb == Self::HandsOver || verb == Self::Unknown && creates) && is_on_carrier() {
            Self::Sends
        } else {
            verb
        }
    }

    fn of_word(word: &str) -> Self {
        let lists = [
            (SENDING_VERBS, Self::Sends),
            (ALSO_SENDING, Self::Sends),
            (RECEIVING_VERBS, Self::Receives),
            (ALSO_RECEIVING, Self::Receives),
            (HANDING_OVER, Self::HandsOver),
            (TESTING, Self::Tests),
            (INERT, Self::Inert),
        ];
        let mut lists = lists.into_iter();
        lists
            .find(|(words, _)| words.contains(&word))
            .map_or(Self::Unknown, |(_, verb)| verb)
    }
}
