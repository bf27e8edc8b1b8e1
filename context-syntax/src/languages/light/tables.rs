//! For each light language, the nodes that are names, that hold code and that define a name.

// A build has only the tables of its own features.
#![cfg_attr(not(feature = "light-languages"), allow(unused))]

use context_core::internal::LightLanguage;
use context_core::internal::facts::DefinitionKind::{
    self, Alias, Class, Constant, Constructor, Enum, Extension, Field, Function, Interface, Macro,
    Module, Variable,
};

use super::{Defined, Table};
use crate::tree::Node;

/// The table of a language whose feature is enabled.
pub fn table(language: LightLanguage) -> Option<Table> {
    match language {
        #[cfg(feature = "dart")]
        LightLanguage::Dart => Some(Table {
            grammar: || tree_sitter_dart_orchard::LANGUAGE.into(),
            names: &["identifier", "type_identifier", "identifier_dollar_escaped"],
            blocks: &["function_body"],
            defined: dart,
        }),
        #[cfg(feature = "elixir")]
        LightLanguage::Elixir => Some(Table {
            grammar: || tree_sitter_elixir::LANGUAGE.into(),
            names: &["identifier", "alias"],
            blocks: &[],
            defined: elixir,
        }),
        #[cfg(feature = "graphql")]
        LightLanguage::GraphQl => Some(Table {
            grammar: || tree_sitter_graphql::LANGUAGE.into(),
            names: &["name"],
            blocks: &[],
            defined: graphql,
        }),
        #[cfg(feature = "hcl")]
        LightLanguage::Hcl => Some(Table {
            grammar: || tree_sitter_hcl::LANGUAGE.into(),
            names: &["identifier"],
            blocks: &[],
            defined: hcl,
        }),
        #[cfg(feature = "lua")]
        LightLanguage::Lua => Some(Table {
            grammar: || tree_sitter_lua::LANGUAGE.into(),
            names: &["identifier"],
            blocks: &["block"],
            defined: lua,
        }),
        #[cfg(feature = "protobuf")]
        LightLanguage::Protobuf => Some(Table {
            grammar: || tree_sitter_proto::LANGUAGE.into(),
            names: &["identifier"],
            blocks: &[],
            defined: protobuf,
        }),
        #[cfg(feature = "scala")]
        LightLanguage::Scala => Some(Table {
            grammar: || tree_sitter_scala::LANGUAGE.into(),
            names: &["identifier", "type_identifier"],
            blocks: &["block", "indented_block", "case_block"],
            defined: scala,
        }),
        #[cfg(feature = "shell")]
        LightLanguage::Shell => Some(Table {
            grammar: || tree_sitter_bash::LANGUAGE.into(),
            names: &["word", "variable_name"],
            blocks: &[],
            defined: shell,
        }),
        #[cfg(feature = "sql")]
        LightLanguage::Sql => Some(Table {
            grammar: || tree_sitter_sequel::LANGUAGE.into(),
            names: &["identifier"],
            blocks: &[],
            defined: sql,
        }),
        #[cfg(feature = "swift")]
        LightLanguage::Swift => Some(Table {
            grammar: || tree_sitter_swift::LANGUAGE.into(),
            names: &["simple_identifier", "type_identifier"],
            blocks: &["statements"],
            defined: swift,
        }),
        #[cfg(feature = "zig")]
        LightLanguage::Zig => Some(Table {
            grammar: || tree_sitter_zig::LANGUAGE.into(),
            names: &["identifier"],
            blocks: &["block"],
            defined: zig,
        }),
        #[cfg(not(feature = "light-languages"))]
        #[allow(unreachable_patterns, reason = "the features may be named one by one")]
        _ => None,
    }
}

