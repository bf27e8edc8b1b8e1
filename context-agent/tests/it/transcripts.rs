//! Counters from transcripts that were recorded without the engine.

use context_agent::transcript::{Comparison, Profile};
use serde_json::{Value, json};

fn profile(records: &[Value]) -> Profile {
    let text: String = records.iter().map(|record| format!("{record}\n")).collect();
    Profile::from_transcript("run", format!("{text}{{\"cut").as_bytes()).unwrap()
}

/// Searches, files opened and reopened, source lines, compactions and seconds.
#[track_caller]
fn check(profile: &Profile, expected: [u64; 6]) {
    let stats = profile.stats();
    let seconds = stats.wall_seconds as u64;
    let actual = [
        stats.searches,
        stats.files_opened,
        stats.files_reopened,
        stats.source_lines,
        stats.compactions,
        seconds,
    ];
    assert_eq!(actual, expected);
}

fn pi_turn(input: u32, name: &str, arguments: Value, result: &str) -> [Value; 2] {
    let call = json!({"type": "toolCall", "id": "c", "name": name, "arguments": arguments});
    [
        json!({"type": "message", "timestamp": "2028-02-28T23:59:50.000Z", "message":
            {"role": "assistant", "content": [call], "usage": {"input": 10, "cacheRead": input - 10}}}),
        json!({"type": "message", "message":
            {"role": "toolResult", "toolCallId": "c", "content": [{"type": "text", "text": result}]}}),
    ]
}

#[test]
fn a_pi_run_names_its_largest_leak() {
    let mut records = [
        pi_turn(
            500,
            "bash",
            json!({"command": "make <all>"}),
            &"word ".repeat(4000),
        ),
        pi_turn(
            5600,
            "bash",
            json!({"command": "cd src && rg total"}),
            "a.py:1",
        ),
        pi_turn(5700, "read", json!({"path": "a.py:1-2"}), "one\ntwo\n"),
        pi_turn(
            5800,
            "bash",
            json!({"command": "cat ./a.py"}),
            "one\ntwo\nthree\n",
        ),
    ]
    .concat();
    records.push(json!({"type": "compaction", "timestamp": "2028-02-29T00:00:10.000Z"}));
    let profile = profile(&records);
    check(&profile, [1, 1, 1, 5, 1, 20]);
    assert_eq!(profile.input_tokens(), 17_600);
    let json = serde_json::to_value(&profile).unwrap();
    assert_eq!(
        json["leaks"][0],
        json!({"name": "raw output", "tokens": 15_000, "largest": [{"call": "make <all>", "tokens": 15_000}]})
    );
    assert_eq!(json["leaks"][1]["name"], "prompt and tool schemas");
    assert_eq!(json["skipped_lines"], 1);
    let page = Comparison::new(vec![profile]).html();
    assert!(
        page.contains("make &lt;all&gt;") && !page.contains("<script") && !page.contains("http")
    );
}

#[test]
fn claude_codes_split_replies_count_once_and_its_subagents_not_at_all() {
    let reply = |id: &str, block: Value| {
        json!({"type": "assistant", "cwd": "/app", "message": {"id": id, "role": "assistant", "content": [block],
            "usage": {"input_tokens": 5, "cache_read_input_tokens": 900, "cache_creation_input_tokens": 95}}})
    };
    let read = |path: &str| json!({"type": "tool_use", "id": "t", "name": "Read", "input": {"file_path": path}});
    let result = json!({"type": "user", "message":
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "t", "content": "1→one\n2→two"}]}});
    let mut subagent = reply("m3", read("/app/b.py"));
    subagent["isSidechain"] = true.into();
    let profile = profile(&[
        reply("m1", json!({"type": "text", "text": "Reading."})),
        reply("m1", read("/app/a.py")),
        result.clone(),
        json!({"type": "system", "subtype": "compact_boundary"}),
        reply("m2", read("a.py")),
        result,
        subagent,
    ]);
    check(&profile, [0, 1, 1, 4, 1, 0]);
    assert_eq!(profile.input_tokens(), 2000);
}

/// Turns, input tokens and billed tokens.
fn totals(records: &[Value]) -> [u64; 3] {
    let json = json!(profile(records));
    let turns = json["turns"].as_array().unwrap().len() as u64;
    let number = |key: &str| json[key].as_u64().unwrap();
    [turns, number("input_tokens"), number("billed_tokens")]
}

fn reply(fields: Value) -> Value {
    let mut message = fields;
    message["role"] = json!("assistant");
    json!({"type": "message", "message": message})
}

#[test]
fn a_failed_request_is_no_turn() {
    let answered = reply(json!({"usage": {"input": 20_000}}));
    let failed = reply(json!({"stopReason": "error", "usage": {"input": 0}}));
    let synthetic = reply(json!({"model": "<synthetic>", "usage": {"input_tokens": 0}}));
    assert_eq!(totals(&[answered, failed, synthetic]), [1, 20_000, 20_000]);
}

#[test]
fn every_request_is_billed_at_the_prices_of_the_cache() {
    let records = [
        reply(json!({"usage": {"cacheWrite": 1000}})),
        json!({"type": "usage", "kind": "cache_warm", "usage": {"cacheRead": 50_000}}),
        json!({"type": "compaction", "summary": "So far", "usage": {"input": 40_000}}),
        reply(json!({"usage": {"input": 1000}})),
    ];
    assert_eq!(totals(&records), [2, 92_000, 1250 + 5000 + 40_000 + 1000]);
}

#[test]
fn a_section_is_replaced_and_an_edited_result_leaves_the_context() {
    let words = "word ".repeat(400);
    let system = json!({"message": {"role": "system", "sections": {"rules": words}}});
    let [call, mut result] = pi_turn(9000, "bash", json!({"command": "make"}), &words);
    result["id"] = json!("r");
    let edit = json!({"type": "context_edit", "targetId": "r", "replacement": null});
    let turn = reply(json!({"usage": {"input": 9000}}));
    let json = json!(profile(&[
        system.clone(),
        call,
        result,
        system,
        turn.clone(),
        edit,
        turn
    ]));
    let sizes = |source: &str| [0, 1, 2].map(|turn| json["turns"][turn][source].as_u64().unwrap());
    assert_eq!((sizes("prompt"), sizes("output")), ([500; 3], [0, 500, 0]));
}

#[test]
fn several_reads_and_searches_in_one_call_count_as_such() {
    let script = json!({"command": "rg total; sed -n 1,2p a.py; cat b.py; git grep tax"});
    let targets = json!({"targets": ["a.py:3-4", "c.py"]});
    let records = [
        pi_turn(500, "bash", script, "a.py:1\n1\n2\nb\nb.py:1\n"),
        pi_turn(600, "mcp__ctx__code_read", targets, "3\n4\nc\n"),
    ];
    let profile = profile(&records.concat());
    check(&profile, [2, 3, 1, 6, 0, 0]);
    assert_eq!(profile.stats().tool_output_tokens, 0);
}

#[test]
fn a_subagents_own_file_is_read() {
    let mut turn = reply(json!({"usage": {"input_tokens": 700}}));
    turn["isSidechain"] = json!(true);
    assert_eq!(totals(&[turn]), [1, 700, 700]);
}

#[test]
fn another_file_is_an_error() {
    let error = Profile::from_transcript("notes.txt", &b"[1]\n\xff\n"[..]).unwrap_err();
    assert!(error.to_string().starts_with("notes.txt holds no turn"));
}
