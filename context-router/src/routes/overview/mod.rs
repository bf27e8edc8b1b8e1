//! What a repository or a folder is: its purpose, parts, entry points, central symbols and commands.
//!
//! Every row quotes or counts something, and stands at the place that bears it out.

mod central;
mod commands;
mod entries;
mod frameworks;
mod parts;
mod purpose;

use context_core::internal::{FileEntry, Role, path};
use context_core::{Evidence, Query, Result, Route, Section};
use context_graph::internal::formats::{Reader, line_at};
use context_graph::internal::{Component, Components, nearest_manifest};
use context_resolve::Resolver;

use super::graph;
use crate::findings::{Findings, Order};
use crate::query_context::QueryContext;

/// How many rows of each section are shown before the rest are counted.
const USUAL_ROWS: [(Section, usize); 6] = [
    (Section::Summary, 4),
    (Section::Dependency, 3),
    (Section::File, 12),
    (Section::Entry, 6),
    (Section::Definition, 7),
    (Section::Command, 9),
];

pub(super) fn run(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    target: &str,
) -> Result<Findings> {
    let components = graph::components(cx);
    let folder = folder_of(cx, &components, target)?;
    let subject = Subject {
        cx,
        folder: folder.as_deref().unwrap_or_default(),
        components: &components,
        reader: Reader::new(&cx.snapshot, "what it declares is missing"),
    };
    let show_all = Query::overview(subject.folder).with_all(true);
    let mut findings = Findings::new(Route::Overview, subject.folder, show_all.clone());
    findings.order = Order::Given;
    if folder.is_none() {
        findings
            .notes
            .push("No folder has that name, so this is the whole repository.".to_owned());
    }
    let sections = [
        purpose::rows(&subject),
        frameworks::rows(&subject),
        parts::rows(&subject, resolver, &mut findings.notes),
        entries::rows(&subject, resolver),
        central::rows(&subject, resolver),
        commands::rows(&subject),
    ];
    for (rows, (section, usual)) in sections.into_iter().zip(USUAL_ROWS) {
        findings.limit(section, usual, show_all.clone());
        // Under a tight budget every section loses the same share of its last rows.
        for (rank, row) in (1..).zip(rows) {
            let score = if rank == 1 {
                100.0
            } else {
                usual as f32 / rank as f32
            };
            findings.push(row, score, Role::Source);
        }
    }
    if findings.candidates.is_empty() {
        findings
            .notes
            .push("There is no source code, manifest or README.".to_owned());
    }
    findings.gaps.extend(subject.reader.notes());
    Ok(findings)
}

/// The folder of a path or of a package's name. `None` for words, which a model may well give.
fn folder_of(
    cx: &QueryContext<'_>,
    components: &Components,
    target: &str,
) -> Result<Option<String>> {
    if target.is_empty() {
        return Ok(Some(String::new()));
    }
    let named = components.list.iter().find(|one| one.name == target);
    match (
        graph::existing(cx, target),
        named.and_then(|one| one.folder.clone()),
    ) {
        (Ok(file), _) if cx.snapshot.contains(&file) => Ok(Some(path::parent(&file).to_owned())),
        (Ok(folder), _) | (_, Some(folder)) => Ok(Some(folder)),
        (Err(_), None) if target.contains(' ') || !target.contains('/') => Ok(None),
        (Err(error), None) => Err(error),
    }
}

/// What an overview is of.
struct Subject<'a> {
    cx: &'a QueryContext<'a>,
    folder: &'a str,
    components: &'a Components,
    reader: Reader<'a>,
}

impl<'a> Subject<'a> {
    /// Whether a file is the folder's own work, and no test, example or copy.
    fn is_main(&self, file: &str) -> bool {
        self.role(file) <= Role::Data
    }

    fn role(&self, file: &str) -> Role {
        graph::role_within(self.folder, file)
    }

    /// The source files that a parser reads.
    fn sources(&self) -> Vec<&'a FileEntry> {
        graph::sources(self.cx, self.folder)
    }

    /// The packages within the folder, the shallowest first.
    fn packages(&self) -> Vec<&'a Component> {
        let is_within = |one: &&Component| {
            !one.is_service()
                && path::is_within(&one.manifest, self.folder)
                && self.is_main(&one.manifest)
        };
        let mut packages = Vec::from_iter(self.components.list.iter().filter(is_within));
        packages.sort_by_key(|one| one.manifest.matches('/').count());
        packages
    }

    /// The manifests of those packages or, if there are none, that of the package around the folder.
    fn manifests(&self) -> Vec<&'a str> {
        let mut manifests = Vec::from_iter(self.packages().into_iter().map(|one| &*one.manifest));
        if manifests.is_empty() {
            manifests.extend(nearest_manifest(
                &self.cx.snapshot,
                &format!("{}/-", self.folder),
            ));
        }
        manifests
    }

    /// A row at the line of a file that sets the last of some keys, each within the one before.
    fn row_at_key(&self, section: Section, file: &str, keys: &[&str]) -> Evidence {
        let text = self.reader.text(file).unwrap_or_default();
        let find = |from: usize, key: &&str| {
            let stands_alone = |(at, _): &(usize, &str)| {
                let (before, after) = (&text[..from + at], &text[from + at + key.len()..]);
                before.ends_with(['"', '\n', '[', '.'])
                    && after
                        .trim_start_matches(['"', ' '])
                        .starts_with([':', '=', ']', '.'])
            };
            text[from..]
                .match_indices(key)
                .find(stands_alone)
                .map(|(at, _)| from + at)
        };
        let row = Evidence::new(section, file);
        match keys.iter().try_fold(0, find) {
            Some(offset) => row.with_line(line_at(&text, offset) as u32),
            None => row,
        }
    }
}

/// A folder as a row names it.
fn shown(folder: &str) -> String {
    format!("{}/", if folder.is_empty() { "." } else { folder })
}
