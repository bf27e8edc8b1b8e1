//! Failed tests, as the runners other than pytest report them.

use super::body::Body;
use super::general;
use crate::digest::{Digest, Finding, FindingKind, Noise};
use crate::text::frame::Frame;
use crate::text::line::{Line, extent};
use crate::text::place::Place;
use crate::text::signal::Signal;
use crate::text::{after_number, clip, starts_with_any};

/// Where the report of one failure ends.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
enum Style {
    /// With its indentation: Jest, Go, Gradle, Node.
    Indented,
    /// At the next failure or the summary: cargo, Vitest, PHPUnit, Minitest, .NET.
    Flush,
    /// `1) name`, which is either of those, and also how ordinary lists are written.
    Numbered,
    /// With its indentation or its `#` comments.
    Tap,
    /// At the next line with Maven's prefix.
    Surefire,
    /// Between rules of dashes and equal signs.
    Unittest,
    /// The line only names the test.
    Mention,
}

/// What ends a report that is not indented.
const SUMMARIES: &[&str] = &[
    "failures:",
    "test result: ",
    "⎯⎯",
    "Tests: ",
    "Test Files ",
    "There was ",
    "There were ",
    "FAILURES!",
    "ERRORS!",
    "OK, but",
    "Finished in ",
    "Failed examples:",
    "Failed!  - ",
    "Passed ",
];

pub(super) fn may_start(line: &Line<'_>) -> bool {
    start(line).is_some()
}

pub(super) fn read(lines: &[Line<'_>], digest: &mut Digest) -> Option<usize> {
    let head = &lines[0];
    let Some((style, name)) = start(head) else {
        return googletest(lines, digest)
            .or_else(|| go_verbose(lines, digest))
            .or_else(|| cargo_roll_call(lines, digest))
            .or_else(|| jest_console(lines, digest));
    };
    let length = length(style, lines)?;
    if length == 1 || style == Style::Mention {
        digest.mention(head, name, "");
        return Some(length);
    }
    let block = &lines[..length];
    if style == Style::Numbered {
        let (name, title_lines) = numbered_name(name, block);
        report(&format!("FAILED {name}"), &name, block, title_lines, digest);
    } else {
        report(head.text, name, block, 1, digest);
    }
    Some(length)
}

/// Reports the failure in `block`, whose first `title_lines` are replaced by `title`.
fn report(title: &str, name: &str, block: &[Line<'_>], title_lines: usize, digest: &mut Digest) {
    let body = Body::new(&block[title_lines..]);
    let finding = Finding {
        kind: FindingKind::Failure,
        signal: Signal::Error,
        line: block[0].number,
        print: body.print(0),
        message: body.headline(),
        name: Some(name),
        place: None,
        frames: body.frames_of_test(),
    };
    digest.finding(&finding, || titled(title, &body));
}

/// The trimmed body, indented under its title.
pub(super) fn titled(title: &str, body: &Body<'_>) -> Vec<String> {
    let lines = body.trimmed(0).into_iter().map(|line| format!("  {line}"));
    std::iter::once(clip::tidy(title)).chain(lines).collect()
}

fn start<'a>(line: &Line<'a>) -> Option<(Style, &'a str)> {
    by_prefix(line).or_else(|| by_suffix(line.text))
}

fn by_prefix<'a>(line: &Line<'a>) -> Option<(Style, &'a str)> {
    let (word, rest) = line.text.split_once(' ')?;
    let rest = rest.trim_ascii_start();
    Some(match word {
        "●" if rest != "Console" => (Style::Indented, rest),
        "✖" if rest.ends_with("ms)") => (Style::Indented, without_duration(rest)),
        "✕" | "×" | "(fail)" if line.indent > 0 && !rest.contains("did not run") => {
            (Style::Mention, without_duration(rest))
        }
        "---" => (
            Style::Indented,
            without_duration(rest.strip_prefix("FAIL: ")?),
        ),
        "----" => (Style::Flush, rest.strip_suffix(" stdout ----")?),
        "FAIL" if rest.contains(" > ") || rest.ends_with(" ]") => (Style::Flush, rest),
        "FAIL:" | "ERROR:" if rest.ends_with([')', ']']) && rest.starts_with("test") => {
            (Style::Unittest, rest.split(' ').next()?)
        }
        "Failed" if rest.ends_with("s]") => (Style::Flush, rest.rsplit_once(" [")?.0),
        "not" => {
            let name = after_number(rest.strip_prefix("ok ")?)?;
            (Style::Tap, name.trim_start_matches([' ', '-']))
        }
        "test" => (Style::Mention, rest.strip_suffix(" ... FAILED")?),
        "[" => (Style::Mention, googletest_failure(line.text)?),
        _ if after_number(word) == Some(")") => (Style::Numbered, rest),
        _ => return None,
    })
}

