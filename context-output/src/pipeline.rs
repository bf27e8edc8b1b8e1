//! Feeds lines to the recognisers through a window, so that each can look ahead.

use std::ops::Range;

use crate::digest::{Digest, Page};
use crate::formats::Formats;
use crate::origin::Origin;
use crate::text::line::Line;
use crate::text::terminal::Terminal;

/// A recogniser sees at least this far ahead. A longer block is read as several.
const LOOKAHEAD_LINES: usize = 4096;
const LOOKAHEAD_BYTES: usize = 512 * 1024;
/// The window is read once it holds this many times the lookahead.
const WINDOW_FACTOR: usize = 6;

/// Everything between raw bytes and the laid-out result.
#[derive(Debug, Default)]
pub(crate) struct Pipeline {
    terminal: Terminal,
    window: Window,
}

#[derive(Debug, Default)]
struct Window {
    text: String,
    lines: Vec<(u64, Range<usize>)>,
    formats: Formats,
    digest: Digest,
}

impl Pipeline {
    pub(crate) fn new(keeps_figures: bool) -> Self {
        let mut pipeline = Self::default();
        if keeps_figures {
            pipeline.window.digest.keep_figures();
        }
        pipeline
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.terminal
            .push(bytes, &mut |number, text| self.window.add(number, text));
    }

    pub(crate) fn finish(mut self, passed: bool, ceiling: usize) -> (Page, Vec<Origin>) {
        self.terminal
            .finish(&mut |number, text| self.window.add(number, text));
        let mut window = self.window;
        window.read(window.lines.len());
        window.formats.finish(&mut window.digest);
        let (lines, redraws) = (self.terminal.lines(), self.terminal.redraws());
        let origins = window.digest.origins();
        (
            window.digest.into_page(passed, ceiling, lines, redraws),
            origins,
        )
    }
}

impl Window {
    fn add(&mut self, number: u64, text: &str) {
        let start = self.text.len();
        self.text.push_str(text);
        self.lines.push((number, start..self.text.len()));
        if self.lines.len() >= LOOKAHEAD_LINES * WINDOW_FACTOR
            || self.text.len() >= LOOKAHEAD_BYTES * WINDOW_FACTOR
        {
            let last_start = self.text.len().saturating_sub(LOOKAHEAD_BYTES);
            let by_bytes = self.lines.partition_point(|(_, at)| at.start < last_start);
            self.read(by_bytes.max(self.lines.len().saturating_sub(LOOKAHEAD_LINES)));
        }
    }

    /// Reads at least the first `count` lines, and forgets those that were read.
    fn read(&mut self, count: usize) {
        let lines: Vec<Line<'_>> = (self.lines.iter())
            .map(|(number, at)| Line::new(*number, &self.text[at.clone()]))
            .collect();
        let mut done = 0;
        while done < count {
            let taken = self.formats.read(&lines[done..], &mut self.digest);
            done += taken.clamp(1, lines.len() - done);
        }
        self.lines.drain(..done);
        let cut = (self.lines.first()).map_or(self.text.len(), |(_, at)| at.start);
        self.text.drain(..cut);
        for (_, at) in &mut self.lines {
            *at = at.start - cut..at.end - cut;
        }
    }
}
