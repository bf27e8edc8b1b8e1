//! A query as a `ctx` command, and back. A property test in `context-cli` holds this equal to the
//! binary's own flags.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{LOCATED_FILES, Operation, Query, QueryOptions};
use crate::internal::{ChangeSource, CommandLine, Report, SearchOptions};
use crate::{Cancellation, Changes, Error, Result};

/// Habits from grep and ripgrep that ask for what a search does anyway.
const IDLE_SEARCH_FLAGS: [&str; 10] = [
    "-n",
    "-E",
    "-H",
    "-R",
    "--line-number",
    "--extended-regexp",
    "--hidden",
    "--no-heading",
    "--recursive",
    "--with-filename",
];

impl Query {
    #[doc(hidden)]
    pub fn command_line(&self) -> CommandLine {
        print_options(self.operation.command_line(), &self.options)
    }

    /// The query of a command, or `None` if it is of another kind. The flags that were understood
    /// are removed from it.
    #[doc(hidden)]
    pub fn from_command_line(line: &mut CommandLine) -> Result<Option<Self>> {
        let Some(operation) = parse_operation(line)? else {
            return Ok(None);
        };
        let options = parse_options(line)?;
        Ok(Some(Self { operation, options }))
    }
}

impl Operation {
    /// The command that does this, with no options.
    pub fn command_line(&self) -> CommandLine {
        let command = |name, text: &String| CommandLine::new(name).operands([text]);
        let optional = |name, text: &String| {
            CommandLine::new(name).operands(Some(text).filter(|text| !text.is_empty()))
        };
        match self {
            Self::Ask(question) => command("ask", question),
            Self::Context(name) => command("ask", name).switch("--symbol", true),
            Self::Brief(task) => command("brief", task),
            Self::History(target) => command("history", target),
            Self::Find(name) => command("find", name),
            Self::Search(options) => print_search(options),
            Self::Symbol(name) => command("symbol", name),
            Self::References(name) => command("references", name),
            Self::Read(targets) => with_targets(CommandLine::new("read"), targets),
            Self::Graph(target) => optional("graph", target),
            Self::Overview(folder) => optional("overview", folder),
            Self::Tests(changes) => print_tests(changes),
            Self::Trace(start) => command("trace", start),
            Self::TraceUp(start) => command("trace", start).switch("--up", true),
            Self::Endpoints(filter) => optional("trace", filter).switch("--list", true),
            Self::Locate(task, limit) => command("locate", task)
                .values("--limit", Some(limit).filter(|it| **it != LOCATED_FILES)),
        }
    }
}

fn parse_operation(line: &mut CommandLine) -> Result<Option<Operation>> {
    let text = line.operands.join(" ");
    let name = line.name.clone();
    Ok(Some(match name.as_str() {
        "ask" | "context" if line.take_switch(&["--symbol"]) => Operation::Context(text),
        "ask" | "context" => Operation::Ask(text),
        "brief" => Operation::Brief(text),
        "history" => Operation::History(text),
        "find" => Operation::Find(text),
        "search" => Operation::Search(parse_search(line)?),
        "symbol" => Operation::Symbol(text),
        "references" => Operation::References(text),
        "read" => Operation::Read(targets(line)),
        "graph" => Operation::Graph(text),
        "overview" => Operation::Overview(text),
        "tests" => Operation::Tests(parse_tests(line)),
        "trace" if line.take_switch(&["--list"]) => Operation::Endpoints(text),
        "trace" if line.take_switch(&["--up"]) => Operation::TraceUp(text),
        "trace" => Operation::Trace(text),
        "locate" => {
            let limit = line.take_number(&["--limit"])?;
            Operation::Locate(text, limit.unwrap_or(LOCATED_FILES))
        }
        _ => return Ok(None),
    }))
}

/// An operand holds a target a line, so an empty one stands for an empty list.
fn with_targets(line: CommandLine, targets: &[String]) -> CommandLine {
    line.operands(targets)
        .operands(targets.is_empty().then_some(""))
}

fn targets(line: &CommandLine) -> Vec<String> {
    let lines = line.operands.iter().flat_map(|text| text.lines());
    lines.map(str::to_owned).collect()
}

fn print_tests(changes: &Changes) -> CommandLine {
    let (line, limits) = (CommandLine::new("tests"), changes.limits());
    match changes.source() {
        ChangeSource::Uncommitted => line.values("--within", limits),
        ChangeSource::Since(revision) => line.operands(limits).values("--since", [revision]),
        ChangeSource::Commits(revisions) => line.operands(limits).values("--commits", [revisions]),
        ChangeSource::To(targets) => with_targets(line, targets).values("--within", limits),
    }
}

fn parse_tests(line: &mut CommandLine) -> Changes {
    let (targets, within) = (targets(line), line.take_values(&["--within"]));
    if let Some(revisions) = line.take_values(&["--commits"]).pop() {
        return Changes::commits(revisions).within([targets, within].concat());
    }
    match line.take_values(&["--since"]).pop() {
        Some(revision) => Changes::since(revision).within([targets, within].concat()),
        None if line.operands.is_empty() => Changes::uncommitted().within(within),
        None => Changes::to(targets).within(within),
    }
}

