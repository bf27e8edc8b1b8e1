//! Declarations, whose names lie inside their declarators.

use context_core::internal::facts::{DefinitionId, DefinitionKind};

use crate::lower::{Lowered, Lowerer};
use crate::tree::Node;

/// A declarator, taken apart.
struct Declarator<'n> {
    /// A plain or qualified name.
    path: Node<'n>,
    /// The function declarator directly around the name. A pointer to a function has none.
    function: Node<'n>,
    value: Node<'n>,
}

/// Takes a declarator apart, and records the uses in the parts that say no more about the name.
fn unwrap<'n>(l: &mut Lowerer<'_>, outer: Node<'n>) -> Declarator<'n> {
    let (mut node, mut function) = (outer, outer.absent());
    while node.kind().ends_with("declarator") && !node.is("structured_binding_declarator") {
        if function.exists() && !node.is("parenthesized_declarator") {
            l.function(function, None, |l| l.visit(function.field("parameters")));
            function = outer.absent();
        }
        if node.is("function_declarator") {
            function = node;
        }
        l.visit(node.field("size"));
        let is_inner = |part: Node<'_>| {
            part.kind().ends_with("declarator") || part.kind().ends_with("identifier")
        };
        node = node
            .field("declarator")
            .or(node.find(is_inner))
            .or(node.child("operator_name"));
    }
    Declarator {
        path: node,
        function,
        value: outer.field("value"),
    }
}

/// The `c` of `a::b::c<T>`.
pub fn last_part(mut path: Node<'_>) -> Node<'_> {
    while path.field("name").exists() {
        path = path.field("name");
    }
    path
}

/// The `a::b` of `a::b::c`, and the node of its last name.
fn owner<'n>(l: &mut Lowerer<'_>, mut path: Node<'n>) -> (Lowered, Node<'n>) {
    let (mut owner, mut name) = (None, path.absent());
    while path.is("qualified_identifier") {
        owner = super::path(l, owner, path.field("scope"));
        name = last_part(path.field("scope"));
        path = path.field("name");
    }
    (owner, name)
}

pub fn declaration(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let (written, first) = (node.field("type"), node.field("declarator"));
    let is_anonymous = written.field("body").exists() && !written.field("name").exists();
    if node.is("type_definition") && is_anonymous && first.is("type_identifier") {
        return specifier(l, written, first).and(None);
    }
    let declared_type = l.lower(written);
    for outer in node.fields("declarator") {
        let declarator = unwrap(l, outer);
        if node.is("type_definition") {
            let id = l.define_with_body(
                node,
                declarator.path,
                DefinitionKind::Alias,
                written.field("body"),
            );
            l.set_type(id, declared_type);
            l.function(outer, None, |l| {
                l.visit(declarator.function.field("parameters"))
            });
        } else if declarator.function.exists() && !(l.context.in_function && node.is("declaration"))
        {
            function(l, node, &declarator, declared_type);
        } else if let Some(name) = named_by_macro(node) {
            let id = l.define(node, name, DefinitionKind::Function);
            l.function(node, id, |l| l.visit(node.field("body")));
        } else if node.is("function_definition") {
            // A macro made the header unreadable, but the body is still code.
            l.function(node, None, |l| l.visit(node.field("body")));
        } else {
            variable(l, node, &declarator, declared_type);
        }
    }
    for part in node.children() {
        if matches!(
            part.kind(),
            "ERROR" | "bitfield_clause" | "attribute_specifier"
        ) {
            l.visit(part);
        }
    }
    None
}

