//! PHP.

pub mod blade;
mod definitions;

use context_core::internal::facts::{Argument, DefinitionKind, ExpressionKind};

use crate::lower::{Lowered, Lowerer};
use crate::tree::Node;

pub fn lower(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    match node.kind() {
        "variable_name" => variable(l, node),
        "name" | "relative_scope" | "primitive_type" => match node.text() {
            "self" | "static" => l.this(node),
            "parent" => l.base(node),
            "null" | "false" => None,
            _ => l.name(node),
        },
        "qualified_name" | "relative_name" => {
            let root = node
                .text()
                .starts_with('\\')
                .then(|| l.implied_name(node, ""));
            l.path(root, node.descendants().filter(|part| part.is("name")))
        }
        "member_access_expression" | "nullsafe_member_access_expression" => member(l, node),
        "scoped_property_access_expression" => l.member(node.field("scope"), node.field("name")),
        "class_constant_access_expression" if node.last().text() == "class" => {
            l.lower(node.first())
        }
        "class_constant_access_expression" => l.member(node.first(), node.last()),
        "member_call_expression" | "nullsafe_member_call_expression" | "scoped_call_expression" => {
            let callee = member(l, node);
            call(l, node, callee, node.field("arguments"))
        }
        "function_call_expression" => function_call(l, node),
        "attribute" if node.field("parameters").exists() => {
            let callee = l.lower(node.first());
            call(l, node, callee, node.field("parameters"))
        }
        "object_creation_expression" => creation(l, node),
        "require_expression"
        | "require_once_expression"
        | "include_expression"
        | "include_once_expression" => {
            let callee = l.implied_name(node, "require");
            let arguments = l.positional(node);
            l.call(callee, arguments)
        }
        "string" => l.plain_string(node),
        "encapsed_string" => string(l, node),
        "heredoc" | "nowdoc" => {
            let body = node.field("value");
            l.interpolated(body.or(node), body.start()..body.end(), hole)
        }
        "integer" | "float" | "boolean" => l.literal(node),
        "array_creation_expression" => array(l, node),
        "subscript_expression" => l.index(node.first(), node.nth(1)),
        "parenthesized_expression"
        | "named_type"
        | "optional_type"
        | "by_ref"
        | "attribute"
        | "clone_expression"
        | "error_suppression_expression" => l.last_value(node),
        "union_type" | "intersection_type" | "disjunctive_normal_form_type" | "type_list" => {
            l.either(node, node.children())
        }
        "cast_expression" => l.lower(node.field("value")),
        "binary_expression" if node.field("operator").is("instanceof") => l.type_test(node),
        "binary_expression" => l.operation(node, "."),
        "conditional_expression" => conditional(l, node),
        "match_expression" => match_expression(l, node),
        "switch_statement" => switch(l, node),
        "assignment_expression" | "reference_assignment_expression" => assignment(l, node),
        "augmented_assignment_expression" if node.has("??=") => assignment(l, node),
        "foreach_statement" => foreach(l, node),
        "catch_clause" => {
            let caught = l.lower(node.field("type"));
            l.bind(node.field("name"), caught, None);
            l.lower(node.field("body"))
        }
        "static_variable_declaration" => {
            let value = l.lower(node.field("value"));
            l.bind(node.field("name"), None, value);
            None
        }
        "expression_statement" | "if_statement" => {
            documented_variable(l, node);
            l.visit_children(node)
        }
        "return_statement" => {
            documented_variable(l, node);
            l.return_statement(node)
        }
        "anonymous_function" | "arrow_function" => definitions::callable(l, node, None),
        "function_definition" | "method_declaration" => definitions::function(l, node),
        "class_declaration" => definitions::class(l, node, DefinitionKind::Class),
        "interface_declaration" => definitions::class(l, node, DefinitionKind::Interface),
        "trait_declaration" => definitions::class(l, node, DefinitionKind::Mixin),
        "enum_declaration" => definitions::class(l, node, DefinitionKind::Enum),
        "property_declaration" | "const_declaration" | "enum_case" => definitions::values(l, node),
        "use_declaration" => definitions::use_traits(l, node),
        "namespace_definition" => l.namespace(node, node.field("name"), node.field("body")),
        "namespace_use_declaration" => imports(l, node),
        "declare_directive" | "goto_statement" | "named_label_statement" => None,
        _ => l.visit_children(node),
    }
}

fn variable(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    if node.text() == "$this" {
        return l.this(node);
    }
    let name = l.name_of(node);
    Some(l.push(node, ExpressionKind::Variable(name)))
}

fn member(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let (object, name) = (node.first(), node.field("name"));
    match name.is("name") {
        true => l.member(object, name),
        false => l.index(object, name),
    }
}

fn arguments(l: &mut Lowerer<'_>, list: Node<'_>) -> Vec<Argument> {
    list.children_of("argument")
        .map(|argument| l.argument(argument.field("name"), argument.last()))
        .collect()
}

fn call(l: &mut Lowerer<'_>, node: Node<'_>, callee: Lowered, list: Node<'_>) -> Lowered {
    let callee = l.or_unknown(node, callee);
    let arguments = arguments(l, list);
    l.call(callee, arguments)
}

