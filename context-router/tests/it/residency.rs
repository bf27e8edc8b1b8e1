//! A line is withheld only if its text is in the messages that the model is sent.

use context_router::Engine;
use context_router::session::{Call, Message, Pruning};
use context_router::tools::{Reply, ToolCall, Tools};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use tempfile::TempDir;

use crate::fixture::Project;

/// Each file is half as long again as a reply may be.
const LINES: usize = 400;
const NEW_REQUEST: &str = "Explain how a welcome mail is sent to a new account, and when its verification link expires or gets revoked";
const FILES: [&str; 2] = ["a.txt", "b.txt"];

/// No two lines are equal, even across files and edits.
fn line(file: usize, number: usize, edit: usize) -> String {
    format!("<{file} {number} {edit}> {}", "wide ".repeat(28))
}

fn project() -> (Project, Tools, TempDir) {
    let state = TempDir::new().unwrap();
    let builder = Engine::builder().language_servers(false);
    let project = Project::with("//- c.txt\n", builder.state_dir(state.path()));
    for (file, name) in FILES.iter().enumerate() {
        project.write(name, lines(file).join("\n"));
    }
    let tools = project.engine.tools().with_session("s");
    (project, tools, state)
}

fn lines(file: usize) -> Vec<String> {
    (0..LINES).map(|number| line(file, number, 0)).collect()
}

fn read(tools: &Tools, targets: &str, id: usize) -> Reply {
    let query = format!("ctx read {targets} --max-tokens 100000");
    let call = ToolCall::new("code_context", json!({"query": query}));
    tools.call(call.with_id(id.to_string())).unwrap()
}

#[test]
fn a_reply_that_is_cut_counts_and_withholds_only_what_it_holds() {
    let (_project, tools, _state) = project();
    let reply = read(&tools, "a.txt", 0);
    let shown = reply.text().matches("> wide").count();
    assert!(shown < LINES && reply.text().len() <= 40_000);
    let stats = tools.session().unwrap().stats().unwrap();
    assert_eq!(stats.source_lines, shown as u64);
    assert_eq!(reply.call(), &Call::read("a.txt", Some((1, shown as u32))));

    let rest = format!("a.txt:{}-{LINES}", shown + 1);
    let hint = format!("+{} more lines: ctx read {rest}\n", LINES - shown);
    assert!(reply.text().ends_with(&hint));
    assert_eq!(
        read(&tools, &rest, 1).text().matches("> wide").count(),
        LINES - shown
    );
    assert!(read(&tools, "a.txt:1-9", 2).text().contains("in context"));
}

#[derive(Clone, Debug)]
enum Step {
    /// A file, a first line from 0, and a length, for each target.
    Read(Vec<(usize, usize, usize)>),
    Insert(usize, usize),
    /// The host drops one of its results and does not say so.
    Drop(usize),
    Compact(usize),
    NewRequest,
}

fn step() -> impl Strategy<Value = Step> {
    let start = prop::sample::select(&[0, 100, 240, 300][..]);
    let length = prop::sample::select(&[5, 60, LINES][..]);
    prop_oneof![
        8 => prop::collection::vec((0..2_usize, start, length), 1..3).prop_map(Step::Read),
        2 => (0..2_usize, 0..LINES).prop_map(|(file, at)| Step::Insert(file, at)),
        1 => (0..9_usize).prop_map(Step::Drop),
        1 => (0..9_usize).prop_map(Step::Compact),
        1 => Just(Step::NewRequest),
    ]
}

/// A result with its id, or else a request from the user.
type Said = Option<(String, Reply)>;

fn messages(history: &[Said]) -> Vec<Message<'_>> {
    let mut messages = Vec::new();
    for said in history {
        messages.push(Message::assistant(""));
        messages.push(match said {
            Some((id, reply)) => Message::result(reply.call().clone(), reply.text()).with_id(id),
            None => Message::user(NEW_REQUEST),
        });
    }
    messages
}

/// The file and lines of each pointer in a reply.
fn withheld(reply: &str) -> impl Iterator<Item = (usize, usize, usize)> {
    reply.lines().filter_map(|row| {
        let (name, range) = row.split_once("  [in context")?.0.split_once(':')?;
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let file = FILES.iter().position(|it| *it == name).unwrap();
        Some((file, first.parse().unwrap(), last.parse().unwrap()))
    })
}

/// Plays the steps, and gives the number of lines that were withheld.
fn play(steps: &[Step]) -> usize {
    let (project, tools, _state) = project();
    let mut session = tools.session().unwrap();
    let (mut files, mut history, mut count) = ([lines(0), lines(1)], Vec::<Said>::new(), 0);
    let pruning = Pruning::default().with_prices(1.0, 1.0);
    for (number, step) in steps.iter().enumerate() {
        match step {
            Step::Read(targets) => {
                let messages = messages(&history);
                let mut sent = Vec::from_iter(messages.iter().map(Message::text));
                let turn = session.turn(&messages, pruning).unwrap();
                (turn.replacements().iter()).for_each(|it| sent[it.index()] = it.text());
                let target = |(file, first, length): &(usize, usize, usize)| {
                    format!(
                        "{}:{}-{}",
                        FILES[*file],
                        first + 1,
                        LINES.min(first + length)
                    )
                };
                let reply = read(
                    &tools,
                    &Vec::from_iter(targets.iter().map(target)).join(" "),
                    number,
                );
                let sent = sent.concat();
                for (file, first, last) in withheld(reply.text()) {
                    for line in &files[file][first - 1..last] {
                        assert!(sent.contains(line), "{line} was withheld at step {number}");
                        count += 1;
                    }
                }
                history.push(Some((number.to_string(), reply)));
            }
            Step::Insert(file, at) => {
                files[*file].insert(*at, line(*file, *at, number + 1));
                project.write(FILES[*file], files[*file].join("\n"));
            }
            Step::Drop(at) => drop((*at < history.len()).then(|| history.remove(*at))),
            Step::Compact(kept) => {
                history.drain(..history.len().saturating_sub(*kept));
                session
                    .turn_after_compaction(&messages(&history), pruning)
                    .unwrap();
            }
            Step::NewRequest => history.push(None),
        }
    }
    count
}

#[test]
fn the_play_sees_withheld_lines() {
    let reads = [(0, 0, 60), (0, 0, 5)].map(|target| Step::Read(vec![target]));
    assert_eq!(play(&reads), 5);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(22),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_line_is_withheld_only_if_the_messages_hold_it(steps in prop::collection::vec(step(), 4..14)) {
        play(&steps);
    }
}
