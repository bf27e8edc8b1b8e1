//! Asks one question and prints its bundle.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use context_agent::terminal::expand;
use context_router::{Bundle, Result};

use super::question::Question;
use crate::args::Global;
use crate::{Failure, json};

pub fn run(global: &Global, question: Question) -> Result<ExitCode, Failure> {
    let format = match &question {
        Question::Trace(trace) => trace.diagram_format(),
        _ => None,
    };
    let query = global.apply(question.into_query(&expand)?);
    let engine = global.engine()?;
    if let Some(format) = format {
        return super::trace::draw(global, &engine, &query, format);
    }
    let bundle = match global.session(&engine)? {
        Some(mut session) => session.query(&query)?,
        None => engine.query(&query)?,
    };
    Ok(print(global, &bundle)?)
}

/// Prints a bundle, and gives the exit status that goes with it.
pub fn print(global: &Global, bundle: &Bundle) -> io::Result<ExitCode> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    if global.json {
        json::write_line(&mut out, bundle)?;
    } else {
        write!(out, "{bundle}")?;
    }
    out.flush()?;
    if !global.json {
        write!(io::stderr(), "{}", bundle.stderr_notes())?;
    }
    let is_empty = bundle.evidence().is_empty() && bundle.omissions().is_empty();
    Ok(ExitCode::from(u8::from(is_empty)))
}
