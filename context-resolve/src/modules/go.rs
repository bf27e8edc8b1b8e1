//! Go: import paths, by the `module` line of each `go.mod`.

use std::rc::Rc;

use context_core::internal::{Language, path};

use super::{Location, Modules};
use context_graph::internal::formats::source_text;

impl Modules<'_> {
    pub fn locate_go(&self, from: &str, module: &str) -> Location {
        let owners = self.go_modules().iter();
        let owner = owners
            .filter(|(name, _)| path::is_within(module, name))
            .max_by_key(|(name, folder)| (name.len(), path::is_within(from, folder)));
        let Some((name, folder)) = owner else {
            return Location::External;
        };
        path::join(folder, &module[name.len()..])
            .filter(|package| self.has_folder(package))
            .map_or(Location::Missing, |package| {
                Location::Folder(package.into())
            })
    }

    /// The name on a file's `package` line.
    pub fn go_package_of(&self, file: &str) -> Option<Rc<str>> {
        self.go_packages.get_or(file.to_owned(), || {
            let text = source_text(self.snapshot, file)?;
            let clause = text
                .lines()
                .find_map(|line| line.strip_prefix("package "))?;
            clause.split([' ', '\t', ';', '/']).next().map(Rc::from)
        })
    }

    /// The names that an import with no alias may go by.
    pub fn go_import_names(&self, from: &str, module: &str) -> Rc<[String]> {
        self.go_import_names.get_or_by_text(module, || {
            let is_version = |part: &str| {
                (part.strip_prefix('v')).is_some_and(|number| number.parse::<u32>().is_ok())
            };
            let mut parts = module.rsplit('/');
            let last = parts.next().unwrap_or_default();
            let main = parts.next().filter(|_| is_version(last)).unwrap_or(last);
            let declared = self.go_package_name(from, module);
            let words = main.split(['-', '.']).filter(|word| *word != "go");
            let others = words
                .chain([last])
                .chain(declared.as_deref())
                .map(str::to_owned);
            others.chain([main.replace('-', "")]).collect()
        })
    }

    /// The name of the repository's own package that an import path leads to.
    pub fn go_package_name(&self, from: &str, module: &str) -> Option<Rc<str>> {
        let Location::Folder(folder) = self.locate(Language::Go, from, module) else {
            return None;
        };
        let mut files = self
            .snapshot
            .files_in(&folder)
            .iter()
            .map(|file| &file.path);
        self.go_package_of(files.find(|file| file.ends_with(".go") && !file.ends_with("_test.go"))?)
    }

    /// The name and folder of each module.
    fn go_modules(&self) -> &[(String, String)] {
        self.go_modules.get_or_init(|| {
            let manifests = self.named("go.mod").iter();
            manifests
                .filter_map(|manifest| {
                    let text = self.reader.text(manifest)?;
                    let name = text.lines().find_map(module_name);
                    if name.is_none() && !text.trim().is_empty() {
                        self.reader.note(manifest, Some(1), "no `module` line");
                    }
                    Some((name?.to_owned(), path::parent(manifest).to_owned()))
                })
                .collect()
        })
    }
}

fn module_name(line: &str) -> Option<&str> {
    let mut words = line.split("//").next()?.split_whitespace();
    words.next().filter(|word| *word == "module")?;
    Some(words.next()?.trim_matches('"')).filter(|name| !name.is_empty())
}
