//! The outline of a Markdown file.

use context_core::internal::Role;
use context_core::{Evidence, Section};

use crate::findings::Findings;

pub(super) fn add(findings: &mut Findings, file: &str, text: &str) {
    let mut headings: Vec<(u32, usize, &str)> = Vec::new();
    let (mut is_in_code, mut last_line) = (false, 0);
    for (number, line) in (1..).zip(text.lines()) {
        is_in_code ^= line.trim_start().starts_with("```");
        let title = line.trim_start_matches('#');
        if !is_in_code && title.len() < line.len() && title.starts_with(' ') {
            headings.push((number, line.len() - title.len(), line.trim_end()));
        }
        last_line = number;
    }
    for (index, &(number, level, line)) in headings.iter().enumerate() {
        let next = headings[index + 1..]
            .iter()
            .find(|(_, other, _)| *other <= level);
        let end = next.map_or(last_line, |(start, ..)| start - 1);
        let evidence = Evidence::new(Section::Definition, file).with_line(number);
        let evidence = evidence
            .with_range(number, end)
            .with_text(line)
            .with_depth(0);
        findings.push(evidence, 1.0 / level as f32, Role::Source);
    }
}
