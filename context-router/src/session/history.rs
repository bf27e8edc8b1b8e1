//! Pruning a conversation: storing what is removed, and forgetting that the model has it.

use std::collections::HashSet;

use context_core::internal::{Printable, clip};
use context_core::{Bundle, Error, Result, Status};
use context_session::prune::{self, Plan, Setting, Why};
use context_session::session::{Action, Answer, State};
use context_session::{Call, activity, digest};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Message, Pruning, RESTORED_TOKENS, Session};
use crate::Engine;

const MAX_CALL_CHARS: usize = 80;

/// A pointer to put in place of one message's text.
#[derive(Clone, Debug, Eq, PartialEq, Serialize)]
pub struct Replacement {
    index: usize,
    text: String,
}

impl Replacement {
    /// The message's index in the list that was given.
    pub fn index(&self) -> usize {
        self.index
    }

    /// The pointer, which ends with the call that recalls the message.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// What to change in the messages before they are sent. See [`Session::turn`].
#[derive(Clone, Debug, Eq, PartialEq, Serialize)]
pub struct Turn {
    replacements: Vec<Replacement>,
    restored: Option<String>,
    handoff_saves: Option<usize>,
    #[serde(skip)]
    entry: Option<Value>,
}

impl Turn {
    fn new(replacements: Vec<Replacement>, restored: Option<(Answer, Bundle)>) -> Self {
        let restored = restored.filter(|(_, bundle)| bundle.status() != Status::NotFound);
        let (answer, bundle) = restored.unzip();
        Self {
            replacements,
            restored: bundle.map(|bundle| bundle.to_string()),
            handoff_saves: None,
            entry: answer.map(|answer| json!(answer.counted())),
        }
    }

    /// What the ledger counted for the restored source, for the bundled extension's transcripts.
    #[doc(hidden)]
    pub fn entry(&self) -> Option<&Value> {
        self.entry.as_ref()
    }

    /// The pointers to send in place of old results.
    pub fn replacements(&self) -> &[Replacement] {
        &self.replacements
    }

    /// Source to add as a message, and to keep in later requests: the working set after a
    /// compaction, or what a pruned piece of work changed when the user goes back to it. Give it to
    /// later turns as the result of [`Call::reads`], so that it can be pruned in its turn.
    pub fn restored(&self) -> Option<&str> {
        self.restored.as_deref()
    }

