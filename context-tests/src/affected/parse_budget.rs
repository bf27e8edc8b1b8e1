//! Limiting the source that one walk has parsed.

use std::sync::Arc;

use context_core::Snapshot;
use foldhash::HashSet;

/// One node may spend one of this many parts of what is left.
const PARTS: u64 = 4;

pub(super) struct ParseBudget<'a> {
    snapshot: &'a Snapshot,
    bytes_left: u64,
    paid_for: HashSet<Arc<str>>,
}

impl<'a> ParseBudget<'a> {
    pub fn new(snapshot: &'a Snapshot, bytes: u64) -> Self {
        Self {
            snapshot,
            bytes_left: bytes,
            paid_for: HashSet::default(),
        }
    }

    /// The bytes that one node may spend.
    pub fn share(&self) -> u64 {
        self.bytes_left / PARTS
    }

    /// Pays for files from the front until a share is spent, and keeps those that are paid for.
    pub fn keep_affordable(&mut self, files: &mut Vec<Arc<str>>) {
        let floor = self.bytes_left - self.share();
        files.retain(|file| {
            if self.bytes_left > floor {
                self.pay_for(file);
            }
            self.paid_for.contains(file)
        });
    }

    pub fn pay_for(&mut self, file: &Arc<str>) {
        if self.paid_for.insert(file.clone()) {
            let size = self.snapshot.file(file).map_or(0, |file| file.size);
            self.bytes_left = self.bytes_left.saturating_sub(size);
        }
    }
}
