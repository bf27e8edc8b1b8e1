//! `ctx`: the context engine on the command line.

mod args;
mod commands;
mod hook;
mod json;
mod mcp;
mod serve;
mod setup;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use args::{Cli, Command};
use commands::question::Question;

/// It replaces `malloc` too, on which the parsers spend much of their time.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Any reason for exit status 2. Its message names the cause and the remedy.
type Failure = Box<dyn std::error::Error>;

fn main() -> ExitCode {
    let Cli { global, command } = Cli::parse();
    let outcome = match command {
        Command::Import(import) => commands::import::run(&global, &import),
        Command::Question(question) => match *question {
            Question::Graph(graph) if graph.wants_diagram() => {
                commands::graph::draw(&global, &graph)
            }
            question => commands::answer::run(&global, question),
        },
        Command::Run(args) => commands::run::run(&global, args),
        Command::Reduce(args) => commands::output::reduce(&global, args),
        Command::Recall(args) => commands::output::recall(&global, args),
        Command::Embeddings(command) => commands::embeddings::run(&global, command),
        Command::Index => commands::index::run(&global),
        Command::Session(command) => commands::session::run(&global, command),
        Command::Corpus(command) => commands::corpus::run(&global, command),
        Command::Serve => serve::run(&global),
        Command::Mcp(selection) => mcp::run(global, &selection),
        Command::Tools(selection) => commands::tools::print(&selection),
        Command::Setup(args) => setup::register::run(&global, args),
        Command::Hook(args) => Ok(hook::run(global, args)),
        Command::Doctor(args) => setup::doctor(&global, args),
        Command::Dev(args) => setup::dev(&global, args),
        Command::Completions { shell } => setup::completions(shell),
    };
    outcome.unwrap_or_else(report)
}

fn report(failure: Failure) -> ExitCode {
    // A reader such as `head` that has seen enough is no error.
    let io_error = failure.downcast_ref::<io::Error>();
    if io_error.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    // The message may quote a repository's text, which must not drive the terminal.
    let message = failure
        .to_string()
        .replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
    let _ = writeln!(io::stderr(), "ctx: {message}");
    ExitCode::from(2)
}
