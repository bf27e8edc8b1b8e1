//! The root folder, through which every file is read.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use context_core::internal::{Content, FileEntry, Reader, path};
use context_core::{Error, Result};

use crate::listing::stamp::{has_fingerprint, stamp};
use crate::sys::{self, Dir, OpenFile};

/// An open root. Nothing that it opens lies outside it.
#[derive(Debug)]
pub(crate) struct Root {
    /// Absolute, with no link in it.
    pub path: PathBuf,
    pub dir: Dir,
}

impl Root {
    pub fn open(path: &Path) -> Result<Self> {
        let path = path.to_owned();
        match Dir::open(&path) {
            Ok(dir) => Ok(Self { path, dir }),
            Err(source) => Err(Error::Root { path, source }),
        }
    }

    pub fn absolute(&self, relative: &str) -> PathBuf {
        match relative {
            "" => self.path.clone(),
            _ => self.path.join(sys::native_path(relative)),
        }
    }

    /// Resolves the links in a path, which must lead to something inside the root.
    pub fn resolve(&self, relative: &str) -> Result<String> {
        let outside = || Error::OutsideRoot {
            path: relative.to_owned(),
        };
        path::join("", relative).ok_or_else(outside)?;
        let absolute = self.absolute(relative);
        let real = absolute.canonicalize().map_err(|source| {
            // What exists outside the root is not ours to tell.
            let existing = absolute.ancestors().find_map(|it| it.canonicalize().ok());
            match existing.is_some_and(|it| it.starts_with(&self.path)) {
                true => access_error(relative, source),
                false => outside(),
            }
        })?;
        let inside = real.strip_prefix(&self.path).map_err(|_| outside())?;
        Ok(sys::spell_path(inside))
    }

    /// Reads a regular file, following links as long as they end inside the root.
    pub fn read_through_links(&self, relative: &str, limit: u64) -> Result<Vec<u8>> {
        let file = self.dir.open_file(&self.resolve(relative)?);
        file.and_then(|file| sys::read_bounded(file, limit))
            .map_err(|source| access_error(relative, source))
    }
}

fn access_error(path: &str, source: io::Error) -> Error {
    let path = path.to_owned();
    match source.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Error::NoSuchFile {
            path,
            remedy: "give a path relative to the root, or find the file by name".to_owned(),
        },
        _ => Error::Io { path, source },
    }
}

impl Reader for Root {
    fn open(&self, path: &str) -> io::Result<Box<dyn Content>> {
        Ok(Box::new(OpenFile(self.dir.open_file(path)?)))
    }

    fn read_unchanged(&self, entry: &FileEntry, buffer: &mut Vec<u8>) -> io::Result<()> {
        let mut file = self.dir.open_file(&entry.path)?;
        buffer.resize(usize::try_from(entry.size).map_err(io::Error::other)?, 0);
        file.read_exact(buffer)?;
        match has_fingerprint(entry, &sys::status_of_file(&file)?, buffer) {
            true => Ok(()),
            false => Err(io::Error::other("the file has changed since the snapshot")),
        }
    }

    fn is_unchanged(&self, entry: &FileEntry) -> bool {
        let file = self.dir.open_file(&entry.path);
        let status = file.and_then(|file| sys::status_of_file(&file));
        // Only the fingerprint of a file that had just been written covers its content.
        status.is_ok_and(|status| stamp(&entry.path, &status) == entry.fingerprint)
            || self.read_unchanged(entry, &mut Vec::new()).is_ok()
    }
}
