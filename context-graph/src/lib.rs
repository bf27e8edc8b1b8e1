//! How the files of a repository depend on each other.
//!
//! A [`Graph`] holds files, packages and services with their dependencies. Given the files in focus,
//! it makes a [`Prior`], which says how near any other file is. A prior orders results and never
//! removes one: a file that the graph does not know is still placed by its folder.
//!
//! ```
//! use context_graph::Graph;
//!
//! let mut graph = Graph::new();
//! graph.add_dependency("web/cart.ts", "shared/money.ts");
//! graph.add_dependency("admin/report.ts", "admin/money.ts");
//!
//! let prior = graph.prior(["web/cart.ts"]);
//! assert!(prior.nearness("shared/money.ts") > prior.nearness("admin/money.ts"));
//! assert_eq!(prior.reason("shared/money.ts").as_deref(), Some("used by web/cart.ts"));
//! ```
//!
//! [`Graph::from_manifests`] starts a graph with the packages and services that a [`Snapshot`]
//! declares. `context-cache` takes the snapshot of a folder on disk. This crate parses no source
//! code: `Engine::dependency_graph` in `context-router` gives a graph that has the imports too.

// The map of this crate:
//
// graph               files, packages and the edges between them
// prior               nearness to the focus, by edges and by folders
// packages            the packages and services of a snapshot, as `Components`
//   manifests/table   the one table of manifests, which the other crates ask too
//   manifests/*       a reader for each of them
//   services          Compose and Kubernetes
//   nearness          the part of a prior that comes from packages
// formats             JSON, TOML, XML, YAML and `.env`, read within bounds, with a note for each fault

mod formats;
mod graph;
mod packages;
mod prior;

pub use context_core::Snapshot;
pub use graph::Graph;
pub use prior::Prior;

/// What the engine's own crates share. Not part of the public API: any of it may change.
#[doc(hidden)]
pub mod internal {
    pub use crate::packages::{
        Component, Components, Ecosystem, configures_a_package, go_directives, nearest_manifest,
    };

    /// Adds to the [notes](crate::Graph::notes) of a graph.
    pub fn add_notes(graph: &mut crate::Graph, notes: Vec<String>) {
        graph.notes.extend(notes);
    }

    /// Readers of manifests and settings files.
    pub mod formats {
        pub use crate::formats::*;
    }
}
