//! One query's view of the repository, and the record of what it had to skip.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use context_cache::Cache;
use context_cache::internal::Checkout;
use context_core::internal::facts::{BodyId, FileFacts, MAX_PARSED_BYTES};
use context_core::internal::{
    Codebase, FileEntry, Interrupt, KeptResults, Key, Language, Mention, QueryOptions, Role,
    SearchOptions, Store, decode_text, is_bundle, lock, parallel_map, path,
};
use context_core::{Embedder, Error, Evidence, Query, Result, Snapshot, TokenCounter};
use context_installed::Caches;
use context_search::{FileMatches, Matches, TextSearch};
use foldhash::{HashMap, HashSet};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Indexing;
use crate::fact_cache::{BuildStore, FactCache, Loaded, load_or_parse};
use crate::kept::{Kept, NewResult};
use crate::lsp::LanguageServers;
use crate::mentions::Mentions;
use crate::paths::Origin;
use crate::roots::{Roots, View};

/// The budget of an answer that lists places.
pub(crate) const USUAL_BUDGET: usize = 1_000;

/// What an engine lends to each of its queries.
#[derive(Clone, Copy)]
pub(crate) struct Resources<'a> {
    pub(crate) roots: &'a Roots,
    pub(crate) origin: &'a Origin,
    pub(crate) cache: &'a Cache,
    pub(crate) facts: &'a FactCache,
    pub(crate) package_caches: &'a Caches,
    pub(crate) servers: &'a LanguageServers,
    pub(crate) counter: &'a dyn TokenCounter,
    pub(crate) embedder: Option<&'a dyn Embedder>,
    /// The budget that the host set for every answer.
    pub(crate) max_tokens: Option<usize>,
    pub(crate) indexing: Indexing,
}

/// One query's view of the repository. Routes read text and facts through it, so that whatever is
/// skipped is recorded.
pub(crate) struct QueryContext<'a> {
    resources: Resources<'a>,
    pub(crate) options: &'a QueryOptions,
    pub(crate) view: View<'a>,
    /// The files of the view.
    pub(crate) snapshot: Snapshot,
    usual_budget: usize,
    interrupt: Interrupt,
    store: BuildStore<'a>,
    facts: Mutex<HashMap<Arc<str>, Option<Arc<FileFacts>>>>,
    /// The files of which some text has been seen, apart from their facts.
    seen: Mutex<HashSet<Arc<str>>>,
    mentions: Mentions,
    kept: Kept,
    bundles: Mutex<HashMap<String, bool>>,
    binary_sources: Mutex<BTreeSet<Arc<str>>>,
    backends: Mutex<BTreeSet<&'static str>>,
    gaps: Mutex<BTreeSet<String>>,
    /// The same files might give another answer, so nothing may be cached.
    is_uncacheable: AtomicBool,
}

impl<'a> QueryContext<'a> {
    /// Takes the snapshot.
    pub(crate) fn begin(resources: Resources<'a>, options: &'a QueryOptions) -> Result<Self> {
        if options.cancellation.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let interrupt = Interrupt {
            deadline: options
                .timeout
                .and_then(|timeout| Instant::now().checked_add(timeout)),
            cancellation: options.cancellation.clone(),
        };
        let view = resources.roots.view(&interrupt)?;
        Ok(Self::new(resources, options, view, interrupt))
    }

    /// The same query, begun anew on other files.
    #[cfg(feature = "remote")]
    pub(crate) fn with_view(&self, view: View<'a>) -> Self {
        Self::new(self.resources, self.options, view, self.interrupt.clone())
            .with_usual_budget(self.usual_budget)
    }

    fn new(
        resources: Resources<'a>,
        options: &'a QueryOptions,
        view: View<'a>,
        interrupt: Interrupt,
    ) -> Self {
        Self {
            resources,
            options,
            snapshot: view.snapshot.clone(),
            view,
            usual_budget: USUAL_BUDGET,
            interrupt,
            store: BuildStore::new(resources.cache),
            facts: Mutex::default(),
            seen: Mutex::default(),
            mentions: Mentions::default(),
            kept: Kept::default(),
            bundles: Mutex::default(),
            binary_sources: Mutex::default(),
            backends: Mutex::default(),
            gaps: Mutex::default(),
            is_uncacheable: AtomicBool::new(false),
        }
    }

