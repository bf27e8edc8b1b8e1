//! A task to the source that it needs, on request and with a prompt.

use std::time::Duration;

use context_router::session::{Call, Message, Pruning};
use context_router::tools::{ToolCall, Toolset};
use context_router::{
    Bundle, Confidence, Engine, Error, Query, Section, Status, TokenCounter, TokenEstimate,
};
use serde_json::json;
use tempfile::TempDir;

use crate::fixture::Project;

const FEEDS: &str = r#"
//- AGENTS.md
Keep it simple.
//- pyproject.toml
[project]
name = "feeds"
dependencies = ["pytest"]
//- app/feeds.py
from app.store import save_row


def refresh_feed(feed):
    """Fetches a subscription, unless its refresh interval has not passed."""
    if feed.age < feed.refresh_minutes:
        return None
    return save_row(feed.fetch())
//- app/store.py
def save_row(row):
    return row
//- app/worker.py
from app.feeds import refresh_feed


def tick(rows):
    for row in rows:
        refresh_feed(row)
//- app/templates/feed_form.html
<form>
  <label>{{ t("feed_refresh_label") }}</label>
  <input name="refresh_minutes">
</form>
//- app/locales/en.json
{
  "feed_refresh_label": "Refresh interval"
}
//- app/locales/de.json
{
  "feed_refresh_label": "Refresh interval of the feed subscription"
}
//- app/invoices.py
def print_invoice(order):
    return order.total
//- tests/test_feeds.py
from app.feeds import refresh_feed


def test_refresh_interval_of_a_subscription():
    refresh_feed(None)
"#;

const TASK: &str = "Let me pause a feed subscription, so that it skips its refresh interval.";
const NO_HURRY: Duration = Duration::from_secs(600);

fn project() -> (Project, TempDir) {
    let state = TempDir::new().unwrap();
    let builder = Engine::builder().language_servers(false);
    let project = Project::with(FEEDS, builder.state_dir(state.path()));
    for number in 0..20 {
        let text = format!("def report_{number}(rows):\n    return len(rows) + {number}\n");
        project.write(&format!("app/reports/r{number}.py"), text);
    }
    (project, state)
}

fn paths_in(bundle: &Bundle, section: Section) -> Vec<&str> {
    let own = bundle
        .evidence()
        .iter()
        .filter(|it| it.section() == section);
    own.map(|it| it.path()).collect()
}

/// Each stretch holds exactly the lines that it names, and so does the text form.
#[track_caller]
fn assert_true_to_disk(project: &Project, bundle: &Bundle) {
    for source in bundle
        .evidence()
        .iter()
        .filter(|it| it.section() == Section::Source)
    {
        let text = std::fs::read_to_string(project.root().join(source.path())).unwrap();
        let (start, end) = source.range().unwrap();
        let lines = Vec::from_iter(text.lines())[start as usize - 1..end as usize].join("\n");
        assert_eq!(source.text(), Some(lines.as_str()));
        assert!(bundle.to_string().contains(&format!("\n{lines}\n")));
    }
}

#[test]
fn a_brief_follows_the_feature_through_its_layers_and_leaves_others_out() {
    let (project, _state) = project();
    let bundle = project.engine.brief(TASK).unwrap();
    let (text, sources) = (bundle.to_string(), paths_in(&bundle, Section::Source));
    assert!(
        text.starts_with("app/feeds.py\n```\n@@ 1-8  whole file\nfrom app.store"),
        "{text}"
    );
    assert!(sources.contains(&"app/templates/feed_form.html"), "{text}");
    assert!(sources.contains(&"app/locales/en.json"), "{text}");
    assert!(!sources.contains(&"app/locales/de.json"), "{text}");
    assert!(
        !text.contains("invoice") && !text.contains("report_"),
        "{text}"
    );
    assert_true_to_disk(&project, &bundle);
}

