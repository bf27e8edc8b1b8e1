//! Rust.

use context_core::internal::facts::{DefinitionKind, Import, ScopeId};
use context_core::internal::{Language, Symbol, path};

use super::{
    Calls, Extensions, Globals, ImplicitReceiver, Imports, MapIteration, MemberAccess, Members,
    ModuleBlocks, Names, OutsideMembers, Overloads, Privacy, Rebinding, Semantics, StaticMembers,
    Subtyping, Types, Unimported, UnknownName, Variables, shared,
};
use crate::conventions::ConventionFile;
use crate::modules::declared_names::{after_keywords, names_by_line, words};
use crate::names::defined_in;
use crate::value::{ExternalKind, Value, Values};
use crate::{File, Resolver};

static CONVENTIONS: ConventionFile =
    ConventionFile::new(include_str!("../../conventions/rust.toml"));

pub(super) static RUST: Semantics = Semantics {
    imports: Imports {
        locate: None,
        module: imported_module,
        item: imported_item,
        files: shared::defining_files,
        export: shared::top_level_name,
        package_member: None,
        declared_module: Some(module_file),
        binds_implicitly: None,
        project_namespaces: None,
        declared_names: |text| names_by_line(text, declared_on_line),
        declaring_suffix: None,
        prefers_text_search: false,
        unimported: Unimported::None,
        spell_the_file: false,
        folder_is_module: false,
        default_exports: false,
        common_js: false,
        includes_files: false,
        wildcards_are_scoped: true,
        merge_with_definitions: true,
        hide_globals: false,
    },
    names: Names {
        global,
        in_namespace: shared::nearest_in_namespace,
        super_value: parent_module,
        lambda_receiver: None,
        unknown: UnknownName::External,
        globals: Globals::ThroughWildcards,
        variables: Variables::ApartFromTypes,
        rebinding: Rebinding::Shadows,
        implicit_receiver: ImplicitReceiver::Never,
        module_blocks: ModuleBlocks::ClosedScope,
        hoists_variables: false,
        sees_outer_namespaces: false,
        constants_nest: false,
        has_unseen_receivers: false,
        destructures: false,
    },
    types: Types {
        is_same,
        other_parts,
        variable_as_type: None,
        subtyping: Subtyping::DeclaredInterfaces,
        map_iteration: MapIteration::Pairs,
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
        outside: OutsideMembers::Merged,
        access: MemberAccess::ByCallSyntax,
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
        overrides_inherit_types: false,
        overrides_inherit_results: true,
        bare_super: false,
    },
    conventions: &CONVENTIONS,
};

/// The module that the path of a `use` names.
fn imported_module(resolver: &Resolver<'_>, file: &File, import: &Import) -> Values {
    let mut parts = import.module.split("::").filter(|part| !part.is_empty());
    let Some(first) = parts.next() else {
        return Values::default();
    };
    let start = first_segment(resolver, file, import.scope, first);
    parts.fold(resolver.load(&start), |modules, part| {
        resolver.load(&modules.then(|module| next_segment(resolver, module, part)))
    })
}

fn imported_item(
    resolver: &Resolver<'_>,
    file: &File,
    import: &Import,
    of: &Values,
    name: &str,
) -> Values {
    match name {
        _ if import.module.is_empty() => first_segment(resolver, file, import.scope, name),
        "self" => of.clone(),
        _ => of.then(|module| resolver.member(module, name)),
    }
}

fn first_segment(resolver: &Resolver<'_>, file: &File, scope: ScopeId, name: &str) -> Values {
    let is_path = |value: &Value| {
        let symbol = value.symbol();
        symbol.is_none_or(|symbol| !symbol.definition().kind.is_callable())
    };
    // Wildcards come last, since their own paths start here too.
    let scopes = file.facts.scopes_from(scope);
    (scopes.map(|scope| defined_in(file, scope, name)))
        .collect::<Values>()
        .filtered(is_path)
        .or_else(|| path_root(resolver, file, scope, name))
        .or_else(|| match name {
            "std" | "core" | "alloc" => Values::default(),
            _ => resolver.lookup(file, scope, name).filtered(is_path),
        })
        .or_else(|| Value::external(Some(name), "", ExternalKind::Item).into())
}

fn next_segment(resolver: &Resolver<'_>, module: &Value, name: &str) -> Values {
    match (module, name) {
        (Value::Module(file), "super") => parent_module(resolver, file, ScopeId::FILE),
        (Value::Definition(inline, _), "super") => {
            module_around(&resolver.file_of(inline), inline.definition().scope)
        }
        _ => resolver.member(module, name),
    }
}