/// The `a` of `MACRO(a) { … }`, which the grammar reads as a type and a name in parentheses.
fn named_by_macro(node: Node<'_>) -> Option<Node<'_>> {
    let (written, declarator) = (node.field("type"), node.field("declarator"));
    let is_macro = written.is("type_identifier") && !written.text().contains(char::is_lowercase);
    let has_the_form = node.is("function_definition") && declarator.is("parenthesized_declarator");
    Some(declarator.first()).filter(|name| is_macro && has_the_form && name.is("identifier"))
}

fn function(l: &mut Lowerer<'_>, node: Node<'_>, declarator: &Declarator<'_>, returned: Lowered) {
    let name = last_part(declarator.path);
    let (owner, owner_name) = owner(l, declarator.path);
    let class = l.context.class.filter(|_| l.in_type());
    let class_name = class.map_or(owner_name.text(), |class| &l.facts[l.facts[class].name]);
    let kind = match class_name {
        "" => DefinitionKind::Function,
        _ if class_name == name.text() => DefinitionKind::Constructor,
        _ => DefinitionKind::Method,
    };
    let initializers = node.child("field_initializer_list");
    let id = l.define_with_body(node, name, kind, initializers.or(node.field("body")));
    l.edit(id, |definition| {
        definition.owner = owner;
        definition.declared_type = returned;
        definition.is_declaration = !node.field("body").exists();
    });
    storage(l, node, id);
    l.function(node, id, |l| {
        template_parameters(l, node);
        l.visit_except(declarator.function, &["declarator"]);
        l.visit(initializers);
        l.visit(node.field("body"));
    });
}

/// `static` means "of the class" in a class, and "of this file" elsewhere.
fn storage(l: &mut Lowerer<'_>, node: Node<'_>, id: Option<DefinitionId>) {
    let (is_static, in_type) = (node.has("static"), l.in_type());
    l.edit(id, |definition| {
        definition.is_static = is_static && in_type;
        definition.is_exported = !is_static || in_type;
        definition.is_declaration |= node.has("extern") && !node.field("body").exists();
    });
}

fn template_parameters(l: &mut Lowerer<'_>, node: Node<'_>) {
    if !node.parent().is("template_declaration") {
        return;
    }
    for parameter in node.parent().field("parameters").children() {
        let name = parameter.field("declarator").or(parameter.first());
        l.type_parameter(name, None);
    }
}

fn variable(
    l: &mut Lowerer<'_>,
    node: Node<'_>,
    declarator: &Declarator<'_>,
    declared_type: Lowered,
) {
    let written = declarator
        .value
        .or(node.field("default_value"))
        .or(node.field("value"));
    let value = match declared_type {
        Some(class) if written.is("argument_list") => {
            let arguments = l.positional(written);
            l.construct(class, arguments)
        }
        _ => super::initializer(l, written, declared_type),
    };
    // `A a(b);` in a function reads as a prototype, whose parameter types are the arguments.
    let arguments = declarator.function.field("parameters").children();
    arguments.for_each(|argument| l.visit(argument.field("type")));
    let name = last_part(declarator.path);
    if name.is("structured_binding_declarator") {
        for (number, part) in name.children().enumerate() {
            let item = l.item(part, value, number);
            l.bind(part, None, item);
        }
    } else if l.context.in_function {
        l.bind(name, declared_type, value);
    } else {
        let kind = match l.in_type() {
            _ if node.has("constexpr") => DefinitionKind::Constant,
            true => DefinitionKind::Field,
            false => DefinitionKind::Variable,
        };
        let (owner, _) = owner(l, declarator.path);
        let id = l.define(node, name, kind);
        storage(l, node, id);
        l.edit(id, |definition| {
            definition.owner = owner;
            definition.declared_type = declared_type;
            definition.value = value;
        });
    }
}

pub fn parameter(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let declared_type = l.lower(node.field("type"));
    let default = l.lower(node.field("default_value"));
    match unwrap(l, node.field("declarator")).path {
        name if name.exists() => l.parameter(name, declared_type, default),
        _ if node.text() == "void" => {}
        _ => {
            l.unnamed_parameter(node, declared_type, default);
        }
    }
    None
}

pub fn lambda(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    l.function(node, None, |l| {
        l.visit_children(node);
    })
}

pub fn range_loop(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let declared_type = l.lower(node.field("type"));
    let element = l.element(node.field("right"));
    let target = unwrap(l, node.field("declarator")).path;
    match target.is("structured_binding_declarator") {
        true => target.children().for_each(|part| l.bind(part, None, None)),
        false => l.bind(target, declared_type, element),
    }
    l.visit_except(node, &["type", "right", "declarator"])
}

/// `struct a`, which defines the type if it has a body. Gives the type.
pub fn specifier(l: &mut Lowerer<'_>, node: Node<'_>, path: Node<'_>) -> Lowered {
    let body = node.field("body");
    if !body.exists() {
        return l.lower(path);
    }
    if !path.exists() {
        // The members of an anonymous type belong to whatever holds it.
        return l.visit_children(body);
    }
    let is_enum = node.is("enum_specifier");
    let kind = if is_enum {
        DefinitionKind::Enum
    } else {
        DefinitionKind::Class
    };
    let is_named_after = path.start() >= node.end();
    let whole = if is_named_after { node.parent() } else { node };
    let id = l.define_with_body(whole, last_part(path), kind, body);
    let (owner, _) = owner(l, path);
    l.edit(id, |definition| definition.owner = owner);
    l.members(node, id, |l| {
        template_parameters(l, node);
        l.add_bases(id, |l| {
            l.lower_all(node.child("base_class_clause").children())
        });
        if is_enum && !node.has("class") && !node.has("struct") {
            // The cases of a plain enumeration are named without it.
            l.outside(|l| l.visit(body));
        } else {
            l.visit(body);
        }
    });
    let is_used = node.parent().field("declarator").exists() && !is_named_after;
    is_used.then(|| l.name(last_part(path)))?
}

pub fn enumerator(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let id = l.define(node, node.field("name"), DefinitionKind::Constant);
    let value = l.lower(node.field("value"));
    l.set_value(id, value);
    None
}

pub fn alias(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let id = l.define(node, node.field("name"), DefinitionKind::Alias);
    let aliased = l.lower(node.field("type"));
    l.set_type(id, aliased);
    None
}
