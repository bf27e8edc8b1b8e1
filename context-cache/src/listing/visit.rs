//! Bringing the record of one folder up to date.

use std::collections::HashSet;
use std::io;
use std::sync::Arc;

use context_core::internal::FileEntry;
use context_core::internal::path::shown;

use super::record::{FileState, Record, new_folder};
use super::rules::{Markers, Rules};
use super::stamp::{MAX_HASHED_BYTES, Moment, hash_content, stamp};
use super::watcher::Watcher;
use super::{Node, child_path};
use crate::root::Root;
use crate::sys::{Dir, Kind};

/// Which entries of a folder may have changed.
#[derive(Clone, Debug)]
pub(super) enum Suspects {
    /// Any, at any depth.
    All,
    /// Those that the change queue named.
    Named(HashSet<String>),
}

impl Suspects {
    pub fn none() -> Self {
        Self::Named(HashSet::new())
    }

    pub fn includes(&self, name: &str) -> bool {
        matches!(self, Self::All) || self.names(name)
    }

    fn names(&self, name: &str) -> bool {
        matches!(self, Self::Named(names) if names.contains(name))
    }
}

/// One look at one folder.
pub(super) struct Visit<'a> {
    pub root: &'a Root,
    pub watcher: Option<&'a Watcher>,
    pub path: &'a Arc<str>,
    pub inherited: &'a Arc<Rules>,
    pub suspects: &'a Suspects,
    pub previous: Option<&'a Node>,
    pub moment: Moment,
}

