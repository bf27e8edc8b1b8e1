//! Finds the uses of a symbol.

mod aliases;
mod by_name;
mod kind;
mod matching;
mod other_lines;
mod strings;
mod target;
mod template_code;
mod templates;
mod unresolved;

use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::facts::{ExpressionId, Imported, Position};
use context_core::internal::{Key, Language, Symbol};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::{File, Resolver, family};
use kind::kind_of;
pub use other_lines::{Doubt, Namesake, OtherLine};
use target::Target;

/// How many times a symbol may be renamed on its way to a use. Each costs a text search.
const MAX_RENAMINGS: usize = 3;

/// One place that names a symbol.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Use {
    /// The file.
    pub path: Arc<str>,
    /// Where the name stands.
    pub position: Position,
    /// What is done with the symbol.
    pub kind: UseKind,
    /// How sure it is that the name means the symbol.
    pub confidence: Confidence,
}

/// What a [`Use`] does with its symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum UseKind {
    /// Calls or instantiates it.
    Call,
    /// Reads, writes or passes it.
    Value,
    /// Names it as a type.
    Type,
    /// Replaces it with a test double, or checks what the double saw.
    Double,
    /// Imports or exports it, or takes it out of an object.
    Import,
}

impl Resolver<'_> {
    /// The uses of a symbol in some files, and in any others that know it by another name. Sorted
    /// by path and position. [`other_lines`](Self::other_lines) says why any other line is left out.
    pub fn uses(&self, target: &Symbol, files: &[Arc<str>]) -> Vec<Use> {
        let target = Target::new(self, target);
        let mut names = target.names();
        let mut paths = files.to_vec();
        paths.push(target.symbol.path.clone());
        let mut words = target.other_words();
        let mut uses = Vec::new();
        let mut searched = HashSet::default();
        for _ in 0..=MAX_RENAMINGS {
            words.retain(|word| searched.insert(word.clone()));
            paths.extend(self.files_mentioning(&words));
            paths.retain(|path| {
                let language = self.codebase.snapshot().language(path);
                language.map(Language::family) == Some(family(&target.symbol))
            });
            paths.sort_unstable();
            paths.dedup();
            let mut renamings = aliases::Renamings::default();
            let question = Key::of(&("uses", target.identity(), &names)).short();
            let find = |path: &Arc<str>| {
                let file = self.file(path)?;
                Some((
                    self.uses_in(&file, &target, &names),
                    self.renamings_in(&file, &target, &names),
                ))
            };
            for (path, (own, renamed)) in self.kept(&paths, question, |_| true, find) {
                uses.extend(own.into_iter().map(|(position, kind, confidence)| Use {
                    path: path.clone(),
                    position,
                    kind,
                    confidence,
                }));
                renamings.names.extend(renamed.names);
                renamings.words.extend(renamed.words);
            }
            names.extend(renamings.names);
            words = renamings.words;
            paths.clear();
        }
        uses.sort_by(|a, b| {
            (&a.path, a.position, b.confidence, a.kind).cmp(&(
                &b.path,
                b.position,
                a.confidence,
                b.kind,
            ))
        });
        uses.dedup_by(|a, b| a.path == b.path && a.position == b.position);
        uses
    }

    fn files_mentioning(&self, words: &[String]) -> Vec<Arc<str>> {
        if words.is_empty() {
            return Vec::new();
        }
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        self.mentions(&words)
            .into_iter()
            .map(|one| one.path)
            .collect()
    }

    fn uses_in(
        &self,
        file: &File,
        target: &Target,
        names: &[String],
    ) -> Vec<(Position, UseKind, Confidence)> {
        let mut uses = Vec::new();
        let mut record = |position, kind, confidence| uses.push((position, kind, confidence));
        let mut local_names: Vec<_> = names.iter().filter_map(|name| file.name_id(name)).collect();
        for (index, import) in file.facts.imports.iter().enumerate() {
            if let Some(confidence) = self.match_import(file, index, target, names) {
                local_names.extend(import.local);
                if import.imported != Imported::Module {
                    record(import.position, UseKind::Import, confidence);
                }
            }
        }
        local_names.extend(aliases::destructured_aliases(file, &local_names));
        local_names.sort_unstable();
        local_names.dedup();
        for position in self.uses_by_string(file, target) {
            record(position, UseKind::Value, Confidence::Inferred);
        }
        let named = local_names
            .iter()
            .flat_map(|name| file.expressions_named(*name));
        for id in named.copied().chain(target.unnamed_calls(file)) {
            let position = file.facts[id].position;
            if !is_a_definition(file, id, target)
                && let Some(confidence) = self.match_target(file, id, target)
            {
                record(position, kind_of(file, id, &target.symbol), confidence);
            }
        }
        uses
    }
}

/// Facts also hold an expression at some definitions: `self.a = b`, `export default function a`.
fn is_a_definition(file: &File, id: ExpressionId, target: &Target) -> bool {
    file.path == target.symbol.path
        && file.facts[id].position == target.symbol.definition().position
}
