//! Gives a follow-up the source of the work that it goes back to, once that has been pruned.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use context_core::{Bundle, Evidence, Result, Section, Snapshot};
use context_session::prune::Record;
use context_session::session::{Action, Answer};

use super::rehydrate::Restoration;
use super::tree::{FileNow, is_commit};
use super::{RESTORED_TOKENS, Session};
use crate::roots::Comparison;

/// A file of up to this many lines is given whole.
const SHORT_FILE_LINES: u32 = 80;
/// The lines that are shown on each side of a change.
const MARGIN: u32 = 10;
/// Each costs a call to Git, and no more would fit.
const MAX_FILES: usize = 24;

impl Session {
    /// The places that a piece of work changed, as they are now. Of work that changed nothing, the
    /// files that it read.
    pub(super) fn resume(&mut self, record: &Record) -> Result<Option<(Answer, Bundle)>> {
        let engine = &self.engine;
        let snapshot = engine.roots.snapshot()?;
        let base = self.log.state()?.first_head().filter(|it| is_commit(it));
        let comparison = (engine.roots.only().zip(base))
            .map(|(root, base)| Comparison::new(&root.worktree, base));
        let edited = record.edited().iter().map(|name| (name, true));
        let read = (record.read().iter()).map(|name| (name, record.edited().is_empty()));
        let files = (edited.chain(read))
            .filter_map(|(name, is_wanted)| Some((find(&snapshot, name)?, is_wanted)));
        let (mut passages, mut seen) = (Vec::new(), HashSet::new());
        for (path, is_wanted) in files
            .filter(|(path, _)| seen.insert(path.clone()))
            .take(MAX_FILES)
        {
            let changes = comparison
                .as_ref()
                .and_then(|it| it.changed_lines(&path).ok());
            let changes = changes.unwrap_or_default();
            // A script may have changed a file that it read, under a name that it computed.
            let is_wanted = is_wanted || !changes.is_empty();
            let Some(file) = is_wanted.then(|| FileNow::read(engine, &path)).flatten() else {
                continue;
            };
            let changes = changes.into_iter().map(RangeInclusive::into_inner);
            for range in around(changes, file.hashes.line_count()) {
                let item = Evidence::new(Section::Source, path.as_str())
                    .with_line(range.0)
                    .with_range(range.0, range.1);
                passages.extend(file.lines(range).map(|text| item.with_text(text)));
            }
        }
        if passages.is_empty() {
            return Ok(None);
        }
        let mut restoration = Restoration::new(engine, RESTORED_TOKENS);
        restoration.add_passages(&passages);
        let (answer, bundle) = restoration.finish();
        self.append(Action::Answered(answer.clone()))?;
        Ok(Some((answer, bundle)))
    }
}

/// A script may name a file by the end of its path, from a folder that it keeps in a variable.
fn find(snapshot: &Snapshot, name: &str) -> Option<String> {
    if snapshot.contains(name) {
        return Some(name.to_owned());
    }
    let ending = format!("/{name}");
    let mut alike = snapshot.paths().filter(|path| path.ends_with(&ending));
    alike
        .next()
        .filter(|_| alike.next().is_none())
        .map(str::to_owned)
}

/// The stretches of a file that hold these changes. With none known, that is all of it.
fn around(changes: impl Iterator<Item = (u32, u32)>, length: u32) -> Vec<(u32, u32)> {
    let mut ranges: Vec<(u32, u32)> = Vec::new();
    for (first, last) in changes.filter(|_| length > SHORT_FILE_LINES) {
        let first = first.saturating_sub(MARGIN).max(1);
        let last = last.saturating_add(MARGIN).min(length);
        match ranges.last_mut() {
            Some(previous) if first <= previous.1 + 1 => previous.1 = last,
            _ => ranges.push((first, last)),
        }
    }
    if ranges.is_empty() {
        ranges.push((1, length));
    }
    ranges
}
