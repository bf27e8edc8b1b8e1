//! Adding to the index the files that it does not know.
//!
//! A file whose content is in a segment already is only hashed. The others go into new segments.
//! Segments are never edited: one that is mostly dead, or one of many small ones, is dropped, and
//! its live files are indexed again.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use context_core::Snapshot;
use context_core::internal::{FileEntry, Interrupt, Key, parallel_map};
use foldhash::HashMap;

use super::blocks::BlockWriter;
use super::catalog::{Binding, Catalog, DocumentId};
use super::segment::{ContentHash, Draft, Segment};
use super::{IndexOptions, total_weight, weight};

/// Bounds the memory of a build, which holds about a sixth of this.
const SEGMENT_WEIGHT: u64 = 512 << 20;
/// The work that one thread takes at a time.
const BATCH_WEIGHT: u64 = 16 << 20;
/// Lighter segments are merged once there are more than [`MAX_SMALL_SEGMENTS`] of them.
const SMALL_WEIGHT: u64 = 64 << 20;
const MAX_SMALL_SEGMENTS: usize = 4;
/// A segment is dropped once less than one part in this many is alive.
const MIN_LIVE_RATIO: u64 = 3;

pub(super) struct Update<'a> {
    pub options: &'a IndexOptions,
    pub snapshot: &'a Snapshot,
    pub interrupt: &'a Interrupt,
    /// The weight after which the rest is left for another time.
    pub allowance: u64,
    pub uses_all_cores: bool,
    /// Told the bytes done and the bytes to do.
    pub progress: &'a (dyn Fn(u64, u64) + Sync),
    /// Given each state of the catalog that is worth using.
    pub publish: &'a (dyn Fn(&Catalog) + Sync),
}

/// What became of one batch of files.
struct Batch {
    draft: Draft,
    /// Fingerprints, and the numbers of their documents within the draft.
    added: Vec<(u64, u32)>,
    bound: Vec<(u64, Binding)>,
}

