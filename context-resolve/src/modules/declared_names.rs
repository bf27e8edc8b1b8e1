//! Helpers for telling, by the look of its lines, which names a file declares for other files.

use context_core::internal::is_word_character;

/// Declarations are at the start of a line, so the rest of a longer one is data.
const MAX_LINE: usize = 400;

/// Types, free functions and members declared outside their type, as `on_line` finds them in each
/// line that is no comment.
pub(crate) fn names_by_line<'t>(
    text: &'t str,
    mut on_line: impl FnMut(&'t str, &mut Vec<&'t str>),
) -> Vec<&'t str> {
    let mut names = Vec::new();
    for line in text.lines() {
        let line = &line[..line.floor_char_boundary(MAX_LINE)];
        let code = line.trim_start();
        if !code.is_empty() && !code.starts_with(['/', '*']) {
            on_line(line, &mut names);
        }
    }
    names
}

pub(crate) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character| !is_word_character(character))
        .filter(|word| !word.is_empty())
}

pub(crate) fn after_keywords<'t>(
    line: &'t str,
    keywords: &[&str],
) -> impl Iterator<Item = &'t str> {
    let mut previous = "";
    words(line).filter(move |word| keywords.contains(&std::mem::replace(&mut previous, word)))
}

/// The name before the first parameter list, past any type parameters.
pub(crate) fn function_name(line: &str) -> Option<&str> {
    let (head, _) = line.split_once('(')?;
    let head = if head.ends_with('>') {
        head.rsplit_once('<')?.0
    } else {
        head
    };
    words(head).next_back()
}

pub(crate) fn is_indented(line: &str) -> bool {
    line.starts_with([' ', '\t'])
}
