//! The globs of JavaScript's tools, which have groups such as `?(x)` that Rust's libraries lack.

use regex::Regex;

/// A regular expression for the whole of a path, or `None` for a glob that none can express.
pub(super) fn compile(glob: &str) -> Option<Regex> {
    let mut regex = String::from("^");
    // What ends each open group.
    let mut closers = Vec::new();
    let mut rest = glob;
    while let Some(first) = rest.chars().next() {
        let rewritten;
        let (length, piece) = match rest.as_bytes() {
            [b'!', b'(', ..] => return None,
            [b'*', b'*', b'/', ..] => (3, "(.*/)?"),
            [b'*', b'*', ..] => (2, ".*"),
            [kind @ (b'?' | b'+' | b'*' | b'@'), b'(', ..] => {
                closers.push(match kind {
                    b'?' => ")?",
                    b'+' => ")+",
                    b'*' => ")*",
                    _ => ")",
                });
                (2, "(")
            }
            [b'(' | b'{', ..] => {
                closers.push(")");
                (1, "(")
            }
            [b')' | b'}', ..] => (1, closers.pop()?),
            [b',' | b'|', ..] if !closers.is_empty() => (1, "|"),
            [b'*', ..] => (1, "[^/]*"),
            [b'?', ..] => (1, "[^/]"),
            [b'[', ..] => {
                let class = &rest[..=rest.find(']')?];
                rewritten = class.replace("[!", "[^");
                (class.len(), &*rewritten)
            }
            _ => {
                rewritten = regex::escape(&first.to_string());
                (first.len_utf8(), &*rewritten)
            }
        };
        regex.push_str(piece);
        rest = &rest[length..];
    }
    Regex::new(&(regex + "$")).ok()
}
