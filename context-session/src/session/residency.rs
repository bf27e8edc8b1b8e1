//! What the model has seen, and how much of that it can still be relied on to have.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::lines::MIN_RUN;
use super::{Action, Event, FileRead, LineHashes, Reason};

/// How every pointer to resident lines begins.
pub const IN_CONTEXT: &str = "in context";

/// After this many more tokens of results, the host has probably dropped one without saying so.
const DOUBT_AFTER_TOKENS: u64 = 100_000;
/// After a pause this long, the session may have been resumed with an empty context.
const DOUBT_AFTER_MILLISECONDS: u64 = 3_600_000;

/// A passage of the latest version of a file that the model was shown.
#[derive(Debug, Deserialize, Serialize)]
struct Shown {
    /// The results that stood for some of its lines, and then its own.
    results: Vec<u64>,
    start: usize,
    hashes: LineHashes,
}

/// Older versions are not kept: the model has been told that they are out of date.
#[derive(Debug, Default, Deserialize, Serialize)]
struct File {
    version: String,
    passages: Vec<Shown>,
}

#[derive(Debug, Default, Deserialize, Serialize)]
pub(super) struct Residency {
    /// The results in the context, each with the count of tokens when that was last certain.
    resident: BTreeMap<u64, u64>,
    tokens: u64,
    last_time: u64,
    files: HashMap<String, File>,
}

/// Consecutive lines that are either all sent or all left to the context.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Segment {
    /// The first and last line.
    pub range: (u32, u32),
    /// If the model has these lines, the number that it knows the first of them by.
    pub known_from: Option<u32>,
}

/// How to answer a read.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The range that was asked for, in order.
    pub segments: Vec<Segment>,
    /// The results that the known segments rely on.
    pub needs: Vec<u64>,
    /// Why.
    pub reason: Reason,
}

impl Plan {
    /// Whether any line is left to the context.
    pub fn is_shortened(&self) -> bool {
        self.segments
            .iter()
            .any(|segment| segment.known_from.is_some())
    }

    /// Sends every line.
    pub fn whole(range: (u32, u32), reason: Reason) -> Self {
        let known_from = None;
        Self {
            segments: vec![Segment { range, known_from }],
            needs: Vec::new(),
            reason,
        }
    }
}

/// A line that the model has: its index when it was shown, and the passage that showed it.
type Known<'a> = Option<(usize, &'a Shown)>;

impl Residency {
    pub(super) fn apply(&mut self, event: &Event) {
        if self.is_stale(event.time) {
            self.resident.clear();
        }
        self.last_time = event.time;
        match &event.action {
            Action::Answered(answer) => {
                self.tokens = self.tokens.saturating_add(answer.tokens);
                self.resident.insert(event.number, self.tokens);
                (answer.reads.iter()).for_each(|read| self.add(event.number, read));
            }
            Action::Ran(ran) => self.tokens = self.tokens.saturating_add(ran.tokens),
            Action::Compacted { kept, .. } | Action::Retained { kept } => {
                let past = kept.iter().filter(|result| **result < event.number);
                self.resident = past.map(|result| (*result, self.tokens)).collect();
            }
            Action::Pruned { dropped, .. } => {
                self.resident.retain(|result, _| !dropped.contains(result))
            }
            _ => {}
        }
    }

    fn add(&mut self, result: u64, read: &FileRead) {
        let Some((start, _)) = read.range.filter(|_| read.reason != Reason::ByHost) else {
            return;
        };
        if read.version.is_empty() {
            // The model's latest view of the file is of unknown lines, so nothing may point back.
            if let Some(file) = self.files.get_mut(&read.path) {
                file.passages.clear();
            }
            return;
        }
        let file = self.files.entry(read.path.clone()).or_default();
        if file.version != read.version {
            file.version.clone_from(&read.version);
            file.passages.clear();
        }
        if read.reason != Reason::Resident {
            file.passages.push(Shown {
                results: read.needs.iter().copied().chain([result]).collect(),
                start: (start as usize).saturating_sub(1),
                hashes: read.hashes.clone(),
            });
        }
    }

    /// Drops all that is known of a result, which read these files.
    pub(super) fn forget(&mut self, result: u64, paths: &[String]) {
        self.resident.remove(&result);
        for path in paths {
            if let Some(file) = self.files.get_mut(path) {
                (file.passages).retain(|passage| passage.results.last() != Some(&result));
            }
        }
    }

