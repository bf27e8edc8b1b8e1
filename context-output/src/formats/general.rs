//! What no format explains: stack traces, alarms with lines under them, and single lines.

use super::body::Body;
use super::{diagnostics, failures, noise};
use crate::digest::{Digest, Finding, FindingKind, ListKind};
use crate::text::frame::Frame;
use crate::text::line::{Line, extent};
use crate::text::place::is_path;
use crate::text::signal::Signal;
use crate::text::starts_with_any;

/// This many paths in a row, one to a line, are a listing.
const PATH_LISTING: usize = 12;

pub(super) fn read(lines: &[Line<'_>], digest: &mut Digest) -> usize {
    if let Some(length) = path_listing(lines, digest) {
        return length;
    }
    let head = &lines[0];
    let mut signal = Signal::of(head.full);
    let trace = python_traceback(lines).or_else(|| stack_trace(lines));
    let length = match trace {
        Some(length) => {
            signal = signal.max(Signal::Warning);
            length
        }
        None if signal >= Signal::Warning => extent(lines, |line| is_under(head, line)),
        None => 1,
    };
    if length == 1 {
        digest.line(head, signal);
        return 1;
    }
    let body = Body::new(&lines[..length]);
    let finding = Finding {
        kind: FindingKind::Report,
        signal,
        line: head.number,
        print: body.print(0),
        message: body.headline(),
        name: None,
        place: None,
        frames: body.frames(),
    };
    digest.finding(&finding, || body.trimmed(0));
    length
}

fn is_under(head: &Line<'_>, line: &Line<'_>) -> bool {
    line.indent > head.indent
        && noise::classify(line).is_none()
        && !failures::may_start(line)
        && !diagnostics::may_start(line)
}

/// A traceback and its exception, with those that are chained to it.
fn python_traceback(lines: &[Line<'_>]) -> Option<usize> {
    const START: &str = "Traceback (most recent call last):";
    const LINKS: &[&str] = &["During handling of the above", "The above exception was"];
    if !lines[0].text.ends_with(START) {
        return None;
    }
    let indent = lines[0].indent;
    let mut in_frames = true;
    Some(extent(lines, |line| {
        if line.indent > indent {
            true
        } else if in_frames {
            in_frames = line.text == START;
            true
        } else {
            in_frames = starts_with_any(line.text, LINKS);
            in_frames
        }
    }))
}

/// A message with frames under it, and the causes that follow them.
fn stack_trace(lines: &[Line<'_>]) -> Option<usize> {
    const LINKS: &[&str] = &[
        "Caused by: ",
        "Suppressed: ",
        "... ",
        "--- End of ",
        "[cause]: ",
    ];
    let mut end = 1;
    while end < lines.len() {
        match Frame::at(&lines[end..]) {
            Some(frame) => end += frame.length,
            None if end > 1 && starts_with_any(lines[end].text, LINKS) => end += 1,
            None => break,
        }
    }
    // Node prints an error's properties in braces after its last frame.
    if end > 1 && lines[end - 1].text.ends_with('{') {
        end += extent(&lines[end - 1..], |line| line.indent > lines[0].indent) - 1;
        end += usize::from(lines.get(end).is_some_and(|line| line.text == "}"));
    }
    (end > 1).then_some(end)
}

fn path_listing(lines: &[Line<'_>], digest: &mut Digest) -> Option<usize> {
    let is_bare_path = |line: &&Line<'_>| {
        !line.wrapped
            && !line
                .text
                .bytes()
                .any(|byte| matches!(byte, b' ' | b':' | b'"' | b','))
            && (line.text.contains('/') || is_path(line.text))
    };
    let length = lines.iter().take_while(is_bare_path).count();
    if length < PATH_LISTING {
        return None;
    }
    for line in &lines[..length] {
        digest.list(ListKind::Paths, "paths", line.number, line.text);
    }
    Some(length)
}
