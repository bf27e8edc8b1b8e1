//! Vue single-file components: the script blocks and the template, at their true positions.

mod markup;
mod template;

use context_core::internal::facts::{Definition, DefinitionKind, ExpressionKind};

use self::markup::{Scanner, Tag, Token};
use super::script;
use crate::lower::Lowerer;
use crate::tree::Parser;

pub fn file(l: &mut Lowerer<'_>) -> Option<()> {
    let mut scanner = Scanner::new(l.text);
    while let Some(token) = scanner.next() {
        match token {
            Token::Open(tag) if tag.is_self_closing => {}
            Token::Open(tag) if tag.name.text == "template" => template::lower(l, &mut scanner)?,
            Token::Open(tag) => {
                let content = scanner.until(&format!("</{}", tag.name.text));
                if tag.name.text == "script" {
                    script_block(l, &tag, content.start..content.end())?;
                }
            }
            _ => {}
        }
    }
    define_component(l);
    Some(())
}

fn script_block(l: &mut Lowerer<'_>, tag: &Tag<'_>, range: std::ops::Range<usize>) -> Option<()> {
    let grammar = match tag.attribute("lang").map(|lang| lang.text) {
        Some("tsx" | "jsx") => tree_sitter_typescript::LANGUAGE_TSX.into(),
        _ => tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    };
    let tree = Parser::new(&grammar, l.interrupt)?.parse(l.text, range)?;
    l.note_errors(&tree);
    l.tree(&tree, script::lower, Lowerer::visit);
    Some(())
}

/// A component with `<script setup>` is the file's default export without saying so.
fn define_component(l: &mut Lowerer<'_>) {
    let name = l.intern("default");
    if l.facts.exports.iter().any(|export| export.name == name) {
        return;
    }
    let definition = Definition {
        signature: "component".to_owned(),
        ..l.bare_definition(name, 0, DefinitionKind::Variable)
    };
    let position = definition.position;
    l.add_definition(definition, 0);
    let value = l.push_at(position, ExpressionKind::Name(name));
    l.export("default", Some(value));
}
