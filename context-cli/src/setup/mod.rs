//! The commands that make the set-up, check it, and start an agent in it.

mod agent;
mod checks;
mod package;
pub mod register;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::{Command, ExitCode};
use std::{env, iter};

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use context_router::{Cancellation, Engine, Error};

use crate::Failure;
use crate::args::{Cli, Global};
use crate::commands::output::print;
use agent::Agent;
use checks::Report;

#[derive(Debug, Args)]
pub struct DoctorArgs {
    /// The agent to check for [default: omp if it is installed, or else pi]
    #[arg(long, env = "CTX_AGENT")]
    agent: Option<Agent>,
}

#[derive(Debug, Args)]
pub struct DevArgs {
    /// The agent to start [default: omp if it is installed, or else pi]
    #[arg(long, env = "CTX_AGENT")]
    agent: Option<Agent>,
    /// Passed on to the agent. Put -- before a flag that ctx also has
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

pub fn doctor(global: &Global, args: DoctorArgs) -> Result<ExitCode, Failure> {
    let report = Report::of(&engine(global)?, Agent::choose(args.agent))?;
    print(global, &report)?;
    Ok(ExitCode::from(u8::from(!report.is_ready())))
}

pub fn dev(global: &Global, args: DevArgs) -> Result<ExitCode, Failure> {
    let agent = Agent::choose(args.agent);
    let report = refresh_and_check(global, agent)?;
    // Standard output is the agent's.
    write!(io::stderr(), "{report}")?;
    let (Some(program), true) = (agent.program(), report.is_ready()) else {
        return Err("the agent cannot start; follow the remedies marked ✗ above".into());
    };
    let mut command = Command::new(program);
    if agent.installed_package().is_none()
        && let Some(package) = package::bundled()
    {
        command.arg("--extension").arg(package);
    }
    command.args(args.arguments).env("PATH", path_with_ctx()?);
    if let Some(root) = global.root.first() {
        command.current_dir(root);
    }
    become_agent(command).map_err(|error| {
        format!("cannot start {agent}: {error}; reinstall it, then run ctx doctor").into()
    })
}

pub fn completions(shell: Shell) -> Result<ExitCode, Failure> {
    // The generator panics on a write error, such as a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "ctx", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

/// An engine that knows the language servers, as the agent's will. Nothing here starts one.
fn engine(global: &Global) -> Result<Engine, Failure> {
    let has_servers = env::var_os("CTX_LSP").is_none_or(|value| value != "off");
    global.open(
        Engine::builder()
            .long_lived(false)
            .language_servers(has_servers),
    )
}

fn refresh_and_check(global: &Global, agent: Agent) -> Result<Report, Failure> {
    let engine = engine(global)?;
    match engine.build_index(&Cancellation::new(), |_, _| {}) {
        // The user has turned the index off.
        Ok(_) | Err(Error::InvalidInput { .. }) => {}
        Err(error) => writeln!(io::stderr(), "ctx: the index was not refreshed: {error}")?,
    }
    Report::of(&engine, agent)
}

/// The extension runs the first `ctx` on `PATH`, which should be this one.
fn path_with_ctx() -> Result<OsString, Failure> {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let own = env::current_exe()?.canonicalize()?;
    let first = agent::find_program("ctx").and_then(|path| path.canonicalize().ok());
    if first.as_ref() == Some(&own) {
        return Ok(inherited);
    }
    let folders = iter::once(own.with_file_name("")).chain(env::split_paths(&inherited));
    Ok(env::join_paths(folders)?)
}

/// Replaces this process, so that signals and the exit status are the agent's own.
#[cfg(unix)]
fn become_agent(mut command: Command) -> io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(&mut command))
}

#[cfg(not(unix))]
fn become_agent(mut command: Command) -> io::Result<ExitCode> {
    let code = command.status()?.code().and_then(|it| it.try_into().ok());
    Ok(ExitCode::from(code.unwrap_or(1_u8)))
}
