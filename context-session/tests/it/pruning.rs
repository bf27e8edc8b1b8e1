//! Which results a pointer replaces, and when.

use context_session::Call;
use context_session::prune::{Message, Pruning, choose};

/// The calls, counted from 0, whose results are pruned. Each turn has one, of 1,000 tokens.
fn pruned(calls: &[Call], pruning: Pruning) -> Vec<usize> {
    let text = "x".repeat(1000);
    let turn = |call: &Call| [Message::assistant(""), Message::result(call.clone(), &text)];
    let messages: Vec<Message<'_>> = calls.iter().flat_map(turn).collect();
    choose(&messages, pruning, &str::len)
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
    assert_eq!(choose(&messages, pruning, &str::len), []);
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
        let now = pruned(&calls[..turns], Pruning::default());
        assert!(now.iter().copied().eq(0..now.len()) && now.len() <= turns.saturating_sub(4));
        counts.push(now.len());
    }
    counts.dedup();
    assert_eq!(counts, [0, 8, 16, 24, 32]);
}
