//! Go.

mod definitions;

use context_core::internal::facts::{ExpressionId, ExpressionKind};

use crate::lower::{Lowered, Lowerer};
use crate::tree::Node;

pub fn lower(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    match node.kind() {
        "identifier" if node.text() == "_" => None,
        "identifier" | "type_identifier" | "package_identifier" => l.name(node),
        "selector_expression" => l.member(node.field("operand"), node.field("field")),
        "qualified_type" => l.member(node.field("package"), node.field("name")),
        "call_expression" => call(l, node),
        "composite_literal" => {
            let class = l.lower(node.field("type"));
            composite(l, node.field("body"), class)
        }
        "literal_value" => composite(l, node, None),
        "interpreted_string_literal" | "raw_string_literal" => l.plain_string(node),
        "int_literal" | "float_literal" | "true" | "false" => l.literal(node),
        "index_expression" => l.index(node.field("operand"), node.field("index")),
        "slice_expression" => {
            l.visit_except(node, &["operand"]);
            l.lower(node.field("operand"))
        }
        "unary_expression" if node.has("<-") => l.element(node.field("operand")),
        "parenthesized_expression"
        | "parenthesized_type"
        | "pointer_type"
        | "unary_expression"
        | "literal_element"
        | "variadic_argument" => l.last_value(node),
        "type_elem" | "type_constraint" => l.either(node, node.children()),
        "expression_list" if node.nth(1).exists() => l.list(node),
        "expression_list" => l.last_value(node),
        "slice_type" | "array_type" | "implicit_length_array_type" | "channel_type" => {
            l.visit(node.field("length"));
            l.array_type(node, node.last())
        }
        "map_type" => {
            let base = l.implied_name(node, "Map");
            l.applied(Some(base), node)
        }
        "generic_type" => {
            let base = l.lower(node.field("type"));
            l.applied(base, node.field("type_arguments"))
        }
        "type_assertion_expression" | "type_conversion_expression" => {
            l.cast(node.field("operand"), node.field("type"))
        }
        "binary_expression" => l.operation(node, "+"),
        "short_var_declaration" | "receive_statement" => assignment(l, node),
        "assignment_statement" if node.has("=") => assignment(l, node),
        "range_clause" => {
            let element = l.element(node.field("right"));
            l.bind(node.field("left").first(), None, None);
            l.bind(node.field("left").nth(1), None, element);
            None
        }
        "expression_switch_statement" => switch(l, node),
        "type_switch_statement" => type_switch(l, node),
        "return_statement" => l.return_statement(node),
        "func_literal" | "function_type" => definitions::callable(l, node, None),
        "function_declaration" | "method_declaration" | "method_elem" => {
            definitions::function(l, node)
        }
        "type_spec" | "type_alias" => definitions::named_type(l, node),
        "var_spec" | "const_spec" => definitions::values(l, node),
        "package_clause" => l.namespace(node, node.first(), node.absent()),
        "import_spec" => {
            let (path, name) = (node.field("path"), node.field("name"));
            let module = path.text().trim_matches(['"', '`']);
            match name.kind() {
                "dot" => l.import_everything(node, module),
                _ => l.import_module(node, module, name),
            };
            None
        }
        _ => l.visit_children(node),
    }
}

fn call(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let (function, arguments) = (node.field("function"), node.field("arguments"));
    if matches!(function.text(), "new" | "make") {
        l.visit(function);
        let made = l.lower_all(arguments.children());
        return l.construct(*made.first()?, Vec::new());
    }
    let callee = l.lower(function);
    let callee = l.applied(callee, node.field("type_arguments"));
    l.plain_call(callee, arguments)
}

/// The inside of `T{...}`. The items of a slice or map may leave their type out.
fn composite(l: &mut Lowerer<'_>, body: Node<'_>, class: Lowered) -> Lowered {
    if !body.is("literal_value") {
        return l.lower(body);
    }
    let class = l.or_unknown(body, class);
    let Some(item_type) = item_type(l, class) else {
        let fields = body
            .children()
            .map(|element| match element.field("key").first() {
                key if key.is("identifier") => (key, element.field("value")),
                _ => (body.absent(), element),
            });
        return l.struct_literal(class, Vec::new(), &fields.collect::<Vec<_>>());
    };
    let item = |l: &mut Lowerer<'_>, element: Node<'_>| {
        let value = composite(l, element.first().or(element), Some(item_type));
        l.or_unknown(element, value)
    };
    let kind = if body.first().is("keyed_element") {
        let entries = body.children();
        let entries = entries.map(|entry| (l.value(entry.first()), item(l, entry.last())));
        ExpressionKind::Map(entries.collect())
    } else {
        ExpressionKind::List(body.children().map(|element| item(l, element)).collect())
    };
    let value = l.push(body, kind);
    l.typed(body, Some(value), Some(class))
}

fn item_type(l: &Lowerer<'_>, class: ExpressionId) -> Lowered {
    match &l.facts[class].kind {
        ExpressionKind::Generic { arguments, .. } => {
            let is_collection = matches!(l.facts.last_name(class), Some("Array" | "Map"));
            arguments.last().copied().filter(|_| is_collection)
        }
        _ => None,
    }
}

/// The value that each of `count` targets gets from a list of expressions.
fn distribute(l: &mut Lowerer<'_>, count: usize, right: Node<'_>) -> Vec<Lowered> {
    let only = if right.is("expression_list") {
        right.first()
    } else {
        right
    };
    if count < 2 || right.is("expression_list") && right.nth(1).exists() {
        return match right.is("expression_list") {
            true => right.children().map(|value| l.lower(value)).collect(),
            false => vec![l.lower(right)],
        };
    }
    let value = l.lower(only);
    match only.is("call_expression") {
        true => (0..count)
            .map(|number| l.item(only, value, number))
            .collect(),
        // The second of `value, ok := m[key]` is only a flag.
        false => vec![value],
    }
}

fn assignment(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let left = node.field("left");
    let mut values = distribute(l, left.children().count(), node.field("right")).into_iter();
    let declares = node.has(":=");
    for target in left.children() {
        let value = values.next().flatten();
        match target.text() {
            "_" => {}
            _ if declares => l.bind(target, None, value),
            _ => l.reassign(target, value),
        }
    }
    None
}

fn switch(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    l.visit(node.field("initializer"));
    let subject = l.lower(node.field("value"));
    for case in node.children().filter(|child| child.role().is_empty()) {
        case.field("value")
            .children()
            .for_each(|label| l.case(subject, label));
        case.child("statement_list")
            .children()
            .for_each(|statement| l.visit(statement));
        if !case.kind().ends_with("case") {
            l.visit(case);
        }
    }
    None
}

fn type_switch(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    l.visit(node.field("initializer"));
    let (alias, subject) = (node.field("alias").first(), l.lower(node.field("value")));
    l.bind(alias, None, subject);
    for case in node.children().filter(|child| child.role().is_empty()) {
        let narrowed = l.either(case, case.fields("type"));
        if alias.exists() {
            let name = (l.name_of(alias), case.start());
            let id = l.bind_as(name, narrowed, subject);
            l.facts[id].block = Some(l.block(case.start(), case.end()));
        }
        l.visit_except(case, &["type"]);
    }
    None
}
