//! Object literals that implement an interface by standing where it is expected.

use context_core::internal::Symbol;
use context_core::internal::facts::{ExpressionId, ExpressionKind};

use super::calls::Call;
use super::overloads::parameters;
use super::value::{Value, Values};
use super::{File, Resolver};
use crate::languages::HasLanguage;

impl Resolver<'_> {
    /// The members of interfaces that a function fills, as an entry of a typed object literal.
    pub(super) fn implemented_members(&self, function: &Symbol) -> Vec<Symbol> {
        let (file, name) = (self.file_of(function), function.name());
        if !file.semantics().members.object_literals || self.declaring_type(function).is_some() {
            return Vec::new();
        }
        let mut members = Vec::new();
        for &id in file.maps_with_key(name) {
            let ExpressionKind::Map(entries) = &file.facts[id].kind else {
                continue;
            };
            let is_function = |value| {
                self.meaning(&file, value)
                    .symbols()
                    .any(|(own, _)| own == *function)
            };
            if (entries.iter())
                .any(|(key, value)| file.literal(*key) == Some(name) && is_function(*value))
            {
                let declared = self
                    .expected_type(&file, id)
                    .then(|own| self.member(own, name));
                members.extend(declared.symbols().map(|(member, _)| member));
            }
        }
        members.retain(|member| member != function);
        members
    }

    /// The type that the place of an expression declares for it.
    pub(super) fn expected_type(&self, file: &File, id: ExpressionId) -> Values {
        self.guard.run(|| match file.parent(id) {
            Some(parent) => self.expected_by(file, parent, id),
            None => {
                let written = written_for(file, id);
                written.map_or_else(Values::default, |written| self.instances(file, written))
            }
        })
    }

    fn expected_by(&self, file: &File, parent: ExpressionId, id: ExpressionId) -> Values {
        match &file.facts[parent].kind {
            ExpressionKind::Map(entries) => {
                let key = entries.iter().find(|(_, value)| *value == id);
                let Some(name) = key.and_then(|(key, _)| file.literal(*key)) else {
                    return Values::default();
                };
                self.load(
                    &self
                        .expected_type(file, parent)
                        .then(|own| self.member(own, name)),
                )
            }
            _ => Call::at(file, parent).map_or_else(Values::default, |call| {
                (self.evaluate(file, call.callee))
                    .then(|callee| self.parameter_for(&call, callee, id))
            }),
        }
    }

    fn parameter_for(&self, call: &Call<'_>, callee: &Value, argument: ExpressionId) -> Values {
        let function = match callee.symbol() {
            Some(class) if class.definition().kind.is_type() => {
                self.member_named(&class, "constructor").pop()
            }
            function => function,
        };
        function.map_or_else(Values::default, |function| {
            let mut all = parameters(&function).iter().enumerate();
            let filled =
                all.find(|(index, _)| call.argument_for(&function, *index) == Some(argument));
            filled.map_or_else(Values::default, |(_, id)| {
                self.binding_value(&self.file_of(&function), *id)
            })
        })
    }
}

/// The type of the variable that holds a value, of the function that returns it, or of its cast.
fn written_for(file: &File, value: ExpressionId) -> Option<ExpressionId> {
    let facts = &file.facts;
    let scope = &facts[facts[value].scope];
    let returning = scope.definition.filter(|_| scope.returns.contains(&value));
    let holding = || {
        facts
            .definitions
            .iter()
            .find(|own| own.value == Some(value))
    };
    let binding = || facts.bindings.iter().find(|own| own.value == Some(value));
    let cast = || {
        facts.expressions.iter().find_map(|own| match own.kind {
            ExpressionKind::Cast { value: inner, to } if inner == value => Some(to),
            _ => None,
        })
    };
    (returning.and_then(|id| facts[id].declared_type))
        .or_else(|| holding()?.declared_type)
        .or_else(|| binding()?.declared_type)
        .or_else(cast)
}
