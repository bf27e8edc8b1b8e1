//! Cuts a file into the pieces that an answer can point to: its definitions, and what lies between.

use std::ops::RangeInclusive;

use context_core::internal::facts::{Definition, DefinitionId, DefinitionKind, FileFacts};
use serde::{Deserialize, Serialize};

/// A longer definition is too much to take in at once, so it is searched in parts.
const MAX_LINES: u32 = 100;
/// The height of a part of a long definition, and of a piece of a file that has no definitions.
const WINDOW_LINES: u32 = 30;
/// The longest definition that is still worth reading whole, to understand one part of it.
const MAX_READ_LINES: u32 = 200;
const MAX_COMMENT_LINES: usize = 40;

/// A piece of a file. Pieces may overlap, as a small class and its methods do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Chunk {
    /// The lines whose words count, a definition's comment among them.
    pub lines: RangeInclusive<u32>,
    /// The lines worth reading.
    pub range: RangeInclusive<u32>,
    /// The definition that it is, or is a part of.
    pub definition: Option<DefinitionId>,
}

impl Chunk {
    /// Forgets a definition that the facts lack, as they may if the file has just changed.
    pub fn checked_against(self, facts: Option<&FileFacts>) -> Self {
        let count = facts.map_or(0, |facts| facts.definitions.len());
        let definition = self.definition.filter(|id| (id.0 as usize) < count);
        Self { definition, ..self }
    }

    /// Whether a reader of one would see some of the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.range.start() <= other.range.end() && other.range.start() <= self.range.end()
    }
}

pub(super) fn chunks(text: &str, facts: Option<&FileFacts>) -> Vec<Chunk> {
    let lines: Vec<&str> = text.lines().collect();
    let mut chunks = Vec::new();
    let mut is_covered = vec![false; lines.len()];
    // Inner definitions first, so that a long one is left only with the lines that are its own.
    let definitions = facts.into_iter().flat_map(FileFacts::each_definition);
    for (id, definition) in definitions.collect::<Vec<_>>().into_iter().rev() {
        let (start, end) = (definition.start_line.max(1), definition.end_line);
        if start > end || end as usize > lines.len() || !is_worth_a_chunk(definition) {
            continue;
        }
        let first = start - comment_above(&lines[..start as usize - 1]);
        let chunk = |lines: RangeInclusive<u32>| Chunk {
            range: match end - start < MAX_READ_LINES {
                true => start..=end,
                false => lines.clone(),
            },
            lines,
            definition: Some(id),
        };
        match end - start < MAX_LINES {
            true => chunks.push(chunk(first..=end)),
            false => chunks.extend(windows(&is_covered, first..=end).into_iter().map(chunk)),
        }
        is_covered[first as usize - 1..end as usize].fill(true);
    }
    let rest = windows(&is_covered, 1..=lines.len() as u32);
    chunks.extend(rest.into_iter().map(|lines| Chunk {
        range: lines.clone(),
        lines,
        definition: None,
    }));
    chunks
}

fn is_worth_a_chunk(definition: &Definition) -> bool {
    match definition.kind {
        DefinitionKind::Namespace => false,
        // A list of one-line constants or fields is read together.
        kind => {
            kind.is_callable() || kind.is_type() || definition.end_line > definition.start_line + 1
        }
    }
}

/// The number of comment lines at the end of `lines`.
pub(super) fn comment_above(lines: &[&str]) -> u32 {
    let is_comment = |line: &&&str| {
        let line = line.trim_start();
        ["//", "/*", "*", "# ", "#["]
            .iter()
            .any(|mark| line.starts_with(mark))
            || line == "#"
    };
    let above = lines.iter().rev().take(MAX_COMMENT_LINES);
    above.take_while(is_comment).count() as u32
}

/// Overlapping windows over each run of lines that no chunk covers.
fn windows(is_covered: &[bool], within: RangeInclusive<u32>) -> Vec<RangeInclusive<u32>> {
    let free: Vec<u32> = within
        .filter(|line| !is_covered[*line as usize - 1])
        .collect();
    let mut windows = Vec::new();
    for run in free.chunk_by(|a, b| a + 1 == *b) {
        let last = run[run.len() - 1];
        for start in (run[0]..=last).step_by(WINDOW_LINES as usize * 2 / 3) {
            windows.push(start..=last.min(start + WINDOW_LINES - 1));
            if start + WINDOW_LINES > last {
                break;
            }
        }
    }
    windows
}
