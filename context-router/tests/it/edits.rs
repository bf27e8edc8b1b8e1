//! What is kept from before an edit never shows in an answer after it.

use std::fs;

use context_router::{Changes, Engine, Indexing, Query, Search};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::fixture::Project;

/// A Python server, a TypeScript client and a Go worker, whose files depend on each other's bodies.
const APPLICATION: &str = r#"
//- shop/stores.py
class Disk:
    def save(self, order):
        return order


class Cloud:
    def save(self, order):
        return order


def open_store():
    return Disk()


def spare_store() -> Disk:
    pass
//- shop/legacy.py
class Disk:
    def save(self, order):
        pass
//- shop/backup.py
from shop.stores import Disk


def back_up(order):
    Disk().save(order)
//- shop/service.py
from shop.stores import Cloud, Disk, open_store, spare_store


class Checkout:
    def __init__(self):
        self.archive = Disk()

    def place(self, order):
        open_store().save(order)
        outbox.drop("bills", order)

    def retry(self, order):
        spare_store().save(order)
//- shop/audit.py
from shop.service import Checkout


def audit(checkout: Checkout, order):
    checkout.archive.save(order)
//- shop/billing.py
@collects("bills")
def bill(order):
    pass
//- shop/routes.py
from flask import Blueprint
from shop.service import Checkout

orders = Blueprint("orders", __name__)


@orders.post("/orders")
def create_order():
    Checkout().place(1)
//- shop/app.py
from flask import Flask
from shop.routes import orders


def create_app():
    app = Flask(__name__)
    app.register_blueprint(orders, url_prefix="/api")
    return app
//- tests/test_orders.py
def test_over_http(client):
    client.post("/api/orders")
//- tests/test_audit.py
from shop.audit import audit


def test_audit():
    audit(None, 1)
//- web/tsconfig.json
{"compilerOptions": {"baseUrl": ".", "paths": {"@urls": ["src/urls.ts"]}}}
//- web/src/urls.ts
export function ordersUrl() {
  return "/api/orders";
}
//- web/src/old-urls.ts
export function ordersUrl() {
  return "/v0/orders";
}
//- web/src/order.ts
import { ordersUrl } from "@urls";

export function submitOrder() {
  return fetch(ordersUrl(), { method: "POST" });
}
//- worker/go.mod
module example.com/worker
//- worker/queue/queue.go
package queue

type Queue struct{}

func (q *Queue) Drain() {}

func Open() *Queue { return &Queue{} }
//- worker/main.go
package main

import "example.com/worker/queue"

func main() {
	queue.Open().Drain()
}
//- .ctx/links/mailbox.toml
languages = "python"

[channels.mailbox]

[[sends]]
channel = "mailbox"
call = "drop"
on = "outbox"
key = "{0}"

[[handles]]
channel = "mailbox"
annotation = "collects"
key = "{0}"
handler = "$self"
"#;

