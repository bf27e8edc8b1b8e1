//! Questions about single expressions and types, for the rules that are built on the resolver.

use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::facts::{BindingId, ExpressionId, ExpressionKind};
use context_core::internal::{Codebase, Symbol};

use super::body::dedup_by_confidence;
use super::names::{NameKind, NameResolution};
use super::value::{ExternalKind, Identity, Instance, Value, Values};
use super::{File, Resolver};
use crate::languages::HasLanguage;

/// The type of a value. A class or a library's item used as a value counts as its own type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// One of the project's types, or a query on one of its models.
    Project(Symbol),
    /// Something from the language or a dependency.
    External {
        /// The module as it was imported, with dots between the parts of a namespace. `None` if no
        /// import names it.
        module: Option<String>,
        /// The dotted path inside the module: `default` for a JavaScript default import, and empty
        /// for the module itself. Calls leave no mark, so `express.Router().get` has `Router.get`.
        name: String,
        /// The value was returned by, or read from, what the name names, so its type is unknown.
        is_derived: bool,
    },
}

/// Where a name gets its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Declaration {
    /// A parameter or local variable of the same file.
    Binding(BindingId),
    /// A definition in any file.
    Definition(Symbol),
}

impl<'a> Resolver<'a> {
    /// The repository that it reads.
    pub fn codebase(&self) -> &'a dyn Codebase {
        self.codebase
    }

    /// The definitions that an expression refers to. For a variable that holds a function or a
    /// class, both. For a call, what it calls.
    pub fn referents(&self, path: &Arc<str>, id: ExpressionId) -> Vec<(Symbol, Confidence)> {
        let file = self.file_with(path, id);
        file.map_or_else(Vec::new, |file| {
            let id = file.as_call(id).map_or(id, |(callee, _)| callee);
            self.referents_in(&file, id)
        })
    }

    /// The types that an expression's value may have.
    pub fn types(&self, path: &Arc<str>, id: ExpressionId) -> Vec<(Type, Confidence)> {
        let file = self.file_with(path, id);
        file.map_or_else(Vec::new, |file| types(&self.receivers(&file, id)))
    }

    /// The types that a written type, such as a parameter's or a base, names.
    pub fn written_types(&self, path: &Arc<str>, id: ExpressionId) -> Vec<(Type, Confidence)> {
        let file = self.file_with(path, id);
        file.map_or_else(Vec::new, |file| types(&self.instances(&file, id)))
    }

    /// The binding or definition that a name, variable or member access sees, through imports.
    pub fn declaration(&self, path: &Arc<str>, id: ExpressionId) -> Option<Declaration> {
        let file = self.file_with(path, id)?;
        let values = match file.facts[id].kind {
            ExpressionKind::Parameter(binding) => return Some(Declaration::Binding(binding)),
            ExpressionKind::Name(_) | ExpressionKind::Variable(_) => {
                match self.resolve_name(&file, id, NameKind::Value) {
                    NameResolution::Local(binding) => return Some(Declaration::Binding(binding)),
                    NameResolution::Other(values) => values,
                }
            }
            _ => self.meaning(&file, id),
        };
        let first = values.symbols().next();
        first.map(|(symbol, _)| Declaration::Definition(symbol))
    }

    /// All the supertypes of a type: the project's own, nearest first, and then external ones.
    pub fn supertypes(&self, class: &Symbol) -> Vec<Type> {
        let ancestors = self.ancestors(&Value::definition(class.clone()));
        let own = ancestors.own.into_iter().skip(1).map(Value::Instance);
        let external = ancestors.external.into_iter().map(Value::External);
        own.chain(external)
            .filter_map(|one| as_type(&one))
            .collect()
    }

    /// The members written in a type's body, in its other parts and in its `impl` blocks. For a Go
    /// type, also the methods in its file.
    pub fn members(&self, class: &Symbol) -> Vec<Symbol> {
        let mut parts = vec![class.clone()];
        parts.extend(self.other_parts(class));
        let mut members = Vec::new();
        for part in &parts {
            for (id, definition) in part.facts.each_definition() {
                let is_added = definition.owner.is_some()
                    && self.declaring_type(&part.sibling(id)).as_ref() == Some(class);
                if definition.parent == Some(part.id) || is_added {
                    members.push(part.sibling(id));
                }
            }
        }
        members
    }

    /// A type's member of one name, own or inherited, wherever it is written.
    pub fn member_named(&self, class: &Symbol, name: &str) -> Vec<Symbol> {
        let instance = Value::Instance(Instance::new(class.clone(), Identity::Declared));
        let found = (self.member(&instance, name))
            .or_else(|| self.member(&Value::definition(class.clone()), name));
        found.symbols().map(|(symbol, _)| symbol).collect()
    }

    /// The type that a definition is a member of.
    pub fn owner(&self, member: &Symbol) -> Option<Symbol> {
        self.declaring_type(member)
    }

    pub(super) fn referents_in(&self, file: &File, id: ExpressionId) -> Vec<(Symbol, Confidence)> {
        dedup_by_confidence(self.denoted(file, id).symbols().collect())
    }

    /// What an expression names, and the functions and classes that those names hold.
    pub(super) fn denoted(&self, file: &File, id: ExpressionId) -> Values {
        let meaning = self.meaning(file, id);
        if file.semantics().names_are_calls() {
            return meaning;
        }
        let held = self.load(&meaning).then(|value| match value {
            Value::Module(module) if file.semantics().imports.default_exports => {
                self.export(module, "default")
            }
            other => other.clone().into(),
        });
        meaning.with(held.filtered(|value| value.symbol().is_some()))
    }

    fn file_with(&self, path: &Arc<str>, id: ExpressionId) -> Option<File> {
        (self.file(path)).filter(|file| (id.0 as usize) < file.facts.expressions.len())
    }
}

fn types(values: &Values) -> Vec<(Type, Confidence)> {
    let all = values.iter();
    (all.filter_map(|(value, confidence)| Some((as_type(value)?, confidence)))).collect()
}

pub(super) fn as_type(value: &Value) -> Option<Type> {
    Some(match value {
        Value::Instance(instance) => Type::Project(instance.class.clone()),
        Value::Query(class) | Value::Base(class) => Type::Project(class.clone()),
        Value::Definition(class, _) if !class.definition().kind.is_callable() => {
            Type::Project(class.clone())
        }
        Value::External(external) => Type::External {
            module: external.module.as_deref().map(str::to_owned),
            name: external.name.to_string(),
            is_derived: external.form == ExternalKind::Derived,
        },
        Value::Namespace(_, path) => {
            let (module, name) = path.rsplit_once('.').unzip();
            Type::External {
                module: module.map(str::to_owned),
                name: name.unwrap_or(path).to_owned(),
                is_derived: false,
            }
        }
        _ => return None,
    })
}
