//! Traces and the questions that lead to them, on the example monorepo.

use context_router::{Engine, Query, Route, Status};

use crate::fixture::Project;

fn engine() -> (Engine, tempfile::TempDir) {
    let copy = tempfile::TempDir::new().unwrap();
    let mut folders = vec![std::path::PathBuf::new()];
    let example = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/monorepo");
    while let Some(folder) = folders.pop() {
        std::fs::create_dir_all(copy.path().join(&folder)).unwrap();
        for entry in std::fs::read_dir(example.join(&folder))
            .unwrap()
            .map(Result::unwrap)
        {
            let path = folder.join(entry.file_name());
            if entry.path().is_dir() {
                folders.push(path);
            } else {
                std::fs::copy(entry.path(), copy.path().join(path)).unwrap();
            }
        }
    }
    (
        Engine::builder()
            .cache_in_memory()
            .open(copy.path())
            .unwrap(),
        copy,
    )
}

/// Checks that the answer shows these places in this order, and none of the `absent`.
fn check(engine: &Engine, query: Query, expected: &[&str], absent: &[&str]) {
    let text = engine.query(&query).unwrap().to_string();
    let mut rest = text.as_str();
    for place in expected {
        let found = rest.split_once(place);
        rest = found
            .unwrap_or_else(|| panic!("{place} is missing or early in\n{text}"))
            .1;
    }
    assert!(!absent.iter().any(|place| text.contains(place)), "{text}");
}

#[test]
fn a_side_after_a_symbol_only_says_where_that_symbol_is() {
    let project = Project::new(
        "//- shop.proto\nservice Catalog {\n  rpc GetProduct(Id) returns (Product);\n}\n\
         //- frontend/catalog.ts\nexport const Catalog = { getProduct() {} };\nCatalog.getProduct();\n",
    );
    let bundle = project.answer(Query::ask("who calls Catalog.getProduct in the frontend"));
    assert_eq!(bundle.route(), Route::References, "{bundle}");
}

#[test]
fn an_action_in_words_is_traced_from_the_button_to_the_consumer() {
    let (engine, _copy) = engine();
    let way = [
        "page.tsx:16",
        "index.ts:8",
        "routes/api.php:7",
        "EmailController.php:12",
        "UserService.php:13",
        "PublishUser.php:12",
        "consumer.py:13",
    ];
    check(
        &engine,
        Query::ask("What code runs after a user changes their email?"),
        &way,
        &[],
    );
    let back = [
        "PublishUser.php:12",
        "UserService.php:13",
        "routes/api.php:7",
        "index.ts:8",
    ];
    check(&engine, Query::trace_up("shop.users"), &back, &[]);
}

#[test]
fn the_wording_picks_the_side_that_comes_first() {
    let (engine, _copy) = engine();
    for question in [
        "who listens to EmailChanged",
        "when EmailChanged is fired, what runs",
    ] {
        check(
            &engine,
            Query::ask(question),
            &["PublishUser.php", "Links", "UserService.php:13"],
            &[],
        );
    }
    for question in ["who emits EmailChanged", "where is EmailChanged dispatched"] {
        check(
            &engine,
            Query::ask(question),
            &["UserService.php:13", "Links", "EventServiceProvider.php:12"],
            &[],
        );
    }
    for question in [
        "which frontend code calls PUT /api/user/email",
        "which client code calls EmailController::update",
    ] {
        check(
            &engine,
            Query::ask(question),
            &["index.ts:8", "EmailTest.php:16"],
            &["consumer.py"],
        );
    }
    assert_eq!(
        engine.ask("who calls updateEmail").unwrap().route(),
        Route::References
    );
}

#[test]
fn bundles_lists_and_diagrams_show_links() {
    let (engine, _copy) = engine();
    check(
        &engine,
        Query::ask("changeEmail"),
        &[
            "Links",
            "sends PUT /api/user/email",
            "EmailController.php:12",
        ],
        &[],
    );
    check(
        &engine,
        Query::endpoints("kafka"),
        &["sends kafka shop.users", "handles kafka shop.users"],
        &["PUT"],
    );
    check(
        &engine,
        Query::trace("GET /nowhere"),
        &["ctx trace --list"],
        &[],
    );
    let draw = |format| (engine.trace_diagram(&Query::trace("EmailChanged"), format)).unwrap();
    let dot = draw(context_router::DiagramFormat::Dot);
    assert!(
        dot.starts_with("digraph {\n") && dot.contains("n0 -> n1"),
        "{dot}"
    );
    let diagram = draw(context_router::DiagramFormat::Mermaid);
    assert!(
        diagram.starts_with("flowchart TD\n") && diagram.contains("n0 --> n1"),
        "{diagram}"
    );
}

#[test]
fn a_capitalised_method_is_not_taken_for_the_rpc_of_its_name() {
    let project = Project::new(
        "
//- notes.proto
service Notes { rpc DeleteNote(A) returns (B); }
//- store.go
package main
type Store struct{}
func (s *Store) DeleteNote() {}
func purge(s *Store) { s.DeleteNote() }
//- web.ts
function remove() { notesClient.deleteNote() }
",
    );
    let query = Query::trace_up("Store.DeleteNote");
    check(&project.open(""), query, &["store.go:4"], &["web.ts"]);
}

#[test]
fn a_bundle_with_short_lines_has_no_links_and_leaves_no_gap() {
    let project = Project::new("//- app.js\nfetch('/api/own')\n");
    let line = "function a(b,c,d){return fetch('/api/bundled',b,c,d,graphql)}\n";
    project.write("public/app.js", line.repeat((3 << 20) / line.len()));
    let listed = project.answer(Query::endpoints(""));
    assert_eq!(listed.status(), Status::Complete, "{listed}");
    let paths = Vec::from_iter(listed.evidence().iter().map(|item| item.path()));
    assert_eq!(paths, ["app.js"]);
}

#[test]
fn an_api_description_is_read_among_many_files_of_its_name_or_said_to_be_too_large() {
    let project = Project::new("//- controllers/boats.py\ndef sink_boat(id): pass\n");
    for language in 0..30 {
        project.write(&format!("locales/{language}/api.json"), "{}");
    }
    let description = "paths:\n  /boats/{id}/sink:\n    post:\n      operationId: sinkBoat\n";
    project.write("openapi.yaml", description);
    let traced = project.answer(Query::trace("POST /boats/7/sink"));
    assert!(
        traced.to_string().contains("controllers/boats.py:1"),
        "{traced}"
    );

    project.write(
        "openapi.yaml",
        description.to_owned() + &"#\n".repeat(2 << 20),
    );
    let traced = project.answer(Query::trace("POST /boats/7/sink"));
    assert_eq!(traced.status(), Status::Partial);
    assert!(
        traced.to_string().contains("openapi.yaml: over 4 MiB"),
        "{traced}"
    );
}
