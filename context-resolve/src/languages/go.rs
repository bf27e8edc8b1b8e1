//! Go.

use context_core::internal::facts::{DefinitionKind, Import, ScopeId};
use context_core::internal::{Language, Symbol, path};

use super::{
    Calls, Extensions, Globals, ImplicitReceiver, Imports, MapIteration, MemberAccess, Members,
    ModuleBlocks, Names, OutsideMembers, Overloads, Privacy, Rebinding, Semantics, StaticMembers,
    Subtyping, Types, Unimported, UnknownName, Variables, shared,
};
use crate::conventions::ConventionFile;
use crate::modules::declared_names::{is_indented, names_by_line, words};
use crate::value::Values;
use crate::{File, Resolver};

static CONVENTIONS: ConventionFile = ConventionFile::new(include_str!("../../conventions/go.toml"));

pub(super) static GO: Semantics = Semantics {
    imports: Imports {
        locate: Some(|modules, from, module| modules.locate_go(from, module)),
        module: shared::located_module,
        item: shared::module_member,
        files: shared::defining_files,
        export: shared::top_level_name,
        package_member: Some(package_member),
        declared_module: None,
        binds_implicitly: Some(is_package_name),
        project_namespaces: None,
        declared_names,
        declaring_suffix: None,
        prefers_text_search: false,
        unimported: Unimported::All,
        spell_the_file: false,
        folder_is_module: true,
        default_exports: false,
        common_js: false,
        includes_files: false,
        wildcards_are_scoped: true,
        merge_with_definitions: false,
        hide_globals: false,
    },
    names: Names {
        global,
        in_namespace: shared::nearest_in_namespace,
        super_value: shared::base_class,
        lambda_receiver: None,
        unknown: UnknownName::External,
        globals: Globals::ThroughWildcards,
        variables: Variables::ApartFromTypes,
        rebinding: Rebinding::Shadows,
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
        subtyping: Subtyping::ImplicitInterfaces,
        map_iteration: MapIteration::Values,
        final_markers: &[],
        header_calls_base: false,
        is_dynamic: false,
        are_values: false,
        qualifier_is_type: true,
        new_takes_value: false,
        calls_construct: false,
        parameters_from_bases: false,
        unions_are_uncertain: false,
        index_zero_unwraps: true,
    },
    members: Members {
        elsewhere: members_elsewhere,
        outside: OutsideMembers::Fallback,
        access: MemberAccess::ByDeclaration,
        statics: StaticMembers::Shared,
        privacy: Privacy::Folder,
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
        overrides_inherit_types: false,
        overrides_inherit_results: true,
        bare_super: false,
    },
    conventions: &CONVENTIONS,
};

fn package_member(resolver: &Resolver<'_>, folder: &str, name: &str) -> Values {
    let paths = resolver.modules.declaring(Language::Go, Some(folder), name);
    let files = paths.iter().filter_map(|path| resolver.file(path));
    (files.map(|file| declared_in_package(&file, name))).collect()
}

/// A folder may hold a package and its external tests, which do not see each other's names.
fn global(resolver: &Resolver<'_>, file: &File, _: ScopeId, name: &str) -> Values {
    let package = resolver.modules.go_package_of(&file.path);
    let found = package_member(resolver, path::parent(&file.path), name);
    found.filtered(|value| {
        let symbol = value.symbol();
        symbol.is_some_and(|symbol| resolver.modules.go_package_of(&symbol.path) == package)
    })
}

/// A definition of a Go package, whether or not the file's `package` line opens a scope.
fn declared_in_package(file: &File, name: &str) -> Values {
    let is_top_level = |symbol: &Symbol| {
        let definition = symbol.definition();
        let parent = definition.parent.map(|id| file.facts[id].kind);
        definition.owner.is_none()
            && definition.kind != DefinitionKind::Namespace
            && parent.is_none_or(|kind| kind == DefinitionKind::Namespace)
    };
    file.definitions_named(name).filter(is_top_level).collect()
}

/// Whether a Go import with no alias goes by this name.
fn is_package_name(resolver: &Resolver<'_>, file: &File, import: &Import, name: &str) -> bool {
    resolver
        .modules
        .go_import_names(&file.path, &import.module)
        .iter()
        .any(|own| own == name)
}

/// A type's methods may be in any file of its package.
fn members_elsewhere(resolver: &Resolver<'_>, class: &Symbol, name: &str) -> Values {
    let folder = path::parent(&class.path);
    let paths = resolver.modules.declaring(Language::Go, Some(folder), name);
    resolver.added_in(&resolver.files(&paths), class, name)
}

/// Versions of one declaration in the files for different platforms.
fn is_same(_: &Resolver<'_>, a: &Symbol, b: &Symbol) -> bool {
    path::parent(&a.path) == path::parent(&b.path)
        && a.path != b.path
        && !["init", "main"].contains(&a.name())
        && a.qualified_name() == b.qualified_name()
}

fn declared_names(text: &str) -> Vec<&str> {
    let mut is_in_group = false;
    names_by_line(text, |line, names| {
        declared_on_line(line, &mut is_in_group, names)
    })
}

fn declared_on_line<'t>(line: &'t str, is_in_group: &mut bool, names: &mut Vec<&'t str>) {
    let leading_names = |text: &'t str| {
        let before_value = text.split('=').next().unwrap_or(text);
        before_value
            .split(',')
            .filter_map(|part| words(part).next())
    };
    if is_indented(line) {
        if *is_in_group && !line.starts_with("\t\t") {
            names.extend(leading_names(line));
        }
        return;
    }
    let (keyword, rest) = line.split_once(' ').unwrap_or((line, ""));
    *is_in_group = keyword != "func" && keyword != "import" && rest.starts_with('(');
    match (keyword, rest.strip_prefix('(')) {
        ("func", Some(method)) => {
            names.extend(
                method
                    .split_once(')')
                    .and_then(|(_, rest)| words(rest).next()),
            );
        }
        ("func", None) => names.extend(words(rest).next()),
        ("type" | "var" | "const", _) => names.extend(leading_names(rest)),
        _ => {}
    }
}
