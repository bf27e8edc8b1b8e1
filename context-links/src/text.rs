//! The texts that an expression may have. What cannot be known is marked inside the text.

use context_core::internal::facts::{DefinitionKind, ExpressionKind};
use context_core::internal::split_words;

use super::Links;
use super::code::{Code, Term};
use super::evaluate::MAX_ALTERNATIVES;
use super::rules::Purpose;
use super::select::View;
use super::sites::Site;
use context_resolve::Declaration;

/// Stands for text that is not known.
pub(super) const HOLE: char = '\u{1}';
/// Stands for a parameter of the function that is examined as a wrapper.
pub(super) const PARAMETER: char = '\u{2}';
/// As [`PARAMETER`], for one whose name says that it is a key, and not just an id within one.
pub(super) const KEY_PARAMETER: char = '\u{3}';
pub(super) const UNKNOWNS: [char; 3] = [HOLE, PARAMETER, KEY_PARAMETER];

const KEY_WORDS: &[&str] = &[
    "endpoint", "href", "path", "resource", "route", "uri", "url",
];
/// Longer texts are cut, which also stops a chain of constants from doubling without end.
const MAX_TEXT: usize = 1000;

/// Whether a text has nothing but unknowns.
pub(super) fn is_unknown(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|character| UNKNOWNS.contains(&character))
}

/// Every way to continue one of the heads with one of the tails.
pub(super) fn product(heads: &[String], tails: &[String]) -> Vec<String> {
    let joined = heads
        .iter()
        .flat_map(|head| tails.iter().map(move |tail| format!("{head}{tail}")));
    distinct(joined.map(clipped))
}

pub(super) fn clipped(mut text: String) -> String {
    text.truncate(text.floor_char_boundary(MAX_TEXT));
    text
}

/// Drops repeats, and the alternative that says nothing if another says something.
pub(super) fn distinct(texts: impl IntoIterator<Item = String>) -> Vec<String> {
    /// Lists of topics or actions are longer than the alternatives of one value.
    const MAX_TEXTS: usize = 4 * MAX_ALTERNATIVES;
    let mut kept: Vec<String> = Vec::new();
    for text in texts {
        if kept.len() < MAX_TEXTS && !kept.contains(&text) {
            kept.push(text);
        }
    }
    let hole = HOLE.to_string();
    let says_something = |text: &String| {
        text.contains(char::is_alphabetic) || text.contains([PARAMETER, KEY_PARAMETER, '/'])
    };
    match kept.iter().any(says_something) {
        true => kept.retain(|text| *text != hole),
        // The `0` of `id || 0` is no likely value.
        false if kept.contains(&hole) => kept = vec![hole],
        false => {}
    }
    kept
}

impl Links<'_, '_> {
    /// The texts of a term, of which there is at least one. A list has those of all its items.
    pub(super) fn texts(&self, term: &Term) -> Vec<String> {
        let texts = distinct(self.guard.run(|| self.find_texts(term)));
        if texts.is_empty() {
            vec![HOLE.to_string()]
        } else {
            texts
        }
    }

    fn find_texts(&self, term: &Term) -> Vec<String> {
        match term.kind() {
            ExpressionKind::Literal(text) => vec![clipped(term.code.facts[*text].to_owned())],
            ExpressionKind::Concat(parts) => {
                parts.iter().fold(vec![String::new()], |heads, part| {
                    product(&heads, &self.texts(&term.at(*part)))
                })
            }
            ExpressionKind::List(items) => items
                .iter()
                .flat_map(|id| self.texts(&term.at(*id)))
                .collect(),
            _ => (self.by_value_rule(term))
                .or_else(|| self.environment_variable(term))
                .or_else(|| self.open_parameter(term))
                .or_else(|| self.injected(term))
                .unwrap_or_else(|| match self.sources(term) {
                    sources if sources.is_empty() => self.constant_name(term),
                    sources => sources
                        .iter()
                        .flat_map(|source| self.texts(source))
                        .collect(),
                }),
        }
    }

    /// What a rule says that a library's function, or an annotation, gives.
    fn by_value_rule(&self, term: &Term) -> Option<Vec<String>> {
        let name = term.name().filter(|_| term.is_call())?;
        let rules = self.rules.of(term.code.family()).iter();
        let mut named = rules.filter(|rule| {
            rule.purpose == Purpose::Values
                && (rule.call.matches(name) || rule.annotation.matches(name))
        });
        named.find_map(|rule| {
            let site = Site::of_term(rule, term.clone());
            let view = Some(View::new(&site)).filter(|view| self.conditions_hold(view))?;
            Some(
                rule.value
                    .iter()
                    .flat_map(|each| self.fill(&view, each))
                    .collect(),
            )
        })
    }

    /// The value that an annotation puts into a field.
    fn injected(&self, term: &Term) -> Option<Vec<String>> {
        let Declaration::Definition(field) = self.declaration(term)? else {
            return None;
        };
        let code = Code::of(&field);
        let mut annotations = field.definition().annotations.iter();
        annotations.find_map(|id| self.by_value_rule(&code.term(*id)))
    }

    /// `process.env.A` or `ENV["A"]`.
    fn environment_variable(&self, term: &Term) -> Option<Vec<String>> {
        let (object, name) = match term.kind() {
            ExpressionKind::Member { object, .. } => (term.at(*object), term.name()?.to_owned()),
            ExpressionKind::Index { object, index } => {
                (term.at(*object), term.at(*index).literal()?.to_owned())
            }
            _ => return None,
        };
        let is_environment = self.rules.environment.matches(object.name()?);
        let values = is_environment.then(|| self.setting(&term.code.path, &name));
        values.filter(|values| !values.is_empty())
    }

    fn open_parameter(&self, term: &Term) -> Option<Vec<String>> {
        let frame = term
            .frame
            .as_ref()
            .filter(|frame| frame.call.is_none() && !term.is_call())?;
        let parameter = self.root_parameter(term)?;
        if Some(term.code.facts[parameter].scope) != frame.function.definition().body {
            return None;
        }
        let last_word = split_words(term.name().unwrap_or_default())
            .last()
            .unwrap_or_default();
        let is_key = KEY_WORDS.contains(&last_word.to_lowercase().as_str());
        Some(vec![
            if is_key { KEY_PARAMETER } else { PARAMETER }.to_string(),
        ])
    }

    /// A constant with no value in sight, such as a case of an enumeration, stands for its name.
    fn constant_name(&self, term: &Term) -> Vec<String> {
        let is_case = match self.declaration(term) {
            Some(Declaration::Definition(symbol)) => {
                symbol.definition().kind == DefinitionKind::Constant
            }
            _ => false,
        };
        Vec::from_iter(term.name().filter(|_| is_case).map(str::to_owned))
    }
}
