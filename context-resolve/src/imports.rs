//! What each import brings in, and which files a file depends on.

use std::sync::Arc;

use context_core::internal::facts::{ExpressionId, ExpressionKind, Import, Imported, ScopeId};
use context_core::internal::{Language, path};

use super::file::File;
use super::value::{Form, Value, Values};
use super::{Question, Resolver};
use crate::modules::Location;

impl Resolver<'_> {
    /// The files that a file imports. Where an import names a package or is not needed, as in Go
    /// or C#, they are those whose definitions the file names.
    pub fn imports(&self, path: &str) -> Vec<Arc<str>> {
        let Some(file) = self.file(&path.into()) else {
            return Vec::new();
        };
        let imports = file.facts.imports.iter().enumerate();
        let mut paths: Vec<_> = imports
            .flat_map(|(index, import)| self.imported_files(&file, index, import))
            .collect();
        if let Language::Go | Language::Java | Language::CSharp | Language::Ruby | Language::Php =
            file.family()
        {
            paths.extend(self.named_files(&file));
        }
        paths.retain(|other| **other != *path);
        paths.sort_unstable();
        paths.dedup();
        paths
    }

    fn imported_files(&self, file: &File, index: usize, import: &Import) -> Vec<Arc<str>> {
        let item = match import.imported {
            Imported::Name(name) => &file.facts[name],
            _ => "",
        };
        let locate = |module: &str| self.modules.locate(file.family(), &file.path, module);
        let location = match file.family() {
            Language::TypeScript | Language::C | Language::Ruby => locate(&import.module),
            Language::Python => {
                let dot = if import.module.ends_with('.') {
                    ""
                } else {
                    "."
                };
                match locate(&format!("{}{dot}{item}", import.module)) {
                    submodule @ Location::File(_) if !item.is_empty() => submodule,
                    _ => locate(&import.module),
                }
            }
            Language::Php => {
                let class = format!("{}.{item}", dotted(&import.module));
                let found = self.modules.autoloaded(&file.path, &class);
                found.map_or(Location::Missing, Location::File)
            }
            _ => return files_of(&self.import_value(file, index)),
        };
        match location {
            Location::File(path) => vec![path],
            _ => Vec::new(),
        }
    }

    fn named_files(&self, file: &File) -> Vec<Arc<str>> {
        let is_plain = |id: ExpressionId| matches!(file.facts[id].kind, ExpressionKind::Name(_));
        let mut seen = std::collections::HashSet::new();
        let mut paths = Vec::new();
        for (id, expression) in file.facts.each_expression() {
            let (name, qualifier) = match expression.kind {
                ExpressionKind::Name(name) => (name, None),
                ExpressionKind::Member { object, name }
                    if file.family() == Language::Go && is_plain(object) =>
                {
                    (name, file.own_name(object))
                }
                _ => continue,
            };
            let is_wanted =
                file.family() == Language::Go || file.facts[name].starts_with(char::is_uppercase);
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
        self.remembered(file, Question::Import(index), || {
            let module = self.imported_module(file, import);
            match import.imported {
                Imported::Name(name) if file.family() == Language::Rust => {
                    self.rust_item(file, import, &module, &file.facts[name])
                }
                Imported::Name(name) => module.then(|module| {
                    let found = self.member(module, &file.facts[name]);
                    found.or_else(|| self.python_submodule(module, &file.facts[name]))
                }),
                _ => module,
            }
        })
    }

    fn imported_module(&self, file: &File, import: &Import) -> Values {
        let family = file.family();
        let is_using = import.module.contains("::") || import.module.starts_with("namespace ");
        match family {
            Language::Rust => return self.rust_path(file, import),
            Language::Php | Language::Java | Language::CSharp => {
                return self.dotted_path(file, &dotted(&import.module));
            }
            Language::C if is_using || path::extension(&import.module).is_empty() => {
                return self.dotted_path(file, &dotted(&import.module));
            }
            _ => {}
        }
        match self.modules.locate(family, &file.path, &import.module) {
            Location::External => Value::external(Some(&import.module), "", Form::Item).into(),
            location => self.module_at(family, location),
        }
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
                own.then(|module| self.guarded(|| self.member(module, name)))
            })
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    /// Whether a Go import with no alias goes by this name.
    pub(super) fn is_go_package(&self, file: &File, import: &Import, name: &str) -> bool {
        let is_version = |part: &str| {
            (part.strip_prefix('v')).is_some_and(|number| number.parse::<u32>().is_ok())
        };
        let mut parts = import.module.rsplit('/');
        let last = parts.next().unwrap_or_default();
        let main = parts.next().filter(|_| is_version(last)).unwrap_or(last);
        last == name
            || main.replace('-', "") == name
            || (main.split(['-', '.']).any(|word| word == name) && name != "go")
            || self
                .modules
                .go_package_name(&file.path, &import.module)
                .as_deref()
                == Some(name)
    }
}

/// A namespace in any language's spelling, with dots.
pub(super) fn dotted(module: &str) -> String {
    let dotted = module.replace("::", ".").replace('\\', ".");
    dotted.trim_matches('.').to_owned()
}

fn files_of(values: &Values) -> Vec<Arc<str>> {
    let paths = values.values().filter_map(|value| match value {
        Value::Module(file) => Some(file.path.clone()),
        other => Some(other.symbol()?.path),
    });
    paths.collect()
}
