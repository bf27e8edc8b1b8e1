//! Turns a tool's arguments into the command that they stand for.

use clap::{Parser, Subcommand};
use context_router::session::Topic;
use context_router::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::definitions::{catalog, unknown_tool};
use crate::args::{Cli, Command};

const ROOT_FLAGS: [&str; 2] = ["--root", "--workspace"];

pub type Arguments = Map<String, Value>;

pub enum Request {
    /// A command as if it had been typed, with its `--max-tokens`.
    Command(Box<Command>, Option<usize>),
    Note(Topic, String),
    Extend(String),
    Handoff,
    Rehydrate,
}

pub fn parse(tool: &str, mut arguments: Arguments) -> Result<Request> {
    // Models write null for an argument that they leave out.
    arguments.retain(|_, value| !value.is_null());
    check_required(tool, &arguments)?;
    let query = arguments.get("query").and_then(Value::as_str);
    if let Some(words) = query.and_then(hint_words) {
        return from_command_line(words);
    }
    let command = match tool {
        "code_context" => in_mode(arguments)?,
        "code_session" => return session(arguments),
        "code_search" => {
            let is_literal = arguments.remove("literal") == Some(Value::Bool(true));
            arguments.insert("regex".to_owned(), Value::Bool(!is_literal));
            question("search", arguments)?
        }
        "recall" => Command::Recall(decode(arguments.into())?),
        other => question(other.trim_start_matches("code_"), arguments)?,
    };
    Ok(Request::Command(Box::new(command), None))
}

fn check_required(name: &str, arguments: &Arguments) -> Result<()> {
    let tools = catalog();
    let Some(tool) = tools.iter().find(|tool| tool.name == name) else {
        return Err(Error::invalid(unknown_tool(name, &tools), "try again"));
    };
    match tool.parameters["required"][0].as_str() {
        Some(required) if !arguments.contains_key(required) => Err(Error::invalid(
            format!("{name} needs the argument {required:?}"),
            "call it again with that",
        )),
        _ => Ok(()),
    }
}

fn in_mode(arguments: Arguments) -> Result<Command> {
    #[derive(Default, Deserialize)]
    #[serde(rename_all = "snake_case")]
    enum Mode {
        #[default]
        Ask,
        Trace,
        TraceUp,
        Locate,
        Tests,
    }
    #[derive(Deserialize)]
    struct Asked {
        query: String,
        #[serde(default)]
        mode: Mode,
    }
    let Asked { query, mode } = decode(arguments.into())?;
    match mode {
        Mode::Ask => question("ask", json!({"query": query})),
        Mode::Trace => question("trace", json!({"query": query})),
        Mode::TraceUp => question("trace", json!({"query": query, "up": true})),
        Mode::Locate => question("locate", json!({"query": query})),
        Mode::Tests => {
            let paths = shlex::split(&query).unwrap_or_else(|| vec![query]);
            question("tests", json!({"paths": paths}))
        }
    }
}

fn session(arguments: Arguments) -> Result<Request> {
    #[derive(Deserialize)]
    struct Noted {
        kind: String,
        #[serde(default)]
        text: String,
    }
    let Noted { kind, text } = decode(arguments.into())?;
    Ok(match kind.as_str() {
        "extend" => Request::Extend(text),
        "handoff" => Request::Handoff,
        section => Request::Note(section.parse()?, text),
    })
}

fn question(method: &str, arguments: impl Serialize) -> Result<Command> {
    decode(json!({"method": method, "params": arguments})).map(Command::Question)
}

fn decode<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_json::from_value(value)
        .map_err(|error| Error::invalid(error.to_string(), "follow the tool's schema"))
}

/// The words of a query that is one of the commands which answers suggest. Taking those as they
/// are keeps every flag within reach of a model that has no shell, at no cost in schemas.
fn hint_words(query: &str) -> Option<Vec<String>> {
    let mut words = shlex::split(query.trim().trim_matches('`'))?;
    // A hint names several roots for the sake of a shell. A tool always works in its server's.
    let mut command = 1;
    loop {
        match words.get(command)?.split_once('=') {
            Some((flag, _)) if ROOT_FLAGS.contains(&flag) => command += 1,
            None if ROOT_FLAGS.contains(&words[command].as_str()) => command += 2,
            _ => break,
        }
    }
    words.drain(1..command);
    let is_hint = words.first()? == "ctx" && Command::has_subcommand(words.get(1)?);
    is_hint.then_some(words)
}

fn from_command_line(words: Vec<String>) -> Result<Request> {
    // These hints name the session for the sake of a shell. A tool always works in its own.
    let operands = words.iter().map(String::as_str);
    let operands: Vec<&str> = operands
        .filter(|it| !it.starts_with("--session="))
        .collect();
    match operands.as_slice() {
        [_, "session", "extend", reason @ ..] => return Ok(Request::Extend(reason.join(" "))),
        [_, "session", "rehydrate"] => return Ok(Request::Rehydrate),
        [_, "session", "handoff"] => return Ok(Request::Handoff),
        _ => {}
    }
    let remedy = "pass a hint exactly as it was given";
    let Cli { global, command } = Cli::try_parse_from(words).map_err(|error| {
        let message = error.to_string();
        let cause = message.split("\n\n").next().unwrap_or_default();
        Error::invalid(cause.trim_start_matches("error: "), remedy)
    })?;
    Ok(Request::Command(Box::new(command), global.max_tokens))
}
