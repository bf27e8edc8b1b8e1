//! What differs between two versions of some lines, apart from their formatting.
//!
//! Lines are compared first, which is quick. Where they differ their tokens are compared, and the
//! lines are cut wherever both versions start one at the same token. A piece whose tokens are equal
//! was only reformatted.

use std::hash::Hash;
use std::ops::{Range, RangeInclusive};
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};

use crate::patch::Stretch;
use crate::tokens::{Style, Token, Value};

/// Equal lines with fewer tokens, such as a closing bracket, may have been paired by chance.
const MIN_ANCHOR_TOKENS: usize = 8;
/// A comparison that takes longer is of unrelated texts. It then gives a coarser, but true, result.
const PATIENCE: Duration = Duration::from_secs(1);

/// Lines that took the place of others, as indexes into the two sides of a [`Stretch`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The lines that went.
    pub old: Range<usize>,
    /// The lines that came.
    pub new: Range<usize>,
}

/// Edits that lie close together, as a patch shows them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    /// The first of them.
    pub first: Edit,
    /// The lines, each after a `-`, a `+` or a space.
    pub lines: Vec<String>,
}

impl Excerpt {
    /// Whether its two sides differ only in brackets, separators and quotes. A formatter adds and
    /// removes those too, but without a grammar nothing proves that the meaning stays.
    pub fn is_punctuation(&self) -> bool {
        let side = |mark: char, skipped: &str| {
            let lines = self.lines.iter().filter_map(|line| line.strip_prefix(mark));
            let characters = lines.flat_map(str::chars);
            String::from_iter(characters.filter(|it| !it.is_whitespace() && !skipped.contains(*it)))
        };
        let is_equal_without = |skipped| side('-', skipped) == side('+', skipped);
        is_equal_without("(){},;'\"\\") && !is_equal_without("")
    }
}

impl Stretch {
    /// The edits that are more than formatting, in order. The file's name tells the language.
    pub fn edits(&self, file: &str) -> Vec<Edit> {
        let style = Style::of(file);
        let old = Version::new(style.tokens(&self.old.lines), self.old.lines.len());
        let new = Version::new(style.tokens(&self.new.lines), self.new.lines.len());
        let regions = differing_regions(&old, &new).into_iter();
        let pieces = regions.flat_map(|region| differing_pieces(&old, &new, &region));
        pieces
            .flat_map(|piece| self.differing_lines(&piece))
            .collect()
    }

    /// The edits, with `context` lines of the new version on each side.
    pub fn excerpts(&self, edits: &[Edit], context: usize) -> Vec<Excerpt> {
        let marked = |mark: char, lines: &[String]| {
            Vec::from_iter(lines.iter().map(|line| format!("{mark}{line}")))
        };
        let (old, new) = (&self.old.lines, &self.new.lines);
        let excerpt = |group: &[Edit]| {
            let mut lines = Vec::new();
            let mut next = group[0].new.start.saturating_sub(context);
            for edit in group {
                lines.extend(marked(' ', &new[next..edit.new.start]));
                lines.extend(marked('-', &old[edit.old.clone()]));
                lines.extend(marked('+', &new[edit.new.clone()]));
                next = edit.new.end;
            }
            lines.extend(marked(' ', &new[next..new.len().min(next + context)]));
            let is_blank = |line: &String| line[1..].trim().is_empty();
            while lines.pop_if(|line| is_blank(line)).is_some() {}
            lines.drain(..lines.iter().take_while(|line| is_blank(line)).count());
            Excerpt {
                first: group[0].clone(),
                lines,
            }
        };
        let groups = edits.chunk_by(|above, below| below.new.start <= above.new.end + 2 * context);
        groups.map(excerpt).collect()
    }

    /// Narrows a piece to the lines that differ as they are written, and are not all blank.
    fn differing_lines(&self, piece: &Edit) -> Vec<Edit> {
        let (old, new) = (&self.old.lines, &self.new.lines);
        let operations = compare(&old[piece.old.clone()], &new[piece.new.clone()]);
        let differing = operations.iter().filter(|it| !it.is_equal);
        let placed = differing.map(|it| Edit {
            old: shifted(it.old.clone(), piece.old.start),
            new: shifted(it.new.clone(), piece.new.start),
        });
        let has_text = |lines: &[String]| lines.iter().any(|line| !line.trim().is_empty());
        placed
            .filter(|edit| has_text(&old[edit.old.clone()]) || has_text(&new[edit.new.clone()]))
            .collect()
    }
}

/// The tokens of one side.
struct Version<'a> {
    values: Vec<Value<'a>>,
    /// The index of each line's first token, and lastly the number of tokens.
    starts: Vec<usize>,
}

impl<'a> Version<'a> {
    fn new(tokens: Vec<Token<'a>>, lines: usize) -> Self {
        let start_of = |line| tokens.partition_point(|token| token.line < line);
        Self {
            starts: (0..=lines).map(start_of).collect(),
            values: tokens.iter().map(|token| token.value).collect(),
        }
    }

