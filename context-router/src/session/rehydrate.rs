//! Restores the working set after compaction, from the files as they are now.

use std::collections::{HashMap, HashSet};

use context_core::internal::{BundleParts, Printable, path};
use context_core::{Bundle, Evidence, Omission, Query, Result, Route, Section, Status};
use context_session::handoff::{self, Topic};
use context_session::session::{Action, Answer, FileRead, History, Passage, Reason, State};

use super::answer::record;
use super::tree::FileNow;
use super::{Session, count, session_hint};
use crate::Engine;
use crate::findings::Omitted;

const MAX_SEARCHES: usize = 4;
const MAX_COMMANDS: usize = 3;
/// A hint names this many of the passages that did not fit.
const MAX_HINTED: usize = 6;
/// Notes may take one part in this many of the budget, and then what the passages leave.
const NOTES_SHARE: usize = 3;

impl Session {
    /// Restores the working set within a budget, with no search: the agent's notes, the passages
    /// that are no longer in the context, and the best places of the latest searches.
    ///
    /// Passages of files that are being changed come first, then those asked for most often and
    /// most lately. Each is read anew, is followed if it has moved, and is marked if it has changed.
    /// Notes and passages that do not fit are counted, with the call that gives them.
    pub fn rehydrate(&mut self, max_tokens: usize) -> Result<Bundle> {
        Ok(self.restore(max_tokens)?.1)
    }

    pub(super) fn restore(&mut self, max_tokens: usize) -> Result<(Answer, Bundle)> {
        let id = self.call_id.take();
        let mut restoration = Restoration::new(&self.engine, max_tokens);
        let history = self.log.history()?;
        restoration.fill(self.log.state()?, &history, &self.id);
        let (answer, bundle) = restoration.finish();
        self.append(Action::Answered(Answer {
            id,
            ..answer.clone()
        }))?;
        Ok((answer, bundle))
    }
}

pub(super) struct Restoration<'a> {
    engine: &'a Engine,
    files: HashMap<String, Option<FileNow>>,
    parts: BundleParts,
    max_tokens: usize,
}

impl<'a> Restoration<'a> {
    pub(super) fn new(engine: &'a Engine, max_tokens: usize) -> Self {
        Self {
            engine,
            files: HashMap::new(),
            parts: BundleParts::default(),
            max_tokens,
        }
    }

    fn fill(&mut self, state: &State, history: &History, session: &str) {
        let waiting = self.add_notes(
            reminders(self.engine, history),
            self.max_tokens / NOTES_SHARE,
        );
        self.count_notes(waiting.len(), session);
        let passages = self.passages(state, history);
        self.add_passages(&passages);
        let left_out = self.add_notes(waiting, self.max_tokens);
        self.count_notes(left_out.len(), session);
        let searches = self.searches(state, history);
        self.add_notes(searches, self.max_tokens);
    }

    pub(super) fn add_passages(&mut self, passages: &[Evidence]) {
        let mut left_out = Vec::new();
        // Measuring the whole answer is slow, so once a passage is too long, no longer one is tried.
        let mut too_long = self.max_tokens;
        for (at, item) in passages.iter().enumerate() {
            if self.parts.evidence.iter().any(|shown| covers(shown, item)) {
                continue;
            }
            let text_tokens = self.engine.counter.count(item.text().unwrap_or_default());
            if text_tokens >= too_long {
                left_out.push(item);
                continue;
            }
            // Room is kept for the hint that names whatever comes after.
            self.count_passages(&left_out, &passages[at + 1..]);
            self.parts.evidence.push(item.clone());
            if self.tokens() > self.max_tokens {
                self.parts.evidence.pop();
                left_out.push(item);
                too_long = text_tokens;
            }
        }
        self.count_passages(&left_out, &[]);
    }

    /// The working set as it is now, without what the model still has.
    fn passages(&mut self, state: &State, history: &History) -> Vec<Evidence> {
        let mut passages: Vec<(bool, Evidence)> = Vec::new();
        let mut gone = HashSet::new();
        for read in &history.working_set() {
            let Some(file) = self.file(&read.path) else {
                if gone.insert(&read.path) {
                    let note = format!("{} can no longer be read.", path::shown(&read.path));
                    self.add_notes(vec![note], self.max_tokens);
                }
                continue;
            };
            let Some((range, is_changed)) = locate(read, file) else {
                continue;
            };
            if !state.holds_lines(&read.path, &file.version, &file.hashes, range) {
                let item = Evidence::new(Section::Source, read.path.as_str())
                    .with_line(range.0)
                    .with_range(range.0, range.1)
                    .with_symbol(read.symbol.clone().unwrap_or_default())
                    .with_text(file.lines(range).unwrap_or_default())
                    .with_remark(if is_changed {
                        "changed since it was read"
                    } else {
                        ""
                    });
                passages.push((is_changed, item));
            }
        }
        // A change shows where the work is, even when the host reports no edits.
        passages.sort_by_key(|(is_changed, _)| !is_changed);
        passages.into_iter().map(|(_, item)| item).collect()
    }

