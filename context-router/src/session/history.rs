//! Pruning a conversation: storing what is removed, and forgetting that the model has it.

use std::collections::HashSet;

use context_core::internal::Printable;
use context_core::{Error, Result, Status};
use context_session::session::{Action, Answer, Reason, State};
use context_session::{Call, digest, prune};
use serde::Serialize;

use super::{Message, Pruning, RESTORED_TOKENS, Session};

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
}

impl Turn {
    /// The pointers to send in place of old results.
    pub fn replacements(&self) -> &[Replacement] {
        &self.replacements
    }

    /// After a compaction, the working set, to add as a message.
    pub fn restored(&self) -> Option<&str> {
        self.restored.as_deref()
    }
}

impl Session {
    /// Does all that a session needs before a request: it [prunes](Self::prune) the messages, and
    /// [retains](Self::retain) the results that are left, by their [ids](Message::with_id).
    pub fn turn(&mut self, messages: &[Message<'_>], pruning: Pruning) -> Result<Turn> {
        let replacements = self.prune(messages, pruning)?;
        self.retain(kept_ids(messages, &replacements))?;
        Ok(Turn {
            replacements,
            restored: None,
        })
    }

    /// As [`turn`](Self::turn), for the first request after the messages were compacted. It also
    /// [restores](Self::rehydrate) the working set, in up to 4,000 tokens.
    pub fn turn_after_compaction(
        &mut self,
        messages: &[Message<'_>],
        pruning: Pruning,
    ) -> Result<Turn> {
        let replacements = self.prune(messages, pruning)?;
        let kept = kept_ids(messages, &replacements);
        self.compacted(kept.iter().copied())?;
        let bundle = self.rehydrate(RESTORED_TOKENS)?;
        // What was restored is not among these: a model that asks for it anyway gets it in full.
        self.retain(kept)?;
        Ok(Turn {
            replacements,
            restored: (bundle.status() != Status::NotFound).then(|| bundle.to_string()),
        })
    }

    /// Chooses results in a conversation to replace with pointers, and stores them for recall.
    ///
    /// It replaces reads that were repeated later, failures of commands that were run again, and
    /// old searches and passing output. It keeps the latest turns, the plan, unresolved failures,
    /// the reads of files that are being edited, and whatever the user or the model said.
    ///
    /// Call it before each request, with the original messages. As the list grows the same
    /// replacements come back, and new ones only in rare batches, so a prompt cache stays useful.
    pub fn prune<'m>(
        &mut self,
        messages: &[Message<'m>],
        pruning: Pruning,
    ) -> Result<Vec<Replacement>> {
        let partial = partial_results(self.log.state()?);
        let from_root = |message: &Message<'m>| match message.call() {
            Some(call) => Message::result(self.relative(call), message.text())
                .partial(partial.contains(&digest(message.text().trim_end().as_bytes()))),
            None => message.clone(),
        };
        let messages = &Vec::from_iter(messages.iter().map(from_root));
        let count = |text: &str| self.engine.counter.count(text);
        let mut replacements = Vec::new();
        for (index, why) in prune::choose(messages, pruning, &count) {
            let Some(call) = messages[index].call() else {
                continue;
            };
            let run = self.store_once(index, call, messages[index].text())?;
            let call: String = call.to_string().chars().take(MAX_CALL_CHARS).collect();
            let call = Printable(&call);
            let recall = self.engine.recall_hint(run);
            let text = format!("[pruned: {call} ({why}); {recall}]");
            replacements.push(Replacement { index, text });
        }
        Ok(replacements)
    }

    fn store_once(&mut self, index: usize, call: &Call, text: &str) -> Result<u64> {
        let returned = digest(text.trim_end().as_bytes());
        let key = format!("{index}-{returned}");
        if let Some(run) = self.log.state()?.pruned_into(&key) {
            return Ok(run);
        }
        let store = self.engine.output_store()?;
        let write = || {
            let mut writer = store.begin(&call.to_string(), Some(&self.id))?;
            writer.write(text.as_bytes())?;
            let run = writer.number();
            writer.finish("pruned").map(|()| run)
        };
        let run = write().map_err(|source| Error::Io {
            path: store.dir().display().to_string(),
            source,
        })?;
        let dropped = results_of(self.log.state()?, call, &returned);
        self.append(Action::Pruned { key, run, dropped })?;
        Ok(run)
    }
}

fn kept_ids<'m>(messages: &[Message<'m>], replacements: &[Replacement]) -> Vec<&'m str> {
    let pruned: HashSet<usize> = replacements.iter().map(Replacement::index).collect();
    let kept = (messages.iter().enumerate()).filter(|(index, _)| !pruned.contains(index));
    kept.filter_map(|(_, message)| message.id()).collect()
}

/// The digests of the results that gave a pointer or an outline in place of some source.
fn partial_results(state: &State) -> HashSet<String> {
    let is_partial = |answer: &&Answer| {
        answer.is_shortened
            || answer
                .reads
                .iter()
                .any(|read| read.reason == Reason::Outline)
    };
    let answers = state.answers().map(|(_, answer)| answer);
    answers
        .filter(is_partial)
        .map(|it| it.returned.clone())
        .collect()
}

/// The results that a pruned message may have been. If the host has reworded it, that is any result
/// of its kind: forgetting too much only costs a resend.
fn results_of(state: &State, call: &Call, returned: &str) -> Vec<u64> {
    let is_recognised = state
        .answers()
        .any(|(_, answer)| answer.returned == returned);
    let results = state.answers().filter(|(_, answer)| match call {
        _ if is_recognised => answer.returned == returned,
        Call::Read { path, .. } => answer.reads.iter().any(|read| read.path == *path),
        Call::Search { .. } => answer.is_search,
        _ => true,
    });
    results
        .map(|(result, _)| result)
        .filter(|result| state.is_resident(*result))
        .collect()
}
