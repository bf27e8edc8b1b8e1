//! Parses each distinct file content once, and keeps what one build stores from any other.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex};

use context_cache::Cache;
use context_core::Snapshot;
use context_core::internal::facts::FileFacts;
use context_core::internal::{FileEntry, Interrupt, Key, Store, is_binary, lock, path};

/// How much source text the facts kept in memory may stand for.
const MAX_RESIDENT_BYTES: u64 = 64 << 20;

/// Facts by content hash in the store, and by path and fingerprint in memory.
#[derive(Default)]
pub(crate) struct FactCache(Mutex<Resident>);

#[derive(Default)]
struct Resident {
    by_path: HashMap<Arc<str>, (u64, Arc<FileFacts>)>,
    source_bytes: u64,
}

impl FactCache {
    /// A file's facts, or `None` if it is binary, unsupported or parsing was interrupted.
    pub(crate) fn get(
        &self,
        snapshot: &Snapshot,
        file: &FileEntry,
        store: &dyn Store,
        interrupt: &Interrupt,
    ) -> io::Result<Option<Arc<FileFacts>>> {
        if let Some((fingerprint, facts)) = lock(&self.0).by_path.get(&file.path)
            && *fingerprint == file.fingerprint
        {
            return Ok(Some(facts.clone()));
        }
        let text = snapshot.read_text(&file.path)?;
        let facts = load_or_parse(&file.path, &text, store, interrupt).map(Arc::new);
        if let Some(facts) = &facts {
            let mut resident = lock(&self.0);
            if resident.source_bytes > MAX_RESIDENT_BYTES {
                *resident = Resident::default();
            }
            resident.source_bytes += file.size;
            resident
                .by_path
                .insert(file.path.clone(), (file.fingerprint, facts.clone()));
        }
        Ok(facts)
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
