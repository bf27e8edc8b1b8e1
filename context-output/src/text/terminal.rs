//! Turns a byte stream into clean lines: no escapes, control characters or redrawn progress.

use std::borrow::Cow;

use super::signal::Signal;

/// A longer line is handed on in parts, so that memory stays bounded.
const MAX_LINE_BYTES: usize = 128 * 1024;
const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;
const BACKSPACE: u8 = 0x08;
const NUL: u8 = 0x00;
const FORM_FEED: u8 = 0x0c;
/// The first byte, in UTF-8, of the controls from U+0080 to U+009F, which some terminals obey.
const C1_LEAD: u8 = 0xc2;

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
enum State {
    #[default]
    Text,
    Escape,
    /// In `ESC [ ...`, up to its final letter.
    Control,
    /// In `ESC ] ...`, a title or a link, up to its terminator.
    Command,
}

/// A streaming decoder. Lines keep the numbers that they have in the raw output.
#[derive(Debug, Default)]
pub(crate) struct Terminal {
    state: State,
    current: Vec<u8>,
    /// The cursor is back at the start, so more text would overwrite `current`.
    returned: bool,
    completed: u64,
    redraws: u64,
}

impl Terminal {
    /// A decoder whose first line has this number.
    pub(crate) fn starting_at(line: u64) -> Self {
        Self {
            completed: line.saturating_sub(1),
            ..Self::default()
        }
    }

    /// How many lines have ended.
    pub(crate) fn lines(&self) -> u64 {
        self.completed
    }

    /// How many frames of progress were overwritten.
    pub(crate) fn redraws(&self) -> u64 {
        self.redraws
    }

    pub(crate) fn push(&mut self, mut bytes: &[u8], emit: &mut impl FnMut(u64, &str)) {
        while let Some((&byte, rest)) = bytes.split_first() {
            if self.state == State::Text && !is_control(byte) {
                let room = MAX_LINE_BYTES.saturating_sub(self.current.len()).max(1);
                let (text, rest) =
                    bytes.split_at(printable_prefix(&bytes[..room.min(bytes.len())]));
                self.write(text, emit);
                bytes = rest;
            } else {
                self.control(byte, emit);
                bytes = rest;
            }
        }
    }

    /// Ends a last line that has no newline.
    pub(crate) fn finish(&mut self, emit: &mut impl FnMut(u64, &str)) {
        if !self.current.is_empty() {
            self.control(b'\n', emit);
        }
    }

    fn write(&mut self, text: &[u8], emit: &mut impl FnMut(u64, &str)) {
        if std::mem::take(&mut self.returned) {
            self.overwrite(emit);
        }
        let inside_character = text.first().is_some_and(|byte| byte & 0xc0 == 0x80);
        if self.current.len() >= MAX_LINE_BYTES + if inside_character { 3 } else { 0 } {
            self.flush(emit);
        }
        self.current.extend_from_slice(text);
    }

    /// A message that a progress bar paints over is still a message.
    fn overwrite(&mut self, emit: &mut impl FnMut(u64, &str)) {
        let frame = decode(&self.current);
        if frame.trim().is_empty() {
            self.current.clear();
        } else if is_progress(&frame) && Signal::of(&frame) < Signal::Warning {
            self.redraws += 1;
            self.current.clear();
        } else {
            self.flush(emit);
        }
    }

    fn flush(&mut self, emit: &mut impl FnMut(u64, &str)) {
        emit(self.completed.saturating_add(1), &decode(&self.current));
        self.current.clear();
    }

    fn control(&mut self, byte: u8, emit: &mut impl FnMut(u64, &str)) {
        self.state = match (self.state, byte) {
            // A newline ends any sequence, so a stray escape cannot swallow the output.
            (_, b'\n') => {
                self.flush(emit);
                self.completed = self.completed.saturating_add(1);
                self.returned = false;
                State::Text
            }
            (_, ESCAPE) => State::Escape,
            (State::Text, b'\r') | (State::Control, b'G') => {
                self.returned = true;
                State::Text
            }
            (State::Text, BACKSPACE) => {
                while self.current.pop().is_some_and(|byte| byte & 0xc0 == 0x80) {}
                State::Text
            }
            (State::Escape, b'[') | (State::Control, 0x20..=0x3f) => State::Control,
            (State::Escape, b']' | b'P' | b'_') => State::Command,
            (State::Escape, 0x20..=0x2f) => State::Escape,
            (State::Command, byte) if byte != BELL => State::Command,
            _ => State::Text,
        };
    }
}

/// The output without whatever could drive a terminal. It is no longer, and often the same.
pub(crate) fn inert(output: &[u8]) -> Cow<'_, [u8]> {
    let is_code = |(at, &byte): (usize, &u8)| match (byte, output.get(at + 1)) {
        (b'\n' | NUL | FORM_FEED, _) | (b'\r', Some(b'\n')) => false,
        (C1_LEAD, Some(0x80..=0x9f)) => true,
        _ => is_control(byte),
    };
    if !output.iter().enumerate().any(is_code) {
        return output.into();
    }
    let mut text = lines(output).join("\n");
    text.extend(output.ends_with(b"\n").then_some('\n'));
    text.into_bytes().into()
}

/// The replacement character has three bytes, so a `?` stands for it to keep the lines short.
pub(crate) fn lines(output: &[u8]) -> Vec<String> {
    let mut lines = Vec::new();
    let mut collect = |_, text: &str| lines.push(text.replace('\u{fffd}', "?"));
    let mut terminal = Terminal::default();
    terminal.push(output, &mut collect);
    terminal.finish(&mut collect);
    lines
}

fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // Strict validation is several times faster than the lossy kind, and nearly always enough.
    let text = match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => String::from_utf8_lossy(bytes),
    };
    match memchr::memchr(C1_LEAD, bytes) {
        Some(_) => text
            .replace(|c| matches!(c, '\u{80}'..='\u{9f}'), "?")
            .into(),
        None => text,
    }
}

fn is_control(byte: u8) -> bool {
    (byte < 0x20 && byte != b'\t') || byte == 0x7f
}

/// The length of the text before the first control character.
fn printable_prefix(bytes: &[u8]) -> usize {
    // Whole blocks are tested without branches, which the compiler turns into vector code.
    let is_clean = |block: &&[u8]| !block.iter().fold(false, |any, &b| any | is_control(b));
    let clean = bytes.chunks_exact(16).take_while(is_clean).count() * 16;
    let rest = bytes[clean..].iter().take_while(|&&b| !is_control(b));
    clean + rest.count()
}

/// Whether a frame shows a percentage, a count out of a total, a bar or a spinner.
fn is_progress(frame: &str) -> bool {
    let counts = |w: &[u8]| {
        w[0].is_ascii_digit() && (w[1] == b'%' || (w[1] == b'/' && w[2].is_ascii_digit()))
    };
    frame.ends_with('%')
        || frame.as_bytes().windows(3).any(counts)
        || frame.contains(|c| matches!(c, '\u{2580}'..='\u{259f}' | '\u{2800}'..='\u{28ff}' | '━'))
}
