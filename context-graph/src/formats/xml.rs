//! XML manifests as trees of elements. No entity that a document defines is expanded.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::{Fault, line_at};

/// Far above any manifest, and far below what fills a thread's stack when the tree is dropped.
const MAX_DEPTH: usize = 128;
const INVALID: &str = "not valid XML";

/// An element with all that it holds. Names are without their namespaces.
#[derive(Debug, Default)]
pub struct Element {
    name: String,
    attributes: Vec<(String, String)>,
    text: String,
    children: Vec<Element>,
}

impl Element {
    /// Its own text, trimmed.
    pub fn text(&self) -> &str {
        self.text.trim()
    }

    /// The value of an attribute.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().find(|(own, _)| own == name)?;
        Some(value)
    }

    /// Its children of one name.
    pub fn children<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The elements of one name at any depth, in the order of the document.
    pub fn descendants(&self, name: &str) -> Vec<&Self> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(element) = pending.pop() {
            if element.name == name {
                found.push(element);
            }
            pending.extend(element.children.iter().rev());
        }
        found
    }

    fn opened_by(tag: &BytesStart<'_>) -> Option<Self> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut element = Self {
            name: text(tag.local_name().as_ref()),
            ..Self::default()
        };
        // The check for repeated attributes takes quadratic time.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.ok()?;
            let value = attribute.unescape_value().ok()?.into_owned();
            let name = text(attribute.key.local_name().as_ref());
            element.attributes.push((name, value));
        }
        Some(element)
    }
}

/// The root element.
pub(super) fn parse(text: &str) -> Result<Element, Fault> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    read_root(&mut reader).map_err(|problem| Fault {
        line: line_at(text, reader.buffer_position() as usize),
        problem,
    })
}

fn read_root(reader: &mut Reader<&[u8]>) -> Result<Element, &'static str> {
    let mut open: Vec<Element> = Vec::new();
    loop {
        let mut text = String::new();
        match reader.read_event().map_err(|_| INVALID)? {
            Event::Start(_) if open.len() == MAX_DEPTH => {
                return Err("nested over 128 levels deep");
            }
            Event::Start(tag) => open.push(Element::opened_by(&tag).ok_or(INVALID)?),
            Event::End(_) => {
                let element = open.pop().ok_or(INVALID)?;
                match open.last_mut() {
                    Some(parent) => parent.children.push(element),
                    None => return Ok(element),
                }
            }
            Event::Text(part) => text += &String::from_utf8_lossy(&part),
            Event::CData(part) => text += &String::from_utf8_lossy(&part),
            Event::GeneralRef(name) => {
                let written = format!("&{};", String::from_utf8_lossy(&name));
                text += &unescape(&written).unwrap_or(written.as_str().into());
            }
            Event::Eof => return Err(INVALID),
            _ => {}
        }
        if let Some(element) = open.last_mut() {
            element.text += &text;
        }
    }
}
