//! From a module to its installed package, by the rules of each ecosystem.

mod cargo;
mod composer;
mod go;
mod npm;
mod python;

use context_core::internal::{Language, path};
use context_graph::internal::Ecosystem;
use context_graph::internal::formats::Reader;

pub(crate) use go::package_name as go_name;

use crate::package::Package;
use crate::places::{Caches, Place};
use crate::requests::Request;

/// Where to look.
pub(crate) struct Scene<'a> {
    pub(crate) root: &'a Place,
    pub(crate) caches: &'a Caches,
    /// Pass over type declarations.
    pub(crate) wants_scripts: bool,
}

/// Where a request leads.
pub(crate) enum Located {
    /// To a package, with the names to follow from its entry.
    Package(Package, Vec<String>),
    /// To a package that cannot be read, for the reason in this sentence.
    Absent(String),
    /// To no dependency, as a module of the language itself does.
    Unknown,
}

type Locate = fn(&Scene<'_>, &Request) -> Option<Located>;

fn locator(family: Language) -> Option<Locate> {
    match family {
        Language::Go => Some(go::locate),
        Language::Php => Some(composer::locate),
        Language::Python => Some(python::locate),
        Language::Rust => Some(cargo::locate),
        Language::TypeScript => Some(npm::locate),
        _ => None,
    }
}

pub(crate) fn is_known(family: Language) -> bool {
    locator(family).is_some()
}

pub(crate) fn locate(scene: &Scene<'_>, request: &Request) -> Located {
    let located = locator(request.family).and_then(|locate| locate(scene, request));
    located.unwrap_or(Located::Unknown)
}

impl Scene<'_> {
    /// Whether a manifest above a file requires a package.
    fn declares(&self, ecosystem: Ecosystem, file: &str, package: &str) -> bool {
        let is_manifest = |file: &str| Ecosystem::of_manifest(file) == Some(ecosystem);
        let snapshots = path::ancestors(file)
            .filter_map(|folder| self.root.folder.snapshot(folder, &is_manifest));
        snapshots.into_iter().any(|snapshot| {
            let reader = Reader::new(&snapshot, "");
            let mut required = snapshot
                .paths()
                .flat_map(|manifest| Ecosystem::requirements(&reader, manifest));
            required.any(|name| normalized(&name) == normalized(package))
        })
    }

    /// The answer for a package that belongs in one of the user's caches, and was not found there.
    fn not_in_cache(&self, package: &str, command: &str) -> Located {
        match self.caches.are_allowed() {
            true => not_installed(package, command),
            false => Located::Absent(format!(
                "{package} is a dependency, and reading the user's package caches is turned off."
            )),
        }
    }
}

fn not_installed(package: &str, command: &str) -> Located {
    Located::Absent(format!(
        "{package} is not installed here. To get it: {command}"
    ))
}

/// A package's name without what differs between a manifest's spelling and the code's.
fn normalized(name: &str) -> String {
    name.replace(['-', '_', '.'], "").to_lowercase()
}
