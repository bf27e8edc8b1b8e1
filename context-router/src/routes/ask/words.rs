//! Answers plain words, which may describe code or an action that a trace can follow.

use context_core::Query;
use context_links::{Direction, Links};
use context_resolve::Resolver;

use crate::findings::Findings;
use crate::plan::Named;
use crate::query_context::QueryContext;
use crate::routes::{concept, trace};

/// A trace from a longer description rests on a few of its words, and ignores the rest.
const MAX_DESCRIBING_WORDS: usize = 4;

/// Ranked passages, and the links that the words may describe. The links lead only if the text is
/// a short request for them.
pub(super) fn answer(cx: &QueryContext<'_>, resolver: &Resolver<'_>, named: &Named) -> Findings {
    let flow = &named.flow;
    let links = Links::new(resolver);
    let words = Vec::from_iter(flow.words.iter().map(String::as_str));
    let names_channel = !links.channels_named(&words).is_empty();
    let is_short = flow.content.len() + flow.names.len() <= MAX_DESCRIBING_WORDS;
    let asks_what_follows = flow.direction == Direction::Down && !flow.is_narrow;
    let speaks_of_links = flow.has_cue || names_channel;
    let asks_for_links = (speaks_of_links || asks_what_follows) && named.asks_which
        || flow.has_cue && is_short && (names_channel || !flow.is_narrow || !flow.names.is_empty());
    let traced = asks_for_links
        .then(|| trace::from_words(cx, resolver, &links, flow))
        .flatten();
    match traced {
        Some(mut traced) if is_short && speaks_of_links => {
            concept::add_passages(cx, &mut traced, &flow.text);
            traced
        }
        traced => {
            let mut findings = concept::run(cx, &flow.text);
            if let Some(traced) = traced {
                trace::add_flat(&mut findings, traced.candidates, Query::trace(&flow.text));
            }
            if names_channel || flow.has_cue && named.asks_which {
                trace::add_to_passages(cx, &links, &mut findings);
            }
            if links
                .channels_named(&words)
                .iter()
                .any(|it| it == "schedule")
            {
                trace::add_schedules(&links, &mut findings);
            }
            if let Some((_, url)) = &flow.request {
                let note = format!("No known route takes {url}; these match its words.");
                findings.notes.push(note);
            }
            findings
        }
    }
}
