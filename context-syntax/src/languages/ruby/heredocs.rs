//! Keeps from the grammar the heredocs on which its scanner aborts the process.

use context_core::internal::is_word_character;

/// The scanner keeps the length of a heredoc's closing word in one byte, and those of all open
/// heredocs in 1 KiB. This is the most that the heredocs of one line may take.
const MAX_BYTES_A_LINE: usize = 255;
/// What each takes beside its word.
const OVERHEAD: usize = 4;

/// The text with `+` in place of each `<<` whose word is too long. Most of those append a string.
pub fn defused(text: &str) -> Vec<u8> {
    let mut source = text.as_bytes().to_vec();
    let (mut previous, mut used) = (0, 0);
    for at in (0..text.len()).filter(|at| text.as_bytes()[*at..].starts_with(b"<<")) {
        if text[previous..at].contains('\n') {
            used = 0;
        }
        previous = at;
        match word_length(&text[at + 2..]) {
            None => {}
            Some(length) if used + length <= MAX_BYTES_A_LINE => used += length + OVERHEAD,
            Some(_) => source[at..at + 2].copy_from_slice(b"+ "),
        }
    }
    source
}

/// The length of the word that follows `<<`, counted up to just over the limit.
fn word_length(rest: &str) -> Option<usize> {
    let rest = rest.strip_prefix(['-', '~']).unwrap_or(rest);
    let characters = rest.chars().take(MAX_BYTES_A_LINE + 2);
    match rest.chars().next()? {
        quote @ ('"' | '\'' | '`') => Some(characters.skip(1).take_while(|c| *c != quote).count()),
        first if is_word_character(first) => {
            Some(characters.take_while(|c| is_word_character(*c)).count())
        }
        _ => None,
    }
}