fn by_suffix(text: &str) -> Option<(Style, &str)> {
    if let Some(name) = text.strip_suffix(" FAILED") {
        return (name.contains(" > ") && !name.starts_with('>')).then_some((Style::Indented, name));
    }
    if text.ends_with("<<< FAILURE!") || text.ends_with("<<< ERROR!") {
        let name = text.split([' ', '(']).next()?;
        return (!text.starts_with("Tests run")).then_some((Style::Surefire, name));
    }
    let name = (text.strip_suffix(" ... FAIL")).or_else(|| text.strip_suffix(" ... ERROR"))?;
    Some((Style::Mention, name.split(' ').next()?))
}

/// Removes a trailing `(12 ms)`, `(0.01s)` or `47ms`.
fn without_duration(name: &str) -> &str {
    let timed = match name.strip_suffix("s)") {
        Some(timed) => timed.rsplit_once(" ("),
        None => name.strip_suffix("ms").and_then(|t| t.rsplit_once(' ')),
    };
    let timed = timed.filter(|(_, time)| after_number(time).is_some());
    timed.map_or(name, |(name, _)| name)
}

fn length(style: Style, lines: &[Line<'_>]) -> Option<usize> {
    let head = &lines[0];
    let is_nested = |line: &Line<'_>| line.text.starts_with("--- ") && line.text.ends_with("s)");
    let indented = || extent(lines, |line| line.indent > head.indent && !is_nested(line));
    let flush = || extent(lines, |line| !ends_flush_report(line));
    Some(match style {
        Style::Indented => indented(),
        Style::Flush => flush(),
        Style::Tap => extent(lines, |line| {
            line.indent > head.indent
                || (line.text.starts_with("#  ") && line.indent == head.indent)
        }),
        Style::Surefire => {
            let is_trace = |line: &&Line<'_>| !line.wrapped && !line.text.starts_with("Tests run");
            1 + lines[1..].iter().take_while(is_trace).count()
        }
        Style::Unittest => {
            let is_rule = |line: &Line<'_>| starts_with_any(line.text, &["-------", "======="]);
            // A test's docstring may come before the rule.
            let rule = lines.iter().take(3).position(is_rule)?;
            rule + extent(&lines[rule..], |line| !is_rule(line))
        }
        // Vitest adds the message, which the full report repeats.
        Style::Mention => extent(lines, |line| line.text.starts_with("→ ")),
        Style::Numbered => {
            let is_minitest = head.text.ends_with(") Failure:") || head.text.ends_with(") Error:");
            let is_flush = is_minitest || (head.indent == 0 && head.text.contains("::"));
            let length = if is_flush {
                flush()
            } else if lines.get(1).is_some_and(|next| is_mocha_name(head, next)) {
                mocha_length(lines)
            } else {
                indented()
            };
            // Mocha's roll call is indented, and an item of an ordinary list has no alarm in it.
            let is_failure = match length {
                1 => head.indent > 2,
                _ => is_flush || (1..length).any(|at| is_evidence(&lines[at..length])),
            };
            is_failure.then_some(length)?
        }
    })
}

fn is_mocha_name(head: &Line<'_>, next: &Line<'_>) -> bool {
    head.indent == 2 && next.indent >= head.indent + 5
}

/// Mocha does not indent the later lines of a message, so its report ends with the frames.
fn mocha_length(lines: &[Line<'_>]) -> usize {
    let mut in_frames = false;
    extent(lines, |line| {
        let is_over = ends_flush_report(line) || (in_frames && line.indent < 4);
        in_frames = line.text.starts_with("at ");
        !is_over
    })
}

fn ends_flush_report(line: &Line<'_>) -> bool {
    line.text == "--"
        || starts_with_any(line.text, SUMMARIES)
        || line.text.ends_with(" skips")
        || start(line).is_some_and(|(style, _)| matches!(style, Style::Flush | Style::Numbered))
}

fn is_evidence(lines: &[Line<'_>]) -> bool {
    Signal::of(lines[0].text) > Signal::Plain
        || Frame::at(lines).is_some()
        || Place::leading(lines[0].text).is_some()
}

/// The test's name and the lines it takes: Mocha nests it under its suites, Minitest puts it below.
fn numbered_name(first: &str, block: &[Line<'_>]) -> (String, usize) {
    let below = block[1..].iter().take_while(|line| !line.is_blank());
    if matches!(first, "Failure:" | "Error:") {
        return (block[1].text.trim_end_matches(':').to_owned(), 2);
    }
    let is_nested = is_mocha_name(&block[0], &block[1]);
    match below.take(8).position(|line| line.text.ends_with(':')) {
        Some(last) if is_nested && !first.ends_with(':') => {
            let parts = block[1..=last + 1].iter().map(|line| line.text);
            let parts: Vec<&str> = std::iter::once(first).chain(parts).collect();
            (parts.join(" › ").trim_end_matches(':').to_owned(), last + 2)
        }
        _ => (first.trim_end_matches([':', ' ', '─']).to_owned(), 1),
    }
}

fn googletest_failure(text: &str) -> Option<&str> {
    let name = text.strip_prefix("[  FAILED  ] ")?;
    after_number(name).is_none().then(|| without_duration(name))
}

/// GoogleTest says that a test failed after its output.
fn googletest(lines: &[Line<'_>], digest: &mut Digest) -> Option<usize> {
    lines[0].text.strip_prefix("[ RUN      ] ")?;
    let is_status =
        |line: &Line<'_>| line.text.starts_with("[ ") && line.text.get(11..12) == Some("]");
    let end = 1 + lines[1..].iter().position(is_status)?;
    let name = googletest_failure(lines[end].text)?;
    report(&format!("FAILED {name}"), name, &lines[..end], 1, digest);
    Some(end + 1)
}

/// `go test -v` prints a test's messages first, and only later whether it failed.
fn go_verbose(lines: &[Line<'_>], digest: &mut Digest) -> Option<usize> {
    const MAX_DISTANCE: usize = 2000;
    let (event, name) = lines[0].text.strip_prefix("=== ")?.split_once(' ')?;
    let name = name.trim_ascii_start();
    let length = extent(lines, |line| {
        line.indent > 0 && !line.text.starts_with("--- ")
    });
    (length > 1 && matches!(event, "RUN" | "CONT" | "NAME")).then_some(())?;
    let verdict = lines[length..].iter().take(MAX_DISTANCE).find_map(|line| {
        let (verdict, test) = line.text.strip_prefix("--- ")?.split_once(": ")?;
        (without_duration(test) == name).then_some(verdict)
    })?;
    if verdict == "FAIL" {
        report(
            &format!("--- FAIL: {name}"),
            name,
            &lines[..length],
            1,
            digest,
        );
    } else {
        for line in lines[1..length].iter().filter(|line| !line.is_blank()) {
            let signal = Signal::of(line.text).min(Signal::Warning);
            digest.line(&Line { indent: 0, ..*line }, signal);
        }
    }
    Some(length)
}

/// The list of names under cargo's second `failures:`.
fn cargo_roll_call(lines: &[Line<'_>], digest: &mut Digest) -> Option<usize> {
    (lines[0].text == "failures:").then_some(())?;
    let length = extent(lines, |line| line.indent == lines[0].indent + 4);
    for line in lines[1..length].iter().filter(|line| !line.is_blank()) {
        digest.mention(line, line.text, "");
    }
    Some(length)
}

/// Jest wraps each `console.log` in a heading and a frame; the message alone is enough.
fn jest_console(lines: &[Line<'_>], digest: &mut Digest) -> Option<usize> {
    matches!(
        lines[0].text,
        "console.log" | "console.info" | "console.debug"
    )
    .then_some(())?;
    let length = extent(lines, |line| line.indent > lines[0].indent);
    digest.noise(Noise::Boilerplate, &lines[0]);
    for (at, line) in lines[..length].iter().enumerate().skip(1) {
        if !line.is_blank() && Frame::at(&lines[at..length]).is_none() {
            general::read(&[Line { indent: 0, ..*line }], digest);
        }
    }
    Some(length)
}
