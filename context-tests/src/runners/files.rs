//! The manifests and settings that decide a runner, each read once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use context_core::Snapshot;
use context_core::internal::path;
use context_graph::internal::formats::Reader;
use context_graph::internal::formats::xml::Element;
use serde_json::Value;

/// What was worked out for each path.
#[derive(Default)]
pub(super) struct Memo<T>(RefCell<HashMap<String, Rc<T>>>);

impl<T> Memo<T> {
    pub fn get(&self, path: &str, compute: impl FnOnce() -> T) -> Rc<T> {
        if let Some(known) = self.0.borrow().get(path) {
            return known.clone();
        }
        let value = Rc::new(compute());
        self.0.borrow_mut().insert(path.to_owned(), value.clone());
        value
    }
}

/// A file that is missing reads as empty. So does one that cannot be used, which is also a gap.
pub(super) struct ProjectFiles<'a> {
    reader: Reader<'a>,
    texts: Memo<String>,
    values: Memo<Value>,
    elements: Memo<Element>,
}

impl<'a> ProjectFiles<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self {
            reader: Reader::new(snapshot, "a test command may be wrong or missing"),
            texts: Memo::default(),
            values: Memo::default(),
            elements: Memo::default(),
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
    known: &Memo<T>,
    folder: &str,
    name: &str,
    read: impl FnOnce(&str) -> Option<T>,
) -> Rc<T> {
    let file = path::join(folder, name).unwrap_or_default();
    known.get(&file, || read(&file).unwrap_or_default())
}

/// The strings of a list in a manifest.
pub(super) fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
}
