//! What a parser reports of one file, in terms that every language shares.
//!
//! Facts depend on the file's language and text alone, so they are cached by content. They hold a
//! few flat tables that refer to each other by index: scopes, definitions, local bindings, imports,
//! exports and expressions. The resolver and the link rules read these, and never a syntax tree.

mod definition;
mod expression;
mod lookup;
mod outline;
mod scope;

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

pub use definition::{Definition, DefinitionKind};
pub use expression::{Argument, Expression, ExpressionKind};
pub use lookup::Lookups;
pub use outline::{Bodies, BodyId, Digests};
pub use scope::{Binding, Block, Export, Import, Imported, Scope};

use super::Language;

/// Larger source files are generated tables, and would each take a second or more to parse.
pub const MAX_PARSED_BYTES: u64 = 4 << 20;

/// A place in a file's decoded text.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Position {
    /// From 1.
    pub line: u32,
    /// In bytes, from 0.
    pub column: u32,
}

/// The facts of one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileFacts {
    /// The language that the file was parsed as.
    pub language: Language,
    /// A comment at the top says that a tool wrote the file.
    pub is_generated: bool,
    /// Some of the file did not parse, so facts may be missing.
    pub has_errors: bool,
    /// The first and last line of each stretch that the grammar could not place, ascending.
    pub unparsed_lines: Vec<(u32, u32)>,
    /// Lines end in a carriage return alone, so that the whole file counts as one.
    pub has_lone_returns: bool,
    /// Each distinct name and string, without a sigil such as PHP's `$` or Ruby's `@` and `:`.
    pub names: Vec<Box<str>>,
    /// The first is the file itself. A parent comes before its children.
    pub scopes: Vec<Scope>,
    /// In source order. A parent comes before its children.
    pub definitions: Vec<Definition>,
    /// Parameters and local variables.
    pub bindings: Vec<Binding>,
    /// Names brought in from other files.
    pub imports: Vec<Import>,
    /// Names offered to other files, beside the definitions marked as exported.
    pub exports: Vec<Export>,
    /// Every use of a name in code or in a type. Operands come before the expression that has them.
    pub expressions: Vec<Expression>,
    /// Starts empty.
    #[serde(skip)]
    pub lookups: Lookups,
}

/// Declares the index type of one table. The parser makes every index, so none is out of range.
macro_rules! table {
    ($(#[$doc:meta])* $id:ident, $table:ident, $row:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $id(pub u32);

        impl Index<$id> for FileFacts {
            type Output = $row;

            #[inline]
            fn index(&self, id: $id) -> &$row {
                &self.$table[id.0 as usize]
            }
        }

        impl IndexMut<$id> for FileFacts {
            fn index_mut(&mut self, id: $id) -> &mut $row {
                &mut self.$table[id.0 as usize]
            }
        }
    };
}

table!(
    /// An index into [`FileFacts::names`].
    NameId, names, str
);
table!(
    /// An index into [`FileFacts::scopes`].
    ScopeId, scopes, Scope
);
table!(
    /// An index into [`FileFacts::definitions`].
    DefinitionId, definitions, Definition
);
table!(
    /// An index into [`FileFacts::bindings`].
    BindingId, bindings, Binding
);
table!(
    /// An index into [`FileFacts::expressions`].
    ExpressionId, expressions, Expression
);

impl ScopeId {
    /// The scope of the whole file.
    pub const FILE: Self = Self(0);
}

impl FileFacts {
    /// The facts of a file that holds nothing.
    pub fn empty(language: Language) -> Self {
        Self {
            language,
            is_generated: false,
            has_errors: false,
            unparsed_lines: Vec::new(),
            has_lone_returns: false,
            names: Vec::new(),
            scopes: vec![Scope::default()],
            definitions: Vec::new(),
            bindings: Vec::new(),
            imports: Vec::new(),
            exports: Vec::new(),
            expressions: Vec::new(),
            lookups: Lookups::default(),
        }
    }

    /// About how many bytes of memory the facts take, with their indexes.
    pub fn memory(&self) -> usize {
        /// What a row holds in lists and strings of its own, on average.
        const BEHIND_A_ROW: usize = 12;
        fn table<T>(rows: &[T]) -> usize {
            rows.len() * (size_of::<T>() + BEHIND_A_ROW)
        }
        let names = self.names.iter().map(|name| name.len());
        let signatures = self.definitions.iter().map(|own| own.signature.len());
        let modules = self.imports.iter().map(|own| own.module.len());
        names.chain(signatures).chain(modules).sum::<usize>()
            + table(&self.names)
            + table(&self.scopes)
            + table(&self.definitions)
            + table(&self.bindings)
            + table(&self.imports)
            + table(&self.expressions)
    }

    /// Each definition with its index.
    pub fn each_definition(&self) -> impl Iterator<Item = (DefinitionId, &Definition)> {
        (0..).map(DefinitionId).zip(&self.definitions)
    }

    /// Each expression with its index.
    pub fn each_expression(&self) -> impl Iterator<Item = (ExpressionId, &Expression)> {
        (0..).map(ExpressionId).zip(&self.expressions)
    }

    /// A scope and those around it, innermost first.
    pub fn scopes_from(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |scope| self[*scope].parent)
    }

    /// A definition and those around it, innermost first.
    pub fn definitions_from(&self, id: DefinitionId) -> impl Iterator<Item = DefinitionId> {
        std::iter::successors(Some(id), |id| self[*id].parent)
    }

    /// The last name of a path or type: `C` for `a.b.C<T>`.
    pub fn last_name(&self, id: ExpressionId) -> Option<&str> {
        self.last_name_id(id).map(|name| &self[name])
    }

    /// The index of the [`last_name`](Self::last_name).
    #[inline]
    pub fn last_name_id(&self, mut id: ExpressionId) -> Option<NameId> {
        loop {
            match self[id].kind {
                ExpressionKind::Name(name) | ExpressionKind::Member { name, .. } => {
                    return Some(name);
                }
                ExpressionKind::Generic { base, .. } => id = base,
                _ => return None,
            }
        }
    }

    /// The names that lead to a definition inside its file, outermost first, without namespaces.
    pub fn name_path(&self, id: DefinitionId) -> Vec<&str> {
        let mut names = Vec::new();
        for current in self.definitions_from(id) {
            let definition = &self[current];
            if current == id || definition.kind != DefinitionKind::Namespace {
                names.push(&self[definition.name]);
                names.extend(definition.owner.and_then(|owner| self.last_name(owner)));
            }
        }
        names.reverse();
        names
    }

    /// A definition's name after those of its owners, such as `UserService::updateEmail`.
    pub fn qualified_name(&self, id: DefinitionId) -> String {
        self.name_path(id).join(self.language.separator())
    }
}
