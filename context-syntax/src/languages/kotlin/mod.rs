//! Kotlin. Its grammar names few fields, so children are told apart by kind and order.

mod definitions;

use context_core::internal::facts::{Argument, ExpressionId, ExpressionKind};
use context_core::internal::is_word_character;

use crate::lower::{Lowered, Lowerer};
use crate::tree::Node;

pub fn lower(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    match node.kind() {
        "identifier" => match node.text() {
            "null" | "break" | "continue" => None,
            "true" | "false" => l.literal(node),
            _ => l.name(node),
        },
        "this_expression" => l.this(node),
        "super_expression" => l.base(node),
        "navigation_expression" | "callable_reference" => navigation(l, node),
        "call_expression" | "constructor_invocation" => call(l, node),
        "infix_expression" => infix(l, node),
        "user_type" => node.children().fold(None, |path, part| match part.kind() {
            "type_arguments" => l.applied(path, part),
            "identifier" => l.path(path, [part].into_iter()),
            _ => l.visit_children(part),
        }),
        "string_literal" | "multiline_string_literal" => string(l, node),
        "number_literal" | "float_literal" => l.literal(node),
        "collection_literal" => l.list(node),
        "index_expression" => {
            node.children().skip(2).for_each(|more| l.visit(more));
            l.index(node.first(), node.nth(1))
        }
        "parenthesized_expression"
        | "parenthesized_type"
        | "nullable_type"
        | "type_projection"
        | "unary_expression"
        | "annotation"
        | "annotated_expression"
        | "annotated_lambda"
        | "labeled_expression"
        | "block"
        | "function_body"
        | "spread_expression"
        | "property_delegate"
        | "when_subject"
        | "delegation_specifier" => l.last_value(node),
        "parameter" => l.lower(node.nth(1)),
        "as_expression" => l.cast(node.field("left"), node.field("right")),
        "is_expression" if node.has("is") => l.type_test(node),
        "binary_expression" => l.operation(node, "+"),
        "assignment" => l.assignment(node).and(None),
        "if_expression" => {
            l.visit(node.field("condition"));
            l.either(node, node.children().skip(1))
        }
        "when_expression" => when(l, node),
        "for_statement" => {
            let target = node.find(|part| part.kind().ends_with("variable_declaration"));
            let element = l.element(target.next());
            definitions::bind(l, target, element);
            let body = node
                .children()
                .filter(|part| part.start() >= target.next().end());
            body.for_each(|part| l.visit(part));
            None
        }
        "catch_block" => {
            let name = node.child("identifier");
            let caught = l.lower(name.next());
            l.bind(name, caught, None);
            l.lower(node.child("block"))
        }
        "variable_declaration" => {
            definitions::bind(l, node, None);
            None
        }
        "return_expression" => {
            let value = l.lower(node.find(|part| part.role() != "label"));
            l.returns(value)
        }
        "lambda_literal" => definitions::lambda(l, node),
        "anonymous_function" | "anonymous_initializer" => definitions::callable(l, node, None),
        "function_declaration" | "secondary_constructor" => definitions::function(l, node),
        "class_declaration" | "object_declaration" | "object_literal" => {
            definitions::class(l, node)
        }
        "companion_object" => definitions::companion(l, node),
        "property_declaration" => definitions::property(l, node),
        "enum_entry" => definitions::enum_entry(l, node),
        "type_alias" => definitions::alias(l, node),
        "value_argument" => Some(argument(l, node).value),
        "source_file" => file(l, node),
        "package_header" => l.namespace(node, node.first(), node.absent()),
        "import" => import(l, node),
        _ => l.visit_children(node),
    }
}

/// The grammar often reads `@A @B("c")` before a declaration as a statement of its own.
fn file(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let mut annotations = Vec::new();
    for statement in node.children() {
        if statement.is("annotated_expression") && statement.next().kind().ends_with("declaration")
        {
            annotations = detached_annotations(l, statement);
            continue;
        }
        let first = l.facts.definitions.len();
        l.visit(statement);
        l.annotate(l.defined_since(first), std::mem::take(&mut annotations));
    }
    None
}

fn detached_annotations(l: &mut Lowerer<'_>, mut node: Node<'_>) -> Vec<ExpressionId> {
    let mut annotations = Vec::new();
    while node.is("annotated_expression") {
        annotations.extend(l.lower(node.first()));
        node = node.last();
    }
    let last = annotations.pop();
    annotations.extend(l.plain_call(last, node));
    annotations
}

