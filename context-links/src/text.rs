//! The texts that an expression may have. What cannot be known is marked inside the text.

use context_core::internal::facts::{DefinitionKind, ExpressionKind};
use context_core::internal::split_words;

use super::Links;
use super::code::{ExprRef, ParsedFile};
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

fn is_named_as_key(expr: &ExprRef) -> bool {
    let last_word = split_words(expr.name().unwrap_or_default()).last();
    last_word.is_some_and(|word| KEY_WORDS.contains(&word.to_lowercase().as_str()))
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
    /// The texts of an expression, of which there is at least one. A list has those of all its items.
    pub(super) fn texts(&self, expr: &ExprRef) -> Vec<String> {
        let mut texts = distinct(self.guard.run(|| self.find_texts(expr)));
        if texts.iter().all(|text| *text == HOLE.to_string()) {
            texts = self.guard.run(|| self.after_unknown_base(expr));
        }
        if texts.is_empty() {
            vec![HOLE.to_string()]
        } else {
            texts
        }
    }

    /// A helper such as `apiUrl("users/7")` that cannot be followed is taken to put a base in front.
    fn after_unknown_base(&self, call: &ExprRef) -> Vec<String> {
        let path = (call.is_call() && is_named_as_key(call)).then(|| call.positional().next());
        let paths = path.flatten().map_or_else(Vec::new, |it| self.texts(&it));
        let paths = paths.iter().filter(|path| path.contains('/'));
        Vec::from_iter(paths.map(|path| format!("{HOLE}/{path}")))
    }

    fn find_texts(&self, expr: &ExprRef) -> Vec<String> {
        match expr.kind() {
            ExpressionKind::Literal(text) => vec![clipped(expr.code.facts[*text].to_owned())],
            ExpressionKind::Concat(parts) => {
                parts.iter().fold(vec![String::new()], |heads, part| {
                    product(&heads, &self.texts(&expr.at(*part)))
                })
            }
            ExpressionKind::List(items) => items
                .iter()
                .flat_map(|id| self.texts(&expr.at(*id)))
                .collect(),
            _ => (self.by_value_rule(expr))
                .or_else(|| self.environment_variable(expr))
                .or_else(|| self.open_parameter(expr))
                .or_else(|| self.injected(expr))
                .unwrap_or_else(|| match self.sources(expr) {
                    sources if sources.is_empty() => self.constant_name(expr),
                    sources => sources
                        .iter()
                        .flat_map(|source| self.texts(source))
                        .collect(),
                }),
        }
    }

    /// What a rule says that a library's function, or an annotation, gives.
    fn by_value_rule(&self, expr: &ExprRef) -> Option<Vec<String>> {
        let name = expr.name().filter(|_| expr.is_call())?;
        let rules = self.rules.of(expr.code.family()).iter();
        let mut named = rules.filter(|rule| {
            rule.purpose == Purpose::Values
                && (rule.call.matches(name) || rule.annotation.matches(name))
        });
        named.find_map(|rule| {
            let site = Site::of_expr(rule, expr.clone());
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
    fn injected(&self, expr: &ExprRef) -> Option<Vec<String>> {
        let Declaration::Definition(field) = self.declaration(expr)? else {
            return None;
        };
        let code = ParsedFile::of(&field);
        let mut annotations = field.definition().annotations.iter();
        annotations.find_map(|id| self.by_value_rule(&code.expr(*id)))
    }

    /// `process.env.A` or `ENV["A"]`.
    fn environment_variable(&self, expr: &ExprRef) -> Option<Vec<String>> {
        let (object, name) = match expr.kind() {
            ExpressionKind::Member { object, .. } => (expr.at(*object), expr.name()?.to_owned()),
            ExpressionKind::Index { object, index } => {
                (expr.at(*object), expr.at(*index).literal()?.to_owned())
            }
            _ => return None,
        };
        let is_environment = self.rules.environment.matches(object.name()?);
        let values = is_environment.then(|| self.setting(&expr.code.path, &name));
        values.filter(|values| !values.is_empty())
    }

    fn open_parameter(&self, expr: &ExprRef) -> Option<Vec<String>> {
        let frame = expr
            .frame
            .as_ref()
            .filter(|frame| frame.call.is_none() && !expr.is_call())?;
        let parameter = self.root_parameter(expr)?;
        if Some(expr.code.facts[parameter].scope) != frame.function.definition().body {
            return None;
        }
        let is_key = is_named_as_key(expr);
        Some(vec![
            if is_key { KEY_PARAMETER } else { PARAMETER }.to_string(),
        ])
    }

    /// A constant with no value in sight, such as a case of an enumeration, stands for its name.
    fn constant_name(&self, expr: &ExprRef) -> Vec<String> {
        let is_case = match self.declaration(expr) {
            Some(Declaration::Definition(symbol)) => {
                symbol.definition().kind == DefinitionKind::Constant
            }
            _ => false,
        };
        Vec::from_iter(expr.name().filter(|_| is_case).map(str::to_owned))
    }
}
