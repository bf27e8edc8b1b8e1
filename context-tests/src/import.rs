//! Adding a report to what has been learned of the tests.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::sync::Arc;

use context_core::internal::{Codebase, Key, Language, Printable, path};
use context_core::{Error, Result};

use crate::reports::names::Names;
use crate::reports::titles::Titles;
use crate::reports::{self, Execution, Outcome, Report};
use crate::{Learned, is_test_file, may_be_test};

/// A run with more changed files than this does not say which of them broke a test.
const MAX_SUSPECTS: usize = 20;
const NAMES_A_SEARCH: usize = 2_000;

/// The report of a test runner or a coverage tool.
#[derive(Debug)]
pub struct ParsedReport {
    /// The name of its format, such as `LCOV`.
    pub format: &'static str,
    hash: u64,
    content: Report,
}

impl ParsedReport {
    /// Reads a report, and tells its format from its content.
    pub fn read(source: impl Read) -> Result<Self> {
        let text = reports::load(source)?;
        let (format, content) = reports::parse(&text)?;
        Ok(Self {
            format,
            hash: Key::of(&text).short(),
            content,
        })
    }
}

/// What was taken from a report.
#[derive(Clone, Copy, Debug, Default)]
pub struct Imported {
    /// The test files whose results or coverage are now known.
    pub test_files: usize,
    /// The source files whose coverage is now known.
    pub source_files: usize,
    /// The entries that name no file of the repository.
    pub unmatched: usize,
}

impl Learned {
    /// Learns from a report. Coverage is all put down to `only_test`, if that is given. A failure is
    /// put down to the files that `changed` gives.
    pub fn import(
        &mut self,
        codebase: &dyn Codebase,
        report: &ParsedReport,
        only_test: Option<&str>,
        changed: impl FnOnce() -> Vec<String>,
    ) -> Result<Imported> {
        let mut import = Import {
            codebase,
            names: Names::new(codebase.snapshot()),
            learned: self,
            summary: Imported::default(),
        };
        match &report.content {
            Report::Results(outcomes) => {
                let mut suspects = changed();
                if suspects.len() > MAX_SUSPECTS {
                    suspects.clear();
                }
                import.results(outcomes, report.hash, &suspects);
            }
            Report::Coverage(executions) => import.coverage(executions, only_test),
        }
        if import.summary.test_files + import.summary.source_files == 0 {
            return Err(import.refusal(report));
        }
        Ok(import.summary)
    }
}

struct Import<'a> {
    codebase: &'a dyn Codebase,
    names: Names<'a>,
    learned: &'a mut Learned,
    summary: Imported,
}

impl Import<'_> {
    /// Why nothing could be taken from a report.
    fn refusal(&self, report: &ParsedReport) -> Error {
        let refuse = |cause: &str, remedy| {
            Error::invalid(format!("this {} report {cause}", report.format), remedy)
        };
        if self.summary.unmatched == 0 {
            return refuse(
                "is of a run in which no test ran",
                "run the tests again, and see that some are found",
            );
        }
        let mut names: Box<dyn Iterator<Item = &str>> = match &report.content {
            Report::Results(outcomes) => {
                Box::new(outcomes.iter().flat_map(|it| &it.names).map(|it| &**it))
            }
            Report::Coverage(executions) => Box::new(executions.iter().map(|it| &*it.file)),
        };
        let mut has_path = false;
        let ambiguous = names.find(|name| {
            has_path |= Language::of(name).is_some();
            self.names.fits_several(name)
        });
        match ambiguous {
            Some(name) => refuse(
                &format!("names {}, which fits several files", Printable(name)),
                "write it with paths from the project's folder, as `pytest --cov=.` does",
            ),
            None if has_path => refuse(
                "names no file of the repository",
                "import it in the repository that it was made in",
            ),
            None => refuse(
                "gives no paths, and the names of its tests fit no single test file here",
                "if it was made in this repository, have the reporter write each test's file",
            ),
        }
    }

    fn results(&mut self, outcomes: &[Outcome], report: u64, suspects: &[String]) {
        let mut placed: Vec<(Option<Arc<str>>, &Outcome)> = Vec::new();
        let mut unplaced = Vec::new();
        let snapshot = self.codebase.snapshot();
        let titles = LazyCell::new(|| Titles::new(snapshot));
        for outcome in outcomes {
            let traced = outcome.trace.iter().filter_map(|it| self.names.file(it));
            let named = outcome.names.iter().find_map(|name| self.names.test(name));
            match named
                .or_else(|| traced.rev().find(|file| may_be_test(file)))
                .or_else(|| titles.file_of(outcome))
            {
                Some(file) => placed.push((Some(file.into()), outcome)),
                None => unplaced.push(outcome),
            }
        }
        placed.extend(self.files_by_function(&unplaced).into_iter().zip(unplaced));
        let mut failed: BTreeMap<&str, bool> = BTreeMap::new();
        for (file, outcome) in &placed {
            match file {
                Some(file) => *failed.entry(file).or_default() |= outcome.failed,
                None => self.summary.unmatched += 1,
            }
        }
        self.summary.test_files = failed.len();
        self.learned
            .record_run(self.codebase, report, &failed, suspects);
    }

    /// The one test file that holds each word. Go and Rust name a test by its function alone.
    fn files_by_function(&self, outcomes: &[&Outcome]) -> Vec<Option<Arc<str>>> {
        let words = Vec::from_iter(BTreeSet::from_iter(outcomes.iter().map(|it| it.function())));
        let mut files: BTreeMap<&str, Vec<Arc<str>>> = BTreeMap::new();
        for words in words.chunks(NAMES_A_SEARCH) {
            for mention in self.codebase.mentions(words) {
                if mention.may_define && is_test_file(self.codebase, &mention.path) {
                    files
                        .entry(words[mention.word])
                        .or_default()
                        .push(mention.path);
                }
            }
        }
        let only_test = |outcome: &&Outcome| {
            let package = outcome
                .names
                .iter()
                .find_map(|name| self.names.go_place(name));
            let is_in_package =
                |file: &&Arc<str>| package.as_ref().is_none_or(|it| path::parent(file) == it);
            let mut files = files.get(outcome.function())?.iter().filter(is_in_package);
            files.next().filter(|_| files.next().is_none()).cloned()
        };
        outcomes.iter().map(only_test).collect()
    }

    fn coverage(&mut self, executions: &[Execution], only_test: Option<&str>) {
        let mut by_file: BTreeMap<&str, BTreeMap<Option<&str>, BTreeSet<u32>>> = BTreeMap::new();
        let mut tests = BTreeSet::new();
        for execution in executions {
            let Some(file) = self.names.file_in(&execution.folders, &execution.file) else {
                self.summary.unmatched += 1;
                continue;
            };
            let test = only_test.or_else(|| self.names.test(execution.test.as_ref()?));
            tests.extend(test);
            by_file
                .entry(file)
                .or_default()
                .entry(test)
                .or_default()
                .extend(&execution.lines);
        }
        (self.summary.test_files, self.summary.source_files) = (tests.len(), by_file.len());
        self.codebase
            .prefetch(&by_file.keys().copied().collect::<Vec<_>>());
        for (file, lines) in by_file {
            self.learned.record_coverage(self.codebase, file, &lines);
        }
    }
}
