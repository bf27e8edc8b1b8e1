//! The list of a worktree's files, kept up to date at the least cost.
//!
//! An update visits folders from the root down, a level at a time and on all cores. With a change
//! queue it visits only the folders that had an event. Without one it visits all, but a folder
//! whose stamp and rules are unchanged is not read again: its files are only checked by `stat`.

mod record;
mod rules;
mod saved;
pub(crate) mod stamp;
mod tree;
mod visit;
mod watcher;

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use context_core::Snapshot;
use context_core::internal::{Folder, Interrupt, Store, parallel_map, path};

use crate::root::Root;
use crate::sys::{Kind, WatchId};
use record::Record;
use rules::Rules;
use stamp::Moment;
use tree::Tree;
use visit::{Suspects, Visit};
use watcher::Watcher;

/// Threads take folders in batches. A level of one batch starts no thread.
const BATCH_FOLDERS: usize = 8;
/// More unreadable folders than this are only counted.
const MAX_NAMED_GAPS: usize = 3;

/// A folder's record, and what only this process knows of it.
#[derive(Debug)]
struct Node {
    record: Arc<Record>,
    /// The rules for its entries. `None` until this process has visited it.
    rules: Option<Arc<Rules>>,
    watch: Option<WatchId>,
    /// Whether the saved base holds this very record.
    is_in_base: bool,
}

/// The folders to visit, by depth and then by path, so that neighbours are visited together.
#[derive(Default)]
struct Agenda(BTreeMap<usize, BTreeMap<Arc<str>, Suspects>>);

