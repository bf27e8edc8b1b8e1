//! Values on disk: a file each, which appears by rename.
//!
//! Nothing is synced, since a value that a crash leaves torn fails its checksum. To keep the size
//! bounded with no lock, every write also appends a byte a block to one tally file. Whoever finds
//! the tally past a share of the limit empties it and sweeps.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, IoSlice, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use context_core::internal::Key;

use crate::sys;

/// The unit in which a file takes up space.
const BLOCK_BYTES: u64 = 4096;
/// A sweep follows the writing of one part in this many of the limit, and frees as much.
const SWEEP_RATIO: u64 = 8;
/// A read marks a value as used at most this often.
const USE_RESOLUTION: Duration = Duration::from_secs(600);
/// A temporary file this old was left by a process that died.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);
const TEMPORARY: &str = "tmp";

/// Keeps Git, searches and backups out, should the cache lie in their way.
const MARKERS: [(&str, &str); 3] = [
    (".gitignore", "*\n"),
    (".ignore", "*\n"),
    (
        "CACHEDIR.TAG",
        "Signature: 8a477f597d28d172789f06886806bc55\n",
    ),
];

pub(super) struct Disk {
    /// A folder of our own inside the one that was given, so that a sweep meets no other files.
    pub dir: PathBuf,
    is_usable: OnceLock<bool>,
    has_refused: AtomicBool,
}

impl Disk {
    pub fn new(dir: &Path) -> Self {
        Self {
            dir: dir.join("store-1"),
            is_usable: OnceLock::new(),
            has_refused: AtomicBool::new(false),
        }
    }

    /// False if the folder cannot be made, or another user could plant answers in it.
    fn is_usable(&self) -> bool {
        *self.is_usable.get_or_init(|| self.prepare().is_ok())
    }

    fn prepare(&self) -> io::Result<()> {
        if !self.dir.exists() {
            sys::create_private_dir(&self.dir)?;
            for (name, text) in MARKERS {
                let mut options = sys::private_file();
                options
                    .write(true)
                    .create(true)
                    .open(self.dir.join(name))?
                    .write_all(text.as_bytes())?;
            }
        }
        let metadata = self.dir.symlink_metadata()?;
        match metadata.is_dir() && sys::is_private(&metadata) {
            true => Ok(()),
            false => Err(io::ErrorKind::PermissionDenied.into()),
        }
    }

    fn path(&self, key: Key) -> PathBuf {
        let name = key.to_string();
        self.dir.join(&name[..1]).join(name)
    }

    /// A value's file, and its size.
    pub fn open(&self, key: Key) -> Option<(File, u64)> {
        if !self.is_usable() {
            return None;
        }
        let file = sys::open_without_blocking(&self.path(key)).ok()?;
        let metadata = file.metadata().ok().filter(|it| it.is_file())?;
        let age = metadata.modified().ok()?.elapsed();
        if age.is_ok_and(|age| age > USE_RESOLUTION) {
            // On a read-only disk nothing is swept either.
            let _ = file.set_modified(SystemTime::now());
        }
        Some((file, metadata.len()))
    }

    /// Waits for the lock, which lasts as long as the file. A disk that gives none keeps no values
    /// either, or has no locks.
    pub fn lock(&self) -> Option<File> {
        self.is_usable().then_some(())?;
        let mut options = sys::private_file();
        let file = options
            .read(true)
            .append(true)
            .create(true)
            .open(self.dir.join("lock"))
            .ok()?;
        file.lock().ok().map(|()| file)
    }

    pub fn remove(&self, key: Key) {
        if self.is_usable() {
            // It may be gone already.
            let _ = fs::remove_file(self.path(key));
        }
    }

    /// Whether a value that was written has reached the disk. Another process may have replaced or
    /// retired it since, so its absence counts only after a failed write.
    pub fn has_taken(&self, key: Key) -> bool {
        !self.has_refused.load(Ordering::Relaxed) || self.open(key).is_some()
    }

