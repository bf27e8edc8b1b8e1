//! Vue's template: components as calls, and the expressions of directives and interpolations.

use context_core::internal::facts::{Argument, ExpressionKind};
use context_core::internal::{camel, pascal};

use super::markup::{Scanner, Span, Tag, Token};
use super::snippets::{self, Snippets};
use crate::lower::{Lowered, Lowerer};

const VOID_ELEMENTS: &[&str] = &[
    "area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr",
];

/// Lowers from just inside `<template>` to its end.
pub fn lower<'a>(l: &mut Lowerer<'a>, scanner: &mut Scanner<'a>) -> Option<()> {
    let grammar = snippets::grammar(false);
    let outer = l.context;
    l.context.in_function = true;
    let mut template = Snippets::new(l, &grammar)?;

    // Each open element, with the context around it.
    let mut open = vec![("template", outer)];
    while !open.is_empty() {
        match scanner.next() {
            Some(Token::Open(tag)) => {
                let around = template.l.context;
                template.element(&tag);
                match tag.is_self_closing || VOID_ELEMENTS.contains(&tag.name.text) {
                    true => template.leave(around, tag.name.start),
                    false => open.push((tag.name.text, around)),
                }
            }
            Some(Token::Close(name)) => {
                if let Some(index) = open.iter().rposition(|(tag, _)| *tag == name.text) {
                    template.leave(open[index].1, name.start);
                    open.truncate(index);
                }
            }
            Some(Token::Interpolation(code)) => {
                template.expression(code);
            }
            None => break,
        }
    }
    l.context = outer;
    Some(())
}

/// What only Vue's templates have.
impl Snippets<'_, '_> {
    fn element(&mut self, tag: &Tag<'_>) {
        if let Some(value) = tag.attribute("v-for") {
            self.for_each(value);
        }
        let mut arguments = Vec::new();
        for (key, value) in &tag.attributes {
            let Some(value) = self.attribute(key.text, *value) else {
                continue;
            };
            let name = key
                .text
                .trim_start_matches("v-bind")
                .trim_start_matches(':');
            let name = Some(self.l.intern(name));
            arguments.push(Argument { name, value });
        }
        let position = self.l.position(tag.name.start);
        if tag
            .name
            .text
            .contains(|next: char| next.is_uppercase() || next == '-')
        {
            let name = self.l.intern(&pascal(tag.name.text));
            let callee = self.l.push_at(position, ExpressionKind::Name(name));
            self.l.call(callee, arguments);
        }
        let is_slot = |key: &str| key.starts_with('#') || key.starts_with("v-slot");
        if let Some((_, pattern)) = tag.attributes.iter().find(|(key, _)| is_slot(key.text)) {
            self.bind(*pattern, None);
        }
    }

    fn attribute(&mut self, key: &str, value: Span<'_>) -> Lowered {
        match key {
            "v-for" => None,
            _ if key.starts_with('#') || key.starts_with("v-slot") => None,
            // `:song-id` alone means `:song-id="songId"`.
            _ if key.starts_with(':') && value.text.is_empty() => {
                let name = self.l.intern(&camel(&key[1..]));
                let position = self.l.position(value.start);
                Some(self.l.push_at(position, ExpressionKind::Name(name)))
            }
            _ if key.starts_with('@') || key.starts_with("v-on:") => {
                self.parse("", value, "", |l, statement| {
                    let value = l.lower(statement.first());
                    statement
                        .parent()
                        .children()
                        .skip(1)
                        .for_each(|next| l.visit(next));
                    value
                })
            }
            _ if key.starts_with(':') || key.starts_with("v-") => self.expression(value),
            "class" | "style" => None,
            _ => Some(self.l.literal_at(self.l.position(value.start), value.text)),
        }
    }

    /// `(item, index) in items`
    fn for_each(&mut self, value: Span<'_>) -> Option<()> {
        let separator = value.text.find(" in ").or(value.text.find(" of "))?;
        let (aliases, source) = value.text.split_at(separator + " in ".len());
        let collection = self.expression(Span {
            text: source,
            start: value.start + aliases.len(),
        });
        let position = self.l.position(value.start);
        let element = collection.map(|all| self.l.push_at(position, ExpressionKind::Element(all)));
        let inside = aliases[..separator].trim_start_matches([' ', '(']);
        let pattern = Span {
            text: inside.trim_end_matches([' ', ')']),
            start: value.start + separator - inside.len(),
        };
        self.bind(pattern, element);
        Some(())
    }
}