    fn is_stale(&self, now: u64) -> bool {
        now.saturating_sub(self.last_time) > DOUBT_AFTER_MILLISECONDS
    }

    pub(super) fn holds(&self, result: u64, now: u64) -> bool {
        let is_recent = |since: &u64| self.tokens - since <= DOUBT_AFTER_TOKENS;
        !self.is_stale(now) && self.resident.get(&result).is_some_and(is_recent)
    }

    /// Whether this is the version of a file that the model was shown last.
    pub(super) fn has_shown(&self, path: &str, version: &str) -> bool {
        self.files.get(path).is_some_and(|it| it.version == version)
    }

    /// Which of these lines of a file, as it is now, need to be sent.
    pub(super) fn plan(
        &self,
        path: &str,
        version: &str,
        content: &LineHashes,
        range: (u32, u32),
        now: u64,
    ) -> Plan {
        let Some(file) = self.files.get(path) else {
            return Plan::whole(range, Reason::First);
        };
        let is_changed = file.version != version;
        let first = (range.0 as usize).saturating_sub(1);
        let mut known: Vec<Known<'_>> = vec![None; (range.1 as usize).saturating_sub(first)];
        let mut was_seen = false;
        let may_overlap = |it: &&Shown| {
            is_changed || (it.start < range.1 as usize && first < it.start + it.hashes.0.len())
        };
        for passage in file.passages.iter().filter(may_overlap) {
            let is_resident = passage
                .results
                .iter()
                .all(|result| self.holds(*result, now));
            for (old, new) in passage.lines_in(content, is_changed) {
                if let Some(line @ None) = new.checked_sub(first).and_then(|at| known.get_mut(at)) {
                    was_seen |= !is_resident;
                    *line = is_resident.then_some((old, passage));
                }
            }
        }
        keep_worthwhile(&mut known, is_changed);
        let mut needs: Vec<u64> = known
            .iter()
            .flatten()
            .flat_map(|(_, p)| p.results.clone())
            .collect();
        needs.sort_unstable();
        needs.dedup();
        let reason = match known.iter().all(Option::is_some) {
            _ if is_changed => Reason::Changed,
            true => Reason::Resident,
            false if was_seen => Reason::Forgotten,
            false => Reason::NewLines,
        };
        Plan {
            segments: segments(&known, range.0),
            needs,
            reason,
        }
    }
}

impl Shown {
    /// The index of each of its lines then and now.
    fn lines_in(&self, content: &LineHashes, is_changed: bool) -> Vec<(usize, usize)> {
        if !is_changed {
            let lines = self.start..self.start + self.hashes.0.len();
            return lines.map(|index| (index, index)).collect();
        }
        let runs = self.hashes.runs_in(self.start, content).into_iter();
        runs.flat_map(|run| {
            (0..run.length).map(move |at| (self.start + run.old + at, run.new + at))
        })
        .collect()
    }
}

fn continues(before: &Known<'_>, after: &Known<'_>) -> bool {
    match (before, after) {
        (Some((before, _)), Some((after, _))) => before + 1 == *after,
        (None, None) => true,
        _ => false,
    }
}

/// Sends a line on each side of a change, and any known stretch too short to repay its pointer.
fn keep_worthwhile(known: &mut [Known<'_>], is_changed: bool) {
    let total = known.len();
    let mut start = 0;
    for stretch in known.chunk_by_mut(continues) {
        let (length, end) = (stretch.len(), start + stretch.len());
        if is_changed && start > 0 {
            stretch[0] = None;
        }
        if is_changed && end < total {
            stretch[length - 1] = None;
        }
        if length < total && stretch.iter().flatten().count() < MIN_RUN {
            stretch.fill(None);
        }
        start = end;
    }
}

fn segments(known: &[Known<'_>], mut line: u32) -> Vec<Segment> {
    let segment = |stretch: &[Known<'_>]| {
        let start = line;
        line = line.saturating_add(stretch.len() as u32);
        Segment {
            range: (start, line - 1),
            known_from: stretch[0].map(|(old, _)| old as u32 + 1),
        }
    };
    known.chunk_by(continues).map(segment).collect()
}
