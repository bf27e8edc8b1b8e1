//! Finds a JavaScript test by its title, since Jest's and Node's reports may give nothing else.

use std::collections::{BTreeMap, HashMap};

use context_core::Snapshot;
use context_core::internal::Language;
use context_graph::internal::formats::source_text;
use regex::Regex;

use super::Outcome;
use super::names::only_best;
use crate::may_be_test;

const TITLE: &str =
    r#"\b(?:describe|suite|it|test)(?:\.\w+)*\(\s*(?:'([^'\n]+)'|"([^"\n]+)"|`([^`\n]+)`)"#;
/// A reporter joins a case's title to those of its suites. Only so many joints are tried.
const MAX_WORDS: usize = 64;

/// The test files that have each title.
pub(crate) struct Titles<'a>(HashMap<String, Vec<&'a str>>);

impl<'a> Titles<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        let mut titles: HashMap<_, Vec<_>> = HashMap::new();
        let pattern = Regex::new(TITLE);
        let is_script =
            |file| Language::of(file).map(Language::family) == Some(Language::TypeScript);
        for file in snapshot
            .paths()
            .filter(|file| is_script(file) && may_be_test(file))
        {
            let text = source_text(snapshot, file).unwrap_or_default();
            for found in pattern.iter().flat_map(|it| it.captures_iter(&text)) {
                let (_, [title]) = found.extract();
                let files = titles.entry(title.trim().to_owned()).or_default();
                if files.last() != Some(&file) {
                    files.push(file);
                }
            }
        }
        Self(titles)
    }

    /// The one file whose titles explain the most of a case's names.
    pub fn file_of(&self, outcome: &Outcome) -> Option<&'a str> {
        let mut explained: BTreeMap<&str, usize> = BTreeMap::new();
        for name in outcome.names.iter().map(|name| name.trim()) {
            let endings = name
                .match_indices(' ')
                .take(MAX_WORDS)
                .map(|(at, _)| &name[at + 1..]);
            let longest = [name]
                .into_iter()
                .chain(endings)
                .find_map(|it| self.0.get_key_value(it));
            for (title, files) in longest.into_iter() {
                for file in files {
                    *explained.entry(file).or_default() += title.len();
                }
            }
        }
        only_best(explained.into_iter())
    }
}
