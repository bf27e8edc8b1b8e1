//! Names in the languages whose namespaces span files: PHP, Java, Kotlin, C#, C, C++ and Ruby.

use std::rc::Rc;
use std::sync::Arc;

use context_core::internal::facts::{DefinitionKind, ExpressionKind, Imported, ScopeId};
use context_core::internal::{Symbol, path};

use super::file::File;
use super::value::{Value, Values};
use super::{MemoKey, Resolver};
use crate::languages::{Extensions, HasLanguage};

/// How many files that seem to declare one name are parsed, nearest first.
const MAX_CANDIDATES: usize = 48;

/// Definitions, each after its namespace.
pub(super) type Namespaced = [(String, Symbol)];

impl Resolver<'_> {
    /// What a dotted path from the root names.
    pub(super) fn dotted_path(&self, file: &File, path: &str) -> Values {
        let root = Values::from(Value::Namespace(file.clone(), "".into()));
        let parts = path.split('.').filter(|part| !part.is_empty());
        parts.fold(root, |outer, part| outer.then(|one| self.member(one, part)))
    }

    pub(super) fn namespace_member(&self, file: &File, namespace: &str, name: &str) -> Values {
        let found = self.defined_in_namespace(file, namespace, name);
        found.or_else(|| Value::Namespace(file.clone(), joined(namespace, name).into()).into())
    }

    fn defined_in_namespace(&self, file: &File, namespace: &str, name: &str) -> Values {
        let mut found = self.in_namespace(file, namespace, name);
        let may_be_relative = found.is_empty()
            && !namespace.is_empty()
            && file.semantics().names.sees_outer_namespaces
            && (self.in_any_namespace(file, name).iter()).any(|(own, _)| own.ends_with(namespace));
        if may_be_relative {
            let outers = outer_namespaces(file).into_iter();
            let mut in_outers =
                outers.map(|outer| self.in_namespace(file, &joined(outer, namespace), name));
            found = in_outers
                .find(|found| !found.is_empty())
                .unwrap_or_default();
        }
        found.into_iter().collect()
    }

    /// A name in the namespaces that a file opens with a wildcard.
    pub(super) fn through_open_namespaces(&self, file: &File, name: &str) -> Values {
        self.memoized(file, MemoKey::Opened(name.into()), || {
            file.imports_as(None)
                .filter(|(_, import)| import.imported == Imported::Everything)
                .filter(|(_, import)| {
                    !file.semantics().imports.includes_files || !import.module.contains('.')
                })
                .map(|(index, _)| {
                    (self.import_value(file, index)).then(|open| match open {
                        Value::Namespace(from, namespace) => {
                            self.defined_in_namespace(from, namespace, name)
                        }
                        _ => self.member(open, name),
                    })
                })
                .collect::<Values>()
                .filtered(|value| matches!(value, Value::Definition(..)))
        })
    }

    /// The definitions of a name directly inside a namespace.
    pub(super) fn in_namespace(&self, from: &File, namespace: &str, name: &str) -> Vec<Symbol> {
        (from.semantics().names.in_namespace)(self, from, namespace, name)
    }

    /// Every definition of a name that is directly inside some namespace.
    pub(super) fn top_level(&self, from: &File, name: &str) -> Vec<Symbol> {
        let all = self.in_any_namespace(from, name);
        all.iter().map(|(_, symbol)| symbol.clone()).collect()
    }

    /// The same, each with its namespace.
    pub(super) fn in_any_namespace(&self, from: &File, name: &str) -> Rc<Namespaced> {
        let known = self
            .top_levels
            .get_or((from.family(), from.folder.clone()), Rc::default);
        known.get(name).unwrap_or_else(|| {
            let found = self.find_top_level(from, name).into_iter();
            let found: Rc<Namespaced> = found.map(|own| (self.namespace_of(&own), own)).collect();
            known.insert(name.to_owned(), found.clone());
            found
        })
    }

    fn find_top_level(&self, from: &File, name: &str) -> Vec<Symbol> {
        let is_top_level = |symbol: &Symbol| {
            let definition = symbol.definition();
            let parent = definition.parent.map(|id| symbol.facts[id].kind);
            let is_in_namespace = parent.is_none_or(|kind| kind == DefinitionKind::Namespace);
            // The cases of a plain C enumeration are named without it.
            let is_unscoped_case = parent == Some(DefinitionKind::Enum)
                && symbol.facts[definition.scope].definition != definition.parent;
            let rules = symbol.semantics();
            if definition.kind == DefinitionKind::Namespace {
                false
            } else if is_unscoped_case {
                true
            } else if rules.names.constants_nest {
                parent.is_none() || name.starts_with(char::is_uppercase)
            } else {
                is_in_namespace
                    && (definition.owner.is_none()
                        || rules.members.extensions == Extensions::TopLevel)
            }
        };
        let files = self.declaring(from, name);
        let named = files.iter().flat_map(|file| file.definitions_named(name));
        named.filter(is_top_level).collect()
    }

    /// The files that may declare a name for others, nearest first.
    pub(super) fn declaring(&self, from: &File, name: &str) -> Vec<File> {
        let is_searched =
            from.semantics().imports.prefers_text_search && self.searched.borrow().contains(name);
        let mut paths = if is_searched {
            self.may_define(name, Some(from.family()))
        } else {
            self.modules.declaring(from.family(), None, name)
        };
        paths.retain(|path| !self.codebase.is_bundle(path));
        paths.sort_by_cached_key(|other| usize::MAX - path::shared_depth(&from.path, other));
        paths.truncate(MAX_CANDIDATES);
        self.files(&paths)
    }

    /// The dotted path of what is around a definition. Where constants nest, classes count.
    pub(super) fn namespace_of(&self, symbol: &Symbol) -> String {
        if !symbol.semantics().names.constants_nest {
            return self.file_of(symbol).namespace(symbol.definition().scope);
        }
        let mut parts = Vec::new();
        for id in symbol.facts.definitions_from(symbol.id) {
            if id != symbol.id {
                parts.push(&symbol.facts[symbol.facts[id].name]);
            }
            let mut owner = symbol.facts[id].owner;
            while let Some(id) = owner {
                parts.extend(symbol.facts.last_name(id).filter(|name| !name.is_empty()));
                owner = match symbol.facts[id].kind {
                    ExpressionKind::Member { object, .. } => Some(object),
                    _ => None,
                };
            }
        }
        parts.reverse();
        parts.join(".")
    }

    /// A constant directly inside the class or module of a scope, in any file that opens it.
    pub(super) fn constant_of_scope(&self, file: &File, scope: ScopeId, name: &str) -> Values {
        let holder = file.facts[scope].definition.map(|id| file.symbol(id));
        holder.map_or_else(Values::default, |holder| {
            self.nested_constant(&holder, name)
        })
    }

    pub(super) fn nested_constant(&self, holder: &Symbol, name: &str) -> Values {
        let (file, path) = (self.file_of(holder), self.full_name(holder));
        self.in_namespace(&file, &path, name).into_iter().collect()
    }

    pub(super) fn full_name(&self, symbol: &Symbol) -> String {
        joined(&self.namespace_of(symbol), symbol.name())
    }
}

/// In C# and C++, a path may start in any namespace that the file is in or opens.
fn outer_namespaces(file: &File) -> Vec<&str> {
    let facts = &file.facts;
    let namespaces = (facts.definitions.iter())
        .filter(|own| own.kind == DefinitionKind::Namespace && own.parent.is_none())
        .map(|own| &facts[own.name]);
    let mut outer: Vec<&str> = namespaces
        .flat_map(|own| {
            own.rmatch_indices('.')
                .map(|(at, _)| &own[..at])
                .chain([own])
        })
        .collect();
    outer.dedup();
    outer
}

pub(super) fn joined(namespace: &str, name: &str) -> String {
    if namespace.is_empty() {
        name.to_owned()
    } else {
        format!("{namespace}.{name}")
    }
}

/// The symbols that share the most folders with a file.
pub(super) fn nearest(from: &Arc<str>, mut symbols: Vec<Symbol>) -> Vec<Symbol> {
    let depth = |symbol: &Symbol| path::shared_depth(from, &symbol.path);
    let most = symbols.iter().map(depth).max();
    symbols.retain(|symbol| Some(depth(symbol)) == most);
    symbols
}
