//! The engine, and the path that every query takes through it.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use context_cache::Cache;
use context_core::internal::{BundleParts, LOCATED_FILES, Operation, QueryOptions};
use context_core::{
    Backend, Bundle, Changes, Embedder, Error, Query, Result, Search, Status, TokenCounter,
};
use context_installed::Caches;

use crate::fact_cache::FactCache;
use crate::findings::Findings;
use crate::lsp::{self, LanguageServers};
use crate::paths::Origin;
use crate::query_context::{QueryContext, Resources};
use crate::roots::{Attribution, Roots};
use crate::warm_up::WarmUp;
use crate::{
    EngineBuilder, Indexing, hints, host_backends, indexing, limits, present, routes, unsearched,
};

/// Past this many candidates, finding them again is quicker than storing and loading them.
const MAX_CACHED_CANDIDATES: usize = 5_000;

/// A query is begun anew this often if a file changes under it.
const MAX_RETRIES: usize = 2;

/// Answers questions about a repository, or several.
///
/// Every call starts from the files as they are on disk, so there is nothing to refresh. The engine
/// is `Send + Sync`, never writes inside the repository, and may share its cache with other engines
/// and processes. A clone is a cheap handle to the same engine.
#[derive(Clone)]
pub struct Engine {
    pub(crate) roots: Arc<Roots>,
    #[cfg(feature = "remote")]
    pub(crate) corpora: Arc<crate::remote::Corpora>,
    pub(crate) origin: Arc<Origin>,
    pub(crate) cache: Cache,
    pub(crate) facts: Arc<FactCache>,
    pub(crate) package_caches: Arc<Caches>,
    #[cfg(feature = "sessions")]
    pub(crate) state_dir: Option<std::path::PathBuf>,
    pub(crate) servers: Arc<LanguageServers>,
    pub(crate) max_tokens: Option<usize>,
    pub(crate) indexing: Indexing,
    pub(crate) warm_up: Option<Arc<WarmUp>>,
    pub(crate) counter: Arc<dyn TokenCounter>,
    pub(crate) embedder: Option<Arc<dyn Embedder>>,
    pub(crate) backends: Vec<Arc<dyn Backend>>,
}

