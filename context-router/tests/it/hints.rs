//! Hints as values, and bundles that come back from their JSON.

use context_router::{Bundle, Engine, ErrorKind, Query, Search, Section};

use crate::fixture::{Project, SHOP};

fn crowded() -> Project {
    let project = Project::new(SHOP);
    let calls: String = (0..30).map(|n| format!("total({n})\n")).collect();
    project.write("sums.py", format!("def total(n):\n    pass\n\n{calls}"));
    project
}

fn references(bundle: &Bundle) -> usize {
    let evidence = bundle.evidence().iter();
    evidence
        .filter(|it| it.section() == Section::Reference)
        .count()
}

#[test]
fn an_omission_can_be_followed_as_a_query_or_asked_as_its_command() {
    let project = crowded();
    let first = project.answer(Query::ask("total").with_max_tokens(80));
    let omission = &first.omissions()[0];
    assert_eq!(references(&first) + omission.count(), 30);
    assert_eq!(
        references(&project.answer(omission.query().unwrap().clone())),
        30
    );
    assert_eq!(
        references(&project.answer(Query::ask(omission.command()))),
        30
    );
}

#[test]
fn a_followed_hint_keeps_the_options_of_the_question() {
    let query = Query::ask("`ctx references total`").with_max_tokens(60);
    let bundle = crowded().answer(query);
    assert!((1..30).contains(&references(&bundle)), "{bundle}");
}

#[test]
fn a_damaged_hint_is_refused_and_other_words_after_ctx_are_a_question() {
    let project = crowded();
    for hint in [
        "ctx find a --up",
        "ctx ask - --all",
        "ctx read a --max-tokens x",
    ] {
        assert_eq!(
            project.engine.ask(hint).unwrap_err().kind(),
            ErrorKind::Request
        );
    }
    for question in ["ctx outgoing relay", "ctx and the outgoing relay --focus"] {
        let bundle = project.answer(Query::ask(question));
        assert_eq!(bundle.evidence()[0].path(), "shop/mail.py");
    }
}

#[test]
fn a_long_question_is_not_repeated_but_its_query_is_whole() {
    let task = "update the email of a user\n".repeat(3);
    let bundle = crowded().answer(Query::locate(&task, 5).with_max_tokens(40));
    let omission = &bundle.omissions()[0];
    assert_eq!(omission.command(), "ctx locate - --limit 5 --all");
    assert_eq!(
        omission.query(),
        Some(&Query::locate(task.trim(), 5).with_all(true))
    );
}

#[test]
fn with_several_roots_a_note_quotes_the_question_unchanged() {
    let (a, b) = (Project::new("//- a.txt\nCTX FIND\n"), Project::new(SHOP));
    let builder = Engine::builder().cache_in_memory();
    let engine = builder.open_all([a.root(), b.root()]).unwrap();
    let bundle = engine.ask("\"ctx find\"").unwrap();
    assert_eq!(bundle.notes()[0], "No line holds exactly ctx find.");
}

#[test]
fn a_bundle_comes_back_from_its_json() {
    let project = crowded();
    for query in [
        Query::ask("total").with_max_tokens(80).with_explain(true),
        Query::search(Search::literal("email").context(1, 1)).with_all(true),
        Query::trace("save_profile"),
        Query::read(["shop/mail.py", "missing.py"]),
        Query::ask("tests for shop/users.py"),
    ] {
        let bundle = project.answer(query);
        let copy: Bundle = serde_json::from_value(serde_json::json!(bundle)).unwrap();
        assert_eq!(copy, bundle);
        for (copied, own) in copy.omissions().iter().zip(bundle.omissions()) {
            assert_eq!(copied.query(), own.query());
        }
    }
}

#[test]
fn a_query_is_its_command_in_json() {
    let query = Query::references("save").with_all(true);
    assert_eq!(serde_json::json!(query), "ctx references save --all");
    let json = r#""ctx --root a references save --all --session s""#;
    assert_eq!(serde_json::from_str::<Query>(json).unwrap(), query);
    assert!(serde_json::from_str::<Query>(r#""ctx run rm x""#).is_err());
}
