//! Files and the dependencies between them.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::Prior;

/// Files and the dependencies between them. Paths are relative to the root, with `/`.
///
/// ```
/// use context_graph::Graph;
///
/// let mut graph = Graph::new();
/// graph.add_dependency("app.py", "models.py");
/// assert_eq!(graph.dependencies("app.py"), ["models.py"]);
/// assert_eq!(graph.dependents("models.py"), ["app.py"]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Graph {
    edges: DiGraph<Arc<str>, ()>,
    nodes: HashMap<Arc<str>, NodeIndex>,
    packages: BTreeSet<String>,
    pub(crate) notes: Vec<String>,
}

impl Graph {
    /// A graph with no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Records that `from` depends on `to`. A repeat, or a dependency on itself, changes nothing.
    pub fn add_dependency(&mut self, from: &str, to: &str) {
        if from != to {
            let (from, to) = (self.node(from), self.node(to));
            self.edges.update_edge(from, to, ());
        }
    }

    /// Records that a folder is a package or a service. Its dependencies on others of those, added
    /// under the names of their folders, then count for every file in it. The root is `.`.
    pub fn add_package(&mut self, folder: &str) {
        self.packages.insert(folder.to_owned());
    }

    /// The packages and services, sorted.
    pub fn packages(&self) -> impl Iterator<Item = &str> {
        self.packages.iter().map(String::as_str)
    }

    /// What could not be read when the graph was made, so that edges may be missing: a sentence for
    /// each file, with its path.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What a file depends on directly, sorted.
    pub fn dependencies(&self, path: &str) -> Vec<&str> {
        self.neighbours(path, Direction::Outgoing)
    }

    /// What depends directly on a file, sorted.
    pub fn dependents(&self, path: &str) -> Vec<&str> {
        self.neighbours(path, Direction::Incoming)
    }

    /// How near every file is to those in focus. Each item of `focus` is a file or a folder.
    pub fn prior<'a>(&self, focus: impl IntoIterator<Item = &'a str>) -> Prior {
        Prior::spread(self, focus)
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.edges.node_weights().map(|path| &**path)
    }

    fn node(&mut self, path: &str) -> NodeIndex {
        if let Some(node) = self.nodes.get(path) {
            return *node;
        }
        let path: Arc<str> = path.into();
        let node = self.edges.add_node(path.clone());
        self.nodes.insert(path, node);
        node
    }

    fn neighbours(&self, path: &str, direction: Direction) -> Vec<&str> {
        let Some(node) = self.nodes.get(path) else {
            return Vec::new();
        };
        let mut paths: Vec<&str> = self
            .edges
            .neighbors_directed(*node, direction)
            .map(|other| &*self.edges[other])
            .collect();
        paths.sort_unstable();
        paths
    }
}
