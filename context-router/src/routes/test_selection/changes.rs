//! From the changes that a caller asks about to files and lines.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use context_core::internal::git::Git;
use context_core::internal::{Role, Symbol, path};
use context_core::{Error, Result};
use context_resolve::Resolver;
use context_search::paths::Quality;
use context_tests::Change;

use crate::names::{Lookup, Subject, split_range};
use crate::query_context::QueryContext;
use crate::routes::find;
use crate::routes::graph::existing;

/// A name that fits more things than this names none of them.
const MAX_MEANINGS: usize = 5;

/// The changes that some targets stand for.
pub(super) fn to(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    targets: &[String],
) -> Result<Vec<Change>> {
    let each = targets.iter().map(|one| named(cx, resolver, one));
    Ok(each.collect::<Result<Vec<_>>>()?.concat())
}

/// The changes in some places, or with none all of them: one a file, sorted by path.
pub(super) fn within(
    cx: &QueryContext<'_>,
    mut changes: Vec<Change>,
    places: &[String],
) -> Result<Vec<Change>> {
    let mut limits = Vec::new();
    for written in places {
        let place = cx.resolve_path(written)?;
        // What was deleted is among the changes and no longer among the files.
        match changes.iter().any(|one| path::is_within(&one.path, &place)) {
            true => limits.push(place),
            false => limits.push(existing(cx, written)?),
        }
    }
    changes.retain(|one| {
        limits.is_empty() || limits.iter().any(|place| path::is_within(&one.path, place))
    });
    Ok(merged(changes))
}

/// A file, a folder, `PATH:A-B` or a symbol.
fn named(cx: &QueryContext<'_>, resolver: &Resolver<'_>, target: &str) -> Result<Vec<Change>> {
    let (origin, snapshot) = (cx.origin(), &cx.snapshot);
    if target.trim().is_empty() {
        return Err(Error::EmptyQuestion);
    }
    let error = match existing(cx, target) {
        Ok(path) => {
            let files = snapshot
                .file(&path)
                .into_iter()
                .chain(snapshot.files_under(&path));
            return Ok(files.map(|file| Change::whole(file.path.clone())).collect());
        }
        Err(error) => error,
    };
    if let (written, Some((start, end))) = split_range(target) {
        let file = existing(cx, written)?;
        let length = cx.text(&file).map_or(0, |text| text.lines().count() as u32);
        let end = end.unwrap_or(start).min(length);
        if start > end {
            return Err(Error::invalid(
                format!("{target} holds no line"),
                format!("give lines from 1 to {length}"),
            ));
        }
        let lines = Some(vec![start..=end]);
        return Ok(vec![Change {
            lines,
            ..Change::whole(file)
        }]);
    }
    let lookup = Lookup::of(cx, resolver, &Subject::new(target));
    if !lookup.best.is_empty() {
        return Ok(lookup
            .best
            .iter()
            .map(|entity| of_symbol(&entity.main))
            .collect());
    }
    // A hook passes deleted files too.
    let deleted = origin.resolve(snapshot, target)?;
    if cx.roots().has_path("HEAD", &deleted) {
        Ok(vec![Change::whole(deleted)])
    } else {
        Err(error)
    }
}

/// The exact targets that a question's subject stands for: a path, a symbol, or a file's name.
pub(super) fn addresses(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    subject: &Subject,
) -> Vec<String> {
    let name = &subject.name;
    if existing(cx, split_range(name).0).is_ok() {
        return vec![name.clone()];
    }
    let mut files = find::matches(cx, name, Quality::Name).unwrap_or_default();
    files.retain(|file| file.quality >= Quality::Name && Role::of(&file.path) <= Role::Data);
    let lookup = Lookup::of(cx, resolver, subject);
    let is_source = |symbol: &Symbol| cx.role(&symbol.path) == Role::Source;
    let is_symbol = files.is_empty()
        || lookup
            .best
            .iter()
            .any(|entity| is_source(&entity.main) && crate::names::is_substantial(&entity.main));
    if is_symbol && (1..=MAX_MEANINGS).contains(&lookup.best.len()) {
        return lookup
            .best
            .iter()
            .map(|entity| lookup.address(subject, entity))
            .collect();
    }
    let best = files.iter().map(|file| file.quality).max();
    files.retain(|file| Some(file.quality) == best);
    files
        .iter()
        .take(MAX_MEANINGS)
        .map(|file| file.path.to_string())
        .collect()
}

fn merged(changes: Vec<Change>) -> Vec<Change> {
    let mut by_file: BTreeMap<_, Change> = BTreeMap::new();
    for change in changes {
        match by_file.entry(change.path.clone()) {
            Entry::Vacant(entry) => drop(entry.insert(change)),
            Entry::Occupied(mut entry) => {
                let both = entry.get_mut().lines.take().zip(change.lines);
                entry.get_mut().lines = both.map(|(first, second)| [first, second].concat());
            }
        }
    }
    by_file.into_values().collect()
}

fn of_symbol(symbol: &Symbol) -> Change {
    let definition = symbol.definition();
    Change {
        lines: Some(vec![definition.start_line..=definition.end_line]),
        ..Change::whole(symbol.path.clone())
    }
}
