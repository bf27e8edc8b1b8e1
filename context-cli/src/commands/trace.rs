//! `ctx trace`.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Args;
use context_router::{DiagramFormat, Engine, Query, Result};
use serde::Deserialize;

use super::graph::Format;
use super::question::{Expand, Shape, one_or_many};
use crate::Failure;
use crate::args::Global;

#[derive(Debug, Args, Deserialize)]
pub struct TraceArgs {
    /// A symbol, an event, a topic, METHOD /path, or an action in words. With --list, words to filter by
    #[arg(required_unless_present = "list")]
    #[serde(default, alias = "query", deserialize_with = "one_or_many")]
    start: Vec<String>,
    /// Show what leads to the start, and not what runs after it
    #[arg(long, conflicts_with = "list")]
    #[serde(default)]
    up: bool,
    /// List the endpoints, with those that have no partner
    #[arg(long)]
    #[serde(default)]
    list: bool,
    /// Draw the trace in this language
    #[arg(long, value_name = "LANGUAGE", conflicts_with = "list")]
    #[serde(skip)]
    format: Option<Format>,
    #[command(flatten)]
    #[serde(flatten)]
    shape: Shape,
}

impl TraceArgs {
    pub fn diagram_format(&self) -> Option<DiagramFormat> {
        self.format.map(Format::into)
    }

    pub fn into_query(self, expand: Expand<'_>) -> Result<Query> {
        let start = expand(self.start.join(" "))?;
        self.shape.apply(match (self.list, self.up) {
            (true, _) => Query::endpoints(start),
            (_, true) => Query::trace_up(start),
            _ => Query::trace(start),
        })
    }
}

pub fn draw(
    global: &Global,
    engine: &Engine,
    query: &Query,
    format: DiagramFormat,
) -> Result<ExitCode, Failure> {
    if global.json {
        return Err("a diagram has no JSON form; drop --json or --format".into());
    }
    write!(io::stdout(), "{}", engine.trace_diagram(query, format)?)?;
    Ok(ExitCode::SUCCESS)
}
