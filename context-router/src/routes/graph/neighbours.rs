//! What one file, folder, package or service depends on, and what depends on it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use context_core::internal::{Codebase, Role, path};
use context_core::{Evidence, Query, Result, Route, Section};
use context_graph::internal::{Component, Components};
use context_resolve::{Resolver, importers};

use super::map::describe;
use crate::findings::{Findings, Order};
use crate::paths;
use crate::query_context::QueryContext;
use crate::wording::counted;

/// The most source that is parsed in each direction, unless the query lifts the budget.
const MAX_BYTES: u64 = 16 << 20;

/// A written path as one from the root, if it is a file or a folder with files.
pub(in crate::routes) fn existing(cx: &QueryContext<'_>, written: &str) -> Result<String> {
    let snapshot = &cx.snapshot;
    let path = cx.resolve_path(written)?;
    match paths::exists(snapshot, &path) {
        true => Ok(path),
        false => Err(paths::no_such_file(cx, written)),
    }
}

/// The part of the repository that is asked about.
pub(super) struct Part {
    name: String,
    /// Its file or folder.
    path: Option<String>,
    /// The packages and services that it is.
    components: Vec<usize>,
}

impl Part {
    /// A path, or else a component's name. `None` for the whole repository.
    pub fn named(
        cx: &QueryContext<'_>,
        components: &Components,
        target: &str,
    ) -> Result<Option<Self>> {
        let indexes = |wanted: &dyn Fn(&Component) -> bool| -> Vec<usize> {
            (0..components.list.len())
                .filter(|index| wanted(&components.list[*index]))
                .collect()
        };
        let target = target.trim();
        if target.is_empty() {
            return Ok(None);
        }
        let by_name = indexes(&|one| one.name == target);
        let path = match existing(cx, target) {
            Ok(path) if path.is_empty() => return Ok(None),
            Ok(path) => path,
            Err(error) if by_name.is_empty() => return Err(error),
            Err(_) => {
                let folder = by_name
                    .iter()
                    .find_map(|index| components.list[*index].folder.clone());
                return Ok(Some(Self {
                    name: target.to_owned(),
                    path: folder.filter(|folder| !folder.is_empty()),
                    components: by_name,
                }));
            }
        };
        let is_here = |one: &Component| {
            one.folder.as_ref() == Some(&path) || (!one.is_service() && one.manifest == path)
        };
        Ok(Some(Self {
            name: path.clone(),
            components: indexes(&is_here),
            path: Some(path),
        }))
    }
}

pub(super) fn of(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    components: &Components,
    part: &Part,
) -> Findings {
    let show_all = Query::graph(&part.name).with_all(true);
    let mut findings = Findings::new(Route::Graph, &part.name, show_all);
    findings.order = Order::Given;
    let own = part.components.iter().copied();
    let declared: [BTreeSet<usize>; 2] = [
        own.clone()
            .flat_map(|index| components.list[index].dependencies.clone())
            .collect(),
        own.flat_map(|index| components.dependents(index)).collect(),
    ];
    let imported = match &part.path {
        Some(path) => imports(cx, resolver, path, &mut findings),
        None => Default::default(),
    };
    let sections = [
        (Section::Dependency, "It depends on nothing here."),
        (Section::Dependent, "Nothing here declares or imports it."),
    ];
    for (((section, if_none), declared), imported) in
        sections.into_iter().zip(declared).zip(imported)
    {
        let declared = declared
            .iter()
            .map(|index| component_row(section, &components.list[*index]));
        let is_file = part
            .path
            .as_ref()
            .is_some_and(|path| cx.snapshot.contains(path));
        let rows: Vec<Evidence> = declared
            .chain(file_rows(section, imported, is_file))
            .collect();
        findings
            .notes
            .extend(rows.is_empty().then(|| if_none.to_owned()));
        for (rank, row) in (1_u32..).zip(rows) {
            let role = Role::of(row.path());
            findings.push(row, 1.0 / rank as f32, role);
        }
    }
    findings.notes.extend(owners(components, part));
    findings
}

