//! `ctx hook`: answers one event of another agent. Whatever goes wrong, the agent goes on.

use std::io::{self, Read, Write};
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::{Duration, UNIX_EPOCH};
use std::{env, thread};

use clap::{Args, ValueEnum};
use context_agent::hosts::{self, Event, Happening, Host, Output, Reply, ShellResult};
use context_router::session::RESTORED_TOKENS;
use context_router::tools::ToolCall;
use context_router::{Engine, EngineBuilder, Exit, Status};
use serde_json::Value;

use crate::Failure;
use crate::args::Global;
use crate::commands::output::print_json;
use crate::commands::session::begin;

/// The user is waiting. A brief that misses this has still warmed the cache for the model.
const BRIEF_TIMEOUT: Duration = Duration::from_secs(5);
const DEADLINE: Duration = Duration::from_secs(10);
const MAX_EVENT_BYTES: u64 = 64 << 20;

const BRIEF_TOKENS: usize = 6_000;
const BYTES_PER_TOKEN: usize = 4;
/// Left for a heading, and for the notes that a session may add.
const SPARE_BYTES: usize = 500;
const CUT_NOTE: &str = "The agent kept only the start and the end of this output. \
    For all of its facts, run the command again after: ctx run --\n";

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum HostName {
    /// Claude Code
    Claude,
    /// Codex
    Codex,
}

impl From<HostName> for Host {
    fn from(name: HostName) -> Self {
        match name {
            HostName::Claude => Self::Claude,
            HostName::Codex => Self::Codex,
        }
    }
}

#[derive(Debug, Args)]
pub struct HookArgs {
    /// The agent that sent the event
    host: HostName,
}

/// Always succeeds: a host takes status 2 for a refusal of what the user or the model asked.
pub fn run(global: Global, args: HookArgs) -> ExitCode {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let answer = answer(global, args.host.into());
        sender.send(answer.map_err(|failure| failure.to_string()))
    });
    let outcome = receiver.recv_timeout(DEADLINE);
    let _ = match outcome.unwrap_or_else(|error| Err(error.to_string())) {
        Ok(Some(reply)) => print_json(&reply),
        Ok(None) => Ok(()),
        Err(cause) => writeln!(io::stderr(), "ctx: the hook did nothing: {cause:?}"),
    };
    ExitCode::SUCCESS
}

fn answer(mut global: Global, host: Host) -> Result<Option<Value>, Failure> {
    let event: Event = serde_json::from_reader(io::stdin().lock().take(MAX_EVENT_BYTES))?;
    let Some(happening) = event.happening(host) else {
        return Ok(None);
    };
    if global.root.is_empty() {
        global.root.push(event.cwd.clone());
    }
    let hook = Hook {
        global: &global,
        host,
        session: global.session_id().unwrap_or(&event.session_id),
    };
    Ok(hook.act(happening)?.map(|reply| host.reply(&event, reply)))
}

struct Hook<'a> {
    global: &'a Global,
    host: Host,
    session: &'a str,
}

impl Hook<'_> {
    fn act(&self, happening: Happening<'_>) -> Result<Option<Reply>, Failure> {
        match happening {
            Happening::Prompt(prompt) => self.brief(prompt),
            Happening::Compacted => self.restore(),
            Happening::Rewritable(command) => Ok(Some(Reply::Command(command))),
            Happening::Ran(result) => self.reduce(result),
            Happening::Called(calls, text) => {
                let mut session = self.global.engine()?.session(self.session)?;
                calls.iter().try_for_each(|it| session.report(it, text))?;
                Ok(None)
            }
            // The server is not told the conversation, so it keeps a session of its own. Reads and
            // notes are repeated in this one, from which they are restored.
            Happening::Served(..) if self.global.session_id().is_some() => Ok(None),
            Happening::Served(name, arguments) => {
                let tools = self.global.engine()?.tools().with_session(self.session);
                tools
                    .always_resend(true)
                    .call(ToolCall::new(name, arguments))?;
                Ok(None)
            }
        }
    }

    fn brief(&self, prompt: &str) -> Result<Option<Reply>, Failure> {
        let builder = counting_bytes().max_tokens(self.budget(BRIEF_TOKENS));
        let engine = self.global.open(builder)?;
        begin(&mut engine.session(self.session)?, prompt)?;
        if env::var("CTX_BRIEF").is_ok_and(|it| matches!(it.as_str(), "off" | "0" | "false")) {
            return Ok(None);
        }
        let id = format!("brief-{}", UNIX_EPOCH.elapsed()?.as_nanos());
        let tools = engine
            .tools()
            .with_session(self.session)
            .always_resend(true);
        let brief = tools.brief_for_prompt(prompt, &id, BRIEF_TIMEOUT)?;
        Ok(brief
            .map(|brief| Reply::Context(format!("The brief for this task, from ctx:\n{brief}"))))
    }

    fn restore(&self) -> Result<Option<Reply>, Failure> {
        let mut session = self.global.open(counting_bytes())?.session(self.session)?;
        session.compacted([])?;
        let restored = session.rehydrate(self.budget(RESTORED_TOKENS))?;
        let text = format!("Restored from earlier work, as of now:\n{restored}");
        Ok((restored.status() != Status::NotFound).then_some(Reply::Context(text)))
    }

    fn reduce(&self, result: ShellResult) -> Result<Option<Reply>, Failure> {
        let mut session = self.global.engine()?.session(self.session)?;
        let mut capture = session.capture(&result.command);
        match result.output {
            Output::Bytes(bytes) => capture.push(&bytes),
            Output::File(mut file) => drop(io::copy(&mut file, &mut capture)?),
        }
        let reduction = capture.finish(Exit::Code(result.exit_code));
        let note = if result.is_cut { CUT_NOTE } else { "" };
        let text = format!("{reduction}{note}");
        // What ctx prints is short already, and output that was not stored cannot be recalled.
        let is_better = !reduction.is_unchanged()
            && !result.command.trim_start().starts_with("ctx ")
            && reduction.warning().is_none()
            && text.len() <= hosts::MAX_RESULT_BYTES;
        Ok(is_better.then_some(Reply::Result(text)))
    }

    /// The usual budget, or less if the host takes less.
    fn budget(&self, tokens: usize) -> usize {
        tokens.min((self.host.max_context_bytes() - SPARE_BYTES) / BYTES_PER_TOKEN)
    }
}

/// The hosts limit a hook's text by its length, so an answer is fitted by that too.
fn counting_bytes() -> EngineBuilder {
    Engine::builder()
        .long_lived(false)
        .token_counter(|text: &str| text.len().div_ceil(BYTES_PER_TOKEN))
}
