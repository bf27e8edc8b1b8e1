//! Finds what a plain name means in its scope.

use context_core::internal::Symbol;
use context_core::internal::facts::{
    BindingId, DefinitionKind, ExpressionId, ExpressionKind, Imported, NameId, ScopeId,
};

use super::evaluate::by_call_syntax;
use super::file::File;
use super::value::{ExternalKind, Value, Values};
use super::{MemoKey, Resolver};
use crate::languages::{
    Extensions, HasLanguage, ImplicitReceiver, ModuleBlocks, UnknownName, Variables,
};

/// Types and values may share a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NameKind {
    Value,
    Type,
}

/// What a name sees.
pub(super) enum NameResolution {
    Local(BindingId),
    Other(Values),
}

impl Resolver<'_> {
    pub(super) fn name_meaning(&self, file: &File, id: ExpressionId, wanted: NameKind) -> Values {
        match self.resolve_name(file, id, wanted) {
            NameResolution::Local(binding) => self.local_meaning(file, binding),
            NameResolution::Other(values) if file.semantics().names_are_calls() => {
                by_call_syntax(file, id, values)
            }
            NameResolution::Other(values) => self.choose_overloads(file, id, values),
        }
    }

    /// What the name or variable at an expression sees.
    pub(super) fn resolve_name(
        &self,
        file: &File,
        id: ExpressionId,
        wanted: NameKind,
    ) -> NameResolution {
        let (facts, start) = (&file.facts, file.facts[id].scope);
        let Some(name) = file.own_name(id) else {
            return NameResolution::Other(Values::default());
        };
        let is_variable = matches!(facts[id].kind, ExpressionKind::Variable(_));
        for scope in facts.scopes_from(start) {
            if let Some(binding) = self.visible_binding(file, scope, id, wanted) {
                return NameResolution::Local(binding);
            }
            let values = if is_variable {
                defined_in(file, scope, &facts[name]).filtered(is_variable_definition)
            } else {
                self.in_scope(file, (scope, start), name, wanted)
            };
            let values = values.filtered(|value| is_in_reach(file, id, value));
            if !values.is_empty() {
                return NameResolution::Other(values);
            }
            if file.semantics().names.module_blocks == ModuleBlocks::ClosedScope
                && is_module(file, scope)
            {
                break;
            }
        }
        let is_imported = (file.imports_as(Some(name))).any(|(_, import)| import.scope <= start);
        let is_hidden = is_imported && file.semantics().imports.hide_globals;
        NameResolution::Other(if is_variable || is_hidden {
            Values::default()
        } else {
            self.global(file, start, name)
        })
    }

    /// What a name that is no local variable means in a scope, whether or not the file spells it.
    pub(super) fn lookup(&self, file: &File, start: ScopeId, name: &str) -> Values {
        let scopes = file.facts.scopes_from(start);
        let mut found = scopes.map(|scope| self.declared_in(file, scope, name));
        (found.find(|values| !values.is_empty())).unwrap_or_default()
    }

    fn in_scope(
        &self,
        file: &File,
        (scope, start): (ScopeId, ScopeId),
        name: NameId,
        wanted: NameKind,
    ) -> Values {
        let name = &file.facts[name];
        let values = if self.sees_members(file, scope, start) {
            self.implicit_member(file, scope, start, name, wanted)
        } else {
            Values::default()
        };
        let fits = |value: &Value| fits(file, value, wanted);
        let values = values
            .filtered(fits)
            .or_else(|| self.declared_in(file, scope, name).filtered(fits));
        prefer(values, wanted)
    }

    /// What a scope defines or imports under a name.
    pub(super) fn declared_in(&self, file: &File, scope: ScopeId, name: &str) -> Values {
        let defined = defined_in(file, scope, name);
        let rules = &file.semantics().imports;
        if !defined.is_empty() && !rules.merge_with_definitions {
            return defined;
        }
        defined
            .with(self.imported_in(file, scope, name))
            .or_else(|| {
                if rules.wildcards_are_scoped {
                    self.through_wildcards(file, scope, name)
                } else {
                    Values::default()
                }
            })
    }

    fn imported_in(&self, file: &File, scope: ScopeId, name: &str) -> Values {
        let named = file.name_id(name).into_iter();
        let binds = file.semantics().imports.binds_implicitly;
        let packages = file.imports_as(None).filter(|(_, import)| {
            import.imported == Imported::Module
                && import.scope == scope
                && binds.is_some_and(|binds| binds(self, file, import, name))
        });
        (named.flat_map(|name| file.imports_as(Some(name))))
            .filter(|(_, import)| import.scope == scope)
            .chain(packages)
            .map(|(index, _)| self.import_value(file, index))
            .collect()
    }

    /// Whether the members of a scope's type can be named there without a receiver.
    fn sees_members(&self, file: &File, scope: ScopeId, start: ScopeId) -> bool {
        let Some(definition) = file.facts[scope].definition.map(|id| &file.facts[id]) else {
            return receiver_of_lambda(file, scope).is_some();
        };
        let is_type = definition.kind.is_type() || definition.kind == DefinitionKind::Module;
        match file.semantics().names.implicit_receiver {
            ImplicitReceiver::Never => false,
            ImplicitReceiver::InClassBody => is_type && scope == start,
            ImplicitReceiver::InType => is_type,
            ImplicitReceiver::InTypeAndAddedMethods => {
                is_type || (definition.owner.is_some() && definition.kind.is_callable())
            }
        }
    }

    fn lambda_receiver(&self, file: &File, scope: ScopeId) -> Values {
        receiver_of_lambda(file, scope).map_or_else(Values::default, |id| self.evaluate(file, id))
    }

    fn implicit_member(
        &self,
        file: &File,
        scope: ScopeId,
        start: ScopeId,
        name: &str,
        wanted: NameKind,
    ) -> Values {
        let is_constant = name.starts_with(char::is_uppercase);
        let names = &file.semantics().names;
        match wanted {
            _ if names.implicit_receiver == ImplicitReceiver::InClassBody => {
                file.definitions_in(scope, name).collect()
            }
            // Constants are found by the nesting first, and methods through `self` alone.
            _ if names.constants_nest && is_constant => self.constant_of_scope(file, scope, name),
            _ if names.constants_nest => {
                (self.this(file, start)).then(|this| self.member(this, name))
            }
            // A field may have the name of its type, and most types are not inherited.
            NameKind::Type => {
                let this = self.this(file, scope);
                this.then(|this| self.nested_type(this, name))
            }
            NameKind::Value => (self
                .lambda_receiver(file, scope)
                .or_else(|| self.this(file, scope)))
            .then(|this| self.member_from(file, this, name)),
        }
        .filtered(|value| matches!(value, Value::Definition(..)))
    }

    /// What a name means when no scope of its file has it.
    fn global(&self, file: &File, scope: ScopeId, name: NameId) -> Values {
        self.memoized(file, MemoKey::Global(name, scope), || {
            let name = &file.facts[name];
            let found = (file.semantics().names.global)(self, file, scope, name);
            found.or_else(|| unknown_global(file, name))
        })
    }
}

