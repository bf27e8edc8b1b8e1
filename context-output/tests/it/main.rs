//! The reducer and recall, through their public API.

#![cfg(test)]

mod blocks;
mod diffs;
mod formats;
mod general;
mod guarantees;
mod json;
mod recall;

use context_output::{Exit, Reducer};

/// The result for a failed run, without its footer.
fn reduce(output: &str) -> String {
    reduce_of("make check", output)
}

fn reduce_of(command: &str, output: &str) -> String {
    let mut reducer = Reducer::new(command);
    reducer.push(output.as_bytes());
    let text = reducer.finish(Exit::Code(1), None).text().into_owned();
    let footer = text.trim_end().rfind('\n').map_or(0, |at| at + 1);
    assert!(text[footer..].starts_with("[exit 1; "), "{text}");
    text[..footer].to_owned()
}

/// Reduces `output` after enough passed tests to make it long, and compares the result.
#[track_caller]
fn check(output: &str, expected: &str) {
    let passes = lines(0..200, |n| format!("test case_{n} ... ok"));
    let actual = reduce(&format!("{passes}{}", output.trim_start_matches('\n')));
    let expected = expected.trim_start_matches('\n');
    assert!(
        actual == expected,
        "expected:\n{expected}\nactual:\n{actual}"
    );
}

fn lines(range: std::ops::Range<usize>, line: impl Fn(usize) -> String) -> String {
    range.map(|n| line(n) + "\n").collect()
}
