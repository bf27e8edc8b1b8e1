//! The packages and services that a repository declares, and their dependencies on each other.

mod manifests;
mod nearness;
mod services;

use std::collections::{HashMap, HashSet};

use context_core::Snapshot;
use context_core::internal::{FileEntry, Role, path};
use serde::{Deserialize, Serialize};

pub use manifests::{configures_a_package, go_directives, nearest_manifest};
pub(crate) use nearness::PackageNearness;

use crate::Graph;
use crate::formats::Reader;

/// The node of a package at the root, whose folder is the empty string.
const ROOT_NODE: &str = ".";

/// What declares a [`Component`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Ecosystem {
    /// Ruby's gems.
    Bundler,
    /// Rust's crates.
    Cargo,
    /// PHP's packages.
    Composer,
    /// The projects of .NET.
    DotNet,
    /// Go's modules.
    Go,
    /// The projects of a Gradle build.
    Gradle,
    /// The modules of a Maven build.
    Maven,
    /// The packages of npm, pnpm, Yarn and Bun.
    Npm,
    /// Python's projects, whichever tool builds them.
    Python,
    /// A service of Compose or a workload of Kubernetes.
    Service,
}

impl Ecosystem {
    /// The name in an answer.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// A package or a service.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Component {
    /// The declared name, or else its folder's.
    pub name: String,
    /// What declares it.
    pub ecosystem: Ecosystem,
    /// The folder of its code. A service that runs a ready-made image has none.
    pub folder: Option<String>,
    /// The file that declares it.
    pub manifest: String,
    /// Where, in a file that may declare several.
    pub line: Option<u32>,
    /// It gathers other packages: a workspace root, or a parent build.
    pub is_workspace: bool,
    /// The indexes of the components that it depends on, ascending.
    pub dependencies: Vec<usize>,
}

impl Component {
    /// Whether it is a service and no package.
    pub fn is_service(&self) -> bool {
        self.ecosystem == Ecosystem::Service
    }

    /// Whether a file or folder lies in its folder.
    pub fn holds(&self, file: &str) -> bool {
        (self.folder.as_deref()).is_some_and(|folder| path::is_within(file, folder))
    }

    fn node(&self) -> String {
        match self.folder.as_deref() {
            Some("") | None if self.is_service() => format!("service:{}", self.name),
            Some("") | None => ROOT_NODE.to_owned(),
            Some(folder) => folder.to_owned(),
        }
    }
}

/// The packages of a repository, and then its services.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Components {
    /// Each of them.
    pub list: Vec<Component>,
    /// The manifests that could not be read, a sentence each, with path and line.
    pub notes: Vec<String>,
}

impl Components {
    /// Reads every manifest.
    pub fn discover(snapshot: &Snapshot) -> Self {
        let reader = Reader::new(snapshot, "what it declares is missing");
        let files: Vec<&str> = Self::sources(snapshot).map(|file| &*file.path).collect();
        let mut list = manifests::packages(&reader, &files);
        services::add(&reader, &files, &mut list);
        Self {
            list,
            notes: reader.notes(),
        }
    }

    /// The files that [`discover`](Self::discover) depends on.
    pub fn sources(snapshot: &Snapshot) -> impl Iterator<Item = &FileEntry> {
        snapshot.files().filter(|file| {
            (manifests::is_source(&file.path) || services::is_source(&file.path))
                && is_the_projects_own(&file.path)
        })
    }

    /// The index of the innermost package that holds a file or folder. Of several in one folder,
    /// that of the file's language.
    pub fn package_of(&self, file: &str) -> Option<usize> {
        let holders = self
            .each()
            .filter(|(_, c)| !c.is_service() && c.holds(file));
        let best = holders.max_by_key(|(index, package)| {
            let is_native = package.ecosystem.is_native(file);
            let depth = package.folder.as_ref().map(String::len);
            (is_native, depth, std::cmp::Reverse(*index))
        });
        best.map(|(index, _)| index)
    }

