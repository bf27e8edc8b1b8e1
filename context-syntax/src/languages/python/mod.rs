//! Python.

mod definitions;
pub mod notebook;
mod types;

use context_core::internal::facts::{Argument, ExpressionKind, Imported};

use crate::lower::{Lowered, Lowerer};
use crate::tree::Node;

/// Python allows 100 levels of indentation. Past 380, the grammar's scanner can abort the process.
const MAX_INDENTS: usize = 300;

pub fn file(l: &mut Lowerer<'_>) -> Option<()> {
    let indents =
        (l.text.split(['\n', '\r'])).map(|line| &line[..line.len() - line.trim_start().len()]);
    if indents.collect::<hashbrown::HashSet<_>>().len() > MAX_INDENTS {
        l.give_up();
        return Some(());
    }
    l.file(tree_sitter_python::LANGUAGE, lower)
}

pub fn lower(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    match node.kind() {
        "identifier" => l.name(node),
        "attribute" => l.member(node.field("object"), node.field("attribute")),
        "dotted_name" => l.path(None, node.children()),
        "call" if node.field("function").text() == "isinstance" => type_test(l, node),
        "call" => call(l, node),
        "string" => string(l, node),
        "concatenated_string" => l.concat(node, node.children()),
        "integer" | "float" | "true" | "false" => l.literal(node),
        "list" | "tuple" | "set" | "expression_list" => l.list(node),
        "dictionary" => l.map(node),
        "subscript" => subscript(l, node),
        "parenthesized_expression" | "await" | "decorator" => l.last_value(node),
        "binary_operator" | "boolean_operator" => operation(l, node),
        "comparison_operator" if node.children().count() == 2 => l.binary(
            node.first(),
            node.field("operators").text(),
            node.last(),
            "+",
        ),
        "conditional_expression" => {
            l.visit(node.nth(1));
            l.either(node, [node.first(), node.nth(2)])
        }
        "list_comprehension"
        | "set_comprehension"
        | "generator_expression"
        | "dictionary_comprehension" => comprehension(l, node),
        "type" => types::annotation(l, node),
        "lambda" => definitions::lambda(l, node),
        "assignment" => definitions::assignment(l, node),
        "named_expression" => {
            let value = l.lower(node.field("value"));
            l.bind(node.field("name"), None, value);
            value
        }
        "as_pattern" => {
            let value = l.lower(node.first());
            let target = node.last();
            definitions::bind_target(l, target.first().or(target), value);
            None
        }
        "for_statement" | "for_in_clause" => {
            let element = l.element(node.field("right"));
            definitions::bind_target(l, node.field("left"), element);
            l.visit_except(node, &["left", "right"])
        }
        "match_statement" => match_statement(l, node),
        "case_pattern" => case_pattern(l, node),
        "keyword_pattern" => l.lower(node.nth(1)),
        "return_statement" => l.return_statement(node),
        "expression_statement" if is_docstring(node) => None,
        "function_definition" => definitions::function(l, node),
        "class_definition" => definitions::class(l, node),
        "decorated_definition" => l.lower(node.field("definition")),
        "type_alias_statement" => definitions::alias(l, node),
        "import_statement" => import(l, node),
        "import_from_statement" => import_from(l, node),
        "future_import_statement" | "global_statement" | "nonlocal_statement" => None,
        _ => l.visit_children(node),
    }
}

fn is_docstring(statement: Node<'_>) -> bool {
    statement.first().is("string") && !statement.first().child("interpolation").exists()
}

fn string(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    l.string(node, |l, part| {
        part.is("interpolation").then(|| {
            l.visit(part.field("format_specifier"));
            l.value(part.field("expression"))
        })
    })
}

