//! The MCP server. The agents' tests also drive it with the official inspector.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};

use crate::harness::Sandbox;

struct Client {
    server: Child,
    replies: Lines<BufReader<ChildStdout>>,
    /// What the client answers when it is asked for its roots.
    roots: Value,
}

impl Client {
    fn connect(project: &Sandbox, command: &str) -> Self {
        Self::offering(json!({}), project, command)
    }

    fn offering(capabilities: Value, project: &Sandbox, command: &str) -> Self {
        let mut server = project.command(command).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut client = Self {
            server,
            replies,
            roots: json!([]),
        };
        let hello = json!({
            "protocolVersion": "2025-11-25",
            "capabilities": capabilities,
            "clientInfo": {"name": "test", "version": "1"},
        });
        let reply = client.request("initialize", hello);
        assert_eq!(reply["result"]["serverInfo"]["name"], "ctx");
        client.send(json!({"method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"id": 1, "method": method, "params": params}));
        loop {
            let line = self.replies.next().unwrap().unwrap();
            let message: Value = serde_json::from_str(&line).unwrap();
            if message["method"] == "roots/list" {
                self.send(json!({"id": message["id"], "result": {"roots": self.roots}}));
            } else if message["id"] == 1 {
                return message;
            }
        }
    }

    fn call(&mut self, name: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({"name": name, "arguments": arguments}))
    }
}

impl Drop for Client {
    /// Waiting closes the input, which must end the server.
    fn drop(&mut self) {
        let status = self.server.wait().unwrap();
        assert!(status.success() || std::thread::panicking());
    }
}

fn project() -> Sandbox {
    let body: String = (0..30).map(|n| format!("    step_{n}()\n")).collect();
    Sandbox::new(&[("a.py", &format!("def save():\n{body}"))])
}

fn text(reply: &Value) -> &str {
    reply["result"]["content"][0]["text"].as_str().unwrap()
}

#[test]
fn it_offers_the_chosen_tools_as_read_only() {
    let project = project();
    let mut client = Client::connect(&project, "ctx mcp --tools find");
    let tools = &client.request("tools/list", json!({}))["result"]["tools"];
    assert_eq!(tools.as_array().unwrap().len(), 1);
    assert_eq!(tools[0]["annotations"]["readOnlyHint"], true);
    let refusal = client.call("code_read", json!({"targets": ["a.py"]}));
    let expected = "there is no tool \"code_read\"; use code_find";
    assert_eq!(refusal["error"]["message"], expected);
}

#[test]
fn it_asks_for_its_main_tools_to_be_loaded() {
    let project = project();
    let listed = Client::connect(&project, "ctx mcp").request("tools/list", json!({}));
    let tools = listed["result"]["tools"].as_array().unwrap().iter();
    let loaded = tools.filter(|it| it["_meta"]["anthropic/alwaysLoad"] == true);
    let names = Vec::from_iter(loaded.map(|it| &it["name"]));
    assert_eq!(names, ["code_context", "code_read"]);
}

#[test]
#[cfg(unix)]
fn it_follows_the_clients_folders_unless_given_a_root() {
    let project = project();
    project.write("../named/b.py", "");
    project.write("../my root/c.py", "");
    let root = |name| json!({"uri": format!("file://{}/../{name}", project.root().display())});
    let files = |client: &mut Client, roots| {
        client.roots = roots;
        text(&client.call("code_find", json!({"name": "*.py"}))).to_owned()
    };
    let (offer, command) = (json!({"roots": {}}), "CLAUDE_PROJECT_DIR=../named ctx mcp");
    let mut client = Client::offering(offer.clone(), &project, command);
    assert_eq!(files(&mut client, json!([root("gone")])), "b.py\n");
    assert_eq!(files(&mut client, json!([root("my%20root")])), "c.py\n");
    let both = files(&mut client, json!([root("project"), root("named")]));
    assert!(both.contains("project/a.py") && both.contains("named/b.py"));

    let mut client = Client::offering(offer, &project, &format!("{command} --root ."));
    assert_eq!(files(&mut client, json!([root("named")])), "a.py\n");
}

#[test]
fn a_cut_reply_is_within_40_000_bytes_with_its_note() {
    let project = Sandbox::new(&[("a", &"x\n".repeat(9_000))]);
    let mut client = Client::connect(&project, "ctx mcp");
    let reply = client.call("code_context", json!({"query": "ctx search x --all"}));
    assert!(text(&reply).len() <= 40_000 && text(&reply).contains("more lines"));
}

#[test]
fn a_whole_number_may_have_a_decimal_point() {
    let project = project();
    let mut client = Client::connect(&project, "ctx mcp");
    let reply = client.call("code_search", json!({"pattern": "step_7", "context": 1.0}));
    assert!(text(&reply).contains("step_8"), "{reply}");
}

#[test]
fn a_repeat_is_sent_in_full() {
    let project = project();
    let mut client = Client::connect(&project, "ctx mcp");
    for _ in 0..2 {
        let reply = client.call("code_read", json!({"targets": ["save"]}));
        assert!(text(&reply).contains("step_29()"), "{reply}");
    }
}

#[test]
fn a_repeat_is_skipped_in_a_named_session() {
    let project = project();
    let mut client = Client::connect(&project, "ctx mcp --session s");
    client.call("code_read", json!({"targets": ["save"]}));
    let reply = client.call("code_read", json!({"targets": ["save"]}));
    assert!(text(&reply).contains("[in context"), "{reply}");
}

#[test]
fn notes_reach_the_handoff() {
    let project = project();
    let mut client = Client::connect(&project, "ctx mcp");
    let hint = json!({"query": "ctx session extend 'who saves' --session=other"});
    let reply = client.call("code_context", hint);
    assert_eq!(text(&reply), "The budget is extended.");
    client.call("code_session", json!({"kind": "risks", "text": "Old rows"}));
    let reply = client.call("code_session", json!({"kind": "handoff"}));
    assert!(text(&reply).contains("Old rows"), "{reply}");
}

#[test]
fn a_bad_call_is_a_result_that_the_model_sees() {
    let project = project();
    let mut client = Client::connect(&project, "ctx mcp");
    let reply = client.call("code_read", json!({"targets": ["a.py:90-99"]}));
    assert_eq!(reply["result"]["isError"], true);
    assert!(text(&reply).contains("ends at line 31"), "{reply}");
}

#[test]
fn it_goes_on_after_a_cancellation() {
    let project = project();
    let mut client = Client::connect(&project, "ctx mcp");
    let params = json!({"name": "code_references", "arguments": {"name": "save"}});
    client.send(json!({"id": 7, "method": "tools/call", "params": params}));
    client.send(json!({"method": "notifications/cancelled", "params": {"requestId": 7}}));
    assert_eq!(
        text(&client.call("code_find", json!({"name": "*.py"}))),
        "a.py\n"
    );
}

#[test]
fn it_exits_if_no_client_speaks() {
    assert_eq!(project().run("ctx mcp").status, Some(0));
}
