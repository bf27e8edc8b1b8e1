//! From the names in a report, which may come from another machine, to the repository's files.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use context_core::Snapshot;
use context_core::internal::{Language, Role, path};
use context_graph::internal::formats::source_text;

/// The source files of a snapshot.
pub(crate) struct Names<'a> {
    by_stem: HashMap<&'a str, Vec<&'a str>>,
    /// The path of each Go module, the longest first, and its folder.
    go_modules: Vec<(String, &'a str)>,
}

impl<'a> Names<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        let mut by_stem: HashMap<_, Vec<_>> = HashMap::new();
        for file in snapshot.paths().filter(|file| Language::of(file).is_some()) {
            by_stem.entry(path::stem(file)).or_default().push(file);
        }
        let module = |file: &'a str| {
            let text = source_text(snapshot, file)?;
            let name = text.lines().find_map(|line| line.strip_prefix("module "))?;
            Some((name.trim().to_owned(), path::parent(file)))
        };
        let manifests = snapshot.paths().filter(|file| path::name(file) == "go.mod");
        let mut go_modules = Vec::from_iter(manifests.filter_map(module));
        go_modules.sort_by_key(|(name, _)| Reverse(name.len()));
        Self {
            by_stem,
            go_modules,
        }
    }

    /// The place of a package or file that Go names by its import path.
    pub fn go_place(&self, written: &str) -> Option<String> {
        let (module, folder) = self
            .go_modules
            .iter()
            .find(|it| path::is_within(written, &it.0))?;
        path::join(folder, &written[module.len()..])
    }

    /// The file that a path stands for within one of the folders, unless it does so in several.
    pub fn file_in(&self, folders: &[Rc<str>], written: &str) -> Option<&'a str> {
        if folders.is_empty() || written.starts_with('/') {
            return self.file(written);
        }
        let within =
            |folder: &Rc<str>| self.file(&format!("{}/{written}", folder.trim_end_matches('/')));
        let mut files = BTreeSet::from_iter(folders.iter().filter_map(within));
        files.pop_first().filter(|_| files.is_empty())
    }

    /// Whether a path is the end of more than one file's.
    pub fn fits_several(&self, written: &str) -> bool {
        let namesakes = self.by_stem.get(path::stem(written)).into_iter().flatten();
        namesakes.filter(|file| ends_in(file, written)).count() > 1
    }

    /// The file whose path ends as this one does, or that this one ends in.
    pub fn file(&self, written: &str) -> Option<&'a str> {
        let written = self
            .go_place(written)
            .filter(|_| written.ends_with(".go"))
            .unwrap_or_else(|| written.replace('\\', "/"));
        let written = written.trim_start_matches("./");
        let namesakes = self.by_stem.get(path::stem(written))?;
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
                .by_stem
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
pub(super) fn only_best<'a>(counted: impl Iterator<Item = (&'a str, usize)>) -> Option<&'a str> {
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

fn ends_in(long: &str, short: &str) -> bool {
    let start = long.strip_suffix(short);
    start.is_some_and(|start| start.is_empty() || start.ends_with('/'))
}
