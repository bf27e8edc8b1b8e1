//! Bad input names its cause and its remedy, and no input panics.

use std::time::Duration;

use context_router::{Cancellation, Changes, Engine, Error, Query, Search, Status};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::fixture::{Project, SHOP};

#[test]
fn bad_queries_name_their_cause() {
    let project = Project::new(SHOP);
    project.write("logo.png", b"\x89PNG\0\0");
    for (query, cause) in [
        (Query::ask("  "), "the question is empty"),
        (Query::symbol(""), "the question is empty"),
        (Query::search(Search::regex("a(")), "invalid regex"),
        (
            Query::search(Search::literal("a").path("nowhere")),
            "no such file: nowhere",
        ),
        (
            Query::search(Search::literal("a").path("../up")),
            "../up is outside the root",
        ),
        (
            Query::read(["shop/mail.py:90-95"]),
            "shop/mail.py ends at line 4, before line 90",
        ),
        (
            Query::read(["shop/mail.py:3-2"]),
            "the range of shop/mail.py is empty",
        ),
        (
            Query::read(["../secret.txt"]),
            "../secret.txt is outside the root",
        ),
        (
            Query::read(["/etc/hostname"]),
            "/etc/hostname is outside the root",
        ),
        (Query::read(["lib/mail.py"]), "did you mean shop/mail.py"),
        (
            Query::read(["shop"]),
            "shop/ is a folder; list it with ctx find 'shop/**'",
        ),
        (Query::read(["logo.png"]), "logo.png is a binary file"),
        (Query::symbol("two words"), "ctx ask 'two words'"),
        (Query::ask("a".repeat(2 << 20)), "over 1 MiB"),
    ] {
        let message = project.engine.query(&query).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_missing_folder_is_named() {
    let message = Engine::open("no/such/folder").unwrap_err().to_string();
    assert!(message.contains("no/such/folder"), "{message}");
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out_of_the_root() {
    let (project, outside) = (Project::new(SHOP), Project::new("//- secret.txt\nkey\n"));
    std::os::unix::fs::symlink(outside.root(), project.root().join("link")).unwrap();
    let outcome = project.engine.read(["link/secret.txt"]);
    assert!(
        matches!(outcome, Err(Error::OutsideRoot { .. })),
        "{outcome:?}"
    );
}

#[test]
fn a_cancelled_query_fails() {
    let cancellation = Cancellation::new();
    cancellation.cancel();
    let outcome = Project::new(SHOP)
        .engine
        .query(&Query::ask("Mailer").with_cancellation(cancellation));
    assert!(matches!(outcome, Err(Error::Cancelled)));
}

#[test]
fn a_missed_deadline_is_partial_and_is_not_cached() {
    let project = Project::new(SHOP);
    let late = project.answer(Query::ask("Mailer").with_timeout(Duration::ZERO));
    assert_eq!(late.status(), Status::Partial);
    let search = Query::search(Search::literal("Mailer")).with_timeout(Duration::ZERO);
    assert!(!project.answer(search).to_string().contains("No match"));
    let next = project.answer(Query::ask("Mailer"));
    assert_eq!(
        (next.status(), next.is_cache_hit()),
        (Status::Complete, false)
    );
}

#[test]
fn any_question_gets_an_answer_or_an_error_with_a_message() {
    let project = Project::new(SHOP);
    let piece = "who |calls |of |the |method |'s |what runs after |tests for |POST /|Mailer|send|\
         shop/mail.py|0|4294967295|é|İ|界|[ -~]|[:#.'`]|\\n|“";
    let questions = prop::collection::vec(prop::string::string_regex(piece).unwrap(), 0..7);
    let config = Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&questions, |pieces| {
        let text = pieces.concat();
        for query in [
            Query::ask(&text),
            Query::find(&text),
            Query::references(&text),
            Query::read([&text]),
            Query::symbol(&text),
            Query::context(&text),
            Query::trace(&text),
            Query::trace_up(&text),
            Query::graph(&text),
            Query::locate(&text, 3),
            Query::tests(Changes::to([&text])),
            Query::tests(Changes::since(&text)),
            Query::search(Search::regex(&text)),
            Query::search(Search::literal("a").glob(&text)),
            Query::ask("send").with_focus([&text]),
        ] {
            match project.engine.query(&query) {
                Ok(bundle) => prop_assert!(!bundle.to_string().is_empty(), "{query:?}"),
                Err(error) => prop_assert!(!error.to_string().is_empty()),
            }
        }
        Ok(())
    });
    outcome.unwrap();
}
