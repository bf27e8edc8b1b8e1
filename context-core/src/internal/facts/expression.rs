//! Values and types, reduced to what name resolution and link rules need.

use serde::{Deserialize, Serialize};

use super::{BindingId, ExpressionId, NameId, Position, ScopeId};

/// A value or a type.
///
/// Syntax that does not change what is meant is left out: parentheses, `await`, `?`, `!`, `&`, `*`,
/// nullability, and PHP's `::class`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expression {
    /// What it is.
    pub kind: ExpressionKind,
    /// Where its name stands: that of the member in `a.b`, and of the callee in a call. Otherwise
    /// where it starts.
    pub position: Position,
    /// The scope in which its names are looked up.
    pub scope: ScopeId,
}

/// The shapes of an [`Expression`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each field is explained by its variant")]
pub enum ExpressionKind {
    /// A name to look up in the scopes around. A path from the root, such as PHP's `\A\B`, starts
    /// with the empty name.
    Name(NameId),
    /// A name that the syntax marks as a variable, as PHP's `$a`. It never means a definition of
    /// a function or type.
    Variable(NameId),
    /// The value of a parameter that is a pattern, from which its parts are bound.
    Parameter(BindingId),
    /// The current instance or type: `this`, `self`, `static`, `Self`, `cls`, a Go receiver.
    This,
    /// The base type: `super`, `super()`, `parent`, `base`.
    Super,
    /// `a.b`, `a->b`, `A::b`, `A\B`, and Ruby's `@b` as a member of [`This`](Self::This).
    Member { object: ExpressionId, name: NameId },
    /// A call, a macro call, or an element of JSX or a Vue template. A trailing block or lambda is
    /// the last argument.
    Call {
        callee: ExpressionId,
        arguments: Vec<Argument>,
    },
    /// `new A(b)`, or a struct literal, whose fields are named arguments.
    New {
        class: ExpressionId,
        arguments: Vec<Argument>,
    },
    /// A module loaded by an expression: `import("a")`, `require("a")`. It indexes the imports.
    Module(u32),
    /// A string, symbol, number or boolean, without its quotes.
    Literal(NameId),
    /// Text joined from parts, by interpolation or by an operator.
    Concat(Vec<ExpressionId>),
    /// A list or tuple of values, or a tuple of types.
    List(Vec<ExpressionId>),
    /// Keys with their values: an object, dictionary or hash, or an object type. A bare key is a
    /// literal, and a spread has an unknown key.
    Map(Vec<(ExpressionId, ExpressionId)>),
    /// A function literal, or a method of an object literal.
    Function(ScopeId),
    /// `a[b]`
    Index {
        object: ExpressionId,
        index: ExpressionId,
    },
    /// An item that a loop takes from a collection.
    Element(ExpressionId),
    /// One of several: `a || b`, `a ?? b`, `c ? a : b`, a union or intersection of types.
    Either(Vec<ExpressionId>),
    /// `A<B>`, `A[B]` in a Python type. An array type has the base `Array`, and a Go map `Map`.
    Generic {
        base: ExpressionId,
        arguments: Vec<ExpressionId>,
    },
    /// A value with an asserted type.
    Cast {
        value: ExpressionId,
        to: ExpressionId,
    },
    /// An assignment to something other than a variable, such as `a.b = c`.
    Assign {
        target: ExpressionId,
        value: ExpressionId,
    },
    /// A test of equality or inequality with a literal or constant, also a `case` of a `switch`.
    Compare {
        left: ExpressionId,
        right: ExpressionId,
    },
    /// Anything else. The expressions inside it are still recorded.
    Unknown,
}

impl ExpressionKind {
    /// Gives each expression that this one holds directly to `visit`.
    #[inline]
    pub fn for_each_operand(&self, mut visit: impl FnMut(ExpressionId)) {
        match self {
            Self::Call {
                callee: head,
                arguments,
            }
            | Self::New {
                class: head,
                arguments,
            } => {
                visit(*head);
                arguments.iter().for_each(|each| visit(each.value));
            }
            Self::Member { object: only, .. } | Self::Element(only) => visit(*only),
            Self::Concat(parts) | Self::List(parts) | Self::Either(parts) => {
                parts.iter().copied().for_each(visit)
            }
            Self::Map(entries) => entries
                .iter()
                .flat_map(|(key, value)| [*key, *value])
                .for_each(visit),
            Self::Generic { base, arguments } => {
                visit(*base);
                arguments.iter().copied().for_each(visit);
            }
            Self::Index {
                object: a,
                index: b,
            }
            | Self::Cast { value: a, to: b }
            | Self::Assign {
                target: a,
                value: b,
            }
            | Self::Compare { left: a, right: b } => [*a, *b].into_iter().for_each(visit),
            Self::Name(_)
            | Self::Variable(_)
            | Self::Parameter(_)
            | Self::This
            | Self::Super
            | Self::Module(_)
            | Self::Literal(_)
            | Self::Function(_)
            | Self::Unknown => {}
        }
    }
}

/// An argument of a call.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Argument {
    /// The keyword, field or attribute that it is passed as.
    pub name: Option<NameId>,
    /// What is passed.
    pub value: ExpressionId,
}
