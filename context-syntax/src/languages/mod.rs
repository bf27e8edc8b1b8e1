//! One module a language. Each has a table, a function that matches on the kind of a node.

#[cfg(any(feature = "c", feature = "cpp"))]
mod c;
#[cfg(feature = "csharp")]
mod csharp;
#[cfg(feature = "go")]
mod go;
#[cfg(feature = "java")]
mod java;
#[cfg(feature = "kotlin")]
mod kotlin;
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
#[cfg(feature = "vue")]
mod vue;

use context_core::internal::{Key, Language};

use crate::lower::Lowerer;

/// Parses and lowers a whole file. Gives `None` if interrupted.
pub type FrontEnd = fn(&mut Lowerer<'_>) -> Option<()>;

/// The front end of a language whose feature is enabled.
pub fn front_end(language: Language) -> Option<FrontEnd> {
    match language {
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
        #[cfg(feature = "php")]
        Language::Php => Some(|l| l.file(tree_sitter_php::LANGUAGE_PHP, php::lower)),
        #[cfg(feature = "python")]
        Language::Python => Some(python::file),
        #[cfg(feature = "ruby")]
        Language::Ruby => Some(ruby::file),
        #[cfg(feature = "rust")]
        Language::Rust => Some(|l| l.file(tree_sitter_rust::LANGUAGE, rust::lower)),
        #[cfg(feature = "typescript")]
        Language::Tsx => Some(|l| l.file(tree_sitter_typescript::LANGUAGE_TSX, script::lower)),
        #[cfg(feature = "typescript")]
        Language::TypeScript => {
            Some(|l| l.file(tree_sitter_typescript::LANGUAGE_TYPESCRIPT, script::lower))
        }
        #[cfg(feature = "vue")]
        Language::Vue => Some(vue::file),
        // With every feature on, a language that has no front end does not compile.
        #[cfg(not(feature = "all-languages"))]
        #[allow(unreachable_patterns, reason = "the features may be named one by one")]
        _ => None,
    }
}

/// A name without the mark that may be written before it.
pub fn without_sigil(language: Language, text: &str) -> &str {
    match language {
        Language::Php => text.trim_start_matches('$'),
        Language::Ruby => text.trim_start_matches(['@', ':']),
        Language::CSharp => text.trim_start_matches('@'),
        Language::Rust => text.trim_start_matches("r#"),
        Language::C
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
    Key::of(&Vec::from_iter(grammars.iter().map(identity)))
}
