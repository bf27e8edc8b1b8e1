//! The parts of files that are not code: Markdown's sections, and the keys of JSON, TOML and YAML.

mod json;
mod markdown;
mod toml;
mod yaml;

use context_core::internal::path;

/// A section, or a key with its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// The heading's text, the key, or the index of an item in a list.
    pub name: String,
    /// How many parts lie around it.
    pub depth: usize,
    /// The line of its name.
    pub start_line: u32,
    /// Its last line.
    pub end_line: u32,
}

/// The line at which a document stops making sense.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BadLine(pub u32);

/// A document's parts in their order, each before those inside it.
pub type Parts = Result<Vec<Part>, BadLine>;

fn reader(file: &str) -> Option<fn(&str) -> Parts> {
    match path::extension(file) {
        "md" | "mdx" | "markdown" => Some(|text| Ok(markdown::parts(text))),
        "json" | "jsonc" => Some(json::parts),
        "toml" => Some(toml::parts),
        "yaml" | "yml" => Some(yaml::parts),
        _ => None,
    }
}

/// Whether a file's name is that of a document with parts.
pub fn has_parts(file: &str) -> bool {
    reader(file).is_some()
}

/// The parts of a file. One that is no such document has none.
pub fn parts(file: &str, text: &str) -> Parts {
    reader(file).map_or(Ok(Vec::new()), |read| read(text))
}

/// The offsets at which lines start.
struct Lines(Vec<usize>);

impl Lines {
    fn of(text: &str) -> Self {
        let ends = memchr::memchr_iter(b'\n', text.as_bytes());
        Self([0].into_iter().chain(ends.map(|end| end + 1)).collect())
    }

    fn at(&self, offset: usize) -> u32 {
        self.0.partition_point(|start| *start <= offset) as u32
    }
}

/// Lets each part run to the next that is not inside it, less the lines at its end that are `is_filler`.
fn close_parts(parts: &mut [Part], text: &str, is_filler: fn(&str) -> bool) {
    // For each line, the last one up to it that holds something.
    let mut last_filled = vec![0];
    for (number, line) in (1..).zip(text.lines()) {
        let earlier = last_filled[number as usize - 1];
        last_filled.push(if is_filler(line) { earlier } else { number });
    }
    let mut later: Vec<(usize, u32)> = Vec::new();
    for part in parts.iter_mut().rev() {
        while later.pop_if(|(depth, _)| *depth > part.depth).is_some() {}
        let next = later.last().map_or(usize::MAX, |(_, line)| *line as usize);
        let end = last_filled[next.min(last_filled.len()).saturating_sub(1)];
        part.end_line = end.max(part.start_line);
        later.push((part.depth, part.start_line));
    }
}
