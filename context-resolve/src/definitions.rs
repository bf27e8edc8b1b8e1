//! From a name as someone wrote it to the definitions that it may mean.

use std::sync::Arc;

use context_core::internal::facts::{DefinitionKind, ScopeId};
use context_core::internal::{Language, Symbol, SymbolName, component_name, path};

use super::value::{Value, Values};
use super::{File, Resolver};
use crate::languages::HasLanguage;

/// How many files that mention a qualifier are read to learn what it is an alias of.
const MAX_ALIAS_FILES: usize = 6;

impl Resolver<'_> {
    /// The definitions that a name may mean. A qualifier may be an owner, a module, a namespace, a
    /// file's stem, a variable that holds an object, or the name that a module is imported as.
    pub fn definitions(&self, name: &SymbolName) -> Vec<Symbol> {
        let word = name.name.as_str();
        let Some(qualifier) = name.qualifiers.last().map(String::as_str) else {
            let mut found = self.merged(self.defined_in(&self.may_define(word, None), word));
            let is_code = |kind: DefinitionKind| kind.is_callable() || kind.is_type();
            let has_code = found.iter().any(|symbol| is_code(symbol.definition().kind));
            // Beside a function or a type of the name, a module that exports a value is no rival.
            let is_rival = |other: &Symbol| !has_code || other.facts.language.is_component();
            found.extend(self.named_by_their_files(word).into_iter().filter(is_rival));
            return found;
        };
        let mentions = self.mentions(&[word, qualifier]);
        let with_qualifier: Vec<_> = mentions.iter().filter(|one| one.word == 1).collect();
        let (likely, rest): (Vec<_>, Vec<_>) =
            self.may_define(word, None).into_iter().partition(|path| {
                with_qualifier.iter().any(|one| one.path == *path)
                    || normalized(path).contains(&normalized(qualifier))
            });
        let qualified = |paths: &[Arc<str>], is_loose| {
            let mut found = self.defined_in(paths, &name.name);
            found.retain(|symbol| self.is_qualified_by(symbol, &name.qualifiers, is_loose));
            Some(found).filter(|found| !found.is_empty())
        };
        let paths: Vec<_> = with_qualifier.iter().map(|one| one.path.clone()).collect();
        let found = qualified(&likely, false)
            .or_else(|| self.through_owner(name))
            .or_else(|| self.through_alias(name, &paths))
            .or_else(|| qualified(&likely, true))
            .or_else(|| qualified(&rest, true));
        self.merged(found.unwrap_or_default())
    }

    /// The files in which a word looks like the name of a definition.
    pub(super) fn may_define(&self, word: &str, family: Option<Language>) -> Vec<Arc<str>> {
        let mentions = self.mentions(&[word]).into_iter();
        mentions
            .filter(|mention| mention.may_define)
            .filter(|mention| family.is_none_or(|family| mention.language.family() == family))
            .map(|mention| mention.path)
            .collect()
    }

    /// The default exports, such as components, that have no name but their file's.
    fn named_by_their_files(&self, name: &str) -> Vec<Symbol> {
        if !name.starts_with(char::is_uppercase) {
            return Vec::new();
        }
        let files = self.codebase.snapshot().files().filter(|file| {
            Language::of(&file.path).is_some_and(|own| own.semantics().imports.default_exports)
                && component_name(&file.path) == name
        });
        let paths = Vec::from_iter(files.map(|file| file.path.clone()));
        let mut found = self.defined_in(&paths, "default");
        found.retain(|symbol| symbol.name_from_file().is_some());
        found
    }

    pub(super) fn defined_in(&self, paths: &[Arc<str>], name: &str) -> Vec<Symbol> {
        let files = self.files(paths);
        let named = files.iter().flat_map(|file| file.definitions_named(name));
        (named.filter(|symbol| symbol.definition().kind != DefinitionKind::Extension)).collect()
    }

    /// Drops what only repeats another: a constructor named after its class, a declaration of
    /// something defined, and a variable that holds an imported member.
    fn merged(&self, all: Vec<Symbol>) -> Vec<Symbol> {
        let is_repeat = |symbol: &Symbol| {
            let definition = symbol.definition();
            let is_own_class = |other: &Symbol| {
                other.definition().kind.is_type()
                    && self.declaring_type(symbol).as_ref() == Some(other)
            };
            let is_body =
                |other: &Symbol| !other.definition().is_declaration && self.is_same(symbol, other);
            match definition.kind {
                DefinitionKind::Constructor => all.iter().any(is_own_class),
                // The variable in which a method keeps its result.
                DefinitionKind::Field if symbol.semantics().names_are_calls() => {
                    all.iter().any(|other| {
                        other.definition().kind.is_callable()
                            && other.qualified_name() == symbol.qualified_name()
                    })
                }
                _ if definition.is_declaration => all.iter().any(is_body),
                _ => false,
            }
        };
        let is_destructured = |symbol: &Symbol| {
            let definition = symbol.definition();
            (definition.value)
                .is_some_and(|value| symbol.facts[value].position == definition.position)
        };
        let mut kept: Vec<Symbol> = all.iter().filter(|one| !is_repeat(one)).cloned().collect();
        if !kept.iter().all(is_destructured) {
            kept.retain(|symbol| !is_destructured(symbol));
        }
        kept
    }

    /// Whether the qualifiers stand, in order, among the folders, namespaces and owners of a symbol.
    /// The last must be the nearest of its kind.
    fn is_qualified_by(&self, symbol: &Symbol, qualifiers: &[String], is_loose: bool) -> bool {
        let mut owners = symbol.facts.name_path(symbol.id);
        owners.pop();
        owners.retain(|owner| *owner != "Companion" && *owner != "default");
        let namespace = self.namespace_of(symbol);
        let stem = path::stem(&symbol.path);
        let mut trail: Vec<&str> = path::parent(&symbol.path).split('/').collect();
        let is_folder_module = ["index", "__init__", "mod", "lib"].contains(&stem)
            || symbol.semantics().imports.folder_is_module;
        if !is_folder_module {
            trail.push(stem);
        }
        trail.retain(|part| *part != "src");
        let module = trail.last().copied();
        trail.extend(namespace.split('.').filter(|part| !part.is_empty()));
        trail.extend(&owners);
        let is_equal = |part: &str, qualifier: &str| {
            if is_loose {
                normalized(part) == normalized(qualifier)
            } else {
                part == qualifier
            }
        };
        let Some(last) = qualifiers.last() else {
            return true;
        };
        let is_nearest = trail.last().is_some_and(|part| is_equal(part, last))
            || ((owners.is_empty() || is_loose) && module.is_some_and(|part| is_equal(part, last)))
            || (is_loose && trail.iter().any(|part| is_equal(part, last)));
        let mut rest = trail.iter();
        let wanted = qualifiers
            .iter()
            .filter(|one| !["crate", "self", "this"].contains(&one.as_str()));
        is_nearest
            && wanted
                .into_iter()
                .all(|one| rest.any(|part| is_equal(part, one) || part.replace('-', "_") == *one))
    }

    /// A member that the named owner inherits or holds.
    fn through_owner(&self, name: &SymbolName) -> Option<Vec<Symbol>> {
        let (last, outer) = name.qualifiers.split_last()?;
        let owner = SymbolName {
            qualifiers: outer.to_vec(),
            name: last.clone(),
        };
        let owners: Values = self
            .guard
            .run(|| self.definitions(&owner))
            .into_iter()
            .collect();
        self.members_named(&owners, &name.name)
    }

    /// A member of what some file imports under the qualifier's name.
    fn through_alias(&self, name: &SymbolName, paths: &[Arc<str>]) -> Option<Vec<Symbol>> {
        let alias = name.qualifiers.last()?;
        let with_name = self.mentions(&[&name.name]);
        let likely = paths
            .iter()
            .filter(|path| with_name.iter().any(|one| one.path == **path));
        let imported = |file: File| self.lookup(&file, ScopeId::FILE, alias);
        let files = likely
            .take(MAX_ALIAS_FILES)
            .filter_map(|path| self.file(path));
        self.members_named(&files.map(imported).collect(), &name.name)
    }

    /// The members that `OWNER.name` may mean to someone who asks: static, of an instance, or of a result.
    pub(super) fn members_of(&self, owners: &Values, name: &str) -> Values {
        self.load(owners).then(|owner| match owner {
            Value::Definition(class, _) if class.definition().kind.is_type() => {
                (self.member(owner, name)).or_else(|| {
                    self.instance_of(class, &Default::default())
                        .then(|own| self.member(own, name))
                })
            }
            // What a factory function returns.
            Value::Definition(..) => (self.member(owner, name))
                .or_else(|| self.result_of(owner).then(|made| self.member(made, name))),
            _ => self.member(owner, name),
        })
    }

    fn members_named(&self, owners: &Values, name: &str) -> Option<Vec<Symbol>> {
        let mut symbols: Vec<Symbol> = Vec::new();
        for (symbol, _) in self.members_of(owners, name).symbols() {
            if !symbols.contains(&symbol) {
                symbols.push(symbol);
            }
        }
        Some(symbols).filter(|symbols| !symbols.is_empty())
    }
}

/// Lower-case letters and digits only, so that `Cart.gateway` equals `CartGateway`.
fn normalized(name: &str) -> String {
    let kept = name.chars().filter(|character| character.is_alphanumeric());
    kept.flat_map(char::to_lowercase).collect()
}
