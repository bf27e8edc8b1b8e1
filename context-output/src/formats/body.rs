//! Trims the lines of one failure, diagnostic or stack trace to those that explain it.

use std::collections::{HashMap, HashSet};

use super::roles::{Role, gutter, roles};
use crate::text::frame::python_place;
use crate::text::line::Line;
use crate::text::place::{Place, is_library};
use crate::text::signal::Signal;
use crate::text::token::{Print, hash, mix};
use crate::text::{clip, counted, starts_with_any};

/// Of one trace, this many of the project's innermost and outermost frames are shown.
const INNER_FRAMES: usize = 6;
const OUTER_FRAMES: usize = 2;
/// Python quotes source under each frame; it is shown under this many of the innermost.
const QUOTED_FRAMES: usize = 2;
/// A body of more lines than this has its repetitions folded,
const LONG_BODY: usize = 16;
/// and keeps this many plain lines at each end and this many telling ones.
const PLAIN_AT_EACH_END: usize = 16;
const MAX_TELLING: usize = 60;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
enum Fate {
    Shown,
    /// Left out, and counted only in the footer.
    Dropped,
    /// Left out, and counted where it stood.
    Folded,
}

pub(super) struct Body<'a> {
    lines: &'a [Line<'a>],
    roles: Vec<Role>,
}

