//! One module a language. Each has a table, a function that matches on the kind of a node.

#[cfg(any(feature = "c", feature = "cpp"))]
mod c;
#[cfg(any(feature = "astro", feature = "svelte", feature = "vue"))]
mod components;
#[cfg(feature = "csharp")]
mod csharp;
#[cfg(feature = "go")]
mod go;
#[cfg(feature = "java")]
mod java;
#[cfg(feature = "kotlin")]
mod kotlin;
mod light;
#[cfg(feature = "php")]
mod php;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "ruby")]
mod ruby;
#[cfg(feature = "rust")]
mod rust;
#[cfg(any(feature = "javascript", feature = "typescript"))]
mod script;

use context_core::internal::{Key, Language, LightLanguage};

use crate::lower::Lowerer;
#[cfg(feature = "php")]
pub use php::blade::file as blade;

/// Parses and lowers a whole file. Gives `None` if interrupted.
pub type FrontEnd = fn(&mut Lowerer<'_>) -> Option<()>;

/// The front end of a language whose feature is enabled.
pub fn front_end(language: Language) -> Option<FrontEnd> {
    match language {
        #[cfg(feature = "astro")]
        Language::Astro => Some(components::astro),
        #[cfg(feature = "c")]
        Language::C => Some(c::file),
        #[cfg(feature = "cpp")]
        Language::Cpp => Some(c::cpp_file),
        #[cfg(feature = "csharp")]
        Language::CSharp => Some(|l| l.file(tree_sitter_c_sharp::LANGUAGE, csharp::lower)),
        #[cfg(feature = "go")]
        Language::Go => Some(|l| l.file(tree_sitter_go::LANGUAGE, go::lower)),
        #[cfg(feature = "java")]
        Language::Java => Some(|l| l.file(tree_sitter_java::LANGUAGE, java::lower)),
        #[cfg(feature = "javascript")]
        Language::JavaScript => Some(|l| l.file(tree_sitter_javascript::LANGUAGE, script::lower)),
        #[cfg(feature = "kotlin")]
        Language::Kotlin => Some(|l| l.file(tree_sitter_kotlin_ng::LANGUAGE, kotlin::lower)),
        Language::Light(language) => light::table(language).map(|_| light::file as FrontEnd),
        #[cfg(feature = "python")]
        Language::Notebook => Some(python::notebook::file),
        #[cfg(feature = "php")]
        Language::Php => Some(|l| l.file(tree_sitter_php::LANGUAGE_PHP, php::lower)),
        #[cfg(feature = "python")]
        Language::Python => Some(python::file),
        #[cfg(feature = "ruby")]
        Language::Ruby => Some(ruby::file),
        #[cfg(feature = "rust")]
        Language::Rust => Some(|l| l.file(tree_sitter_rust::LANGUAGE, rust::lower)),
        #[cfg(feature = "svelte")]
        Language::Svelte => Some(components::svelte),
        #[cfg(feature = "typescript")]
        Language::Tsx => Some(|l| l.file(tree_sitter_typescript::LANGUAGE_TSX, script::lower)),
        #[cfg(feature = "typescript")]
        Language::TypeScript => {
            Some(|l| l.file(tree_sitter_typescript::LANGUAGE_TYPESCRIPT, script::lower))
        }
        #[cfg(feature = "vue")]
        Language::Vue => Some(components::vue),
        // With every feature on, a language that has no front end does not compile.
        #[cfg(not(feature = "all-languages"))]
        #[allow(unreachable_patterns, reason = "the features may be named one by one")]
        _ => None,
    }
}

const SVELTE_RUNES: [&str; 7] = [
    "$bindable",
    "$derived",
    "$effect",
    "$host",
    "$inspect",
    "$props",
    "$state",
];

/// The kinds of node outside which the variables that are declared in them are not visible.
pub fn block_kinds(language: Language) -> &'static [&'static str] {
    match language.family() {
        Language::C => &["compound_statement", "for_statement", "for_range_loop"],
        Language::CSharp => &[
            "block",
            "for_statement",
            "foreach_statement",
            "catch_clause",
        ],
        Language::Go => &[
            "block",
            "if_statement",
            "for_statement",
            "expression_switch_statement",
            "type_switch_statement",
            "expression_case",
            "type_case",
            "communication_case",
            "default_case",
        ],
        Language::Java => &[
            "block",
            "for_statement",
            "enhanced_for_statement",
            "catch_clause",
            "catch_block",
        ],
        Language::Rust => &[
            "block",
            "match_arm",
            "if_expression",
            "while_expression",
            "for_expression",
        ],
        Language::TypeScript => &[
            "statement_block",
            "for_statement",
            "for_in_statement",
            "catch_clause",
            "switch_body",
        ],
        _ => &[],
    }
}

