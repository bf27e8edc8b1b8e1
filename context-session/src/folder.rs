//! The state folder, which is private to the user from its first byte.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use context_core::internal::UserFolder;

/// `CTX_STATE_DIR`, or else the platform's folder for state that outlives a cache.
pub fn default_state_dir() -> Option<PathBuf> {
    UserFolder::State.path()
}

/// A name for `root` that is the same in every release.
pub(crate) fn root_name(root: &Path) -> String {
    let hash = blake3::hash(root.as_os_str().as_encoded_bytes());
    hash.to_hex()[..24].to_owned()
}

/// Makes a folder that only the user can enter. Unless `recursive`, it must be new.
pub(crate) fn create_private_dir(path: &Path, recursive: bool) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(recursive).create(path)
}

/// Opens a file for writing, and if it is new makes it readable by the user alone.
pub(crate) fn open_private_file(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path)
}
