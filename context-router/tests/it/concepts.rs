//! Questions in plain words.

use context_router::{Query, Status, TokenCounter, TokenEstimate};

use crate::fixture::{Project, paths};

pub const STORE: &str = r#"
//- store/payments.py
from store.mail import send_receipt


def charge(card, amount):
    if card.expires_on < today():
        raise PaymentError("This card has expired")
    send_receipt(card.owner, amount)


def refund(order):
    order.account.balance += order.total
    return order.account
//- store/mail.py
def send_receipt(owner, amount):
    """Tells the customer what was paid."""
    return outbox.append((owner.address, amount))
//- store/sessions.py
def login(user, password):
    return user.password_hash == digest(password)


def purge_sessions(sessions):
    return [session for session in sessions if not session.expired]
//- store/parser.groovy
def tokenize(String input) {
    // Splits a coupon into its prefix and serial.
    return input.split("-")
}
//- tests/test_payments.py
def test_expired_card_is_rejected(expired_card):
    assert charge(expired_card, 1).rejected
//- docs/cards.md
Expired cards are rejected.
"#;

/// Compares the first place, as its path and symbol.
#[track_caller]
fn check(project: &Project, question: &str, expected: &str) {
    let bundle = project.answer(Query::ask(question));
    let first = bundle.evidence().first();
    let first = first.map(|item| format!("{} {}", item.path(), item.symbol().unwrap_or("-")));
    assert_eq!(first.unwrap_or_default(), expected, "{bundle}");
}

#[test]
fn the_answer_is_a_function_with_the_lines_that_matched() {
    Project::new(STORE).check(
        Query::ask("how is the customer told what was paid"),
        r#"
store/mail.py:2  in send_receipt  [1-3]
  1- def send_receipt(owner, amount):
  2:     """Tells the customer what was paid."""
  3-     return outbox.append((owner.address, amount))
"#,
    );
}

#[test]
fn words_match_across_inflections_identifiers_and_synonyms() {
    let project = Project::new(STORE);
    check(
        &project,
        "where are expiring cards rejected",
        "store/payments.py charge",
    );
    check(
        &project,
        "what happens when somebody logs in",
        "store/sessions.py login",
    );
    check(
        &project,
        "where are stale sessions cleaned away",
        "store/sessions.py purge_sessions",
    );
}

#[test]
fn a_language_without_a_parser_is_searched_too() {
    check(
        &Project::new(STORE),
        "how is a coupon split into parts",
        "store/parser.groovy -",
    );
}

#[test]
fn a_script_without_spaces_is_searched_too() {
    let project = Project::new(STORE);
    project.write(
        "store/stock.py",
        "def reserve():\n    # 检查库存是否足够\n    pass\n",
    );
    check(&project, "在哪里 检查库存", "store/stock.py reserve");
}

#[test]
fn tests_and_docs_come_first_only_when_asked_for() {
    let project = Project::new(STORE);
    let test = "tests/test_payments.py test_expired_card_is_rejected";
    check(
        &project,
        "how is the rejection of expired cards tested",
        test,
    );
    check(
        &project,
        "where is the rejection of expired cards documented",
        "docs/cards.md -",
    );
}

#[test]
fn three_places_get_a_bounded_snippet_and_the_rest_a_line() {
    let project = Project::new("");
    let body = "    ledger.record(invoice.number, invoice.total, invoice.currency)\n".repeat(60);
    for number in 0..6 {
        let text = format!("def post_{number}():\n{body}    archive(overdue_invoice)\n{body}");
        project.write(&format!("books/part{number}.py"), text);
    }
    let bundle = project.answer(Query::ask("when is an overdue invoice archived"));
    let (best, rest) = bundle.evidence().split_at(3);
    for place in best {
        let lines = place.excerpt().iter();
        let text: String = lines
            .map(|line| format!("{} {}\n", line.number(), line.text()))
            .collect();
        assert!(text.contains("62     archive(overdue_invoice)"), "{text}");
        assert!(TokenEstimate.count(&text) <= 300, "{text}");
    }
    assert!(!rest.is_empty() && rest.iter().all(|place| place.excerpt().is_empty()));
}