impl Visit<'_> {
    pub fn run(&self) -> Node {
        // The watch comes first, so that a change is either seen below or queued.
        let watch = match (self.suspects, self.previous.and_then(|node| node.watch)) {
            (Suspects::Named(_), Some(watch)) => Some(watch),
            _ => self
                .watcher
                .and_then(|watcher| watcher.watch(self.root, self.path)),
        };
        let (record, rules) = self.examine().unwrap_or_else(|error| {
            let record = Record {
                gap: self.gap(&error),
                ..Record::empty(self.path.clone())
            };
            (Arc::new(record), self.inherited.clone())
        });
        let is_same = |node: &Node| Arc::ptr_eq(&node.record, &record);
        Node {
            is_in_base: self
                .previous
                .is_some_and(|node| node.is_in_base && is_same(node)),
            record,
            rules: Some(rules),
            watch,
        }
    }

    fn gap(&self, error: &io::Error) -> Option<String> {
        let folder = if self.path.is_empty() { "." } else { self.path };
        let is_gone = matches!(
            error.kind(),
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
        );
        (!is_gone).then(|| format!("{}/ could not be listed: {error}", shown(folder)))
    }

    fn previous_record(&self) -> Option<&Arc<Record>> {
        self.previous.map(|node| &node.record)
    }

    fn examine(&self) -> io::Result<(Arc<Record>, Arc<Rules>)> {
        let dir = self.root.dir.open_folder(self.path)?;
        let status = dir.status()?;
        if let Some(watcher) = self.watcher {
            watcher.check_file_system(&dir, status.device);
        }
        let stamp = stamp(self.path, &status);
        if let Some(record) = self.previous_record().filter(|it| it.stamp == Some(stamp)) {
            let rules = self.rules(record.markers);
            if rules.key == record.rules
                && let Some(record) = self.refresh(&dir, record)
            {
                return Ok((record, rules));
            }
        }
        let entries = dir.entries()?;
        let markers = Markers::of(&entries);
        let rules = self.rules(markers);
        let mut record = self.list(&dir, entries, &rules);
        record.markers = markers;
        record.stamp =
            Some(stamp).filter(|_| self.moment.has_settled(&status) && record.gap.is_none());
        let same = self
            .previous_record()
            .filter(|previous| ***previous == record);
        Ok((same.cloned().unwrap_or_else(|| Arc::new(record)), rules))
    }

    /// The folder's rules. If they are as before, so is their compiled form.
    fn rules(&self, markers: Markers) -> Arc<Rules> {
        let rules = self.inherited.enter(self.root, self.path, markers);
        let previous = self.previous.and_then(|node| node.rules.as_ref());
        previous
            .filter(|it| it.key == rules.key)
            .cloned()
            .unwrap_or(rules)
    }

    /// Checks the files of a folder whose names are unchanged. Gives `None` if one is gone after all.
    fn refresh(&self, dir: &Dir, record: &Arc<Record>) -> Option<Arc<Record>> {
        let mut changes = Vec::new();
        for (index, (file, &state)) in record.folder.files.iter().zip(&record.states).enumerate() {
            let seen = self.check_file(dir, &file.path, Some((file, state))).ok()?;
            if (seen.fingerprint, seen.state) != (file.fingerprint, state) {
                changes.push((index, seen));
            }
        }
        if changes.is_empty() {
            return Some(record.clone());
        }
        let (mut record, mut files) = (Record::clone(record), record.folder.files.clone());
        for (index, seen) in changes {
            files[index] = seen.entry(files[index].path.clone());
            record.states[index] = seen.state;
        }
        self.set_files(&mut record, files);
        Some(Arc::new(record))
    }

    fn list(&self, dir: &Dir, mut entries: Vec<(String, Kind)>, rules: &Rules) -> Record {
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        let mut record = Record {
            rules: rules.key,
            ..Record::empty(self.path.clone())
        };
        let mut files = Vec::new();
        let previous = self.previous_record();
        let has_same_rules = previous.is_some_and(|it| it.rules == rules.key);
        for (name, kind) in entries {
            let path = child_path(self.path, &name);
            let known = previous.and_then(|it| it.file(&path));
            let has_passed = has_same_rules && known.is_some() && kind == Kind::File;
            if !has_passed && rules.ignores(&path, kind == Kind::Folder) {
                continue;
            }
            match kind {
                Kind::Folder => record.subfolders.push(path),
                Kind::Link => record.links.push(path),
                Kind::Other => {}
                Kind::File => match self.check_file(dir, &path, known) {
                    Ok(seen) => {
                        files.push(seen.entry(path));
                        record.states.push(seen.state);
                    }
                    Err(error) => record.gap = record.gap.or_else(|| self.gap(&error)),
                },
            }
        }
        self.set_files(&mut record, files);
        record
    }

    /// Keeps the previous `Folder` if it is equal, so that snapshots share it.
    fn set_files(&self, record: &mut Record, files: Vec<FileEntry>) {
        record.folder = match self.previous_record() {
            Some(previous) if previous.folder.files == files => previous.folder.clone(),
            _ => new_folder(self.path.clone(), files),
        };
    }

    fn check_file(
        &self,
        dir: &Dir,
        path: &str,
        known: Option<(&FileEntry, FileState)>,
    ) -> io::Result<Seen> {
        let name = &path[self.path.len() + usize::from(!self.path.is_empty())..];
        let unchanged = |(file, state): (&FileEntry, FileState)| Seen {
            size: file.size,
            fingerprint: file.fingerprint,
            state,
        };
        if let Some(known) =
            known.filter(|it| !it.1.has_other_names && !self.suspects.includes(name))
        {
            return Ok(unchanged(known));
        }
        let status = dir.status_of(name)?;
        if status.kind != Kind::File {
            return Err(io::ErrorKind::NotFound.into());
        }
        let state = FileState {
            stamp: stamp(path, &status),
            has_settled: self.moment.has_settled(&status),
            has_other_names: status.has_other_names,
        };
        let fingerprint = match known.filter(|it| it.1.stamp == state.stamp) {
            // An event with no new stamp: a write through a memory map, reported on close.
            Some(known) if known.1.has_settled && !self.suspects.names(name) => {
                return Ok(unchanged(known));
            }
            None if state.has_settled => state.stamp,
            Some((_, old))
                if state.has_settled && !old.has_settled && status.size > MAX_HASHED_BYTES =>
            {
                state.stamp
            }
            // Hashing once more when it settles keeps the fingerprint that the file first had.
            _ => hash_content(dir, name, state.stamp),
        };
        Ok(Seen {
            size: status.size,
            fingerprint,
            state,
        })
    }
}

/// A file as it is now.
struct Seen {
    size: u64,
    fingerprint: u64,
    state: FileState,
}

impl Seen {
    fn entry(&self, path: Arc<str>) -> FileEntry {
        FileEntry {
            path,
            size: self.size,
            fingerprint: self.fingerprint,
        }
    }
}
