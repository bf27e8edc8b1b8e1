//! The tools' definitions, and the methods of `ctx serve` that an extension calls.

use serde_json::{Value, json};

use crate::harness::Sandbox;
use crate::serve::call;

fn project() -> Sandbox {
    Sandbox::new(&[
        ("shop/cart.py", "def total(a, b):\n    return a+b\n"),
        ("shop/AGENTS.md", "Prices are cents.\n"),
        ("AGENTS.md", "Be brief.\n"),
        ("api.py", "from shop.cart import total\n\ntotal(1, 2)\n"),
    ])
}

/// The text of a tool's reply, or of its error.
fn use_tool(project: &Sandbox, name: &str, arguments: Value) -> String {
    let reply = call(
        project,
        "tool",
        json!({"name": name, "arguments": arguments}),
    );
    let text = reply["text"].as_str().or(reply["message"].as_str());
    text.unwrap().to_owned()
}

#[track_caller]
fn check(name: &str, arguments: Value, expected: &str) {
    let text = use_tool(&project(), name, arguments);
    assert!(text.contains(expected), "{name} gave:\n{text}");
}

#[test]
fn each_tool_answers() {
    check("code_context", json!({"query": "total"}), "api.py:3");
    check("code_find", json!({"name": "cart"}), "shop/cart.py");
    check("code_symbol", json!({"name": "total"}), "shop/cart.py:1-2");
    check("code_references", json!({"name": "total"}), "total(1, 2)");
    check("code_read", json!({"targets": ["total"]}), "2\t    return");
    let in_mode = |mode| json!({"query": "total", "mode": mode});
    check("code_context", in_mode("locate"), "shop/cart.py");
    check("code_context", in_mode("trace"), "shop/cart.py");
    check("code_context", in_mode("trace_up"), "api.py");
    let search = json!({"pattern": "A+B", "literal": true, "ignore_case": true, "paths": null});
    check("code_search", search, "shop/cart.py:2");
}

#[test]
fn the_tests_mode_takes_paths() {
    let project = project();
    let test = "from shop.cart import total\n\ndef test_total():\n    total(1, 2)\n";
    project.write("tests/test_cart.py", test);
    let arguments = json!({"query": "api.py shop/cart.py", "mode": "tests"});
    let text = use_tool(&project, "code_context", arguments);
    assert!(text.contains("tests/test_cart.py"), "{text}");
}

#[test]
fn a_mistake_is_explained() {
    check(
        "code_find",
        json!({"query": "a"}),
        "needs the argument \"name\"",
    );
    check("code_search", json!({"pattern": "("}), "invalid regex");
    check("code_grep", json!({}), "use code_context, code_find");
    check("recall", json!({"query": "", "lines": "x"}), "as in 10-20");
    check(
        "code_context",
        json!({"query": "ctx find a --up"}),
        "'--up'",
    );
}

#[test]
fn a_hint_is_followed_but_no_command_is_run() {
    let hint = json!({"query": "ctx search -F 'a+b' --all"});
    check("code_context", hint, "shop/cart.py:2:    return a+b\n");
    let project = project();
    let text = use_tool(
        &project,
        "code_context",
        json!({"query": "ctx run touch x"}),
    );
    assert!(text.contains("not a question"), "{text}");
    assert!(!project.root().join("x").exists());
}

#[test]
fn a_reply_without_a_budget_is_still_bounded() {
    let project = Sandbox::new(&[("a.txt", &"é needle\n".repeat(20_000))]);
    let hint = json!({"query": "ctx search needle --all"});
    let text = use_tool(&project, "code_context", hint);
    let shown = text.lines().count() - 1;
    assert!(text.len() < 41_000);
    assert!(text.contains(&format!("needle\n+{} more lines", 20_000 - shown)));
}

#[test]
fn output_in_a_file_is_reduced_and_recalled() {
    let project = project();
    let log: String = (0..400).map(|n| format!("test t{n} ... ok\n")).collect();
    project.write("log", &log);
    let output = json!({"command": "cargo test", "exit_code": 0, "file": "log"});
    assert_eq!(call(&project, "reduce", output)["unchanged"], false);
    let text = use_tool(&project, "recall", json!({"query": "", "lines": "78"}));
    assert!(text.contains("test t77 ... ok"), "{text}");
}

