//! Cuts a question into tokens, and tells code from prose by shape.

use context_core::internal::english::stem;
use context_core::internal::{FileType, SymbolName};

/// A question as tokens.
#[derive(Debug)]
pub(super) struct Question<'a> {
    pub(super) text: &'a str,
    pub(super) tokens: Vec<Token<'a>>,
}

/// A word, a piece of code or a quoted passage, without the punctuation around it.
#[derive(Debug)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    pub(super) lower: String,
    pub(super) shape: Shape,
    /// It was followed by `'s`.
    pub(super) is_possessive: bool,
    /// It is the first of a sentence, so a capital letter says nothing.
    pub(super) opens_sentence: bool,
    stem: String,
}

/// What a token looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// An ordinary word, which may still be a symbol's name.
    Word,
    /// `updateEmail`, `update_email`, `User::save`, `save()`, or a name in backticks.
    Symbol,
    /// `MAX_RETRIES`
    Constant,
    /// `src/a`, `a.py`, `*.rs`, `a.py:10-20`
    Path,
    /// Text in quotes.
    Quoted,
    /// Anything else, such as `X-Api-Version` or `a.*b`.
    Other,
}

impl<'a> Question<'a> {
    pub(super) fn parse(text: &'a str) -> Self {
        let text = text.trim();
        let mut tokens = Vec::new();
        let mut rest = text;
        while !rest.is_empty() {
            let (token, after) = quoted(rest).unwrap_or_else(|| unquoted(rest, rest == text));
            let before = text[..text.len() - rest.len()].trim_end_matches(' ');
            let opens_sentence = before.is_empty() || before.ends_with(['.', '?', '!', '\n']);
            tokens.extend(token.map(|token| Token {
                opens_sentence,
                ..token
            }));
            rest = after.trim_start();
        }
        Self { text, tokens }
    }
}

impl<'a> Token<'a> {
    fn new(text: &'a str, shape: Shape) -> Option<Self> {
        let lower = text.to_lowercase();
        (!text.trim().is_empty()).then_some(Self {
            text,
            lower,
            shape,
            is_possessive: false,
            opens_sentence: false,
            stem: stem(text),
        })
    }

    /// Whether this is an ordinary word from the list.
    pub(super) fn is(&self, words: &[&str]) -> bool {
        self.shape == Shape::Word && words.contains(&self.lower.as_str())
    }

    /// Whether this is an ordinary word from the list, in any inflection.
    pub(super) fn is_form_of(&self, words: &[&str]) -> bool {
        let is_form = |word: &&str| word.get(..2) == self.stem.get(..2) && stem(word) == self.stem;
        self.shape == Shape::Word && words.iter().any(is_form)
    }

    pub(super) fn is_interrogative(&self) -> bool {
        self.is(&["what", "which", "who", "where"])
    }

    pub(super) fn is_capitalised(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }
}

fn quoted(text: &str) -> Option<(Option<Token<'_>>, &str)> {
    let pairs = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];
    let (open, close) = pairs
        .into_iter()
        .find(|(open, _)| text.starts_with(*open))?;
    let body = &text[open.len_utf8()..];
    // A quote inside a word, as in 'can't', or escaped, closes nothing.
    let (end, _) = body.match_indices(close).find(|(index, mark)| {
        !body[index + mark.len()..].starts_with(char::is_alphanumeric)
            && !body[..*index].ends_with('\\')
    })?;
    let inside = &body[..end];
    let shape = match shape_of(inside) {
        Shape::Word if open == '`' => Shape::Symbol,
        code @ (Shape::Symbol | Shape::Constant | Shape::Path) if open == '`' => code,
        _ => Shape::Quoted,
    };
    let after = body[end + close.len_utf8()..].trim_start_matches(['?', '.', ',', ')']);
    Some((Token::new(inside, shape), after))
}

fn unquoted(text: &str, is_first: bool) -> (Option<Token<'_>>, &str) {
    let (raw, after) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    if let Some((name, rest)) = before_operands(text, raw).filter(|_| !is_first) {
        return (Token::new(name, shape_of(name)), rest);
    }
    // On its own or in mid-sentence, `valid?` is a Ruby method and not the end of a question.
    let goes_on = after.trim_start().starts_with(char::is_lowercase);
    let is_whole = (is_first && after.is_empty()) || (goes_on && raw.ends_with(['?', '!']));
    let word = if is_whole {
        raw
    } else {
        without_punctuation(raw)
    };
    let owner = word.strip_suffix("'s").or_else(|| word.strip_suffix("’s"));
    let word = owner.unwrap_or(word);
    let token = Token::new(word, shape_of(word));
    (
        token.map(|token| Token {
            is_possessive: owner.is_some(),
            ..token
        }),
        after,
    )
}

/// The name in `emit("saved")`, `find(id: 7)` or `DEBUG=1`, and the text that follows it.
fn before_operands<'a>(text: &'a str, raw: &'a str) -> Option<(&'a str, &'a str)> {
    let (name, operands) = raw.split_once(['(', '='])?;
    let is_call = raw[name.len()..].starts_with('(');
    let is_cut = match shape_of(name) {
        Shape::Symbol | Shape::Word if is_call => {
            operands.starts_with(['"', '\'']) || !operands.contains(')')
        }
        Shape::Constant | Shape::Symbol => !is_call,
        _ => false,
    };
    let rest = if is_call {
        &text[name.len() + 1..]
    } else {
        &text[raw.len()..]
    };
    (is_cut && !name.is_empty()).then_some((name, rest))
}

fn without_punctuation(raw: &str) -> &str {
    let word = raw.trim_end_matches(['?', '.', ',', ';', ':']);
    let word = match word.strip_suffix('!') {
        Some(plain) if shape_of(plain) == Shape::Word => plain,
        _ => word,
    };
    let word = word
        .strip_prefix('(')
        .filter(|rest| !rest.starts_with('*'))
        .unwrap_or(word);
    word.strip_suffix(')')
        .filter(|rest| !rest.contains('('))
        .unwrap_or(word)
}

fn shape_of(text: &str) -> Shape {
    let is_constant_character = |character: char| matches!(character, 'A'..='Z' | '0'..='9' | '_');
    let has_inner_capital = text.chars().skip(1).any(char::is_uppercase);
    let is_acronym = !text.trim_end_matches('s').contains(char::is_lowercase);
    if text.chars().all(char::is_alphanumeric) && (!has_inner_capital || is_acronym) {
        Shape::Word
    } else if text.chars().all(is_constant_character) {
        Shape::Constant
    } else if looks_like_path(text) {
        Shape::Path
    } else if SymbolName::parse(text).is_some() {
        Shape::Symbol
    } else {
        Shape::Other
    }
}

fn looks_like_path(text: &str) -> bool {
    let file = text.split([':', '#']).next().unwrap_or(text);
    let is_dotfile = file
        .strip_prefix('.')
        .is_some_and(|name| name.starts_with(char::is_alphabetic));
    let has_extension = FileType::of(file).is_some_and(|kind| !kind.is_ambiguous());
    let is_glob = text.starts_with('*') || (text.ends_with('*') && !text.ends_with(".*"));
    !text.contains(['|', '^']) && (file.contains('/') || is_dotfile || has_extension || is_glob)
}
