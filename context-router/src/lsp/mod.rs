//! Language servers, merged in after the cached evidence.

#![cfg_attr(not(feature = "lsp"), allow(dead_code))]

#[cfg(feature = "lsp")]
mod merge;
#[cfg(feature = "lsp")]
mod settings;
#[cfg(feature = "lsp")]
mod verdict;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use context_core::internal::facts::DefinitionId;
use context_core::internal::{Symbol, lock};
use context_core::{Result, Section, Snapshot};
use serde::{Deserialize, Serialize};

use crate::config::ConfigDir;
#[cfg(feature = "lsp")]
pub(crate) use merge::merge;

/// Without the feature there is nothing to merge.
#[cfg(not(feature = "lsp"))]
pub(crate) fn merge(
    _: &crate::query_context::QueryContext<'_>,
    _: &LanguageServers,
    _: &mut crate::findings::Findings,
) {
}

/// The symbol that some findings are about, and the sections of it that a server may add to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LspTarget {
    path: Arc<str>,
    id: DefinitionId,
    sections: Vec<Section>,
}

impl LspTarget {
    pub(crate) fn new(symbol: &Symbol, sections: impl IntoIterator<Item = Section>) -> Self {
        Self {
            path: symbol.path.clone(),
            id: symbol.id,
            sections: sections.into_iter().collect(),
        }
    }
}

/// A file, with the fingerprint that it had when a server spoke of it.
type Version = (Arc<str>, u64);

/// An engine's servers, and what they have taught it.
pub(crate) struct LanguageServers {
    #[cfg(feature = "lsp")]
    servers: Option<context_lsp::Servers>,
    dependencies: Mutex<HashSet<(Version, Version)>>,
}

impl LanguageServers {
    /// Reads the settings, and starts nothing. A host that has not said whether servers are
    /// `enabled` leaves it to the environment.
    #[cfg_attr(not(feature = "lsp"), expect(unused_variables))]
    pub(crate) fn new(
        root: &Path,
        enabled: Option<bool>,
        config: &ConfigDir,
        long_lived: bool,
    ) -> Result<Self> {
        Ok(Self {
            #[cfg(feature = "lsp")]
            servers: settings::servers(root, enabled, config, long_lived)?,
            dependencies: Mutex::default(),
        })
    }

    /// The name of the server for a file, and its program if that is installed.
    #[cfg(feature = "lsp")]
    pub(crate) fn installation_for(&self, file: &str) -> Option<(String, Option<PathBuf>)> {
        let installation = self.servers.as_ref()?.installation_for(file)?;
        Some((installation.name, installation.program))
    }

    #[cfg(not(feature = "lsp"))]
    pub(crate) fn installation_for(&self, _: &str) -> Option<(String, Option<PathBuf>)> {
        None
    }

    /// The dependencies that servers have proven between files that have not changed since.
    pub(crate) fn dependencies(&self, snapshot: &Snapshot) -> Vec<(Arc<str>, Arc<str>)> {
        let is_current = |(path, fingerprint): &Version| {
            (snapshot.file(path)).is_some_and(|file| file.fingerprint == *fingerprint)
        };
        let mut known = lock(&self.dependencies);
        known.retain(|(from, to)| is_current(from) && is_current(to));
        let mut edges: Vec<_> = known
            .iter()
            .map(|(from, to)| (from.0.clone(), to.0.clone()))
            .collect();
        edges.sort();
        edges
    }

    #[cfg(feature = "lsp")]
    fn learn(&self, snapshot: &Snapshot, from: &str, to: &str) {
        let version = |path| {
            snapshot
                .file(path)
                .map(|file| (file.path.clone(), file.fingerprint))
        };
        let edge = version(from).zip(version(to)).filter(|_| from != to);
        lock(&self.dependencies).extend(edge);
    }
}
