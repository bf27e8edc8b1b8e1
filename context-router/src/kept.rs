//! The resolver's results for single files, kept from one snapshot to the next.
//!
//! One table for each checkout holds the results with what they depend on. A changed file loses its
//! own results, and a changed function body costs those that name it. All are dropped if the outline
//! of a parsed file changes, or anything in any other file, since a name may then mean something new.

use std::sync::{Arc, Mutex, OnceLock};

use context_core::Snapshot;
use context_core::internal::facts::{BodyId, Digests, FileFacts};
use context_core::internal::{Codebase, Key, lock};
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

/// Each changed file is parsed to check the table. After so many, it is hardly ever still valid.
const MAX_CHANGED_FILES: usize = 32;
/// A query loads the whole table, so a larger one is begun anew.
const MAX_TABLE_BYTES: usize = 32 << 20;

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
    /// Those that results have depended on, each with its digest.
    bodies: HashMap<BodyId, u64>,
    /// By question.
    results: HashMap<u64, KeptResult>,
}

#[derive(Serialize, Deserialize)]
struct KeptResult {
    value: Vec<u8>,
    /// The digests of the bodies that it depends on.
    bodies: Vec<u64>,
}

/// A result that the query has found.
pub(crate) struct NewResult {
    pub(crate) file: Arc<str>,
    pub(crate) question: u64,
    pub(crate) value: Vec<u8>,
    pub(crate) bodies: Vec<(Arc<str>, BodyId)>,
}

/// One query's use of the table.
#[derive(Default)]
pub(crate) struct Kept {
    table: OnceLock<Mutex<Table>>,
    new_results: Mutex<Vec<NewResult>>,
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
        table
            .files
            .get(file)?
            .results
            .get(&question)
            .map(|result| result.value.clone())
    }

    pub(crate) fn keep(&self, result: NewResult) {
        lock(&self.new_results).push(result);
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
        for new in lock(&self.new_results).drain(..) {
            let mut bodies = Vec::new();
            for (path, body) in new.bodies {
                let digest = *parsed.get(&path)?.digests().bodies.get(body as usize)?;
                table.files.get_mut(&path)?.bodies.insert(body, digest);
                bodies.push(digest);
            }
            let result = KeptResult {
                value: new.value,
                bodies,
            };
            table
                .files
                .get_mut(&new.file)?
                .results
                .insert(new.question, result);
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
        let (mut changed_files, mut changed_bodies) = (0, HashSet::default());
        for (path, record) in &mut self.files {
            let fingerprint = snapshot.file(path)?.fingerprint;
            if record.fingerprint != fingerprint {
                changed_files += 1;
                let facts = (changed_files <= MAX_CHANGED_FILES).then(|| parse(path))??;
                changed_bodies.extend(record.move_to(fingerprint, facts.digests())?);
            }
        }
        for record in self.files.values_mut() {
            record.results.retain(|_, result| {
                !result
                    .bodies
                    .iter()
                    .any(|body| changed_bodies.contains(body))
            });
        }
        Some(self)
    }
}

impl Record {
    /// Takes up a new version of the file. Gives the former digests of the bodies that have
    /// changed, or `None` if the outline has.
    fn move_to(&mut self, fingerprint: u64, digests: &Digests) -> Option<Vec<u64>> {
        self.fingerprint = fingerprint;
        self.results.clear();
        let changed = self
            .bodies
            .extract_if(|body, digest| digests.bodies.get(*body as usize) != Some(digest));
        (self.outline == digests.outline).then(|| changed.map(|(_, digest)| digest).collect())
    }
}
