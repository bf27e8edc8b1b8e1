//! What an expression may evaluate to.

use std::rc::Rc;
use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::facts::{ExpressionId, Position, ScopeId};
use context_core::internal::{Language, Symbol};

use super::file::File;

/// More alternatives than this say little, and multiply along a chain.
const MAX_ALTERNATIVES: usize = 40;

/// The name of a made-up function type, whose one argument is what a call returns.
pub(super) const THUNK: &str = "() =>";

/// Type arguments, or the items of a tuple.
pub(super) type Arguments = Rc<[Values]>;

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Value {
    /// A definition itself: a function, a class, or a field before it is read.
    Definition(Symbol, Option<Rc<Access>>),
    Instance(Instance),
    /// `super` inside a class.
    Base(Symbol),
    /// A file as a module.
    Module(File),
    /// A folder as a module: a Go package, or a Python one with no `__init__.py`.
    Package(Language, Arc<str>),
    /// A dotted path that names no type of the project. It may turn out to be an external type.
    Namespace(File, Rc<str>),
    /// An object literal or, if the flag is set, an object type.
    Object(File, ExpressionId, bool),
    Function(File, ScopeId),
    Tuple(Arguments),
    Parameter(TypeParameter),
    External(Rc<External>),
    /// A query or factory that a library builds for one of the project's classes.
    Query(Symbol),
}

/// How a member was reached.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Access {
    pub receiver: Value,
    /// The receiver as the supertype that declares the member.
    pub holder: Instance,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Instance {
    pub class: Symbol,
    pub arguments: Arguments,
    pub identity: Identity,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Identity {
    /// The class or any subtype.
    Declared,
    /// The class and no subtype, so no override can run.
    Exact,
    /// `this`, which stands for the receiver once a method returns it.
    This,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct TypeParameter {
    pub file: File,
    pub position: Position,
    pub bound: Option<ExpressionId>,
}

/// Something from the language or a dependency.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct External {
    pub module: Option<Rc<str>>,
    /// Dotted, and empty for the module itself.
    pub name: Rc<str>,
    pub arguments: Arguments,
    pub form: ExternalKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ExternalKind {
    /// A module, type or function.
    Item,
    /// A value of the type.
    Instance,
    /// What a library returned or holds, which may be anything, even one of the project's objects.
    Derived,
}

impl Value {
    pub fn definition(symbol: Symbol) -> Self {
        Self::Definition(symbol, None)
    }

    pub fn instance(class: Symbol, identity: Identity) -> Self {
        Self::Instance(Instance::new(class, identity))
    }

    pub fn external(module: Option<&str>, name: &str, form: ExternalKind) -> Self {
        Self::External(Rc::new(External {
            module: module.map(Rc::from),
            name: name.into(),
            arguments: Rc::default(),
            form,
        }))
    }

    /// A value of a built-in generic type.
    pub fn container(name: &str, arguments: impl Into<Arguments>) -> Self {
        Self::External(Rc::new(External {
            module: None,
            name: name.into(),
            arguments: arguments.into(),
            form: ExternalKind::Instance,
        }))
    }

    pub fn array(element: Values) -> Self {
        Self::container("Array", [element])
    }

    /// The definition that the value is. A function literal may be a method of its object.
    pub fn symbol(&self) -> Option<Symbol> {
        match self {
            Self::Definition(symbol, _) => Some(symbol.clone()),
            Self::Function(file, scope) => Some(file.symbol(file.facts[*scope].definition?)),
            _ => None,
        }
    }

    /// Whether the value says too little to rule out that it is one of the project's objects.
    pub fn is_vague(&self) -> bool {
        match self {
            Self::External(external) => external.form == ExternalKind::Derived,
            Self::Parameter(parameter) => parameter.bound.is_none(),
            Self::Query(_) => true,
            _ => false,
        }
    }
}

impl Instance {
    pub fn new(class: Symbol, identity: Identity) -> Self {
        Self {
            class,
            arguments: Rc::default(),
            identity,
        }
    }
}

impl External {
    pub fn last_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    pub fn with_form(&self, form: ExternalKind) -> Value {
        Value::External(Rc::new(Self {
            form,
            ..self.clone()
        }))
    }
}

/// The alternatives for one expression. None means that nothing is known.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Values(Vec<(Value, Confidence)>);

impl Values {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether nothing definite is known.
    pub fn is_vague(&self) -> bool {
        self.values().all(Value::is_vague)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Value, Confidence)> {
        (self.0.iter()).map(|(value, confidence)| (value, *confidence))
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().map(|(value, _)| value)
    }

    pub fn symbols(&self) -> impl Iterator<Item = (Symbol, Confidence)> {
        (self.iter()).filter_map(|(value, confidence)| Some((value.symbol()?, confidence)))
    }

    pub fn push(&mut self, value: Value, confidence: Confidence) {
        if let Some((_, known)) = self.0.iter_mut().find(|(other, _)| *other == value) {
            *known = confidence.max(*known);
        } else if self.0.len() < MAX_ALTERNATIVES {
            self.0.push((value, confidence));
        }
    }

    pub fn add(&mut self, other: Self) {
        for (value, confidence) in other.0 {
            self.push(value, confidence);
        }
    }

    pub fn with(mut self, other: Self) -> Self {
        self.add(other);
        self
    }

    /// No surer than `limit`.
    pub fn capped(mut self, limit: Confidence) -> Self {
        for (_, confidence) in &mut self.0 {
            *confidence = limit.min(*confidence);
        }
        self
    }

    pub fn inferred(self) -> Self {
        self.capped(Confidence::Inferred)
    }

    /// Follows each alternative. A result is no surer than the alternative that led to it.
    pub fn then(&self, mut step: impl FnMut(&Value) -> Self) -> Self {
        (self.iter().map(|(value, limit)| step(value).capped(limit))).collect()
    }

    pub fn filtered(mut self, mut keep: impl FnMut(&Value) -> bool) -> Self {
        self.0.retain(|(value, _)| keep(value));
        self
    }

    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_empty() { other() } else { self }
    }

    /// These values, unless they are vague and the others are not.
    pub fn or_better(self, other: impl FnOnce() -> Self) -> Self {
        if !self.is_vague() {
            return self;
        }
        let other = other();
        if other.is_vague() {
            self.or_else(|| other)
        } else {
            other
        }
    }
}

impl From<Value> for Values {
    fn from(value: Value) -> Self {
        Self(vec![(value, Confidence::Resolved)])
    }
}

impl FromIterator<Values> for Values {
    fn from_iter<I: IntoIterator<Item = Values>>(all: I) -> Self {
        all.into_iter().fold(Self::default(), Self::with)
    }
}

impl FromIterator<Symbol> for Values {
    fn from_iter<I: IntoIterator<Item = Symbol>>(symbols: I) -> Self {
        let values = symbols.into_iter().map(Value::definition);
        values.map(Self::from).collect()
    }
}
