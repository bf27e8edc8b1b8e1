//! What an engine knows, as the values of `context-cache` and `context-graph`.

use std::sync::Arc;

use context_core::internal::{Codebase, QueryOptions};
use context_core::{Result, Snapshot};
use context_graph::Graph;
use context_resolve::Resolver;
use serde::{Deserialize, Serialize};

use crate::query_context::QueryContext;
use crate::{Engine, routes};

impl Engine {
    /// The files as they are now: those that a query would see.
    ///
    /// With several roots, each path starts with the name of its root's folder.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// # std::fs::write(dir.path().join("app.py"), "import models\n")?;
    /// # let engine = context_router::Engine::builder().cache_in_memory().open(dir.path())?;
    /// let snapshot = engine.snapshot()?;
    /// assert_eq!(Vec::from_iter(snapshot.paths()), ["app.py"]);
    /// assert_eq!(snapshot.read_text("app.py")?, "import models\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn snapshot(&self) -> Result<Snapshot> {
        Ok(self.begin(&QueryOptions::default())?.snapshot)
    }

    /// The whole repository as a graph: an edge from each source file to each file that it imports,
    /// and the packages and services of [`Graph::from_manifests`]. Paths are those of
    /// [`snapshot`](Self::snapshot), and [`Graph::notes`] says what could not be read.
    ///
    /// Unlike a query, this parses every source file, so the first call takes long in a large
    /// repository. Later calls parse only the files that have changed.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// # std::fs::write(dir.path().join("app.py"), "import models\n")?;
    /// # std::fs::write(dir.path().join("models.py"), "")?;
    /// # let engine = context_router::Engine::builder().cache_in_memory().open(dir.path())?;
    /// let graph = engine.dependency_graph()?;
    /// assert_eq!(graph.dependents("models.py"), ["app.py"]);
    ///
    /// let prior = graph.prior(["app.py"]);
    /// assert_eq!(prior.reason("models.py").as_deref(), Some("used by app.py"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn dependency_graph(&self) -> Result<Graph> {
        let options = QueryOptions::default();
        let cx = self.begin(&options)?;
        let (components, imports) = (routes::components(&cx), Imports::of(&cx));
        let mut graph = Graph::new();
        components.add_to(&mut graph);
        for (from, imported) in &imports.by_file {
            for to in imported {
                graph.add_dependency(from, to);
            }
        }
        context_graph::internal::add_notes(&mut graph, [components.notes, imports.gaps].concat());
        Ok(graph)
    }
}

/// What each source file imports.
#[derive(Serialize, Deserialize)]
struct Imports {
    by_file: Vec<(Arc<str>, Vec<Arc<str>>)>,
    gaps: Vec<String>,
}

impl Imports {
    fn of(cx: &QueryContext<'_>) -> Self {
        let key = cx.key(&"all imports");
        if let Some(imports) = cx.cache_get(key) {
            return imports;
        }
        let mut sources = Vec::from_iter(cx.snapshot.paths());
        sources.retain(|file| context_syntax::supports(file));
        cx.prefetch(&sources);
        let resolver = Resolver::new(cx);
        let imports_of = |file: &&str| (Arc::from(*file), resolver.imports(file));
        let imports = Self {
            by_file: sources.iter().map(imports_of).collect(),
            gaps: [resolver.notes(), cx.gaps()].concat(),
        };
        // A note may tell of a read error that will pass.
        if resolver.notes().is_empty() {
            cx.cache_put(key, &imports);
        }
        imports
    }
}
