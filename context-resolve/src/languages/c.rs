//! C and C++.

use context_core::internal::facts::{DefinitionKind, Import, ScopeId};
use context_core::internal::{Symbol, path};

use super::{
    Calls, Extensions, Globals, ImplicitReceiver, Imports, MapIteration, MemberAccess, Members,
    ModuleBlocks, Names, OutsideMembers, Overloads, Privacy, Rebinding, Semantics, StaticMembers,
    Subtyping, Types, Unimported, UnknownName, Variables, shared,
};
use crate::conventions::ConventionFile;
use crate::modules::declared_names::{function_name, is_indented, names_by_line, words};
use crate::namespaces::nearest;
use crate::overloads::has_same_parameters;
use crate::value::{Value, Values};
use crate::{File, Resolver};

static CONVENTIONS: ConventionFile = ConventionFile::new(include_str!("../../conventions/c.toml"));

pub(super) static C: Semantics = Semantics {
    imports: Imports {
        locate: Some(|modules, from, module| modules.locate_include(from, module)),
        module: imported_module,
        item: shared::module_member,
        files: shared::located_files,
        export: shared::top_level_name,
        package_member: None,
        declared_module: None,
        binds_implicitly: None,
        project_namespaces: None,
        declared_names: |text| names_by_line(text, declared_on_line),
        declaring_suffix: None,
        prefers_text_search: true,
        unimported: Unimported::None,
        spell_the_file: true,
        folder_is_module: false,
        default_exports: false,
        common_js: false,
        includes_files: true,
        wildcards_are_scoped: false,
        merge_with_definitions: false,
        hide_globals: false,
    },
    names: Names {
        global,
        in_namespace,
        super_value: shared::base_class,
        lambda_receiver: None,
        unknown: UnknownName::NamespaceOrField,
        globals: Globals::Exported,
        variables: Variables::ApartFromTypes,
        rebinding: Rebinding::KeepsType,
        implicit_receiver: ImplicitReceiver::InTypeAndAddedMethods,
        module_blocks: ModuleBlocks::Absent,
        hoists_variables: false,
        sees_outer_namespaces: true,
        constants_nest: false,
        has_unseen_receivers: false,
        destructures: false,
    },
    types: Types {
        is_same,
        other_parts: |_, _| Vec::new(),
        variable_as_type: None,
        subtyping: Subtyping::Inheritance,
        map_iteration: MapIteration::Pairs,
        final_markers: &["final "],
        header_calls_base: false,
        is_dynamic: false,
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
        outside: OutsideMembers::Declared,
        access: MemberAccess::ByDeclaration,
        statics: StaticMembers::Shared,
        privacy: Privacy::Unchecked,
        extensions: Extensions::Absent,
        string_index: false,
        object_literals: false,
        bean_properties: false,
        generates_accessors: false,
    },
    calls: Calls {
        overloads: Overloads::InFamilyOnly,
        defaults_in_prototypes: true,
        read_fields: false,
        declare_callbacks: true,
        overrides_inherit_types: false,
        overrides_inherit_results: true,
        bare_super: false,
    },
    conventions: &CONVENTIONS,
};

pub(super) static CPP: Semantics = Semantics {
    types: Types {
        calls_construct: true,
        ..C.types
    },
    calls: Calls {
        overloads: Overloads::ByParameters,
        ..C.calls
    },
    ..C
};

/// An import is a `using` or an `#include`.
fn imported_module(resolver: &Resolver<'_>, file: &File, import: &Import) -> Values {
    let is_using = import.module.contains("::") || import.module.starts_with("namespace ");
    if is_using || path::extension(&import.module).is_empty() {
        shared::namespace_module(resolver, file, import)
    } else {
        shared::located_module(resolver, file, import)
    }
}

/// A C or C++ name from another file. The build is unknown, so linkage decides.
fn global(resolver: &Resolver<'_>, file: &File, scope: ScopeId, name: &str) -> Values {
    let mut scopes = file.facts.scopes_from(scope);
    // The body of `void a::B::c()` sees the names of `a`.
    let owner = scopes.find_map(|id| {
        file.facts[id]
            .definition
            .filter(|id| file.facts[*id].owner.is_some())
    });
    shared::through_namespaces(resolver, file, scope, name).or_else(|| {
        let owners = owner.map(|id| resolver.owners(&file.symbol(id)));
        owners.unwrap_or_default().then(|owner| match owner {
            Value::Instance(instance) => {
                let namespace = resolver.namespace_of(&instance.class);
                resolver
                    .in_namespace(file, &namespace, name)
                    .into_iter()
                    .collect()
            }
            _ => Values::default(),
        })
    })
}

/// What a C file can link to or include: the nearest body, and the nearest declaration.
fn in_namespace(resolver: &Resolver<'_>, from: &File, namespace: &str, name: &str) -> Vec<Symbol> {
    let mut found = shared::all_in_namespace(resolver, from, namespace, name);
    found.retain(|symbol| {
        let is_header = path::extension(&symbol.path).starts_with(['h', 'i']);
        let definition = symbol.definition();
        let is_shared = definition.is_exported
            && !definition.kind.is_type()
            && definition.kind != DefinitionKind::Macro;
        is_header || is_shared
    });
    let (declarations, bodies): (Vec<_>, Vec<_>) =
        (found.into_iter()).partition(|symbol| symbol.definition().is_declaration);
    let mut linked = nearest(&from.path, bodies);
    let has_type = linked
        .iter()
        .any(|symbol| symbol.definition().kind.is_type());
    if !has_type {
        linked.extend(nearest(&from.path, declarations));
    }
    linked
}

fn is_same(resolver: &Resolver<'_>, a: &Symbol, b: &Symbol) -> bool {
    let has_declaration = a.definition().is_declaration || b.definition().is_declaration;
    if !(has_declaration || a.path == b.path) || !has_same_parameters(a, b) {
        return false;
    }
    match (resolver.declaring_type(a), resolver.declaring_type(b)) {
        (Some(first), Some(second)) => first == second,
        (None, None) => {
            let is_shared = a.definition().is_exported && b.definition().is_exported;
            (a.path == b.path || is_shared) && resolver.full_name(a) == resolver.full_name(b)
        }
        _ => false,
    }
}

fn declared_on_line<'t>(line: &'t str, names: &mut Vec<&'t str>) {
    let code = line.trim();
    let head = code.split('{').next().unwrap_or(code);
    let mut all = words(code);
    let (first, second) = (all.next().unwrap_or_default(), all.next());
    match first {
        "define" | "using" => names.extend(second),
        "class" | "struct" | "union" | "enum" | "template" | "typedef"
            if !head.ends_with([';', ',']) && !head.contains(['(', '=']) =>
        {
            names.extend(words(code).next_back().filter(|_| first == "typedef"));
            names.extend(words(head.split(" : ").next().unwrap_or(head)).skip(1));
        }
        _ if first == "typedef" || code.starts_with('}') && code.ends_with(';') => {
            names.extend(words(code).next_back());
        }
        _ if is_indented(line) || code.starts_with('#') => {}
        _ => names.extend(function_name(code).or_else(|| {
            let head = code.split(['=', '[', ';']).next()?;
            words(head).next_back()
        })),
    }
}
