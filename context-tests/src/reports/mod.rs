//! Reads the reports of test runners and coverage tools.

mod coverage;
mod json;
mod junit;
pub(super) mod names;
mod tap;
pub(super) mod titles;
mod xml;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::Read;
use std::rc::Rc;

use context_core::internal::{Language, Role, decode_text};
use context_core::{Error, Result};

use xml::{Part, Parts};

const MAX_MEBIBYTES: u64 = 256;
/// Test cases, or pairs of a file and a test.
const MAX_ENTRIES: usize = 1_000_000;
/// A longer name is no path, and is ignored.
const MAX_NAME_BYTES: usize = 1024;
const MAX_TRACE_PATHS: usize = 16;

/// What a report says, with files and tests named as it names them.
#[derive(Debug)]
pub(super) enum Report {
    Results(Vec<Outcome>),
    Coverage(Vec<Execution>),
}

/// The result of one test case.
#[derive(Debug)]
pub(super) struct Outcome {
    /// What may identify its file, the surest first.
    pub names: Vec<Rc<str>>,
    pub failed: bool,
    /// The paths in the text of its failure, innermost first.
    pub trace: Vec<Rc<str>>,
}

impl Outcome {
    fn of(names: &[&str], failed: bool) -> Self {
        Self {
            names: names.iter().copied().filter_map(name).collect(),
            failed,
            trace: Vec::new(),
        }
    }

    fn add_trace(&mut self, text: &str) {
        let words = text
            .split([' ', '\n', '\''])
            .filter_map(|word| word.rsplit_once(':'));
        let paths = words
            .map(|(start, _)| start.trim_end_matches(|it: char| it.is_ascii_digit() || it == ':'));
        let paths = paths.filter(|it| Language::of(it).is_some() && Role::of(it) != Role::Vendored);
        let room = MAX_TRACE_PATHS - self.trace.len();
        self.trace.extend(
            paths
                .filter_map(|it| name(it.trim_start_matches('(')))
                .take(room),
        );
    }

    /// The `b` of a case called `a::b` or `b/subtest`, or nothing if its name is a sentence.
    pub fn function(&self) -> &str {
        let name = self.names.last().filter(|name| !name.contains(' '));
        let function = name.and_then(|name| name.split('/').next()?.rsplit("::").next());
        function.unwrap_or_default()
    }
}

/// The lines of one file that ran under one test, or with `None` under a whole run.
#[derive(Debug)]
pub(super) struct Execution {
    pub test: Option<Rc<str>>,
    pub file: Rc<str>,
    /// The folders that `file` may be relative to, if the report gives any.
    pub folders: Rc<[Rc<str>]>,
    pub lines: BTreeSet<u32>,
}

impl Execution {
    fn of(test: Option<Rc<str>>, file: &str) -> Self {
        Self {
            test,
            file: name(file).unwrap_or_default(),
            folders: Rc::default(),
            lines: BTreeSet::new(),
        }
    }
}

/// The text of a report that is within the limit.
pub(super) fn load(source: impl Read) -> Result<String> {
    let (mut bytes, limit) = (Vec::new(), MAX_MEBIBYTES << 20);
    match source.take(limit + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 > limit => Err(too_large(&format!("{MAX_MEBIBYTES} MiB"))),
        Ok(_) => Ok(decode_text(bytes)),
        Err(error) => Err(Error::invalid(
            format!("the report cannot be read: {error}"),
            "give the file that the test runner wrote",
        )),
    }
}

/// Tells the format from the content, and gives its name with the report.
pub(super) fn parse(text: &str) -> Result<(&'static str, Report)> {
    let text = text.trim_start();
    let first_line = text
        .lines()
        .find(|line| !line.starts_with('#') && !line.is_empty());
    let opens_with = |start| first_line.is_some_and(|line| line.starts_with(start));
    if text.starts_with('<') {
        let mut parts = Parts::of(text);
        match parts.next()? {
            Some(Part::Open(root)) if root.is("testsuites") || root.is("testsuite") => {
                return Ok(("JUnit XML", Report::Results(junit::read(root, parts)?)));
            }
            // Only Clover's root has this attribute.
            Some(Part::Open(root))
                if root.is("coverage") && root.attribute("generated").is_some() =>
            {
                return Ok(("Clover", Report::Coverage(coverage::clover(parts)?)));
            }
            Some(Part::Open(root)) if root.is("coverage") => {
                return Ok(("Cobertura", Report::Coverage(coverage::cobertura(parts)?)));
            }
            _ => {}
        }
    } else if text.starts_with('{') {
        if let Some(parsed) = json::parse(text)? {
            return Ok(parsed);
        }
    } else if opens_with("TN:") || opens_with("SF:") {
        return Ok(("LCOV", Report::Coverage(coverage::lcov(text)?)));
    } else if opens_with("mode: ") {
        return Ok(("Go coverage", Report::Coverage(coverage::go(text)?)));
    } else if opens_with("TAP version") {
        return Ok(("TAP", Report::Results(tap::read(text)?)));
    }
    let remedy = match text.starts_with("SQLite format") {
        true => "export it with `coverage json --show-contexts`",
        false => {
            "give JUnit XML, TAP, LCOV, Cobertura, Clover, a Go coverage profile, or the JSON of Jest, Istanbul, `go test` or coverage.py"
        }
    };
    Err(Error::invalid("the report is in no known format", remedy))
}

fn name(text: &str) -> Option<Rc<str>> {
    (1..=MAX_NAME_BYTES)
        .contains(&text.len())
        .then(|| text.into())
}

fn push<T>(entries: &mut Vec<T>, entry: T) -> Result<()> {
    if entries.len() == MAX_ENTRIES {
        return Err(too_large(&format!("{MAX_ENTRIES} entries")));
    }
    entries.push(entry);
    Ok(())
}

fn too_large(limit: &str) -> Error {
    Error::invalid(
        format!("the report is over {limit}"),
        "write one for each package or folder of tests",
    )
}

fn damaged(cause: impl Display) -> Error {
    Error::invalid(format!("the report is damaged: {cause}"), "write it again")
}
