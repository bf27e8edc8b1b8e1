//! What an ordinary call needs to know of a session, brought up to date one event at a time.
//!
//! It follows only the latest results, so it does not grow with the log. To forget a result is
//! safe: its lines are sent again when they are asked for.

use std::collections::{HashMap, HashSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::budget::Phase;
use super::residency::{Plan, Residency};
use super::{Action, Answer, Budget, Event, LineHashes, Reason, Stats, Tally};

/// This many results are followed,
const MAX_RESULTS: usize = 256;
/// with up to this many lines of source, which is about what a context holds.
const MAX_LINES: u64 = 20_000;

/// A session as of its latest event.
#[derive(Debug, Default, Deserialize, Serialize)]
pub struct State {
    latest: u64,
    first_head: Option<String>,
    tally: Tally,
    phase: Phase,
    residency: Residency,
    results: VecDeque<Given>,
    /// The latest call, if a pointer stood for some of its answer.
    shortened_call: Option<String>,
    /// A hash of each text that had a pointer or an outline in place of source.
    partial_texts: HashSet<String>,
    edited: HashSet<String>,
    /// The stored run of each message that was pruned since the latest compaction.
    pruned: HashMap<String, u64>,
    compacted_to: usize,
    /// The time of the call that is being answered.
    #[serde(skip)]
    pub(super) now: u64,
}

/// One of the latest results.
#[derive(Debug, Deserialize, Serialize)]
pub struct Given {
    /// The number of its event.
    pub number: u64,
    /// Whether it counts as a search.
    pub is_search: bool,
    /// A hash of its text, if it came from the engine.
    pub returned: String,
    /// The files that it read.
    pub paths: Vec<String>,
    id: Option<String>,
    whole: String,
    lines: u64,
}

impl State {
    pub(super) fn apply(&mut self, event: &Event) {
        self.latest = event.number;
        self.tally.apply(event.time, &event.action);
        self.phase.apply(&event.action);
        self.residency.apply(event);
        match &event.action {
            Action::Started { head } | Action::TookOver { head, .. } if head.is_some() => {
                self.first_head.clone_from(head);
            }
            Action::Answered(answer) => self.follow(event.number, answer),
            Action::Edited { path } => drop(self.edited.insert(path.clone())),
            Action::Pruned { key, run, .. } => drop(self.pruned.insert(key.clone(), *run)),
            Action::Compacted { messages, .. } => {
                self.compacted_to = *messages;
                self.pruned.clear();
            }
            _ => {}
        }
    }

    fn follow(&mut self, number: u64, answer: &Answer) {
        let reads = || answer.reads.iter();
        self.shortened_call = answer.is_shortened.then(|| answer.call.clone());
        if reads().any(|read| answer.is_shortened || read.reason == Reason::Outline) {
            self.partial_texts.insert(answer.returned.clone());
        }
        self.results.push_back(Given {
            number,
            is_search: answer.is_search,
            returned: answer.returned.clone(),
            paths: reads().map(|read| read.path.clone()).collect(),
            id: answer.id.clone(),
            whole: answer.whole.clone(),
            lines: reads().map(|it| u64::from(it.hashes.line_count())).sum(),
        });
        let mut lines: u64 = self.results.iter().map(|result| result.lines).sum();
        while (self.results.len() > MAX_RESULTS || lines > MAX_LINES)
            && let Some(oldest) = self.results.pop_front()
        {
            lines -= oldest.lines;
            self.residency.forget(oldest.number, &oldest.paths);
        }
    }

    /// The number of the latest event.
    pub fn latest(&self) -> u64 {
        self.latest
    }

    /// The latest results, oldest first.
    pub fn results(&self) -> impl Iterator<Item = &Given> {
        self.results.iter()
    }

    /// Whether a file has been read or changed.
    pub fn has_touched(&self, file: &str) -> bool {
        self.tally.has_opened(file) || self.edited.contains(file)
    }

    /// The commit at which the task began, in this session or in one that it took over from.
    pub fn first_head(&self) -> Option<&str> {
        self.first_head.as_deref()
    }

    /// The numbers of the results with these ids, in order. One with no id goes by its number.
    pub fn results_named<'a>(&self, ids: impl IntoIterator<Item = &'a str>) -> Vec<u64> {
        let ids: HashSet<&str> = ids.into_iter().collect();
        let named = self.results().filter(|result| match &result.id {
            Some(id) => ids.contains(id.as_str()),
            None => ids.contains(result.number.to_string().as_str()),
        });
        named.map(|result| result.number).collect()
    }

    /// Whether the text with this hash had a pointer or an outline in place of some source.
    pub fn is_partial(&self, returned: &str) -> bool {
        self.partial_texts.contains(returned)
    }

    /// The stored run that holds a message which was pruned.
    pub fn pruned_into(&self, key: &str) -> Option<u64> {
        self.pruned.get(key).copied()
    }

    /// How many messages the first request after the latest compaction had, or else 0.
    pub fn compacted_to(&self) -> usize {
        self.compacted_to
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
        (self.results()).any(|result| result.whole == whole && self.is_resident(result.number))
    }

    /// Whether the model has just been given a pointer for this call, and now repeats the call.
    pub fn repeats_shortened_call(&self, call: &str) -> bool {
        self.shortened_call.as_deref() == Some(call)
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