    fn searches(&mut self, state: &State, history: &History) -> Vec<String> {
        let mut calls = HashSet::new();
        let searches = history
            .answers()
            .rev()
            .filter(|(_, answer)| !answer.places.is_empty() && calls.insert(&answer.call));
        let forgotten = searches.filter(|(result, _)| !state.is_resident(*result));
        let mut notes = Vec::new();
        for (_, answer) in forgotten.take(MAX_SEARCHES) {
            let mut places = Vec::new();
            for place in &answer.places {
                places.extend(self.file(&place.path).map(|file| {
                    match file.version == place.version {
                        true => place.target.clone(),
                        false => format!("{} (changed since)", place.path),
                    }
                }));
            }
            places.dedup();
            notes.push(format!(
                "Earlier, {} led first to: {}",
                answer.call,
                places.join(", ")
            ));
        }
        notes
    }

    fn file(&mut self, path: &str) -> Option<&FileNow> {
        let file = self.files.entry(path.to_owned());
        file.or_insert_with(|| FileNow::read(self.engine, path))
            .as_ref()
    }

    fn count_passages(&mut self, left_out: &[&Evidence], to_come: &[Evidence]) {
        let hinted = left_out.iter().copied().chain(to_come).take(MAX_HINTED);
        let query = Query::read(hinted.map(Evidence::target));
        let count = left_out.len() + to_come.len();
        let omitted = Omitted::new(Section::Source, count, "not restored", query);
        self.set_omission(self.engine.roots.hints.omission(omitted));
    }

    fn count_notes(&mut self, count: usize, session: &str) {
        let command = session_hint(self.engine, session, &["handoff"]);
        let what = if count == 1 { "note" } else { "notes" };
        self.set_omission(Omission::of_command(
            Section::Instruction,
            count,
            what.into(),
            command,
        ));
    }

    fn set_omission(&mut self, omission: Omission) {
        let omissions = &mut self.parts.omissions;
        omissions.retain(|other| other.section() != omission.section());
        omissions.extend((omission.count() > 0).then_some(omission));
    }

    /// Adds the notes that keep the answer within `limit`, and gives back the others.
    fn add_notes(&mut self, notes: Vec<String>, limit: usize) -> Vec<String> {
        let mut room = limit.saturating_sub(self.tokens());
        let mut left_out = Vec::new();
        for note in notes {
            let line = format!("{}\n", Printable(&note));
            match room.checked_sub(self.engine.counter.count(&line)) {
                Some(left) => {
                    room = left;
                    self.parts.notes.push(note);
                }
                None => left_out.push(note),
            }
        }
        left_out
    }

    fn tokens(&self) -> usize {
        self.engine.counter.count(&self.parts.to_string())
    }

    pub(super) fn finish(mut self) -> (Answer, Bundle) {
        let mut reads = Vec::new();
        for item in &self.parts.evidence {
            let file = self.files.get(item.path()).and_then(Option::as_ref);
            let read = record(self.engine, item, file, std::slice::from_ref(item));
            reads.push(FileRead {
                reason: Reason::Restored,
                ..read
            });
        }
        self.parts.route = Route::Path;
        if self.parts.to_string().is_empty() {
            self.parts.status = Status::NotFound;
            self.parts
                .notes
                .push("There is nothing to restore.".to_owned());
        }
        let text = self.parts.to_string();
        let answer = Answer {
            call: "rehydrate".to_owned(),
            tokens: count(self.engine, &text),
            returned: context_session::digest(text.trim_end().as_bytes()),
            reads,
            ..Answer::default()
        };
        (answer, Bundle::from_parts(self.parts))
    }
}

/// Where a passage is now, and whether its content has changed.
fn locate(read: &Passage, file: &FileNow) -> Option<((u32, u32), bool)> {
    let (start, end) = read.range;
    if read.version == file.version {
        return file.hashes.slice(read.range).map(|_| (read.range, false));
    }
    if read.version.is_empty() {
        // A host's tool read it, so only its line numbers are known.
        let end = end.min(file.hashes.line_count());
        return (1..=end).contains(&start).then_some(((start, end), false));
    }
    let moved = read.hashes.relocate(start, &file.hashes)?;
    Some((moved.range, moved.is_changed))
}

fn covers(outer: &Evidence, inner: &Evidence) -> bool {
    let ranges = outer.range().zip(inner.range());
    outer.path() == inner.path()
        && ranges.is_some_and(|(outer, inner)| outer.0 <= inner.0 && inner.1 <= outer.1)
}

/// The goal, the failures among the latest commands, and the other notes, newest first in a topic.
fn reminders(engine: &Engine, history: &History) -> Vec<String> {
    let notes = handoff::notes(history);
    let on = |topic: Topic| {
        let texts = notes.get(&topic).into_iter().flatten().rev();
        texts.map(move |text| format!("Note on {topic}: {}", text.replace('\n', " ")))
    };
    let failures = history
        .latest_runs()
        .into_iter()
        .take(MAX_COMMANDS)
        .filter(|ran| !ran.passed);
    let failures = failures.map(|ran| match ran.run {
        Some(run) => format!(
            "Last failed ({}): {}; see {}",
            ran.outcome,
            ran.command,
            engine.recall_hint(run)
        ),
        None => format!("Last failed: {}", ran.command),
    });
    let others = [
        Topic::Remaining,
        Topic::Decisions,
        Topic::Understanding,
        Topic::Risks,
        Topic::Architecture,
        Topic::Files,
        Topic::Verification,
    ];
    on(Topic::Goal)
        .chain(failures)
        .chain(others.into_iter().flat_map(on))
        .collect()
}
