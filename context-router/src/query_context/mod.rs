//! One query's view of the repository, and the record of what it had to skip.

mod codebase;
mod searches;

use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use context_cache::Cache;
use context_core::internal::facts::{FileFacts, MAX_PARSED_BYTES};
use context_core::internal::{
    Codebase, Interrupt, Key, Language, QueryOptions, Role, Store, decode_text, lock, path,
};
use context_core::{Embedder, Error, Evidence, Query, Result, Snapshot, TokenCounter};
use context_installed::Caches;
use foldhash::{HashMap, HashSet};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Indexing;
use crate::fact_cache::{BuildStore, FactCache, load_or_parse};
use crate::kept::Kept;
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

    /// The language that a file is parsed as, by its name or its shebang.
    pub(crate) fn language(&self, file: &str) -> Option<Language> {
        (self.snapshot.language(file)).filter(|language| context_syntax::parses(*language))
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

    fn may_cache(&self) -> bool {
        !self.is_uncacheable.load(Ordering::Relaxed) && !self.interrupt.should_stop()
    }
}

/// Whether a file's name allows that a parser reads it. One with no extension may have a shebang.
pub(crate) fn may_be_parsed(file: &str) -> bool {
    is_parsed_by_name(file) || path::extension(file).is_empty()
}

fn is_parsed_by_name(file: &str) -> bool {
    Language::of_any_tier(file).is_some_and(context_syntax::parses)
}
