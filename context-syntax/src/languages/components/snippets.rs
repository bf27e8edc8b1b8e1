//! The pieces of script that stand in a template.

use super::markup::Span;
use crate::languages::script;
use crate::lower::{Context, Lowered, Lowerer};
use crate::tree::{Node, Parser};

pub fn grammar(has_jsx: bool) -> tree_sitter::Language {
    if has_jsx {
        tree_sitter_typescript::LANGUAGE_TSX.into()
    } else {
        tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()
    }
}

/// Parses and lowers the snippets of one template.
pub struct Snippets<'t, 'a> {
    pub l: &'t mut Lowerer<'a>,
    parser: Parser<'t>,
}

impl<'t, 'a> Snippets<'t, 'a> {
    pub fn new(l: &'t mut Lowerer<'a>, grammar: &'t tree_sitter::Language) -> Option<Self> {
        let parser = Parser::new(grammar, l.interrupt)?;
        Some(Self { l, parser })
    }

    pub fn expression(&mut self, code: Span<'_>) -> Lowered {
        self.parse("(", code, ")", |l, statement| l.last_value(statement))
    }

    /// Parses code between a prefix and a suffix, and lowers its first statement by `lower`.
    pub fn parse(
        &mut self,
        prefix: &str,
        code: Span<'_>,
        suffix: &str,
        lower: impl FnOnce(&mut Lowerer<'_>, Node<'_>) -> Lowered,
    ) -> Lowered {
        if code.text.trim().is_empty() {
            return None;
        }
        let source = [prefix, code.text, suffix].concat();
        let offset = code.start.checked_sub(prefix.len())?;
        let tree = self
            .parser
            .parse_as(self.l.text, offset, source.as_bytes())?;
        self.l
            .tree(&tree, script::lower, |l, root| lower(l, root.first()))
    }

    /// Opens a scope with the variables of a parameter list, whose first is `value`.
    pub fn bind(&mut self, patterns: Span<'_>, mut value: Lowered) {
        let line = self.l.position(patterns.start).line;
        self.l.open_scope((line, line), None);
        self.parse("(", patterns, ")=>0", |l, statement| {
            for parameter in statement.first().field("parameters").children() {
                let declared_type = l.lower(parameter.field("type"));
                script::variables::bind(l, parameter.field("pattern"), declared_type, value.take());
            }
            None
        });
    }

    /// Closes the scopes that an element opened.
    pub fn leave(&mut self, around: Context, offset: usize) {
        let line = self.l.position(offset).line;
        let mut scope = Some(self.l.context.scope);
        while let Some(inner) = scope.filter(|scope| *scope != around.scope) {
            let inner = &mut self.l.facts[inner];
            inner.end_line = inner.end_line.max(line);
            scope = inner.parent;
        }
        self.l.context = around;
    }
}
