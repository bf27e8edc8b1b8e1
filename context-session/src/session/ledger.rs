//! The counters, and the events behind them.

use std::collections::HashSet;
use std::fmt;

use context_core::internal::Printable;
use serde::{Deserialize, Serialize};

use super::{Action, Answer, Event, FileRead, Reason};

/// What a task has cost so far. Only what was really returned is counted.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// Questions of any kind but reads.
    pub searches: u64,
    /// The tokens of their answers, apart from source.
    pub search_tokens: u64,
    /// Distinct symbols that were looked up or read.
    pub symbols_inspected: u64,
    /// Distinct files that were read.
    pub files_opened: u64,
    /// Reads of a file that had been opened before.
    pub files_reopened: u64,
    /// Lines of source that were returned.
    pub source_lines: u64,
    /// Their tokens.
    pub source_tokens: u64,
    /// Tokens of command output that were returned, recalls included.
    pub tool_output_tokens: u64,
    /// Tokens that the commands printed, before reduction.
    pub raw_tool_output_tokens: u64,
    /// How often the context was compacted.
    pub compactions: u64,
    /// The time from the first event to the latest.
    pub wall_seconds: f64,
}

impl Stats {
    /// Each counter's label and value.
    #[doc(hidden)]
    pub fn rows(&self) -> [(&'static str, u64); 11] {
        [
            ("searches", self.searches),
            ("search tokens", self.search_tokens),
            ("symbols inspected", self.symbols_inspected),
            ("files opened", self.files_opened),
            ("files reopened", self.files_reopened),
            ("source lines", self.source_lines),
            ("source tokens", self.source_tokens),
            ("tool output tokens", self.tool_output_tokens),
            ("  before reduction", self.raw_tool_output_tokens),
            ("compactions", self.compactions),
            ("wall seconds", self.wall_seconds.round() as u64),
        ]
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.rows().iter()).try_for_each(|(label, value)| writeln!(f, "{label:20}{value:>10}"))
    }
}

/// Counts actions, of a session or of a transcript.
#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Tally {
    stats: Stats,
    symbols: HashSet<String>,
    files: HashSet<String>,
    started: Option<u64>,
}

fn add(counter: &mut u64, amount: u64) {
    *counter = counter.saturating_add(amount);
}

impl Tally {
    /// Counts what happened at a time, in milliseconds.
    pub fn apply(&mut self, time: u64, action: &Action) {
        self.pass_time(time);
        match action {
            Action::Answered(answer) => self.count(answer),
            Action::Ran(ran) => {
                add(&mut self.stats.tool_output_tokens, ran.tokens);
                add(&mut self.stats.raw_tool_output_tokens, ran.raw_tokens);
            }
            Action::Compacted { .. } => self.stats.compactions += 1,
            _ => {}
        }
    }

    /// Lets the session last until a time.
    pub fn pass_time(&mut self, time: u64) {
        let elapsed = time.saturating_sub(*self.started.get_or_insert(time));
        self.stats.wall_seconds = self.stats.wall_seconds.max(elapsed as f64 / 1000.0);
    }

    fn count(&mut self, answer: &Answer) {
        self.symbols.extend(answer.symbols.iter().cloned());
        let mut other_tokens = answer.tokens;
        let mut in_this_call = HashSet::new();
        for read in &answer.reads {
            add(&mut self.stats.source_lines, read.sent_lines);
            add(&mut self.stats.source_tokens, read.sent_tokens);
            other_tokens = other_tokens.saturating_sub(read.sent_tokens);
            let is_new = self.files.insert(read.path.clone());
            let is_repeat = in_this_call.insert(&read.path) && !is_new;
            self.stats.files_reopened += u64::from(is_repeat && read.reason != Reason::Restored);
        }
        if answer.is_search {
            add(
                &mut self.stats.searches,
                answer.more_searches.saturating_add(1),
            );
            add(&mut self.stats.search_tokens, other_tokens);
        } else if answer.is_output {
            add(&mut self.stats.tool_output_tokens, other_tokens);
        }
    }

    pub(super) fn has_opened(&self, file: &str) -> bool {
        self.files.contains(file)
    }

