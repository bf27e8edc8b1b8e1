//! Members written outside their type: `impl` blocks, Go methods, partial and reopened classes,
//! prototypes, and extension functions.

use context_core::internal::facts::{DefinitionKind, ScopeId};
use context_core::internal::{Symbol, path};

use super::file::File;
use super::value::{Identity, Value, Values};
use super::{MemoKey, Resolver};
use crate::languages::{Extensions, HasLanguage};

impl Resolver<'_> {
    /// The members with a name that are written outside a type's own body.
    pub(super) fn declared_outside(&self, class: &Symbol, name: &str) -> Values {
        let file = self.file_of(class);
        self.memoized(&file, MemoKey::Outside(class.id, name.into()), || {
            self.added_in(std::slice::from_ref(&file), class, name)
                .or_else(|| (file.semantics().members.elsewhere)(self, class, name))
        })
    }

    /// The members with a name that some files add to a type.
    pub(super) fn added_in(&self, files: &[File], class: &Symbol, name: &str) -> Values {
        let named = files.iter().flat_map(|file| file.definitions_named(name));
        named
            .filter(|member| self.is_added_to(member, class))
            .collect()
    }

    /// A C++ type that is defined outside the class that holds it: `struct A::B {}`.
    pub(super) fn nested_outside(&self, class: &Symbol, name: &str) -> Values {
        let files = self.declaring(&self.file_of(class), name);
        let named = files.iter().flat_map(|file| file.definitions_named(name));
        named
            .filter(|own| own.definition().kind.is_type())
            .filter(|own| {
                own.definition()
                    .owner
                    .and_then(|id| own.facts.last_name(id))
                    == Some(class.name())
            })
            .collect()
    }

    fn is_added_to(&self, member: &Symbol, class: &Symbol) -> bool {
        let definition = member.definition();
        let block = (definition.parent.map(|parent| member.sibling(parent)))
            .filter(|parent| parent.definition().kind == DefinitionKind::Extension);
        let owners = match block {
            Some(block) => self.extended(&block),
            None if member.semantics().members.extensions == Extensions::TopLevel => return false,
            None => self.owners(member),
        };
        (owners.values())
            .any(|owner| matches!(owner, Value::Instance(owner) if owner.class == *class))
    }

    /// The type that an `impl` block adds to.
    pub(super) fn extended(&self, block: &Symbol) -> Values {
        let written = block.definition().declared_type;
        written.map_or_else(Values::default, |id| {
            self.instances(&self.file_of(block), id)
        })
    }

    /// The type that a definition names as its owner, as a Go method does.
    pub(super) fn owners(&self, member: &Symbol) -> Values {
        let Some(owner) = member.definition().owner else {
            return Values::default();
        };
        (self.instances(&self.file_of(member), owner)).then(|owner| match owner {
            Value::Definition(function, _) => {
                Value::instance(function.clone(), Identity::Declared).into()
            }
            other => other.clone().into(),
        })
    }

    /// The type that a definition is a member of.
    pub(super) fn declaring_type(&self, member: &Symbol) -> Option<Symbol> {
        let parent = member.definition().parent.map(|id| member.sibling(id));
        let owners = match parent {
            _ if member.definition().owner.is_some() && !member.definition().kind.is_type() => {
                self.owners(member)
            }
            Some(block) if block.definition().kind == DefinitionKind::Extension => {
                self.extended(&block)
            }
            Some(parent) => {
                let kind = parent.definition().kind;
                let is_mixin =
                    kind == DefinitionKind::Module && member.semantics().has_mixin_modules();
                return (kind.is_type() || is_mixin).then_some(parent);
            }
            None => return None,
        };
        owners.values().find_map(|owner| match owner {
            Value::Instance(instance) => Some(instance.class.clone()),
            _ => None,
        })
    }

    /// The other definitions that add members or supertypes to a type.
    pub(super) fn other_parts(&self, class: &Symbol) -> Vec<Symbol> {
        let mut parts = (class.semantics().types.other_parts)(self, class);
        parts.retain(|part| part != class);
        parts
    }

    /// The extension functions that fit a receiver.
    pub(super) fn extension(&self, from: &File, receiver: &Value, name: &str) -> Values {
        if from.semantics().members.extensions == Extensions::Absent {
            return Values::default();
        }
        let mut candidates: Vec<Symbol> = from.definitions_named(name).collect();
        for file in self
            .declaring(from, name)
            .iter()
            .filter(|file| *file != from)
        {
            candidates.extend(file.definitions_named(name));
        }
        candidates.retain(|function| function.definition().owner.is_some());
        candidates.retain(|function| self.is_extension_visible(from, function));
        let fitting: Vec<Symbol> = (candidates.iter())
            .filter(|function| {
                let owners = self.owners(function);
                owners.is_empty() || owners.values().any(|owner| self.fits(receiver, owner))
            })
            .cloned()
            .collect();
        let pick = |symbols| -> Values {
            super::namespaces::nearest(&from.path, symbols)
                .into_iter()
                .collect()
        };
        // The supertypes of a library's type are unknown, so one library type may fit another.
        pick(fitting).or_else(|| {
            let may_fit = match receiver {
                Value::Instance(_) => !self.ancestors(receiver).external.is_empty(),
                Value::Namespace(..) | Value::External(_) | Value::Tuple(_) => true,
                _ => false,
            };
            candidates.retain(|function| {
                may_fit
                    && (self.owners(function).values())
                        .all(|owner| !matches!(owner, Value::Instance(_)))
            });
            pick(candidates).inferred()
        })
    }

    /// Whether a file's namespace or imports make an extension function visible.
    fn is_extension_visible(&self, from: &File, function: &Symbol) -> bool {
        let namespace = self.namespace_of(function);
        let last_scope = ScopeId(from.facts.scopes.len().saturating_sub(1) as u32);
        let is_around = path::is_within(
            &from.namespace(last_scope).replace('.', "/"),
            &namespace.replace('.', "/"),
        );
        let is_implicit = from.conventions().names.open_namespaces.has(&namespace);
        let project_namespaces = from.semantics().imports.project_namespaces;
        is_around
            || is_implicit
            || (from.facts.imports.iter()).any(|import| import.module.starts_with(&namespace))
            || project_namespaces
                .is_some_and(|find| find(&self.modules, &from.path).contains(&namespace))
    }

    /// Whether a value is known to have a type.
    pub(super) fn fits(&self, value: &Value, wanted: &Value) -> bool {
        match (value, wanted) {
            (_, Value::Parameter(_)) => true,
            (Value::External(own), Value::External(wanted)) => {
                own.last_name() == wanted.last_name()
            }
            (_, Value::External(wanted)) => (self.ancestors(value).external.iter())
                .any(|base| base.last_name() == wanted.last_name()),
            (_, Value::Instance(wanted)) => {
                (self.ancestors(value).own.iter()).any(|own| own.class == wanted.class)
            }
            _ => false,
        }
    }
}
