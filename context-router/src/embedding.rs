//! Embedding a repository ahead of its first question.

use context_core::internal::QueryOptions;
use context_core::{Error, Result};

use crate::Engine;

impl Engine {
    /// Embeds the whole repository now. This is never required: a question embeds what it lacks, a
    /// part at a time. `progress` is told the number of files that are done, and of all.
    ///
    /// Fails if the engine has no [embedder](crate::EngineBuilder::embedder), or if that fails.
    pub fn embed_all(&self, mut progress: impl FnMut(usize, usize)) -> Result<()> {
        let embedder = self.embedder.as_deref().ok_or_else(|| {
            Error::invalid("the engine has no embedder", "give one to its builder")
        })?;
        let options = QueryOptions::default();
        let cx = self.begin(&options)?;
        context_search::ranked::embed_all(&cx, embedder, &mut progress).map_err(|error| {
            let remedy = "what was embedded is kept, so remove the cause and run this again";
            Error::invalid(format!("embedding failed: {error}"), remedy)
        })
    }
}
