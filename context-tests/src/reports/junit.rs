//! JUnit XML, in the dialects of the common runners.

use context_core::Result;

use super::xml::{Part, Parts, Tag};
use super::{Outcome, push};

/// Reads what follows the root's opening tag.
pub(super) fn read<'a>(root: Tag<'a>, mut parts: Parts<'a>) -> Result<Vec<Outcome>> {
    let mut outcomes = Vec::new();
    // The file and the name of each open element, of which the last is a case's suite.
    let identity = |tag: &Tag<'_>| (tag.attribute("file"), tag.attribute("name"));
    let mut open = vec![identity(&root)];
    let mut case: Option<(Outcome, usize)> = None;
    while let Some(part) = parts.next()? {
        match part {
            Part::Open(tag) => {
                let (file, name) = identity(&tag);
                if tag.is("testcase") {
                    let (suite_file, suite) = open.last().cloned().unwrap_or_default();
                    let class = tag.attribute("classname");
                    let names = [file.clone(), suite_file, class, suite, name.clone()];
                    let outcome = Outcome {
                        names: names.into_iter().flatten().collect(),
                        failed: false,
                        trace: Vec::new(),
                    };
                    case = Some((outcome, open.len()));
                } else if tag.is("skipped") {
                    case = None;
                } else if let Some((outcome, _)) = &mut case {
                    outcome.failed |= tag.is("failure") || tag.is("error");
                }
                open.push((file, name));
            }
            Part::Close => {
                open.pop();
                if let Some((outcome, _)) = case.take_if(|(_, depth)| *depth == open.len()) {
                    push(&mut outcomes, outcome)?;
                }
            }
            Part::Text(text) => {
                if let Some((outcome, _)) = case.as_mut().filter(|(it, _)| it.failed) {
                    outcome.add_trace(&text);
                }
            }
        }
    }
    Ok(outcomes)
}