impl Update<'_> {
    pub fn run(&self, mut catalog: Catalog) -> Catalog {
        catalog.retain_files(self.snapshot);
        let own = catalog.headers();
        if own.is_empty() || total_weight(catalog.pending(self.snapshot)) > SMALL_WEIGHT {
            catalog.adopt_shared(self.options);
        }
        // Until every file has been looked at, a segment that seems dead may not be.
        if self.absorb(&mut catalog) {
            let retired = self.choose_retired(&catalog);
            catalog.retain_segments(|index, segment| {
                let header = segment.header;
                // A large one may serve another worktree, so it is left to the store's own limit.
                if retired.contains(&index) && header.weight < SMALL_WEIGHT && own.contains(&header)
                {
                    self.options.store.remove_blob(header.key());
                }
                !retired.contains(&index)
            });
            if !retired.is_empty() {
                self.absorb(&mut catalog);
            }
            catalog.share(self.options);
        }
        self.commit(&catalog);
        catalog
    }

    fn commit(&self, catalog: &Catalog) {
        catalog.save(self.options);
        (self.publish)(catalog);
    }

    /// Gives false if it left some files for later.
    fn absorb(&self, catalog: &mut Catalog) -> bool {
        let known = known_contents(catalog);
        let pending = catalog.pending(self.snapshot);
        let allowed = split_by_weight(&pending, self.allowance)
            .next()
            .unwrap_or_default();
        let bytes = |files: &[&FileEntry]| files.iter().map(|it| it.size).sum::<u64>();
        let (done, total) = (AtomicU64::new(0), bytes(allowed));
        let index_batch = |files: &&[&FileEntry]| {
            let batch = self.index_batch(files, &known);
            (self.progress)(
                done.fetch_add(bytes(files), Ordering::Relaxed) + bytes(files),
                total,
            );
            batch
        };
        for (index, files) in split_by_weight(allowed, SEGMENT_WEIGHT).enumerate() {
            if index > 0 {
                // A build that is killed keeps its finished segments.
                self.commit(catalog);
            }
            let batches: Vec<_> = split_by_weight(files, BATCH_WEIGHT).collect();
            let batches = match self.uses_all_cores {
                true => parallel_map(&batches, index_batch),
                false => batches.iter().map(index_batch).collect(),
            };
            self.add_segment(catalog, batches);
            if self.interrupt.should_stop() {
                return false;
            }
        }
        allowed.len() == pending.len()
    }

    fn index_batch(&self, files: &[&FileEntry], known: &HashMap<ContentHash, DocumentId>) -> Batch {
        let (mut writer, mut content) = (BlockWriter::new(), Vec::new());
        let (mut added, mut bound) = (Vec::new(), Vec::new());
        for file in files.iter().take_while(|_| !self.interrupt.should_stop()) {
            match self.read(file, &mut content) {
                Ok(true) => {
                    let key = Key::of(content.as_slice());
                    let hash: ContentHash = std::array::from_fn(|index| key.0[index]);
                    match known.get(&hash) {
                        Some(id) => bound.push((file.fingerprint, Binding::Document(*id))),
                        None => added.push((file.fingerprint, writer.add(hash, &content))),
                    }
                }
                Ok(false) => bound.push((file.fingerprint, Binding::Unindexable)),
                // It has changed or gone, and the next snapshot will say which.
                Err(_) => {}
            }
        }
        Batch {
            draft: writer.finish(),
            added,
            bound,
        }
    }

    /// Gives false for a file that cannot be indexed.
    fn read(&self, file: &FileEntry, content: &mut Vec<u8>) -> io::Result<bool> {
        match self.snapshot.parts().reader.read_unchanged(file, content) {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(false),
            result => result.map(|()| BlockWriter::accepts(&file.path, content)),
        }
    }

    fn add_segment(&self, catalog: &mut Catalog, batches: Vec<Batch>) {
        let (mut draft, segment) = (Draft::default(), catalog.segments.len() as u32);
        for batch in batches {
            let first = draft.append(batch.draft);
            let bind = |(fingerprint, number)| {
                (
                    fingerprint,
                    Binding::Document(DocumentId {
                        segment,
                        number: first + number,
                    }),
                )
            };
            catalog
                .bindings
                .extend(batch.added.into_iter().map(bind).chain(batch.bound));
        }
        if !draft.contents.is_empty() {
            catalog
                .segments
                .push(Arc::new(Segment::create(&*self.options.store, draft)));
        }
    }

    fn choose_retired(&self, catalog: &Catalog) -> Vec<usize> {
        let mut live = vec![0; catalog.segments.len()];
        for file in self.snapshot.files() {
            if let Some(Binding::Document(id)) = catalog.binding(file) {
                live[id.segment as usize] += weight(file.size);
            }
        }
        let is_dead =
            |index: &usize| live[*index] * MIN_LIVE_RATIO < catalog.segments[*index].header.weight;
        let (mut retired, mut small): (Vec<usize>, Vec<usize>) = (0..live.len()).partition(is_dead);
        small.retain(|index| live[*index] < SMALL_WEIGHT);
        if small.len() > MAX_SMALL_SEGMENTS {
            // Merging only segments of like weight indexes a file a logarithmic number of times.
            small.sort_unstable_by_key(|index| live[*index]);
            let mut merged = live[small[1]];
            for index in small {
                if live[index] <= 2 * merged {
                    merged += live[index];
                    retired.push(index);
                }
            }
        }
        retired
    }
}

/// The documents by content. Drops any segment whose list of them is damaged.
fn known_contents(catalog: &mut Catalog) -> HashMap<ContentHash, DocumentId> {
    let mut known = HashMap::default();
    let mut segment = 0;
    catalog.retain_segments(|_, candidate| {
        let Ok(contents) = candidate.contents() else {
            return false;
        };
        for (number, hash) in (0..).zip(contents) {
            known.entry(hash).or_insert(DocumentId { segment, number });
        }
        segment += 1;
        true
    });
    known
}

/// Cuts a list into runs, each of which ends with the file that brings it to the given weight.
fn split_by_weight<'a, 'f>(
    mut files: &'a [&'f FileEntry],
    limit: u64,
) -> impl Iterator<Item = &'a [&'f FileEntry]> {
    std::iter::from_fn(move || {
        let mut sum = 0;
        let last = files.iter().position(|file| {
            sum += weight(file.size);
            sum >= limit
        });
        let (run, rest) = files.split_at(last.map_or(files.len(), |last| last + 1));
        files = rest;
        (!run.is_empty()).then_some(run)
    })
}
