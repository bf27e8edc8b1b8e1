//! `ctx tools`, and the flag that picks tools.

use std::process::ExitCode;

use clap::Args;
use context_router::Result;
use context_router::tools::Toolset;

use super::output::print_json;
use crate::Failure;

#[derive(Debug, Args)]
pub struct Selection {
    /// Offer only these tools, such as context,read,recall, or the set named lean
    #[arg(long, env = "CTX_TOOLS", value_name = "NAME", value_delimiter = ',')]
    tools: Vec<String>,
}

impl Selection {
    pub fn toolset(&self) -> Result<Toolset> {
        Toolset::select(&self.tools)
    }
}

pub fn print(selection: &Selection) -> Result<ExitCode, Failure> {
    print_json(&selection.toolset()?)?;
    Ok(ExitCode::SUCCESS)
}
