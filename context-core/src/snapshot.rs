//! The files of a repository at one moment.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Cursor, Read};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use crate::internal::{Key, Language, decode_text, path};

/// The files of a repository at one moment. Every query starts from one, and reads through it.
///
/// Cloning is cheap. A snapshot fixes which files exist and a fingerprint of each; their content is
/// read when it is asked for.
///
/// ```
/// use context_core::Snapshot;
///
/// let snapshot = Snapshot::in_memory([("src/a.py", "import b\n"), ("src/b.py", "")]);
/// assert_eq!(snapshot.paths().collect::<Vec<_>>(), ["src/a.py", "src/b.py"]);
/// assert_eq!(snapshot.read_text("src/a.py")?, "import b\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone)]
pub struct Snapshot(Arc<Shared>);

struct Shared {
    parts: SnapshotParts,
    lookups: AtomicUsize,
    /// The folder and the place in it of each file. It is built once that pays.
    places: OnceLock<HashMap<Arc<str>, (usize, usize)>>,
}

/// The fields of a [`Snapshot`].
pub struct SnapshotParts {
    /// The folders that hold files, sorted by path. An unchanged folder is shared with the
    /// snapshot before, so that comparing two costs little more than their difference.
    pub folders: Vec<Arc<Folder>>,
    /// Changes whenever a file is added, removed, renamed or changed.
    pub digest: Key,
    /// The commit that is checked out.
    pub head: Option<String>,
    /// What could not be listed, a sentence each.
    pub gaps: Vec<String>,
    /// Gives the content.
    pub reader: Arc<dyn Reader>,
}

/// The files directly inside one folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folder {
    /// Relative to the root, which is itself the empty string.
    pub path: Arc<str>,
    /// Sorted by path.
    pub files: Vec<FileEntry>,
    /// Changes whenever one of the files does.
    pub digest: u64,
}

/// One file of a snapshot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileEntry {
    /// Relative to the root, in the spelling of [`path::encode`].
    pub path: Arc<str>,
    /// In bytes.
    pub size: u64,
    /// Changes whenever the content may have. Equal content need not give equal fingerprints.
    pub fingerprint: u64,
}

/// An open file.
pub trait Content: Read + Send + Sync {
    /// Fills the buffer from an offset. Do not mix it with `read`, whose position it may move.
    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()>;
}

impl<T: AsRef<[u8]> + Send + Sync> Content for Cursor<T> {
    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        let mut cursor = Cursor::new(self.get_ref().as_ref());
        cursor.set_position(offset);
        cursor.read_exact(buffer)
    }
}

/// Opens the files of a snapshot.
pub trait Reader: Send + Sync {
    /// Opens a regular file that the snapshot lists.
    fn open(&self, path: &str) -> io::Result<Box<dyn Content>>;

    /// Reads a whole file into the buffer, and fails unless it still has the entry's fingerprint.
    /// What is stored under a fingerprint should be read this way.
    fn read_unchanged(&self, file: &FileEntry, buffer: &mut Vec<u8>) -> io::Result<()> {
        buffer.clear();
        self.open(&file.path)?.read_to_end(buffer).map(drop)
    }

    /// Whether a file still has the entry's fingerprint.
    fn is_unchanged(&self, file: &FileEntry) -> bool {
        self.read_unchanged(file, &mut Vec::new()).is_ok()
    }
}

impl Snapshot {
    /// The most that [`read`](Self::read) takes into memory: 64 MiB.
    const MAX_READ: u64 = 64 << 20;

    /// A snapshot of the given paths and contents, for tests and for hosts that have no disk.
    pub fn in_memory<P, C>(files: impl IntoIterator<Item = (P, C)>) -> Self
    where
        P: AsRef<str>,
        C: AsRef<[u8]>,
    {
        let own = |(path, content): (P, C)| (path.as_ref().into(), content.as_ref().into());
        let contents = Memory(files.into_iter().map(own).collect());
        let mut by_folder: BTreeMap<&str, Vec<FileEntry>> = BTreeMap::new();
        for (file, content) in &contents.0 {
            by_folder
                .entry(path::parent(file))
                .or_default()
                .push(FileEntry {
                    path: file.clone(),
                    size: content.len() as u64,
                    fingerprint: Key::of(&(file, content)).short(),
                });
        }
        let folder = |(path, files): (&str, Vec<FileEntry>)| {
            let fingerprints: Vec<u64> = files.iter().map(|file| file.fingerprint).collect();
            Arc::new(Folder {
                path: path.into(),
                files,
                digest: Key::of(&fingerprints).short(),
            })
        };
        Self::from_parts(SnapshotParts {
            folders: by_folder.into_iter().map(folder).collect(),
            digest: Key::of(&contents.0),
            head: None,
            gaps: Vec::new(),
            reader: Arc::new(contents),
        })
    }

