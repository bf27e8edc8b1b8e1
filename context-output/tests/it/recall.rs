//! Searching stored output.

use context_output::{Pattern, Recall, Rest};

use crate::lines;

/// Searches `runs`, newest first, and compares the answer.
#[track_caller]
fn check(pattern: Pattern, budget: usize, runs: &[&str], expected: &str) {
    let mut recall = Recall::new(pattern, budget);
    for (index, output) in runs.iter().enumerate() {
        let mut search = recall.search();
        search.push(output.as_bytes());
        let found = search.finish();
        let number = (runs.len() - index) as u64;
        recall.add(number, format!("run {number}"), found);
    }
    let answer = recall.answer(budget, |rest| match rest {
        Rest::Matches { next_line, .. } => format!("from {next_line}"),
        Rest::Line { bytes, .. } => format!("{bytes} bytes"),
    });
    assert_eq!(answer.text, expected);
}

fn words(query: &str) -> Pattern {
    Pattern::words(query).unwrap()
}

#[test]
fn words_match_in_any_order_and_case_with_context() {
    check(
        words("CEILING retry"),
        2000,
        &["commit a\n\n  \x1b[1mRaise the retry ceiling\x1b[0m\n\n  For SHOP-1\n"],
        "run 1\n1- commit a\n3:   Raise the retry ceiling\n5-   For SHOP-1\n",
    );
}

#[test]
fn an_exact_phrase_beats_earlier_loose_matches() {
    let output = lines(80..900, |n| format!("row_{n} done")) + "row_8 done\n";
    check(
        words("row_8"),
        100,
        &[&output],
        "run 1\n821: row_8 done\n[+110 more; from 822]\n",
    );
}

#[test]
fn all_the_words_in_an_older_run_beat_some_in_a_newer() {
    check(
        words("disk full"),
        2000,
        &["disk ok\n", "disk is full\n"],
        "run 1\n1: disk is full\n",
    );
    check(
        words("disk full"),
        2000,
        &["disk ok\n"],
        "run 1 (no line has all the words)\n1: disk ok\n",
    );
}

#[test]
fn runs_come_newest_first() {
    check(
        Pattern::regex(r"seed \d").unwrap(),
        2000,
        &["seed 2\n", "seed 1\n"],
        "run 2\n1: seed 2\nrun 1\n1: seed 1\n",
    );
}

#[test]
fn a_range_is_cut_at_the_budget_and_says_where_to_go_on() {
    check(
        words("").within(10..=50),
        110,
        &[&lines(1..99, |n| format!("line {n}"))],
        "run 1\n10: line 10\n11: line 11\n[+39 more; from 12]\n",
    );
}

#[test]
fn a_match_in_a_long_line_is_shown_where_it_is() {
    let (pad, shown) = ("x".repeat(1000), "x".repeat(100));
    check(
        words("needle"),
        2000,
        &[&format!("{pad}needle")],
        &format!("run 1\n1: [… 900 chars …]{shown}needle\n[all of line 1: 1006 bytes]\n"),
    );
}

#[test]
fn a_broken_regex_is_an_error() {
    assert!(
        Pattern::regex("(")
            .unwrap_err()
            .to_string()
            .contains("unclosed group")
    );
}
