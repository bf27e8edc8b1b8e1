//! C#.

mod definitions;

use context_core::internal::facts::{Argument, DefinitionKind, ExpressionId, ExpressionKind};

use crate::lower::{Lowered, Lowerer};
use crate::tree::Node;

pub fn lower(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    match node.kind() {
        "identifier" | "predefined_type" => l.name(node),
        "this" => l.this(node),
        "base" => l.base(node),
        "generic_name" => {
            let base = l.name(node.first());
            l.applied(base, node.last())
        }
        "member_access_expression" | "qualified_name" => {
            let object = l.value(node.field("expression").or(node.field("qualifier")));
            member(l, object, node.field("name"))
        }
        "alias_qualified_name" => l.lower(node.field("name")),
        "conditional_access_expression" => conditional_access(l, node, None),
        "member_binding_expression" => {
            let object = l.or_unknown(node, None);
            member(l, object, node.field("name"))
        }
        "invocation_expression" => {
            let callee = l.value(node.field("function"));
            call(l, callee, node.field("arguments"))
        }
        "constructor_initializer" if node.tokens().any(|token| token.is("base")) => {
            let callee = l.base(node)?;
            call(l, callee, node.child("argument_list"))
        }
        "attribute" if node.nth(1).exists() => {
            let callee = l.value(node.field("name"));
            call(l, callee, node.nth(1))
        }
        "object_creation_expression" | "implicit_object_creation_expression" => creation(l, node),
        "anonymous_object_creation_expression" => anonymous_object(l, node),
        "string_literal" | "verbatim_string_literal" | "raw_string_literal" => l.plain_string(node),
        "interpolated_string_expression" => interpolated(l, node),
        "integer_literal" | "boolean_literal" => l.literal(node),
        "initializer_expression" | "collection_expression" | "tuple_expression" | "tuple_type" => {
            l.list(node)
        }
        "element_access_expression" => {
            let indices = node.field("subscript");
            indices.children().skip(1).for_each(|more| l.visit(more));
            l.index(node.field("expression"), indices.first())
        }
        "array_type" => {
            l.visit(node.field("rank"));
            l.array_type(node, node.field("type"))
        }
        "tuple_element" => l.lower(node.field("type")),
        "argument" | "attribute_argument" => Some(argument(l, node).value),
        "parenthesized_expression"
        | "await_expression"
        | "postfix_unary_expression"
        | "nullable_type"
        | "ref_type"
        | "pointer_type"
        | "typeof_expression"
        | "attribute"
        | "arrow_expression_clause"
        | "collection_element"
        | "expression_element"
        | "constant_pattern"
        | "implicit_array_creation_expression"
        | "array_creation_expression"
        | "type_parameter_constraint" => l.last_value(node),
        "cast_expression" => l.cast(node.field("value"), node.field("type")),
        "as_expression" => l.cast(node.field("left"), node.field("right")),
        "binary_expression" => l.operation(node, "+"),
        "conditional_expression" => l.conditional(node),
        // This may add a handler to an event.
        "assignment_expression" if node.field("operator").text() == "+=" => {
            let value = l.lower(node.field("right"));
            l.assign(node.field("left"), value);
            None
        }
        "assignment_expression" => l.assignment(node),
        "declaration_expression"
        | "declaration_pattern"
        | "catch_declaration"
        | "var_pattern"
        | "recursive_pattern"
        | "from_clause"
        | "let_clause"
        | "join_clause" => {
            let declared_type = l.lower(node.field("type"));
            l.bind(node.field("name"), declared_type, None);
            l.visit_except(node, &["type", "name"])
        }
        "parenthesized_variable_designation" | "tuple_pattern" => {
            node.fields("name")
                .for_each(|name| l.bind(name, None, None));
            l.visit_except(node, &["name"])
        }
        "foreach_statement" => foreach(l, node),
        "switch_statement" | "switch_expression" => switch(l, node),
        "return_statement" => l.return_statement(node),
        "variable_declaration" => definitions::locals(l, node),
        "field_declaration" | "event_field_declaration" => definitions::fields(l, node),
        "property_declaration" | "event_declaration" => definitions::property(l, node),
        "enum_member_declaration" => definitions::enum_member(l, node),
        "lambda_expression"
        | "anonymous_method_expression"
        | "operator_declaration"
        | "conversion_operator_declaration"
        | "indexer_declaration"
        | "destructor_declaration" => definitions::callable(l, node, None),
        "method_declaration" => definitions::function(l, node, DefinitionKind::Method),
        "constructor_declaration" => definitions::function(l, node, DefinitionKind::Constructor),
        "local_function_statement" => definitions::function(l, node, DefinitionKind::Function),
        "delegate_declaration" => definitions::function(l, node, DefinitionKind::Alias),
        "class_declaration" | "struct_declaration" | "record_declaration" => {
            definitions::class(l, node, DefinitionKind::Class)
        }
        "interface_declaration" => definitions::class(l, node, DefinitionKind::Interface),
        "enum_declaration" => definitions::class(l, node, DefinitionKind::Enum),
        "namespace_declaration" => l.namespace(node, node.field("name"), node.field("body")),
        "file_scoped_namespace_declaration" => {
            l.namespace(node, node.field("name"), node.absent());
            l.visit_except(node, &["name"])
        }
        "using_directive" => using(l, node),
        _ => l.visit_children(node),
    }
}

