//! Searching stored output.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use context_core::internal::{CommandLine, Printable};
use context_core::{Error, Result};
use context_output::{Pattern, Recalled, Rest};
use context_session::output::{Chunk, MissingRun, OutputStore, StoredRun};
use serde::Serialize;

use crate::Engine;
use crate::wording::counted;

/// The default size of an answer: a search wants a few lines, and a range wants them all.
const SEARCH_BYTES: usize = 1_960;
const RANGE_BYTES: usize = 8_000;
/// A search that finds nothing names this many of the runs that are not whole.
const MAX_LOSSES: usize = 3;
const MAX_COMMAND_CHARS: usize = 60;
/// Enough for the label above a line.
const LABEL_TOKENS: usize = 200;
const MAX_QUERY_BYTES: usize = 16 << 10;

/// What to look for in stored output. See [`Engine::recall`].
#[derive(Clone, Debug)]
pub struct Recall {
    query: String,
    is_regex: bool,
    run: Option<u64>,
    lines: Option<RangeInclusive<u64>>,
    max_tokens: Option<usize>,
}

/// The lines that a [`Recall`] found, each run under its label.
///
/// [`Display`](fmt::Display) gives the text for a model and [`Serialize`] the JSON of `ctx --json`.
#[derive(Clone, Debug, Serialize)]
pub struct Recollection {
    version: u32,
    text: String,
    matches: u64,
    omitted: u64,
}

impl Recall {
    /// Lines with these words, in any order and case. If no line has them all, those with the most.
    pub fn words(words: impl Into<String>) -> Self {
        Self {
            query: words.into(),
            is_regex: false,
            run: None,
            lines: None,
            max_tokens: None,
        }
    }

    /// Lines that match a regular expression.
    pub fn regex(pattern: impl Into<String>) -> Self {
        Self {
            is_regex: true,
            ..Self::words(pattern)
        }
    }

    /// These lines of the newest run, or of the one given to [`with_run`](Self::with_run).
    pub fn lines(lines: RangeInclusive<u64>) -> Self {
        Self::words("").with_lines(lines)
    }

    /// Looks only in the run with this number.
    pub fn with_run(mut self, run: u64) -> Self {
        self.run = Some(run);
        self
    }

    /// Looks only at these lines of one run.
    pub fn with_lines(mut self, lines: RangeInclusive<u64>) -> Self {
        self.lines = Some(lines);
        self
    }

    /// Sets the budget. The default is about 500 tokens for a search and 2,000 for a range.
    pub fn with_max_tokens(mut self, max_tokens: usize) -> Self {
        self.max_tokens = Some(max_tokens);
        self
    }

    pub(crate) fn answer(&self, engine: &Engine, session: Option<&str>) -> Result<Recollection> {
        let store = engine.output_store()?;
        let default = if self.is_range() {
            RANGE_BYTES
        } else {
            SEARCH_BYTES
        };
        let budget = self.max_tokens.map_or(default, |max| max.saturating_mul(4));
        let mut recall = context_output::Recall::new(self.pattern()?, budget);
        let (mut searched, mut unreadable, mut losses) = (0, 0, Vec::new());
        for run in self.runs(&store, session)? {
            let Ok(run) = run else {
                unreadable += 1;
                continue;
            };
            let loss = search(&mut recall, &run, &store)?;
            losses.extend(loss.map(|loss| format!("[run {}: {loss}]\n", run.number())));
            searched += 1;
            if recall.is_full() || self.is_range() || self.lines.is_some() {
                break;
            }
        }
        let Recalled {
            mut text,
            matches,
            omitted,
        } = self.fit(engine, &recall, budget);
        if matches == 0 {
            text = match searched {
                0 if unreadable == 0 => {
                    "No output is stored. Run a command with: ctx run -- COMMAND\n".to_owned()
                }
                _ => format!("No such line in {}.\n", counted(searched, "run", "runs")),
            };
            text.extend(losses.into_iter().take(MAX_LOSSES));
        }
        if unreadable > 0 {
            let runs = counted(unreadable, "run", "runs");
            text += &format!("[not searched: {runs}, damaged or from a newer release]\n");
        }
        Ok(Recollection {
            version: 1,
            text,
            matches,
            omitted,
        })
    }