fn named(kind: DefinitionKind, name: Node<'_>) -> Option<Defined<'_>> {
    Some(Defined {
        kind,
        name,
        owner: "",
    })
}

fn dart(node: Node<'_>) -> Option<Defined<'_>> {
    let name = node.field("name").or(node.child("identifier"));
    match node.kind() {
        "class_definition"
        | "mixin_declaration"
        | "extension_type_declaration"
        | "extension_declaration" => named(Class, name),
        "enum_declaration" => named(Enum, name),
        "enum_constant" => named(Constant, name),
        "type_alias" => named(Alias, node.child("type_identifier")),
        "function_declaration" | "method_declaration" | "declaration" | "lambda_expression" => {
            let is_signature = |part: Node<'_>| part.kind().ends_with("_signature");
            let outer = node.find(is_signature);
            let signature = outer.find(is_signature).or(outer);
            let kind = match signature.kind() {
                "getter_signature" | "setter_signature" => Field,
                // One with a name of its own is called as a static method is.
                kind if kind.contains("constructor") && !signature.has(".") => Constructor,
                _ => Function,
            };
            named(kind, signature.children_of("identifier").last()?)
        }
        "initialized_identifier" | "static_final_declaration" => named(Variable, name),
        _ => None,
    }
}

fn elixir(node: Node<'_>) -> Option<Defined<'_>> {
    let head = node.child("arguments").first();
    // A guard makes the head the left side of `when`.
    let head = head.field("left").or(head);
    let name = head.field("target").or(head);
    match node.field("target").text() {
        "defmodule" => named(Module, head),
        "defprotocol" => named(Interface, head),
        "def" | "defp" | "defdelegate" | "defguard" | "defguardp" => named(Function, name),
        "defmacro" | "defmacrop" => named(Macro, name),
        _ => None,
    }
}

fn graphql(node: Node<'_>) -> Option<Defined<'_>> {
    let name = node.child("name");
    match node.kind() {
        "object_type_definition" | "input_object_type_definition" => named(Class, name),
        "object_type_extension"
        | "input_object_type_extension"
        | "interface_type_extension"
        | "enum_type_extension" => named(Extension, name),
        "interface_type_definition" => named(Interface, name),
        "enum_type_definition" => named(Enum, name),
        "union_type_definition" | "scalar_type_definition" => named(Alias, name),
        "field_definition" | "input_value_definition" => named(Field, name),
        "enum_value_definition" => named(Constant, node.child("enum_value")),
        "operation_definition" | "directive_definition" => named(Function, name),
        "fragment_definition" => named(Function, node.child("fragment_name")),
        _ => None,
    }
}

fn hcl(node: Node<'_>) -> Option<Defined<'_>> {
    let holder = node.parent().parent();
    match node.kind() {
        "block" if !holder.is("block") => {
            let labels = Vec::from_iter(node.children_of("string_lit"));
            // `resource "a" "b"` is named as `a.b`, and `module "b"` as `module.b`.
            let (owner, name) = match (node.first().text(), &labels[..]) {
                (_, [owner, name]) => (owner.text(), *name),
                ("variable", [name]) => ("var", *name),
                (keyword, _) => (keyword, *labels.last()?),
            };
            Some(Defined {
                kind: Variable,
                name,
                owner,
            })
        }
        "attribute" if holder.first().text() == "locals" => Some(Defined {
            kind: Variable,
            name: node.first(),
            owner: "local",
        }),
        _ => None,
    }
}

fn lua(node: Node<'_>) -> Option<Defined<'_>> {
    let kind_of = |value: Node<'_>| {
        if value.is("function_definition") {
            Function
        } else {
            Variable
        }
    };
    match node.kind() {
        "function_declaration" => named(Function, node.field("name")),
        "assignment_statement" => {
            let value = node.child("expression_list").first();
            let is_import = value.field("name").text() == "require";
            named(kind_of(value), node.child("variable_list").first()).filter(|_| !is_import)
        }
        "field" if kind_of(node.field("value")) == Function => named(Function, node.field("name")),
        _ => None,
    }
}

fn protobuf(node: Node<'_>) -> Option<Defined<'_>> {
    match node.kind() {
        "message" => named(Class, node.child("message_name")),
        "enum" => named(Enum, node.child("enum_name")),
        "service" => named(Interface, node.child("service_name")),
        "rpc" => named(Function, node.child("rpc_name")),
        "field" | "map_field" | "oneof_field" => named(Field, node.child("identifier")),
        "enum_field" => named(Constant, node.child("identifier")),
        _ => None,
    }
}

fn scala(node: Node<'_>) -> Option<Defined<'_>> {
    let kind = match node.kind() {
        "class_definition" | "object_definition" | "package_object" => Class,
        "trait_definition" => Interface,
        "enum_definition" => Enum,
        "simple_enum_case" | "full_enum_case" => Constant,
        "type_definition" => Alias,
        "function_definition" | "function_declaration" => Function,
        "val_definition" | "var_definition" | "val_declaration" | "var_declaration"
        | "given_definition" | "class_parameter" => Variable,
        _ => return None,
    };
    named(kind, node.field("name").or(node.field("pattern")))
}

/// A variable is as likely to be the environment's, and any assignment to it is one of many.
fn shell(node: Node<'_>) -> Option<Defined<'_>> {
    named(Function, node.field("name")).filter(|_| node.is("function_definition"))
}

fn sql(node: Node<'_>) -> Option<Defined<'_>> {
    let name = node.child("object_reference");
    match node.kind() {
        "create_table" | "create_view" | "create_materialized_view" | "create_type" => {
            named(Class, name)
        }
        "alter_table" => named(Extension, name),
        "create_function" | "create_procedure" | "create_trigger" => named(Function, name),
        "create_sequence" => named(Variable, name),
        "create_index" => named(Variable, node.field("column")),
        "column_definition" => named(Field, node.field("name")),
        _ => None,
    }
}

fn swift(node: Node<'_>) -> Option<Defined<'_>> {
    let name = node.field("name");
    match node.kind() {
        "class_declaration" => match node.field("declaration_kind").text() {
            "enum" => named(Enum, name),
            "extension" => named(Extension, name),
            _ => named(Class, name),
        },
        "protocol_declaration" => named(Interface, name),
        "typealias_declaration" | "associatedtype_declaration" => named(Alias, name),
        "function_declaration" | "protocol_function_declaration" => named(Function, name),
        "init_declaration" => named(Constructor, name),
        "property_declaration" | "protocol_property_declaration" => {
            named(Variable, name.child("simple_identifier"))
        }
        "enum_entry" => named(Constant, name),
        _ => None,
    }
}

fn zig(node: Node<'_>) -> Option<Defined<'_>> {
    match node.kind() {
        "function_declaration" => named(Function, node.field("name")),
        "container_field" => named(Field, node.field("name")),
        "variable_declaration" if node.has("const") || node.has("var") => {
            let kind = match node.last().kind() {
                "struct_declaration" | "union_declaration" | "opaque_declaration" => Class,
                "enum_declaration" | "error_set_declaration" => Enum,
                _ if node.last().text().starts_with("@import") => return None,
                _ => Variable,
            };
            named(kind, node.child("identifier"))
        }
        _ => None,
    }
}
