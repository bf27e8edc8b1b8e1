//! The parts of a task that are likely to stand in the repository letter for letter.

use std::ops::RangeInclusive;

use crate::ranked::literals::MAX_LITERALS;

/// A shorter text is in most files, and a longer one is rarely quoted exactly.
const LENGTHS: RangeInclusive<usize> = 4..=80;

const QUOTES: [(char, char); 4] = [('"', '"'), ('`', '`'), ('“', '”'), ('«', '»')];

/// What a task quotes, its Labels In Capitals, and its words that only code would spell so.
pub fn quotations(task: &str) -> Vec<String> {
    let mut found: Vec<String> = Vec::new();
    for line in task.lines() {
        for text in [quoted(line), labels(line), code_words(line)].concat() {
            let text = text.trim_matches(|it: char| it.is_whitespace() || ".,;:!?".contains(it));
            if LENGTHS.contains(&text.len()) && !found.iter().any(|known| known == text) {
                found.push(text.to_owned());
            }
        }
        if found.len() > MAX_LITERALS {
            break;
        }
    }
    found
}

fn quoted(line: &str) -> Vec<String> {
    let mut found = Vec::new();
    for (opening, closing) in QUOTES {
        let mut rest = line;
        while let Some((_, after)) = rest.split_once(opening)
            && let Some((inside, after)) = after.split_once(closing)
        {
            found.push(inside.to_owned());
            rest = after;
        }
    }
    found
}

/// Runs of capitalised words.
fn labels(line: &str) -> Vec<String> {
    let is_capitalised = |word: &&str| word.len() > 1 && word.starts_with(char::is_uppercase);
    let mut found = Vec::new();
    for clause in line.split([',', ';', '.', ':', '(', ')', '"', '?', '!']) {
        let words: Vec<&str> = clause.split_whitespace().collect();
        for run in words.split(|word| !is_capitalised(word)) {
            found.extend((run.len() > 1).then(|| run.join(" ")));
        }
    }
    found
}

fn code_words(line: &str) -> Vec<String> {
    let words = line.split(|it: char| it.is_whitespace() || "\"'`()=?".contains(it));
    let is_code = |word: &&str| {
        let inner = word.trim_end_matches(['.', ',', ';', ':']);
        let mut pairs = inner.chars().zip(inner.chars().skip(1));
        inner.contains(['_', '/', '.', '{', '['])
            || pairs.any(|(a, b)| a.is_lowercase() && b.is_uppercase())
    };
    words.filter(is_code).map(str::to_owned).collect()
}