    pub(crate) fn query(&self) -> &str {
        &self.query
    }

    fn is_range(&self) -> bool {
        self.query.trim().is_empty()
    }

    fn pattern(&self) -> Result<Pattern> {
        if self.query.len() > MAX_QUERY_BYTES {
            let remedy = "give a few words of the line";
            return Err(Error::invalid("the query is over 16 KiB", remedy));
        }
        let lines = self.lines.clone().unwrap_or(1..=u64::MAX);
        if lines.is_empty() {
            let remedy = "give the first line and then the last, as in 10-20";
            return Err(Error::invalid("the range of lines is empty", remedy));
        }
        let pattern = match self.is_regex && !self.is_range() {
            true => Pattern::regex(&self.query),
            false => Pattern::words(&self.query),
        };
        let remedy = "escape its special characters, or search for words";
        let pattern =
            pattern.map_err(|cause| Error::invalid(format!("invalid pattern: {cause}"), remedy));
        Ok(pattern?.within(lines))
    }

    /// A number finds its run in any session, so that every hint works wherever it is followed.
    fn runs<'a>(
        &self,
        store: &'a OutputStore,
        session: Option<&'a str>,
    ) -> Result<Box<dyn Iterator<Item = Result<StoredRun, MissingRun>> + 'a>> {
        let Some(number) = self.run else {
            return Ok(Box::new(store.runs().filter(move |run| match run {
                Ok(run) => session.is_none() || run.session() == session,
                Err(missing) => *missing != MissingRun::Expired,
            })));
        };
        let run = store.run(number).map_err(|why| missing(number, why))?;
        Ok(Box::new([Ok(run)].into_iter()))
    }

    /// Shrinks the answer until the engine's counter agrees that it is within the budget.
    fn fit(&self, engine: &Engine, recall: &context_output::Recall, mut bytes: usize) -> Recalled {
        let last = self.lines.as_ref().map_or(u64::MAX, |lines| *lines.end());
        let larger = bytes.saturating_mul(2).max(SEARCH_BYTES);
        let more = |rest| match rest {
            Rest::Matches { run, next_line } if self.is_range() => {
                Self::lines(next_line..=last).with_run(run)
            }
            Rest::Matches { .. } => self.clone().with_max_tokens(larger),
            // No text has more tokens than bytes.
            Rest::Line { run, line, bytes } => Self::lines(line..=line)
                .with_run(run)
                .with_max_tokens(bytes + LABEL_TOKENS),
        };
        loop {
            let answer = recall.answer(bytes, |rest| {
                engine.roots.hints.command(more(rest).command_line())
            });
            let is_over = |max: usize| engine.counter.count(&answer.text) > max;
            if bytes == 0 || !self.max_tokens.is_some_and(is_over) {
                return answer;
            }
            bytes = bytes.min(answer.text.len()) * 7 / 8;
        }
    }

    /// The command that asks the same.
    pub(crate) fn command_line(&self) -> CommandLine {
        let lines = self
            .lines
            .as_ref()
            .map(|lines| match (*lines.start(), *lines.end()) {
                (first, u64::MAX) => format!("{first}-"),
                (first, last) if first == last => first.to_string(),
                (first, last) => format!("{first}-{last}"),
            });
        CommandLine::new("recall")
            .operands(Some(&self.query).filter(|query| !query.is_empty()))
            .switch("--regex", self.is_regex)
            .values("--run", self.run)
            .values("--lines", lines)
            .values("--max-tokens", self.max_tokens)
    }

    /// What a `recall` command asks. The flags that were understood are removed from it.
    pub(crate) fn from_command_line(line: &mut CommandLine) -> Result<Self> {
        let lines = line.take_values(&["--lines"]).pop();
        let lines = lines.filter(|text| !text.is_empty());
        Ok(Self {
            query: line.operands.join(" "),
            is_regex: line.take_switch(&["-E", "--regex"]),
            run: line.take_number(&["--run"])?,
            lines: lines.as_deref().map(Self::parse_lines).transpose()?,
            max_tokens: line.take_number(&["--max-tokens"])?,
        })
    }

    /// Reads `A-B`, `A-` or `A`.
    #[doc(hidden)]
    pub fn parse_lines(text: &str) -> Result<RangeInclusive<u64>> {
        let invalid = |_| Error::invalid("those are no lines", "give line numbers, as in 10-20");
        let number = |text: &str| text.parse().map_err(invalid);
        Ok(match text.split_once('-') {
            Some((first, "")) => number(first)?..=u64::MAX,
            Some((first, last)) => number(first)?..=number(last)?,
            None => number(text)?..=number(text)?,
        })
    }
}

