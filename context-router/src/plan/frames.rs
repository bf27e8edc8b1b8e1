//! The places that a stack trace names.

/// More frames than this are a runaway recursion or several traces.
const MAX_FRAMES: usize = 200;

/// A file, as the running program saw it, and a line in it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Frame {
    pub(crate) path: String,
    pub(crate) line: u32,
}

/// The frames of a text, from the failure outwards. One place in a sentence is no stack trace.
pub(super) fn of(text: &str) -> Vec<Frame> {
    let mut frames: Vec<Frame> = text.lines().flat_map(in_line).collect();
    let is_frame = |line: &str| line.trim_start().starts_with("at ") || line.contains("line ");
    // Python prints the innermost frame last.
    if text.contains("\", line ") {
        frames.reverse();
    } else if frames.len() == 1 && !text.lines().any(is_frame) {
        frames.clear();
    }
    frames.dedup();
    frames.truncate(MAX_FRAMES);
    frames
}

/// Reads `a.py", line 3`, `a.cs:line 3`, `a.php(3)`, `a.php on line 3` and `a.js:3:9`.
fn in_line(line: &str) -> Vec<Frame> {
    let line = line
        .replace("\", line ", ":")
        .replace(":line ", ":")
        .replace(" on line ", ":")
        .replace(".php(", ".php:")
        .replace('\\', "/");
    let words = line.split(|it: char| it.is_whitespace() || "\"'`,".contains(it));
    words.filter_map(in_word).collect()
}

fn in_word(word: &str) -> Option<Frame> {
    let (colon, _) = word.match_indices(':').find(|(index, _)| {
        let extension = word[..*index].rsplit_once('.').unwrap_or_default().1;
        let is_file = !extension.is_empty() && extension.chars().all(char::is_alphabetic);
        is_file && word[index + 1..].starts_with(|it: char| it.is_ascii_digit())
    })?;
    let digits = word[colon + 1..]
        .split(|it: char| !it.is_ascii_digit())
        .next()?;
    let path = match word[..colon].split_once('(') {
        // The JVM gives `a.b.Class.method(File.java:3)`, and the package is the folder.
        Some((method, file)) if !method.is_empty() && !file.contains('/') => {
            let package = method.rsplitn(3, '.').nth(2).unwrap_or_default();
            format!("{}/{file}", package.replace('.', "/"))
        }
        _ => word[..colon].trim_start_matches('(').to_owned(),
    };
    Some(Frame {
        path,
        line: digits.parse().ok()?,
    })
}
