//! Shortens JSON by its structure. What is left is JSON too, in which a string counts each cut.

use std::collections::HashMap;

use serde::de::IgnoredAny;

use super::signal::Signal;
use super::{clip, counted};

const MAX_DEPTH: usize = 24;
/// The least room that is worth giving to a value.
const MIN_BYTES: usize = 48;
/// One item of a list that is cut gets at most one of this many parts of its room.
const PARTS: usize = 3;
/// A value is rare when its key's commonest is this many times as frequent.
const RARITY: usize = 8;
/// A key with more values than this holds identifiers.
const MAX_VALUES: usize = 24;
const MAX_KEYS: usize = 1024;

/// A document in about as many bytes as it was given.
#[derive(Debug, Default)]
pub(crate) struct Shortened {
    pub(crate) text: String,
    /// The line breaks within and before the values that were left out.
    pub(crate) omitted_lines: u64,
}

/// `None` unless the text is one object or array.
pub(crate) fn shorten(text: &str, bytes: usize) -> Option<Shortened> {
    let text = text.trim_ascii();
    if !text.starts_with(['{', '[']) || serde_json::from_str::<IgnoredAny>(text).is_err() {
        return None;
    }
    let mut shortened = Shortened::default();
    shortened.write(text, bytes, MAX_DEPTH);
    Some(shortened)
}

impl Shortened {
    fn write(&mut self, value: &str, bytes: usize, depth: usize) {
        let is_container = value.starts_with(['{', '[']);
        if size(value) <= bytes.max(MIN_BYTES) || !(is_container || value.starts_with('"')) {
            self.text.extend(tokens(value).map(|(_, token)| token));
        } else if is_container {
            self.write_container(value, bytes, depth);
        } else {
            self.text += &format!("\"{}\"", clip::at_words(&value[1..value.len() - 1], bytes));
        }
    }

    fn write_container(&mut self, value: &str, bytes: usize, depth: usize) {
        let is_object = value.starts_with('{');
        let members = members(value);
        let rooms = match depth {
            0 => vec![None; members.len()],
            _ if is_object && members.len() * MIN_BYTES <= bytes * 2 => share(&members, bytes),
            _ => sample(&members, bytes),
        };
        self.text += &value[..1];
        let all = Vec::from_iter(members.iter().zip(rooms));
        for (index, run) in all
            .chunk_by(|a, b| a.1.is_none() && b.1.is_none())
            .enumerate()
        {
            self.text += if index > 0 { "," } else { "" };
            if let [(member, Some(room))] = run {
                self.text
                    .extend(member.key.into_iter().flat_map(|key| [key, ":"]));
                self.write(member.value, *room, depth - 1);
                continue;
            }
            let lines = run
                .iter()
                .map(|(member, _)| member.whole.matches('\n').count() as u64);
            self.omitted_lines += lines.sum::<u64>();
            self.text += &if is_object {
                format!("\"…\":\"{}\"", counted(run.len() as u64, "more key"))
            } else {
                format!("\"… {}\"", counted(run.len() as u64, "more item"))
            };
        }
        self.text += &value[value.len() - 1..];
    }
}

/// An item of an array, or an entry of an object.
struct Member<'a> {
    key: Option<&'a str>,
    value: &'a str,
    /// All of it, with the space before it.
    whole: &'a str,
}

fn members(container: &str) -> Vec<Member<'_>> {
    let mut members = Vec::new();
    let (mut depth, mut start, mut colon) = (0, 1, None);
    for (at, token) in tokens(container) {
        depth += usize::from(matches!(token, "{" | "["));
        if depth == 1 && token == ":" {
            colon = Some(at);
        } else if depth == 1 && matches!(token, "," | "}" | "]") {
            members.push(Member {
                key: colon.map(|colon| container[start..colon].trim_ascii()),
                value: container[colon.map_or(start, |colon| colon + 1)..at].trim_ascii(),
                whole: container[start..at].trim_ascii_end(),
            });
            (start, colon) = (at + 1, None);
        }
        depth -= usize::from(matches!(token, "}" | "]"));
    }
    members
}

