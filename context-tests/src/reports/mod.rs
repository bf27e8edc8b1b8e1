//! Reads the reports of test runners and coverage tools.

mod coverage;
mod junit;
pub(super) mod names;
mod xml;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::Read;
use std::rc::Rc;

use context_core::internal::decode_text;
use context_core::{Error, Result};

use xml::{Part, Parts};

const MAX_MEBIBYTES: u64 = 256;
/// Test cases, or pairs of a file and a test.
const MAX_ENTRIES: usize = 1_000_000;
/// A longer name is no path, and is ignored.
const MAX_NAME_BYTES: usize = 1024;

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
}

impl Outcome {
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
    pub lines: BTreeSet<u32>,
}

impl Execution {
    fn of(test: Option<Rc<str>>, file: &str) -> Self {
        Self {
            test,
            file: name(file).unwrap_or_default(),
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
    if text.starts_with('<') {
        let mut parts = Parts::of(text);
        match parts.next()? {
            Some(Part::Open(root)) if root.is("testsuites") || root.is("testsuite") => {
                return Ok(("JUnit XML", Report::Results(junit::read(root, parts)?)));
            }
            // Clover's root has the same name.
            Some(Part::Open(root))
                if root.is("coverage") && root.attribute("generated").is_none() =>
            {
                return Ok(("Cobertura", Report::Coverage(coverage::cobertura(parts)?)));
            }
            _ => {}
        }
    } else if text.starts_with('{') {
        let executions = coverage::coverage_py(text)?;
        return Ok(("coverage.py", Report::Coverage(executions)));
    } else if text.starts_with("TN:") || text.starts_with("SF:") {
        return Ok(("LCOV", Report::Coverage(coverage::lcov(text)?)));
    }
    let remedy = match text.starts_with("SQLite format") {
        true => "export it with `coverage json --show-contexts`",
        false => "give JUnit XML, LCOV, Cobertura XML or the JSON of coverage.py",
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
