//! Changes that come as blocks, in which no line means anything alone: the hunks of plain `diff`,
//! and the resources of a Terraform plan. A block is shown whole, or named beside one that makes
//! the same change.

use std::collections::HashMap;

use super::hunk::substitution_between;
use crate::digest::{Digest, ListKind, Piece, Rank};
use crate::text::line::{Line, extent};
use crate::text::token::{SEED, hash, mix};
use crate::text::{after_number, clip, contains_any, starts_with_any};

const SHOWN_REPEATS: u64 = 2;
const MAX_CHANGES: usize = 1 << 14;
/// A longer block is laid out in pieces, so that it cannot take all the room or be left out whole.
const PIECE_LINES: usize = 40;
const CHANGE_SIGNS: &[&str] = &["+ ", "- ", "~ ", "-/+ ", "+/- ", "<= "];

#[derive(Debug, Default)]
pub(super) struct Blocks {
    /// The name of the first block to make each change, and how many have.
    changes: HashMap<u64, (String, u64)>,
    /// The line of `diff -r` that names the files which are being compared.
    files: String,
}

struct Block<'a> {
    length: usize,
    name: String,
    /// Equal for blocks that make the same change.
    change: u64,
    rank: Rank,
    /// How it is named if it repeats another. Each resource is a thing that someone must know of.
    list: ListKind,
    lines: Vec<&'a Line<'a>>,
}

impl Blocks {
    pub(super) fn read(&mut self, lines: &[Line<'_>], digest: &mut Digest) -> Option<usize> {
        let head = &lines[0];
        if head.full.starts_with("diff ") && lines.get(1).is_some_and(|it| is_hunk_header(it.full))
        {
            self.files = clip::name(head.full.rsplit(' ').next().unwrap_or_default());
            digest.keep(|| Piece::new(head.number, head.shown(), Rank::Warning).literal());
            return Some(1);
        }
        let block = hunk(lines, &self.files).or_else(|| resource(lines))?;
        if self.changes.len() < MAX_CHANGES {
            self.changes
                .entry(block.change)
                .or_insert_with(|| (block.name.clone(), 0));
        }
        if let Some((first, count)) = self.changes.get_mut(&block.change) {
            *count += 1;
            if *count > SHOWN_REPEATS {
                digest.list(
                    block.list,
                    &format!("same change as {first}"),
                    head.number,
                    &block.name,
                );
                return Some(block.length);
            }
        }
        for (index, part) in block.lines.chunks(PIECE_LINES).enumerate() {
            let rank = if index == 0 {
                block.rank
            } else {
                Rank::Later(index)
            };
            let text = || Vec::from_iter(part.iter().map(|line| clip::clip(line.full))).join("\n");
            digest.keep(|| Piece::new(part[0].number, text(), rank).literal());
        }
        Some(block.length)
    }
}

/// `3c3`, `5,7d4` or `8a9,10`.
fn is_hunk_header(text: &str) -> bool {
    fn after_range(text: &str) -> Option<&str> {
        let rest = after_number(text)?;
        rest.strip_prefix(',').map_or(Some(rest), after_number)
    }
    after_range(text).and_then(|rest| after_range(rest.strip_prefix(['a', 'c', 'd'])?)) == Some("")
}

fn hunk<'a>(lines: &'a [Line<'a>], files: &str) -> Option<Block<'a>> {
    if !is_hunk_header(lines[0].full) {
        return None;
    }
    let is_inside =
        |line: &&Line<'_>| line.full.starts_with(['<', '>', '\\']) || line.full == "---";
    let length = 1 + lines[1..].iter().take_while(is_inside).count();
    let lines = Vec::from_iter(&lines[..length]);
    (length > 1).then(|| Block {
        length,
        name: format!("{files} {}", lines[0].full).trim_start().to_owned(),
        change: substitution_between(&lines, ['<', '>']).unwrap_or(SEED),
        rank: Rank::Later(0),
        list: ListKind::Names,
        lines,
    })
}

/// `# ADDRESS will be updated in-place`, any further remarks, and the resource in braces.
fn resource<'a>(lines: &'a [Line<'a>]) -> Option<Block<'a>> {
    let title = lines[0].text.strip_prefix("# ")?;
    let verbs = [" will ", " must be ", " has ", " is tainted"];
    let (address, action) = title.split_at(verbs.iter().find_map(|verb| title.find(verb))?);
    let remarks = lines
        .iter()
        .take(4)
        .take_while(|line| line.text.starts_with("# "))
        .count();
    let opening = lines.get(remarks)?;
    if !opening.text.ends_with('{') || !contains_any(opening.text, &["resource \"", "data \""]) {
        return None;
    }
    // The signs stand in the margin, so the closing brace is indented by two more than the title.
    let mut is_open = true;
    let length = remarks
        + extent(&lines[remarks..], |line| {
            let is_inside = is_open && line.indent > lines[0].indent;
            is_open &= line.text != "}" || line.indent > lines[0].indent + 2;
            is_inside
        });
    let says_something = |line: &&Line<'_>| {
        !line.is_blank()
            && !line.text.ends_with(" hidden)")
            && !line.text.ends_with("= (known after apply)")
    };
    let lines = Vec::from_iter(lines[..length].iter().filter(says_something));
    let changes = lines
        .iter()
        .skip(remarks + 1)
        .filter(|line| starts_with_any(line.text, CHANGE_SIGNS));
    let is_loss = contains_any(action, &["destroyed", "replaced"]);
    Some(Block {
        length,
        name: clip::name(address),
        change: changes.fold(hash(action), |all, line| mix(all, hash(line.text))),
        rank: if is_loss {
            Rank::Warning
        } else {
            Rank::Later(0)
        },
        list: if is_loss {
            ListKind::Urgent
        } else {
            ListKind::Paths
        },
        lines,
    })
}
