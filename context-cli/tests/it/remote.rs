//! The user's workspaces, and a remote corpus played by a recorded Zoekt reply.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc;
use std::{env, thread};

use serde_json::Value;

use crate::harness::Sandbox;

/// Gives every request the recorded matches of `sendReceipt` in the repository `mailer`. Returns
/// its URL, and the bodies of the requests.
fn zoekt(status: u16) -> (String, mpsc::Receiver<String>) {
    let recording = include_str!("../../../context-remote/tests/zoekt-exchanges.jsonl");
    let exchange = recording
        .lines()
        .find(|line| line.contains("CRLF file"))
        .unwrap();
    let reply = serde_json::from_str::<Value>(exchange).unwrap()["reply"].to_string();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut reader = BufReader::new(&stream);
            let head = reader
                .by_ref()
                .lines()
                .map(Result::unwrap)
                .take_while(|line| !line.is_empty());
            let length = head
                .filter_map(|line| line.strip_prefix("content-length: ")?.parse::<u64>().ok())
                .sum();
            let mut body = String::new();
            reader.take(length).read_to_string(&mut body).unwrap();
            let _ = sender.send(body);
            let headers = format!("connection: close\r\ncontent-length: {}", reply.len());
            let _ = write!(stream, "HTTP/1.1 {status} X\r\n{headers}\r\n\r\n{reply}");
        }
    });
    (url, receiver)
}

/// The start of a command line whose configuration is in the project's `.config` folder.
const CTX: &str = "CTX_CONFIG_DIR=.config ctx";

fn configured(url: &str, more: &str) -> Sandbox {
    let corpus =
        format!("[[corpus]]\nname = \"org\"\nkind = \"zoekt\"\nurls = [\"{url}\"]\n{more}");
    Sandbox::new(&[
        ("a.py", "# sendReceipt is elsewhere\n"),
        (".config/corpora.toml", &corpus),
    ])
}

#[test]
fn a_corpus_is_asked_on_request_and_its_candidates_are_verified() {
    let (url, requests) = zoekt(200);
    let project = configured(&url, "");
    assert_eq!(
        project
            .run(&format!("{CTX} search 'function sendReceipt'"))
            .status,
        Some(1)
    );
    assert!(requests.try_recv().is_err());

    assert_eq!(
        project
            .run(&format!("{CTX} search --remote 'sendReceipt( is|.id:)'"))
            .stdout,
        "mailer@HEAD/app/receipts.ts:5  export function sendReceipt(id: string) {\n\
         a.py:1  # sendReceipt is elsewhere\n"
    );
    assert!(
        requests.recv().unwrap().contains("(?i)(^|/)project"),
        "the checkout is left out"
    );
}

#[test]
fn a_corpus_that_escalates_is_asked_only_when_the_checkout_has_nothing() {
    let (url, requests) = zoekt(200);
    let project = configured(&url, "escalate = true");
    assert_eq!(
        project.run(&format!("{CTX} search sendReceipt")).status,
        Some(0)
    );
    assert!(requests.try_recv().is_err());

    let outcome = project.run(&format!("{CTX} search --json 'function sendReceipt'"));
    let answer: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let found = &answer["evidence"][0];
    assert_eq!(
        [&found["repo"], &found["commit"], &found["path"]],
        ["mailer", "HEAD", "app/receipts.ts"]
    );
    assert!(
        answer["backends"]
            .as_array()
            .unwrap()
            .contains(&"zoekt".into())
    );
}

#[test]
fn a_failing_corpus_leaves_the_local_answer_and_shows_no_address_or_secret() {
    let (url, _requests) = zoekt(429);
    let project = configured(&url, "secret_env = \"TOKEN\"");
    let outcome = project.run(&format!("TOKEN=hunter2 {CTX} search --remote sendReceipt"));
    assert_eq!(
        outcome.stdout + &outcome.stderr,
        "a.py:1  # sendReceipt is elsewhere\n\
         This answer is partial.\n\
         The corpus org is throttling requests; ask later.\n"
    );
}

#[test]
fn a_mistake_in_the_configuration_names_its_line_and_not_its_text() {
    let project = Sandbox::new(&[(
        ".config/corpora.toml",
        "[[corpus]]\nurls = \"https://secret.example\"\n",
    )]);
    let message = project.run(&format!("{CTX} find --remote a")).stderr;
    assert!(
        message.contains("corpora.toml:2") && !message.contains("secret.example"),
        "{message}"
    );
}

#[test]
fn a_workspace_or_repeated_roots_open_several_checkouts() {
    let project = Sandbox::new(&[
        ("web/a.txt", "needle\n"),
        ("api/b.txt", "needle\n"),
        (".config/workspaces.toml", "shop = [\"~/web\", \"api\"]\n"),
    ]);
    for flags in ["--workspace shop", "--root web --root api"] {
        let outcome = project.run(&format!("HOME=$PWD {CTX} {flags} search --all needle"));
        assert_eq!(
            outcome.stdout, "web/a.txt:1:needle\napi/b.txt:1:needle\n",
            "{outcome:?}"
        );
    }
    let message = project
        .run(&format!("{CTX} --workspace mall find a"))
        .stderr;
    assert!(
        message.contains("there is no workspace named mall"),
        "{message}"
    );
}

/// With `CTX_TEST_ZOEKT_URL`, a live server that holds the word `CTX_TEST_ZOEKT_WORD` stands in for
/// the recording.
#[test]
fn every_remote_match_holds_the_word() {
    let url = env::var("CTX_TEST_ZOEKT_URL").unwrap_or_else(|_| zoekt(200).0);
    let word = env::var("CTX_TEST_ZOEKT_WORD").unwrap_or_else(|_| "sendReceipt".to_owned());
    let outcome = Sandbox::new(&[]).run(&format!(
        "CTX_ZOEKT_URL='{url}' ctx search --remote --all -Fw '{word}'"
    ));
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    assert!(
        outcome
            .stdout
            .lines()
            .all(|line| line.contains('@') && line.contains(&word)),
        "{outcome:?}"
    );
}
