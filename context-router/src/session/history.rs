//! Pruning a conversation: storing what is removed, and forgetting that the model has it.

use context_core::internal::Printable;
use context_core::{Error, Result};
use context_session::session::{Action, State};
use context_session::{Call, digest, prune};
use serde::Serialize;

use super::{Message, Pruning, Session};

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

impl Session {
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
        let from_root = |message: &Message<'m>| match message.call() {
            Some(call) => Message::result(self.relative(call), message.text()),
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
