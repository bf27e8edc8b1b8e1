//! Groups failures, diagnostics and stack traces by their cause.
//!
//! Findings with the same message are one *cause*, shown once with the name or place of each.
//! Causes that differ only in their values are one *family*: the first is shown in full, and the
//! others by what they add to it.

use std::collections::{HashMap, HashSet};

use super::repeats::Repeats;
use super::{Allowance, Held, Piece, Rank, enumerate};
use crate::origin::{Origin, origin};
use crate::text::clip;
use crate::text::place::Place;
use crate::text::signal::Signal;
use crate::text::token::{Print, differences, hash, mix};

const MAX_CAUSES: usize = 64;
const MAX_SEEN: usize = 1 << 16;
/// A long body is laid out in pieces of this many lines, so that its start fits if its end does not.
const PIECE_LINES: usize = 24;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum FindingKind {
    /// A failed test.
    Failure,
    /// A compiler's or linter's message about a place.
    Diagnostic,
    /// An alarm with lines under it, such as a stack trace.
    Report,
}

/// One occurrence of something that went wrong.
#[derive(Debug)]
pub(crate) struct Finding<'a> {
    pub(crate) kind: FindingKind,
    pub(crate) signal: Signal,
    pub(crate) line: u64,
    /// `exact` identifies the cause, and `shape` the family.
    pub(crate) print: Print,
    /// The line that says what is wrong.
    pub(crate) message: &'a str,
    pub(crate) name: Option<&'a str>,
    pub(crate) place: Option<Place<'a>>,
    /// The project's frames, innermost first.
    pub(crate) frames: Vec<Place<'a>>,
}

#[derive(Debug)]
struct Cause {
    print: u64,
    line: u64,
    heading: Option<Held>,
    message: String,
    body: Vec<String>,
    origin: Origin,
    first: Repeats,
    repeats: Repeats,
}

#[derive(Debug)]
struct Family {
    kind: FindingKind,
    signal: Signal,
    causes: Vec<Cause>,
    /// The findings for whose causes there was no room.
    rest: Repeats,
}

#[derive(Debug, Default)]
pub(super) struct Findings {
    families: Vec<Family>,
    index: HashMap<u64, usize>,
    /// The diagnostics met so far, by their exact place.
    seen: HashSet<u64>,
    /// One for errors and one for the others.
    allowances: [Allowance; 2],
}

impl Findings {
    pub(super) fn add(
        &mut self,
        finding: &Finding<'_>,
        heading: Option<&Held>,
        body: impl FnOnce() -> Vec<String>,
    ) {
        if self.is_echo(finding) {
            return;
        }
        let allowance = &mut self.allowances[usize::from(finding.signal == Signal::Error)];
        let key = mix(finding.print.shape, finding.signal as u64);
        let key = mix(key, finding.kind as u64);
        if !self.index.contains_key(&key) && allowance.take(size_of::<Family>()) {
            self.index.insert(key, self.families.len());
            self.families.push(Family {
                kind: finding.kind,
                signal: finding.signal,
                causes: Vec::new(),
                rest: Repeats::default(),
            });
        }
        let Some(family) = self.index.get(&key).map(|&index| &mut self.families[index]) else {
            return;
        };
        let print = finding.print.exact;
        if let Some(cause) = family.causes.iter_mut().find(|cause| cause.print == print) {
            // Many tools report each finding twice: as it happens, and in a summary.
            if !cause.first.holds(finding) && !cause.repeats.holds(finding) {
                cause.repeats.add(finding, allowance);
            }
        } else if family.causes.is_empty()
            || (family.causes.len() < MAX_CAUSES && !allowance.is_spent())
        {
            let cause = Cause::new(finding, heading, body(), allowance);
            family.causes.push(cause);
        } else {
            family.rest.add(finding, allowance);
        }
    }

    /// Builds repeat a diagnostic in their summary, or once for each target.
    fn is_echo(&mut self, finding: &Finding<'_>) -> bool {
        let place = finding.place.filter(|place| !place.column.is_empty());
        place.is_some_and(|Place { path, line, column }| {
            let key = [path, line, column]
                .map(hash)
                .into_iter()
                .fold(finding.print.exact, mix);
            self.seen.len() < MAX_SEEN && !self.seen.insert(key)
        })
    }

    /// The origin of each cause, with one of every family before the second of any. The stack traces
    /// in a log count only if no test failed.
    pub(super) fn origins(&self) -> Vec<Origin> {
        let is_test = |family: &Family| family.kind == FindingKind::Failure;
        let has_tests = self.families.iter().any(is_test);
        let families = (self.families.iter()).filter(|family| is_test(family) == has_tests);
        let mut causes = Vec::from_iter(families.flat_map(|it| it.causes.iter().enumerate()));
        causes.retain(|(_, cause)| !cause.origin.is_empty());
        causes.sort_by_key(|(index, _)| *index);
        let first = causes.into_iter().take(MAX_CAUSES);
        first.map(|(_, cause)| cause.origin.clone()).collect()
    }