/// A file, a text in it and what replaces that. A second time, the edit is undone.
type Edit = (&'static str, &'static str, &'static str);

const EDITS: [Edit; 16] = [
    // Bodies that other files depend on.
    ("shop/stores.py", "return Disk()", "return Cloud()"),
    ("shop/service.py", "archive = Disk()", "archive = Cloud()"),
    ("web/src/urls.ts", "/api/orders", "/api/baskets"),
    ("tests/test_orders.py", "client.post", "client.get"),
    // Lines that move.
    (
        "shop/stores.py",
        "class Disk:",
        "# A\n# store.\nclass Disk:",
    ),
    (
        "shop/routes.py",
        "    Checkout()",
        "    log()\n    Checkout()",
    ),
    // Signatures.
    ("shop/stores.py", "-> Disk", "-> Cloud"),
    ("worker/queue/queue.go", "Open() *Queue", "Open() *Other"),
    // Imports.
    ("shop/backup.py", "shop.stores", "shop.legacy"),
    ("web/src/order.ts", "\"@urls\"", "\"./old-urls\""),
    // Routes and their mounts.
    ("shop/routes.py", "\"/orders\"", "\"/baskets\""),
    ("shop/app.py", "\"/api\"", "\"/v0\""),
    // Manifests.
    ("web/tsconfig.json", "src/urls.ts", "src/old-urls.ts"),
    ("worker/go.mod", "example.com/worker", "example.com/other"),
    // Rules.
    (".ctx/links/mailbox.toml", "\"drop\"", "\"post_letter\""),
    (".ctx/links/mailbox.toml", "\"collects\"", "\"gathers\""),
];

fn toggle(project: &Project, (file, old, new): Edit) {
    let text = fs::read_to_string(project.root().join(file)).unwrap();
    let (from, to) = match text.contains(new) {
        true => (new, old),
        false => (old, new),
    };
    assert!(text.contains(from), "{file} lacks {from}");
    project.write(file, text.replacen(from, to, 1));
}

/// The queries that follow names and links, for which results are kept.
fn structural_queries() -> Vec<Query> {
    vec![
        Query::references("shop/stores.py:Disk.save"),
        Query::references("Queue.Drain"),
        Query::references("web/src/urls.ts:ordersUrl"),
        Query::tests(Changes::to(["shop/stores.py"])),
        Query::trace("submitOrder"),
        Query::trace("Checkout.place"),
        Query::trace_up("shop/stores.py:Disk.save"),
        Query::endpoints(""),
    ]
}

fn other_queries() -> Vec<Query> {
    vec![
        Query::tests(Changes::uncommitted()),
        Query::context("Checkout.place"),
        Query::symbol("create_order"),
        Query::graph("shop/stores.py"),
        Query::overview(""),
        Query::history("shop/stores.py"),
        Query::find("*.ts"),
        Query::search(Search::literal("Cloud")),
        Query::read(["shop/stores.py:Disk"]),
        Query::ask("what serves POST /api/orders"),
        Query::ask("where is an order saved"),
        Query::locate("an order is not saved to the disk", 5),
        Query::brief("make Checkout.place save the order twice"),
    ]
}

fn answer(engine: &Engine, query: &Query) -> String {
    match engine.query(query) {
        Ok(bundle) => bundle.to_string(),
        Err(error) => error.to_string(),
    }
}

/// An engine that knows nothing and builds no index.
fn cold_engine(project: &Project) -> Engine {
    let builder = Engine::builder().language_servers(false).cache_in_memory();
    builder
        .indexing(Indexing::Off)
        .open(project.root())
        .unwrap()
}

fn indexed_project() -> Project {
    let mut project = Project::new(APPLICATION).committed();
    project.engine = project.open_with(Engine::builder().indexing(Indexing::Always), "");
    project
}

#[test]
fn each_edit_changes_an_answer_as_it_does_a_cold_one() {
    let project = indexed_project();
    let queries = structural_queries();
    let answers = |engine: &Engine| Vec::from_iter(queries.iter().map(|it| answer(engine, it)));
    for (number, edit) in EDITS.into_iter().enumerate() {
        // A new snapshot has no cached answers, so the engine must keep its results anew.
        project.write("notes.txt", number.to_string());
        let before = answers(&project.engine);
        toggle(&project, edit);
        let expected = answers(&cold_engine(&project));
        assert_ne!(expected, before, "{edit:?} tests nothing");
        assert_eq!(answers(&project.engine), expected, "{edit:?}");
        toggle(&project, edit);
    }
}

#[test]
fn after_any_edits_every_operation_answers_as_a_cold_engine_does() {
    let config = Config {
        cases: 4,
        rng_seed: RngSeed::Fixed(24),
        failure_persistence: None,
        ..Config::default()
    };
    // Only some questions follow each edit, so that what is kept comes from different snapshots.
    let step = (
        prop::sample::select(&EDITS[..]),
        prop::sample::subsequence([structural_queries(), other_queries()].concat(), 4..12)
            .prop_shuffle(),
    );
    let outcome = TestRunner::new(config).run(&prop::collection::vec(step, 6..10), |steps| {
        let project = indexed_project();
        for (edit, queries) in steps {
            toggle(&project, edit);
            let (cold, reopened) = (cold_engine(&project), project.open(""));
            for (number, query) in queries.iter().enumerate() {
                let engine = [&project.engine, &reopened][number % 2];
                prop_assert_eq!(answer(engine, query), answer(&cold, query));
            }
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn an_index_of_many_files_follows_few_changes_and_many() {
    let project = Project::new("//- base.py\ndef load(): pass\n");
    let engine = project.open_with(Engine::builder().indexing(Indexing::Always), "");
    let write = |number: usize, call: &str| {
        let text = format!("from base import load\n\n\ndef step_{number}():\n    {call}()\n");
        project.write(&format!("steps/step_{number}.py"), text);
    };
    (0..60).for_each(|number| write(number, "wait"));
    // A few changed files are indexed one by one, and many together with their neighbours.
    for changed in [0, 1, 3, 20, 21, 60] {
        (0..changed).for_each(|number| write(number, "load"));
        for query in [
            Query::references("load").with_all(true),
            Query::locate("wait", 60),
        ] {
            assert_eq!(
                answer(&engine, &query),
                answer(&cold_engine(&project), &query)
            );
        }
        let uses = answer(&engine, &Query::references("load").with_all(true));
        assert_eq!(uses.matches("load()").count(), changed, "{uses}");
    }
}
