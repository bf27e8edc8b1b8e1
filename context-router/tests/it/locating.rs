//! From a task to the files that it is likely to change.

use context_router::{Query, Status};

use crate::concepts::STORE;
use crate::fixture::{Project, paths};

const TWINS: &str = "
//- app/east/render.py
def draw(widget):
    return widget.frame
//- app/west/render.py
def draw(widget):
    return widget.frame
";

#[track_caller]
fn check(project: &Project, task: &str, expected_first: &str) {
    let bundle = project.answer(Query::locate(task, 5));
    assert_eq!(paths(&bundle).first(), Some(&expected_first), "{bundle}");
}

#[test]
fn each_file_comes_once_with_its_symbol_and_a_reason() {
    Project::new(STORE).check(
        Query::locate(
            "`send_receipt` drops the amount\n\nThe customer gets an empty mail.",
            2,
        ),
        "
store/mail.py:1  in send_receipt  [1-3; defines send_receipt]
store/payments.py:7  in charge  [4-7; matches amount, send_receipt]
",
    );
}

#[test]
fn source_comes_before_the_tests_and_docs_that_match_better() {
    check(
        &Project::new(STORE),
        "Expired cards are not rejected",
        "store/payments.py",
    );
}

#[test]
fn a_path_a_module_or_a_frame_picks_among_equals() {
    let project = Project::new(TWINS);
    check(&project, "Drawing fails", "app/east/render.py");
    for naming in [
        "see https://example.com/o/r/blob/main/app/west/render.py#L2",
        "east is fine, but app.west.render.draw is not",
        "east is fine\n  File \"C:\\srv\\app\\west\\render.py\", line 2, in draw",
    ] {
        check(
            &project,
            &format!("Drawing fails\n{naming}"),
            "app/west/render.py",
        );
    }
}

#[test]
fn a_like_commit_picks_among_equals() {
    let project = Project::new(TWINS).committed();
    let task = "The widget flickers";
    check(&project, task, "app/east/render.py");
    project.write(
        "app/west/render.py",
        "def draw(widget):\n    return widget.inner\n",
    );
    assert!(project.git(&["commit", "--all", "-m", "Stop the flicker"]));
    check(&project, task, "app/west/render.py");
    assert!(project.git(&["checkout", "--quiet", "HEAD~"]));
    check(&project, task, "app/east/render.py");
}

#[test]
fn a_long_task_is_ranked_and_its_hint_stays_short() {
    let log: String = (0..40_000)
        .map(|line| format!("worker{line} idle\n"))
        .collect();
    let task = format!("An expired card gets a receipt\n{log}");
    let bundle = Project::new(STORE).answer(Query::locate(task, 5).with_max_tokens(50));
    assert_eq!(paths(&bundle)[0], "store/payments.py");
    assert!(
        bundle.to_string().contains("ctx locate - --limit 5 --all"),
        "{bundle}"
    );
}

#[test]
fn a_task_with_no_known_word_finds_nothing_and_a_bad_limit_is_an_error() {
    let project = Project::new(STORE).committed();
    assert_eq!(
        project.answer(Query::locate("the of zzyzx", 5)).status(),
        Status::NotFound
    );
    let error = project
        .engine
        .query(&Query::locate("cards", 0))
        .unwrap_err();
    assert_eq!(error.to_string(), "the limit is 0; ask for 1 to 500 files");
}