fn path_root(resolver: &Resolver<'_>, file: &File, scope: ScopeId, name: &str) -> Values {
    let root = match name {
        "self" => return module_around(file, scope),
        "super" => return parent_module(resolver, file, scope),
        "crate" | "$crate" => Some(resolver.modules.rust_root(&file.path)),
        _ => resolver.modules.rust_library(&file.path, name),
    };
    let module = root
        .and_then(|root| resolver.file(&root))
        .map(Value::Module);
    module.map(Values::from).unwrap_or_default()
}

/// A crate, or a macro, which is in scope without an import.
fn global(resolver: &Resolver<'_>, file: &File, scope: ScopeId, name: &str) -> Values {
    path_root(resolver, file, scope, name).or_else(|| {
        let is_macro = |symbol: &Symbol| symbol.definition().kind == DefinitionKind::Macro;
        let with_macros = resolver
            .modules
            .declaring(Language::Rust, None, "macro_rules");
        let mut paths = resolver.modules.declaring(Language::Rust, None, name);
        paths.retain(|path| with_macros.contains(path));
        let nearest = (paths.iter()).max_by_key(|other| path::shared_depth(&file.path, other));
        let holder = nearest.and_then(|path| resolver.file(path));
        (holder.iter())
            .flat_map(|holder| holder.definitions_named(name).filter(is_macro))
            .collect()
    })
}

fn parent_module(resolver: &Resolver<'_>, file: &File, scope: ScopeId) -> Values {
    module_around(file, scope).then(|module| match module {
        Value::Definition(inline, _) => module_around(file, inline.definition().scope),
        _ => {
            let parent = resolver.modules.rust_parent(&file.path);
            let module = parent
                .and_then(|path| resolver.file(&path))
                .map(Value::Module);
            module.map(Values::from).unwrap_or_default()
        }
    })
}

/// The file behind `mod a;`.
fn module_file(resolver: &Resolver<'_>, module: &Symbol) -> Values {
    let inline_path = module.facts.name_path(module.id).join("/");
    let path = resolver.modules.rust_child(&module.path, &inline_path);
    let module = path
        .and_then(|path| resolver.file(&path))
        .map(Value::Module);
    module.map(Values::from).unwrap_or_default()
}

fn module_around(file: &File, scope: ScopeId) -> Values {
    let mut holders = (file.facts.scopes_from(scope)).filter_map(|id| file.facts[id].definition);
    match holders.find(|id| file.facts[*id].kind == DefinitionKind::Module) {
        Some(inline) => Value::definition(file.symbol(inline)).into(),
        None => Value::Module(file.clone()).into(),
    }
}

/// A type's `impl` blocks.
fn other_parts(resolver: &Resolver<'_>, class: &Symbol) -> Vec<Symbol> {
    let mut paths = resolver
        .modules
        .declaring(Language::Rust, None, class.name());
    if !paths.contains(&class.path) {
        paths.push(class.path.clone());
    }
    let files = resolver.files(&paths);
    let named = (files.iter()).flat_map(|file| file.definitions_named(class.name()));
    named
        .filter(|block| block.definition().kind == DefinitionKind::Extension)
        .filter(|block| {
            let extended = resolver.extended(block);
            (extended.values())
                .any(|own| matches!(own, Value::Instance(own) if own.class == *class))
        })
        .collect()
}

fn members_elsewhere(resolver: &Resolver<'_>, class: &Symbol, name: &str) -> Values {
    let with_name = resolver.modules.declaring(Language::Rust, None, name);
    let mut paths = resolver
        .modules
        .declaring(Language::Rust, None, class.name());
    paths.retain(|path| with_name.contains(path));
    resolver.added_in(&resolver.files(&paths), class, name)
}

/// Versions of one item under different `cfg` attributes.
fn is_same(_: &Resolver<'_>, a: &Symbol, b: &Symbol) -> bool {
    shared::are_siblings(a, b) && a.definition().kind == b.definition().kind
}

fn declared_on_line<'t>(line: &'t str, names: &mut Vec<&'t str>) {
    let code = line.trim_start();
    if code.starts_with("impl") || code.starts_with("for ") && code.contains('<') {
        names.extend(words(code));
    } else if let Some(rest) = code.strip_prefix("macro_rules! ") {
        names.extend(words(rest).next());
        names.push("macro_rules");
    } else {
        names.extend(after_keywords(code, &["fn", "const"]));
    }
}
