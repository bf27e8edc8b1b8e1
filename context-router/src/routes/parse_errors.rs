//! Tells where code that did not parse may hide a result.

use context_core::internal::facts::MAX_PARSED_BYTES;
use context_core::internal::{Codebase, FileType, SearchOptions, is_binary, path};

use crate::query_context::QueryContext;
use crate::unsearched::note_binary_sources;
use crate::wording::counted;

/// Those of a file's lines that are code which did not parse. Any makes the answer partial.
pub(super) fn lost_lines(cx: &QueryContext<'_>, file: &str, lines: &[u32]) -> Vec<u32> {
    let Some(facts) = cx.facts(file) else {
        return Vec::new();
    };
    let stretch_of = |line: u32| {
        let stretches = &facts.unparsed_lines;
        let next = stretches.get(stretches.partition_point(|(_, last)| *last < line));
        next.filter(|(first, _)| *first <= line)
    };
    let mut lost = lines.to_vec();
    lost.retain(|line| stretch_of(*line).is_some());
    if lost.is_empty() {
        return lost;
    }
    let text = cx.text(file).unwrap_or_default();
    let texts: Vec<&str> = text.lines().map(str::trim_start).collect();
    let is_comment = |text: &&str| {
        ["//", "/*", "* ", "# "]
            .iter()
            .any(|mark| text.starts_with(mark))
    };
    lost.retain(|line| !texts.get(*line as usize - 1).is_some_and(is_comment));
    if let Some((first, last)) = lost.first().and_then(|line| stretch_of(*line)) {
        cx.record_permanent_gap(format!(
            "The name is in {file}:{first}-{last}, which did not parse; read it."
        ));
    }
    lost
}

/// Whether code that no parser has read may define a name. If so, the answer becomes partial.
pub(super) fn may_be_defined_unseen(cx: &QueryContext<'_>, name: &str) -> bool {
    for file in cx.mentions(&[name]).iter().filter(|file| file.may_define) {
        lost_lines(cx, &file.path, &file.lines);
    }
    let is_program = |file: &str| FileType::of(file).is_some_and(FileType::is_program);
    if let Some(file) = cx
        .search_unparsed(&SearchOptions::words([name]), &is_program)
        .first()
    {
        let file = path::shown(&file.path);
        cx.record_permanent_gap(format!(
            "The name is in {file}, whose language has no parser."
        ));
    }
    note_binary_sources(cx, name);
    !cx.gaps().is_empty()
}

/// Makes the answer partial if an outline of a source file may lack something.
pub(super) fn note_lost_outline(cx: &QueryContext<'_>, file: &str) {
    let Some(facts) = cx.facts(file) else {
        let is_small = (cx.snapshot.file(file)).is_some_and(|own| own.size <= MAX_PARSED_BYTES);
        let holds_nul = || cx.text(file).is_some_and(|text| is_binary(&text));
        if cx.language(file).is_some() && is_small && holds_nul() {
            cx.record_permanent_gap(format!(
                "A NUL byte makes {file} binary, so it was not parsed."
            ));
        }
        return;
    };
    // Within one line, the parser loses little.
    let mut stretches = (facts.unparsed_lines.iter()).filter(|(first, last)| first < last);
    if let Some((first, last)) = stretches.next() {
        let more = match stretches.count() {
            0 => String::new(),
            count => format!(" and {}", counted(count, "more stretch", "more stretches")),
        };
        cx.record_permanent_gap(format!(
            "Definitions may be missing: {file}:{first}-{last}{more} did not parse."
        ));
    }
}
