//! Recognisers of what tools print, tried on the content in a fixed order.
//!
//! Each is given the lines from the current one onwards. If it knows what starts there, it reports
//! that to the digest and says how many lines it took. One output may mix any number of formats.

mod blocks;
mod body;
mod diagnostics;
mod diff;
mod failures;
mod general;
mod git;
mod hunk;
mod noise;
mod pytest;
mod roles;
mod rspec;

use crate::digest::Digest;
use crate::text::line::Line;

/// The recognisers that remember something between blocks.
#[derive(Debug, Default)]
pub(crate) struct Formats {
    blocks: blocks::Blocks,
    diff: diff::Diff,
    git: git::Git,
    pytest: pytest::Pytest,
    rspec: rspec::Rspec,
}

impl Formats {
    /// Reads the block that starts `lines`, which is not empty, and gives its length.
    pub(crate) fn read(&mut self, lines: &[Line<'_>], digest: &mut Digest) -> usize {
        (self.git.skip(&lines[0]))
            .or_else(|| self.diff.read(lines, digest))
            .or_else(|| lines[0].is_blank().then(|| digest.blank()).map(|()| 1))
            .or_else(|| self.blocks.read(lines, digest))
            .or_else(|| self.rspec.read(lines, digest))
            .or_else(|| self.git.read(lines, digest))
            .or_else(|| self.pytest.read(lines, digest))
            .or_else(|| failures::read(lines, digest))
            .or_else(|| noise::read(lines, digest))
            .or_else(|| diagnostics::read(lines, digest))
            .unwrap_or_else(|| general::read(lines, digest))
    }

    /// Reports what was still open when the output ended.
    pub(crate) fn finish(&mut self, digest: &mut Digest) {
        self.diff.close_file(digest);
        self.git.finish(digest);
    }
}
