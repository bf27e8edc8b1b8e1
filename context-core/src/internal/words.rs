//! Words inside identifiers, paths and prose.

use std::borrow::Cow;

use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// Splits text into words at punctuation and changes of case, keeping their spelling:
/// `parseHTTPHeader_v2` gives `parse`, `HTTP`, `Header` and `v2`.
pub fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric())
        .flat_map(|mut rest| {
            std::iter::from_fn(move || {
                let (word, after) = rest.split_at(first_word_length(rest));
                rest = after;
                (!word.is_empty()).then_some(word)
            })
        })
}

fn first_word_length(identifier: &str) -> usize {
    let mut characters = identifier.char_indices().peekable();
    let mut previous_is_upper = characters
        .next()
        .is_some_and(|(_, first)| first.is_uppercase());
    while let Some((index, character)) = characters.next() {
        // The `s` of `URLs` makes a plural, not a new word.
        let starts_word = characters.peek().is_some_and(|(next_index, next)| {
            next.is_lowercase() && &identifier[*next_index..] != "s"
        });
        if character.is_uppercase() && (!previous_is_upper || starts_word) {
            return index;
        }
        previous_is_upper = character.is_uppercase();
    }
    identifier.len()
}

/// Whether a character can be part of an identifier.
#[inline]
pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric()
        || character == '_'
        || !character.is_ascii() && is_combining_mark(character)
}

/// Text with each accent joined to its letter, the form in which names are compared.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc_quick(text.chars()) == IsNormalized::Yes {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.nfc().collect())
    }
}

/// Text as it is given, and with its accents composed and apart if that makes a difference.
pub fn spellings(text: &str) -> Vec<String> {
    let mut all = vec![text.to_owned()];
    if !text.is_ascii() {
        for spelling in [text.nfc().collect(), text.nfd().collect()] {
            if !all.contains(&spelling) {
                all.push(spelling);
            }
        }
    }
    all
}

/// Whether the text holds the word with no identifier character on either side.
pub fn contains_word(text: &str, word: &str) -> bool {
    // `contains` needs no set-up, and nearly always says no.
    text.contains(word)
        && text.match_indices(word).any(|(index, _)| {
            !text[..index].ends_with(is_word_character)
                && !text[index + word.len()..].starts_with(is_word_character)
        })
}

/// `sendMail` for `send_mail` and `SendMail`.
pub fn camel(text: &str) -> String {
    let pascal = pascal(text);
    let (first, rest) = pascal.split_at(pascal.ceil_char_boundary(1));
    first.to_lowercase() + rest
}

/// `SendMail` for `send_mail` and `sendMail`.
pub fn pascal(text: &str) -> String {
    let capitalised = split_words(text).map(|word| {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        if text.contains(char::is_lowercase) {
            first.to_uppercase() + rest
        } else {
            first.to_uppercase() + &rest.to_lowercase()
        }
    });
    capitalised.collect()
}

/// `send_mail` for `sendMail` and `SendMail`.
pub fn snake(text: &str) -> String {
    split_words(text)
        .collect::<Vec<_>>()
        .join("_")
        .to_lowercase()
}
