//! The resolver's results for single files, kept from one snapshot to the next.
//!
//! One table for each checkout holds the results with what they depend on: the outline of each file
//! that was parsed, the function bodies that inference looked into, and all of every other file.
//! A changed file loses its own results. If any of those dependencies has changed, all are dropped.

use std::sync::{Arc, Mutex, OnceLock};

use context_core::Snapshot;
use context_core::internal::facts::{BodyId, FileFacts};
use context_core::internal::{Codebase, Key, lock};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

/// Each changed file is parsed to check the table. After so many, it is hardly ever still valid.
const MAX_CHANGED_FILES: usize = 32;
/// A query loads the whole table, so a larger one is begun anew.
const MAX_TABLE_BYTES: usize = 4 << 20;

#[derive(Default, Serialize, Deserialize)]
struct Table {
    /// See [`digest_of_others`](Self::digest_of_others).
    others: u64,
    files: HashMap<Arc<str>, Record>,
}

/// A file that was parsed.
#[derive(Serialize, Deserialize)]
struct Record {
    fingerprint: u64,
    outline: u64,
    /// Those that results depend on, each with its digest.
    bodies: HashMap<BodyId, u64>,
    /// By question.
    results: HashMap<u64, Vec<u8>>,
}

/// One query's use of the table.
#[derive(Default)]
pub(crate) struct Kept {
    table: OnceLock<Mutex<Table>>,
    new_results: Mutex<Vec<(Arc<str>, u64, Vec<u8>)>>,
    read_bodies: Mutex<Vec<(Arc<str>, BodyId)>>,
}

/// Gives a file's facts.
type Parse<'a> = &'a dyn Fn(&str) -> Option<Arc<FileFacts>>;

fn key(codebase: &dyn Codebase) -> Key {
    Key::of(&("kept results", codebase.checkout()))
}

impl Kept {
    /// The result of a question. The first call loads the table, and uses `parse` to check it.
    pub(crate) fn get(
        &self,
        codebase: &dyn Codebase,
        parse: Parse<'_>,
        file: &str,
        question: u64,
    ) -> Option<Vec<u8>> {
        let load = || {
            let stored: Table = postcard::from_bytes(&codebase.store().get(key(codebase))?).ok()?;
            stored.carried_over(codebase.snapshot(), parse)
        };
        let table = lock(
            self.table
                .get_or_init(|| Mutex::new(load().unwrap_or_default())),
        );
        table.files.get(file)?.results.get(&question).cloned()
    }

    pub(crate) fn keep(&self, file: &Arc<str>, question: u64, result: Vec<u8>) {
        lock(&self.new_results).push((file.clone(), question, result));
    }

    pub(crate) fn depend_on(&self, file: &Arc<str>, body: BodyId) {
        lock(&self.read_bodies).push((file.clone(), body));
    }

    /// Whether there is anything to [`save`](Self::save).
    pub(crate) fn has_news(&self) -> bool {
        !lock(&self.new_results).is_empty()
    }

    /// Stores the table with the new results. `parsed` has every file that the query has parsed.
    pub(crate) fn save(
        &self,
        codebase: &dyn Codebase,
        parsed: &HashMap<Arc<str>, Arc<FileFacts>>,
    ) -> Option<()> {
        let (snapshot, mut table) = (codebase.snapshot(), lock(self.table.get()?));
        for (path, facts) in parsed {
            let fingerprint = snapshot.file(path)?.fingerprint;
            table.files.entry(path.clone()).or_insert_with(|| Record {
                fingerprint,
                outline: facts.digests().outline,
                bodies: HashMap::default(),
                results: HashMap::default(),
            });
        }
        for (path, body) in lock(&self.read_bodies).iter() {
            let (facts, bodies) = (parsed.get(path)?, &mut table.files.get_mut(path)?.bodies);
            if !bodies.contains_key(body) {
                bodies.insert(*body, *facts.digests().bodies.get(*body as usize)?);
            }
        }
        for (path, question, result) in lock(&self.new_results).drain(..) {
            table.files.get_mut(&path)?.results.insert(question, result);
        }
        table.others = table.digest_of_others(snapshot)?;
        let mut bytes = postcard::to_stdvec(&*table).ok()?;
        if bytes.len() > MAX_TABLE_BYTES {
            bytes.clear();
        }
        codebase.store().put(key(codebase), &bytes);
        Some(())
    }
}

impl Table {
    /// Changes if a file with no record is added, removed or changed. `None` if one with a record
    /// is gone. A fingerprint covers its file's path, so their sum serves.
    fn digest_of_others(&self, snapshot: &Snapshot) -> Option<u64> {
        let all = snapshot
            .files()
            .map(|file| file.fingerprint)
            .fold(0, u64::wrapping_add);
        let mut recorded = self.files.keys();
        recorded.try_fold(all, |sum, path| {
            Some(sum.wrapping_sub(snapshot.file(path)?.fingerprint))
        })
    }

    /// What still holds for a later snapshot, if anything.
    fn carried_over(mut self, snapshot: &Snapshot, parse: Parse<'_>) -> Option<Self> {
        (self.digest_of_others(snapshot)? == self.others).then_some(())?;
        let mut changed = Vec::new();
        for (path, record) in &mut self.files {
            let fingerprint = snapshot.file(path)?.fingerprint;
            if std::mem::replace(&mut record.fingerprint, fingerprint) != fingerprint {
                record.results.clear();
                changed.push((path, &*record));
            }
        }
        let holds = |(path, record): &(&Arc<str>, &Record)| {
            parse(path).is_some_and(|facts| record.holds_for(&facts))
        };
        (changed.len() <= MAX_CHANGED_FILES && changed.iter().all(holds)).then_some(self)
    }
}

impl Record {
    fn holds_for(&self, facts: &FileFacts) -> bool {
        let now = facts.digests();
        let is_unchanged =
            |(body, digest): (&BodyId, &u64)| now.bodies.get(*body as usize) == Some(digest);
        self.outline == now.outline && self.bodies.iter().all(is_unchanged)
    }
}
