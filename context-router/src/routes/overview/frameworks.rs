//! The dependencies that a project declares, its frameworks first.

use std::collections::HashSet;

use context_core::internal::path;
use context_core::{Evidence, Section};
use context_graph::internal::Ecosystem;

use super::Subject;

const WELL_KNOWN: &str = include_str!("frameworks.txt");
const MAX_NAMED: usize = 8;
/// With fewer well-known ones, the first that the main manifest declares are named too.
const MIN_NAMED: usize = 5;

pub(super) fn rows(subject: &Subject<'_>) -> Vec<Evidence> {
    let own: HashSet<&str> = subject
        .components
        .list
        .iter()
        .filter(|it| !it.is_service())
        .map(|it| &*it.name)
        .collect();
    let (mut rows, mut named) = (Vec::new(), HashSet::new());
    for manifest in subject.manifests() {
        let mut seen = HashSet::new();
        let mut required = Ecosystem::requirements(&subject.reader, manifest);
        required.retain(|name| !own.contains(name.as_str()) && seen.insert(name.clone()));
        let count = required.len();
        let (mut shown, others): (Vec<_>, Vec<_>) =
            required.into_iter().partition(|name| is_well_known(name));
        shown.retain(|name| !named.contains(name));
        if rows.is_empty() && path::parent(manifest).len() <= subject.folder.len() {
            let room = MIN_NAMED.saturating_sub(shown.len());
            // Composer lists PHP and its extensions among the packages.
            let is_package =
                |name: &String| name.contains('/') || path::name(manifest) != "composer.json";
            shown.extend(others.into_iter().filter(is_package).take(room));
        }
        shown.truncate(MAX_NAMED);
        if !shown.is_empty() {
            let more = Some(count - shown.len()).filter(|more| *more > 0);
            let text = shown.join(", ")
                + &more
                    .map(|more| format!(" and {more} more"))
                    .unwrap_or_default();
            rows.push(Evidence::new(Section::Dependency, manifest).with_text(text));
            named.extend(shown);
        }
    }
    rows
}

fn is_well_known(name: &str) -> bool {
    let name = name.to_lowercase();
    let lines = WELL_KNOWN.lines().filter(|line| !line.starts_with('#'));
    lines
        .flat_map(str::split_whitespace)
        .any(|known| match known.strip_suffix('*') {
            Some(start) => name.starts_with(start),
            None => name == known,
        })
}
