//! Java and Kotlin.

use context_core::internal::Symbol;
use context_core::internal::facts::{ExpressionId, ScopeId};

use super::{
    Calls, Extensions, Globals, ImplicitReceiver, Imports, MapIteration, MemberAccess, Members,
    ModuleBlocks, Names, OutsideMembers, Overloads, Privacy, Rebinding, Semantics, StaticMembers,
    Subtyping, Types, Unimported, UnknownName, Variables, shared,
};
use crate::calls::Call;
use crate::conventions::ConventionFile;
use crate::modules::declared_names::{
    after_keywords, function_name, is_indented, names_by_line, words,
};
use crate::overloads::has_same_parameters;
use crate::{File, Resolver};

static CONVENTIONS: ConventionFile =
    ConventionFile::new(include_str!("../../conventions/jvm.toml"));

pub(super) static JAVA: Semantics = Semantics {
    imports: Imports {
        locate: None,
        module: shared::namespace_module,
        item: shared::module_member,
        files: shared::defining_files,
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
        global: shared::through_namespaces,
        in_namespace: shared::nearest_in_namespace,
        super_value: shared::base_class,
        lambda_receiver: None,
        unknown: UnknownName::NamespaceOrField,
        globals: Globals::ThroughWildcards,
        variables: Variables::ApartFromTypesAndMethods,
        rebinding: Rebinding::KeepsType,
        implicit_receiver: ImplicitReceiver::InTypeAndAddedMethods,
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
        map_iteration: MapIteration::Pairs,
        final_markers: &["final "],
        header_calls_base: false,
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
        extensions: Extensions::Absent,
        string_index: false,
        object_literals: false,
        bean_properties: true,
        generates_accessors: false,
    },
    calls: Calls {
        overloads: Overloads::ByParameters,
        defaults_in_prototypes: false,
        read_fields: true,
        declare_callbacks: true,
        overrides_inherit_types: false,
        overrides_inherit_results: true,
        bare_super: false,
    },
    conventions: &CONVENTIONS,
};

pub(super) static KOTLIN: Semantics = Semantics {
    names: Names {
        lambda_receiver: Some(lambda_receiver),
        variables: Variables::ApartFromTypes,
        has_unseen_receivers: true,
        ..JAVA.names
    },
    types: Types {
        final_markers: &[],
        header_calls_base: true,
        calls_construct: true,
        ..JAVA.types
    },
    members: Members {
        extensions: Extensions::TopLevel,
        generates_accessors: true,
        ..JAVA.members
    },
    calls: Calls {
        read_fields: false,
        ..JAVA.calls
    },
    ..JAVA
};

/// What `this` is inside Kotlin's `a.apply { }`, `a.run { }` and `with(a) { }`.
fn lambda_receiver(file: &File, scope: ScopeId) -> Option<ExpressionId> {
    let call = Call::at(file, file.parent(file.function_literal(scope)?)?)?;
    match call.name() {
        "apply" | "run" => call.object(),
        "with" => Some(call.arguments.first()?.value),
        _ => None,
    }
}

/// Kotlin's versions of one declaration for several platforms.
fn is_same(resolver: &Resolver<'_>, a: &Symbol, b: &Symbol) -> bool {
    let is_actual = |symbol: &Symbol| symbol.definition().signature.contains("actual ");
    (is_actual(a) || is_actual(b))
        && a.qualified_name() == b.qualified_name()
        && resolver.namespace_of(a) == resolver.namespace_of(b)
        && has_same_parameters(a, b)
}

fn declared_on_line<'t>(line: &'t str, names: &mut Vec<&'t str>) {
    let types = [
        "class",
        "interface",
        "enum",
        "record",
        "object",
        "typealias",
    ];
    names.extend(after_keywords(line, &types));
    if is_indented(line) {
        return;
    }
    if line.contains("fun ") {
        names.extend(function_name(line));
    } else if line.contains("val ") || line.contains("var ") {
        let head = line.split([':', '=']).next().unwrap_or(line);
        let head = head.split(" by ").next().unwrap_or(head);
        names.extend(words(head).next_back());
    }
}
