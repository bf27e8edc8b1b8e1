//! `ctx corpus`: keeps a remote corpus up to date.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::Subcommand;
use context_router::{Push, PushReport};
use serde_json::{Value, json};

use crate::Failure;
use crate::args::Global;

const MAX_FILES_NAMED: usize = 5;

#[derive(Debug, Subcommand)]
pub enum CorpusCommand {
    /// Send the checked-out commit to OpenSearch. Safe to interrupt and repeat
    Push {
        /// The corpus, by its name in corpora.toml [default: the first]
        #[arg(long, value_name = "NAME")]
        corpus: Option<String>,
        /// The repository's name there [default: the path of its origin's URL, or its folder]
        #[arg(long)]
        name: Option<String>,
    },
}

pub fn run(global: &Global, command: CorpusCommand) -> Result<ExitCode, Failure> {
    let CorpusCommand::Push { corpus, name } = command;
    let push = corpus.into_iter().fold(Push::new(), Push::with_corpus);
    let push = name.into_iter().fold(push, Push::with_repository);
    let is_watched = io::stderr().is_terminal();
    let report = global.engine()?.push(&push, |done, total| {
        // A terminal gets one line that changes, and the log of a job a line for each batch.
        let end = if is_watched && done < total {
            '\r'
        } else {
            '\n'
        };
        let _ = write!(io::stderr(), "Pushed {done} of {total} changes{end}");
    })?;
    match global.json {
        true => crate::json::write_line(io::stdout(), &as_json(&report))?,
        false => writeln!(io::stdout(), "{}", as_text(&report))?,
    }
    Ok(ExitCode::SUCCESS)
}

fn as_json(report: &PushReport) -> Value {
    json!({
        "version": 1,
        "repository": report.repository(),
        "commit": report.commit(),
        "sent": report.sent(),
        "removed": report.removed(),
        "without_text": report.without_text(),
    })
}

fn as_text(report: &PushReport) -> String {
    let mut text = format!(
        "The corpus holds {} at {}: {} sent, {} removed.",
        report.repository(),
        report.commit(),
        report.sent(),
        report.removed()
    );
    let without_text = report.without_text();
    if !without_text.is_empty() {
        let (count, first) = (
            without_text.len(),
            &without_text[..without_text.len().min(MAX_FILES_NAMED)],
        );
        text += &format!(
            "\nWithout their text, being over 1 MiB or not in this clone: {count}, such as {first:?}"
        );
    }
    text
}
