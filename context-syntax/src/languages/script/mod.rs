//! JavaScript, TypeScript and TSX, whose grammars share their node kinds.

mod classes;
mod functions;
mod modules;
mod objects;
mod types;
pub mod variables;

use context_core::internal::facts::{Argument, DefinitionKind, ExpressionKind};

use crate::lower::{Lowered, Lowerer};
use crate::tree::Node;

pub fn lower(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    match node.kind() {
        "identifier" | "type_identifier" | "predefined_type" => l.name(node),
        "this" | "this_type" => l.this(node),
        "super" => l.base(node),
        "member_expression" | "nested_identifier" => {
            l.member(node.field("object"), node.field("property"))
        }
        "call_expression" => call(l, node),
        "new_expression" => {
            let class = l.lower(node.field("constructor"));
            let class = l.applied(class, node.field("type_arguments"));
            let class = l.or_unknown(node, class);
            let arguments = l.positional(node.field("arguments"));
            l.construct(class, arguments)
        }
        "string" => l.plain_string(node),
        "template_string" => l.string(node, |l, part| {
            part.is("template_substitution")
                .then(|| l.value(part.first()))
        }),
        "number" | "true" | "false" => l.literal(node),
        "meta_property" => Some(l.implied_name(node, node.text())),
        "array" | "tuple_type" => l.list(node),
        "object" => objects::literal(l, node, None),
        "subscript_expression" => l.index(node.field("object"), node.field("index")),
        "parenthesized_expression"
        | "await_expression"
        | "non_null_expression"
        | "decorator"
        | "sequence_expression"
        | "jsx_expression"
        | "computed_property_name"
        | "type_annotation"
        | "parenthesized_type"
        | "readonly_type"
        | "optional_type"
        | "literal_type"
        | "type_query"
        | "constraint" => l.last_value(node),
        "as_expression" if node.nth(1).exists() => l.cast(node.first(), node.nth(1)),
        "as_expression" | "satisfies_expression" | "instantiation_expression" => {
            l.visit(node.nth(1));
            l.lower(node.first())
        }
        "type_assertion" => l.cast(node.last(), node.first().first()),
        "binary_expression" if node.field("operator").is("instanceof") => l.type_test(node),
        "binary_expression" => l.operation(node, "+"),
        "ternary_expression" => l.conditional(node),
        "jsx_opening_element" | "jsx_self_closing_element" => element(l, node),
        "jsx_closing_element" | "regex" => None,
        "arrow_function"
        | "function_expression"
        | "generator_function"
        | "function_type"
        | "constructor_type"
        | "call_signature"
        | "construct_signature" => functions::literal(l, node),
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            functions::declaration(l, node)
        }
        "class_declaration" | "abstract_class_declaration" | "class" => classes::class(l, node),
        "interface_declaration" => classes::named(l, node, DefinitionKind::Interface),
        "enum_declaration" => classes::enumeration(l, node),
        "type_alias_declaration" => types::alias(l, node),
        "internal_module" | "module" => modules::namespace(l, node),
        "lexical_declaration" | "variable_declaration" => variables::declaration(l, node),
        "assignment_expression" => variables::assignment(l, node),
        "for_in_statement" => variables::for_each(l, node),
        "catch_clause" => {
            let caught = l.lower(node.field("type"));
            variables::bind(l, node.field("parameter"), caught, None);
            l.lower(node.field("body"))
        }
        "switch_statement" => switch(l, node),
        "return_statement" => l.return_statement(node),
        "import_statement" => modules::import(l, node),
        "export_statement" => modules::export(l, node),
        _ => types::lower(l, node),
    }
}

fn call(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    if let Some(module) = modules::loaded(node) {
        let index = l.facts.imports.len() as u32;
        l.import_module(node, module, node.absent());
        return Some(l.push(node, ExpressionKind::Module(index)));
    }
    let callee = l.lower(node.field("function"));
    let callee = l.applied(callee, node.field("type_arguments"));
    let callee = l.or_unknown(node, callee);
    let list = node.field("arguments");
    let arguments = match list.is("arguments") {
        true => l.positional(list),
        false => vec![l.argument(node.absent(), list)],
    };
    l.call(callee, arguments)
}

fn element(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    l.visit(node.field("type_arguments"));
    let name = node.field("name");
    let is_html = name.is("identifier") && name.text().starts_with(char::is_lowercase);
    let callee = if is_html {
        l.literal(name)
    } else {
        l.lower(name)
    };
    let arguments: Vec<Argument> = node
        .fields("attribute")
        .map(|attribute| match attribute.is("jsx_attribute") {
            true => l.argument(attribute.first(), attribute.nth(1)),
            false => l.argument(node.absent(), attribute),
        })
        .collect();
    l.call(callee?, arguments)
}

fn switch(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let subject = l.lower(node.field("value"));
    for case in node.field("body").children() {
        l.case(subject, case.field("value"));
        l.visit_except(case, &["value"]);
    }
    None
}

/// The statement that a declaration is: itself, or the `export` or `declare` around it.
fn statement(mut node: Node<'_>) -> Node<'_> {
    while matches!(
        node.parent().kind(),
        "export_statement" | "ambient_declaration"
    ) {
        node = node.parent();
    }
    node
}

/// Whether other files can name what a statement declares.
fn is_exported(statement: Node<'_>) -> bool {
    let is_ambient = |node: Node<'_>| node.is("ambient_declaration");
    let block = statement.parent().parent();
    statement.is("export_statement") && !statement.has("default")
        || is_ambient(statement)
        || is_ambient(block)
        || is_ambient(block.parent())
}

/// A value without the syntax around it that only concerns its type.
fn unwrapped(mut node: Node<'_>) -> Node<'_> {
    while node.is("parenthesized_expression")
        || node.is("satisfies_expression")
        || node.is("as_expression") && !node.nth(1).exists()
    {
        node = node.first();
    }
    node
}

fn is_function(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "arrow_function" | "function_expression" | "generator_function"
    )
}
