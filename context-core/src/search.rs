//! The description of a text search.

use crate::internal::spellings;

/// A text search, with ripgrep's meaning for each option.
///
/// ```
/// use context_core::Search;
///
/// // rg -i -t py -C 2 'def \w+_email' src
/// let search = Search::regex(r"def \w+_email")
///     .ignore_case(true)
///     .file_type("py")
///     .context(2, 2)
///     .path("src");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Search(SearchOptions);

/// The fields of a [`Search`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SearchOptions {
    /// A line matches if any of these does.
    pub patterns: Vec<String>,
    /// The patterns are literals (`-F`).
    pub fixed: bool,
    /// `-i`
    pub ignore_case: bool,
    /// `-w`
    pub whole_word: bool,
    /// Files and folders to search, relative to the root. Empty means everything.
    pub paths: Vec<String>,
    /// `-g`
    pub globs: Vec<String>,
    /// `-t`
    pub file_types: Vec<String>,
    /// `-B`
    pub before: usize,
    /// `-A`
    pub after: usize,
    /// What to report of each file.
    pub report: Report,
}

impl SearchOptions {
    /// A search for exact text.
    pub fn literal(text: impl Into<String>) -> Self {
        Self {
            patterns: vec![text.into()],
            fixed: true,
            ..Self::default()
        }
    }

    /// A search for any of some names, as whole words, however their accents are written.
    pub fn words(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let names = names.into_iter().map(Into::into);
        Self {
            patterns: names.flat_map(|name| spellings(&name)).collect(),
            fixed: true,
            whole_word: true,
            ..Self::default()
        }
    }
}

/// What a search reports of each matching file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Report {
    /// Its matching lines.
    #[default]
    Lines,
    /// Its path (`-l`).
    Files,
    /// Its number of matching lines (`-c`).
    Counts,
}

impl Search {
    /// Searches for a regex, in the syntax of the `regex` crate.
    pub fn regex(pattern: impl Into<String>) -> Self {
        Self(SearchOptions {
            patterns: vec![pattern.into()],
            ..SearchOptions::default()
        })
    }

    /// Searches for exact text (`-F`).
    pub fn literal(text: impl Into<String>) -> Self {
        Self(SearchOptions::literal(text))
    }

    /// Also matches this pattern, read as the first one is (`-e`).
    pub fn or(mut self, pattern: impl Into<String>) -> Self {
        self.0.patterns.push(pattern.into());
        self
    }

    /// Matches in any case (`-i`).
    pub fn ignore_case(mut self, yes: bool) -> Self {
        self.0.ignore_case = yes;
        self
    }

    /// Matches whole words only (`-w`).
    pub fn whole_word(mut self, yes: bool) -> Self {
        self.0.whole_word = yes;
        self
    }

    /// Adds a file or folder to search, in place of the whole root.
    pub fn path(mut self, path: impl Into<String>) -> Self {
        self.0.paths.push(path.into());
        self
    }

    /// Keeps the files that match a glob, or with a leading `!` drops them (`-g`). Later globs win.
    pub fn glob(mut self, glob: impl Into<String>) -> Self {
        self.0.globs.push(glob.into());
        self
    }

    /// Adds one of ripgrep's file types, such as `py` or `rust` (`-t`).
    pub fn file_type(mut self, name: impl Into<String>) -> Self {
        self.0.file_types.push(name.into());
        self
    }

    /// Shows lines before and after each match (`-B`, `-A`).
    pub fn context(mut self, before: usize, after: usize) -> Self {
        (self.0.before, self.0.after) = (before, after);
        self
    }

    /// Reports only the paths of matching files (`-l`).
    pub fn files_only(mut self) -> Self {
        self.0.report = Report::Files;
        self
    }

    /// Reports each file's number of matching lines (`-c`).
    pub fn counts(mut self) -> Self {
        self.0.report = Report::Counts;
        self
    }

    #[doc(hidden)]
    pub fn options(&self) -> &SearchOptions {
        &self.0
    }
}
