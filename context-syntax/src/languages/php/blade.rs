//! Blade templates, as the PHP that is left when their markup is blanked out.

use std::ops::Range;

use context_core::internal::is_word_character;

use crate::lower::Lowerer;

/// What opens and closes a value. Each opening is long enough to become `;[`.
const VALUES: [(&str, &str); 2] = [("{!!", "!!}"), ("{{", "}}")];
const STATEMENTS: [(&str, &str); 3] = [("<?php", "?>"), ("<?=", "?>"), ("@php", "@endphp")];
const TEXT: [(&str, &str); 3] = [
    ("{{--", "--}}"),
    ("@{{", "}}"),
    ("@verbatim", "@endverbatim"),
];

/// At-rules of CSS, which take parentheses as directives do.
const STYLE_RULES: [&str; 4] = ["container", "import", "media", "supports"];

pub fn file(l: &mut Lowerer<'_>) -> Option<()> {
    let blank = |byte: u8| if byte == b'\n' { byte } else { b' ' };
    let mut template = Template {
        text: l.text,
        code: l.text.bytes().map(blank).collect(),
    };
    let mut offset = 0;
    while let Some(next) = l.text[offset..].find(['{', '@', '<', ':']) {
        offset = template.piece(offset + next).unwrap_or(offset + next + 1);
    }
    // It ends the last statement. Offsets past the text are never used.
    template.code.push(b';');
    l.file_as(
        &template.code,
        tree_sitter_php::LANGUAGE_PHP_ONLY,
        super::lower,
    )
}

struct Template<'a> {
    text: &'a str,
    /// As long as the text, with each piece of code in its place.
    code: Vec<u8>,
}

impl Template<'_> {
    /// Keeps the code that starts at an offset, and gives its end.
    fn piece(&mut self, start: usize) -> Option<usize> {
        if let Some(text) = self.enclosed(start, &TEXT) {
            return Some(text.end);
        }
        if let Some(value) = self.enclosed(start, &VALUES) {
            return Some(self.keep_values(value));
        }
        let is_inline = self.text[start..]
            .strip_prefix("@php")
            .is_some_and(|rest| rest.trim_start_matches(' ').starts_with('('));
        if !is_inline && let Some(statements) = self.enclosed(start, &STATEMENTS) {
            self.code[start] = b';';
            return Some(self.keep(statements));
        }
        if self.text[..start].ends_with(is_word_character) {
            return None;
        }
        self.directive(start)
            .or_else(|| self.bound_attribute(start))
    }

    /// The text between a pair of marks, the first of which is at an offset.
    fn enclosed(&self, start: usize, marks: &[(&str, &str)]) -> Option<Range<usize>> {
        let rest = &self.text[start..];
        let (open, close) = marks.iter().find(|(open, _)| rest.starts_with(open))?;
        let inside = &rest[open.len()..];
        let start = start + open.len();
        Some(start..start + inside.find(close).unwrap_or(inside.len()))
    }

    /// `@if($a)`, `@include('a', $b)`, `@foreach($a as $b)`
    fn directive(&mut self, start: usize) -> Option<usize> {
        let rest = self.text[start..].strip_prefix('@')?;
        let after_name = rest.trim_start_matches(is_word_character);
        let name = &rest[..rest.len() - after_name.len()];
        let inside = after_name.trim_start_matches(' ').strip_prefix('(')?;
        if name.is_empty() || STYLE_RULES.contains(&name) {
            return None;
        }
        let first = self.text.len() - inside.len();
        let arguments = first..first + parenthesized_length(inside)?;
        let keyword = match name {
            "foreach" | "forelse" => ";foreach",
            "for" => ";for",
            _ => return Some(self.keep_values(arguments)),
        };
        self.code[start..start + keyword.len()].copy_from_slice(keyword.as_bytes());
        Some(self.keep(arguments.start - 1..arguments.end + 1))
    }

    /// `:user="$user"` on a component. On any other element, the value is JavaScript.
    fn bound_attribute(&mut self, start: usize) -> Option<usize> {
        const MAX_TAG_BYTES: usize = 2_000;
        let rest = self.text[start..].strip_prefix(':')?;
        let value = rest.trim_start_matches(|next| is_word_character(next) || next == '-');
        let value = value.strip_prefix("=\"")?;
        let before = &self.text[self
            .text
            .floor_char_boundary(start.saturating_sub(MAX_TAG_BYTES))
            ..start];
        let (_, tag) = before.rsplit_once('<').filter(|_| !before.ends_with(':'))?;
        let first = self.text.len() - value.len();
        let value = first..first + value.find('"')?;
        (tag.starts_with("x-") || tag.starts_with("livewire:")).then(|| self.keep_values(value))
    }

    fn keep(&mut self, range: Range<usize>) -> usize {
        self.code[range.clone()].copy_from_slice(&self.text.as_bytes()[range.clone()]);
        range.end
    }

    /// Keeps values as the items of a list, which takes two bytes before them and one after.
    fn keep_values(&mut self, range: Range<usize>) -> usize {
        self.code[range.start - 2..range.start].copy_from_slice(b";[");
        if let Some(after) = self.code.get_mut(range.end) {
            *after = b']';
        }
        self.keep(range)
    }
}

/// The length of the text up to the parenthesis that closes one before it, if that is near.
fn parenthesized_length(text: &str) -> Option<usize> {
    const MAX_BYTES: usize = 10_000;
    let (mut depth, mut quote, mut previous) = (0, None, 0);
    for (index, byte) in text.bytes().enumerate().take(MAX_BYTES) {
        match (byte, quote) {
            (_, Some(open)) if byte == open && previous != b'\\' => quote = None,
            (_, Some(_)) => {}
            (b'"' | b'\'', None) => quote = Some(byte),
            (b'(', None) => depth += 1,
            (b')', None) if depth == 0 => return Some(index),
            (b')', None) => depth -= 1,
            _ => {}
        }
        previous = byte;
    }
    None
}
