//! Residency, budgets, rehydration, pruning and handoffs, through `Engine::session`.

use context_router::session::{Budget, Call, Handoff, Message, Pruning, Topic};
use context_router::{Changes, Engine, Exit, Query, Recall, Session};
use tempfile::TempDir;

use crate::fixture::{Project, SHOP};

/// A project whose `a.txt` has twenty lines, `line 1` to `line 20`.
fn project() -> (Project, TempDir) {
    let state = TempDir::new().unwrap();
    let project = Project::with(
        SHOP,
        Engine::builder()
            .language_servers(false)
            .state_dir(state.path()),
    );
    project.write("a.txt", numbered(1..=20));
    (project, state)
}

fn numbered(lines: impl Iterator<Item = u32>) -> String {
    lines.map(|line| format!("line {line}\n")).collect()
}

/// Reads a target and compares the text, which starts on the line after the opening quote.
#[track_caller]
fn check(session: &mut Session, target: &str, expected: &str) {
    let actual = format!("\n{}", session.read([target]).unwrap());
    assert!(actual == expected, "expected:{expected}\nbut got:{actual}");
}

fn is_pointer(session: &mut Session, target: &str) -> bool {
    session
        .read([target])
        .unwrap()
        .to_string()
        .contains("[in context")
}

#[test]
fn a_repeat_is_a_pointer_until_the_model_insists() {
    let (project, _state) = project();
    let session = &mut project.engine.session("s").unwrap();
    let whole = "\na.txt:1-2\n1\tline 1\n2\tline 2\n";
    check(session, "a.txt:1-2", whole);
    check(
        session,
        "a.txt:1-2",
        "\na.txt:1-2  [in context, unchanged; repeat this call to have it again]\n",
    );
    check(session, "a.txt:1-2", whole);
}

#[test]
fn an_overlap_gives_the_new_lines() {
    let (project, _state) = project();
    let session = &mut project.engine.session("s").unwrap();
    session.read(["a.txt:1-10"]).unwrap();
    check(
        session,
        "a.txt:5-12",
        "\na.txt:5-10  [in context]\na.txt:11-12\n11\tline 11\n12\tline 12\n",
    );
    assert_eq!(session.stats().unwrap().source_lines, 12);
}

#[test]
fn a_changed_file_gives_the_change() {
    let (project, _state) = project();
    let session = &mut project.engine.session("s").unwrap();
    session.read(["a.txt"]).unwrap();
    project.write("a.txt", numbered((1..=9).chain([98, 99]).chain(11..=20)));
    check(
        session,
        "a.txt",
        "
a.txt:1-8  [in context]
a.txt:9-12  [now]
9\tline 9
10\tline 98
11\tline 99
12\tline 11
a.txt:13-21  [in context as lines 12-20]
",
    );
}

#[test]
fn a_deletion_and_its_reversal_are_both_shown() {
    let (project, _state) = project();
    let session = &mut project.engine.session("s").unwrap();
    session.read(["a.txt"]).unwrap();
    project.write("a.txt", numbered((1..=9).chain(11..=20)));
    let text = session.read(["a.txt"]).unwrap().to_string();
    assert!(text.contains("9\tline 9\n10\tline 11\n"), "{text}");
    project.write("a.txt", numbered(1..=20));
    let text = session.read(["a.txt:2-20"]).unwrap().to_string();
    assert!(
        text.contains("10\tline 10\n") && !text.contains("line 3\n"),
        "{text}"
    );
}

#[test]
fn reading_again_after_another_edit_is_not_insisting() {
    let (project, _state) = project();
    let session = &mut project.engine.session("s").unwrap();
    session.read(["a.txt"]).unwrap();
    for last in [98, 99] {
        project.write("a.txt", numbered((1..=19).chain([last])));
        assert!(is_pointer(session, "a.txt"));
    }
}

