//! JSON manifests as people write them, with comments and trailing commas.

use serde_json::Value;

use super::Fault;

/// A file with nothing but comments is `null`.
pub(super) fn parse(text: &str) -> Result<Value, Fault> {
    let strict = to_strict_json(text);
    if strict.trim_ascii().is_empty() {
        return Ok(Value::Null);
    }
    serde_json::from_slice(&strict).map_err(|error| Fault {
        line: error.line(),
        problem: "not valid JSON",
    })
}

/// The strings of a field that holds one or a list of them.
pub fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
        other => other.as_str().into_iter().collect(),
    }
}

/// Blanks out comments and trailing commas, keeping every line where it is.
fn to_strict_json(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    let mut pending_comma = None;
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        if let Some(length) = comment_length(&bytes[at..]) {
            let comment = bytes[at..at + length].iter_mut();
            comment
                .filter(|byte| **byte != b'\n')
                .for_each(|byte| *byte = b' ');
            at += length;
            continue;
        }
        if let (b'}' | b']', Some(comma)) = (byte, pending_comma) {
            bytes[comma] = b' ';
        }
        if !byte.is_ascii_whitespace() {
            pending_comma = (byte == b',').then_some(at);
        }
        at += match byte {
            b'"' => string_length(&bytes[at..]),
            _ => 1,
        };
    }
    bytes
}

fn comment_length(text: &[u8]) -> Option<usize> {
    let length = match text {
        [b'/', b'/', ..] => text.iter().position(|byte| *byte == b'\n'),
        [b'/', b'*', rest @ ..] => {
            let end = rest.windows(2).position(|pair| pair == b"*/");
            end.map(|end| end + 4)
        }
        _ => return None,
    };
    Some(length.unwrap_or(text.len()))
}

fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(byte) = text.get(at) {
        match byte {
            b'"' => return at + 1,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    text.len()
}
