//! The parameters that declare no type, and get one from where their function is used.

use context_core::internal::facts::{DefinitionKind, ExpressionId, ScopeId};

use super::Resolver;
use super::calls::Call;
use super::file::File;
use super::overloads::parameters;
use super::value::{Value, Values};
use crate::languages::HasLanguage;

impl Resolver<'_> {
    pub(super) fn parameter_from_context(
        &self,
        file: &File,
        function: ScopeId,
        index: usize,
    ) -> Values {
        let passed = file.function_literal(function).and_then(|literal| {
            let call = Call::at(file, file.parent(literal)?)?;
            Some(self.callback_parameter(&call, literal, index))
        });
        (passed.unwrap_or_else(|| self.parameter_by_convention(file, function, index)))
            .or_else(|| self.parameter_of_base(file, function, index))
    }

    /// An override with no types of its own has those of the member that it overrides or fills.
    fn parameter_of_base(&self, file: &File, function: ScopeId, index: usize) -> Values {
        let is_typed = file.semantics().calls.overrides_inherit_types;
        let Some(method) = file.facts[function]
            .definition
            .filter(|_| is_typed)
            .map(|id| file.symbol(id))
        else {
            return Values::default();
        };
        let mut bases = self
            .overridden(&method)
            .into_iter()
            .chain(self.implemented_members(&method));
        let inherited = bases
            .next()
            .filter(|base| base.definition().kind == DefinitionKind::Method)
            .and_then(|base| {
                Some(self.binding_value(&self.file_of(&base), *parameters(&base).get(index)?))
            });
        inherited.unwrap_or_default().inferred()
    }

    fn callback_parameter(&self, call: &Call<'_>, literal: ExpressionId, index: usize) -> Values {
        let callees = self.evaluate(call.file, call.callee);
        if callees.symbols().next().is_some() && call.file.semantics().calls.declare_callbacks {
            return callees.then(|callee| self.declared_callback(call, callee, literal, index));
        }
        let Some(object) = call.object() else {
            return Values::default();
        };
        let (family, name) = (call.file.family(), call.name());
        let receivers = self.receivers(call.file, object);
        let elements = || receivers.then(|receiver| self.element(family, receiver));
        let words = &family.conventions().callbacks;
        match index {
            0 if words.receiver.has(name) => receivers.clone(),
            0 if words.value.has(name) => receivers.then(|receiver| self.indexed_element(receiver)),
            // An optional value is read as its content, so it is its own element.
            0 if words.element.has(name) => elements().or_else(|| {
                (receivers.clone()).filtered(|own| {
                    words.optionals_pass_content && matches!(own, Value::Instance(_))
                })
            }),
            1 if words.element_second.has(name) => elements(),
            _ => Values::default(),
        }
    }

    /// A parameter of the function type that the callee declares for the callback.
    fn declared_callback(
        &self,
        call: &Call<'_>,
        callee: &Value,
        literal: ExpressionId,
        index: usize,
    ) -> Values {
        let Value::Definition(function, access) = callee else {
            return Values::default();
        };
        let own = self.file_of(function);
        let declared = (parameters(function).iter().enumerate())
            .find(|(position, _)| call.argument_for(function, *position) == Some(literal))
            .and_then(|(_, parameter)| own.facts[*parameter].declared_type);
        let types = declared.map(|id| self.instances(&own, id));
        let function_types = &own.conventions().types.parameters_first;
        let values = types.unwrap_or_default().then(|callback| match callback {
            Value::Function(file, scope) => (file.facts[*scope].parameters.get(index))
                .map_or_else(Values::default, |id| self.binding_value(file, *id)),
            Value::External(generic) if function_types.has(generic.last_name()) => {
                generic.arguments.get(index).cloned().unwrap_or_default()
            }
            _ => Values::default(),
        });
        let mut substitution =
            (access.as_ref().map(|via| self.substitution_for(via))).unwrap_or_default();
        if super::generics::is_open(&values) {
            self.infer_type_arguments(call, function, &mut substitution);
        }
        self.substitute(&values, &substitution)
    }
}
