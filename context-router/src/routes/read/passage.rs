//! The lines that one target asks for.

use context_core::internal::{Symbol, decode_text};
use context_core::{Error, Evidence, Result, Section};

use crate::query_context::QueryContext;

/// What `PATH:LINE` shows on each side of the line.
const LINES_AROUND: u32 = 10;

/// Lines of one file.
#[derive(Clone)]
pub(super) struct Passage {
    pub(super) source: Evidence,
    /// What can stand in for the lines if they are over the budget.
    pub(super) summary: Summary,
}

#[derive(Clone)]
pub(super) enum Summary {
    None,
    OfFile,
    OfType(Symbol),
}

impl Passage {
    /// The lines of both as one passage, if they share any.
    pub(super) fn joined(&self, other: &Self) -> Option<Self> {
        let (own, others) = (self.source.range()?, other.source.range()?);
        if self.source.path() != other.source.path() || own.1 < others.0 || others.1 < own.0 {
            return None;
        }
        if own.0 <= others.0 && others.1 <= own.1 {
            return Some(self.clone());
        }
        if others.0 <= own.0 && own.1 <= others.1 {
            return Some(other.clone());
        }
        let (upper, lower) = if own < others {
            (self, other)
        } else {
            (other, self)
        };
        let (upper, lower) = (&upper.source, &lower.source);
        let (start, end) = (own.0.min(others.0), own.1.max(others.1));
        let above = upper
            .text()?
            .split('\n')
            .take(own.0.abs_diff(others.0) as usize);
        let lines: Vec<&str> = above.chain([lower.text()?]).collect();
        let source = Evidence::new(Section::Source, upper.path())
            .with_line(start)
            .with_range(start, end)
            .with_remark(lower.remark().unwrap_or_default())
            .with_text(lines.join("\n"));
        Some(Self {
            source,
            summary: Summary::None,
        })
    }
}

pub(super) fn of_file(
    file: &str,
    text: &str,
    range: Option<(u32, Option<u32>)>,
) -> Result<Passage> {
    let lines = u32::try_from(text.lines().count()).unwrap_or(u32::MAX);
    let (start, end) = match range {
        None if lines == 0 => {
            let source = Evidence::new(Section::Source, file).with_remark("empty");
            return Ok(Passage {
                source,
                summary: Summary::None,
            });
        }
        None => {
            return Ok(Passage {
                source: source(file, text, 1, lines),
                summary: Summary::OfFile,
            });
        }
        Some((start, end)) if start == 0 || end.is_some_and(|end| end < start) => {
            let remedy = "give the first line, from 1, and then the last, as in PATH:10-20";
            return Err(Error::invalid(
                format!("the range of {file} is empty"),
                remedy,
            ));
        }
        Some((start, _)) if start > lines => {
            return Err(Error::RangePastEnd {
                path: file.to_owned(),
                start,
                lines,
            });
        }
        Some((start, Some(end))) => (start, end),
        Some((line, None)) => (
            line.saturating_sub(LINES_AROUND).max(1),
            line.saturating_add(LINES_AROUND),
        ),
    };
    let mut source = source(file, text, start, end.min(lines));
    if end > lines {
        source = source.with_remark("end of file");
    }
    Ok(Passage {
        source,
        summary: Summary::None,
    })
}

pub(super) fn of_symbol(cx: &QueryContext<'_>, symbol: &Symbol) -> Option<Passage> {
    let text = match cx.snapshot.contains(&symbol.path) {
        true => cx.text(&symbol.path)?,
        false => decode_text(cx.read_unlisted(&symbol.path).ok()?),
    };
    let definition = symbol.definition();
    let start = start_of_comment(&text, definition.start_line);
    let source = source(&symbol.path, &text, start, definition.end_line)
        .with_line(definition.position.line)
        .with_symbol(symbol.qualified_name());
    let is_callable = definition.kind.is_callable();
    Some(Passage {
        source,
        summary: if is_callable {
            Summary::None
        } else {
            Summary::OfType(symbol.clone())
        },
    })
}

/// The first line of the comment directly above a line, or that line itself.
fn start_of_comment(text: &str, line: u32) -> u32 {
    let above: Vec<&str> = text
        .lines()
        .take((line as usize).saturating_sub(1))
        .collect();
    // The lines of a block need no mark of their own.
    let opens_block = |line: &&str| line.trim_start().starts_with("/*");
    if above.last().is_some_and(|last| last.trim() == "*/")
        && let Some(start) = above.iter().rposition(opens_block)
    {
        return start as u32 + 1;
    }
    let is_comment = |line: &&&str| {
        ["//", "/*", "* ", "*/", "# ", "-- ", "---"]
            .iter()
            .any(|mark| line.trim_start().starts_with(mark))
            || matches!(line.trim(), "*" | "#")
    };
    line - above.iter().rev().take_while(is_comment).count() as u32
}

fn source(file: &str, text: &str, start: u32, end: u32) -> Evidence {
    let wanted = text
        .lines()
        .take(end as usize)
        .skip((start as usize).saturating_sub(1));
    let lines: Vec<&str> = wanted.collect();
    Evidence::new(Section::Source, file)
        .with_line(start)
        .with_range(start, end)
        .with_text(lines.join("\n"))
}