#[test]
fn a_change_is_forgotten_with_the_read_that_it_relied_on() {
    let (project, _state) = project();
    let session = &mut project.engine.session("s").unwrap();
    session.for_call("first").read(["a.txt"]).unwrap();
    session.for_call("other").read(["shop/mail.py"]).unwrap();
    project.write("a.txt", numbered(1..=21));
    assert!(is_pointer(session.for_call("change"), "a.txt"));
    session.retain(["other", "change"]).unwrap();
    assert!(!is_pointer(session, "a.txt:1-10"));
    assert!(is_pointer(session, "shop/mail.py"));
}

#[test]
fn a_result_that_much_has_followed_is_sent_again() {
    let (project, _state) = project();
    let session = &mut project.engine.session("s").unwrap();
    session.read(["a.txt"]).unwrap();
    session
        .report(&Call::search("x"), &"word ".repeat(120_000))
        .unwrap();
    assert!(!is_pointer(session, "a.txt"));
}

#[test]
fn a_repeated_answer_is_one_line_until_its_files_change() {
    let (project, _state) = project();
    let session = &mut project.engine.session("s").unwrap();
    let mut ask = || session.ask("UserService.update_email").unwrap().to_string();
    assert!(ask().lines().count() > 3);
    assert_eq!(ask().lines().count(), 1);
    session.query(&Query::find("mail")).unwrap();
    project.write(
        "shop/new.py",
        "from shop.users import UserService\nUserService(0).update_email(1, 2)\n",
    );
    assert!(
        session
            .ask("UserService.update_email")
            .unwrap()
            .to_string()
            .contains("shop/new.py")
    );
}

#[test]
fn forks_and_subagents_have_their_own_residency() {
    let (project, _state) = project();
    let parent = &mut project.engine.session("parent").unwrap();
    parent.read(["a.txt"]).unwrap();
    let fork = &mut parent.fork("fork").unwrap();
    parent.compacted([]).unwrap();
    assert!(is_pointer(fork, "a.txt"));
    assert!(!is_pointer(parent, "a.txt"));
    assert!(!is_pointer(
        &mut project.engine.session("subagent").unwrap(),
        "a.txt"
    ));
    assert!(parent.fork("fork").is_err());
}

#[test]
fn a_budget_asks_once_and_never_blocks() {
    let (project, _state) = project();
    let session = &mut project.engine.session("s").unwrap();
    session
        .begin_phase(Budget::default().with_searches(2))
        .unwrap();
    let requests = |session: &mut Session| {
        [(); 4].map(|()| {
            let bundle = session.query(&Query::find("mail")).unwrap();
            assert!(!bundle.evidence().is_empty());
            bundle.to_string().contains("say what is still unknown")
        })
    };
    assert_eq!(requests(session), [false, false, true, false]);
    session.extend("who sends the mail").unwrap();
    assert_eq!(requests(session), [false, false, true, false]);
    session.report(&Call::edit("a.txt"), "").unwrap();
    assert_eq!(requests(session), [false, false, true, false]);
}

#[test]
fn the_ledger_says_why_a_file_was_reopened() {
    let (project, _state) = project();
    let session = &mut project.engine.session("s").unwrap();
    for target in ["a.txt:1-5", "shop/mail.py", "a.txt:1-5", "a.txt:6-9"] {
        session.read([target]).unwrap();
    }
    session.compacted([]).unwrap();
    session.read(["a.txt:1-3"]).unwrap();
    let absolute = project.engine.root().join("a.txt");
    session
        .report(&Call::read(absolute.to_str().unwrap(), None), "one\ntwo\n")
        .unwrap();
    let ledger = serde_json::json!(session.ledger(Some("a.txt")).unwrap());
    let events = ledger["events"].as_array().unwrap().iter();
    let texts: Vec<&str> = events.map(|it| it["text"].as_str().unwrap()).collect();
    assert_eq!(
        texts,
        [
            "read a.txt:1-5 (a.txt: first read, 5 lines)",
            "read a.txt:1-5 (a.txt: in context, so a pointer, 0 lines)",
            "read a.txt:6-9 (a.txt: other lines, 4 lines)",
            "compacted, keeping results: none",
            "read a.txt:1-3 (a.txt: no longer in context, 3 lines)",
            "read a.txt (a.txt: by the host, 2 lines)",
        ]
    );
    let stats = session.stats().unwrap();
    assert_eq!(
        (stats.searches, stats.files_opened, stats.files_reopened),
        (0, 2, 4)
    );
}

