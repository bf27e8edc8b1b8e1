//! Running the matcher over files.

use std::io::{self, Read};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use context_core::internal::{
    FileEntry, FileType, Interrupt, Report, SearchOptions, lock, parallel_map, path,
};
use context_core::{Error, Result, Snapshot};
use grep_regex::RegexMatcher;
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder};

use super::collector::{Collector, MAX_RESULT_BYTES};
use super::{FileMatches, Matches, Span, Target};

/// The size of ripgrep's buffer. It gives up on a file at the first buffer that holds a NUL.
const BUFFER_BYTES: usize = 64 << 10;
/// A longer line makes its file a gap.
const MAX_LINE_BYTES: usize = 256 << 20;
/// Threads take files in batches. A search of one batch starts no thread.
const BATCH_FILES: usize = 32;
/// More unreadable files than this are only counted.
const MAX_NAMED_GAPS: usize = 3;

/// One search in progress.
pub(crate) struct Scan<'a> {
    snapshot: &'a Snapshot,
    options: &'a SearchOptions,
    matcher: &'a RegexMatcher,
    interrupt: &'a Interrupt,
    result_bytes: AtomicUsize,
    idle_workers: Mutex<Vec<Worker>>,
}

/// What a thread reuses from file to file.
struct Worker {
    /// A clone, so that threads do not contend for the regex's scratch space.
    matcher: RegexMatcher,
    /// Made on first use, which an indexed search seldom gets to.
    searcher: Option<Searcher>,
    /// For spans, which need no buffer, and whose first bytes are never a byte-order mark.
    span_searcher: Searcher,
    buffer: Vec<u8>,
}

#[derive(Default)]
struct Outcome {
    files: Vec<FileMatches>,
    unreadable: Vec<String>,
    binary_sources: Vec<Arc<str>>,
    unfinished: usize,
}

impl<'a> Scan<'a> {
    pub fn new(
        snapshot: &'a Snapshot,
        options: &'a SearchOptions,
        matcher: &'a RegexMatcher,
        interrupt: &'a Interrupt,
    ) -> Self {
        Self {
            snapshot,
            options,
            matcher,
            interrupt,
            result_bytes: AtomicUsize::new(0),
            idle_workers: Mutex::default(),
        }
    }

