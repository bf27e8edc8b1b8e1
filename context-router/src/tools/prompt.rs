//! The brief that goes with a user's prompt, before the model's first turn.

use std::time::{Duration, Instant};

use context_core::internal::BundleParts;
use context_core::{Bundle, ErrorKind, Query, Result, Section};

use super::{Exchange, Reply, Tools};

/// A shorter prompt is a reply or a command, and describes no work.
const MIN_WORDS: usize = 5;

impl Tools {
    /// The brief to send with a user's prompt, which saves the model the turn of asking for it.
    ///
    /// There is none if the engine would be guessing, as it is for chat; if the session has already
    /// read or changed the file that the prompt is most about, as in a follow-up; or if the brief
    /// takes longer than `timeout`. Give the message that holds it [this id](crate::session::Message::with_id),
    /// so that the session knows how long the model has it.
    pub fn brief_for_prompt(
        &self,
        prompt: &str,
        id: &str,
        timeout: Duration,
    ) -> Result<Option<Reply>> {
        if prompt.split_whitespace().nth(MIN_WORDS - 1).is_none() {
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
            Some(mut session) => session.query_if_new(&query, is_fit),
            None => (self.engine.query(&query)).map(|brief| {
                Some(brief.into_parts())
                    .filter(is_fit)
                    .map(Bundle::from_parts)
            }),
        };
        match brief {
            // A prompt that is too large to be a task is no mistake of the user's.
            Err(error) if error.kind() == ErrorKind::Request => Ok(None),
            brief => Ok(brief?.map(|brief| exchange.reply(brief).with_warning(warning))),
        }
    }
}

/// The source of a guess is marked as inferred.
fn is_confident(brief: &BundleParts) -> bool {
    let first = brief.evidence.first();
    first.is_some_and(|it| it.section() == Section::Source && it.confidence().is_none())
}