impl Agenda {
    fn add(&mut self, folder: Arc<str>, suspects: Suspects) {
        let depth = folder.matches('/').count() + usize::from(!folder.is_empty());
        let level = self.0.entry(depth).or_default();
        if matches!(suspects, Suspects::All) || !level.contains_key(&folder) {
            level.insert(folder, suspects);
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Listing {
    /// The folder that is listed: the root, unless an ignored one was asked for.
    top: Arc<str>,
    /// The folders that hold the engine's own data.
    pub stores: Vec<String>,
    tree: Tree,
    is_loaded: bool,
    /// Whether the last update ran to its end, and left every folder watched.
    is_complete: bool,
    was_interrupted: bool,
    wants_watcher: bool,
    watcher: Option<Watcher>,
    /// Why watching was given up, until it has been reported.
    pub notice: Option<String>,
}

impl Listing {
    /// Lists one file or folder even if it is ignored. The rules still apply inside a folder.
    pub fn of_ignored(root: &Root, top: &str, interrupt: &Interrupt) -> io::Result<Self> {
        let mut listing = Self {
            top: top.into(),
            ..Self::default()
        };
        let parent = root.dir.open_folder(path::parent(top))?;
        let status = parent.status_of(path::name(top))?;
        match status.kind {
            Kind::Folder => {
                let mut agenda = Agenda::default();
                agenda.add(top.into(), Suspects::All);
                listing.was_interrupted =
                    !listing.walk(root, agenda, Rules::down_to(root, top)?, interrupt);
            }
            Kind::File => listing.tree.insert(Node {
                record: Arc::new(Record::of_file(top, &status)),
                rules: None,
                watch: None,
                is_in_base: false,
            }),
            Kind::Link | Kind::Other => return Err(io::Error::other("not a regular file")),
        }
        Ok(listing)
    }

    pub fn set_watching(&mut self, yes: bool) {
        self.wants_watcher = yes;
        self.watcher = None;
    }

    pub fn is_watching(&self) -> bool {
        self.watcher.is_some()
    }

    /// The folders that hold files. Given the result of the last call, it costs only the changes.
    pub fn folders(&mut self, previous: Option<Vec<Arc<Folder>>>) -> Vec<Arc<Folder>> {
        self.tree.folders(previous)
    }

    pub fn digest(&self) -> u64 {
        self.tree.digest()
    }

    /// The files of a snapshot whose stamp is unknown or fails a test, outside nested repositories.
    pub fn suspects(&self, snapshot: &Snapshot, is_clean: impl Fn(u64) -> bool) -> Vec<Arc<str>> {
        let record = |folder: &str| self.tree.get(folder).map(|node| &node.record);
        let is_nested_top = |folder: &str| {
            !folder.is_empty() && record(folder).is_some_and(|it| it.markers.is_repository)
        };
        let mut suspects = Vec::new();
        for folder in &snapshot.parts().folders {
            let current = record(&folder.path).filter(|it| it.folder.digest == folder.digest);
            for (index, file) in folder.files.iter().enumerate() {
                let state = current.and_then(|record| record.states.get(index));
                if !state.is_some_and(|it| is_clean(it.stamp))
                    && !path::ancestors(&file.path).any(is_nested_top)
                {
                    suspects.push(file.path.clone());
                }
            }
        }
        suspects
    }

    pub fn links(&self) -> impl Iterator<Item = &Arc<str>> {
        self.tree.nodes().flat_map(|node| &node.record.links)
    }

    pub fn gaps(&self) -> Vec<String> {
        let mut gaps: Vec<String> = self.tree.gaps().take(MAX_NAMED_GAPS).cloned().collect();
        let unnamed = self.tree.gaps().count() - gaps.len();
        if unnamed > 0 {
            gaps.push(format!("{unnamed} more folders could not be listed"));
        }
        if self.was_interrupted {
            gaps.push("the deadline passed before all files were listed".to_owned());
        }
        gaps
    }

    /// Makes the listing true to the disk, unless it is interrupted.
    pub fn update(&mut self, root: &Root, store: &dyn Store, interrupt: &Interrupt) {
        if !std::mem::replace(&mut self.is_loaded, true) {
            self.tree = saved::load(store, &root.path);
        }
        self.start_watcher(root);
        let queued = self.queued_changes();
        let is_full = queued.is_none();
        let agenda = queued.unwrap_or_else(|| {
            let mut agenda = Agenda::default();
            agenda.add("".into(), Suspects::All);
            agenda
        });
        self.is_complete = false;
        let rules = Rules::above(&root.path).without(&self.stores);
        self.was_interrupted = !self.walk(root, agenda, rules, interrupt);
        if is_full && !self.was_interrupted {
            self.tree.remove_unvisited();
        }
        self.is_complete = self.assign_watches() && !self.was_interrupted;
        // What the queue reports is not worth a write: another process finds it by `stat`.
        if is_full && self.tree.is_unsaved {
            saved::save(store, &root.path, &mut self.tree);
        }
    }

    fn start_watcher(&mut self, root: &Root) {
        if !self.wants_watcher || self.watcher.as_ref().is_some_and(|it| it.is_watching(root)) {
            return;
        }
        self.is_complete = false;
        self.tree.has_new_watches = true;
        match Watcher::new(root) {
            Ok(watcher) => self.watcher = Some(watcher),
            Err(error) if error.kind() == io::ErrorKind::Unsupported => self.set_watching(false),
            Err(error) => self.give_up_watching(&error.to_string()),
        }
    }

    fn give_up_watching(&mut self, cause: &str) {
        self.set_watching(false);
        self.notice = Some(format!(
            "changes cannot be watched ({cause}), so each query checks every file"
        ));
    }

    /// The folders that need a visit, if the change queue can tell.
    fn queued_changes(&self) -> Option<Agenda> {
        let changes = self
            .watcher
            .as_ref()?
            .drain()
            .filter(|_| self.is_complete)?;
        let mut agenda = Agenda::default();
        for (folder, suspects) in changes {
            agenda.add(folder, suspects);
        }
        // The root inherits rules from folders that are not watched.
        for folder in self.tree.polled().cloned().chain(["".into()]) {
            agenda.add(folder, Suspects::none());
        }
        Some(agenda)
    }

    /// Gives false if the next update must visit everything.
    fn assign_watches(&mut self) -> bool {
        let Some(watcher) = &mut self.watcher else {
            return false;
        };
        if let Some(cause) = watcher.failure().map(str::to_owned) {
            self.give_up_watching(&cause);
            return false;
        }
        if !self.tree.has_new_watches {
            return true;
        }
        let watches = self
            .tree
            .nodes()
            .filter_map(|node| Some((node.watch?, &node.record.folder.path)));
        let is_unique = watcher.assign(watches);
        self.tree.has_new_watches = !is_unique;
        is_unique
    }

    /// Gives false if it was interrupted.
    fn walk(
        &mut self,
        root: &Root,
        mut agenda: Agenda,
        above: Arc<Rules>,
        interrupt: &Interrupt,
    ) -> bool {
        while let Some((_, level)) = agenda.0.pop_first() {
            let level: Vec<_> = level.into_iter().collect();
            let nodes = self.visit_level(root, &level, &above, interrupt);
            for ((_, suspects), node) in level.iter().zip(nodes) {
                if let Some(node) = node {
                    self.add_subfolders(&node, suspects, &mut agenda);
                    self.tree.insert(node);
                }
            }
            if interrupt.should_stop() {
                return false;
            }
        }
        true
    }

    fn visit_level(
        &self,
        root: &Root,
        level: &[(Arc<str>, Suspects)],
        above: &Arc<Rules>,
        interrupt: &Interrupt,
    ) -> impl Iterator<Item = Option<Node>> + use<> {
        let visit = |(path, suspects): &(Arc<str>, Suspects)| {
            let inherited = if *path == self.top {
                above
            } else {
                self.rules_for(path)?
            };
            let visit = Visit {
                root,
                watcher: self.watcher.as_ref(),
                path,
                inherited,
                suspects,
                previous: self.tree.get(path),
                moment: Moment::now(),
            };
            (!interrupt.should_stop()).then(|| visit.run())
        };
        let batches: Vec<_> = level.chunks(BATCH_FOLDERS).collect();
        let visited = parallel_map(&batches, |batch| {
            batch.iter().map(visit).collect::<Vec<_>>()
        });
        visited.into_iter().flatten()
    }

    /// The rules that a folder inherits, or `None` if it is no longer part of the tree.
    fn rules_for(&self, folder: &Arc<str>) -> Option<&Arc<Rules>> {
        let parent = self.tree.get(path::parent(folder))?;
        parent.record.subfolders.binary_search(folder).ok()?;
        parent.rules.as_ref()
    }

    fn add_subfolders(&self, node: &Node, suspects: &Suspects, agenda: &mut Agenda) {
        let before = self
            .tree
            .get(&node.record.folder.path)
            .map(|old| &old.record);
        let has_new_rules = before.is_none_or(|old| old.rules != node.record.rules);
        for subfolder in &node.record.subfolders {
            if suspects.includes(path::name(subfolder)) || self.tree.get(subfolder).is_none() {
                agenda.add(subfolder.clone(), Suspects::All);
            } else if has_new_rules {
                agenda.add(subfolder.clone(), Suspects::none());
            }
        }
    }
}

fn child_path(folder: &str, name: &str) -> Arc<str> {
    match folder {
        "" => name.into(),
        _ => [folder, "/", name].concat().into(),
    }
}
