//! The frames of a stack trace that are in this repository, with their source.

use std::sync::Arc;

use context_core::internal::{Codebase, FileType, Role, clip, path};
use context_core::{Evidence, Query, Route, Section};

use crate::findings::{Findings, Omitted, Order, with_enclosing};
use crate::plan::Frame;
use crate::query_context::QueryContext;
use crate::routes::concept;

const USUAL_FRAMES: usize = 10;
/// The frames nearest to the failure show what led up to their line.
const NEAREST_FRAMES: usize = 3;
const LINES_ABOVE: usize = 8;
const LINES_BELOW: usize = 2;
const MAX_WIDTH: usize = 200;

/// `None` if no frame is in this repository.
pub(super) fn answer(cx: &QueryContext<'_>, text: &str, frames: &[Frame]) -> Option<Findings> {
    let mut findings = Findings::new(Route::Trace, text, Query::ask(text).with_all(true));
    findings.order = Order::Given;
    let mut places: Vec<(Arc<str>, u32)> = Vec::new();
    for frame in frames {
        let place = file_of(cx, &frame.path).map(|file| (file, frame.line));
        if let Some(place) = place.filter(|place| !places.contains(place)) {
            places.push(place);
        }
    }
    if !cx.options.all && places.len() > USUAL_FRAMES {
        let outer = places.split_off(USUAL_FRAMES);
        let read = Query::read(outer.iter().map(|(file, line)| format!("{file}:{line}")));
        let omitted = Omitted::new(Section::Source, outer.len(), "outer frames", read);
        findings.omissions.push(omitted);
    }
    for (index, (file, line)) in places.iter().enumerate() {
        match source(cx, file, *line, index < NEAREST_FRAMES) {
            Some(evidence) => {
                let evidence = evidence.with_remark(format!("frame {}, at {line}", index + 1));
                findings.push(evidence, 1.0 / (index + 1) as f32, Role::of(file));
            }
            None => findings.notes.push(format!(
                "{file} has no line {line}, so the trace is from another version."
            )),
        }
    }
    if findings.candidates.is_empty() {
        return None;
    }
    // The words around a trace may say more of the cause than its frames do.
    concept::add_passages(cx, &mut findings, text);
    Some(findings)
}

/// The one file whose path agrees with most of a frame's, from the name outwards. The rest of that
/// path is the container's or the build machine's.
fn file_of(cx: &QueryContext<'_>, written: &str) -> Option<Arc<str>> {
    if !FileType::of(written).is_some_and(FileType::is_source) {
        return None;
    }
    let parts = || (written.rsplit('/')).filter(|part| !matches!(*part, "" | "." | ".."));
    let is_library = Role::of(written) == Role::Vendored || written.contains("/site-packages/");
    let name = path::name(written);
    let mut fits: Vec<(usize, &Arc<str>)> = Vec::new();
    for file in cx.snapshot().files().filter(|it| it.path.ends_with(name)) {
        let pairs = parts().zip(file.path.rsplit('/'));
        let shared = pairs.take_while(|(a, b)| a == b).count();
        let is_whole = shared == parts().count() || shared == file.path.split('/').count();
        // A library's `lib/index.js` is not ours, though we have one too.
        let least = if is_library { 3 } else { 2 };
        if shared >= least || shared > 0 && is_whole && !is_library {
            fits.push((shared, &file.path));
        }
    }
    let most = fits.iter().map(|(shared, _)| *shared).max()?;
    fits.retain(|(shared, _)| *shared == most);
    match fits.as_slice() {
        [(_, only)] => Some(Arc::clone(only)),
        _ => None,
    }
}

fn source(cx: &QueryContext<'_>, file: &Arc<str>, line: u32, is_near: bool) -> Option<Evidence> {
    let text = cx.text(file)?;
    let lines: Vec<&str> = text.lines().collect();
    let at = (line as usize)
        .checked_sub(1)
        .filter(|at| *at < lines.len())?;
    let mut evidence = Evidence::new(Section::Source, file.clone()).with_line(line);
    if let Some(facts) = cx.facts(file) {
        evidence = with_enclosing(evidence, &facts);
    }
    let (mut first, mut last) = (at, at);
    if is_near {
        let (start, end) = evidence.range().unwrap_or((1, u32::MAX));
        first = (at
            .saturating_sub(LINES_ABOVE)
            .max((start as usize).saturating_sub(1)))
        .min(at);
        last = ((at + LINES_BELOW).min(lines.len().min(end as usize).saturating_sub(1))).max(at);
    }
    let shown = Vec::from_iter(lines[first..=last].iter().map(|it| clip(it, 0, MAX_WIDTH)));
    let evidence = evidence.with_range(first as u32 + 1, last as u32 + 1);
    Some(evidence.with_text(shown.join("\n")))
}
