//! The commits that changed some lines. Git follows them through edits and renames, and takes a move
//! for their beginning, so a move is recognised here and the search begun again from where they were.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::io;
use std::ops::RangeInclusive;

use context_core::internal::decode_text;
use context_core::internal::git::Git;

use crate::log;
use crate::patch::{FilePatch, Revision, Side, Stretch};

/// Each search for a move reads a commit's whole patch.
const MAX_SEARCHES: usize = 12;
/// A shorter line, such as `} else {`, stands in too many places to tell where it came from.
const MIN_TELLING_BYTES: usize = 8;

/// The commits that changed some lines of `HEAD`, newest first and at most `limit`. Each has one
/// file, with the lines as they were before and after it.
pub fn of_lines(
    git: &dyn Git,
    file: &str,
    lines: RangeInclusive<u32>,
    limit: usize,
) -> io::Result<Vec<Revision>> {
    let mut pending = follow(git, "HEAD", file, lines, limit)?.into_iter();
    let (mut found, mut searches) = (Vec::new(), 0);
    while let Some(mut revision) = pending.next() {
        if let Some(parent) = revision.parents.first()
            && let [patch] = revision.files.as_mut_slice()
            && let [stretch] = patch.stretches.as_mut_slice()
            && let Some(arrived) = Arrived::in_stretch(stretch).filter(|_| searches < MAX_SEARCHES)
        {
            searches += 1;
            let others = log::diff(
                git,
                &["--no-renames", "--unified=0", parent, &revision.id, "--"],
            )?;
            if let Some((file, lines)) = arrived.origin(&others) {
                let old = side(&decode_text(git.content(parent, file)?), lines);
                let lines = old.start..=old.number(old.lines.len().saturating_sub(1));
                pending = follow(git, parent, file, lines, limit - found.len())?.into_iter();
                (patch.old_path, stretch.old) = (Some(file.to_owned()), old);
                patch.is_move = true;
            }
        }
        found.push(revision);
        if found.len() >= limit {
            break;
        }
    }
    Ok(found)
}

fn follow(
    git: &dyn Git,
    commit: &str,
    file: &str,
    lines: RangeInclusive<u32>,
    limit: usize,
) -> io::Result<Vec<Revision>> {
    let range = format!("-L{},{}:{file}", lines.start(), lines.end());
    log::run(
        git,
        limit,
        &["--no-merges", "--find-renames", &range, commit],
    )
}

fn side(text: &str, lines: RangeInclusive<u32>) -> Side {
    let wanted = text
        .lines()
        .take(*lines.end() as usize)
        .skip(*lines.start() as usize - 1);
    Side {
        start: *lines.start(),
        lines: wanted.map(str::to_owned).collect(),
    }
}

/// The telling lines that a commit brought into a stretch, when they are most of it.
struct Arrived {
    /// The index of each in the stretch.
    indexes: HashMap<String, u32>,
    length: u32,
}

/// A removed line that equals one that arrived: its number, and the index of that one.
type Match = (u32, u32);

impl Arrived {
    fn in_stretch(stretch: &Stretch) -> Option<Self> {
        let before: HashSet<String> = stretch
            .old
            .lines
            .iter()
            .filter_map(|it| telling(it))
            .collect();
        let mut indexes = HashMap::new();
        for (index, line) in (0..).zip(&stretch.new.lines) {
            if let Some(line) = telling(line) {
                indexes.entry(line).or_insert(index);
            }
        }
        let all = indexes.len();
        indexes.retain(|line, _| !before.contains(line));
        let length = stretch.new.lines.len() as u32;
        is_most(indexes.len(), all).then_some(Self { indexes, length })
    }

    /// The place from which the same commit removed most of them.
    fn origin<'p>(&self, patches: &'p [FilePatch]) -> Option<(&'p str, RangeInclusive<u32>)> {
        let in_file = |patch: &'p FilePatch| {
            let (count, lines) = self.densest(&self.matches(patch))?;
            Some((count, patch.old_path.as_deref()?, lines))
        };
        let (count, file, lines) = patches.iter().filter_map(in_file).max_by_key(|it| it.0)?;
        is_most(count, self.indexes.len()).then_some((file, lines))
    }

    fn matches(&self, patch: &FilePatch) -> Vec<Match> {
        let removed = patch
            .stretches
            .iter()
            .flat_map(|it| (it.old.start..).zip(&it.old.lines));
        removed
            .filter_map(|(number, line)| Some((number, *self.indexes.get(&telling(line)?)?)))
            .collect()
    }

    /// How many distinct lines match within one span of about the stretch's length, and that span.
    fn densest(&self, matches: &[Match]) -> Option<(usize, RangeInclusive<u32>)> {
        let span_from = |(position, (first, offset)): (usize, &Match)| {
            // The stretch may have been shortened on its way.
            let reach = first.saturating_add(self.length * 3 / 2);
            let within = matches[position..]
                .iter()
                .take_while(|(number, _)| *number <= reach);
            let distinct: HashSet<u32> = within.clone().map(|(_, index)| *index).collect();
            let (last, index) = within.min_by_key(|(_, index)| Reverse(*index))?;
            let start = first.saturating_sub(*offset).max(1);
            Some((distinct.len(), start..=last + (self.length - 1 - index)))
        };
        matches
            .iter()
            .enumerate()
            .filter_map(span_from)
            .max_by_key(|(count, _)| *count)
    }
}

/// A line without its spacing, if it is long enough to be told from others.
fn telling(line: &str) -> Option<String> {
    let bare: String = line.split_whitespace().collect();
    (bare.len() >= MIN_TELLING_BYTES).then_some(bare)
}

fn is_most(part: usize, all: usize) -> bool {
    part * 2 > all
}
