//! Which file a word of a script names.

use super::Simple;
use crate::internal::path;

/// No system has a longer path.
const MAX_PATH_BYTES: usize = 4096;
const MAX_VARIABLES: usize = 32;

/// The folder that a shell is in, and the variables that the script has set.
#[derive(Clone, Debug, Default)]
pub(super) struct Scope<'a> {
    folder: String,
    variables: Vec<(&'a str, &'a str)>,
}

impl<'a> Scope<'a> {
    /// Takes note of a `cd` or an assignment.
    pub(super) fn follow(&mut self, command: &'a Simple) {
        match command.call() {
            Some(("cd", arguments)) => {
                if let Some(folder) = arguments.first().and_then(|to| self.resolve(to)) {
                    self.folder = folder;
                }
            }
            Some(_) => {}
            None => {
                let assigned = command.words.iter().filter_map(|it| it.split_once('='));
                self.variables.extend(assigned);
                let excess = self.variables.len().saturating_sub(MAX_VARIABLES);
                self.variables.drain(..excess);
            }
        }
    }

    /// The file that a word names, unless only the shell could tell.
    pub(super) fn resolve(&self, word: &str) -> Option<String> {
        let word = self.expand(word)?;
        let is_too_long = self.folder.len() + word.len() > MAX_PATH_BYTES;
        if is_too_long || word.contains(['$', '~', '*', '?', '{']) {
            return None;
        }
        let folder = if word.starts_with('/') {
            "/"
        } else {
            &self.folder
        };
        let start = if folder.starts_with('/') { "/" } else { "" };
        Some(format!("{start}{}", path::join(folder, &word)?))
    }

    /// A script keeps a file or a long folder in a variable, as in `$dir/a.py`.
    fn expand(&self, word: &str) -> Option<String> {
        let Some(rest) = word.strip_prefix('$') else {
            return Some(word.to_owned());
        };
        let (name, rest) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let name = name.trim_matches(['{', '}']);
        let (_, value) = self.variables.iter().rfind(|(known, _)| *known == name)?;
        (value.len() <= MAX_PATH_BYTES).then(|| format!("{value}{rest}"))
    }
}

/// `a.py` and `b.py` for `{a,b}.py`.
pub(super) fn alternatives(word: &str) -> Vec<String> {
    let parts = word
        .split_once('{')
        .filter(|(start, _)| word.len() <= MAX_PATH_BYTES && !start.ends_with('$'))
        .and_then(|(start, rest)| Some((start, rest.split_once('}')?)));
    match parts {
        Some((start, (choices, end))) => (choices.split(','))
            .map(|choice| format!("{start}{choice}{end}"))
            .collect(),
        None => vec![word.to_owned()],
    }
}
