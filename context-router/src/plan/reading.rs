//! Finds what a question of several words is about, and what it asks.

use super::question::{Shape, Token};
use super::vocabulary::{
    ARTICLE, AUXILIARY, CALLEE, DEFINITION, FILE_KIND, FILLER, GRAMMAR, INQUIRY, SUBTYPE,
    SYMBOL_KIND, USE, WITHIN,
};

/// What a question asks about its subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intent {
    Uses,
    Subtypes,
    Callees,
    Definition,
    Unstated,
}

/// A question's tokens, and the indexes of those that carry its content.
pub(super) struct Reading<'a> {
    pub(super) tokens: &'a [Token<'a>],
    pub(super) content: Vec<usize>,
}

/// The content of a question beside its subject.
#[derive(Default)]
pub(super) struct Remainder<'a> {
    /// Words that say where the subject is: `in the frontend`, `UserService's`.
    pub(super) scope: Vec<&'a Token<'a>>,
    /// Words that say something else. The more there are, the less the subject is the question.
    pub(super) other: Vec<&'a Token<'a>>,
}

impl<'a> Reading<'a> {
    pub(super) fn of(tokens: &'a [Token<'a>]) -> Self {
        let content = (0..tokens.len()).filter(|index| carries_content(tokens, *index));
        Self {
            tokens,
            content: content.collect(),
        }
    }

    pub(super) fn has(&self, words: &[&str]) -> bool {
        any_is(self.tokens, words)
    }

    /// The first content token that passes a test.
    pub(super) fn first(&self, test: impl Fn(&Token<'_>) -> bool) -> Option<usize> {
        self.content
            .iter()
            .copied()
            .find(|index| test(&self.tokens[*index]))
    }

    pub(super) fn remainder(&self, subject: usize) -> Remainder<'a> {
        let mut remainder = Remainder::default();
        for &index in self.content.iter().filter(|index| **index != subject) {
            let token = &self.tokens[index];
            let since_subject = self.tokens.get(subject + 1..index).unwrap_or_default();
            let is_placed = since_subject
                .iter()
                .rev()
                .take(3)
                .any(|before| before.is(WITHIN));
            if is_placed || token.is_possessive || token.shape == Shape::Path {
                remainder.scope.push(token);
            } else if !token.is(FILE_KIND) {
                remainder.other.push(token);
            }
        }
        remainder
    }

    /// The token that names the symbol asked about.
    pub(super) fn symbol(&self) -> Option<usize> {
        let code = self.first(|token| token.shape == Shape::Symbol && !token.is_possessive);
        let words = self.content.iter().copied().filter(|index| {
            let token = &self.tokens[*index];
            token.shape == Shape::Word && !token.is_possessive && !token.is(FILE_KIND)
        });
        let word = words
            .clone()
            .find(|index| self.is_member(*index))
            .or(words.clone().next());
        match (code, word) {
            // In `the save method of UserService`, the code is only the owner.
            (Some(code), Some(word)) if self.is_owner(code) && self.is_member(word) => Some(word),
            _ => code.or(word),
        }
    }

    /// Whether a token is a bare type's name, and the only content beside one other token.
    fn is_owner(&self, index: usize) -> bool {
        let token = &self.tokens[index];
        let is_qualified = token.text.contains(['.', ':', '#', '>']);
        token.is_capitalised() && !is_qualified && self.content.len() == 2
    }

    /// Whether a word stands as a member's name does: `the save method`, `save in User`.
    fn is_member(&self, index: usize) -> bool {
        let (before, after) = neighbours(self.tokens, index);
        !self.tokens[index].is_capitalised()
            && (is(before, SYMBOL_KIND) || is(after, SYMBOL_KIND) || is(after, WITHIN))
    }

    pub(super) fn intent(&self, subject: usize) -> Intent {
        let (before, after) = self.tokens.split_at(subject);
        let sentence = before.iter().rposition(|token| token.opens_sentence);
        let before = &before[sentence.unwrap_or(0)..];
        let is_actor = any_is(before, AUXILIARY)
            && !any_is(before, &["we", "i", "you"])
            && any_is(
                &after[..after.len().min(3)],
                &["call", "use", "invoke", "depend"],
            );
        let is_passive_actor = any_is(before, USE) && is(before.last(), &["by"]);
        if self.has(CALLEE) || is_actor || is_passive_actor {
            Intent::Callees
        } else if self.has(SUBTYPE) {
            Intent::Subtypes
        } else if self.has(USE) {
            Intent::Uses
        } else if self.has(DEFINITION) {
            Intent::Definition
        } else {
            Intent::Unstated
        }
    }
}

fn carries_content(tokens: &[Token<'_>], index: usize) -> bool {
    let token = &tokens[index];
    let structure = [GRAMMAR, ARTICLE, AUXILIARY, INQUIRY, WITHIN];
    let intents = [USE, SUBTYPE, CALLEE, DEFINITION, SYMBOL_KIND];
    if !token.opens_sentence && token.is_capitalised() && token.text.contains(char::is_lowercase) {
        true
    } else if token.is(FILLER) {
        stands_as_name(tokens, index)
    } else {
        !structure
            .iter()
            .chain(&intents)
            .any(|class| token.is(class))
    }
}

/// Whether an everyday word is used as a symbol's name: `who calls open`, `the list method`,
/// `where is delete defined`.
fn stands_as_name(tokens: &[Token<'_>], index: usize) -> bool {
    let (before, after) = neighbours(tokens, index);
    let follows_verb = is(before, USE) || is(before, &["of", "to"]);
    let precedes_verb = is(after, USE) || is(after, DEFINITION);
    let ends_clause = after.is_none() || is(after, WITHIN);
    let is_alone = !tokens[..index]
        .iter()
        .any(|token| token.shape != Shape::Word);
    is_alone
        && ((follows_verb && ends_clause)
            || (is(before, ARTICLE) && is(after, SYMBOL_KIND))
            || (is(before, &["is"]) && precedes_verb))
}

fn neighbours<'a, 'b>(
    tokens: &'a [Token<'b>],
    index: usize,
) -> (Option<&'a Token<'b>>, Option<&'a Token<'b>>) {
    (tokens[..index].last(), tokens.get(index + 1))
}

fn is(token: Option<&Token<'_>>, words: &[&str]) -> bool {
    token.is_some_and(|token| token.is(words))
}

fn any_is(tokens: &[Token<'_>], words: &[&str]) -> bool {
    tokens.iter().any(|token| token.is(words))
}
