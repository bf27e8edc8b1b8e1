//! What remains of a finished piece of work, beside the user's request and the model's answer.

use std::fmt;

use context_core::internal::shell::Activity;
use context_core::internal::{Printable, clip, path};

const MAX_EDITED: usize = 12;
const MAX_READ: usize = 3;
const MAX_CHECKS: usize = 3;
const MAX_LINE_CHARS: usize = 80;

/// What a piece of work changed, checked and read. It prints as one line.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Record {
    edited: Vec<String>,
    read: Vec<String>,
    /// The latest run of each command, oldest first.
    checks: Vec<Check>,
}

#[derive(Clone, Debug, Eq, PartialEq)]
struct Check {
    command: String,
    /// Unless the command's own status was hidden.
    failed: Option<bool>,
    /// The last line that it printed, which is where tools sum up.
    last_line: String,
    is_outdated: bool,
}

impl Record {
    /// The files that it changed.
    pub fn edited(&self) -> &[String] {
        &self.edited
    }

    /// The files that it read.
    pub fn read(&self) -> &[String] {
        &self.read
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &String> {
        self.edited.iter().chain(&self.read)
    }

    pub(super) fn add(&mut self, activity: &Activity, failed: bool, output: &str) {
        add_new(&mut self.read, activity.reads.iter().map(|it| &it.path));
        add_new(&mut self.edited, activity.edits.iter());
        for check in &mut self.checks {
            check.is_outdated |= !activity.edits.is_empty();
        }
        for (at, command) in activity.runs.iter().enumerate() {
            let is_last = at + 1 == activity.runs.len();
            let last_line = output.lines().map(str::trim).rfind(|it| !it.is_empty());
            let last_line = last_line.filter(|_| is_last && activity.ends_with_run);
            let command = clip(command, 0, MAX_LINE_CHARS).into_owned();
            self.checks.retain(|check| check.command != command);
            self.checks.push(Check {
                command,
                failed: (is_last && activity.has_status_of_run).then_some(failed),
                last_line: clip(last_line.unwrap_or(""), 0, MAX_LINE_CHARS).into_owned(),
                is_outdated: false,
            });
            self.checks
                .drain(..self.checks.len().saturating_sub(MAX_CHECKS));
        }
    }
}

fn add_new<'a>(files: &mut Vec<String>, more: impl Iterator<Item = &'a String>) {
    for file in more {
        if !files.contains(file) {
            files.push(file.clone());
        }
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let only_read = self.read.iter().filter(|it| !self.edited.contains(it));
        let mut parts = Vec::new();
        parts.extend(list("edited", self.edited.iter(), MAX_EDITED));
        parts.extend(self.checks.iter().map(Check::to_string));
        parts.extend(list("read", only_read, MAX_READ));
        match parts.is_empty() {
            true => f.write_str("named no file"),
            false => write!(f, "{}", Printable(&parts.join("; "))),
        }
    }
}

fn list<'a>(verb: &str, files: impl Iterator<Item = &'a String>, max: usize) -> Option<String> {
    let mut names = Vec::from_iter(files.map(|file| path::shown(file)));
    let rest = match names.len().saturating_sub(max) {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    names.truncate(max);
    (!names.is_empty()).then(|| format!("{verb} {}{rest}", names.join(", ")))
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let status = self.failed.map(|it| if it { "failed" } else { "exit 0" });
        let line = Some(self.last_line.as_str()).filter(|line| !line.is_empty());
        let age = self.is_outdated.then_some("before the last edit");
        let remarks = Vec::from_iter([status, age, line].into_iter().flatten());
        write!(f, "ran `{}`", self.command)?;
        match remarks.is_empty() {
            true => Ok(()),
            false => write!(f, " ({})", remarks.join(", ")),
        }
    }
}
