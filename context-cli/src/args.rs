//! The commands, and the flags that all of them take.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use context_router::{Engine, EngineBuilder, Query, Session};

use crate::Failure;
use crate::commands::corpus::CorpusCommand;
use crate::commands::embeddings::{self, EmbeddingsCommand};
use crate::commands::import::ImportArgs;
use crate::commands::output::{RecallArgs, ReduceArgs};
use crate::commands::question::Question;
use crate::commands::run::RunArgs;
use crate::commands::session::SessionCommand;
use crate::commands::tools::Selection;
use crate::hook::HookArgs;
use crate::setup::register::SetupArgs;
use crate::setup::{DevArgs, DoctorArgs};

const AFTER_HELP: &str = "\
Examples:
  ctx brief 'Let users pause a subscription' --term paused
  ctx ask UserService.updateEmail
  ctx ask 'who calls updateEmail'
  ctx search -i 'retry.*limit' src
  ctx read src/user.py:40-80 UserService.updateEmail
  ctx run -- npm test

A text argument of - is read from standard input.
Exit status: 0 answered, 1 nothing found, 2 error.";

/// The smallest evidence that answers a question about a repository.
#[derive(Debug, Parser)]
#[command(name = "ctx", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    #[command(flatten)]
    Question(Box<Question>),
    /// Learn from test results or coverage, to choose tests better
    Import(ImportArgs),
    /// Run a command, store its output, and print the facts in it
    Run(RunArgs),
    /// The same as run, for output given on standard input
    Reduce(ReduceArgs),
    /// Search stored output, newest first
    Recall(RecallArgs),
    /// Count, restore and hand off the work of a session
    #[command(subcommand)]
    Session(SessionCommand),
    /// Build the text index now; it makes a large tree faster to search, and is never required
    Index,
    /// Set up retrieval by meaning, which is optional
    #[command(subcommand)]
    Embeddings(EmbeddingsCommand),
    /// Keep a remote corpus up to date
    #[command(subcommand)]
    Corpus(CorpusCommand),
    /// Answer JSON-RPC requests, one a line, on standard input and output
    Serve,
    /// Serve the tools to an MCP client, on standard input and output
    Mcp(Selection),
    /// Print the tools' schemas and instructions as JSON, for a harness to declare
    Tools(Selection),
    /// Register the MCP server and the hooks with Claude Code or Codex
    Setup(SetupArgs),
    /// Answer one hook event of Claude Code or Codex, given on standard input
    Hook(HookArgs),
    /// Check the set-up, and say how to mend what is missing
    Doctor(DoctorArgs),
    /// Check the set-up, refresh the index, and start the agent with the extension and the skills
    Dev(DevArgs),
    /// Print the completion script for a shell
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// A folder of the repository; repeat it to span several [default: the current folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub root: Vec<PathBuf>,
    /// Span the roots that workspaces.toml lists under this name
    #[arg(long, global = true, value_name = "NAME", conflicts_with = "root")]
    pub workspace: Option<String>,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Count the call in this session, and leave out what its model still has
    #[arg(long, global = true, env = "CTX_SESSION", value_name = "ID")]
    session: Option<String>,
    /// In a session, give the whole answer even if the model should still have it
    #[arg(long, global = true)]
    again: bool,
    /// The budget of an answer [default: 1000 to 7000, by command]
    #[arg(long, global = true, value_name = "N")]
    pub max_tokens: Option<usize>,
    /// Show the route, its steps and the reasons for the ranking
    #[arg(long, global = true)]
    pub explain: bool,
}

impl Global {
    /// Gives a query the options that are global flags.
    pub fn apply(&self, query: Query) -> Query {
        let query = query.with_explain(self.explain);
        match self.max_tokens {
            Some(max_tokens) => query.with_max_tokens(max_tokens),
            None => query,
        }
    }

    /// An engine for a command that asks once and exits.
    pub fn engine(&self) -> Result<Engine, Failure> {
        self.open(Engine::builder().long_lived(false))
    }

    /// The session's name. An empty one, as from `CTX_SESSION=`, is none.
    pub fn session_id(&self) -> Option<&str> {
        self.session.as_deref().filter(|id| !id.is_empty())
    }

    /// The session that the flags name, if any.
    pub fn session(&self, engine: &Engine) -> Result<Option<Session>, Failure> {
        let Some(id) = self.session_id() else {
            return Ok(None);
        };
        let mut session = engine.session(id)?;
        session.always_resend(self.again);
        Ok(Some(session))
    }

    /// Opens the root with the global flags applied.
    pub fn open(&self, mut builder: EngineBuilder) -> Result<Engine, Failure> {
        if let Some(max_tokens) = self.max_tokens {
            builder = builder.max_tokens(max_tokens);
        }
        let builder = embeddings::configure(builder)?.package_caches(reads_package_caches()?);
        Ok(match (&self.workspace, self.root.as_slice()) {
            (Some(name), _) => builder.open_workspace(name)?,
            (None, []) => builder.open(".")?,
            (None, roots) => builder.open_all(roots)?,
        })
    }
}

/// Whether dependencies may be read from the user's package caches, as they are unless turned off.
fn reads_package_caches() -> Result<bool, Failure> {
    let value = std::env::var_os("CTX_PACKAGE_CACHES").unwrap_or_default();
    match value.to_str() {
        Some("" | "on") => Ok(true),
        Some("off") => Ok(false),
        _ => Err(format!("CTX_PACKAGE_CACHES is {value:?}; set it to on or off").into()),
    }
}

#[cfg(test)]
mod round_trip;
