//! Rates a user's request, so that a host can pick a model for it.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;

/// Past these sizes a request has many parts, whatever its words.
const MAX_LIGHT_WORDS: usize = 60;
const MAX_LIGHT_STEPS: usize = 2;
const MAX_LIGHT_FILES: usize = 2;

/// The beginnings of words that call for reasoning, by what they call for.
#[rustfmt::skip]
const DEMANDING: &[(&str, &[&str])] = &[
    ("asks for a diagnosis", &[
        "why", "debug", "diagnos", "investigat", "crash", "flak", "intermittent", "regress",
        "leak", "corrupt", "fail", "broken", "bug", "traceback", "panic", "segfault", "wrong",
    ]),
    ("asks for design or judgement", &[
        "design", "redesign", "architect", "refactor", "restructur", "rewrit", "migrat",
        "implement", "review", "audit", "tradeoff", "compar", "optimi", "should",
    ]),
    ("touches a risky area", &[
        "concurren", "deadlock", "race", "secur", "vulnerab", "encrypt", "transaction", "unsafe",
        "performance",
    ]),
    ("has a wide scope", &["across", "everywhere", "throughout", "entire", "codebase"]),
];

/// Words that open a question which the repository answers by itself.
const LOOKUP: &[&str] = &[
    "where", "which", "who", "what", "find", "list", "show", "locate", "print", "count",
];

/// Words that open a chore with one obvious way to do it.
const CHORE: &[&str] = &[
    "run", "rename", "format", "reformat", "bump", "commit", "stage", "sort", "lint",
];

/// Words that make any edit a small one.
const TRIFLE: &[&str] = &[
    "typo",
    "typos",
    "spelling",
    "comment",
    "docstring",
    "whitespace",
    "indentation",
    "changelog",
];

/// Words that carry a further task, such as the second half of "run it and fix it".
const OPEN_ENDED: &[&str] = &["fix", "add", "make", "build", "write", "solve", "change"];

const COURTESY: &[&str] = &["please", "can", "could", "would", "you", "now", "just"];

/// How much a request asks of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Demand {
    /// A look-up or a mechanical edit.
    Light,
    /// Anything else.
    Demanding,
}

/// How much a request asks of a model, with the reasons for it.
///
/// The rating depends on the text alone. A request is light only if something shows it to be and
/// nothing speaks against it, since a weak model on a hard task costs more than the reverse. The
/// words that it knows are English.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Rating {
    demand: Demand,
    reasons: Vec<String>,
}

impl Rating {
    /// Rates a request as the user typed it.
    pub fn of(request: &str) -> Self {
        let words = prose_words(request);
        let mut reasons = demanding_words(&words);
        reasons.extend(demanding_shape(request));
        if !reasons.is_empty() {
            let demand = Demand::Demanding;
            return Self { demand, reasons };
        }
        let (demand, reason) = match light_reason(&words) {
            Some(reason) => (Demand::Light, reason),
            None => (Demand::Demanding, "nothing shows it to be light".to_owned()),
        };
        let reasons = vec![reason];
        Self { demand, reasons }
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let demand = match self.demand {
            Demand::Light => "light",
            Demand::Demanding => "demanding",
        };
        write!(f, "{demand}: {}", self.reasons.join("; "))
    }
}

/// The words in lower case, less identifiers and paths: `debugLog` asks for no debugging.
fn prose_words(request: &str) -> Vec<String> {
    let is_prose = |word: &&str| {
        let is_camel_case =
            word.chars().skip(1).any(char::is_uppercase) && word.chars().any(char::is_lowercase);
        !word.is_empty() && !is_camel_case && word.chars().all(char::is_alphabetic)
    };
    (request.split_whitespace().map(without_punctuation))
        .map(|word| word.strip_suffix("'s").unwrap_or(word))
        .filter(is_prose)
        .map(str::to_lowercase)
        .collect()
}

fn without_punctuation(word: &str) -> &str {
    word.trim_matches(['.', ',', ':', ';', '!', '?', '(', ')'])
}

fn demanding_words(words: &[String]) -> Vec<String> {
    let reason = |(what, stems): &(&str, &[&str])| {
        let has_stem = |word: &&String| stems.iter().any(|stem| word.starts_with(stem));
        let word = words.iter().find(has_stem)?;
        Some(format!("{what} ({word})"))
    };
    DEMANDING.iter().filter_map(reason).collect()
}

fn demanding_shape(request: &str) -> Vec<String> {
    let words = || request.split_whitespace().map(without_punctuation);
    let files: BTreeSet<&str> = words().filter(|word| is_path(word)).collect();
    let steps = request.lines().filter(|line| is_list_item(line)).count();
    [
        (words().count(), MAX_LIGHT_WORDS, "words"),
        (steps, MAX_LIGHT_STEPS, "steps"),
        (files.len(), MAX_LIGHT_FILES, "files"),
    ]
    .into_iter()
    .filter(|(count, limit, _)| count > limit)
    .map(|(count, _, what)| format!("has {count} {what}"))
    .collect()
}

fn is_path(word: &str) -> bool {
    let word = word.trim_matches('`');
    word.contains('/') || context_core::internal::Language::of(word).is_some()
}

fn is_list_item(line: &str) -> bool {
    let marker = line.split_whitespace().next().unwrap_or_default();
    let number = marker.strip_suffix(['.', ')']).unwrap_or_default();
    matches!(marker, "-" | "*") || number.parse::<u8>().is_ok()
}

fn light_reason(words: &[String]) -> Option<String> {
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let has_second_task = (words.windows(2))
        .any(|pair| matches!(pair[0], "and" | "then") && OPEN_ENDED.contains(&pair[1]));
    if has_second_task {
        return None;
    }
    let opening = words.iter().find(|word| !COURTESY.contains(word))?;
    if LOOKUP.contains(opening) {
        return Some(format!("is a look-up ({opening})"));
    }
    if CHORE.contains(opening) {
        return Some(format!("is a chore ({opening})"));
    }
    // Further on, such a word is more often the topic: "add a page to post a comment".
    let trifle = words.iter().take(4).find(|word| TRIFLE.contains(word))?;
    Some(format!("is a small edit ({trifle})"))
}
