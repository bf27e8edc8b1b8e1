//! The layout of the result: pieces in the order of the output, within a ceiling, and a footer.

use crate::exit::Exit;
use crate::text::counted;
use crate::text::signal::Signal;

/// Lines with no alarm in them get this much of the result,
const PLAIN_BYTES: usize = 16_000;
/// or this much when a failed run has errors to show.
const PLAIN_BYTES_BESIDE_ERRORS: usize = 6_000;
/// This many pieces at the end, and a third as many at the start, are always shown.
const VERDICT_PIECES: usize = 9;
/// The cost of a gap's marker, which any piece may bring with it.
const GAP_BYTES: usize = 32;

/// What goes first when not everything fits.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) enum Rank {
    Verdict,
    Error,
    Warning,
    /// A piece that many others of its kind come before, in its file or its group.
    Later(usize),
    Plain,
}

impl From<Signal> for Rank {
    fn from(signal: Signal) -> Self {
        match signal {
            Signal::Error | Signal::Detail => Self::Error,
            Signal::Warning => Self::Warning,
            Signal::Plain => Self::Plain,
        }
    }
}

/// Text that is shown whole or not at all.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    line: u64,
    text: String,
    note: String,
    rank: Rank,
    /// How many lines of the output it shows.
    shows: u64,
    is_literal: bool,
}

impl Piece {
    pub(crate) fn new(line: u64, text: String, rank: Rank) -> Self {
        let is_marker = |line: &str| line.trim_start().starts_with("[…");
        let shows = text.lines().filter(|line| !is_marker(line)).count() as u64;
        Self {
            line,
            text,
            note: String::new(),
            rank,
            shows,
            is_literal: false,
        }
    }

    /// Adds a remark in brackets, such as a count of the lines that this one stands for.
    pub(crate) fn noting(mut self, note: &str) -> Self {
        if !note.is_empty() {
            let gap = if self.text.contains('\n') {
                "\n  "
            } else {
                " "
            };
            self.note = format!("{gap}[{note}]");
        }
        self
    }

    /// Marks text from a file, in which no path is rewritten.
    pub(crate) fn literal(mut self) -> Self {
        self.is_literal = true;
        self
    }

    pub(super) fn showing(mut self, lines: u64) -> Self {
        self.shows = lines;
        self
    }

    pub(super) fn len(&self) -> usize {
        self.text.len() + self.note.len() + 1
    }

    fn gap(first: u64, last: u64) -> Self {
        Self::new(first, format!("[… lines {first}-{last} …]"), Rank::Verdict)
    }
}

#[derive(Debug)]
pub(crate) struct Page {
    pieces: Vec<Piece>,
    lines: u64,
    counts: Vec<String>,
}

impl Page {
    pub(super) fn of_pieces(
        mut pieces: Vec<Piece>,
        passed: bool,
        ceiling: usize,
        lines: u64,
    ) -> Self {
        // A line can be here twice: for its own sake, and as the context of another.
        pieces.sort_by_key(|piece| piece.line);
        pieces.dedup_by(|later, first| {
            let is_same = later.line == first.line && later.text == first.text;
            if is_same {
                first.note.push_str(&later.note);
                first.rank = first.rank.min(later.rank);
            }
            is_same
        });
        let chosen = choose(&pieces, passed, ceiling);
        let mut shown = Vec::new();
        let mut gap_start = None;
        for (piece, is_chosen) in pieces.into_iter().zip(chosen) {
            if !is_chosen {
                gap_start = gap_start.or(Some(piece.line));
                continue;
            }
            if let Some(first) = gap_start.take() {
                shown.push(Piece::gap(first, first.max(piece.line.saturating_sub(1))));
            }
            shown.push(piece);
        }
        shown.extend(gap_start.map(|first| Piece::gap(first, lines)));
        Self {
            pieces: shown,
            lines,
            counts: Vec::new(),
        }
    }

    /// A page of the first and the last lines of an output.
    pub(crate) fn of_ends(head: Vec<String>, tail: Vec<String>, lines: u64) -> Self {
        let gap = (
            head.len() as u64 + 1,
            lines.saturating_sub(tail.len() as u64),
        );
        let piece = |text| Piece::new(0, text, Rank::Plain).showing(1).literal();
        let mut pieces: Vec<Piece> = head.into_iter().map(piece).collect();
        pieces.push(Piece::gap(gap.0.min(gap.1.max(1)), gap.1.max(1)));
        pieces.extend(tail.into_iter().map(piece));
        Self {
            pieces,
            lines,
            counts: Vec::new(),
        }
    }

