//! Storage for values that are too large to read whole.

use super::{Content, Key, Store};

/// A [`Store`] that also keeps large values, to be read in parts.
///
/// A blob may vanish at any time, and may come back damaged: its reader checks each part.
pub trait BlobStore: Store {
    /// The blob last stored under the key, if it is still there.
    fn open_blob(&self, key: Key) -> Option<Box<dyn Content>>;

    /// Stores a blob if it can. It appears whole or not at all.
    fn put_blob(&self, key: Key, blob: &[u8]);

    /// Whether a blob that was stored went where it can outlive the process.
    fn is_blob_lasting(&self, key: Key) -> bool;

    /// Frees the space of a blob.
    fn remove_blob(&self, key: Key);
}