#[test]
fn a_weak_answer_says_so() {
    let project = Project::new(STORE);
    let weak = project.answer(Query::ask("how are kubernetes pods scheduled for an owner"));
    assert_eq!(
        weak.notes(),
        [
            "Nothing matches well; these are guesses, so try the code's own words. \
          Not found: kubernetes, pods, scheduled."
        ],
    );
    let none = project.answer(Query::ask("how are kubernetes pods scheduled"));
    assert_eq!(none.status(), Status::NotFound);
}

#[test]
fn scores_explain_themselves() {
    let question = Query::ask("where are expired cards rejected").with_explain(true);
    let reasons = Project::new(STORE).answer(question).evidence()[0]
        .reasons()
        .join("; ");
    assert!(
        reasons.contains("% of the question (cards, expired"),
        "{reasons}"
    );
    assert!(reasons.contains("best passage +"), "{reasons}");
}

#[test]
fn answers_follow_edits_and_equal_a_cold_engine() {
    let project = Project::new(STORE);
    let question = "where is the loyalty discount calculated";
    check(&project, question, "");
    project.write(
        "store/prices.py",
        "def loyalty_discount(years):\n    return years\n",
    );
    check(&project, question, "store/prices.py loyalty_discount");
    std::fs::rename(
        project.root().join("store/prices.py"),
        project.root().join("store/deals.py"),
    )
    .unwrap();

    let warm = project.answer(Query::ask(question));
    let cold = context_router::Engine::builder()
        .cache_in_memory()
        .open(project.root());
    assert_eq!(paths(&warm), ["store/deals.py"]);
    assert_eq!(
        warm.evidence(),
        cold.unwrap().ask(question).unwrap().evidence()
    );
}

#[test]
fn odd_files_do_no_harm() {
    let project = Project::new(STORE);
    project.write("store/blob.py", b"expired card\0\xff\xfe");
    project.write(
        "store/bundle.js",
        "var expiredCard=rejected();".repeat(80_000),
    );
    project.write("store/empty.py", "");
    project.write(
        "store/crlf.py",
        "\u{feff}def wrap_gift():\r\n    ribbon = 'é'\r\n",
    );
    check(
        &project,
        "where are expired cards rejected",
        "store/payments.py charge",
    );
    check(
        &project,
        "where does a gift get its ribbon",
        "store/crlf.py wrap_gift",
    );
}

#[test]
fn a_snippet_keeps_the_brackets_between_its_lines() {
    let project = Project::new(
        "//- refs.ts
function attach(ref, element) {
  const cleanup = ref(element) ||
    (() => {
      ref(null);
    });
  return cleanup;
}
",
    );
    let text = project
        .answer(Query::ask("where is the cleanup of an element returned"))
        .to_string();
    assert!(text.contains("(() => {") && text.contains("});"), "{text}");
}

/// The text of the best passage for a question about a function with so many idle lines.
fn refund_passage(idle_lines: usize) -> String {
    let idle = "    tally = combine(tally, first, second)\n".repeat(idle_lines);
    let project = Project::new(&format!(
        "//- desk.py
def review(order):
    age = days_since(order)  # An overdue refund is rejected.
{idle}    if age > 30:
        raise TooLate()
{idle}    close(order)
"
    ));
    project
        .answer(Query::ask("where is an overdue refund rejected"))
        .to_string()
}

#[test]
fn a_short_function_is_shown_whole() {
    let text = refund_passage(9);
    assert!(
        text.matches("combine").count() == 18 && text.contains("close(order)"),
        "{text}"
    );
}

#[test]
fn the_passage_of_a_long_function_reaches_its_verdict() {
    let text = refund_passage(40);
    assert!(
        text.contains("if age > 30:") && text.contains("raise TooLate()"),
        "{text}"
    );
    assert!(text.matches("combine").count() < 30, "{text}");
}

#[test]
fn a_passage_brings_the_numbers_that_it_names() {
    let project = Project::new(
        "//- feed.py\nPAGE = 50\nUNUSED = 7\ndef newest_entries(feed):\n    return feed[:PAGE]\n",
    );
    let answer = project.answer(Query::ask("how are the newest entries of a feed chosen"));
    let text = answer.to_string();
    assert!(text.contains("feed.py:1  PAGE = 50"), "{text}");
    assert!(!text.contains("UNUSED"), "{text}");
}
