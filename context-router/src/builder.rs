//! Configuring an engine.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use context_cache::Cache;
use context_core::internal::UserFolder;
use context_core::{Backend, Embedder, Result, TokenCounter, TokenEstimate};
use context_installed::Caches;

use crate::config::ConfigDir;
use crate::hints::Hints;
use crate::lsp::LanguageServers;
use crate::paths::Origin;
use crate::roots::{Roots, workspace_dirs};
use crate::{Engine, Indexing};

/// Configures an [`Engine`].
///
/// ```
/// use context_router::Engine;
/// # let (dir, cache) = (tempfile::tempdir()?, tempfile::tempdir()?);
///
/// let engine = Engine::builder()
///     .cache_dir(cache.path())
///     .max_tokens(600)
///     .token_counter(|text: &str| text.split_whitespace().count())
///     .open(dir.path())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct EngineBuilder {
    cache_dir: Option<PathBuf>,
    /// The host's own cache, which takes the place of the folder.
    cache: Option<Cache>,
    config_dir: ConfigDir,
    #[cfg(feature = "sessions")]
    state_dir: Option<PathBuf>,
    max_tokens: Option<usize>,
    counter: Arc<dyn TokenCounter>,
    embedder: Option<Arc<dyn Embedder>>,
    backends: Vec<Arc<dyn Backend>>,
    long_lived: bool,
    language_servers: Option<bool>,
    indexing: Option<Indexing>,
    package_caches: bool,
}

impl EngineBuilder {
    pub(crate) fn new() -> Self {
        Self {
            cache_dir: Cache::default_dir(),
            cache: None,
            config_dir: ConfigDir::from_environment(),
            #[cfg(feature = "sessions")]
            state_dir: context_session::default_state_dir(),
            max_tokens: None,
            counter: Arc::new(TokenEstimate),
            embedder: None,
            backends: Vec::new(),
            long_lived: true,
            language_servers: None,
            indexing: None,
            package_caches: false,
        }
    }

