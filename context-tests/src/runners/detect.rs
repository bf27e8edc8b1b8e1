//! Finds the runner of a test file from the manifests and settings above it.

use context_core::Snapshot;
use context_core::internal::{Language, path};
use context_graph::internal::Ecosystem;

use super::cargo::Targets;
use super::files::ProjectFiles;
use super::{Style, Suite};

/// The suites of one snapshot.
pub(crate) struct Suites<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) files: ProjectFiles<'a>,
}

impl<'a> Suites<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self {
            snapshot,
            files: ProjectFiles::new(snapshot),
        }
    }

    /// The files that could not be read so far, a sentence each.
    pub fn gaps(&self) -> Vec<String> {
        self.files.gaps()
    }

    /// The suite of a test file, or of a crate's manifest.
    pub fn of(&self, file: &str) -> Option<Suite> {
        match Language::of(file) {
            Some(Language::Python) => Some(self.python(file)),
            Some(Language::JavaScript | Language::Tsx | Language::TypeScript | Language::Vue) => {
                self.javascript(file)
            }
            Some(Language::Php) => Some(self.php(file)),
            Some(Language::Go) => Some(suite(
                self.package(file, Ecosystem::Go)?,
                &["go", "test"],
                Style::Go,
            )),
            Some(Language::Java | Language::Kotlin) => {
                self.maven(file).or_else(|| self.gradle(file))
            }
            Some(Language::CSharp) => self.dotnet(file),
            Some(Language::Ruby) => self.ruby(file),
            Some(Language::Rust) | None => self.cargo(file),
            Some(
                Language::Astro
                | Language::C
                | Language::Cpp
                | Language::Light(_)
                | Language::Notebook
                | Language::Svelte,
            ) => None,
        }
    }

    fn php(&self, file: &str) -> Suite {
        let folder = self.package(file, Ecosystem::Composer).unwrap_or_default();
        let manifest = self.files.value(folder, "composer.json");
        let version = |name: &str| {
            manifest["require-dev"][name]
                .as_str()
                .or(manifest["require"][name].as_str())
        };
        if version("pestphp/pest").is_some() {
            return suite(folder, &["vendor/bin/pest"], Style::Paths);
        }
        // Older releases silently ignore every path but the first.
        let major = version("phpunit/phpunit").and_then(|range| {
            range
                .split(|c: char| !c.is_ascii_digit())
                .find_map(|number| number.parse::<u32>().ok())
        });
        let style = if major.is_some_and(|major| major >= 11) {
            Style::Files
        } else {
            Style::ClassFilter
        };
        suite(folder, &["vendor/bin/phpunit"], style)
    }

    fn cargo(&self, file: &str) -> Option<Suite> {
        let folder = self.package(file, Ecosystem::Cargo)?;
        let manifest = self.files.value(folder, "Cargo.toml");
        if manifest["workspace"].is_object() && manifest["package"].is_null() {
            return None;
        }
        let sources = [path::join(folder, "src")?, path::join(folder, "tests")?];
        let files = sources
            .iter()
            .flat_map(|inner| self.snapshot.files_under(inner));
        let targets = Targets::of(
            &manifest,
            files.map(|file| super::relative(&file.path, folder)),
        );
        let workspace = path::ancestors(file)
            .find(|above| self.files.value(above, "Cargo.toml")["workspace"].is_object());
        let workspace = workspace.map(str::to_owned);
        Some(suite(
            folder,
            &["cargo", "test"],
            Style::Cargo { workspace, targets },
        ))
    }

    fn maven(&self, file: &str) -> Option<Suite> {
        let own = self.package(file, Ecosystem::Maven)?;
        let gathers = |folder: &&str| {
            let project = self.files.xml(folder, "pom.xml");
            !project.descendants("modules").is_empty()
        };
        let root = path::ancestors(file).filter(gathers).last().unwrap_or(own);
        let program = if self.has(root, "mvnw") {
            "./mvnw"
        } else {
            "mvn"
        };
        let modules = vec![super::relative(own, root).to_owned()];
        Some(suite(root, &[program, "test"], Style::Maven { modules }))
    }

    fn gradle(&self, file: &str) -> Option<Suite> {
        let own = self.package(file, Ecosystem::Gradle)?;
        let root = self
            .nearest(file, &["settings.gradle", "settings.gradle.kts"])
            .unwrap_or(own);
        let program = if self.has(root, "gradlew") {
            "./gradlew"
        } else {
            "gradle"
        };
        let module = super::relative(own, root).to_owned();
        Some(suite(root, &[program], Style::Gradle { module }))
    }

    fn dotnet(&self, file: &str) -> Option<Suite> {
        let manifest = path::ancestors(file)
            .find_map(|folder| Ecosystem::DotNet.manifest_in(self.snapshot, folder))?;
        let project = path::name(manifest).to_owned();
        Some(suite(
            path::parent(manifest),
            &["dotnet", "test"],
            Style::DotNet { project },
        ))
    }

    fn ruby(&self, file: &str) -> Option<Suite> {
        let folder = self
            .nearest(file, &["Gemfile", ".rspec"])
            .unwrap_or_default();
        let start: &[&str] = match file.ends_with("_spec.rb") {
            true if self.has(folder, "Gemfile") => &["bundle", "exec", "rspec"],
            true => &["rspec"],
            false if self.has(folder, "bin/rails") => &["bin/rails", "test"],
            false => return None,
        };
        Some(suite(folder, start, Style::Files))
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

pub(super) fn suite(folder: &str, start: &[&str], style: Style) -> Suite {
    Suite {
        folder: folder.to_owned(),
        start: start.iter().map(|word| (*word).to_owned()).collect(),
        style,
    }
}
