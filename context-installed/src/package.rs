//! One installed package, as a codebase for the resolver.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use context_core::Snapshot;
use context_core::internal::facts::FileFacts;
use context_core::internal::{
    Codebase, Interrupt, Mention, NoStore, Store, contains_word, lock, parallel_map, path,
};
use context_graph::internal::formats::source_text;

use crate::places::Place;

/// The most of one package that is searched for a word, from the files nearest to its entry.
const MAX_SEARCHED_BYTES: u64 = 48 << 20;

/// Gives the facts of a file from its name and text.
pub type Parse<'a> = &'a (dyn Fn(&str, &str) -> Option<FileFacts> + Sync);

/// The part of a package that a module can reach.
pub(crate) struct Package {
    pub(crate) name: String,
    pub(crate) version: String,
    /// The folder that its paths count from, within its place and as an answer shows it.
    pub(crate) folder: String,
    pub(crate) shown_folder: String,
    /// The module's file, or its folder.
    pub(crate) entry: String,
    pub(crate) snapshot: Snapshot,
}

impl Package {
    /// Lists what `keep` accepts of a folder. It is asked as [`Enclosure::snapshot`] asks.
    ///
    /// [`Enclosure::snapshot`]: context_cache::internal::Enclosure::snapshot
    pub(crate) fn list(
        place: &Place,
        folder: &str,
        (name, version): (&str, &str),
        entry: &str,
        keep: &dyn Fn(&str) -> bool,
    ) -> Option<Self> {
        let folder = place.folder.real(folder)?;
        Some(Self {
            name: name.to_owned(),
            version: version.to_owned(),
            shown_folder: place.shown(&folder),
            entry: entry.to_owned(),
            snapshot: place.folder.snapshot(&folder, keep)?,
            folder,
        })
    }

    /// Such as `httpx 0.28.1`.
    pub(crate) fn label(&self) -> String {
        format!("{} {}", self.name, self.version)
            .trim_end()
            .to_owned()
    }

    pub(crate) fn shown(&self, file: &str) -> String {
        path::join(&self.shown_folder, file).unwrap_or_default()
    }
}

/// A package whose files are read and parsed on demand.
pub(crate) struct Sources<'a> {
    package: &'a Package,
    parse: Parse<'a>,
    interrupt: &'a Interrupt,
    facts: Mutex<HashMap<String, Option<Arc<FileFacts>>>>,
    texts: OnceLock<Texts>,
}

struct Texts {
    files: Vec<(Arc<str>, String)>,
    are_all: bool,
}

impl<'a> Sources<'a> {
    pub(crate) fn new(package: &'a Package, parse: Parse<'a>, interrupt: &'a Interrupt) -> Self {
        Self {
            package,
            parse,
            interrupt,
            facts: Mutex::default(),
            texts: OnceLock::new(),
        }
    }

    /// Whatever could have hidden a definition, as the ends of sentences.
    pub(crate) fn gaps(&self) -> Vec<String> {
        let mut gaps = self.snapshot().parts().gaps.clone();
        if self.texts.get().is_some_and(|texts| !texts.are_all) {
            gaps.push(format!(
                "only {} MiB of it was searched",
                MAX_SEARCHED_BYTES >> 20
            ));
        }
        gaps
    }

    fn read_all(&self) -> Texts {
        let snapshot = self.snapshot();
        let mut paths = Vec::from_iter(snapshot.paths());
        paths.sort_by_key(|file| Reverse(path::shared_depth(file, &self.package.entry)));
        let count = self.count_within_bytes(&paths, MAX_SEARCHED_BYTES, 0);
        let read = |file: &&str| Some((Arc::from(*file), source_text(snapshot, file)?));
        let mut files = Vec::from_iter(parallel_map(&paths[..count], read).into_iter().flatten());
        files.sort();
        Texts {
            files,
            are_all: count == paths.len(),
        }
    }
}

impl Codebase for Sources<'_> {
    fn snapshot(&self) -> &Snapshot {
        &self.package.snapshot
    }

    fn facts(&self, path: &str) -> Option<Arc<FileFacts>> {
        if let Some(known) = lock(&self.facts).get(path) {
            return known.clone();
        }
        let text = source_text(self.snapshot(), path);
        let facts = text
            .and_then(|text| (self.parse)(path, &text))
            .map(Arc::new);
        lock(&self.facts)
            .entry(path.to_owned())
            .or_insert(facts)
            .clone()
    }

    fn mentions(&self, words: &[&str]) -> Vec<Mention> {
        let mut mentions = Vec::new();
        for (index, word) in words
            .iter()
            .enumerate()
            .filter(|(_, word)| !word.is_empty())
        {
            let files = &self.texts.get_or_init(|| self.read_all()).files;
            for (path, text) in files.iter().filter(|(_, text)| text.contains(word)) {
                let numbered = (1..).zip(text.lines());
                let (lines, texts): (Vec<u32>, Vec<&str>) = numbered
                    .filter(|(_, line)| contains_word(line, word))
                    .unzip();
                let language = self.snapshot().language(path).filter(|_| !lines.is_empty());
                mentions.extend(language.map(|language| {
                    Mention {
                        word: index,
                        path: path.clone(),
                        language,
                        lines,
                        may_define: texts
                            .iter()
                            .any(|line| context_syntax::may_define(language, line, word)),
                    }
                }));
            }
        }
        mentions
    }

    fn store(&self) -> &dyn Store {
        &NoStore
    }

    fn interrupt(&self) -> &Interrupt {
        self.interrupt
    }
}
