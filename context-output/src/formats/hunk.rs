//! Tells the real changes in a hunk from those of whitespace alone.

use context_core::internal::FileType;

use crate::text::line::Line;
use crate::text::token::{SEED, mix};

/// A removed line is sought this far ahead among the added ones.
const MATCH_WINDOW: usize = 64;

/// What whitespace means in a file.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Indentation {
    Style,
    Behaviour,
}

impl Indentation {
    /// Indentation is taken for behaviour unless the language is known to ignore it.
    pub(super) fn in_file(path: &str) -> Self {
        if FileType::of(path.trim_end_matches('"')).is_some_and(FileType::ignores_indentation) {
            Self::Style
        } else {
            Self::Behaviour
        }
    }
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Edit {
    Unchanged,
    Real,
    Whitespace,
}

/// What each of a hunk's lines does.
pub(super) fn edits(lines: &[Line<'_>], indentation: Indentation) -> Vec<Edit> {
    let is_change = |line: &Line<'_>| line.full.starts_with(['+', '-', '\\']);
    let mut edits = Vec::with_capacity(lines.len());
    for run in lines.chunk_by(|a, b| is_change(a) == is_change(b)) {
        if is_change(&run[0]) {
            edits.extend(edits_in_run(run, indentation));
        } else {
            edits.extend(run.iter().map(|_| Edit::Unchanged));
        }
    }
    edits
}

/// Pairs removed and added lines in order, so that a moved line is still a change.
fn edits_in_run(run: &[Line<'_>], indentation: Indentation) -> Vec<Edit> {
    let mut edits = vec![Edit::Real; run.len()];
    let (mut removed, mut added, mut blank) = (Vec::new(), Vec::new(), Vec::new());
    for (index, line) in run.iter().enumerate() {
        let (sign, code) = line.full.split_at(1);
        match sign {
            "\\" => edits[index] = Edit::Unchanged,
            _ if code.trim_ascii().is_empty() => blank.push(index),
            "-" => removed.push((index, essence(code, indentation))),
            _ => added.push((index, essence(code, indentation))),
        }
    }
    let has_code = !removed.is_empty() || !added.is_empty();
    let mut next = 0;
    for (old, wanted) in removed {
        let mut ahead = added[next..].iter().take(MATCH_WINDOW);
        if let Some(offset) = ahead.position(|(_, essence)| *essence == wanted) {
            edits[old] = Edit::Whitespace;
            edits[added[next + offset].0] = Edit::Whitespace;
            next += offset + 1;
        }
    }
    // The blank lines of new or removed code are part of it.
    if next > 0 || !has_code {
        blank
            .into_iter()
            .for_each(|index| edits[index] = Edit::Whitespace);
    }
    edits
}

/// A hash that ignores how much space there is, except in quotes and where it is behaviour.
fn essence(code: &str, indentation: Indentation) -> u64 {
    let code = code.trim_ascii_end();
    let text = code.trim_ascii_start();
    let margin = match indentation {
        Indentation::Style => "",
        Indentation::Behaviour => &code[..code.len() - text.len()],
    };
    let mut hash = crate::text::token::hash(margin);
    let (mut is_quoted, mut after_space) = (false, false);
    for byte in text.bytes() {
        // Everything after a first quote counts, since quoting rules differ among languages.
        is_quoted |= matches!(byte, b'"' | b'\'' | b'`' | b'/');
        let is_space = !is_quoted && matches!(byte, b' ' | b'\t');
        if !(is_space && after_space) {
            hash = mix(hash, if is_space { b' ' } else { byte }.into());
        }
        after_space = is_space;
    }
    hash
}

/// Equal for changes that replace the same words by the same others, as a rename does everywhere.
pub(super) fn substitution(changes: &[&Line<'_>]) -> Option<u64> {
    substitution_between(changes, ['-', '+'])
}

/// The same for lines that start with these signs, of the old text and the new.
pub(super) fn substitution_between(changes: &[&Line<'_>], signs: [char; 2]) -> Option<u64> {
    let side = |sign: char| {
        let lines = changes
            .iter()
            .filter_map(move |line| line.full.strip_prefix(sign));
        lines.flat_map(words).collect::<Vec<&str>>()
    };
    let [old, new] = signs.map(side);
    let mut pairs: Vec<u64> = if old.len() == new.len() {
        let differing = old.iter().zip(&new).filter(|(old, new)| old != new);
        differing.map(|(old, new)| hash_all([*old, *new])).collect()
    } else {
        vec![mix(hash_all(old), hash_all(new))]
    };
    pairs.sort_unstable();
    pairs.dedup();
    (!pairs.is_empty()).then(|| pairs.into_iter().fold(SEED, mix))
}

/// Identifiers, and each other character that is not a space.
fn words(code: &str) -> impl Iterator<Item = &str> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut rest = code;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let first = rest.chars().next()?;
        let name = rest.len() - rest.trim_start_matches(is_name).len();
        let (word, after) = rest.split_at(name.max(first.len_utf8()));
        rest = after;
        Some(word)
    })
}

fn hash_all<'a>(words: impl IntoIterator<Item = &'a str>) -> u64 {
    (words.into_iter()).fold(SEED, |all, word| mix(all, crate::text::token::hash(word)))
}
