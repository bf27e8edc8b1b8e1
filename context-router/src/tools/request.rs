//! Turns a tool's arguments into the command that they stand for.

use context_core::internal::CommandLine;
use context_core::{Error, Query, Result};
use serde_json::{Map, Value};

use super::definitions::{Definition, MODES, SESSION_TOOL};
use crate::Recall;
use crate::session::Topic;

/// The arguments that are flags. Few are declared, since each would cost tokens in every request.
const FLAGS: [(&str, &str); 22] = [
    ("after", "-A"),
    ("all", "--all"),
    ("before", "-B"),
    ("context", "-C"),
    ("count", "-c"),
    ("explain", "--explain"),
    ("files_with_matches", "-l"),
    ("focus", "--focus"),
    ("globs", "-g"),
    ("ignore_case", "-i"),
    ("lines", "--lines"),
    ("literal", "-F"),
    ("max_tokens", "--max-tokens"),
    ("patterns", "-e"),
    ("regex", "--regex"),
    ("remote", "--remote"),
    ("run", "--run"),
    ("sections", "--section"),
    ("terms", "--term"),
    ("timeout", "--timeout"),
    ("types", "-t"),
    ("word", "-w"),
];

pub(super) enum Request {
    Query(Query),
    Recall(Recall),
    Note(Topic, String),
    Extend(String),
    Handoff,
    Rehydrate,
}

/// The arguments of one call.
pub(super) struct Arguments(Map<String, Value>);

impl Arguments {
    /// Takes an object, or the JSON text of one, which is how some providers send it.
    pub(super) fn new(value: Value) -> Result<Self> {
        let mut fields = match value {
            Value::Null => Map::new(),
            Value::String(text) if text.trim().is_empty() => Map::new(),
            Value::String(text) => serde_json::from_str(&text).map_err(|error| {
                off_schema(format!("the arguments are no JSON object: {error}"))
            })?,
            Value::Object(fields) => fields,
            _ => return Err(off_schema("the arguments are no JSON object".to_owned())),
        };
        // Models write null for an argument that they leave out.
        fields.retain(|_, value| !value.is_null());
        Ok(Self(fields))
    }

    /// What was asked about, to name the result by.
    pub(super) fn subject(&self) -> &str {
        let texts = ["query", "name", "pattern"].map(|key| self.0.get(key)?.as_str());
        texts.into_iter().flatten().next().unwrap_or_default()
    }

    pub(super) fn request(&self, tool: &Definition) -> Result<Request> {
        let required = tool.required().unwrap_or_default();
        if !self.0.contains_key(required) {
            let cause = format!("{} needs the argument {required:?}", tool.name());
            return Err(Error::invalid(cause, "call it again with that"));
        }
        if tool.name() == SESSION_TOOL {
            return session_request(&self.text("kind")?, self.text("text")?);
        }
        // Hints keep every flag within reach of a model that has no shell, at no cost in schemas.
        if required == "query"
            && let Some(request) = hinted(&self.text("query")?)?
        {
            return Ok(request);
        }
        let mut line = match tool.name() {
            "code_context" => self.in_mode()?,
            "code_search" => {
                CommandLine::new("search").operands(self.texts(&["pattern", "paths"])?)
            }
            name => CommandLine::new(name.trim_start_matches("code_"))
                .operands(self.texts(&[required])?),
        };
        for (key, flag) in FLAGS {
            line = if CommandLine::takes_value(flag) {
                line.values(flag, self.texts(&[key])?)
            } else {
                line.switch(flag, self.is_on(key)?)
            };
        }
        let unknown = || off_schema(format!("{} is no command", tool.name()));
        of_command(&mut line)?.ok_or_else(unknown)
    }

    fn in_mode(&self) -> Result<CommandLine> {
        let (query, mode) = (self.text("query")?, self.text("mode")?);
        let known = MODES
            .iter()
            .find(|(name, ..)| mode.is_empty() || *name == mode);
        let Some((_, command, flag)) = known else {
            let names = MODES.map(|(name, ..)| name).join(", ");
            let cause = format!("unknown mode {mode:?}");
            return Err(Error::invalid(cause, format!("use {names}")));
        };
        let operands = match *command {
            "tests" => shlex::split(&query).unwrap_or_else(|| vec![query]),
            _ => vec![query],
        };
        let line = CommandLine::new(command).operands(operands);
        Ok(line.switch(flag.unwrap_or_default(), flag.is_some()))
    }

    /// The values of some arguments. Each may be a string, a number or a list of those.
    fn texts(&self, keys: &[&str]) -> Result<Vec<String>> {
        let mut texts = Vec::new();
        for (key, value) in keys.iter().filter_map(|key| self.0.get_key_value(*key)) {
            let items = value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice);
            for item in items {
                texts.push(match item {
                    Value::String(text) => text.clone(),
                    // To JSON Schema, 1.0 is an integer.
                    Value::Number(number) => number.to_string().trim_end_matches(".0").to_owned(),
                    _ => return Err(off_schema(format!("{key:?} has the wrong type"))),
                });
            }
        }
        Ok(texts)
    }

    fn text(&self, key: &str) -> Result<String> {
        Ok(self.texts(&[key])?.join(" "))
    }

    fn is_on(&self, key: &str) -> Result<bool> {
        let value = self.0.get(key).map_or(Some(false), Value::as_bool);
        value.ok_or_else(|| off_schema(format!("{key:?} is neither true nor false")))
    }
}

/// What a text asks for, if it is a hint.
fn hinted(text: &str) -> Result<Option<Request>> {
    let Some(mut line) = CommandLine::parse(text) else {
        return Ok(None);
    };
    if !matches!(line.name.as_str(), "recall" | "session") {
        return Ok(crate::hints::query_in(text)?.map(Request::Query));
    }
    let request = of_command(&mut line)?;
    line.check_all_taken()?;
    Ok(request)
}

fn of_command(line: &mut CommandLine) -> Result<Option<Request>> {
    Ok(match (line.name.as_str(), line.operands.as_slice()) {
        ("recall", _) => Some(Request::Recall(Recall::from_command_line(line)?)),
        ("session", [verb, reason @ ..]) if verb == "extend" => {
            Some(Request::Extend(reason.join(" ")))
        }
        ("session", [verb]) if verb == "rehydrate" => Some(Request::Rehydrate),
        ("session", [verb]) if verb == "handoff" => Some(Request::Handoff),
        _ => Query::from_command_line(line)?.map(Request::Query),
    })
}

fn session_request(kind: &str, text: String) -> Result<Request> {
    Ok(match kind {
        "extend" => Request::Extend(text),
        "handoff" => Request::Handoff,
        section => Request::Note(section.parse()?, text),
    })
}

fn off_schema(cause: String) -> Error {
    Error::invalid(cause, "follow the tool's schema")
}
