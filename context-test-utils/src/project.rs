//! A fixture as a [`Codebase`] in memory, and a check of the uses that are marked in it.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use context_core::internal::facts::FileFacts;
use context_core::internal::{
    Codebase, Interrupt, Mention, NoStore, Store, Symbol, SymbolName, contains_word,
};
use context_core::{Confidence, Snapshot};
use context_resolve::{Resolver, UseKind};

/// A fixture whose files are parsed on demand.
///
/// A line that ends in `<- resolved`, `<- inferred` or `<- name_only` is marked as a use with that
/// confidence, for [`check`]. The mark is no part of the file.
pub struct Project {
    snapshot: Snapshot,
    interrupt: Interrupt,
    parsed: Mutex<HashMap<String, Option<Arc<FileFacts>>>>,
    marks: BTreeMap<(String, u32), String>,
}

impl Project {
    /// Reads a fixture, and parses nothing yet.
    pub fn new(fixture: &str) -> Self {
        let (mut files, mut marks) = (Vec::new(), BTreeMap::new());
        for (path, body) in crate::files(fixture) {
            let mut text = String::new();
            for (number, line) in (1..).zip(body.lines()) {
                let (code, mark) = line.rsplit_once(" <- ").unwrap_or((line, ""));
                text.extend([code, "\n"]);
                if !mark.is_empty() {
                    marks.insert((path.to_owned(), number), mark.to_owned());
                }
            }
            files.push((path, text));
        }
        Self {
            snapshot: Snapshot::in_memory(files),
            interrupt: Interrupt::default(),
            parsed: Mutex::default(),
            marks,
        }
    }

    /// The first definition of a name.
    pub fn symbol(&self, name: &str) -> Symbol {
        let found = Resolver::new(self).definitions(&SymbolName::parse(name).expect("a name"));
        (found.into_iter().next()).unwrap_or_else(|| panic!("{name} is not defined"))
    }

    /// The files that hold a symbol's name.
    pub fn files_with(&self, symbol: &Symbol) -> Vec<Arc<str>> {
        let mentions = self.mentions(&[symbol.name()]);
        mentions.into_iter().map(|mention| mention.path).collect()
    }

    /// The files whose facts have been asked for, sorted.
    pub fn parsed_files(&self) -> Vec<String> {
        let mut paths: Vec<_> = self
            .parsed
            .lock()
            .expect("a lock")
            .keys()
            .cloned()
            .collect();
        paths.sort();
        paths
    }

    fn describe(&self, marks: &BTreeMap<(String, u32), String>) -> String {
        let lines = marks.iter().map(|((path, number), mark)| {
            let text = self.snapshot.read_text(path).expect("a file");
            let line = text.lines().nth(*number as usize - 1).unwrap_or_default();
            format!("{path}:{number} {mark}: {}\n", line.trim())
        });
        lines.collect()
    }
}

impl Codebase for Project {
    fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    fn facts(&self, path: &str) -> Option<Arc<FileFacts>> {
        let parse = || {
            let text = self.snapshot.read_text(path).ok()?;
            context_syntax::parse(path, &text, &self.interrupt).map(Arc::new)
        };
        let mut parsed = self.parsed.lock().expect("a lock");
        parsed.entry(path.to_owned()).or_insert_with(parse).clone()
    }

    fn mentions(&self, words: &[&str]) -> Vec<Mention> {
        let mention = |index, word: &str, path: &str| {
            let (language, text) = (
                self.snapshot.language(path)?,
                self.snapshot.read_text(path).ok()?,
            );
            let numbered = (1..).zip(text.lines());
            let (lines, texts): (Vec<u32>, Vec<&str>) = numbered
                .filter(|(_, line)| contains_word(line, word))
                .unzip();
            (!lines.is_empty()).then(|| Mention {
                word: index,
                path: path.into(),
                language,
                lines,
                may_define: (texts.iter())
                    .any(|line| context_syntax::may_define(language, line, word)),
            })
        };
        let each_word = words.iter().enumerate();
        each_word
            .flat_map(|(index, word)| {
                self.snapshot
                    .paths()
                    .filter_map(move |path| mention(index, word, path))
            })
            .collect()
    }

    fn store(&self) -> &dyn Store {
        &NoStore
    }

    fn interrupt(&self) -> &Interrupt {
        &self.interrupt
    }
}

/// Checks that the marked lines, and no others, use a symbol. Imports are not marked.
#[track_caller]
pub fn check(name: &str, fixture: &str) {
    let project = Project::new(fixture);
    let target = project.symbol(name);
    let uses = Resolver::new(&project).uses(&target, &project.files_with(&target));
    let found = uses
        .iter()
        .filter(|one| one.kind != UseKind::Import)
        .map(|one| {
            let mark = match one.confidence {
                Confidence::Resolved => "resolved",
                Confidence::Inferred => "inferred",
                _ => "name_only",
            };
            ((one.path.to_string(), one.position.line), mark.to_owned())
        });
    let (found, expected) = (
        project.describe(&found.collect()),
        project.describe(&project.marks),
    );
    assert!(found == expected, "found:\n{found}expected:\n{expected}");
}