/// The files that import a file, its own kind of code first and the nearest before the rest.
pub(in crate::routes) fn importers_of(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    file: &str,
    max_bytes: u64,
) -> Vec<Arc<str>> {
    let found = importers(cx, resolver, &[file], max_bytes);
    let mut files: Vec<Arc<str>> = found.edges.into_iter().map(|(from, _)| from).collect();
    files.sort_by_cached_key(|other| (Role::of(other), Reverse(path::shared_depth(other, file))));
    files
}

pub(in crate::routes) fn component_row(section: Section, component: &Component) -> Evidence {
    let row = Evidence::new(section, &*component.manifest)
        .with_text(&component.name)
        .with_remark(describe(component));
    component.line.into_iter().fold(row, Evidence::with_line)
}

/// The files outside a file or folder that it imports, and those that import it.
fn imports(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    within: &str,
    findings: &mut Findings,
) -> [BTreeSet<Arc<str>>; 2] {
    let max_bytes = if cx.options.all { u64::MAX } else { MAX_BYTES };
    let snapshot = &cx.snapshot;
    let code = snapshot
        .files_under(within)
        .filter(|file| context_syntax::supports(&file.path));
    let (mut inside, mut bytes, mut unexamined) = (Vec::new(), 0, 0);
    for file in snapshot.file(within).into_iter().chain(code) {
        match bytes < max_bytes {
            true => inside.push(&*file.path),
            false => unexamined += 1,
        }
        bytes += file.size;
    }
    cx.prefetch(&inside);
    let found = importers(cx, resolver, &inside, max_bytes);
    if unexamined + found.unexamined > 0 {
        let files = counted(unexamined + found.unexamined, "file was", "files were");
        findings.gaps.push(format!(
            "{files} not examined: {}",
            cx.hint(&findings.show_all)
        ));
    }
    let mut edges = found.edges;
    for file in &inside {
        edges.extend(
            resolver
                .imports(file)
                .into_iter()
                .map(|to| (Arc::from(*file), to)),
        );
    }
    edges.extend(cx.proven_dependencies());
    let mut sides = [BTreeSet::new(), BTreeSet::new()];
    for (from, to) in edges {
        match (path::is_within(&from, within), path::is_within(&to, within)) {
            (true, false) => sides[0].insert(to),
            (false, true) => sides[1].insert(from),
            _ => false,
        };
    }
    sides
}

/// One row a file or, around a folder, one for each folder.
fn file_rows(section: Section, files: BTreeSet<Arc<str>>, each_file: bool) -> Vec<Evidence> {
    let mut groups: BTreeMap<&str, Vec<&Arc<str>>> = BTreeMap::new();
    for file in &files {
        groups
            .entry(if each_file { file } else { path::parent(file) })
            .or_default()
            .push(file);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_cached_key(|(_, files)| (Role::of(files[0]), Reverse(files.len())));
    let row = |(folder, files): (&str, Vec<&Arc<str>>)| match files.as_slice() {
        [only] => Evidence::new(section, (*only).clone()),
        _ => {
            let folder = if folder.is_empty() { "." } else { folder };
            Evidence::new(section, format!("{folder}/"))
                .with_remark(format!("{} files", files.len()))
        }
    };
    groups.into_iter().map(row).collect()
}

fn owners(components: &Components, part: &Part) -> Option<String> {
    let path = part.path.as_ref().filter(|_| part.components.is_empty())?;
    let owners = components
        .package_of(path)
        .into_iter()
        .chain(components.services_of(path));
    let label = |index: usize| {
        let owner = &components.list[index];
        let kind = if owner.is_service() {
            "service"
        } else {
            "package"
        };
        format!("the {kind} {}", owner.name)
    };
    let labels: Vec<String> = owners.map(label).collect();
    (!labels.is_empty()).then(|| format!("It is part of {}.", labels.join(" and ")))
}
