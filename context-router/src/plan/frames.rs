//! The places that a stack trace names.

use context_core::internal::place::{Place, has_innermost_frame_last, is_path};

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
    if has_innermost_frame_last(text) {
        frames.reverse();
    } else if frames.len() == 1 && !text.lines().any(is_frame) {
        frames.clear();
    }
    frames.dedup();
    frames.truncate(MAX_FRAMES);
    frames
}

fn in_line(line: &str) -> Vec<Frame> {
    // A browser names a script by its address, which is no path.
    let line = line
        .replace('\\', "/")
        .replace("https://", "/")
        .replace("http://", "/");
    let frame = |place: Place<'_>| {
        // The JVM gives `a.b.Class.method(File.java:3)`, and the package is the folder.
        let call = line
            .split_once(&format!("({}:", place.path))
            .filter(|_| !place.path.contains('/'));
        let method = call.and_then(|(before, _)| before.rsplit(char::is_whitespace).next());
        let path = match method.filter(|method| !method.is_empty()) {
            Some(method) => {
                let package = method.rsplitn(3, '.').nth(2).unwrap_or_default();
                format!("{}/{}", package.replace('.', "/"), place.path)
            }
            None => place.path.to_owned(),
        };
        let line = place.line.parse().ok()?;
        is_path(&path).then_some(Frame { path, line })
    };
    Place::all_within(&line)
        .take(MAX_FRAMES)
        .filter_map(frame)
        .collect()
}
