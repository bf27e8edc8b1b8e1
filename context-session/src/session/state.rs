//! Everything that is known of a session, brought up to date one event at a time.

use std::collections::HashSet;

use super::budget::Phase;
use super::residency::{Plan, Residency};
use super::{Action, Answer, Budget, Event, Ledger, LineHashes, Ran, Reason, Stats, Tally};

/// A session as of its latest event.
#[derive(Debug, Default)]
pub struct State {
    events: Vec<Event>,
    tally: Tally,
    phase: Phase,
    residency: Residency,
    /// The time of the call that is being answered.
    pub(super) now: u64,
}

impl State {
    pub(super) fn apply(&mut self, event: Event) {
        self.tally.apply(event.time, &event.action);
        self.phase.apply(&event.action);
        self.residency.apply(&event);
        self.events.push(event);
    }

    /// The log, oldest first.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The results, each with its number, oldest first.
    pub fn answers(&self) -> impl DoubleEndedIterator<Item = (u64, &Answer)> {
        self.events.iter().filter_map(|event| match &event.action {
            Action::Answered(answer) => Some((event.number, answer)),
            _ => None,
        })
    }

    /// The latest run of each command, newest first.
    pub fn latest_runs(&self) -> Vec<&Ran> {
        let mut commands = HashSet::new();
        let runs = (self.events.iter().rev()).filter_map(|event| match &event.action {
            Action::Ran(ran) => Some(ran),
            _ => None,
        });
        runs.filter(|ran| commands.insert(&ran.command)).collect()
    }

    /// Whether a file has been read or changed.
    pub fn has_touched(&self, file: &str) -> bool {
        self.events.iter().any(|event| match &event.action {
            Action::Answered(answer) => answer.reads.iter().any(|read| read.path == file),
            Action::Edited { path } => path == file,
            _ => false,
        })
    }

    /// The commit at which the task began, in this session or in one that it took over from.
    pub fn first_head(&self) -> Option<&str> {
        (self.events.iter().rev()).find_map(|event| match &event.action {
            Action::Started { head } | Action::TookOver { head, .. } => head.as_deref(),
            _ => None,
        })
    }

    /// The numbers of the results with these ids, in order. One with no id goes by its number.
    pub fn results_named<'a>(&self, ids: impl IntoIterator<Item = &'a str>) -> Vec<u64> {
        let ids: HashSet<&str> = ids.into_iter().collect();
        let named = self.answers().filter(|(result, answer)| match &answer.id {
            Some(id) => ids.contains(id.as_str()),
            None => ids.contains(result.to_string().as_str()),
        });
        named.map(|(result, _)| result).collect()
    }

    /// The stored run that holds a message which was pruned.
    pub fn pruned_into(&self, wanted: &str) -> Option<u64> {
        self.events.iter().find_map(|event| match &event.action {
            Action::Pruned { key, run, .. } if key == wanted => Some(*run),
            _ => None,
        })
    }

    /// What the current phase has used.
    pub fn used(&self) -> Budget {
        self.phase.used()
    }

    /// What the current phase may use, with any extensions.
    pub fn limit(&self) -> Budget {
        self.phase.limit()
    }

    /// The counters.
    pub fn stats(&self) -> Stats {
        self.tally.stats()
    }

    /// The events behind the counters, or those that concern one file.
    pub fn ledger(&self, path: Option<&str>) -> Ledger {
        Ledger::of(&self.events, path)
    }

    /// The budget of each phase.
    pub fn budget(&self) -> Budget {
        self.phase.budget
    }

    /// The limit that `answer` would pass, unless the model has been asked about it already.
    pub fn newly_passed_limit(&self, answer: &Answer) -> Option<String> {
        self.phase.newly_passed(answer)
    }

    /// Whether a result is surely still in the model's context.
    pub fn is_resident(&self, result: u64) -> bool {
        self.residency.holds(result, self.now)
    }

    /// Whether an answer with this hash is resident, whole.
    pub fn has_resident_answer(&self, whole: &str) -> bool {
        (self.answers()).any(|(result, answer)| answer.whole == whole && self.is_resident(result))
    }

    /// Whether the model has just been given a pointer for this call, and now repeats the call.
    pub fn repeats_shortened_call(&self, call: &str) -> bool {
        let latest = self.answers().next_back();
        latest.is_some_and(|(_, answer)| answer.is_shortened && answer.call == call)
    }

    /// Whether the model has all of these lines of a file, as it is now.
    pub fn holds_lines(
        &self,
        path: &str,
        version: &str,
        content: &LineHashes,
        range: (u32, u32),
    ) -> bool {
        self.residency.has_shown(path, version)
            && self.plan(path, version, content, range).reason == Reason::Resident
    }

    /// Which of these lines of a file need to be sent. `version` and `content` are of all of it.
    pub fn plan(&self, path: &str, version: &str, content: &LineHashes, range: (u32, u32)) -> Plan {
        self.residency.plan(path, version, content, range, self.now)
    }
}
