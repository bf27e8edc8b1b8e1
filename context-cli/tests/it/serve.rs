//! The JSON-RPC server.

#[cfg(unix)]
mod pipes;
mod session;

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::harness::Sandbox;

fn request(id: u32, method: &str, params: Value) -> String {
    format!(
        "{}\n",
        json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
    )
}

/// Calls one method, and gives its result or else its error.
pub fn call(project: &Sandbox, method: &str, params: Value) -> Value {
    let mut reply = exchange(project, &request(1, method, params)).remove(0);
    let key = if reply["error"].is_null() {
        "result"
    } else {
        "error"
    };
    reply[key].take()
}

/// Sends all the input, closes it, and gives the replies in the order of their ids.
fn exchange(project: &Sandbox, input: &str) -> Vec<Value> {
    let outcome = project.run_with_input("ctx serve", input);
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    let mut replies: Vec<Value> = outcome
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    replies.sort_by_key(|reply| reply["id"].as_u64());
    replies
}

#[test]
fn it_answers_every_request_and_exits_when_its_input_ends() {
    let project = Sandbox::new(&[("a.py", "def add(a, b):\n    return a+b\n")]);
    let input = request(1, "ask", json!({"query": "add", "text": true}))
        + &request(
            2,
            "search",
            json!({"pattern": "A+B", "regex": false, "ignore_case": true, "all": true}),
        )
        + &request(
            3,
            "read",
            json!({"targets": ["a.py:2-2"], "max_tokens": 100}),
        );
    let replies = exchange(&project, &input);
    assert!(
        replies[0]["result"]["text"]
            .as_str()
            .unwrap()
            .contains("a.py:1-2  def add(a, b)")
    );
    assert_eq!(replies[1]["result"]["evidence"][0]["line"], 2);
    assert_eq!(
        replies[2]["result"]["evidence"][0]["text"],
        "    return a+b"
    );
}

#[test]
fn bad_messages_get_errors_and_notifications_get_nothing() {
    let input = "not json\n\n{\"jsonrpc\":\"2.0\",\"method\":\"ask\"}\n".to_owned()
        + &request(1, "dance", json!({}))
        + &request(2, "ask", json!({}))
        + &request(3, "search", json!({"pattern": "a("}));
    let replies = exchange(&Sandbox::new(&[]), &input);
    let codes: Vec<_> = replies
        .iter()
        .map(|reply| reply["error"]["code"].as_i64().unwrap())
        .collect();
    assert_eq!(codes, [-32700, -32601, -32602, -32602]);
}

#[test]
fn a_waiting_request_can_be_cancelled() {
    let project = Sandbox::new(&[("a.txt", &"needle\n".repeat(20_000))]);
    // Each reply is larger than a pipe, so until they are read these hold up every worker.
    let search = |id| request(id, "search", json!({"pattern": "needle", "all": true}));
    let cancel = json!({"jsonrpc": "2.0", "method": "$/cancelRequest", "params": {"id": 9}});
    // Blank lines that outgrow a pipe too, so that writing ends only once the cancellation is read.
    let input = format!(
        "{}{cancel}{}",
        (1..=9).map(search).collect::<String>(),
        "\n".repeat(1 << 18)
    );
    let replies = exchange(&project, &input);
    assert_eq!(replies[7]["result"]["status"], "complete");
    assert_eq!(replies[8]["error"]["code"], -32800);
}

#[test]
fn an_edit_counts_from_the_very_next_request() {
    let project = Sandbox::new(&[]);
    let mut server = project.command("exec ctx serve").spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    let mut replies = BufReader::new(server.stdout.take().unwrap()).lines();
    for round in 100..150 {
        project.write("a.txt", &format!("version {round}\n"));
        input
            .write_all(request(round, "search", json!({"pattern": "version"})).as_bytes())
            .unwrap();
        let reply: Value = serde_json::from_str(&replies.next().unwrap().unwrap()).unwrap();
        assert_eq!(
            reply["result"]["evidence"][0]["text"],
            format!("version {round}")
        );
    }
    drop(input);
    assert!(server.wait().unwrap().success());
}

#[test]
fn it_gives_its_version_and_lists_its_tools() {
    let project = Sandbox::new(&[]);
    let hello = call(&project, "initialize", json!({"client": "any"}));
    assert_eq!(hello["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(hello["protocol"], 1);

    let printed: Value = serde_json::from_str(&project.run("ctx tools").stdout).unwrap();
    assert_eq!(call(&project, "tools", json!({"session": "s"})), printed);
    let sessionless = call(&project, "tools", json!({"names": ["read", "session"]}));
    assert_eq!(sessionless["tools"].as_array().unwrap().len(), 1);
    let refusal = call(&project, "tools", json!({"names": ["nothing"]}));
    assert_eq!(refusal["data"]["kind"], "host");
}
