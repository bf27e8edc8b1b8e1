//! Collects what the recognisers report, in bounded memory, and chooses what to show.

mod findings;
mod lists;
mod mentions;
mod outline;
mod page;
mod repeats;
mod slots;
mod templates;

pub(crate) use findings::{Finding, FindingKind};
pub(crate) use lists::ListKind;
pub(crate) use page::{Page, Piece, Rank};

use crate::origin::Origin;
use crate::text::line::Line;
use crate::text::signal::Signal;
use findings::Findings;
use lists::Lists;
use mentions::Mentions;
use templates::Templates;

/// Lines that are dropped because they are known to say nothing.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Noise {
    Pass,
    Progress,
    /// Banners, rules and advice that every run prints.
    Boilerplate,
}

/// A line that was set aside, and may be shown later.
#[derive(Clone, Debug, Default)]
struct Held {
    number: u64,
    text: String,
}

impl Held {
    fn clipped(number: u64, text: &str) -> Self {
        let text = crate::text::clip::clip(text);
        Self { number, text }
    }

    /// Holds `line` instead, without allocating anew.
    fn replace(&mut self, line: &Line<'_>) {
        self.number = line.number;
        self.text.clear();
        self.text.push_str(line.full);
    }

    fn piece(&self, rank: Rank) -> Piece {
        Piece::new(self.number, crate::text::clip::tidy(&self.text), rank)
    }
}

/// How many more bytes one part of the digest may retain. Beyond that it only counts.
#[derive(Debug)]
struct Allowance(usize);

impl Default for Allowance {
    fn default() -> Self {
        Self(4 * 1024 * 1024)
    }
}

impl Allowance {
    /// Whether there is room for one more item of this size, which is then taken.
    fn take(&mut self, bytes: usize) -> bool {
        const OVERHEAD: usize = 64;
        let left = self.0.checked_sub(bytes + OVERHEAD);
        self.0 = left.unwrap_or(0);
        left.is_some()
    }

    fn is_spent(&self) -> bool {
        self.0 == 0
    }
}

#[derive(Debug, Default)]
pub(crate) struct Digest {
    templates: Templates,
    findings: Findings,
    mentions: Mentions,
    lists: Lists,
    kept: Vec<Piece>,
    kept_allowance: Allowance,
    passes: u64,
    /// The latest noise: it shows how far a failed run got, if nothing follows it.
    last_noise: Held,
    /// The latest noise names a step, and nothing has followed it yet.
    is_heading: bool,
    ends_in_noise: bool,
}

impl Digest {
    /// For the output of a command that measures something.
    pub(crate) fn keep_figures(&mut self) {
        self.templates.keeps_figures = true;
    }

    /// Drops a blank line, which ends a paragraph.
    pub(crate) fn blank(&mut self) {
        self.templates.end_paragraph();
    }

    /// Drops a line.
    pub(crate) fn noise(&mut self, noise: Noise, line: &Line<'_>) {
        if noise != Noise::Boilerplate {
            self.passes += u64::from(noise == Noise::Pass);
            self.last_noise.replace(line);
            self.is_heading = false;
            self.ends_in_noise = true;
        }
    }

    /// Drops a line that names a step, unless what follows it is shown.
    pub(crate) fn heading(&mut self, line: &Line<'_>) {
        self.noise(Noise::Progress, line);
        self.is_heading = true;
    }

    /// Adds a line that no format explains, to be grouped with those like it.
    pub(crate) fn line(&mut self, line: &Line<'_>, signal: Signal) {
        let heading = self.take_heading().then_some(&self.last_noise);
        self.templates.add(line, signal, heading);
    }

    /// Adds a failure, a diagnostic or a stack trace. `body` is called only if it may be shown.
    pub(crate) fn finding(&mut self, finding: &Finding<'_>, body: impl FnOnce() -> Vec<String>) {
        if let Some(name) = finding.name {
            self.mentions.explain(name);
        }
        let heading = self.take_heading().then_some(&self.last_noise);
        self.findings.add(finding, heading, body);
    }

    /// Notes that a test failed. The line is dropped if a finding names the same test.
    pub(crate) fn mention(&mut self, line: &Line<'_>, name: &str, reason: &str) {
        self.take_heading();
        self.mentions.add(line, name, reason);
    }

    /// Adds an item to the list with this label, which is shown where its first item was.
    pub(crate) fn list(&mut self, kind: ListKind, label: &str, line: u64, item: &str) {
        self.take_heading();
        self.lists.add(kind, label, line, item);
    }

    /// Shows a piece as it is, if the result has room for its rank.
    pub(crate) fn keep(&mut self, piece: impl FnOnce() -> Piece) {
        self.take_heading();
        if !self.kept_allowance.is_spent() {
            let piece = piece();
            self.kept_allowance.take(piece.len());
            self.kept.push(piece);
        }
    }

    fn take_heading(&mut self) -> bool {
        self.ends_in_noise = false;
        std::mem::take(&mut self.is_heading)
    }

    pub(crate) fn origins(&self) -> Vec<Origin> {
        self.findings.origins()
    }

    pub(crate) fn into_page(self, passed: bool, ceiling: usize, lines: u64, redraws: u64) -> Page {
        let mut pieces = self.kept;
        self.templates.lay_out(lines, &mut pieces);
        self.findings.lay_out(&mut pieces);
        self.mentions.lay_out(&mut pieces);
        self.lists.lay_out(&mut pieces);
        if self.ends_in_noise && (!passed || pieces.is_empty()) {
            pieces.push(self.last_noise.piece(Rank::Verdict));
        }
        Page::of_pieces(pieces, passed, ceiling, lines)
            .counting(self.passes, "pass line")
            .counting(redraws, "redraw")
    }
}

/// The first `limit` of `items` with commas between them, and a count of the rest of `total`.
fn enumerate<T: AsRef<str>>(items: &[T], limit: usize, total: u64) -> String {
    let shown: Vec<&str> = items.iter().take(limit).map(AsRef::as_ref).collect();
    match total.saturating_sub(shown.len() as u64) {
        0 => shown.join(", "),
        rest => format!("{}, +{rest} more", shown.join(", ")),
    }
}
