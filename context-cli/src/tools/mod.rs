//! The tools that a model calls, the same through MCP and the agents' extension.

mod definitions;
mod reply;
mod request;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Args;
use context_router::{
    Bundle, Cancellation, Engine, Error, Query, Recall, Recollection, Result, Session,
};
use serde::Deserialize;

pub use definitions::{Tool, Toolset, unknown_tool};
pub use reply::Reply;
pub use request::Arguments;

use crate::Failure;
use crate::args::Command;
use crate::commands::session::RESTORED_TOKENS;
use request::Request;

#[derive(Debug, Args)]
pub struct Selection {
    /// Offer only these tools, such as context,read,recall
    #[arg(long, env = "CTX_TOOLS", value_name = "NAME", value_delimiter = ',')]
    tools: Vec<String>,
}

impl Selection {
    pub fn toolset(&self) -> Result<Toolset, Failure> {
        Toolset::select(&self.tools)
    }
}

/// `ctx tools`: prints the definitions.
pub fn print(selection: &Selection) -> Result<ExitCode, Failure> {
    let json = serde_json::to_string(&selection.toolset()?)?;
    writeln!(io::stdout(), "{json}")?;
    Ok(ExitCode::SUCCESS)
}

/// Whom an answer is for.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Caller {
    pub session: Option<String>,
    /// The host's name for the result, by which it later says that the model still has it.
    pub id: Option<String>,
    /// The host cannot tell what its model has, so nothing may be withheld.
    pub resend: bool,
}

impl Caller {
    pub fn query(&self, engine: &Engine, query: &Query) -> Result<Bundle> {
        match self.open(engine) {
            Ok(mut session) => session.query(query),
            // An answer that goes uncounted is better than none.
            Err(_) => engine.query(query),
        }
    }

    pub fn recall(&self, engine: &Engine, recall: &Recall) -> Result<Recollection> {
        match self.open(engine) {
            // A host that does not report its context does not store its commands' output either.
            Ok(mut session) if !self.resend => session.recall(recall),
            _ => engine.recall(recall),
        }
    }

    pub fn open(&self, engine: &Engine) -> Result<Session> {
        let mut session = engine.session(self.session_id()?)?;
        session.always_resend(self.resend);
        if let Some(id) = &self.id {
            session.for_call(id);
        }
        Ok(session)
    }

    pub fn session_id(&self) -> Result<&str> {
        let missing = || Error::invalid("no session is named", "give the parameter session");
        self.session.as_deref().ok_or_else(missing)
    }
}

pub fn call(
    engine: &Engine,
    caller: &Caller,
    tool: &str,
    arguments: Arguments,
    cancellation: Cancellation,
) -> Result<Reply> {
    let subject = ["query", "name", "pattern"].map(|key| arguments.get(key)?.as_str());
    let subject = subject.into_iter().flatten().collect::<String>();
    let text = match request::parse(tool, arguments)? {
        Request::Command(command, max_tokens) => {
            let call = CommandCall {
                tool,
                subject: &subject,
                max_tokens,
                cancellation,
            };
            return call.answer(engine, caller, *command);
        }
        Request::Rehydrate => {
            let bundle = caller.open(engine)?.rehydrate(RESTORED_TOKENS)?;
            return Ok(Reply::of_bundle(tool, &subject, &bundle));
        }
        Request::Note(topic, text) => {
            caller.open(engine)?.note(topic, &text)?;
            "Noted.".to_owned()
        }
        Request::Extend(reason) => {
            caller.open(engine)?.extend(&reason)?;
            "The budget is extended.".to_owned()
        }
        Request::Handoff => caller.open(engine)?.handoff()?.to_string(),
    };
    Ok(Reply::of_text(tool, text))
}

/// A tool's call that stands for a command.
struct CommandCall<'a> {
    tool: &'a str,
    /// What was asked about, to name the result by.
    subject: &'a str,
    max_tokens: Option<usize>,
    cancellation: Cancellation,
}

impl CommandCall<'_> {
    fn answer(self, engine: &Engine, caller: &Caller, command: Command) -> Result<Reply> {
        match command {
            Command::Question(question) => {
                let mut query = question
                    .into_query(&Ok)?
                    .with_cancellation(self.cancellation);
                if let Some(max_tokens) = self.max_tokens {
                    query = query.with_max_tokens(max_tokens);
                }
                let bundle = caller.query(engine, &query)?;
                Ok(Reply::of_bundle(self.tool, self.subject, &bundle))
            }
            Command::Recall(args) => {
                let found = caller.recall(engine, &args.into_recall(self.max_tokens))?;
                Ok(Reply::of_recall(self.subject, found.to_string()))
            }
            _ => Err(Error::invalid(
                "that command is not a question",
                "run it in a shell, or put it in double quotes to search for its text",
            )),
        }
    }
}