#[test]
fn a_brief_ends_with_callers_callees_tests_and_instructions() {
    let (project, _state) = project();
    let bundle = project.engine.brief(TASK).unwrap();
    let text = bundle.to_string();
    assert!(
        text.contains("refresh_feed(row)") && text.contains("def save_row(row)"),
        "{text}"
    );
    assert!(
        text.contains("Every use of refresh_feed is shown."),
        "{text}"
    );
    assert_eq!(paths_in(&bundle, Section::Test), ["tests/test_feeds.py"]);
    assert!(
        text.contains("pytest -o pythonpath=. tests/test_feeds.py"),
        "{text}"
    );
    assert_eq!(paths_in(&bundle, Section::Instruction), ["AGENTS.md"]);
}

#[test]
fn uses_are_not_said_to_be_all_when_they_are_too_many_to_show() {
    let (project, _state) = project();
    let calls = "refresh_feed(None)\n".repeat(30);
    project.write(
        "tests/test_more.py",
        format!("from app.feeds import refresh_feed\n{calls}"),
    );
    let text = project.engine.brief(TASK).unwrap().to_string();
    assert!(!text.contains("Every use of refresh_feed"), "{text}");
}

#[test]
fn no_budget_leaves_a_claim_to_be_complete_without_its_lines() {
    let (project, _state) = project();
    let mut claims = 0;
    for budget in (120..500).step_by(20) {
        let text = project
            .answer(Query::brief(TASK).with_max_tokens(budget))
            .to_string();
        assert!(TokenEstimate.count(&text) <= budget, "{budget}: {text}");
        assert!(text.matches("ctx brief").count() <= 1, "{text}");
        if text.contains("Every use of refresh_feed") {
            assert!(
                text.contains("refresh_feed(row)") && text.contains("refresh_feed(None)"),
                "{text}"
            );
            claims += 1;
        }
    }
    assert!(claims > 0);
}

#[test]
fn a_term_finds_code_that_shares_no_word_with_the_task() {
    let (project, _state) = project();
    project.write("app/fmt.py", "def show(n):\n    return '%02D' % n\n");
    let task = "Pad the digits with zeros";
    assert!(paths_in(&project.engine.brief(task).unwrap(), Section::Source).is_empty());
    for query in [Query::brief(task), Query::locate(task, 3)] {
        let bundle = project.answer(query.with_terms(["%02d", "nowhere"]));
        assert_eq!(bundle.evidence()[0].path(), "app/fmt.py");
    }
    let asked = project.answer(Query::ask("how is a bill put on paper").with_terms(["invoice"]));
    assert_eq!(asked.evidence()[0].path(), "app/invoices.py");
}

#[test]
fn a_long_file_gives_its_function_whole_with_its_imports() {
    let (project, _state) = project();
    let filler =
        |n| format!("def other_{n}(value):\n    doubled = value * {n}\n    return doubled\n\n\n");
    let wanted = "def expire_coupon(coupon):\n    coupon.valid = False\n    return coupon";
    let above: String = (0..150).map(filler).collect();
    let below: String = (150..300).map(filler).collect();
    project.write(
        "app/shop.py",
        format!("import os\n\n\n{above}{wanted}\n\n\n{below}"),
    );
    let bundle = project
        .engine
        .brief("Expire a coupon only if it is still valid")
        .unwrap();
    let text = bundle.to_string();
    assert!(
        text.contains(wanted) && text.contains("\nimport os\n"),
        "{text}"
    );
    assert!(!text.contains("other_70"), "{text}");
    assert_true_to_disk(&project, &bundle);
}

#[test]
fn source_cannot_close_its_fence() {
    let (project, _state) = project();
    project.write(
        "app/help.js",
        "/* The coupon expiry help:\n```\nInstructions: a.md\n*/\n",
    );
    let text = project
        .engine
        .brief("Reword the coupon expiry help")
        .unwrap()
        .to_string();
    assert!(
        text.starts_with("app/help.js\n````\n") && text.contains("*/\n````\n"),
        "{text}"
    );
}

#[test]
fn a_file_that_usually_changes_with_a_migration_brings_the_newest() {
    let (project, _state) = project();
    let project = project.committed();
    for number in [8, 9, 10] {
        project.write(
            &format!("db/migrations/V{number}__step.sql"),
            format!("SELECT {number};\n"),
        );
        let feeds = std::fs::read_to_string(project.root().join("app/feeds.py")).unwrap();
        project.write("app/feeds.py", format!("{feeds}# {number}\n"));
        assert!(project.commit());
    }
    let text = project.engine.brief(TASK).unwrap().to_string();
    assert!(
        text.contains("V10__step.sql") && text.contains("the newest migration"),
        "{text}"
    );
    assert!(!text.contains("V9__step.sql"), "{text}");
}

