//! The outline of Markdown, JSON, TOML and YAML, and the part that a heading or key names.

use context_core::internal::facts::MAX_PARSED_BYTES;
use context_core::internal::{Role, clip, composed, path};
use context_core::{Evidence, Section};
use context_syntax::documents::{self, BadLine, Part};

use crate::findings::Findings;
use crate::query_context::QueryContext;

/// Deeper keys would make the outline as long as the file. They can still be read by name.
const MAX_KEY_DEPTH: usize = 2;
const ENTRY_WIDTH: usize = 100;

/// A document's parts. One that does not parse has none, and makes the answer partial.
fn parts(cx: &QueryContext<'_>, file: &str, text: &str) -> Vec<Part> {
    let shown = path::shown(file);
    if text.len() as u64 > MAX_PARSED_BYTES {
        let limit = MAX_PARSED_BYTES >> 20;
        cx.record_permanent_gap(format!(
            "{shown} is over {limit} MiB and was not parsed; search it."
        ));
        return Vec::new();
    }
    documents::parts(file, text).unwrap_or_else(|BadLine(line)| {
        cx.record_permanent_gap(format!(
            "{shown}:{line} did not parse, so the file has no outline."
        ));
        Vec::new()
    })
}

pub(super) fn add(cx: &QueryContext<'_>, findings: &mut Findings, file: &str) {
    let text = cx.text(file).unwrap_or_default();
    let lines: Vec<&str> = text.lines().collect();
    let is_prose = matches!(path::extension(file), "md" | "mdx" | "markdown");
    let mut previous_line = 0;
    for part in parts(cx, file, &text) {
        // What shares a line with the entry before is seen there.
        if part.start_line == previous_line || !is_prose && part.depth > MAX_KEY_DEPTH {
            continue;
        }
        previous_line = part.start_line;
        let line = lines
            .get((part.start_line as usize).wrapping_sub(1))
            .unwrap_or(&"")
            .trim();
        let entry = if line.contains(&part.name) {
            line
        } else {
            &part.name
        };
        let evidence = Evidence::new(Section::Definition, file)
            .with_line(part.start_line)
            .with_range(part.start_line, part.end_line)
            .with_text(clip(entry, 0, ENTRY_WIDTH))
            .with_depth(if is_prose { 0 } else { part.depth as u8 });
        findings.push(evidence, 1.0 / (part.depth + 1) as f32, Role::Source);
    }
}

/// The outermost parts that a heading or a path of keys names. Case and punctuation do not count, so
/// `getting-started` names "Getting started", and `web.ports` the key `ports` under `web`.
pub(in crate::routes) fn named_parts(
    cx: &QueryContext<'_>,
    file: &str,
    text: &str,
    name: &str,
) -> Vec<Part> {
    let wanted = letters(name);
    let mut trail: Vec<String> = Vec::new();
    let mut found = parts(cx, file, text);
    found.retain(|part| {
        trail.truncate(part.depth);
        trail.push(letters(&part.name));
        part.name == name || !wanted.is_empty() && ends_with_names(&trail, &wanted)
    });
    let least_depth = found.iter().map(|part| part.depth).min();
    found.retain(|part| Some(part.depth) == least_depth);
    if found.iter().any(|part| part.name == name) {
        found.retain(|part| part.name == name);
    }
    found
}

/// Whether the last few names, joined, are the text.
fn ends_with_names(names: &[String], mut text: &str) -> bool {
    for name in names.iter().rev() {
        match text.strip_suffix(name.as_str()) {
            Some("") => return true,
            Some(rest) => text = rest,
            None => return false,
        }
    }
    false
}

fn letters(text: &str) -> String {
    composed(text)
        .to_lowercase()
        .replace(|it: char| !it.is_alphanumeric(), "")
}
