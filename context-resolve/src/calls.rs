//! What a call returns.

use context_core::internal::Symbol;
use context_core::internal::facts::{Argument, DefinitionKind, ExpressionId, ExpressionKind};

use super::Resolver;
use super::file::File;
use super::generics::{Substitution, is_open};
use super::names::is_type_definition;
use super::overloads::parameters;
use super::value::{Access, Arguments, ExternalKind, Identity, Instance, THUNK, Value, Values};
use crate::languages::{HasLanguage, Subtyping};

/// One call, taken apart.
pub(super) struct Call<'f> {
    pub file: &'f File,
    /// Without its type arguments.
    pub callee: ExpressionId,
    pub type_arguments: &'f [ExpressionId],
    pub arguments: &'f [Argument],
}

impl<'f> Call<'f> {
    pub fn at(file: &'f File, id: ExpressionId) -> Option<Self> {
        let (callee, arguments) = file.as_call(id)?;
        let (callee, type_arguments) = file.split_generic(callee);
        Some(Self {
            file,
            callee,
            type_arguments,
            arguments,
        })
    }

    pub fn name(&self) -> &'f str {
        self.file.facts.last_name(self.callee).unwrap_or_default()
    }

    pub fn object(&self) -> Option<ExpressionId> {
        match self.file.facts[self.callee].kind {
            ExpressionKind::Member { object, .. } => Some(object),
            _ => None,
        }
    }

    /// The argument that fills a function's parameter.
    pub fn argument_for(&self, function: &Symbol, index: usize) -> Option<ExpressionId> {
        let name = &function.facts[function.facts[*parameters(function).get(index)?].name];
        let is_named =
            |argument: &&Argument| (argument.name).is_some_and(|own| &self.file.facts[own] == name);
        let by_position = self.arguments.get(index).filter(|one| one.name.is_none());
        let argument = self.arguments.iter().find(is_named).or(by_position);
        argument.map(|argument| argument.value)
    }
}