    /// The tokens that each request would save after a [handoff](Session::handoff) to a fresh
    /// session, if that is now cheaper than going on.
    pub fn handoff_saves(&self) -> Option<usize> {
        self.handoff_saves
    }
}

impl Session {
    /// Does all that a session needs before a request: it [prunes](Self::prune) the messages, and
    /// [retains](Self::retain) the results that are left, by their [ids](Message::with_id).
    pub fn turn(&mut self, messages: &[Message<'_>], pruning: Pruning) -> Result<Turn> {
        let plan = self.plan(messages, pruning)?;
        let replacements = self.replace(messages, &plan)?;
        let restored = match &plan.resumed {
            Some(record) => self.resume(record)?,
            None => None,
        };
        self.retain(kept_ids(messages, &replacements))?;
        Ok(Turn {
            handoff_saves: plan.handoff_saves,
            ..Turn::new(replacements, restored)
        })
    }

    /// As [`turn`](Self::turn), for the first request after the messages were compacted. It also
    /// [restores](Self::rehydrate) the working set, in up to 4,000 tokens.
    pub fn turn_after_compaction(
        &mut self,
        messages: &[Message<'_>],
        pruning: Pruning,
    ) -> Result<Turn> {
        self.compacted_to(messages.len(), messages.iter().filter_map(Message::id))?;
        let replacements = self.prune(messages, pruning)?;
        let kept = kept_ids(messages, &replacements);
        self.retain(kept.iter().copied())?;
        let restored = self.restore(RESTORED_TOKENS)?;
        // What was restored is not among these: a model that asks for it anyway gets it in full.
        self.retain(kept)?;
        Ok(Turn::new(replacements, Some(restored)))
    }

    /// Chooses results in a conversation to replace with pointers, and stores them for recall.
    ///
    /// A finished piece of work shrinks to a record of what it changed and checked. Work that
    /// continues loses only what was repeated since or has long been unused. Nothing goes unless
    /// that is expected to lower the bill. The plan, the results of unknown tools, and what the user
    /// said always stay.
    ///
    /// Call it before each request, with the original messages. As the list grows the same
    /// replacements come back, and new ones only in rare batches, so a prompt cache stays useful.
    pub fn prune<'m>(
        &mut self,
        messages: &[Message<'m>],
        pruning: Pruning,
    ) -> Result<Vec<Replacement>> {
        let plan = self.plan(messages, pruning)?;
        self.replace(messages, &plan)
    }

    fn plan(&mut self, messages: &[Message<'_>], pruning: Pruning) -> Result<Plan> {
        let state = self.log.state()?;
        let marked = messages.iter().map(|message| {
            let is_read = matches!(
                message.call(),
                Some(Call::Read { .. } | Call::Command { .. })
            );
            (message.clone()).partial(is_read && state.is_partial(&hash(message)))
        });
        let setting = Setting {
            pruning,
            root: self.engine.root(),
            compacted_to: state.compacted_to(),
            count: &|text| self.engine.counter.count(text),
        };
        Ok(prune::choose(&Vec::from_iter(marked), &setting))
    }

    fn replace(&mut self, messages: &[Message<'_>], plan: &Plan) -> Result<Vec<Replacement>> {
        let state = self.log.state()?;
        let (mut replacements, mut actions) = (Vec::new(), Vec::new());
        for (index, why) in &plan.pruned {
            let (index, message) = (*index, &messages[*index]);
            let key = format!("{index}-{}", hash(message));
            let run = match state.pruned_into(&key) {
                Some(run) => run,
                None => {
                    let run = store(&self.engine, &self.id, message)?;
                    let dropped = results_of(&self.engine, state, message);
                    actions.push(Action::Pruned { key, run, dropped });
                    run
                }
            };
            let (what, recall) = (describe(message, why), self.engine.recall_hint(run));
            let text = format!("[pruned{what}; {recall}]");
            replacements.push(Replacement { index, text });
        }
        if !actions.is_empty() {
            self.log.append(actions)?;
        }
        Ok(replacements)
    }
}

fn hash(message: &Message<'_>) -> String {
    digest(message.text().trim_end().as_bytes())
}

fn label(message: &Message<'_>) -> String {
    message
        .call()
        .map_or_else(|| "a call".to_owned(), Call::to_string)
}

/// What a pointer says of its message. In finished work, one record speaks for all of them.
fn describe(message: &Message<'_>, why: &Why) -> String {
    let reason = match why {
        Why::Finished(None) => return String::new(),
        Why::Finished(Some(record)) => return format!(": finished work, which {record}"),
        Why::ReadAgain => "read again later",
        Why::RunAgain { failed: true } => "failed, and run again later",
        Why::RunAgain { failed: false } => "run again later",
        Why::Old => "old",
        Why::Unused => "long unused",
    };
    let call = label(message);
    format!(
        ": {} ({reason})",
        Printable(&clip(&call, 0, MAX_CALL_CHARS))
    )
}

fn store(engine: &Engine, session: &str, message: &Message<'_>) -> Result<u64> {
    let store = engine.output_store()?;
    let write = || {
        let mut writer = store.begin(&label(message), Some(session))?;
        writer.write(message.text().as_bytes())?;
        let run = writer.number();
        writer.finish("pruned").map(|()| run)
    };
    write().map_err(|source| Error::Io {
        path: store.dir().display().to_string(),
        source,
    })
}

fn kept_ids<'m>(messages: &[Message<'m>], replacements: &[Replacement]) -> Vec<&'m str> {
    let pruned: HashSet<usize> = replacements.iter().map(Replacement::index).collect();
    let kept = (messages.iter().enumerate()).filter(|(index, _)| !pruned.contains(index));
    kept.filter_map(|(_, message)| message.id()).collect()
}

/// The results that a pruned message may have been. If the host has reworded it, that is any result
/// of its kind: forgetting too much only costs a resend.
fn results_of(engine: &Engine, state: &State, message: &Message<'_>) -> Vec<u64> {
    let Some(call) = message.call() else {
        return Vec::new();
    };
    let (returned, activity) = (hash(message), activity(call, engine.root()));
    let is_recognised = state.results().any(|result| result.returned == returned);
    let results = state.results().filter(|result| match call {
        _ if is_recognised => result.returned == returned,
        Call::Read { .. } | Call::Reads { .. } => {
            (activity.files()).any(|file| result.paths.iter().any(|path| path == file))
        }
        Call::Search { .. } => result.is_search,
        Call::Edit { .. } => false,
        _ => true,
    });
    let numbers = results.map(|result| result.number);
    numbers.filter(|it| state.is_resident(*it)).collect()
}
