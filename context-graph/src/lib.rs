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
//! declares. `context-cache` takes the snapshot of a folder on disk.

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
    pub use crate::packages::{Component, Components, Ecosystem};

    /// Readers of manifests and settings files.
    pub mod formats {
        pub use crate::formats::*;
    }
}
