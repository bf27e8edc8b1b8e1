//! A map of the source folders, from their imports.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use context_core::internal::{Codebase, FileEntry, Role, path};
use context_resolve::Resolver;

use super::map::{Map, Node};
use crate::query_context::QueryContext;
use crate::wording::counted;

/// A folder is split into those inside it while it holds more than this share of the files.
const MAX_SHARE: f32 = 0.25;
/// A folder with less than this share stays part of its parent.
const MIN_SHARE: f32 = 0.008;
const MAX_DEPENDENCIES: usize = 5;
/// Past this much source, an even sample of the files is read.
const MAX_BYTES: u64 = 8 << 20;

/// The map of one folder, which may be the root.
pub(in crate::routes) fn map(cx: &QueryContext<'_>, resolver: &Resolver<'_>, folder: &str) -> Map {
    let key = cx.key(&("folder map", folder));
    cx.cache_get(key).unwrap_or_else(|| {
        let map = build(cx, resolver, folder);
        cx.cache_put(key, &map);
        map
    })
}

/// What a file is for within a folder. In a folder of tests, the tests are the source.
pub(in crate::routes) fn role_within(folder: &str, file: &str) -> Role {
    let role = Role::of(file);
    if role == Role::of(&format!("{folder}/any.rs")) {
        Role::Source
    } else {
        role
    }
}

/// The source files of a folder that a parser reads.
pub(in crate::routes) fn sources<'a>(
    cx: &'a QueryContext<'_>,
    folder: &'a str,
) -> Vec<&'a FileEntry> {
    let is_source = |file: &&FileEntry| {
        context_syntax::supports(&file.path) && role_within(folder, &file.path) == Role::Source
    };
    cx.snapshot.files_under(folder).filter(is_source).collect()
}

/// The files that are worth parsing for a picture of them all, and how many each stands for.
pub(in crate::routes) fn sample<'a>(files: &[&'a FileEntry]) -> (Vec<&'a str>, usize) {
    let bytes: u64 = files.iter().map(|file| file.size).sum();
    let stride = bytes.div_ceil(MAX_BYTES).max(1) as usize;
    (
        files
            .iter()
            .step_by(stride)
            .map(|file| &*file.path)
            .collect(),
        stride,
    )
}

fn build(cx: &QueryContext<'_>, resolver: &Resolver<'_>, folder: &str) -> Map {
    let files = sources(cx, folder);
    let parts = Parts::of(&files);
    let (sample, stride) = sample(&files);
    cx.prefetch(&sample);

    let mut nodes: Vec<Node> = Vec::new();
    let mut counts = vec![BTreeMap::<usize, usize>::new(); parts.0.len()];
    for file in &sample {
        let Some(from) = parts.index_of(file) else {
            continue;
        };
        let imported = resolver.imports(file);
        for to in imported
            .iter()
            .filter_map(|to| parts.index_of(to))
            .filter(|to| *to != from)
        {
            *counts[from].entry(to).or_default() += 1;
        }
    }
    let mut is_cut = false;
    for ((folder, size), counts) in parts.0.iter().zip(counts) {
        let mut dependencies: Vec<usize> = counts.keys().copied().collect();
        dependencies.sort_by_key(|index| Reverse(counts[index]));
        is_cut |= dependencies.len() > MAX_DEPENDENCIES;
        dependencies.truncate(MAX_DEPENDENCIES);
        let name = if folder.is_empty() { "." } else { folder };
        nodes.push(Node {
            name: name.to_owned(),
            path: format!("{name}/"),
            remark: counted(*size, "file", "files"),
            files: *size,
            dependencies,
            ..Node::default()
        });
    }
    let notes = [
        is_cut.then(|| format!("A folder shows the {MAX_DEPENDENCIES} that it imports most; the graph of its path gives all.")),
        (stride > 1).then(|| format!("Imports were read from one file in {stride}.")),
    ];
    let notes = notes.into_iter().flatten().collect();
    Map { nodes, notes }
}

/// The folders of the map, sorted, each with the number of files that belong to no deeper one.
struct Parts<'a>(Vec<(&'a str, usize)>);

impl<'a> Parts<'a> {
    fn of(files: &[&'a FileEntry]) -> Self {
        let mut totals: BTreeMap<&str, usize> = BTreeMap::new();
        for folder in files.iter().flat_map(|file| path::ancestors(&file.path)) {
            *totals.entry(folder).or_default() += 1;
        }
        let share = |folder: &str| totals[folder] as f32 / files.len() as f32;
        let is_part = |folder: &&str| {
            folder.is_empty()
                || (share(folder) >= MIN_SHARE && share(path::parent(folder)) > MAX_SHARE)
        };
        let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
        for part in files
            .iter()
            .filter_map(|file| path::ancestors(&file.path).find(is_part))
        {
            *sizes.entry(part).or_default() += 1;
        }
        Self(sizes.into_iter().collect())
    }

    fn index_of(&self, file: &str) -> Option<usize> {
        path::ancestors(file)
            .find_map(|folder| self.0.binary_search_by_key(&folder, |part| part.0).ok())
    }
}
