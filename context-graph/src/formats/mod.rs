//! Manifests and configuration, read as people save them and within bounds.

pub mod assignment;
pub mod json;
pub mod xml;
pub mod yaml;

use std::cell::RefCell;
use std::collections::BTreeSet;

use context_core::Snapshot;
use context_core::internal::facts::MAX_PARSED_BYTES;
use context_core::internal::path;
use serde_json::Value;

/// No manifest that a person wrote is larger.
pub const MAX_MANIFEST_BYTES: u64 = 2 << 20;

/// Why a file does not parse.
pub struct Fault {
    /// Where, from 1.
    pub line: usize,
    /// What is wrong, as the middle of a note.
    pub problem: &'static str,
}

/// Reads manifests, and keeps a note of each that it cannot use.
pub struct Reader<'a> {
    /// The files that it reads.
    pub snapshot: &'a Snapshot,
    /// What the loss of a file means to the user, as the end of a note.
    loss: &'static str,
    notes: RefCell<BTreeSet<String>>,
}

impl<'a> Reader<'a> {
    /// A reader whose notes end in `loss`, such as `what it declares is missing`.
    pub fn new(snapshot: &'a Snapshot, loss: &'static str) -> Self {
        Self {
            snapshot,
            loss,
            notes: RefCell::default(),
        }
    }

    /// A sentence for each file that could not be used, with its path and line.
    pub fn notes(&self) -> Vec<String> {
        self.notes.borrow().iter().cloned().collect()
    }

    /// A file's text, with `\n` for any line ending. A file that does not exist gives no note.
    pub fn text(&self, file: &str) -> Option<String> {
        if self.snapshot.file(file)?.size > MAX_MANIFEST_BYTES {
            self.note(
                file,
                None,
                &format!("over {} MiB", MAX_MANIFEST_BYTES >> 20),
            );
            return None;
        }
        let text = self.snapshot.read_text(file);
        let text = text.inspect_err(|error| self.note(file, None, &error.to_string()));
        Some(text.ok()?.replace("\r\n", "\n").replace('\r', "\n"))
    }

    /// A JSON file, which may have comments and trailing commas.
    pub fn json(&self, file: &str) -> Option<Value> {
        self.checked(file, json::parse(&self.text(file)?))
    }

    /// The root element of an XML file.
    pub fn xml(&self, file: &str) -> Option<xml::Element> {
        self.checked(file, xml::parse(&self.text(file)?))
    }

    /// A TOML file as a JSON value, whose missing keys can be indexed.
    pub fn toml(&self, file: &str) -> Option<Value> {
        let text = self.text(file)?;
        let parsed = toml::from_str(&text).map_err(|error| Fault {
            line: line_at(&text, error.span().map_or(0, |span| span.start)),
            problem: "not valid TOML",
        });
        self.checked(file, parsed)
    }

    /// What was parsed from a file. A fault becomes a note.
    pub fn checked<T>(&self, file: &str, parsed: Result<T, Fault>) -> Option<T> {
        let note = |fault: &Fault| self.note(file, Some(fault.line), fault.problem);
        parsed.inspect_err(note).ok()
    }

    /// Records that a file could not be used.
    pub fn note(&self, file: &str, line: Option<usize>, problem: &str) {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        let note = format!("{}{line}: {problem}, so {}.", path::shown(file), self.loss);
        self.notes.borrow_mut().insert(note);
    }
}

/// The text of a source file, unless it is too large to be parsed.
pub fn source_text(snapshot: &Snapshot, file: &str) -> Option<String> {
    let is_small = snapshot.file(file)?.size <= MAX_PARSED_BYTES;
    is_small.then(|| snapshot.read_text(file).ok())?
}

/// The line, from 1, that holds a byte.
pub fn line_at(text: &str, offset: usize) -> usize {
    let before = text.bytes().take(offset);
    1 + before.filter(|byte| *byte == b'\n').count()
}
