//! Where a value comes from: through variables, constants, fields, parameters and returns.

use std::sync::Arc;

use context_core::internal::facts::{BindingId, DefinitionId, DefinitionKind, ExpressionKind};
use context_core::internal::{Language, Symbol};

use super::Links;
use super::code::{ExprRef, ParsedFile};
use context_resolve::{Declaration, Type};

/// More alternatives than this say little, and multiply.
pub(super) const MAX_ALTERNATIVES: usize = 8;
/// A longer function is not read for the value that it returns.
const MAX_HELPER_LINES: u32 = 40;

impl Links<'_, '_> {
    pub(super) fn declaration(&self, expr: &ExprRef) -> Option<Declaration> {
        use ExpressionKind::{Member, Name, Parameter, Variable};
        let is_named = matches!(
            expr.kind(),
            Name(_) | Variable(_) | Member { .. } | Parameter(_)
        );
        is_named.then(|| self.resolver.declaration(&expr.code.path, expr.id))?
    }

    /// The project's definitions that a name means, or that a call invokes.
    pub(super) fn referents(&self, expr: &ExprRef) -> Vec<Symbol> {
        let found = self.resolver.referents(&expr.code.path, expr.id);
        found.into_iter().map(|(symbol, _)| symbol).collect()
    }

    pub(super) fn called_functions(&self, call: &ExprRef) -> Vec<Symbol> {
        let mut found = self.referents(call);
        found.retain(|symbol| symbol.definition().kind.is_callable());
        found
    }

    /// The expressions that one step back gives an expression its value.
    pub(super) fn sources(&self, expr: &ExprRef) -> Vec<ExprRef> {
        match expr.kind() {
            ExpressionKind::Cast { value, .. } => vec![expr.at(*value)],
            ExpressionKind::Either(options) => {
                let options: Vec<_> = options.iter().map(|id| expr.at(*id)).collect();
                // A default counts only if the caller left the value out.
                match options.first().filter(|first| self.is_given(first)) {
                    Some(first) => vec![first.clone()],
                    None => options,
                }
            }
            ExpressionKind::Element(collection) => self.items(&expr.at(*collection)),
            ExpressionKind::Index { object, index } => match expr.at(*index).literal() {
                Some(key) => self.entry(&expr.at(*object), key),
                None => Vec::new(),
            },
            ExpressionKind::Call { .. } => {
                let functions = self.called_functions(expr);
                functions
                    .iter()
                    .flat_map(|each| self.returned(each, Some(expr)))
                    .collect()
            }
            ExpressionKind::Member { object, name } => {
                let entry = || self.entry(&expr.at(*object), &expr.code.facts[*name]);
                let declared = self.declared_values(expr);
                match declared.is_empty() || self.is_from_parameter(expr) {
                    true => Some(entry())
                        .filter(|found| !found.is_empty())
                        .unwrap_or(declared),
                    false => declared,
                }
            }
            _ => self.declared_values(expr),
        }
    }

    fn declared_values(&self, expr: &ExprRef) -> Vec<ExprRef> {
        match self.declaration(expr) {
            Some(Declaration::Binding(id)) => Vec::from_iter(binding_value(expr, id)),
            Some(Declaration::Definition(symbol)) => self.held_by(&symbol),
            None => Vec::new(),
        }
    }

    /// The parameter that a name, or a member of it, is. Other variables are not followed.
    pub(super) fn root_parameter(&self, expr: &ExprRef) -> Option<BindingId> {
        let root = std::iter::successors(Some(expr.clone()), ExprRef::receiver).last()?;
        let Declaration::Binding(id) = self.declaration(&root)? else {
            return None;
        };
        let facts = &expr.code.facts;
        facts[facts[id].scope]
            .parameters
            .contains(&id)
            .then_some(id)
    }

    fn is_from_parameter(&self, expr: &ExprRef) -> bool {
        expr.frame.is_some() && self.root_parameter(expr).is_some()
    }

    fn is_given(&self, expr: &ExprRef) -> bool {
        let is_called = expr
            .frame
            .as_ref()
            .is_some_and(|frame| frame.call.is_some());
        is_called
            && self.is_from_parameter(expr)
            && self.guard.run(|| !self.sources(expr).is_empty())
    }

    /// The expressions at the end of the way back, which are written out or lead no further.
    pub(super) fn origins(&self, expr: &ExprRef) -> Vec<ExprRef> {
        self.guard.run(|| match self.sources(expr) {
            sources if sources.is_empty() => vec![expr.clone()],
            sources => sources
                .iter()
                .flat_map(|source| self.origins(source))
                .collect(),
        })
    }

    /// The items of a list, or else the value alone.
    pub(super) fn items(&self, expr: &ExprRef) -> Vec<ExprRef> {
        let lists = self
            .origins(expr)
            .into_iter()
            .filter_map(|origin| match origin.kind() {
                ExpressionKind::List(items) => {
                    Some(items.iter().map(|id| origin.at(*id)).collect())
                }
                _ => None,
            });
        lists
            .reduce(|a: Vec<_>, b| [a, b].concat())
            .unwrap_or_else(|| vec![expr.clone()])
    }

    /// The value under a key: of a map, a list, or the options that an object was made with.
    pub(super) fn entry(&self, expr: &ExprRef, key: &str) -> Vec<ExprRef> {
        self.guard.run(|| {
            let origins = self.origins(expr);
            origins
                .iter()
                .flat_map(|origin| self.own_entry(origin, key))
                .collect()
        })
    }

