//! The text searches of one query, whose gaps and sources are recorded.

use std::sync::Arc;

use context_cache::internal::Checkout;
use context_core::Result;
use context_core::internal::{FileEntry, Language, SearchOptions, lock};
use context_search::{FileMatches, Matches, TextSearch};

use super::{QueryContext, is_parsed_by_name, may_be_parsed};

impl QueryContext<'_> {
    /// Searches the text of the files that `keep` accepts.
    pub(crate) fn search(
        &self,
        options: &SearchOptions,
        keep: &(dyn Fn(&FileEntry) -> bool + Sync),
    ) -> Result<Vec<FileMatches>> {
        let found = self.view.search(options, keep, &self.interrupt)?;
        Ok(found
            .into_iter()
            .flat_map(|found| self.record(found))
            .collect())
    }

    /// Searches the files that a parser reads, and gives the language of each.
    pub(crate) fn search_source(
        &self,
        options: &SearchOptions,
    ) -> Result<Vec<(FileMatches, Language)>> {
        self.search_source_in(options, &|_| true)
    }

    /// The same among the files that `keep` accepts.
    pub(crate) fn search_source_in(
        &self,
        options: &SearchOptions,
        keep: &(dyn Fn(&FileEntry) -> bool + Sync),
    ) -> Result<Vec<(FileMatches, Language)>> {
        let files = self
            .search(options, &|file| keep(file) && may_be_parsed(&file.path))?
            .into_iter();
        let with_language =
            |file: FileMatches| self.language(&file.path).map(|language| (file, language));
        Ok(files.filter_map(with_language).collect())
    }

    /// Searches those of the other files that `keep` accepts.
    pub(crate) fn search_unparsed(
        &self,
        options: &SearchOptions,
        keep: &(dyn Fn(&str) -> bool + Sync),
    ) -> Vec<FileMatches> {
        let files = self.search(options, &|file| {
            !is_parsed_by_name(&file.path) && keep(&file.path)
        });
        let mut files = files.unwrap_or_else(|error| {
            self.record_transient_gap(format!("A search for names failed: {error}."));
            Vec::new()
        });
        files.retain(|file| self.language(&file.path).is_none());
        files
    }

    /// The source files that searches have so far left at a NUL byte.
    pub(crate) fn binary_sources(&self) -> Vec<Arc<str>> {
        lock(&self.binary_sources).iter().cloned().collect()
    }

    /// Searches a file or folder that the snapshot lacks, because it is ignored or behind a link.
    pub(crate) fn search_unlisted(
        &self,
        path: &str,
        options: &SearchOptions,
    ) -> Result<Vec<FileMatches>> {
        // The cache's keys do not cover these files.
        self.forbid_caching();
        let (root, path) = self.resources.roots.holding(path)?;
        let (real, snapshot) = root.worktree.snapshot_unlisted(path, &self.interrupt)?;
        let options = SearchOptions {
            paths: vec![real],
            ..options.clone()
        };
        let mut found =
            TextSearch::new().search(&snapshot, &options, &|_| true, &self.interrupt)?;
        found.gaps.extend_from_slice(&snapshot.parts().gaps);
        for file in &mut found.files {
            file.path = root.outer(&file.path).into();
        }
        Ok(self.record(found))
    }

    fn record(&self, found: Matches) -> Vec<FileMatches> {
        self.used(found.backend);
        lock(&self.binary_sources).extend(found.binary_sources);
        lock(&self.seen).extend(found.files.iter().map(|file| file.path.clone()));
        found
            .gaps
            .into_iter()
            .for_each(|gap| self.record_transient_gap(gap));
        found.files
    }
}
