//! Files by name, path suffix, glob or loose words. Only paths are looked at, never content.

mod exact;
mod loose;
mod wording;

use std::collections::HashSet;
use std::sync::Arc;

use context_core::internal::{path, spellings};
use context_core::{Error, Result, Snapshot};

/// How closely a path matches. A closer match compares greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Quality {
    /// A typo, or only some of the words.
    Near,
    /// Every word is in the path.
    Words,
    /// The words are the file's name, or its name and folders.
    Name,
    /// The path, a suffix of it, the name, the stem or a glob.
    Exact,
}

/// A file that a name may mean.
#[derive(Clone, Debug, PartialEq)]
pub struct PathMatch {
    /// The file.
    pub path: Arc<str>,
    /// From 0 to 1. A better quality always has a higher score.
    pub score: f32,
    /// How closely it matches.
    pub quality: Quality,
    /// Why it matches, in a few words.
    pub reason: String,
}

impl PathMatch {
    /// `closeness`, from 0 to 1, orders the matches of one quality.
    fn new(path: &Arc<str>, quality: Quality, closeness: f32, reason: impl Into<String>) -> Self {
        let (low, high) = match quality {
            Quality::Near => (0.05, 0.39),
            Quality::Words => (0.4, 0.69),
            Quality::Name => (0.7, 0.89),
            Quality::Exact => (0.9, 1.0),
        };
        Self {
            path: path.clone(),
            score: low + (high - low) * closeness.clamp(0.0, 1.0),
            quality,
            reason: reason.into(),
        }
    }
}

/// The files that a name may mean, best first. File roles play no part.
///
/// 1. A path, or a name with its extension, gives the files that end with it.
/// 2. Otherwise a glob gives the files that it matches, and nothing else.
/// 3. Otherwise the text is read as words, in any order, case and number.
/// 4. Near matches are given only if there is no other.
///
/// Accents match whether they are composed or not. Fails if the name is blank or is a malformed glob.
pub fn find(snapshot: &Snapshot, name: &str) -> Result<Vec<PathMatch>> {
    let name = tidy(name);
    if name.is_empty() {
        return Err(Error::EmptyQuestion);
    }
    let mut matches = Vec::new();
    for spelling in spellings(&name) {
        matches.extend(as_spelled(snapshot, &spelling)?);
    }
    if matches.iter().any(|found| found.quality == Quality::Exact) && !name.is_ascii() {
        matches.retain(|found| found.quality > Quality::Near);
    }
    let depth = |found: &PathMatch| found.path.matches('/').count();
    matches.sort_by(|a, b| {
        let by_place = || (depth(a), &a.path).cmp(&(depth(b), &b.path));
        b.score.total_cmp(&a.score).then_with(by_place)
    });
    let mut seen = HashSet::new();
    matches.retain(|found| seen.insert(found.path.clone()));
    Ok(matches)
}

fn as_spelled(snapshot: &Snapshot, name: &str) -> Result<Vec<PathMatch>> {
    let mut matches = exact::by_suffix(snapshot, name);
    if matches.is_empty() && exact::is_glob(name) {
        matches = exact::by_glob(snapshot, name)?;
    } else if matches.is_empty() || path::extension(name).is_empty() {
        matches.extend(exact::by_stem(snapshot, name));
        let loose = loose::find(snapshot, name, matches.is_empty());
        matches.extend(loose);
    }
    Ok(matches)
}

/// Drops what surrounds a pasted path: quotes, `./`, an import alias and `:line:column`.
fn tidy(name: &str) -> String {
    let mut name = name.trim().trim_matches(['`', '"', '\'']);
    while let Some((before, after)) = name.rsplit_once(':') {
        if after.is_empty() || !after.bytes().all(|b| b.is_ascii_digit() || b == b'-') {
            break;
        }
        name = before;
    }
    while let Some(rest) = ["./", "../", "@/", "~/"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix))
    {
        name = rest;
    }
    name.trim().to_owned()
}

/// Whether a convention imposes this stem, so that people know the file by its folder.
pub(crate) fn is_named_by_folder(stem: &str) -> bool {
    matches!(
        stem,
        "index" | "__init__" | "page" | "+page" | "mod" | "route" | "+server" | "main" | "lib"
    )
}