    /// The indexes of the services whose code holds a file or folder most closely.
    pub fn services_of(&self, file: &str) -> Vec<usize> {
        let holders = || self.each().filter(|(_, c)| c.is_service() && c.holds(file));
        let innermost = holders().map(|(_, service)| &service.folder).max();
        holders()
            .filter(|(_, service)| Some(&service.folder) == innermost)
            .map(|(index, _)| index)
            .collect()
    }

    /// The indexes of what depends directly on a component.
    pub fn dependents(&self, index: usize) -> impl Iterator<Item = usize> {
        self.each()
            .filter(move |(_, other)| other.dependencies.binary_search(&index).is_ok())
            .map(|(other, _)| other)
    }

    /// The given components and all that depend on them, however indirectly, nearest first.
    pub fn with_all_dependents(&self, mut found: Vec<usize>) -> Vec<usize> {
        let mut seen: HashSet<usize> = found.iter().copied().collect();
        let mut next = 0;
        while let Some(&index) = found.get(next) {
            found.extend(self.dependents(index).filter(|other| seen.insert(*other)));
            next += 1;
        }
        found
    }

    /// Adds each component to a graph, with its dependencies.
    pub fn add_to(&self, graph: &mut Graph) {
        for component in &self.list {
            let node = component.node();
            graph.add_package(&node);
            for other in &component.dependencies {
                graph.add_dependency(&node, &self.list[*other].node());
            }
        }
    }

    fn each(&self) -> impl Iterator<Item = (usize, &Component)> {
        self.list.iter().enumerate()
    }
}

impl Graph {
    /// A graph of the packages and services that a repository's manifests declare.
    ///
    /// Each goes by its folder: `.` for a package at the root, and `service:NAME` for a service
    /// with no folder of its own. A manifest that does not parse is skipped, and named in
    /// [`notes`](Self::notes).
    ///
    /// ```
    /// use context_graph::{Graph, Snapshot};
    ///
    /// let graph = Graph::from_manifests(&Snapshot::in_memory([
    ///     ("web/package.json", r#"{"name": "web", "dependencies": {"ui": "workspace:*"}}"#),
    ///     ("libs/ui/package.json", r#"{"name": "ui"}"#),
    /// ]));
    /// assert_eq!(graph.dependents("libs/ui"), ["web"]);
    ///
    /// let prior = graph.prior(["web/cart.ts"]);
    /// assert!(prior.nearness("libs/ui/button.ts") > prior.nearness("libs/old/button.ts"));
    /// ```
    pub fn from_manifests(snapshot: &Snapshot) -> Self {
        let mut graph = Self::new();
        let components = Components::discover(snapshot);
        components.add_to(&mut graph);
        graph.notes = components.notes;
        graph
    }
}

/// Manifests among a test's inputs, in copied code and in prose describe other projects.
fn is_the_projects_own(file: &str) -> bool {
    let inputs = ["fixtures", "__fixtures__", "testdata", "test_data"];
    let is_input = path::parent(file).split('/').any(|f| inputs.contains(&f));
    let is_prose = || Role::of(file) == Role::Docs && path::name(file) != "package.json";
    !is_input && Role::of(file) < Role::Generated && !is_prose()
}

/// The indexes of some items, by a key that several may share.
fn index_by<K: std::hash::Hash + Eq>(keys: impl Iterator<Item = K>) -> HashMap<K, Vec<usize>> {
    let mut indexes: HashMap<K, Vec<usize>> = HashMap::new();
    for (index, key) in keys.enumerate() {
        indexes.entry(key).or_default().push(index);
    }
    indexes
}

/// Dependencies in their stored form: ascending, once each, and without the component itself.
fn tidy(mut dependencies: Vec<usize>, own: usize) -> Vec<usize> {
    dependencies.retain(|index| *index != own);
    dependencies.sort_unstable();
    dependencies.dedup();
    dependencies
}