    /// A page of one text that stands for all but some lines of an output.
    pub(crate) fn of_text(text: String, lines: u64, omitted: u64) -> Self {
        let piece = Piece::new(1, text, Rank::Verdict).literal();
        Self {
            pieces: vec![piece.showing(lines.saturating_sub(omitted))],
            lines,
            counts: Vec::new(),
        }
    }

    /// Names in the footer one kind of what was omitted.
    pub(super) fn counting(mut self, count: u64, noun: &str) -> Self {
        self.counts
            .extend((count > 0).then(|| counted(count, noun)));
        self
    }

    /// Removes `root`, which ends in a slash, from the start of paths.
    pub(crate) fn make_relative(&mut self, root: &str) {
        for piece in self.pieces.iter_mut().filter(|piece| !piece.is_literal) {
            piece.text = without_root(&piece.text, root);
            piece.note = without_root(&piece.note, root);
        }
    }

    pub(crate) fn omitted_lines(&self) -> u64 {
        let shown = self.pieces.iter().map(|piece| piece.shows).sum();
        self.lines.saturating_sub(shown)
    }

    pub(crate) fn render(&self, exit: Exit, recall: Option<&str>) -> String {
        let mut text = String::new();
        for piece in &self.pieces {
            text.extend([&piece.text, &piece.note, "\n"]);
        }
        let (omitted, lines) = (self.omitted_lines(), counted(self.lines, "line"));
        text += &format!("[{exit}; {omitted} of {lines} omitted");
        if !self.counts.is_empty() {
            text += &format!(" ({})", self.counts.join(", "));
        }
        if let Some(recall) = recall {
            text += &format!("; {recall}");
        }
        text + "]\n"
    }
}

/// Which pieces fit: by rank, and within a rank those nearest to an end or to an alarm.
fn choose(pieces: &[Piece], passed: bool, mut room: usize) -> Vec<bool> {
    let has_errors = !passed && pieces.iter().any(|piece| piece.rank == Rank::Error);
    let mut plain_room = if has_errors {
        PLAIN_BYTES_BESIDE_ERRORS
    } else {
        PLAIN_BYTES
    };

    let mut chosen = vec![false; pieces.len()];
    let mut after_alarm = usize::MAX;
    let mut order = Vec::with_capacity(pieces.len());
    for (index, piece) in pieces.iter().enumerate() {
        let from_end = pieces.len() - 1 - index;
        after_alarm = match piece.rank {
            Rank::Error | Rank::Warning => 0,
            _ => after_alarm.saturating_add(8),
        };
        order.push(match piece.rank {
            _ if from_end.min(index * 3) < VERDICT_PIECES => (Rank::Verdict, from_end, index),
            Rank::Plain => (Rank::Plain, index.min(from_end).min(after_alarm), index),
            rank => (rank, index.min(from_end * 3), index),
        });
    }
    order.sort_unstable();
    for (rank, _, index) in order {
        let is_joined = chosen[index.saturating_sub(1)] || chosen.get(index + 1) == Some(&true);
        let cost = pieces[index].len() + if is_joined { 0 } else { GAP_BYTES };
        if rank == Rank::Plain {
            match plain_room.checked_sub(cost) {
                Some(left) if cost <= room => plain_room = left,
                _ => break,
            }
        }
        if cost <= room {
            room -= cost;
            chosen[index] = true;
        }
    }
    chosen
}

fn without_root(text: &str, root: &str) -> String {
    let mut parts = text.split(root);
    let mut relative = parts.next().unwrap_or("").to_owned();
    for part in parts {
        // In `/mnt/app/x` or `file:///app/x` the root `/app/` does not start a path.
        let is_inside = relative.ends_with(|c: char| c.is_alphanumeric() || "/._-".contains(c));
        if is_inside || !part.starts_with(|c: char| c.is_alphanumeric() || "._".contains(c)) {
            relative.push_str(root);
        }
        relative.push_str(part);
    }
    relative
}
