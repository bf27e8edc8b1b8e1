//! Chooses the tool results in a conversation that a pointer can replace.
//!
//! Only the text of results is replaced, so every call keeps its result. The choice is made by
//! replaying the conversation turn by turn, so appending to it never revises an earlier choice, and
//! the prefix that a provider has cached changes only when a batch is due.

use std::collections::HashMap;

use crate::Call;

/// A shorter result costs little more than its pointer.
const MIN_TOKENS: usize = 100;
/// A batch must also free this share of the conversation, to repay the cache that it spoils.
const MIN_BATCH_PERCENT: usize = 20;

#[derive(Clone, Debug)]
enum Author {
    User,
    Assistant,
    Tool(Call),
}

/// One message of a conversation, in terms that fit any harness.
#[derive(Clone, Debug)]
pub struct Message<'a> {
    author: Author,
    text: &'a str,
    id: Option<&'a str>,
    is_partial: bool,
}

impl<'a> Message<'a> {
    /// What the user or the system said. It is never pruned.
    pub fn user(text: &'a str) -> Self {
        Self::new(Author::User, text)
    }

    /// One turn of the model, with its calls. It is never pruned.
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
        }
    }

    /// Gives a result the id that it was asked for under. Leave it out if the text was cut since.
    pub fn with_id(mut self, id: &'a str) -> Self {
        self.id = Some(id);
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

/// When to prune: by default, results over 4 turns old, once that would save 8,000 tokens.
#[derive(Clone, Copy, Debug)]
pub struct Pruning {
    recent_turns: usize,
    batch_tokens: usize,
}

/// Keeps the latest 4 turns, and prunes once 8,000 tokens can go.
impl Default for Pruning {
    fn default() -> Self {
        Self {
            recent_turns: 4,
            batch_tokens: 8_000,
        }
    }
}

impl Pruning {
    /// Sets how many of the model's latest turns keep their results. It is at least 1.
    pub fn with_recent_turns(self, turns: usize) -> Self {
        Self {
            recent_turns: turns.max(1),
            ..self
        }
    }

    /// Sets how many tokens must be ready to go before any does.
    pub fn with_batch_tokens(self, batch_tokens: usize) -> Self {
        Self {
            batch_tokens,
            ..self
        }
    }
}

/// A result that has become useless.
#[derive(Clone, Copy, Debug)]
struct Stale {
    index: usize,
    turn: usize,
    /// The turn from which it is useless.
    since: usize,
    tokens: usize,
    why: &'static str,
}

/// The index of each message to replace, and a few words on why, in order.
pub fn choose(
    messages: &[Message<'_>],
    pruning: Pruning,
    count: &dyn Fn(&str) -> usize,
) -> Vec<(usize, &'static str)> {
    let turns = turn_numbers(messages);
    let tokens: Vec<usize> = messages.iter().map(|message| count(message.text)).collect();
    let mut waiting = stale_results(messages, &turns, &tokens);
    let mut last_edits: HashMap<&str, usize> = HashMap::new();
    let (mut chosen, mut size) = (Vec::new(), 0);
    for (index, message) in messages.iter().enumerate() {
        let turn = turns[index];
        size += tokens[index];
        if let Some(Call::Edit { path }) = message.call() {
            last_edits.insert(path, turn);
        }
        // A turn is judged as the model is about to see it, with all its results.
        if turns.get(index + 1) == Some(&turn) {
            continue;
        }
        let is_recent = |earlier: usize| earlier + pruning.recent_turns > turn;
        let is_ready = |stale: &Stale| {
            let is_being_edited = matches!(messages[stale.index].call(), Some(Call::Read { path, .. })
                if last_edits.get(path.as_str()).is_some_and(|edit| is_recent(*edit)));
            stale.since <= turn && !is_recent(stale.turn) && !is_being_edited
        };
        let ready: usize = waiting
            .iter()
            .filter(|stale| is_ready(stale))
            .map(|stale| stale.tokens)
            .sum();
        if ready >= pruning.batch_tokens && ready * 100 >= size * MIN_BATCH_PERCENT {
            chosen.extend(
                waiting
                    .extract_if(.., |stale| is_ready(stale))
                    .map(|stale| (stale.index, stale.why)),
            );
            size -= ready;
        }
    }
    chosen.sort_unstable();
    chosen
}

fn turn_numbers(messages: &[Message<'_>]) -> Vec<usize> {
    let mut turn = 0;
    let number = |message: &Message<'_>| {
        turn += usize::from(matches!(message.author, Author::Assistant));
        turn
    };
    messages.iter().map(number).collect()
}

fn stale_results(messages: &[Message<'_>], turns: &[usize], tokens: &[usize]) -> Vec<Stale> {
    let mut by_subject: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, message) in messages.iter().enumerate() {
        if let Some(subject) = message.call().and_then(subject) {
            by_subject.entry(subject).or_default().push(index);
        }
    }
    let stale = |(index, message): (usize, &Message<'_>)| {
        let call = message.call().filter(|_| tokens[index] >= MIN_TOKENS)?;
        let superseded = |why| {
            let alike = by_subject.get(subject(call)?)?;
            let later = &alike[alike.partition_point(|at| *at <= index)..];
            let at = later.iter().find(|at| supersedes(&messages[**at], call))?;
            Some((turns[*at], why))
        };
        let (since, why) = match call {
            Call::Read { .. } => superseded("read again later")?,
            Call::Command { failed: true, .. } => superseded("failed, and run again later")?,
            Call::Command { .. } => (turns[index], "passed"),
            Call::Search { .. } => (turns[index], "an old search"),
            _ => return None,
        };
        Some(Stale {
            index,
            turn: turns[index],
            since,
            tokens: tokens[index],
            why,
        })
    };
    messages.iter().enumerate().filter_map(stale).collect()
}

/// What a call must share with an earlier one to supersede it.
fn subject(call: &Call) -> Option<&str> {
    match call {
        Call::Read { path, .. } => Some(path),
        Call::Command { command, .. } => Some(command),
        _ => None,
    }
}

fn supersedes(later: &Message<'_>, earlier: &Call) -> bool {
    match (later.call(), earlier) {
        (Some(Call::Command { command, .. }), Call::Command { command: first, .. }) => {
            command == first
        }
        (
            Some(Call::Read { path, lines }),
            Call::Read {
                path: first,
                lines: first_lines,
            },
        ) => {
            let covers = match (lines, first_lines) {
                (Some(new), Some(old)) => new.0 <= old.0 && old.1 <= new.1,
                (new, _) => new.is_none(),
            };
            path == first && covers && !later.is_partial
        }
        _ => false,
    }
}
