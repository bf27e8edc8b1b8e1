//! Asks one question and prints its bundle.

use std::io::{self, BufWriter, Read, Write};
use std::process::ExitCode;

use context_router::internal::decode_text;
use context_router::{Bundle, Error, Result};

use super::question::Question;
use crate::args::Global;
use crate::{Failure, json};

/// The most that the engine accepts. Reading stops past it, so memory stays bounded.
const MAX_INPUT_BYTES: u64 = 1 << 20;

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

/// The argument itself or, for `-`, standard input.
pub fn expand(argument: String) -> Result<String> {
    if argument != "-" {
        return Ok(argument);
    }
    let mut bytes = Vec::new();
    let read = io::stdin()
        .lock()
        .take(MAX_INPUT_BYTES + 1)
        .read_to_end(&mut bytes);
    read.map_err(|source| Error::Io {
        path: "standard input".to_owned(),
        source,
    })?;
    if bytes.len() as u64 > MAX_INPUT_BYTES {
        return Err(Error::invalid(
            format!("standard input is over {} MiB", MAX_INPUT_BYTES >> 20),
            "keep the part that matters",
        ));
    }
    let text = decode_text(bytes);
    Ok(text.trim_end_matches(['\r', '\n']).to_owned())
}
