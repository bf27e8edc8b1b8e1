//! XML as a stream of tags, so that neither size nor nesting costs memory. No entity is expanded.

use std::rc::Rc;

use context_core::Result;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::{damaged, name};

/// What a report's reader needs of a document.
pub(super) enum Part<'a> {
    Open(Tag<'a>),
    Text(String),
    /// The end of the element that was opened last.
    Close,
}

pub(super) struct Tag<'a>(BytesStart<'a>);

impl Tag<'_> {
    pub fn is(&self, name: &str) -> bool {
        self.0.local_name().as_ref() == name.as_bytes()
    }

    pub fn attribute(&self, key: &str) -> Option<Rc<str>> {
        let attribute = self.0.try_get_attribute(key).ok()??;
        name(&attribute.unescape_value().ok()?)
    }
}

/// Real reports nest less than ten deep.
const MAX_DEPTH: usize = 256;

/// The parts of the root element.
pub(super) struct Parts<'a> {
    reader: Reader<&'a [u8]>,
    depth: usize,
}

impl<'a> Parts<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        Self { reader, depth: 0 }
    }

    /// `None` at the end of the document.
    pub fn next(&mut self) -> Result<Option<Part<'a>>> {
        loop {
            match self.reader.read_event().map_err(damaged)? {
                Event::Start(_) if self.depth == MAX_DEPTH => {
                    return Err(damaged(format!("it nests more than {MAX_DEPTH} deep")));
                }
                Event::Start(tag) => {
                    self.depth += 1;
                    return Ok(Some(Part::Open(Tag(tag))));
                }
                Event::End(_) => {
                    self.depth = self.depth.saturating_sub(1);
                    return Ok(Some(Part::Close));
                }
                Event::Text(text) if self.depth > 0 => {
                    let text = String::from_utf8_lossy(&text).into_owned();
                    return Ok(Some(Part::Text(text)));
                }
                Event::CData(text) if self.depth > 0 => {
                    return Ok(Some(Part::Text(
                        String::from_utf8_lossy(&text).into_owned(),
                    )));
                }
                Event::Eof if self.depth > 0 => return Err(damaged("it ends inside an element")),
                Event::Eof => return Ok(None),
                _ => {}
            }
        }
    }
}
