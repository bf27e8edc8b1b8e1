//! Named things that other code can refer to.

use serde::{Deserialize, Serialize};

use super::{Block, DefinitionId, ExpressionId, NameId, Position, ScopeId};

/// What a [`Definition`] defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DefinitionKind {
    /// A package or namespace that other files can add to. Its name has dots, as in
    /// `App.Services`. One that is declared without braces spans the rest of the file.
    Namespace,
    /// A Rust `mod`, a Ruby `module` or a TypeScript `namespace`.
    Module,
    /// A class, struct, union, record or Kotlin `object`.
    Class,
    /// An interface, or a Rust trait.
    Interface,
    /// A PHP trait.
    Mixin,
    /// An enumeration. Its cases are constants.
    Enum,
    /// A Rust `impl` block. It is named after the type that it adds to, which is its
    /// `declared_type`, and its base is the trait.
    Extension,
    /// Another name for its `declared_type`.
    Alias,
    /// A free or nested function, also a variable whose value is a function literal.
    Function,
    /// A function that is a member of a type or of an object literal.
    Method,
    /// `__init__`, `__construct`, `constructor`, `initialize`, or one named after its class.
    Constructor,
    /// A field or property. One that is declared by assignment, as in `self.a = b`, is a member of
    /// the class. A getter is a field whose body returns the value.
    Field,
    /// A constant or an enumeration's case.
    Constant,
    /// A variable outside any function.
    Variable,
    /// A macro.
    Macro,
}

impl DefinitionKind {
    /// Whether it has a body that runs when it is called.
    pub fn is_callable(self) -> bool {
        matches!(
            self,
            Self::Function | Self::Method | Self::Constructor | Self::Macro
        )
    }

    /// Whether it can be the type of a value.
    pub fn is_type(self) -> bool {
        matches!(
            self,
            Self::Class | Self::Interface | Self::Mixin | Self::Enum | Self::Alias
        )
    }
}

/// A named thing that other code can refer to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    /// The plain name. An anonymous default export is called `default`.
    pub name: NameId,
    /// What it is.
    pub kind: DefinitionKind,
    /// Where the name stands.
    pub position: Position,
    /// The first line, counting decorators and attributes but not comments.
    pub start_line: u32,
    /// The last line.
    pub end_line: u32,
    /// The header on one line, without the body and of bounded length.
    pub signature: String,
    /// The definition around it. The members of an object literal belong to the variable that
    /// holds it.
    pub parent: Option<DefinitionId>,
    /// The type that it is a member of, when it is written outside that type: a Go receiver, the
    /// `A` of C++'s `A::b` or of `A.prototype.b`, the receiver of an extension function.
    pub owner: Option<ExpressionId>,
    /// The scope that it is declared in.
    pub scope: ScopeId,
    /// The part of that scope that sees it, if not all.
    pub block: Option<Block>,
    /// The scope of its parameters and body, or of its members.
    pub body: Option<ScopeId>,
    /// What a function returns or a field, variable or alias holds, from code or a doc comment.
    pub declared_type: Option<ExpressionId>,
    /// The initial value of a field, constant or variable.
    pub value: Option<ExpressionId>,
    /// What it extends, implements, embeds or mixes in, superclass first.
    pub bases: Vec<ExpressionId>,
    /// Its decorators, attributes and annotations, each a name or a call.
    pub annotations: Vec<ExpressionId>,
    /// Other files can name it: it is marked `export` or `pub`, or is neither private nor `static`.
    pub is_exported: bool,
    /// It belongs to the type and not to an instance.
    pub is_static: bool,
    /// The body is elsewhere: a prototype, an overload's signature, an abstract method, `mod a;`.
    pub is_declaration: bool,
}

impl Definition {
    /// Whether a line lies within the definition.
    pub fn spans(&self, line: u32) -> bool {
        (self.start_line..=self.end_line).contains(&line)
    }
}
