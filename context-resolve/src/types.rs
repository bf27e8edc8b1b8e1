//! From a type as written to the values that have it.

use std::rc::Rc;

use context_core::internal::Symbol;
use context_core::internal::facts::{DefinitionKind, ExpressionId, ExpressionKind};

use super::file::File;
use super::names::{NameKind, is_type_definition, prefer};
use super::value::{
    Arguments, External, ExternalKind, Identity, Instance, TypeParameter, Value, Values,
};
use super::{MemoKey, Resolver};
use crate::languages::HasLanguage;

impl Resolver<'_> {
    /// The values that a type expression describes.
    pub(super) fn instances(&self, file: &File, id: ExpressionId) -> Values {
        self.memoized(file, MemoKey::Type(id), || self.find_instances(file, id))
    }

    fn find_instances(&self, file: &File, id: ExpressionId) -> Values {
        let all = |ids: &[ExpressionId]| -> Arguments {
            ids.iter().map(|id| self.instances(file, *id)).collect()
        };
        match &file.facts[id].kind {
            ExpressionKind::Name(_) | ExpressionKind::Member { .. } => {
                self.applied(file, id, &Arguments::default())
            }
            ExpressionKind::Generic { base, arguments } => {
                self.applied(file, *base, &all(arguments))
            }
            ExpressionKind::Either(options) => all(options).iter().cloned().collect(),
            ExpressionKind::List(items) => Value::Tuple(all(items)).into(),
            ExpressionKind::Map(_) => Value::Object(file.clone(), id, true).into(),
            // A Python alias is written as a value, and `A['b']` in TypeScript is a member's type.
            ExpressionKind::Index { object, index } => match file.literal(*index) {
                Some(key) if file.semantics().members.string_index => (self
                    .instances(file, *object))
                .then(|of| self.item(file.family(), of, Some(key))),
                _ => match &file.facts[*index].kind {
                    ExpressionKind::List(items) => self.applied(file, *object, &all(items)),
                    _ => self.applied(file, *object, &all(&[*index])),
                },
            },
            // A base class with its constructor's arguments, or one that a function makes.
            ExpressionKind::Call { .. } => (self.evaluate(file, id))
                .then(|value| self.as_instance(file, value, &Arguments::default())),
            _ => self.evaluate(file, id),
        }
    }

    /// What the name of a type stands for.
    pub(super) fn type_meaning(&self, file: &File, id: ExpressionId) -> Values {
        match file.facts[id].kind {
            ExpressionKind::Name(_) => self.name_meaning(file, id, NameKind::Type),
            ExpressionKind::Member { object, name } => self.guard.run(|| {
                let outer = if file.semantics().types.qualifier_is_type {
                    self.load(&self.type_meaning(file, object))
                } else {
                    self.evaluate(file, object)
                };
                let found = outer.then(|outer| self.member(outer, &file.facts[name]));
                prefer(found, NameKind::Type)
            }),
            _ => self.meaning(file, id),
        }
    }

    fn applied(&self, file: &File, base: ExpressionId, arguments: &Arguments) -> Values {
        (self.type_meaning(file, base)).then(|value| self.as_instance(file, value, arguments))
    }

    pub(super) fn as_instance(&self, file: &File, value: &Value, arguments: &Arguments) -> Values {
        match value {
            Value::Definition(symbol, _) => self.instance_of(symbol, arguments).or_else(|| {
                match symbol.definition().kind.is_type() {
                    true => Values::default(),
                    // The operand of `typeof`.
                    false => self.load(&value.clone().into()),
                }
            }),
            Value::External(external) if external.form == ExternalKind::Item => {
                self.external_instance(file, external.module.clone(), &external.name, arguments)
            }
            Value::Namespace(_, path) => match path.rsplit_once('.') {
                Some((module, name)) => {
                    self.external_instance(file, Some(module.into()), name, arguments)
                }
                None => self.external_instance(file, None, path, arguments),
            },
            other => other.clone().into(),
        }
    }

    fn external_instance(
        &self,
        file: &File,
        module: Option<Rc<str>>,
        name: &str,
        arguments: &Arguments,
    ) -> Values {
        let last = name.rsplit('.').next().unwrap_or(name);
        let words = &file.conventions().types;
        match arguments.first() {
            _ if words.top.has(last) => Values::default(),
            _ if words.unions.has(last) => arguments.iter().cloned().collect(),
            Some(function) if words.results_of.has(last) => {
                function.then(|function| self.result_of(function))
            }
            Some(_) if words.tuples.has(last) => Value::Tuple(arguments.clone()).into(),
            Some(content) if words.wrappers.has(last) => content.clone(),
            _ => Value::External(Rc::new(External {
                module,
                name: name.into(),
                arguments: arguments.clone(),
                form: ExternalKind::Instance,
            }))
            .into(),
        }
    }

    pub(super) fn instance_of(&self, symbol: &Symbol, arguments: &Arguments) -> Values {
        let definition = symbol.definition();
        let instance = Instance {
            class: symbol.clone(),
            arguments: arguments.clone(),
            identity: Identity::Declared,
        };
        match definition.kind {
            DefinitionKind::Alias if !self.has_members(symbol) => self.supertypes_of(&instance),
            DefinitionKind::Variable | DefinitionKind::Constant => {
                let find = symbol.semantics().types.variable_as_type;
                find.map_or_else(Values::default, |find| find(self, symbol))
            }
            kind if kind.is_type() || kind == DefinitionKind::Module => {
                Value::Instance(instance).into()
            }
            _ => Values::default(),
        }
    }

    fn has_members(&self, symbol: &Symbol) -> bool {
        let mut following = symbol
            .facts
            .definitions
            .iter()
            .skip(symbol.id.0 as usize + 1);
        following
            .next()
            .is_some_and(|next| next.parent == Some(symbol.id))
    }

    /// The values of a type parameter's bound. In Python the bound may be a quoted name.
    pub(super) fn bound_of(&self, parameter: &TypeParameter) -> Values {
        let (file, Some(bound)) = (&parameter.file, parameter.bound) else {
            return Values::default();
        };
        match file.literal(bound) {
            Some(name) => (self.lookup(file, file.facts[bound].scope, name))
                .then(|class| self.as_instance(file, class, &Arguments::default())),
            None => self.instances(file, bound),
        }
    }

    /// The result of `new`.
    pub(super) fn construction(&self, file: &File, class: ExpressionId) -> Values {
        let (base, _) = file.split_generic(class);
        let is_named = matches!(
            file.facts[base].kind,
            ExpressionKind::Name(_) | ExpressionKind::Member { .. }
        );
        let is_literal_class = is_named
            && self
                .type_meaning(file, base)
                .values()
                .all(is_type_definition);
        self.instances(file, class).then(|value| match value {
            Value::Instance(instance) if is_literal_class => Value::Instance(Instance {
                identity: Identity::Exact,
                ..instance.clone()
            })
            .into(),
            // A function that is used as a class, or a case of a Rust enumeration.
            Value::Definition(function, _) => (self.content(function))
                .filtered(|made| !matches!(made, Value::External(_)))
                .or_else(|| Value::instance(function.clone(), Identity::Exact).into()),
            other => other.clone().into(),
        })
    }
}
