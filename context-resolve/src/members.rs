//! The members of a value, own and inherited.

use std::rc::Rc;

use context_core::internal::Symbol;
use context_core::internal::facts::{DefinitionKind, ExpressionId, ExpressionKind};

use super::file::File;
use super::names::is_type_definition;
use super::value::{Access, External, ExternalKind, Identity, Instance, Value, Values};
use super::{MemoKey, Resolver};
use crate::conventions::Words;
use crate::languages::{HasLanguage, ModuleBlocks, OutsideMembers, StaticMembers};

/// More supertypes than this is a cycle or generated code.
const MAX_ANCESTORS: usize = 96;

/// A type and all its supertypes.
#[derive(Default)]
pub(super) struct Ancestors {
    /// The project's own, in the order in which members are looked up.
    pub own: Vec<Instance>,
    pub external: Vec<Rc<External>>,
    /// Object types and the like.
    pub other: Vec<Value>,
    /// Some supertype could not be resolved.
    pub is_incomplete: bool,
}

impl Resolver<'_> {
    /// A member as the code of one file sees it, which includes extensions.
    pub(super) fn member_from(&self, from: &File, receiver: &Value, name: &str) -> Values {
        (self.manager(receiver, name))
            .or_else(|| self.member(receiver, name))
            .or_better(|| self.extension(from, receiver, name))
            .or_better(|| self.library_field(from.family(), receiver, name))
    }

    pub(super) fn member(&self, receiver: &Value, name: &str) -> Values {
        match receiver {
            Value::Definition(symbol, _) => self.member_of_definition(receiver, symbol, name),
            Value::Instance(_) | Value::Base(_) => self.inherited(receiver, name),
            Value::Query(class) => self.query_member(class, name),
            Value::Module(file) => self.export(file, name),
            Value::Package(language, folder) => {
                let find = language.semantics().imports.package_member;
                find.map_or_else(Values::default, |find| find(self, folder, name))
            }
            Value::Namespace(file, path)
                if file.semantics().names.constants_nest
                    && !name.starts_with(char::is_uppercase) =>
            {
                Value::external(None, &format!("{path}.{name}"), ExternalKind::Derived).into()
            }
            Value::Namespace(file, path) => self.namespace_member(file, path, name),
            Value::Object(file, id, is_type) => self.entry(file, *id, *is_type, name),
            Value::Parameter(parameter) => self
                .guard
                .run(|| (self.bound_of(parameter)).then(|bound| self.member(bound, name))),
            Value::External(external) => external_member(external, name).into(),
            Value::Tuple(items) => {
                let item = name.parse().ok().and_then(|index: usize| items.get(index));
                item.cloned().unwrap_or_default()
            }
            Value::Function(..) => Values::default(),
        }
    }

    /// The members whose names a convention lists.
    pub(super) fn members_among(&self, receiver: &Value, names: &Words) -> Values {
        names
            .whole()
            .map(|name| self.member(receiver, name))
            .collect()
    }

    fn member_of_definition(&self, receiver: &Value, symbol: &Symbol, name: &str) -> Values {
        let definition = symbol.definition();
        let names = &symbol.semantics().names;
        let modules_are_scopes = matches!(
            names.module_blocks,
            ModuleBlocks::Scope | ModuleBlocks::ClosedScope
        );
        match (definition.kind, definition.body) {
            _ if names.constants_nest && name.starts_with(char::is_uppercase) => {
                (self.nested_constant(symbol, name)).or_else(|| self.inherited(receiver, name))
            }
            (DefinitionKind::Module, Some(body)) if modules_are_scopes => self
                .guard
                .run(|| self.declared_in(&self.file_of(symbol), body, name)),
            (DefinitionKind::Variable | DefinitionKind::Constant | DefinitionKind::Field, ..) => {
                let values = self.load(&receiver.clone().into());
                self.guard
                    .run(|| values.then(|value| self.member(value, name)))
            }
            (kind, ..) if kind.is_callable() => self.declared_outside(symbol, name),
            _ => self.inherited(receiver, name),
        }
    }

    /// The member of the first supertype that has one. Overloads come from all of them.
    fn inherited(&self, receiver: &Value, name: &str) -> Values {
        let ancestors = self.ancestors(receiver);
        let mut found = Values::default();
        let skipped = usize::from(matches!(receiver, Value::Base(_)));
        for holder in ancestors.own.into_iter().skip(skipped) {
            let own = self.own_members(&holder.class, name, receiver);
            let has_overloads = holder.class.semantics().has_overloads();
            let access = Rc::new(Access {
                receiver: receiver.clone(),
                holder,
            });
            let is_first = found.is_empty();
            found.add(own.then(|member| match member {
                Value::Definition(symbol, _) if is_first || is_new_overload(symbol, &found) => {
                    Value::Definition(symbol.clone(), Some(access.clone())).into()
                }
                _ => Values::default(),
            }));
            if !found.is_empty() && !has_overloads {
                break;
            }
        }
        found.or_else(|| {
            let others = ancestors.other.iter();
            (others.map(|other| self.guard.run(|| self.member(other, name)))).collect()
        })
    }

    /// The members of one type, wherever they are written.
    fn own_members(&self, class: &Symbol, name: &str, receiver: &Value) -> Values {
        let inside: Values = members_inside(&self.file_of(class), class, name).collect();
        let rules = &class.semantics().members;
        let all = match rules.outside {
            OutsideMembers::Declared => inside,
            OutsideMembers::Merged => inside.with(self.declared_outside(class, name)),
            OutsideMembers::Fallback => inside.or_else(|| self.declared_outside(class, name)),
        };
        let wants_static = matches!(receiver, Value::Definition(..) | Value::Query(_));
        let is_on_wanted_side = |value: &Value| {
            let symbol = value.symbol();
            symbol.is_some_and(|symbol| symbol.definition().is_static == wants_static)
        };
        let is_strict = rules.statics == StaticMembers::Separate
            && class.definition().kind == DefinitionKind::Class
            && !matches!(receiver, Value::Base(_))
            && !class
                .conventions()
                .models
                .forwarding_classes
                .has(class.name())
            && !name.starts_with(char::is_uppercase);
        match rules.statics {
            _ if is_strict => all.filtered(is_on_wanted_side),
            StaticMembers::Separate | StaticMembers::Preferred => {
                all.clone().filtered(is_on_wanted_side).or_else(|| all)
            }
            StaticMembers::Shared => all,
        }
    }

    /// A type declared inside a supertype.
    pub(super) fn nested_type(&self, receiver: &Value, name: &str) -> Values {
        let holders = self.ancestors(receiver).own;
        let nested = holders.iter().map(|holder| -> Values {
            members_inside(&self.file_of(&holder.class), &holder.class, name).collect()
        });
        let types = nested.collect::<Values>().filtered(is_type_definition);
        types.or_else(|| match holders.first() {
            Some(own)
                if own.class.semantics().members.outside == OutsideMembers::Declared
                    && name.starts_with(char::is_uppercase) =>
            {
                self.nested_outside(&own.class, name)
            }
            _ => Values::default(),
        })
    }

    pub(super) fn ancestors(&self, value: &Value) -> Ancestors {
        let mut ancestors = Ancestors::default();
        let start = match value {
            Value::Instance(instance) => instance.clone(),
            Value::Definition(class, _) | Value::Base(class) | Value::Query(class) => {
                Instance::new(class.clone(), Identity::Declared)
            }
            _ => return ancestors,
        };
        self.visit_supertypes(start, &mut ancestors);
        // Each type was added after its supertypes, last base first.
        ancestors.own.reverse();
        ancestors
    }

    fn visit_supertypes(&self, instance: Instance, ancestors: &mut Ancestors) {
        let mut pending = vec![(instance, false)];
        let mut seen: Vec<Symbol> = Vec::new();
        while let Some((instance, is_done)) = pending.pop() {
            if is_done {
                ancestors.own.push(instance);
                continue;
            }
            if seen.contains(&instance.class) || seen.len() >= MAX_ANCESTORS {
                continue;
            }
            seen.push(instance.class.clone());
            let supertypes = self.supertypes_of(&instance);
            let written = instance.class.definition().bases.len();
            ancestors.is_incomplete |= supertypes.values().count() < written;
            pending.push((instance, true));
            for supertype in supertypes.values() {
                match supertype {
                    Value::Instance(base) => pending.push((base.clone(), false)),
                    Value::External(base) => ancestors.external.push(base.clone()),
                    other => ancestors.other.push(other.clone()),
                }
            }
        }
    }

    /// The direct supertypes, those whose members win first.
    pub(super) fn supertypes_of(&self, instance: &Instance) -> Values {
        let class = &instance.class;
        let file = self.file_of(class);
        let bases = self.memoized(&file, MemoKey::Bases(class.id), || {
            let mut parts = vec![class.clone()];
            parts.extend(self.other_parts(class));
            let bases: Values = parts.iter().map(|part| self.written_bases(part)).collect();
            // A mixin's members override those of the superclass.
            let is_mixin = |base: &Value| match base {
                Value::Instance(base) => matches!(
                    base.class.definition().kind,
                    DefinitionKind::Mixin | DefinitionKind::Module
                ),
                _ => false,
            };
            bases.clone().filtered(is_mixin).with(bases)
        });
        if instance.arguments.is_empty() {
            bases
        } else {
            self.substitute(&bases, &self.substitution_of(instance))
        }
    }

    fn written_bases(&self, part: &Symbol) -> Values {
        let (file, definition) = (self.file_of(part), part.definition());
        let is_alias = definition.kind == DefinitionKind::Alias;
        let aliased = definition.declared_type.filter(|_| is_alias);
        let written = definition.bases.iter().copied().chain(aliased);
        let bases: Values = written.map(|base| self.instances(&file, base)).collect();
        bases.with(self.bases_by_convention(&file, part))
    }

    /// An entry of an object literal or object type.
    fn entry(&self, file: &File, id: ExpressionId, is_type: bool, name: &str) -> Values {
        let ExpressionKind::Map(entries) = &file.facts[id].kind else {
            return Values::default();
        };
        let named = (entries.iter().rev()).find(|(key, _)| file.literal(*key) == Some(name));
        if let Some((key, value)) = named {
            let at_key =
                |symbol: &Symbol| symbol.definition().position == file.facts[*key].position;
            let defined: Values = file.definitions_named(name).filter(at_key).collect();
            return defined.or_else(|| {
                if is_type {
                    self.instances(file, *value)
                } else {
                    self.meaning(file, *value)
                }
            });
        }
        let is_spread = |key: ExpressionId| file.facts[key].kind == ExpressionKind::Unknown;
        let spreads = entries.iter().rev().filter(|(key, _)| is_spread(*key));
        self.guard.run(|| {
            let mut found = spreads.map(|(_, spread)| {
                (self.evaluate(file, *spread)).then(|spread| self.member(spread, name))
            });
            found.find(|found| !found.is_vague()).unwrap_or_default()
        })
    }
}

