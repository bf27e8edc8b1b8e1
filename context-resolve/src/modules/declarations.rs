//! Which files may declare a name, for languages whose imports name no file.
//!
//! One pass over the text stands in for a text search per name. It only picks files to parse, so it
//! may list too many.

use std::rc::Rc;
use std::sync::Arc;

use context_core::internal::facts::MAX_PARSED_BYTES;
use context_core::internal::{FileEntry, Key, Language, parallel_map, path};

use super::{Memo, Modules};
use crate::languages::HasLanguage;

/// Fewer files than this are read faster than their index is stored.
const MIN_FILES_TO_STORE: usize = 64;
/// An edit rescans one shard, which has about this many files.
const FILES_A_SHARD: usize = 1024;

/// By language family, and by folder where that is a package.
pub(super) type Indexes = Memo<(Language, Option<String>), Rc<[Shard]>>;

pub(super) struct Shard {
    files: Vec<Arc<str>>,
    /// Sorted. Each holds the hash of a name above the number of a file.
    entries: Vec<u64>,
}

impl Shard {
    fn declaring(&self, name: &str) -> impl Iterator<Item = Arc<str>> {
        let hash = u64::from(hash(name));
        let first = self.entries.partition_point(|entry| entry >> 32 < hash);
        self.entries[first..]
            .iter()
            .take_while(move |entry| *entry >> 32 == hash)
            .filter_map(|entry| self.files.get(*entry as u32 as usize).cloned())
    }
}

impl Modules<'_> {
    /// The files of a language family that may declare a name, in one folder or anywhere.
    pub fn declaring(&self, family: Language, folder: Option<&str>, name: &str) -> Vec<Arc<str>> {
        let key = (family, folder.map(str::to_owned));
        let shards = (self.declarations).get_or(key, || self.index(family, folder));
        let mut files: Vec<_> = shards.iter().flat_map(|own| own.declaring(name)).collect();
        files.sort_by(|a, b| (path::parent(a), a).cmp(&(path::parent(b), b)));
        files
    }

    fn index(&self, family: Language, folder: Option<&str>) -> Rc<[Shard]> {
        let suffix = family.semantics().imports.declaring_suffix;
        let is_wanted = |file: &&FileEntry| {
            file.size <= MAX_PARSED_BYTES
                && suffix.is_none_or(|suffix| file.path.ends_with(suffix))
                && Language::of(&file.path).is_some_and(|language| language.family() == family)
        };
        let files: Vec<&FileEntry> = match folder {
            Some(folder) => (self.snapshot.files_in(folder).iter().filter(is_wanted)).collect(),
            None => self.snapshot.files().filter(is_wanted).collect(),
        };
        // With a power of two, files seldom move between shards as the tree grows.
        let count = (files.len() / FILES_A_SHARD).next_power_of_two();
        let mut shards = vec![Vec::new(); count];
        for file in files {
            shards[hash(path::parent(&file.path)) as usize % count].push(file);
        }
        let shard = |files: &Vec<&FileEntry>| Shard {
            entries: if files.len() < MIN_FILES_TO_STORE {
                self.scan(family, files).0
            } else {
                self.stored_or_scanned(family, files)
            },
            files: files.iter().map(|file| file.path.clone()).collect(),
        };
        shards.iter().map(shard).collect()
    }

    fn stored_or_scanned(&self, family: Language, files: &[&FileEntry]) -> Vec<u64> {
        let versions: Vec<_> = (files.iter().map(|file| (&file.path, file.fingerprint))).collect();
        let key = Key::of(&("declared names", versions));
        if let Some(bytes) = self.codebase.store().get(key) {
            let (entries, _) = bytes.as_chunks();
            return entries.iter().copied().map(u64::from_le_bytes).collect();
        }
        let (entries, is_whole) = self.scan(family, files);
        if is_whole {
            let bytes: Vec<u8> = (entries.iter().copied().flat_map(u64::to_le_bytes)).collect();
            self.codebase.store().put(key, &bytes);
        }
        entries
    }

    /// The entries, and whether every file was read.
    fn scan(&self, family: Language, files: &[&FileEntry]) -> (Vec<u64>, bool) {
        let (snapshot, interrupt) = (self.snapshot, self.codebase.interrupt());
        let hashes = parallel_map(files, |file| {
            if interrupt.should_stop() {
                return None;
            }
            let text = snapshot.read_text(&file.path).ok()?;
            let names = (family.semantics().imports.declared_names)(&text);
            Some(names.into_iter().map(hash).collect::<Vec<_>>())
        });
        let mut entries = Vec::new();
        for (file, hashes) in (0_u64..).zip(&hashes) {
            let hashes = hashes.iter().flatten();
            entries.extend(hashes.map(|hash| u64::from(*hash) << 32 | file));
        }
        entries.sort_unstable();
        entries.dedup();
        (entries, hashes.iter().all(Option::is_some))
    }
}

/// FNV-1a, which is the same in every process.
fn hash(name: &str) -> u32 {
    name.bytes().fold(0x811c_9dc5, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    })
}
