//! PHP.

use std::sync::Arc;

use context_core::internal::Symbol;
use context_core::internal::facts::{Import, Imported, ScopeId};

use super::{
    Calls, Extensions, Globals, ImplicitReceiver, Imports, MapIteration, MemberAccess, Members,
    ModuleBlocks, Names, OutsideMembers, Overloads, Privacy, Rebinding, Semantics, StaticMembers,
    Subtyping, Types, Unimported, UnknownName, Variables, shared,
};
use crate::conventions::ConventionFile;
use crate::imports::dotted;
use crate::modules::declared_names::{after_keywords, names_by_line, words};
use crate::namespaces::joined;
use crate::value::{Value, Values};
use crate::{File, Resolver};

static CONVENTIONS: ConventionFile =
    ConventionFile::new(include_str!("../../conventions/php.toml"));

pub(super) static PHP: Semantics = Semantics {
    imports: Imports {
        locate: None,
        module: imported_module,
        item: shared::module_member,
        files: imported_files,
        export: shared::top_level_name,
        package_member: None,
        declared_module: None,
        binds_implicitly: None,
        project_namespaces: None,
        declared_names: |text| names_by_line(text, declared_on_line),
        declaring_suffix: None,
        prefers_text_search: false,
        unimported: Unimported::Capitalized,
        spell_the_file: false,
        folder_is_module: false,
        default_exports: false,
        common_js: false,
        includes_files: false,
        wildcards_are_scoped: false,
        merge_with_definitions: false,
        hide_globals: false,
    },
    names: Names {
        global,
        in_namespace,
        super_value: shared::base_class,
        lambda_receiver: None,
        unknown: UnknownName::Namespace,
        globals: Globals::ThroughWildcards,
        variables: Variables::HaveSigil,
        rebinding: Rebinding::Retypes,
        implicit_receiver: ImplicitReceiver::Never,
        module_blocks: ModuleBlocks::Absent,
        hoists_variables: false,
        sees_outer_namespaces: false,
        constants_nest: false,
        has_unseen_receivers: false,
        destructures: false,
    },
    types: Types {
        is_same,
        other_parts: |_, _| Vec::new(),
        variable_as_type: None,
        subtyping: Subtyping::Inheritance,
        map_iteration: MapIteration::Values,
        final_markers: &["final "],
        header_calls_base: false,
        is_dynamic: true,
        are_values: false,
        qualifier_is_type: false,
        new_takes_value: false,
        calls_construct: false,
        parameters_from_bases: false,
        unions_are_uncertain: false,
        index_zero_unwraps: false,
    },
    members: Members {
        elsewhere: shared::in_other_parts,
        outside: OutsideMembers::Fallback,
        access: MemberAccess::ByCallSyntax,
        statics: StaticMembers::Shared,
        privacy: Privacy::File,
        extensions: Extensions::Absent,
        string_index: false,
        object_literals: false,
        bean_properties: false,
        generates_accessors: false,
    },
    calls: Calls {
        overloads: Overloads::Absent,
        defaults_in_prototypes: false,
        read_fields: false,
        declare_callbacks: true,
        overrides_inherit_types: true,
        overrides_inherit_results: true,
        bare_super: false,
    },
    conventions: &CONVENTIONS,
};

fn imported_module(_: &Resolver<'_>, file: &File, import: &Import) -> Values {
    Value::Namespace(file.clone(), dotted(&import.module).into()).into()
}

fn imported_files(resolver: &Resolver<'_>, file: &File, index: usize) -> Vec<Arc<str>> {
    let import = &file.facts.imports[index];
    let item = match import.imported {
        Imported::Name(name) => &file.facts[name],
        _ => "",
    };
    let class = format!("{}.{item}", dotted(&import.module));
    Vec::from_iter(resolver.modules.autoloaded(&file.path, &class))
}

/// Only functions and constants fall back to the root namespace.
fn global(resolver: &Resolver<'_>, file: &File, scope: ScopeId, name: &str) -> Values {
    let is_class = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    if !is_class {
        return shared::through_namespaces(resolver, file, scope, name);
    }
    let own = file.namespace(scope);
    Values::from_iter(resolver.in_namespace(file, &own, name))
        .or_else(|| resolver.through_open_namespaces(file, name))
        .or_else(|| Value::Namespace(file.clone(), joined(&own, name).into()).into())
}

/// The class that Composer would load wins over any other of its name.
fn in_namespace(resolver: &Resolver<'_>, from: &File, namespace: &str, name: &str) -> Vec<Symbol> {
    let is_wanted = |symbol: &Symbol| {
        symbol.definition().kind.is_type() && resolver.namespace_of(symbol) == namespace
    };
    if let Some(path) = resolver
        .modules
        .autoloaded(&from.path, &joined(namespace, name))
        && let Some(file) = resolver.file(&path)
        && let Some(class) = file.definitions_named(name).find(is_wanted)
    {
        return vec![class];
    }
    shared::nearest_in_namespace(resolver, from, namespace, name)
}

/// A property and a method may share a name.
fn is_same(resolver: &Resolver<'_>, a: &Symbol, b: &Symbol) -> bool {
    a.definition().kind == b.definition().kind && shared::is_redeclaration(resolver, a, b)
}

fn declared_on_line<'t>(line: &'t str, names: &mut Vec<&'t str>) {
    let code = line.trim_start();
    if code.starts_with("function ") || line.starts_with("const ") {
        names.extend(words(code).nth(1));
    } else if code.starts_with(['c', 'i', 't', 'e', 'a', 'f', 'r', '<', '#']) {
        names.extend(after_keywords(
            code,
            &["class", "interface", "trait", "enum"],
        ));
    }
}
