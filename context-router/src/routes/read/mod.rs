//! The text of files, ranges, symbols, parts of documents and routes.

mod documents;
mod handlers;
mod passage;
mod share;

use context_core::internal::{Role, Symbol, SymbolName, decode_text, is_binary, path};
use context_core::{Error, Evidence, Query, Result, Route};
use context_resolve::Resolver;

use super::installed::{Installed, are_copies, labelled};
use super::{several, symbol};
use crate::findings::{Findings, Order};
use crate::names::{Lookup, Subject, split_range};
use crate::paths;
use crate::query_context::QueryContext;
use passage::{Passage, of_file, of_symbol};

/// Enough for a few ordinary files, since what is left out takes another call.
pub(super) const USUAL_BUDGET: usize = 7_000;

pub(super) fn run(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    targets: &[String],
) -> Result<Findings> {
    cx.used("text");
    let mut findings = Findings::new(Route::Path, "", Query::read(targets).with_all(true));
    findings.order = Order::Given;
    let (mut passages, mut errors) = (Vec::new(), Vec::new());
    for target in targets {
        let found = passages_of(cx, resolver, &mut findings, target)
            .or_else(|error| handlers::of_route(cx, resolver, target).unwrap_or(Err(error)));
        match found {
            Ok(found) => passages.extend(found),
            Err(error) => errors.push(error),
        }
    }
    // One bad target among several must not cost the caller the good ones.
    if errors.len() == targets.len() {
        return Err(errors.swap_remove(0));
    }
    findings
        .gaps
        .extend(errors.iter().map(|error| format!("Skipped: {error}")));
    share::add(cx, &mut findings, passages);
    Ok(findings)
}

/// Adds the text of a symbol's definition.
pub(super) fn add_source(cx: &QueryContext<'_>, findings: &mut Findings, symbol: &Symbol) {
    if let Some(source) = source_of(cx, symbol) {
        findings.push(source, 1.0, Role::Source);
    }
}

/// The text of a symbol's definition, with the comment above it.
pub(super) fn source_of(cx: &QueryContext<'_>, symbol: &Symbol) -> Option<Evidence> {
    of_symbol(cx, symbol).map(|passage| passage.source)
}

fn passages_of(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    findings: &mut Findings,
    target: &str,
) -> Result<Vec<Passage>> {
    let (written, range) = match cx.resolve_file(target) {
        Some(_) => (target, None),
        None => split_range(target),
    };
    if range.is_none()
        && cx.resolve_file(target).is_none()
        && let Some(passages) = documents::of_part(cx, target)
    {
        return passages;
    }
    let file = cx.resolve_path(written)?;
    let not_a_file = match text_of(cx, &file) {
        Ok(text) => return Ok(vec![of_file(&file, &text, range)?]),
        Err(Error::NoSuchFile { .. }) => paths::no_such_file(cx, written),
        // A folder may share its name with a symbol.
        Err(error) if !cx.snapshot.contains(&file) => error,
        Err(error) => return Err(error),
    };
    let subject = Subject::new(target);
    let lookup = Lookup::of(cx, resolver, &subject);
    let installed = Installed::of(cx, resolver, target, &lookup, true);
    let mut passages = installed_passages(cx, &installed);
    if passages.is_empty() && (installed.has_any() || !installed.notes.is_empty()) {
        installed.add_to(cx, findings, true);
        if lookup.best.is_empty() {
            findings.route = Route::Symbol;
            return Ok(passages);
        }
    }
    let is_name = SymbolName::parse(target).is_some_and(|name| !name.looks_like_file());
    match lookup.best.as_slice() {
        _ if !passages.is_empty() && are_copies(cx, &lookup) => {}
        [] if !is_name
            || !matches!(not_a_file, Error::NoSuchFile { .. })
            || is_file_name(target) =>
        {
            return Err(not_a_file);
        }
        [] => findings
            .notes
            .push(symbol::no_definition(cx, resolver, &subject)),
        few if few.len() <= several::MAX_ANSWERED => {
            let bodies = few.iter().flat_map(|entity| {
                let is_body =
                    |part: &&Symbol| **part == entity.main || !part.definition().is_declaration;
                entity.parts.iter().filter(is_body)
            });
            passages.extend(bodies.filter_map(|part| of_symbol(cx, part)));
        }
        _ => {
            let mut candidates = symbol::definitions(cx, &subject, &lookup).candidates;
            candidates.sort_by_key(|candidate| candidate.role);
            let example = candidates
                .first()
                .map(|first| first.evidence.target())
                .unwrap_or_default();
            let example = cx.hint(&Query::read([example]));
            findings.notes.push(format!(
                "{target} has several definitions. Pick one, as in: {example}"
            ));
            findings.candidates.append(&mut candidates);
        }
    }
    findings.route = Route::Symbol;
    Ok(passages)
}

/// The definitions that dependencies have, without those in minified scripts.
fn installed_passages(cx: &QueryContext<'_>, installed: &Installed) -> Vec<Passage> {
    const MAX_LINE_BYTES: usize = 2_000;
    let mut passages = Vec::new();
    for found in installed.found.iter().filter(|found| found.lacks.is_none()) {
        for mut passage in found
            .symbols
            .iter()
            .filter_map(|symbol| of_symbol(cx, symbol))
        {
            if passage
                .source
                .text()
                .is_some_and(|text| text.lines().all(|line| line.len() <= MAX_LINE_BYTES))
            {
                passage.source = labelled(passage.source, found);
                passages.push(passage);
            }
        }
    }
    passages
}

/// `notes.txt` is a fine name for a member of `notes`, but far more often it is a file's.
fn is_file_name(target: &str) -> bool {
    !path::extension(target).is_empty() && Role::of(target) != Role::Source
}

fn text_of(cx: &QueryContext<'_>, file: &str) -> Result<String> {
    let snapshot = &cx.snapshot;
    let bytes = if snapshot.contains(file) {
        snapshot.read(file).map_err(|source| match source.kind() {
            std::io::ErrorKind::FileTooLarge => Error::invalid(
                format!("{file} is too large to read"),
                "search it, with -C for context",
            ),
            _ => Error::Io {
                path: file.to_owned(),
                source,
            },
        })?
    } else if paths::exists(snapshot, file) {
        let files = cx.hint(&Query::find(format!("{file}/**").trim_start_matches('/')));
        return Err(Error::invalid(
            format!("{file}/ is a folder"),
            format!("list it with {files}"),
        ));
    } else {
        cx.read_unlisted(file)?
    };
    let text = decode_text(bytes);
    if is_binary(&text) {
        return Err(Error::invalid(
            format!("{file} is a binary file"),
            "only text can be read",
        ));
    }
    Ok(text)
}
