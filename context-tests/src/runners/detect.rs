//! Finds the runner of a test file from the manifests and settings above it.

use context_core::Snapshot;
use context_core::internal::{Codebase, Language, path};
use context_graph::internal::Ecosystem;
use context_graph::internal::formats::source_text;

use super::Suite;
use super::files::{Memo, ProjectFiles};
use super::javascript::Setup;

/// The suites of one snapshot.
pub(crate) struct Suites<'a> {
    pub(super) codebase: &'a dyn Codebase,
    pub(super) snapshot: &'a Snapshot,
    pub(super) files: ProjectFiles<'a>,
    /// The ways to run JavaScript tests from each folder.
    pub(super) setups: Memo<Vec<Setup>>,
    /// Whether pytest must be told to import from each project's folder.
    pub(super) lacks_import_path: Memo<bool>,
}

impl<'a> Suites<'a> {
    pub fn new(codebase: &'a dyn Codebase) -> Self {
        Self {
            codebase,
            snapshot: codebase.snapshot(),
            files: ProjectFiles::new(codebase.snapshot()),
            setups: Memo::default(),
            lacks_import_path: Memo::default(),
        }
    }

    /// The files that could not be read so far, a sentence each.
    pub fn gaps(&self) -> Vec<String> {
        self.files.gaps()
    }

    /// The suite of a test file.
    pub fn of(&self, file: &str) -> Option<Suite> {
        match Language::of(file)? {
            Language::Python => Some(self.python(file)),
            Language::JavaScript | Language::Tsx | Language::TypeScript | Language::Vue => {
                self.javascript(file)
            }
            Language::Php => self.php(file),
            Language::Go => self.go(file),
            Language::Java | Language::Kotlin => self.maven(file).or_else(|| self.gradle(file)),
            Language::CSharp => self.dotnet(file),
            Language::Ruby => self.ruby(file),
            Language::Rust => self.cargo(file),
            Language::Astro
            | Language::C
            | Language::Cpp
            | Language::Light(_)
            | Language::Notebook
            | Language::Svelte => None,
        }
    }

    /// The text of a source file. There may be thousands, so it is not kept.
    pub(crate) fn source(&self, file: &str) -> String {
        source_text(self.snapshot, file).unwrap_or_default()
    }

    /// The nearest folder above a file that has a manifest of the ecosystem.
    pub(super) fn package<'f>(&self, file: &'f str, ecosystem: Ecosystem) -> Option<&'f str> {
        path::ancestors(file).find(|folder| ecosystem.manifest_in(self.snapshot, folder).is_some())
    }

    /// The nearest folder above a file that has one of the names.
    pub(super) fn nearest<'f>(&self, file: &'f str, names: &[&str]) -> Option<&'f str> {
        path::ancestors(file).find(|folder| names.iter().any(|name| self.has(folder, name)))
    }

    pub(super) fn has(&self, folder: &str, name: &str) -> bool {
        path::join(folder, name).is_some_and(|file| self.snapshot.contains(&file))
    }
}
