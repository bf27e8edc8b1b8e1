//! Python.

use std::sync::Arc;

use context_core::internal::facts::{Import, Imported};
use context_core::internal::{Language, Symbol, path};

use super::{
    Calls, Extensions, Globals, ImplicitReceiver, Imports, MapIteration, MemberAccess, Members,
    ModuleBlocks, Names, OutsideMembers, Overloads, Privacy, Rebinding, Semantics, StaticMembers,
    Subtyping, Types, Unimported, UnknownName, Variables, shared,
};
use crate::conventions::ConventionFile;
use crate::modules::Location;
use crate::modules::declared_names::{names_by_line, words};
use crate::value::{TypeParameter, Value, Values};
use crate::{File, Resolver};

static CONVENTIONS: ConventionFile =
    ConventionFile::new(include_str!("../../conventions/python.toml"));

pub(super) static PYTHON: Semantics = Semantics {
    imports: Imports {
        locate: Some(|modules, from, module| modules.locate_python(from, module)),
        module: shared::located_module,
        item: imported_item,
        files: imported_files,
        export,
        package_member: Some(package_member),
        declared_module: None,
        binds_implicitly: None,
        project_namespaces: None,
        declared_names: |text| names_by_line(text, declared_on_line),
        declaring_suffix: None,
        prefers_text_search: false,
        unimported: Unimported::None,
        spell_the_file: true,
        folder_is_module: false,
        default_exports: false,
        common_js: false,
        includes_files: false,
        wildcards_are_scoped: true,
        merge_with_definitions: true,
        hide_globals: true,
    },
    names: Names {
        global: |_, _, _, _| Values::default(),
        in_namespace: shared::nearest_in_namespace,
        super_value: shared::base_class,
        lambda_receiver: None,
        unknown: UnknownName::External,
        globals: Globals::ThroughWildcards,
        variables: Variables::HideEverything,
        rebinding: Rebinding::Retypes,
        implicit_receiver: ImplicitReceiver::InClassBody,
        module_blocks: ModuleBlocks::Absent,
        hoists_variables: true,
        sees_outer_namespaces: false,
        constants_nest: false,
        has_unseen_receivers: false,
        destructures: false,
    },
    types: Types {
        is_same: shared::is_redeclaration,
        other_parts: |_, _| Vec::new(),
        variable_as_type: Some(variable_as_type),
        subtyping: Subtyping::Inheritance,
        map_iteration: MapIteration::Keys,
        final_markers: &[],
        header_calls_base: false,
        is_dynamic: true,
        are_values: true,
        qualifier_is_type: false,
        new_takes_value: false,
        calls_construct: true,
        parameters_from_bases: true,
        unions_are_uncertain: true,
        index_zero_unwraps: false,
    },
    members: Members {
        elsewhere: shared::in_other_parts,
        outside: OutsideMembers::Fallback,
        access: MemberAccess::Uniform,
        statics: StaticMembers::Shared,
        privacy: Privacy::Unchecked,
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

fn export(resolver: &Resolver<'_>, file: &File, name: &str) -> Values {
    shared::top_level_name(resolver, file, name).or_else(|| submodule(resolver, file, name))
}

fn imported_item(
    resolver: &Resolver<'_>,
    _: &File,
    _: &Import,
    modules: &Values,
    name: &str,
) -> Values {
    modules.then(|module| {
        resolver.member(module, name).or_else(|| match module {
            Value::Module(file) => submodule(resolver, file, name),
            _ => Values::default(),
        })
    })
}

/// A module of the package whose `__init__.py` a file is.
fn submodule(resolver: &Resolver<'_>, file: &File, name: &str) -> Values {
    if path::stem(&file.path) != "__init__" {
        return Values::default();
    }
    package_member(resolver, path::parent(&file.path), name)
}

fn package_member(resolver: &Resolver<'_>, folder: &str, name: &str) -> Values {
    let location = resolver.modules.python_module(folder, name);
    location.map_or_else(Values::default, |at| {
        resolver.module_at(Language::Python, at)
    })
}

/// `from a import b` depends on the module `a.b` if there is one, and otherwise on `a`.
fn imported_files(resolver: &Resolver<'_>, file: &File, index: usize) -> Vec<Arc<str>> {
    let import = &file.facts.imports[index];
    if let Imported::Name(item) = import.imported {
        let dot = if import.module.ends_with('.') {
            ""
        } else {
            "."
        };
        let module = format!("{}{dot}{}", import.module, &file.facts[item]);
        if let Location::File(path) = resolver
            .modules
            .locate(Language::Python, &file.path, &module)
        {
            return vec![path];
        }
    }
    shared::located_files(resolver, file, index)
}

/// A variable used as a type: `A = list[B]`, or `T = TypeVar("T", bound=B)`.
fn variable_as_type(resolver: &Resolver<'_>, symbol: &Symbol) -> Values {
    let file = resolver.file_of(symbol);
    let Some(value) = symbol.definition().value else {
        return Values::default();
    };
    match file.as_call(value) {
        Some((callee, arguments)) if file.facts.last_name(callee) == Some("TypeVar") => {
            let bound = arguments.iter().find(|argument| {
                argument
                    .name
                    .is_some_and(|name| &file.facts[name] == "bound")
            });
            let parameter = TypeParameter {
                position: symbol.definition().position,
                bound: bound.map(|argument| argument.value),
                file: file.clone(),
            };
            Value::Parameter(parameter).into()
        }
        _ => resolver.instances(&file, value),
    }
}

fn declared_on_line<'t>(line: &'t str, names: &mut Vec<&'t str>) {
    names.extend(
        line.strip_prefix("class ")
            .and_then(|rest| words(rest).next()),
    );
}
