//! What differs between languages: one [`Semantics`] value each, beside the code that only it uses.
//!
//! The rest of the resolver asks for a behaviour, and never for a language by name.

mod c;
mod csharp;
mod go;
mod jvm;
mod light;
mod php;
mod python;
mod ruby;
mod rust;
mod semantics;
mod shared;
mod typescript;

use context_core::internal::{Language, Symbol};

pub(crate) use semantics::*;

use crate::File;
use crate::conventions::Conventions;

/// A language, or something that is written in one.
pub(crate) trait HasLanguage {
    fn language(&self) -> Language;

    fn semantics(&self) -> &'static Semantics {
        match self.language() {
            Language::C => &c::C,
            Language::Cpp => &c::CPP,
            Language::CSharp => &csharp::CSHARP,
            Language::Go => &go::GO,
            Language::Java => &jvm::JAVA,
            Language::JavaScript => &typescript::JAVASCRIPT,
            Language::Kotlin => &jvm::KOTLIN,
            Language::Light(_) => &light::LIGHT,
            Language::Php => &php::PHP,
            Language::Notebook | Language::Python => &python::PYTHON,
            Language::Ruby => &ruby::RUBY,
            Language::Rust => &rust::RUST,
            Language::Astro | Language::Svelte | Language::Tsx | Language::TypeScript => {
                &typescript::TYPESCRIPT
            }
            Language::Vue => &typescript::VUE,
        }
    }

    fn conventions(&self) -> &'static Conventions {
        self.semantics().conventions.get()
    }
}

impl HasLanguage for Language {
    fn language(&self) -> Language {
        *self
    }
}

impl HasLanguage for File {
    fn language(&self) -> Language {
        self.facts.language
    }
}

impl HasLanguage for Symbol {
    fn language(&self) -> Language {
        self.facts.language
    }
}