#[test]
fn rehydration_follows_a_moved_passage_and_puts_a_changed_one_first() {
    let (project, _state) = project();
    let session = &mut project.engine.session("s").unwrap();
    session.note(Topic::Goal, "Count better").unwrap();
    session.read(["a.txt:4-7", "shop/models.py:1-2"]).unwrap();
    session.query(&Query::symbol("Mailer")).unwrap();
    session.compacted([]).unwrap();
    project.write(
        "a.txt",
        numbered([0].into_iter().chain(1..=6).chain([70]).chain(8..=20)),
    );
    assert_eq!(
        session.rehydrate(1000).unwrap().to_string(),
        "a.txt:5-8  [changed since it was read]\n5\tline 4\n6\tline 5\n7\tline 6\n8\tline 70\n\
         shop/models.py:1-2\n1\tclass User:\n2\t    pass\n\
         Note on goal: Count better\n\
         Earlier, symbol Mailer led first to: shop/mail.py:1-4\n"
    );
    assert!(is_pointer(session, "a.txt:5-8"));
}

#[test]
fn rehydration_keeps_to_its_budget_and_names_the_rest() {
    let (project, _state) = project();
    let session = &mut project.engine.session("s").unwrap();
    session.read(["shop/models.py:1-2"]).unwrap();
    session.read(["a.txt"]).unwrap();
    session.compacted([]).unwrap();
    assert_eq!(
        session.rehydrate(60).unwrap().to_string(),
        "shop/models.py:1-2\n1\tclass User:\n2\t    pass\n+1 not restored: ctx read a.txt:1-20\n"
    );
}

#[test]
fn a_pruned_read_can_be_recalled_and_is_no_longer_resident() {
    let (project, _state) = project();
    let session = &mut project.engine.session("s").unwrap();
    let text = session.read(["a.txt"]).unwrap().to_string();
    let read = || Message::result(Call::read("a.txt", None), &text);
    let messages = [
        Message::assistant(""),
        read(),
        Message::assistant(""),
        read(),
    ];
    let pruning = Pruning::default().with_recent_turns(1).with_batch_tokens(1);
    let replacements = session.prune(&messages, pruning).unwrap();
    let [only] = &replacements[..] else {
        panic!("{replacements:?}")
    };
    assert_eq!(
        (only.index(), only.text()),
        (
            1,
            "[pruned: read a.txt (read again later); ctx recall --run 1]"
        )
    );
    assert_eq!(session.prune(&messages, pruning).unwrap(), replacements);
    assert!(
        session
            .recall(&Recall::words("").with_run(1))
            .unwrap()
            .to_string()
            .contains("line 20")
    );
    assert!(!is_pointer(session, "a.txt"));
}

