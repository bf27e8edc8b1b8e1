//! Which results of continuing work a pointer replaces, when a host prunes by size.

use context_session::Call;
use context_session::prune::{Message, Pruning};

use crate::conversations::plan;

/// The calls, counted from 0, whose results are pruned. Each turn has one, of 1,000 tokens.
fn pruned(calls: &[Call], pruning: Pruning) -> Vec<usize> {
    let text = "x".repeat(1000);
    let turn = |call: &Call| [Message::assistant(""), Message::result(call.clone(), &text)];
    let messages: Vec<Message<'_>> = calls.iter().flat_map(turn).collect();
    plan(&messages, pruning)
        .pruned
        .into_iter()
        .map(|(index, _)| index / 2)
        .collect()
}

#[track_caller]
fn check(calls: &[Call], expected: &[usize]) {
    let pruning = Pruning::default().with_recent_turns(1).with_batch_tokens(1);
    assert_eq!(pruned(calls, pruning), expected);
}

#[test]
fn a_read_goes_only_when_a_later_one_covers_it() {
    let read = |lines| Call::read("a", lines);
    check(&[read(Some((1, 9))), read(Some((5, 20))), Call::Plan], &[]);
    check(&[read(Some((1, 9))), read(None), Call::Plan], &[0]);
}

#[test]
fn a_pointer_does_not_supersede_the_read_that_it_points_to() {
    let (text, read) = ("x".repeat(1000), || Call::read("a", None));
    let messages = [
        Message::assistant(""),
        Message::result(read(), &text),
        Message::assistant(""),
        Message::result(read(), "a:1-9  [in context, unchanged]").partial(true),
    ];
    let pruning = Pruning::default().with_recent_turns(1).with_batch_tokens(1);
    assert_eq!(plan(&messages, pruning).pruned, []);
}

#[test]
fn the_latest_failure_and_the_plan_stay() {
    let failure = |command| Call::command(command, true);
    check(
        &[
            Call::Plan,
            failure("test"),
            failure("lint"),
            failure("test"),
            Call::Plan,
        ],
        &[1],
    );
    check(
        &[failure("test"), Call::command("test", false), Call::Plan],
        &[0, 1],
    );
}

#[test]
fn a_read_through_the_shell_stays_until_all_its_files_are_read_again() {
    let shell = |command| Call::command(command, false);
    let both = || shell("cd src && cat a.py; sed -n 5,9p b.py");
    check(&[both(), shell("cat src/a.py"), Call::Plan], &[]);
    check(
        &[
            both(),
            shell("cat src/a.py"),
            Call::read("/project/src/b.py", None),
        ],
        &[0],
    );
    check(
        &[shell("rg -A20 total"), shell("rg total"), Call::Plan],
        &[1],
    );
}

#[test]
fn a_failure_is_settled_by_its_command_inside_another_script() {
    let failure = |command| Call::command(command, true);
    check(
        &[
            failure("pytest -q"),
            failure("sed -i s/a/b/ a.py && pytest -q"),
        ],
        &[0],
    );
    check(&[failure("pytest -q"), failure("pytest -q one.py")], &[]);
}

#[test]
fn source_goes_once_its_file_has_long_been_unused() {
    let reads = ["b", "a", "c", "d", "e", "f"].map(|file| Call::read(file, None));
    let work = vec![Call::reads(["b"]); 19];
    let pruning = Pruning::default().with_batch_tokens(1);
    assert!(pruned(&[&reads, &work[..15]].concat(), pruning).is_empty());
    assert_eq!(
        pruned(&[&reads, &work[..]].concat(), pruning),
        [1, 2, 3, 4, 5]
    );
}

#[test]
fn the_reads_of_a_file_that_is_being_edited_stay() {
    let pruning = Pruning::default().with_recent_turns(2).with_batch_tokens(1);
    let read = || Call::read("a", None);
    assert!(pruned(&[read(), read(), Call::edit("a")], pruning).is_empty());
    assert_eq!(pruned(&[read(), read(), Call::edit("b")], pruning), [0]);
}

#[test]
fn a_growing_conversation_is_pruned_in_rare_batches_that_never_revert() {
    let calls: Vec<Call> = (0..40)
        .map(|n| Call::command(format!("step {n}"), false))
        .collect();
    let mut counts: Vec<usize> = Vec::new();
    for turns in 1..=calls.len() {
        let now = pruned(&calls[..turns], Pruning::default().with_batch_tokens(8_000));
        assert!(now.iter().copied().eq(0..now.len()) && now.len() <= turns.saturating_sub(4));
        counts.push(now.len());
    }
    counts.dedup();
    assert_eq!(counts, [0, 8, 16, 24, 32]);
}
