//! Where the failures in an output arose.

use crate::text::place::Place;

/// A line of a file, as the output names it. The file may not exist.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct SourceLine {
    /// The path as it was printed: absolute, relative to some folder, or only a file's name.
    pub path: String,
    /// The line, from 1.
    pub line: u32,
}

/// The frames of one cause of failure that seem to be the project's, innermost first.
pub type Origin = Vec<SourceLine>;

pub(crate) fn origin(frames: &[Place<'_>]) -> Origin {
    let line = |place: &Place<'_>| {
        Some(SourceLine {
            path: place.path.to_owned(),
            line: place.line.parse().ok()?,
        })
    };
    frames.iter().filter_map(line).collect()
}
