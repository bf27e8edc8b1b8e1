//! Decides whether one name means a given symbol.

use context_core::Confidence;
use context_core::internal::Symbol;
use context_core::internal::facts::{DefinitionKind, ExpressionId, ExpressionKind, Imported};

use super::target::Target;
use crate::languages::{HasLanguage, MemberAccess, Subtyping};
use crate::overloads::has_same_parameters;
use crate::value::{Access, Identity, Value, Values};
use crate::{File, Resolver};

impl Resolver<'_> {
    /// How sure it is that an expression means the target, or `None` if it means something else.
    pub(super) fn match_target(
        &self,
        file: &File,
        id: ExpressionId,
        target: &Target,
    ) -> Option<Confidence> {
        if file.facts.language.is_light() {
            return match target.constructed() {
                Some(class) if file.facts.last_name(id) == Some(class.name()) => {
                    file.arguments_of(id).map(|_| Confidence::Inferred)
                }
                _ => Some(self.match_by_name(file, id, target)),
            };
        }
        if let Some(class) = target.constructed()
            && (file.facts.last_name(id) != Some(target.symbol.name())
                || class.name() == target.symbol.name())
        {
            return self.match_construction(file, id, target);
        }
        if file.facts[id].kind == ExpressionKind::Super {
            let inherited = self
                .meaning(file, id)
                .then(|base| self.member(base, target.symbol.name()));
            return self.best_match(&inherited, target);
        }
        let is_field = file.semantics().names_are_calls()
            && matches!(file.facts[id].kind, ExpressionKind::Member { .. })
            && file.arguments_of(id).is_none();
        if is_field && target.symbol.definition().kind.is_callable() {
            return None;
        }
        let is_type = file.is_type(id) && !file.semantics().types.are_values;
        let meaning = if is_type {
            self.type_meaning(file, id)
        } else {
            self.denoted(file, id)
        };
        if let Some(confidence) = self.best_match(&meaning, target) {
            return Some(if self.is_one_of_several(file, &meaning, target) {
                confidence.min(Confidence::Inferred)
            } else {
                confidence
            });
        }
        match file.facts[id].kind {
            ExpressionKind::Member { .. } if is_other_member_kind(file, id, &target.symbol) => None,
            ExpressionKind::Member { object, .. } => {
                self.match_member(file, object, &meaning, target)
            }
            _ => self.match_name(file, id, &meaning, target),
        }
    }

    /// Whether a receiver may as well be of another class with such a member. Conditions do
    /// not narrow it here, so nothing proves which of them reaches the line.
    fn is_one_of_several(&self, file: &File, meaning: &Values, target: &Target) -> bool {
        file.semantics().types.unions_are_uncertain
            && target.holder.is_some()
            && (meaning.symbols()).any(|(other, confidence)| {
                confidence == Confidence::Resolved && !self.is_same(&other, &target.symbol)
            })
    }

    pub(super) fn match_import(
        &self,
        file: &File,
        index: usize,
        target: &Target,
        names: &[String],
    ) -> Option<Confidence> {
        let import = &file.facts.imports[index];
        let name = match import.imported {
            Imported::Name(name) => &file.facts[name],
            Imported::Module if file.semantics().imports.common_js => "default",
            _ => return None,
        };
        if !names.iter().any(|own| own == name) {
            return None;
        }
        let imported = self.import_value(file, index).then(|value| match value {
            Value::Module(module) if import.imported == Imported::Module => {
                self.export(module, name)
            }
            other => other.clone().into(),
        });
        let is_unknown = imported.is_empty() && name != "default" && !target.is_member();
        let values = self.load(&imported).with(imported);
        (self.best_match(&values, target)).or(is_unknown.then_some(Confidence::NameOnly))
    }

    pub(super) fn best_match(&self, values: &Values, target: &Target) -> Option<Confidence> {
        let matches = values.iter().filter_map(|(value, confidence)| {
            let access = match value {
                Value::Definition(_, access) => access.as_deref(),
                _ => None,
            };
            Some(confidence.min(self.relation(&value.symbol()?, access, target)?))
        });
        matches.max()
    }

    /// Whether naming one definition may reach the target.
    fn relation(
        &self,
        named: &Symbol,
        access: Option<&Access>,
        target: &Target,
    ) -> Option<Confidence> {
        if self.is_same(named, &target.symbol) {
            return Some(Confidence::Resolved);
        }
        if target.filled.contains(named) {
            return Some(Confidence::Inferred);
        }
        let (holder, access) = (target.holder.as_ref()?, access?);
        if named.name() != target.symbol.name()
            || !has_same_parameters(named, &target.symbol)
            || target.constructed().is_some()
        {
            return None;
        }
        let Value::Instance(receiver) = &access.receiver else {
            return None;
        };
        let is_callable = |symbol: &Symbol| symbol.definition().kind.is_callable();
        let is_uniform = named.semantics().members.access == MemberAccess::Uniform;
        if access.holder.class == *holder
            || (!is_uniform && is_callable(named) != is_callable(&target.symbol))
        {
            return None;
        }
        // A call through a base type may run the target. Go's embedding does not dispatch, unless
        // what is embedded is an interface.
        let subtyping = named.semantics().types.subtyping;
        let is_interface = |class: &Symbol| class.definition().kind == DefinitionKind::Interface;
        let base = if is_interface(&receiver.class) || subtyping == Subtyping::Inheritance {
            Some(&receiver.class).filter(|_| receiver.identity != Identity::Exact)
        } else {
            Some(&access.holder.class)
                .filter(|class| subtyping == Subtyping::ImplicitInterfaces && is_interface(class))
        };
        let is_through_base = || base.is_some_and(|base| self.is_subtype(holder, base).is_some());
        // A method with no body is only ever called through what implements it.
        let is_through_implementation = || {
            target.symbol.definition().is_declaration
                && self.is_subtype(&receiver.class, holder).is_some()
        };
        (is_through_base() || is_through_implementation()).then_some(Confidence::Inferred)
    }

    fn match_construction(
        &self,
        file: &File,
        id: ExpressionId,
        target: &Target,
    ) -> Option<Confidence> {
        file.arguments_of(id)?;
        let classes = self.denoted(file, id).with(self.type_meaning(file, id));
        let class = target.holder.as_ref()?;
        let constructors = classes.then(|made| match made {
            Value::Definition(own, _) if !own.definition().kind.is_type() => Values::default(),
            // A constructor that is named after its class is not inherited.
            _ if class.name() == target.symbol.name() => {
                let ancestors = self.ancestors(made).own;
                let own = ancestors.get(usize::from(matches!(made, Value::Base(_))));
                let own = own.filter(|own| self.is_same(&own.class, class));
                let members = own.into_iter().flat_map(|own| self.members(&own.class));
                (members.filter(|one| one.definition().kind == DefinitionKind::Constructor))
                    .collect()
            }
            Value::Definition(own, _) => self
                .member_named(own, target.symbol.name())
                .into_iter()
                .collect(),
            _ => self.member(made, target.symbol.name()),
        });
        self.best_match(&self.choose_overloads(file, id, constructors), target)
    }
}

/// Whether the syntax rules a member out: a field is never called, and a method always is.
fn is_other_member_kind(file: &File, id: ExpressionId, target: &Symbol) -> bool {
    let is_called = file.arguments_of(id).is_some();
    file.semantics().members.access == MemberAccess::ByCallSyntax
        && match target.definition().kind {
            DefinitionKind::Field => is_called,
            DefinitionKind::Method => !is_called,
            _ => false,
        }
}
