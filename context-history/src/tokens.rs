//! A text without the choices that a formatter makes: spacing, line breaks, the kind of quotes, and
//! the commas, semicolons and parentheses that mean nothing.
//!
//! It works on any part of a file, in any language, so it knows only what they have in common.

use context_core::internal::{FileType, Language, is_word_character};

const INDENT: &str = "\n>";
const DEDENT: &str = "\n<";

/// Parentheses that follow one of these, and end the statement, group nothing.
const BEFORE_WHOLE_VALUE: [&str; 9] = [
    "=", "assert", "elif", "if", "import", "in", "return", "while", "yield",
];

/// A word, a string, a mark, or a change of indentation that has a meaning.
#[derive(Debug)]
pub(crate) struct Token<'a> {
    pub(crate) value: Value<'a>,
    /// The index of its line.
    pub(crate) line: usize,
}

/// What two tokens must share to be the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Value<'a> {
    Plain(&'a str),
    /// The inside of a string that means the same in either kind of quotes.
    Quoted(&'a str),
}

/// What is only style in one kind of file.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    family: Option<Language>,
    ignores_indentation: bool,
}

impl Style {
    pub(crate) fn of(file: &str) -> Self {
        Self {
            family: Language::of(file).map(Language::family),
            ignores_indentation: FileType::of(file).is_some_and(FileType::ignores_indentation),
        }
    }

    pub(crate) fn tokens(self, lines: &[String]) -> Vec<Token<'_>> {
        let mut tokens = Vec::new();
        let (mut indents, mut depth) = (Vec::new(), 0_usize);
        for (line, text) in lines.iter().enumerate() {
            let code = text.trim();
            let first = tokens.len();
            if !self.ignores_indentation && depth == 0 && !code.is_empty() {
                let steps = indent_to(&mut indents, text.len() - text.trim_start().len());
                tokens.extend(steps.into_iter().map(|value| Token { value, line }));
            }
            tokens.extend(
                self.values(code)
                    .into_iter()
                    .map(|value| Token { value, line }),
            );
            // A bracket in a comment is often left open.
            for token in tokens[first..].iter().take_while(|token| !token.is(&["#"])) {
                depth += usize::from(token.opens());
                depth = depth.saturating_sub(usize::from(token.closes()));
            }
        }
        let idle = self.idle(&tokens);
        let kept = tokens.into_iter().zip(idle).filter(|(_, is_idle)| !is_idle);
        kept.map(|(token, _)| token).collect()
    }

    fn values(self, mut rest: &str) -> Vec<Value<'_>> {
        let mut values = Vec::new();
        while let Some(first) = rest.chars().next() {
            let length = match first {
                '"' | '\'' | '`' => string_length(rest, first).unwrap_or(1),
                _ if is_word_character(first) => rest
                    .find(|next| !is_word_character(next))
                    .unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            let (text, after) = rest.split_at(length);
            values.push(self.value(text));
            rest = after.trim_start();
        }
        values
    }

    fn value(self, text: &str) -> Value<'_> {
        let inside = text
            .strip_prefix(['"', '\''])
            .and_then(|rest| rest.strip_suffix(['"', '\'']));
        match (inside, self.family) {
            (Some(inside), Some(Language::Python | Language::TypeScript)) => Value::Quoted(inside),
            (Some(inside), Some(Language::Php | Language::Ruby))
                if !inside.contains(['$', '#', '\\']) =>
            {
                Value::Quoted(inside)
            }
            // The third quote of a long string in Python.
            (None, Some(Language::Python)) if text == "'" => Value::Plain("\""),
            _ => Value::Plain(text),
        }
    }

    /// For each token, whether the code means the same without it.
    fn idle(self, tokens: &[Token<'_>]) -> Vec<bool> {
        let mut idle = vec![false; tokens.len()];
        if self.family.is_none() {
            return idle;
        }
        // Each open bracket, with the number of commas directly inside it.
        let mut open: Vec<(usize, usize)> = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            if token.opens() {
                open.push((index, 0));
            } else if token.is(&[","]) {
                open.last_mut()
                    .into_iter()
                    .for_each(|(_, commas)| *commas += 1);
            } else if token.is(&[";"]) {
                idle[index] = self.family == Some(Language::TypeScript);
            } else if token.closes()
                && let Some((start, commas)) = open.pop()
            {
                let is_call = tokens[..start].last().is_some_and(Token::can_be_called);
                // `(a,)` is a tuple, and `(a)` is not.
                let is_lone_tuple = commas == 1 && token.is(&[")"]) && !is_call;
                idle[index - 1] |= tokens[index - 1].is(&[","]) && !is_lone_tuple;
                if groups_nothing(tokens, start, index) {
                    (idle[start], idle[index]) = (true, true);
                }
            }
        }
        idle
    }
}

impl Token<'_> {
    fn is(&self, texts: &[&str]) -> bool {
        matches!(self.value, Value::Plain(text) if texts.contains(&text))
    }

    fn opens(&self) -> bool {
        self.is(&["(", "[", "{"])
    }

    fn closes(&self) -> bool {
        self.is(&[")", "]", "}"])
    }

    fn is_word(&self) -> bool {
        matches!(self.value, Value::Plain(text) if text.starts_with(is_word_character))
    }

    /// Whether a parenthesis after it starts a list of arguments or of imported names.
    fn can_be_called(&self) -> bool {
        let is_name = self.is_word() && !self.is(&BEFORE_WHOLE_VALUE);
        is_name || self.closes() || self.is(&["import", ">", "!"])
    }
}

/// Whether a pair of parentheses holds a statement's whole value, or an arrow function's one parameter.
fn groups_nothing(tokens: &[Token<'_>], start: usize, end: usize) -> bool {
    if !tokens[start].is(&["("]) || !tokens[end].is(&[")"]) {
        return false;
    }
    let after = &tokens[end + 1..];
    let is_arrow = matches!(after, [equals, arrow, ..] if equals.is(&["="]) && arrow.is(&[">"]));
    if is_arrow {
        return end == start + 2;
    }
    let ends_statement = after.first().is_none_or(|next| {
        let starts_another = next.is_word() || next.is(&["}", "@", "#", "$", INDENT, DEDENT]);
        next.is(&[";", ":"]) || next.line > tokens[end].line && starts_another
    });
    ends_statement
        && tokens[..start]
            .last()
            .is_some_and(|it| it.is(&BEFORE_WHOLE_VALUE))
}

/// The steps from the open levels of indentation to a line's.
fn indent_to(levels: &mut Vec<usize>, width: usize) -> Vec<Value<'static>> {
    let mut steps = Vec::new();
    while levels.pop_if(|level| *level > width).is_some() {
        steps.push(Value::Plain(DEDENT));
    }
    if levels.last() != Some(&width) {
        steps.extend(levels.last().map(|_| Value::Plain(INDENT)));
        levels.push(width);
    }
    steps
}

/// The length of a string that ends on its line, with its quotes.
fn string_length(text: &str, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    let (end, _) = text.char_indices().skip(1).find(|(_, character)| {
        let closes = *character == quote && !is_escaped;
        is_escaped = *character == '\\' && !is_escaped;
        closes
    })?;
    Some(end + 1)
}
