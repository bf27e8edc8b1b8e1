//! What one sibling crate needs of the others. The router injects it.

use std::sync::Arc;

use super::facts::{BodyId, FileFacts};
use super::{Interrupt, Key, Language};
use crate::Snapshot;

/// The repository as one query sees it.
///
/// No method fails. The implementation records whatever it had to skip, and the router marks the
/// answer as partial.
pub trait Codebase: Sync {
    /// The files.
    fn snapshot(&self) -> &Snapshot;

    /// A file's facts, parsed on first use. `None` for a file that is missing, unreadable, too
    /// large or in no supported language.
    fn facts(&self, path: &str) -> Option<Arc<FileFacts>>;

    /// Loads the facts of several files on all cores, ahead of calls to [`facts`](Self::facts).
    fn prefetch(&self, paths: &[&str]) {
        super::parallel_map(paths, |path| self.facts(path));
    }

    /// How many files from the front are taken until their sizes reach `bytes`. Each counts as at
    /// least `least_bytes`.
    fn count_within_bytes(&self, paths: &[&str], mut bytes: u64, least_bytes: u64) -> usize {
        let has_room = |path: &&&str| {
            let size = self.snapshot().file(path).map_or(0, |file| file.size);
            let left = bytes.saturating_sub(size.max(least_bytes));
            std::mem::replace(&mut bytes, left) > 0
        };
        paths.iter().take_while(has_room).count()
    }

    /// The source files that hold any of the words as a whole word, sorted by word and then as in
    /// the snapshot.
    ///
    /// A call costs one text search unless every word was asked for before, so ask for several
    /// words at once.
    fn mentions(&self, words: &[&str]) -> Vec<Mention>;

    /// Whether a file is a large script that a bundler has packed. This needs no parsing.
    fn is_bundle(&self, path: &str) -> bool {
        is_bundle(self.snapshot(), path)
    }

    /// Disposable storage that outlives the process.
    fn store(&self) -> &dyn Store;

    /// Where results are kept between queries, if anywhere.
    fn kept_results(&self) -> Option<&dyn KeptResults> {
        None
    }

    /// Names the checkout, for stored data that follows its files as they change.
    fn checkout(&self) -> Key {
        Key::of(&())
    }

    /// Says when to stop. Work that was cut short must not be stored.
    fn interrupt(&self) -> &Interrupt;
}

/// See [`Codebase::is_bundle`].
pub fn is_bundle(snapshot: &Snapshot, path: &str) -> bool {
    const MIN_BYTES: u64 = 64 << 10;
    // Some bundlers keep lines short, but none leaves a space after a comma.
    let is_packed = |text: Vec<u8>| {
        let (mut tight, mut spaced) = (0_usize, 0_usize);
        for pair in text.windows(2) {
            tight += usize::from(pair[0] == b',' && pair[1] > b' ');
            spaced += usize::from(pair[0] == b',' && pair[1] <= b' ');
        }
        tight > 2 * spaced
    };
    Language::of(path) == Some(Language::JavaScript)
        && snapshot
            .file(path)
            .is_some_and(|file| file.size >= MIN_BYTES)
        && snapshot.read(path).is_ok_and(is_packed)
}

/// What the resolver has found out about single files, kept for as long as it holds.
///
/// A result may depend on all of its own file, on the [outline](super::facts::Digests) of any other,
/// and on the function bodies that it names.
pub trait KeptResults {
    /// The result of a question about a file, if it is known and still holds.
    fn get(&self, file: &str, question: u64) -> Option<Vec<u8>>;

    /// Keeps a result for as long as some bodies of other files stay the same.
    fn keep(&self, file: &str, question: u64, result: Vec<u8>, bodies: Vec<(Arc<str>, BodyId)>);
}

/// The occurrences of one word in one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The index of the word among those asked for.
    pub word: usize,
    /// The file.
    pub path: Arc<str>,
    /// The file's language.
    pub language: Language,
    /// The lines that hold the word, ascending.
    pub lines: Vec<u32>,
    /// False only if the look of those lines rules out a definition of the word.
    pub may_define: bool,
}

/// Disposable storage. A value may vanish at any time, but one that comes back is intact.
pub trait Store: Send + Sync {
    /// The value last stored under the key, if it is still there.
    fn get(&self, key: Key) -> Option<Vec<u8>>;

    /// Stores a value if it can.
    fn put(&self, key: Key, value: &[u8]);
}

/// A [`Store`] that keeps nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoStore;

impl Store for NoStore {
    fn get(&self, _: Key) -> Option<Vec<u8>> {
        None
    }

    fn put(&self, _: Key, _: &[u8]) {}
}
