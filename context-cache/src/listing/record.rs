//! What is remembered of one folder.

use std::sync::Arc;

use context_core::internal::{FileEntry, Folder, path};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::rules::Markers;
use super::stamp::stamp;
use crate::sys::Status;

/// A folder as it was last seen. Every part is checked against the disk before it is used again,
/// so an outdated record costs time and nothing else.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Record {
    pub folder: Arc<Folder>,
    /// One for each of the folder's files.
    pub states: Vec<FileState>,
    /// The paths of the folders inside it that are not ignored, sorted.
    pub subfolders: Vec<Arc<str>>,
    /// The paths of the symbolic links that were passed over.
    pub links: Vec<Arc<str>>,
    /// The folder's own stamp, if it had settled. While it stays, so do the names.
    pub stamp: Option<u64>,
    /// The key of the rules that the names passed.
    pub rules: u64,
    pub markers: Markers,
    /// Why the folder, or a part of it, could not be listed.
    pub gap: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FileState {
    pub stamp: u64,
    pub has_settled: bool,
    /// A write through another hard link sends this folder no event.
    pub has_other_names: bool,
}

impl Record {
    /// A folder with nothing in it.
    pub fn empty(path: Arc<str>) -> Self {
        Self {
            folder: new_folder(path, Vec::new()),
            states: Vec::new(),
            subfolders: Vec::new(),
            links: Vec::new(),
            stamp: None,
            rules: 0,
            markers: Markers::default(),
            gap: None,
        }
    }

    /// A folder with only this file in it, which is never checked again.
    pub fn of_file(path: &str, status: &Status) -> Self {
        let folder: Arc<str> = path::parent(path).into();
        let file = FileEntry {
            path: path.into(),
            size: status.size,
            fingerprint: stamp(path, status),
        };
        let state = FileState {
            stamp: file.fingerprint,
            has_settled: false,
            has_other_names: false,
        };
        Self {
            folder: new_folder(folder.clone(), vec![file]),
            states: vec![state],
            ..Self::empty(folder)
        }
    }

    pub fn file(&self, path: &str) -> Option<(&FileEntry, FileState)> {
        let files = &self.folder.files;
        let index = files.binary_search_by(|file| (*file.path).cmp(path)).ok()?;
        Some((&files[index], self.states[index]))
    }

    /// Whether the change queue can miss a change that matters to this folder.
    pub fn needs_polling(&self) -> bool {
        self.gap.is_some()
            || self.markers.reach_elsewhere()
            || self.states.iter().any(|state| state.has_other_names)
    }
}

/// The fingerprints cover the paths, so they alone make the digest.
pub(super) fn new_folder(path: Arc<str>, files: Vec<FileEntry>) -> Arc<Folder> {
    let mix = |digest, file: &FileEntry| xxh3_64_with_seed(&file.fingerprint.to_le_bytes(), digest);
    let digest = files.iter().fold(0, mix);
    Arc::new(Folder {
        path,
        files,
        digest,
    })
}
