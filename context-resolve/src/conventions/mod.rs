//! Habits that many libraries share: containers, facades, object mappers and test fixtures.
//!
//! The code here knows the shape of each habit. The words that a library uses for it are data, in
//! one file for each language under `conventions/` beside `src/`.
//!
//! None of this is proof, so what follows from it is at most inferred.

mod file;
mod fixtures;
mod models;
mod relations;
mod schema;
mod words;

use context_core::internal::Symbol;
use context_core::internal::facts::{DefinitionKind, ExpressionId, ExpressionKind};

pub(crate) use file::ConventionFile;
pub(crate) use schema::Conventions;
pub(crate) use words::Words;

use super::Resolver;
use super::calls::Call;
use super::file::File;
use super::members::members_inside;
use super::value::{Arguments, Identity, THUNK, Value, Values};
use crate::languages::HasLanguage;

impl Resolver<'_> {
    /// What a call returns by the look of its name and arguments: `app(A::class)`, `get<A>()`.
    pub(super) fn container_lookup(&self, call: &Call<'_>) -> Values {
        let words = &call.file.conventions().containers;
        let found = match call.name() {
            name if words.look_ups.has(name) => {
                let given = self.type_arguments(call).first().cloned();
                let instances = given.unwrap_or_else(|| self.instances_of(&self.argument(call, 0)));
                instances.filtered(|value| matches!(value, Value::Instance(_)))
            }
            name if words.stores.has(name) => self.store_hook(call),
            _ => Values::default(),
        };
        found.or_else(|| self.made_by_factory(call)).inferred()
    }

    /// Instances of the classes among some values.
    fn instances_of(&self, classes: &Values) -> Values {
        classes.then(|class| match class {
            Value::Definition(class, _) => self.instance_of(class, &Arguments::default()),
            _ => Values::default(),
        })
    }

    /// A store is used as `useStore().action()`, so its hook is read as the function that sets it up.
    fn store_hook(&self, call: &Call<'_>) -> Values {
        let definition = self.argument(call, call.arguments.len().saturating_sub(1));
        definition.then(|definition| match definition {
            Value::Object(..) => {
                let sections = &call.file.conventions().containers.store_sections;
                let members = self.load(&self.members_among(definition, sections));
                Value::container(THUNK, [members]).into()
            }
            setup => setup.clone().into(),
        })
    }

    /// Corrects what a definition holds or returns, where the language or a library changes it.
    pub(super) fn content_by_convention(
        &self,
        file: &File,
        symbol: &Symbol,
        found: Values,
    ) -> Values {
        let definition = symbol.definition();
        let enumeration = (definition.parent.map(|parent| symbol.sibling(parent)))
            .filter(|holder| holder.definition().kind == DefinitionKind::Enum);
        match enumeration {
            Some(holder) if definition.kind == DefinitionKind::Constant => {
                Value::instance(holder, Identity::Exact).into()
            }
            _ if has_annotation(symbol, &file.conventions().tests.yielding_annotations) => {
                found.then(|value| self.yielded(value))
            }
            _ => self
                .macro_relation(file, symbol)
                .or_else(|| self.relation_query(file, symbol))
                .or_else(|| found)
                .or_else(|| self.overridden_content(symbol)),
        }
    }

    /// An override with no types of its own has those of what it overrides.
    fn overridden_content(&self, member: &Symbol) -> Values {
        if !member.semantics().calls.overrides_inherit_results {
            return Values::default();
        }
        let base = self.overridden(member).into_iter().next();
        base.map_or_else(Values::default, |base| self.content(&base).inferred())
    }

    /// What a generator that sets something up hands over.
    fn yielded(&self, returned: &Value) -> Values {
        match returned {
            Value::External(generator) if generator.name.ends_with("ator") => {
                self.indexed_element(returned)
            }
            Value::Tuple(items) if items.len() == 1 => items[0].clone(),
            other => other.clone().into(),
        }
    }

    /// A facade forwards its static calls to the class that its accessor names.
    pub(super) fn bases_by_convention(&self, file: &File, class: &Symbol) -> Values {
        let accessors = (file.conventions().containers.facade_accessors.whole())
            .flat_map(|name| members_inside(file, class, name));
        let bodies = accessors.filter_map(|accessor| accessor.definition().body);
        self.instances_of(&bodies.map(|body| self.returned(file, body)).collect())
    }
}

pub(crate) fn has_annotation(symbol: &Symbol, names: &Words) -> bool {
    let name_of = |id: ExpressionId| match symbol.facts[id].kind {
        ExpressionKind::Call { callee, .. } => symbol.facts.last_name(callee),
        _ => symbol.facts.last_name(id),
    };
    let annotations = symbol.definition().annotations.iter();
    annotations
        .filter_map(|id| name_of(*id))
        .any(|name| names.has(name))
}
