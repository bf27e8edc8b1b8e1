//! Python: relative imports, packages, `src` layouts and scripts beside each other.

use std::rc::Rc;

use context_core::internal::path;

use super::{Location, Modules};

impl Modules<'_> {
    pub fn locate_python(&self, from: &str, module: &str) -> Location {
        let name = module.trim_start_matches('.');
        let relative = name.replace('.', "/");
        if let Some(ups) = (module.len() - name.len()).checked_sub(1) {
            let folder = path::ancestors(from).nth(ups);
            let found = folder.and_then(|folder| self.python_module(folder, &relative));
            return found.unwrap_or(Location::Missing);
        }
        let roots = self.python_roots(from);
        let in_roots = || (roots.iter()).filter_map(|root| self.python_module(root, &relative));
        // As in Python, a folder with no `__init__.py` counts only if nothing else has the name.
        in_roots()
            .find(|found| matches!(found, Location::File(_)))
            .or_else(|| self.in_other_project(from, &relative))
            .or_else(|| in_roots().next())
            .unwrap_or(Location::External)
    }

    /// The module or package at a path relative to a folder.
    pub fn python_module(&self, folder: &str, relative: &str) -> Option<Location> {
        let base = path::join(folder, relative)?;
        (self.python_modules).get_or(base.clone(), || self.python_module_at(base))
    }

    fn python_module_at(&self, base: String) -> Option<Location> {
        let endings = ["/__init__.py", ".py", "/__init__.pyi", ".pyi"];
        let file = (endings.iter()).find_map(|ending| self.file_at("", &format!("{base}{ending}")));
        file.map(Location::File).or_else(|| {
            let is_python = |file: &str| path::extension(file) == "py";
            let has_code = (self.snapshot.files_under(&base)).any(|file| is_python(&file.path));
            has_code.then(|| Location::Folder(base.into()))
        })
    }

    /// The folders likely to be on the import path of a file, nearest first.
    fn python_roots(&self, from: &str) -> Rc<[String]> {
        self.python_roots.get_or(path::parent(from).to_owned(), || {
            path::ancestors(from)
                .filter(|folder| folder.is_empty() || !self.is_python_package(folder))
                .flat_map(|folder| ["", "src", "lib"].map(|inside| path::join(folder, inside)))
                .flatten()
                .collect()
        })
    }

    /// Looks for a top-level package anywhere in the repository, as one installed from a workspace.
    fn in_other_project(&self, from: &str, relative: &str) -> Option<Location> {
        let top = relative.split('/').next()?;
        let packages = self.named("__init__.py").iter();
        let mut roots: Vec<&str> = packages
            .map(|file| path::parent(file))
            .filter(|package| path::name(package) == top)
            .map(path::parent)
            .filter(|root| self.is_project_root(root) || path::is_within(from, root))
            .filter(|root| !self.is_python_package(root) || self.is_project_root(root))
            .collect();
        roots.sort_by_key(|root| usize::MAX - path::shared_depth(from, &format!("{root}/")));
        (roots.iter()).find_map(|root| self.python_module(root, relative))
    }

    fn is_project_root(&self, folder: &str) -> bool {
        let markers = ["pyproject.toml", "setup.py", "setup.cfg", "manage.py"];
        let has_marker = |folder| (markers.iter()).any(|name| self.file_at(folder, name).is_some());
        has_marker(folder) || (!self.is_python_package(folder) && has_marker(path::parent(folder)))
    }

    fn is_python_package(&self, folder: &str) -> bool {
        self.file_at(folder, "__init__.py").is_some()
    }
}
