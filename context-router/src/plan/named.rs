//! Everything in a text that may be the name of something, wherever it stands. Whether it is one is
//! for the repository to say.

use context_core::internal::split_words;

use super::flow::{Flow, is_cue};
use super::question::{Question, Shape, Token};
use super::reading::{Intent, Reading};
use super::vocabulary::{SYMBOL_KIND, USE, WITHIN};

/// Each name costs a search.
const MAX_NAMES: usize = 6;
/// How many tokens apart an owner and its member, or a name and its verb, may stand.
const NEAR: usize = 4;
/// With more other words than this, a text says more than its names do.
const MAX_OTHER_WORDS: usize = 3;

/// What a text may name, and what its wording puts first.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Named {
    pub(crate) names: Vec<Name>,
    pub(crate) flow: Flow,
    /// The words that may tell namesakes apart.
    pub(crate) scope: Vec<String>,
    /// There is little in the text beside its names.
    pub(crate) is_terse: bool,
    /// A sentence opens by asking which or what, and so wants a list more than an explanation.
    pub(crate) asks_which: bool,
}

/// One thing that a text may name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Name {
    pub(crate) text: String,
    /// The name joined with the neighbours that may be its owner or its member.
    pub(crate) qualified: Vec<String>,
    pub(crate) kind: NameKind,
    pub(crate) intent: Intent,
    /// It is spelled as prose also spells some words, such as `GitHub`.
    pub(crate) may_be_prose: bool,
    /// The text is surely about it.
    pub(crate) is_subject: bool,
    /// It was called a function, and so is not a method.
    pub(crate) is_function: bool,
}

/// How a name is looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NameKind {
    /// Among definitions, and failing that in the text.
    Symbol,
    /// As a whole word in the text: a constant, a setting or a header.
    Key,
    /// As a string that the program shows.
    Message,
}

impl Named {
    pub(super) fn of(question: &Question<'_>, reading: &Reading<'_>) -> Self {
        let tokens = reading.tokens;
        let flow = Flow::of_question(question);
        let content = || reading.content.iter().map(|index| &tokens[*index]);
        let other = content().filter(|token| token.shape == Shape::Word && !is_cue(token));
        let other_words = other.count();
        // A name alone does not tell how or why.
        let is_terse =
            other_words == 0 || other_words <= MAX_OTHER_WORDS && !reading.has(&["how", "why"]);
        let mut names: Vec<Name> = Vec::new();
        for name in (0..tokens.len()).filter_map(|index| name_at(reading, index, other_words)) {
            let is_url = (flow.request.as_ref()).is_some_and(|(_, url)| name.text.ends_with(url));
            let is_known = names.iter().any(|known| known.text == name.text);
            if !is_url && !is_known && names.len() < MAX_NAMES {
                names.push(name);
            }
        }
        let starts = (0..tokens.len()).filter(|index| tokens[*index].opens_sentence);
        let mut opening = starts.flat_map(|index| tokens[index..].iter().take(2));
        Self {
            names,
            flow,
            scope: content().map(|token| token.text.to_owned()).collect(),
            is_terse,
            asks_which: opening.any(|token| token.is(&["what", "which", "who"])),
        }
    }
}

fn name_at(reading: &Reading<'_>, index: usize, other_words: usize) -> Option<Name> {
    let token = &reading.tokens[index];
    let kind = match token.shape {
        Shape::Symbol => NameKind::Symbol,
        Shape::Constant => NameKind::Key,
        Shape::Other if is_key(token.text) => NameKind::Key,
        Shape::Quoted if token.text.contains(' ') => NameKind::Message,
        Shape::Quoted => NameKind::Key,
        Shape::Other | Shape::Path | Shape::Word => return None,
    };
    let first = index.saturating_sub(NEAR);
    let near = || (first..).zip(&reading.tokens[first..]).take(2 * NEAR + 1);
    let mut qualified = Vec::new();
    for (place, other) in near().filter(|(place, _)| *place != index) {
        if kind != NameKind::Symbol || !reading.content.contains(&place) {
            continue;
        }
        let is_bare = |token: &Token<'_>| !token.text.contains(['.', ':', '#', '>', '/']);
        if !is_bare(token) || !is_bare(other) {
            continue;
        }
        if other.is_capitalised() {
            qualified.push(format!("{}.{}", other.text, token.text));
        } else if token.is_capitalised() && is_member(reading.tokens, place) {
            qualified.push(format!("{}.{}", token.text, other.text));
        }
    }
    let has_verb = near().any(|(_, other)| is_cue(other) || other.is(USE));
    let is_likely = (has_verb || other_words <= MAX_OTHER_WORDS) && !is_short(token.text);
    let mut beside = near().filter(|(place, _)| place.abs_diff(index) == 1);
    Some(Name {
        text: token.text.to_owned(),
        qualified,
        kind,
        intent: reading.intent(index),
        is_subject: other_words <= 1 || !may_be_prose(token) || is_likely,
        may_be_prose: may_be_prose(token),
        is_function: beside.any(|(_, other)| other.is(&["function"])),
    })
}

/// Whether a word stands as a member's name does: `the save method`, `save in`, `User's save`.
fn is_member(tokens: &[Token<'_>], index: usize) -> bool {
    let (before, after) = (tokens[..index].last(), tokens.get(index + 1));
    before.is_some_and(|token| token.is_possessive || token.is(SYMBOL_KIND))
        || after.is_some_and(|token| token.is(SYMBOL_KIND) || token.is(WITHIN))
}

/// A term that prose would not have, such as `X-Api-Version` or `user:saved`, unlike `two-factor`.
fn is_key(text: &str) -> bool {
    let is_prose = |character: char| {
        character.is_lowercase() || character.is_numeric() || "-'’".contains(character)
    };
    text.starts_with(char::is_alphabetic)
        && text.ends_with(char::is_alphanumeric)
        && !text.chars().skip(1).all(is_prose)
}

/// Whether a token could be a product's name or an abbreviation: `GitHub`, `iOS`, `e.g`.
fn may_be_prose(token: &Token<'_>) -> bool {
    let is_one_word = token.text.chars().all(char::is_alphanumeric);
    match token.shape {
        Shape::Symbol if is_one_word && token.is_capitalised() => {
            split_words(token.text).count() == 2
        }
        Shape::Symbol => is_short(token.text),
        Shape::Other => true,
        _ => false,
    }
}

/// Whether a name has at most one word that is more than an abbreviation, and is no call.
fn is_short(text: &str) -> bool {
    let is_full = |word: &&str| word.len() > 1 && word.contains(char::is_lowercase);
    let words = || split_words(text);
    words().count() == 2 && words().filter(is_full).count() < 2 && !text.contains(['_', '(', ':'])
}
