//! The sections of Markdown.

use super::{Part, close_parts};

pub fn parts(text: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut open_levels: Vec<usize> = Vec::new();
    // What closes the block of code, or the front matter, that is open.
    let mut fence = (text.starts_with("---") && text.contains("\n---")).then_some("---");
    let mut paragraph: Option<(u32, &str)> = None;
    for (number, line) in (1..).zip(text.lines()).skip(usize::from(fence.is_some())) {
        let trimmed = line.trim();
        if let Some(mark) = fence {
            let closes =
                trimmed.starts_with(mark) && trimmed.trim_start_matches(['`', '~', '-']).is_empty();
            fence = fence.filter(|_| !closes);
            continue;
        }
        fence = opening_fence(trimmed);
        let underlined = paragraph.zip(underline_level(line));
        let heading = marked_heading(line).map(|(level, title)| ((number, title), level));
        let heading = heading.or(underlined);
        if let Some(((start_line, title), level)) = heading {
            open_levels.retain(|open| *open < level);
            parts.push(Part {
                name: title.to_owned(),
                depth: open_levels.len(),
                start_line,
                end_line: start_line,
            });
            open_levels.push(level);
        }
        let is_prose = heading.is_none() && line.starts_with(char::is_alphanumeric);
        paragraph = is_prose.then_some((number, trimmed));
    }
    close_parts(&mut parts, text, |line| line.trim().is_empty());
    parts
}

fn opening_fence(line: &str) -> Option<&str> {
    let mark = line
        .chars()
        .next()
        .filter(|mark| matches!(mark, '`' | '~'))?;
    let rest = line.trim_start_matches(mark);
    let fence = &line[..line.len() - rest.len()];
    (fence.len() >= 3 && !rest.contains('`')).then_some(fence)
}

fn marked_heading(line: &str) -> Option<(usize, &str)> {
    let title = line.trim_start_matches('#');
    let level = line.len() - title.len();
    let is_heading = (1..=6).contains(&level) && title.starts_with([' ', '\t']);
    is_heading.then(|| (level, title.trim()))
}

fn underline_level(line: &str) -> Option<usize> {
    let line = line.trim_end();
    let is_all = |mark| line.len() > 1 && line.chars().all(|next| next == mark);
    ['=', '-']
        .into_iter()
        .position(is_all)
        .map(|index| index + 1)
}
