//! Reads the commits and patches that Git prints.

use context_core::internal::path;

/// Each field follows a NUL, which no message can hold and no line of a patch starts with.
pub(crate) const FORMAT: &str = "--format=%x00%H%x00%P%x00%as%x00%an%x00%s%x00%b%x00";
const FIELDS: usize = 6;

/// A commit, with the part of its change that was asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Revision {
    /// Its full hash.
    pub id: String,
    /// The hashes of its parents. The oldest commit of a shallow clone has none.
    pub parents: Vec<String>,
    /// The day on which it was written, as `2024-01-31`.
    pub date: String,
    /// The author's name.
    pub author: String,
    /// The first paragraph of its message, on one line.
    pub subject: String,
    /// The rest of its message.
    pub body: String,
    /// What it changes.
    pub files: Vec<FilePatch>,
}

/// The change to one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FilePatch {
    /// Where the lines were before, unless the file is new.
    pub old_path: Option<String>,
    /// Where they are afterwards, unless the file is deleted.
    pub new_path: Option<String>,
    /// The lines were taken from one place and put in another, which may be in the same file.
    pub is_move: bool,
    /// The lines. There are none if the file is binary, or only its name or mode changed.
    pub stretches: Vec<Stretch>,
}

/// Adjacent lines, before and after a change.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stretch {
    /// The lines before.
    pub old: Side,
    /// The lines after.
    pub new: Side,
}

/// Adjacent lines of one version of a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Side {
    /// The number of the first, from 1.
    pub start: u32,
    /// The lines, without their endings.
    pub lines: Vec<String>,
}

impl FilePatch {
    /// The file's latest name.
    pub fn path(&self) -> &str {
        let latest = self.new_path.as_ref().or(self.old_path.as_ref());
        latest.map_or("", String::as_str)
    }

    /// The file that the lines came from, if it is another.
    pub fn moved_from(&self) -> Option<&str> {
        self.old_path.as_deref().filter(|old| *old != self.path())
    }
}

impl Side {
    /// The number of the line at an index.
    pub fn number(&self, index: usize) -> u32 {
        self.start.saturating_add(index as u32)
    }
}

/// The commits of a log in [`FORMAT`].
pub(crate) fn revisions(mut output: &[u8]) -> Vec<Revision> {
    let mut revisions = Vec::new();
    while let Some(header) = output.strip_prefix(b"\0") {
        let mut parts = header.splitn(FIELDS + 1, |byte| *byte == 0);
        let [id, parents, date, author, subject, body] = [(); FIELDS]
            .map(|()| String::from_utf8_lossy(parts.next().unwrap_or_default()).into_owned());
        let rest = parts.next().unwrap_or_default();
        let end = rest.windows(2).position(|pair| pair == b"\n\0");
        let (patch, next) = rest.split_at(end.map_or(rest.len(), |end| end + 1));
        revisions.push(Revision {
            id,
            parents: parents.split_whitespace().map(str::to_owned).collect(),
            date,
            author,
            subject,
            body,
            files: files(patch),
        });
        output = next;
    }
    revisions
}

/// The files of a patch. A line of a file always follows a mark, so it cannot pass for a header.
pub(crate) fn files(patch: &[u8]) -> Vec<FilePatch> {
    let mut files: Vec<FilePatch> = Vec::new();
    for line in patch.split(|byte| *byte == b'\n') {
        if let Some(names) = line.strip_prefix(b"diff --git ") {
            // Both names are the same, unless later headers give them.
            let name = prefixed_name(&names[..names.len() / 2]);
            files.push(FilePatch {
                old_path: name.clone(),
                new_path: name,
                ..FilePatch::default()
            });
        } else if let Some(file) = files.last_mut() {
            if let Some(ranges) = line.strip_prefix(b"@@ -") {
                file.stretches
                    .push(stretch_at(&String::from_utf8_lossy(ranges)));
            } else if let Some(stretch) = file.stretches.last_mut() {
                add_line(stretch, line);
            } else {
                read_header(file, line);
            }
        }
    }
    files
}

fn read_header(file: &mut FilePatch, line: &[u8]) {
    let after = |starts: &[&str]| {
        starts
            .iter()
            .find_map(|start| line.strip_prefix(start.as_bytes()))
    };
    if let Some(written) = after(&["--- "]) {
        file.old_path = prefixed_name(written);
    } else if let Some(written) = after(&["+++ "]) {
        file.new_path = prefixed_name(written);
    } else if let Some(written) = after(&["rename from ", "copy from "]) {
        file.old_path = Some(name(written));
    } else if let Some(written) = after(&["rename to ", "copy to "]) {
        file.new_path = Some(name(written));
    } else if line.starts_with(b"new file") {
        file.old_path = None;
    } else if line.starts_with(b"deleted file") {
        file.new_path = None;
    }
}

/// An empty stretch, from the `3,2 +4,5 @@` of its header.
fn stretch_at(ranges: &str) -> Stretch {
    let mut starts = ranges.split(' ').map(|range| {
        let start = range.trim_start_matches('+').split(',').next();
        start
            .and_then(|start| start.parse().ok())
            .unwrap_or(1)
            .max(1)
    });
    let mut side = || Side {
        start: starts.next().unwrap_or(1),
        lines: Vec::new(),
    };
    Stretch {
        old: side(),
        new: side(),
    }
}

fn add_line(stretch: &mut Stretch, line: &[u8]) {
    let Some((mark, text)) = line.split_first() else {
        return;
    };
    let text = String::from_utf8_lossy(text);
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\r');
    if matches!(mark, b' ' | b'-') {
        stretch.old.lines.push(text.to_owned());
    }
    if matches!(mark, b' ' | b'+') {
        stretch.new.lines.push(text.to_owned());
    }
}

/// The path in `a/PATH` or `b/PATH`. `/dev/null` is none.
fn prefixed_name(written: &[u8]) -> Option<String> {
    let name = name(written.strip_suffix(b"\t").unwrap_or(written));
    let path = name.strip_prefix("a/").or(name.strip_prefix("b/"));
    path.map(str::to_owned)
}

/// A name, which Git puts in quotes with the escapes of C if it has unusual bytes.
fn name(written: &[u8]) -> String {
    let Some(mut rest) = written
        .strip_prefix(b"\"")
        .and_then(|it| it.strip_suffix(b"\""))
    else {
        return path::encode(written).into_owned();
    };
    let mut bytes = Vec::new();
    while !rest.is_empty() {
        let (byte, length) = match *rest {
            [
                b'\\',
                high @ b'0'..=b'3',
                middle @ b'0'..=b'7',
                low @ b'0'..=b'7',
                ..,
            ] => ((high - b'0') * 64 + (middle - b'0') * 8 + (low - b'0'), 4),
            [b'\\', letter, ..] => {
                let control = b"abtnvfr".iter().position(|known| *known == letter);
                (control.map_or(letter, |index| b'\x07' + index as u8), 2)
            }
            _ => (rest[0], 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    path::encode(&bytes).into_owned()
}
