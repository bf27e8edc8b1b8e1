//! pytest's sections: failures, warnings and the short summary.

use super::body::Body;
use super::failures::titled;
use crate::digest::{Digest, Finding, FindingKind, ListKind, Noise};
use crate::text::frame::Frame;
use crate::text::line::{Line, extent};
use crate::text::place::Place;
use crate::text::signal::Signal;
use crate::text::token::Print;
use crate::text::{after_number, starts_with_any};

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
enum Section {
    #[default]
    Other,
    Header,
    Failures,
    Warnings,
}

const HEADER_LINES: &[&str] = &[
    "platform ",
    "cachedir: ",
    "rootdir: ",
    "configfile: ",
    "testpaths: ",
    "plugins: ",
    "asyncio: ",
    "hypothesis profile ",
    "scheduling tests via ",
];

#[derive(Debug, Default)]
pub(super) struct Pytest {
    section: Section,
}

impl Pytest {
    pub(super) fn read(&mut self, lines: &[Line<'_>], digest: &mut Digest) -> Option<usize> {
        let line = &lines[0];
        if let Some(title) = title(line, '=') {
            self.section = match title {
                "test session starts" => Section::Header,
                "FAILURES" | "ERRORS" => Section::Failures,
                "warnings summary" => Section::Warnings,
                _ => Section::Other,
            };
            let is_known = self.section != Section::Other || title == "short test summary info";
            return is_known.then_some(1);
        }
        if is_quiet_verdict(line) {
            self.section = Section::Other;
        }
        match self.section {
            Section::Header if is_header(line.text) => Some(1),
            Section::Failures => failure(lines, digest),
            Section::Warnings => warning(lines, digest),
            _ => outcome(line, digest).map(|()| 1),
        }
    }
}

/// `2 failed, 39 passed in 0.12s`, which `-q` prints with no rule around it.
fn is_quiet_verdict(line: &Line<'_>) -> bool {
    let words = after_number(line.text).filter(|_| line.indent == 0);
    words.is_some_and(|words| {
        starts_with_any(words, &[" failed", " passed", " error"]) && words.contains(" in ")
    })
}

fn is_header(text: &str) -> bool {
    let collected = text.trim_start_matches("collecting ... ");
    starts_with_any(text, HEADER_LINES)
        || (collected.starts_with("collected ") && !collected.contains('/'))
}

/// The words between two runs of `rule`.
fn title<'a>(line: &Line<'a>, rule: char) -> Option<&'a str> {
    let inner = line.text.strip_prefix(rule)?.strip_suffix(rule)?;
    let title = inner
        .trim_matches(rule)
        .strip_prefix(' ')?
        .strip_suffix(' ')?;
    (line.indent == 0 && title.contains(char::is_alphanumeric)).then_some(title)
}

/// `path::test PASSED [ 3%]` as it runs, or `FAILED path::test - reason` in the summary.
fn outcome(line: &Line<'_>, digest: &mut Digest) -> Option<()> {
    const STATES: &[&str] = &["PASSED", "FAILED", "ERROR", "SKIPPED", "XFAIL"];
    let mut text = line.text;
    if text.starts_with("[gw") {
        text = text.rsplit_once("%] ")?.1;
    } else if text.ends_with("%]") {
        text = text.rsplit_once('[')?.0.trim_ascii_end();
    }
    let (first, rest) = text.split_once(' ')?;
    let (state, name, reason) = if STATES.contains(&first) {
        let (name, reason) = rest.split_once(" - ").unwrap_or((rest, ""));
        (first, name, reason)
    } else {
        first.contains(".py::").then_some(())?;
        let find = |state: &&'static str| Some((*state, text.rsplit_once(*state)?));
        let (state, (name, reason)) = STATES.iter().find_map(find)?;
        (state, name.strip_suffix(' ')?, reason.trim())
    };
    let file = name.split("::").next()?;
    (file.ends_with(".py") && !file.contains(' ')).then_some(())?;
    match state {
        "PASSED" => digest.noise(Noise::Pass, line),
        "FAILED" | "ERROR" => digest.mention(line, name, reason),
        _ => {
            let label = format!("{state} {}", reason.trim_matches(['(', ')']));
            digest.list(ListKind::Names, label.trim_end(), line.number, name);
        }
    }
    Some(())
}

