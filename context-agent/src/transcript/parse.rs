//! Reads the JSON lines of Pi, Oh My Pi and Claude Code into one form.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use context_core::{TokenCounter, TokenEstimate};
use context_session::session::{Action, Answer};
use context_session::{Call, activity};
use serde::Deserialize;
use serde_json::Value;

/// One thing that entered or left the model's context.
#[derive(Debug)]
pub(super) enum Item {
    /// The tokens of the system prompt and the tools' schemas, where the harness records them.
    System {
        prompt: u64,
        schemas: u64,
    },
    /// The tokens of something that the user, the model or the harness said.
    Said(u64),
    /// A request that the model answered.
    Turn(Usage),
    /// A request outside the conversation, as for a summary, or one that failed.
    OtherRequest(Usage),
    /// A call's result, with what a live session would have entered for it.
    Result {
        label: String,
        tokens: u64,
        actions: Vec<Action>,
    },
    /// The record with this id has left the context.
    Removed(String),
    Compaction,
}

/// The input of one request, as the provider counted it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    pub(super) plain: u64,
    pub(super) from_cache: u64,
    pub(super) into_cache: u64,
}

impl Usage {
    fn of(usage: &Value) -> Self {
        let tokens = |keys: [&str; 2]| {
            let tokens = keys.iter().find_map(|key| usage[key].as_u64());
            tokens.unwrap_or(0).min(u32::MAX.into())
        };
        Self {
            plain: tokens(["input", "input_tokens"]),
            from_cache: tokens(["cacheRead", "cache_read_input_tokens"]),
            into_cache: tokens(["cacheWrite", "cache_creation_input_tokens"]),
        }
    }

    pub(super) fn total(self) -> u64 {
        self.plain + self.from_cache + self.into_cache
    }

    /// At the usual prices of a cache, in plain input tokens.
    pub(super) fn billed(self) -> f64 {
        self.plain as f64 + 0.1 * self.from_cache as f64 + 1.25 * self.into_cache as f64
    }
}

#[derive(Debug, Default)]
pub(super) struct Parser {
    calls: HashMap<String, (String, Value)>,
    /// Claude Code writes each block of a reply on a line of its own, under one id.
    last_reply: Option<String>,
    folder: String,
    /// Whether the file is a subagent's own, as its first message tells.
    is_of_subagent: Option<bool>,
    /// The tokens of the system prompt's plain text, of its sections and of the tools, by name.
    prompt: u64,
    sections: BTreeMap<String, u64>,
    tools: BTreeMap<String, u64>,
}

impl Parser {
    pub(super) fn items(&mut self, record: &Value) -> Vec<Item> {
        if let Some(folder) = record["cwd"].as_str().filter(|_| self.folder.is_empty()) {
            folder.clone_into(&mut self.folder);
        }
        let message = &record["message"];
        let is_sidechain = record["isSidechain"] == true;
        if message.is_object() {
            self.is_of_subagent.get_or_insert(is_sidechain);
        }
        let other_request = || Item::OtherRequest(Usage::of(&record["usage"]));
        match (string(&record["type"]), string(&message["role"])) {
            // A subagent has a context of its own.
            _ if is_sidechain && self.is_of_subagent != Some(true) => Vec::new(),
            ("usage", _) => vec![other_request()],
            ("compaction", _) => vec![other_request(), Item::Compaction, said(&record["summary"])],
            ("branch_summary", _) => vec![other_request(), said(&record["summary"])],
            ("system", _) if record["subtype"] == "compact_boundary" => vec![Item::Compaction],
            ("context_edit", _) => {
                let (target, new) = (string(&record["targetId"]), &record["replacement"]);
                let new = new.get("content").unwrap_or(new);
                vec![Item::Removed(target.to_owned()), said(new)]
            }
            ("custom_message", _) => {
                let (entry, content) = (&record["details"]["ctx"]["entry"], &record["content"]);
                vec![entered("brief", entry, content).unwrap_or_else(|| said(content))]
            }
            ("custom", _) if record["customType"] == "ctx-restored" => {
                let data = &record["data"];
                Vec::from_iter(entered("restored", &data["entry"], &data["text"]))
            }
            (_, "system") => vec![self.system(message)],
            (_, "assistant") => self.reply(message),
            (_, "toolResult") => {
                vec![self.result(&message["toolCallId"], message, &message["isError"])]
            }
            (_, "user") => {
                let results = blocks(message).filter(|block| block["type"] == "tool_result");
                let results = results
                    .map(|block| self.result(&block["tool_use_id"], block, &block["is_error"]));
                results.chain([said(&message["content"])]).collect()
            }
            _ => Vec::new(),
        }
    }