    fn on(&self, lines: Range<usize>) -> &[Value<'a>] {
        &self.values[self.starts[lines.start]..self.starts[lines.end]]
    }

    fn lines(&self) -> Vec<&[Value<'a>]> {
        (1..self.starts.len())
            .map(|end| self.on(end - 1..end))
            .collect()
    }

    /// The line that starts at a token, counted from the first of some lines.
    fn line_starting_at(&self, lines: &Range<usize>, token: usize) -> Option<usize> {
        let token = self.starts[lines.start] + token;
        let line = self.starts.partition_point(|start| *start <= token) - 1;
        (self.starts[line] == token).then_some(line)
    }
}

/// The runs of lines between those that surely stayed.
fn differing_regions(old: &Version<'_>, new: &Version<'_>) -> Vec<Edit> {
    let mut regions: Vec<Edit> = Vec::new();
    for operation in compare(&old.lines(), &new.lines()) {
        let (went, came) = (operation.old, operation.new);
        match regions.last_mut() {
            _ if operation.is_equal => {}
            Some(last) if old.on(last.old.end..went.start).len() < MIN_ANCHOR_TOKENS => {
                (last.old.end, last.new.end) = (went.end, came.end);
            }
            _ => regions.push(Edit {
                old: went,
                new: came,
            }),
        }
    }
    regions
}

/// The pieces of a region whose tokens differ.
fn differing_pieces(old: &Version<'_>, new: &Version<'_>, region: &Edit) -> Vec<Edit> {
    let mut cuts = vec![(region.old.start, region.new.start)];
    let operations = compare(old.on(region.old.clone()), new.on(region.new.clone()));
    for equal in operations.iter().filter(|it| it.is_equal) {
        let (went, came) = (&equal.old, &equal.new);
        cuts.extend(
            (went.start..=went.end)
                .zip(came.start..)
                .filter_map(|(went, came)| {
                    let went = old.line_starting_at(&region.old, went)?.min(region.old.end);
                    Some((
                        went,
                        new.line_starting_at(&region.new, came)?.min(region.new.end),
                    ))
                }),
        );
    }
    cuts.push((region.old.end, region.new.end));
    let pieces = cuts.windows(2).map(|pair| Edit {
        old: pair[0].0..pair[1].0,
        new: pair[0].1..pair[1].1,
    });
    let mut differing: Vec<Edit> = Vec::new();
    for piece in pieces {
        match differing.last_mut() {
            _ if old.on(piece.old.clone()) == new.on(piece.new.clone()) => {}
            Some(last) if (last.old.end, last.new.end) == (piece.old.start, piece.new.start) => {
                (last.old.end, last.new.end) = (piece.old.end, piece.new.end);
            }
            _ => differing.push(piece),
        }
    }
    differing
}

/// Where ranges of lines of one version of a file are in another. One that is wholly gone is left out.
pub fn corresponding(
    from: &str,
    to: &str,
    wanted: &[RangeInclusive<u32>],
) -> Vec<RangeInclusive<u32>> {
    let operations = compare(&Vec::from_iter(from.lines()), &Vec::from_iter(to.lines()));
    let find = |lines: &RangeInclusive<u32>| {
        let (start, end) = (
            (*lines.start() as usize).saturating_sub(1),
            *lines.end() as usize,
        );
        let parts = operations.iter().filter_map(|operation| {
            let (own, other) = (&operation.old, operation.new.clone());
            let shared = own.start.max(start)..own.end.min(end);
            match operation.is_equal {
                _ if shared.is_empty() || other.is_empty() => None,
                true => Some(shifted(
                    shared.start - own.start..shared.end - own.start,
                    other.start,
                )),
                false => Some(other),
            }
        });
        let all = parts.reduce(|first, last| first.start..last.end)?;
        Some(all.start as u32 + 1..=all.end as u32)
    };
    wanted.iter().filter_map(find).collect()
}

/// The operations from one list to another, each of which starts where the one before it ends.
fn compare<T: Hash + Ord>(old: &[T], new: &[T]) -> Vec<Operation> {
    let deadline = Instant::now().checked_add(PATIENCE);
    let (mut went, mut came) = (0, 0);
    let in_turn = |operation: DiffOp| {
        let (tag, old, new) = operation.as_tag_tuple();
        let (old, new) = (shifted(0..old.len(), went), shifted(0..new.len(), came));
        (went, came) = (old.end, new.end);
        Operation {
            is_equal: tag == DiffTag::Equal,
            old,
            new,
        }
    };
    let operations = capture_diff_slices_deadline(Algorithm::Patience, old, new, deadline);
    operations.into_iter().map(in_turn).collect()
}

/// A run of items that two lists share, or that differ.
struct Operation {
    is_equal: bool,
    old: Range<usize>,
    new: Range<usize>,
}

fn shifted(range: Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}
