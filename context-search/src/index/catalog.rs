//! Which segments a worktree uses, and which document each of its files holds.

use std::sync::Arc;

use context_core::Snapshot;
use context_core::internal::{FileEntry, Key};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::segment::{Header, Segment};
use super::{IndexOptions, MAX_FILE_BYTES};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct DocumentId {
    pub segment: u32,
    pub number: u32,
}

/// What the index knows of a file with some fingerprint.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Binding {
    Document(DocumentId),
    /// It is too large, unreadable, in UTF-16 or source with a NUL, so every search reads it.
    Unindexable,
}

/// A file whose fingerprint is not here is simply scanned, so an outdated catalog is never wrong.
#[derive(Clone, Default)]
pub(super) struct Catalog {
    pub segments: Vec<Arc<Segment>>,
    pub bindings: HashMap<u64, Binding>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    segments: Vec<Header>,
    bindings: Vec<([u8; 8], Binding)>,
}

/// Names the format by the source that defines it, so that an index written by other code is never
/// read, while one survives an upgrade that leaves these files alone.
fn format() -> u64 {
    let sources: [&[u8]; 4] = [
        include_bytes!("blocks.rs"),
        include_bytes!("catalog.rs"),
        include_bytes!("segment.rs"),
        include_bytes!("signature.rs"),
    ];
    sources
        .into_iter()
        .fold(0, |hash, source| xxh3_64_with_seed(source, hash))
}

fn catalog_key(options: &IndexOptions) -> Key {
    Key::of(&("text index catalog", format(), options.worktree))
}

fn shared_key(options: &IndexOptions) -> Key {
    Key::of(&("text index segments", format(), options.repository))
}

impl Catalog {
    /// The stored catalog, less any segment that is gone or damaged.
    pub fn load(options: &IndexOptions) -> Option<Self> {
        let saved: Saved = postcard::from_bytes(&options.store.get(catalog_key(options))?).ok()?;
        let open = |header| Segment::open(&*options.store, header).map(Arc::new);
        let bindings = saved
            .bindings
            .into_iter()
            .map(|(bytes, it)| (u64::from_le_bytes(bytes), it));
        Some(Self::of_remaining(
            saved.segments.into_iter().map(open).collect(),
            bindings.collect(),
        ))
    }

    pub fn save(&self, options: &IndexOptions) {
        let bindings = self
            .bindings
            .iter()
            .map(|(fingerprint, it)| (fingerprint.to_le_bytes(), *it));
        let saved = Saved {
            segments: self.headers(),
            bindings: bindings.collect(),
        };
        if let Ok(bytes) = postcard::to_stdvec(&saved) {
            options.store.put(catalog_key(options), &bytes);
        }
    }

    pub fn headers(&self) -> Vec<Header> {
        self.segments.iter().map(|segment| segment.header).collect()
    }

    /// Offers the segments to the repository's other worktrees.
    pub fn share(&self, options: &IndexOptions) {
        if let Ok(bytes) = postcard::to_stdvec(&self.headers()) {
            options.store.put(shared_key(options), &bytes);
        }
    }

    /// Adds the segments that a worktree of the repository last offered.
    pub fn adopt_shared(&mut self, options: &IndexOptions) {
        let bytes = options.store.get(shared_key(options)).unwrap_or_default();
        let (own, shared) = (self.headers(), postcard::from_bytes::<Vec<Header>>(&bytes));
        let new = shared
            .into_iter()
            .flatten()
            .filter(|header| !own.contains(header));
        self.segments.extend(
            new.filter_map(|it| Segment::open(&*options.store, it))
                .map(Arc::new),
        );
    }

    /// Drops segments, and the bindings to their documents.
    pub fn retain_segments(&mut self, mut keep: impl FnMut(usize, &Segment) -> bool) {
        let Self { segments, bindings } = std::mem::take(self);
        let remaining = segments
            .into_iter()
            .enumerate()
            .map(|(index, it)| keep(index, &it).then_some(it));
        *self = Self::of_remaining(remaining.collect(), bindings);
    }

    fn of_remaining(
        segments: Vec<Option<Arc<Segment>>>,
        mut bindings: HashMap<u64, Binding>,
    ) -> Self {
        let mut remaining = Vec::new();
        let mut new_numbers = Vec::new();
        for segment in segments {
            new_numbers.push(segment.is_some().then_some(remaining.len() as u32));
            remaining.extend(segment);
        }
        if remaining.len() < new_numbers.len() {
            bindings.retain(|_, binding| match binding {
                Binding::Document(id) => {
                    let number = new_numbers.get(id.segment as usize).copied().flatten();
                    number.inspect(|number| id.segment = *number).is_some()
                }
                Binding::Unindexable => true,
            });
        }
        Self {
            segments: remaining,
            bindings,
        }
    }

    pub fn binding(&self, file: &FileEntry) -> Option<Binding> {
        match file.size > MAX_FILE_BYTES {
            true => Some(Binding::Unindexable),
            false => self.bindings.get(&file.fingerprint).copied(),
        }
    }

    /// The files that the index does not know yet.
    pub fn pending<'a>(&self, snapshot: &'a Snapshot) -> Vec<&'a FileEntry> {
        snapshot
            .files()
            .filter(|file| self.binding(file).is_none())
            .collect()
    }

    /// Forgets the files that the snapshot lacks. Their documents stay, to be found by content.
    pub fn retain_files(&mut self, snapshot: &Snapshot) {
        let known = snapshot
            .files()
            .filter_map(|file| Some((file.fingerprint, self.binding(file)?)));
        self.bindings = known.collect();
    }
}
