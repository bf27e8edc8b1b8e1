//! Receiving lines from the searcher.

use std::io;

use context_core::internal::Report;
use grep_searcher::{Searcher, Sink, SinkContext, SinkMatch};

use super::MatchedLine;

/// A search stops once its matches take this much memory.
pub(super) const MAX_RESULT_BYTES: usize = 512 << 20;

/// Gathers the lines of one file.
pub(super) struct Collector {
    report: Report,
    pub lines: Vec<MatchedLine>,
    /// The memory that the lines take.
    pub bytes: usize,
    /// How many lines precede the text that is being searched.
    pub lines_before: u32,
    /// The search ended at a NUL byte.
    pub is_binary: bool,
}

impl Collector {
    pub fn new(report: Report) -> Self {
        Self {
            report,
            lines: Vec::new(),
            bytes: 0,
            lines_before: 0,
            is_binary: false,
        }
    }

    /// Whether the report needs no more of this file.
    pub fn is_done(&self) -> bool {
        self.report == Report::Files && !self.lines.is_empty()
    }

    fn push(&mut self, number: Option<u64>, line: &[u8], is_context: bool) -> io::Result<bool> {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        let text = match self.report {
            Report::Counts => String::new(),
            Report::Lines | Report::Files => String::from_utf8_lossy(line).into_owned(),
        };
        self.bytes += text.len() + size_of::<MatchedLine>();
        if self.bytes > MAX_RESULT_BYTES {
            return Err(io::Error::other("its matches are too many to hold"));
        }
        self.lines.push(MatchedLine {
            number: u32::try_from(number.unwrap_or(0) + u64::from(self.lines_before))
                .unwrap_or(u32::MAX),
            text,
            is_context,
        });
        Ok(!self.is_done())
    }
}

impl Sink for Collector {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, line: &SinkMatch<'_>) -> io::Result<bool> {
        self.push(line.line_number(), line.bytes(), false)
    }

    fn context(&mut self, _: &Searcher, line: &SinkContext<'_>) -> io::Result<bool> {
        self.push(line.line_number(), line.bytes(), true)
    }

    fn binary_data(&mut self, _: &Searcher, _: u64) -> io::Result<bool> {
        self.is_binary = true;
        // ripgrep prints the lines that came before the NUL, but gives no count for such a file.
        if self.report == Report::Counts {
            self.lines.clear();
        }
        Ok(false)
    }
}
