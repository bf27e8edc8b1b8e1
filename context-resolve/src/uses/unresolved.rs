//! Judges the names that did not resolve to the target: ruled out, suggested, or just alike.

use context_core::Confidence;
use context_core::internal::facts::{DefinitionKind, ExpressionId, ExpressionKind, Imported};
use context_core::internal::{Role, Symbol, path, split_words};

use super::target::Target;
use crate::guess::{is_common, is_distinctive, is_named_after, is_short_for, receiver_name};
use crate::languages::{Globals, HasLanguage, UnknownName};
use crate::names::{NameKind, NameResolution};
use crate::value::{ExternalKind, Identity, Instance, Value, Values};
use crate::{File, Resolver};

impl Resolver<'_> {
    pub(super) fn match_name(
        &self,
        file: &File,
        id: ExpressionId,
        meaning: &Values,
        target: &Target,
    ) -> Option<Confidence> {
        if let NameResolution::Local(binding) = self.resolve_name(file, id, NameKind::Value) {
            let member = self.destructured_from(file, binding)?;
            return self.guard.run(|| self.match_target(file, member, target));
        }
        if let Some((variable, _)) = meaning.symbols().next() {
            let definition = variable.definition();
            let member =
                (definition.value.filter(|_| variable.path == file.path)).filter(|value| {
                    *value != id && file.facts[*value].position == definition.position
                })?;
            return self.guard.run(|| self.match_target(file, member, target));
        }
        let is_variable = matches!(file.facts[id].kind, ExpressionKind::Variable(_));
        if is_variable || meaning.values().any(is_resolved) {
            return None;
        }
        // A framework may register a component under its file's name.
        if target.symbol.name_from_file().is_some() && file.semantics().names.has_unseen_receivers {
            Some(inferred_if(file.arguments_of(id).is_some()))
        } else if !target.is_member() {
            may_be_global(file, meaning, &target.symbol).then(|| self.by_name_alone(target))
        } else if file.semantics().names.has_unseen_receivers {
            self.match_implicit(file, id, target)
        } else {
            None
        }
    }

    /// A method of an unseen receiver: a block's, or that of a class which includes this module.
    fn match_implicit(&self, file: &File, id: ExpressionId, target: &Target) -> Option<Confidence> {
        let this = self.this(file, file.facts[id].scope);
        let by_type = (this
            .values()
            .filter_map(|this| self.match_missing(this, target)))
        .max();
        let is_only_one = !is_common(&target.symbol) && target.namesakes(self).is_empty();
        by_type.max(Some(inferred_if(is_only_one)))
    }

    pub(super) fn match_member(
        &self,
        file: &File,
        object: ExpressionId,
        meaning: &Values,
        target: &Target,
    ) -> Option<Confidence> {
        let receivers = self.evaluate(file, object);
        if meaning.symbols().next().is_some() {
            // Only the receiver's name said that it is something else.
            let is_guessed = receivers.is_vague() && !is_proven(meaning);
            return (is_guessed && target.is_member()).then_some(Confidence::NameOnly);
        }
        if receiver_name(file, object).is_some_and(|name| target.is_setting_of(name)) {
            return Some(Confidence::Inferred);
        }
        if receivers.is_vague() || may_be_unseen_field(file, &receivers, &target.symbol) {
            return self.match_unknown(file, object, &receivers, target);
        }
        let by_type = (receivers
            .values()
            .filter_map(|own| self.match_missing(own, target)))
        .max();
        let is_open = !is_proven(&receivers) && target.is_member();
        by_type
            .max(is_open.then_some(Confidence::NameOnly))
            .map(|sure| sure.max(inferred_if(is_tested_object(file, object, &target.symbol))))
    }

    /// Judges a member of a receiver whose type is unknown.
    fn match_unknown(
        &self,
        file: &File,
        object: ExpressionId,
        receivers: &Values,
        target: &Target,
    ) -> Option<Confidence> {
        let is_reachable = if target.is_member() {
            target.is_visible_in(file)
        } else {
            receivers.is_empty()
                && (file.semantics().members.object_literals || is_imported(file, object))
        };
        if !is_reachable {
            return None;
        }
        let (name, container) = (target.symbol.name(), target.container());
        let receiver = receiver_name(file, object).unwrap_or_default();
        if container
            .as_ref()
            .is_some_and(|own| is_named_after(receiver, own))
            || is_tested_object(file, object, &target.symbol)
        {
            return Some(Confidence::Inferred);
        }
        if let Some(confidence) = self.match_receiver_name(receiver, target) {
            return Some(confidence);
        }
        let names = |class: &Symbol| file.name_id(class.name()).is_some();
        let is_named_in_file = container.as_ref().is_some_and(names);
        // What a typed library returns is mostly its own.
        let is_dynamic = file.semantics().types.is_dynamic;
        let is_foreign = !receivers.is_empty() && !is_dynamic && split_words(name).count() < 3;
        let is_namesake_in_file =
            |namesake: &Symbol| self.declaring_type(namesake).is_none_or(|own| names(&own));
        Some(match is_named_in_file {
            true => inferred_if(
                is_distinctive(&target.symbol)
                    && !target.namesakes(self).iter().any(is_namesake_in_file),
            ),
            false if is_foreign => Confidence::NameOnly,
            false => self.by_name_alone(target),
        })
    }

    /// Chooses between the target and its namesakes, if a receiver's name fits the class of any.
    pub(super) fn match_receiver_name(
        &self,
        receiver: &str,
        target: &Target,
    ) -> Option<Confidence> {
        let holder = (target.holder.as_ref()).filter(|_| is_distinctive(&target.symbol))?;
        let fits =
            |class: &Symbol| is_named_after(receiver, class) || is_short_for(receiver, class);
        let mut rivals =
            (target.namesakes(self).iter()).filter_map(|other| self.declaring_type(other));
        if rivals.any(|rival| fits(&rival)) {
            Some(Confidence::NameOnly)
        } else {
            fits(holder).then_some(Confidence::Inferred)
        }
    }

    /// Judges a receiver of a known type in which the member was not found.
    fn match_missing(&self, receiver: &Value, target: &Target) -> Option<Confidence> {
        match receiver {
            Value::Instance(instance) => self.match_other_class(instance, target),
            Value::External(external) if external.form == ExternalKind::Instance => {
                let own = Value::instance(target.holder.clone()?, Identity::Declared);
                self.fits(&own, receiver).then_some(Confidence::NameOnly)
            }
            Value::Object(..) | Value::Parameter(_) if target.is_member() => {
                Some(Confidence::NameOnly)
            }
            _ => None,
        }
    }

    fn match_other_class(&self, receiver: &Instance, target: &Target) -> Option<Confidence> {
        let (class, is_this) = (&receiver.class, receiver.identity == Identity::This);
        let is_base = self.is_subtype(target.holder.as_ref()?, class).is_some();
        if is_base && receiver.identity != Identity::Exact {
            // The code has narrowed the type, or relies on a subtype.
            return Some(inferred_if(is_this || target.namesakes(self).is_empty()));
        }
        let is_mixin = matches!(
            class.definition().kind,
            DefinitionKind::Mixin | DefinitionKind::Module
        ) || class.name().ends_with("Mixin");
        let is_incomplete = self
            .ancestors(&Value::Instance(receiver.clone()))
            .is_incomplete;
        (is_incomplete || (is_mixin && is_this)).then(|| self.by_name_alone(target))
    }

    /// A name that only one definition has, and that no library is likely to have, suggests it.
    pub(super) fn by_name_alone(&self, target: &Target) -> Confidence {
        inferred_if(is_distinctive(&target.symbol) && target.namesakes(self).is_empty())
    }
}