impl<'a> Body<'a> {
    pub(super) fn new(lines: &'a [Line<'a>]) -> Self {
        Self {
            lines,
            roles: roles(lines),
        }
    }

    fn with_role(&self, wanted: impl Fn(Role) -> bool) -> impl Iterator<Item = (usize, &'a str)> {
        let roles = self.roles.iter().enumerate();
        roles
            .filter(move |(_, role)| wanted(**role))
            .map(|(index, _)| (index, self.lines[index].text))
    }

    /// The lines that say what is wrong, from `start` on.
    fn messages(&self, start: usize) -> impl Iterator<Item = &'a str> {
        self.with_role(|role| matches!(role, Role::Message | Role::Label))
            .filter(move |(index, _)| *index >= start)
            .map(|(_, text)| without_thread(text))
    }

    /// The first message that is more than a heading.
    pub(super) fn headline(&self) -> &'a str {
        let mut messages = self.messages(0);
        let headline = messages.find(|text| !text.starts_with("Traceback ("));
        headline.unwrap_or("")
    }

    /// The print of the messages from `start` on, and of the place where the fault arose.
    pub(super) fn print(&self, start: usize) -> Print {
        let mut print = Print::EMPTY;
        // A cause is the same however often a chain of exceptions repeats it.
        let mut recent = [0; 4];
        for (count, message) in self.messages(start).enumerate() {
            let line = Print::of(message);
            if !recent.contains(&line.exact) && !message.starts_with("During handling") {
                print.exact = mix(print.exact, line.exact);
                print.shape = mix(print.shape, line.shape);
                recent[count % recent.len()] = line.exact;
            }
        }
        if let Some(&origin) = self.traces().first().and_then(|trace| trace.first()) {
            let frame = self.frame_lines(origin);
            print.exact = frame.fold(print.exact, |all, at| mix(all, self.frame_print(at)));
        }
        print
    }

    /// The places of the project's frames, innermost first.
    pub(super) fn frames(&self) -> Vec<Place<'a>> {
        let place = |first| {
            self.frame_lines(first)
                .find_map(|at| Place::within(self.lines[at].text))
        };
        let frames = self.traces().into_iter().flatten();
        frames.filter_map(place).take(INNER_FRAMES).collect()
    }

    /// Where a test failed: its frames, and then a place in its message, as Go and Rust give one.
    pub(super) fn frames_of_test(&self) -> Vec<Place<'a>> {
        let mut places = self.frames();
        let mut told = self.messages(0).filter_map(Place::within);
        places.extend(told.find(|place| !is_library(place.path)));
        places
    }

    fn is_python(&self, index: usize) -> bool {
        matches!(self.roles[index], Role::Frame { is_python, .. } if is_python)
    }

    fn frame_lines(&self, first: usize) -> std::ops::Range<usize> {
        let parts = self.roles[first + 1..].iter();
        first..first + 1 + parts.take_while(|role| **role == Role::FramePart).count()
    }

    /// A frame's line without its ordinal and addresses, which differ between its repeats.
    fn frame_print(&self, index: usize) -> u64 {
        let text = self.lines[index].text;
        if let (true, Some((file, line))) = (self.is_python(index), python_place(text)) {
            return mix(hash(file), hash(line));
        }
        let text = text.trim_start_matches(|c: char| c == '#' || c.is_ascii_digit());
        let is_go_call = text.ends_with(')') && !text.contains(':');
        let call = text.rsplit_once('(').filter(|_| is_go_call);
        Print::of(call.map_or(text, |(function, _)| function)).exact
    }

    /// The project's frames in each trace, innermost first. A message ends a trace.
    fn traces(&self) -> Vec<Vec<usize>> {
        let mut traces: Vec<Vec<usize>> = Vec::new();
        let mut is_open = false;
        for (index, role) in self.roles.iter().enumerate() {
            match role {
                Role::Frame {
                    is_library: false, ..
                } => match traces.last_mut() {
                    Some(trace) if is_open => trace.push(index),
                    _ => {
                        traces.push(vec![index]);
                        is_open = true;
                    }
                },
                // In pytest's long form, the last frame comes after the exception.
                Role::Message if !self.is_before_last_entry(index) => is_open = false,
                _ => {}
            }
        }
        for trace in &mut traces {
            if self.is_python(trace[0]) {
                trace.reverse();
            }
        }
        traces
    }

    fn is_before_last_entry(&self, index: usize) -> bool {
        self.lines[index].text.starts_with("E ") && self.lines[index].indent == 0
    }

    /// The lines from `start` on that are worth showing.
    pub(super) fn trimmed(&self, start: usize) -> Vec<String> {
        let fate = |role: &Role| match role {
            Role::Message | Role::Label | Role::Marked => Fate::Shown,
            _ => Fate::Dropped,
        };
        let mut fates: Vec<Fate> = self.roles.iter().map(fate).collect();
        self.choose_frames(&mut fates);
        self.drop_echoes(&mut fates);
        self.drop_unchanged_lines(&mut fates);
        fates[..start].fill(Fate::Dropped);
        if fates.iter().filter(|fate| **fate == Fate::Shown).count() > LONG_BODY {
            self.fold_long(&mut fates);
        }
        self.render(&fates, start)
    }

    fn choose_frames(&self, fates: &mut [Fate]) {
        let traces = self.traces();
        let mut seen = HashSet::new();
        for (ordinal, trace) in traces.iter().enumerate() {
            let print = |first: usize| {
                let lines = self.frame_lines(first);
                lines.fold(0, |all, at| mix(all, self.frame_print(at)))
            };
            let new = trace.iter().copied().filter(|&at| seen.insert(print(at)));
            let new: Vec<usize> = new.collect();
            let inner = if ordinal == 0 {
                INNER_FRAMES
            } else {
                INNER_FRAMES / 2
            };
            trace.iter().for_each(|&at| fates[at] = Fate::Folded);
            for (depth, &first) in new.iter().enumerate() {
                if depth < inner || depth + OUTER_FRAMES >= new.len() {
                    let is_bare = self.is_python(first) && depth >= QUOTED_FRAMES;
                    let end = if is_bare {
                        first + 1
                    } else {
                        self.frame_lines(first).end
                    };
                    fates[first..end].fill(Fate::Shown);
                }
            }
        }
        // With none of the project's frames, a library's is the only place there is.
        let library = self.with_role(|role| matches!(role, Role::Frame { .. }));
        let library: Vec<usize> = library.map(|(index, _)| index).collect();
        if let (true, Some(&first), Some(&last)) =
            (traces.is_empty(), library.first(), library.last())
        {
            let innermost = if self.is_python(first) { last } else { first };
            fates[self.frame_lines(innermost)].fill(Fate::Shown);
        }
    }

    /// Drops a message that the body has already given.
    fn drop_echoes(&self, fates: &mut [Fate]) {
        const SHORTEST_ECHO: usize = 24;
        let mut seen = HashSet::new();
        for (index, text) in self.with_role(|role| role == Role::Message) {
            let text = without_pytest_mark(text);
            if text.len() >= SHORTEST_ECHO && !is_change(text) && !seen.insert(hash(text)) {
                fates[index] = Fate::Dropped;
            }
        }
    }

    /// In a comparison of two values, keeps the changes, their neighbours and the keys above them.
    fn drop_unchanged_lines(&self, fates: &mut [Fate]) {
        let changes = |at: usize| {
            let line = self
                .lines
                .get(at)
                .filter(|_| self.roles[at] == Role::Message);
            line.is_some_and(|line| is_change(line.text) && !line.text.starts_with("--"))
        };
        let Some(first) = (1..self.lines.len()).find(|&at| changes(at) && changes(at - 1)) else {
            return;
        };
        let margin = self.lines[first].indent;
        for (index, text) in self.with_role(|role| role == Role::Message) {
            let is_unchanged = index > first && self.lines[index].indent > margin;
            let is_near = changes(index.saturating_sub(1)) || changes(index + 1);
            if is_unchanged && !is_near && text.ends_with(',') && Signal::of(text) == Signal::Plain
            {
                fates[index] = Fate::Dropped;
            }
        }
    }

    fn fold_long(&self, fates: &mut [Fate]) {
        const ALIKE: usize = 3;
        let messages =
            self.with_role(|role| matches!(role, Role::Message | Role::Label | Role::Marked));
        let shown = messages.filter(|(index, _)| fates[*index] == Fate::Shown);
        let shown: Vec<(usize, &str, u64)> = shown
            .map(|(index, text)| (index, text, Print::of(text).shape))
            .collect();
        let mut totals: HashMap<u64, (usize, usize)> = HashMap::new();
        for (_, _, shape) in &shown {
            totals.entry(*shape).or_default().0 += 1;
        }
        let (mut plain, mut telling) = (Vec::new(), Vec::new());
        for (index, text, shape) in shown {
            let (total, met) = totals.entry(shape).or_default();
            *met += 1;
            let is_telling =
                is_change(without_pytest_mark(text)) || Signal::of(text) > Signal::Plain;
            let allowed = if is_telling { 4 * ALIKE } else { 1 };
            if *total > ALIKE && *met > allowed && *met < *total {
                fates[index] = Fate::Folded;
            } else if is_telling {
                telling.push(index);
            } else {
                plain.push(index);
            }
        }
        for (indices, at_each_end) in [(plain, PLAIN_AT_EACH_END), (telling, MAX_TELLING / 2)] {
            let middle = at_each_end..indices.len().saturating_sub(at_each_end);
            for &index in indices.get(middle).unwrap_or_default() {
                fates[index] = Fate::Folded;
            }
        }
    }

    fn render(&self, fates: &[Fate], start: usize) -> Vec<String> {
        let shown = (start..fates.len()).filter(|&at| fates[at] == Fate::Shown);
        let margin = shown.map(|at| self.lines[at].indent).min().unwrap_or(0);
        let mut rendered = Vec::new();
        let mut folded = Vec::new();
        for (index, fate) in fates.iter().enumerate() {
            match fate {
                Fate::Dropped => {}
                Fate::Folded => folded.push(index),
                Fate::Shown => {
                    rendered.extend(self.fold_marker(&std::mem::take(&mut folded)));
                    rendered.push(self.render_line(index, margin));
                }
            }
        }
        rendered.extend(self.fold_marker(&folded));
        rendered
    }

    fn fold_marker(&self, folded: &[usize]) -> Option<String> {
        let is_frame = |&at: &usize| matches!(self.roles[at], Role::Frame { .. });
        let noun = if folded.iter().all(is_frame) {
            "frame"
        } else {
            "line"
        };
        // A frame or two that were shown above need no marker.
        let is_worth_it = folded.len() > if noun == "frame" { 2 } else { 0 };
        is_worth_it.then(|| format!("  [… {}]", counted(folded.len() as u64, noun)))
    }

    fn render_line(&self, index: usize, margin: usize) -> String {
        let line = &self.lines[index];
        let text = match self.roles[index] {
            _ if index == 0 && line.wrapped => return line.shown(),
            Role::Label => match gutter(line.text) {
                Some((_, label)) if label.starts_with(['^', '-', '~', '|']) => {
                    let label = label.trim_start_matches(['^', '-', '~', '|', '_', ' ']);
                    return format!("  ^ {}", clip::tidy(label));
                }
                _ => line.text,
            },
            Role::Message => without_thread(line.text),
            _ => line.text,
        };
        let depth = match self.roles[index] {
            Role::Message => line.indent - margin,
            Role::FramePart => 4,
            Role::Frame { .. } if line.indent > 0 => 2,
            _ => (line.indent - margin).min(2),
        };
        format!("{:depth$}{}", "", clip::tidy(text), depth = depth.min(40))
    }
}

fn is_change(text: &str) -> bool {
    starts_with_any(text, &["+", "-"]) && !text.starts_with("-->")
}

fn without_pytest_mark(text: &str) -> &str {
    text.strip_prefix("E ").map_or(text, str::trim_ascii_start)
}

/// A Rust test's thread has the test's name, which would make each panic a cause of its own.
fn without_thread(text: &str) -> &str {
    let is_test_thread = text.starts_with("thread '") && !text.starts_with("thread 'main'");
    let panic = is_test_thread.then(|| text.find("panicked at")).flatten();
    panic.map_or(text, |at| &text[at..])
}