/// Gives every member room: the small ones all that they need, and the others equal shares.
fn share(members: &[Member<'_>], mut bytes: usize) -> Vec<Option<usize>> {
    let mut by_size = Vec::from_iter(members.iter().map(|it| size(it.whole)).zip(0..));
    by_size.sort_unstable();
    let mut rooms = vec![None; members.len()];
    for (done, (size, index)) in by_size.into_iter().enumerate() {
        let room = size.min(bytes / (members.len() - done));
        rooms[index] = Some(room);
        bytes -= room;
    }
    rooms
}

/// Gives room to the first member, those that stand out, the last, and then the rest in order.
fn sample(members: &[Member<'_>], bytes: usize) -> Vec<Option<usize>> {
    let census = Census::of(members);
    let (last, largest) = (members.len() - 1, bytes / PARTS.min(members.len()));
    let odd = (0..=last).filter(|index| census.stands_out(members[*index].value));
    let (mut rooms, mut left) = (vec![None; members.len()], bytes);
    for index in [0].into_iter().chain(odd).chain([last]).chain(1..last) {
        let room = size(members[index].whole).min(largest);
        // A comma, and perhaps the count of a gap.
        let is_joined = rooms[index.saturating_sub(1)].is_some();
        let cost = room.max(1) + if is_joined { 1 } else { MIN_BYTES / 2 };
        if rooms[index].is_none() {
            match left.checked_sub(cost) {
                Some(rest) => (rooms[index], left) = (Some(room), rest),
                None => break,
            }
        }
    }
    rooms
}

/// How often each key has each value among some members.
struct Census<'a> {
    values: HashMap<&'a str, HashMap<&'a str, usize>>,
    members: usize,
}

impl<'a> Census<'a> {
    fn of(members: &[Member<'a>]) -> Self {
        let mut values: HashMap<_, HashMap<_, usize>> = HashMap::new();
        for (key, value) in members.iter().flat_map(|it| scalars(it.value)) {
            if values.len() < MAX_KEYS || values.contains_key(key) {
                let counts = values.entry(key).or_default();
                if counts.len() <= MAX_VALUES {
                    *counts.entry(value).or_default() += 1;
                }
            }
        }
        let members = members.len();
        Self { values, members }
    }

    /// Whether a value holds a rare state, a rare key, or an alarm among identifiers.
    fn stands_out(&self, value: &str) -> bool {
        scalars(value).any(|(key, scalar)| match self.values.get(key) {
            Some(counts) if counts.len() <= MAX_VALUES => {
                let commonest = counts.values().max().copied().unwrap_or(0);
                let is_rare_key = counts.values().sum::<usize>() * RARITY <= self.members;
                is_rare_key
                    || counts
                        .get(scalar)
                        .is_some_and(|it| it * RARITY <= commonest)
            }
            _ => Signal::of(scalar) >= Signal::Warning,
        })
    }
}

/// Each string, number and constant, with the latest key before it.
fn scalars(value: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut key = "";
    tokens(value).filter_map(move |(at, token)| {
        if value[at + token.len()..]
            .trim_ascii_start()
            .starts_with(':')
        {
            key = token;
            return None;
        }
        (!token.starts_with(['{', '}', '[', ']', ',', ':'])).then_some((key, token))
    })
}

/// The length without the space between tokens.
fn size(value: &str) -> usize {
    tokens(value).map(|(_, token)| token.len()).sum()
}

/// The tokens of valid JSON, each with its offset.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    let is_mark = |byte: &u8| b"{}[],:".contains(byte);
    std::iter::from_fn(move || {
        let start = end
            + bytes[end..]
                .iter()
                .position(|it| !it.is_ascii_whitespace())?;
        let rest = &bytes[start + 1..];
        let length = if bytes[start] == b'"' {
            let mut is_escaped = false;
            1 + rest.iter().position(|byte| {
                let is_end = *byte == b'"' && !is_escaped;
                is_escaped = *byte == b'\\' && !is_escaped;
                is_end
            })?
        } else if is_mark(&bytes[start]) {
            0
        } else {
            rest.iter()
                .take_while(|it| !is_mark(it) && !it.is_ascii_whitespace())
                .count()
        };
        end = start + 1 + length;
        Some((start, &text[start..end]))
    })
}
