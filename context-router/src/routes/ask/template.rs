//! Whether a line of code or of a catalog could have produced a message.

/// How much of a message the strings on a line account for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fit {
    /// The words of the message that stand in those strings.
    pub(super) words: usize,
    /// A string leaves room for a value.
    pub(super) is_open: bool,
}

/// `is_data` lines, as in YAML and Java properties, need no quotes around their text.
pub(super) fn fit(line: &str, message: &str, is_data: bool) -> Fit {
    let mut strings = strings(line);
    if is_data && let Some((_, value)) = line.split_once([':', '=', '>']) {
        let value = value.split("</").next().unwrap_or(value).trim();
        if !value.starts_with(['"', '\'']) {
            strings = vec![value];
        }
    }
    let mut fit = Fit::default();
    let mut rest = message;
    for string in strings {
        let pieces = fixed_pieces(string);
        if let Some(after) = after_pieces(rest, &pieces) {
            rest = after;
            fit.words += pieces.iter().map(|it| count_words(it)).sum::<usize>();
            // A string that ends or starts with a space is joined to a value.
            fit.is_open |= pieces.len() > 1 || string.trim() != string;
        }
    }
    fit
}

pub(super) fn count_words(text: &str) -> usize {
    let words = text.split_whitespace();
    words.filter(|it| it.contains(char::is_alphabetic)).count()
}

/// What is left of a message after each piece has been found in it, in order.
fn after_pieces<'m>(message: &'m str, pieces: &[&str]) -> Option<&'m str> {
    pieces.iter().try_fold(message, |rest, piece| {
        let piece = piece.trim_matches(|it: char| !it.is_alphanumeric());
        Some(rest.split_once(piece)?.1)
    })
}

/// The contents of the quoted strings on a line. One that stays open runs to the end.
fn strings(line: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut rest = line;
    while let Some(start) = rest.find(['"', '\'', '`']) {
        let (quote, body) = (&rest[start..=start], &rest[start + 1..]);
        let mut ends = body.match_indices(quote).map(|(index, _)| index);
        let end = ends.find(|index| !body[..*index].ends_with('\\'));
        found.push(&body[..end.unwrap_or(body.len())]);
        rest = end.map_or("", |end| &body[end + 1..]);
    }
    found
}

/// The text between a string's placeholders and escapes.
fn fixed_pieces(string: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let (mut start, mut next) = (0, 0);
    for (index, _) in string.char_indices() {
        if index < next {
            continue;
        }
        let follows_word = string[..index].ends_with(char::is_alphanumeric);
        if let Some(length) = placeholder_length(&string[index..], follows_word) {
            pieces.push(&string[start..index]);
            (start, next) = (index + length, index + length);
        }
    }
    pieces.push(&string[start..]);
    pieces
}

/// The length of the `{a}`, `${a}`, `#{a}`, `%{a}`, `%s`, `%(a)s`, `$a`, `:a` or `\n` that starts a text.
fn placeholder_length(text: &str, follows_word: bool) -> Option<usize> {
    let mut characters = text.chars();
    let (first, second) = (characters.next()?, characters.next()?);
    let through = |close: char| text.find(close).map(|index| index + 1);
    let name = || {
        let is_name = |it: char| it.is_alphanumeric() || "_->".contains(it);
        1 + text[1..].find(|it| !is_name(it)).unwrap_or(text.len() - 1)
    };
    let conversion = |from: usize| {
        let letter = text[from..].find(|it: char| !"0123456789.+-#$l".contains(it))?;
        let is_letter = text[from + letter..].starts_with(|it: char| it.is_ascii_alphabetic());
        is_letter.then_some(from + letter + 1)
    };
    match (first, second) {
        ('{', _) | ('$' | '#' | '%', '{') => through('}'),
        ('%', '(') => conversion(through(')')?),
        ('%', _) => conversion(1),
        ('$', _) if second.is_alphabetic() => Some(name()),
        (':', _) if second.is_alphabetic() && !follows_word => Some(name()),
        ('\\', _) => Some(1 + second.len_utf8()),
        _ => None,
    }
}
