//! What a model is told about the tools. Every word here is paid for in every request.

use context_core::{Error, Result};
use serde::Serialize;
use serde_json::{Value, json};

/// The tool that writes to a session, and so is of no use without one.
pub(super) const SESSION_TOOL: &str = "code_session";

/// The modes of `code_context`: each one's name, and the command and flag that it stands for.
pub(super) const MODES: [(&str, &str, Option<&str>); 6] = [
    ("ask", "ask", None),
    ("brief", "brief", None),
    ("trace", "trace", None),
    ("trace_up", "trace", Some("--up")),
    ("locate", "locate", None),
    ("tests", "tests", None),
];

/// One tool, as it is declared to a model. It serializes as an object with the fields `name`,
/// `description`, `parameters` and `read_only`.
#[derive(Clone, Debug, Serialize)]
pub struct Definition {
    name: &'static str,
    description: &'static str,
    parameters: Value,
    read_only: bool,
    /// Its sentence of the instructions, if it needs one.
    #[serde(skip)]
    guidance: Option<&'static str>,
}

/// Some tools, with the instructions for just those. It serializes as `ctx tools` prints it.
#[derive(Clone, Debug, Serialize)]
pub struct Toolset {
    instructions: String,
    tools: Vec<Definition>,
}

/// Every tool.
impl Default for Toolset {
    fn default() -> Self {
        Self::of(catalog())
    }
}

impl Toolset {
    /// The tools with these names, or with none all of them. `code_` may be left off.
    pub fn select(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let all = Self::default();
        let mut chosen = Vec::new();
        for name in names {
            let name = name.as_ref().trim();
            match all.tools.iter().find(|tool| tool.is_called(name)) {
                Some(tool) => chosen.push(tool.name),
                None if name.is_empty() => {}
                None => return Err(all.unknown(name, Error::setup)),
            }
        }
        Ok(all.keeping(|name| chosen.is_empty() || chosen.contains(&name)))
    }

    /// The tools to declare.
    pub fn definitions(&self) -> &[Definition] {
        &self.tools
    }

    /// A paragraph for the system prompt, on when to use them.
    pub fn instructions(&self) -> &str {
        &self.instructions
    }

    fn of(tools: Vec<Definition>) -> Self {
        let sentences: Vec<&str> = tools.iter().filter_map(|tool| tool.guidance).collect();
        Self {
            instructions: sentences.join(" "),
            tools,
        }
    }

    pub(super) fn keeping(&self, keep: impl Fn(&str) -> bool) -> Self {
        let kept = self.tools.iter().filter(|tool| keep(tool.name));
        Self::of(kept.cloned().collect())
    }

    /// The tool that a model has called.
    pub(super) fn get(&self, name: &str) -> Result<&Definition> {
        let found = self.tools.iter().find(|tool| tool.name == name);
        found.ok_or_else(|| self.unknown(name, Error::invalid))
    }

    fn unknown(&self, name: &str, error: fn(String, String) -> Error) -> Error {
        let names: Vec<&str> = self.tools.iter().map(|tool| tool.name).collect();
        let remedy = format!("use {}", names.join(", "));
        error(format!("there is no tool {name:?}"), remedy)
    }
}

impl Definition {
    /// The name that the model calls it by.
    pub fn name(&self) -> &str {
        self.name
    }

    /// What it does, for the model.
    pub fn description(&self) -> &str {
        self.description
    }

    /// The JSON Schema of its arguments.
    pub fn parameters(&self) -> &impl Serialize {
        &self.parameters
    }

    /// Whether it changes nothing, not even the session's notes.
    pub fn is_read_only(&self) -> bool {
        self.read_only
    }

    pub(super) fn required(&self) -> Option<&str> {
        self.parameters["required"][0].as_str()
    }

    /// A read-only tool. The first of its `parameters` is required.
    fn new(name: &'static str, description: &'static str, parameters: &[(&str, Value)]) -> Self {
        let required: Vec<&str> = parameters.iter().take(1).map(|(name, _)| *name).collect();
        let properties: Value = parameters.iter().cloned().collect();
        Self {
            name,
            description,
            parameters: json!({"type": "object", "properties": properties, "required": required}),
            read_only: true,
            guidance: None,
        }
    }

    fn with_guidance(mut self, sentence: &'static str) -> Self {
        self.guidance = Some(sentence);
        self
    }

    fn is_called(&self, name: &str) -> bool {
        self.name == name || self.name.strip_prefix("code_") == Some(name)
    }
}

fn catalog() -> Vec<Definition> {
    vec![
        context(),
        Definition::new(
            "code_find",
            "Find files by name, glob or loose words.",
            &[("name", of_type("string"))],
        ),
        search(),
        Definition::new(
            "code_symbol",
            "Where a symbol is defined, or a file's outline.",
            &[("name", of_type("string"))],
        ),
        Definition::new(
            "code_references",
            "Uses and implementations of a symbol: save, User.save or PATH:LINE.",
            &[("name", of_type("string"))],
        ),
        read(),
        recall(),
        session(),
    ]
}

fn context() -> Definition {
    let description = "Ask about the code. A symbol gives its definition, callers, calls and \
        types; plain words find the code for a concept. Modes: trace (what runs after a symbol, \
        route or event), trace_up (what leads to it), locate (the files that a task will change), \
        tests (those to run for these paths, or with an empty query for your changes).";
    let parameters = [
        ("query", of_type("string")),
        ("mode", one_of(&MODES.map(|(name, ..)| name))),
    ];
    Definition::new("code_context", description, &parameters).with_guidance(
        "Explore with the code_ tools before grep or whole-file reads: they are always current, \
         and far shorter. Start with code_context. To follow a `ctx ...` hint in any result, \
         pass it as code_context's query.",
    )
}

fn search() -> Definition {
    let parameters = [
        ("pattern", of_type("string")),
        ("paths", strings()),
        ("globs", strings()),
        ("literal", of_type("boolean")),
        ("ignore_case", of_type("boolean")),
        ("context", of_type("integer")),
    ];
    let description = "Search text with a ripgrep regex, best matches first.";
    Definition::new("code_search", description, &parameters)
}

fn read() -> Definition {
    let description = "Read source. Each target is a symbol, PATH:A-B or PATH.";
    Definition::new("code_read", description, &[("targets", strings())])
        .with_guidance("Read only the symbols or ranges that you need, several in one code_read.")
}

fn recall() -> Definition {
    let description = "Search the full output of earlier commands for words. \
        With an empty query, show lines (A-B) of a run.";
    let parameters = [
        ("query", of_type("string")),
        ("run", of_type("integer")),
        ("lines", of_type("string")),
    ];
    Definition::new("recall", description, &parameters)
        .with_guidance("If a command's output was shortened, use recall rather than rerun it.")
}

fn session() -> Definition {
    let description = "Save text as a note that outlives compaction and goes into the handoff. \
        extend widens the exploration budget: say what is still unknown. handoff shows the handoff.";
    let kinds = [
        "goal",
        "understanding",
        "decisions",
        "risks",
        "remaining",
        "extend",
        "handoff",
    ];
    let parameters = [("kind", one_of(&kinds)), ("text", of_type("string"))];
    Definition {
        read_only: false,
        ..Definition::new(SESSION_TOOL, description, &parameters)
            .with_guidance("In a long task, note decisions and remaining work with code_session.")
    }
}

fn one_of(values: &[&str]) -> Value {
    json!({"type": "string", "enum": values})
}

fn of_type(name: &str) -> Value {
    json!({"type": name})
}

fn strings() -> Value {
    json!({"type": "array", "items": {"type": "string"}})
}
