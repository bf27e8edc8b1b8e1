//! Fills type parameters with what they stand for.

use std::rc::Rc;

use context_core::internal::Symbol;
use context_core::internal::facts::{DefinitionKind, ExpressionId, ScopeId};

use super::Resolver;
use super::calls::Call;
use super::file::File;
use super::value::{Access, Arguments, External, Identity, Instance, TypeParameter, Value, Values};
use crate::languages::{HasLanguage, Subtyping};

/// Type arguments nested deeper than this are dropped, so that a recursive type stays small.
const MAX_NESTING: u32 = 4;

#[derive(Default)]
pub(super) struct Substitution {
    parameters: Vec<(TypeParameter, Values)>,
    /// What `this` becomes.
    receiver: Option<Value>,
}

impl Substitution {
    pub fn bind(&mut self, parameters: Vec<TypeParameter>, arguments: &[Values]) {
        let pairs = parameters.into_iter().zip(arguments.iter().cloned());
        (self.parameters).extend(pairs.filter(|(_, values)| !values.is_empty()));
    }

    fn get(&self, parameter: &TypeParameter) -> Option<&Values> {
        let found = self.parameters.iter().find(|(other, _)| other == parameter);
        found.map(|(_, values)| values)
    }
}

impl Resolver<'_> {
    pub(super) fn substitution_for(&self, access: &Access) -> Substitution {
        let receiver = match &access.receiver {
            Value::Definition(class, _) | Value::Query(class) => {
                Value::instance(class.clone(), Identity::Declared)
            }
            Value::Base(class) => Value::instance(class.clone(), Identity::This),
            other => other.clone(),
        };
        // An embedded method returns its own receiver, never the struct that embeds it.
        let is_inherited =
            access.holder.class.semantics().types.subtyping != Subtyping::ImplicitInterfaces;
        Substitution {
            receiver: Some(receiver).filter(|_| is_inherited),
            ..self.substitution_of(&access.holder)
        }
    }

    pub(super) fn substitution_of(&self, instance: &Instance) -> Substitution {
        let mut substitution = Substitution::default();
        if !instance.arguments.is_empty() {
            substitution.bind(self.type_parameters(&instance.class), &instance.arguments);
        }
        substitution
    }

    pub(super) fn type_parameters(&self, symbol: &Symbol) -> Vec<TypeParameter> {
        let file = self.file_of(symbol);
        let declared = symbol
            .definition()
            .body
            .map(|body| declared_in(&file, body));
        let mut parameters = declared.unwrap_or_default();
        if !parameters.is_empty() || !file.semantics().types.parameters_from_bases {
            return parameters;
        }
        // An older Python class takes the variables that its bases name, `Generic[T]` first.
        for base in symbol.definition().bases.iter().rev() {
            for argument in file.split_generic(*base).1 {
                for value in self.instances(&file, *argument).values() {
                    match value {
                        Value::Parameter(new) if !parameters.contains(new) => {
                            parameters.push(new.clone());
                        }
                        _ => {}
                    }
                }
            }
        }
        parameters
    }

    /// A new instance, with the type arguments that its constructor's arguments imply.
    pub(super) fn with_inferred_arguments(
        &self,
        file: &File,
        call: ExpressionId,
        made: &Value,
    ) -> Value {
        let (Value::Instance(instance), Some(call)) = (made, Call::at(file, call)) else {
            return made.clone();
        };
        let parameters = self.type_parameters(&instance.class);
        if parameters.is_empty() || !instance.arguments.is_empty() {
            return made.clone();
        }
        let mut found = Substitution::default();
        let members = self.members(&instance.class).into_iter();
        for constructor in
            members.filter(|own| own.definition().kind == DefinitionKind::Constructor)
        {
            self.infer_type_arguments(&call, &constructor, &mut found);
        }
        let arguments = (parameters.iter()).map(|own| found.get(own).cloned().unwrap_or_default());
        Value::Instance(Instance {
            arguments: arguments.collect(),
            ..instance.clone()
        })
    }

    pub(super) fn substitute(&self, values: &Values, with: &Substitution) -> Values {
        substitute(values, with, 0)
    }

    /// Binds the type parameters in a parameter's type to the matching parts of an argument.
    pub(super) fn unify(&self, pattern: &Values, actual: &Values, into: &mut Substitution) {
        self.guard.run(|| {
            for pattern in pattern.values() {
                self.unify_one(pattern, actual, into);
            }
        });
    }

    fn unify_one(&self, pattern: &Value, actual: &Values, into: &mut Substitution) {
        match pattern {
            Value::Parameter(parameter) if into.get(parameter).is_none() => {
                // `Class<T>` is read as `T`, so a class that is passed stands for its instances.
                let values = actual.then(|value| match value {
                    Value::Definition(class, _) if class.definition().kind.is_type() => {
                        self.instance_of(class, &Arguments::default())
                    }
                    other => other.clone().into(),
                });
                into.bind(vec![parameter.clone()], &[values]);
            }
            Value::External(container) => {
                let element = actual.then(|value| self.indexed_element(value));
                if let Some(pattern) = container.arguments.last() {
                    self.unify(pattern, &element, into);
                }
            }
            Value::Instance(pattern) if !pattern.arguments.is_empty() => {
                let ancestors = actual.values().flat_map(|value| self.ancestors(value).own);
                for ancestor in ancestors.filter(|other| other.class == pattern.class) {
                    for (pattern, actual) in pattern.arguments.iter().zip(&*ancestor.arguments) {
                        self.unify(pattern, actual, into);
                    }
                }
            }
            _ => {}
        }
    }
}

/// Whether some type parameter is left in the values.
pub(super) fn is_open(values: &Values) -> bool {
    values.values().any(|value| match value {
        Value::Parameter(_) => true,
        Value::Instance(instance) => instance.arguments.iter().any(is_open),
        Value::External(external) => external.arguments.iter().any(is_open),
        Value::Tuple(items) => items.iter().any(is_open),
        _ => false,
    })
}

fn declared_in(file: &File, scope: ScopeId) -> Vec<TypeParameter> {
    let bindings = file.facts[scope].type_parameters.iter();
    bindings
        .map(|id| TypeParameter {
            file: file.clone(),
            position: file.facts[*id].position,
            bound: file.facts[*id].declared_type,
        })
        .collect()
}

fn substitute(values: &Values, with: &Substitution, nesting: u32) -> Values {
    let inner = |arguments: &Arguments| -> Arguments {
        let kept = arguments.iter().filter(|_| nesting < MAX_NESTING);
        (kept.map(|argument| substitute(argument, with, nesting + 1))).collect()
    };
    // What is put in is walked too, with nothing to replace, to cut it to the same depth.
    let trimmed = |values: &Values| substitute(values, &Substitution::default(), nesting);
    values.then(|value| match (value, &with.receiver) {
        (Value::Parameter(parameter), _) => {
            (with.get(parameter)).map_or_else(|| value.clone().into(), trimmed)
        }
        (Value::Instance(instance), Some(receiver)) if instance.identity == Identity::This => {
            trimmed(&receiver.clone().into())
        }
        (Value::Instance(instance), _) => Value::Instance(Instance {
            arguments: inner(&instance.arguments),
            ..instance.clone()
        })
        .into(),
        (Value::External(external), _) => Value::External(Rc::new(External {
            arguments: inner(&external.arguments),
            ..External::clone(external)
        }))
        .into(),
        (Value::Tuple(items), _) => Value::Tuple(inner(items)).into(),
        _ => value.clone().into(),
    })
}
