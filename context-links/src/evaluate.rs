//! Where a value comes from: through variables, constants, fields, parameters and returns.

use context_core::internal::facts::{BindingId, DefinitionKind, ExpressionKind};
use context_core::internal::{Language, Symbol};

use super::Links;
use super::code::{Anchor, Code, Spot, Term};
use context_resolve::{Declaration, Type};

/// More alternatives than this say little, and multiply.
pub(super) const MAX_ALTERNATIVES: usize = 8;
/// A longer function is not read for the value that it returns.
const MAX_HELPER_LINES: u32 = 40;

impl Links<'_, '_> {
    pub(super) fn declaration(&self, term: &Term) -> Option<Declaration> {
        use ExpressionKind::{Member, Name, Parameter, Variable};
        let is_named = matches!(
            term.kind(),
            Name(_) | Variable(_) | Member { .. } | Parameter(_)
        );
        is_named.then(|| self.resolver.declaration(&term.code.path, term.id))?
    }

    /// The project's definitions that a name means, or that a call invokes.
    pub(super) fn referents(&self, term: &Term) -> Vec<Symbol> {
        let found = self.resolver.referents(&term.code.path, term.id);
        found.into_iter().map(|(symbol, _)| symbol).collect()
    }

    pub(super) fn called_functions(&self, call: &Term) -> Vec<Symbol> {
        let mut found = self.referents(call);
        found.retain(|symbol| symbol.definition().kind.is_callable());
        found
    }

    /// The expressions that one step back gives a term its value.
    pub(super) fn sources(&self, term: &Term) -> Vec<Term> {
        match term.kind() {
            ExpressionKind::Cast { value, .. } => vec![term.at(*value)],
            ExpressionKind::Either(options) => {
                let options: Vec<_> = options.iter().map(|id| term.at(*id)).collect();
                // A default counts only if the caller left the value out.
                match options.first().filter(|first| self.is_given(first)) {
                    Some(first) => vec![first.clone()],
                    None => options,
                }
            }
            ExpressionKind::Element(collection) => self.items(&term.at(*collection)),
            ExpressionKind::Index { object, index } => match term.at(*index).literal() {
                Some(key) => self.entry(&term.at(*object), key),
                None => Vec::new(),
            },
            ExpressionKind::Call { .. } => {
                let functions = self.called_functions(term);
                functions
                    .iter()
                    .flat_map(|each| returned(each, Some(term)))
                    .collect()
            }
            ExpressionKind::Member { object, name } => {
                let entry = || self.entry(&term.at(*object), &term.code.facts[*name]);
                let declared = self.declared_values(term);
                match declared.is_empty() || self.is_from_parameter(term) {
                    true => Some(entry())
                        .filter(|found| !found.is_empty())
                        .unwrap_or(declared),
                    false => declared,
                }
            }
            _ => self.declared_values(term),
        }
    }

    fn declared_values(&self, term: &Term) -> Vec<Term> {
        match self.declaration(term) {
            Some(Declaration::Binding(id)) => Vec::from_iter(binding_value(term, id)),
            Some(Declaration::Definition(symbol)) => held_by(&symbol),
            None => Vec::new(),
        }
    }

    /// The parameter that a name, or a member of it, is. Other variables are not followed.
    pub(super) fn root_parameter(&self, term: &Term) -> Option<BindingId> {
        let root = std::iter::successors(Some(term.clone()), Term::receiver).last()?;
        let Declaration::Binding(id) = self.declaration(&root)? else {
            return None;
        };
        let facts = &term.code.facts;
        facts[facts[id].scope]
            .parameters
            .contains(&id)
            .then_some(id)
    }

    fn is_from_parameter(&self, term: &Term) -> bool {
        term.frame.is_some() && self.root_parameter(term).is_some()
    }

    fn is_given(&self, term: &Term) -> bool {
        let is_called = term
            .frame
            .as_ref()
            .is_some_and(|frame| frame.call.is_some());
        is_called
            && self.is_from_parameter(term)
            && self.guard.run(|| !self.sources(term).is_empty())
    }

    /// The expressions at the end of the way back, which are written out or lead no further.
    pub(super) fn origins(&self, term: &Term) -> Vec<Term> {
        self.guard.run(|| match self.sources(term) {
            sources if sources.is_empty() => vec![term.clone()],
            sources => sources
                .iter()
                .flat_map(|source| self.origins(source))
                .collect(),
        })
    }