    /// Every file's path, relative to the root, folder by folder in a fixed order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files().map(|file| &*file.path)
    }

    /// Whether the snapshot has a file with this path.
    pub fn contains(&self, path: &str) -> bool {
        self.file(path).is_some()
    }

    /// The commit that is checked out, if there is one.
    pub fn head(&self) -> Option<&str> {
        self.parts().head.as_deref()
    }

    /// A file's bytes. Fails if the snapshot lacks the file, or it is over 64 MiB or unreadable.
    pub fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let file = self.file(path).ok_or(io::ErrorKind::NotFound)?;
        if file.size > Self::MAX_READ {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        // One spare byte lets the read see the end without growing the buffer.
        let mut bytes = Vec::with_capacity(file.size as usize + 1);
        self.open(file)?
            .take(Self::MAX_READ)
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// A file's text. A byte-order mark is obeyed and dropped, and bad bytes are replaced.
    pub fn read_text(&self, path: &str) -> io::Result<String> {
        self.read(path).map(decode_text)
    }

    #[doc(hidden)]
    pub fn from_parts(parts: SnapshotParts) -> Self {
        Self(Arc::new(Shared {
            parts,
            lookups: AtomicUsize::new(0),
            places: OnceLock::new(),
        }))
    }

    /// The list of folders, which is copied only if a clone still uses it.
    #[doc(hidden)]
    pub fn into_folders(self) -> Vec<Arc<Folder>> {
        Arc::try_unwrap(self.0).map_or_else(
            |shared| shared.parts.folders.clone(),
            |own| own.parts.folders,
        )
    }

    #[doc(hidden)]
    pub fn parts(&self) -> &SnapshotParts {
        &self.0.parts
    }

    #[doc(hidden)]
    pub fn files(&self) -> impl Iterator<Item = &FileEntry> {
        self.parts().folders.iter().flat_map(|folder| &folder.files)
    }

    #[doc(hidden)]
    pub fn file(&self, path: &str) -> Option<&FileEntry> {
        const LOOKUPS_A_FOLDER: usize = 4;
        let Shared {
            parts,
            lookups,
            places,
        } = &*self.0;
        if places.get().is_none()
            && lookups.fetch_add(1, Ordering::Relaxed) < LOOKUPS_A_FOLDER * parts.folders.len()
        {
            let files = self.files_in(path::parent(path));
            return files.get(files.binary_search_by(|file| (*file.path).cmp(path)).ok()?);
        }
        let (folder, place) = *places.get_or_init(|| self.places()).get(path)?;
        Some(&parts.folders[folder].files[place])
    }

    fn places(&self) -> HashMap<Arc<str>, (usize, usize)> {
        let mut places = HashMap::default();
        for (number, folder) in self.parts().folders.iter().enumerate() {
            let files = folder.files.iter().enumerate();
            places.extend(files.map(|(place, file)| (file.path.clone(), (number, place))));
        }
        places
    }

    /// A file's language of any tier. With no extension, its first line is read for a shebang.
    #[doc(hidden)]
    pub fn language(&self, file: &str) -> Option<Language> {
        const MAX_SHEBANG_BYTES: u64 = 128;
        Language::of_any_tier(file).or_else(|| {
            let entry = self
                .file(file)
                .filter(|_| path::extension(file).is_empty())?;
            let mut start = Vec::new();
            let mut content = self.open(entry).ok()?.take(MAX_SHEBANG_BYTES);
            content.read_to_end(&mut start).ok()?;
            Language::of_text(file, &String::from_utf8_lossy(&start))
        })
    }

    /// The files directly inside a folder.
    #[doc(hidden)]
    pub fn files_in(&self, folder: &str) -> &[FileEntry] {
        match self
            .parts()
            .folders
            .binary_search_by(|other| (*other.path).cmp(folder))
        {
            Ok(index) => &self.parts().folders[index].files,
            Err(_) => &[],
        }
    }

    /// The files inside a folder, at any depth.
    #[doc(hidden)]
    pub fn files_under<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a FileEntry> {
        let first = self
            .parts()
            .folders
            .partition_point(|other| *other.path < *folder);
        self.parts().folders[first..]
            .iter()
            .take_while(move |other| other.path.starts_with(folder))
            .filter(move |other| path::is_within(&other.path, folder))
            .flat_map(|other| &other.files)
    }

    #[doc(hidden)]
    pub fn open(&self, file: &FileEntry) -> io::Result<Box<dyn Content>> {
        self.parts().reader.open(&file.path)
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("head", &self.parts().head)
            .field("files", &self.files().count())
            .finish_non_exhaustive()
    }
}

struct Memory(BTreeMap<Arc<str>, Arc<[u8]>>);

impl Reader for Memory {
    fn open(&self, path: &str) -> io::Result<Box<dyn Content>> {
        let content = self.0.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(Cursor::new(content.clone())))
    }
}
