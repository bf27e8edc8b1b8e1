//! `ctx setup`: registers the MCP server and the hooks with an agent.

use std::env;
use std::fmt::{self, Display};
use std::process::ExitCode;

use clap::Args;
use context_agent::hosts::Host;
use context_agent::hosts::settings::{self, Registration};
use serde::Serialize;

use super::agent::find_program;
use crate::Failure;
use crate::args::Global;
use crate::commands::output::print;
use crate::hook::HostName;

#[derive(Debug, Args)]
pub struct SetupArgs {
    /// The agent whose settings to change
    host: HostName,
    /// Take ctx out of its settings
    #[arg(long)]
    remove: bool,
    /// Show the changes, and make none
    #[arg(long)]
    dry_run: bool,
    /// In Claude Code, reduce the output of failing commands too, by adding an ending to them
    #[arg(long, conflicts_with = "remove")]
    rewrite_commands: bool,
}

#[derive(Serialize)]
struct Report {
    files: Vec<ChangedFile>,
    /// What the user should know or do now.
    note: &'static str,
}

#[derive(Serialize)]
struct ChangedFile {
    path: String,
    changes: Vec<String>,
}

pub fn run(global: &Global, args: SetupArgs) -> Result<ExitCode, Failure> {
    let host = Host::from(args.host);
    if args.rewrite_commands && host != Host::Claude {
        return Err(
            "Codex's failures are reduced as they are; leave out --rewrite-commands".into(),
        );
    }
    let registration = Registration {
        program: own_path()?,
        rewrites_commands: args.rewrite_commands,
    };
    let edits = settings::plan(host, (!args.remove).then_some(&registration))?;
    if !args.dry_run {
        edits.iter().try_for_each(settings::Edit::write)?;
    }
    let note = match host {
        _ if edits.is_empty() => "Nothing needs to change.",
        _ if args.dry_run => "Nothing was written. Leave out --dry-run to make these changes.",
        _ if args.remove => "ctx is gone from the agent's next session.",
        Host::Claude => "Start a new session of Claude Code to use it.",
        Host::Codex => "Start Codex, and trust the new hooks in /hooks. Until then it skips them.",
    };
    let files = edits.into_iter().map(|edit| ChangedFile {
        path: edit.path.display().to_string(),
        changes: edit.changes,
    });
    let files = files.collect();
    print(global, &Report { files, note })?;
    Ok(ExitCode::SUCCESS)
}

/// An absolute path, since an agent may have another `PATH`. A link on this one is preferred to
/// its target, which an upgrade may move.
fn own_path() -> Result<String, Failure> {
    let own = env::current_exe()?;
    let real = own.canonicalize()?;
    let link = find_program("ctx").filter(|it| it.canonicalize().is_ok_and(|it| it == real));
    let path = link.unwrap_or(own).into_os_string().into_string();
    path.map_err(|path| format!("{path:?} is not Unicode; install ctx in another folder").into())
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for ChangedFile { path, changes } in &self.files {
            writeln!(f, "{path}")?;
            changes.iter().try_for_each(|it| writeln!(f, "  {it}"))?;
        }
        writeln!(f, "{}", self.note)
    }
}
