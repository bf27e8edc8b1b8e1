//! What differs between platforms: folder handles, file status and the change queue.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use context_core::internal::Content;

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "portable.rs")]
mod files;

#[cfg_attr(target_os = "linux", path = "inotify.rs")]
#[cfg_attr(not(target_os = "linux"), path = "no_queue.rs")]
mod queue;

pub(crate) use files::{
    Dir, create_private_dir, is_private, native_path, open_without_blocking, private_file,
    spell_path, status_of_file,
};
pub(crate) use queue::Queue;

/// What a folder's entry is. A link is never resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    File,
    Folder,
    Link,
    Other,
}

/// What the system knows of a file without reading it. Times are nanoseconds since 1970.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Status {
    pub kind: Kind,
    pub size: u64,
    pub modified: i64,
    /// The time of the last change of any kind, which no program can set.
    pub changed: i64,
    pub inode: u64,
    pub device: u64,
    pub has_other_names: bool,
}

/// Names a watched folder.
pub(crate) type WatchId = i32;

/// One entry of the change queue.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) enum Event {
    /// Something happened to this name in a folder.
    Entry(WatchId, String),
    /// Something happened to the folder itself.
    Folder(WatchId),
    /// Events were lost.
    Overflow,
}

/// A file, as the other crates see one.
pub(crate) struct OpenFile(pub File);

impl Read for OpenFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Content for OpenFile {
    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        files::read_exact_at(&self.0, buffer, offset)
    }
}

/// Reads a whole regular file of at most `limit` bytes.
pub(crate) fn read_bounded(file: File, limit: u64) -> io::Result<Vec<u8>> {
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    if metadata.len() > limit {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads one of Git's own files, or a file of ignore rules.
pub(crate) fn read_setting(path: &Path) -> Option<Vec<u8>> {
    read_bounded(open_without_blocking(path).ok()?, MAX_SETTING_BYTES).ok()
}

/// No real file of rules or references is larger.
pub(crate) const MAX_SETTING_BYTES: u64 = 16 << 20;

/// Lets all other work go before that of this thread and of those that it starts. Only Linux has a
/// priority for each thread that needs no unsafe code to set.
pub fn lower_thread_priority() {
    #[cfg(target_os = "linux")]
    {
        const LOWEST: i32 = 19;
        // At the usual priority the work is still right.
        let _ = rustix::process::setpriority_process(None, LOWEST);
    }
}
