//! Picks the lines of a passage that show why it matches.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use context_core::internal::{clip, is_word_character};
use context_core::{Line, TokenCounter, TokenEstimate};

use super::lines::Field;
use super::reading::{Hit, Reading, worth_by_concept};

/// A passage of up to this many tokens, with its line numbers, is shown whole.
const WHOLE_TOKENS: usize = 400;
/// The most that the snippet of a longer one takes.
const MAX_TOKENS: usize = 300;
/// The first words of a line at which a function gives its verdict.
const EXITS: [&str; 5] = ["return", "raise", "throw", "abort", "panic"];
/// The most characters of one line that are shown.
const MAX_WIDTH: usize = 140;
/// Beyond the best line, this many are picked for words that it lacks.
const MAX_FURTHER_MATCHES: usize = 2;

/// What a passage shows of itself.
pub(super) struct Snippet {
    /// The line that matches best.
    pub line: u32,
    /// That line, trimmed.
    pub text: String,
    /// That line and those that explain it, in order and without their common indentation.
    pub excerpt: Vec<Line>,
}

/// The line of a passage that has the most of the concepts not yet `shown`.
pub(super) fn best_line(
    reading: &Reading,
    lines: &RangeInclusive<u32>,
    shown: &[u32],
) -> Option<u32> {
    let worth = |hits: &[Hit]| {
        let new = hits.iter().filter(|hit| !shown.contains(&hit.concept));
        let worths = worth_by_concept(new, 0.1, |hit| f32::from(hit.field != Field::Import));
        worths.iter().map(|(_, worth)| worth).sum::<f32>()
    };
    let by_line = reading.hits_in(lines).chunk_by(|a, b| a.line == b.line);
    let scored = by_line.map(|hits| (worth(hits), hits[0].line));
    let best = scored.rev().max_by(|a, b| a.0.total_cmp(&b.0))?;
    (best.0 > 0.0).then_some(best.1)
}

/// `header` is the line that names the passage's definition, if it has one.
pub(super) fn snippet(
    reading: &Reading,
    lines: &RangeInclusive<u32>,
    header: Option<u32>,
) -> Snippet {
    let texts: Vec<&str> = reading.text.lines().collect();
    let text_of = |line: u32| {
        texts
            .get(line as usize - 1)
            .map_or("", |text| text.trim_end())
    };
    let matches = matching_lines(reading, lines);
    let line = matches
        .first()
        .copied()
        .or(header)
        .unwrap_or(*lines.start());
    let chosen = whole(lines, header, line, text_of).unwrap_or_else(|| {
        let deciding = matches.iter().flat_map(|it| deciding(*it, lines, text_of));
        let wanted = header.into_iter().chain(matches.iter().copied());
        let wanted = wanted
            .chain(deciding)
            .chain(neighbours(&matches, line, lines));
        first_that_fit(line, wanted, text_of)
    });
    Snippet {
        line,
        text: clip(text_of(line).trim_start(), 0, MAX_WIDTH).into_owned(),
        excerpt: excerpt(&chosen, text_of),
    }
}

/// All the lines of a short definition, with its comment if that fits too.
fn whole<'a>(
    lines: &RangeInclusive<u32>,
    header: Option<u32>,
    best: u32,
    text_of: impl Fn(u32) -> &'a str + Copy,
) -> Option<BTreeSet<u32>> {
    let header = header.filter(|header| lines.contains(header))?;
    let from = |start: u32| {
        let filled = (start..=*lines.end()).filter(|line| !text_of(*line).is_empty());
        BTreeSet::from_iter(filled.chain([best]))
    };
    let mut choices = [*lines.start(), header].into_iter().map(from);
    choices.find(|chosen| cost(&excerpt(chosen, text_of)) <= WHOLE_TOKENS)
}

