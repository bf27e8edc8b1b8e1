//! The passages that a task has turned on, as its log shows them.

use std::collections::{HashMap, HashSet};

use super::{Action, FileRead, History, Passage, Reason};

/// A passage of an edited file counts as much as the latest two reads.
const EDITED_BONUS: f64 = 2.0;
/// A read counts this much of the one after it.
const DECAY: f64 = 0.85;

impl History {
    /// The distinct passages that were asked for, most useful first.
    pub fn working_set(&self) -> Vec<Passage> {
        let edited = self.edited_paths();
        let mut scored: Vec<(f64, Passage)> = Vec::new();
        // A passage is known by its lines and, since those move, by its symbol.
        let (mut by_range, mut by_symbol) = (HashMap::new(), HashMap::new());
        let mut weight = 1.0;
        for passage in self.passages().rev() {
            let range = (passage.path.clone(), passage.range);
            let symbol = (passage.symbol.clone()).map(|symbol| (passage.path.clone(), symbol));
            let known = (by_range.get(&range)).or_else(|| by_symbol.get(symbol.as_ref()?));
            let index = known.copied().unwrap_or(scored.len());
            if index == scored.len() {
                by_range.insert(range, index);
                by_symbol.extend(symbol.map(|symbol| (symbol, index)));
                let is_edited = edited.contains(passage.path.as_str());
                scored.push((if is_edited { EDITED_BONUS } else { 0.0 }, passage));
            }
            scored[index].0 += weight;
            weight *= DECAY;
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().map(|(_, passage)| passage).collect()
    }

    /// The files that the host edited, or that were found changed when read again.
    pub fn edited_paths(&self) -> HashSet<&str> {
        let edited = (self.events().iter()).filter_map(|event| match &event.action {
            Action::Edited { path } => Some(path.as_str()),
            _ => None,
        });
        let reads = self.answers().flat_map(|(_, answer)| &answer.reads);
        let changed = reads.filter(|read| read.reason == Reason::Changed);
        edited
            .chain(changed.map(|read| read.path.as_str()))
            .collect()
    }

    /// Each time that a passage was asked for, oldest first. Restoring one is not asking for it.
    fn passages(&self) -> impl DoubleEndedIterator<Item = Passage> {
        self.events().iter().flat_map(|event| match &event.action {
            Action::Answered(answer) => (answer.reads.iter())
                .filter(|read| read.reason != Reason::Restored)
                .filter_map(FileRead::passage)
                .collect(),
            Action::TookOver { passages, .. } => passages.clone(),
            _ => Vec::new(),
        })
    }
}
