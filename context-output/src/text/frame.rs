//! Recognises the frames of stack traces.

use super::after_number;
use super::line::Line;
use super::place::{Place, is_library};

/// One frame of a stack trace.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    /// How many lines it takes.
    pub(crate) length: usize,
    pub(crate) is_library: bool,
    /// Python lists the innermost frame last, and quotes source below each.
    pub(crate) is_python: bool,
}

impl Frame {
    /// The frame that starts at the first of `lines`.
    pub(crate) fn at(lines: &[Line<'_>]) -> Option<Self> {
        let (line, rest) = lines.split_first()?;
        python(line, rest)
            .or_else(|| two_lines(line, rest.first()?))
            .or_else(|| {
                one_line(line).map(|target| Self {
                    length: 1,
                    is_library: is_library(target),
                    is_python: false,
                })
            })
    }
}

fn python(line: &Line<'_>, rest: &[Line<'_>]) -> Option<Frame> {
    /// A statement and its markers, when it spans lines.
    const MAX_SOURCE_LINES: usize = 8;
    let text = line
        .text
        .strip_prefix("| ")
        .map_or(line.text, str::trim_start);
    let is_native = text.starts_with("File \"") && text.contains("\", line ");
    if !is_native && !is_pytest_entry(text) {
        return None;
    }
    let source = rest.iter().take(MAX_SOURCE_LINES);
    let source = source.take_while(|next| next.indent > line.indent && !next.is_blank());
    Some(Frame {
        length: 1 + source.count(),
        is_library: is_library(text),
        is_python: true,
    })
}

/// `a.py:3: in f`, `a.py:3: ValueError` or `a.py:3:`.
fn is_pytest_entry(text: &str) -> bool {
    text.starts_with("<frozen ")
        || Place::leading(text).is_some_and(|(place, rest)| {
            let words = rest.strip_prefix(':').map(str::trim_start);
            place.path.ends_with(".py")
                && words.is_some_and(|words| words.starts_with("in ") || !words.contains(' '))
        })
}

/// Rust, Go and Go's race detector put the function on one line and its file on the next.
fn two_lines(line: &Line<'_>, next: &Line<'_>) -> Option<Frame> {
    if next.indent <= line.indent {
        return None;
    }
    let is_rust = rust_symbol(line).is_some() && next.text.starts_with("at ");
    let is_go = || {
        (line.text.ends_with(')') || line.text.starts_with("created by "))
            && Place::leading(next.text).is_some_and(|(_, rest)| {
                next.text.contains(".go:") && (rest.is_empty() || rest.starts_with(" +0x"))
            })
    };
    (is_rust || is_go()).then(|| Frame {
        length: 2,
        is_library: is_library(next.text),
        is_python: false,
    })
}

fn rust_symbol<'a>(line: &Line<'a>) -> Option<&'a str> {
    after_number(line.text)?.strip_prefix(": ")
}

/// The function or file that a one-line frame names.
fn one_line<'a>(line: &Line<'a>) -> Option<&'a str> {
    let text = line.text;
    let target = match text.as_bytes() {
        [b'a', b't', b' ', ..] if text.ends_with([')', ']', '{']) || has_line_number(text) => {
            &text[3..]
        }
        [b'b', b'y', b' ', b'0', b'x', ..] => text,
        [b'#', b'0'..=b'9', ..] if is_numbered_frame(text) => text,
        [b'#', b' ', ..] if Place::leading(&text[2..]).is_some() => text,
        [b'0'..=b'9', ..] => rust_symbol(line).filter(|symbol| symbol.contains("::"))?,
        _ if text.starts_with("❯ ") && has_line_number(text) => text,
        _ if text.ends_with('\'') && is_ruby_frame(text) => text,
        _ if line.indent > 0 && text.ends_with(')') && text.contains(" (node:") => text,
        _ => Place::leading(text)
            .filter(|(_, rest)| rest.is_empty())
            .map(|_| text)?,
    };
    Some(target.trim_start_matches("app//"))
}

fn has_line_number(text: &str) -> bool {
    let before = text.trim_end_matches(|c: char| c.is_ascii_digit());
    before.len() < text.len() && (before.ends_with(':') || before.ends_with("line "))
}

/// PHP's `#0 a.php(3): f()`, and `#0 0x55 in f a.c:3` of debuggers and sanitizers.
fn is_numbered_frame(text: &str) -> bool {
    let rest = after_number(&text[1..]).unwrap_or("").trim_start();
    rest.starts_with("0x") || rest.contains("): ") || rest.contains(") at ") || rest == "{main}"
}

/// `from a.rb:3:in 'f'`, with no message after it.
fn is_ruby_frame(text: &str) -> bool {
    text.split_once(":in ")
        .is_some_and(|(_, method)| !method.contains("': "))
}

/// The file's name and the line of a Python frame, in the interpreter's form or in pytest's.
pub(crate) fn python_place(text: &str) -> Option<(&str, &str)> {
    let is_native = text.contains("\", line ");
    let place = if is_native {
        Place::within(text)?
    } else {
        Place::leading(text)?.0
    };
    Some((place.path.rsplit('/').next()?, place.line))
}
