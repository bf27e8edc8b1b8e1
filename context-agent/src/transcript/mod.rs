//! Where the tokens of a run went, from a transcript that its harness recorded.

mod growth;
mod html;
mod parse;
mod table;

use std::io::BufRead;

use context_core::{Error, Result};
use serde::Serialize;

use crate::json_lines::{self, BadLine};
use context_session::session::Stats;
use growth::Growth;
pub use table::Comparison;

/// A line may hold several images.
const MAX_LINE_BYTES: usize = 64 << 20;

/// The tokens of one request to the model, by source.
#[derive(Clone, Copy, Debug, Default, Serialize)]
struct Turn {
    prompt: u64,
    schemas: u64,
    conversation: u64,
    searches: u64,
    source: u64,
    output: u64,
}

impl Turn {
    fn sizes(&self) -> [u64; 6] {
        [
            self.prompt,
            self.schemas,
            self.conversation,
            self.searches,
            self.source,
            self.output,
        ]
    }

    fn total(&self) -> u64 {
        self.sizes().iter().sum()
    }

    fn combined(self, other: Self, combine: fn(u64, u64) -> u64) -> Self {
        Self {
            prompt: combine(self.prompt, other.prompt),
            schemas: combine(self.schemas, other.schemas),
            conversation: combine(self.conversation, other.conversation),
            searches: combine(self.searches, other.searches),
            source: combine(self.source, other.source),
            output: combine(self.output, other.output),
        }
    }
}

/// A way in which input tokens were spent, summed over all turns.
#[derive(Clone, Debug, Serialize)]
struct Leak {
    name: &'static str,
    tokens: u64,
    /// The calls whose results cost the most.
    largest: Vec<Cost>,
}

/// What a call's result cost, summed over all turns.
#[derive(Clone, Debug, Serialize)]
struct Cost {
    call: String,
    tokens: u64,
}

/// The counters of a recorded run, the size of each turn, and the largest leaks.
///
/// [`Display`](std::fmt::Display) gives a table. [`Serialize`] gives the fields of [`Stats`], with
/// `input_tokens`, `billed_tokens`, `leaks` and `turns` beside them.
#[derive(Clone, Debug, Serialize)]
pub struct Profile {
    name: String,
    #[serde(flatten)]
    stats: Stats,
    input_tokens: u64,
    /// With a token read from the cache at 0.1, and one written to it at 1.25.
    billed_tokens: u64,
    leaks: Vec<Leak>,
    turns: Vec<Turn>,
    /// The index of each turn that follows a compaction.
    compacted_before: Vec<usize>,
    /// Lines that were not JSON, such as the last one of a run that was killed.
    skipped_lines: u64,
}

impl Profile {
    /// Reads a transcript of Pi, Oh My Pi or Claude Code. `name` labels it in tables.
    pub fn from_transcript(name: &str, mut transcript: impl BufRead) -> Result<Self> {
        let (mut parser, mut growth) = (parse::Parser::default(), Growth::default());
        let mut skipped_lines = 0;
        let unreadable = |source| Error::Io {
            path: name.to_owned(),
            source,
        };
        while let Some(line) =
            json_lines::read(&mut transcript, MAX_LINE_BYTES).map_err(unreadable)?
        {
            match line {
                Ok(record) => {
                    let (time, id) = (parse::time(&record), record["id"].as_str().unwrap_or(""));
                    (parser.items(&record).into_iter()).for_each(|item| growth.add(time, id, item));
                }
                Err(BadLine::NotJson(_)) => skipped_lines += 1,
                Err(bad) => {
                    let cause = format!("a line of {name} {bad}");
                    return Err(Error::invalid(cause, "remove that line from a copy"));
                }
            }
        }
        let profile = growth.finish(name, skipped_lines);
        if profile.turns.is_empty() {
            let remedy = "give a session file of Pi, Oh My Pi or Claude Code, in JSON lines";
            return Err(Error::invalid(
                format!("{name} holds no turn of a model"),
                remedy,
            ));
        }
        Ok(profile)
    }

    /// The same counters as a session's.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// The input tokens of all requests together.
    pub fn input_tokens(&self) -> u64 {
        self.input_tokens
    }
}