    /// The counters so far.
    pub fn stats(&self) -> Stats {
        Stats {
            symbols_inspected: self.symbols.len() as u64,
            files_opened: self.files.len() as u64,
            ..self.stats.clone()
        }
    }
}

/// The events of a session, oldest first, with why each read cost what it did.
///
/// [`Display`](fmt::Display) gives a table and [`Serialize`] the JSON of `ctx session log --json`.
#[derive(Clone, Debug, Serialize)]
pub struct Ledger {
    events: Vec<Entry>,
}

#[derive(Clone, Debug, Serialize)]
struct Entry {
    /// It also identifies a result.
    number: u64,
    /// Since the session began.
    seconds: u64,
    /// What it gave the model.
    tokens: u64,
    text: String,
}

impl Ledger {
    pub(super) fn of(events: &[Event], path: Option<&str>) -> Self {
        let started = events.first().map_or(0, |event| event.time);
        let wanted = events
            .iter()
            .filter(|event| path.is_none_or(|path| concerns(&event.action, path)));
        let entry = |event: &Event| Entry {
            number: event.number,
            seconds: event.time.saturating_sub(started) / 1000,
            tokens: match &event.action {
                Action::Answered(answer) => answer.tokens,
                Action::Ran(ran) => ran.tokens,
                _ => 0,
            },
            text: describe(&event.action),
        };
        let events = wanted.map(entry).collect();
        Self { events }
    }
}

impl fmt::Display for Ledger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "   # second  tokens  event")?;
        self.events.iter().try_for_each(|entry| {
            let text = Printable(&entry.text);
            writeln!(
                f,
                "{:4}{:7}{:8}  {text}",
                entry.number, entry.seconds, entry.tokens
            )
        })
    }
}

/// Compactions are included, since they are why a file is read again.
fn concerns(action: &Action, path: &str) -> bool {
    match action {
        Action::Answered(answer) => answer.reads.iter().any(|read| read.path == path),
        Action::Edited { path: edited } => edited == path,
        Action::Compacted { .. } => true,
        _ => false,
    }
}

fn describe(action: &Action) -> String {
    match action {
        Action::Started { .. } => "started".to_owned(),
        Action::Forked { parent } => format!("forked from {parent}"),
        Action::TookOver { parent, .. } => format!("took over from {parent}"),
        Action::Answered(answer) => {
            let reads: Vec<String> = answer.reads.iter().map(describe_read).collect();
            match (reads.is_empty(), answer.is_shortened) {
                (true, true) => format!("{} (in context, so a pointer)", answer.call),
                (true, false) => answer.call.clone(),
                (false, _) => format!("{} ({})", answer.call, reads.join("; ")),
            }
        }
        Action::Ran(ran) => format!(
            "run {} ({}, {} tokens printed)",
            ran.command, ran.outcome, ran.raw_tokens
        ),
        Action::Edited { path } => format!("edit {path}"),
        Action::Compacted { kept, .. } => format!("compacted, keeping results: {}", numbers(kept)),
        Action::Retained { kept } => format!("results in context: {}", numbers(kept)),
        Action::Pruned { run, .. } => format!("pruned a message into run {run}"),
        Action::Phase { .. } => "new phase".to_owned(),
        Action::Extended { reason } => format!("budget extended: {reason}"),
        Action::Noted { topic, text } => format!("note on {topic}: {text}"),
        Action::Unknown => "an event of a later release".to_owned(),
    }
}

fn numbers(results: &[u64]) -> String {
    match results {
        [] => "none".to_owned(),
        _ => Vec::from_iter(results.iter().map(u64::to_string)).join(", "),
    }
}

fn describe_read(read: &FileRead) -> String {
    let reason = match read.reason {
        Reason::First => "first read",
        Reason::NewLines => "other lines",
        Reason::Resident => "in context, so a pointer",
        Reason::Changed => "the file had changed",
        Reason::Forgotten => "no longer in context",
        Reason::Insisted => "the model insisted",
        Reason::Outline => "over the budget, so an outline",
        Reason::Restored => "restored",
        Reason::ByHost => "by the host",
    };
    format!("{}: {reason}, {} lines", read.path, read.sent_lines)
}