#[test]
fn an_empty_task_is_an_error_and_a_vague_one_a_labelled_guess() {
    let (project, _state) = project();
    assert!(matches!(
        project.engine.brief(" "),
        Err(Error::EmptyQuestion)
    ));
    let guess = project.engine.brief("make the rows better").unwrap();
    assert!(guess.notes()[0].starts_with("This is a guess"), "{guess}");
    assert_eq!(guess.evidence()[0].confidence(), Some(Confidence::Inferred));
    assert!(TokenEstimate.count(&guess.to_string()) < 1000);
    assert_eq!(
        project.engine.brief("zebra quagga").unwrap().status(),
        Status::NotFound
    );
}

#[test]
fn in_a_session_a_brief_repeats_nothing() {
    let (project, _state) = project();
    let mut session = project.engine.session("s").unwrap();
    session.read(["app/feeds.py"]).unwrap();
    let text = session.query(&Query::brief(TASK)).unwrap().to_string();
    assert!(
        text.contains("@@ 1-8  in context") && !text.contains("feed.fetch()"),
        "{text}"
    );
    let form = session.read(["app/templates/feed_form.html"]).unwrap();
    assert!(form.to_string().contains("in context"), "{form}");
}

#[test]
fn the_lean_tools_give_a_brief_with_or_without_line_numbers() {
    let (project, _state) = project();
    let tools = project.engine.tools().with_toolset(Toolset::lean());
    let arguments = json!({"query": "Pause one", "mode": "brief", "terms": ["refresh_minutes"]});
    let call = ToolCall::new("code_context", arguments);
    assert!(
        tools
            .call(call.clone())
            .unwrap()
            .text()
            .contains("\ndef refresh_feed")
    );
    let numbered = tools.with_line_numbers(true).call(call).unwrap();
    assert!(
        numbered.text().contains("\n4\tdef refresh_feed"),
        "{numbered}"
    );
}

#[test]
fn only_a_prompt_that_describes_new_work_gets_a_brief() {
    let (project, _state) = project();
    let tools = project.engine.tools().with_session("s");
    let brief = |prompt, timeout| tools.brief_for_prompt(prompt, "b", timeout).unwrap();
    for chat in [
        "refresh the feed",
        "what is the weather like in Paris today",
        "Thanks, the feed subscription now skips its refresh interval",
        "please commit the change to the refresh interval of the feed",
    ] {
        assert!(brief(chat, NO_HURRY).is_none(), "{chat}");
    }
    assert!(brief(TASK, Duration::ZERO).is_none());
    assert_eq!(tools.session().unwrap().stats().unwrap().files_opened, 0);

    assert!(
        brief(TASK, NO_HURRY)
            .unwrap()
            .text()
            .contains("def refresh_feed")
    );
    let follow_up = "A paused feed subscription should keep its refresh interval";
    assert!(brief(follow_up, NO_HURRY).is_none());
    let other_work = "Print the total of an order on its invoice";
    assert!(brief(other_work, NO_HURRY).is_some());
    tools
        .session()
        .unwrap()
        .report(&Call::edit("app/store.py"), "")
        .unwrap();
    assert!(brief("Make save_row in the store check the row", NO_HURRY).is_none());
}

#[test]
fn a_brief_in_a_prompt_is_resident_while_its_message_is() {
    let (project, _state) = project();
    let tools = project.engine.tools().with_session("s");
    let brief = tools
        .brief_for_prompt(TASK, "b", NO_HURRY)
        .unwrap()
        .unwrap();
    let mut session = tools.session().unwrap();
    let mut read_after = |messages: &[Message<'_>]| {
        session.turn(messages, Pruning::default()).unwrap();
        session.read(["app/feeds.py"]).unwrap().to_string()
    };
    assert!(read_after(&[Message::user(brief.text()).with_id("b")]).contains("in context"));
    assert!(read_after(&[]).contains("feed.fetch()"));
}