    /// A later system message patches the sections and the tools by name.
    fn system(&mut self, message: &Value) -> Item {
        self.prompt += count(&text(&message["content"]));
        for (name, section) in message["sections"].as_object().into_iter().flatten() {
            self.sections.insert(name.clone(), count(string(section)));
        }
        let tools = |key: &str| message[key].as_array().into_iter().flatten();
        for tool in tools("toolsRemoved") {
            self.tools.remove(string(&tool["name"]));
        }
        for tool in tools("toolsAdded") {
            let name = string(&tool["name"]).to_owned();
            self.tools.insert(name, count(&tool.to_string()));
        }
        Item::System {
            prompt: self.prompt + self.sections.values().sum::<u64>(),
            schemas: self.tools.values().sum(),
        }
    }

    fn reply(&mut self, message: &Value) -> Vec<Item> {
        let usage = Usage::of(&message["usage"]);
        let is_unanswered = match string(&message["stopReason"]) {
            "error" => true,
            "aborted" => usage.total() == 0,
            _ => message["model"] == "<synthetic>",
        };
        if is_unanswered {
            return vec![Item::OtherRequest(usage)];
        }
        let id = message["id"].as_str().map(str::to_owned);
        let is_new = id.is_none() || id != self.last_reply;
        self.last_reply = id;
        let mut written = text(&message["content"]);
        for block in blocks(message)
            .filter(|block| matches!(string(&block["type"]), "toolCall" | "tool_use"))
        {
            let arguments = block.get("arguments").unwrap_or(&block["input"]);
            written += &arguments.to_string();
            let call = (string(&block["name"]).to_lowercase(), arguments.clone());
            self.calls.insert(string(&block["id"]).to_owned(), call);
        }
        let turn = is_new.then_some(Item::Turn(usage));
        turn.into_iter()
            .chain([Item::Said(count(&written))])
            .collect()
    }

    fn result(&mut self, id: &Value, result: &Value, is_error: &Value) -> Item {
        let (name, arguments) = self.calls.remove(string(id)).unwrap_or_default();
        // This engine's extension records what each of its calls was, and how it was counted.
        let (recorded, content) = (&result["details"]["ctx"], &result["content"]);
        let call = Call::deserialize(&recorded["call"]).ok();
        let call = call.filter(|call| {
            matches!(
                call,
                Call::Read { .. } | Call::Reads { .. } | Call::Search { .. }
            )
        });
        let call = call.unwrap_or_else(|| neutral(name, &arguments, *is_error == true));
        let label = call.to_string();
        entered(&label, &recorded["entry"], content).unwrap_or_else(|| {
            let (text, activity) = (text(content), activity(&call, Path::new(&self.folder)));
            let tokens = count(&text);
            let actions = Action::of_call(&call, &activity, &text, tokens);
            Item::Result {
                label,
                tokens,
                actions,
            }
        })
    }
}

/// A result of the engine's, if the ledger's entry for it was kept.
fn entered(label: &str, entry: &Value, content: &Value) -> Option<Item> {
    let answer = Answer::deserialize(entry).ok()?;
    Some(Item::Result {
        label: label.to_owned(),
        tokens: count(&text(content)),
        actions: vec![Action::Answered(answer)],
    })
}

/// A call to a tool of any of the harnesses, whose name is in lower case.
fn neutral(name: String, arguments: &Value, failed: bool) -> Call {
    let argument = |keys: &[&str]| {
        keys.iter()
            .find_map(|key| arguments[key].as_str())
            .unwrap_or("")
    };
    let path = argument(&["path", "file_path", "notebook_path"]);
    match name.as_str() {
        "bash" => Call::command(argument(&["command"]), failed),
        _ if failed => Call::other(name),
        "read" => Call::read(without_range(path), None),
        "grep" | "glob" | "find" | "ls" | "ast_grep" | "lsp" => {
            Call::search(argument(&["pattern", "query", "path"]))
        }
        "edit" | "write" | "multiedit" | "notebookedit" => Call::edit(path),
        "todowrite" | "todo_write" | "todo" | "taskcreate" | "taskupdate" => Call::Plan,
        _ if name.ends_with("code_session") => Call::Plan,
        _ if name.ends_with("code_read") => {
            let targets = arguments["targets"].as_array().into_iter().flatten();
            let targets = targets
                .map(string)
                .chain([argument(&["target", "targets"])]);
            Call::reads(targets.filter(|it| !it.is_empty()).map(without_range))
        }
        _ if name.contains("code_") => Call::search(argument(&["query", "name", "pattern"])),
        _ => Call::other(name),
    }
}

/// Oh My Pi and this engine put a range after the path.
fn without_range(target: &str) -> &str {
    let is_range = |(_, range): &(&str, &str)| range.starts_with(|c: char| c.is_ascii_digit());
    let split = target.rsplit_once(':').filter(is_range);
    split.map_or(target, |(path, _)| path)
}

fn count(text: &str) -> u64 {
    TokenEstimate.count(text) as u64
}

fn said(content: &Value) -> Item {
    Item::Said(count(&text(content)))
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