    /// The items of a list, or else the value alone.
    pub(super) fn items(&self, term: &Term) -> Vec<Term> {
        let lists = self
            .origins(term)
            .into_iter()
            .filter_map(|origin| match origin.kind() {
                ExpressionKind::List(items) => {
                    Some(items.iter().map(|id| origin.at(*id)).collect())
                }
                _ => None,
            });
        lists
            .reduce(|a: Vec<_>, b| [a, b].concat())
            .unwrap_or_else(|| vec![term.clone()])
    }

    /// The value under a key: of a map, a list, or the options that an object was made with.
    pub(super) fn entry(&self, term: &Term, key: &str) -> Vec<Term> {
        self.guard.run(|| {
            let origins = self.origins(term);
            origins
                .iter()
                .flat_map(|origin| self.own_entry(origin, key))
                .collect()
        })
    }

    fn own_entry(&self, term: &Term, key: &str) -> Vec<Term> {
        match term.kind() {
            ExpressionKind::Map(entries) => {
                let entries = || {
                    entries
                        .iter()
                        .map(|(key, value)| (term.at(*key), term.at(*value)))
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
                Vec::from_iter(item.map(|id| term.at(*id)))
            }
            // Go's `value, err := parse(text)`.
            _ if key == "0" && term.is_call() && term.code.family() == Language::Go => {
                vec![term.clone()]
            }
            _ => self.option(term, key),
        }
    }

    /// A keyword argument of a call, or an entry of a map among its arguments.
    pub(super) fn option(&self, call: &Term, key: &str) -> Vec<Term> {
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
    pub(super) fn classes(&self, term: &Term) -> Vec<Symbol> {
        let own = |found: Vec<(Type, _)>| -> Vec<Symbol> {
            let project = found.into_iter().filter_map(|(each, _)| match each {
                Type::Project(class) => Some(class),
                _ => None,
            });
            project
                .filter(|class| class.definition().kind.is_type())
                .collect()
        };
        let term = &self.as_passed(term);
        match own(self.resolver.types(&term.code.path, term.id)) {
            found if found.is_empty() && !term.is_call() => {
                own(self.resolver.written_types(&term.code.path, term.id))
            }
            found => found,
        }
    }

    /// The argument that a wrapper's parameter was given, or else the term itself.
    pub(super) fn as_passed(&self, term: &Term) -> Term {
        let mut term = term.clone();
        while term.receiver().is_none() && !term.is_call() && self.is_given(&term) {
            match self.sources(&term).pop() {
                Some(argument) => term = argument,
                None => break,
            }
        }
        term
    }

    /// The variable or class that a term surely names, if others can name it too.
    pub(super) fn identity(&self, term: &Term) -> Option<Anchor> {
        let Declaration::Definition(symbol) = self.declaration(&self.as_passed(term))? else {
            return None;
        };
        let definition = symbol.definition();
        // A variable that only holds what a call returned may be one of many names for it.
        let is_made_here = definition
            .value
            .map(|id| Code::of(&symbol).term(id))
            .is_none_or(|value| value.is_call() && self.called_functions(&value).is_empty());
        let is_global = matches!(
            definition.kind,
            DefinitionKind::Variable | DefinitionKind::Constant
        );
        (is_global && is_made_here).then_some((symbol.path, Spot::Definition(symbol.id)))
    }
}

/// The value of a variable. That of a parameter is the argument, if the call is known.
fn binding_value(term: &Term, id: BindingId) -> Option<Term> {
    let (facts, binding) = (&term.code.facts, &term.code.facts[id]);
    let written = binding.value.map(|value| term.at(value));
    let Some(index) = facts[binding.scope]
        .parameters
        .iter()
        .position(|each| *each == id)
    else {
        return written;
    };
    let frame = term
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

/// What a field, constant, variable or getter holds.
pub(super) fn held_by(symbol: &Symbol) -> Vec<Term> {
    let definition = symbol.definition();
    let is_read =
        definition.kind == DefinitionKind::Field || symbol.facts.language == Language::Ruby;
    match definition.value {
        Some(value) => vec![Code::of(symbol).term(value)],
        None if is_read => returned(symbol, None),
        None => Vec::new(),
    }
}

/// What a short function returns for a call.
pub(super) fn returned(function: &Symbol, call: Option<&Term>) -> Vec<Term> {
    let definition = function.definition();
    let is_short = definition.end_line - definition.start_line < MAX_HELPER_LINES;
    let returns = definition
        .body
        .filter(|_| is_short)
        .map(|body| &function.facts[body].returns);
    let terms = returns
        .into_iter()
        .flatten()
        .map(|id| Code::of(function).term(*id));
    terms
        .take(MAX_ALTERNATIVES)
        .map(|term| match call {
            Some(call) => term.called_as(function.clone(), Some(call.clone())),
            None => term,
        })
        .collect()
}
