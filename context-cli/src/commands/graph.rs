//! `ctx graph`, which can also draw.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use context_router::{DiagramFormat, Query, Result};
use serde::Deserialize;

use super::question::Shape;
use crate::Failure;
use crate::args::Global;

#[derive(Debug, Args, Deserialize)]
pub struct GraphArgs {
    /// A file, a folder, or the name of a package or service [default: the whole repository]
    #[serde(default, alias = "query")]
    path: Option<String>,
    /// Print a whole diagram in this language
    #[arg(long, value_name = "LANGUAGE")]
    #[serde(skip)]
    format: Option<Format>,
    #[command(flatten)]
    #[serde(flatten)]
    shape: Shape,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Format {
    Mermaid,
    Dot,
}

impl From<Format> for DiagramFormat {
    fn from(format: Format) -> Self {
        match format {
            Format::Mermaid => Self::Mermaid,
            Format::Dot => Self::Dot,
        }
    }
}

impl GraphArgs {
    pub fn into_query(self) -> Result<Query> {
        self.shape
            .apply(Query::graph(self.path.unwrap_or_default()))
    }

    pub fn wants_diagram(&self) -> bool {
        self.format.is_some()
    }
}

pub fn draw(global: &Global, arguments: &GraphArgs) -> Result<ExitCode, Failure> {
    if global.json {
        return Err("a diagram has no JSON form; drop --json or --format".into());
    }
    let format = arguments.format.unwrap_or(Format::Mermaid).into();
    let target = arguments.path.as_deref().unwrap_or_default();
    write!(
        io::stdout(),
        "{}",
        global.engine()?.diagram(target, format)?
    )?;
    Ok(ExitCode::SUCCESS)
}