    fn own_entry(&self, expr: &ExprRef, key: &str) -> Vec<ExprRef> {
        match expr.kind() {
            ExpressionKind::Map(entries) => {
                let entries = || {
                    entries
                        .iter()
                        .map(|(key, value)| (expr.at(*key), expr.at(*value)))
                };
                if let Some((_, value)) = entries().find(|(own, _)| own.literal() == Some(key)) {
                    return vec![value];
                }
                let spreads = entries().filter(|(own, _)| *own.kind() == ExpressionKind::Unknown);
                spreads
                    .flat_map(|(_, spread)| self.entry(&spread, key))
                    .collect()
            }
            ExpressionKind::List(items) => {
                let item = key.parse().ok().and_then(|index: usize| items.get(index));
                Vec::from_iter(item.map(|id| expr.at(*id)))
            }
            // Go's `value, err := parse(text)`.
            _ if key == "0" && expr.is_call() && expr.code.family() == Language::Go => {
                vec![expr.clone()]
            }
            _ => self.option(expr, key),
        }
    }

    /// A keyword argument of a call, or an entry of a map among its arguments.
    pub(super) fn option(&self, call: &ExprRef, key: &str) -> Vec<ExprRef> {
        if let Some(value) = call.keyword(key) {
            return vec![value];
        }
        let arguments = call
            .positional()
            .flat_map(|argument| self.origins(&argument));
        let maps = arguments.filter(|origin| matches!(origin.kind(), ExpressionKind::Map(_)));
        maps.flat_map(|map| self.own_entry(&map, key)).collect()
    }

    /// The project's classes that a value is, or is an instance of.
    pub(super) fn classes(&self, expr: &ExprRef) -> Vec<Symbol> {
        let own = |found: Vec<(Type, _)>| -> Vec<Symbol> {
            let project = found.into_iter().filter_map(|(each, _)| match each {
                Type::Project(class) => Some(class),
                _ => None,
            });
            project
                .filter(|class| class.definition().kind.is_type())
                .collect()
        };
        let expr = &self.as_passed(expr);
        match own(self.resolver.types(&expr.code.path, expr.id)) {
            found if found.is_empty() && !expr.is_call() => {
                own(self.resolver.written_types(&expr.code.path, expr.id))
            }
            found => found,
        }
    }

    /// The argument that a wrapper's parameter was given, or else the expression itself.
    pub(super) fn as_passed(&self, expr: &ExprRef) -> ExprRef {
        let mut expr = expr.clone();
        while expr.receiver().is_none() && !expr.is_call() && self.is_given(&expr) {
            match self.sources(&expr).pop() {
                Some(argument) => expr = argument,
                None => break,
            }
        }
        expr
    }

    /// The variable or class that an expression surely names, if others can name it too.
    pub(super) fn identity(&self, expr: &ExprRef) -> Option<(Arc<str>, DefinitionId)> {
        let Declaration::Definition(symbol) = self.declaration(&self.as_passed(expr))? else {
            return None;
        };
        let definition = symbol.definition();
        self.resolver.depend_on_code_of(&symbol);
        // A variable that only holds what a call returned may be one of many names for it.
        let is_made_here = definition
            .value
            .map(|id| ParsedFile::of(&symbol).expr(id))
            .is_none_or(|value| value.is_call() && self.called_functions(&value).is_empty());
        let is_global = matches!(
            definition.kind,
            DefinitionKind::Variable | DefinitionKind::Constant
        );
        (is_global && is_made_here).then_some((symbol.path, symbol.id))
    }

    /// What a field, constant, variable or getter holds.
    pub(super) fn held_by(&self, symbol: &Symbol) -> Vec<ExprRef> {
        self.resolver.depend_on_code_of(symbol);
        let definition = symbol.definition();
        let is_read =
            definition.kind == DefinitionKind::Field || symbol.facts.language == Language::Ruby;
        match definition.value {
            Some(value) => vec![ParsedFile::of(symbol).expr(value)],
            None if is_read => self.returned(symbol, None),
            None => Vec::new(),
        }
    }

    /// What a short function returns for a call.
    pub(super) fn returned(&self, function: &Symbol, call: Option<&ExprRef>) -> Vec<ExprRef> {
        self.resolver.depend_on_code_of(function);
        let definition = function.definition();
        let is_short = definition.end_line - definition.start_line < MAX_HELPER_LINES;
        let returns = definition
            .body
            .filter(|_| is_short)
            .map(|body| &function.facts[body].returns);
        let exprs = returns
            .into_iter()
            .flatten()
            .map(|id| ParsedFile::of(function).expr(*id));
        exprs
            .take(MAX_ALTERNATIVES)
            .map(|expr| match call {
                Some(call) => expr.called_as(function.clone(), Some(call.clone())),
                None => expr,
            })
            .collect()
    }
}

/// The value of a variable. That of a parameter is the argument, if the call is known.
fn binding_value(expr: &ExprRef, id: BindingId) -> Option<ExprRef> {
    let (facts, binding) = (&expr.code.facts, &expr.code.facts[id]);
    let written = binding.value.map(|value| expr.at(value));
    let Some(index) = facts[binding.scope]
        .parameters
        .iter()
        .position(|each| *each == id)
    else {
        return written;
    };
    let frame = expr
        .frame
        .as_ref()
        .filter(|frame| frame.function.definition().body == Some(binding.scope));
    match frame.map(|frame| &frame.call) {
        Some(Some(call)) => {
            let argument = call.keyword(&facts[binding.name]);
            argument
                .or_else(|| call.positional().nth(index))
                .or(written)
        }
        Some(None) => None,
        None => written,
    }
}
