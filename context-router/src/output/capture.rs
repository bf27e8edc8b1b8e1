//! One command's output on its way to the reducer and the store.

use std::borrow::Cow;
use std::{fmt, io};

use context_core::{Error, Result};
use context_output::{Exit, Reduced, Reducer};
use context_session::output::RunWriter;
use serde::{Serialize, Serializer};

use super::failure_source;
use crate::Engine;

/// The token counter sees this much of an output. The count of the rest is in proportion.
const COUNTED_BYTES: usize = 256 * 1024;

/// Takes one command's output as it streams. See [`Engine::capture`].
///
/// A store that cannot be written never costs the caller the result: see [`Reduction::warning`].
pub struct Capture<'a> {
    engine: &'a Engine,
    reducer: Reducer,
    writer: Result<RunWriter>,
    sample: Vec<u8>,
    record: Option<Box<Record<'a>>>,
}

/// Enters a finished command in a session.
type Record<'a> = dyn FnOnce(Exit, &Reduction) -> Result<()> + Send + 'a;

impl<'a> Capture<'a> {
    pub(crate) fn begin(engine: &'a Engine, command: &str, session: Option<&str>) -> Self {
        let writer = engine.output_store().and_then(|store| {
            let writer = store.begin(command, session);
            writer.map_err(|source| Error::Io {
                path: store.dir().display().to_string(),
                source,
            })
        });
        Self {
            engine,
            reducer: Reducer::new(command).relative_to(&engine.root().to_string_lossy()),
            writer,
            sample: Vec::new(),
            record: None,
        }
    }

    pub(crate) fn then(
        mut self,
        record: impl FnOnce(Exit, &Reduction) -> Result<()> + Send + 'a,
    ) -> Self {
        self.record = Some(Box::new(record));
        self
    }

    /// Takes the next chunk, of any size. Give standard output and error in the order they came.
    pub fn push(&mut self, chunk: &[u8]) {
        self.reducer.push(chunk);
        let room = COUNTED_BYTES - self.sample.len();
        self.sample.extend(&chunk[..room.min(chunk.len())]);
        if let Ok(writer) = &mut self.writer
            && let Err(source) = writer.write(chunk)
        {
            self.writer = Err(store_error(source));
        }
    }

    /// How many lines have arrived.
    pub fn lines(&self) -> u64 {
        self.reducer.lines()
    }

    /// Up to `count` of the latest lines that are not blank, to show that a command is alive.
    pub fn latest_lines(&self, count: usize) -> Vec<String> {
        self.reducer.latest_lines(count)
    }

    /// All the output so far, while it is short enough to pass whole. `ctx run` echoes it.
    #[doc(hidden)]
    pub fn short_output(&self) -> Option<Cow<'_, [u8]>> {
        self.reducer.short_output()
    }

    /// The number under which the output is being stored. It can be recalled before it ends.
    pub fn run(&self) -> Option<u64> {
        self.writer.as_ref().ok().map(RunWriter::number)
    }

    /// Gives the reduced output.
    pub fn finish(self, exit: Exit) -> Reduction {
        let count = |bytes: &[u8]| self.engine.counter.count(&String::from_utf8_lossy(bytes));
        let scale = self.reducer.bytes() as f64 / self.sample.len().max(1) as f64;
        let raw_tokens = (count(&self.sample) as f64 * scale).round() as usize;
        let stored = self.writer.and_then(|writer| {
            let run = writer.number();
            writer.finish(&exit.to_string()).map_err(store_error)?;
            Ok(run)
        });
        let hint = match &stored {
            Ok(run) => format!(
                "more (add words to search): {}",
                self.engine.recall_hint(*run)
            ),
            Err(_) => "not stored".to_owned(),
        };
        let lines = self.reducer.lines();
        let mut reduced = self.reducer.finish(exit, Some(&hint));
        reduced.append(&failure_source::of(self.engine, &reduced));
        let mut reduction = Reduction {
            exit,
            lines,
            raw_tokens,
            tokens: count(reduced.as_bytes()),
            reduced,
            run: stored.as_ref().ok().copied(),
            warning: stored
                .err()
                .map(|error| format!("the output was not stored: {error}")),
        };
        if let Some(Err(error)) = self.record.map(|record| record(exit, &reduction)) {
            // Both faults have one cause, and that of the store is in the system's own words.
            let warning = format!("the command was not entered in the session: {error}");
            reduction.warning.get_or_insert(warning);
        }
        reduction
    }
}

fn store_error(source: io::Error) -> Error {
    let path = "the state folder".to_owned();
    Error::Io { path, source }
}

/// Never fails, so that [`io::copy`] can feed a capture from a pipe.
impl io::Write for Capture<'_> {
    fn write(&mut self, chunk: &[u8]) -> io::Result<usize> {
        self.push(chunk);
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl fmt::Debug for Capture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Capture")
            .field("run", &self.run())
            .field("lines", &self.lines())
            .finish_non_exhaustive()
    }
}

/// A command's reduced output, which is never longer than the output itself. That of a failed run
/// is followed by the source where it failed.
///
/// [`Display`](fmt::Display) gives the text for a model and [`Serialize`] the JSON of `ctx --json`.
#[derive(Clone, Debug)]
pub struct Reduction {
    reduced: Reduced,
    exit: Exit,
    run: Option<u64>,
    lines: u64,
    raw_tokens: usize,
    tokens: usize,
    warning: Option<String>,
}

impl Reduction {
    /// The result. Short output keeps its bytes, so it may not be UTF-8.
    pub fn as_bytes(&self) -> &[u8] {
        self.reduced.as_bytes()
    }

    /// Whether the result is the output itself, less any terminal codes.
    pub fn is_unchanged(&self) -> bool {
        self.reduced.is_unchanged()
    }

    /// The number to recall the whole output by, if it was stored.
    pub fn run(&self) -> Option<u64> {
        self.run
    }

    /// How many lines of the output are not shown.
    pub fn omitted_lines(&self) -> u64 {
        self.reduced.omitted_lines()
    }

    /// The tokens of the whole output. Past 256 KiB this is an estimate.
    pub fn raw_tokens(&self) -> usize {
        self.raw_tokens
    }

    /// The tokens of the result.
    pub fn tokens(&self) -> usize {
        self.tokens
    }

    /// What could not be stored, and why. It is for the user, not the model.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }
}

impl fmt::Display for Reduction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reduced.text())
    }
}

#[derive(Serialize)]
struct Wire<'a> {
    version: u32,
    text: Cow<'a, str>,
    outcome: String,
    run: Option<u64>,
    lines: u64,
    omitted_lines: u64,
    raw_tokens: usize,
    tokens: usize,
    notes: &'a [String],
}

impl Serialize for Reduction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let wire = Wire {
            version: 1,
            text: self.reduced.text(),
            outcome: self.exit.to_string(),
            run: self.run,
            lines: self.lines,
            omitted_lines: self.omitted_lines(),
            raw_tokens: self.raw_tokens,
            tokens: self.tokens,
            notes: self.warning.as_slice(),
        };
        wire.serialize(serializer)
    }
}
