//! Groups lines that no format explains by their template, and keeps what is rare.
//!
//! Two lines share a template when their words, values and punctuation come in the same order and
//! nearly all the words are equal. What differs within a group is watched by [`Slots`].

use std::collections::{HashMap, HashSet, VecDeque};

use super::outline::Outline;
use super::slots::Slots;
use super::{Allowance, Held, Piece, Rank, enumerate};
use crate::text::clip;
use crate::text::line::Line;
use crate::text::signal::Signal;
use crate::text::token::{Kind, Print, SEED, Token, differences, mix, tokens};

/// Only this many tokens of a line are compared.
const MAX_TOKENS: usize = 160;
/// A group remembers this many of its distinct lines.
const MAX_EXAMPLES: usize = 40;
/// A line is compared with this many of the groups that have its layout.
const MAX_CANDIDATES: usize = 24;
const MAX_KNOWN_WORDINGS: usize = 1 << 16;
/// A measurement shows this many similar lines in full.
const MAX_FIGURES: usize = 200;
/// When there is no room for new groups, this many of the last lines are still kept.
const OVERFLOW_TAIL: usize = 40;
/// With more folded groups than this, the last line of each would be noise in itself.
const FEW_GROUPS: usize = 6;

/// A line of a group, with the lines that give it its meaning.
#[derive(Clone, Debug)]
pub(super) struct Example {
    pub(super) line: Held,
    context: Vec<Held>,
}

/// Gives the lines around the current one. Few lines need them, so they are copied only on demand.
pub(super) type Context<'a> = &'a dyn Fn() -> Vec<Held>;

