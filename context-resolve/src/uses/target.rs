//! The symbol whose uses are sought, with what is known of it.

use std::cell::OnceCell;

use context_core::internal::facts::{DefinitionKind, ExpressionId, ExpressionKind};
use context_core::internal::{Language, Symbol, path};

use crate::{File, Resolver, family};

pub(super) struct Target {
    pub symbol: Symbol,
    pub holder: Option<Symbol>,
    /// The members of interfaces that it fills in an object literal.
    pub filled: Vec<Symbol>,
    /// The project's other definitions with its name, apart from those that it overrides or is
    /// overridden by.
    rivals: OnceCell<Vec<Symbol>>,
}

impl Target {
    pub fn new(resolver: &Resolver<'_>, symbol: &Symbol) -> Self {
        // Its mentions are known by now, which spares a pass over the files of a C project.
        (resolver.searched.borrow_mut()).insert(symbol.name().to_owned());
        Self {
            symbol: symbol.clone(),
            holder: resolver.holder(symbol),
            filled: resolver.filled_members(symbol),
            rivals: OnceCell::new(),
        }
    }

    /// The names that a use may spell.
    pub fn names(&self) -> Vec<String> {
        let mut names = self.other_words();
        names.push(self.symbol.name().to_owned());
        names
    }

    /// The words to search for beside the symbol's own name.
    pub fn other_words(&self) -> Vec<String> {
        let class = self.constructed().map(|class| class.name().to_owned());
        class.into_iter().collect()
    }

    pub fn is_member(&self) -> bool {
        let kind = self.symbol.definition().kind;
        self.holder.is_some() || matches!(kind, DefinitionKind::Method | DefinitionKind::Field)
    }

    /// The type or object that holds it.
    pub fn container(&self) -> Option<Symbol> {
        let parent = self.symbol.definition().parent;
        (self.holder.clone()).or_else(|| parent.map(|id| self.symbol.sibling(id)))
    }

    pub fn rivals(&self, resolver: &Resolver<'_>) -> &[Symbol] {
        self.rivals.get_or_init(|| {
            let symbol = &self.symbol;
            let paths = resolver.may_define(symbol.name(), Some(family(symbol)));
            let mut others = resolver.defined_in(&paths, symbol.name());
            others.retain(|other| self.is_rival(resolver, other));
            others
        })
    }

    fn is_rival(&self, resolver: &Resolver<'_>, other: &Symbol) -> bool {
        let (own, theirs) = (self.symbol.definition(), other.definition());
        let is_overload = other.path == self.symbol.path && theirs.parent == own.parent;
        let is_data = theirs.kind == DefinitionKind::Variable && own.kind.is_callable();
        let is_related = || match (resolver.holder(other), &self.holder) {
            (Some(a), Some(b)) => resolver
                .is_subtype(&a, b)
                .or_else(|| resolver.is_subtype(b, &a))
                .is_some(),
            _ => false,
        };
        !(is_overload
            || is_data
            || self.filled.contains(other)
            || resolver.is_same(other, &self.symbol)
            || is_related())
    }

    /// Whether visibility lets a file name the member through a receiver.
    pub fn is_visible_in(&self, file: &File) -> bool {
        let own = &self.symbol;
        let is_private =
            !own.definition().is_exported && own.definition().kind == DefinitionKind::Method;
        match file.family() {
            _ if !is_private || self.holder.is_none() => true,
            Language::Go => path::parent(&file.path) == path::parent(&own.path),
            Language::TypeScript | Language::Php | Language::Ruby => file.path == own.path,
            _ => true,
        }
    }

    /// The calls that reach a constructor with no name: `super(a)`, `new self`, `cls()`.
    pub fn unnamed_calls(&self, file: &File) -> Vec<ExpressionId> {
        if file.family() == Language::Ruby && self.constructed().is_none() {
            return ruby_super_calls(file, self.symbol.name());
        }
        let all = file
            .facts
            .each_expression()
            .filter(|_| self.constructed().is_some());
        all.filter(|(_, own)| matches!(own.kind, ExpressionKind::This | ExpressionKind::Super))
            .map(|(id, _)| id)
            .filter(|id| file.arguments_of(*id).is_some())
            .collect()
    }

    pub fn constructed(&self) -> Option<&Symbol> {
        let is_constructor = self.symbol.definition().kind == DefinitionKind::Constructor;
        self.holder.as_ref().filter(|_| is_constructor)
    }
}

/// In Ruby, `super` alone calls the inherited method of the same name.
fn ruby_super_calls(file: &File, name: &str) -> Vec<ExpressionId> {
    let methods: Vec<Symbol> = file.definitions_named(name).collect();
    let all = file.facts.each_expression();
    all.filter(|(_, own)| own.kind == ExpressionKind::Super)
        .filter(|(_, own)| {
            methods
                .iter()
                .any(|method| method.definition().spans(own.position.line))
        })
        .map(|(id, _)| id)
        .collect()
}
