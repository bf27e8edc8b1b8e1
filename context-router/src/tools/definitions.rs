//! What a model is told about the tools. Every word here is paid for in every request.

use context_core::{Error, Result};
use serde::Serialize;
use serde_json::{Value, json};

/// The tool that writes to a session, and so is of no use without one.
pub(super) const SESSION_TOOL: &str = "code_session";

/// The lean set, and its name. Whatever it lacks is within reach through a hint or the shell.
const LEAN_TOOLS: [&str; 2] = ["code_context", "code_read"];
const LEAN: &str = "lean";

/// The modes of `code_context`: each one's name, and the command and flag that it stands for.
pub(super) const MODES: [(&str, &str, Option<&str>); 8] = [
    ("ask", "ask", None),
    ("brief", "brief", None),
    ("trace", "trace", None),
    ("trace_up", "trace", Some("--up")),
    ("locate", "locate", None),
    ("tests", "tests", None),
    ("history", "history", None),
    ("overview", "overview", None),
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
    /// The tools with these names, or with none all of them. `code_` may be left off, and
    /// `lean` stands for the [lean set](Self::lean).
    pub fn select(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let all = Self::default();
        let mut chosen = Vec::new();
        for name in names {
            let name = name.as_ref().trim();
            match all.tools.iter().find(|tool| tool.is_called(name)) {
                Some(tool) => chosen.push(tool.name),
                None if name == LEAN => chosen.extend(LEAN_TOOLS),
                None if name.is_empty() => {}
                None => return Err(all.unknown(name, Error::setup)),
            }
        }
        Ok(all.keeping(|name| chosen.is_empty() || chosen.contains(&name)))
    }

    /// `code_context` and `code_read` alone, which suit an agent that has a shell. Definitions are
    /// paid for in every request, and these cost less than half of the whole set.
    pub fn lean() -> Self {
        Self::default().keeping(|name| LEAN_TOOLS.contains(&name))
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
    let name = [("name", of_type("string"))];
    vec![
        context(),
        Definition::new("code_find", "Find files by name.", &name),
        search(),
        Definition::new("code_symbol", "A definition, or a file's outline.", &name),
        Definition::new("code_references", "A symbol's uses.", &name),
        read(),
        recall(),
        session(),
    ]
}

fn context() -> Definition {
    let description = "Ask about a symbol, words or a `ctx` hint. \
        brief: the source that a task needs. terms: names that you guess the code uses.";
    let parameters = [
        ("query", of_type("string")),
        ("mode", one_of(&MODES.map(|(name, ..)| name))),
        ("terms", strings()),
    ];
    Definition::new("code_context", description, &parameters).with_guidance(
        "Start a task with code_context's brief, unless one came with it. Its source is exact: \
         edit from it, and do not read it again.",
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
    Definition::new("code_search", "Search by regex.", &parameters)
}

fn read() -> Definition {
    let description = "Read symbols, PATH:A-B or files.";
    Definition::new("code_read", description, &[("targets", strings())])
}

fn recall() -> Definition {
    let description = "Search earlier commands' full output, or show lines A-B.";
    let parameters = [
        ("query", of_type("string")),
        ("run", of_type("integer")),
        ("lines", of_type("string")),
    ];
    Definition::new("recall", description, &parameters)
}

fn session() -> Definition {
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
        ..Definition::new(
            SESSION_TOOL,
            "Save a note that outlives compaction.",
            &parameters,
        )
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