fn function_call(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let (function, list) = (node.field("function"), node.field("arguments"));
    let name = list.first().last();
    let is_constant = function.text() == "define"
        && matches!(name.kind(), "string" | "encapsed_string")
        && name.start() == function.end() + 1;
    if is_constant {
        let id = l.define(node, name, DefinitionKind::Constant);
        let value = l.lower(list.nth(1).last());
        l.set_value(id, value);
        return None;
    }
    let callee = l.lower(function);
    call(l, node, callee, list)
}

fn creation(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let class = node.first();
    if class.is("anonymous_class") {
        let arguments = arguments(l, class.child("arguments"));
        let base = definitions::anonymous_class(l, class);
        let base = l.or_unknown(class, base);
        return l.construct(base, arguments);
    }
    let class = l.value(class);
    let arguments = arguments(l, node.child("arguments"));
    l.construct(class, arguments)
}

fn string(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    l.string(node, hole)
}

/// The braces of `"{$a}"` are tokens of the string, so they become empty text.
fn hole(l: &mut Lowerer<'_>, part: Node<'_>) -> Lowered {
    match part.kind() {
        "{" | "}" => Some(l.literal_at(l.position(part.start()), "")),
        kind if kind.ends_with("_expression") || kind.ends_with("variable_name") => {
            Some(l.value(part))
        }
        _ => None,
    }
}

fn array(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let kind = if node.children().any(|item| item.nth(1).exists()) {
        let entries = node.children().map(|item| {
            let key = item.nth(1).exists().then(|| l.value(item.first()));
            (l.or_unknown(item, key), l.value(item.last()))
        });
        ExpressionKind::Map(entries.collect())
    } else {
        let items = node.children().map(|item| l.value(item.first().or(item)));
        ExpressionKind::List(items.collect())
    };
    Some(l.push(node, kind))
}

fn conditional(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let (condition, body) = (node.field("condition"), node.field("body"));
    if body.exists() {
        l.visit(condition);
    }
    l.either(node, [body.or(condition), node.field("alternative")])
}

fn match_expression(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let subject = l.lower(node.field("condition"));
    let mut results = Vec::new();
    for arm in node.field("body").children() {
        let labels = arm.field("conditional_expressions").children();
        labels.for_each(|label| l.case(subject, label));
        results.extend(l.lower(arm.field("return_expression").or(arm)));
    }
    l.either_of(l.position(node.start()), results)
}

fn switch(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let subject = l.lower(node.field("condition"));
    for case in node.field("body").children() {
        l.case(subject, case.field("value"));
        l.visit_except(case, &["value"]);
    }
    None
}

/// `/** @var A $a */` before a statement that does not itself bind `$a`.
fn documented_variable(l: &mut Lowerer<'_>, statement: Node<'_>) {
    let assigned = statement.first().field("left").text();
    for tag in l.doc(statement).tags().filter(|tag| tag.name == "var") {
        let (name, offset) = tag.subject();
        if name.starts_with('$') && name != assigned && name != "$this" {
            let declared_type = l.tag_type(Some(tag));
            let name = l.intern(&name[1..]);
            l.bind_as((name, offset), declared_type, None);
        }
    }
}

/// The type that a `@var` before a statement gives to the variable that it binds.
fn documented_type(l: &mut Lowerer<'_>, statement: Node<'_>, variable: Node<'_>) -> Lowered {
    let tag = l.doc(statement).tags().find(|tag| {
        let (name, _) = tag.subject();
        tag.name == "var" && (name == variable.text() || !name.starts_with('$'))
    });
    l.tag_type(tag)
}

fn assignment(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let left = node.field("left");
    let declared_type = documented_type(l, node, left);
    let value = l.lower(node.field("right"));
    let in_constructor = l.scope_kind() == Some(DefinitionKind::Constructor);
    let name = left.field("name");
    let is_own = left.text().strip_prefix("$this->") == Some(name.text()) && name.is("name");
    if in_constructor && is_own && node.has("=") {
        l.assigned_field(node, name, declared_type, value);
    }
    assign(l, left, declared_type, value);
    value
}

fn assign(l: &mut Lowerer<'_>, target: Node<'_>, declared_type: Lowered, value: Lowered) {
    match target.kind() {
        "variable_name" => l.bind(target, declared_type, value),
        "by_ref" => assign(l, target.first(), declared_type, value),
        "list_literal" => destructure(l, target, value),
        _ => l.assign(target, value),
    }
}

fn destructure(l: &mut Lowerer<'_>, list: Node<'_>, value: Lowered) {
    if !list.has("=>") {
        for (number, part) in list.children().enumerate() {
            let item = l.item(part, value, number);
            assign(l, part, None, item);
        }
        return;
    }
    for key in list.children().step_by(2) {
        let index = l.value(key);
        let item = value.map(|object| l.push(key, ExpressionKind::Index { object, index }));
        assign(l, key.next(), None, item);
    }
}

fn foreach(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let element = l.element(node.first());
    let mut target = node.nth(1);
    if target.is("pair") {
        assign(l, target.first(), None, None);
        target = target.last();
    }
    let declared_type = documented_type(l, node, target);
    assign(l, target, declared_type, element);
    node.children().skip(2).for_each(|body| l.visit(body));
    None
}

fn imports(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let prefix = node.child("namespace_name").text();
    for clause in node
        .field("body")
        .or(node)
        .children_of("namespace_use_clause")
    {
        let path = clause.first();
        let name = path.child("name").or(path);
        let own = path.child("namespace_name").text();
        let module = format!("{prefix}\\{own}");
        l.import_name(module.trim_matches('\\'), name, clause.field("alias"));
    }
    None
}
