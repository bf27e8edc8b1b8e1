//! What each import brings in, and which files a file depends on.

use std::sync::Arc;

use context_core::internal::facts::{ExpressionId, ExpressionKind, Imported, ScopeId};
use context_core::internal::{Key, Language};

use super::file::File;
use super::value::{Value, Values};
use super::{MemoKey, Resolver};
use crate::languages::{HasLanguage, Unimported};
use crate::modules::Location;

impl Resolver<'_> {
    /// The files that a file imports. Where an import names a package or is not needed, as in Go
    /// or C#, they are those whose definitions the file names.
    pub fn imports(&self, path: &str) -> Vec<Arc<str>> {
        let found = self.imports_of_each(&[path.into()]).pop();
        found.map_or_else(Vec::new, |(_, imported)| imported)
    }

    /// The [`imports`](Self::imports) of several files, which are parsed on all cores.
    pub fn imports_of_each(&self, paths: &[Arc<str>]) -> Vec<(Arc<str>, Vec<Arc<str>>)> {
        let find = |path: &Arc<str>| Some(self.find_imports(&self.file(path)?));
        self.kept(paths, Key::of("imports").short(), |_| true, find)
    }

    fn find_imports(&self, file: &File) -> Vec<Arc<str>> {
        let rules = &file.semantics().imports;
        let mut paths: Vec<_> = (0..file.facts.imports.len())
            .flat_map(|index| (rules.files)(self, file, index))
            .collect();
        if rules.unimported != Unimported::None {
            paths.extend(self.named_files(file));
        }
        paths.retain(|other| *other != file.path);
        paths.sort_unstable();
        paths.dedup();
        paths
    }

    fn named_files(&self, file: &File) -> Vec<Arc<str>> {
        let takes_all = file.semantics().imports.unimported == Unimported::All;
        let is_plain = |id: ExpressionId| matches!(file.facts[id].kind, ExpressionKind::Name(_));
        let mut seen = foldhash::HashSet::default();
        let mut paths = Vec::new();
        for (id, expression) in file.facts.each_expression() {
            let (name, qualifier) = match expression.kind {
                ExpressionKind::Name(name) => (name, None),
                ExpressionKind::Member { object, name } if takes_all && is_plain(object) => {
                    (name, file.own_name(object))
                }
                _ => continue,
            };
            let is_wanted = takes_all || file.facts[name].starts_with(char::is_uppercase);
            if is_wanted && seen.insert((name, qualifier)) {
                paths.extend(files_of(&self.meaning(file, id)));
            }
        }
        paths
    }

    /// What an import binds. For a wildcard, the module that it opens.
    pub(super) fn import_value(&self, file: &File, index: usize) -> Values {
        let Some(import) = file.facts.imports.get(index) else {
            return Values::default();
        };
        self.memoized(file, MemoKey::Import(index), || {
            let rules = &file.semantics().imports;
            let module = (rules.module)(self, file, import);
            match import.imported {
                Imported::Name(name) => {
                    (rules.item)(self, file, import, &module, &file.facts[name])
                }
                _ => module,
            }
        })
    }

    /// What a module offers under a name.
    pub(super) fn export(&self, file: &File, name: &str) -> Values {
        self.memoized(file, MemoKey::Export(name.into()), || {
            (file.semantics().imports.export)(self, file, name)
        })
    }

    pub(super) fn module_at(&self, family: Language, location: Location) -> Values {
        let module = match location {
            Location::File(path) => self.file(&path).map(Value::Module),
            Location::Folder(folder) => Some(Value::Package(family, folder)),
            Location::External | Location::Missing => None,
        };
        module.map(Values::from).unwrap_or_default()
    }

    /// What the wildcard imports of one scope offer under a name.
    pub(super) fn through_wildcards(&self, file: &File, scope: ScopeId, name: &str) -> Values {
        let imports = file.imports_as(None).rev();
        imports
            .filter(|(_, import)| import.scope == scope && import.imported == Imported::Everything)
            .map(|(index, _)| {
                let modules = self.load(&self.import_value(file, index));
                let own = modules.filtered(|module| !matches!(module, Value::External(_)));
                own.then(|module| self.guard.run(|| self.member(module, name)))
            })
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }
}

/// A namespace in any language's spelling, with dots.
pub(super) fn dotted(module: &str) -> String {
    let dotted = module.replace("::", ".").replace('\\', ".");
    dotted.trim_matches('.').to_owned()
}

pub(super) fn files_of(values: &Values) -> Vec<Arc<str>> {
    let paths = values.values().filter_map(|value| match value {
        Value::Module(file) => Some(file.path.clone()),
        other => Some(other.symbol()?.path),
    });
    paths.collect()
}