fn failure(lines: &[Line<'_>], digest: &mut Digest) -> Option<usize> {
    let heading = title(&lines[0], '_')?;
    let is_next = |line: &Line<'_>| {
        title(line, '_').or_else(|| title(line, '=')).is_some() || is_quiet_verdict(line)
    };
    let length = 1 + lines[1..].iter().take_while(|line| !is_next(line)).count();
    let block = &lines[1..length];
    let captured = block.iter().position(|line| title(line, '-').is_some());
    let (traceback, captured) = block.split_at(captured.unwrap_or(block.len()));
    let mut kept = essentials(traceback);
    // What a test logged, or was called with, explains a cause but does not make it another one.
    let cause: Vec<Line<'_>> = kept.iter().filter(|l| !is_argument(l)).copied().collect();
    let cause = Body::new(&cause);
    let name = heading.strip_prefix("ERROR ").map_or(heading, |phase| {
        let name = phase.split_once(" of ").or_else(|| phase.split_once(' '));
        name.map_or(phase, |(_, name)| name)
    });
    let finding = Finding {
        kind: FindingKind::Failure,
        signal: Signal::Error,
        line: lines[0].number,
        print: cause.print(0),
        message: cause.headline(),
        name: Some(name),
        place: None,
        frames: cause.frames_of_test(),
    };
    digest.finding(&finding, || {
        kept.extend(captured);
        let verb = if name == heading { "FAILED " } else { "" };
        titled(&format!("{verb}{heading}"), &Body::new(&kept))
    });
    Some(length)
}

/// Removes the listing of each function, but for its failing line, and the entries of libraries.
fn essentials<'a>(traceback: &[Line<'a>]) -> Vec<Line<'a>> {
    let mut kept = Vec::new();
    for entry in traceback.split(|line| line.text.starts_with("_ _ _")) {
        let is_marked = |line: &Line<'_>| line.indent == 0 && line.text.starts_with(">  ");
        if !entry.iter().any(is_marked) {
            kept.extend(entry);
            continue;
        }
        let last = entry.iter().rposition(|line| !line.is_blank()).unwrap_or(0);
        let is_library = Frame::at(&entry[last..]).is_some_and(|frame| frame.is_library);
        let mut in_listing = false;
        for (at, line) in entry
            .iter()
            .enumerate()
            .filter(|(_, line)| !line.is_blank())
        {
            let is_frame = line.indent == 0 && Frame::at(&entry[at..]).is_some();
            let is_under_frame = line.indent > 0 && at > 0 && !in_listing && is_source(entry, at);
            in_listing = line.indent > 0 && !is_under_frame;
            let is_wanted = if is_marked(line) || is_argument(line) {
                !is_library && !line.text.contains(" at 0x") && !line.text.starts_with("self = ")
            } else {
                is_frame || !in_listing
            };
            kept.extend(is_wanted.then_some(line));
        }
    }
    kept
}

/// Whether the line is the source under a short entry, `a.py:3: in f`.
fn is_source(entry: &[Line<'_>], at: usize) -> bool {
    let above = Place::leading(entry[at - 1].text);
    above.is_some_and(|(_, rest)| rest.starts_with(": in "))
}

/// `name = value`, as pytest lists a function's arguments.
fn is_argument(line: &Line<'_>) -> bool {
    let is_name = |name: &str| name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
    line.indent == 0
        && (line.text.split_once(" = ")).is_some_and(|(name, _)| is_name(name.trim_end()))
}

/// The tests that raised a warning, and under them the warning and its source.
fn warning(lines: &[Line<'_>], digest: &mut Digest) -> Option<usize> {
    if lines[0].text.starts_with("-- Docs: ") {
        return Some(1);
    }
    let is_test = |line: &&Line<'_>| line.indent == 0 && line.text.contains(".py");
    let tests = lines.iter().take_while(is_test).count();
    let Some(head) = lines.get(tests).filter(|line| line.indent > 0) else {
        for line in &lines[..tests] {
            digest.line(line, Signal::of(line.full));
        }
        return (tests > 0).then_some(tests);
    };
    let length = extent(&lines[tests..], |line| line.indent > 0);
    let (place, message) = Place::leading(head.text).unzip();
    let message = message.unwrap_or(head.text);
    let finding = Finding {
        kind: FindingKind::Diagnostic,
        signal: Signal::Warning,
        line: head.number,
        print: Print::of(message),
        message,
        name: None,
        place,
        frames: Vec::new(),
    };
    let block = lines[tests..tests + length].iter();
    let block = block.filter(|line| !line.is_blank() && !line.text.starts_with("warnings.warn("));
    digest.finding(&finding, || block.take(6).map(Line::shown).collect());
    Some(tests + length)
}
