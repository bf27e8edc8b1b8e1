//! Scopes, and the names that come into them.

use serde::{Deserialize, Serialize};

use super::{BindingId, DefinitionId, ExpressionId, NameId, Position, ScopeId};

/// The part of a scope in which a name is visible: a plain block, or the code that a type test guards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    /// Its first place.
    pub start: Position,
    /// The first place after it.
    pub end: Position,
}

impl Block {
    /// Whether a place lies within it.
    pub fn holds(self, position: Position) -> bool {
        (self.start..self.end).contains(&position)
    }
}

/// The file, the body of a definition, or a function literal. A plain [`Block`] opens no scope.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    /// The scope around it.
    pub parent: Option<ScopeId>,
    /// The definition whose body it is. The file and anonymous functions have none.
    pub definition: Option<DefinitionId>,
    /// The first line.
    pub start_line: u32,
    /// The last line.
    pub end_line: u32,
    /// The parameters that a call's arguments fill, in order. A receiver is not among them.
    pub parameters: Vec<BindingId>,
    /// Type parameters, in order. The `declared_type` of each is its bound.
    pub type_parameters: Vec<BindingId>,
    /// What the function returns, explicitly or as its last expression.
    pub returns: Vec<ExpressionId>,
}

/// A parameter, or one declaration of or assignment to a local variable.
///
/// A use sees the last binding before it. Patterns are taken apart: `const {a} = b` binds `a` to
/// `b.a`, `a, b := f()` binds `a` to `f()[0]`, and `for a in b` binds `a` to an element of `b`.
/// A type test such as `a instanceof B` binds `a` anew for the code that it guards.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    /// The variable. A parameter that is a pattern has an empty name.
    pub name: NameId,
    /// Where its name stands.
    pub position: Position,
    /// The scope that it lives in.
    pub scope: ScopeId,
    /// The part of that scope that sees it, if not all.
    pub block: Option<Block>,
    /// Its type, from code or a doc comment.
    pub declared_type: Option<ExpressionId>,
    /// The value assigned, or a parameter's default.
    pub value: Option<ExpressionId>,
}

/// One name, or all the names, that a file takes from a module.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Import {
    /// The module as written: `./a`, `..a.b`, `App\Models`, `crate::a`, `java.util`, `a/b.h`.
    /// Where the syntax does not tell a module from an item, as in `use a::b::C`, the last part is
    /// taken as the item.
    pub module: String,
    /// What is taken from it.
    pub imported: Imported,
    /// The name that it gets here. `None` for a wildcard, and for a Go import with no alias.
    /// Python's `import a.b` gives two imports: of `a` as `a`, and of `a.b` with no name.
    pub local: Option<NameId>,
    /// Where the imported name, or else the module, stands.
    pub position: Position,
    /// The scope that gets the name.
    pub scope: ScopeId,
    /// The file offers the name to others in turn: `export { a } from`, `pub use`.
    pub is_exported: bool,
}

/// What an [`Import`] takes from its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Imported {
    /// The module itself: `import * as a`, `import a`, `require("a")`.
    Module,
    /// One of its names. A JavaScript default import is of the name `default`.
    Name(NameId),
    /// All of its names: `from a import *`, `using A;`, `#include`, Ruby's `require`.
    Everything,
}

/// A value that a JavaScript module offers under a name: `export { a as b }`, `exports.b = a`.
/// `export default a` and `module.exports = a` use the name `default`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Export {
    /// The name that other files import.
    pub name: NameId,
    /// What they get.
    pub value: ExpressionId,
}
