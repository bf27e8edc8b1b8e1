//! C and C++, whose grammars share their node kinds. The preprocessor is not run.

mod attributes;
mod declarations;
mod preprocessor;

use context_core::internal::facts::ExpressionKind;

use crate::lower::{Lowered, Lowerer};
use crate::tree::Node;

/// A `.c` or `.h` file. A header that looks like C++ is parsed as that.
#[cfg(feature = "c")]
pub fn file(l: &mut Lowerer<'_>) -> Option<()> {
    #[cfg(feature = "cpp")]
    {
        let starts = [
            "namespace ",
            "class ",
            "template <",
            "template<",
            "public:",
            "using ",
        ];
        let is_cpp = |line: &str| starts.iter().any(|start| line.starts_with(start));
        if l.text.lines().any(is_cpp) {
            return cpp_file(l);
        }
    }
    without_attributes(l, &tree_sitter_c::LANGUAGE.into())
}

#[cfg(feature = "cpp")]
pub fn cpp_file(l: &mut Lowerer<'_>) -> Option<()> {
    without_attributes(l, &tree_sitter_cpp::LANGUAGE.into())
}

fn without_attributes(l: &mut Lowerer<'_>, grammar: &tree_sitter::Language) -> Option<()> {
    l.file_as(&attributes::blanked(l.text), grammar.clone(), lower)
}

pub fn lower(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    match node.kind() {
        "identifier" | "type_identifier" | "namespace_identifier" | "primitive_type" => {
            l.name(node)
        }
        "this" => l.this(node),
        "field_expression" => {
            let object = l.lower(node.field("argument"));
            let object = l.or_unknown(node, object);
            path(l, Some(object), node.field("field"))
        }
        "qualified_identifier" | "template_type" | "template_function" => path(l, None, node),
        "call_expression" => {
            let callee = l.lower(node.field("function"));
            l.plain_call(callee, node.field("arguments"))
        }
        "new_expression" => {
            l.visit_except(node, &["type", "arguments"]);
            let class = l.value(node.field("type"));
            let arguments = l.positional(node.field("arguments"));
            l.construct(class, arguments)
        }
        "compound_literal_expression" => {
            let class = l.lower(node.field("type"));
            initializer(l, node.field("value"), class)
        }
        "initializer_list" => initializer(l, node, None),
        "string_literal" => l.plain_string(node),
        "concatenated_string" => l.concat(node, node.children()),
        "number_literal" | "true" | "false" => l.literal(node),
        "subscript_expression" => {
            let index = node.field("index").or(node.field("indices").first());
            l.index(node.field("argument"), index)
        }
        "type_descriptor" => l.lower(node.field("type")),
        "parenthesized_expression"
        | "pointer_expression"
        | "co_await_expression"
        | "condition_clause"
        | "trailing_return_type"
        | "dependent_type" => l.last_value(node),
        "cast_expression" => l.cast(node.field("value"), node.field("type")),
        "offsetof_expression" => l.member(node.field("type"), node.field("member")),
        "binary_expression" => l.operation(node, "+"),
        "conditional_expression" => l.conditional(node),
        "assignment_expression" => l.assignment(node),
        "return_statement" => l.return_statement(node),
        "field_initializer" => {
            let this = l.this(node)?;
            let target = path(l, Some(this), node.first())?;
            let value = l.last_value(node.last());
            let value = l.or_unknown(node, value);
            l.push(node, ExpressionKind::Assign { target, value });
            None
        }
        "for_range_loop" => declarations::range_loop(l, node),
        "lambda_expression" => declarations::lambda(l, node),
        "function_definition" | "declaration" | "field_declaration" | "type_definition" => {
            declarations::declaration(l, node)
        }
        "parameter_declaration" | "optional_parameter_declaration" => {
            declarations::parameter(l, node)
        }
        "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier" => {
            declarations::specifier(l, node, node.field("name"))
        }
        "enumerator" => declarations::enumerator(l, node),
        "alias_declaration" => declarations::alias(l, node),
        "template_parameter_list" => None,
        "namespace_definition" => l.namespace(node, node.field("name"), node.field("body")),
        "using_declaration" => using(l, node),
        "preproc_include" => {
            let path = node.field("path");
            l.import_everything(path, path.text().trim_matches(['"', '<', '>']));
            None
        }
        "preproc_def" | "preproc_function_def" => preprocessor::definition(l, node),
        _ => l.visit_children(node),
    }
}

/// `A::b<C>` after `root`. The grammar nests such a path to the right.
fn path(l: &mut Lowerer<'_>, root: Lowered, node: Node<'_>) -> Lowered {
    match node.kind() {
        "qualified_identifier" => {
            let scope = path(l, root, node.field("scope"));
            let scope = scope.unwrap_or_else(|| l.implied_name(node, ""));
            path(l, Some(scope), node.field("name"))
        }
        "template_type" | "template_function" | "template_method" => {
            let base = path(l, root, node.field("name"));
            l.applied(base, node.field("arguments"))
        }
        "dependent_name" => path(l, root, node.first()),
        kind if kind.ends_with("identifier") || kind.ends_with("_name") => {
            l.path(root, [node].into_iter())
        }
        _ => l.lower(node),
    }
}

/// `{a, b}` or `{.a = b}`, which with a known type is a struct literal.
fn initializer(l: &mut Lowerer<'_>, node: Node<'_>, class: Lowered) -> Lowered {
    let field = |item: Node<'_>| item.field("designator").is("field_designator");
    if !node.is("initializer_list") {
        return l.lower(node);
    }
    if !node.children().any(field) {
        return l.list(node);
    }
    let class = l.or_unknown(node, class);
    let fields = node.children().map(|item| match field(item) {
        true => (item.field("designator").first(), item.field("value")),
        false => (node.absent(), item),
    });
    l.struct_literal(class, Vec::new(), &fields.collect::<Vec<_>>())
}

fn using(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let path = node.first();
    if node.has("namespace") {
        l.import_everything(path, path.text());
    } else {
        let (module, _) = path.text().rsplit_once("::").unwrap_or_default();
        l.import_name(module, declarations::last_part(path), node.absent());
    }
    None
}
