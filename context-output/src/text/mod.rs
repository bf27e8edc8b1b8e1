//! From bytes to lines, and what can be said of one line on its own.

pub(crate) mod clip;
pub(crate) mod frame;
pub(crate) mod json;
pub(crate) mod line;
pub(crate) mod place;
pub(crate) mod signal;
pub(crate) mod terminal;
pub(crate) mod token;

/// Whether `text` starts with one of `prefixes`.
#[inline]
pub(crate) fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    // Comparing the first byte here saves a call for nearly every prefix of a long table.
    let first = text.as_bytes().first();
    prefixes
        .iter()
        .any(|prefix| prefix.as_bytes().first() == first && text.starts_with(prefix))
}

/// Whether `text` holds one of `needles`.
pub(crate) fn contains_any(text: &str, needles: &[&str]) -> bool {
    needles.iter().any(|needle| text.contains(needle))
}

/// Splits off the leading ASCII digits, of which there may be none.
pub(crate) fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// What follows a leading number.
pub(crate) fn after_number(text: &str) -> Option<&str> {
    let (digits, rest) = split_digits(text);
    (!digits.is_empty()).then_some(rest)
}

/// `count` and `noun`, with an `s` unless there is one.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
