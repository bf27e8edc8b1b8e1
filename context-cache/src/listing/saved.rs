//! Keeping the listing between processes.
//!
//! It is stored as a base and the folders that differ from it, so that a small edit is a small
//! write. Records are checked before use, so any mix of bases and changes that racing processes
//! leave behind is safe.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use context_core::internal::{FileEntry, Key, Store, path};
use serde::{Deserialize, Serialize};

use super::record::{FileState, Record, new_folder};
use super::rules::Markers;
use super::tree::Tree;
use super::{Node, child_path};

/// Raise this when the layout or the meaning of a record changes.
const FORMAT: u32 = 3;
/// The base is rewritten once more than one file in this many lies in a changed folder.
const REBASE_RATIO: usize = 8;

#[derive(Serialize, Deserialize)]
struct SavedFolder<'a> {
    path: &'a str,
    files: Vec<SavedFile<'a>>,
    subfolders: Vec<&'a str>,
    links: Vec<&'a str>,
    stamp: Option<u64>,
    rules: u64,
    markers: Markers,
    gap: Option<Cow<'a, str>>,
}

#[derive(Serialize, Deserialize)]
struct SavedFile<'a> {
    name: &'a str,
    size: u64,
    #[serde(with = "postcard::fixint::le")]
    stamp: u64,
    /// Left out when it is the stamp, as it nearly always is.
    fingerprint: Option<u64>,
    has_settled: bool,
    has_other_names: bool,
}

fn key(root: &Path, is_base: bool) -> Key {
    Key::of(&("listing", FORMAT, root, is_base))
}

pub(super) fn load(store: &dyn Store, root: &Path) -> Tree {
    let mut tree = Tree::default();
    for is_in_base in [true, false] {
        let bytes = store.get(key(root, is_in_base)).unwrap_or_default();
        let mut rest = bytes.as_slice();
        while let Ok((folder, after)) = postcard::take_from_bytes::<SavedFolder<'_>>(rest) {
            let record = Arc::new(restore(folder));
            tree.insert(Node {
                record,
                rules: None,
                watch: None,
                is_in_base,
            });
            rest = after;
        }
    }
    tree.is_unsaved = false;
    tree
}

pub(super) fn save(store: &dyn Store, root: &Path, tree: &mut Tree) {
    let weight = |node: &Node| 1 + node.record.states.len();
    let changed = |tree| Tree::nodes(tree).filter(|node| !node.is_in_base);
    let total: usize = tree.nodes().map(weight).sum();
    if changed(tree).map(weight).sum::<usize>() * REBASE_RATIO > total {
        store.put(key(root, true), &encode(tree.nodes()));
        store.put(key(root, false), &[]);
        tree.mark_all_in_base();
    } else {
        store.put(key(root, false), &encode(changed(tree)));
    }
    tree.is_unsaved = false;
}

fn encode<'a>(nodes: impl Iterator<Item = &'a Node>) -> Vec<u8> {
    let append = |bytes, node: &Node| postcard::to_extend(&describe(&node.record), bytes);
    nodes
        .into_iter()
        .try_fold(Vec::new(), append)
        .unwrap_or_default()
}

fn describe(record: &Record) -> SavedFolder<'_> {
    let files = record.folder.files.iter().zip(&record.states);
    let files = files.map(|(file, state)| SavedFile {
        name: path::name(&file.path),
        size: file.size,
        stamp: state.stamp,
        fingerprint: Some(file.fingerprint).filter(|it| *it != state.stamp),
        has_settled: state.has_settled,
        has_other_names: state.has_other_names,
    });
    SavedFolder {
        path: &record.folder.path,
        files: files.collect(),
        subfolders: record.subfolders.iter().map(|it| path::name(it)).collect(),
        links: record.links.iter().map(|it| path::name(it)).collect(),
        stamp: record.stamp,
        rules: record.rules,
        markers: record.markers,
        gap: record.gap.as_deref().map(Cow::Borrowed),
    }
}

fn restore(saved: SavedFolder<'_>) -> Record {
    let mut buffer = child_path(saved.path, "").to_string();
    let prefix = buffer.len();
    let mut path_of = |name: &str| {
        buffer.truncate(prefix);
        buffer.push_str(name);
        Arc::<str>::from(buffer.as_str())
    };
    let files = saved.files.iter().map(|file| FileEntry {
        path: path_of(file.name),
        size: file.size,
        fingerprint: file.fingerprint.unwrap_or(file.stamp),
    });
    let states = saved.files.iter().map(|file| FileState {
        stamp: file.stamp,
        has_settled: file.has_settled,
        has_other_names: file.has_other_names,
    });
    Record {
        folder: new_folder(saved.path.into(), files.collect()),
        states: states.collect(),
        subfolders: saved.subfolders.into_iter().map(&mut path_of).collect(),
        links: saved.links.into_iter().map(path_of).collect(),
        stamp: saved.stamp,
        rules: saved.rules,
        markers: saved.markers,
        gap: saved.gap.map(Cow::into_owned),
    }
}
