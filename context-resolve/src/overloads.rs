//! Chooses among functions of one name by the arguments of a call.

use context_core::internal::Symbol;
use context_core::internal::facts::{Argument, BindingId, ExpressionId};

use super::Resolver;
use super::evaluate::is_function;
use super::file::File;
use super::value::{ExternalKind, Value, Values};
use crate::languages::{HasLanguage, Overloads};

impl Resolver<'_> {
    /// Keeps the overloads that fit best. If several remain, none is certain.
    pub(super) fn choose_overloads(
        &self,
        file: &File,
        callee: ExpressionId,
        all: Values,
    ) -> Values {
        if !file.semantics().has_overloads() || all.symbols().count() < 2 {
            return all;
        }
        let Some(arguments) = file.arguments_of(callee) else {
            return all
                .clone()
                .filtered(|value| !is_function(value))
                .or_else(|| all);
        };
        // A prototype and its body leave nothing to choose, and typing arguments can read many files.
        let functions = all.clone().filtered(is_function);
        let declared: Vec<Symbol> = functions.symbols().map(|(symbol, _)| symbol).collect();
        if let [first, others @ ..] = declared.as_slice()
            && others.iter().all(|other| has_same_parameters(first, other))
        {
            return functions;
        }
        let fit = |value: &Value| self.fit(file, &value.symbol()?, arguments);
        let Some(best) = all.values().filter_map(fit).max() else {
            return all;
        };
        let chosen = all.filtered(|value| fit(value) == Some(best));
        let symbols: Vec<Symbol> = chosen.symbols().map(|(symbol, _)| symbol).collect();
        if symbols
            .iter()
            .all(|other| has_same_parameters(&symbols[0], other))
        {
            chosen
        } else {
            chosen.inferred()
        }
    }

    /// How well a function fits a call, or `None` if it cannot take the arguments.
    pub(super) fn fit(
        &self,
        file: &File,
        function: &Symbol,
        arguments: &[Argument],
    ) -> Option<i32> {
        if !function.definition().kind.is_callable() {
            return None;
        }
        let (own, parameters) = (self.file_of(function), parameters(function));
        let signature = &function.definition().signature;
        let is_variadic = ["...", "params ", "vararg "]
            .iter()
            .any(|mark| signature.contains(mark));
        let has_defaults =
            signature.contains('=') || function.semantics().calls.defaults_in_prototypes;
        let mut score = match arguments.len().cmp(&parameters.len()) {
            std::cmp::Ordering::Equal => 1,
            _ if is_variadic => 0,
            std::cmp::Ordering::Less if has_defaults => 0,
            _ => return None,
        };
        for (argument, parameter) in arguments.iter().zip(parameters) {
            if let (None, Some(declared)) = (argument.name, own.facts[*parameter].declared_type) {
                score += 2 * self.agreement(file, argument.value, &self.instances(&own, declared));
            }
        }
        Some(score)
    }

    /// Positive if an argument has a parameter's type, negative if it cannot, and else zero.
    fn agreement(&self, file: &File, argument: ExpressionId, wanted: &Values) -> i32 {
        let Some(wanted) = wanted.values().next() else {
            return 0;
        };
        if let Some(text) = file.literal(argument) {
            return literal_agreement(text, wanted);
        }
        let actual = self.evaluate(file, argument);
        match (actual.values().next(), wanted) {
            (None, _) | (_, Value::Parameter(_)) => 0,
            (Some(actual), _) if actual.is_vague() => 0,
            (Some(Value::Instance(own)), Value::Instance(other)) if own.class == other.class => 3,
            (Some(actual), _) if self.fits(actual, wanted) => 2,
            (Some(Value::External(own)), Value::External(_)) if &*own.name == "literal" => {
                literal_agreement("text", wanted)
            }
            (Some(Value::Instance(_) | Value::External(_)), Value::Instance(_)) => -4,
            (Some(actual @ Value::Instance(_)), _)
                if self.ancestors(actual).external.is_empty() =>
            {
                -4
            }
            _ => 0,
        }
    }
}

fn literal_agreement(text: &str, wanted: &Value) -> i32 {
    let Value::External(wanted) = wanted else {
        return -i32::from(matches!(wanted, Value::Instance(_)));
    };
    let name = wanted.last_name().to_lowercase();
    let kinds: &[&str] = match text {
        "true" | "false" => &["bool"],
        _ if text.parse::<i64>().is_ok() => &["int", "long", "short", "size"],
        _ if text.parse::<f64>().is_ok() => &["double", "float", "decimal"],
        _ => &["string", "char"],
    };
    i32::from(wanted.form == ExternalKind::Instance && kinds.iter().any(|kind| name.contains(kind)))
}

pub(super) fn parameters(function: &Symbol) -> &[BindingId] {
    let body = function.definition().body;
    body.map_or(&[], |body| &function.facts[body].parameters)
}

/// Whether two functions could be one overload: declared and defined, or overridden.
pub(super) fn has_same_parameters(a: &Symbol, b: &Symbol) -> bool {
    let compares = |symbol: &Symbol| symbol.semantics().calls.overloads == Overloads::ByParameters;
    if !a.semantics().has_overloads() || !(compares(a) || compares(b)) {
        return true;
    }
    let (first, second) = (parameters(a), parameters(b));
    first.len() == second.len()
        && first.iter().zip(second).all(|(first, second)| {
            match (concrete_type(a, *first), concrete_type(b, *second)) {
                (Some(first), Some(second)) => first == second,
                _ => true,
            }
        })
}

/// The name of a parameter's type, unless that is a type parameter.
fn concrete_type(function: &Symbol, parameter: BindingId) -> Option<&str> {
    let facts = &function.facts;
    let name = facts.last_name(facts[parameter].declared_type?)?;
    let mut generic =
        (facts.scopes_from(facts[parameter].scope)).flat_map(|scope| &facts[scope].type_parameters);
    (!generic.any(|id| &facts[facts[*id].name] == name)).then_some(name)
}