fn member(l: &mut Lowerer<'_>, object: ExpressionId, name: Node<'_>) -> Lowered {
    if !name.is("generic_name") {
        return l.member_of(object, name);
    }
    let member = l.member_of(object, name.first());
    l.applied(member, name.last())
}

/// In `a?.b.c()` the grammar puts `.b.c()` beside `a`, so the chain is followed back to it.
fn conditional_access(l: &mut Lowerer<'_>, node: Node<'_>, root: Lowered) -> Lowered {
    let inner = |l: &mut Lowerer<'_>, field| {
        let value = conditional_access(l, node.field(field), root);
        l.or_unknown(node, value)
    };
    match (node.kind(), root) {
        ("conditional_access_expression", _) => {
            let object = inner(l, "condition");
            conditional_access(l, node.last(), Some(object))
        }
        ("member_binding_expression", Some(object)) => member(l, object, node.field("name")),
        ("member_access_expression", Some(_)) => {
            let object = inner(l, "expression");
            member(l, object, node.field("name"))
        }
        ("invocation_expression", Some(_)) => {
            let callee = inner(l, "function");
            call(l, callee, node.field("arguments"))
        }
        _ => l.lower(node),
    }
}

fn argument(l: &mut Lowerer<'_>, node: Node<'_>) -> Argument {
    let value = node.tokens().last().unwrap_or(node.absent());
    match value.is("assignment_expression") && node.is("attribute_argument") {
        true => l.argument(value.field("left"), value.field("right")),
        false => l.argument(node.field("name"), value),
    }
}

fn arguments(l: &mut Lowerer<'_>, list: Node<'_>) -> Vec<Argument> {
    list.children().map(|each| argument(l, each)).collect()
}

fn call(l: &mut Lowerer<'_>, callee: ExpressionId, list: Node<'_>) -> Lowered {
    let arguments = arguments(l, list);
    l.call(callee, arguments)
}

fn creation(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let class = l.lower(node.field("type"));
    let class = l.or_unknown(node, class);
    let arguments = arguments(l, node.child("argument_list"));
    let fields = node.child("initializer_expression").children();
    let fields = fields.map(|field| match field.field("left") {
        name if name.is("identifier") && field.has("=") => (name, field.field("right")),
        _ => (node.absent(), field),
    });
    l.struct_literal(class, arguments, &fields.collect::<Vec<_>>())
}

fn anonymous_object(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let mut entries = Vec::new();
    let mut key = None;
    for part in node.children() {
        let rest = l.text.get(part.end()..).unwrap_or_default().trim_start();
        if key.is_none() && rest.starts_with('=') {
            key = l.literal(part);
        } else {
            entries.push((l.or_unknown(part, key.take()), l.value(part)));
        }
    }
    Some(l.push(node, ExpressionKind::Map(entries)))
}

fn interpolated(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let (open, close) = (node.tokens().nth(1)?, node.tokens().last()?);
    l.interpolated(node, open.end()..close.start(), |l, part| {
        part.is("interpolation").then(|| l.value(part.nth(1)))
    })
}

fn foreach(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let declared_type = l.lower(node.field("type"));
    let element = l.element(node.field("right"));
    match node.field("left") {
        name if name.is("identifier") => l.bind(name, declared_type, element),
        pattern => l.visit(pattern),
    }
    l.visit(node.field("body"));
    None
}

fn switch(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let subject = l.lower(node.field("value").or(node.first()));
    let sections = node
        .field("body")
        .children()
        .chain(node.children_of("switch_expression_arm"));
    let mut results = Vec::new();
    for part in sections.flat_map(Node::children) {
        match part.is("constant_pattern") {
            true => l.case(subject, part),
            false => results.extend(l.lower(part)),
        }
    }
    l.either_of(l.position(node.start()), results)
}

/// A `global using` is marked as exported, since other files get its names.
fn using(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let (alias, path) = (node.field("name"), node.last());
    let import = match node.has("=") {
        true => l.import_name(
            path.field("qualifier").text(),
            path.field("name").or(path),
            alias,
        ),
        false => l.import_everything(path, path.text()),
    };
    import.is_exported = node.has("global");
    None
}
