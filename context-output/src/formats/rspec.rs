//! RSpec's roll call, in which nothing but its place marks an example that passed.

use std::ops::Range;

use crate::digest::{Digest, Noise};
use crate::text::line::Line;

#[derive(Debug, Default)]
pub(super) struct Rspec {
    /// The number of the last line that has been searched for a summary.
    searched: u64,
    /// The numbers of the lines of the roll call that was found.
    roll_call: Range<u64>,
}

impl Rspec {
    pub(super) fn read(&mut self, lines: &[Line<'_>], digest: &mut Digest) -> Option<usize> {
        let line = &lines[0];
        if line.number > self.searched {
            let summary = lines.windows(2).position(|pair| examples(pair).is_some());
            self.searched = lines[summary.unwrap_or(lines.len() - 1)].number;
            let found = summary.and_then(|at| roll_call(&lines[..at], examples(&lines[at..])?));
            self.roll_call = found.unwrap_or_default();
        }
        self.roll_call.contains(&line.number).then_some(())?;
        // Failed and pending examples are reported again below, with their groups' names.
        let is_reported = line.text.contains(" (FAILED - ") || line.text.contains(" (PENDING: ");
        let noise = match line.indent {
            // This names a group, or is something that the code under test printed.
            0 => return None,
            _ if is_example(lines) && !is_reported => Noise::Pass,
            _ => Noise::Progress,
        };
        digest.noise(noise, line);
        Some(1)
    }
}

/// How many examples ran, if the summary starts here.
fn examples(lines: &[Line<'_>]) -> Option<usize> {
    let timing = lines.first()?.text.strip_prefix("Finished in ")?;
    timing.contains(" (files took ").then_some(())?;
    lines.get(1)?.text.split_once(" example")?.0.parse().ok()
}

/// Only an outline with exactly as many examples as ran is taken for one, so that nothing else
/// that is indented, such as what the code under test printed, is dropped with it.
fn roll_call(report: &[Line<'_>], examples: usize) -> Option<Range<u64>> {
    let is_details = |it: &Line<'_>| it.text == "Failures:" || it.text.starts_with("Pending: (");
    let report = &report[..report.iter().position(is_details).unwrap_or(report.len())];
    let mut missing = examples;
    for (at, line) in report.iter().enumerate().rev() {
        if is_example(&report[at..]) {
            missing = missing.checked_sub(1)?;
        } else if missing == 0 && line.indent == 0 && !line.is_blank() {
            let has_room = at == 0 || report[at - 1].is_blank();
            return has_room.then_some(line.number..report.last()?.number + 1);
        }
    }
    None
}

/// An indented line with none beneath it.
fn is_example(lines: &[Line<'_>]) -> bool {
    let (line, next) = (&lines[0], lines.get(1));
    let is_group = next.is_some_and(|next| next.indent > line.indent);
    line.indent > 0 && !line.is_blank() && !is_group
}