/// A name that the project does not define belongs to the language or a dependency, unless it may
/// be a method or variable that came from somewhere unseen.
fn unknown_global(file: &File, name: &str) -> Values {
    let is_capitalised = name.starts_with(char::is_uppercase);
    match file.semantics().names.unknown {
        UnknownName::Namespace | UnknownName::NamespaceOrField => {
            Value::Namespace(file.clone(), name.into()).into()
        }
        UnknownName::ExternalIfCapitalized if !is_capitalised => Values::default(),
        UnknownName::External | UnknownName::ExternalIfCapitalized => {
            Value::external(None, name, ExternalKind::Item).into()
        }
    }
}

/// The definitions of a scope that are named without a receiver.
pub(super) fn defined_in(file: &File, scope: ScopeId, name: &str) -> Values {
    let holder = file.facts[scope].definition.map(|id| file.facts[id].kind);
    let holds_members = holder.is_some_and(|kind| match kind {
        DefinitionKind::Namespace => false,
        DefinitionKind::Module => file.semantics().has_mixin_modules(),
        kind => kind.is_type() || kind == DefinitionKind::Extension,
    });
    let is_free = |symbol: &Symbol| {
        let definition = symbol.definition();
        (definition.owner.is_none()
            || symbol.semantics().members.extensions == Extensions::TopLevel)
            && match definition.kind {
                DefinitionKind::Field | DefinitionKind::Method => definition.owner.is_some(),
                DefinitionKind::Namespace | DefinitionKind::Extension => false,
                _ => !holds_members,
            }
    };
    file.definitions_in(scope, name).filter(is_free).collect()
}

/// False for a definition in a block of the file that does not hold the use.
fn is_in_reach(file: &File, usage: ExpressionId, value: &Value) -> bool {
    let Value::Definition(symbol, _) = value else {
        return true;
    };
    let block = symbol
        .definition()
        .block
        .filter(|_| symbol.path == file.path);
    block.is_none_or(|block| block.holds(file.facts[usage].position))
}

fn receiver_of_lambda(file: &File, scope: ScopeId) -> Option<ExpressionId> {
    (file.semantics().names.lambda_receiver?)(file, scope)
}

fn is_module(file: &File, scope: ScopeId) -> bool {
    let definition = file.facts[scope].definition;
    definition.is_some_and(|id| file.facts[id].kind == DefinitionKind::Module)
}

fn kind_of(value: &Value) -> Option<DefinitionKind> {
    value.symbol().map(|symbol| symbol.definition().kind)
}

fn is_variable_definition(value: &Value) -> bool {
    kind_of(value) == Some(DefinitionKind::Variable)
}

pub(super) fn is_type_definition(value: &Value) -> bool {
    kind_of(value).is_some_and(DefinitionKind::is_type)
}

fn fits(file: &File, value: &Value, wanted: NameKind) -> bool {
    let Some(kind) = kind_of(value) else {
        return true;
    };
    match file.semantics().names.variables {
        Variables::HaveSigil => kind != DefinitionKind::Variable,
        Variables::HideEverything => true,
        Variables::ApartFromTypes | Variables::ApartFromTypesAndMethods => {
            wanted == NameKind::Value || kind.is_type() || kind == DefinitionKind::Module
        }
    }
}

/// Where a type and a value share a name, keeps the one that is wanted.
pub(super) fn prefer(values: Values, wanted: NameKind) -> Values {
    let is_wanted = |value: &Value| match (kind_of(value), wanted) {
        (Some(kind), NameKind::Type) => kind.is_type(),
        (Some(DefinitionKind::Interface | DefinitionKind::Alias), NameKind::Value) => false,
        _ => true,
    };
    values.clone().filtered(is_wanted).or_else(|| values)
}
