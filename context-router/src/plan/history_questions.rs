//! Plans for a question about the past: what a commit did, or which commits changed something.

use super::Step;
use super::question::{Question, Shape, Token};
use super::reading::Reading;
use super::vocabulary::FILE_KIND;
use crate::names::Subject;

/// Name Git's record.
const RECORD: &[&str] = &["commit", "commits", "history", "blame", "git"];

/// Say that someone did something to the code.
#[rustfmt::skip]
const DONE: &[&str] = &[
    "changed", "modified", "touched", "edited", "added", "introduced", "removed", "deleted",
    "dropped", "wrote", "written", "authored", "renamed", "moved", "broke", "evolved",
];

/// The same after `did`.
#[rustfmt::skip]
const DO: &[&str] = &[
    "change", "modify", "touch", "edit", "add", "introduce", "remove", "delete", "drop", "write",
    "rename", "move", "appear", "disappear",
];

/// Ask for a look at a revision that they stand before.
const REVIEW: &[&str] = &["review", "commit", "commits", "branch", "tag"];
const LATEST: &[&str] = &["last", "latest", "previous", "recent", "recently"];

/// Say nothing more in a question about the past.
const ASIDE: &[&str] = &[
    "has",
    "have",
    "first",
    "originally",
    "time",
    "over",
    "log",
    "message",
];

const MAX_TOKENS: usize = 20;
/// The most other words beside code that is still the point of the question.
const MAX_OTHER_WORDS: usize = 3;
const MIN_HASH_LENGTH: usize = 7;

/// The steps to try before any other. Git says whether a word is a revision.
pub(super) fn steps(question: &Question<'_>) -> Vec<Step> {
    let tokens = question.tokens.as_slice();
    if tokens.len() > MAX_TOKENS {
        return Vec::new();
    }
    let reading = Reading::of(tokens);
    let is_revision = |index: &usize| is_revision(&reading, *index);
    let revisions = (0..tokens.len()).filter(is_revision);
    let mut steps =
        Vec::from_iter(revisions.map(|index| Step::Review(tokens[index].text.to_owned())));
    if asks_of_the_past(&reading) {
        steps.extend(history(&reading));
    }
    steps
}

fn is_revision(reading: &Reading<'_>, index: usize) -> bool {
    let (text, tokens) = (reading.tokens[index].text, reading.tokens);
    let is_announced = tokens[..index]
        .last()
        .is_some_and(|before| before.is(REVIEW));
    let start = text.split(['~', '^']).next().unwrap_or(text);
    let is_hash = start.len() >= MIN_HASH_LENGTH && start.bytes().all(|it| it.is_ascii_hexdigit());
    let is_range =
        text.contains("..") && !text.contains("../") && text.contains(char::is_alphanumeric);
    // `HEAD` is a method of HTTP too.
    let is_head = start == "HEAD"
        && (start != text
            || tokens.len() == 1
            || reading.has(DONE)
            || reading.has(DO) && reading.has(&["did"]));
    is_hash || is_range || is_head || is_announced && index + 1 == tokens.len()
}

/// `when is a user added` asks what the program does, and `when was` what its authors did.
fn asks_of_the_past(reading: &Reading<'_>) -> bool {
    let tokens = reading.tokens;
    let follows = |first: &[&str], second: &[&str]| {
        tokens
            .windows(2)
            .any(|pair| pair[0].is(first) && pair[1].is(second))
    };
    let has_deed = reading.has(DONE) || reading.has(&["did"]) && reading.has(DO);
    let opens_with_record = tokens
        .first()
        .is_some_and(|first| first.is(&["blame", "history", "git", "commits"]));
    tokens.len() > 1 && opens_with_record
        || follows(&["which", "what"], &["commit", "commits"])
        || follows(&["history"], &["of"])
        || follows(&["git", "commit"], &["history", "log"])
        || follows(&["who", "what"], DONE)
        || follows(LATEST, DONE)
        || follows(LATEST, &["commit", "commits", "changes"])
        || has_deed && follows(&["when", "why", "how"], &["was", "were", "did", "has"])
}

fn history(reading: &Reading<'_>) -> Option<Step> {
    let is_known = |token: &&Token<'_>| {
        [
            RECORD,
            DONE,
            DO,
            LATEST,
            REVIEW,
            ASIDE,
            FILE_KIND,
            &["changes"],
        ]
        .iter()
        .any(|class| token.is(class))
    };
    let content = reading.content.iter().map(|index| &reading.tokens[*index]);
    let (code, words): (Vec<_>, Vec<_>) = content
        .filter(|token| !is_known(token))
        .partition(|token| token.shape != Shape::Word);
    let step = |name: &str, is_code, others: &[&Token<'_>]| Step::History {
        subject: Subject {
            scope: others.iter().map(|token| token.text.to_owned()).collect(),
            ..Subject::new(name)
        },
        is_code,
    };
    // Of `save_all in UserService` and `"text" in a.py`, the first is the subject.
    match (code.split_first(), words.as_slice()) {
        (Some(_), _) if words.len() > MAX_OTHER_WORDS => None,
        (Some((first, _)), _) if first.shape == Shape::Quoted => {
            Some(step(&format!("\"{}\"", first.text), true, &[]))
        }
        (Some((first, rest)), _) => Some(step(first.text, true, &[rest, &words].concat())),
        (None, [only]) => Some(step(only.text, false, &[])),
        (None, []) if reading.has(&["commit"]) && reading.has(LATEST) => {
            Some(Step::Review("HEAD".to_owned()))
        }
        (None, []) if reading.has(RECORD) || reading.has(LATEST) => Some(step(".", true, &[])),
        (None, _) => None,
    }
}
