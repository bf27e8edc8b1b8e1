//! Importing a report into what the engine has learned of the tests.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::Read;
use std::sync::Arc;

use context_core::internal::{Codebase, Key, QueryOptions, Role};
use context_core::{Error, Result};
use context_tests::is_test_file;
use serde::Serialize;

use super::diff::file_names;
use super::learned::Learned;
use super::reports::names::Names;
use super::reports::{self, Execution, Outcome, Report};
use crate::Engine;
use crate::query_context::QueryContext;
use crate::wording::counted;

/// A run with more changed files than this does not say which of them broke a test.
const MAX_SUSPECTS: usize = 20;
const MAX_SEARCHED_NAMES: usize = 2_000;

/// What [`Engine::import_test_report`] took from a report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ImportedReport {
    format: &'static str,
    test_files: usize,
    source_files: usize,
    unmatched: usize,
    is_on_disk: bool,
}

impl ImportedReport {
    /// The test files whose results or coverage are now known.
    pub fn test_files(&self) -> usize {
        self.test_files
    }

    /// The source files whose coverage is now known.
    pub fn source_files(&self) -> usize {
        self.source_files
    }

    /// The entries that name no file of the repository.
    pub fn unmatched(&self) -> usize {
        self.unmatched
    }

    /// False if the cache is in memory or cannot be written, so that what was learned ends with
    /// this process.
    pub fn is_on_disk(&self) -> bool {
        self.is_on_disk
    }
}

impl fmt::Display for ImportedReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tests = counted(self.test_files, "test file", "test files");
        let sources = counted(self.source_files, "source file", "source files");
        match (self.source_files, self.test_files) {
            (0, _) => write!(f, "{}: results of {tests}.", self.format)?,
            (_, 0) => write!(
                f,
                "{}: coverage of {sources}, by no test in particular.",
                self.format
            )?,
            _ => write!(f, "{}: coverage of {sources} by {tests}.", self.format)?,
        }
        match self.unmatched {
            0 => Ok(()),
            count => write!(
                f,
                " {} no file here.",
                counted(count, "entry names", "entries name")
            ),
        }
    }
}

impl Engine {
    /// Learns from a report, for [`Query::tests`](crate::Query::tests): JUnit XML, LCOV,
    /// Cobertura XML, or the JSON of coverage.py with its per-test contexts. The limit is 256 MiB.
    ///
    /// The report should describe the files as they are now. If it is the coverage of a single
    /// test file, name that as `test`.
    ///
    /// What is learned counts for less as the files change. It is kept in the engine's cache, which
    /// forgets it when cleared or full, so keep the report.
    pub fn import_test_report(
        &self,
        report: impl Read,
        test: Option<&str>,
    ) -> Result<ImportedReport> {
        let report = reports::load(report)?;
        let (format, content) = reports::parse(&report)?;
        let options = QueryOptions::default();
        let cx = self.begin(&options)?;
        let snapshot = &cx.snapshot;
        let file = |written| {
            self.origin
                .file(snapshot, written)
                .ok_or_else(|| crate::paths::no_such_file(&cx, written))
        };
        let test = test.map(file).transpose()?;
        let mut import = Import {
            cx: &cx,
            names: Names::new(snapshot),
            learned: Learned::load(&cx),
            summary: ImportedReport {
                format,
                test_files: 0,
                source_files: 0,
                unmatched: 0,
                is_on_disk: false,
            },
        };
        match content {
            Report::Results(outcomes) => import.results(&outcomes, Key::of(&report).short()),
            Report::Coverage(executions) => import.coverage(&executions, test.as_deref()),
        }
        if import.summary.test_files + import.summary.source_files == 0 {
            let cause = format!("this {format} report names no file of the repository");
            return Err(Error::invalid(
                cause,
                "import it in the repository that it was made in",
            ));
        }
        import.summary.is_on_disk = import.learned.save(&cx)?;
        Ok(import.summary)
    }
}

struct Import<'a> {
    cx: &'a QueryContext<'a>,
    names: Names<'a>,
    learned: Learned,
    summary: ImportedReport,
}

impl Import<'_> {
    fn results(&mut self, outcomes: &[Outcome], report: u64) {
        let mut placed: Vec<(Option<Arc<str>>, &Outcome)> = Vec::new();
        let mut unplaced = Vec::new();
        for outcome in outcomes {
            match outcome.names.iter().find_map(|name| self.names.test(name)) {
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
        let suspects = self.suspects();
        self.learned.record_run(self.cx, report, &failed, &suspects);
    }

    /// The one test file that holds each word. Go and Rust name a test by its function alone.
    fn files_by_function(&self, outcomes: &[&Outcome]) -> Vec<Option<Arc<str>>> {
        let words: Vec<&str> = outcomes.iter().map(|outcome| outcome.function()).collect();
        let mut files = vec![Vec::new(); words.len()];
        let searched = &words[..words.len().min(MAX_SEARCHED_NAMES)];
        for mention in self
            .cx
            .mentions(searched)
            .into_iter()
            .filter(|one| one.may_define)
        {
            files[mention.word].push(mention.path);
        }
        let only_test = |mut files: Vec<Arc<str>>| {
            files.retain(|file| is_test_file(self.cx, file));
            files.pop().filter(|_| files.is_empty())
        };
        files.into_iter().map(only_test).collect()
    }

    /// The files whose change the run tested: the uncommitted ones, or else those of the last commit.
    fn suspects(&self) -> Vec<String> {
        let roots = &self.cx.roots();
        let is_source =
            |file: &String| context_syntax::supports(file) && Role::of(file) == Role::Source;
        let mut files: Vec<String> = roots
            .uncommitted(&self.cx.snapshot)
            .into_iter()
            .filter(is_source)
            .collect();
        if files.is_empty() {
            let output = roots
                .git(&["diff", "--name-only", "-z", "HEAD^", "HEAD", "--"])
                .unwrap_or_default();
            files = file_names(&output).filter(is_source).collect();
        }
        if files.len() > MAX_SUSPECTS {
            Vec::new()
        } else {
            files
        }
    }

    fn coverage(&mut self, executions: &[Execution], only_test: Option<&str>) {
        let mut by_file: BTreeMap<&str, BTreeMap<Option<&str>, BTreeSet<u32>>> = BTreeMap::new();
        let mut tests = BTreeSet::new();
        for execution in executions {
            let Some(file) = self.names.file(&execution.file) else {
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
        self.cx
            .prefetch(&by_file.keys().copied().collect::<Vec<_>>());
        for (file, lines) in by_file {
            self.learned.record_coverage(self.cx, file, &lines);
        }
    }
}
