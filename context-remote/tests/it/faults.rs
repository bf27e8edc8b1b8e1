//! Servers that are down, slow, throttling or answering in part.

use std::io::Write;
use std::net::TcpListener;
use std::time::{Duration, Instant};

use context_core::internal::Interrupt;
use context_remote::{
    Blob, Commit, Connection, Corpus, Credentials, Document, Fault, Fetched, Need, OpenSearch,
    Zoekt,
};
use serde_json::json;

use crate::server::{NO_FILES, Server, everywhere};

fn ask(corpus: impl Corpus, interrupt: &Interrupt) -> Result<Fetched, Fault> {
    corpus.fetch(&Need::Uses("save".into()), &everywhere(), interrupt)
}

fn always(status: u16, body: &'static str) -> Server {
    Server::start(move |_| Some((status, body.to_owned())))
}

#[test]
fn only_a_fault_that_may_pass_is_retried_and_only_twice() {
    for (status, fault, attempts) in [
        (429, Fault::Throttled, 3),
        (503, Fault::Status(503), 3),
        (401, Fault::Refused, 1),
        (302, Fault::Status(302), 1),
        (200, Fault::Malformed, 1),
    ] {
        let server = always(status, "<html>");
        assert_eq!(
            ask(Zoekt::new(server.connection()), &Interrupt::default()).unwrap_err(),
            fault
        );
        assert_eq!(server.requests().len(), attempts, "{status}");
    }
}

#[test]
fn another_node_takes_over_and_gets_the_credentials() {
    let (down, up) = (always(503, ""), always(200, NO_FILES));
    let credentials = Credentials::Basic("ann".into(), "secret".into());
    let connection =
        Connection::new(&[down.url.clone(), up.url.clone()], &credentials, None).unwrap();
    assert_eq!(format!("{connection:?}"), "Connection { .. }");
    assert!(ask(Zoekt::new(connection), &Interrupt::default()).is_ok());
    assert!(
        up.requests()[0]
            .head
            .contains("authorization: Basic YW5uOnNlY3JldA==")
    );
}

#[test]
fn a_silent_server_is_left_at_the_deadline_or_on_cancellation() {
    let deadline = Some(Instant::now() + Duration::from_millis(100));
    let outcome = ask(
        Zoekt::new(Server::start(|_| None).connection()),
        &Interrupt {
            deadline,
            ..Interrupt::default()
        },
    );
    assert_eq!(outcome.unwrap_err(), Fault::TimedOut);

    let interrupt = Interrupt::default();
    let cancellation = interrupt.cancellation.clone();
    let server = Server::start(move |_| {
        cancellation.cancel();
        None
    });
    assert_eq!(
        ask(Zoekt::new(server.connection()), &interrupt).unwrap_err(),
        Fault::TimedOut
    );
}

#[test]
fn lost_shards_are_a_gap() {
    let page = r#"{"timed_out": false, "_shards": {"total": 2, "successful": 1},
        "hits": {"total": {"value": 0}, "hits": []}}"#;
    let corpus = OpenSearch::new(always(200, page).connection(), "code").unwrap();
    assert_eq!(
        ask(corpus, &Interrupt::default()).unwrap().gaps,
        ["answered from only some of its shards"]
    );
}

struct TwoFiles([Blob; 2]);

impl Commit for TwoFiles {
    fn repository(&self) -> &str {
        "shop"
    }

    fn id(&self) -> &str {
        "1234567"
    }

    fn blobs(&self) -> &[Blob] {
        &self.0
    }

    fn documents(&self, blobs: &[&Blob]) -> Result<Vec<Document>, Fault> {
        Ok(vec![Document::default(); blobs.len()])
    }
}

/// Pushes to a server that gives these statuses to the two files, and gives its `_bulk` requests.
fn push(statuses: [u16; 2]) -> (Result<usize, Fault>, Vec<String>) {
    let server = Server::start(move |request| {
        let statuses = if request.body.matches("\"path\"").count() == 2 {
            &statuses[..]
        } else {
            &[201]
        };
        let items: Vec<_> = statuses
            .iter()
            .map(|status| json!({"index": {"status": status}}))
            .collect();
        let hits = json!({"total": {"value": 0}, "hits": []});
        let shards = json!({"total": 1, "successful": 1});
        Some((200, json!({"items": items, "docs": [{}], "timed_out": false, "_shards": shards, "hits": hits}).to_string()))
    });
    let commit = TwoFiles(["a.py", "b.py"].map(|path| Blob {
        path: path.into(),
        id: "1".into(),
        size: 1,
    }));
    let outcome = OpenSearch::new(server.connection(), "code").unwrap().push(
        &commit,
        &|_, _| {},
        &Interrupt::default(),
    );
    let bulks = server
        .requests()
        .into_iter()
        .filter(|request| request.head.contains("_bulk"));
    (
        outcome.map(|pushed| pushed.sent),
        bulks.map(|request| request.body).collect(),
    )
}

#[test]
fn a_throttled_item_is_sent_again_alone() {
    let (outcome, bulks) = push([201, 429]);
    assert_eq!(outcome, Ok(2));
    assert!(
        bulks[2].contains("b.py") && !bulks[2].contains("a.py"),
        "{bulks:?}"
    );
}

#[test]
fn a_rejected_item_fails_the_push_and_leaves_it_marked_unfinished() {
    let (outcome, bulks) = push([201, 400]);
    assert_eq!(outcome, Err(Fault::Status(400)));
    assert!(bulks[0].contains(r#""is_complete":false"#));
    assert!(!bulks.concat().contains(r#""is_complete":true"#));
}

#[test]
fn a_reply_that_never_ends_is_cut_off() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        crate::server::read(&stream);
        write!(stream, "HTTP/1.1 200 X\r\nconnection: close\r\n\r\n").unwrap();
        while stream.write_all(&[b' '; 1 << 16]).is_ok() {}
    });
    let connection = Connection::new(&[url], &Credentials::None, None).unwrap();
    let outcome = ask(Zoekt::new(connection), &Interrupt::default());
    assert_eq!(outcome.unwrap_err(), Fault::Malformed);
}

#[test]
fn an_item_whose_index_is_gone_fails_the_push() {
    let fault = push([404, 404]).0.unwrap_err();
    assert!(fault.to_string().starts_with("lost the index"), "{fault}");
}

#[test]
fn a_throttled_request_waits_as_long_as_the_server_asks() {
    let throttle = |pause: &'static str| {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            let heads = [format!("429 X\r\nretry-after: {pause}"), "200 X".to_owned()];
            for (head, mut stream) in heads.iter().zip(listener.incoming().flatten()) {
                crate::server::read(&stream);
                let _ = write!(
                    stream,
                    "HTTP/1.1 {head}\r\nconnection: close\r\n\r\n{NO_FILES}"
                );
            }
        });
        let connection = Connection::new(&[url], &Credentials::None, None).unwrap();
        ask(Zoekt::new(connection), &Interrupt::default()).map(drop)
    };
    let start = Instant::now();
    assert_eq!(throttle("1"), Ok(()));
    assert!(start.elapsed() >= Duration::from_secs(1));
    for too_long in ["18446744073709551615", "Fri, 01 Jan 2100 00:00:00 GMT"] {
        assert_eq!(throttle(too_long), Err(Fault::Throttled));
    }
}
