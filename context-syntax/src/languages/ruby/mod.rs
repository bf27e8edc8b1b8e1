//! Ruby.

mod definitions;
mod heredocs;

use context_core::internal::facts::{Argument, DefinitionKind, ExpressionKind};

use crate::lower::{Lowered, Lowerer};
use crate::tree::Node;

pub fn file(l: &mut Lowerer<'_>) -> Option<()> {
    let source = heredocs::defused(l.text);
    l.file_as(&source, tree_sitter_ruby::LANGUAGE, lower)
}

pub fn lower(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    match node.kind() {
        "identifier" | "constant" | "global_variable" => l.name(node),
        "self" => l.this(node),
        "super" => l.base(node),
        "instance_variable" | "class_variable" => {
            let this = l.this(node)?;
            l.member_of(this, node)
        }
        "scope_resolution" => {
            let root = l.lower(node.field("scope"));
            let root = root.unwrap_or_else(|| l.implied_name(node, ""));
            l.member_of(root, node.field("name"))
        }
        "call" => call(l, node),
        "string" | "delimited_symbol" => l.string(node, hole),
        "bare_string" | "bare_symbol" => l.interpolated(node, node.start()..node.end(), hole),
        "heredoc_body" => l.interpolated(node, node.start()..node.last().start(), hole),
        "chained_string" => l.concat(node, node.children()),
        "simple_symbol" | "hash_key_symbol" => Some(l.literal_at(
            l.position(node.start()),
            node.text().trim_start_matches(':'),
        )),
        "integer" | "true" | "false" => l.literal(node),
        "array" | "string_array" | "symbol_array" | "right_assignment_list" => l.list(node),
        "hash" => l.map(node),
        "element_reference" => {
            node.children().skip(2).for_each(|more| l.visit(more));
            l.index(node.first(), node.nth(1))
        }
        "parenthesized_statements"
        | "begin"
        | "then"
        | "else"
        | "block_body"
        | "superclass"
        | "block_argument"
        | "pattern"
        | "argument_list" => l.last_value(node),
        "body_statement" => definitions::body(l, node),
        "binary" => l.operation(node, "+"),
        "conditional" | "if" | "unless" | "elsif" => l.conditional(node),
        "case" => case(l, node),
        "assignment" => definitions::assignment(l, node),
        "operator_assignment" if node.has("||=") => definitions::assignment(l, node),
        "for" => {
            let element = l.element(node.field("value").first());
            definitions::assign(l, node, node.field("pattern"), element);
            l.visit_children(node.field("body"))
        }
        "rescue" => {
            let caught = l.either(node, node.field("exceptions").children());
            l.bind(node.field("variable").first(), caught, None);
            l.visit_children(node.field("body"))
        }
        "return" => l.return_statement(node),
        "block" | "do_block" | "lambda" => definitions::callable(l, node, None),
        "method" | "singleton_method" => definitions::method(l, node),
        "class" => definitions::class(l, node, DefinitionKind::Class),
        "module" => definitions::class(l, node, DefinitionKind::Module),
        "alias" => {
            let id = l.define(node, node.field("name"), DefinitionKind::Method);
            let value = l.name(node.field("alias"));
            l.set_value(id, value);
            None
        }
        _ => l.visit_children(node),
    }
}

fn hole(l: &mut Lowerer<'_>, part: Node<'_>) -> Lowered {
    part.is("interpolation").then(|| {
        let value = l.last_value(part);
        l.or_unknown(part, value)
    })
}

fn call(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let (receiver, method) = (node.field("receiver"), node.field("method"));
    if !receiver.exists() && declares(l, node, method.text()) {
        return None;
    }
    let is_new = method.text() == "new";
    let callee = match receiver.exists() {
        true if is_new || !method.exists() => l.lower(receiver),
        true => l.member(receiver, method),
        false if is_new => l.this(method),
        false => l.lower(method),
    };
    let callee = l.or_unknown(node, callee);
    let list = node.field("arguments").children();
    let mut arguments: Vec<_> = list.map(|each| argument(l, each)).collect();
    if node.field("block").exists() {
        arguments.push(l.argument(node.absent(), node.field("block")));
    }
    match is_new {
        true => l.construct(callee, arguments),
        false => l.call(callee, arguments),
    }
}

/// Records what a call such as `include A` or `attr_reader :b` declares. True if that is all.
fn declares(l: &mut Lowerer<'_>, node: Node<'_>, method: &str) -> bool {
    let list = node.field("arguments");
    match method {
        "require" | "require_relative" if list.first().is("string") => {
            let prefix = if method == "require" { "" } else { "./" };
            let module = format!("{prefix}{}", list.first().first().text());
            l.import_everything(list.first(), &module);
            true
        }
        "include" | "extend" | "prepend" if !l.context.in_function && l.context.class.is_some() => {
            let bases = l.lower_all(list.children());
            l.edit(l.context.class, |class| class.bases.extend(bases));
            true
        }
        _ => {
            definitions::generated_members(l, node, method);
            false
        }
    }
}

fn argument(l: &mut Lowerer<'_>, node: Node<'_>) -> Argument {
    if !node.is("pair") {
        return l.argument(node.absent(), node);
    }
    let (key, value) = (node.field("key"), node.field("value"));
    if !value.exists() {
        let value = l.name(key);
        let (name, value) = (Some(l.name_of(key)), l.or_unknown(key, value));
        return Argument { name, value };
    }
    if key.kind().ends_with("symbol") {
        return l.argument(key, value);
    }
    let entry = ExpressionKind::Map(vec![(l.value(key), l.value(value))]);
    Argument {
        name: None,
        value: l.push(node, entry),
    }
}

fn case(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let subject = l.lower(node.field("value"));
    let mut results = Vec::new();
    for branch in node.children().filter(|part| part.role() != "value") {
        branch
            .fields("pattern")
            .for_each(|label| l.case(subject, label));
        let body = if branch.is("when") {
            branch.field("body")
        } else {
            branch
        };
        results.extend(l.lower(body));
    }
    l.either_of(l.position(node.start()), results)
}
