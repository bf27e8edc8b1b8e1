//! Ruby.

use context_core::internal::Symbol;
use context_core::internal::facts::ScopeId;

use super::{
    Calls, Extensions, Globals, ImplicitReceiver, Imports, MapIteration, MemberAccess, Members,
    ModuleBlocks, Names, OutsideMembers, Overloads, Privacy, Rebinding, Semantics, StaticMembers,
    Subtyping, Types, Unimported, UnknownName, Variables, shared,
};
use crate::conventions::ConventionFile;
use crate::modules::declared_names::{is_indented, names_by_line, words};
use crate::value::{Identity, Value, Values};
use crate::{File, Resolver};

static CONVENTIONS: ConventionFile =
    ConventionFile::new(include_str!("../../conventions/ruby.toml"));

pub(super) static RUBY: Semantics = Semantics {
    imports: Imports {
        locate: Some(|modules, from, module| modules.locate_ruby(from, module)),
        module: shared::located_module,
        item: shared::module_member,
        files: shared::located_files,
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
        in_namespace: shared::all_in_namespace,
        super_value: shared::base_class,
        lambda_receiver: None,
        unknown: UnknownName::ExternalIfCapitalized,
        globals: Globals::Exported,
        variables: Variables::ApartFromTypes,
        rebinding: Rebinding::Retypes,
        implicit_receiver: ImplicitReceiver::InTypeAndAddedMethods,
        module_blocks: ModuleBlocks::Mixin,
        hoists_variables: false,
        sees_outer_namespaces: false,
        constants_nest: true,
        has_unseen_receivers: true,
        destructures: false,
    },
    types: Types {
        is_same,
        other_parts: shared::namesakes_in_namespace,
        variable_as_type: None,
        subtyping: Subtyping::Inheritance,
        map_iteration: MapIteration::Pairs,
        final_markers: &[],
        header_calls_base: false,
        is_dynamic: true,
        are_values: true,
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
        access: MemberAccess::AlwaysCalls,
        statics: StaticMembers::Separate,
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
        read_fields: true,
        declare_callbacks: false,
        overrides_inherit_types: false,
        overrides_inherit_results: false,
        bare_super: true,
    },
    conventions: &CONVENTIONS,
};

fn global(resolver: &Resolver<'_>, file: &File, scope: ScopeId, name: &str) -> Values {
    resolver
        .example_value(file, scope, name)
        .or_else(|| root_or_inherited(resolver, file, scope, name))
}

fn root_or_inherited(resolver: &Resolver<'_>, file: &File, scope: ScopeId, name: &str) -> Values {
    if name.is_empty() {
        return Value::Namespace(file.clone(), "".into()).into();
    }
    let found: Values = resolver.in_namespace(file, "", name).into_iter().collect();
    found.or_else(|| {
        let this = resolver.this(file, scope).then(|this| match this {
            Value::Definition(class, _) => Value::instance(class.clone(), Identity::This).into(),
            other => other.clone().into(),
        });
        let inherited = this.then(|this| resolver.member(this, name));
        // A folder is a module even if no file declares it, as `Admin` in `class Admin::User`.
        let is_constant = name.starts_with(char::is_uppercase);
        inherited.or_else(|| {
            if is_constant {
                Value::Namespace(file.clone(), name.into()).into()
            } else {
                Values::default()
            }
        })
    })
}

/// A class may be reopened, and a method redefined, in any file.
fn is_same(resolver: &Resolver<'_>, a: &Symbol, b: &Symbol) -> bool {
    let (first, second) = (a.definition(), b.definition());
    first.is_static == second.is_static
        && first.kind.is_callable() == second.kind.is_callable()
        && resolver.full_name(a) == resolver.full_name(b)
}

fn declared_on_line<'t>(line: &'t str, names: &mut Vec<&'t str>) {
    let (first, rest) = line.trim_start().split_once(' ').unwrap_or_default();
    match first {
        "class" | "module" => {
            let name = rest.split(['<', ';', '#']).next();
            names.extend(name.and_then(|name| words(name).next_back()));
        }
        "def" if !is_indented(line) => names.extend(rest.split(['(', ' ', ';']).next()),
        _ if first.starts_with(char::is_uppercase) && rest.trim_start().starts_with("= ") => {
            names.push(first);
        }
        _ => {}
    }
}