#[test]
fn a_handoff_knows_the_changes_and_which_checks_still_hold() {
    let (project, state) = project();
    project.write("pyproject.toml", "");
    let project = project.committed();
    let engine = Engine::builder()
        .language_servers(false)
        .cache_in_memory()
        .state_dir(state.path())
        .open(project.root())
        .unwrap();
    let session = &mut engine.session("one").unwrap();
    session.note(Topic::Goal, "Verify new addresses").unwrap();
    session.note(Topic::Decisions, "Reuse the mailer.").unwrap();
    session.read(["Mailer.send"]).unwrap();
    session.reduce("ruff check", Exit::Code(1), b"");
    project.write("a.txt", "edited\n");
    session.reduce("pytest", Exit::Code(0), b"");
    assert!(project.commit());

    let handoff = session.handoff().unwrap();
    assert_eq!(
        handoff.to_string().replace("\n\n", "\n"),
        "# Handoff: one
## Goal
- Verify new addresses
## Current understanding
None recorded.
## Architecture involved
- Packages: pyproject.toml
- Symbols: Mailer.send
## Decisions made
- Reuse the mailer.
## Files changed
- `a.txt` (modified)
## Verification completed
- `ruff check` failed (exit 1), see `ctx recall --run 1`; outdated: a.txt changed since
- `pytest` passed
## Known risks
None recorded.
## Remaining work
None recorded.
"
    );
    assert_eq!(
        handoff.commit_message(),
        "Verify new addresses\n\nReuse the mailer.\n\nChecked with: pytest\n"
    );
    assert!(
        handoff
            .pull_request()
            .starts_with("Verify new addresses\n\n## Decisions\n")
    );

    project.write("shop/new.py", "");
    let handoff = Handoff::from_json(&serde_json::to_string(&handoff).unwrap()).unwrap();
    let next = &mut engine.session("two").unwrap();
    let briefing = next.take_over(&handoff).unwrap();
    assert!(
        briefing.contains("`pytest` passed; outdated: shop/new.py changed since"),
        "{briefing}"
    );
    assert!(briefing.contains("## Since the handoff\n- shop/new.py has changed.\n"));
    assert!(
        next.rehydrate(500)
            .unwrap()
            .to_string()
            .contains("def send(self")
    );
    assert!(
        next.handoff()
            .unwrap()
            .to_string()
            .contains("`a.txt` (modified)")
    );
}

#[test]
fn nothing_points_past_a_view_of_the_file_that_was_not_remembered() {
    let (project, _state) = project();
    let session = &mut project.engine.session("s").unwrap();
    session.read(["a.txt"]).unwrap();
    project.write("a.txt", "a line so wide that it is clipped ".repeat(100));
    session.read(["a.txt"]).unwrap();
    project.write("a.txt", numbered(1..=20));
    assert!(!is_pointer(session, "a.txt"));
}

#[test]
fn the_ledger_words_every_call_as_a_command() {
    let (project, _state) = project();
    let session = &mut project.engine.session("s").unwrap();
    session
        .query(&Query::tests(Changes::to(["a.txt"])))
        .unwrap();
    session.query(&Query::graph("shop")).unwrap();
    let ledger = session.ledger(None).unwrap().to_string();
    assert!(
        ledger.contains("  tests a.txt\n") && ledger.ends_with("  graph shop\n"),
        "{ledger}"
    );
}

#[test]
fn a_session_can_move_to_another_thread_and_outlive_its_engine() {
    let (root, state) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    std::fs::write(root.path().join("a.py"), "answer = 42\n").unwrap();
    let builder = Engine::builder().cache_in_memory().state_dir(state.path());
    let mut session = builder.open(root.path()).unwrap().session("task").unwrap();
    let read = std::thread::spawn(move || session.read(["a.py"]).unwrap());
    assert!(read.join().unwrap().to_string().contains("answer = 42"));
}

#[test]
fn a_read_of_many_files_counts_once_and_an_ordinary_task_is_not_remarked_on() {
    let (project, _state) = project();
    let session = &mut project.engine.session("s").unwrap();
    for call in 0..12 {
        let files = Vec::from_iter((0..8).map(|n| format!("f{call}_{n}.txt")));
        files
            .iter()
            .for_each(|file| project.write(file, numbered(1..=40)));
        assert!(session.read(files).unwrap().notes().is_empty());
        assert!(
            session
                .query(&Query::ask("UserService"))
                .unwrap()
                .notes()
                .is_empty()
        );
    }
    assert_eq!(session.used().unwrap().reads(), 12);
}