impl Engine {
    /// Opens the Git worktree that encloses `dir` or, outside Git, that folder itself. Evidence
    /// near `dir` ranks first. No file is scanned until the first query.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self> {
        Self::builder().open(dir)
    }

    /// Starts to configure an engine.
    pub fn builder() -> EngineBuilder {
        EngineBuilder::new()
    }

    /// The folder that the paths of evidence are relative to. Of several roots, it is the first.
    pub fn root(&self) -> &Path {
        self.roots.root()
    }

    /// Answers any question. See [`Query::ask`].
    pub fn ask(&self, question: impl AsRef<str>) -> Result<Bundle> {
        self.query(&Query::ask(question.as_ref()))
    }

    /// Finds files by name, glob or loose words. See [`Query::find`].
    pub fn find(&self, name: impl AsRef<str>) -> Result<Bundle> {
        self.query(&Query::find(name.as_ref()))
    }

    /// Finds the lines that match a pattern. See [`Search`].
    pub fn search(&self, search: Search) -> Result<Bundle> {
        self.query(&Query::search(search))
    }

    /// Gives a name's definitions, or a file's outline. See [`Query::symbol`].
    pub fn symbol(&self, name: impl AsRef<str>) -> Result<Bundle> {
        self.query(&Query::symbol(name.as_ref()))
    }

    /// Gives a symbol's uses and implementations. See [`Query::references`].
    pub fn references(&self, name: impl AsRef<str>) -> Result<Bundle> {
        self.query(&Query::references(name.as_ref()))
    }

    /// Gives a symbol's definition, references, calls and relevant types. See [`Query::context`].
    pub fn context(&self, name: impl AsRef<str>) -> Result<Bundle> {
        self.query(&Query::context(name.as_ref()))
    }

    /// Gives the text of files, ranges or symbols. See [`Query::read`].
    pub fn read(&self, targets: impl IntoIterator<Item = impl Into<String>>) -> Result<Bundle> {
        self.query(&Query::read(targets))
    }

    /// Follows what runs after a start, across calls and runtime links. See [`Query::trace`].
    pub fn trace(&self, start: impl AsRef<str>) -> Result<Bundle> {
        self.query(&Query::trace(start.as_ref()))
    }

    /// Lists the ten files that a task is most likely to change. See [`Query::locate`].
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// # std::fs::write(dir.path().join("cards.py"), "def check_expiry(card):\n    pass\n")?;
    /// # std::fs::write(dir.path().join("mail.py"), "def send(mail):\n    pass\n")?;
    /// # let engine = context_router::Engine::builder().cache_in_memory().open(dir.path())?;
    /// let bundle = engine.locate("A card is accepted after its expiry date")?;
    /// assert_eq!(bundle.evidence()[0].path(), "cards.py");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn locate(&self, task: impl AsRef<str>) -> Result<Bundle> {
        self.query(&Query::locate(task.as_ref(), LOCATED_FILES))
    }

    /// Gives the source that a task needs, ready to edit from. See [`Query::brief`].
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// # std::fs::write(dir.path().join("cards.py"), "def check_expiry(card):\n    pass\n")?;
    /// # let engine = context_router::Engine::builder().cache_in_memory().open(dir.path())?;
    /// let bundle = engine.brief("Refuse a card after its expiry date")?;
    /// assert!(bundle.to_string().contains("def check_expiry(card):\n    pass\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn brief(&self, task: impl AsRef<str>) -> Result<Bundle> {
        self.query(&Query::brief(task.as_ref()))
    }

    /// Gives a part's dependencies and dependents, or a map of the whole. See [`Query::graph`].
    pub fn graph(&self, target: impl AsRef<str>) -> Result<Bundle> {
        self.query(&Query::graph(target.as_ref()))
    }

    /// Says what a folder is or, given the empty string, the repository. See [`Query::overview`].
    pub fn overview(&self, folder: impl AsRef<str>) -> Result<Bundle> {
        self.query(&Query::overview(folder.as_ref()))
    }

    /// Gives the commits behind a symbol, lines, a file or a quoted text. See [`Query::history`].
    pub fn history(&self, target: impl AsRef<str>) -> Result<Bundle> {
        self.query(&Query::history(target.as_ref()))
    }

    /// Gives the tests to run for some changes. See [`Query::tests`].
    pub fn tests(&self, changes: Changes) -> Result<Bundle> {
        self.query(&Query::tests(changes))
    }

    /// Answers a query that has options.
    ///
    /// ```
    /// use context_router::{Engine, Query, Section};
    /// # let dir = tempfile::tempdir()?;
    /// # std::fs::write(dir.path().join("a.py"), "def save():\n    pass\n\nsave()\n")?;
    /// # let engine = Engine::builder().cache_in_memory().open(dir.path())?;
    ///
    /// let query = Query::context("save").with_sections([Section::Reference]).with_max_tokens(200);
    /// assert_eq!(engine.query(&query)?.to_string(), "References\n  a.py:4  save()\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn query(&self, query: &Query) -> Result<Bundle> {
        let (mut bundle, attribution) = self.answer(&Self::checked(query)?)?;
        attribution.apply(&mut bundle.evidence);
        Ok(Bundle::from_parts(bundle))
    }

    /// Refuses a query that is blank or too large, and follows the hint that it may quote.
    pub(crate) fn checked(query: &Query) -> Result<Query> {
        limits::check(query.operation(), query.options())?;
        let query = hints::follow(query)?;
        limits::check(query.operation(), query.options())?;
        Ok(query)
    }

    /// The answer with the paths of the query's own tree, and what tells their repositories.
    pub(crate) fn answer(&self, query: &Query) -> Result<(BundleParts, Attribution)> {
        let _pause = self.warm_up.as_deref().map(WarmUp::pause);
        // Another attempt could take the query past its timeout.
        let mut retries = query.options().timeout.map_or(MAX_RETRIES, |_| 0);
        loop {
            let (mut bundle, cx) = self.attempt(query)?;
            let changed = cx.changed_files(bundle.evidence.iter());
            if changed.is_empty() || retries == 0 {
                leave_out(&mut bundle, &changed);
                if let Some(warm_up) = &self.warm_up {
                    warm_up.start(self, &cx);
                }
                return Ok((bundle, cx.view.attribution()));
            }
            retries -= 1;
        }
    }

    /// Takes the snapshot for one query.
    pub(crate) fn begin<'a>(&'a self, options: &'a QueryOptions) -> Result<QueryContext<'a>> {
        let resources = Resources {
            roots: &self.roots,
            origin: &self.origin,
            cache: &self.cache,
            facts: &self.facts,
            package_caches: &self.package_caches,
            servers: &self.servers,
            counter: self.counter.as_ref(),
            embedder: self.embedder.as_deref(),
            max_tokens: self.max_tokens,
            indexing: self.indexing,
        };
        QueryContext::begin(resources, options)
    }

    fn attempt<'a>(&'a self, query: &'a Query) -> Result<(BundleParts, QueryContext<'a>)> {
        let cx = self
            .begin(query.options())?
            .with_usual_budget(routes::usual_budget(query.operation()));
        let Found {
            cx,
            mut findings,
            cache_hit,
        } = self.find_anywhere(cx, query.operation())?;
        let cx = match findings.usual_budget {
            Some(tokens) => cx.with_usual_budget(tokens),
            None => cx,
        };
        indexing::add_notes(&cx, &mut findings);
        lsp::merge(&cx, &self.servers, &mut findings);
        host_backends::merge(&cx, &self.backends, &mut findings);
        unsearched::add_notes(&cx, &mut findings);
        let mut bundle = present::bundle(&cx, findings)?;
        if query.options().cancellation.is_cancelled() {
            return Err(Error::Cancelled);
        }
        cx.save_kept_results();
        bundle.cache_hit = cache_hit;
        Ok((bundle, cx))
    }

    #[cfg(feature = "remote")]
    fn find_anywhere<'a>(&self, cx: QueryContext<'a>, operation: &Operation) -> Result<Found<'a>> {
        crate::remote::find(cx, &self.corpora, operation)
    }

    #[cfg(not(feature = "remote"))]
    fn find_anywhere<'a>(&self, cx: QueryContext<'a>, operation: &Operation) -> Result<Found<'a>> {
        if cx.options.remote == Some(true) {
            return Err(Error::setup(
                "this build has no remote corpora",
                "enable the feature `remote`",
            ));
        }
        Found::locally(cx, operation)
    }
}

