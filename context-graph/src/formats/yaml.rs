//! YAML as flat nodes with line numbers.
//!
//! An alias shares its anchor's node and nothing recurses. A file whose aliases loop or multiply is
//! refused, so a walk over all its values ends soon.

use std::collections::{HashMap, HashSet};

use yaml_rust2::parser::{Event, Parser};

use super::Fault;

/// How many values a file may stand for once its aliases are written out.
const MAX_VALUES: usize = 2_000_000;
/// How many mappings one may inherit from through `<<`.
const MAX_MERGES: usize = 32;

/// The documents of one file.
#[derive(Default)]
pub struct Yaml {
    nodes: Vec<Data>,
    documents: Vec<usize>,
}

struct Data {
    line: u32,
    shape: Shape,
    /// The items of a list, or the keys and values of a mapping in turn.
    children: Vec<usize>,
    /// How many values it stands for, itself included. `None` until it ends.
    values: Option<usize>,
}

#[derive(PartialEq)]
enum Shape {
    Scalar(String),
    List,
    Mapping,
}

/// A value, or the absence of one, so that look-ups can be chained.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    yaml: &'a Yaml,
    index: Option<usize>,
}

impl Yaml {
    /// Reads every document of a text.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let invalid = |line| Fault {
            line,
            problem: "not valid YAML",
        };
        let mut parser = Parser::new_from_str(text);
        let mut yaml = Self::default();
        let mut anchors: HashMap<usize, usize> = HashMap::new();
        let mut open = Vec::new();
        // The values so far, and that count at the start of each open node.
        let (mut values, mut starts) = (0, Vec::new());
        loop {
            let (event, marker) = (parser.next_token()).map_err(|e| invalid(e.marker().line()))?;
            let (shape, anchor) = match event {
                Event::StreamEnd => return Ok(yaml),
                Event::Scalar(text, _, anchor, _) => (Shape::Scalar(text), anchor),
                Event::SequenceStart(anchor, _) => (Shape::List, anchor),
                Event::MappingStart(anchor, _) => (Shape::Mapping, anchor),
                Event::Alias(anchor) => {
                    let index = *anchors.get(&anchor).ok_or(invalid(marker.line()))?;
                    values += yaml.nodes[index].values.unwrap_or(MAX_VALUES);
                    if values > MAX_VALUES {
                        return Err(Fault {
                            line: marker.line(),
                            problem: "its aliases loop or stand for over 2 million values",
                        });
                    }
                    yaml.attach(&open, index);
                    continue;
                }
                Event::SequenceEnd | Event::MappingEnd => {
                    if let Some((index, start)) = open.pop().zip(starts.pop()) {
                        yaml.nodes[index].values = Some(values - start);
                    }
                    continue;
                }
                _ => continue,
            };
            let index = yaml.nodes.len();
            anchors.insert(anchor, index);
            yaml.attach(&open, index);
            let is_scalar = matches!(shape, Shape::Scalar(_));
            if !is_scalar {
                open.push(index);
                starts.push(values);
            }
            values += 1;
            yaml.nodes.push(Data {
                line: marker.line() as u32,
                shape,
                children: Vec::new(),
                values: is_scalar.then_some(1),
            });
        }
    }

    /// The top value of each document.
    pub fn documents(&self) -> impl Iterator<Item = Node<'_>> {
        self.documents.iter().map(|index| self.node(*index))
    }

    fn attach(&mut self, open: &[usize], index: usize) {
        match open.last() {
            Some(parent) => self.nodes[*parent].children.push(index),
            None => self.documents.push(index),
        }
    }

    fn node(&self, index: usize) -> Node<'_> {
        Node {
            yaml: self,
            index: Some(index),
        }
    }
}

impl<'a> Node<'a> {
    /// Where the value starts, from 1.
    pub fn line(self) -> Option<u32> {
        Some(self.data()?.line)
    }

    /// The text of a scalar.
    pub fn text(self) -> Option<&'a str> {
        match &self.data()?.shape {
            Shape::Scalar(text) => Some(text),
            _ => None,
        }
    }

    /// The items of a list. Any other value has none.
    pub fn items(self) -> impl Iterator<Item = Node<'a>> {
        let indexes = self.children(&Shape::List).iter();
        indexes.map(move |index| self.yaml.node(*index))
    }

    /// The keys and values of a mapping: its own, and then those that it merges in.
    pub fn entries(self) -> Vec<(Node<'a>, Node<'a>)> {
        let (mut entries, mut keys) = (Vec::new(), HashSet::new());
        let mut mappings = vec![self];
        for next in 0..MAX_MERGES {
            let Some(mapping) = mappings.get(next) else {
                break;
            };
            for [key, value] in mapping.children(&Shape::Mapping).as_chunks().0 {
                let (key, value) = (self.yaml.node(*key), self.yaml.node(*value));
                if key.text() == Some("<<") {
                    mappings.extend([value].into_iter().chain(value.items()));
                } else if keys.insert(key.text()) {
                    entries.push((key, value));
                }
            }
        }
        entries
    }

    /// The value at a path of keys, written with dots.
    pub fn get(self, keys: &str) -> Node<'a> {
        keys.split('.').fold(self, |node, wanted| {
            let mut entries = node.entries().into_iter();
            let found = entries.find(|(key, _)| key.text() == Some(wanted));
            Node {
                index: found.and_then(|(_, value)| value.index),
                ..self
            }
        })
    }

    /// The entries of a mapping whose keys and values are both plain text.
    pub fn pairs(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let entries = self.entries().into_iter();
        entries.filter_map(|(key, value)| key.text().zip(value.text()))
    }

    fn data(self) -> Option<&'a Data> {
        self.yaml.nodes.get(self.index?)
    }

    fn children(self, shape: &Shape) -> &'a [usize] {
        let data = self.data().filter(|data| data.shape == *shape);
        data.map_or(&[], |data| &data.children)
    }
}
