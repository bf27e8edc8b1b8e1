//! Files by name, glob or loose words.

use context_core::internal::Role;
use context_core::{Evidence, Query, Result, Route, Section};
use context_search::paths::{self, PathMatch, Quality};

use crate::findings::{Findings, Order};
use crate::query_context::QueryContext;

/// For a name or words, the best few files are the answer. A glob asks for all of its files.
const USUAL_FILES: usize = 10;

/// Lists the files that match at least as well as `least`.
pub(super) fn run(cx: &QueryContext<'_>, name: &str, least: Quality) -> Result<Findings> {
    let show_all = Query::find(name).with_all(true);
    let mut findings = Findings::new(Route::Path, name, show_all.clone());
    let mut files = matches(cx, name, least)?;
    match files.iter().map(|file| file.quality).max() {
        None => findings
            .notes
            .push(format!("No file is named like {name}.")),
        Some(Quality::Near) => findings
            .notes
            .push("No name matches; these are near.".to_owned()),
        Some(_) => files.retain(|file| file.quality > Quality::Near),
    }
    if !name.contains(['*', '?', '{']) && !name.ends_with('/') {
        findings.limit(Section::File, USUAL_FILES, show_all);
    }
    for file in files {
        let role = Role::of(&file.path);
        let evidence = Evidence::new(Section::File, file.path).with_reasons(vec![file.reason]);
        findings.push(evidence, file.score, role);
    }
    Ok(findings)
}

/// Lists the files in a folder, its own before those of its subfolders.
pub(super) fn in_folder(cx: &QueryContext<'_>, folder: &str) -> Findings {
    cx.used("path");
    let show_all = Query::ask(format!("{folder}/")).with_all(true);
    let mut findings = Findings::new(Route::Path, folder, show_all);
    findings.order = Order::Given;
    for file in cx.snapshot.files_under(folder) {
        let score = 1.0 / file.path.matches('/').count() as f32;
        findings.push(
            Evidence::new(Section::File, file.path.clone()),
            score,
            Role::Source,
        );
    }
    findings
}

/// The files that match, or none if even the best match is worse than `least`.
pub(super) fn matches(cx: &QueryContext<'_>, name: &str, least: Quality) -> Result<Vec<PathMatch>> {
    cx.used("path");
    // An absolute or dotted path is spelled from the root, as the snapshot spells it.
    let file = cx.resolve_file(name).filter(|_| name.contains('/'));
    let mut files = paths::find(&cx.snapshot, file.as_deref().unwrap_or(name))?;
    if files.iter().all(|file| file.quality < least) {
        files.clear();
    }
    Ok(files)
}
