//! Both servers, when a client sends too much or goes away.

use std::io::{BufRead, BufReader, Write};
use std::process::Child;
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use super::request;
use crate::harness::{Sandbox, capped};

fn hello() -> String {
    let client = json!({"name": "test", "version": "1"});
    let params = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
    request(0, "initialize", params)
}

/// The replies to some frames, given after a greeting and before a last request, under a memory cap.
fn replies_to(server: &str, frames: &[String]) -> Vec<Value> {
    let input = hello() + &frames.concat() + &request(9, "ping", json!({}));
    let project = Sandbox::new(&[("frames", &input)]);
    let outcome = project.run(&capped(128, &format!("ctx {server} <frames")));
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    let replies = outcome.stdout.lines().map(serde_json::from_str::<Value>);
    let mut replies: Vec<Value> = replies.map(Result::unwrap).collect();
    assert!(replies.iter().any(|reply| reply["id"] == 9));
    replies.retain(|reply| reply["id"] != 0 && reply["id"] != 9);
    replies
}

fn frame_with(value: &str) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":1,"method":"ping","params":{{"a":{value}}}}}"#) + "\n"
}

fn has_ended(server: &mut Child) -> bool {
    let has_ended = (0..1200).any(|_| {
        sleep(Duration::from_millis(25));
        server.try_wait().unwrap().is_some()
    });
    server.kill().unwrap();
    has_ended
}

#[test]
fn serve_refuses_a_message_over_a_limit_and_goes_on() {
    let frames = [
        frame_with(&format!("\"{}\"", "x".repeat(16 << 20))),
        frame_with(&format!("[{}0]", "{\"a\":0},".repeat(1 << 19))),
        frame_with(&"[".repeat(100_000)),
    ];
    let replies = replies_to("serve", &frames);
    let causes = ["over 16 MiB", "over 500000 keys", "recursion limit"];
    assert_eq!(replies.len(), causes.len());
    for (reply, cause) in replies.iter().zip(causes) {
        assert!(reply["error"].to_string().contains(cause), "{reply}");
    }
}

#[test]
fn mcp_refuses_a_message_over_a_limit_and_goes_on() {
    let frames = [
        frame_with(&"[".repeat(100_000)),
        frame_with(&format!("[{}0]", "{\"a\":0},".repeat(1 << 19))),
    ];
    let replies = replies_to("mcp", &frames);
    assert!(replies.iter().all(|reply| reply["error"].is_object()));
    assert!(replies.iter().any(|reply| reply["id"] == 1), "{replies:?}");
}

#[test]
fn a_server_exits_when_its_client_closes_either_pipe() {
    let project = Sandbox::new(&[]);
    for command in ["exec ctx serve", "exec ctx mcp"] {
        for closes_output in [false, true] {
            let mut server = project.command(command).spawn().unwrap();
            let mut input = server.stdin.take().unwrap();
            let mut output = BufReader::new(server.stdout.take().unwrap());
            input.write_all(hello().as_bytes()).unwrap();
            output.read_line(&mut String::new()).unwrap();
            if closes_output {
                drop(output);
                let ping = request(1, "ping", json!({}));
                input.write_all(ping.as_bytes()).unwrap();
            } else {
                input.write_all(b"{\"half a message").unwrap();
                drop(input);
            }
            assert!(has_ended(&mut server), "{command}, {closes_output}");
        }
    }
}
