//! `ctx import`: learns from the reports of a test run.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use crate::Failure;
use crate::args::Global;

#[derive(Debug, Args)]
pub struct ImportArgs {
    /// Results or coverage, as Jest, Vitest, Node.js, pytest or Go write them; any JUnit XML or LCOV
    #[arg(value_name = "REPORT", required = true)]
    reports: Vec<PathBuf>,
    /// The one test file whose coverage this is
    #[arg(long, value_name = "PATH")]
    test: Option<String>,
}

pub fn run(global: &Global, arguments: &ImportArgs) -> Result<ExitCode, Failure> {
    let engine = global.engine()?;
    for report in &arguments.reports {
        let name = report.display();
        let source =
            open(report).map_err(|error| format!("cannot read {name}: {error}; check the path"))?;
        let summary = engine
            .import_test_report(source, arguments.test.as_deref())
            .map_err(|error| format!("{name}: {error}"))?;
        if !summary.is_on_disk() {
            let remedy = "set CTX_CACHE_DIR to a writable folder with room";
            return Err(format!("{name}: the cache cannot be written; {remedy}").into());
        }
        match global.json {
            true => writeln!(io::stdout(), "{}", serde_json::to_string(&summary)?)?,
            false => writeln!(io::stdout(), "{summary}")?,
        }
    }
    if !global.json {
        let note = "Kept in the cache. Import again if that is cleared.";
        writeln!(io::stdout(), "{note}")?;
    }
    Ok(ExitCode::SUCCESS)
}

fn open(report: &Path) -> io::Result<Box<dyn Read>> {
    Ok(match report == "-" {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(report)?),
    })
}
