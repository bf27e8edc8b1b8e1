//! Paths inside a repository: relative to its root, with `/`, and safe to print.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::Write;

use super::text::is_unprintable;

/// Spells a file name as printable text that [`decode`] turns back into the same bytes.
///
/// Control characters and bytes that are not UTF-8 become `\xNN`, and so does a backslash that
/// would otherwise be read as the start of such an escape.
pub fn encode(name: &[u8]) -> Cow<'_, str> {
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && *byte != b'\\';
    if name.iter().all(is_plain) {
        return String::from_utf8_lossy(name);
    }
    let mut spelled = String::new();
    for chunk in name.utf8_chunks() {
        let text = chunk.valid();
        for (index, character) in text.char_indices() {
            let rest = &text.as_bytes()[index..];
            if is_unprintable(character) || character == '\t' || escaped_byte(rest).is_some() {
                push_escaped(&mut spelled, &rest[..character.len_utf8()]);
            } else {
                spelled.push(character);
            }
        }
        push_escaped(&mut spelled, chunk.invalid());
    }
    Cow::Owned(spelled)
}

/// The bytes of a path that [`encode`] spelled.
pub fn decode(path: &str) -> Cow<'_, [u8]> {
    let mut rest = path.as_bytes();
    if !rest.contains(&b'\\') {
        return Cow::Borrowed(rest);
    }
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some(&first) = rest.first() {
        let (byte, length) = escaped_byte(rest).map_or((first, 1), |byte| (byte, 4));
        bytes.push(byte);
        rest = &rest[length..];
    }
    Cow::Owned(bytes)
}

/// A path as it may start a line of an answer: in a shell's quotes, if it could otherwise pass for
/// a note, a count, a command, or a row about another file.
pub fn shown(path: &str) -> Cow<'_, str> {
    let is_odd_space = |character: char| character.is_whitespace() && character != ' ';
    let ends_a_place = |(index, _): (usize, &str)| {
        path[index + 1..].starts_with(|next: char| next == ' ' || next.is_ascii_digit())
    };
    let is_sentence = path.contains(' ') && (path.ends_with(['.', '?']) || path.starts_with('+'));
    let is_misleading = is_sentence
        || path.starts_with([' ', '\''])
        || path.starts_with("Run ")
        || path.contains("  ")
        || path.contains(is_odd_space)
        || path.match_indices(':').any(ends_a_place);
    match is_misleading {
        true => Cow::Owned(format!("'{}'", path.replace('\'', r"'\''"))),
        false => Cow::Borrowed(path),
    }
}

/// The path that [`shown`] put in quotes.
pub fn unquoted(shown: &str) -> Option<String> {
    let inside = shown.strip_prefix('\'')?.strip_suffix('\'')?;
    Some(inside.replace(r"'\''", "'"))
}

fn push_escaped(spelled: &mut String, bytes: &[u8]) {
    for byte in bytes {
        // Writing to a string cannot fail.
        let _ = write!(spelled, "\\x{byte:02x}");
    }
}

fn escaped_byte(text: &[u8]) -> Option<u8> {
    let [b'\\', b'x', high, low, ..] = *text else {
        return None;
    };
    let digit = |byte: u8| char::from(byte).to_digit(16);
    u8::try_from(digit(high)? * 16 + digit(low)?).ok()
}

/// The folder that holds a path: the empty string for the root.
#[inline]
pub fn parent(path: &str) -> &str {
    split_at_last(path, b'/').map_or("", |(folder, _)| folder)
}

/// Compares files as a snapshot lists them: folder by folder.
pub fn in_listing_order(a: &str, b: &str) -> Ordering {
    (parent(a), a).cmp(&(parent(b), b))
}

/// The folders above a path, nearest first, ending with the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| {
        (!folder.is_empty()).then(|| parent(folder))
    })
}

/// The last component.
#[inline]
pub fn name(path: &str) -> &str {
    split_at_last(path, b'/').map_or(path, |(_, name)| name)
}

/// The name without its last extension. The dot that starts `.env` begins no extension.
#[inline]
pub fn stem(path: &str) -> &str {
    split_extension(path).0
}

/// The last extension without its dot, or the empty string.
#[inline]
pub fn extension(path: &str) -> &str {
    split_extension(path).1
}

#[inline]
fn split_extension(path: &str) -> (&str, &str) {
    let name = name(path);
    split_at_last(name, b'.')
        .filter(|(stem, _)| !stem.is_empty())
        .unwrap_or((name, ""))
}

/// On text as short as a path, this is several times quicker than `rsplit_once`.
#[inline]
fn split_at_last(text: &str, separator: u8) -> Option<(&str, &str)> {
    let at = text.bytes().rposition(|byte| byte == separator)?;
    Some((&text[..at], &text[at + 1..]))
}

/// Whether a path is the folder itself or lies anywhere inside it.
#[inline]
pub fn is_within(path: &str, folder: &str) -> bool {
    let at_boundary = |rest: &str| rest.is_empty() || rest.starts_with('/');
    folder.is_empty() || path.strip_prefix(folder).is_some_and(at_boundary)
}

/// Resolves `relative` against a folder, or gives `None` if it climbs out of the root.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut components = Vec::new();
    for component in folder.split('/').chain(relative.split('/')) {
        match component {
            "" | "." => {}
            ".." => drop(components.pop()?),
            name => components.push(name),
        }
    }
    Some(components.join("/"))
}

/// The number of leading folders that two paths have in common.
pub fn shared_depth(a: &str, b: &str) -> usize {
    let folders = |path| {
        parent(path)
            .split('/')
            .filter(|name: &&str| !name.is_empty())
    };
    folders(a)
        .zip(folders(b))
        .take_while(|(a, b)| a == b)
        .count()
}

/// The file that holds a folder's instructions for agents.
pub const INSTRUCTIONS_FILE: &str = "AGENTS.md";
