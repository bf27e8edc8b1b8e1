//! The other names under which a symbol travels.

use context_core::internal::facts::{ExpressionKind, Imported, NameId};
use context_core::internal::{is_word_character, path};
use serde::{Deserialize, Serialize};

use super::target::Target;
use crate::languages::HasLanguage;
use crate::{File, Resolver};

/// The new names that files offer a symbol under.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Renamings {
    pub names: Vec<String>,
    /// What a file that uses one of them must hold.
    pub words: Vec<String>,
}

impl Resolver<'_> {
    pub(super) fn renamings_in(&self, file: &File, target: &Target, known: &[String]) -> Renamings {
        let mut found = Renamings::default();
        if target.is_member() {
            return found;
        }
        let facts = &file.facts;
        let mut offered = Vec::new();
        for (index, import) in facts.imports.iter().enumerate() {
            let is_offered = import.is_exported || path::stem(&file.path) == "__init__";
            let is_renamed =
                matches!(import.imported, Imported::Name(name) if Some(name) != import.local);
            if is_offered && is_renamed && self.match_import(file, index, target, known).is_some() {
                offered.extend(import.local);
            }
        }
        for export in &facts.exports {
            let is_renamed = file
                .own_name(export.value)
                .is_some_and(|name| name != export.name);
            let name = facts.last_name(export.value).unwrap_or_default();
            let is_candidate =
                known.iter().any(|own| own == name) && (is_renamed || name == "default");
            if is_candidate && self.match_target(file, export.value, target).is_some() {
                offered.push(export.name);
            }
        }
        for name in offered.into_iter().map(|name| &facts[name]) {
            // A default export is imported under any name, but the import spells the file's.
            found.words.push(match name {
                "default" => module_word(&file.path),
                _ => name.to_owned(),
            });
            if !known.iter().any(|own| own == name) {
                found.names.push(name.to_owned());
            }
        }
        found
    }
}

/// The longest word that an import of a file must spell.
fn module_word(file: &str) -> String {
    let stem = match path::stem(file) {
        "index" => path::name(path::parent(file)),
        stem => stem,
    };
    let words = stem.split(|character| !is_word_character(character));
    words
        .max_by_key(|word| word.len())
        .unwrap_or(stem)
        .to_owned()
}

/// The `b` of `const { a: b } = c`, for each known `a`.
pub(super) fn destructured_aliases(file: &File, known: &[NameId]) -> Vec<NameId> {
    if !file.semantics().names.destructures {
        return Vec::new();
    }
    let facts = &file.facts;
    let bindings = facts
        .bindings
        .iter()
        .map(|own| (own.name, own.position, own.value));
    let variables = facts
        .definitions
        .iter()
        .map(|own| (own.name, own.position, own.value));
    bindings
        .chain(variables)
        .filter(|(_, position, value)| {
            value.map(|value| &facts[value]).is_some_and(|value| {
                matches!(value.kind, ExpressionKind::Member { name, .. } if known.contains(&name))
                    && value.position < *position
            })
        })
        .map(|(name, ..)| name)
        .collect()
}
