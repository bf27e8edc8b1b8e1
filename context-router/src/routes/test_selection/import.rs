//! Importing a report into what the engine has learned of the tests.

use std::fmt;
use std::io::Read;

use context_core::Result;
use context_core::internal::git::Git;
use context_core::internal::{QueryOptions, Role};
use context_tests::ParsedReport;
use serde::Serialize;

use crate::Engine;
use crate::query_context::QueryContext;
use crate::wording::counted;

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
    /// Learns from a report, for [`Query::tests`](crate::Query::tests): JUnit XML, TAP, LCOV,
    /// Cobertura, Clover, a Go coverage profile, or the JSON of Jest, Istanbul, `go test` or
    /// coverage.py. The limit is 256 MiB. Imports at the same time wait for each other.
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
        let report = ParsedReport::read(report)?;
        let options = QueryOptions::default();
        let cx = self.begin(&options)?;
        let snapshot = &cx.snapshot;
        let file = |written| {
            self.origin
                .file(snapshot, written)
                .ok_or_else(|| crate::paths::no_such_file(&cx, written))
        };
        let test = test.map(file).transpose()?;
        cx.cache().exclusively(|| {
            let mut learned = super::learned(&cx);
            let imported = learned.import(&cx, &report, test.as_deref(), || tested_changes(&cx))?;
            Ok(ImportedReport {
                format: report.format,
                test_files: imported.test_files,
                source_files: imported.source_files,
                unmatched: imported.unmatched,
                is_on_disk: learned.save(cx.cache(), cx.roots().root())?,
            })
        })
    }
}

/// The files whose change a run tested: the uncommitted ones, or else those of the last commit.
fn tested_changes(cx: &QueryContext<'_>) -> Vec<String> {
    let is_source =
        |file: &String| context_syntax::supports(file) && Role::of(file) == Role::Source;
    let mut files = cx.roots().uncommitted(&cx.snapshot);
    if !files.iter().any(is_source) {
        files = cx
            .roots()
            .changed_between("HEAD^", "HEAD")
            .unwrap_or_default();
    }
    files.retain(is_source);
    files
}
