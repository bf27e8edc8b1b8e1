//! The MCP server's entry, which Claude Code keeps in JSON and Codex in TOML.

use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::{Edited, Registration, is_ctx, json};

const NAME: &str = "ctx";

/// Codex gives a server only the variables that its entry names. The hooks get them all, and both
/// must find the same folders.
const VARIABLES: [&str; 12] = [
    "CTX_CACHE_DIR",
    "CTX_CONFIG_DIR",
    "CTX_EMBED_MODEL",
    "CTX_INDEX",
    "CTX_LSP",
    "CTX_PACKAGE_CACHES",
    "CTX_SESSION",
    "CTX_STATE_DIR",
    "CTX_TOOLS",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
];

enum Step<'a> {
    Keep,
    Add(&'a str),
    /// Only the program's path changes. The user's arguments and variables stay.
    Move(&'a str),
    Remove,
}

/// What to do, given the entry's program, and the lines that say so. An entry that starts
/// anything but ctx itself, such as a wrapper, is the user's.
fn decide<'a>(old: Option<&str>, wanted: Option<&'a Registration>) -> (Step<'a>, Vec<String>) {
    let line = |sign, program| format!("{sign} MCP server {NAME}: {program}");
    match (old, wanted.map(|it| it.program.as_str())) {
        (None, Some(new)) => (Step::Add(new), vec![line('+', new)]),
        (Some(old), None) if is_ctx(old) => (Step::Remove, vec![line('-', old)]),
        (Some(old), Some(new)) if is_ctx(old) && old != new => {
            (Step::Move(new), vec![line('-', old), line('+', new)])
        }
        _ => (Step::Keep, Vec::new()),
    }
}

pub fn edit_json(text: &str, wanted: Option<&Registration>) -> Edited {
    let (root, top) = json::parse(text)?;
    let servers = json::object_at(&top, "mcpServers")?;
    let entry = servers.object_value(NAME);
    let program = entry.as_ref().and_then(|it| json::text_at(it, "command"));
    let old = servers.get(NAME).map(|_| program.unwrap_or_default());
    let (step, changes) = decide(old.as_deref(), wanted);
    match step {
        Step::Keep => {}
        Step::Add(program) => {
            let fields = [
                ("type", "stdio".into()),
                ("command", program.into()),
                ("args", vec!["mcp"].into()),
            ];
            servers.append(NAME, json::object(fields));
        }
        Step::Move(program) => {
            if let Some(command) = entry.and_then(|it| it.get("command")) {
                command.set_value(program.into());
            }
        }
        Step::Remove => {
            if let Some(entry) = servers.get(NAME) {
                entry.remove();
            }
            json::remove_if_empty(&top, "mcpServers");
        }
    }
    Ok((root.to_string(), changes))
}

pub fn edit_toml(text: &str, wanted: Option<&Registration>) -> Edited {
    let mut document = text.parse::<DocumentMut>().map_err(|it| it.to_string())?;
    let servers = document.entry("mcp_servers").or_insert_with(|| {
        let mut unwritten = Table::new();
        unwritten.set_implicit(true);
        Item::Table(unwritten)
    });
    let servers = servers
        .as_table_like_mut()
        .ok_or("mcp_servers is no table")?;
    let program = |entry: &Item| Some(entry.get("command")?.as_str()?.to_owned());
    let old = servers.get(NAME).map(|it| program(it).unwrap_or_default());
    let (step, changes) = decide(old.as_deref(), wanted);
    match step {
        Step::Keep => {}
        Step::Add(program) => {
            let mut entry = Table::new();
            entry["command"] = value(program);
            entry["args"] = value(Array::from_iter(["mcp"]));
            entry["env_vars"] = value(Array::from_iter(VARIABLES));
            servers.insert(NAME, Item::Table(entry));
        }
        Step::Move(program) => {
            if let Some(entry) = servers.get_mut(NAME) {
                entry["command"] = value(program);
            }
        }
        Step::Remove => drop(servers.remove(NAME)),
    }
    Ok((document.to_string(), changes))
}
