//! Habits that many libraries share: containers, facades, object mappers and test fixtures.
//!
//! None of this is proof, so what follows from it is at most inferred.

mod fixtures;
mod records;

use context_core::internal::facts::{DefinitionKind, ExpressionId, ExpressionKind};
use context_core::internal::{Language, Symbol};

use super::Resolver;
use super::calls::Call;
use super::file::File;
use super::library::among;
use super::members::members_inside;
use super::value::{Arguments, Identity, Value, Values};

/// Functions that are given a class and return an instance of it.
const LOOK_UPS: &str = "app resolve make makeWith inject get create instance mock spy partialMock \
    createMock createStub automock getBean getInstance GetService GetRequiredService \
    GetRequiredKeyedService CreateInstance For mockk get_object_or_404 instance_double";

impl Resolver<'_> {
    /// What a call returns by the look of its name and arguments: `app(A::class)`, `get<A>()`.
    pub(super) fn looked_up(&self, call: &Call<'_>) -> Values {
        let found = match call.name() {
            name if among(LOOK_UPS, name) => {
                let given = self.type_arguments(call).first().cloned();
                let instances = given.unwrap_or_else(|| self.instances_of(&self.argument(call, 0)));
                instances.filtered(|value| matches!(value, Value::Instance(_)))
            }
            "defineStore" => self.store_hook(call),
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
                let actions = self.load(&self.member(definition, "actions"));
                Value::container("Supplier", [actions]).into()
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
            _ if has_annotation(symbol, "contextmanager asynccontextmanager fixture") => {
                found.then(|value| self.yielded(value))
            }
            _ if file.family() == Language::Ruby => {
                self.association(file, symbol).or_else(|| found)
            }
            _ if file.family() == Language::Php
                && !self.relation_query(file, symbol).is_empty() =>
            {
                self.relation_query(file, symbol)
            }
            // An override with no types of its own has those of what it overrides.
            _ if found.is_empty() => {
                let base = self.overridden(symbol).into_iter().next();
                base.map_or(found, |base| self.content(&base).inferred())
            }
            _ => found,
        }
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
        let accessors = members_inside(file, class, "getFacadeAccessor");
        let bodies = accessors.filter_map(|accessor| accessor.definition().body);
        self.instances_of(&bodies.map(|body| self.returned(file, body)).collect())
    }
}

fn has_annotation(symbol: &Symbol, names: &str) -> bool {
    let name_of = |id: ExpressionId| match symbol.facts[id].kind {
        ExpressionKind::Call { callee, .. } => symbol.facts.last_name(callee),
        _ => symbol.facts.last_name(id),
    };
    let annotations = symbol.definition().annotations.iter();
    annotations
        .filter_map(|id| name_of(*id))
        .any(|name| among(names, name))
}
