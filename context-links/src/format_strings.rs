//! The texts that a format string gives with the arguments of its call.

use super::Links;
use super::select::{Operand, View};
use super::text::{HOLE, product};

impl Links<'_, '_> {
    /// Fills `%s`, `{}` and `{0}` from the arguments after the format, and `{a}` from keywords.
    pub(super) fn format(&self, view: &View<'_>, format: &Operand, mut rest: &str) -> Vec<String> {
        let (Some(call), Operand::Expression(format)) = (&view.site.expr, format) else {
            return Vec::new();
        };
        let arguments: Vec<_> = call
            .positional()
            .filter(|each| each.id > format.id)
            .collect();
        let mut in_order = arguments.iter().cloned();
        let mut texts = vec![String::new()];
        while let Some((before, name, after)) = next_placeholder(rest) {
            let argument = match name.parse::<usize>() {
                Ok(index) => arguments.get(index).cloned(),
                Err(_) if name.is_empty() => in_order.next(),
                Err(_) => call.keyword(name),
            };
            let values = argument.map_or_else(|| vec![HOLE.to_string()], |each| self.texts(&each));
            texts = product(&product(&texts, &[before.to_owned()]), &values);
            rest = after;
        }
        product(&texts, &[rest.to_owned()])
    }
}

/// The text before the next placeholder, its name or number, and the text after it.
fn next_placeholder(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_at(text.find(['%', '{'])?);
    match rest.strip_prefix('{') {
        Some(open) => {
            let (inside, after) = open.split_once('}')?;
            Some((before, inside.split(':').next()?, after))
        }
        None => {
            let verb = rest.find(|character: char| character.is_ascii_alphabetic())?;
            Some((before, "", &rest[verb + 1..]))
        }
    }
}
