//! Finds the best matches in one run's output as it streams, in bounded memory.

use std::collections::{BTreeMap, HashSet, VecDeque};

use super::pattern::{Pattern, Quality};
use crate::text::clip;
use crate::text::terminal::Terminal;
use crate::text::token::Print;

pub(super) const LINES_BEFORE: u64 = 4;
pub(super) const LINES_AFTER: u64 = 8;
/// A match in a longer line is shown with this much around it.
const WIDTH: usize = 400;
/// A search keeps this many times its budget, to choose from.
const SURPLUS: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct Hit {
    pub(super) line: u64,
    pub(super) text: String,
    pub(super) quality: Quality,
    /// No earlier match has its shape.
    pub(super) is_novel: bool,
}

/// The matches in one run.
#[derive(Debug, Default)]
pub struct Found {
    pub(super) hits: Vec<Hit>,
    /// The lines around the hits.
    pub(super) context: BTreeMap<u64, String>,
    /// The whole length, in bytes, of each line whose hit is only a part of it.
    pub(super) cut: BTreeMap<u64, usize>,
    pub(super) matches: u64,
    /// How many of the words the hits have. Lines with fewer are not counted.
    pub(super) words: usize,
    pub(super) is_complete_match: bool,
    pub(super) is_range: bool,
}

impl Found {
    pub(super) fn bytes(&self) -> usize {
        self.hits.iter().map(|hit| hit.text.len() + 8).sum()
    }
}

/// A search through one run's output, which is pushed in chunks of any size.
#[derive(Debug)]
pub struct RunSearch<'a> {
    terminal: Terminal,
    collector: Collector<'a>,
}

#[derive(Debug)]
struct Collector<'a> {
    pattern: &'a Pattern,
    budget: usize,
    found: Found,
    /// The bytes kept so far for ordinary hits, for those of a new shape, and for exact phrases.
    kept: [usize; 3],
    shapes: HashSet<u64>,
    recent: VecDeque<(u64, String)>,
    context_until: u64,
    /// The current line and its bytes so far, since a very long one comes in parts.
    current: (u64, usize),
}

impl<'a> RunSearch<'a> {
    pub(super) fn new(pattern: &'a Pattern, budget: usize) -> Self {
        Self {
            terminal: Terminal::default(),
            collector: Collector {
                pattern,
                budget,
                found: Found::default(),
                kept: [0; 3],
                shapes: HashSet::new(),
                recent: VecDeque::new(),
                context_until: 0,
                current: (0, 0),
            },
        }
    }

    /// Takes the next chunk.
    pub fn push(&mut self, chunk: &[u8]) {
        self.terminal
            .push(chunk, &mut |number, text| self.collector.add(number, text));
    }

    /// Goes on at this line, after a part of the output that was not stored.
    pub fn resume_at(&mut self, line: u64) {
        self.terminal
            .finish(&mut |number, text| self.collector.add(number, text));
        self.terminal = Terminal::starting_at(line);
    }

    /// Gives the matches.
    pub fn finish(mut self) -> Found {
        self.resume_at(1);
        let Collector { pattern, found, .. } = self.collector;
        Found {
            is_complete_match: found.words == pattern.word_count(),
            is_range: pattern.is_range(),
            ..found
        }
    }
}

impl Collector<'_> {
    fn add(&mut self, number: u64, text: &str) {
        let (line, bytes) = self.current;
        self.current = (number, text.len() + if line == number { bytes } else { 0 });
        if let Some((quality, offset)) = self.pattern.test(number, text) {
            self.add_match(number, text, quality, offset);
        }
        if let Some(bytes) = self.found.cut.get_mut(&number) {
            *bytes = self.current.1;
        }
        if self.pattern.is_range() {
            return;
        }
        if number <= self.context_until {
            self.found.context.insert(number, around(text, 0));
        }
        let is_full = self.recent.len() as u64 == LINES_BEFORE;
        let reused = is_full.then(|| self.recent.pop_front()).flatten();
        let mut buffer = reused.unwrap_or_default().1;
        text.clone_into(&mut buffer);
        self.recent.push_back((number, buffer));
    }

    fn add_match(&mut self, line: u64, text: &str, quality: Quality, offset: usize) {
        if quality.words < self.found.words {
            return;
        }
        if quality.words > self.found.words {
            self.found = Found::default();
            self.found.words = quality.words;
            self.kept = [0; 3];
            self.shapes.clear();
        }
        self.found.matches += 1;
        let limit = self.budget.saturating_mul(SURPLUS);
        let is_range = self.pattern.is_range();
        let is_novel =
            !is_range && self.kept[1] < limit && self.shapes.insert(Print::of(text).shape);
        let kept = &mut self.kept[if is_novel {
            1
        } else {
            2 * usize::from(quality.is_phrase)
        }];
        if *kept >= limit {
            return;
        }
        let width = if is_range { self.budget / 2 } else { WIDTH };
        if text.len() > width {
            self.found.cut.insert(line, text.len());
        }
        let text = match is_range {
            true => clip::keep(text, std::iter::once(0..width)),
            false => around(text, offset),
        };
        *kept += text.len() + 8;
        self.found.hits.push(Hit {
            line,
            text,
            quality,
            is_novel,
        });
        for (number, text) in &self.recent {
            self.found.context.insert(*number, around(text, 0));
        }
        self.context_until = line.saturating_add(LINES_AFTER);
    }
}

/// The line, or the part of a long one around `offset`.
fn around(text: &str, offset: usize) -> String {
    if text.len() <= WIDTH {
        return text.trim_end().to_owned();
    }
    let start = offset.saturating_sub(WIDTH / 4);
    clip::keep(text, std::iter::once(start..start + WIDTH))
}
