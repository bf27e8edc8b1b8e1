//! One message that could be pruned, and whether the model still needs it.

use std::collections::HashMap;

use context_core::internal::shell::{Activity, Read};

use super::{Pruning, Why};

/// A search, or output that shows no failure, has served its purpose after this many turns.
const OLD_AFTER_TURNS: usize = 4;
/// Source is given up when no call has named its file for this many.
const UNUSED_AFTER_TURNS: usize = 16;
/// A shorter message costs little more than a pointer that says what it was,
const MIN_TOKENS: usize = 100;
/// or than the bare pointer that finished work leaves.
pub(super) const MIN_FINISHED_TOKENS: usize = 30;

/// A result, or a turn of the model that made calls.
#[derive(Debug, Default)]
pub(super) struct Entry {
    pub(super) index: usize,
    pub(super) turn: usize,
    pub(super) piece: usize,
    pub(super) tokens: usize,
    /// What it did, less the reads and runs that have been repeated since.
    pub(super) activity: Activity,
    pub(super) is_call: bool,
    pub(super) failed: bool,
    pub(super) repeated: Option<Why>,
    /// The files of the reads that have been repeated.
    pub(super) read_again: Vec<String>,
}

/// Where the conversation stands.
pub(super) struct Now<'a> {
    pub(super) pruning: Pruning,
    pub(super) turn: usize,
    /// The latest turn in which each file was read or changed,
    pub(super) used: &'a HashMap<String, usize>,
    /// and in which it was changed.
    pub(super) edited: &'a HashMap<String, usize>,
}

impl Now<'_> {
    /// Whether a turn is among the latest so many, unless the host has set that number.
    fn is_recent(&self, turn: usize, turns: usize) -> bool {
        self.turn - turn < self.pruning.recent_turns.unwrap_or(turns)
    }

    fn is_long_ago(&self, turn: usize) -> bool {
        self.turn - turn >= UNUSED_AFTER_TURNS && !self.is_recent(turn, 0)
    }
}

impl Entry {
    /// Takes note of a later call. `is_whole` says that its result has all that it read.
    pub(super) fn see(&mut self, later: &Activity, is_whole: bool) {
        let own = &mut self.activity;
        let runs = own.runs.len();
        own.runs.retain(|run| !later.runs.contains(run));
        if own.runs.len() < runs {
            let failed = self.failed;
            self.repeated = Some(Why::RunAgain { failed });
        }
        let is_covered = |old: &Read| is_whole && later.reads.iter().any(|new| new.covers(old));
        for read in own.reads.extract_if(.., |old| is_covered(old)) {
            self.read_again.push(read.path);
            self.repeated.get_or_insert(Why::ReadAgain);
        }
    }

    /// Whether it shows a failure of something that has not been run since.
    pub(super) fn is_open_failure(&self) -> bool {
        self.failed && !self.activity.runs.is_empty()
    }

    /// Why it can go from work that is finished. A failure that ended the work stays for a while.
    pub(super) fn unneeded_once_finished(&self, now: &Now<'_>, is_last_run: bool) -> Option<Why> {
        let is_held = is_last_run && self.is_open_failure() && !now.is_long_ago(self.turn);
        (!is_held && !now.is_recent(self.turn, 0)).then_some(Why::Finished(None))
    }

    /// Why it can go from work that continues.
    pub(super) fn unneeded(&self, now: &Now<'_>) -> Option<Why> {
        if self.tokens < MIN_TOKENS || self.is_open_failure() || now.is_recent(self.turn, 1) {
            return None;
        }
        let activity = &self.activity;
        if self.is_call || activity.has_source() {
            let used = activity.files().filter_map(|file| now.used.get(file));
            let used = used.copied().max().unwrap_or(self.turn);
            return now.is_long_ago(used).then_some(Why::Unused);
        }
        // The model may be editing from this copy of the file and not from the later one.
        let mut edits = self
            .read_again
            .iter()
            .filter_map(|file| now.edited.get(file));
        if edits.any(|turn| now.is_recent(*turn, OLD_AFTER_TURNS)) {
            return None;
        }
        let is_old = !now.is_recent(self.turn, OLD_AFTER_TURNS);
        match &self.repeated {
            Some(why) if is_old || (activity.runs.is_empty() && activity.searches == 0) => {
                Some(why.clone())
            }
            _ => is_old.then_some(Why::Old),
        }
    }
}
