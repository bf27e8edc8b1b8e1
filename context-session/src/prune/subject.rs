//! Whether a request is about an earlier piece of work, judged by the words that they share.
//!
//! To keep work in vain costs some cached tokens, and to drop it too soon costs a turn. So doubt
//! counts as a follow-up.

use std::collections::HashSet;

use context_core::internal::english::{STOP_WORDS, stem};
use context_core::internal::{is_word_character, path, split_words};

/// Only this much of a text is read. The rest of a long one is a pasted log or a generated file.
const MAX_BYTES: usize = 16 << 10;
/// A request that brings fewer new words than this is unlikely to describe a task of its own.
const MIN_NEW_WORDS: f64 = 10.0;
/// A shorter request is measured as if it had this many words, so that one word decides nothing.
const MIN_WORDS: usize = 6;
/// A word that the work only wrote counts for this much of one that describes it.
const WRITTEN_WEIGHT: f64 = 0.5;
/// A name that both spell out counts for this share of the request's words.
const NAME_WEIGHT: f64 = 0.25;
const MIN_NAME_BYTES: usize = 5;

/// Among the first few words of a request, these point back at what was just done.
#[rustfmt::skip]
const POINTING_BACK: &[&str] = &[
    "actually", "again", "also", "but", "continue", "instead", "it", "likewise", "oops", "revert",
    "same", "that", "them", "these", "those", "undo", "wait", "your",
];
const OPENING_WORDS: usize = 3;
/// So does `you` before one of these, or before a verb in `-ed`, anywhere.
const PAST: &[&str] = &[
    "broke", "did", "forgot", "just", "left", "made", "put", "said", "ve", "wrote",
];

/// The words of some text.
#[derive(Debug, Default)]
pub(super) struct Words {
    /// Without the words that only hold a sentence together.
    stems: HashSet<String>,
    /// Those that are spelt as code is, such as `max_size`, `maxSize` and `cart.py`.
    names: HashSet<String>,
}

impl Words {
    pub(super) fn add(&mut self, text: &str) {
        let text = &text[..text.floor_char_boundary(MAX_BYTES)];
        let distinct: HashSet<String> = split_words(text).map(str::to_lowercase).collect();
        let stop_words: HashSet<&str> = STOP_WORDS.split(' ').collect();
        let telling = distinct.iter().filter(|word| {
            word.len() > 1
                && word.contains(char::is_alphabetic)
                && !stop_words.contains(word.as_str())
        });
        self.stems.extend(telling.map(|word| stem(word)));
        let tokens = text.split(|it| !is_word_character(it) && it != '.');
        let names = tokens
            .map(|it| it.trim_matches('.'))
            .filter(|it| is_name(it));
        self.names.extend(names.map(str::to_owned));
    }
}

fn is_name(token: &str) -> bool {
    let has_hump = || {
        (token.chars().zip(token.chars().skip(1)))
            .any(|(a, b)| a.is_lowercase() && b.is_uppercase())
    };
    token.len() >= MIN_NAME_BYTES
        && token.starts_with(char::is_alphabetic)
        && (token.contains(['_', '.']) || has_hump())
}

/// What a piece of work is about.
#[derive(Debug, Default)]
pub(super) struct Subject {
    /// Its request, and the names of the files that it changed.
    described: Words,
    /// Its edits, and its answers to the user.
    written: Words,
}

impl Subject {
    pub(super) fn add_request(&mut self, text: &str) {
        self.described.add(text);
    }

    pub(super) fn add_file(&mut self, file: &str) {
        self.described.add(path::name(file));
    }

    pub(super) fn add_written(&mut self, text: &str) {
        self.written.add(text);
    }

    /// How many of a request's words belong to this subject.
    fn known_words(&self, request: &Words) -> f64 {
        let weight = |word: &String| match self.described.stems.contains(word) {
            true => 1.0,
            false if self.written.stems.contains(word) => WRITTEN_WEIGHT,
            false => 0.0,
        };
        request.stems.iter().map(weight).sum()
    }

    /// Whether a request says too little besides this subject to be understood without it.
    pub(super) fn is_leant_on_by(&self, request: &Words) -> bool {
        request.stems.len() as f64 - self.known_words(request) < MIN_NEW_WORDS
    }

    /// Whether a request spells out a name from this subject.
    pub(super) fn is_named_by(&self, request: &Words) -> bool {
        let is_shared =
            |name| self.described.names.contains(name) || self.written.names.contains(name);
        request.names.iter().any(is_shared)
    }

    /// About what share of a request is about this subject.
    pub(super) fn share_of(&self, request: &Words) -> f64 {
        let names = if self.is_named_by(request) {
            NAME_WEIGHT
        } else {
            0.0
        };
        self.known_words(request) / request.stems.len().max(MIN_WORDS) as f64 + names
    }
}

/// Whether a request is worded as a reply to what was just done.
pub(super) fn points_back(request: &str) -> bool {
    let start = request[..request.floor_char_boundary(MAX_BYTES)].to_lowercase();
    let all = Vec::from_iter(split_words(&start));
    let mut opening = all.iter().take(OPENING_WORDS);
    let tells_of_the_past = |pair: &[&str]| {
        let is_past = pair[1].ends_with("ed") && pair[1] != "need";
        pair[0] == "you" && (is_past || PAST.contains(&pair[1]))
    };
    opening.any(|word| POINTING_BACK.contains(word)) || all.windows(2).any(tells_of_the_past)
}
