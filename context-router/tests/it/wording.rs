//! What a question names decides its answer, however it is worded.

use context_router::{Evidence, Query, Route, Section};

use crate::fixture::Project;

const APP: &str = r#"
//- app/tokens.py
from app.audit import write_entry


class TokenService:
    def revoke(self, token):
        write_entry(token)
//- app/audit.py
def write_entry(subject):
    return subject
//- app/views.py
from flask import Flask
from app.tokens import TokenService

app = Flask(__name__)


@app.route("/api/tokens/<id>", methods=["DELETE"])
def drop_token(id):
    TokenService().revoke(id)
//- app/settings.py
import os

upload_limit = os.environ["UPLOAD_MAX_MB"]
//- app/uploads.py
from app import settings


def accept(size):
    return size < settings.upload_limit
//- app/rates.py
def rate(code):
    raise ValueError(f"Unknown currency {code}")
//- app/clock.py
def check_drift(offset, threshold):
    """The time server is down if its clock drifts too far."""
    return offset > threshold
//- web/cart.js
export function empty(bus) {
  bus.emit("cartEmptied");
}
//- web/badge.js
export function watch(bus) {
  bus.on("cartEmptied", () => {});
}
//- web/api.js
export function signOut(id) {
  return fetch(`/api/tokens/${id}`, { method: "DELETE" });
}
//- web/banner.js
export function banner(t) {
  return t("billing.overdue");
}
//- locales/en.json
{
  "billing": {
    "overdue": "Your payment is late"
  }
}
//- locales/de.json
{
  "billing": {
    "overdue": "Your payment is late"
  }
}
"#;

/// The place that must come first, and the wordings of one question.
const QUESTIONS: [(&str, [&str; 5]); 10] = [
    (
        "app/tokens.py:5",
        [
            "TokenService.revoke",
            "who calls TokenService.revoke",
            "I'm adding a reason argument to TokenService.revoke, which places need updating?",
            "what must change if I change the signature of TokenService.revoke",
            "We plan to make the revoke method of TokenService asynchronous next week. Who is hurt?",
        ],
    ),
    (
        "app/audit.py:1",
        [
            "write_entry",
            "write_entry usages",
            "where is write_entry defined",
            "is it safe to drop write_entry",
            "Before the big cleanup of old audit helpers I wonder whether anybody needs write_entry",
        ],
    ),
    (
        "app/views.py:7",
        [
            "DELETE /api/tokens/7",
            "what serves DELETE /api/tokens/7",
            "DELETE /api/tokens/{id} controller action",
            "which function answers a DELETE to /api/tokens/7",
            "Our proxy logs show a slow DELETE /api/tokens/7 each night. Where is it handled?",
        ],
    ),
    (
        "web/badge.js:2",
        [
            "cartEmptied listeners",
            "who listens to cartEmptied",
            "what runs after cartEmptied",
            "handler for the cartEmptied event",
            "The little number in the header stays stale. Who receives cartEmptied?",
        ],
    ),
    (
        "web/cart.js:2",
        [
            "cartEmptied emitters",
            "who emits cartEmptied",
            "where is cartEmptied fired",
            "what sends the cartEmptied event",
            "The little number in the header resets at random. Who publishes cartEmptied?",
        ],
    ),
    (
        "app/settings.py:3",
        [
            "UPLOAD_MAX_MB",
            "who reads UPLOAD_MAX_MB",
            "where does UPLOAD_MAX_MB take effect",
            "UPLOAD_MAX_MB setting",
            "I raised UPLOAD_MAX_MB in production yesterday and large videos are rejected anyway",
        ],
    ),
    (
        "app/rates.py:2",
        [
            "Unknown currency XTS",
            "\"Unknown currency XTS\"",
            "ValueError: Unknown currency XTS",
            "where does \"Unknown currency XTS\" come from",
            "A customer abroad saw 'Unknown currency XTS' while paying for a yearly plan",
        ],
    ),
    (
        "web/banner.js:2",
        [
            "Your payment is late",
            "\"Your payment is late\"",
            "where do we show \"Your payment is late\"",
            "\"Your payment is late\" banner",
            "People who paid on time tell us that the dashboard says \"Your payment is late\"",
        ],
    ),
    (
        "app/clock.py:1",
        [
            "time server clock drift threshold",
            "where is clock drift checked",
            "time server goes down when the clock drift is too large",
            "how do we handle a time server whose clock drifts",
            "After the clock drifts too far, the time server is reported down. Where does that happen?",
        ],
    ),
    (
        "app/audit.py:2",
        [
            "File \"/srv/app/audit.py\", line 2, in write_entry",
            "Traceback:\n  File \"/code/app/tokens.py\", line 6, in revoke\n  File \"/code/app/audit.py\", line 2, in write_entry",
            "at write_entry (/usr/src/app/audit.py:2:5)",
            "it crashed\n    at C:\\build\\app\\audit.py:line 2",
            "app/audit.py:2: in write_entry\napp/tokens.py:6: in revoke",
        ],
    ),
];

