//! The `AGENTS.md` files that govern the paths in an answer.

use std::collections::{BTreeSet, HashSet};

use context_core::internal::path;
use context_core::{Evidence, Section, Snapshot};

/// Points to each governing file that the answer does not already show, nearest last.
pub(super) fn governing(snapshot: &Snapshot, evidence: &[Evidence]) -> Vec<Evidence> {
    let shown: HashSet<&str> = evidence.iter().map(Evidence::path).collect();
    let folders: BTreeSet<&str> = shown
        .iter()
        .flat_map(|file| path::ancestors(file))
        .collect();
    let mut files: Vec<String> = (folders.into_iter())
        .filter_map(|folder| path::join(folder, path::INSTRUCTIONS_FILE))
        .filter(|file| snapshot.contains(file) && !shown.contains(file.as_str()))
        .collect();
    files.sort_by_key(|file| file.matches('/').count());
    // The root is named both as `.` and as nothing.
    files.dedup();
    files
        .into_iter()
        .map(|file| Evidence::new(Section::Instruction, file))
        .collect()
}
