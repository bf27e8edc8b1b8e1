//! XML, kept shallow enough for a parser that recurses.

use roxmltree::Document;

use super::{Fault, line_at};

/// Far above any manifest, and far below what fills a thread's stack.
const MAX_DEPTH: usize = 128;

/// The markup that opens no element, and what ends it.
const NOT_ELEMENTS: [(&str, &str); 3] = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];

pub fn parse(text: &str) -> Result<Document<'_>, Fault> {
    if let Some(offset) = first_too_deep(text) {
        return Err(Fault {
            line: line_at(text, offset),
            problem: "nested over 128 levels deep",
        });
    }
    Document::parse(text).map_err(|error| Fault {
        line: error.pos().row as usize,
        problem: "not valid XML",
    })
}

/// The offset of the first element beyond [`MAX_DEPTH`].
fn first_too_deep(text: &str) -> Option<usize> {
    let (mut at, mut depth) = (0, 0_usize);
    while depth <= MAX_DEPTH {
        at += text[at..].find('<')?;
        let rest = &text[at..];
        if let Some((start, end)) = NOT_ELEMENTS.iter().find(|(own, _)| rest.starts_with(own)) {
            at += start.len() + rest[start.len()..].find(end)?;
            continue;
        }
        let tag = &rest[..tag_length(rest)?];
        if tag.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if !tag.ends_with('/') {
            depth += 1;
        }
        at += tag.len();
    }
    Some(at)
}

/// The bytes before the `>` of a tag, whose attributes may hold that character too.
fn tag_length(text: &str) -> Option<usize> {
    let mut quote = None;
    text.bytes().position(|byte| {
        match quote {
            None if byte == b'"' || byte == b'\'' => quote = Some(byte),
            Some(open) if open == byte => quote = None,
            _ => {}
        }
        quote.is_none() && byte == b'>'
    })
}
