//! Searches stored output, and shows the matches with their context within a budget.

mod excerpt;
mod pattern;
mod search;

pub use pattern::{Pattern, PatternError};
pub use search::{Found, RunSearch};

use excerpt::Excerpt;

/// A search through several runs, which are added newest first.
///
/// Lines with all the words come before lines with some, whichever run they are in.
#[derive(Debug)]
pub struct Recall {
    pattern: Pattern,
    budget: usize,
    runs: Vec<Run>,
}

#[derive(Debug)]
struct Run {
    number: u64,
    label: String,
    found: Found,
}

/// Something that an answer does not show, for which the caller words the way to it.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each field is explained by its variant")]
pub enum Rest {
    /// More matches, of which those in the first run that is shown go on at this line.
    Matches { run: u64, next_line: u64 },
    /// The whole of a line of this many bytes.
    Line { run: u64, line: u64, bytes: usize },
}

/// The answer to a [`Recall`].
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Recalled {
    /// The text for the model. It is empty when nothing matched.
    pub text: String,
    /// How many lines matched in the runs that were searched.
    pub matches: u64,
    /// How many of those are not shown.
    pub omitted: u64,
}

/// A run is shown only if about this much of the budget is left for it.
const MIN_RUN_BYTES: usize = 240;

impl Recall {
    /// A search whose answer has at most about `budget` bytes.
    pub fn new(pattern: Pattern, budget: usize) -> Self {
        Self {
            pattern,
            budget,
            runs: Vec::new(),
        }
    }

    /// Starts on one run's output.
    pub fn search(&self) -> RunSearch<'_> {
        RunSearch::new(&self.pattern, self.budget)
    }

    /// Adds a run's matches under its label. `found` is what [`RunSearch::finish`] gave.
    pub fn add(&mut self, number: u64, label: String, found: Found) {
        if found.matches > 0 {
            self.runs.push(Run {
                number,
                label,
                found,
            });
        }
    }

    /// Whether older runs could no longer change what is shown.
    pub fn is_full(&self) -> bool {
        let complete = self.runs.iter().filter(|run| run.found.is_complete_match);
        let bytes = complete.map(|run| run.label.len() + run.found.bytes());
        bytes.sum::<usize>() >= self.budget
    }

    /// Lays out the answer in `budget` bytes, which is at most that of the search.
    ///
    /// `hint` words the call that gives what is not shown.
    pub fn answer(&self, budget: usize, hint: impl Fn(Rest) -> String) -> Recalled {
        let best = self.runs.iter().map(|run| run.found.words).max();
        let runs = (self.runs.iter()).filter(|run| Some(run.found.words) == best);
        let matches = runs.clone().map(|run| run.found.matches).sum();
        let has_cut_line = runs.clone().any(|run| !run.found.cut.is_empty());
        let hints = 1 + usize::from(has_cut_line);
        let mut room = budget.saturating_sub(hints * longest_notice(&hint));
        let mut excerpts: Vec<(u64, Excerpt<'_>)> = Vec::new();
        for run in runs {
            if excerpts.is_empty() || room >= MIN_RUN_BYTES {
                let excerpt = Excerpt::of_matches(&run.label, &run.found, &mut room);
                excerpts.push((run.number, excerpt));
            }
        }
        for (_, excerpt) in &mut excerpts {
            excerpt.add_context(&mut room);
        }
        let mut text: String = excerpts.iter().map(|(_, it)| it.render()).collect();
        let cut = (excerpts.iter()).find_map(|(run, it)| Some((*run, it.cut_line()?)));
        if let Some((run, (line, bytes))) = cut {
            let hint = hint(Rest::Line { run, line, bytes });
            text += &format!("[all of line {line}: {hint}]\n");
        }
        let omitted = matches - excerpts.iter().map(|(_, it)| it.matches()).sum::<u64>();
        if let Some(&(run, ref first)) = excerpts.first().filter(|_| omitted > 0) {
            let next_line = first.next_line();
            let hint = hint(Rest::Matches { run, next_line });
            text += &format!("[+{omitted} more; {hint}]\n");
        }
        Recalled {
            text,
            matches,
            omitted,
        }
    }
}

/// About the most bytes that a notice with a hint takes.
fn longest_notice(hint: impl Fn(Rest) -> String) -> usize {
    let (run, next_line) = (1, u64::from(u32::MAX));
    hint(Rest::Matches { run, next_line }).len() + 24
}
