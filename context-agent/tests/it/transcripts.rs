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

#[test]
fn another_file_is_an_error() {
    let error = Profile::from_transcript("notes.txt", &b"[1]\n\xff\n"[..]).unwrap_err();
    assert!(error.to_string().starts_with("notes.txt holds no turn"));
}