fn missing(run: u64, why: MissingRun) -> Error {
    let output = |state| format!("the output of run {run} {state}");
    match why {
        MissingRun::Expired => Error::store(output("has expired"), "run the command again"),
        MissingRun::Damaged => Error::store(output("is damaged"), "run the command again"),
        MissingRun::Newer => Error::store(
            output("is from a newer release and was left untouched"),
            "upgrade, or run the command again",
        ),
        MissingRun::Unknown => Error::invalid(
            format!("there is no run {run} in this root"),
            "leave the run out to search them all",
        ),
    }
}

/// Searches a run, and says what part of its output is missing.
fn search(
    recall: &mut context_output::Recall,
    run: &StoredRun,
    store: &OutputStore,
) -> Result<Option<String>> {
    let mut search = recall.search();
    let mut resumed = None;
    let read = run.read(|chunk| match chunk {
        Chunk::Bytes(bytes) => search.push(bytes),
        Chunk::ResumeAt(line) => {
            resumed = Some(line);
            search.resume_at(line);
        }
    });
    read.map_err(|source| Error::Io {
        path: store.dir().display().to_string(),
        source,
    })?;
    let found = search.finish();
    let middle = resumed.map(|line| format!("the middle, up to line {line}, was not kept"));
    let end = run
        .is_cut()
        .then(|| "cut short, since the state folder took no more".to_owned());
    let loss = end
        .into_iter()
        .chain(middle)
        .reduce(|a, b| format!("{a}; {b}"));
    recall.add(run.number(), label(run, loss.as_deref()), found);
    Ok(loss)
}

fn label(run: &StoredRun, loss: Option<&str>) -> String {
    let mut command: String = run.command().chars().take(MAX_COMMAND_CHARS).collect();
    if command.len() < run.command().len() {
        command.push('…');
    }
    let outcome = run.outcome().unwrap_or("unfinished");
    let gap = loss.map(|loss| format!("; {loss}"));
    let (number, age, gap) = (run.number(), ago(run.age()), gap.unwrap_or_default());
    format!(
        "run {number}: {} ({outcome}, {age}{gap})",
        Printable(&command)
    )
}

fn ago(age: Duration) -> String {
    match age.as_secs() {
        0..60 => "just now".to_owned(),
        seconds @ 60..3600 => format!("{} min ago", seconds / 60),
        seconds => format!("{} h ago", seconds / 3600),
    }
}

impl Recollection {
    pub(crate) fn with_note(mut self, note: Option<String>) -> Self {
        self.text.extend(note.map(|note| format!("[{note}]\n")));
        self
    }

    /// How many lines matched in the runs that were searched. Older runs are left once the budget
    /// is full.
    pub fn matches(&self) -> u64 {
        self.matches
    }

    /// How many of those are not shown.
    pub fn omitted(&self) -> u64 {
        self.omitted
    }
}

impl fmt::Display for Recollection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
