//! What a definition calls, and the types that it works with.

use context_core::Confidence;
use context_core::internal::Symbol;
use context_core::internal::facts::{DefinitionKind, ExpressionId, ExpressionKind};
use foldhash::HashMap;

use super::value::{Value, Values};
use super::{File, Resolver};
use crate::languages::HasLanguage;

impl Resolver<'_> {
    /// The project's own functions that a definition calls, in call order, once each.
    pub fn calls(&self, symbol: &Symbol) -> Vec<(Symbol, Confidence)> {
        let file = self.file_of(symbol);
        if file.facts.language.is_light() {
            let mut called = self.expressions_in(&file, symbol);
            called.retain(|id| file.arguments_of(*id).is_some());
            return self.named_by(symbol, &called, DefinitionKind::is_callable);
        }
        let mut found = Vec::new();
        for id in self.expressions_in(&file, symbol) {
            let is_called = file.arguments_of(id).is_some() || file.semantics().names_are_calls();
            if !is_called || file.own_name(id).is_none() {
                continue;
            }
            for (callee, confidence) in self.referents_in(&file, id) {
                if callee.definition().kind.is_callable() && !is_inside(&callee, symbol) {
                    found.push((callee, confidence));
                }
            }
        }
        dedup_by_confidence(found)
    }

    /// The project's own types that a definition names, those of its signature first.
    pub fn relevant_types(&self, symbol: &Symbol) -> Vec<(Symbol, Confidence)> {
        let file = self.file_of(symbol);
        let mut ids = self.expressions_in(&file, symbol);
        ids.retain(|id| file.facts.last_name(*id).is_some());
        ids.sort_by_key(|id| file.facts[*id].position);
        if file.facts.language.is_light() {
            ids.retain(|id| {
                file.facts
                    .last_name(*id)
                    .is_some_and(|name| name.starts_with(char::is_uppercase))
            });
            return self.named_by(symbol, &ids, DefinitionKind::is_type);
        }
        let mut found = Vec::new();
        for id in ids {
            let is_plain = matches!(file.facts[id].kind, ExpressionKind::Name(_));
            let name = file.facts.last_name(id).unwrap_or_default();
            if !is_plain && !name.starts_with(char::is_uppercase) {
                continue;
            }
            for (class, confidence) in self.type_meaning(&file, id).symbols() {
                if class.definition().kind.is_type() && !is_inside(&class, symbol) {
                    found.push((class, confidence));
                }
            }
        }
        // A parameter with no written type may still have a known one.
        for parameter in super::overloads::parameters(symbol) {
            for (class, confidence) in classes(&self.binding_value(&file, *parameter)) {
                found.push((class, confidence));
            }
        }
        let holder = self.declaring_type(symbol);
        found.retain(|(class, _)| Some(class) != holder.as_ref());
        dedup_by_confidence(found)
    }

    /// The expressions on a definition's lines. For a type, not those inside its methods.
    fn expressions_in(&self, file: &File, symbol: &Symbol) -> Vec<ExpressionId> {
        let definition = symbol.definition();
        let is_in_method = |id: ExpressionId| {
            let holder = file.facts.enclosing(file.facts[id].position.line);
            holder.is_some_and(|holder| file.facts[holder].kind == DefinitionKind::Method)
        };
        let all = file
            .facts
            .expressions_on(definition.start_line..=definition.end_line);
        all.into_iter()
            .filter(|id| !definition.kind.is_type() || !is_in_method(*id))
            .take_while(|_| !self.codebase.interrupt().should_stop())
            .collect()
    }
}

fn classes(values: &Values) -> impl Iterator<Item = (Symbol, Confidence)> {
    values.iter().filter_map(|(value, confidence)| match value {
        Value::Instance(instance) => Some((instance.class.clone(), confidence)),
        _ => None,
    })
}

pub(super) fn is_inside(inner: &Symbol, outer: &Symbol) -> bool {
    inner.path == outer.path && (inner.facts.definitions_from(inner.id)).any(|id| id == outer.id)
}

/// Each symbol once, where it first stands.
pub(super) fn dedup_by_confidence(all: Vec<(Symbol, Confidence)>) -> Vec<(Symbol, Confidence)> {
    let mut places = HashMap::default();
    let mut found: Vec<(Symbol, Confidence)> = Vec::new();
    for (symbol, confidence) in all {
        let place = *places.entry(symbol.clone()).or_insert(found.len());
        match found.get_mut(place) {
            Some((_, known)) => *known = confidence.max(*known),
            None => found.push((symbol, confidence)),
        }
    }
    found
}
