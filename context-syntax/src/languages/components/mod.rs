//! Single-file components: their scripts and their templates, at their true positions.

mod braces;
mod markup;
mod snippets;
mod vue;

use std::ops::Range;

use context_core::internal::facts::{Definition, DefinitionKind, ExpressionKind};

use self::braces::Dialect;
use self::markup::{Scanner, Tag, Token};
use super::script;
use crate::lower::Lowerer;
use crate::tree::Parser;

pub fn vue(l: &mut Lowerer<'_>) -> Option<()> {
    let mut scanner = Scanner::new(l.text, 0);
    while let Some(token) = scanner.next() {
        match token {
            Token::Open(tag) if tag.is_self_closing => {}
            Token::Open(tag) if tag.name.text == "template" => vue::lower(l, &mut scanner)?,
            Token::Open(tag) => raw_element(l, &tag, &mut scanner)?,
            _ => {}
        }
    }
    define_component(l);
    Some(())
}

pub fn svelte(l: &mut Lowerer<'_>) -> Option<()> {
    braces::lower(l, 0, Dialect::Svelte)?;
    define_component(l);
    Some(())
}

pub fn astro(l: &mut Lowerer<'_>) -> Option<()> {
    let mut markup_start = 0;
    if let Some(rest) = l.text.trim_start().strip_prefix("---") {
        let start = l.text.len() - rest.len();
        markup_start = start + rest.find("\n---").unwrap_or(rest.len());
        script_block(l, false, start..markup_start)?;
    }
    braces::lower(l, markup_start, Dialect::Astro)?;
    define_component(l);
    Some(())
}

/// Passes over an element whose content is no markup, and lowers that if it is a script.
fn raw_element(l: &mut Lowerer<'_>, tag: &Tag<'_>, scanner: &mut Scanner<'_>) -> Option<()> {
    let content = scanner.until(&format!("</{}", tag.name.text));
    let value = |name| tag.attribute(name).unwrap_or_default().text;
    if tag.name.text == "script" && !value("type").contains("json") {
        let has_jsx = matches!(value("lang"), "tsx" | "jsx");
        script_block(l, has_jsx, content.start..content.end())?;
    }
    Some(())
}

fn script_block(l: &mut Lowerer<'_>, has_jsx: bool, range: Range<usize>) -> Option<()> {
    let grammar = snippets::grammar(has_jsx);
    let tree = Parser::new(&grammar, l.interrupt)?.parse(l.text, range)?;
    l.note_errors(&tree);
    l.tree(&tree, script::lower, Lowerer::visit);
    Some(())
}

/// A component is the file's default export without saying so.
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
