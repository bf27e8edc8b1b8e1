//! How an answer reaches a model as a tool's reply. It is shaped before the session records it,
//! so that the session counts, and later points to, only what the model really received.

use context_core::internal::{BundleParts, Layout};
use context_core::{Evidence, Query, Section};

use crate::Engine;
use crate::findings::Omitted;

/// `--all` has no budget, and some agents put whatever a tool returns into the context.
const MAX_BYTES: usize = 40_000;
/// Left for the hint, and for the pointers and the note that a session may add.
const SPARE_BYTES: usize = 2_000;
/// Left for the line that counts what was cut. Gemini CLI cuts again at 40,000 characters.
const CUT_NOTE_BYTES: usize = 100;
/// A hint names this many of the passages that were cut.
const MAX_HINTED: usize = 6;

/// The form of a tool's reply.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Delivery {
    pub(crate) numbers_lines: bool,
}

impl Delivery {
    /// Lays an answer out, and ends its source where the reply is full, with a hint for the rest.
    pub(crate) fn shape(self, engine: &Engine, parts: &mut BundleParts) {
        if self.numbers_lines && parts.layout == Layout::Listing {
            parts.layout = Layout::Sections;
        }
        let lines: usize = parts.evidence.iter().map(source_lines).sum();
        if lines == 0 || parts.to_string().len() <= MAX_BYTES {
            return;
        }
        // Each line takes at least a byte.
        let counts = Vec::from_iter(1..=lines.min(MAX_BYTES));
        let fits =
            |count: &usize| cut(engine, parts, *count).to_string().len() <= MAX_BYTES - SPARE_BYTES;
        if let count @ 1.. = counts.partition_point(fits) {
            *parts = cut(engine, parts, count);
        }
    }
}

fn source_lines(item: &Evidence) -> usize {
    let text = item.text().filter(|_| item.section() == Section::Source);
    text.map_or(0, |text| text.split('\n').count())
}

/// The answer with only its first so many lines of source.
fn cut(engine: &Engine, parts: &BundleParts, mut room: usize) -> BundleParts {
    let mut parts = parts.clone();
    let (mut kept, mut rest, mut left_out) = (Vec::new(), Vec::new(), 0);
    for item in std::mem::take(&mut parts.evidence) {
        let lines = source_lines(&item);
        let shown = lines.min(room);
        room -= shown;
        let (Some((first, last)), true) = (item.range(), shown < lines) else {
            kept.push(item);
            continue;
        };
        let next = first + shown as u32;
        left_out += lines - shown;
        rest.push(item.clone().with_range(next, last).target());
        if shown > 0 {
            let text = item.text().unwrap_or_default().split('\n').take(shown);
            let text = Vec::from_iter(text).join("\n");
            kept.push(
                item.with_line(first)
                    .with_range(first, next - 1)
                    .with_text(text),
            );
        }
    }
    parts.evidence = kept;
    if left_out > 0 {
        let query = Query::read(rest.into_iter().take(MAX_HINTED));
        let omitted = Omitted::new(Section::Source, left_out, "more lines", query);
        parts.omissions.push(engine.roots.hints.omission(omitted));
    }
    parts
}

/// Cuts any text that is still too long for a reply, such as that of an exhaustive search.
pub(crate) fn bounded(mut text: String) -> String {
    if text.len() > MAX_BYTES {
        let limit = text.floor_char_boundary(MAX_BYTES - CUT_NOTE_BYTES);
        let end = text[..limit].rfind('\n').unwrap_or(limit);
        let lines = text[end..].trim().lines().count();
        text.truncate(end);
        text += &format!("\n+{lines} more lines: ask for one folder, file or range\n");
    }
    text
}