impl Example {
    pub(super) fn new(line: &Line<'_>, context: Context<'_>) -> Self {
        Self {
            line: Held::clipped(line.number, line.full),
            context: context(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.line.text.len()
            + self
                .context
                .iter()
                .map(|held| held.text.len())
                .sum::<usize>()
    }

    /// What tells the line's block from that of another line, if they are in different ones.
    fn block_beside(&self, other: &Self) -> String {
        let text = |example: &Self| {
            String::from_iter(example.context.iter().flat_map(|it| [&*it.text, " "]))
        };
        match differences(&text(other), &text(self)) {
            name if name.is_empty() => format!("line {}", self.line.number),
            name => name,
        }
    }

    fn lay_out(&self, rank: Rank, note: &str, pieces: &mut Vec<Piece>) {
        pieces.extend(self.context.iter().map(|held| held.piece(rank)));
        pieces.push(self.line.piece(rank).noting(note));
    }
}

#[derive(Debug)]
struct Group {
    signal: Signal,
    words: Vec<u64>,
    count: u64,
    /// Its first lines, and after those its first distinct lines.
    examples: Vec<Example>,
    prints: Vec<u64>,
    last: Held,
    /// The number of the line that opens the first line's block, if it is in one.
    block: Option<u64>,
    /// Whether some line is in another block.
    spans_blocks: bool,
    /// All of its lines, if they are figures that were asked for.
    figures: Vec<Example>,
    slots: Slots,
}

#[derive(Debug, Default)]
pub(super) struct Templates {
    /// The command measures something, so lines that differ only in numbers are no repetition.
    pub(super) keeps_figures: bool,
    groups: Vec<Group>,
    by_layout: HashMap<u64, Vec<usize>>,
    by_wording: HashMap<u64, usize>,
    /// One for plain lines and one for the others, so that chatter cannot crowd out an alarm.
    allowances: [Allowance; 2],
    outline: Outline,
    overflow: VecDeque<Held>,
    /// The current line's tokens and words, kept to save allocations.
    tokens: Vec<Token>,
    words: Vec<u64>,
}

impl Templates {
    pub(super) fn add(&mut self, line: &Line<'_>, signal: Signal, heading: Option<&Held>) {
        self.tokens.clear();
        self.tokens.extend(tokens(line.full).take(MAX_TOKENS));
        match self.group_of(line, signal) {
            Some(index) => {
                let block = self.block_of(line);
                let hold = |held: &Held| Held::clipped(held.number, &held.text);
                let context = || match heading {
                    Some(heading) => vec![hold(heading)],
                    None => self.outline.context(line, signal).map(hold).collect(),
                };
                let allowance = &mut self.allowances[usize::from(signal > Signal::Plain)];
                let group = &mut self.groups[index];
                group.spans_blocks |= block
                    .zip(group.block)
                    .is_some_and(|(own, first)| own != first);
                group.add(line, &context, &self.tokens, allowance);
                let has_figure = || line.text.contains(|it: char| it.is_ascii_digit());
                if self.keeps_figures
                    && group.figures.len() < MAX_FIGURES
                    && has_figure()
                    && allowance.take(line.full.len())
                {
                    group.figures.push(Example::new(line, &context));
                }
            }
            None => {
                let is_full = self.overflow.len() == OVERFLOW_TAIL;
                let reused = is_full.then(|| self.overflow.pop_front()).flatten();
                let mut held = reused.unwrap_or_default();
                held.replace(line);
                self.overflow.push_back(held);
            }
        }
        self.outline.enter(line);
    }

    pub(super) fn end_paragraph(&mut self) {
        self.outline.end_paragraph();
    }

    fn block_of(&self, line: &Line<'_>) -> Option<u64> {
        self.outline.block(line).map(|held| held.number).max()
    }

    /// Finds or starts the group of the line in `self.tokens`.
    fn group_of(&mut self, line: &Line<'_>, signal: Signal) -> Option<usize> {
        let mut layout = mix(mix(SEED, signal as u64), logged_message(line.text));
        let mut wording = SEED;
        for token in &self.tokens {
            match token.kind {
                Kind::Word => (layout, wording) = (mix(layout, 1), mix(wording, token.exact)),
                Kind::Mark if token.span.len() <= 3 => layout = mix(layout, token.exact),
                _ => layout = mix(layout, 2),
            }
        }
        let wording = mix(wording, layout);
        if let Some(&index) = self.by_wording.get(&wording) {
            return Some(index);
        }
        let words = self.tokens.iter().filter(|token| token.kind == Kind::Word);
        self.words.clear();
        self.words.extend(words.map(|token| token.exact));
        let candidates = self.by_layout.get(&layout).into_iter().flatten().copied();
        let mut candidates = candidates.rev().take(MAX_CANDIDATES);
        let similar = candidates.find(|&index| is_similar(&self.groups[index].words, &self.words));
        let index = similar.or_else(|| self.start_group(layout, line, signal))?;
        if self.by_wording.len() < MAX_KNOWN_WORDINGS {
            self.by_wording.insert(wording, index);
        }
        Some(index)
    }

    fn start_group(&mut self, layout: u64, line: &Line<'_>, signal: Signal) -> Option<usize> {
        let size = size_of::<Group>() + self.words.len() * 8 + line.full.len();
        if !self.allowances[usize::from(signal > Signal::Plain)].take(size) {
            return None;
        }
        let index = self.groups.len();
        self.by_layout.entry(layout).or_default().push(index);
        self.groups.push(Group {
            signal,
            words: self.words.clone(),
            count: 0,
            examples: Vec::new(),
            prints: Vec::new(),
            last: Held::default(),
            block: self.block_of(line),
            spans_blocks: false,
            figures: Vec::new(),
            slots: Slots::default(),
        });
        Some(index)
    }

    pub(super) fn lay_out(self, lines: u64, pieces: &mut Vec<Piece>) {
        let folded = self.groups.iter().filter(|group| group.is_folded()).count();
        for group in &self.groups {
            if group.figures.len() as u64 == group.count {
                for example in &group.figures {
                    example.lay_out(Rank::from(group.signal).min(Rank::Later(1)), "", pieces);
                }
            } else if group.is_folded() {
                let shows_last = folded <= FEW_GROUPS || group.last.number + 2 >= lines;
                // Alone, it would seem to belong to whichever block is shown before it.
                group.lay_out_folded(shows_last && !group.spans_blocks, lines, pieces);
            } else {
                for example in &group.examples {
                    example.lay_out(group.signal.into(), "", pieces);
                }
            }
        }
        pieces.extend(self.overflow.iter().map(|held| held.piece(Rank::Plain)));
    }
}

impl Group {
    /// A group of up to this many lines is no repetition.
    const SMALL: u64 = 4;

    fn add(
        &mut self,
        line: &Line<'_>,
        context: Context<'_>,
        tokens: &[Token],
        allowance: &mut Allowance,
    ) {
        self.count += 1;
        if self.examples.len() < MAX_EXAMPLES {
            let stable = tokens.iter().filter(|token| token.kind != Kind::Volatile);
            let print = stable.fold(SEED, |print, token| mix(print, token.exact));
            let is_new = !self.prints.contains(&print);
            if self.count == 1 || ((is_new || self.count <= Self::SMALL) && !allowance.is_spent()) {
                let example = Example::new(line, context);
                allowance.take(example.len());
                self.examples.push(example);
                self.prints.extend(is_new.then_some(print));
            }
        }
        if self.count > 1 {
            if self.count == 2 {
                self.slots = Slots::of_first(&self.examples[0].line.text, allowance);
            }
            self.slots.add(line, context, tokens, allowance);
            self.last.replace(line);
            if self.last.text.len() > clip::MAX_WIDTH {
                self.last.text = clip::clip(line.full);
            }
        }
    }

    fn is_folded(&self) -> bool {
        let in_place = match self.signal {
            Signal::Plain if self.slots.names_vary() => 8,
            Signal::Plain => Self::SMALL,
            _ => 24,
        };
        let is_echo = self.count > 2 && self.prints.len() == 1 && self.words.len() > 2;
        let is_repetitive = self.count > Self::SMALL && self.count > 2 * self.prints.len() as u64;
        is_repetitive || self.count > in_place || self.count > self.examples.len() as u64 || is_echo
    }

    fn lay_out_folded(&self, shows_last: bool, lines: u64, pieces: &mut Vec<Piece>) {
        let first = &self.examples[0];
        // What a program repeats says what it was doing, so it outranks a plain line.
        let rank = Rank::from(self.signal).min(Rank::Later(0));
        let outliers = self.slots.outliers(self.count);
        for outlier in &outliers {
            outlier.lay_out(rank.min(Rank::Warning), "", pieces);
        }
        let mut shown: HashSet<u64> = outliers.iter().map(|o| o.line.number).collect();
        let values = self.values(&shown, lines);
        if shows_last && self.prints.len() > 1 && (values.is_empty() || self.last.number >= lines) {
            pieces.push(self.last.piece(rank));
            shown.insert(self.last.number);
        }
        shown.remove(&first.line.number);
        let others = self.count.saturating_sub(1 + shown.len() as u64);
        let note = if self.prints.len() == 1 {
            format!("×{}", self.count)
        } else if !values.is_empty() {
            format!("+{others} similar: {values}")
        } else {
            format!("+{others} similar{}", self.slots.tallies(self.count))
        };
        first.lay_out(rank, &note, pieces);
    }

    /// What the other lines say in place of the first one's values, if that is worth listing.
    fn values(&self, shown: &HashSet<u64>, lines: u64) -> String {
        let has_all = self.examples.len() < MAX_EXAMPLES;
        // A group that is a small part of the output is itself the rare thing.
        let is_rare = self.count * 10 <= lines;
        let max_bytes = match self.signal {
            Signal::Plain if !has_all => return String::new(),
            Signal::Plain if is_rare => 1500,
            Signal::Plain if self.slots.names_vary() => 600,
            Signal::Plain => 200,
            _ if has_all || self.slots.names_vary() => 1500,
            _ => 120,
        };
        let first = &self.examples[0].line.text;
        let mut values: Vec<String> = Vec::new();
        for example in &self.examples[1..] {
            let mut value = differences(first, &example.line.text);
            if self.spans_blocks && !value.is_empty() {
                value += &format!(" ({})", example.block_beside(&self.examples[0]));
            }
            if !value.is_empty()
                && !values.contains(&value)
                && !shown.contains(&example.line.number)
            {
                values.push(value);
            }
        }
        if values.is_empty() {
            return String::new();
        }
        let mut bytes = 0;
        let fitting = values.iter().take_while(|value| {
            bytes += value.len() + 2;
            bytes <= max_bytes
        });
        let fitting = fitting.count().max(1);
        if has_all {
            enumerate(&values, fitting, values.len() as u64)
        } else {
            enumerate(&values, fitting, 0) + ", …"
        }
    }
}

/// At most a quarter of the words may differ, or one of two or three.
fn is_similar(model: &[u64], words: &[u64]) -> bool {
    let allowed = if words.len() > 1 {
        (words.len() / 4).max(1)
    } else {
        0
    };
    let mut different = model.iter().zip(words).filter(|(a, b)| a != b);
    different.nth(allowed).is_none()
}

/// The shape of the message in a JSON or logfmt record, whose keys make all records look alike.
fn logged_message(text: &str) -> u64 {
    const KEYS: &[&str] = &["\"msg\":", "\"message\":", "\"event\":", " msg="];
    if !crate::text::starts_with_any(text, &["{", "time=", "ts=", "level="]) {
        return 0;
    }
    let value = KEYS.iter().find_map(|key| Some(text.split_once(key)?.1));
    let message = value.and_then(|value| value.trim_start().strip_prefix('"')?.split('"').next());
    // Its first two words only: a name further on should not split the group.
    let opening = message.map(|message| {
        let end = message.match_indices(' ').nth(1);
        &message[..end.map_or(message.len(), |(at, _)| at)]
    });
    opening.map_or(0, |opening| Print::of(opening).shape)
}
