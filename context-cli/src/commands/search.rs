//! The flags of `ctx search`, which follow ripgrep's.

use clap::{ArgAction, Args};
use context_router::{Error, Query, Result, Search};
use serde::Deserialize;

use super::question::{Expand, Shape, one_or_many};

#[derive(Debug, Default, Args, Deserialize)]
#[serde(default)]
pub struct SearchArgs {
    /// A regex. With -e, the first path
    #[arg(required_unless_present = "patterns")]
    pattern: Option<String>,
    /// Files and folders to search [default: the whole root]
    #[arg(value_name = "PATH")]
    #[serde(deserialize_with = "one_or_many")]
    paths: Vec<String>,
    /// A pattern; repeat it to match any of several
    #[arg(
        short = 'e',
        long = "regexp",
        value_name = "PATTERN",
        allow_hyphen_values = true
    )]
    patterns: Vec<String>,
    /// Take the patterns as literal text
    #[arg(short = 'F', long = "fixed-strings")]
    #[serde(skip)]
    fixed: bool,
    /// How `ctx serve` says `-F`: false means literal text.
    #[arg(skip)]
    regex: Option<bool>,
    /// Match in any case
    #[arg(short, long)]
    ignore_case: bool,
    /// Match whole words only
    #[arg(short, long = "word-regexp")]
    word: bool,
    /// Keep the files that match; with a leading ! drop them
    #[arg(short, long = "glob", alias = "include", value_name = "GLOB")]
    #[serde(deserialize_with = "one_or_many")]
    globs: Vec<String>,
    /// Keep the files of one of ripgrep's types, such as py
    #[arg(short, long = "type", value_name = "TYPE")]
    #[serde(deserialize_with = "one_or_many")]
    types: Vec<String>,
    /// List only the matching files
    #[arg(short = 'l', long, overrides_with = "count")]
    files_with_matches: bool,
    /// Count each file's matching lines
    #[arg(short, long)]
    count: bool,
    /// Show lines after each match
    #[arg(short = 'A', long = "after-context", value_name = "N")]
    after: Option<usize>,
    /// Show lines before each match
    #[arg(short = 'B', long = "before-context", value_name = "N")]
    before: Option<usize>,
    /// Show lines before and after each match
    #[arg(short = 'C', long, value_name = "N")]
    context: Option<usize>,
    /// Habits from grep and ripgrep that ask for what a search does anyway should not be errors.
    #[arg(
        short = 'n',
        short_aliases = ['E', 'H', 'R'],
        long = "line-number",
        aliases = ["extended-regexp", "hidden", "no-heading", "recursive", "with-filename"],
        action = ArgAction::Count,
        hide = true
    )]
    #[serde(skip)]
    _habits: u8,
    #[command(flatten)]
    #[serde(flatten)]
    shape: Shape,
}

impl SearchArgs {
    pub fn into_query(mut self, expand: Expand<'_>) -> Result<Query> {
        match self.pattern {
            Some(pattern) if self.patterns.is_empty() => self.patterns.push(expand(pattern)?),
            Some(path) => self.paths.insert(0, path),
            None => {}
        }
        let (first, rest) = self.patterns.split_first().ok_or(Error::EmptyQuestion)?;
        let is_literal = self.fixed || self.regex == Some(false);
        let lines = |side: Option<usize>| side.or(self.context).unwrap_or(0);
        let mut search = if is_literal {
            Search::literal(first)
        } else {
            Search::regex(first)
        }
        .ignore_case(self.ignore_case)
        .whole_word(self.word)
        .context(lines(self.before), lines(self.after));
        search = rest.iter().fold(search, Search::or);
        search = self.paths.iter().fold(search, Search::path);
        search = self.globs.iter().fold(search, Search::glob);
        search = self.types.iter().fold(search, Search::file_type);
        if self.files_with_matches {
            search = search.files_only();
        } else if self.count {
            search = search.counts();
        }
        self.shape.apply(Query::search(search))
    }
}