/// Removes the evidence of files that kept changing, since it may mix two versions.
fn leave_out(bundle: &mut BundleParts, changed: &BTreeSet<String>) {
    let Some(first) = changed.first() else {
        return;
    };
    bundle.evidence.retain(|it| !changed.contains(it.path()));
    bundle.status = Status::Partial;
    let files = match changed.len() - 1 {
        0 => first.clone(),
        others => format!("{first} and {others} more"),
    };
    let note = format!("Left out for changing during the query: {files}. Ask again.");
    bundle.notes.insert(0, note);
}

/// Findings, with the view of the files that they were found in.
pub(crate) struct Found<'a> {
    pub(crate) cx: QueryContext<'a>,
    pub(crate) findings: Findings,
    cache_hit: bool,
}

impl<'a> Found<'a> {
    /// Finds what the query's own files hold, asking no server.
    pub(crate) fn locally(cx: QueryContext<'a>, operation: &Operation) -> Result<Self> {
        let (findings, cache_hit) = find_cached(&cx, operation)?;
        Ok(Self {
            cx,
            findings,
            cache_hit,
        })
    }
}

/// The local evidence for an operation, and whether it came from the cache.
fn find_cached(cx: &QueryContext<'_>, operation: &Operation) -> Result<(Findings, bool)> {
    let options = cx.options;
    let key = routes::is_cacheable(operation, options).then(|| {
        cx.key(&(
            "findings",
            operation,
            options.all,
            &options.sections,
            &options.terms,
            routes::stamp(cx, operation),
        ))
    });
    if let Some(findings) = key.and_then(|key| cx.cache_get(key)) {
        return Ok((findings, true));
    }
    let mut findings = routes::run(cx, operation)?;
    findings.gaps.extend(cx.gaps());
    // Another query may have the same snapshot, and would not know that a file had since changed.
    let found = findings.candidates.iter().map(|it| &it.evidence);
    if let Some(key) = key.filter(|_| findings.candidates.len() <= MAX_CACHED_CANDIDATES)
        && cx.changed_files(found).is_empty()
    {
        cx.cache_put(key, &findings);
    }
    Ok((findings, false))
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine")
            .field("root", &self.root())
            .finish_non_exhaustive()
    }
}
