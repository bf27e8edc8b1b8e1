//! `ctx session`: the ledger, the budget, compaction, handoffs and the sessions themselves.

use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Subcommand, ValueEnum};
use context_agent::terminal::expand;
use context_agent::transcript::{Comparison, Profile};
use context_router::session::{Handoff, RESTORED_TOKENS, Topic};
use context_router::{Engine, Error, Session};
use serde_json::json;

use super::answer;
use super::output::{print, print_json};
use crate::Failure;
use crate::args::Global;

/// A first prompt may hold a whole log, and its start says what the task is.
const MAX_GOAL_CHARS: usize = 2_000;

#[derive(Debug, Subcommand)]
pub enum SessionCommand {
    /// Print the counters of the session, or of recorded transcripts
    Stats(StatsArgs),
    /// List the root's sessions
    List,
    /// Delete the session and its stored output
    Delete,
    #[command(flatten)]
    Open(OpenCommand),
}

/// The commands that work on the open session.
#[derive(Debug, Subcommand)]
pub enum OpenCommand {
    /// Print the events behind the counters
    Log {
        /// Only those that concern this file
        path: Option<String>,
    },
    /// Say that the context was compacted, so that nothing is taken to be in it
    Compacted {
        /// The results that remain, by their numbers in the log
        #[arg(long, value_name = "N,...", value_delimiter = ',')]
        keep: Vec<String>,
    },
    /// Restore the working set [default budget: 4000]
    Rehydrate,
    /// Go on with the session in an empty context: restore its working set
    Resume,
    /// Widen the budget, saying what is still unknown
    Extend {
        #[arg(required = true)]
        reason: Vec<String>,
    },
    /// Start a new phase, and set the budget of it and later ones
    Phase {
        /// [default: as before, at first 30]
        #[arg(long, value_name = "N")]
        searches: Option<u64>,
        /// [default: as before, at first 20]
        #[arg(long, value_name = "N")]
        reads: Option<u64>,
        /// [default: as before, at first 80000]
        #[arg(long, value_name = "N")]
        source_tokens: Option<u64>,
    },
    /// Add a note to the handoff
    Note {
        /// goal, understanding, architecture, decisions, files, verification, risks or remaining
        section: Topic,
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// Write the handoff, in Markdown or with --json
    Handoff {
        /// Write it as something else
        #[arg(long = "as", value_name = "FORM")]
        form: Option<Form>,
    },
    /// Start from a handoff, and learn what has changed since
    Start {
        /// A handoff's JSON, or - for standard input
        #[arg(required_unless_present = "from", conflicts_with = "from")]
        file: Option<String>,
        /// Take over from this session as it is now
        #[arg(long, value_name = "ID")]
        from: Option<String>,
    },
    /// Copy the session under a new name, for a forked conversation
    Fork { name: String },
    /// Print every event as a line of JSON
    Export,
}

#[derive(Debug, Args)]
pub struct StatsArgs {
    /// A transcript of Pi, Oh My Pi or Claude Code; give two to compare them
    #[arg(long, value_name = "FILE", num_args = 1..)]
    transcript: Vec<PathBuf>,
    /// Write a page with the context's growth, to this file or to standard output
    #[arg(long, value_name = "FILE", requires = "transcript")]
    html: Option<Option<PathBuf>>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Form {
    /// A commit message
    Commit,
    /// A pull request's title and description
    Pr,
}

pub fn run(global: &Global, command: SessionCommand) -> Result<ExitCode, Failure> {
    let engine = global.engine()?;
    let id = || {
        let remedy = "give --session ID or set CTX_SESSION; ctx session list shows them";
        (global.session_id()).ok_or_else(|| Error::invalid("no session is named", remedy))
    };
    match command {
        SessionCommand::Stats(args) if !args.transcript.is_empty() => profile(global, args)?,
        SessionCommand::Stats(_) => print(global, &engine.session(id()?)?.stats()?)?,
        SessionCommand::List => list(global, &engine)?,
        SessionCommand::Delete if engine.delete_session(id()?)? => say(global, "Deleted.\n")?,
        SessionCommand::Delete => return Err(no_such_session(id()?).into()),
        SessionCommand::Open(command) => {
            return run_in(global, &engine, &mut engine.session(id()?)?, command);
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn run_in(
    global: &Global,
    engine: &Engine,
    session: &mut Session,
    command: OpenCommand,
) -> Result<ExitCode, Failure> {
    match command {
        OpenCommand::Log { path } => print(global, &session.ledger(path.as_deref())?)?,
        OpenCommand::Compacted { keep } => session.compacted(keep.iter().map(String::as_str))?,
        OpenCommand::Rehydrate => return rehydrate(global, session),
        OpenCommand::Resume => {
            session.retain([])?;
            return rehydrate(global, session);
        }
        OpenCommand::Extend { reason } => {
            session.extend(&expand(reason.join(" "))?)?;
            say(global, "The budget is extended.\n")?;
        }
        OpenCommand::Phase {
            searches,
            reads,
            source_tokens,
        } => {
            let old = session.budget()?;
            let budget = (old.with_searches(searches.unwrap_or(old.searches())))
                .with_reads(reads.unwrap_or(old.reads()))
                .with_source_tokens(source_tokens.unwrap_or(old.source_tokens()));
            session.begin_phase(budget)?;
        }
        OpenCommand::Note { section, text } => session.note(section, &expand(text.join(" "))?)?,
        OpenCommand::Handoff { form: None } => print(global, &session.handoff()?)?,
        OpenCommand::Handoff {
            form: Some(Form::Commit),
        } => say(global, &session.handoff()?.commit_message())?,
        OpenCommand::Handoff {
            form: Some(Form::Pr),
        } => say(global, &session.handoff()?.pull_request())?,
        OpenCommand::Start { file, from } => {
            let handoff = match from {
                Some(id) => existing(engine, &id)?.handoff()?,
                None => read_handoff(&file.unwrap_or_default())?,
            };
            say(global, &session.take_over(&handoff)?)?;
        }
        OpenCommand::Fork { name } => drop(session.fork(&name)?),
        OpenCommand::Export => session.events()?.iter().try_for_each(print_json)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Takes a new session's goal from its first prompt.
pub fn begin(session: &mut Session, prompt: &str) -> Result<(), Error> {
    let goal: String = prompt.trim().chars().take(MAX_GOAL_CHARS).collect();
    // A session that has events already took them from a handoff.
    if session.is_new()? && !goal.is_empty() {
        session.note(Topic::Goal, &goal)?;
    }
    Ok(())
}

fn rehydrate(global: &Global, session: &mut Session) -> Result<ExitCode, Failure> {
    let bundle = session.rehydrate(global.max_tokens.unwrap_or(RESTORED_TOKENS))?;
    answer::print(global, &bundle)?;
    // Notes alone are an answer here, though they are no evidence.
    Ok(ExitCode::from(u8::from(
        bundle.status() == context_router::Status::NotFound,
    )))
}

/// A session that cannot be opened is listed with the reason, and hides no other.
fn list(global: &Global, engine: &Engine) -> Result<(), Failure> {
    let (mut text, mut rows) = (String::new(), Vec::new());
    for id in engine.sessions()? {
        let (line, row) = match engine.session(&id).and_then(|mut session| session.stats()) {
            Ok(stats) => (
                format!(
                    "{} searches, {} files, {:.0} s",
                    stats.searches, stats.files_opened, stats.wall_seconds
                ),
                json!({"id": id, "stats": stats}),
            ),
            Err(error) => (
                error.to_string(),
                json!({"id": id, "error": error.to_string()}),
            ),
        };
        text += &format!("{id}  {line}\n");
        rows.push(row);
    }
    match global.json {
        true => Ok(print_json(&json!({"sessions": rows}))?),
        false => Ok(io::stdout().write_all(text.as_bytes())?),
    }
}

fn profile(global: &Global, args: StatsArgs) -> Result<(), Failure> {
    let read = |path: &PathBuf| {
        let file = File::open(path).map_err(|source| io_error(path, source))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Profile::from_transcript(&name, BufReader::new(file))
    };
    let profiles: Vec<Profile> = args.transcript.iter().map(read).collect::<Result<_, _>>()?;
    let comparison = Comparison::new(profiles.clone());
    match &args.html {
        Some(None) => return Ok(io::stdout().write_all(comparison.html().as_bytes())?),
        Some(Some(path)) => {
            fs::write(path, comparison.html()).map_err(|source| io_error(path, source))?
        }
        None => {}
    }
    match &profiles[..] {
        [only] => Ok(print(global, only)?),
        _ => Ok(print(global, &comparison)?),
    }
}

fn read_handoff(file: &str) -> Result<Handoff, Error> {
    if file == "-" {
        return Handoff::from_reader(io::stdin());
    }
    Handoff::from_reader(File::open(file).map_err(|source| io_error(file.as_ref(), source))?)
}

fn say(global: &Global, text: &str) -> io::Result<()> {
    match global.json {
        true => print_json(&json!({"text": text})),
        false => io::stdout().write_all(text.as_bytes()),
    }
}

/// Opens a session, and does not start it if there is none.
pub fn existing(engine: &Engine, id: &str) -> Result<Session, Error> {
    match engine.sessions()?.iter().any(|known| known == id) {
        true => engine.session(id),
        false => Err(no_such_session(id)),
    }
}

fn no_such_session(id: &str) -> Error {
    Error::invalid(
        format!("there is no session {id:?}"),
        "list them with: ctx session list",
    )
}

fn io_error(path: &Path, source: io::Error) -> Error {
    let path = path.display().to_string();
    Error::Io { path, source }
}
