//! What a ledger records of a call to one of the host's own tools.

use context_core::internal::shell::{Activity, Lines, Read};

use super::{Action, Answer, FileRead, Ran, Reason};
use crate::{Call, shortened};

impl Action {
    /// The entries for a call that did `activity`, and whose result is `text` of so many tokens.
    ///
    /// Nothing marks where the output of one part of a shell command ends. So a range is taken to
    /// have the lines that it asks for, and the other parts share the rest evenly.
    pub fn of_call(call: &Call, activity: &Activity, text: &str, tokens: u64) -> Vec<Self> {
        let label = match (call, activity.reads.as_slice()) {
            (Call::Read { lines, .. }, [read]) => Call::read(&read.path, *lines).to_string(),
            _ => call.to_string(),
        };
        let mut answer = Answer {
            call: shortened(&label),
            tokens,
            ..Answer::default()
        };
        let is_lookup = activity.searches > 0 || !activity.reads.is_empty();
        let is_run =
            matches!(call, Call::Command { .. }) && (!activity.runs.is_empty() || !is_lookup);
        let mut shares = Shares::new(activity, is_run, text, tokens);
        let mut actions = Vec::new();
        if let Call::Command { failed, .. } = call
            && is_run
        {
            let tokens = if is_lookup {
                shares.take(None).1
            } else {
                tokens
            };
            answer.tokens -= tokens;
            actions.push(Self::Ran(Ran {
                command: answer.call.clone(),
                outcome: if *failed { "non-zero exit" } else { "exit 0" }.to_owned(),
                passed: !failed,
                raw_tokens: tokens,
                tokens,
                ..Ran::default()
            }));
        }
        if is_lookup || !matches!(call, Call::Command { .. } | Call::Edit { .. }) {
            answer.is_search = activity.searches > 0;
            answer.more_searches = activity.searches.saturating_sub(1);
            answer.is_output = matches!(call, Call::Other { .. });
            answer.reads = activity.reads.iter().map(|it| shares.read(it)).collect();
            actions.push(Self::Answered(answer));
        }
        let edits = activity.edits.iter().cloned();
        actions.extend(edits.map(|path| Self::Edited { path }));
        actions
    }
}

/// Divides one result among the parts of its call.
struct Shares {
    lines: u64,
    tokens: u64,
    /// The lines of a part whose length is not known.
    even_share: u64,
    parts: u64,
    is_undivided: bool,
}

impl Shares {
    fn new(activity: &Activity, is_run: bool, text: &str, tokens: u64) -> Self {
        let lines = text.lines().count() as u64;
        let parts = activity.reads.len() as u64 + activity.searches + u64::from(is_run);
        let known = Vec::from_iter(activity.reads.iter().filter_map(length));
        let rest = lines.saturating_sub(known.iter().sum());
        Self {
            lines,
            tokens,
            even_share: rest / (parts - known.len() as u64).max(1),
            parts,
            is_undivided: parts == 1,
        }
    }

    /// The lines and tokens of the next part. The last takes whatever is left.
    fn take(&mut self, length: Option<u64>) -> (u64, u64) {
        self.parts -= 1;
        let mut share = (self.lines, self.tokens);
        if self.parts > 0 {
            share.0 = length.unwrap_or(self.even_share).min(self.lines);
            share.1 = self.tokens * share.0 / self.lines.max(1);
        }
        self.lines -= share.0;
        self.tokens -= share.1;
        share
    }

    fn read(&mut self, read: &Read) -> FileRead {
        let (sent_lines, sent_tokens) = self.take(length(read));
        let range = match read.lines {
            Lines::Range(first, last) => Some((first, last)),
            Lines::All if self.is_undivided => u32::try_from(sent_lines).ok().map(|last| (1, last)),
            Lines::All => Some((1, u32::MAX)),
            Lines::Some => None,
        };
        FileRead {
            path: read.path.clone(),
            range,
            reason: Reason::ByHost,
            sent_lines,
            sent_tokens,
            ..FileRead::default()
        }
    }
}

fn length(read: &Read) -> Option<u64> {
    match read.lines {
        Lines::Range(first, last) => Some(u64::from(last.saturating_sub(first)) + 1),
        _ => None,
    }
}
