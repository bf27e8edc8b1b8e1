//! Messages about places in source files, from compilers, linkers, type checkers and linters.

use super::body::Body;
use super::roles::{gutter, is_pointer, is_suggestion};
use crate::digest::{Digest, Finding, FindingKind};
use crate::text::frame::Frame;
use crate::text::line::{Line, extent};
use crate::text::place::{Place, is_library, is_path};
use crate::text::signal::Signal;
use crate::text::token::{Print, mix};
use crate::text::{after_number, clip, split_digits, starts_with_any};

/// Of the notes that follow one diagnostic, this many are shown.
const MAX_NOTES: usize = 4;

pub(super) fn may_start(line: &Line<'_>) -> bool {
    located(line).is_some() && line.indent < 2
}

pub(super) fn read(lines: &[Line<'_>], digest: &mut Digest) -> Option<usize> {
    with_arrow(lines, digest)
        .or_else(|| on_one_line(lines, digest))
        .or_else(|| stylish(lines, digest))
        .or_else(|| shellcheck(lines, digest))
}

fn diagnostic<'a>(head: &Line<'_>, place: Place<'a>, message: &'a str) -> Finding<'a> {
    // Digits make a code such as E0308 a value, but each code is a family of its own.
    let (mut print, signal) = (Print::of(message), severity(head, message));
    let is_code = |word: &&str| {
        let digits = word.trim_start_matches(|c: char| c.is_ascii_uppercase());
        digits.len() < word.len() && after_number(digits) == Some("")
    };
    if let Some(code) = message.split([' ', ':', '[', ']']).take(4).find(is_code) {
        // A lint's wording varies with the source that it quotes, so its code alone decides.
        let wording = if signal == Signal::Error {
            print.shape
        } else {
            0
        };
        print.shape = mix(wording, Print::of(code).exact);
    }
    Finding {
        kind: FindingKind::Diagnostic,
        signal,
        line: head.number,
        print,
        message,
        name: None,
        place: Some(place),
        frames: Vec::new(),
    }
}

fn severity(head: &Line<'_>, message: &str) -> Signal {
    if starts_with_any(message, &["error", "fatal", "Error", "ERROR"]) {
        Signal::Error
    } else if starts_with_any(message, &["warning", "Warning", "note"]) || message.contains("[*]") {
        Signal::Warning
    } else if head.text.starts_with("e: ") {
        Signal::Error
    } else {
        Signal::of(if head.wrapped { head.full } else { message })
    }
}

/// rustc, Clippy and ruff: a message, `--> place`, and quoted source with labels.
fn with_arrow(lines: &[Line<'_>], digest: &mut Digest) -> Option<usize> {
    let [head, arrow, ..] = lines else {
        return None;
    };
    let location = arrow.text.strip_prefix("--> ")?;
    let (place, _) = Place::leading(location)?;
    let is_part = |line: &&Line<'_>| {
        !line.is_blank()
            && (line.indent > head.indent
                || gutter(line.text).is_some()
                || is_suggestion(line.text)
                || starts_with_any(line.text, &["help: ", "note: ", "info: ", "..."]))
    };
    let length = 2 + lines[2..].iter().take_while(is_part).count();
    let mut finding = diagnostic(head, place, head.text);
    // `mismatched types` says which types only in its labels. What follows `help` is advice.
    let quoted = lines[2..length].iter();
    let labels = quoted.take_while(|line| !starts_with_any(line.text, &["help", "note"]));
    for (_, label) in labels.filter_map(|line| gutter(line.text).filter(|(numbered, _)| !numbered))
    {
        let label = label.trim_start_matches(['^', '-', '|', '_', ' ']);
        finding.print.exact = finding.print.and(label).exact;
    }
    digest.finding(&finding, || {
        let details = Body::new(&lines[2..length]).trimmed(0);
        let title = clip::tidy(&format!("{location}: {}", head.text));
        let details = details
            .iter()
            .map(|line| format!("  {}", line.trim_start()));
        std::iter::once(title).chain(details).collect()
    });
    Some(length)
}

/// The place and message of `a.c:3:7: error: x`, `a.ts(3,7): error x` and their like.
fn located<'a>(line: &Line<'a>) -> Option<(Place<'a>, &'a str)> {
    let kotlin = (line.text.strip_prefix("e: ")).or_else(|| line.text.strip_prefix("w: "));
    let text = kotlin.unwrap_or(line.text);
    let (place, rest) = Place::leading(text).or_else(|| linker(text))?;
    let message = rest.trim_start_matches([':', ' ', '\t']);
    let message = message.strip_prefix("- ").unwrap_or(message);
    (message.len() < rest.len() && !message.is_empty()).then_some((place, message))
}

/// `a.c:(.text+0x1f): undefined reference to ...`, where the linker knows no line.
fn linker(text: &str) -> Option<(Place<'_>, &str)> {
    let at = text
        .ends_with('\'')
        .then(|| text.find(": undefined reference"))??;
    let (location, rest) = text.split_at(at);
    let location = location.rsplit(' ').next()?;
    let (path, line) = location
        .split_once(':')
        .filter(|(_, line)| line.len() < 32)?;
    Some((Place::new(path, line), rest))
}

