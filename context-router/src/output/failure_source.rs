//! The source around the places where a run failed, which its reader would otherwise ask for next.

use std::sync::Arc;

use context_core::internal::{BundleParts, FileType, QueryOptions, Role, clip, path};
use context_core::{Evidence, Query, Section};
use context_output::{Reduced, SourceLine};

use crate::Engine;
use crate::query_context::QueryContext;

/// What led to a failure tells more than what would have followed it.
const LINES_ABOVE: usize = 8;
const LINES_BELOW: usize = 3;
const MAX_WIDTH: usize = 200;
/// An output that quotes the failing line and this many above it needs no more.
const QUOTED_ABOVE: usize = 2;
/// The source of this many causes is shown, and a command is given for the rest.
const MAX_SHOWN: usize = 6;

/// The text to follow a reduced output. It is empty if there is nothing to add.
pub(super) fn of(engine: &Engine, reduced: &Reduced) -> String {
    if reduced.origins().is_empty() {
        return String::new();
    }
    let options = QueryOptions::default();
    // The result stands without its source, so a tree that cannot be listed is no error here.
    let Ok(cx) = engine.begin(&options) else {
        return String::new();
    };
    let output = reduced.text();
    let mut passages: Vec<Evidence> = Vec::new();
    for origin in reduced.origins() {
        let Some((file, text, line)) = origin.iter().find_map(|frame| open(&cx, frame)) else {
            continue;
        };
        let is_shown = passages.iter().any(|it| {
            it.path() == &*file
                && it
                    .range()
                    .is_some_and(|(start, end)| (start..=end).contains(&line))
        });
        let lines: Vec<&str> = text.lines().collect();
        if !is_shown && !is_quoted(&lines[..line as usize], &output) {
            passages.push(passage(file, &lines, line));
        }
    }
    let rest = passages.split_off(passages.len().min(MAX_SHOWN));
    let mut bundle = BundleParts {
        evidence: passages,
        ..BundleParts::default()
    };
    if !rest.is_empty() {
        let command = cx.hint(&Query::read(rest.iter().map(Evidence::target)));
        bundle
            .notes
            .push(format!("+{} more: {command}", rest.len()));
    }
    bundle.to_string()
}

/// The file that a frame names, with its text, if it is the project's own source and has the line.
///
/// Output can name any path, so only the files of the snapshot count: none that is outside the root
/// or ignored.
fn open(cx: &QueryContext<'_>, frame: &SourceLine) -> Option<(Arc<str>, String, u32)> {
    let from_folder = path::join(cx.origin().folder(), &frame.path)
        .filter(|file| !frame.path.starts_with('/') && cx.snapshot.contains(file));
    let file: Arc<str> = match from_folder.or_else(|| cx.resolve_file(&frame.path)) {
        Some(file) => file.into(),
        None => only_file_ending_in(cx, &frame.path)?,
    };
    let is_own_source =
        FileType::of(&file).is_some_and(FileType::is_source) && Role::of(&file) < Role::Generated;
    let text = is_own_source.then(|| cx.text(&file))??;
    let has_line = (1..=text.lines().count()).contains(&(frame.line as usize));
    has_line.then_some((file, text, frame.line))
}

/// Java and Go print a file's name alone, and the tools of a package count from its folder.
fn only_file_ending_in(cx: &QueryContext<'_>, written: &str) -> Option<Arc<str>> {
    let ending = format!("/{}", written.trim_start_matches("./"));
    let mut files = cx.snapshot.files().filter(|it| it.path.ends_with(&ending));
    let first = files.next()?;
    files.next().is_none().then(|| first.path.clone())
}

/// Whether the output has the last of some lines, and those just above it.
fn is_quoted(lines: &[&str], output: &str) -> bool {
    let filled = lines
        .iter()
        .rev()
        .map(|line| line.trim())
        .filter(|line| !line.is_empty());
    filled
        .take(1 + QUOTED_ABOVE)
        .all(|line| output.contains(line))
}

fn passage(file: Arc<str>, lines: &[&str], line: u32) -> Evidence {
    let at = line as usize - 1;
    let is_filled = |index: &usize| !lines[*index].trim().is_empty();
    let first = (at.saturating_sub(LINES_ABOVE)..at)
        .find(is_filled)
        .unwrap_or(at);
    let last = (at..lines.len().min(at + 1 + LINES_BELOW))
        .rfind(is_filled)
        .unwrap_or(at);
    let text = Vec::from_iter(lines[first..=last].iter().map(|it| clip(it, 0, MAX_WIDTH)));
    Evidence::new(Section::Source, file)
        .with_line(line)
        .with_range(first as u32 + 1, last as u32 + 1)
        .with_remark(format!("source; failed at {line}"))
        .with_text(text.join("\n"))
}