    /// Sets the folder for disposable data. The default is `CTX_CACHE_DIR`, or else the platform's
    /// cache folder.
    pub fn cache_dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.cache_dir = Some(dir.into());
        self.cache = None;
        self
    }

    /// Keeps the cache in memory, and writes none of it to disk.
    pub fn cache_in_memory(mut self) -> Self {
        self.cache_dir = None;
        self.cache = None;
        self
    }

    /// Shares the host's own cache, and so its size limit. The engine's values never meet the
    /// host's. Of this, [`cache_dir`](Self::cache_dir) and
    /// [`cache_in_memory`](Self::cache_in_memory), the last call counts.
    ///
    /// ```
    /// use context_router::{Cache, Engine};
    /// # let dir = tempfile::tempdir()?;
    ///
    /// let cache = Cache::in_memory().with_max_bytes(64 << 20);
    /// let engine = Engine::builder().cache(cache.clone()).open(dir.path())?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cache(mut self, cache: Cache) -> Self {
        self.cache = Some(cache);
        self
    }

    /// Sets the folder for sessions and stored output. The default is `CTX_STATE_DIR`, or else the
    /// platform's state folder. Nothing is written there until one of them is used.
    #[cfg(feature = "sessions")]
    pub fn state_dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.state_dir = Some(dir.into());
        self
    }

    /// Sets the folder that `servers.toml`, `workspaces.toml` and `corpora.toml` are read from. None
    /// of them has to exist. The default is `CTX_CONFIG_DIR`, or else the user's configuration folder.
    pub fn config_dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.config_dir = ConfigDir::new(dir.into());
        self
    }

    /// Sets the budget of every query that gives none. By default it depends on the operation, from
    /// 1,000 tokens for a list of places to 7,000 for a read.
    pub fn max_tokens(mut self, max_tokens: usize) -> Self {
        self.max_tokens = Some(max_tokens);
        self
    }

    /// Counts tokens with the host's own tokenizer, in place of [`TokenEstimate`].
    pub fn token_counter(mut self, counter: impl TokenCounter + 'static) -> Self {
        self.counter = Arc::new(counter);
        self
    }

    /// Adds retrieval by meaning, for questions whose words find nothing convincing.
    pub fn embedder(mut self, embedder: impl Embedder + 'static) -> Self {
        self.embedder = Some(Arc::new(embedder));
        self
    }

    /// Adds a source of evidence.
    pub fn backend(mut self, backend: impl Backend + 'static) -> Self {
        self.backends.push(Arc::new(backend));
        self
    }

    /// Says whether the engine will answer many queries, as it assumes by default. Pass `false` in
    /// a process that asks once, to skip the set-up that only later queries would repay.
    pub fn long_lived(mut self, yes: bool) -> Self {
        self.long_lived = yes;
        self
    }

    /// Says when to use a text index. The default is `CTX_INDEX`, or else [`Indexing::Auto`].
    pub fn indexing(mut self, indexing: Indexing) -> Self {
        self.indexing = Some(indexing);
        self
    }

    /// Says whether to use language servers, if the `lsp` feature is on. By default a
    /// [long-lived](Self::long_lived) engine does, unless `CTX_LSP` is `off`.
    pub fn language_servers(mut self, yes: bool) -> Self {
        self.language_servers = Some(yes);
        self
    }

    /// Says whether a dependency may be read from the user's own package caches, which lie outside
    /// the root: Cargo's registry, Go's module cache and the active Python environment. It is off by
    /// default. Dependencies that are installed inside the root are read either way.
    pub fn package_caches(mut self, yes: bool) -> Self {
        self.package_caches = yes;
        self
    }

    /// Opens an engine, as [`Engine::open`] does.
    pub fn open(self, dir: impl AsRef<Path>) -> Result<Engine> {
        self.open_all([dir])
    }

    /// Opens an engine on the folders of a workspace that the user named in `workspaces.toml`.
    pub fn open_workspace(self, name: &str) -> Result<Engine> {
        let dirs = workspace_dirs(&self.config_dir, name)?;
        self.open_roots(&dirs, Some(name))
    }

    /// Opens an engine on several checkouts, which every operation then spans. Evidence names its
    /// root in [`repo`](crate::Evidence::repo). Language servers are used with one root only.
    pub fn open_all(self, dirs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Engine> {
        let dirs: Vec<PathBuf> = dirs
            .into_iter()
            .map(|dir| dir.as_ref().to_owned())
            .collect();
        self.open_roots(&dirs, None)
    }

    fn open_roots(mut self, dirs: &[PathBuf], workspace: Option<&str>) -> Result<Engine> {
        // Another engine of the same user may keep its data in the default places.
        let stores = [
            UserFolder::Cache.usual_path(),
            UserFolder::State.usual_path(),
            UserFolder::Cache.path(),
            UserFolder::State.path(),
            self.cache_dir.clone(),
            #[cfg(feature = "sessions")]
            self.state_dir.clone(),
        ];
        let in_folder = || self.cache_dir.map_or_else(Cache::in_memory, Cache::open);
        let cache = self.cache.unwrap_or_else(in_folder);
        let indexing = self.indexing.map_or_else(Indexing::from_environment, Ok)?;
        let mut roots = Roots::open(dirs, &cache, indexing, self.long_lived)?;
        roots.leave_out_stores(&Vec::from_iter(stores.into_iter().flatten()));
        if let Some(name) = workspace {
            roots.hints = Hints::for_workspace(name);
        }
        if roots.only().is_none() {
            self.language_servers = Some(false);
        }
        Ok(Engine {
            servers: LanguageServers::new(
                roots.root(),
                self.language_servers,
                &self.config_dir,
                self.long_lived,
            )?
            .into(),
            origin: Origin::new(&roots, dirs).into(),
            roots: roots.into(),
            #[cfg(feature = "remote")]
            corpora: crate::remote::Corpora::new(self.config_dir).into(),
            cache,
            facts: Arc::default(),
            package_caches: Arc::new(match self.package_caches {
                true => Caches::from_environment(),
                false => Caches::default(),
            }),
            #[cfg(feature = "sessions")]
            state_dir: self.state_dir,
            max_tokens: self.max_tokens,
            indexing,
            warm_up: (self.long_lived && indexing != Indexing::Off).then(Arc::default),
            counter: self.counter,
            embedder: self.embedder,
            backends: self.backends,
        })
    }
}

impl fmt::Debug for EngineBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EngineBuilder")
            .field("cache_dir", &self.cache_dir)
            .field("cache", &self.cache)
            .field("max_tokens", &self.max_tokens)
            .finish_non_exhaustive()
    }
}