/// A name without the mark that may be written before it.
pub fn without_sigil(language: Language, text: &str) -> &str {
    match language {
        Language::Php => text.trim_start_matches('$'),
        Language::Ruby => text.trim_start_matches(['@', ':']),
        Language::CSharp => text.trim_start_matches('@'),
        Language::Rust => text.trim_start_matches("r#"),
        // `$cart` reads the store `cart`.
        Language::Svelte if !SVELTE_RUNES.contains(&text) && text.len() > 1 => {
            text.trim_start_matches(['$', '#'])
        }
        Language::Astro
        | Language::Light(_)
        | Language::Notebook
        | Language::Svelte
        | Language::C
        | Language::Cpp
        | Language::Go
        | Language::Java
        | Language::JavaScript
        | Language::Kotlin
        | Language::Python
        | Language::Tsx
        | Language::TypeScript
        | Language::Vue => text.trim_start_matches('#'),
    }
}

/// Tells the grammars of this build from any other's, since a host's lock file picks their versions.
///
/// Older grammars state no version, so the sizes of their tables count too.
pub fn grammar_identity() -> Key {
    let grammars: &[tree_sitter::Language] = &[
        #[cfg(feature = "c")]
        tree_sitter_c::LANGUAGE.into(),
        #[cfg(feature = "cpp")]
        tree_sitter_cpp::LANGUAGE.into(),
        #[cfg(feature = "csharp")]
        tree_sitter_c_sharp::LANGUAGE.into(),
        #[cfg(feature = "go")]
        tree_sitter_go::LANGUAGE.into(),
        #[cfg(feature = "java")]
        tree_sitter_java::LANGUAGE.into(),
        #[cfg(feature = "javascript")]
        tree_sitter_javascript::LANGUAGE.into(),
        #[cfg(feature = "kotlin")]
        tree_sitter_kotlin_ng::LANGUAGE.into(),
        #[cfg(feature = "php")]
        tree_sitter_php::LANGUAGE_PHP.into(),
        #[cfg(feature = "python")]
        tree_sitter_python::LANGUAGE.into(),
        #[cfg(feature = "ruby")]
        tree_sitter_ruby::LANGUAGE.into(),
        #[cfg(feature = "rust")]
        tree_sitter_rust::LANGUAGE.into(),
        #[cfg(feature = "typescript")]
        tree_sitter_typescript::LANGUAGE_TSX.into(),
        #[cfg(feature = "typescript")]
        tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    ];
    let identity = |grammar: &tree_sitter::Language| {
        let version = grammar.metadata();
        (
            version.map(|it| (it.major_version, it.minor_version, it.patch_version)),
            grammar.abi_version(),
            grammar.node_kind_count(),
            grammar.field_count(),
            grammar.parse_state_count(),
        )
    };
    let light = LightLanguage::ALL
        .iter()
        .filter_map(|language| light::table(*language));
    let light = light.map(|table| identity(&(table.grammar)()));
    Key::of(&Vec::from_iter(grammars.iter().map(identity).chain(light)))
}
