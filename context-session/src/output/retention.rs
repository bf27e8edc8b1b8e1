//! How much output is kept, and for how long.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::run::Label;
use super::{MissingRun, OutputStore, names, numbers};
use crate::folder::open_private_file;

/// The limits are enforced after a run of more than this,
pub(super) const LARGE_RUN_BYTES: u64 = 1 << 20;
/// after every so many runs of a root,
const RUNS_BETWEEN_SWEEPS: u64 = 32;
/// and after the first run in this much time.
const TIME_BETWEEN_SWEEPS: Duration = Duration::from_secs(3600);

/// The limits on stored output. The oldest runs go first.
#[derive(Clone, Copy, Debug)]
pub struct Retention {
    /// A run expires this long after it ends.
    pub max_age: Duration,
    /// Of a longer output, the first and last halves of this are kept.
    pub max_run_bytes: u64,
    /// The limit on all the runs of all roots.
    pub max_total_bytes: u64,
    /// The limit on their number.
    pub max_runs: usize,
}

impl Default for Retention {
    fn default() -> Self {
        Self {
            max_age: Duration::from_secs(7 * 24 * 3600),
            max_run_bytes: 256 << 20,
            max_total_bytes: 1 << 30,
            max_runs: 2000,
        }
    }
}

/// Removal is housekeeping: what fails now is tried again by the next sweep.
pub(super) fn enforce_when_due(store: &OutputStore, number: u64, is_large: bool) {
    let Some(all_roots) = store.dir.parent() else {
        return;
    };
    let stamp = all_roots.join("swept");
    let swept = fs::metadata(&stamp).and_then(|stamp| stamp.modified()).ok();
    let is_recent = swept
        .and_then(|time| time.elapsed().ok())
        .is_some_and(|age| age < TIME_BETWEEN_SWEEPS);
    if is_large || !is_recent || number.is_multiple_of(RUNS_BETWEEN_SWEEPS) {
        let _ = open_private_file(&stamp).and_then(|file| file.set_modified(SystemTime::now()));
        sweep(all_roots, store.retention);
    }
}

struct Usage {
    dir: PathBuf,
    bytes: u64,
    /// When anything was last written, so a command that is still printing counts as new.
    written: SystemTime,
    number: u64,
    is_newest: bool,
}

fn sweep(all_roots: &Path, retention: Retention) {
    let mut runs = Vec::new();
    for root in names(all_roots).map(|name| all_roots.join(name)) {
        let numbers = numbers(&root).into_iter().enumerate();
        runs.extend(numbers.map(|(index, number)| usage(&root, number, index == 0)));
    }
    runs.sort_by_key(|run| Reverse((run.written, run.number)));
    let mut total = 0;
    for (index, run) in runs.iter().enumerate() {
        total += run.bytes;
        let is_over = index >= retention.max_runs || total > retention.max_total_bytes;
        let is_old = run
            .written
            .elapsed()
            .is_ok_and(|age| age > retention.max_age);
        let is_ours = || !matches!(Label::read(&run.dir), Err(MissingRun::Newer));
        if (is_old || (is_over && index > 0)) && is_ours() {
            remove(&run.dir, run.is_newest);
        }
    }
}

fn usage(root: &Path, number: u64, is_newest: bool) -> Usage {
    let dir = root.join(number.to_string());
    // The folder's own time is that of a run that has no file yet.
    let paths = names(&dir).map(|name| dir.join(name)).chain([dir.clone()]);
    let entries: Vec<fs::Metadata> = paths.filter_map(|path| fs::metadata(path).ok()).collect();
    let written = entries
        .iter()
        .filter_map(|entry| entry.modified().ok())
        .max();
    let files = entries.iter().filter(|entry| entry.is_file());
    Usage {
        bytes: files.map(fs::Metadata::len).sum(),
        written: written.unwrap_or_else(SystemTime::now),
        dir,
        number,
        is_newest,
    }
}

/// Removes a run. A root's newest folder stays, empty, so that its number is never used again.
pub(super) fn remove(dir: &Path, is_newest: bool) {
    for name in names(dir) {
        let _ = fs::remove_file(dir.join(name));
    }
    if !is_newest {
        let _ = fs::remove_dir(dir);
    }
}