pub(super) fn inferred_if(is_suggested: bool) -> Confidence {
    if is_suggested {
        Confidence::Inferred
    } else {
        Confidence::NameOnly
    }
}

fn is_proven(values: &Values) -> bool {
    values.iter().any(|(_, sure)| sure == Confidence::Resolved)
}

/// Whether a name is known to mean something, as opposed to merely not being found.
fn is_resolved(value: &Value) -> bool {
    match value {
        Value::External(external) => external.module.is_some(),
        Value::Namespace(_, path) => path.contains('.'),
        _ => true,
    }
}

/// A name with no import is a built-in, unless a tool, a script tag or a wildcard provides it.
fn may_be_global(file: &File, meaning: &Values, target: &Symbol) -> bool {
    let mut imports = file.facts.imports.iter();
    match file.semantics().names.globals {
        Globals::TopLevel => target.definition().parent.is_none(),
        _ if !target.definition().is_exported => false,
        Globals::Exported => true,
        Globals::ThroughWildcards => {
            meaning.is_empty() || imports.any(|import| import.imported == Imported::Everything)
        }
    }
}

/// A name that nothing declares may be a generated or inherited field, as well as a library.
fn may_be_unseen_field(file: &File, receivers: &Values, target: &Symbol) -> bool {
    file.semantics().names.unknown == UnknownName::NamespaceOrField
        && !target.definition().is_static
        && receivers
            .values()
            .all(|own| matches!(own, Value::Namespace(..)))
}

fn is_imported(file: &File, object: ExpressionId) -> bool {
    let name = file.own_name(object);
    name.is_some() && file.imports_as(name).next().is_some()
}

/// Whether a receiver is the `sut` of a test that is named after the target's file.
fn is_tested_object(file: &File, object: ExpressionId, target: &Symbol) -> bool {
    let words = |file| {
        split_words(path::stem(file))
            .map(str::to_lowercase)
            .collect::<Vec<_>>()
    };
    let is_about_target = || {
        let mut own = words(&file.path);
        own.retain(|word| !["test", "tests", "spec"].contains(&word.as_str()));
        own == words(&target.path)
    };
    receiver_name(file, object)
        .is_some_and(|name| file.conventions().tests.tested_objects.has(name))
        && Role::of(&file.path) == Role::Test
        && is_about_target()
}
