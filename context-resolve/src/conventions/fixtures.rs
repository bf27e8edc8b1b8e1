//! The values that test frameworks hand to tests by name.

use context_core::internal::facts::{ExpressionKind, ScopeId};
use context_core::internal::path;

use super::has_annotation;
use crate::calls::Call;
use crate::languages::HasLanguage;
use crate::value::{Identity, Value, Values};
use crate::{File, Resolver};

impl Resolver<'_> {
    /// A test gets the fixture that has its parameter's name.
    pub(crate) fn parameter_by_convention(
        &self,
        file: &File,
        function: ScopeId,
        index: usize,
    ) -> Values {
        let scope = &file.facts[function];
        let (Some(id), Some(parameter)) = (scope.definition, scope.parameters.get(index)) else {
            return Values::default();
        };
        let own = file.symbol(id);
        let words = &file.conventions().tests;
        if !words.fixture_users.has(own.name()) && !has_annotation(&own, &words.fixture_annotations)
        {
            return Values::default();
        }
        let name = &file.facts[file.facts[*parameter].name];
        let shared = path::ancestors(&file.path)
            .flat_map(|folder| {
                words
                    .fixture_files
                    .whole()
                    .filter_map(|name| self.modules.file_at(folder, name))
            })
            .filter_map(|path| self.file(&path));
        let fixture = std::iter::once(file.clone())
            .chain(shared)
            .find_map(|file| {
                let mut named = file.definitions_named(name);
                named.find(|other| {
                    *other != own && has_annotation(other, &words.fixture_annotations)
                })
            });
        fixture.map_or_else(Values::default, |fixture| self.content(&fixture).inferred())
    }

    /// What `let(:name)`, `subject` or `described_class` means in an example group.
    pub(crate) fn example_value(&self, file: &File, scope: ScopeId, name: &str) -> Values {
        let declared =
            (file.facts.scopes_from(scope)).find_map(|group| declared_in_group(file, group, name));
        let words = &file.conventions().tests;
        let values = match declared {
            Some(block) => self.returned(file, block),
            None if words.described_class.has(name) => self.described(file, scope),
            None if words.described_instance.has(name) => {
                self.described(file, scope).then(|class| match class {
                    Value::Definition(class, _) => {
                        Value::instance(class.clone(), Identity::Exact).into()
                    }
                    _ => Values::default(),
                })
            }
            _ => Values::default(),
        };
        values.inferred()
    }

    fn described(&self, file: &File, scope: ScopeId) -> Values {
        let groups = file.facts.scopes_from(scope);
        let calls =
            groups.filter_map(|group| Call::at(file, file.parent(file.function_literal(group)?)?));
        let mut subjects = (calls.filter(|call| file.conventions().tests.groups.has(call.name())))
            .map(|call| {
                self.argument(&call, 0)
                    .filtered(|value| value.symbol().is_some())
            });
        subjects.find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// `create(:user)` in a test.
    pub(super) fn made_by_factory(&self, call: &Call<'_>) -> Values {
        let is_factory = call.file.conventions().tests.factories.has(call.name());
        let name = (call.arguments.first()).and_then(|first| call.file.literal(first.value));
        match name.filter(|_| is_factory) {
            Some(name) => self.class_named_like(call.file, name),
            None => Values::default(),
        }
    }
}

/// The block of the `let` or `subject` that declares a name directly in a group.
fn declared_in_group(file: &File, group: ScopeId, name: &str) -> Option<ScopeId> {
    let declarers = file.conventions().tests.declarers.whole();
    let callees = declarers
        .filter_map(|word| file.name_id(word))
        .flat_map(|word| file.expressions_named(word));
    callees
        .filter(|callee| file.facts[**callee].scope == group)
        .find_map(|callee| {
            let arguments = file.arguments_of(*callee)?;
            let ExpressionKind::Function(block) = file.facts[arguments.last()?.value].kind else {
                return None;
            };
            let is_named = file.literal(arguments.first()?.value) == Some(name)
                || file.facts.last_name(*callee) == Some(name);
            is_named.then_some(block)
        })
}
