//! Finds what a plain name means in its scope.

use context_core::internal::facts::{
    BindingId, DefinitionKind, ExpressionId, ExpressionKind, Imported, NameId, ScopeId,
};
use context_core::internal::{Language, Symbol};

use super::calls::Call;
use super::evaluate::by_call_syntax;
use super::file::File;
use super::value::{Form, Value, Values};
use super::{Question, Resolver};

/// Types and values may share a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Value,
    Type,
}

/// What a name sees.
pub(super) enum Seen {
    Local(BindingId),
    Other(Values),
}

impl Resolver<'_> {
    pub(super) fn name_meaning(&self, file: &File, id: ExpressionId, wanted: Wanted) -> Values {
        match self.seen(file, id, wanted) {
            Seen::Local(binding) => self.local_meaning(file, binding),
            Seen::Other(values) if file.family() == Language::Ruby => {
                by_call_syntax(file, id, values)
            }
            Seen::Other(values) => self.choose_overloads(file, id, values),
        }
    }

    /// What the name or variable at an expression sees.
    pub(super) fn seen(&self, file: &File, id: ExpressionId, wanted: Wanted) -> Seen {
        let (facts, start) = (&file.facts, file.facts[id].scope);
        let Some(name) = file.own_name(id) else {
            return Seen::Other(Values::default());
        };
        let is_variable = matches!(facts[id].kind, ExpressionKind::Variable(_));
        for scope in facts.scopes_from(start) {
            if let Some(binding) = self.visible_binding(file, scope, id, wanted) {
                return Seen::Local(binding);
            }
            let values = match is_variable {
                true => defined_in(file, scope, &facts[name]).filtered(is_variable_definition),
                false => self.in_scope(file, (scope, start), name, wanted),
            };
            if !values.is_empty() {
                return Seen::Other(values);
            }
            // A Rust module sees nothing of the one around it.
            if file.family() == Language::Rust && is_module(file, scope) {
                break;
            }
        }
        // An import that leads nowhere still hides any global of its name.
        let is_imported = (file.imports_as(Some(name))).any(|(_, import)| import.scope <= start);
        let is_hidden =
            is_imported && matches!(file.family(), Language::TypeScript | Language::Python);
        Seen::Other(match is_variable || is_hidden {
            true => Values::default(),
            false => self.global(file, start, name),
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
        wanted: Wanted,
    ) -> Values {
        let name = &file.facts[name];
        let values = match self.sees_members(file, scope, start) {
            true => self.implicit_member(file, scope, start, name, wanted),
            false => Values::default(),
        };
        let fits = |value: &Value| fits(file.family(), value, wanted);
        let values = values
            .filtered(fits)
            .or_else(|| self.declared_in(file, scope, name).filtered(fits));
        prefer(values, wanted)
    }

    /// What a scope defines or imports under a name.
    pub(super) fn declared_in(&self, file: &File, scope: ScopeId, name: &str) -> Values {
        let defined = defined_in(file, scope, name);
        // A Python name is often imported, or else defined if that fails. Rust keeps a function
        // and a module of one name apart.
        if !defined.is_empty() && !matches!(file.family(), Language::Python | Language::Rust) {
            return defined;
        }
        defined
            .with(self.imported_in(file, scope, name))
            .or_else(|| match file.family() {
                Language::Python | Language::Rust | Language::Go => {
                    self.through_wildcards(file, scope, name)
                }
                _ => Values::default(),
            })
    }

    fn imported_in(&self, file: &File, scope: ScopeId, name: &str) -> Values {
        let named = file.name_id(name).into_iter();
        let packages = file.imports_as(None).filter(|(_, import)| {
            file.family() == Language::Go
                && import.imported == Imported::Module
                && self.is_go_package(file, import, name)
        });
        (named.flat_map(|name| file.imports_as(Some(name))))
            .chain(packages)
            .filter(|(_, import)| import.scope == scope)
            .map(|(index, _)| self.import_value(file, index))
            .collect()
    }

    /// Whether the members of a scope's type can be named there without a receiver.
    fn sees_members(&self, file: &File, scope: ScopeId, start: ScopeId) -> bool {
        let Some(definition) = file.facts[scope].definition.map(|id| &file.facts[id]) else {
            return file.facts.language == Language::Kotlin
                && receiver_of_lambda(file, scope).is_some();
        };
        let is_type = definition.kind.is_type() || definition.kind == DefinitionKind::Module;
        match file.family() {
            Language::Java | Language::CSharp | Language::C | Language::Ruby => {
                is_type
                    || (definition.owner.is_some()
                        && definition.kind.is_callable()
                        && file.family() != Language::CSharp)
            }
            Language::Python => is_type && scope == start,
            _ => false,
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
        wanted: Wanted,
    ) -> Values {
        let is_constant = name.starts_with(char::is_uppercase);
        match file.family() {
            Language::Python => file.definitions_in(scope, name).collect(),
            // Constants are found by the nesting first, and methods through `self` alone.
            Language::Ruby if is_constant => self.ruby_nested(file, scope, name),
            Language::Ruby => (self.this(file, start)).then(|this| self.member(this, name)),
            // A field may have the name of its type, and most types are not inherited.
            _ if wanted == Wanted::Type => {
                let this = self.this(file, scope);
                this.then(|this| self.nested_type(this, name))
            }
            _ => (self
                .lambda_receiver(file, scope)
                .or_else(|| self.this(file, scope)))
            .then(|this| self.member_from(file, this, name)),
        }
        .filtered(|value| matches!(value, Value::Definition(..)))
    }

    /// What a name means when no scope of its file has it.
    fn global(&self, file: &File, scope: ScopeId, name: NameId) -> Values {
        self.remembered(file, Question::Global(name, scope), || {
            let name = &file.facts[name];
            let found = match file.family() {
                Language::Php | Language::Java | Language::CSharp => {
                    self.through_namespaces(file, scope, name)
                }
                Language::C => self.c_global(file, scope, name),
                Language::Go => self.in_own_go_package(file, name),
                Language::Ruby => (self.example_value(file, scope, name))
                    .or_else(|| self.ruby_global(file, scope, name)),
                Language::Rust => self.rust_global(file, scope, name),
                Language::TypeScript => self.script_global(file, name),
                _ => Values::default(),
            };
            found.or_else(|| unknown_global(file, name))
        })
    }
}

/// A name that the project does not define belongs to the language or a dependency, unless it may
/// be a method or variable that came from somewhere unseen.
fn unknown_global(file: &File, name: &str) -> Values {
    let is_capitalised = name.starts_with(char::is_uppercase);
    match file.family() {
        Language::Php | Language::CSharp | Language::Java | Language::C => {
            Value::Namespace(file.clone(), name.into()).into()
        }
        Language::Ruby if !is_capitalised => Values::default(),
        _ => Value::external(None, name, Form::Item).into(),
    }
}

/// The definitions of a scope that are named without a receiver.
pub(super) fn defined_in(file: &File, scope: ScopeId, name: &str) -> Values {
    let holder = file.facts[scope].definition.map(|id| file.facts[id].kind);
    let holds_members = holder.is_some_and(|kind| match kind {
        DefinitionKind::Namespace => false,
        DefinitionKind::Module => file.family() == Language::Ruby,
        kind => kind.is_type() || kind == DefinitionKind::Extension,
    });
    let is_free = |symbol: &Symbol| {
        let definition = symbol.definition();
        (definition.owner.is_none() || symbol.facts.language == Language::Kotlin)
            && match definition.kind {
                DefinitionKind::Field | DefinitionKind::Method => definition.owner.is_some(),
                DefinitionKind::Namespace | DefinitionKind::Extension => false,
                _ => !holds_members,
            }
    };
    file.definitions_in(scope, name).filter(is_free).collect()
}

/// What `this` is inside Kotlin's `a.apply { }`, `a.run { }` and `with(a) { }`.
fn receiver_of_lambda(file: &File, scope: ScopeId) -> Option<ExpressionId> {
    let call = Call::at(file, file.parent(file.function_literal(scope)?)?)?;
    match call.name() {
        "apply" | "run" => call.object(),
        "with" => Some(call.arguments.first()?.value),
        _ => None,
    }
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

fn fits(family: Language, value: &Value, wanted: Wanted) -> bool {
    let Some(kind) = kind_of(value) else {
        return true;
    };
    match family {
        Language::Php => kind != DefinitionKind::Variable,
        Language::TypeScript | Language::Python => true,
        _ => wanted == Wanted::Value || kind.is_type() || kind == DefinitionKind::Module,
    }
}

/// Where a type and a value share a name, keeps the one that is wanted.
pub(super) fn prefer(values: Values, wanted: Wanted) -> Values {
    let is_wanted = |value: &Value| match (kind_of(value), wanted) {
        (Some(kind), Wanted::Type) => kind.is_type(),
        (Some(DefinitionKind::Interface | DefinitionKind::Alias), Wanted::Value) => false,
        _ => true,
    };
    values.clone().filtered(is_wanted).or_else(|| values)
}