fn on_one_line(lines: &[Line<'_>], digest: &mut Digest) -> Option<usize> {
    let head = &lines[0];
    let (place, message) = located(head)?;
    if starts_with_any(
        message,
        &["required from ", "required by ", "recursively required "],
    ) {
        // In a template's instantiation, only the project's own line says anything.
        if !is_library(place.path) {
            digest.line(head, Signal::Detail);
        }
        return Some(1);
    }
    let length = details(lines);
    let mut finding = diagnostic(head, place, message);
    let is_note = |line: &Line<'_>| located(line).is_some();
    let own = lines[1..length]
        .iter()
        .take_while(|line| !is_note(line))
        .count();
    if own > 0 {
        let explanation = Body::new(&lines[1..=own]).print(0);
        finding.print.exact = mix(finding.print.exact, explanation.exact);
    }
    digest.finding(&finding, || {
        let kept = without_idle_notes(&lines[..length]);
        let details = Body::new(&kept[1..]).trimmed(0);
        let details = details.iter().map(|line| format!("  {line}"));
        std::iter::once(head.shown()).chain(details).collect()
    });
    Some(length)
}

/// The length of a diagnostic with its quoted source, explanation and notes.
fn details(lines: &[Line<'_>]) -> usize {
    let head = &lines[0];
    let mut end = 1;
    while let Some(line) = lines.get(end) {
        let next = lines.get(end + 1);
        // tsc's pretty form leaves a blank line before the source.
        let source = if line.is_blank() {
            lines.get(end + 2)
        } else {
            next
        };
        let is_part = match located(line) {
            Some((_, message)) => message.starts_with("note: ") && !head.text.contains("note: "),
            None if source.is_some_and(|line| is_pointer(line.text)) => true,
            None if line.is_blank() => false,
            None if line.text.starts_with("In file included from ") => end > 1,
            None => {
                line.indent > head.indent
                    || gutter(line.text).is_some()
                    || is_pointer(line.text)
                    || Frame::at(&lines[end..]).is_some()
            }
        };
        if !is_part {
            break;
        }
        end += 1;
    }
    end
}

/// Leaves out the notes that point into libraries, such as the candidates of a C++ overload.
fn without_idle_notes<'a>(block: &[Line<'a>]) -> Vec<Line<'a>> {
    let mut kept = vec![block[0]];
    let (mut notes, mut is_wanted) = (0, true);
    for line in &block[1..] {
        if let Some((place, _)) = located(line) {
            is_wanted = !is_library(place.path) && notes < MAX_NOTES;
            notes += usize::from(is_wanted);
        }
        let is_include = starts_with_any(line.text, &["In file included from ", "from "])
            && line.text.ends_with([':', ',']);
        kept.extend((is_wanted && !is_include).then_some(line));
    }
    kept
}

/// ESLint's default: a path, and under it rows of `3:7  error  message  rule`.
fn stylish(lines: &[Line<'_>], digest: &mut Digest) -> Option<usize> {
    let path = lines[0].text;
    row(lines.get(1)?).filter(|_| is_path(path))?;
    let mut length = 1;
    while let Some((line, (position, message))) = lines.get(length).and_then(|l| Some((l, row(l)?)))
    {
        let place = Place::new(path, split_digits(position).0);
        digest.finding(&diagnostic(line, place, message), || {
            let columns: Vec<&str> = message.split_whitespace().collect();
            vec![clip::tidy(&format!(
                "{path}:{position} {}",
                columns.join(" ")
            ))]
        });
        length += 1;
    }
    Some(length)
}

fn row<'a>(line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    let rest = after_number(after_number(line.text)?.strip_prefix(':')?)?;
    let position = &line.text[..line.text.len() - rest.len()];
    (line.indent > 0 && position.len() < 20 && rest.starts_with("  "))
        .then(|| (position, rest.trim_ascii_start()))
}

/// `In a.sh line 3:`, the source, and carets with `SC2086 (info): message`.
fn shellcheck(lines: &[Line<'_>], digest: &mut Digest) -> Option<usize> {
    let location = lines[0].text.strip_prefix("In ")?.strip_suffix(':')?;
    let (path, number) = location.split_once(" line ")?;
    number.parse::<u32>().ok()?;
    let source = lines.get(1)?;
    lines.get(2).filter(|line| line.text.contains(" SC"))?;
    let length = 1 + extent(&lines[1..], |line| line.text.starts_with('^'));
    for line in lines[2..length.max(2)]
        .iter()
        .filter(|line| !line.is_blank())
    {
        let message = line.text.trim_start_matches(['^', '-', ' ']);
        let mut finding = diagnostic(line, Place::new(path, number), message);
        if !message.contains("(error)") {
            finding.signal = Signal::Warning;
        }
        digest.finding(&finding, || {
            let title = clip::tidy(&format!("{path}:{number}: {message}"));
            vec![title, format!("  {}", clip::tidy(source.text))]
        });
    }
    let mut following = lines[length..].iter().take(3);
    let advice = following.position(|line| line.text.starts_with("Did you mean:"));
    Some(advice.map_or(length, |at| length + at + 2))
}
