//! The manifests and settings that decide a runner, each read once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use context_core::Snapshot;
use context_core::internal::path;
use context_graph::internal::formats::Reader;
use context_graph::internal::formats::xml::Element;
use serde_json::Value;

type ByPath<T> = RefCell<HashMap<String, Rc<T>>>;

/// A file that is missing reads as empty. So does one that cannot be used, which is also a gap.
pub(super) struct ProjectFiles<'a> {
    reader: Reader<'a>,
    texts: ByPath<String>,
    values: ByPath<Value>,
    elements: ByPath<Element>,
}

impl<'a> ProjectFiles<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self {
            reader: Reader::new(snapshot, "a test command may be wrong or missing"),
            texts: ByPath::default(),
            values: ByPath::default(),
            elements: ByPath::default(),
        }
    }

    pub fn gaps(&self) -> Vec<String> {
        self.reader.notes()
    }

    pub fn text(&self, folder: &str, name: &str) -> Rc<String> {
        once(&self.texts, folder, name, |file| self.reader.text(file))
    }

    /// A JSON or TOML file.
    pub fn value(&self, folder: &str, name: &str) -> Rc<Value> {
        once(&self.values, folder, name, |file| {
            match path::extension(file) {
                "toml" => self.reader.toml(file),
                _ => self.reader.json(file),
            }
        })
    }

    pub fn xml(&self, folder: &str, name: &str) -> Rc<Element> {
        once(&self.elements, folder, name, |file| self.reader.xml(file))
    }

    /// Whether a word stands in a file of any format, outside lines of comment.
    pub fn mentions(&self, folder: &str, name: &str, word: &str) -> bool {
        let text = self.text(folder, name);
        let mut lines = text.lines().map(str::trim_start);
        lines.any(|line| !line.starts_with('#') && line.contains(word))
    }
}

fn once<T: Default>(
    known: &ByPath<T>,
    folder: &str,
    name: &str,
    read: impl FnOnce(&str) -> Option<T>,
) -> Rc<T> {
    let mut known = known.borrow_mut();
    let entry = known.entry(path::join(folder, name).unwrap_or_default());
    let value = entry.or_insert_with_key(|file| Rc::new(read(file).unwrap_or_default()));
    value.clone()
}
