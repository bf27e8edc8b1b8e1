//! A model's tool calls, through `Engine::tools`.

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::{fs, thread};

use context_router::session::{Message, Pruning};
use context_router::tools::{ToolCall, Tools, Toolset};
use context_router::{Backend, BackendError, Engine, ErrorKind, Evidence, Exit, Request};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::fixture::{Project, SHOP};

fn project() -> (Project, TempDir) {
    let state = TempDir::new().unwrap();
    let builder = Engine::builder().language_servers(false);
    (Project::with(SHOP, builder.state_dir(state.path())), state)
}

fn text(tools: &Tools, name: &str, arguments: Value) -> String {
    tools
        .call(ToolCall::new(name, arguments))
        .unwrap()
        .to_string()
}

fn failure(tools: &Tools, name: &str, arguments: Value) -> ErrorKind {
    tools
        .call(ToolCall::new(name, arguments))
        .unwrap_err()
        .kind()
}

fn read_users(id: &str) -> ToolCall {
    ToolCall::new("code_read", json!({"targets": ["shop/users.py"]})).with_id(id)
}

#[test]
fn arguments_may_be_an_object_or_its_text() {
    let (project, _state) = project();
    let (tools, arguments) = (project.engine.tools(), json!({"name": "Mailer"}));
    let expected = "Definition\n  shop/mail.py:1-4  class Mailer\n";
    assert_eq!(
        text(&tools, "code_symbol", arguments.to_string().into()),
        expected
    );
    assert_eq!(text(&tools, "code_symbol", arguments), expected);
}

#[test]
fn a_models_mistakes_are_told_from_the_hosts() {
    let (project, _state) = project();
    let tools = project.engine.tools();
    for (name, arguments) in [
        ("code_grep", json!({})),
        ("code_find", json!("{\"name\": ")),
        ("code_find", json!({"name": {}})),
        ("code_find", json!([])),
        ("code_search", json!({"pattern": "a", "context": -1})),
        ("code_context", json!({"query": "a", "mode": "guess"})),
        ("code_context", json!({"query": "ctx session delete"})),
        ("code_read", json!({"targets": ["../x"]})),
    ] {
        assert_eq!(
            failure(&tools, name, arguments),
            ErrorKind::Request,
            "{name}"
        );
    }
    let note = json!({"kind": "goal", "text": "Fix it"});
    assert_eq!(
        failure(&tools, "code_session", note.clone()),
        ErrorKind::Host
    );
    assert_eq!(
        failure(&tools.with_session("a\nb"), "code_session", note),
        ErrorKind::Host
    );
    assert_eq!(
        Toolset::select(["grep"]).unwrap_err().kind(),
        ErrorKind::Host
    );
}

#[test]
fn a_damaged_session_fails_a_note_and_only_warns_of_a_read() {
    let (project, state) = project();
    let tools = project.engine.tools().with_session("s");
    assert_eq!(tools.call(read_users("1")).unwrap().warning(), None);
    let mut roots = fs::read_dir(state.path().join("sessions"))
        .unwrap()
        .flatten();
    let root = roots.find(|entry| entry.path().is_dir()).unwrap();
    fs::write(root.path().join("s.sqlite"), "not a database").unwrap();

    let reply = tools.call(read_users("2")).unwrap();
    assert!(reply.text().contains("class UserService"));
    assert!(reply.warning().unwrap().contains("is damaged"));
    let note = json!({"kind": "goal", "text": "Fix it"});
    assert_eq!(failure(&tools, "code_session", note), ErrorKind::Store);
}

#[test]
fn only_the_tools_that_can_work_are_declared() {
    let (project, _state) = project();
    let toolset = Toolset::select(["read", "session"]).unwrap();
    let tools = project.engine.tools().with_toolset(toolset);
    assert_eq!(tools.toolset().definitions().len(), 1);
    assert_eq!(
        failure(&tools, "code_find", json!({"name": "a"})),
        ErrorKind::Request
    );
    assert_eq!(tools.with_session("s").toolset().definitions().len(), 2);
}

#[test]
fn the_hint_of_reduced_output_is_followed() {
    let (project, _state) = project();
    let tools = project.engine.tools().with_session("s");
    let log: String = (0..2000).map(|n| format!("test t{n} ... ok\n")).collect();
    let mut session = tools.session().unwrap();
    let reduced = session.reduce("cargo test", Exit::Code(0), log.as_bytes());
    assert!(reduced.to_string().contains("ctx recall --run 1"));
    let found = text(
        &tools,
        "code_context",
        json!({"query": "ctx recall --run 1 t77"}),
    );
    assert!(found.contains("test t77 ... ok"), "{found}");
}

#[test]
fn a_turn_says_which_results_the_model_has() {
    let (project, _state) = project();
    let tools = project.engine.tools().with_session("s");
    let mut session = tools.session().unwrap();
    let first = tools.call(read_users("1")).unwrap();
    let messages = [Message::result(first.call().clone(), first.text()).with_id("1")];
    session.turn(&messages, Pruning::default()).unwrap();
    let pointer = tools.call(read_users("2")).unwrap();
    assert!(pointer.text().contains("in context"));
    assert_ne!(
        pointer.call(),
        first.call(),
        "a pointer is no read of the file"
    );

    let turn = session
        .turn_after_compaction(&[], Pruning::default())
        .unwrap();
    assert!(turn.restored().unwrap().contains("class UserService"));
}

#[test]
fn a_pointer_never_lets_the_read_behind_it_be_pruned() {
    let (project, _state) = project();
    project.write("long.txt", "a line of some length\n".repeat(60));
    let mut session = project.engine.session("s").unwrap();
    let texts = [0, 1].map(|_| session.read(["long.txt"]).unwrap().to_string());
    let call = context_router::session::Call::read("long.txt", None);
    let turn = |text| [Message::assistant(""), Message::result(call.clone(), text)];
    let pruning = Pruning::default().with_recent_turns(1).with_batch_tokens(1);
    let mut pruned = |later| {
        let messages = [turn(&texts[0]), turn(later)].concat();
        session.prune(&messages, pruning).unwrap().len()
    };
    assert_eq!((pruned(&texts[1]), pruned(&texts[0])), (0, 1));
}

/// A backend that says when it has been reached, and then waits to be released.
struct Gate(Sender<()>, Mutex<Receiver<()>>);

impl Backend for Gate {
    fn name(&self) -> &str {
        "gate"
    }

    fn evidence(&self, request: &Request<'_>) -> Result<Vec<Evidence>, BackendError> {
        if request.subject() == "Mailer" {
            self.0.send(())?;
            self.1.lock().unwrap().recv()?;
        }
        Ok(Vec::new())
    }
}

#[test]
fn a_slow_call_holds_up_no_other_in_its_session() {
    let ((reached, has_reached), (release, released)) = (mpsc::channel(), mpsc::channel());
    let state = TempDir::new().unwrap();
    let builder = Engine::builder()
        .language_servers(false)
        .state_dir(state.path());
    let project = Project::with(SHOP, builder.backend(Gate(reached, Mutex::new(released))));
    let tools = project.engine.tools().with_session("s");
    thread::scope(|scope| {
        scope.spawn(|| text(&tools, "code_symbol", json!({"name": "Mailer"})));
        has_reached.recv().unwrap();
        let quick = tools.call(read_users("1"));
        release.send(()).unwrap();
        assert_eq!(quick.unwrap().warning(), None);
    });
    let stats = tools.session().unwrap().stats().unwrap();
    assert_eq!((stats.searches, stats.files_opened), (1, 1));
}