    pub(super) fn lay_out(self, pieces: &mut Vec<Piece>) {
        // With more families than this, the later lints are shown by their first line alone.
        const CROWD: usize = 20;
        let is_crowded = self.families.len() > CROWD;
        for (index, mut family) in self.families.into_iter().enumerate() {
            let is_lint = family.kind == FindingKind::Diagnostic
                && matches!(family.signal, Signal::Plain | Signal::Warning);
            if is_crowded && is_lint && index >= CROWD / 4 {
                family
                    .causes
                    .iter_mut()
                    .for_each(|cause| cause.body.truncate(1));
            }
            family.lay_out(is_crowded && is_lint, pieces);
        }
    }
}

impl Cause {
    fn new(
        finding: &Finding<'_>,
        heading: Option<&Held>,
        body: Vec<String>,
        allowance: &mut Allowance,
    ) -> Self {
        let mut first = Repeats::default();
        first.add(finding, allowance);
        let text = body.iter().map(|line| line.len() + size_of::<String>());
        let heading_size = heading.map_or(0, |held| held.text.len());
        let frames = (finding.frames.iter()).map(|place| place.path.len() + size_of::<String>());
        allowance.take(size_of::<Self>() + text.chain(frames).sum::<usize>() + heading_size);
        Self {
            print: finding.print.exact,
            line: finding.line,
            heading: heading.cloned(),
            message: clip::clip(finding.message),
            body,
            origin: origin(&finding.frames),
            first,
            repeats: Repeats::default(),
        }
    }

    fn count(&self) -> u64 {
        1 + self.repeats.count
    }
}

impl Family {
    fn lay_out(mut self, is_brief: bool, pieces: &mut Vec<Piece>) {
        let folded = self.fold_causes(is_brief);
        let files = match self.signal {
            Signal::Error => 30,
            _ if is_brief => 3,
            _ => 15,
        };
        let known: HashSet<&String> = self.causes.iter().take(1).flat_map(|c| &c.body).collect();
        for (index, cause) in self.causes.iter().enumerate() {
            let is_own = |line: &&String| {
                index == 0 || !known.contains(line) || line.ends_with(&cause.message)
            };
            let rest = cause.body.iter().skip(1).filter(is_own);
            let lines: Vec<&str> = cause
                .body
                .iter()
                .take(1)
                .chain(rest)
                .map(String::as_str)
                .collect();
            let rank = match index {
                0..3 => Rank::from(self.signal).min(Rank::Later(0)),
                _ => Rank::Later(index),
            };
            let mut notes = Vec::from_iter(cause.repeats.describe("same", files));
            if index == 0 {
                notes.extend(self.rest.describe(&folded, files));
            }
            pieces.extend(cause.heading.as_ref().map(|held| held.piece(rank)));
            let piece = |part: &[&str]| Piece::new(cause.line, part.join("\n"), rank);
            let mut parts: Vec<Piece> = lines.chunks(PIECE_LINES).map(piece).collect();
            let last = parts.pop().map(|last| last.noting(&notes.join("; ")));
            pieces.extend(parts.into_iter().chain(last));
        }
    }

    /// Moves the causes that are too many to show into `rest`, and describes them.
    fn fold_causes(&mut self, is_brief: bool) -> String {
        const SAMPLE: usize = 24;
        let limit = match (self.kind, self.signal) {
            (FindingKind::Failure, _) => 40,
            (FindingKind::Diagnostic, Signal::Error | Signal::Detail) => 30,
            (FindingKind::Report, Signal::Error) => 12,
            _ if is_brief => 3,
            _ => 8,
        };
        let mut values = Vec::new();
        if self.causes.len() > limit {
            // Of too many failures and errors the first are shown, and of all the rare ones.
            let commonest = self.causes.iter().map(Cause::count).max().unwrap_or(0);
            let always = match (self.kind, self.signal) {
                (FindingKind::Failure, _) => limit,
                (FindingKind::Diagnostic, Signal::Error | Signal::Detail) => limit / 2,
                _ => 1,
            };
            for cause in self.causes.split_off(always) {
                if cause.count() * 3 <= commonest && self.causes.len() < limit {
                    self.causes.push(cause);
                    continue;
                }
                values.push(differences(&self.causes[0].message, &cause.message));
                self.rest.merge(cause.first);
                self.rest.merge(cause.repeats);
            }
        }
        values.retain(|value| !value.is_empty() && value.len() < 100);
        values.dedup();
        match values.len() {
            0 => "similar".to_owned(),
            1..=SAMPLE => format!("similar ({})", enumerate(&values, SAMPLE, 0)),
            _ => format!("similar ({}, …)", enumerate(&values, SAMPLE, 0)),
        }
    }
}
