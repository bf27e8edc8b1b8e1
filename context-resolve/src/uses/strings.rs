//! Uses that spell a name as a string or symbol.

use context_core::internal::facts::{ExpressionId, ExpressionKind, Position};

use super::target::Target;
use crate::calls::Call;
use crate::languages::HasLanguage;
use crate::value::Values;
use crate::{File, Resolver};

impl Resolver<'_> {
    /// Where a method is named in a string: `[A::class, 'b']`, `before_save :b`, `a.map(&:b)`.
    pub(super) fn uses_by_string(&self, file: &File, target: &Target) -> Vec<Position> {
        let name = target.symbol.name();
        let words = &file.conventions().strings;
        let in_calls = words.are_arguments();
        let is_possible =
            (words.callable_pairs || in_calls) && target.symbol.definition().kind.is_callable();
        let Some(text) = file.name_id(name).filter(|_| is_possible) else {
            return Vec::new();
        };
        let mut positions = Vec::new();
        for (id, expression) in file.facts.each_expression() {
            let is_name = |id: ExpressionId| file.facts[id].kind == ExpressionKind::Literal(text);
            let named = match &expression.kind {
                ExpressionKind::List(pair)
                    if words.callable_pairs && pair.len() == 2 && is_name(pair[1]) =>
                {
                    Some((pair[1], self.evaluate(file, pair[0])))
                }
                _ if in_calls => Call::at(file, id).and_then(|call| {
                    let index = call.arguments.iter().position(|one| is_name(one.value))?;
                    Some((
                        call.arguments[index].value,
                        self.symbol_receivers(&call, index),
                    ))
                }),
                _ => None,
            };
            if let Some((literal, receivers)) = named {
                let members = receivers.then(|receiver| self.member(receiver, name));
                let found = self.best_match(&members, target);
                positions.extend(found.map(|_| file.facts[literal].position));
            }
        }
        positions
    }

    /// The objects on which a call invokes the method that one of its arguments names.
    fn symbol_receivers(&self, call: &Call<'_>, index: usize) -> Values {
        let (file, name) = (call.file, call.name());
        let this = || self.this(file, file.facts[call.callee].scope);
        let keyword = call.arguments[index]
            .name
            .map(|keyword| &file.facts[keyword]);
        let words = &file.conventions().strings;
        let is_hook = words.hooks.has(name) && !words.not_hooks.has(name);
        let passes_elements =
            words.element_callbacks && file.conventions().callbacks.element.has(name);
        match (call.object(), keyword) {
            (None, Some(keyword)) if words.keywords.has(keyword) => this(),
            (_, Some(_)) => Values::default(),
            (None, None) if is_hook || words.senders.has(name) => this(),
            (Some(object), None) if words.senders.has(name) => self.receivers(file, object),
            (Some(object), None) if passes_elements => {
                (self.receivers(file, object)).then(|all| self.element(file.family(), all))
            }
            _ => Values::default(),
        }
    }
}
