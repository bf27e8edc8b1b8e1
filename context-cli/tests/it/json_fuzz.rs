//! Damaged copies of the JSON that we read: server frames, transcripts and handoffs.
//!
//! For a longer run, set `PROPTEST_CASES` and `PROPTEST_RNG_SEED`.

use std::fs;

use context_agent::transcript::{Comparison, Profile};
use context_router::Engine;
use context_router::session::Handoff;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::harness::{Sandbox, is_inert};

const FILES: &[(&str, &str)] = &[("a.py", "def save():\n    return 1\n")];
const HANDOFF: &str = include_str!("../../../context-session/tests/samples/format-1/handoff.json");
const HOSTILE: &str = "\x1b]0;x\x07\u{9b}2J<script>";

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(12),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn odd_values() -> impl Strategy<Value = Value> {
    let values = json!([
        null, true, 0, 1, -1, 1.5, 1e308, u32::MAX, u64::MAX, i64::MIN, "", " ", "-", "é項", "a.py",
        "a.py:0-0", "a.py:2-1", "0-18446744073709551615", "(", "'", "a\nb", "\0", "ctx recall",
        "ctx session", "9999-12-31T65535:00:00.0Z", "1970-01-01T00:00:00Z", HOSTILE, [], [[]], [0, 0],
        [2, 1], [1, u32::MAX], [u32::MAX, u32::MAX], [""], {}, {"": {}},
    ]);
    select(values.as_array().unwrap().clone())
}

/// The JSON pointer of every part of a value but the whole.
fn pointers(value: &Value, at: &str) -> Vec<String> {
    let keys: Vec<String> = match value {
        Value::Object(fields) => fields.keys().cloned().collect(),
        Value::Array(items) => (0..items.len()).map(|it| it.to_string()).collect(),
        _ => Vec::new(),
    };
    let below = |key: &String| {
        let step = format!("/{}", key.replace('/', "~1"));
        let mut all = pointers(value.pointer(&step).unwrap(), &format!("{at}{step}"));
        all.push(format!("{at}{step}"));
        all
    };
    keys.iter().flat_map(below).collect()
}

/// One of the samples, with up to three of its parts replaced.
fn mutated(samples: Value) -> impl Strategy<Value = Value> {
    let edits = prop::collection::vec((any::<Index>(), odd_values()), 0..4);
    (select(samples.as_array().unwrap().clone()), edits).prop_map(|(mut value, edits)| {
        for (index, odd) in edits {
            let all = pointers(&value, "");
            *value.pointer_mut(index.get::<String>(&all)).unwrap() = odd;
        }
        value
    })
}

/// A value's text, in which now and then one byte is wrong or the end is missing.
fn torn(values: impl Strategy<Value = Value>) -> impl Strategy<Value = Vec<u8>> {
    (values, 0..12, any::<Index>(), any::<u8>()).prop_map(|(value, damage, at, byte)| {
        let mut bytes = value.to_string().into_bytes();
        let at = at.index(bytes.len());
        match damage {
            0 => bytes.truncate(at),
            1 => bytes[at] = byte,
            _ => {}
        }
        bytes
    })
}

fn tool_calls() -> Vec<Value> {
    let search = json!({"pattern": "sa.e", "paths": ["a.py"], "globs": ["*"], "context": 1});
    let calls = [
        ("code_context", json!({"query": "save", "mode": "tests"})),
        ("code_context", json!({"query": "ctx session rehydrate"})),
        ("code_search", search),
        ("code_read", json!({"targets": ["a.py:1-2", "save"]})),
        ("code_references", json!({"name": "save"})),
        ("recall", json!({"query": "x", "run": 1, "lines": "1-2"})),
        ("code_session", json!({"kind": "risks", "text": "x"})),
        ("code_session", json!({"kind": "handoff"})),
    ];
    Vec::from(calls.map(|(name, arguments)| json!({"name": name, "arguments": arguments})))
}

fn request(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
}

fn serve_requests() -> Value {
    let read = json!({"tool": "read", "path": "a.py", "lines": [1, 2]});
    let result = json!({"role": "result", "text": "x", "call": read, "id": "r"});
    let turn = json!({"messages": [{"role": "assistant", "text": ""}, result], "compacted": true});
    let step = json!({"approved": ["a"], "folder": ".", "paths": ["b"], "command": "cd a >b"});
    let requests = json!([
        ["ask", {"query": "save", "max_tokens": 50, "timeout": 9, "focus": ["a.py"]}],
        ["search", {"pattern": "sa", "before": 1, "after": 1, "all": true}],
        ["locate", {"task": "save it", "limit": 3}],
        ["read", {"targets": ["a.py:1-2"], "id": "r", "resend": false}],
        ["reduce", {"command": "make", "exit_code": 1, "output": "x\n"}],
        ["recall", {"query": "x", "regex": true, "run": 1, "lines": "1-"}],
        ["session/report", {"call": read, "text": "x"}],
        ["session/turn", turn],
        ["session/begin", {"text": "x", "session": "t"}],
        ["session/fork", {"from": "s", "session": "u"}],
        ["session/take_over", {"from": "s", "session": "t"}],
        ["session/stats", {}],
        ["extension/gate", step],
        ["extension/instructions", {"paths": ["a.py"], "folder": "."}],
        ["extension/rate", {"request": "why"}],
        ["$/cancelRequest", {"id": 1}],
    ]);
    let requests = requests.as_array().unwrap().iter();
    let requests = requests.map(|it| request(it[0].as_str().unwrap(), it[1].clone()));
    let tools = tool_calls().into_iter().map(|call| request("tool", call));
    requests.chain(tools).collect()
}

