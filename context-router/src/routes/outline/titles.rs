//! The outline of tests that are calls with a title, as in Jest, RSpec and Pest.

use context_core::internal::facts::{Expression, ExpressionKind, FileFacts};
use context_core::internal::{Role, clip};
use context_core::{Evidence, Section};

use crate::findings::Candidate;

const TEST_WORDS: [&str; 7] = [
    "context", "describe", "feature", "it", "scenario", "suite", "test",
];
const TITLE_WIDTH: usize = 100;

/// A file's suites and cases in the order of their lines. Inner ones score less.
pub(super) fn entries(file: &str, facts: &FileFacts) -> Vec<Candidate> {
    if Role::of(file) != Role::Test {
        return Vec::new();
    }
    let mut blocks = Vec::from_iter(facts.expressions.iter().filter_map(|it| block(facts, it)));
    blocks.sort();
    let mut open_until: Vec<u32> = Vec::new();
    let entry = |(start, end, title): (u32, u32, String)| {
        open_until.retain(|last| *last > start);
        let depth = open_until.len().min(8);
        open_until.push(end);
        let evidence = Evidence::new(Section::Definition, file).with_line(start);
        let evidence = evidence.with_range(start, end).with_text(title);
        Candidate {
            evidence: evidence.with_depth(depth as u8),
            score: 1.0 / (depth + 1) as f32,
            role: Role::Source,
        }
    };
    blocks.into_iter().map(entry).collect()
}

/// The lines and the title of a call such as `it("saves", () => {})` or `it.skip(…)`.
fn block(facts: &FileFacts, call: &Expression) -> Option<(u32, u32, String)> {
    let ExpressionKind::Call { callee, arguments } = &call.kind else {
        return None;
    };
    let object = match facts[*callee].kind {
        ExpressionKind::Member { object, .. } => facts.last_name(object),
        _ => None,
    };
    let mut names = [facts.last_name(*callee), object].into_iter().flatten();
    let word = names.find(|name| TEST_WORDS.contains(name))?;
    let subject = arguments.first()?.value;
    let title = match facts[subject].kind {
        ExpressionKind::Literal(text) => &facts[text],
        _ => facts.last_name(subject)?,
    };
    let body = arguments.iter().find_map(|it| match facts[it.value].kind {
        ExpressionKind::Function(scope) => Some(&facts[scope]),
        _ => None,
    })?;
    let title = format!("{word} {}", clip(title, 0, TITLE_WIDTH));
    Some((facts[*callee].position.line, body.end_line, title))
}
