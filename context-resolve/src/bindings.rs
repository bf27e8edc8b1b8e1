//! Parameters and local variables: which one a use sees, and what it holds.

use context_core::internal::facts::{BindingId, ExpressionId, ExpressionKind, ScopeId};

use super::file::File;
use super::names::NameKind;
use super::value::{TypeParameter, Value, Values};
use super::{MemoKey, Resolver};
use crate::languages::{HasLanguage, Rebinding, Variables};

/// How many assignments from inner functions are read for one variable.
const MAX_ASSIGNMENTS: usize = 8;

impl Resolver<'_> {
    /// The binding in one scope that the name at an expression sees.
    pub(super) fn visible_binding(
        &self,
        file: &File,
        scope: ScopeId,
        id: ExpressionId,
        wanted: NameKind,
    ) -> Option<BindingId> {
        let (facts, usage) = (&file.facts, &file.facts[id]);
        let bindings = file.bindings_named(scope, file.own_name(id)?);
        let is_type_parameter =
            |binding: &BindingId| facts[scope].type_parameters.contains(binding);
        if bindings.is_empty() || !may_be_variable(file, id, wanted) {
            return bindings.iter().copied().find(is_type_parameter);
        }
        let before = bindings.partition_point(|other| facts[*other].position <= usage.position);
        // In `a = a.b()`, the use is part of the value and sees the binding before.
        let is_complete = |binding: &&BindingId| {
            let binding = &facts[**binding];
            let is_pending = |value: ExpressionId| value >= id && usage.scope == scope;
            !binding.value.is_some_and(is_pending) || binding.position == usage.position
        };
        let is_in_reach = |binding: &&BindingId| {
            (facts[**binding].block).is_none_or(|block| block.holds(usage.position))
        };
        let earlier = (bindings[..before].iter().rev())
            .filter(is_in_reach)
            .find(is_complete);
        let next = bindings[before..].iter().find(is_in_reach);
        // A comprehension's variable is used before it is bound, and an inner function may run later.
        let later = next.filter(|binding| {
            let is_bound_first = facts[**binding].value.is_some_and(|value| value < id);
            is_bound_first || is_type_parameter(binding)
        });
        let hoisted =
            next.filter(|_| usage.scope != scope && file.semantics().names.hoists_variables);
        later.or(earlier).or(hoisted).copied()
    }

    /// What a local name stands for. One taken from an object under its own name is that member.
    pub(super) fn local_meaning(&self, file: &File, id: BindingId) -> Values {
        match self.destructured_from(file, id) {
            Some(member) => self.meaning(file, member),
            None => self.binding_value(file, id),
        }
    }

    /// The `a.b` behind `const { b } = a`.
    pub(super) fn destructured_from(&self, file: &File, id: BindingId) -> Option<ExpressionId> {
        let binding = &file.facts[id];
        let value = binding.value.filter(|_| binding.declared_type.is_none())?;
        let is_member = matches!(file.facts[value].kind, ExpressionKind::Member { .. });
        (is_member && file.facts[value].position == binding.position).then_some(value)
    }

    pub(super) fn binding_value(&self, file: &File, id: BindingId) -> Values {
        self.memoized(file, MemoKey::Binding(id), || {
            let binding = &file.facts[id];
            let scope = &file.facts[binding.scope];
            if scope.type_parameters.contains(&id) {
                let parameter = TypeParameter {
                    file: file.clone(),
                    position: binding.position,
                    bound: binding.declared_type,
                };
                return Value::Parameter(parameter).into();
            }
            let declared = binding.declared_type.map(|id| self.instances(file, id));
            let declared = declared.unwrap_or_default();
            let assigned = || binding.value.map(|value| self.evaluate(file, value));
            match scope.parameters.iter().position(|other| *other == id) {
                Some(index) => declared
                    .or_else(|| self.parameter_from_context(file, binding.scope, index))
                    .or_else(|| {
                        assigned()
                            .unwrap_or_default()
                            .filtered(is_project_value)
                            .inferred()
                    }),
                None => declared.or_else(|| self.undeclared(file, id, assigned())),
            }
        })
    }

    fn undeclared(&self, file: &File, id: BindingId, assigned: Option<Values>) -> Values {
        let values = assigned.clone().unwrap_or_default();
        let Some(previous) = previous_binding(file, id) else {
            return match assigned {
                Some(values) => values,
                None => self.assigned_by_inner_functions(file, id),
            };
        };
        match file.semantics().names.rebinding {
            Rebinding::Shadows => values,
            Rebinding::KeepsType => {
                values.or_better(|| self.binding_value(file, previous).inferred())
            }
            // An assignment that nothing read would be pointless, so it is on another branch.
            Rebinding::Retypes if !is_read_between(file, previous, id) => {
                values.with(self.binding_value(file, previous))
            }
            Rebinding::Retypes if file.facts[previous].declared_type.is_some() => {
                values.or_better(|| self.binding_value(file, previous).inferred())
            }
            Rebinding::Retypes => values,
        }
    }

    /// What `let a; setUp(() => { a = b })` puts in `a`.
    fn assigned_by_inner_functions(&self, file: &File, id: BindingId) -> Values {
        let uses = file.expressions_named(file.facts[id].name).iter();
        uses.filter(|target| !matches!(file.facts[**target].kind, ExpressionKind::Member { .. }))
            .filter_map(|target| Some((*target, file.assigned_to(*target)?)))
            .filter(|(target, _)| {
                let mut scopes = file.facts.scopes_from(file.facts[*target].scope);
                scopes.find_map(|scope| self.visible_binding(file, scope, *target, NameKind::Value))
                    == Some(id)
            })
            .take(MAX_ASSIGNMENTS)
            .map(|(_, value)| self.evaluate(file, value))
            .collect()
    }
}

fn may_be_variable(file: &File, id: ExpressionId, wanted: NameKind) -> bool {
    match file.semantics().names.variables {
        Variables::HaveSigil => matches!(file.facts[id].kind, ExpressionKind::Variable(_)),
        Variables::HideEverything => true,
        Variables::ApartFromTypes => wanted == NameKind::Value,
        Variables::ApartFromTypesAndMethods => {
            wanted == NameKind::Value && file.arguments_of(id).is_none()
        }
    }
}

fn is_project_value(value: &Value) -> bool {
    matches!(value, Value::Instance(_) | Value::Definition(..))
}

fn previous_binding(file: &File, id: BindingId) -> Option<BindingId> {
    let binding = &file.facts[id];
    let all = file.bindings_named(binding.scope, binding.name);
    let before = all.partition_point(|other| file.facts[*other].position < binding.position);
    let is_in_reach = |other: &&BindingId| {
        (file.facts[**other].block).is_none_or(|block| block.holds(binding.position))
    };
    all[..before].iter().rev().find(is_in_reach).copied()
}

fn is_read_between(file: &File, first: BindingId, second: BindingId) -> bool {
    let (first, second) = (&file.facts[first], &file.facts[second]);
    let all = file.expressions_named(first.name);
    let later = &all[all.partition_point(|id| file.facts[*id].position <= first.position)..];
    let is_variable =
        |id: &&ExpressionId| !matches!(file.facts[**id].kind, ExpressionKind::Member { .. });
    // The first may be the target of the second assignment, and the next in its value.
    later.iter().filter(is_variable).take(2).any(|id| {
        file.facts[*id].position < second.position || second.value.is_some_and(|value| *id <= value)
    })
}
