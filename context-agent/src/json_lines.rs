//! Reads JSON, a value a line, in bounded memory. Transcripts and a server's input have this form.

use std::fmt;
use std::io::{self, BufRead, Read};

use serde_json::Value;

/// A parsed value can take a hundred times the bytes of its text, so bytes alone are no limit.
const MAX_VALUES: usize = 500_000;

/// Why a line gave no value. It prints as the end of a sentence about the line.
#[derive(Debug)]
pub enum BadLine {
    /// It is longer than this many bytes. The rest of it has not been read.
    TooLong(usize),
    /// It has more keys and values than any real one.
    TooManyValues,
    /// It is not JSON, or is nested more than 128 deep.
    NotJson(serde_json::Error),
}

impl fmt::Display for BadLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLong(max_bytes) => write!(f, "is over {} MiB", max_bytes >> 20),
            Self::TooManyValues => write!(f, "has over {MAX_VALUES} keys and values"),
            Self::NotJson(error) => write!(f, "is not JSON: {error}"),
        }
    }
}

/// Parses the next line that is not blank. Gives `None` when the input ends.
pub fn read(
    input: &mut impl BufRead,
    max_bytes: usize,
) -> io::Result<Option<Result<Value, BadLine>>> {
    let mut line = Vec::new();
    loop {
        let length = (input.take(max_bytes as u64)).read_until(b'\n', &mut line)?;
        if length == 0 {
            return Ok(None);
        }
        // The next byte is only looked at, since storing it could double the buffer.
        let is_cut = length == max_bytes && !line.ends_with(b"\n");
        if is_cut && input.fill_buf()?.first().is_some_and(|next| *next != b'\n') {
            return Ok(Some(Err(BadLine::TooLong(max_bytes))));
        }
        if !line.trim_ascii().is_empty() {
            return Ok(Some(parse(&line)));
        }
        line.clear();
    }
}

fn parse(line: &[u8]) -> Result<Value, BadLine> {
    if line.len() > MAX_VALUES && count_values(line) > MAX_VALUES {
        return Err(BadLine::TooManyValues);
    }
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    serde_json::from_slice(line).map_err(BadLine::NotJson)
}

/// Counts the marks that come before a key or a value.
fn count_values(json: &[u8]) -> usize {
    let (mut count, mut is_in_string) = (0, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => is_in_string = !is_in_string,
            b'[' | b'{' | b',' | b':' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count
}
