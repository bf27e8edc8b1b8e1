//! The lines of source that hold a word: by a scan, or from the word index once that pays.

mod index;
mod scanned;
mod segment;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use context_core::internal::{Codebase, FileEntry, Mention, SearchOptions, lock, path};
use foldhash::{HashMap, HashSet};

use crate::Indexing;
use crate::query_context::QueryContext;
use index::WordIndex;

/// A query that has scanned this often is likely to go on, and builds the index.
const MAX_SCANS: usize = 3;
/// A scan for more words than this costs about as much as building the index.
const MAX_SCANNED_WORDS: usize = 32;

/// Mentions by word, in the order of the files. Their `word` is left at 0.
type ByWord = HashMap<String, Vec<Mention>>;

/// What one query has learned of words.
#[derive(Default)]
pub(crate) struct Mentions {
    known: Mutex<ByWord>,
    scans: AtomicUsize,
    index: OnceLock<Option<WordIndex>>,
}

impl Mentions {
    /// See [`Codebase::mentions`].
    pub(crate) fn of(&self, cx: &QueryContext<'_>, words: &[&str]) -> Vec<Mention> {
        let mut new = words.to_vec();
        new.retain(|word| !word.is_empty() && !lock(&self.known).contains_key(*word));
        if !new.is_empty() {
            new.sort_unstable();
            new.dedup();
            let found = self.find(cx, &new);
            lock(&self.known).extend(found);
        }
        let known = lock(&self.known);
        let mut found = Vec::new();
        for (index, word) in words.iter().enumerate() {
            let own = known.get(*word).into_iter().flatten();
            found.extend(own.map(|mention| Mention {
                word: index,
                ..mention.clone()
            }));
        }
        found
    }

    fn find(&self, cx: &QueryContext<'_>, words: &[&str]) -> ByWord {
        let index = self.index_for(cx, words.len());
        let Some(index) = index.filter(|_| words.iter().all(|word| index::can_find(word))) else {
            return scan(cx, words, &|_| true);
        };
        cx.used("text");
        let mut found = index.find(cx, words);
        if !index.left_out.is_empty() {
            let left_out = HashSet::from_iter(&index.left_out);
            for (word, more) in scan(cx, words, &|file| left_out.contains(&file.path)) {
                let all = found.entry(word).or_default();
                all.extend(more);
                all.sort_by(|a, b| path::in_listing_order(&a.path, &b.path));
            }
        }
        found
    }

    fn index_for(&self, cx: &QueryContext<'_>, words: usize) -> Option<&WordIndex> {
        let pays = || {
            let scans = self.scans.fetch_add(1, Ordering::Relaxed);
            scans >= MAX_SCANS || words > MAX_SCANNED_WORDS || index::was_built(cx)
        };
        let is_wanted = match cx.indexing() {
            Indexing::Off => false,
            Indexing::Always => true,
            Indexing::Auto => self.index.get().is_some() || pays(),
        };
        is_wanted.then(|| self.index.get_or_init(|| WordIndex::load(cx)).as_ref())?
    }
}

/// Stores whatever part of the word index is missing.
pub(crate) fn build_index(codebase: &dyn Codebase) {
    WordIndex::load(codebase);
}

fn scan(
    cx: &QueryContext<'_>,
    words: &[&str],
    keep: &(dyn Fn(&FileEntry) -> bool + Sync),
) -> ByWord {
    let files = cx.search_source_in(&SearchOptions::words(words.iter().copied()), keep);
    let files = files.unwrap_or_else(|error| {
        cx.record_transient_gap(format!("A search for names failed: {error}."));
        Vec::new()
    });
    scanned::by_word(&files, words)
}
