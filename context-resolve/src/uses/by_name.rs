//! Matches names in the light languages, where nothing can be proven.

use context_core::Confidence;
use context_core::internal::facts::{DefinitionKind, ExpressionId, ExpressionKind};
use context_core::internal::{Symbol, path};

use super::target::Target;
use super::unresolved::inferred_if;
use crate::body::{dedup_by_confidence, is_inside};
use crate::guess::{is_distinctive, is_named_after_name};
use crate::{File, Resolver, family};

/// How many of the names in one definition are looked up.
const MAX_NAMES: usize = 40;

impl Resolver<'_> {
    /// How likely a name is to mean the target, by its spelling and what stands before it.
    pub(super) fn match_by_name(
        &self,
        file: &File,
        id: ExpressionId,
        target: &Target,
    ) -> Confidence {
        let (symbol, namesakes) = (&target.symbol, target.namesakes(self));
        let kind = symbol.definition().kind;
        let is_type = kind.is_type() || kind == DefinitionKind::Module;
        let is_the_only_one = namesakes.is_empty()
            && (is_distinctive(symbol) || is_type && symbol.name().starts_with(char::is_uppercase));
        let suggests = |candidate: &Symbol| match file.facts[id].kind {
            ExpressionKind::Member { object, .. } => file
                .literal(object)
                .is_some_and(|receiver| is_qualified_by(candidate, receiver)),
            // A field's name alone may as well be a local variable's.
            _ => candidate.path == file.path && (is_type || kind.is_callable()),
        };
        inferred_if(is_the_only_one || suggests(symbol) && !namesakes.iter().any(suggests))
    }

    /// The definitions of some kinds that the names inside a symbol suggest.
    pub(crate) fn named_by(
        &self,
        symbol: &Symbol,
        names: &[ExpressionId],
        is_wanted: fn(DefinitionKind) -> bool,
    ) -> Vec<(Symbol, Confidence)> {
        let (file, names) = (self.file_of(symbol), &names[..names.len().min(MAX_NAMES)]);
        let words = Vec::from_iter(names.iter().filter_map(|id| file.facts.last_name(*id)));
        // One search finds them all.
        self.mentions(&words);
        let mut found = Vec::new();
        for (id, word) in names.iter().zip(words) {
            let candidates = self.defined_in(&self.may_define(word, Some(family(symbol))), word);
            let mut candidates = (candidates.into_iter())
                .filter(|other| is_wanted(other.definition().kind) && !is_inside(other, symbol))
                .take(MAX_NAMES);
            let suggested = candidates.find(|other| {
                self.match_by_name(&file, *id, &Target::new(self, other)) == Confidence::Inferred
            });
            found.extend(suggested.map(|other| (other, Confidence::Inferred)));
        }
        dedup_by_confidence(found)
    }
}

/// Whether a receiver is named after a symbol's owner or, if it has none, its file.
fn is_qualified_by(symbol: &Symbol, receiver: &str) -> bool {
    let owner = symbol.facts.name_path(symbol.id).into_iter().rev().nth(1);
    // A file's own table or module, such as Lua's `M`, has a name that says nothing.
    let owner = owner.filter(|owner| owner.len() > 1);
    is_named_after_name(receiver, owner.unwrap_or(path::stem(&symbol.path)))
}
