//! What a repository holds, and how well the engine is equipped for it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use context_core::Result;
use context_core::internal::{Interrupt, Language};

use crate::Engine;

/// A repository at a glance. See [`Engine::survey`].
#[derive(Clone, Debug)]
pub struct Survey {
    files: usize,
    languages: Vec<(&'static str, usize)>,
    servers: BTreeMap<String, Option<PathBuf>>,
    lacks_index: bool,
}

impl Survey {
    /// How many files are searched.
    pub fn files(&self) -> usize {
        self.files
    }

    /// Each language's name and number of files, the commonest first.
    pub fn languages(&self) -> impl Iterator<Item = (&str, usize)> {
        self.languages.iter().copied()
    }

    /// The language servers that this engine would use for those languages: each one's name, and
    /// its program if it is installed.
    pub fn servers(&self) -> impl Iterator<Item = (&str, Option<&Path>)> {
        (self.servers.iter()).map(|(name, program)| (name.as_str(), program.as_deref()))
    }

    /// Whether the tree is large enough for [`Engine::build_index`] to pay, and has no index.
    pub fn lacks_index(&self) -> bool {
        self.lacks_index
    }
}

impl Engine {
    /// Counts the files and languages, for a check of the set-up. It parses nothing and starts no
    /// language server.
    pub fn survey(&self) -> Result<Survey> {
        let view = self.roots.view(&Interrupt::default())?;
        let snapshot = view.snapshot.clone();
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        let mut servers = BTreeMap::new();
        for file in snapshot.paths() {
            let Some(language) = Language::of(file) else {
                continue;
            };
            *counts.entry(language.name()).or_insert_with(|| {
                servers.extend(self.servers.installation_for(file));
                0
            }) += 1;
        }
        let mut languages = Vec::from_iter(counts);
        languages.sort_by_key(|(_, files)| Reverse(*files));
        Ok(Survey {
            files: snapshot.paths().count(),
            languages,
            servers,
            lacks_index: view.lacks_index(),
        })
    }
}
