//! Reads the JSON lines of Pi, Oh My Pi and Claude Code into one form.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use context_session::Call;

/// One thing that entered or left the model's context.
#[derive(Debug)]
pub(super) enum Item {
    /// The system prompt, and the tools' schemas, where the harness records them.
    System {
        prompt: String,
        schemas: String,
    },
    User(String),
    /// A request to the model: its input as the provider counted it, and what the model wrote.
    Turn {
        input_tokens: u64,
    },
    Assistant(String),
    Result {
        call: Call,
        text: String,
    },
    Compaction {
        summary: String,
    },
}

#[derive(Debug, Default)]
pub(super) struct Parser {
    calls: HashMap<String, (String, Value)>,
    /// Claude Code writes each block of a reply on a line of its own, under one id.
    last_reply: Option<String>,
    folder: String,
}

impl Parser {
    pub(super) fn items(&mut self, record: &Value) -> Vec<Item> {
        if let Some(folder) = record["cwd"].as_str().filter(|_| self.folder.is_empty()) {
            self.folder = format!("{folder}/");
        }
        let message = &record["message"];
        match (string(&record["type"]), string(&message["role"])) {
            // A subagent has a context of its own.
            _ if record["isSidechain"] == true => Vec::new(),
            ("compaction", _) => vec![Item::Compaction {
                summary: text(&record["summary"]),
            }],
            ("system", _) if record["subtype"] == "compact_boundary" => {
                vec![Item::Compaction {
                    summary: String::new(),
                }]
            }
            (_, "system") => vec![system(message)],
            (_, "assistant") => self.reply(message),
            (_, "toolResult") => {
                vec![self.result(&message["toolCallId"], message, &message["isError"])]
            }
            (_, "user") => {
                let results = blocks(message).filter(|block| block["type"] == "tool_result");
                let results = results
                    .map(|block| self.result(&block["tool_use_id"], block, &block["is_error"]));
                results
                    .chain([Item::User(text(&message["content"]))])
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn reply(&mut self, message: &Value) -> Vec<Item> {
        const INPUTS: &[&str] = &[
            "input",
            "cacheRead",
            "cacheWrite",
            "input_tokens",
            "cache_read_input_tokens",
            "cache_creation_input_tokens",
        ];
        let id = message["id"].as_str().map(str::to_owned);
        let is_new = id.is_none() || id != self.last_reply;
        self.last_reply = id;
        let inputs = INPUTS
            .iter()
            .filter_map(|key| message["usage"][key].as_u64());
        let input_tokens = inputs.map(|tokens| tokens.min(u32::MAX.into())).sum();
        let mut written = text(&message["content"]);
        for block in blocks(message)
            .filter(|block| matches!(string(&block["type"]), "toolCall" | "tool_use"))
        {
            let arguments = block.get("arguments").unwrap_or(&block["input"]);
            written += &arguments.to_string();
            let call = (string(&block["name"]).to_lowercase(), arguments.clone());
            self.calls.insert(string(&block["id"]).to_owned(), call);
        }
        let turn = is_new.then_some(Item::Turn { input_tokens });
        turn.into_iter().chain([Item::Assistant(written)]).collect()
    }

    fn result(&mut self, id: &Value, result: &Value, is_error: &Value) -> Item {
        let (name, arguments) = self.calls.remove(string(id)).unwrap_or_default();
        let argument = |keys: &[&str]| {
            keys.iter()
                .find_map(|key| arguments[key].as_str())
                .unwrap_or("")
        };
        let path = argument(&["path", "file_path", "notebook_path"]);
        let failed = *is_error == true;
        // This engine's extension records what each of its calls was.
        let recorded = Call::deserialize(&result["details"]["ctx"]["call"]).ok();
        let call = match name.as_str() {
            "bash" => self.shell_call(argument(&["command"]), failed),
            "read" if !failed => self.read(path),
            "grep" | "glob" | "find" | "ls" | "ast_grep" | "lsp" => {
                Call::search(argument(&["pattern", "query", "path"]))
            }
            "edit" | "write" | "multiedit" | "notebookedit" => Call::edit(self.relative(path)),
            "todowrite" | "todo_write" | "todo" => Call::Plan,
            _ if name.ends_with("code_read") => {
                let target = arguments["targets"][0].as_str();
                self.read(target.unwrap_or_else(|| argument(&["target", "targets"])))
            }
            _ if name.contains("code_") && !name.ends_with("code_session") => {
                Call::search(argument(&["query", "name", "pattern"]))
            }
            _ => Call::other(name),
        };
        let (call, text) = (recorded.unwrap_or(call), text(&result["content"]));
        Item::Result { call, text }
    }

    /// Agents search and read through the shell as often as through tools made for it.
    fn shell_call(&self, command: &str, failed: bool) -> Call {
        let first = command
            .rsplit("&&")
            .next()
            .and_then(|last| last.split('|').next());
        let words: Vec<&str> = first.unwrap_or("").split_whitespace().collect();
        match words[..] {
            ["grep" | "rg" | "find" | "fd" | "ls", ..] | ["git", "grep", ..] => {
                Call::search(command)
            }
            ["cat" | "head" | "tail" | "nl", .., path] | ["sed", "-n", .., path]
                if !failed && !command.contains(['<', '>']) =>
            {
                self.read(path.trim_matches(['\'', '"']))
            }
            _ => Call::command(command, failed),
        }
    }

    /// Oh My Pi and this engine put a range after the path.
    fn read(&self, target: &str) -> Call {
        let is_range = |(_, range): &(&str, &str)| range.starts_with(|c: char| c.is_ascii_digit());
        let path = target
            .rsplit_once(':')
            .filter(is_range)
            .map_or(target, |(path, _)| path);
        Call::read(self.relative(path), None)
    }

    fn relative<'a>(&self, path: &'a str) -> &'a str {
        let path = path.strip_prefix(&self.folder).unwrap_or(path);
        path.trim_start_matches("./")
    }
}

fn system(message: &Value) -> Item {
    let sections = message["sections"].as_object().into_iter().flatten();
    let sections = sections.map(|(_, section)| string(section));
    Item::System {
        prompt: text(&message["content"]) + &sections.collect::<String>(),
        schemas: message
            .get("toolsAdded")
            .map(Value::to_string)
            .unwrap_or_default(),
    }
}

fn string(value: &Value) -> &str {
    value.as_str().unwrap_or("")
}

fn blocks(message: &Value) -> impl Iterator<Item = &Value> {
    message["content"].as_array().into_iter().flatten()
}

/// Content is a string, or a list of blocks of which some have text.
fn text(content: &Value) -> String {
    match content.as_array() {
        Some(blocks) => blocks.iter().map(|block| string(&block["text"])).collect(),
        None => string(content).to_owned(),
    }
}

/// The milliseconds since 1970 of a record's `2026-03-04T10:00:07.259Z`.
pub(super) fn time(record: &Value) -> Option<u64> {
    let fields = record["timestamp"]
        .as_str()?
        .split(|c: char| !c.is_ascii_digit());
    let fields: Vec<u64> = fields
        .map_while(|field| field.parse::<u16>().ok())
        .map(u64::from)
        .collect();
    let [
        year @ 1970..=9999,
        month @ 1..=12,
        day @ 1..=31,
        hour,
        minute,
        second,
        ref fraction @ ..,
    ] = fields[..]
    else {
        return None;
    };
    // Counting years from March puts the leap day last.
    let (year, month) = if month < 3 {
        (year - 1, month + 9)
    } else {
        (year, month - 3)
    };
    let days =
        year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 719_469;
    let seconds = ((days * 24 + hour) * 60 + minute) * 60 + second;
    Some(seconds * 1000 + fraction.first().unwrap_or(&0))
}