fn print_search(search: &SearchOptions) -> CommandLine {
    let lines = |count: usize| Some(count).filter(|count| *count > 0);
    let mut line = CommandLine::new("search")
        .switch("-F", search.fixed)
        .switch("-i", search.ignore_case)
        .switch("-w", search.whole_word)
        .switch("-l", search.report == Report::Files)
        .switch("-c", search.report == Report::Counts)
        .values("-B", lines(search.before))
        .values("-A", lines(search.after))
        .values("-g", &search.globs)
        .values("-t", &search.file_types);
    line = match search.patterns.as_slice() {
        [only] if !only.starts_with('-') => line.operands([only]),
        several => line.values("-e", several),
    };
    line.operands(&search.paths)
}

fn parse_search(line: &mut CommandLine) -> Result<SearchOptions> {
    line.take_switch(&IDLE_SEARCH_FLAGS);
    let mut operands = line.operands.clone().into_iter();
    let mut patterns = line.take_values(&["-e", "--regexp"]);
    if patterns.is_empty() {
        patterns.push(operands.next().ok_or(Error::EmptyQuestion)?);
    }
    let report = line.take_last_switch(&["-l", "--files-with-matches", "-c", "--count"]);
    let context = line.take_number(&["-C", "--context"])?;
    let before = line.take_number(&["-B", "--before-context"])?;
    let after = line.take_number(&["-A", "--after-context"])?;
    Ok(SearchOptions {
        patterns,
        paths: operands.collect(),
        fixed: line.take_switch(&["-F", "--fixed-strings"]),
        ignore_case: line.take_switch(&["-i", "--ignore-case"]),
        whole_word: line.take_switch(&["-w", "--word-regexp"]),
        globs: line.take_values(&["-g", "--glob", "--include"]),
        file_types: line.take_values(&["-t", "--type"]),
        before: before.or(context).unwrap_or(0),
        after: after.or(context).unwrap_or(0),
        report: match report.as_deref() {
            None => Report::Lines,
            Some("-c" | "--count") => Report::Counts,
            Some(_) => Report::Files,
        },
    })
}

fn print_options(line: CommandLine, options: &QueryOptions) -> CommandLine {
    let sections = Vec::from_iter(options.sections.iter().map(ToString::to_string)).join(",");
    line.values("--section", Some(sections).filter(|it| !it.is_empty()))
        .values("--term", &options.terms)
        .values("--focus", options.focus.iter().flatten())
        .switch("--no-focus", options.focus == Some(Vec::new()))
        .switch("--remote", options.remote == Some(true))
        .switch("--no-remote", options.remote == Some(false))
        .values("--timeout", options.timeout.map(|it| it.as_secs_f64()))
        .values("--max-tokens", options.max_tokens)
        .switch("--explain", options.explain)
        .switch("--all", options.all)
}

fn parse_options(line: &mut CommandLine) -> Result<QueryOptions> {
    let sections = line.take_values(&["--section"]);
    let sections = sections.iter().flat_map(|list| list.split(','));
    let focus = line.take_values(&["--focus"]);
    let has_focus = line.take_switch(&["--no-focus"]) || !focus.is_empty();
    let remote = line.take_last_switch(&["--remote", "--no-remote"]);
    Ok(QueryOptions {
        sections: sections.map(str::parse).collect::<Result<_>>()?,
        terms: line.take_values(&["--term"]),
        focus: has_focus.then_some(focus),
        remote: remote.map(|flag| flag == "--remote"),
        timeout: line.take_number(&["--timeout"])?.map(timeout).transpose()?,
        max_tokens: line.take_number(&["--max-tokens"])?,
        explain: line.take_switch(&["--explain"]),
        all: line.take_switch(&["--all"]),
        cancellation: Cancellation::default(),
    })
}

fn timeout(seconds: f64) -> Result<Duration> {
    let cause = format!("{seconds} is no timeout");
    Duration::try_from_secs_f64(seconds)
        .map_err(|_| Error::invalid(cause, "give seconds, such as 2.5"))
}

/// Prints the `ctx` command that asks the same, quoted for a POSIX shell.
impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.command_line().fmt(f)
    }
}

/// Reads a `ctx` command, such as a hint in an answer. It runs nothing, and passes over the flags
/// that name roots or a session.
impl FromStr for Query {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let remedy = "give one such as: ctx references save --all";
        let not_a_query =
            || Error::invalid("that is not a ctx command that asks a question", remedy);
        let mut line = CommandLine::parse(text).ok_or_else(not_a_query)?;
        let query = Self::from_command_line(&mut line)?.ok_or_else(not_a_query)?;
        line.check_all_taken()?;
        Ok(query)
    }
}

/// Writes the query's command, as a string.
impl Serialize for Query {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Query {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let command = String::deserialize(deserializer)?;
        command.parse().map_err(de::Error::custom)
    }
}