fn navigation(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let (object, name) = (node.first(), node.nth(1));
    let is_class = node.text().ends_with("::class") || object.text().ends_with("::class");
    match name.exists() && !is_class {
        true => l.member(object, name),
        false => l.lower(object),
    }
}

fn argument(l: &mut Lowerer<'_>, node: Node<'_>) -> Argument {
    match node.has("=") {
        true => l.argument(node.first(), node.last()),
        false => l.argument(node.absent(), node.last()),
    }
}

fn arguments(l: &mut Lowerer<'_>, list: Node<'_>) -> Vec<Argument> {
    list.children().map(|each| argument(l, each)).collect()
}

fn call(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let lambda = node.child("annotated_lambda");
    // The grammar reads `f(a) { b }` as a call of the call.
    let has_inner = node.first().is("call_expression") && node.nth(1).index == lambda.index;
    let has_inner = has_inner && !node.first().child("annotated_lambda").exists();
    let inner = if has_inner { node.first() } else { node };
    let callee = l.lower(inner.first());
    let callee = l.applied(callee, inner.child("type_arguments"));
    let callee = l.or_unknown(node, callee);
    let mut arguments = arguments(l, inner.child("value_arguments"));
    if lambda.exists() {
        arguments.push(l.argument(node.absent(), lambda));
    }
    l.call(callee, arguments)
}

fn infix(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let callee = l.member(node.first(), node.nth(1))?;
    let argument = l.argument(node.absent(), node.nth(2));
    l.call(callee, vec![argument])
}

/// The grammar leaves `$name` as text, so those holes are found here.
fn string(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let width = if node.is("string_literal") { 1 } else { 3 };
    let (source, position) = (l.text, l.position(node.start()));
    let mut parts = Vec::new();
    let mut from = node.start() + width;
    let holes = node.children_of("interpolation").map(Some).chain([None]);
    for hole in holes {
        let end = hole.map_or(node.end().saturating_sub(width), Node::start);
        let mut text = source.get(from..end).unwrap_or_default();
        while let Some((before, after)) = split_at_variable(text) {
            let rest = after.trim_start_matches(is_word_character);
            parts.extend((!before.is_empty()).then(|| l.literal_at(position, before)));
            let name = l.intern(&after[..after.len() - rest.len()]);
            parts.push(l.push_at(l.position(end - after.len()), ExpressionKind::Name(name)));
            text = rest;
        }
        if !text.is_empty() || parts.is_empty() && hole.is_none() {
            parts.push(l.literal_at(position, text));
        }
        if let Some(hole) = hole {
            parts.push(l.value(hole.first()));
            from = hole.end();
        }
    }
    match parts[..] {
        [only] if matches!(l.facts[only].kind, ExpressionKind::Literal(_)) => Some(only),
        _ => Some(l.push(node, ExpressionKind::Concat(parts))),
    }
}

fn split_at_variable(text: &str) -> Option<(&str, &str)> {
    let mut splits = text
        .match_indices('$')
        .map(|(at, _)| (&text[..at], &text[at + 1..]));
    splits.find(|(before, after)| !before.ends_with('\\') && after.starts_with(char::is_alphabetic))
}

fn when(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let subject = l.lower(node.child("when_subject"));
    let mut results = Vec::new();
    for entry in node.children().filter(|part| !part.is("when_subject")) {
        for part in entry.children() {
            match part.role() {
                "condition" if part.is("type_test") && part.has("is") && !entry.has(",") => {
                    let variable = node.child("when_subject").first();
                    if let Some(to) = l.last_value(part)
                        && l.is_local_variable(variable)
                    {
                        l.narrow_between(variable, to, part.end(), entry.end());
                    }
                }
                "condition" => l.case(subject, part),
                _ => results.extend(l.lower(part)),
            }
        }
    }
    l.either_of(l.position(node.start()), results)
}

fn import(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let path = node.first();
    if node.has("*") {
        l.import_everything(path, path.text());
    } else if path.exists() {
        let (module, _) = path.text().rsplit_once('.').unwrap_or_default();
        l.import_name(module, path.last().or(path), node.nth(1));
    }
    None
}