fn places(project: &Project, question: &str) -> Vec<String> {
    let bundle = project.answer(Query::ask(question));
    let rows = bundle.evidence().iter();
    rows.map(|row| format!("{}:{}", row.path(), row.line().unwrap_or(0)))
        .collect()
}

#[test]
fn every_wording_leads_with_the_same_evidence() {
    let project = Project::new(APP);
    let mut wrong = Vec::new();
    for (place, wordings) in QUESTIONS {
        let (file, line) = place.split_once(':').unwrap();
        for question in wordings {
            let bundle = project.answer(Query::ask(question));
            let leads = bundle.evidence().first().is_some_and(|first| {
                let line = line.parse().unwrap();
                let is_in_range = first.range().is_some_and(|(a, b)| (a..=b).contains(&line));
                first.path() == file && (first.line() == Some(line) || is_in_range)
            });
            if !leads {
                wrong.push(format!("{question}\n{bundle}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn no_wording_removes_a_side() {
    let project = Project::new(APP);
    let sides = [
        (0, "app/views.py:9"),
        (2, "web/api.js:2"),
        (3, "web/cart.js:2"),
        (4, "web/badge.js:2"),
    ];
    for (index, other_side) in sides {
        for question in QUESTIONS[index].1 {
            let places = places(&project, question);
            assert!(
                places.iter().any(|it| it == other_side),
                "{question}: {places:?}"
            );
        }
    }
}

#[test]
fn asking_what_is_done_when_something_happens_gives_its_links() {
    let project = Project::new(
        r#"
//- web/editor.js
// The page editor saves a draft every minute.
export function saveDraft(id) {
  const options = { method: "PUT" };
  return fetch(`/pages/${id}/save-draft`, options);
}
//- app/views.py
from flask import Flask

app = Flask(__name__)


@app.route("/pages/<id>/save-draft", methods=["PUT"])
def store(id):
    """Saves the draft of a page that the editor sends to the server."""
    return id
"#,
    );
    let question = "what does the server do when the page editor saves a draft";
    let bundle = project.answer(Query::ask(question));
    let is_handler = |it: &Evidence| it.section() == Section::Link && it.path() == "app/views.py";
    assert!(bundle.evidence().iter().any(is_handler), "{bundle}");
}

#[test]
fn a_setting_is_followed_to_the_name_that_it_is_stored_under() {
    let places = places(&Project::new(APP), "where is UPLOAD_MAX_MB applied");
    assert_eq!(places, ["app/settings.py:3", "app/uploads.py:5"]);
}

#[test]
fn two_symbols_are_both_answered_with_the_calls_between_them() {
    let bundle = Project::new(APP).answer(Query::ask("drop_token and write_entry"));
    let text = bundle.to_string();
    assert!(
        text.contains("app/views.py") && text.contains("app/audit.py"),
        "{text}"
    );
    let way = "drop_token calls TokenService.revoke, which calls write_entry.";
    assert!(text.contains(way), "{text}");
}

#[test]
fn other_catalogs_are_counted() {
    let bundle = Project::new(APP).answer(Query::ask("\"Your payment is late\""));
    let text = bundle.to_string();
    assert!(
        text.contains("locales/en.json:3") && !text.contains("de.json"),
        "{text}"
    );
    assert!(text.contains("+1 in other catalogs"), "{text}");
}

#[test]
fn a_message_is_found_in_each_way_of_formatting() {
    for (file, line) in [
        (
            "a.py",
            "fail('Cannot move %(name)s to shelf %(shelf)d' % values)",
        ),
        (
            "a.go",
            "fmt.Errorf(\"Cannot move %q to shelf %02d\", name, shelf)",
        ),
        ("a.js", "fail(`Cannot move ${book.name} to shelf ${shelf}`)"),
        ("a.rb", "raise \"Cannot move #{name} to shelf #{shelf}\""),
        (
            "a.php",
            "<?php fail(\"Cannot move $book->name to shelf $shelf\");",
        ),
        ("a.rs", "bail!(\"Cannot move {} to shelf {shelf:?}\");"),
        (
            "A.java",
            "fail(\"Cannot move \" + name + \" to shelf \" + shelf);",
        ),
        ("en.yml", "stuck: Cannot move %{name} to shelf %{shelf}"),
    ] {
        let other = "//- b.py\nfail(f'Cannot move {name} to the bin')";
        let project = Project::new(&format!("//- {file}\n{line}\n{other}\n"));
        let places = places(&project, "\"Cannot move Emma to shelf 12\"");
        assert_eq!(places, [format!("{file}:1")]);
    }
}

#[test]
fn a_stack_trace_gives_our_frames_in_order_and_none_of_a_library() {
    let project = Project::new(
        "//- src/main/java/shop/Cart.java\nclass Cart {\n  void add() { check(); }\n  void check() { fail(); }\n}\n\
         //- src/main/java/shop/Thread.java\nclass Thread {}\n",
    );
    let bundle = project.answer(Query::ask(
        "java.lang.IllegalStateException\n\tat shop.Cart.check(Cart.java:3)\n\
         \tat shop.Cart.add(Cart.java:2)\n\tat java.lang.Thread.run(Thread.java:1)",
    ));
    let frames = bundle
        .evidence()
        .iter()
        .filter(|it| it.section() == Section::Source);
    let frames = Vec::from_iter(frames.map(|it| (it.line(), it.text())));
    assert_eq!(
        frames,
        [
            (Some(3), Some("  void check() { fail(); }")),
            (Some(2), Some("  void add() { check(); }"))
        ]
    );
    assert_eq!((bundle.route(), bundle.notes().len()), (Route::Trace, 0));
}

#[test]
fn a_product_name_in_a_string_does_not_displace_ranked_passages() {
    let project = Project::new(&format!(
        "{APP}//- app/about.py\ncredit('Hosted on GitHub')\n"
    ));
    let question = "where is the clock drift of the GitHub time server handled";
    assert_eq!(
        places(&project, question)[0].split(':').next(),
        Some("app/clock.py")
    );
}

#[test]
fn wrong_terms_leave_the_best_passage_among_the_first_three() {
    let terms = [
        "cartEmptied",
        "bus",
        "emit",
        "TokenService",
        "revoke",
        "token",
        "write_entry",
    ];
    let query = Query::ask("where is clock drift checked").with_terms(terms);
    let bundle = Project::new(APP).answer(query);
    let mut first = bundle.evidence().iter().take(3);
    assert!(first.any(|it| it.path() == "app/clock.py"), "{bundle}");
}

const SETTINGS: &str = "
//- config/backups.php
<?php
return ['link_lifespan' => env('BACKUP_LINK_LIFESPAN', 60)];
//- Upload.php
<?php
function expiry() { return config('backups.link_lifespan'); }
//- flags.go
package main
var flag = DurationFlag{Sources: EnvVars(\"SHOP_SESSION_EXPIRES\")}
//- login.go
package main
type Config struct {
	SessionExpires int
}
func login(c Config) int { return c.SessionExpires }
";

#[test]
fn a_bare_setting_leads_to_the_code_that_uses_its_value() {
    let project = Project::new(SETTINGS);
    for (setting, user) in [
        ("BACKUP_LINK_LIFESPAN", "Upload.php:2"),
        ("SHOP_SESSION_EXPIRES", "func login"),
    ] {
        let answer = project.answer(Query::ask(setting)).to_string();
        assert!(answer.contains(user), "{answer}");
    }
}

#[test]
fn a_rare_term_adds_its_lines_to_any_answer() {
    let project = Project::new(SETTINGS);
    let question = || Query::ask("who calls login");
    assert!(!project.answer(question()).to_string().contains("flags.go"));
    let answer = project.answer(question().with_terms(["DurationFlag", "absent"]));
    assert!(answer.to_string().contains("flags.go:2"), "{answer}");
}

#[test]
fn a_test_that_listens_is_shown_as_a_test_when_nothing_else_does() {
    let project = Project::new(
        "//- signals.py\nfrom blinker import signal\norder_paid = signal('paid')\n\
         def pay():\n    order_paid.send(1)\n\
         //- test_pay.py\nfrom signals import order_paid\ndef record(): ...\norder_paid.connect(record)\n",
    );
    let answer = project.answer(Query::ask("who listens to the order_paid signal"));
    let text = answer.to_string();
    assert!(text.contains("test_pay.py:3  [a test listens"), "{text}");
    assert!(text.contains("no handler found"), "{text}");
}

#[test]
fn a_name_with_colons_is_text_before_it_is_a_file() {
    let project = Project::new("//- SendMail.php\n<?php\n$signature = 'send:mail';\n");
    let answer = project.answer(Query::ask("send:mail"));
    assert_eq!(answer.evidence()[0].line(), Some(2), "{answer}");
}
