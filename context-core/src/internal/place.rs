//! Source locations, as compilers and stack traces print them.

/// A file and a line in it.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    /// As it was printed.
    pub path: &'a str,
    /// The digits of the line's number.
    pub line: &'a str,
    /// Empty if the tool gave none.
    pub column: &'a str,
}

impl<'a> Place<'a> {
    /// A place with no column.
    pub fn new(path: &'a str, line: &'a str) -> Self {
        let column = "";
        Self { path, line, column }
    }

    /// Reads `a.c:3:7`, `a.ts(3,7)` or `A.java:[3,7]` from the start of `text`, and what follows.
    pub fn leading(text: &'a str) -> Option<(Self, &'a str)> {
        let bytes = text.as_bytes();
        let starts_position = |at: usize| {
            matches!(
                bytes[at..],
                [b':' | b'(', b'0'..=b'9', ..] | [b':', b'[', b'0'..=b'9', ..]
            )
        };
        let mut first_word = (0..bytes.len()).take_while(|&at| !matches!(bytes[at], b' ' | b'"'));
        let (path, position) = text.split_at(first_word.find(|&at| starts_position(at))?);
        let (line, rest) = split_digits(position.trim_start_matches([':', '(', '[']));
        let column = rest.strip_prefix([':', ',']).map(split_digits);
        let column = column.filter(|(digits, _)| !digits.is_empty());
        let (column, rest) = column.unwrap_or(("", rest));
        // C++'s standard headers and many scripts have no extension.
        let is_bare_file = (path.starts_with('/') || path.starts_with("./")) && !column.is_empty();
        if line.len() > 9 || !(is_bare_file || is_path(path)) {
            return None;
        }
        let rest = match position.as_bytes() {
            [b'(', ..] => rest.strip_prefix(')')?,
            [_, b'[', ..] => rest.strip_prefix(']')?,
            _ => rest,
        };
        Some((Self { path, line, column }, rest))
    }

    /// The first place anywhere in a frame or a message.
    pub fn within(text: &'a str) -> Option<Self> {
        Self::all_within(text).next()
    }

    /// The places in one line, in order.
    pub fn all_within(text: &'a str) -> impl Iterator<Item = Self> {
        // Python's `File "a.py", line 3`, .NET's `in A.cs:line 3` and PHP's `in a.php on line 3`.
        let forms = [("\", line ", '"'), (":line ", ' '), (" on line ", ' ')];
        let worded = forms.into_iter().find_map(|(separator, opening)| {
            let (before, after) = text.split_once(separator)?;
            let place = Self::new(before.rsplit(opening).next()?, split_digits(after).0);
            (!separator.starts_with(' ') || is_path(place.path)).then_some(place)
        });
        let words = text
            .split_whitespace()
            .take_while(move |_| worded.is_none());
        worded.into_iter().chain(words.filter_map(|word| {
            let word = word.trim_start_matches(['"', '\'', '`']);
            let bracketed = word
                .split_once('(')
                .and_then(|(_, rest)| Self::leading(rest));
            let (place, _) = bracketed.or_else(|| Self::leading(word))?;
            let path = place.path.trim_start_matches("file://");
            Some(Self { path, ..place })
        }))
    }
}

/// Whether `word` could name a source file.
pub fn is_path(word: &str) -> bool {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    let has_extension = name.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.len() <= 10
            && extension.starts_with(|c: char| c.is_ascii_alphabetic())
            && extension.bytes().all(|b| b.is_ascii_alphanumeric())
    });
    (has_extension || matches!(name, "Makefile" | "Dockerfile" | "Gemfile" | "Rakefile"))
        && !word.starts_with("http")
        && !word.starts_with(['[', '{', '(', '='])
}

/// Whether a text has a traceback of Python's, which alone prints the innermost frame last.
pub fn has_innermost_frame_last(text: &str) -> bool {
    text.contains("most recent call last") || text.contains(".py\", line ")
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}
