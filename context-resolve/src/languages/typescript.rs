//! TypeScript, JavaScript and Vue.

use context_core::internal::facts::{DefinitionKind, Import, Imported, ScopeId};
use context_core::internal::{Language, Symbol, path};

use super::{
    Calls, Extensions, Globals, HasLanguage, ImplicitReceiver, Imports, MapIteration, MemberAccess,
    Members, ModuleBlocks, Names, OutsideMembers, Overloads, Privacy, Rebinding, Semantics,
    StaticMembers, Subtyping, Types, Unimported, UnknownName, Variables, shared,
};
use crate::conventions::ConventionFile;
use crate::modules::declared_names::{after_keywords, names_by_line};
use crate::names::defined_in;
use crate::value::{Value, Values};
use crate::{File, Resolver};

static CONVENTIONS: ConventionFile =
    ConventionFile::new(include_str!("../../conventions/typescript.toml"));

pub(super) static TYPESCRIPT: Semantics = Semantics {
    imports: Imports {
        locate: Some(|modules, from, module| modules.locate_javascript(from, module)),
        module: shared::located_module,
        item: shared::module_member,
        files: shared::located_files,
        export,
        package_member: None,
        declared_module: None,
        binds_implicitly: None,
        project_namespaces: None,
        declared_names: |text| names_by_line(text, declared_on_line),
        declaring_suffix: Some(".d.ts"),
        prefers_text_search: false,
        unimported: Unimported::None,
        spell_the_file: true,
        folder_is_module: false,
        default_exports: true,
        common_js: false,
        includes_files: false,
        wildcards_are_scoped: false,
        merge_with_definitions: false,
        hide_globals: true,
    },
    names: Names {
        global,
        in_namespace: shared::nearest_in_namespace,
        super_value: shared::base_class,
        lambda_receiver: None,
        unknown: UnknownName::External,
        globals: Globals::TopLevel,
        variables: Variables::HideEverything,
        rebinding: Rebinding::Retypes,
        implicit_receiver: ImplicitReceiver::Never,
        module_blocks: ModuleBlocks::Scope,
        hoists_variables: true,
        sees_outer_namespaces: false,
        constants_nest: false,
        has_unseen_receivers: false,
        destructures: true,
    },
    types: Types {
        is_same: shared::is_redeclaration,
        other_parts,
        variable_as_type: None,
        subtyping: Subtyping::Inheritance,
        map_iteration: MapIteration::Pairs,
        final_markers: &[],
        header_calls_base: false,
        is_dynamic: false,
        are_values: false,
        qualifier_is_type: false,
        new_takes_value: true,
        calls_construct: false,
        parameters_from_bases: false,
        unions_are_uncertain: false,
        index_zero_unwraps: false,
    },
    members: Members {
        elsewhere: shared::in_other_parts,
        outside: OutsideMembers::Fallback,
        access: MemberAccess::Uniform,
        statics: StaticMembers::Preferred,
        privacy: Privacy::File,
        extensions: Extensions::Absent,
        string_index: true,
        object_literals: true,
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

pub(super) static JAVASCRIPT: Semantics = Semantics {
    imports: Imports {
        common_js: true,
        ..TYPESCRIPT.imports
    },
    ..TYPESCRIPT
};

/// A template names the members of its component with no receiver.
pub(super) static VUE: Semantics = Semantics {
    names: Names {
        has_unseen_receivers: true,
        ..TYPESCRIPT.names
    },
    ..TYPESCRIPT
};

fn export(resolver: &Resolver<'_>, file: &File, name: &str) -> Values {
    let facts = &file.facts;
    let listed = |name: &str| -> Values {
        let exports = facts.exports.iter();
        (exports.filter(|export| &facts[export.name] == name))
            .map(|export| resolver.meaning(file, export.value))
            .collect()
    };
    let is_exported = |value: &Value| {
        let symbol = value.symbol();
        symbol.is_some_and(|symbol| symbol.definition().is_exported || name == "default")
    };
    listed(name)
        .with(defined_in(file, ScopeId::FILE, name).filtered(is_exported))
        .or_else(|| re_export(resolver, file, name))
        .or_else(|| match name {
            // A CommonJS module is its own default export.
            "default" if !facts.exports.is_empty() => Value::Module(file.clone()).into(),
            "default" => Values::default(),
            _ if !file.semantics().imports.common_js => Values::default(),
            _ => resolver
                .load(&listed("default"))
                .then(|all| resolver.member(all, name)),
        })
}

fn re_export(resolver: &Resolver<'_>, file: &File, name: &str) -> Values {
    let imports = || {
        let all = file.facts.imports.iter().enumerate();
        all.filter(|(_, import)| import.is_exported)
    };
    let is_named = |import: &Import| import.local.is_some_and(|own| &file.facts[own] == name);
    if let Some((index, _)) = imports().find(|(_, import)| is_named(import)) {
        return resolver.import_value(file, index);
    }
    imports()
        .filter(|(_, import)| import.imported == Imported::Everything && name != "default")
        .filter(|(_, import)| {
            resolver
                .modules
                .may_export(&file.path, &import.module, name)
        })
        .map(|(index, _)| {
            resolver
                .import_value(file, index)
                .then(|module| match module {
                    Value::Module(module) => resolver.export(module, name),
                    _ => Values::default(),
                })
        })
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

/// A name that a script neither defines nor imports, as an ambient type of a `.d.ts` file.
fn global(resolver: &Resolver<'_>, file: &File, _: ScopeId, name: &str) -> Values {
    if !name.starts_with(char::is_uppercase) {
        return Values::default();
    }
    let mut paths = resolver.modules.declaring(Language::TypeScript, None, name);
    paths.sort_by_key(|other| usize::MAX - path::shared_depth(&file.path, other));
    let declared = |other: File| -> Values {
        let all = other.definitions_named(name);
        (all.filter(is_ambient)).collect()
    };
    let mut found = paths
        .iter()
        .filter_map(|path| resolver.file(path))
        .map(declared);
    found.find(|found| !found.is_empty()).unwrap_or_default()
}

fn is_ambient(symbol: &Symbol) -> bool {
    let parent = symbol.definition().parent;
    parent.is_none_or(|parent| &symbol.facts[symbol.facts[parent].name] == "global")
}

/// Interfaces, classes and namespaces of one name in one scope are merged.
fn other_parts(resolver: &Resolver<'_>, class: &Symbol) -> Vec<Symbol> {
    let file = resolver.file_of(class);
    (file.definitions_named(class.name()))
        .filter(|other| {
            let definition = other.definition();
            definition.scope == class.definition().scope
                && (definition.kind.is_type() || definition.kind == DefinitionKind::Module)
        })
        .collect()
}

fn declared_on_line<'t>(line: &'t str, names: &mut Vec<&'t str>) {
    names.extend(after_keywords(
        line,
        &["interface", "type", "class", "enum"],
    ));
}
