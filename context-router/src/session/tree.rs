//! The files as they are now, and which of them have changed since some moment.

use std::collections::BTreeSet;

use context_core::Snapshot;
use context_core::internal::decode_text;
use context_core::internal::git::{Difference, Git};
use context_session::digest;
use context_session::handoff::ChangedFile;
use context_session::session::{LineHashes, TreeState};

use crate::Engine;
use crate::roots::Comparison;

/// With more uncommitted files than this, only the snapshot's digest is recorded.
const MAX_HASHED_FILES: usize = 1_000;
/// A larger file is known by its fingerprint, and not read.
const MAX_HASHED_BYTES: u64 = 4 << 20;

/// One file's text, with the hashes by which a session knows it.
pub(super) struct FileNow {
    text: String,
    pub(super) version: String,
    pub(super) hashes: LineHashes,
}

impl FileNow {
    pub(super) fn read(engine: &Engine, path: &str) -> Option<Self> {
        let bytes = engine.roots.read_unlisted(path).ok()?;
        (bytes.len() as u64 <= MAX_HASHED_BYTES).then_some(())?;
        let text = decode_text(bytes);
        Some(Self {
            version: digest(text.as_bytes()),
            hashes: LineHashes::of(&text),
            text,
        })
    }

    /// These lines as evidence holds them.
    pub(super) fn lines(&self, (start, end): (u32, u32)) -> Option<String> {
        let lines = self
            .text
            .lines()
            .take(end as usize)
            .skip((start as usize).checked_sub(1)?);
        let lines: Vec<&str> = lines.collect();
        (start <= end && lines.len() == (end - start + 1) as usize).then(|| lines.join("\n"))
    }
}

pub(super) fn head(engine: &Engine) -> Option<String> {
    let output = engine
        .roots
        .git(&["rev-parse", "--verify", "--quiet", "HEAD"])
        .ok()?;
    Some(String::from_utf8(output).ok()?.trim().to_owned()).filter(|head| is_commit(head))
}

pub(super) fn state(engine: &Engine, snapshot: &Snapshot) -> TreeState {
    let mut state = TreeState {
        digest: snapshot.parts().digest.to_string(),
        ..TreeState::default()
    };
    let files = snapshot.head().and_then(|head| differences(engine, head));
    if let Some(files) = files.filter(|files| files.len() <= MAX_HASHED_FILES) {
        state.head = snapshot.head().map(str::to_owned);
        let hashed = files
            .into_iter()
            .map(|file| (hash(snapshot, &file.path), file.path));
        state.changed = hashed.map(|(hash, path)| (path, hash)).collect();
    }
    state
}

/// The files whose content is not what it was. `None` if some may be, but Git cannot name them.
pub(super) fn changed_since(
    engine: &Engine,
    snapshot: &Snapshot,
    then: &TreeState,
) -> Option<Vec<String>> {
    if then.digest == snapshot.parts().digest.to_string() {
        return Some(Vec::new());
    }
    let now = differences(engine, then.head.as_ref()?)?.into_iter();
    let mut paths: BTreeSet<String> = now.map(|file| file.path).collect();
    paths.extend(then.changed.keys().cloned());
    paths.retain(|path| {
        then.changed
            .get(path)
            .is_none_or(|old| *old != hash(snapshot, path))
    });
    Some(paths.into_iter().collect())
}

/// How the files differ from a commit, whether the changes are committed, staged or neither.
pub(super) fn differences(engine: &Engine, commit: &str) -> Option<Vec<ChangedFile>> {
    // The commit may come from a handoff's file, and must never be taken for an option.
    is_commit(commit).then_some(())?;
    let comparison = Comparison::new(&engine.roots.only()?.worktree, commit);
    let mut files = comparison.files().ok()?;
    let untracked = engine.roots.untracked().ok()?;
    files.extend(untracked.into_iter().map(|file| (file, Difference::Added)));
    let file = |(path, difference)| ChangedFile {
        path,
        change: match difference {
            Difference::Added => "added",
            Difference::Modified => "modified",
            Difference::Deleted => "deleted",
        }
        .to_owned(),
    };
    Some(files.into_iter().map(file).collect())
}

pub(super) fn is_commit(text: &str) -> bool {
    text.len() >= 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn hash(snapshot: &Snapshot, path: &str) -> String {
    match snapshot.file(path) {
        Some(file) if file.size > MAX_HASHED_BYTES => file.fingerprint.to_string(),
        _ => snapshot
            .read(path)
            .map(|bytes| digest(&bytes))
            .unwrap_or_default(),
    }
}
