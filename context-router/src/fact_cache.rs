//! Parses each distinct file content once, and keeps what one build stores from any other.

use std::io;
use std::sync::{Arc, Mutex};

use context_cache::Cache;
use context_core::Snapshot;
use context_core::internal::facts::FileFacts;
use context_core::internal::{
    FileEntry, Interrupt, Key, Store, decode_text, is_binary, lock, path,
};
use foldhash::HashMap;

/// How much memory the facts that are kept between queries may take.
const MAX_RESIDENT_BYTES: usize = 96 << 20;

/// Facts by content hash in the store, and by path and fingerprint in memory.
#[derive(Default)]
pub(crate) struct FactCache(Mutex<Resident>);

#[derive(Default)]
struct Resident {
    by_path: HashMap<Arc<str>, Entry>,
    bytes: usize,
    clock: u64,
}

struct Entry {
    fingerprint: u64,
    facts: Arc<FileFacts>,
    bytes: usize,
    last_use: u64,
}

pub(crate) struct Loaded {
    pub(crate) facts: Arc<FileFacts>,
    /// They are of a later version of the file than the snapshot's.
    pub(crate) has_changed: bool,
}

impl FactCache {
    /// A file's facts, or `None` if it is binary, unsupported or parsing was interrupted.
    pub(crate) fn get(
        &self,
        snapshot: &Snapshot,
        file: &FileEntry,
        store: &dyn Store,
        interrupt: &Interrupt,
    ) -> io::Result<Option<Loaded>> {
        if let Some(facts) = lock(&self.0).get(file) {
            return Ok(Some(Loaded {
                facts,
                has_changed: false,
            }));
        }
        let mut bytes = Vec::new();
        let has_changed = snapshot
            .parts()
            .reader
            .read_unchanged(file, &mut bytes)
            .is_err();
        if has_changed {
            bytes = snapshot.read(&file.path)?;
        }
        let facts = load_or_parse(&file.path, &decode_text(bytes), store, interrupt).map(Arc::new);
        if let Some(facts) = facts.as_ref().filter(|_| !has_changed) {
            lock(&self.0).insert(file, facts.clone());
        }
        Ok(facts.map(|facts| Loaded { facts, has_changed }))
    }

    /// Whether a file's facts are in memory.
    pub(crate) fn holds(&self, file: &FileEntry) -> bool {
        lock(&self.0).get(file).is_some()
    }
}

impl Resident {
    fn get(&mut self, file: &FileEntry) -> Option<Arc<FileFacts>> {
        let entry = self
            .by_path
            .get_mut(&file.path)
            .filter(|it| it.fingerprint == file.fingerprint)?;
        self.clock += 1;
        entry.last_use = self.clock;
        Some(entry.facts.clone())
    }

    fn insert(&mut self, file: &FileEntry, facts: Arc<FileFacts>) {
        self.clock += 1;
        let entry = Entry {
            fingerprint: file.fingerprint,
            bytes: facts.memory(),
            facts,
            last_use: self.clock,
        };
        self.bytes += entry.bytes;
        if let Some(older) = self.by_path.insert(file.path.clone(), entry) {
            self.bytes -= older.bytes;
        }
        if self.bytes > MAX_RESIDENT_BYTES {
            self.shrink_to(MAX_RESIDENT_BYTES / 8 * 7);
        }
    }

    /// Drops the least recently used.
    fn shrink_to(&mut self, bytes: usize) {
        let mut by_age = Vec::from_iter(
            self.by_path
                .iter()
                .map(|(path, it)| (it.last_use, path.clone())),
        );
        by_age.sort_unstable();
        for (_, path) in by_age {
            if self.bytes <= bytes {
                break;
            }
            self.bytes -= self.by_path.remove(&path).map_or(0, |entry| entry.bytes);
        }
    }
}

/// The facts of a text, which need be in no snapshot.
pub(crate) fn load_or_parse(
    file: &str,
    text: &str,
    store: &dyn Store,
    interrupt: &Interrupt,
) -> Option<FileFacts> {
    if is_binary(text) {
        return None;
    }
    // The name picks the language, and in some languages it names what the file defines.
    let key = Key::of(&("facts", path::name(file), text));
    if let Some(facts) = store
        .get(key)
        .and_then(|bytes| postcard::from_bytes(&bytes).ok())
    {
        return Some(facts);
    }
    let facts = context_syntax::parse(file, text, interrupt)?;
    if let Ok(bytes) = postcard::to_stdvec(&facts) {
        store.put(key, &bytes);
    }
    Some(facts)
}

/// The part of the cache that this version of the engine wrote.
pub(crate) struct BuildStore<'a> {
    cache: &'a Cache,
    /// Covers the engine's sources and features (see `build.rs`) and its grammars.
    version: Key,
}

impl<'a> BuildStore<'a> {
    pub(crate) fn new(cache: &'a Cache) -> Self {
        let version = Key::of(&(
            env!("CONTEXT_ENGINE_BUILD"),
            context_syntax::grammar_identity(),
        ));
        Self { cache, version }
    }
}

impl Store for BuildStore<'_> {
    fn get(&self, key: Key) -> Option<Vec<u8>> {
        Store::get(self.cache, Key::of(&(self.version, key)))
    }

    fn put(&self, key: Key, value: &[u8]) {
        Store::put(self.cache, Key::of(&(self.version, key)), value);
    }
}