fn mcp_requests() -> Value {
    let calls = tool_calls().into_iter();
    let cancel =
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}});
    (calls.map(|call| request("tools/call", call)))
        .chain([
            request("tools/list", json!({"cursor": "x"})),
            hello(),
            cancel,
        ])
        .collect()
}

fn hello() -> Value {
    let client = json!({"name": "fuzz", "version": "1"});
    let params = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
    request("initialize", params)
}

fn transcript_records() -> Value {
    let call = |name, arguments| json!({"type": "toolCall", "id": "c", "name": name, "arguments": arguments});
    let reply = |block| {
        let message =
            json!({"id": "m", "role": "assistant", "content": [block], "usage": {"input": 90}});
        json!({"timestamp": "2028-02-28T23:59:50.000Z", "cwd": "/app", "message": message})
    };
    let recorded = json!({"ctx": {"call": {"tool": "read", "path": "a", "lines": [1, 2]}}});
    json!([
        reply(call("bash", json!({"command": "cd a && cat a.py | head"}))),
        reply(call("bash", json!({"command": HOSTILE}))),
        reply(call("code_read", json!({"targets": ["a.py:1-2"]}))),
        {"message": {"role": "assistant", "usage": {"input_tokens": 5, "cache_read_input_tokens": 9}}},
        {"message": {"role": "toolResult", "toolCallId": "c", "content": "one two three", "isError": false}},
        {"message": {"role": "toolResult", "content": [{"text": "x"}], "details": recorded}},
        {"message": {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", "content": "x"}]}},
        {"message": {"role": "system", "content": "x", "sections": {"a": "b"}, "toolsAdded": [1]}},
        {"type": "compaction", "summary": "x"},
    ])
}

/// Gives a server the frames, and gives its replies. It must end well, and without a panic.
fn replies(server: &str, frames: &[Vec<u8>]) -> Vec<Value> {
    let project = Sandbox::new(FILES);
    fs::write(project.root().join("../frames"), frames.join(&b'\n')).unwrap();
    let outcome = project.run(&format!("ctx {server} --session s < ../frames"));
    assert_eq!((outcome.status, &*outcome.stderr), (Some(0), ""));
    let replies = outcome.stdout.lines().map(serde_json::from_str);
    replies.map(Result::unwrap).collect()
}

proptest! {
    #![proptest_config(config(4))]

    #[test]
    fn serve_answers_every_frame_but_a_notification(
        frames in prop::collection::vec(torn(mutated(serve_requests())), 100),
    ) {
        let is_notification = |it: Value| {
            it["method"].is_string() && it.get("id").is_none()
                && (it["params"].is_object() || it["params"].is_null())
        };
        let lines = frames.iter().flat_map(|frame| frame.split(|byte| *byte == b'\n'));
        let due = (lines.filter(|line| !line.trim_ascii().is_empty()))
            .filter(|line| !serde_json::from_slice(line).is_ok_and(is_notification));
        assert_eq!(replies("serve", &frames).len(), due.count());
    }

    #[test]
    fn mcp_outlives_any_frame(frames in prop::collection::vec(torn(mutated(mcp_requests())), 100)) {
        let ping = json!({"jsonrpc": "2.0", "id": "last", "method": "ping"});
        let [hello, ping] = [hello(), ping].map(|it| vec![format!("{it}\n").into_bytes()]);
        let replies = replies("mcp", &[hello, frames, ping].concat());
        assert!(replies.iter().any(|it| it["id"] == "last"));
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn a_transcript_gives_inert_reports_or_an_error(
        lines in prop::collection::vec(torn(mutated(transcript_records())), 1..30),
    ) {
        match Profile::from_transcript(HOSTILE, &*lines.join(&b'\n')) {
            Ok(profile) => {
                let report = Comparison::new(vec![profile.clone(), profile]);
                let page = report.html();
                assert!(is_inert(&report.to_string()) && is_inert(&page));
                assert!(!page.contains("<script") && !page.contains("NaN"));
            }
            Err(error) => assert!(error.to_string().contains("holds no turn")),
        }
    }

    #[test]
    fn a_handoff_gives_inert_text_or_an_error(
        json in torn(mutated(json!([serde_json::from_str::<Value>(HANDOFF).unwrap()]))),
    ) {
        let Ok(handoff) = Handoff::from_json(&String::from_utf8_lossy(&json)) else {
            return Ok(());
        };
        let project = Sandbox::new(FILES);
        let builder = Engine::builder().cache_in_memory().language_servers(false);
        let engine = builder.state_dir(project.root().join("../state")).open(project.root()).unwrap();
        let mut session = engine.session("s").unwrap();
        let texts = [
            handoff.commit_message(),
            handoff.pull_request(),
            session.take_over(&handoff).unwrap(),
            session.rehydrate(500).unwrap().to_string(),
            engine.session("s").unwrap().handoff().unwrap().to_string(),
            session.ledger(None).unwrap().to_string(),
        ];
        assert!(texts.iter().all(|text| is_inert(text)), "{texts:?}");
    }
}
