//! Functions and their parameters.

use context_core::internal::Language;
use context_core::internal::facts::{DefinitionId, DefinitionKind, ExpressionKind};

use super::{is_exported, statement, types, variables};
use crate::lower::{Doc, Lowered, Lowerer};
use crate::tree::Node;

pub fn declaration(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let outer = statement(node);
    let id = define(l, outer, node.field("name"), DefinitionKind::Function, node);
    l.set_exported(id, is_exported(outer));
    None
}

pub fn literal(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    body(l, node, None, Doc::default())
}

/// Defines `name` as `function`, which lies within the declaration `outer`.
pub fn define(
    l: &mut Lowerer<'_>,
    outer: Node<'_>,
    name: Node<'_>,
    kind: DefinitionKind,
    function: Node<'_>,
) -> Option<DefinitionId> {
    let id = l.define_with_body(outer, name, kind, function.field("body"));
    l.edit(id, |definition| {
        definition.is_declaration = !function.field("body").exists();
        let length = definition.signature.trim_end_matches(" =>").len();
        definition.signature.truncate(length);
    });
    body(l, function, id, doc(l, outer));
    id
}

/// A defined function as a value.
pub fn value_of(l: &mut Lowerer<'_>, at: Node<'_>, id: Option<DefinitionId>) -> Lowered {
    let scope = l.facts[id?].body?;
    Some(l.push(at, ExpressionKind::Function(scope)))
}

/// The JSDoc before a node. TypeScript ignores the types in it.
pub fn doc<'a>(l: &Lowerer<'a>, node: Node<'_>) -> Doc<'a> {
    match l.facts.language {
        Language::JavaScript | Language::Svelte | Language::Vue => l.doc(node),
        _ => Doc::default(),
    }
}

pub fn body(
    l: &mut Lowerer<'_>,
    node: Node<'_>,
    id: Option<DefinitionId>,
    doc: Doc<'_>,
) -> Lowered {
    l.function(node, id, |l| {
        if id.is_none() {
            l.bind(node.field("name"), None, None);
        }
        types::parameters(l, node.field("type_parameters"));
        l.parameter(node.field("parameter"), None, None);
        node.field("parameters")
            .children()
            .for_each(|each| parameter(l, each, doc));
        let returned = l.lower(node.field("return_type").or(node.field("type")));
        let returned = returned.or_else(|| l.tag_type(doc.tag(&["returns", "return"])));
        l.set_type(id, returned);
        if node.is("function_type") {
            l.returns(returned);
        }
        let value = l.lower(node.field("body"));
        l.returns(value);
    })
}

pub fn parameter(l: &mut Lowerer<'_>, node: Node<'_>, doc: Doc<'_>) {
    let mut pattern = node.field("pattern").or(node.field("left")).or(node);
    if pattern.is("rest_pattern") {
        pattern = pattern.first();
    }
    let decorators = l.lower_all(node.fields("decorator"));
    let declared_type = l.lower(node.field("type"));
    let declared_type = declared_type.or_else(|| l.tag_type(doc.parameter(pattern.text())));
    let default = l.lower(node.field("value").or(node.field("right")));
    match pattern.kind() {
        "this" => {}
        "identifier" => l.parameter(pattern, declared_type, default),
        _ => {
            let whole = l.unnamed_parameter(pattern, declared_type, default);
            variables::bind(l, pattern, None, whole);
        }
    }
    let is_promoted = node.child("accessibility_modifier").exists() || node.has("readonly");
    if is_promoted && l.scope_kind() == Some(DefinitionKind::Constructor) {
        l.in_class_body(|l| {
            let id = l.define(node, pattern, DefinitionKind::Field);
            l.annotate(id, decorators);
            l.set_type(id, declared_type);
            l.set_value(id, default);
            l.set_exported(id, !node.has("private"));
        });
    }
}
