//! The methods that a harness needs, besides questions and sessions.
//!
//! Those under `extension/` serve the bundled extension alone, and may change with it.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use context_agent::gate::Step;
use context_agent::instructions::{self, Reached};
use context_agent::rating::Rating;
use context_router::tools::{Reply, ToolCall, Toolset};
use context_router::{Cancellation, Engine, Error, Exit, Recall, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::caller::Caller;
use crate::commands::output::{RecallArgs, capture};
use crate::commands::question::duration;

/// It changes only if a client written for an earlier release would break.
const PROTOCOL: u32 = 1;

#[derive(Deserialize)]
#[serde(tag = "method", content = "params", rename_all = "snake_case")]
pub enum Method {
    /// The handshake, which a client need not send.
    Initialize {},
    Tools {
        #[serde(default)]
        names: Vec<String>,
    },
    Tool {
        name: String,
        #[serde(default)]
        arguments: Value,
    },
    BriefForPrompt {
        prompt: String,
        /// In seconds.
        timeout: f64,
    },
    Reduce(Output),
    Recall(RecallArgs),
    #[serde(rename = "extension/instructions")]
    Instructions(Reached),
    #[serde(rename = "extension/gate")]
    Gate(Step),
    #[serde(rename = "extension/rate")]
    Rate {
        request: String,
    },
}

/// What a command printed: the text itself, or a file that holds it.
#[derive(Deserialize)]
pub struct Output {
    command: String,
    exit_code: i32,
    #[serde(default)]
    output: String,
    file: Option<PathBuf>,
}

impl Method {
    pub const NAMES: &[&str] = &[
        "initialize",
        "tools",
        "tool",
        "brief_for_prompt",
        "reduce",
        "recall",
        "extension/instructions",
        "extension/gate",
        "extension/rate",
    ];

    pub fn call(
        self,
        engine: &Engine,
        caller: &Caller,
        cancellation: Cancellation,
    ) -> Result<Value> {
        Ok(match self {
            Self::Initialize {} => json!({
                "name": "ctx",
                "version": env!("CARGO_PKG_VERSION"),
                "protocol": PROTOCOL,
                "root": engine.root().to_string_lossy(),
            }),
            Self::Tools { names } => {
                let tools = caller.tools(engine).with_toolset(Toolset::select(names)?);
                json!(tools.toolset())
            }
            Self::Tool { name, arguments } => {
                let call = ToolCall::new(name, arguments).with_cancellation(cancellation);
                with_root(engine, &caller.tools(engine).call(caller.identify(call))?)
            }
            Self::BriefForPrompt { prompt, timeout } => {
                let id = caller.id.as_deref().unwrap_or_default();
                let brief =
                    caller
                        .tools(engine)
                        .brief_for_prompt(&prompt, id, duration(timeout)?)?;
                json!(brief.map(|reply| with_root(engine, &reply)))
            }
            Self::Reduce(output) => reduce(engine, caller, output)?,
            Self::Recall(args) => recall(engine, caller, &args.into_recall(None))?,
            Self::Instructions(reached) => json!(instructions::nested(engine.root(), &reached)),
            Self::Gate(step) => json!(step.check(engine.root())),
            Self::Rate { request } => json!(Rating::of(&request)),
        })
    }
}

fn with_root(engine: &Engine, reply: &Reply) -> Value {
    let mut fields = json!(reply);
    fields["root"] = json!(engine.root().to_string_lossy());
    fields
}

fn recall(engine: &Engine, caller: &Caller, recall: &Recall) -> Result<Value> {
    Ok(match caller.session(engine) {
        Ok(Some(mut session)) if !caller.resend => json!(session.recall(recall)?),
        _ => json!(engine.recall(recall)?),
    })
}

fn reduce(engine: &Engine, caller: &Caller, output: Output) -> Result<Value> {
    let mut session = caller.session(engine).ok().flatten();
    let mut capture = capture(engine, session.as_mut(), &output.command);
    capture.push(output.output.as_bytes());
    if let Some(path) = output.file {
        // Opening a named pipe would hold a worker for good.
        let file = match path.is_file() {
            true => File::open(&path),
            false => Err(io::Error::other("not a regular file")),
        };
        let copied = file.and_then(|mut file| io::copy(&mut file, &mut capture));
        let path = path.display().to_string();
        copied.map_err(|source| Error::Io { path, source })?;
    }
    let reduction = capture.finish(Exit::Code(output.exit_code));
    let mut result = json!(reduction);
    result["unchanged"] = json!(reduction.is_unchanged());
    Ok(result)
}
