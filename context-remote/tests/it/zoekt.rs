//! Zoekt, as recorded from its own JSON handlers.

use base64::prelude::{BASE64_STANDARD, Engine};
use context_core::Search;
use context_core::internal::Interrupt;
use context_remote::{Corpus, Fault, Fetched, Need, Scope, Zoekt};
use serde_json::{Value, json};

use crate::server::{NO_FILES, Server, everywhere};

/// Replays the exchange whose description starts so, and gives the query that it was recorded for.
fn replay(what: &str) -> (Server, String) {
    let mut exchanges = include_str!("../zoekt-exchanges.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    let exchange = exchanges
        .find(|exchange| exchange["what"].as_str().unwrap().starts_with(what))
        .unwrap();
    let reply = (
        exchange["status"].as_u64().unwrap() as u16,
        exchange["reply"].to_string(),
    );
    (
        Server::start(move |_| Some(reply.clone())),
        exchange["request"]["Q"].as_str().unwrap().to_owned(),
    )
}

fn lines(search: Search) -> Need {
    Need::Lines(search.options().clone())
}

fn fetch(server: &Server, need: &Need, scope: &Scope) -> Result<Fetched, Fault> {
    Zoekt::new(server.connection()).fetch(need, scope, &Interrupt::default())
}

fn query_sent(need: &Need, scope: &Scope) -> String {
    let (server, _) = replay("no match");
    assert!(fetch(&server, need, scope).unwrap().files.is_empty());
    let request: Value = serde_json::from_str(&server.requests()[0].body).unwrap();
    request["Q"].as_str().unwrap().to_owned()
}

#[test]
fn literals_are_asked_for_as_they_were_in_the_recordings() {
    for (what, text) in [
        ("literal in two", "invoice.paid"),
        ("chunk matches", "€ test"),
        ("display limit", "retryLimit"),
    ] {
        assert_eq!(
            query_sent(&lines(Search::literal(text)), &everywhere()),
            replay(what).1
        );
    }
}

#[test]
fn chunks_are_put_at_their_line_numbers() {
    let (server, _) = replay("one repository; CRLF");
    let fetched = fetch(
        &server,
        &lines(Search::literal("sendReceipt")),
        &everywhere(),
    )
    .unwrap();
    let file = &fetched.files[0];
    assert_eq!(
        (&*file.repository, &*file.path, file.is_whole),
        ("mailer", "app/receipts.ts", false)
    );
    let lines: Vec<&str> = file.text.split('\n').collect();
    assert_eq!(
        (lines[3], lines[4]),
        ("", "export function sendReceipt(id: string) {")
    );
    assert!(fetched.gaps.is_empty());

    let (server, _) = replay("chunk matches");
    let fetched = fetch(
        &server,
        &self::lines(Search::literal("€ test").context(1, 1)),
        &everywhere(),
    );
    assert!(
        fetched.unwrap().files[0]
            .text
            .lines()
            .nth(4)
            .unwrap()
            .contains("café € test")
    );
}

#[test]
fn a_match_in_a_name_is_no_line_of_the_file() {
    let (server, _) = replay("file name");
    let fetched = fetch(
        &server,
        &Need::Paths(vec!["receipts".into()]),
        &everywhere(),
    )
    .unwrap();
    assert_eq!(
        (&*fetched.files[0].path, &*fetched.files[0].text),
        ("app/receipts.ts", "")
    );
}

#[test]
fn a_search_that_was_cut_short_has_a_gap() {
    for (what, gap) in [
        ("display limit", "gave 2 of 6 candidate files"),
        ("match limit", "stopped at its limit"),
    ] {
        let fetched = fetch(
            &replay(what).0,
            &lines(Search::literal("retryLimit")),
            &everywhere(),
        )
        .unwrap();
        assert_eq!(fetched.files.len(), 2);
        assert!(fetched.gaps[0].starts_with(gap), "{:?}", fetched.gaps);
    }
}

#[test]
fn a_rejected_query_is_a_fault() {
    let outcome = fetch(
        &replay("bad query").0,
        &lines(Search::literal("a")),
        &everywhere(),
    );
    assert_eq!(outcome.unwrap_err(), Fault::Status(400));
}

#[test]
fn a_pattern_stays_data() {
    let sent = query_sent(&lines(Search::literal(r#"a" or repo:"x\"#)), &everywhere());
    assert_eq!(sent, r#"case:yes content:"a\" or repo:\"x\\\\""#);
}

#[test]
fn a_regex_is_sent_as_the_text_that_it_requires() {
    let scope = Scope {
        except: vec!["api".into()],
        ..everywhere()
    };
    assert_eq!(
        query_sent(
            &lines(Search::regex(r"(send|post)\w+Receipt").ignore_case(true)),
            &scope
        ),
        r#"case:no ((content:"send" or content:"post") content:"receipt") -repo:"(?i)(^|/)api(\\.git)?$""#
    );
}

/// A server that has these files, in the shape of Zoekt's `FileMatch`. No recording has whole files.
fn holding(files: Vec<Value>) -> Server {
    let reply = json!({"Result": {
        "FileCount": files.len(), "Files": files, "FilesSkipped": 0, "ShardsSkipped": 0, "Crashes": 0,
    }});
    Server::start(move |_| Some((200, reply.to_string())))
}

fn whole(text: &[u8]) -> Value {
    let content = BASE64_STANDARD.encode(text);
    json!({"FileName": "a.py", "Repository": "api", "Version": "0123abcd", "Content": content})
}

#[test]
fn a_whole_file_is_asked_for_by_its_exact_path_and_decoded() {
    let server = holding(vec![whole(b"\xef\xbb\xbfdef save():\r\n    pass\r\n")]);
    let scope = Scope {
        only: Some("api".into()),
        ..everywhere()
    };
    let fetched = fetch(&server, &Need::File("a.py".into()), &scope).unwrap();
    let file = &fetched.files[0];
    assert_eq!(
        (&*file.text, file.is_whole, file.commit.as_deref()),
        ("def save():\r\n    pass\r\n", true, Some("0123abcd"))
    );
    let request: Value = serde_json::from_str(&server.requests()[0].body).unwrap();
    assert_eq!(request["Q"], r#"repo:"^api$" case:yes file:"^a\\.py$""#);
    assert_eq!(request["Opts"]["Whole"], true);
}

#[test]
fn the_placeholder_for_a_skipped_file_is_not_its_text() {
    let server = holding(vec![whole(b"NOT-INDEXED: exceeds the maximum size limit")]);
    let read = fetch(&server, &Need::File("a.py".into()), &everywhere()).unwrap();
    assert!(read.files.is_empty() && read.gaps[0].starts_with("holds no text"));
    let used = fetch(&server, &Need::Uses("limit".into()), &everywhere()).unwrap();
    assert!(used.files.is_empty() && used.gaps.is_empty());
}

#[test]
fn a_small_reply_cannot_stand_for_a_huge_text() {
    for (files, line) in [(1, 0), (1, u64::MAX), (10_000, 4_000_000)] {
        let chunk =
            json!({"Content": "eA==", "ContentStart": {"LineNumber": line}, "FileName": false});
        let file = json!({"FileName": "a", "Repository": "api", "ChunkMatches": [chunk]});
        let outcome = fetch(
            &holding(vec![file; files]),
            &lines(Search::literal("x")),
            &everywhere(),
        );
        assert_eq!(outcome.err(), Some(Fault::Malformed), "{line}");
    }
}

#[test]
fn a_reply_with_another_branch_is_asked_for_again_with_the_default_one() {
    let file = |repository: &str, branches: Value, text: &str| {
        let mut file = whole(text.as_bytes());
        (file["Repository"], file["Branches"]) = (repository.into(), branches);
        file
    };
    let server = Server::start(move |request| {
        let mut files = vec![file("api", json!(["main"]), "new")];
        if !request.body.contains(" branch:HEAD") {
            files.insert(0, file("api", json!(["v1"]), "old"));
            files.push(file("folder", Value::Null, "plain"));
        }
        let result = json!({"FileCount": files.len(), "Files": files, "FilesSkipped": 0, "ShardsSkipped": 0, "Crashes": 0});
        Some((200, json!({"Result": result}).to_string()))
    });
    let fetched = fetch(&server, &Need::Uses("save".into()), &everywhere()).unwrap();
    let texts = Vec::from_iter(fetched.files.iter().map(|file| &*file.text));
    assert_eq!((texts, fetched.gaps.len()), (vec!["plain", "new"], 0));
}

#[test]
fn a_pattern_with_no_literal_is_sent_in_the_dialect_of_go() {
    for (pattern, go) in [
        (r"\<id\>", r"\bid\b"),
        (r"\bé\w", r"\x{e9}[0-9A-Z\x{5f}a-z\x{80}-\x{10ffff}]"),
        (r"(?x) ^ a | b{2000} $", r"(?:(?m:^)a|(?:b){10,}\r?(?m:$))"),
        (r"\B", ".*"),
    ] {
        let expected = format!("case:yes content:\"{}\"", go.replace('\\', r"\\"));
        assert_eq!(
            query_sent(&lines(Search::regex(pattern)), &everywhere()),
            expected
        );
    }
}

#[test]
fn so_many_matches_that_the_server_may_have_stopped_are_a_gap() {
    let reply = NO_FILES.replace("\"Crashes\"", "\"MatchCount\": 10400, \"Crashes\"");
    let server = Server::start(move |_| Some((200, reply.clone())));
    let fetched = fetch(&server, &Need::Uses("save".into()), &everywhere()).unwrap();
    assert!(fetched.gaps[0].starts_with("may have stopped"));
}
