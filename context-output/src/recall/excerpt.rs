//! Chooses and lays out the lines of one run that fit the budget.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::search::{Found, Hit, LINES_AFTER, LINES_BEFORE};

/// A line costs its number and separators besides its text.
const LINE_OVERHEAD: usize = 4;
/// Only this many of the best matches are given context.
const MATCHES_WITH_CONTEXT: usize = 6;

pub(super) struct Excerpt<'a> {
    label: &'a str,
    found: &'a Found,
    /// The chosen matches, best first.
    hits: Vec<&'a Hit>,
    context: BTreeMap<u64, &'a str>,
}

impl<'a> Excerpt<'a> {
    /// Takes the best matches that fit in `room`, and always at least one.
    pub(super) fn of_matches(label: &'a str, found: &'a Found, room: &mut usize) -> Self {
        *room = room.saturating_sub(label.len() + 40);
        let mut ranked: Vec<&Hit> = found.hits.iter().collect();
        ranked.sort_by_key(|hit| (Reverse(hit.quality), !hit.is_novel));
        let mut hits = Vec::new();
        for hit in ranked {
            let cost = cost(hit.line, &hit.text);
            if cost > *room && !hits.is_empty() {
                break;
            }
            *room = room.saturating_sub(cost);
            hits.push(hit);
        }
        Self {
            label,
            found,
            hits,
            context: BTreeMap::new(),
        }
    }

    /// Widens the best matches line by line, twice as fast downwards, while there is room.
    pub(super) fn add_context(&mut self, room: &mut usize) {
        let best = self.hits.first().map(|hit| hit.quality);
        let hits = self.hits.iter().filter(|hit| Some(hit.quality) == best);
        let centres: Vec<u64> = hits
            .take(MATCHES_WITH_CONTEXT)
            .map(|hit| hit.line)
            .collect();
        for distance in 1..=LINES_AFTER {
            let above = (distance % 2 == 1).then_some(distance.div_ceil(2).min(LINES_BEFORE));
            for centre in &centres {
                let above = above.map(|above| centre.saturating_sub(above));
                for number in [Some(centre.saturating_add(distance)), above]
                    .into_iter()
                    .flatten()
                {
                    if !self.take(number, room) {
                        return;
                    }
                }
            }
        }
    }

    /// Adds a line of context, unless there is no room for it.
    fn take(&mut self, number: u64, room: &mut usize) -> bool {
        let is_shown = self.context.contains_key(&number) || self.is_hit(number);
        let text = self.found.context.get(&number);
        let Some(text) = text.filter(|text| !is_shown && !text.is_empty()) else {
            return true;
        };
        let Some(left) = room.checked_sub(cost(number, text)) else {
            return false;
        };
        *room = left;
        self.context.insert(number, text);
        true
    }

    fn is_hit(&self, number: u64) -> bool {
        self.hits.iter().any(|hit| hit.line == number)
    }

    pub(super) fn matches(&self) -> u64 {
        self.hits.len() as u64
    }

    /// The line after the last match shown.
    pub(super) fn next_line(&self) -> u64 {
        let last = self.hits.iter().map(|hit| hit.line).max();
        last.unwrap_or(0).saturating_add(1)
    }

    /// The best match that is shown only in part: its line, and the bytes of all of it.
    pub(super) fn cut_line(&self) -> Option<(u64, usize)> {
        let cut = |hit: &&Hit| Some((hit.line, *self.found.cut.get(&hit.line)?));
        self.hits.iter().find_map(cut)
    }

    pub(super) fn render(&self) -> String {
        let hits = self
            .hits
            .iter()
            .map(|hit| (hit.line, ':', hit.text.as_str()));
        let context = self.context.iter().map(|(line, text)| (*line, '-', *text));
        let mut lines: Vec<(u64, char, &str)> = hits.chain(context).collect();
        lines.sort_by_key(|(number, ..)| *number);
        let mut text = self.label.to_owned();
        if !self.found.is_complete_match && !self.found.is_range {
            text.push_str(" (no line has all the words)");
        }
        text.push('\n');
        for (number, mark, line) in lines {
            text += &format!("{number}{mark} {line}\n");
        }
        text
    }
}

fn cost(number: u64, text: &str) -> usize {
    text.len() + number.max(1).ilog10() as usize + LINE_OVERHEAD
}
