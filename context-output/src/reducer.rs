//! The streaming reducer and its guarantees.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::command::{Purpose, measures};
use crate::digest::Page;
use crate::exit::Exit;
use crate::origin::Origin;
use crate::pipeline::Pipeline;
use crate::text::{clip, json, terminal};

/// This much of each end of the raw output is held, to pass it unchanged or to fall back on.
const HEAD_BYTES: usize = 64 * 1024;
const TAIL_BYTES: usize = 8 * 1024;
/// The fallback shows this much of the start of a report.
const FALLBACK_HEAD_BYTES: usize = 4 * 1024;
/// A JSON document of up to this size is held, and shortened to about the second.
const MAX_DOCUMENT_BYTES: usize = 16 << 20;
const SHORTENED_DOCUMENT_BYTES: usize = 6_000;
/// A result that saves less than this part of a clean input is not worth its omissions.
const MIN_SAVING_PERCENT: usize = 15;

/// Reduces one command's output as it streams, in bounded memory.
///
/// The result does not depend on how the output is split into chunks.
#[derive(Debug)]
pub struct Reducer {
    purpose: Purpose,
    root: Option<String>,
    /// Absent for source text, and after an internal fault: then only the ends are shown.
    pipeline: Option<Pipeline>,
    /// All the output, while it may be one JSON document.
    document: Option<Vec<u8>>,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    bytes: u64,
    newlines: u64,
}

/// The reduced form of one command's output. It is never longer than the output.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Reduced {
    bytes: Vec<u8>,
    omitted_lines: u64,
    is_unchanged: bool,
    is_fallback: bool,
    origins: Vec<Origin>,
}

impl Reducer {
    /// Starts on the output of `command`, which is only read, to tell listings from reports.
    pub fn new(command: &str) -> Self {
        let purpose = Purpose::of(command);
        Self {
            purpose,
            root: None,
            pipeline: (purpose != Purpose::Source).then(|| Pipeline::new(measures(command))),
            document: (purpose != Purpose::Source).then(Vec::new),
            head: Vec::new(),
            tail: VecDeque::new(),
            bytes: 0,
            newlines: 0,
        }
    }

    /// Shows paths under this folder relative to it.
    #[must_use]
    pub fn relative_to(mut self, root: &str) -> Self {
        let root = root.trim_end_matches('/');
        self.root = (!root.is_empty()).then(|| format!("{root}/"));
        self
    }

    /// Takes the next chunk of output.
    pub fn push(&mut self, chunk: &[u8]) {
        self.bytes += chunk.len() as u64;
        self.newlines += newlines(chunk);
        let room = HEAD_BYTES - self.head.len();
        self.head.extend(&chunk[..room.min(chunk.len())]);
        self.tail
            .extend(&chunk[chunk.len().saturating_sub(TAIL_BYTES)..]);
        self.tail
            .drain(..self.tail.len().saturating_sub(TAIL_BYTES));
        self.document.take_if(|document| {
            let first = document.first().or(chunk.first());
            let fits = document.len() + chunk.len() <= MAX_DOCUMENT_BYTES;
            !fits || first.is_some_and(|byte| !b"{[".contains(byte))
        });
        if let Some(document) = &mut self.document {
            document.extend(chunk);
        }
        if let Some(pipeline) = &mut self.pipeline
            && catch_unwind(AssertUnwindSafe(|| pipeline.push(chunk))).is_err()
        {
            self.pipeline = None;
        }
    }

    /// How many bytes of output have arrived.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// How many lines have arrived, counting an unfinished one.
    pub fn lines(&self) -> u64 {
        self.newlines + u64::from(self.tail.back().is_some_and(|&byte| byte != b'\n'))
    }