impl Resolver<'_> {
    pub(super) fn call_result(&self, file: &File, id: ExpressionId) -> Values {
        let Some(call) = Call::at(file, id) else {
            return Values::default();
        };
        let callees = if file.semantics().calls.read_fields {
            self.meaning(file, call.callee)
        } else {
            self.evaluate(file, call.callee)
        };
        let is_own = callees.symbols().next().is_some();
        let invoked = |callee: &Value| {
            let result = self.invoke(&call, callee);
            if is_type_definition(callee) {
                result.then(|made| self.with_inferred_arguments(file, id, made).into())
            } else {
                result
            }
        };
        let result = (self.relation_target(&call).inferred()).or_else(|| callees.then(invoked));
        result.or_better(|| {
            if is_own {
                self.container_lookup(&call)
                    .or_else(|| self.continued_query(&call))
            } else {
                self.library_result(&call)
                    .or_better(|| self.container_lookup(&call))
            }
        })
    }

    /// A scope of a model returns the query that it was called on.
    fn continued_query(&self, call: &Call<'_>) -> Values {
        let receivers = call.object().map(|object| self.evaluate(call.file, object));
        receivers
            .unwrap_or_default()
            .then(|receiver| match receiver {
                Value::Query(_) => self.method_by_convention(receiver, call.name()),
                Value::Definition(model, _) => self.scope_result(model, call.name()),
                _ => Values::default(),
            })
    }

    fn invoke(&self, call: &Call<'_>, callee: &Value) -> Values {
        match callee {
            Value::Definition(symbol, access) => match symbol.definition().kind {
                kind if kind.is_callable() => self.call_function(call, symbol, access.as_deref()),
                kind if kind.is_type() => self.call_type(call, symbol),
                _ => self.load(&callee.clone().into()),
            },
            Value::Instance(instance) => {
                let methods =
                    self.members_among(callee, &instance.class.conventions().methods.on_call);
                let is_function = |value: &Value| matches!(value, Value::Definition(..));
                // With no such method it is a class, held as `cls` or as a `type[A]`.
                (methods
                    .filtered(is_function)
                    .then(|method| self.result_of(method)))
                .or_else(|| callee.clone().into())
            }
            Value::External(external) => match (external.last_name(), external.form) {
                (name, ExternalKind::Instance)
                    if name == THUNK || call.file.conventions().types.result_last.has(name) =>
                {
                    external.arguments.last().cloned().unwrap_or_default()
                }
                (name, ExternalKind::Item) if is_constructor(call.file, name) => {
                    self.as_instance(call.file, callee, &self.type_arguments(call))
                }
                _ => external.with_form(ExternalKind::Derived).into(),
            },
            Value::Namespace(..) if is_constructor(call.file, call.name()) => {
                self.as_instance(call.file, callee, &self.type_arguments(call))
            }
            Value::Namespace(_, path) => {
                let (module, name) = path.rsplit_once('.').unzip();
                Value::external(module, name.unwrap_or(path), ExternalKind::Derived).into()
            }
            Value::Base(_) | Value::Query(_) => callee.clone().into(),
            other => self.result_of(other),
        }
    }

    /// What a function returns, whatever it is called with.
    pub(super) fn result_of(&self, function: &Value) -> Values {
        match function {
            Value::Definition(symbol, access) => {
                self.substitute_receiver(self.content(symbol), access.as_deref())
            }
            Value::Function(file, scope) => match function.symbol() {
                Some(symbol) => self.content(&symbol),
                None => self.returned(file, *scope),
            },
            Value::Module(file) => self.guard.run(|| {
                let whole = self.load(&self.export(file, "default"));
                whole
                    .filtered(|value| value != function)
                    .then(|value| self.result_of(value))
            }),
            _ => Values::default(),
        }
    }

    fn call_type(&self, call: &Call<'_>, class: &Symbol) -> Values {
        (self.instance_of(class, &self.type_arguments(call))).then(|value| match value {
            Value::Instance(instance)
                if class.semantics().types.subtyping != Subtyping::ImplicitInterfaces =>
            {
                Value::Instance(Instance {
                    identity: Identity::Exact,
                    ..instance.clone()
                })
                .into()
            }
            other => other.clone().into(),
        })
    }

    fn call_function(&self, call: &Call<'_>, function: &Symbol, access: Option<&Access>) -> Values {
        if function.definition().kind == DefinitionKind::Constructor {
            return Values::default();
        }
        let result = self.content(function);
        let mut substitution = access
            .map(|via| self.substitution_for(via))
            .unwrap_or_default();
        if is_open(&result) {
            self.infer_type_arguments(call, function, &mut substitution);
        }
        self.substitute(&result, &substitution)
    }

    pub(super) fn infer_type_arguments(
        &self,
        call: &Call<'_>,
        function: &Symbol,
        into: &mut Substitution,
    ) {
        into.bind(self.type_parameters(function), &self.type_arguments(call));
        let own = self.file_of(function);
        for (index, parameter) in parameters(function).iter().enumerate() {
            let declared = own.facts[*parameter].declared_type;
            let pattern = declared.map(|id| self.instances(&own, id)).filter(is_open);
            if let (Some(pattern), Some(argument)) = (pattern, call.argument_for(function, index)) {
                self.unify(&pattern, &self.evaluate(call.file, argument), into);
            }
        }
        if let (Some(object), Some(_)) = (call.object(), function.definition().owner) {
            self.unify(
                &self.owners(function),
                &self.evaluate(call.file, object),
                into,
            );
        }
    }

    pub(super) fn type_arguments(&self, call: &Call<'_>) -> Arguments {
        let written = call.type_arguments.iter();
        written.map(|id| self.instances(call.file, *id)).collect()
    }

    pub(super) fn argument(&self, call: &Call<'_>, index: usize) -> Values {
        let argument = call.arguments.get(index);
        argument.map_or_else(Values::default, |one| self.evaluate(call.file, one.value))
    }
}

/// Whether calling a library's name makes an instance of it, as it does with no `new`.
fn is_constructor(file: &File, name: &str) -> bool {
    file.semantics().types.calls_construct && name.starts_with(char::is_uppercase)
}
