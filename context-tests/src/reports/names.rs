//! From the names in a report, which may come from another machine, to the repository's files.

use std::collections::HashMap;

use context_core::Snapshot;
use context_core::internal::{Language, Role, path};

/// The source files of a snapshot, by their stems.
pub(crate) struct Names<'a>(HashMap<&'a str, Vec<&'a str>>);

impl<'a> Names<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        let mut by_stem: HashMap<_, Vec<_>> = HashMap::new();
        for file in snapshot.paths().filter(|file| Language::of(file).is_some()) {
            by_stem.entry(path::stem(file)).or_default().push(file);
        }
        Self(by_stem)
    }

    /// The file whose path ends as this one does, or that this one ends in.
    pub fn file(&self, written: &str) -> Option<&'a str> {
        let written = written.replace('\\', "/");
        let written = written.trim_start_matches("./");
        let ends_in = |long: &str, short: &str| {
            long.strip_suffix(short)
                .is_some_and(|start| start.is_empty() || start.ends_with('/'))
        };
        let namesakes = self.0.get(path::stem(written))?;
        let whole = namesakes
            .iter()
            .filter(|file| ends_in(written, file))
            .max_by_key(|file| file.len());
        if Role::of(written) == Role::Vendored {
            return None;
        }
        whole.copied().or_else(|| {
            only_best(
                namesakes
                    .iter()
                    .map(|file| (*file, shared_ending(file, written)))
                    .filter(|(file, shared)| ends_in(file, written) || *shared >= 2),
            )
        })
    }

    /// The test file that a path, or a dotted name of a module, class or function, stands for.
    pub fn test(&self, written: &str) -> Option<&'a str> {
        if let Some(file) = self.file(written) {
            return Some(file);
        }
        let parts: Vec<&str> = written
            .split(['.', '\\', '/', ':', '$', '+', '|'])
            .filter(|part| !part.is_empty())
            .collect();
        (1..=parts.len()).rev().find_map(|length| {
            let namesakes = self
                .0
                .get(parts[length - 1])?
                .iter()
                .filter(|file| Role::of(file) == Role::Test);
            let module = parts[..length].join("/");
            only_best(namesakes.map(|file| {
                (
                    *file,
                    shared_ending(path::parent(file), path::parent(&module)),
                )
            }))
        })
    }
}

/// The file with the highest count, unless another has as many.
fn only_best<'a>(counted: impl Iterator<Item = (&'a str, usize)>) -> Option<&'a str> {
    let mut counted = Vec::from_iter(counted);
    counted.sort_by_key(|(_, count)| *count);
    match counted.as_slice() {
        [.., (_, second), (_, first)] if first == second => None,
        all => all.last().map(|(file, _)| *file),
    }
}

fn shared_ending(a: &str, b: &str) -> usize {
    a.rsplit('/')
        .zip(b.rsplit('/'))
        .take_while(|(a, b)| a.eq_ignore_ascii_case(b))
        .count()
}
