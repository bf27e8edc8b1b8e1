//! Finds the file behind an import, by the rules of each ecosystem. Nothing here parses code.

mod c;
mod csharp;
mod declarations;
pub(crate) mod declared_names;
mod go;
mod javascript;
mod memo;
mod php;
mod python;
mod ruby;
mod rust;

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use context_core::Snapshot;
use context_core::internal::{Codebase, Language, path};
use foldhash::HashMap;

pub use javascript::best_match;
pub use memo::Memo;

use crate::languages::HasLanguage;
use context_graph::internal::formats::Reader;

/// Where an import leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    File(Arc<str>),
    /// A Go package, or a Python package with no `__init__.py`.
    Folder(Arc<str>),
    /// A dependency from outside the repository.
    External,
    /// It should be in the repository, but is not: built, ignored or behind an unknown alias.
    Missing,
}

/// The module systems of one snapshot. Manifests are read on first use.
pub(crate) struct Modules<'a> {
    codebase: &'a dyn Codebase,
    snapshot: &'a Snapshot,
    reader: Reader<'a>,
    by_name: OnceCell<HashMap<&'a str, Vec<&'a Arc<str>>>>,
    json: Memo<String, Option<Rc<serde_json::Value>>>,
    located: Memo<(Language, String, String), Location>,
    declarations: declarations::Indexes,
    javascript: javascript::State,
    go_modules: OnceCell<Vec<(String, String)>>,
    go_packages: Memo<String, Option<Rc<str>>>,
    go_import_names: Memo<String, Rc<[String]>>,
    global_usings: Memo<String, Rc<[String]>>,
    python_modules: Memo<String, Option<Location>>,
    python_roots: Memo<String, Rc<[String]>>,
    crates: OnceCell<Vec<rust::Crate>>,
}

impl<'a> Modules<'a> {
    pub fn new(codebase: &'a dyn Codebase) -> Self {
        Self {
            codebase,
            snapshot: codebase.snapshot(),
            reader: Reader::new(codebase.snapshot(), "imports that rely on it may be missed"),
            by_name: OnceCell::new(),
            json: Memo::default(),
            located: Memo::default(),
            declarations: Memo::default(),
            javascript: javascript::State::default(),
            go_modules: OnceCell::new(),
            go_packages: Memo::default(),
            go_import_names: Memo::default(),
            global_usings: Memo::default(),
            python_modules: Memo::default(),
            python_roots: Memo::default(),
            crates: OnceCell::new(),
        }
    }

    /// Where a module, as a file writes it, leads. Namespaces and Rust paths name no file, and are
    /// followed by the resolver.
    pub fn locate(&self, family: Language, from: &str, module: &str) -> Location {
        let key = (family, path::parent(from).to_owned(), module.to_owned());
        self.located
            .get_or(key, || match family.semantics().imports.locate {
                Some(locate) => locate(self, from, module),
                None => Location::Missing,
            })
    }

    /// What was wrong with the manifests read so far, a sentence each.
    pub fn notes(&self) -> Vec<String> {
        self.reader.notes()
    }

    /// The files with this name, in any folder.
    pub fn named(&self, name: &str) -> &[&'a Arc<str>] {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name: HashMap<_, Vec<_>> = HashMap::default();
            for file in self.snapshot.files() {
                let files = by_name.entry(path::name(&file.path)).or_default();
                files.push(&file.path);
            }
            by_name
        });
        by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The file at a path relative to a folder, if there is one.
    pub fn file_at(&self, folder: &str, relative: &str) -> Option<Arc<str>> {
        let file = self.snapshot.file(&path::join(folder, relative)?)?;
        Some(file.path.clone())
    }

    /// The file nearest to `from` whose path ends with these components.
    fn nearest_ending_with(&self, from: &str, suffix: &str) -> Option<Arc<str>> {
        let ends_with_suffix = |file: &&&Arc<str>| {
            file.strip_suffix(suffix)
                .is_some_and(|start| start.is_empty() || start.ends_with('/'))
        };
        let files = self.named(path::name(suffix)).iter();
        files
            .filter(ends_with_suffix)
            .min_by_key(|file| (usize::MAX - path::shared_depth(from, file), file.len()))
            .map(|file| Arc::clone(file))
    }

    fn has_folder(&self, folder: &str) -> bool {
        self.snapshot.files_under(folder).next().is_some()
    }

    fn json(&self, manifest: &str) -> Option<Rc<serde_json::Value>> {
        let read = || self.reader.json(manifest).map(Rc::new);
        self.json.get_or(manifest.to_owned(), read)
    }
}
