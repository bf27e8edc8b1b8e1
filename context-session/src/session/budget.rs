//! Soft limits on exploration. Passing one asks a question, and blocks nothing.

use serde::{Deserialize, Serialize};

use super::{Action, Answer};

/// How much exploration one phase of a task is expected to take: by default 30 searches, 20 reads
/// and 80,000 tokens of source. It blocks nothing. The answer that passes it has a note, once.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(default)]
pub struct Budget {
    searches: u64,
    reads: u64,
    source_tokens: u64,
}

/// 30 searches, 20 reads and 80,000 source tokens, which an ordinary task stays well within.
impl Default for Budget {
    fn default() -> Self {
        Self {
            searches: 30,
            reads: 20,
            source_tokens: 80_000,
        }
    }
}

impl Budget {
    /// Sets the number of searches.
    pub fn with_searches(self, searches: u64) -> Self {
        Self { searches, ..self }
    }

    /// Sets the number of reads. A call is one, however many targets it has.
    pub fn with_reads(self, reads: u64) -> Self {
        Self { reads, ..self }
    }

    /// Sets the number of source tokens.
    pub fn with_source_tokens(self, source_tokens: u64) -> Self {
        Self {
            source_tokens,
            ..self
        }
    }

    /// The number of searches.
    pub fn searches(self) -> u64 {
        self.searches
    }

    /// The number of reads.
    pub fn reads(self) -> u64 {
        self.reads
    }

    /// The number of source tokens.
    pub fn source_tokens(self) -> u64 {
        self.source_tokens
    }

    fn of_amounts([searches, reads, source_tokens]: [u64; 3]) -> Self {
        Self {
            searches,
            reads,
            source_tokens,
        }
    }

    fn amounts(self) -> [u64; 3] {
        [self.searches, self.reads, self.source_tokens]
    }
}

const UNITS: [&str; 3] = ["searches", "reads", "source tokens"];

/// The current phase's use of its budget.
#[derive(Debug, Default, Deserialize, Serialize)]
pub(super) struct Phase {
    pub(super) budget: Budget,
    used: [u64; 3],
    /// What had been used when the budget was last extended. A whole budget follows it.
    granted_at: [u64; 3],
    has_asked: bool,
}

impl Phase {
    pub(super) fn apply(&mut self, action: &Action) {
        match action {
            Action::Answered(answer) => {
                self.used = self.used_after(answer);
                self.has_asked |= answer.has_request;
            }
            Action::Extended { .. } => (self.granted_at, self.has_asked) = (self.used, false),
            Action::Edited { .. } => self.restart(self.budget),
            Action::Phase { budget } => self.restart(*budget),
            _ => {}
        }
    }

    fn restart(&mut self, budget: Budget) {
        *self = Self {
            budget,
            ..Self::default()
        };
    }

    fn used_after(&self, answer: &Answer) -> [u64; 3] {
        let reads = answer
            .reads
            .iter()
            .filter(|read| read.reason != super::Reason::Restored);
        let is_read = reads.clone().next().is_some();
        let tokens = reads.fold(0, |sum: u64, read| sum.saturating_add(read.sent_tokens));
        let cost = [answer.is_search.into(), is_read.into(), tokens];
        std::array::from_fn(|at| self.used[at].saturating_add(cost[at]))
    }

    fn limits(&self) -> [u64; 3] {
        std::array::from_fn(|at| self.granted_at[at].saturating_add(self.budget.amounts()[at]))
    }

    pub(super) fn used(&self) -> Budget {
        Budget::of_amounts(self.used)
    }

    pub(super) fn limit(&self) -> Budget {
        Budget::of_amounts(self.limits())
    }

    /// The limit that is passed once `answer` is counted, unless that has been said already.
    pub(super) fn newly_passed(&self, answer: &Answer) -> Option<String> {
        let (used, limits) = (self.used_after(answer), self.limits());
        let passed = (0..UNITS.len()).find(|&at| used[at] > limits[at] && !self.has_asked)?;
        Some(format!("{} {}", limits[passed], UNITS[passed]))
    }
}
