//! Which files may declare a name, for languages whose imports name no file.
//!
//! One pass over the text stands in for a text search per name. It only picks files to parse, so it
//! may list too many.

use std::rc::Rc;
use std::sync::Arc;

use context_core::internal::facts::MAX_PARSED_BYTES;
use context_core::internal::runs::{self, Summary};
use context_core::internal::{Codebase, FileEntry, Language, parallel_map, path};

use super::{Memo, Modules};
use crate::languages::HasLanguage;

const RUN_BYTES: u64 = 2 << 20;

/// By language family, and by folder where that is a package.
pub(super) type Indexes = Memo<(Language, Option<String>), Rc<Index>>;

/// The hash of each name with a file that may declare it, sorted by hash.
pub(super) type Index = [(u32, Arc<str>)];

impl Modules<'_> {
    /// The files of a language family that may declare a name, in one folder or anywhere.
    pub fn declaring(&self, family: Language, folder: Option<&str>, name: &str) -> Vec<Arc<str>> {
        let key = (family, folder.map(str::to_owned));
        let index = (self.declarations).get_or(key, || self.index(family, folder));
        let hash = hash(name);
        let first = index.partition_point(|(own, _)| *own < hash);
        let entries = index[first..].iter().take_while(|(own, _)| *own == hash);
        let mut files = Vec::from_iter(entries.map(|(_, file)| file.clone()));
        files.sort_by(|a, b| path::in_listing_order(a, b));
        files
    }

    fn index(&self, family: Language, folder: Option<&str>) -> Rc<Index> {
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
        let codebase = self.codebase;
        let by_run = parallel_map(&runs::cut(&files, RUN_BYTES), |run| {
            entries(codebase, family, run)
        });
        let mut all = Vec::from_iter(by_run.into_iter().flatten());
        all.sort_unstable_by_key(|(hash, _)| *hash);
        all.into()
    }
}

fn entries(codebase: &dyn Codebase, family: Language, run: &[&FileEntry]) -> Vec<(u32, Arc<str>)> {
    let summarise = |files: &[&FileEntry]| scan(codebase, family, files);
    let mut entries = Vec::new();
    for part in runs::parts(codebase, "declared names", run, &summarise).unwrap_or_default() {
        for pair in part.summary.bytes.as_chunks().0.as_chunks().0 {
            let [hash, file] = pair.map(u32::from_le_bytes);
            entries.extend(
                part.place(file)
                    .map(|index| (hash, run[index].path.clone())),
            );
        }
    }
    entries
}

/// The summary is a list of pairs: the hash of a name, and the number of a file.
fn scan(codebase: &dyn Codebase, family: Language, files: &[&FileEntry]) -> Option<Summary> {
    let (mut bytes, mut number) = (Vec::new(), 0_u32);
    let gaps = runs::read_each(codebase, files, |_, text| {
        let names = (family.semantics().imports.declared_names)(text);
        let mut hashes = Vec::from_iter(names.into_iter().map(hash));
        hashes.sort_unstable();
        hashes.dedup();
        let pairs = hashes.into_iter().flat_map(|hash| [hash, number]);
        bytes.extend(pairs.flat_map(u32::to_le_bytes));
        number += 1;
    })?;
    Some(Summary { bytes, gaps })
}

/// FNV-1a, which is the same in every process.
fn hash(name: &str) -> u32 {
    name.bytes().fold(0x811c_9dc5, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    })
}
