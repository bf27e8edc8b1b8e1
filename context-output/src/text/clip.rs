//! Shortens one line for display, and counts what it cuts.

use std::ops::Range;

use super::json;
use super::signal::{Signal, words};
use super::token::hash;

/// A line of up to this many bytes is shown whole.
pub(crate) const MAX_WIDTH: usize = 1200;
/// What a line of JSON is shortened to, which leaves room for the counts of its cuts.
const JSON_BYTES: usize = 800;
const HEAD: usize = 200;
const TAIL: usize = 80;
const BEFORE_WORD: usize = 50;
const AFTER_WORD: usize = 150;
const MAX_EXCERPTS: usize = 5;
/// A rule or a bar is cut to three characters once it has this many.
const LONG_RUN: usize = 9;

/// The line without trailing space, long rules or an overlong middle.
pub(crate) fn tidy(text: &str) -> String {
    squeeze(&clip(text.trim_end()))
}

/// The line, or if it is very long its ends and what stands out between them. JSON is cut by its
/// structure, or if it is broken at its commas.
pub(crate) fn clip(text: &str) -> String {
    if text.len() <= MAX_WIDTH {
        return text.to_owned();
    }
    // A log's record may follow a prefix.
    let (prefix, rest) = text.split_at(text.find("{\"").filter(|at| *at < HEAD).unwrap_or(0));
    let whole = || Some(json::shorten(text, JSON_BYTES)?.text);
    let record = || Some(format!("{prefix}{}", json::shorten(rest, JSON_BYTES)?.text));
    match whole().or_else(record).filter(|it| it.len() <= MAX_WIDTH) {
        Some(shortened) => shortened,
        None if text.contains("\":") => keep(
            text,
            parts(text)
                .map(|part| between(text, part, ','))
                .filter(|part| !part.is_empty()),
        ),
        None => keep(text, parts(text)),
    }
}

/// Whole words of a long text, in about this many bytes: its start, and what stands out after that.
pub(super) fn at_words(text: &str, bytes: usize) -> String {
    let excerpts = excerpts(text).take(bytes / (2 * (BEFORE_WORD + AFTER_WORD)));
    let excerpts = Vec::from_iter(excerpts);
    let head = 0..bytes - excerpts.len() * (BEFORE_WORD + AFTER_WORD);
    let parts = std::iter::once(head).chain(excerpts);
    keep(
        text,
        parts
            .map(|part| between(text, part, ' '))
            .filter(|part| !part.is_empty()),
    )
}

fn parts(text: &str) -> impl Iterator<Item = Range<usize>> {
    let tail = text.len() - TAIL..text.len();
    std::iter::once(0..HEAD).chain(excerpts(text)).chain([tail])
}

fn excerpts(text: &str) -> impl Iterator<Item = Range<usize>> {
    let offsets = notable_offsets(text).into_iter();
    offsets.map(|at| at.saturating_sub(BEFORE_WORD)..at + AFTER_WORD)
}

/// The most of a range that starts and ends at a separator, or at an end of the text.
fn between(text: &str, range: Range<usize>, separator: char) -> Range<usize> {
    let (start, end) = (
        text.floor_char_boundary(range.start),
        text.floor_char_boundary(range.end),
    );
    let part = &text[start..end];
    let first = if start == 0 {
        0
    } else {
        part.find(separator).unwrap_or(part.len())
    };
    let last = if end == text.len() {
        part.len()
    } else {
        part.rfind(separator).unwrap_or(0)
    };
    start + first..start + last.max(first)
}

/// A name or a path as a list shows it.
pub(crate) fn name(text: &str) -> String {
    const MAX_NAME: usize = 240;
    keep(text, std::iter::once(0..MAX_NAME))
}

/// The given byte ranges of `text`, which start in ascending order, with a count for each gap.
pub(crate) fn keep(text: &str, ranges: impl Iterator<Item = Range<usize>>) -> String {
    let gap = |cut: &str| format!("[… {} chars …]", cut.chars().count());
    let mut kept = String::new();
    let mut done = 0;
    for range in ranges {
        let start = text.floor_char_boundary(range.start).max(done);
        let end = text.floor_char_boundary(range.end).max(start);
        if start > done {
            kept.push_str(&gap(&text[done..start]));
        }
        kept.push_str(&text[start..end]);
        done = end;
    }
    if done < text.len() {
        kept.push_str(&gap(&text[done..]));
    }
    kept
}

/// Where the line has alarming words, or rare words amid repetition.
fn notable_offsets(text: &str) -> Vec<usize> {
    const COUNTERS: usize = 4096;
    const FEW_RARE_WORDS: usize = 16;
    let counter = |word: &str| (hash(word) >> 40) as usize % COUNTERS;
    let mut counts = [0_u8; COUNTERS];
    for (_, word) in words(text) {
        counts[counter(word)] = counts[counter(word)].saturating_add(1);
    }
    let is_rare = |count: u8| (1..=2).contains(&count);
    let is_repetitive = counts.iter().filter(|&&count| is_rare(count)).count() <= FEW_RARE_WORDS;
    let mut offsets: Vec<usize> = Vec::new();
    for (at, word) in words(text) {
        let count = counts[counter(word)];
        let is_alarm = usize::from(count) <= MAX_EXCERPTS && Signal::of_word(word) > Signal::Plain;
        let covered = offsets.last().map_or(HEAD, |last| last + AFTER_WORD) - BEFORE_WORD;
        if at > covered && (is_alarm || (is_repetitive && is_rare(count))) {
            offsets.push(at);
            if offsets.len() == MAX_EXCERPTS {
                break;
            }
        }
    }
    offsets
}

fn squeeze(text: &str) -> String {
    let mut rest = text.trim_start();
    let mut squeezed = text[..text.len() - rest.len()].to_owned();
    while let Some(first) = rest.chars().next() {
        let (run, after) = rest.split_at(rest.len() - rest.trim_start_matches(first).len());
        if !first.is_alphanumeric() && run.len() >= LONG_RUN * first.len_utf8() {
            squeezed.extend([first; 3]);
        } else {
            squeezed.push_str(run);
        }
        rest = after;
    }
    squeezed
}
