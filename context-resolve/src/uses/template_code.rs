//! Tells the code of a template from its text, by the marks that template languages share.

use std::ops::Range;

/// What opens and closes a piece of code. The last two are Angular's `(a)="b"` and `[a]="b"`.
const CODE: [(&str, &str); 8] = [
    ("{{", "}}"),
    ("{%", "%}"),
    ("<%", "%>"),
    ("${", "}"),
    ("#{", "}"),
    ("*{", "}"),
    (")=\"", "\""),
    ("]=\"", "\""),
];
const COMMENTS: [(&str, &str); 7] = [
    ("{# ", "#}"),
    ("<%#", "%>"),
    ("{{/*", "}}"),
    ("{{- /*", "}}"),
    ("{{!", "}}"),
    ("@*", "*@"),
    ("{% comment", "endcomment"),
];
/// Angular's blocks, whose heads are code.
const BLOCKS: [&str; 6] = [
    "@if (",
    "@else if (",
    "@for (",
    "@switch (",
    "@case (",
    "@let ",
];

/// The code and the comments of one template.
pub(super) struct TemplateCode<'t> {
    text: &'t str,
    /// Ascending, each with whether it is code.
    pieces: Vec<(Range<usize>, bool)>,
}

/// What stands at an offset of a template.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Code,
    /// A comment, or a string in code.
    Quoted,
    /// Outside any of the marks.
    Markup,
}

impl<'t> TemplateCode<'t> {
    pub fn new(text: &'t str) -> Self {
        let (mut pieces, mut offset) = (Vec::new(), 0);
        while let Some(next) = text[offset..].find(['{', '<', '$', '#', '*', ')', ']', '@']) {
            offset += next;
            let Some((opening, close, is_code)) = opening(&text[offset..]) else {
                offset += 1;
                continue;
            };
            let start = offset + opening;
            offset = text[start..]
                .find(close)
                .map_or(text.len(), |length| start + length);
            pieces.push((start..offset, is_code));
        }
        Self { text, pieces }
    }

    pub fn place(&self, offset: usize) -> Place {
        let index = self
            .pieces
            .partition_point(|(piece, _)| piece.end <= offset);
        match self
            .pieces
            .get(index)
            .filter(|(piece, _)| piece.start <= offset)
        {
            Some((piece, true)) if !ends_in_string(&self.text[piece.start..offset]) => Place::Code,
            Some(_) => Place::Quoted,
            None => Place::Markup,
        }
    }
}

/// The length of the mark that starts a text, what closes it, and whether it opens code.
fn opening(text: &str) -> Option<(usize, &'static str, bool)> {
    let among = |marks: &[(&str, &'static str)], is_code| {
        let (open, close) = marks.iter().find(|(open, _)| text.starts_with(open))?;
        Some((open.len(), *close, is_code))
    };
    let block = || {
        BLOCKS
            .iter()
            .find(|open| text.starts_with(*open))
            .map(|open| (open.len(), "\n", true))
    };
    // Angular's `*ngIf="a"`.
    let directive = || {
        let name = text.strip_prefix('*')?;
        let value = name
            .trim_start_matches(char::is_alphabetic)
            .strip_prefix("=\"")?;
        Some((text.len() - value.len(), "\"", true))
    };
    among(&COMMENTS, false)
        .or_else(|| among(&CODE, true))
        .or_else(block)
        .or_else(directive)
}

/// Whether the last line of some code leaves a string open, and no interpolation in it.
fn ends_in_string(code: &str) -> bool {
    let line = code.rsplit('\n').next().unwrap_or(code);
    let mut open: Option<(usize, char)> = None;
    for (index, quote) in line
        .char_indices()
        .filter(|(_, it)| matches!(it, '"' | '\''))
    {
        open = match open {
            None => Some((index, quote)),
            Some((_, first)) => open.filter(|_| first != quote),
        };
    }
    open.is_some_and(|(start, _)| line[start..].rfind('{') <= line[start..].rfind('}'))
}
