//! The brief that goes with a user's prompt, before the model's first turn.

use std::time::{Duration, Instant};

use context_core::internal::{BundleParts, Role};
use context_core::{Bundle, ErrorKind, Query, Result, Section};

use super::{Exchange, Reply, Tools};

/// A shorter prompt is a reply or a command, and describes no work.
const MIN_WORDS: usize = 5;

/// The words that open a reply to the model, a next step or a chore, whatever follows them.
#[rustfmt::skip]
const NO_TASK_OPENERS: [&str; 22] = [
    "actually", "again", "and", "but", "commit", "continue", "great", "instead", "no,", "now", "ok",
    "okay", "push", "rebase", "revert", "run", "sure", "thank", "thanks", "then", "undo", "yes",
];
const COURTESIES: [&str; 5] = ["can", "could", "please", "would", "you"];

impl Tools {
    /// The brief to send with a user's prompt, which saves the model the turn of asking for it.
    ///
    /// There is none if the engine would be guessing, as it is for chat; if the prompt opens as a reply or a
    /// chore does; if the session has already
    /// read or changed the file that the prompt is most about, as in a follow-up; or if the brief
    /// takes longer than `timeout`. Give the message that holds it [this id](crate::session::Message::with_id),
    /// so that the session knows how long the model has it.
    pub fn brief_for_prompt(
        &self,
        prompt: &str,
        id: &str,
        timeout: Duration,
    ) -> Result<Option<Reply>> {
        if !may_be_task(prompt) {
            return Ok(None);
        }
        let exchange = Exchange {
            tools: self,
            name: "brief",
            subject: "",
            id: Some(id.to_owned()),
        };
        let (query, started) = (Query::brief(prompt).with_timeout(timeout), Instant::now());
        let is_fit = |brief: &BundleParts| started.elapsed() < timeout && is_confident(brief);
        let (session, warning) = exchange.session_or_warning();
        let brief = match session {
            Some(mut session) => (session.query_if_new(&query, exchange.form(), is_fit))
                .map(|brief| brief.map(|brief| exchange.entered(brief))),
            None => (self.engine.query(&query)).map(|brief| {
                Some(brief.into_parts())
                    .filter(is_fit)
                    .map(|brief| exchange.reply(Bundle::from_parts(brief)))
            }),
        };
        match brief {
            // A prompt that is too large to be a task is no mistake of the user's.
            Err(error) if error.kind() == ErrorKind::Request => Ok(None),
            brief => Ok(brief?.map(|brief| brief.with_warning(warning))),
        }
    }
}

fn may_be_task(prompt: &str) -> bool {
    let mut words = prompt.split_whitespace().map(str::to_lowercase);
    let opener = words
        .find(|word| !COURTESIES.contains(&word.as_str()))
        .unwrap_or_default();
    let is_reply = [opener.as_str(), opener.trim_end_matches([',', '.', '!'])]
        .iter()
        .any(|word| NO_TASK_OPENERS.contains(word));
    !is_reply && prompt.split_whitespace().nth(MIN_WORDS - 1).is_some()
}

/// The source of a guess is marked as inferred, and talk about tools matches only their settings.
fn is_confident(brief: &BundleParts) -> bool {
    brief.evidence.iter().any(|it| {
        it.section() == Section::Source
            && it.confidence().is_none()
            && Role::of(it.path()) == Role::Source
    })
}
