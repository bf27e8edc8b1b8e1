//! A list of names in a conventions file.

use serde::Deserialize;

/// Names with white space between them. A `*` at either end of one stands for any text.
#[derive(Default, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Words {
    /// Sorted.
    whole: Vec<String>,
    patterns: Vec<String>,
}

impl From<String> for Words {
    fn from(text: String) -> Self {
        let words = text.split_whitespace().map(str::to_owned);
        let (patterns, mut whole): (Vec<_>, Vec<_>) = words.partition(|word| word.contains('*'));
        whole.sort_unstable();
        Self { whole, patterns }
    }
}

impl Words {
    pub fn has(&self, name: &str) -> bool {
        let is_listed = self.whole.binary_search_by(|word| word.as_str().cmp(name));
        is_listed.is_ok() || self.patterns.iter().any(|pattern| matches(pattern, name))
    }

    /// The names that have no `*`.
    pub fn whole(&self) -> impl Iterator<Item = &str> {
        self.whole.iter().map(String::as_str)
    }

    pub fn is_empty(&self) -> bool {
        self.whole.is_empty() && self.patterns.is_empty()
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    let text = pattern.trim_matches('*');
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (true, true) => name.contains(text),
        (true, false) => name.ends_with(text),
        (false, _) => name.starts_with(text),
    }
}
