//! Text that comes from a shell, and text that is shown as a shell's.

use std::io::{self, Read};

use context_core::internal::{MAX_QUERY_BYTES, decode_text, shell_quote};
use context_core::{Error, Result};

/// The argument itself or, for `-`, standard input.
pub fn expand(argument: String) -> Result<String> {
    if argument != "-" {
        return Ok(argument);
    }
    let mut bytes = Vec::new();
    // Reading stops just past the limit, so memory stays bounded.
    let mut input = io::stdin().lock().take(MAX_QUERY_BYTES as u64 + 1);
    input.read_to_end(&mut bytes).map_err(|source| Error::Io {
        path: "standard input".to_owned(),
        source,
    })?;
    if bytes.len() > MAX_QUERY_BYTES {
        return Err(Error::invalid(
            format!("standard input is over {} MiB", MAX_QUERY_BYTES >> 20),
            "keep the part that matters",
        ));
    }
    let text = decode_text(bytes);
    Ok(text.trim_end_matches(['\r', '\n']).to_owned())
}

/// A program and its arguments, as they would be typed.
pub fn quoted(words: &[impl AsRef<str>]) -> String {
    let quoted = words.iter().map(|word| shell_quote(word.as_ref()));
    Vec::from_iter(quoted).join(" ")
}
