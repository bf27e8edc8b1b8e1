//! The reads, searches, edits and runs of a whole script. Models put several in one command.

use std::collections::HashMap;

use super::programs::Purpose;
use super::scope::{Scope, alternatives};
use super::{Simple, split};

/// A longer script is taken for one run.
const MAX_SCRIPT_BYTES: usize = 256 << 10;
/// Of the reads, edits and runs of one script, no more than this many each are listed.
const MAX_LISTED: usize = 256;

/// What a call did.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Activity {
    /// The files that it printed.
    pub reads: Vec<Read>,
    /// How many searches it made.
    pub searches: u64,
    /// Whether it printed source besides, such as the lines around a match.
    pub has_other_source: bool,
    /// The files that it changed. For a script in another language, these are a guess.
    pub edits: Vec<String>,
    /// Every other program that it ran, such as a build or a test, with its arguments.
    pub runs: Vec<String>,
    /// Whether the output ends with that of the last of `runs`.
    pub ends_with_run: bool,
    /// Whether the exit status is that of the last of `runs`. A pipe would hide it.
    pub has_status_of_run: bool,
}

/// Lines of a file that were printed.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Read {
    /// The file, absolute or from the folder in which the script began.
    pub path: String,
    /// Which of its lines.
    pub lines: Lines,
}

/// Which lines of a file.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Lines {
    /// All of them.
    All,
    /// From the first to the last of these.
    Range(u32, u32),
    /// It is not known which.
    Some,
}

impl Read {
    /// Whether this surely printed all that `other` did.
    pub fn covers(&self, other: &Self) -> bool {
        self.path == other.path
            && match (self.lines, other.lines) {
                (Lines::All, _) => true,
                (Lines::Range(first, last), Lines::Range(start, end)) => {
                    first <= start && end <= last
                }
                _ => false,
            }
    }
}

impl Activity {
    /// What a shell script does.
    pub fn of_script(script: &str) -> Self {
        let mut activity = Self::default();
        if script.len() > MAX_SCRIPT_BYTES {
            return activity;
        }
        let commands = split(script);
        // That of the script itself, which is 0, and of each subshell.
        let mut scopes: HashMap<usize, Scope<'_>> = HashMap::new();
        for pipeline in commands.chunk_by(|_, next| next.is_piped) {
            let first = &pipeline[0];
            let scope = scopes.remove(&first.subshell);
            let mut scope = scope
                .or_else(|| scopes.get(&0).cloned())
                .unwrap_or_default();
            activity.add(pipeline, &scope);
            scope.follow(first);
            // A subshell that has been left is never entered again.
            scopes.retain(|subshell, _| *subshell == 0);
            scopes.insert(first.subshell, scope);
        }
        activity
    }

    /// Whether the result holds source, which a model may yet edit from.
    pub fn has_source(&self) -> bool {
        self.has_other_source || !self.reads.is_empty()
    }

    /// The files that it read or changed.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        let read = self.reads.iter().map(|read| &read.path);
        read.chain(&self.edits).map(String::as_str)
    }

    fn add(&mut self, pipeline: &[Simple], scope: &Scope<'_>) {
        let (mut runs, mut searches, mut has_other_source) = (Vec::new(), false, false);
        let (mut viewed, mut lines) = (Vec::new(), Lines::All);
        let mut written = Vec::new();
        for command in pipeline {
            match Purpose::of(command) {
                Purpose::View(files, these) => {
                    viewed.extend(files);
                    lines = if lines == Lines::All {
                        these
                    } else {
                        Lines::Some
                    };
                }
                Purpose::Search { has_context } => {
                    searches = true;
                    has_other_source |= has_context;
                }
                Purpose::OldSource => has_other_source = true,
                Purpose::Edit(files) => written.extend(files),
                Purpose::Auxiliary => lines = Lines::Some,
                Purpose::Run => runs.extend(
                    command
                        .call()
                        .map(|(program, arguments)| [vec![program], arguments].concat().join(" ")),
                ),
            }
        }
        let outputs = pipeline.iter().flat_map(|it| &it.outputs);
        let outputs = Vec::from_iter(outputs.filter(|it| !it.starts_with("/dev/")));
        self.ends_with_run = !runs.is_empty();
        self.has_status_of_run = self.ends_with_run && pipeline.len() == 1;
        if self.ends_with_run {
            // What a program writes is its report, and no edit.
            self.runs.extend(runs);
            self.runs
                .drain(..self.runs.len().saturating_sub(MAX_LISTED));
        } else if !outputs.is_empty() || !written.is_empty() {
            written.extend(outputs.into_iter().map(String::as_str));
            self.add_edits(&written, scope);
        } else {
            self.has_other_source |= has_other_source;
            match searches {
                true => self.searches += 1,
                false => self.add_reads(&viewed, lines, scope),
            }
        }
    }

    fn add_edits(&mut self, files: &[&str], scope: &Scope<'_>) {
        for file in files.iter().filter_map(|file| scope.resolve(file)) {
            if self.edits.len() < MAX_LISTED && !self.edits.contains(&file) {
                self.edits.push(file);
            }
        }
    }

    fn add_reads(&mut self, files: &[&str], lines: Lines, scope: &Scope<'_>) {
        for file in files.iter().flat_map(|file| alternatives(file)) {
            match scope
                .resolve(&file)
                .filter(|_| self.reads.len() < MAX_LISTED)
            {
                Some(path) => self.reads.push(Read { path, lines }),
                None => self.has_other_source = true,
            }
        }
    }
}