#[test]
fn only_instructions_that_the_agent_has_not_loaded_are_given() {
    let project = project();
    let ask = |params| call(&project, "extension/instructions", params);
    let nested = json!([{"path": "shop/AGENTS.md", "text": "Prices are cents."}]);
    assert_eq!(ask(json!({"paths": ["shop/cart.py", "api.py"]})), nested);
    assert_eq!(
        ask(json!({"paths": ["cart.py"], "folder": "shop"})),
        json!([])
    );
    assert_eq!(ask(json!({"paths": ["shop/AGENTS.md", ".."]})), json!([]));
}

#[cfg(unix)]
#[test]
fn instructions_never_come_from_outside_the_root() {
    let project = project();
    project.run("echo private > ../private; ln -sf ../../private shop/AGENTS.md");
    let reached = json!({"paths": ["shop/cart.py"]});
    assert_eq!(call(&project, "extension/instructions", reached), json!([]));
}

#[test]
fn the_definitions_stay_small() {
    use context_router::{TokenCounter, TokenEstimate};

    let printed = project().run("ctx tools").stdout;
    let toolset: Value = serde_json::from_str(&printed).unwrap();
    let instructions = toolset["instructions"].as_str().unwrap();
    assert!((1..150).contains(&instructions.split_whitespace().count()));
    assert!(TokenEstimate.count(&printed) < 700);
    let lean = project().run("CTX_TOOLS=lean ctx tools").stdout;
    assert!(lean.contains("code_read") && TokenEstimate.count(&lean) < 300);
}

#[test]
fn a_user_can_load_fewer_tools() {
    let project = project();
    let printed = project.run("CTX_TOOLS=find,recall ctx tools").stdout;
    assert_eq!(printed.matches("\"description\"").count(), 2);
    assert!(!printed.contains("code_read"), "{printed}");
    let outcome = project.run("ctx tools --tools grep");
    assert_eq!(outcome.status, Some(2));
    assert!(outcome.stderr.contains("there is no tool \"grep\""));
}

#[test]
fn instructions_carry_no_terminal_codes() {
    let project = project();
    project.write("shop/AGENTS.md", "One\r\n\x1b[2JTwo\n");
    let reached = json!({"paths": ["shop/cart.py"]});
    let found = call(&project, "extension/instructions", reached);
    assert_eq!(found[0]["text"], "One\n\\u{1b}[2JTwo");
}

#[test]
fn any_amount_of_context_can_be_asked_for() {
    let search = json!({"pattern": "return", "context": u64::MAX});
    check("code_search", search, "def total(a, b):");
}

#[test]
fn an_error_says_whose_it_is() {
    let project = project();
    let fault = |method, params| {
        let error = call(&project, method, params);
        (error["code"].clone(), error["data"]["kind"].clone())
    };
    let mistake = json!({"name": "code_search", "arguments": "{\"pattern\": \"(\"}"});
    assert_eq!(fault("tool", mistake), (json!(-32602), json!("request")));
    let note = json!({"name": "code_session", "arguments": {"kind": "goal", "text": "a"}});
    assert_eq!(fault("tool", note), (json!(-32602), json!("host")));

    project.run(
        "ctx --session s find cart; for f in ../state/sessions/*/s.sqlite; do echo x > $f; done",
    );
    assert_eq!(
        fault("session/stats", json!({"session": "s"})),
        (json!(-32001), json!("store"))
    );
    let answer = call(&project, "find", json!({"name": "cart", "session": "s"}));
    assert!(answer["warning"].as_str().unwrap().contains("is damaged"));
}

#[test]
fn instructions_in_utf16_are_decoded() {
    let project = project();
    std::fs::write(project.root().join("shop/AGENTS.md"), b"\xff\xfeO\0K\0").unwrap();
    let found = call(
        &project,
        "extension/instructions",
        json!({"paths": ["shop/cart.py"]}),
    );
    assert_eq!(found[0]["text"], "OK");
}
