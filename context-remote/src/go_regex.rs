//! A pattern in Go's dialect that matches every line which ripgrep's does.
//!
//! The dialects differ in `\w`, `\b`, `\<` and flags such as `(?x)`. What Go cannot say is widened,
//! which only costs candidates, since the local matcher decides.

use context_core::internal::SearchOptions;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

use crate::literals::parse;

/// A class with more ranges, such as `\w`, takes in all that is not ASCII.
const MAX_RANGES: usize = 32;
/// Go limits the product of nested counts to 1,000.
const MAX_COUNT: u32 = 10;
const ANYTHING: &str = ".*";

pub(crate) fn translate(pattern: &str, options: &SearchOptions) -> String {
    let regex = parse(pattern, options).map(|hir| write(&hir));
    regex
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| ANYTHING.to_owned())
}

/// The parser limits nesting, which bounds this recursion.
fn write(hir: &Hir) -> String {
    match hir.kind() {
        HirKind::Literal(literal) => match str::from_utf8(&literal.0) {
            Ok(text) => text.chars().map(character).collect(),
            Err(_) => ANYTHING.to_owned(),
        },
        HirKind::Class(Class::Unicode(class)) => {
            ranges(class.iter().map(|it| (it.start(), it.end())).collect())
        }
        HirKind::Class(Class::Bytes(class)) if class.is_ascii() => ranges(
            class
                .iter()
                .map(|it| (it.start().into(), it.end().into()))
                .collect(),
        ),
        HirKind::Class(Class::Bytes(_)) => ANYTHING.to_owned(),
        HirKind::Look(Look::Start | Look::StartLF) => "(?m:^)".to_owned(),
        HirKind::Look(Look::End | Look::EndLF) => r"\r?(?m:$)".to_owned(),
        HirKind::Look(_) | HirKind::Empty => String::new(),
        HirKind::Capture(group) => write(&group.sub),
        HirKind::Repetition(repeated) => {
            let max = repeated.max.filter(|max| *max <= MAX_COUNT);
            let max = max.map(|max| max.to_string()).unwrap_or_default();
            format!(
                "(?:{}){{{},{max}}}",
                write(&repeated.sub),
                repeated.min.min(MAX_COUNT)
            )
        }
        HirKind::Concat(parts) => {
            let part = |(at, part)| {
                if is_ascii_boundary(parts, at) {
                    r"\b".to_owned()
                } else {
                    write(part)
                }
            };
            parts.iter().enumerate().map(part).collect()
        }
        HirKind::Alternation(parts) => {
            format!("(?:{})", Vec::from_iter(parts.iter().map(write)).join("|"))
        }
    }
}

/// Go's `\b` knows only ASCII. It holds wherever Unicode's does beside an ASCII letter or digit.
fn is_ascii_boundary(parts: &[Hir], at: usize) -> bool {
    let literal = |index: usize| match parts.get(index).map(Hir::kind) {
        Some(HirKind::Literal(literal)) => &*literal.0,
        _ => &[],
    };
    let neighbours = [literal(at.wrapping_sub(1)).last(), literal(at + 1).first()];
    matches!(
        parts[at].kind(),
        HirKind::Look(Look::WordUnicode | Look::WordStartUnicode | Look::WordEndUnicode)
    ) && neighbours
        .into_iter()
        .flatten()
        .any(u8::is_ascii_alphanumeric)
}

fn ranges(mut ranges: Vec<(char, char)>) -> String {
    if ranges.len() > MAX_RANGES {
        ranges.retain(|(start, _)| start.is_ascii());
        ranges.push(('\u{80}', char::MAX));
    }
    if ranges.is_empty() {
        return ANYTHING.to_owned();
    }
    let range = |(start, end): (char, char)| {
        if start == end {
            character(start)
        } else {
            format!("{}-{}", character(start), character(end))
        }
    };
    format!("[{}]", String::from_iter(ranges.into_iter().map(range)))
}

fn character(character: char) -> String {
    if character.is_ascii_alphanumeric() {
        character.to_string()
    } else {
        format!(r"\x{{{:x}}}", u32::from(character))
    }
}