    /// `backend` is what picked the targets.
    pub fn run(&self, targets: &[Target<'_>], backend: &'static str) -> Result<Matches> {
        let batches: Vec<_> = targets.chunks(BATCH_FILES).collect();
        let mut total = Outcome::default();
        for outcome in parallel_map(&batches, |batch| self.search_batch(batch)) {
            total.files.extend(outcome.files);
            total.unreadable.extend(outcome.unreadable);
            total.binary_sources.extend(outcome.binary_sources);
            total.unfinished += outcome.unfinished;
        }
        if self.interrupt.cancellation.is_cancelled() {
            return Err(Error::Cancelled);
        }
        Ok(Matches {
            files: total.files,
            gaps: self.gaps(total.unreadable, total.unfinished),
            binary_sources: total.binary_sources,
            backend,
        })
    }

    fn gaps(&self, mut gaps: Vec<String>, unfinished: usize) -> Vec<String> {
        let unnamed = gaps.len().saturating_sub(MAX_NAMED_GAPS);
        gaps.truncate(MAX_NAMED_GAPS);
        if unnamed > 0 {
            gaps.push(format!("{unnamed} more files could not be read"));
        }
        if unfinished > 0 {
            let cause = match self.is_full() {
                true => "the matches are too many to hold; narrow the pattern or the paths",
                false => "the deadline passed",
            };
            gaps.push(format!("{unfinished} files were not searched: {cause}"));
        }
        gaps
    }

    fn is_full(&self) -> bool {
        self.result_bytes.load(Ordering::Relaxed) > MAX_RESULT_BYTES
    }

    fn should_stop(&self) -> bool {
        self.is_full() || self.interrupt.should_stop()
    }

    fn search_batch(&self, batch: &[Target<'_>]) -> Outcome {
        let idle = lock(&self.idle_workers).pop();
        let mut worker = idle.unwrap_or_else(|| Worker {
            matcher: self.matcher.clone(),
            searcher: None,
            span_searcher: SearcherBuilder::new()
                .bom_sniffing(false)
                .heap_limit(Some(1))
                .build(),
            buffer: Vec::new(),
        });
        let mut outcome = Outcome::default();
        for target in batch {
            let file = target.file;
            if self.should_stop() {
                outcome.unfinished += 1;
                continue;
            }
            let mut sink = Collector::new(self.options.report);
            match self.search_target(&mut worker, target, &mut sink) {
                Ok(()) => {}
                Err(_) if self.should_stop() => outcome.unfinished += 1,
                // Deleted since the snapshot, so it holds no match now.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => {
                    let gap = format!("{} could not be read: {error}", path::shown(&file.path));
                    outcome.unreadable.push(gap);
                }
            }
            if sink.is_binary && FileType::of(&file.path).is_some_and(FileType::is_source) {
                outcome.binary_sources.push(file.path.clone());
            }
            if !sink.lines.is_empty() {
                self.result_bytes.fetch_add(sink.bytes, Ordering::Relaxed);
                outcome.files.push(FileMatches {
                    path: file.path.clone(),
                    lines: sink.lines,
                });
            }
        }
        lock(&self.idle_workers).push(worker);
        outcome
    }

    fn searcher(&self) -> Searcher {
        let mut builder = SearcherBuilder::new();
        builder
            .binary_detection(BinaryDetection::quit(0))
            .heap_limit(Some(MAX_LINE_BYTES));
        if self.options.report == Report::Lines {
            // The searcher adds to these, and no file has more lines.
            let limit = u32::MAX as usize / 2;
            builder
                .before_context(self.options.before.min(limit))
                .after_context(self.options.after.min(limit));
        }
        builder.build()
    }

    fn search_target(
        &self,
        worker: &mut Worker,
        target: &Target<'_>,
        sink: &mut Collector,
    ) -> io::Result<()> {
        if !target.spans.is_empty() {
            let result = self.search_spans(worker, target, sink);
            let needs_context = self.options.before > 0 || self.options.after > 0;
            if result.is_ok() && (sink.lines.is_empty() || !needs_context) {
                return Ok(());
            }
            *sink = Collector::new(self.options.report);
        }
        self.search_file(worker, target.file, sink)
    }

    /// Fails if the spans no longer fit the file, as when it is rewritten during the search.
    fn search_spans(
        &self,
        worker: &mut Worker,
        target: &Target<'_>,
        sink: &mut Collector,
    ) -> io::Result<()> {
        let content = self.snapshot.open(target.file)?;
        for &Span {
            offset,
            length,
            lines_before,
        } in &target.spans
        {
            let is_last = u64::from(offset) + u64::from(length) == target.file.size;
            let text = room(&mut worker.buffer, length as usize);
            content.read_exact_at(text, offset.into())?;
            if !is_last && !text.ends_with(b"\n") {
                return Err(io::ErrorKind::InvalidData.into());
            }
            sink.lines_before = lines_before;
            worker
                .span_searcher
                .search_slice(&worker.matcher, text, &mut *sink)?;
            if sink.is_done() {
                break;
            }
        }
        Ok(())
    }

    fn search_file(
        &self,
        worker: &mut Worker,
        file: &FileEntry,
        sink: &mut Collector,
    ) -> io::Result<()> {
        let mut content = self.snapshot.open(file)?;
        let searcher = worker.searcher.get_or_insert_with(|| self.searcher());
        let mut start: &[u8] = &[];
        if file.size < BUFFER_BYTES as u64 {
            // Most files are small, and a read that leaves room to spare has reached the end.
            let buffer = room(&mut worker.buffer, file.size as usize + 1);
            let length = content.read(buffer)?;
            start = &buffer[..length];
            if length as u64 == file.size && memchr::memchr(0, start).is_none() {
                return searcher.search_slice(&worker.matcher, start, sink);
            }
        }
        let mut stream = Stream {
            content: start.chain(content),
            scan: self,
            has_grown: false,
        };
        let result = searcher.search_reader(&worker.matcher, &mut stream, sink);
        if stream.has_grown {
            // A larger buffer would meet a NUL sooner, and make answers depend on the file order.
            worker.searcher = None;
        }
        result
    }
}

/// The start of a buffer, which grows if it has to.
fn room(buffer: &mut Vec<u8>, length: usize) -> &mut [u8] {
    if buffer.len() < length {
        buffer.resize(length, 0);
    }
    &mut buffer[..length]
}

/// A file on its way into the searcher's buffer.
struct Stream<'a, R> {
    content: R,
    scan: &'a Scan<'a>,
    has_grown: bool,
}

impl<R: Read> Read for Stream<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.scan.should_stop() {
            return Err(io::ErrorKind::TimedOut.into());
        }
        self.has_grown |= buffer.len() > BUFFER_BYTES;
        self.content.read(buffer)
    }
}