fn first_that_fit<'a>(
    best: u32,
    wanted: impl Iterator<Item = u32>,
    text_of: impl Fn(u32) -> &'a str + Copy,
) -> BTreeSet<u32> {
    let mut chosen = BTreeSet::from([best]);
    for next in wanted {
        // At the edge, a blank line or a lone bracket costs a line number and says nothing.
        if text_of(next).contains(char::is_alphanumeric)
            && chosen.insert(next)
            && cost(&excerpt(&chosen, text_of)) > MAX_TOKENS
        {
            chosen.remove(&next);
            break;
        }
    }
    chosen
}

/// The conditions that a line stands under, and the next exit with the conditions of its own.
fn deciding<'a>(
    line: u32,
    lines: &RangeInclusive<u32>,
    text_of: impl Fn(u32) -> &'a str + Copy,
) -> Vec<u32> {
    let is_exit = |line: &u32| {
        let mut words = text_of(*line)
            .trim_start()
            .split(|it| !is_word_character(it));
        words.next().is_some_and(|first| EXITS.contains(&first))
    };
    let exit = (line..=*lines.end()).find(is_exit);
    let mut found = Vec::from_iter(exit);
    for inner in [line].into_iter().chain(exit) {
        let mut depth = indent(text_of(inner));
        for above in (*lines.start()..inner).rev() {
            let text = text_of(above);
            if text.contains(char::is_alphanumeric) && indent(text) < depth {
                depth = indent(text);
                found.push(above);
            }
        }
    }
    found
}

fn indent(text: &str) -> usize {
    text.len() - text.trim_start_matches([' ', '\t']).len()
}

/// The best line, then the best for the concepts that are still missing, and so on.
fn matching_lines(reading: &Reading, lines: &RangeInclusive<u32>) -> Vec<u32> {
    let (mut matches, mut shown) = (Vec::new(), Vec::new());
    while matches.len() <= MAX_FURTHER_MATCHES
        && let Some(line) = best_line(reading, lines, &shown)
    {
        matches.push(line);
        shown.extend(
            reading
                .hits_in(&(line..=line))
                .iter()
                .map(|hit| hit.concept),
        );
    }
    matches
}

/// The other lines, nearest to a match first. What follows a match tells more than what leads to it.
fn neighbours(matches: &[u32], best: u32, lines: &RangeInclusive<u32>) -> Vec<u32> {
    let distance = |line: u32, from: u32| match line > from {
        true => line - from,
        false => (from - line) * 2,
    };
    let mut others: Vec<u32> = lines.clone().collect();
    others.sort_by_key(|&line| {
        let from_others = matches.iter().map(|&other| distance(line, other) * 2);
        from_others.fold(distance(line, best), u32::min)
    });
    others
}

fn excerpt<'a>(chosen: &BTreeSet<u32>, text_of: impl Fn(u32) -> &'a str) -> Vec<Line> {
    let chosen = with_brackets_between(chosen, &text_of);
    let common = chosen.iter().map(|&line| indent(text_of(line))).min();
    let line = |&line: &u32| {
        Line::new(
            line,
            clip(&text_of(line)[common.unwrap_or(0)..], 0, MAX_WIDTH),
        )
    };
    chosen.iter().map(line).collect()
}

/// Adds the brackets that alone lie between two chosen lines, since they change what those mean.
fn with_brackets_between<'a>(
    chosen: &BTreeSet<u32>,
    text_of: impl Fn(u32) -> &'a str,
) -> BTreeSet<u32> {
    let mut lines = chosen.clone();
    for (above, below) in chosen.iter().zip(chosen.iter().skip(1)) {
        let between = above + 1..*below;
        if !between
            .clone()
            .any(|line| text_of(line).contains(char::is_alphanumeric))
        {
            lines.extend(between.filter(|line| !text_of(*line).is_empty()));
        }
    }
    lines
}

fn cost(excerpt: &[Line]) -> usize {
    let printed = |line: &Line| format!("  {}- {}\n", line.number(), line.text());
    TokenEstimate.count(&excerpt.iter().map(printed).collect::<String>())
}
