//! Names in the languages whose namespaces span files: PHP, Java, Kotlin, C#, C, C++ and Ruby.

use std::sync::Arc;

use context_core::internal::facts::{DefinitionKind, ExpressionKind, Imported, ScopeId};
use context_core::internal::{Language, Symbol, path};

use super::Resolver;
use super::file::File;
use super::imports::dotted;
use super::value::{Identity, Value, Values};

/// How many files that seem to declare one name are parsed, nearest first.
const MAX_CANDIDATES: usize = 48;

impl Resolver<'_> {
    /// What a dotted path from the root names.
    pub(super) fn dotted_path(&self, file: &File, path: &str) -> Values {
        if file.family() == Language::Php {
            return Value::Namespace(file.clone(), path.into()).into();
        }
        let root = Values::from(Value::Namespace(file.clone(), "".into()));
        let parts = path.split('.').filter(|part| !part.is_empty());
        parts.fold(root, |outer, part| outer.then(|one| self.member(one, part)))
    }

    pub(super) fn namespace_member(&self, file: &File, namespace: &str, name: &str) -> Values {
        let relative = outer_namespaces(file)
            .into_iter()
            .map(|outer| joined(outer, namespace));
        let mut found = std::iter::once(namespace.to_owned())
            .chain(relative.filter(|_| !namespace.is_empty()))
            .map(|namespace| self.in_namespace(file, &namespace, name));
        let found: Values = found
            .find(|found| !found.is_empty())
            .into_iter()
            .flatten()
            .collect();
        found.or_else(|| Value::Namespace(file.clone(), joined(namespace, name).into()).into())
    }

    /// A name in the file's own namespaces, or in one that it opens with a wildcard.
    pub(super) fn through_namespaces(&self, file: &File, scope: ScopeId, name: &str) -> Values {
        let own = file.namespace(scope);
        let mut namespaces = vec![own.as_str()];
        if matches!(file.family(), Language::CSharp | Language::C) {
            namespaces.extend(own.rmatch_indices('.').map(|(at, _)| &own[..at]));
        }
        // In PHP only functions and constants fall back to the root.
        let is_class = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        if file.family() != Language::Php || !is_class {
            namespaces.push("");
        }
        let mut found = (namespaces.iter()).map(|outer| self.in_namespace(file, outer, name));
        let found: Values = (found.find(|found| !found.is_empty()).into_iter().flatten()).collect();
        found
            .or_else(|| self.through_open_namespaces(file, name))
            .or_else(|| match file.family() {
                Language::Php if is_class => {
                    Value::Namespace(file.clone(), joined(&own, name).into()).into()
                }
                Language::CSharp => self.through_global_usings(file, &own, name),
                _ => Values::default(),
            })
    }

    fn through_open_namespaces(&self, file: &File, name: &str) -> Values {
        let imports = file.facts.imports.iter().enumerate();
        imports
            .filter(|(_, import)| import.imported == Imported::Everything)
            .filter(|(_, import)| file.family() != Language::C || !import.module.contains('.'))
            .map(|(index, _)| (self.import_value(file, index)).then(|open| self.member(open, name)))
            .collect::<Values>()
            .filtered(|value| matches!(value, Value::Definition(..)))
    }

    /// C# opens namespaces for a whole project, in any of its files or in the project's own.
    fn through_global_usings(&self, file: &File, own: &str, name: &str) -> Values {
        let candidates = self.top_level(file, name);
        let mut opened = Vec::new();
        if !candidates.is_empty() {
            opened = self.modules.global_usings(&file.path).to_vec();
        }
        let imports = file.facts.imports.iter();
        let relative = imports.map(|import| format!(".{}", dotted(&import.module)));
        let relative: Vec<String> = relative.collect();
        let is_open = |namespace: &str| {
            opened.iter().any(|open| open == namespace)
                || relative.iter().any(|end| {
                    (namespace.strip_suffix(end)).is_some_and(|outer| own.starts_with(outer))
                })
        };
        let open = (candidates.into_iter()).filter(|symbol| is_open(&self.namespace_of(symbol)));
        nearest(&file.path, open.collect()).into_iter().collect()
    }

    /// A C or C++ name from another file. The build is unknown, so linkage decides.
    pub(super) fn c_global(&self, file: &File, scope: ScopeId, name: &str) -> Values {
        let mut scopes = file.facts.scopes_from(scope);
        // The body of `void a::B::c()` sees the names of `a`.
        let owner = scopes.find_map(|id| {
            file.facts[id]
                .definition
                .filter(|id| file.facts[*id].owner.is_some())
        });
        self.through_namespaces(file, scope, name).or_else(|| {
            let owners = owner.map(|id| self.owners(&file.symbol(id)));
            owners.unwrap_or_default().then(|owner| match owner {
                Value::Instance(instance) => {
                    let namespace = self.namespace_of(&instance.class);
                    self.in_namespace(file, &namespace, name)
                        .into_iter()
                        .collect()
                }
                _ => Values::default(),
            })
        })
    }

    /// The definitions of a name directly inside a namespace. Of copies in several programs, those
    /// nearest to the file.
    pub(super) fn in_namespace(&self, from: &File, namespace: &str, name: &str) -> Vec<Symbol> {
        let folder = path::parent(&from.path).to_owned();
        let key = (from.family(), folder, namespace.to_owned(), name.to_owned());
        self.namespace_members.get_or(key, || {
            let is_inside = |symbol: &Symbol| self.namespace_of(symbol) == namespace;
            if from.family() == Language::Php
                && let Some(path) = self
                    .modules
                    .autoloaded(&from.path, &joined(namespace, name))
                && let Some(file) = self.file(&path)
                && let Some(class) = (file.definitions_named(name))
                    .find(|symbol| symbol.definition().kind.is_type() && is_inside(symbol))
            {
                return vec![class];
            }
            let mut found = self.top_level(from, name);
            found.retain(is_inside);
            match from.family() {
                Language::Ruby => found,
                Language::C => self.linked(from, found),
                _ => nearest(&from.path, found),
            }
        })
    }

    /// Keeps what a C file can link to or include: the nearest body, and the nearest declaration.
    fn linked(&self, from: &File, mut found: Vec<Symbol>) -> Vec<Symbol> {
        found.retain(|symbol| {
            let is_header = path::extension(&symbol.path).starts_with(['h', 'i']);
            let definition = symbol.definition();
            let is_shared = definition.is_exported
                && !definition.kind.is_type()
                && definition.kind != DefinitionKind::Macro;
            is_header || is_shared
        });
        let (declarations, bodies): (Vec<_>, Vec<_>) =
            (found.into_iter()).partition(|symbol| symbol.definition().is_declaration);
        let mut linked = nearest(&from.path, bodies);
        let has_type = linked
            .iter()
            .any(|symbol| symbol.definition().kind.is_type());
        if !has_type {
            linked.extend(nearest(&from.path, declarations));
        }
        linked
    }

    /// Every definition of a name that is directly inside some namespace.
    pub(super) fn top_level(&self, from: &File, name: &str) -> Vec<Symbol> {
        let is_top_level = |symbol: &Symbol| {
            let definition = symbol.definition();
            let parent = definition.parent.map(|id| symbol.facts[id].kind);
            match symbol.facts.language {
                _ if definition.kind == DefinitionKind::Namespace => false,
                // The cases of a plain C enumeration are named without it.
                _ if parent == Some(DefinitionKind::Enum)
                    && symbol.facts[definition.scope].definition != definition.parent =>
                {
                    true
                }
                Language::Ruby => parent.is_none() || name.starts_with(char::is_uppercase),
                Language::Kotlin => parent.is_none_or(|kind| kind == DefinitionKind::Namespace),
                _ => {
                    definition.owner.is_none()
                        && parent.is_none_or(|kind| kind == DefinitionKind::Namespace)
                }
            }
        };
        let files = self.declaring(from, name);
        let named = files.iter().flat_map(|file| file.definitions_named(name));
        named.filter(is_top_level).collect()
    }

    /// The files that may declare a name for others, nearest first.
    pub(super) fn declaring(&self, from: &File, name: &str) -> Vec<File> {
        let mut paths = match from.family() {
            // A pass over all the files of a C project can take seconds.
            Language::C if self.searched.borrow().contains(name) => {
                self.may_define(name, Some(Language::C))
            }
            family => self.modules.declaring(family, None, name),
        };
        paths.sort_by_key(|other| usize::MAX - path::shared_depth(&from.path, other));
        paths.truncate(MAX_CANDIDATES);
        self.files(&paths)
    }

    /// The dotted path of what is around a definition. In Ruby, classes and modules count.
    pub(super) fn namespace_of(&self, symbol: &Symbol) -> String {
        if symbol.facts.language != Language::Ruby {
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

    /// A constant directly inside the Ruby class or module of a scope, in any file that opens it.
    pub(super) fn ruby_nested(&self, file: &File, scope: ScopeId, name: &str) -> Values {
        let holder = file.facts[scope].definition.map(|id| file.symbol(id));
        holder.map_or_else(Values::default, |holder| self.ruby_constant(&holder, name))
    }

    pub(super) fn ruby_constant(&self, holder: &Symbol, name: &str) -> Values {
        let (file, path) = (self.file_of(holder), self.full_name(holder));
        self.in_namespace(&file, &path, name).into_iter().collect()
    }

    pub(super) fn ruby_global(&self, file: &File, scope: ScopeId, name: &str) -> Values {
        if name.is_empty() {
            return Value::Namespace(file.clone(), "".into()).into();
        }
        let found: Values = self.in_namespace(file, "", name).into_iter().collect();
        found.or_else(|| {
            let this = self.this(file, scope).then(|this| match this {
                Value::Definition(class, _) => {
                    Value::instance(class.clone(), Identity::This).into()
                }
                other => other.clone().into(),
            });
            let inherited = this.then(|this| self.member(this, name));
            // A folder is a module even if no file declares it, as `Admin` in `class Admin::User`.
            let is_constant = name.starts_with(char::is_uppercase);
            inherited.or_else(|| match is_constant {
                true => Value::Namespace(file.clone(), name.into()).into(),
                false => Values::default(),
            })
        })
    }

    pub(super) fn full_name(&self, symbol: &Symbol) -> String {
        joined(&self.namespace_of(symbol), symbol.name())
    }
}

/// In C# and C++, a path may start in any namespace that the file is in or opens.
fn outer_namespaces(file: &File) -> Vec<&str> {
    let facts = &file.facts;
    let is_relative = matches!(file.family(), Language::CSharp | Language::C);
    let namespaces = (facts.definitions.iter().filter(|_| is_relative))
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

fn joined(namespace: &str, name: &str) -> String {
    match namespace.is_empty() {
        true => name.to_owned(),
        false => format!("{namespace}.{name}"),
    }
}

/// The symbols that share the most folders with a file.
pub(super) fn nearest(from: &Arc<str>, mut symbols: Vec<Symbol>) -> Vec<Symbol> {
    let depth = |symbol: &Symbol| path::shared_depth(from, &symbol.path);
    let most = symbols.iter().map(depth).max();
    symbols.retain(|symbol| Some(depth(symbol)) == most);
    symbols
}
