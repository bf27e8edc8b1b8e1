//! The map of a repository, and the dependencies of one part of it.

mod diagram;
mod folders;
mod map;
mod neighbours;

use context_core::internal::{Codebase, Key};
use context_core::{Query, Result};
use context_graph::internal::Components;
use context_resolve::Resolver;

pub use diagram::DiagramFormat;
pub(super) use diagram::Flow;
pub(super) use folders::{map as folder_map, role_within, sample, sources};
pub(super) use map::Node;
pub(super) use neighbours::{component_row, existing, importers_of};

use crate::Engine;
use crate::findings::Findings;
use crate::query_context::QueryContext;

pub(super) fn run(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    target: &str,
) -> Result<Findings> {
    let components = components(cx);
    let mut findings = match neighbours::Part::named(cx, &components, target)? {
        Some(part) => neighbours::of(cx, resolver, &components, &part),
        None => map::Map::of(cx, resolver, &components).findings(),
    };
    findings.gaps.extend(components.notes);
    Ok(findings)
}

/// The repository's packages and services. An edit to code does not make them stale.
pub(crate) fn components(cx: &QueryContext<'_>) -> Components {
    let sources = Components::sources(cx.snapshot());
    let versions: Vec<_> = sources.map(|file| (&file.path, file.fingerprint)).collect();
    if versions.is_empty() {
        return Components::default();
    }
    let key = Key::of(&("components", cx.roots().root(), versions));
    cx.cache_get(key).unwrap_or_else(|| {
        let components = Components::discover(cx.snapshot());
        // A note may tell of a read error that will pass.
        if components.notes.is_empty() {
            cx.cache_put(key, &components);
        }
        components
    })
}

impl Engine {
    /// Draws what [`Query::graph`] answers for the same target, whole and with no budget.
    ///
    /// ```
    /// use context_router::{DiagramFormat, Engine};
    /// # let dir = tempfile::tempdir()?;
    /// # std::fs::write(dir.path().join("app.py"), "import models\n")?;
    /// # std::fs::write(dir.path().join("models.py"), "")?;
    /// # let engine = Engine::builder().cache_in_memory().open(dir.path())?;
    ///
    /// let diagram = engine.diagram("app.py", DiagramFormat::Mermaid)?;
    /// assert_eq!(diagram, "flowchart LR\n  n0[\"app.py\"]\n  n1[\"models.py\"]\n  n0 --> n1\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn diagram(&self, target: impl AsRef<str>, format: DiagramFormat) -> Result<String> {
        let query = Query::graph(target.as_ref());
        let cx = self.begin(query.options())?;
        let (resolver, components) = (Resolver::new(&cx), components(&cx));
        let mut map = match neighbours::Part::named(&cx, &components, target.as_ref())? {
            Some(part) => map::Map::around(&neighbours::of(&cx, &resolver, &components, &part)),
            None => map::Map::of(&cx, &resolver, &components),
        };
        map.notes
            .extend(components.notes.into_iter().chain(cx.gaps()));
        Ok(format.draw(&map))
    }
}
