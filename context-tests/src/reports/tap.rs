//! TAP, as Node.js writes it.

use context_core::Result;

use super::{Outcome, push};

/// The tests and suites at the top level, whose results sum up those within them.
pub(super) fn read(text: &str) -> Result<Vec<Outcome>> {
    let mut outcomes: Vec<Outcome> = Vec::new();
    for line in text.lines() {
        let result = line.strip_prefix("not ").unwrap_or(line);
        if let Some((_, title)) = result
            .strip_prefix("ok ")
            .and_then(|it| it.split_once(" - "))
        {
            if !title.contains(" # SKIP") && !title.contains(" # TODO") {
                let outcome = Outcome::of(&[&title.replace(r"\#", "#")], line.starts_with("not "));
                push(&mut outcomes, outcome)?;
            }
        } else if let Some(place) = line.strip_prefix("  location: ")
            && let Some(outcome) = outcomes.last_mut().filter(|it| it.failed)
        {
            outcome.add_trace(place);
        }
    }
    Ok(outcomes)
}
