//! `ctx reduce` and `ctx recall`.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::process::ExitCode;

use clap::Args;
use context_agent::terminal::expand;
use context_router::{Capture, Engine, Exit, Recall, Reduction, Session};
use serde::{Deserialize, Deserializer, Serialize, de};

use super::question::one_or_many;
use crate::args::Global;
use crate::{Failure, json};

#[derive(Debug, Args)]
pub struct ReduceArgs {
    /// The command that printed the output; it is not run
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    command: String,
    /// Its exit status
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    exit_code: i32,
}

#[derive(Debug, Default, Args, Deserialize)]
#[serde(default)]
pub struct RecallArgs {
    /// Words to look for, in any order and case
    #[arg(required_unless_present_any = ["run", "lines"])]
    #[serde(deserialize_with = "one_or_many")]
    query: Vec<String>,
    /// Take the query as a regular expression
    #[arg(short = 'E', long)]
    regex: bool,
    /// Look only in this run
    #[arg(long, value_name = "N")]
    run: Option<u64>,
    /// Look only at these lines of the newest run, or of --run: A-B, A- or A
    #[arg(long, value_name = "A-B", value_parser = Recall::parse_lines)]
    #[serde(deserialize_with = "deserialize_lines")]
    lines: Option<RangeInclusive<u64>>,
}

impl RecallArgs {
    pub fn into_recall(self, max_tokens: Option<usize>) -> Recall {
        let query = self.query.join(" ");
        let mut recall = if self.regex {
            Recall::regex(query)
        } else {
            Recall::words(query)
        };
        if let Some(run) = self.run {
            recall = recall.with_run(run);
        }
        if let Some(lines) = self.lines {
            recall = recall.with_lines(lines);
        }
        if let Some(max_tokens) = max_tokens {
            recall = recall.with_max_tokens(max_tokens);
        }
        recall
    }
}

pub fn reduce(global: &Global, args: ReduceArgs) -> Result<ExitCode, Failure> {
    let engine = global.engine()?;
    let mut session = global.session(&engine)?;
    let mut capture = capture(&engine, session.as_mut(), &args.command);
    io::copy(&mut io::stdin().lock(), &mut capture)?;
    let reduction = capture.finish(Exit::Code(args.exit_code));
    print_reduction(global, &reduction, reduction.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

pub fn recall(global: &Global, mut args: RecallArgs) -> Result<ExitCode, Failure> {
    args.query = vec![expand(args.query.join(" "))?];
    let recall = args.into_recall(global.max_tokens);
    let engine = global.engine()?;
    let found = match global.session(&engine)? {
        Some(mut session) => session.recall(&recall)?,
        None => engine.recall(&recall)?,
    };
    print(global, &found)?;
    Ok(ExitCode::from(u8::from(found.matches() == 0)))
}

/// Starts on a command's output, in the session if there is one.
pub fn capture<'a>(
    engine: &'a Engine,
    session: Option<&'a mut Session>,
    command: &str,
) -> Capture<'a> {
    match session {
        Some(session) => session.capture(command),
        None => engine.capture(command),
    }
}

/// Prints a reduction. `unseen` is what has not been echoed of its text.
pub fn print_reduction(global: &Global, reduction: &Reduction, unseen: &[u8]) -> io::Result<()> {
    if global.json {
        return print(global, reduction);
    }
    write_out(unseen)?;
    match reduction.warning() {
        Some(warning) => writeln!(io::stderr(), "ctx: {warning}"),
        None => Ok(()),
    }
}

/// Prints a value as text or, with `--json`, as one line of JSON.
pub fn print(global: &Global, value: &(impl Display + Serialize)) -> io::Result<()> {
    match global.json {
        true => print_json(value),
        false => write_out(value.to_string().as_bytes()),
    }
}

pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    json::write_line(io::stdout().lock(), value)
}

pub fn write_out(bytes: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes)?;
    out.flush()
}

fn deserialize_lines<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<Option<RangeInclusive<u64>>, D::Error> {
    let text = Option::<String>::deserialize(input)?.filter(|text| !text.is_empty());
    let lines = text.as_deref().map(Recall::parse_lines).transpose();
    lines.map_err(de::Error::custom)
}