/// The members written in a type's body. Those of a Kotlin companion count as the type's.
pub(super) fn members_inside(
    file: &File,
    class: &Symbol,
    name: &str,
) -> impl Iterator<Item = Symbol> {
    let companions = file.children_named(class.id, "Companion");
    let shared = companions.flat_map(move |companion| file.children_named(companion.id, name));
    let members = file.children_named(class.id, name).chain(shared);
    members.filter(move |member| {
        let definition = member.definition();
        let is_named_after_class = definition.kind == DefinitionKind::Constructor
            && definition.name == class.definition().name;
        !is_named_after_class && !class.definition().kind.is_callable()
    })
}

/// Whether a supertype's method is not overridden by one already found.
fn is_new_overload(method: &Symbol, found: &Values) -> bool {
    let mut known = found.symbols();
    known.all(|(known, _)| !super::overloads::has_same_parameters(method, &known))
}

fn external_member(external: &External, name: &str) -> Value {
    let is_path = external.name.is_empty() || name.starts_with(char::is_uppercase);
    let form = match external.form {
        ExternalKind::Item if is_path => ExternalKind::Item,
        _ => ExternalKind::Derived,
    };
    let path = match &*external.name {
        "" => name.to_owned(),
        outer => format!("{outer}.{name}"),
    };
    Value::external(external.module.as_deref(), &path, form)
}
