//! Judges the names that did not resolve to the target: ruled out, suggested, or just alike.

use context_core::Confidence;
use context_core::internal::facts::{DefinitionKind, ExpressionId, ExpressionKind, Imported};
use context_core::internal::{Language, Role, Symbol, path, split_words};

use super::target::Target;
use crate::guess::{is_common, is_distinctive, is_named_after, receiver_name};
use crate::library::among;
use crate::names::{Seen, Wanted};
use crate::value::{Form, Identity, Instance, Value, Values};
use crate::{File, Resolver};

/// What tests call the object that they test.
const TESTED_OBJECTS: &str = "sut subject instance underTest service target";

impl Resolver<'_> {
    pub(super) fn judge_name(
        &self,
        file: &File,
        id: ExpressionId,
        meaning: &Values,
        target: &Target,
    ) -> Option<Confidence> {
        if let Seen::Local(binding) = self.seen(file, id, Wanted::Value) {
            let member = self.destructured_from(file, binding)?;
            return self.guarded(|| self.judge(file, member, target));
        }
        if let Some((variable, _)) = meaning.symbols().next() {
            let definition = variable.definition();
            let member =
                (definition.value.filter(|_| variable.path == file.path)).filter(|value| {
                    *value != id && file.facts[*value].position == definition.position
                })?;
            return self.guarded(|| self.judge(file, member, target));
        }
        let is_variable = matches!(file.facts[id].kind, ExpressionKind::Variable(_));
        if is_variable || meaning.values().any(is_accounted_for) {
            return None;
        }
        match file.facts.language {
            Language::Ruby | Language::Kotlin | Language::Vue if target.is_member() => {
                self.judge_implicit(file, id, target)
            }
            _ if target.is_member() => None,
            _ => may_be_global(file, meaning, &target.symbol).then(|| self.by_name_alone(target)),
        }
    }

    /// A method of an unseen receiver: a block's, or that of a class which includes this module.
    fn judge_implicit(&self, file: &File, id: ExpressionId, target: &Target) -> Option<Confidence> {
        let this = self.this(file, file.facts[id].scope);
        let by_type = (this
            .values()
            .filter_map(|this| self.judge_missing(this, target)))
        .max();
        let is_only_one = !is_common(target.symbol.name()) && target.rivals(self).is_empty();
        by_type.max(Some(inferred_if(is_only_one)))
    }

    pub(super) fn judge_member(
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
        if receivers.is_vague() || may_be_unseen_field(file, &receivers, &target.symbol) {
            return self.judge_unknown(file, object, &receivers, target);
        }
        let by_type = (receivers
            .values()
            .filter_map(|own| self.judge_missing(own, target)))
        .max();
        let is_open = !is_proven(&receivers) && target.is_member();
        by_type
            .max(is_open.then_some(Confidence::NameOnly))
            .map(|sure| sure.max(inferred_if(is_tested_object(file, object, &target.symbol))))
    }

    /// Judges a member of a receiver whose type is unknown.
    fn judge_unknown(
        &self,
        file: &File,
        object: ExpressionId,
        receivers: &Values,
        target: &Target,
    ) -> Option<Confidence> {
        let is_reachable = match file.family() {
            _ if target.is_member() => target.is_visible_in(file),
            Language::TypeScript => receivers.is_empty(),
            _ => receivers.is_empty() && is_imported(file, object),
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
        let names = |class: &Symbol| file.name_id(class.name()).is_some();
        let is_in_sight = container.as_ref().is_some_and(names);
        // What a typed library returns is mostly its own.
        let is_dynamic = matches!(
            file.family(),
            Language::Python | Language::Ruby | Language::Php
        );
        let is_foreign = !receivers.is_empty() && !is_dynamic && split_words(name).count() < 3;
        let is_rival_in_sight = |rival: &Symbol| self.holder(rival).is_none_or(|own| names(&own));
        Some(match is_in_sight {
            true => inferred_if(
                is_distinctive(name) && !target.rivals(self).iter().any(is_rival_in_sight),
            ),
            false if is_foreign => Confidence::NameOnly,
            false => self.by_name_alone(target),
        })
    }

    /// Judges a receiver of a known type in which the member was not found.
    fn judge_missing(&self, receiver: &Value, target: &Target) -> Option<Confidence> {
        match receiver {
            Value::Instance(instance) => self.judge_other_class(instance, target),
            Value::External(external) if external.form == Form::Instance => {
                let own = Value::instance(target.holder.clone()?, Identity::Declared);
                self.fits(&own, receiver).then_some(Confidence::NameOnly)
            }
            Value::Object(..) | Value::Parameter(_) if target.is_member() => {
                Some(Confidence::NameOnly)
            }
            _ => None,
        }
    }

    fn judge_other_class(&self, receiver: &Instance, target: &Target) -> Option<Confidence> {
        let (class, is_this) = (&receiver.class, receiver.identity == Identity::This);
        let is_base = self.is_subtype(target.holder.as_ref()?, class).is_some();
        if is_base && receiver.identity != Identity::Exact {
            // The code has narrowed the type, or relies on a subtype.
            return Some(inferred_if(is_this || target.rivals(self).is_empty()));
        }
        let is_mixin = matches!(
            class.definition().kind,
            DefinitionKind::Mixin | DefinitionKind::Module
        ) || class.name().ends_with("Mixin");
        let has_gaps = self.ancestors(&Value::Instance(receiver.clone())).has_gaps;
        (has_gaps || (is_mixin && is_this)).then(|| self.by_name_alone(target))
    }

    /// A name that only one definition has, and that no library is likely to have, suggests it.
    pub(super) fn by_name_alone(&self, target: &Target) -> Confidence {
        inferred_if(is_distinctive(target.symbol.name()) && target.rivals(self).is_empty())
    }
}

fn inferred_if(is_suggested: bool) -> Confidence {
    match is_suggested {
        true => Confidence::Inferred,
        false => Confidence::NameOnly,
    }
}

fn is_proven(values: &Values) -> bool {
    values.iter().any(|(_, sure)| sure == Confidence::Resolved)
}

/// Whether a name is known to mean something, as opposed to merely not being found.
fn is_accounted_for(value: &Value) -> bool {
    match value {
        Value::External(external) => external.module.is_some(),
        Value::Namespace(_, path) => path.contains('.'),
        _ => true,
    }
}

/// A name with no import is a built-in, unless a tool, a script tag or a wildcard provides it.
fn may_be_global(file: &File, meaning: &Values, target: &Symbol) -> bool {
    let mut imports = file.facts.imports.iter();
    match file.family() {
        Language::TypeScript => target.definition().parent.is_none(),
        _ if !target.definition().is_exported => false,
        Language::C | Language::Ruby => true,
        _ => meaning.is_empty() || imports.any(|import| import.imported == Imported::Everything),
    }
}

/// A name that nothing declares may be a generated or inherited field, as well as a library.
fn may_be_unseen_field(file: &File, receivers: &Values, target: &Symbol) -> bool {
    matches!(
        file.family(),
        Language::Java | Language::CSharp | Language::C
    ) && !target.definition().is_static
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
        own.retain(|word| !among("test tests spec", word));
        own == words(&target.path)
    };
    receiver_name(file, object).is_some_and(|name| among(TESTED_OBJECTS, name))
        && Role::of(&file.path) == Role::Test
        && is_about_target()
}