    /// All the output so far without its terminal codes, while it is short enough to pass whole.
    pub fn short_output(&self) -> Option<Cow<'_, [u8]>> {
        (self.bytes <= self.purpose.short_bytes() as u64).then(|| terminal::inert(&self.head))
    }

    /// Up to `count` of the latest lines that are not blank, to show that a command is alive.
    pub fn latest_lines(&self, count: usize) -> Vec<String> {
        let tail: Vec<u8> = self.tail.iter().copied().collect();
        let mut lines = clean_lines(&tail);
        lines.retain(|line| !line.trim().is_empty());
        lines.split_off(lines.len().saturating_sub(count))
    }

    /// Gives the result. `recall` is the call that searches the stored output, if it was stored.
    pub fn finish(mut self, exit: Exit, recall: Option<&str>) -> Reduced {
        let ceiling = self.purpose.ceiling_bytes();
        let read = self.pipeline.take().and_then(|pipeline| {
            catch_unwind(AssertUnwindSafe(|| pipeline.finish(exit.passed(), ceiling))).ok()
        });
        let (page, origins) = read.unzip();
        let page = self.shortened_document().or(page);
        let has_failed = !exit.passed() && self.purpose == Purpose::Report;
        Reduced {
            origins: origins.filter(|_| has_failed).unwrap_or_default(),
            ..self.render(page, exit, recall)
        }
    }

    fn shortened_document(&self) -> Option<Page> {
        let document = terminal::inert(self.document.as_ref()?);
        let shorten = || json::shorten(str::from_utf8(&document).ok()?, SHORTENED_DOCUMENT_BYTES);
        let shortened = catch_unwind(shorten).ok()??;
        let fits = shortened.text.len() <= self.purpose.ceiling_bytes();
        fits.then(|| Page::of_text(shortened.text, self.lines(), shortened.omitted_lines))
    }

    fn render(mut self, page: Option<Page>, exit: Exit, recall: Option<&str>) -> Reduced {
        if self.short_output().is_some() {
            return self.unchanged();
        }
        let is_fallback = page.is_none() && self.purpose != Purpose::Source;
        let mut page = page.unwrap_or_else(|| self.ends());
        if let Some(root) = &self.root {
            page.make_relative(root);
        }
        let text = page.render(exit, recall);
        if self.is_better_unchanged(&text) {
            return Reduced {
                is_fallback,
                ..self.unchanged()
            };
        }
        Reduced {
            bytes: text.into_bytes(),
            omitted_lines: page.omitted_lines(),
            is_unchanged: false,
            origins: Vec::new(),
            is_fallback,
        }
    }

    fn is_better_unchanged(&self, reduced: &str) -> bool {
        let is_whole = self.bytes == self.head.len() as u64;
        let is_clean = !self.head.contains(&0x1b) && !self.head.contains(&0);
        let percent = if is_clean {
            100 - MIN_SAVING_PERCENT
        } else {
            100
        };
        is_whole && reduced.len() * 100 >= self.head.len() * percent
    }

    fn unchanged(self) -> Reduced {
        Reduced {
            bytes: terminal::inert(&self.head).into_owned(),
            omitted_lines: 0,
            is_unchanged: true,
            origins: Vec::new(),
            is_fallback: false,
        }
    }

    /// The first and last lines, with no attempt to understand them.
    fn ends(&mut self) -> Page {
        let lines = self.lines();
        let wanted = match self.purpose {
            Purpose::Source => self.purpose.short_bytes() - TAIL_BYTES,
            _ => FALLBACK_HEAD_BYTES,
        };
        let head = &self.head[..wanted.min(self.head.len())];
        let head = &head[..memchr::memrchr(b'\n', head).map_or(head.len(), |at| at + 1)];
        let tail = &*self.tail.make_contiguous();
        let tail = &tail[memchr::memchr(b'\n', tail).map_or(0, |at| at + 1)..];
        Page::of_ends(clean_lines(head), clean_lines(tail), lines)
    }
}

impl Reduced {
    /// The result. Short output keeps its bytes, so it may not be UTF-8.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The result as text.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    /// How many lines of the output are not shown.
    pub fn omitted_lines(&self) -> u64 {
        self.omitted_lines
    }

    /// Where each cause of a failed run arose, the most telling first.
    pub fn origins(&self) -> &[Origin] {
        &self.origins
    }

    /// Adds lines that the caller knows to explain the result, such as the source of an origin.
    pub fn append(&mut self, lines: &str) {
        if lines.is_empty() {
            return;
        }
        if !self.bytes.ends_with(b"\n") {
            self.bytes.push(b'\n');
        }
        self.bytes.extend(lines.as_bytes());
        self.is_unchanged = false;
    }

    /// Whether an internal fault left only the ends of the output to show.
    pub fn is_fallback(&self) -> bool {
        self.is_fallback
    }

    /// Whether the result is the output itself, less any terminal codes.
    pub fn is_unchanged(&self) -> bool {
        self.is_unchanged
    }
}

fn newlines(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}

fn clean_lines(bytes: &[u8]) -> Vec<String> {
    let lines = terminal::lines(bytes);
    lines.iter().map(|line| clip::clip(line)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_an_internal_fault_the_ends_are_shown() {
        let mut reducer = Reducer::new("make");
        reducer.pipeline = None;
        for step in 1..=9000 {
            reducer.push(format!("step {step}\n").as_bytes());
        }
        let reduced = reducer.finish(Exit::Code(2), None);
        let text = reduced.text();
        assert!(reduced.is_fallback());
        assert!(text.starts_with("step 1\nstep 2\n"));
        assert!(
            text.contains("step 467\n[… lines 468-8181 …]\nstep 8182\n"),
            "{text}"
        );
        assert!(text.ends_with("step 9000\n[exit 2; 7714 of 9000 lines omitted]\n"));
    }
}