    /// Sets the budget that holds unless the query or the host has set one.
    pub(crate) fn with_usual_budget(mut self, tokens: usize) -> Self {
        self.usual_budget = tokens;
        self
    }

    /// The budget of the text form, or `None` if the query lifts it.
    pub(crate) fn budget(&self) -> Option<usize> {
        let explicit = self.options.max_tokens.or(self.resources.max_tokens);
        (!self.options.all).then(|| explicit.unwrap_or(self.usual_budget))
    }

    /// Whether the query or the host has set the budget.
    pub(crate) fn has_explicit_budget(&self) -> bool {
        (self.options.max_tokens.or(self.resources.max_tokens)).is_some()
    }

    /// What an answer may take if that makes it whole: an eighth over a budget that nobody set.
    pub(crate) fn tolerated_budget(&self) -> Option<usize> {
        let budget = self.budget()?;
        Some(if self.has_explicit_budget() {
            budget
        } else {
            budget + budget / 8
        })
    }

    /// The checkouts.
    pub(crate) fn roots(&self) -> &'a Roots {
        self.resources.roots
    }

    /// Where the engine was opened.
    pub(crate) fn origin(&self) -> &'a Origin {
        self.resources.origin
    }

    /// The cache, for what must outlive this build of the engine. All else goes in the store.
    pub(crate) fn cache(&self) -> &'a Cache {
        self.resources.cache
    }

    pub(crate) fn indexing(&self) -> Indexing {
        self.resources.indexing
    }

    pub(crate) fn package_caches(&self) -> &'a Caches {
        self.resources.package_caches
    }

    pub(crate) fn embedder(&self) -> Option<&'a dyn Embedder> {
        self.resources.embedder
    }

    /// The command that asks a query, for a note or an error to suggest.
    pub(crate) fn hint(&self, query: &Query) -> String {
        self.roots().hints.query(query)
    }

    pub(crate) fn count_tokens(&self, text: &str) -> usize {
        self.resources.counter.count(text)
    }

    /// A written path as one from the root, whether or not it exists.
    pub(crate) fn resolve_path(&self, written: &str) -> Result<String> {
        self.origin().resolve(&self.snapshot, written)
    }

    /// The file that a written path names, if there is one.
    pub(crate) fn resolve_file(&self, written: &str) -> Option<String> {
        self.origin().file(&self.snapshot, written)
    }

    /// The dependencies between files that language servers have proven in earlier queries.
    pub(crate) fn proven_dependencies(&self) -> Vec<(Arc<str>, Arc<str>)> {
        self.resources.servers.dependencies(&self.snapshot)
    }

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

    /// The language that a file is parsed as, by its name or its shebang.
    pub(crate) fn language(&self, file: &str) -> Option<Language> {
        (self.snapshot.language(file)).filter(|language| context_syntax::parses(*language))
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

    /// A file's text. A failure is recorded as a gap.
    pub(crate) fn text(&self, path: &str) -> Option<String> {
        lock(&self.seen).insert(path.into());
        let result = self.snapshot.read_text(path);
        result
            .inspect_err(|error| self.record_transient_gap(format!("Cannot read {path}: {error}.")))
            .ok()
    }

    /// Reads a file that the snapshot lacks, because it is ignored, behind a link or in a package cache.
    pub(crate) fn read_unlisted(&self, path: &str) -> Result<Vec<u8>> {
        self.forbid_caching();
        let cached = self.package_caches().read(path);
        cached.unwrap_or_else(|| self.roots().read_unlisted(path))
    }

    /// The source file that a written path names, if there is one that the snapshot lacks.
    pub(crate) fn resolve_unlisted(&self, written: &str) -> Option<String> {
        let file = self.resolve_path(written).ok()?;
        (!self.snapshot.contains(&file) && self.unlisted_facts(&file).is_some()).then_some(file)
    }

    /// The facts of a file that was asked for by its path, whether or not the snapshot has it.
    pub(crate) fn facts_by_path(&self, path: &str) -> Option<Arc<FileFacts>> {
        match self.snapshot.contains(path) {
            true => self.facts(path),
            false => self.unlisted_facts(path),
        }
    }

    fn unlisted_facts(&self, path: &str) -> Option<Arc<FileFacts>> {
        let bytes = is_parsed_by_name(path).then(|| self.read_unlisted(path).ok())??;
        let text = (bytes.len() as u64 <= MAX_PARSED_BYTES).then(|| decode_text(bytes))?;
        load_or_parse(path, &text, &self.store, &self.interrupt).map(Arc::new)
    }

    /// The files that have changed since the snapshot, so that their facts may not fit their text.
    ///
    /// A search, a parse and a read each open the file, and any one of them alone is sound.
    pub(crate) fn changed_files<'e>(
        &self,
        shown: impl Iterator<Item = &'e Evidence>,
    ) -> BTreeSet<String> {
        let (facts, seen) = (lock(&self.facts), lock(&self.seen));
        let paths = (seen.iter().map(|path| &**path)).chain(shown.map(|it| it.path()));
        let is_parsed = |path: &&str| facts.get(*path).is_some_and(Option::is_some);
        let parsed: BTreeSet<&str> = paths.filter(is_parsed).collect();
        let changed = (parsed.into_iter()).filter(|path| self.view.has_changed(path));
        changed.map(str::to_owned).collect()
    }

    /// A file's role, by its path and, if it has been parsed, by what its header says.
    pub(crate) fn role(&self, path: &str) -> Role {
        match lock(&self.facts).get(path) {
            Some(Some(facts)) if facts.is_generated => Role::of(path).max(Role::Generated),
            // A script with no extension is no data.
            Some(Some(_)) if path::extension(path).is_empty() && Role::of(path) == Role::Data => {
                Role::Source
            }
            _ => Role::of(path),
        }
    }

    /// Records a source for the bundle's list of backends.
    pub(crate) fn used(&self, backend: &'static str) {
        lock(&self.backends).insert(backend);
    }

    /// The sources used so far.
    pub(crate) fn backends(&self) -> Vec<String> {
        lock(&self.backends)
            .iter()
            .map(ToString::to_string)
            .collect()
    }

    /// Records a gap that the same files will always show, such as a file over a limit.
    pub(crate) fn record_permanent_gap(&self, gap: String) {
        lock(&self.gaps).insert(gap);
    }

    /// Records a gap that may be gone next time, such as a read error.
    pub(crate) fn record_transient_gap(&self, gap: String) {
        self.forbid_caching();
        self.record_permanent_gap(gap);
    }

    /// Records that the answer depends on something that the snapshot does not cover.
    pub(crate) fn forbid_caching(&self) {
        self.is_uncacheable.store(true, Ordering::Relaxed);
    }

    /// Everything so far that could hide a result.
    pub(crate) fn gaps(&self) -> Vec<String> {
        let timed_out = "The time ran out before every file was examined; allow more.";
        let mut gaps = Vec::from_iter(self.interrupt.should_stop().then(|| timed_out.to_owned()));
        gaps.extend(self.snapshot.parts().gaps.iter().cloned());
        gaps.extend(lock(&self.gaps).iter().cloned());
        gaps
    }

    /// The key of something computed from this snapshot.
    pub(crate) fn key(&self, what: &impl Hash) -> Key {
        let model = self.embedder().map(|embedder| embedder.id());
        let context = (
            self.origin().folder(),
            &self.roots().hints,
            model,
            &self.snapshot.parts().gaps,
        );
        self.roots().answer_key(&self.snapshot, &(context, what))
    }

    /// The value cached under a key.
    pub(crate) fn cache_get<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        serde_json::from_slice(&self.store.get(key)?).ok()
    }

    /// Caches a value, unless it may have been cut short by something that will pass.
    pub(crate) fn cache_put(&self, key: Key, value: &impl Serialize) {
        if self.may_cache()
            && let Ok(bytes) = serde_json::to_vec(value)
        {
            self.store.put(key, &bytes);
        }
    }

    /// Stores what the resolver has found, unless it may have been cut short or mixes two snapshots.
    pub(crate) fn save_kept_results(&self) {
        if self.kept.has_news() && self.may_cache() {
            let facts = lock(&self.facts).clone().into_iter();
            let parsed = facts.filter_map(|(path, facts)| Some((path, facts?)));
            self.kept.save(self, &parsed.collect());
        }
    }

    fn may_cache(&self) -> bool {
        !self.is_uncacheable.load(Ordering::Relaxed) && !self.interrupt.should_stop()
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

/// Whether a file's name allows that a parser reads it. One with no extension may have a shebang.
pub(crate) fn may_be_parsed(file: &str) -> bool {
    is_parsed_by_name(file) || path::extension(file).is_empty()
}

fn is_parsed_by_name(file: &str) -> bool {
    Language::of_any_tier(file).is_some_and(context_syntax::parses)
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
