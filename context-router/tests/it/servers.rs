//! Real language servers on top of the answers from syntax.

use std::fs;

use context_router::{Bundle, Engine, Query, Section, Status};
use tempfile::TempDir;

use crate::fixture::{Project, paths};

/// Syntax cannot follow a mapped type, so it knows neither receiver in `app.ts`.
const TYPESCRIPT: &str = r#"
//- tsconfig.json
{}
//- store.ts
export class Store {
  flush() {}
}
export class Buffer {
  flush() {}
}
//- registry.ts
import { Buffer, Store } from "./store";
type Kinds = { a: [Store]; b: [Buffer] };
export declare const all: { [K in keyof Kinds as `the${K}`]: Kinds[K][0] };
//- app.ts
import { all } from "./registry";
export function close(unknown: any) {
  all.thea.flush();
  all.theb.flush();
  unknown.flush();
}
"#;

fn with_servers(fixture: &str, settings: &str) -> Project {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("servers.toml");
    fs::write(&file, settings).unwrap();
    Project::with(
        fixture,
        Engine::builder()
            .language_servers(true)
            .config_dir(folder.path()),
    )
}

/// Each reference's line and confidence.
fn references(project: &Project) -> (Bundle, String) {
    let bundle = project.answer(Query::references("Store.flush").with_all(true));
    let uses = bundle
        .evidence()
        .iter()
        .filter(|one| one.section() == Section::Reference);
    let uses: Vec<_> = uses
        .map(|one| format!("{} {:?}", one.line().unwrap(), one.confidence().unwrap()))
        .collect();
    (bundle, uses.join(", "))
}

const FROM_SYNTAX: &str = "3 NameOnly, 4 NameOnly, 5 NameOnly";

#[test]
#[ignore = "needs the language servers"]
fn a_server_proves_and_disproves_and_keeps_what_it_cannot_tell() {
    assert_eq!(references(&Project::new(TYPESCRIPT)).1, FROM_SYNTAX);

    let project = with_servers(TYPESCRIPT, "wait_seconds = 120");
    let (bundle, uses) = references(&project);
    assert_eq!(uses, "3 Resolved, 5 NameOnly", "{bundle}");
    assert!(bundle.backends().contains(&"lsp".to_owned()));
    assert_eq!(bundle.status(), Status::Complete);

    let (again, _) = references(&project);
    assert!(again.is_cache_hit());
    assert_eq!(again.to_string(), bundle.to_string());

    let dependents = || paths(&project.engine.graph("store.ts").unwrap()).join(" ");
    assert_eq!(dependents(), "app.ts registry.ts");
    project.write(
        "app.ts",
        "import { all } from './registry';\n\n\n\n\nall.theb.flush();\nall.thea.flush();\n",
    );
    assert_eq!(dependents(), "registry.ts");
    assert_eq!(references(&project).1, "7 Resolved");

    project.write(
        "app.ts",
        "import { all } from './registry';\nfunction close() { all.thea.flush(); }\n",
    );
    let calls = Query::context("close").with_sections([Section::Call]);
    // Nothing is unresolved here, so a server that is busy is not waited for.
    let is_found = || paths(&project.answer(calls.clone())) == ["store.ts"];
    assert!((0..600).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        is_found()
    }));
}

#[test]
#[ignore = "needs the language servers"]
fn a_call_of_another_implementation_is_no_use() {
    let fixture = TYPESCRIPT
        .replace("class Store", "class Store implements Sink")
        .replace(
            "export class Buffer",
            "interface Sink { flush(): void }\nexport class Buffer implements Sink",
        );
    let (bundle, uses) = references(&with_servers(&fixture, "wait_seconds = 120"));
    assert_eq!(uses, "3 Resolved, 5 NameOnly", "{bundle}");
}

#[test]
fn a_server_that_cannot_answer_leaves_the_syntax_answer_and_a_note() {
    for (wait, command, status, note) in [
        (
            60.0,
            "['no-such-server']",
            Status::Complete,
            "no language server is installed (tsc).",
        ),
        (
            60.0,
            "['false']",
            Status::Partial,
            "the language server tsc failed (it exited).",
        ),
        (
            0.1,
            "['sleep', '60']",
            Status::Partial,
            "the language server tsc is still loading.",
        ),
    ] {
        let settings =
            format!("wait_seconds = {wait}\n[[server]]\nname = 'tsc'\ncommand = {command}");
        let project = with_servers(TYPESCRIPT, &settings);
        let (bundle, uses) = references(&project);
        assert_eq!((&*uses, bundle.status()), (FROM_SYNTAX, status));
        assert_eq!(
            bundle.notes(),
            [format!("Some uses match by name only, and {note}")]
        );

        let settled = project.answer(Query::references("Store"));
        assert_eq!(
            (settled.status(), settled.notes()),
            (Status::Complete, &[][..])
        );
    }
}
