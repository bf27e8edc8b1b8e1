//! The disposable store.

mod disk;
mod memory;

use std::fmt;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use context_core::internal::{BlobStore, Content, Key, Store, UserFolder, lock};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::sys::OpenFile;
use disk::Disk;
use memory::Memory;

const DEFAULT_MAX_BYTES: u64 = 2 << 30;
/// The most that is held in memory, whatever the limit.
const MAX_MEMORY_BYTES: u64 = 256 << 20;

/// Disposable storage of bounded size, shared safely among threads and processes.
///
/// The folder may be deleted or damaged at any time: a value either comes back intact or counts as
/// absent. No reader waits for a writer. What cannot be written,
/// as on a full or read-only disk, is kept in memory. Clones share one store.
///
/// ```
/// use context_cache::Cache;
///
/// let cache = Cache::default_dir().map_or_else(Cache::in_memory, Cache::open);
/// let cache = cache.with_max_bytes(500 << 20);
/// ```
#[derive(Clone)]
pub struct Cache {
    disk: Option<Arc<Disk>>,
    memory: Arc<Mutex<Memory>>,
    /// Held during an [update](Self::exclusively).
    updating: Arc<Mutex<()>>,
    max_bytes: u64,
}

impl Cache {
    /// A cache in this folder, which is created on first use, for the current user alone.
    pub fn open(dir: impl AsRef<Path>) -> Self {
        let dir = std::path::absolute(dir).ok();
        Self {
            disk: dir.map(|dir| Arc::new(Disk::new(&dir))),
            ..Self::in_memory()
        }
    }

    /// A cache that ends with the process.
    pub fn in_memory() -> Self {
        Self {
            disk: None,
            memory: Arc::default(),
            updating: Arc::default(),
            max_bytes: DEFAULT_MAX_BYTES,
        }
    }

    /// `CTX_CACHE_DIR`, or else `ctx` in the platform's cache folder (`ctx-cache` on Windows).
    pub fn default_dir() -> Option<PathBuf> {
        UserFolder::Cache.path()
    }

    /// Sets the size above which the least recently used values are dropped. The default is 2 GiB.
    pub fn with_max_bytes(mut self, max_bytes: u64) -> Self {
        self.max_bytes = max_bytes;
        self
    }

    /// Reads, changes and stores values while no other thread or process does so through this method.
    #[doc(hidden)]
    pub fn exclusively<T>(&self, update: impl FnOnce() -> T) -> T {
        let _among_threads = lock(&self.updating);
        let _among_processes = self.disk.as_ref().and_then(|disk| disk.lock());
        update()
    }

    fn write(&self, key: Key, parts: &[&[u8]]) {
        let is_on_disk = self
            .disk
            .as_ref()
            .is_some_and(|disk| disk.write(key, parts, self.max_bytes));
        let mut memory = lock(&self.memory);
        memory.remove(key);
        if !is_on_disk {
            memory.insert(
                key,
                parts.concat().into(),
                self.max_bytes.min(MAX_MEMORY_BYTES),
            );
        }
    }
}

/// What is stored before a value: its length and its checksum.
type Seal = [[u8; 8]; 2];

/// The checksum covers the key too, so that a value under the wrong name is refused.
fn seal(key: Key, value: &[u8]) -> Seal {
    [value.len() as u64, xxh3_64_with_seed(value, key.short())].map(u64::to_le_bytes)
}

/// The length is checked first, so that a damaged file of any size costs no memory.
fn unseal(key: Key, mut stored: impl Read, stored_bytes: u64) -> Option<Vec<u8>> {
    let mut claimed = Seal::default();
    stored.read_exact(claimed.as_flattened_mut()).ok()?;
    let length = u64::from_le_bytes(claimed[0]);
    if length.checked_add(size_of::<Seal>() as u64) != Some(stored_bytes) {
        return None;
    }
    let mut value = vec![0; usize::try_from(length).ok()?];
    stored.read_exact(&mut value).ok()?;
    (seal(key, &value) == claimed).then_some(value)
}

#[doc(hidden)]
impl Store for Cache {
    fn get(&self, key: Key) -> Option<Vec<u8>> {
        let in_memory = lock(&self.memory).get(key);
        match in_memory {
            Some(bytes) => unseal(key, &*bytes, bytes.len() as u64),
            None => {
                let (file, bytes) = self.disk.as_ref()?.open(key)?;
                unseal(key, file, bytes)
            }
        }
    }

    fn put(&self, key: Key, value: &[u8]) {
        self.write(key, &[seal(key, value).as_flattened(), value]);
    }
}

#[doc(hidden)]
impl BlobStore for Cache {
    fn open_blob(&self, key: Key) -> Option<Box<dyn Content>> {
        let in_memory = lock(&self.memory).get(key);
        Some(match in_memory {
            Some(bytes) => Box::new(Cursor::new(bytes)),
            None => Box::new(OpenFile(self.disk.as_ref()?.open(key)?.0)),
        })
    }

    fn put_blob(&self, key: Key, blob: &[u8]) {
        self.write(key, &[blob]);
    }

    fn is_blob_lasting(&self, key: Key) -> bool {
        self.disk.as_ref().is_some_and(|disk| disk.has_taken(key))
    }

    fn remove_blob(&self, key: Key) {
        lock(&self.memory).remove(key);
        if let Some(disk) = &self.disk {
            disk.remove(key);
        }
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cache")
            .field("dir", &self.disk.as_ref().map(|disk| &disk.dir))
            .field("max_bytes", &self.max_bytes)
            .finish()
    }
}
