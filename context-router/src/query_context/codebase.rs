//! What the crates below the router see of a query: facts, mentions and kept results.

use std::sync::Arc;

use context_core::Snapshot;
use context_core::internal::facts::{BodyId, FileFacts, MAX_PARSED_BYTES};
use context_core::internal::{
    Codebase, FileEntry, Interrupt, KeptResults, Key, Mention, Store, is_bundle, lock,
    parallel_map, path,
};

use super::QueryContext;
use crate::fact_cache::Loaded;
use crate::kept::NewResult;

impl QueryContext<'_> {
    /// Stores what the resolver has found, unless it may have been cut short or mixes two snapshots.
    pub(crate) fn save_kept_results(&self) {
        if self.kept.has_news() && self.may_cache() {
            let facts = lock(&self.facts).clone().into_iter();
            let parsed = facts.filter_map(|(path, facts)| Some((path, facts?)));
            self.kept.save(self, &parsed.collect());
        }
    }

    fn load_facts(&self, file: &FileEntry) -> Option<Arc<FileFacts>> {
        let path = &file.path;
        if file.size > MAX_PARSED_BYTES {
            let limit = MAX_PARSED_BYTES >> 20;
            self.record_permanent_gap(format!(
                "{} is over {limit} MiB and was not parsed; search it.",
                path::shown(path)
            ));
            return None;
        }
        self.used("syntax");
        let loaded = self
            .resources
            .facts
            .get(&self.snapshot, file, &self.store, &self.interrupt);
        let Loaded { facts, has_changed } = loaded
            .inspect_err(|error| self.record_transient_gap(format!("Cannot read {path}: {error}.")))
            .ok()??;
        if has_changed {
            self.forbid_caching();
            // The word index has seen the text of the snapshot.
            lock(&self.seen).insert(path.clone());
        }
        if facts.has_lone_returns {
            self.record_permanent_gap(format!(
                "{}:1: lines end in CR alone, so they are read as one; save it with LF or CRLF.",
                path::shown(path)
            ));
        }
        Some(facts)
    }
}

impl Codebase for QueryContext<'_> {
    fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    fn facts(&self, path: &str) -> Option<Arc<FileFacts>> {
        if let Some(known) = lock(&self.facts).get(path) {
            return known.clone();
        }
        let is_parsable = self.language(path).is_some() && !self.view.is_excerpt(path);
        if !is_parsable || self.interrupt.should_stop() {
            return None;
        }
        let file = self.snapshot.file(path)?;
        let facts = self.load_facts(file);
        lock(&self.facts)
            .entry(file.path.clone())
            .or_insert(facts)
            .clone()
    }

    fn mentions(&self, words: &[&str]) -> Vec<Mention> {
        self.mentions.of(self, words)
    }

    fn is_bundle(&self, path: &str) -> bool {
        if let Some(known) = lock(&self.bundles).get(path) {
            return *known;
        }
        let is_bundle = is_bundle(&self.snapshot, path);
        lock(&self.bundles).insert(path.to_owned(), is_bundle);
        is_bundle
    }

    fn prefetch(&self, paths: &[&str]) {
        // Starting a thread costs more than taking many files from memory.
        let mut missing = paths.to_vec();
        missing.retain(|path| !lock(&self.facts).contains_key(*path));
        missing.retain(|path| {
            self.snapshot
                .file(path)
                .is_some_and(|file| !self.resources.facts.holds(file))
        });
        parallel_map(&missing, |path| self.facts(path));
    }

    fn kept_results(&self) -> Option<&dyn KeptResults> {
        let is_checked_out = self.view.mounts.iter().all(|mount| mount.root.is_some());
        is_checked_out.then_some(self)
    }

    fn checkout(&self) -> Key {
        Key::of(&Vec::from_iter(self.view.mounts.iter().map(|mount| {
            (&mount.folder, mount.root.map(|root| root.worktree.root()))
        })))
    }

    fn store(&self) -> &dyn Store {
        &self.store
    }

    fn interrupt(&self) -> &Interrupt {
        &self.interrupt
    }
}

impl KeptResults for QueryContext<'_> {
    fn get(&self, file: &str, question: u64) -> Option<Vec<u8>> {
        // Not through `facts`, since the answer must not show which files the check has parsed.
        let parse = |path: &str| {
            let file = self
                .snapshot
                .file(path)
                .filter(|file| file.size <= MAX_PARSED_BYTES)?;
            let loaded = self
                .resources
                .facts
                .get(&self.snapshot, file, &self.store, &self.interrupt)
                .ok()??;
            (!loaded.has_changed && !loaded.facts.has_lone_returns).then_some(loaded.facts)
        };
        (self.kept.get(self, &parse, file, question)).inspect(|_| self.used("syntax"))
    }

    fn keep(&self, file: &str, question: u64, value: Vec<u8>, bodies: Vec<(Arc<str>, BodyId)>) {
        // A later query would not meet the gap that this result may have.
        if let Some(file) = self
            .snapshot
            .file(file)
            .filter(|_| lock(&self.gaps).is_empty())
        {
            self.kept.keep(NewResult {
                file: file.path.clone(),
                question,
                value,
                bodies,
            });
        }
    }
}