    /// Gives false if the disk did not take the value.
    pub fn write(&self, key: Key, parts: &[&[u8]], max_bytes: u64) -> bool {
        let is_written = self.try_write(key, parts, max_bytes).is_ok();
        self.has_refused.fetch_or(!is_written, Ordering::Relaxed);
        is_written
    }

    fn try_write(&self, key: Key, parts: &[&[u8]], max_bytes: u64) -> io::Result<()> {
        if !self.is_usable() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let path = self.path(key);
        // Removing the old value first also spares the flush that ext4 adds to a rename over a file.
        self.remove(key);
        let blocks = blocks(parts.iter().map(|part| part.len() as u64).sum());
        if blocks * BLOCK_BYTES > max_bytes / 2 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let unique = RandomState::new().hash_one(std::process::id());
        let temporary = path.with_extension(format!("{unique:x}.{TEMPORARY}"));
        let written = self
            .write_new(&temporary, parts)
            .and_then(|()| fs::rename(&temporary, &path));
        if written.is_err() {
            let _ = fs::remove_file(&temporary);
        }
        written?;
        // Without a tally the size is unknown, so that case sweeps too.
        if self
            .tally(blocks, max_bytes / SWEEP_RATIO / BLOCK_BYTES)
            .unwrap_or(true)
        {
            self.sweep(max_bytes - max_bytes / SWEEP_RATIO);
        }
        Ok(())
    }

    fn write_new(&self, path: &Path, parts: &[&[u8]]) -> io::Result<()> {
        let create = || sys::private_file().write(true).create_new(true).open(path);
        let mut file = create().or_else(|_| {
            self.prepare()?;
            sys::create_private_dir(path.parent().unwrap_or(&self.dir))?;
            create()
        })?;
        let mut slices: Vec<IoSlice<'_>> = parts.iter().map(|part| IoSlice::new(part)).collect();
        let mut rest = slices.as_mut_slice();
        while rest.iter().any(|slice| !slice.is_empty()) {
            match file.write_vectored(rest)? {
                0 => return Err(io::ErrorKind::WriteZero.into()),
                written => IoSlice::advance_slices(&mut rest, written),
            }
        }
        Ok(())
    }

    /// Counts written blocks, and says whether a sweep is due.
    fn tally(&self, blocks: u64, limit: u64) -> io::Result<bool> {
        let path = self.dir.join("tally");
        let mut tally = sys::private_file().append(true).create(true).open(&path)?;
        tally.write_all(&vec![0; blocks as usize])?;
        let is_due = tally.stream_position()? > limit;
        if is_due {
            fs::remove_file(path)?;
        }
        Ok(is_due)
    }

    /// Deletes abandoned files, and then the least recently used until the rest fits.
    fn sweep(&self, max_bytes: u64) {
        let entries = |dir: &Path| fs::read_dir(dir).into_iter().flatten().flatten();
        let shards = entries(&self.dir).filter(|it| it.file_type().is_ok_and(|it| it.is_dir()));
        let mut values = Vec::new();
        for entry in shards.flat_map(|shard| entries(&shard.path())) {
            let Ok(metadata) = entry.metadata() else {
                continue;
            };
            let (path, used) = (
                entry.path(),
                metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH),
            );
            if path.extension().is_none_or(|it| it != TEMPORARY) {
                values.push((used, blocks(metadata.len()) * BLOCK_BYTES, path));
            } else if used.elapsed().is_ok_and(|age| age > ABANDONED_AFTER) {
                let _ = fs::remove_file(path);
            }
        }
        values.sort_unstable_by_key(|(used, ..)| std::cmp::Reverse(*used));
        let mut total: u64 = 0;
        for (_, bytes, path) in values {
            total = total.saturating_add(bytes);
            if total > max_bytes {
                // Another process may be sweeping too.
                let _ = fs::remove_file(path);
            }
        }
    }
}

fn blocks(bytes: u64) -> u64 {
    bytes.div_ceil(BLOCK_BYTES).max(1)
}
