//! The parts of a project, the largest first, with those that each depends on.

use std::cmp::Reverse;
use std::collections::HashMap;

use context_core::internal::{clip, path};
use context_core::{Evidence, Section};
use context_graph::internal::Component;
use context_resolve::Resolver;

use super::{Subject, purpose, shown};
use crate::routes::graph;
use crate::wording::counted;

/// With no more packages than this, folders say more.
const FEW_PACKAGES: usize = 4;
/// With no more parts than this, each also names its largest files.
const FEW_PARTS: usize = 5;
const MAX_FILES_NAMED: usize = 6;
const MAX_DEPENDENCIES: usize = 4;
const DESCRIPTION_WIDTH: usize = 70;

struct Part {
    folder: String,
    files: usize,
    /// Indexes of parts.
    dependencies: Vec<usize>,
    description: Option<String>,
}

pub(super) fn rows(
    subject: &Subject<'_>,
    resolver: &Resolver<'_>,
    notes: &mut Vec<String>,
) -> Vec<Evidence> {
    let (parts, meaning) = match packages(subject) {
        Some(packages) => (packages, "declares as dependencies"),
        None => (folders(subject, resolver), "imports most"),
    };
    if parts.iter().any(|part| !part.dependencies.is_empty()) {
        notes.push(format!("After -> stand the parts that a part {meaning}."));
    }
    let mut by_size = Vec::from_iter(parts.iter().filter(|part| part.files > 0));
    by_size.sort_by_key(|part| Reverse(part.files));
    let row = |part: &&Part| {
        let is_inner = |other: &&Part| {
            other.folder != part.folder && path::is_within(&other.folder, &part.folder)
        };
        let mut remark = match by_size.iter().any(is_inner) {
            true => counted(part.files, "other file", "other files"),
            false => counted(part.files, "file", "files"),
        };
        if let Some(description) = &part.description {
            remark += &format!(": {}", clip(description, 0, DESCRIPTION_WIDTH));
        } else if by_size.len() <= FEW_PARTS {
            remark += &largest_files(subject, part);
        }
        let row = Evidence::new(Section::File, shown(&part.folder)).with_remark(remark);
        let mut names = Vec::from_iter(
            part.dependencies
                .iter()
                .filter(|index| parts[**index].files > 0)
                .map(|index| short_name(&parts, *index)),
        );
        if names.len() > MAX_DEPENDENCIES {
            names.splice(MAX_DEPENDENCIES.., ["…"]);
        }
        match names.is_empty() {
            true => row,
            false => row.with_text(format!("-> {}", names.join(", "))),
        }
    };
    by_size.iter().map(row).collect()
}

/// The packages, if there are enough of them and none holds most of the code.
fn packages(subject: &Subject<'_>) -> Option<Vec<Part>> {
    let (all, sources) = (&subject.components.list, subject.sources());
    let own = subject.packages();
    if own.len() <= FEW_PACKAGES {
        return None;
    }
    let mut sizes: HashMap<&str, usize> = own
        .iter()
        .filter_map(|it| Some((it.folder.as_deref()?, 0)))
        .collect();
    for file in &sources {
        let holder = path::ancestors(&file.path).find(|folder| sizes.contains_key(folder));
        *sizes.entry(holder.unwrap_or(subject.folder)).or_default() += 1;
    }
    if sizes
        .get(subject.folder)
        .is_some_and(|size| size * 2 > sources.len())
    {
        return None;
    }
    let part = |one: &Component| {
        let folder = one.folder.clone().unwrap_or_default();
        // Of several manifests in one folder, the first stands for it.
        let files = own
            .contains(&one)
            .then(|| sizes.remove(folder.as_str()))
            .flatten();
        let description = files.and_then(|_| purpose::description(subject, &one.manifest));
        Part {
            description: description
                .filter(|_| folder != subject.folder)
                .and_then(|row| row.text().map(str::to_owned)),
            folder,
            files: files.unwrap_or(0),
            dependencies: one.dependencies.clone(),
        }
    };
    Some(all.iter().map(part).collect())
}

fn folders(subject: &Subject<'_>, resolver: &Resolver<'_>) -> Vec<Part> {
    let nodes = graph::folder_map(subject.cx, resolver, subject.folder)
        .nodes
        .into_iter();
    let part = |node: graph::Node| Part {
        folder: path::join("", &node.path).unwrap_or_default(),
        files: node.files,
        dependencies: node.dependencies,
        description: None,
    };
    nodes.map(part).collect()
}

/// A part's last name, unless another part has that too.
fn short_name(parts: &[Part], index: usize) -> &str {
    let folder = &parts[index].folder;
    let is_namesake =
        |other: &Part| other.folder != *folder && path::name(&other.folder) == path::name(folder);
    match folder.as_str() {
        "" => "./",
        _ if parts.iter().any(is_namesake) => folder,
        _ => path::name(folder),
    }
}

fn largest_files(subject: &Subject<'_>, part: &Part) -> String {
    let mut files = subject.sources();
    files.retain(|file| path::parent(&file.path) == part.folder);
    files.sort_by_key(|file| Reverse(file.size));
    let names = Vec::from_iter(
        files
            .iter()
            .take(MAX_FILES_NAMED)
            .map(|file| path::name(&file.path)),
    );
    match names.len() {
        0 => String::new(),
        count if count == part.files => format!(": {}", names.join(", ")),
        _ => format!(", such as {}", names.join(", ")),
    }
}
