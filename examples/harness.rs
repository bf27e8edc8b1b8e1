//! A harness loop on tokio, with a script in place of the model.
#![allow(clippy::print_stdout, reason = "the example shows the conversation")]

use std::process::Command;

use context_router::session::{Call, Message, Pruning};
use context_router::tools::{ToolCall, Tools};
use context_router::{Engine, ErrorKind};
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Each turn's calls. The second turn follows a hint, and makes a mistake.
const SCRIPT: &str = r#"[
  [["code_context", {"query": "updateEmail"}], ["code_read", {"targets": ["mailer/letters.py"]}]],
  [["code_context", {"query": "ctx search -i email --all"}], ["code_search", {"pattern": "("}]],
  [["shell", {"command": "seq 5000; echo 'error: no total'; exit 1"}]],
  [["recall", "{\"query\": \"4711\"}"]]
]"#;

fn main() -> Result<()> {
    let state = tempfile::tempdir()?;
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/monorepo");
    let engine = Engine::builder().state_dir(state.path()).open(root)?;
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    runtime.block_on(converse(engine.tools().with_session("task-1")))
}

async fn converse(tools: Tools) -> Result<()> {
    println!("Declare these: {}\n", json!(tools.toolset()));
    let turns: Vec<Vec<(String, Value)>> = serde_json::from_str(SCRIPT)?;
    let (mut session, mut history) = (tools.session()?, Vec::new());
    for (turn, calls) in turns.into_iter().enumerate() {
        let start = |(index, (name, arguments))| {
            let (tools, id) = (tools.clone(), format!("call-{turn}-{index}"));
            tokio::task::spawn_blocking(move || execute(&tools, id, name, arguments))
        };
        for running in Vec::from_iter(calls.into_iter().enumerate().map(start)) {
            let (id, call, text) = running.await??;
            println!("> {call}\n{text}");
            history.push((id, call, text));
        }
        // Before each request, send these pointers in place of the results that they name.
        // A host with a user also adds `turn.restored()` as a message, whenever there is one.
        let turn = session.turn(&messages(&history), Pruning::default())?;
        println!("({} results pruned)\n", turn.replacements().len());
    }
    history.clear(); // The context is full, so the harness compacts it.
    let turn = session.turn_after_compaction(&messages(&history), Pruning::default())?;
    println!("Restored:\n{}", turn.restored().unwrap_or_default());
    Ok(())
}

fn execute(tools: &Tools, id: String, name: String, arguments: Value) -> Result<Entry> {
    if let ("shell", Some(command)) = (name.as_str(), arguments["command"].as_str()) {
        let ran = Command::new("sh").args(["-c", command]).output()?;
        let output = [ran.stdout, ran.stderr].concat();
        let text = tools.session()?.reduce(command, ran.status.into(), &output);
        return Ok((
            id,
            Call::command(command, !ran.status.success()),
            text.to_string(),
        ));
    }
    match tools.call(ToolCall::new(&name, arguments).with_id(&id)) {
        Ok(reply) => Ok((id, reply.call().clone(), reply.to_string())),
        Err(it) if it.kind() == ErrorKind::Request => Ok((id, Call::other(name), it.to_string())),
        Err(error) => Err(error.into()),
    }
}

/// A result's id, what its call amounts to, and its text.
type Entry = (String, Call, String);

fn messages<'a>(history: &'a [Entry]) -> Vec<Message<'a>> {
    let result = |(id, call, text): &'a Entry| Message::result(call.clone(), text).with_id(id);
    let turn = |entry| [Message::assistant("A call"), result(entry)];
    history.iter().flat_map(turn).collect()
}
