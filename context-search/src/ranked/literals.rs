//! Exact texts to look for in any case: a caller's guesses, and what a task quotes.

use std::ops::RangeInclusive;
use std::sync::Arc;

use context_core::internal::SearchOptions;
use foldhash::HashMap;

use super::corpus::rarity;
use crate::FileMatches;

/// Each literal is compared with every matching line, so their number is bounded.
pub(super) const MAX_LITERALS: usize = 32;

/// Some texts, and the lines that hold each.
#[derive(Debug, Default)]
pub struct Literals {
    texts: Vec<String>,
    /// By file: each line and the text that it holds, in order.
    lines: HashMap<Arc<str>, Vec<(u32, usize)>>,
    /// For each text, how much it tells that a file holds it.
    worths: Vec<f32>,
}

impl Literals {
    /// Looks for texts with one search of a repository that has `files` files.
    pub fn find(
        texts: &[String],
        files: usize,
        search: impl FnOnce(&SearchOptions) -> Vec<FileMatches>,
    ) -> Self {
        let lines = texts.iter().flat_map(|text| text.lines());
        let texts = lines.filter(|text| !text.trim().is_empty() && !text.contains('\0'));
        let texts: Vec<String> = texts.take(MAX_LITERALS).map(str::to_owned).collect();
        if texts.is_empty() {
            return Self::default();
        }
        let found = search(&SearchOptions {
            patterns: texts.clone(),
            fixed: true,
            ignore_case: true,
            ..SearchOptions::default()
        });
        let lower: Vec<String> = texts.iter().map(|text| text.to_lowercase()).collect();
        let mut holders = vec![0; texts.len()];
        let mut lines = HashMap::default();
        for file in found {
            let mut own = Vec::new();
            for line in &file.lines {
                let text = line.text.to_lowercase();
                let held = (0..lower.len()).filter(|index| text.contains(&lower[*index]));
                own.extend(held.map(|index| (line.number, index)));
            }
            for index in distinct(&own) {
                holders[index] += 1;
            }
            lines.insert(file.path, own);
        }
        // Squared, since a common word is already counted among the words of the question.
        let worth = |count: &usize| (rarity(*count, files) / rarity(1, files)).powi(2);
        Self {
            worths: holders.iter().map(worth).collect(),
            texts,
            lines,
        }
    }

    pub(super) fn texts(&self) -> &[String] {
        &self.texts
    }

    /// The worth of the texts on some lines of a file. One that no other file holds counts 1.
    pub(super) fn worth_in(&self, file: &str, lines: &RangeInclusive<u32>) -> f32 {
        let all = self.lines.get(file).map_or(&[][..], Vec::as_slice);
        let start = all.partition_point(|(line, _)| line < lines.start());
        let length = all[start..].partition_point(|(line, _)| line <= lines.end());
        let held = distinct(&all[start..start + length]);
        held.into_iter().map(|index| self.worths[index]).sum()
    }

    /// The worth of the texts in a whole file.
    pub(super) fn worth(&self, file: &str) -> f32 {
        self.worth_in(file, &(1..=u32::MAX))
    }
}

fn distinct(lines: &[(u32, usize)]) -> Vec<usize> {
    let mut texts: Vec<usize> = lines.iter().map(|(_, index)| *index).collect();
    texts.sort_unstable();
    texts.dedup();
    texts
}
