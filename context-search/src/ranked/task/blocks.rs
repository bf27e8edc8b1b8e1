//! Cuts a file into pieces that can be shown alone and do not overlap: its imports, its functions,
//! and blocks by indentation of whatever is left, be it a long function, a template or a table.

use std::ops::{Range, RangeInclusive};

use context_core::internal::facts::{DefinitionId, FileFacts};

use crate::ranked::chunks::comment_above;

/// A longer function is shown in parts.
const MAX_FUNCTION_LINES: usize = 70;
/// A longer block is cut into the blocks inside it.
const MAX_BLOCK_LINES: usize = 24;
/// Short neighbours, such as fields or keys, are read together up to this many lines.
const GROUP_LINES: usize = 8;
/// A piece of fewer lines, such as the opening of a block, says nothing alone.
pub(super) const MIN_LINES: usize = 3;
/// Text that is nested deeper is cut at any line.
const MAX_DEPTH: usize = 24;

/// How the lines start that close a block, in code and in templates.
const CLOSERS: [&str; 10] = [
    "}", ")", "]", ">", "/>", "</", "<% end", "{% end", "{{ end", "{{end",
];

/// What a [`Block`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Imports,
    Function(DefinitionId),
    Other,
}

#[derive(Clone, Debug)]
pub(super) struct Block {
    pub lines: RangeInclusive<u32>,
    pub content: Content,
}

/// Lines by their index, from 0.
type Span = Range<usize>;

/// The blocks of a file, in order. Only blank lines lie between them.
pub(super) fn blocks(text: &str, facts: Option<&FileFacts>) -> Vec<Block> {
    let lines: Vec<&str> = text.lines().collect();
    let imports = facts.iter().flat_map(|facts| &facts.imports);
    let mut cutter = Cutter {
        import_lines: imports
            .map(|import| import.position.line as usize)
            .collect(),
        lines: &lines,
        pieces: Vec::new(),
    };
    cutter.import_lines.sort_unstable();
    let mut next = 0;
    for (id, definition) in facts.into_iter().flat_map(FileFacts::each_definition) {
        let (first, end) = (definition.start_line as usize, definition.end_line as usize);
        let fits = next < first && first <= end && end <= lines.len();
        if fits && definition.kind.is_callable() && end - first < MAX_FUNCTION_LINES {
            let start = first - 1 - comment_above(&lines[next..first - 1]) as usize;
            cutter.cut(next..start, 0);
            cutter.pieces.push((start..end, Content::Function(id)));
            next = end;
        }
    }
    cutter.cut(next..lines.len(), 0);
    let block = |(span, content): (Span, Content)| Block {
        lines: span.start as u32 + 1..=span.end as u32,
        content,
    };
    cutter.pieces.into_iter().map(block).collect()
}

struct Cutter<'a> {
    lines: &'a [&'a str],
    /// From 1, ascending.
    import_lines: Vec<usize>,
    pieces: Vec<(Span, Content)>,
}

impl Cutter<'_> {
    fn cut(&mut self, span: Span, depth: usize) {
        let Some(span) = self.without_blank_edges(span) else {
            return;
        };
        if depth > 0 && span.len() <= MAX_BLOCK_LINES {
            return self.add(span);
        }
        let mut starts = self.starts_of_blocks(&span);
        if starts.is_empty() || depth == MAX_DEPTH {
            starts = span.clone().step_by(MAX_BLOCK_LINES).skip(1).collect();
        }
        let mut start = span.start;
        for end in starts.into_iter().chain([span.end]) {
            self.cut(start..end, depth + 1);
            start = end;
        }
    }

    /// The lines after the first that open something at the outermost level.
    fn starts_of_blocks(&self, span: &Span) -> Vec<usize> {
        let opening = (span.start + 1..span.end).filter(|at| opens(self.lines[*at]));
        let level = opening.clone().map(|at| indent(self.lines[at])).min();
        let is_outermost = |at: &usize| Some(indent(self.lines[*at])) == level;
        let is_free = |at: &usize| !belongs_to_next(self.lines[at - 1]);
        opening.filter(is_outermost).filter(is_free).collect()
    }

    fn without_blank_edges(&self, span: Span) -> Option<Span> {
        let has_text = |at: &usize| !self.lines[*at].trim().is_empty();
        Some(span.clone().find(has_text)?..span.rev().find(has_text)? + 1)
    }

    /// Adds a piece, or joins it to the one before.
    fn add(&mut self, span: Span) {
        let next_import = self
            .import_lines
            .partition_point(|line| *line <= span.start);
        let has_import = self
            .import_lines
            .get(next_import)
            .is_some_and(|it| *it <= span.end);
        let content = if has_import {
            Content::Imports
        } else {
            Content::Other
        };
        if let Some((last, _)) = self
            .pieces
            .last_mut()
            .filter(|(_, other)| *other == content)
        {
            let joined = span.end - last.start;
            let is_fragment = last.len() < MIN_LINES && joined <= MAX_BLOCK_LINES + MIN_LINES;
            if has_import || is_fragment || joined <= GROUP_LINES {
                last.end = span.end;
                return;
            }
        }
        self.pieces.push((span, content));
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Whether a line can start a block, as a blank line or one that closes something cannot.
fn opens(line: &str) -> bool {
    let code = line.trim();
    !matches!(code, "" | "{" | "end") && !CLOSERS.iter().any(|it| code.starts_with(it))
}

/// Whether a line is a comment or an annotation, which stays with what follows it.
fn belongs_to_next(line: &str) -> bool {
    let code = line.trim_start();
    ["//", "/*", "*", "# ", "#[", "@", "<!--"]
        .iter()
        .any(|it| code.starts_with(it))
}
