//! A folder that is read by name, with no ignore rules, and that no link leads out of.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use context_core::internal::{FileEntry, Folder, Key, SnapshotParts, path};
use context_core::{Result, Snapshot};

use crate::root::Root;
use crate::sys::Kind;

const MAX_READ_BYTES: u64 = 64 << 20;
/// Several times the files of the largest packages that are in common use.
const MAX_LISTED_FILES: usize = 50_000;

/// A folder, such as a root or a package cache. Nothing that it opens lies outside it.
#[derive(Debug)]
pub struct Enclosure(Root);

impl Enclosure {
    /// Opens a folder, if there is one.
    pub fn open(folder: &Path) -> Option<Self> {
        Root::open(&folder.canonicalize().ok()?).ok().map(Self)
    }

    /// A path without its links, if it exists and really lies inside.
    pub fn real(&self, path: &str) -> Option<String> {
        self.0.resolve(path).ok()
    }

    /// The content of a regular file.
    pub fn read(&self, file: &str) -> Result<Vec<u8>> {
        self.0.read_through_links(file, MAX_READ_BYTES)
    }

    /// The names in a folder, sorted.
    pub fn names(&self, folder: &str) -> Vec<String> {
        let entries = self
            .real(folder)
            .and_then(|real| self.0.dir.open_folder(&real).ok()?.entries().ok());
        let mut names = Vec::from_iter(entries.into_iter().flatten().map(|(name, _)| name));
        names.sort_unstable();
        names
    }

    /// The files of a folder, with paths that count from it. `keep` is asked of each file, and of
    /// each folder with a final `/`. Fingerprints mean nothing, so nothing may be cached by them.
    pub fn snapshot(&self, folder: &str, keep: &dyn Fn(&str) -> bool) -> Option<Snapshot> {
        let root = Root::open(&self.0.absolute(&self.real(folder)?)).ok()?;
        let (mut folders, mut gaps, mut count) = (Vec::new(), Vec::new(), 0);
        let mut pending = VecDeque::from([String::new()]);
        while let Some(folder) = pending.pop_front() {
            if count > MAX_LISTED_FILES {
                gaps.push(format!("only its first {count} files were listed"));
                break;
            }
            let Ok((entries, dir)) = root
                .dir
                .open_folder(&folder)
                .and_then(|dir| Ok((dir.entries()?, dir)))
            else {
                gaps.push(format!("{folder}/ could not be listed"));
                continue;
            };
            let mut files = Vec::new();
            for (name, kind) in entries {
                let path = path::join(&folder, &name)?;
                match kind {
                    Kind::Folder if keep(&format!("{path}/")) => pending.push_back(path),
                    Kind::File if keep(&path) => {
                        files.extend(dir.status_of(&name).ok().map(|status| FileEntry {
                            path: path.into(),
                            size: status.size,
                            fingerprint: 0,
                        }))
                    }
                    _ => {}
                }
            }
            count += files.len();
            files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
            folders.push(Arc::new(Folder {
                path: folder.into(),
                files,
                digest: 0,
            }));
        }
        folders.retain(|folder| !folder.files.is_empty());
        folders.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        Some(Snapshot::from_parts(SnapshotParts {
            folders,
            digest: Key::of(&root.path),
            head: None,
            gaps,
            reader: Arc::new(root),
        }))
    }
}
