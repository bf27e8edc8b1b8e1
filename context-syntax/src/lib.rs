//! One file's text to its [`FileFacts`], for every language that the engine resolves.
//!
//! This crate is internal to the engine: hosts reach it through `context-router`.
//!
//! A file is parsed by tree-sitter and copied into a flat `tree`. One function a language, under
//! `languages`, then matches on the kinds of its nodes and records facts through the shared
//! `lower::Lowerer`. No tree-sitter query is used, because compiling one costs a short-lived
//! process more than all of its parsing. Markdown and data files have no facts, but
//! [`documents`] gives their parts.
//!
//! ```
//! # #[cfg(feature = "python")] {
//! use context_core::internal::Interrupt;
//!
//! let text = "class Cart:\n    def total(self): ...\n";
//! let facts = context_syntax::parse("cart.py", text, &Interrupt::default()).unwrap();
//! let total = facts.enclosing(2).unwrap();
//! assert_eq!(facts.qualified_name(total), "Cart.total");
//! # }
//! ```

// A build with few languages needs only part of the shared code.
#![cfg_attr(not(feature = "all-languages"), allow(unused))]

pub mod documents;
mod languages;
mod lower;
mod may_define;
mod tree;

use context_core::internal::facts::FileFacts;
use context_core::internal::{Interrupt, Language};

pub use languages::grammar_identity;
pub use may_define::{may_define, may_define_at};

/// Whether the file's name implies a language whose imports and names are resolved, and whose
/// feature is enabled.
pub fn supports(path: &str) -> bool {
    Language::of(path).is_some_and(parses)
}

/// Whether the feature of a language of any tier is enabled.
pub fn parses(language: Language) -> bool {
    languages::front_end(language).is_some()
}

/// The facts of one file. Broken code yields the facts that it can.
///
/// Gives `None` if the language is not supported or the work was interrupted.
pub fn parse(path: &str, text: &str, interrupt: &Interrupt) -> Option<FileFacts> {
    let language = Language::of_text(path, text)?;
    let front_end = match language {
        #[cfg(feature = "php")]
        Language::Php if path.ends_with(".blade.php") => languages::blade,
        _ => languages::front_end(language)?,
    };
    // Offsets are kept in 32 bits.
    if u32::try_from(text.len()).is_err() || interrupt.should_stop() {
        return None;
    }
    let mut lowerer = lower::Lowerer::new(language, text, interrupt);
    front_end(&mut lowerer)?;
    // A nested parse that was cut short leaves no other trace.
    (!interrupt.should_stop()).then(|| lowerer.finish())
}
