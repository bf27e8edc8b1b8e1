//! `ctx run`: runs exactly the given command, and prints its reduced output.

mod life;
#[cfg_attr(not(unix), path = "portable.rs")]
mod process;

use std::ffi::OsString;
use std::io::{self, PipeReader, Read, Write};
use std::process::{Command, ExitCode, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use clap::Args;
use context_agent::terminal::quoted;
use context_router::{Capture, Exit};

use super::output::{capture, print_reduction};
use crate::Failure;
use crate::args::Global;
use life::SignsOfLife;
use process::Job;

const TICK: Duration = Duration::from_millis(100);
/// A cancelled command has this long to end by itself before it is killed.
const GRACE: Duration = Duration::from_secs(2);
/// A process that the command left in the background may hold the pipe open for ever.
const DRAIN: Duration = Duration::from_secs(1);
/// More chunks than the pipe and the channel hold. So many are read after the command ends, however
/// long that takes on a busy machine.
const CHUNKS_IN_FLIGHT: usize = 32;

#[derive(Debug, Args)]
pub struct RunArgs {
    /// The program and its arguments. For a pipeline, use: sh -c '...'
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

enum Event {
    Output(Vec<u8>),
    OutputEnded,
    Exited(io::Result<ExitStatus>),
    #[cfg_attr(not(unix), expect(dead_code))]
    Signal(i32),
}

pub fn run(global: &Global, args: RunArgs) -> Result<ExitCode, Failure> {
    let engine = global.engine()?;
    let mut session = global.session(&engine)?;
    let (program, arguments) = args.command.split_first().ok_or("give a command to run")?;
    // One pipe for both streams keeps their order.
    let (reader, writer) = io::pipe()?;
    let mut command = Command::new(program);
    command
        .args(arguments)
        .stderr(writer.try_clone()?)
        .stdout(writer);
    let (events, received) = mpsc::sync_channel(4);
    let job = match Job::start(command, events.clone()) {
        Ok(job) => job,
        Err(error) => return Ok(cannot_start(program, &error)),
    };
    thread::spawn(move || forward_output(reader, &events));

    let mut capture = capture(&engine, session.as_mut(), &command_text(&args.command));
    let mut life = SignsOfLife::new(!global.json);
    let (status, was_cancelled) = supervise(job, &received, &mut capture, &mut life)?;
    let exit = Exit::from(status);
    let reduction = capture.finish(if was_cancelled { Exit::Cancelled } else { exit });
    match print_reduction(global, &reduction, &life.unseen(reduction.as_bytes())) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(exit_code(exit)),
    }
}

/// The status that a shell would give.
fn exit_code(exit: Exit) -> ExitCode {
    let code = match exit {
        Exit::Code(code) => code,
        Exit::Signal(signal) => 128 + signal,
        _ => 1,
    };
    ExitCode::from(u8::try_from(code).unwrap_or(1))
}

/// Feeds the capture until the command ends. Gives its status, and whether it was cancelled.
fn supervise(
    job: Job,
    events: &Receiver<Event>,
    capture: &mut Capture<'_>,
    life: &mut SignsOfLife,
) -> io::Result<(ExitStatus, bool)> {
    let mut cancelled: Option<Instant> = None;
    let mut exited: Option<(ExitStatus, Instant)> = None;
    let (mut is_open, mut late_chunks) = (true, 0);
    loop {
        let event = events.recv_timeout(TICK);
        let has_caught_up = event.is_err() || late_chunks > CHUNKS_IN_FLIGHT;
        match event {
            Ok(Event::Output(chunk)) => {
                late_chunks += usize::from(exited.is_some());
                capture.push(&chunk);
                life.saw_output();
            }
            Ok(Event::OutputEnded) => is_open = false,
            Ok(Event::Exited(status)) => exited = Some((status?, Instant::now())),
            Ok(Event::Signal(signal)) if job.forward(signal) => {
                cancelled.get_or_insert_with(Instant::now);
            }
            Ok(Event::Signal(_)) | Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => is_open = false,
        }
        match exited {
            Some((status, at)) if !is_open || has_caught_up && at.elapsed() > DRAIN => {
                job.finish(cancelled.is_some());
                return Ok((status, cancelled.is_some()));
            }
            Some(_) => {}
            None if cancelled.is_some_and(|at| at.elapsed() > GRACE) => job.kill(),
            None => life.show_if_due(capture),
        }
    }
}

fn forward_output(mut reader: PipeReader, events: &SyncSender<Event>) {
    let mut buffer = vec![0; 64 * 1024];
    loop {
        let event = match reader.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => break,
            Ok(length) => Event::Output(buffer[..length].to_vec()),
        };
        if events.send(event).is_err() {
            return;
        }
    }
    let _ = events.send(Event::OutputEnded);
}

/// Says why, and exits as a shell would.
fn cannot_start(program: &OsString, error: &io::Error) -> ExitCode {
    let (code, cause) = match error.kind() {
        io::ErrorKind::NotFound => (
            127,
            "command not found; for shell syntax use sh -c".to_owned(),
        ),
        _ => (126, error.to_string()),
    };
    let _ = writeln!(io::stderr(), "ctx: {program:?}: {cause}");
    ExitCode::from(code)
}

/// The command as its user would write it. A shell's script stands for itself.
fn command_text(words: &[OsString]) -> String {
    let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
    if let [shell, flags, script] = &words[..]
        && shell.ends_with("sh")
        && matches!(&**flags, "-c" | "-lc")
    {
        return script.to_string();
    }
    quoted(&words)
}
