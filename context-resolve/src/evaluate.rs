//! The values of expressions and of the fields and variables that they name.

use context_core::internal::Symbol;
use context_core::internal::facts::{DefinitionKind, ExpressionId, ExpressionKind, ScopeId};

use super::file::File;
use super::names::NameKind;
use super::value::{Access, ExternalKind, Identity, Value, Values};
use super::{MemoKey, Resolver};
use crate::languages::{HasLanguage, MemberAccess, StaticMembers};

/// A longer list is data, and its first items stand for the rest.
const MAX_ITEMS: usize = 12;

impl Resolver<'_> {
    /// The values of an expression, with fields and variables read.
    pub(super) fn evaluate(&self, file: &File, id: ExpressionId) -> Values {
        self.load(&self.meaning(file, id))
    }

    pub(super) fn evaluate_all(&self, file: &File, ids: &[ExpressionId]) -> Values {
        let ids = ids.iter().take(MAX_ITEMS);
        ids.map(|id| self.evaluate(file, *id)).collect()
    }

    /// What an expression stands for. A field or variable is left as its definition.
    pub(super) fn meaning(&self, file: &File, id: ExpressionId) -> Values {
        // With no local variables and no imports, even a name in scope proves nothing.
        if file.facts.language.is_light() {
            return Values::default();
        }
        self.memoized(file, MemoKey::Meaning(id), || self.find_meaning(file, id))
    }

    fn find_meaning(&self, file: &File, id: ExpressionId) -> Values {
        let expression = &file.facts[id];
        match &expression.kind {
            ExpressionKind::Name(_) | ExpressionKind::Variable(_) => {
                self.name_meaning(file, id, NameKind::Value)
            }
            ExpressionKind::Parameter(binding) => self.binding_value(file, *binding),
            ExpressionKind::This => self.this(file, expression.scope),
            ExpressionKind::Super => {
                (file.semantics().names.super_value)(self, file, expression.scope)
            }
            ExpressionKind::Member { object, name } => {
                self.access(file, id, *object, &file.facts[*name])
            }
            ExpressionKind::Call { .. } => self.call_result(file, id),
            ExpressionKind::New { class, .. } => (self.construction(file, *class))
                .then(|made| self.with_inferred_arguments(file, id, made).into()),
            ExpressionKind::Module(import) => self.import_value(file, *import as usize),
            ExpressionKind::Literal(_) | ExpressionKind::Concat(_) => {
                Value::external(None, "literal", ExternalKind::Instance).into()
            }
            ExpressionKind::List(items) => {
                let items = items.iter().take(MAX_ITEMS);
                Value::Tuple(items.map(|item| self.evaluate(file, *item)).collect()).into()
            }
            ExpressionKind::Map(_) => Value::Object(file.clone(), id, false).into(),
            ExpressionKind::Function(scope) => Value::Function(file.clone(), *scope).into(),
            ExpressionKind::Index { object, index } => self.index(file, *object, *index),
            ExpressionKind::Element(collection) => {
                (self.evaluate(file, *collection)).then(|value| self.element(file.family(), value))
            }
            ExpressionKind::Either(options) => self.evaluate_all(file, options),
            ExpressionKind::Generic { base, .. } => self.meaning(file, *base),
            ExpressionKind::Cast { value, to } => {
                (self.instances(file, *to)).or_else(|| self.evaluate(file, *value).inferred())
            }
            ExpressionKind::Assign { value, .. } => self.evaluate(file, *value),
            ExpressionKind::Compare { .. } | ExpressionKind::Unknown => Values::default(),
        }
    }

    fn access(&self, file: &File, id: ExpressionId, object: ExpressionId, name: &str) -> Values {
        let receivers = self.receivers(file, object);
        let members = receivers.then(|receiver| self.member_from(file, receiver, name));
        if file.conventions().relations.are_properties() && file.arguments_of(id).is_none() {
            return self.model_property(members);
        }
        match file.semantics().members.access {
            MemberAccess::ByCallSyntax | MemberAccess::AlwaysCalls => {
                by_call_syntax(file, id, members)
            }
            MemberAccess::Uniform | MemberAccess::ByDeclaration => {
                self.choose_overloads(file, id, members)
            }
        }
    }

    /// The values of what stands before a member's name.
    pub(super) fn receivers(&self, file: &File, object: ExpressionId) -> Values {
        (self.evaluate(file, object)).or_better(|| self.named_after_class(file, object))
    }

    /// Reads the fields and variables among some values.
    pub(super) fn load(&self, values: &Values) -> Values {
        values.then(|value| match value {
            Value::Definition(symbol, access) => match symbol.definition().kind {
                DefinitionKind::Field | DefinitionKind::Variable | DefinitionKind::Constant => {
                    self.substitute_receiver(self.content(symbol), access.as_deref())
                }
                DefinitionKind::Module if symbol.definition().is_declaration => {
                    let find = symbol.semantics().imports.declared_module;
                    find.map_or_else(Values::default, |find| find(self, symbol))
                }
                kind if kind.is_callable() && symbol.semantics().names_are_calls() => {
                    self.substitute_receiver(self.content(symbol), access.as_deref())
                }
                _ => value.clone().into(),
            },
            _ => value.clone().into(),
        })
    }

    /// What a field or variable holds, or what a function returns.
    pub(super) fn content(&self, symbol: &Symbol) -> Values {
        let file = self.file_of(symbol);
        self.memoized(&file, MemoKey::Content(symbol.id), || {
            let definition = symbol.definition();
            let declared = definition.declared_type.map(|id| self.instances(&file, id));
            let values = declared.unwrap_or_default().or_else(|| {
                let value = definition.value.map(|id| self.evaluate(&file, id));
                let returned = definition.body.map(|body| self.returned(&file, body));
                let found = value.unwrap_or_default().with(returned.unwrap_or_default());
                if definition.kind.is_callable() {
                    found
                } else {
                    found.with(self.assigned_elsewhere(&file, symbol))
                }
            });
            self.content_by_convention(&file, symbol, values)
        })
    }

    pub(super) fn returned(&self, file: &File, function: ScopeId) -> Values {
        self.depend_on_scope(file, function);
        self.evaluate_all(file, &file.facts[function].returns)
    }

    /// What the file assigns to a field or variable apart from its declaration.
    fn assigned_elsewhere(&self, file: &File, symbol: &Symbol) -> Values {
        let candidates = file.expressions_named(symbol.definition().name).iter();
        let assignments = candidates.filter_map(|id| Some((*id, file.assigned_to(*id)?)));
        assignments
            .take(MAX_ITEMS)
            .filter(|(target, _)| {
                let meaning = self.meaning(file, *target);
                meaning.symbols().any(|(other, _)| other == *symbol)
            })
            .map(|(_, value)| self.evaluate(file, value))
            .collect()
    }

    /// The current instance: of the nearest type, extended type or object literal around a scope.
    pub(super) fn this(&self, file: &File, scope: ScopeId) -> Values {
        let mut is_static = false;
        for scope in file.facts.scopes_from(scope) {
            let Some(id) = file.facts[scope].definition else {
                continue;
            };
            let symbol = file.symbol(id);
            let definition = symbol.definition();
            let owners = match definition.kind {
                kind if kind.is_callable() && definition.owner.is_some() => self.owners(&symbol),
                DefinitionKind::Extension => self.extended(&symbol),
                DefinitionKind::Module if !file.semantics().has_mixin_modules() => continue,
                kind if kind.is_type() || kind == DefinitionKind::Module => {
                    if is_static && file.semantics().members.statics == StaticMembers::Separate {
                        return Value::definition(symbol).into();
                    }
                    Value::instance(symbol.clone(), Identity::This).into()
                }
                DefinitionKind::Method => {
                    is_static = definition.is_static;
                    self.object_around(file, scope)
                }
                _ => continue,
            };
            if !owners.is_empty() || definition.kind != DefinitionKind::Method {
                return owners.then(|owner| as_this(owner).into());
            }
        }
        Values::default()
    }

    /// The object literal of which a function is a method.
    fn object_around(&self, file: &File, function: ScopeId) -> Values {
        let object = file
            .function_literal(function)
            .and_then(|id| file.parent(id));
        object.map_or_else(Values::default, |id| match file.facts[id].kind {
            ExpressionKind::Map(_) => Value::Object(file.clone(), id, false).into(),
            _ => Values::default(),
        })
    }

    fn index(&self, file: &File, object: ExpressionId, index: ExpressionId) -> Values {
        let key = file.literal(index);
        (self.evaluate(file, object)).then(|value| self.item(file.family(), value, key))
    }

    /// What a member's type means for the receiver that it was reached through.
    pub(super) fn substitute_receiver(&self, values: Values, access: Option<&Access>) -> Values {
        match access {
            Some(access) => self.substitute(&values, &self.substitution_for(access)),
            None => values,
        }
    }
}

/// Chooses between a field and a method of one name, in the languages that keep them apart.
pub(super) fn by_call_syntax(file: &File, id: ExpressionId, members: Values) -> Values {
    let is_member = matches!(file.facts[id].kind, ExpressionKind::Member { .. });
    if !is_member || file.arguments_of(id).is_some() {
        return members.clone().filtered(is_function).or_else(|| members);
    }
    let fields = members.clone().filtered(|member| !is_function(member));
    if file.semantics().names_are_calls() {
        fields
    } else {
        fields.or_else(|| members)
    }
}

pub(super) fn is_function(value: &Value) -> bool {
    let symbol = value.symbol();
    symbol.is_some_and(|symbol| symbol.definition().kind.is_callable())
}

fn as_this(value: &Value) -> Value {
    let mut value = value.clone();
    if let Value::Instance(instance) = &mut value {
        instance.identity = Identity::This;
    }
    value
}
