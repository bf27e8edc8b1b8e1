//! Declarations, assignments and patterns.

use context_core::internal::facts::DefinitionKind;

use super::{classes, functions, is_exported, is_function, modules, objects, statement, unwrapped};
use crate::lower::{Lowered, Lowerer};
use crate::tree::Node;

pub fn declaration(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let outer = statement(node);
    let is_alone = !node.nth(1).exists();
    for declarator in node.children() {
        let first = l.facts.definitions.len();
        let scope = l.context.scope;
        match declarator.is("variable_declarator") {
            true => declare(l, if is_alone { outer } else { declarator }, declarator),
            false => l.visit(declarator),
        }
        // What a namespace declares is seen from outside its braces too.
        let block = l
            .block_around(declarator)
            .filter(|_| l.context.in_function || l.context.parent.is_none() && !is_exported(outer));
        let declared = l.facts.definitions[first..].iter_mut();
        for definition in declared.filter(|definition| definition.scope == scope) {
            definition.is_exported = is_exported(outer);
            definition.block = block;
        }
    }
    None
}

fn declare(l: &mut Lowerer<'_>, outer: Node<'_>, node: Node<'_>) {
    let (name, value) = (node.field("name"), node.field("value"));
    if modules::require(l, name, value) {
        return;
    }
    let tag = functions::doc(l, outer).tag(&["type"]);
    let declared_type = l.lower(node.field("type")).or_else(|| l.tag_type(tag));
    let inner = unwrapped(value);
    let is_local = l.context.in_function || outer.parent().is("for_statement");
    if !name.is("identifier") {
        let value = l.lower(value);
        let statement = if is_local { node.absent() } else { outer };
        take_apart(l, statement, name, declared_type, value);
    } else if is_function(inner) {
        functions::define(l, outer, name, DefinitionKind::Function, inner);
    } else if inner.is("class") {
        classes::define(l, outer, name, DefinitionKind::Class, inner);
    } else if is_local && let Some(function) = wrapped_function(inner) {
        l.visit_except(inner, &["arguments"]);
        functions::define(l, outer, name, DefinitionKind::Function, function);
        let others = inner.field("arguments").children().skip(1);
        others.for_each(|other| l.visit(other));
    } else if is_local {
        let value = l.lower(value);
        l.bind(name, declared_type, value);
    } else {
        let id = l.define(outer, name, variable_kind(name));
        l.set_type(id, declared_type);
        objects::initial_value(l, value, id);
    }
}

/// The function in a call that returns its like, as `useCallback(() => a, [])` does.
fn wrapped_function(call: Node<'_>) -> Option<Node<'_>> {
    let callee = call.field("function");
    let name = callee.field("property").or(callee).text();
    let is_hook = name.starts_with("use")
        && ["Callback", "Event", "Fn"]
            .iter()
            .any(|end| name.ends_with(end));
    let function = call.field("arguments").first();
    let is_wrapper = is_hook || matches!(name, "debounce" | "throttle");
    (is_wrapper && is_function(function)).then_some(function)
}

fn variable_kind(name: Node<'_>) -> DefinitionKind {
    match name.text().contains(char::is_lowercase) {
        true => DefinitionKind::Variable,
        false => DefinitionKind::Constant,
    }
}

/// Binds the local variables of a pattern.
pub fn bind(l: &mut Lowerer<'_>, pattern: Node<'_>, declared_type: Lowered, value: Lowered) {
    take_apart(l, pattern.absent(), pattern, declared_type, value);
}

/// The variables are definitions if `statement` exists, and otherwise local.
fn take_apart(
    l: &mut Lowerer<'_>,
    statement: Node<'_>,
    pattern: Node<'_>,
    declared_type: Lowered,
    value: Lowered,
) {
    match pattern.kind() {
        "identifier" | "shorthand_property_identifier_pattern" if statement.exists() => {
            let id = l.define(statement, pattern, variable_kind(pattern));
            l.set_value(id, value);
        }
        "identifier" | "shorthand_property_identifier_pattern" => {
            l.bind(pattern, declared_type, value);
        }
        "object_pattern" => {
            let whole = l.typed(pattern, value, declared_type);
            for part in pattern.children() {
                let value = property(l, whole, part);
                take_apart(l, statement, part.field("value").or(part), None, value);
            }
        }
        "array_pattern" => {
            let whole = l.typed(pattern, value, declared_type);
            let mut number = 0;
            for part in pattern.tokens() {
                match part.kind() {
                    "," => number += 1,
                    "[" | "]" => {}
                    _ => {
                        let item = l.item(part, whole, number);
                        take_apart(l, statement, part, None, item);
                    }
                }
            }
        }
        "assignment_pattern" | "object_assignment_pattern" => {
            let options = value.into_iter().chain(l.lower(pattern.field("right")));
            let value = l.either_of(l.position(pattern.start()), options.collect());
            take_apart(l, statement, pattern.field("left"), None, value);
        }
        "rest_pattern" => take_apart(l, statement, pattern.first(), None, None),
        _ => l.assign(pattern, value),
    }
}

/// What one part of an object pattern takes from the whole.
fn property(l: &mut Lowerer<'_>, whole: Lowered, part: Node<'_>) -> Lowered {
    let key = part.field("key").or(part.field("left")).or(part);
    match key.kind() {
        "rest_pattern" => None,
        "computed_property_name" => l.visit_children(key),
        _ => {
            let whole = l.or_unknown(key, whole);
            l.member_of(whole, key)
        }
    }
}

pub fn for_each(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let element = l.element(node.field("right")).filter(|_| node.has("of"));
    bind(l, node.field("left"), None, element);
    l.visit(node.field("body"));
    None
}

pub fn assignment(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let (left, right) = (node.field("left"), node.field("right"));
    let (object, name) = (left.field("object"), left.field("property"));
    if left.text() == "module.exports" {
        return modules::export_whole(l, node, left, right);
    }
    let is_plain = name.exists() && l.position(name.start()).line == l.position(right.start()).line;
    if is_plain && matches!(object.text(), "exports" | "module.exports") {
        return modules::export_member(l, node, name, right);
    }
    let is_prototype = object.field("property").text() == "prototype";
    let is_method = is_prototype || object.is("identifier") && !l.context.in_function;
    if is_plain && is_function(right) && is_method {
        let owner = l.lower(if is_prototype {
            object.field("object")
        } else {
            object
        });
        let id = functions::define(l, node, name, DefinitionKind::Method, right);
        l.edit(id, |definition| definition.owner = owner);
        return functions::value_of(l, right, id);
    }
    let value = l.lower(right);
    if is_plain && object.is("this") {
        let declared_type = l.tag_type(functions::doc(l, node).tag(&["type"]));
        l.assigned_field(node, name, declared_type, value);
    }
    match left.is("identifier") {
        true => l.reassign(left, value),
        false => bind(l, left, None, value),
    }
    value
}
