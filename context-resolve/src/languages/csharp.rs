//! C#.

use context_core::internal::Symbol;
use context_core::internal::facts::ScopeId;

use super::{
    Calls, Extensions, Globals, ImplicitReceiver, Imports, MapIteration, MemberAccess, Members,
    ModuleBlocks, Names, OutsideMembers, Overloads, Privacy, Rebinding, Semantics, StaticMembers,
    Subtyping, Types, Unimported, UnknownName, Variables, shared,
};
use crate::conventions::ConventionFile;
use crate::imports::dotted;
use crate::modules::declared_names::{after_keywords, function_name, names_by_line};
use crate::namespaces::nearest;
use crate::value::Values;
use crate::{File, Resolver};

static CONVENTIONS: ConventionFile =
    ConventionFile::new(include_str!("../../conventions/csharp.toml"));

pub(super) static CSHARP: Semantics = Semantics {
    imports: Imports {
        locate: None,
        module: shared::namespace_module,
        item: shared::module_member,
        files: shared::defining_files,
        export: shared::top_level_name,
        package_member: None,
        declared_module: None,
        binds_implicitly: None,
        project_namespaces: Some(|modules, from| modules.global_usings(from)),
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
        in_namespace: shared::nearest_in_namespace,
        super_value: shared::base_class,
        lambda_receiver: None,
        unknown: UnknownName::NamespaceOrField,
        globals: Globals::ThroughWildcards,
        variables: Variables::ApartFromTypes,
        rebinding: Rebinding::KeepsType,
        implicit_receiver: ImplicitReceiver::InType,
        module_blocks: ModuleBlocks::Absent,
        hoists_variables: false,
        sees_outer_namespaces: true,
        constants_nest: false,
        has_unseen_receivers: false,
        destructures: false,
    },
    types: Types {
        is_same,
        other_parts,
        variable_as_type: None,
        subtyping: Subtyping::Inheritance,
        map_iteration: MapIteration::Pairs,
        final_markers: &["sealed class"],
        header_calls_base: true,
        is_dynamic: false,
        are_values: false,
        qualifier_is_type: true,
        new_takes_value: false,
        calls_construct: false,
        parameters_from_bases: false,
        unions_are_uncertain: false,
        index_zero_unwraps: false,
    },
    members: Members {
        elsewhere: shared::in_other_parts,
        outside: OutsideMembers::Fallback,
        access: MemberAccess::ByDeclaration,
        statics: StaticMembers::Shared,
        privacy: Privacy::Unchecked,
        extensions: Extensions::InClasses,
        string_index: false,
        object_literals: false,
        bean_properties: false,
        generates_accessors: false,
    },
    calls: Calls {
        overloads: Overloads::ByParameters,
        defaults_in_prototypes: false,
        read_fields: false,
        declare_callbacks: true,
        overrides_inherit_types: false,
        overrides_inherit_results: true,
        bare_super: false,
    },
    conventions: &CONVENTIONS,
};

fn global(resolver: &Resolver<'_>, file: &File, scope: ScopeId, name: &str) -> Values {
    shared::through_namespaces(resolver, file, scope, name)
        .or_else(|| through_global_usings(resolver, file, &file.namespace(scope), name))
}

/// C# opens namespaces for a whole project, in any of its files or in the project's own.
fn through_global_usings(resolver: &Resolver<'_>, file: &File, own: &str, name: &str) -> Values {
    let candidates = resolver.top_level(file, name);
    if candidates.is_empty() {
        return Values::default();
    }
    let opened = resolver.modules.global_usings(&file.path);
    let imports = file.facts.imports.iter();
    let relative = imports.map(|import| format!(".{}", dotted(&import.module)));
    let relative: Vec<String> = relative.collect();
    let is_open = |namespace: &str| {
        opened.iter().any(|open| open == namespace)
            || relative.iter().any(|end| {
                (namespace.strip_suffix(end)).is_some_and(|outer| own.starts_with(outer))
            })
    };
    let open = (candidates.into_iter()).filter(|symbol| is_open(&resolver.namespace_of(symbol)));
    nearest(&file.path, open.collect()).into_iter().collect()
}

fn other_parts(resolver: &Resolver<'_>, class: &Symbol) -> Vec<Symbol> {
    if !class.definition().signature.contains("partial ") {
        return Vec::new();
    }
    shared::namesakes_in_namespace(resolver, class)
}

fn is_same(resolver: &Resolver<'_>, a: &Symbol, b: &Symbol) -> bool {
    a.definition().kind.is_type() && resolver.other_parts(a).contains(b)
}

/// A `global using` line gives the name `global`.
fn declared_on_line<'t>(line: &'t str, names: &mut Vec<&'t str>) {
    let code = line.trim_start();
    let types = ["class", "interface", "struct", "enum", "record"];
    names.extend(after_keywords(code, &types));
    if code.starts_with("global using ") {
        names.push("global");
    } else if code.contains("(this ") || (code.contains("static ") && code.ends_with('(')) {
        let start = code.find("(this ").unwrap_or(code.len() - 1);
        let head = code[..start].rsplit_once(')').map_or(0, |(ty, _)| ty.len());
        names.extend(function_name(&code[head..]));
    }
}