fn operation(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let (left, right) = (node.field("left"), node.field("right"));
    match node.field("operator").text() {
        // `"a/%s" % b` means what `"a/%s".format(b)` would.
        "%" if left.is("string") => {
            let object = l.value(left);
            let name = l.intern("format");
            let callee = l.push(left, ExpressionKind::Member { object, name });
            let arguments = match right.is("tuple") {
                true => l.positional(right),
                false => vec![l.argument(node.absent(), right)],
            };
            l.call(callee, arguments)
        }
        _ => l.operation(node, "+"),
    }
}

fn type_test(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let result = call(l, node)?;
    if let ExpressionKind::Call { arguments, .. } = &l.facts[result].kind
        && let [_, tested] = arguments[..]
    {
        let position = l.facts[tested.value].position;
        let options = match &l.facts[tested.value].kind {
            ExpressionKind::List(options) => options.clone(),
            _ => vec![tested.value],
        };
        if let Some(to) = l.either_of(position, options) {
            l.narrow(node, node.field("arguments").first(), to);
        }
    }
    Some(result)
}

fn call(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let (function, list) = (node.field("function"), node.field("arguments"));
    if function.text() == "super" {
        l.visit_children(list);
        return l.base(function);
    }
    if matches!(function.text(), "cast" | "typing.cast" | "t.cast") && list.nth(1).exists() {
        l.visit(function);
        let to = types::annotation(l, list.first());
        let value = l.value(list.nth(1));
        return to.map(|to| l.push(node, ExpressionKind::Cast { value, to }));
    }
    let callee = l.value(function);
    let arguments = match list.is("argument_list") {
        true => list.children().map(|child| argument(l, child)).collect(),
        false => vec![l.argument(node.absent(), list)],
    };
    l.call(callee, arguments)
}

fn argument(l: &mut Lowerer<'_>, node: Node<'_>) -> Argument {
    match node.is("keyword_argument") {
        true => l.argument(node.field("name"), node.field("value")),
        false => l.argument(node.absent(), node),
    }
}

fn subscript(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let (object, index) = (node.field("value"), node.field("subscript"));
    let value = match index.is("slice") {
        true => l.visit_children(index).or(l.lower(object)),
        false => l.index(object, index),
    };
    node.fields("subscript")
        .skip(1)
        .for_each(|more| l.visit(more));
    value
}

/// The variables stand after their uses, so they are bound at the opening bracket.
fn comprehension(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let first_binding = l.facts.bindings.len();
    l.visit_except(node, &["body"]);
    let start = l.position(node.start());
    for index in first_binding..l.facts.bindings.len() {
        let binding = &l.facts.bindings[index];
        if binding.scope == l.context.scope && binding.position > start {
            let early = (binding.name, node.start());
            l.bind_as(early, None, binding.value);
        }
    }
    let item = l.lower(node.field("body"))?;
    Some(l.push(node, ExpressionKind::List(vec![item])))
}

fn match_statement(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let subject = l.lower_all(node.fields("subject")).first().copied();
    for clause in node.field("body").children() {
        for part in clause.children() {
            match part.is("case_pattern") {
                true => l.case(subject, part),
                false => l.visit(part),
            }
        }
    }
    None
}

fn case_pattern(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let inner = node.first();
    if inner.is("dotted_name") && !inner.nth(1).exists() {
        l.bind(inner, None, None);
        return None;
    }
    l.last_value(node)
}

fn import(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    for item in node.fields("name") {
        let path = item.field("name").or(item);
        let alias = item.field("alias");
        if alias.exists() {
            l.import_module(path, path.text(), alias);
            continue;
        }
        l.import_module(path, path.first().text(), path.first());
        if path.nth(1).exists() {
            l.import(path, path.text(), Imported::Module, None);
        }
    }
    None
}

fn import_from(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let module = node.field("module_name");
    for item in node.fields("name") {
        l.import_name(
            module.text(),
            item.field("name").or(item),
            item.field("alias"),
        );
    }
    if node.child("wildcard_import").exists() {
        l.import_everything(module, module.text());
    }
    None
}
