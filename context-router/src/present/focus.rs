//! The files being worked on, and how near each candidate is to them.

use std::collections::BTreeSet;
use std::sync::Arc;

use context_core::Result;
use context_core::internal::Codebase;
use context_graph::{Graph, Prior};
use context_links::Links;
use context_resolve::Resolver;

use crate::query_context::QueryContext;

/// With more uncommitted files than this, as before a first commit, they say nothing of the task.
const MAX_CHANGED_FILES: usize = 200;

/// The source that is parsed for its imports: in the focus, among the candidates, and between them.
const FOCUS_BYTES: u64 = 256 << 10;
const CANDIDATE_BYTES: u64 = 512 << 10;
const BETWEEN_BYTES: u64 = 128 << 10;

/// Runtime links cost more than imports, so they are followed from no more files than this.
const MAX_LINKED_FILES: usize = 6;

/// The query's focus, or else the opened folder and the uncommitted changes.
pub(super) fn paths(cx: &QueryContext<'_>) -> Result<Vec<String>> {
    if let Some(written) = &cx.options.focus {
        return written.iter().map(|path| cx.resolve_path(path)).collect();
    }
    let mut paths = cx.roots().uncommitted(&cx.snapshot);
    if paths.len() > MAX_CHANGED_FILES {
        paths.clear();
    }
    paths.extend(Some(cx.origin().folder().to_owned()).filter(|folder| !folder.is_empty()));
    Ok(paths)
}

/// Says that a path of the query's focus is not there. It may be about to be, so this is no error.
pub(super) fn missing_note(cx: &QueryContext<'_>) -> Option<String> {
    let (origin, snapshot) = (cx.origin(), &cx.snapshot);
    let is_missing = |written: &&String| {
        let resolved = origin.resolve(snapshot, written);
        resolved.is_ok_and(|path| !crate::paths::exists(snapshot, &path))
    };
    let missing = cx.options.focus.iter().flatten().find(is_missing)?;
    Some(format!("The focus {missing} is no file or folder."))
}

/// The prior of a focus, over the imports around it and around the candidates, best first.
pub(super) fn prior(cx: &QueryContext<'_>, focus: &[String], candidates: &[&str]) -> Prior {
    let snapshot = &cx.snapshot;
    let in_focus = focus.iter().flat_map(|path| {
        snapshot
            .file(path)
            .into_iter()
            .chain(snapshot.files_under(path))
    });
    let in_focus = affordable(cx, in_focus.map(|file| &*file.path), FOCUS_BYTES);
    let candidates = affordable(cx, candidates.iter().copied(), CANDIDATE_BYTES);
    let key = cx.key(&("imports", &in_focus, &candidates));
    let edges = cx.cache_get(key).unwrap_or_else(|| {
        let edges = imports_around(cx, &in_focus, &candidates);
        cx.cache_put(key, &edges);
        edges
    });
    let mut graph = Graph::new();
    crate::routes::components(cx).add_to(&mut graph);
    let proven = cx.proven_dependencies();
    for (from, to) in edges
        .iter()
        .chain(&proven)
        .chain(&links_from(cx, &in_focus))
    {
        graph.add_dependency(from, to);
    }
    graph.prior(focus.iter().map(String::as_str))
}

type Edges = BTreeSet<(Arc<str>, Arc<str>)>;

/// An edge from each file of a small focus to the files that handle what it sends.
fn links_from(cx: &QueryContext<'_>, in_focus: &[&str]) -> Edges {
    if in_focus.is_empty() || in_focus.len() > MAX_LINKED_FILES {
        return Edges::new();
    }
    let key = cx.key(&("links", in_focus));
    cx.cache_get(key).unwrap_or_else(|| {
        let resolver = Resolver::new(cx);
        let links = Links::new(&resolver);
        let mut edges = Edges::new();
        for file in in_focus {
            let reached = links.files_reached_from(file).into_iter();
            edges.extend(reached.map(|to| (Arc::from(*file), to)));
        }
        cx.cache_put(key, &edges);
        edges
    })
}

fn imports_around(cx: &QueryContext<'_>, in_focus: &[&str], candidates: &[&str]) -> Edges {
    let resolver = Resolver::new(cx);
    let imports_of = |files: &[&str]| -> Edges {
        let files = Vec::from_iter(files.iter().copied().map(Arc::from));
        let mut edges = Edges::new();
        for (from, imported) in resolver.imports_of_each(&files) {
            edges.extend(imported.into_iter().map(|to| (from.clone(), to)));
        }
        edges
    };
    let mut edges = imports_of(in_focus);
    let between = affordable(cx, edges.iter().map(|(_, to)| &**to), BETWEEN_BYTES);
    let further = imports_of(&[&between, candidates].concat());
    edges.extend(further);
    edges
}

/// The first source files that together stay within `bytes`.
fn affordable<'a>(
    cx: &QueryContext<'_>,
    files: impl Iterator<Item = &'a str>,
    bytes: u64,
) -> Vec<&'a str> {
    let mut sources: Vec<_> = files
        .filter(|path| context_syntax::supports(path))
        .collect();
    sources.truncate(cx.count_within_bytes(&sources, bytes, 0));
    sources
}
