//! Packages, from the manifests of each ecosystem.

mod json;
mod plain;
mod table;
mod toml;
mod xml;

use context_core::internal::path;

pub use plain::go_directives;
use table::format_of;
pub use table::{configures_a_package, nearest_manifest};

use super::{Component, Ecosystem, Reader, index_by, tidy};

/// What one manifest says.
#[derive(Default)]
struct Manifest {
    name: Option<String>,
    is_workspace: bool,
    /// Dependencies by name, which may or may not be packages of the repository.
    names: Vec<String>,
    /// Dependencies by name that are surely from outside.
    outside: Vec<String>,
    /// Dependencies by folder, from the root.
    folders: Vec<String>,
}

impl Manifest {
    fn add_folder(&mut self, manifest: &str, relative: &str) {
        self.folders
            .extend(path::join(path::parent(manifest), relative));
    }
}

pub(super) fn is_source(file: &str) -> bool {
    let name = path::name(file);
    format_of(name).is_some() || name == json::PNPM || plain::GRADLE_SETTINGS.contains(&name)
}

/// The packages among the files, which are in the order of the snapshot.
pub(super) fn packages(reader: &Reader<'_>, files: &[&str]) -> Vec<Component> {
    let mut found: Vec<(Component, Manifest)> = Vec::new();
    for file in files {
        let Some((ecosystem, read)) = format_of(file) else {
            continue;
        };
        let Some(manifest) = read(reader, file) else {
            continue;
        };
        let package = component(file, ecosystem, &manifest);
        let mut beside = (found.iter_mut().rev()).take_while(|(p, _)| p.folder == package.folder);
        match beside.find(|(other, _)| other.ecosystem == ecosystem) {
            // A Python package may spread over several files.
            Some((_, first)) if ecosystem == Ecosystem::Python => {
                first.names.extend(manifest.names);
                first.folders.extend(manifest.folders);
            }
            _ => found.push((package, manifest)),
        }
    }
    let (mut packages, manifests): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    let dependencies = link(&packages, &manifests);
    for (package, dependencies) in packages.iter_mut().zip(dependencies) {
        package.dependencies = dependencies;
    }
    packages
}

fn component(file: &str, ecosystem: Ecosystem, manifest: &Manifest) -> Component {
    let folder = path::parent(file);
    let by_folder = if folder.is_empty() {
        "root"
    } else {
        path::name(folder)
    };
    Component {
        name: manifest
            .name
            .clone()
            .unwrap_or_else(|| by_folder.to_owned()),
        ecosystem,
        folder: Some(folder.to_owned()),
        manifest: file.to_owned(),
        line: None,
        is_workspace: manifest.is_workspace,
        dependencies: Vec::new(),
    }
}

/// The dependencies of each package. Of several packages with one name, the nearest is meant.
fn link(packages: &[Component], manifests: &[Manifest]) -> Vec<Vec<usize>> {
    let key = |ecosystem, name: &str| match ecosystem {
        Ecosystem::Python => (ecosystem, name.to_lowercase().replace(['_', '.'], "-")),
        _ => (ecosystem, name.to_owned()),
    };
    let all = || packages.iter().zip(manifests);
    // A name that was only taken from a folder is not one that others can depend on.
    let by_name = index_by(all().map(|(p, m)| m.name.as_ref().map(|name| key(p.ecosystem, name))));
    let by_folder = index_by(packages.iter().map(|p| (p.ecosystem, p.folder.as_ref())));
    let dependencies = |(own, (package, manifest)): (usize, (&Component, &Manifest))| {
        let nearness = |i: &&usize| path::shared_depth(&packages[**i].manifest, &package.manifest);
        let named = manifest.names.iter().filter_map(|name| {
            let namesakes = by_name.get(&Some(key(package.ecosystem, name)))?;
            namesakes.iter().rev().max_by_key(nearness)
        });
        let placed = (manifest.folders.iter())
            .filter_map(|folder| by_folder.get(&(package.ecosystem, Some(folder)))?.first());
        tidy(named.chain(placed).copied().collect(), own)
    };
    all().enumerate().map(dependencies).collect()
}
