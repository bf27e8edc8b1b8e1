//! Tables over many files, stored so that an edit costs only the file that changed.
//!
//! The files are cut into *runs* of neighbours, and each run's summary is stored with the
//! fingerprints that it was made from. A file that has changed since gets a summary of its own,
//! until so many have that the run is summarised again. A summary counts for a file only under
//! that file's fingerprint, so none can be stale.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::{Codebase, FileEntry, Key};

/// What opening a file costs, as bytes of text.
const FILE_COST: u64 = 4 << 10;
/// A run with more changed files than this is summarised again.
const MAX_CHANGED_FILES: usize = 8;

/// What is made of some files.
#[derive(Debug)]
pub struct Summary {
    /// In the table's own format, in which the files are numbered from 0.
    pub bytes: Vec<u8>,
    /// The files that could not be read, a sentence each. A summary with any is not stored.
    pub gaps: Vec<String>,
}

/// A summary, and the files of a run that it stands for.
#[derive(Debug)]
pub struct Part {
    /// As it was made.
    pub summary: Summary,
    /// For each of its files, the index in the run. `None` if another part has replaced it.
    pub places: Vec<Option<usize>>,
}

impl Part {
    /// The index in the run of one of the summary's files, if this part stands for it.
    pub fn place(&self, number: u32) -> Option<usize> {
        *self.places.get(number as usize)?
    }
}

/// Cuts files into runs of about `bytes` each. A cut depends on one file alone, so that adding or
/// removing a file moves no other.
pub fn cut<'l, 'f>(files: &'l [&'f FileEntry], bytes: u64) -> Vec<&'l [&'f FileEntry]> {
    let ends_run = |file: &&FileEntry| {
        // Rounded, so that an edit seldom moves a cut.
        let cost = (file.size + FILE_COST).next_power_of_two() * 3 / 4;
        FixedState::default().hash_one(&file.path) % bytes < cost.min(bytes / 3)
    };
    files.split_inclusive(ends_run).collect()
}

/// The parts that together stand for each file of a run once. `table` names the kind of summary.
/// Gives `None` if `summarise` does, as when it is interrupted.
pub fn parts(
    codebase: &dyn Codebase,
    table: &str,
    run: &[&FileEntry],
    summarise: &dyn Fn(&[&FileEntry]) -> Option<Summary>,
) -> Option<Vec<Part>> {
    let store = codebase.store();
    let paths = Vec::from_iter(run.iter().map(|file| &*file.path)).join("\n");
    let key = Key::of(&("run", table, codebase.checkout(), paths));
    let stored = store.get(key).and_then(|value| unchanged_part(value, run));
    let Some(unchanged) = stored else {
        let summary = summarise(run)?;
        if summary.gaps.is_empty() {
            let fingerprints = run.iter().flat_map(|file| file.fingerprint.to_le_bytes());
            store.put(
                key,
                &[&*summary.bytes, &Vec::from_iter(fingerprints)].concat(),
            );
        }
        let places = (0..run.len()).map(Some).collect();
        return Some(vec![Part { summary, places }]);
    };
    let mut parts = Vec::new();
    for (index, file) in run.iter().enumerate() {
        if unchanged.places[index].is_none() {
            let key = Key::of(&("changed file", table, &file.path, file.fingerprint));
            let summary = match store.get(key) {
                Some(bytes) => Summary {
                    bytes,
                    gaps: Vec::new(),
                },
                None => summarise(&[file]).inspect(|made| {
                    if made.gaps.is_empty() {
                        store.put(key, &made.bytes);
                    }
                })?,
            };
            parts.push(Part {
                summary,
                places: vec![Some(index)],
            });
        }
    }
    parts.push(unchanged);
    Some(parts)
}

/// Gives `visit` each file with its text, which is empty if it cannot be read. The result is the
/// [gaps](Summary::gaps), or `None` if the query is interrupted.
pub fn read_each(
    codebase: &dyn Codebase,
    files: &[&FileEntry],
    mut visit: impl FnMut(&FileEntry, &str),
) -> Option<Vec<String>> {
    let mut gaps = Vec::new();
    for file in files {
        if codebase.interrupt().should_stop() {
            return None;
        }
        let text = codebase.snapshot().read_text(&file.path);
        if let Err(error) = &text {
            gaps.push(format!("Cannot read {}: {error}.", file.path));
        }
        visit(file, &text.unwrap_or_default());
    }
    Some(gaps)
}

/// A run's stored summary for the files that are as they were, unless too few are.
fn unchanged_part(mut bytes: Vec<u8>, run: &[&FileEntry]) -> Option<Part> {
    let fingerprints = bytes.split_off(bytes.len().checked_sub(run.len() * size_of::<u64>())?);
    let pairs = run.iter().zip(fingerprints.as_chunks().0).enumerate();
    let places = Vec::from_iter(pairs.map(|(index, (file, fingerprint))| {
        (file.fingerprint == u64::from_le_bytes(*fingerprint)).then_some(index)
    }));
    let changed = places.iter().filter(|place| place.is_none()).count();
    let summary = Summary {
        bytes,
        gaps: Vec::new(),
    };
    (changed <= MAX_CHANGED_FILES).then_some(Part { summary, places })
}
