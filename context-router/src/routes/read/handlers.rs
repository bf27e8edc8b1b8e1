//! The code that handles a request, asked for by its route.

use context_core::internal::path;
use context_core::{Error, Query, Result};
use context_links::{Endpoint, Links, Side};
use context_resolve::Resolver;

use super::passage::{Passage, of_file, of_symbol};
use crate::query_context::QueryContext;

const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// An anonymous handler that starts this near to its registration is one of its arguments.
const INLINE_LINES: u32 = 20;

/// The registration and handlers of `METHOD /path` or `/path`. `None` if the target is no route.
pub(super) fn of_route(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    target: &str,
) -> Option<Result<Vec<Passage>>> {
    let (method, url) = request(target)?;
    let links = Links::new(resolver);
    let mut routes = links.at_url(method, url);
    // Without a method the target may be a mistaken path, which a catch-all route must not answer.
    routes.retain(|route| {
        route.side == Side::Handles && (method.is_some() || shares_segment(route, url))
    });
    if routes.is_empty() {
        let list = cx.hint(&Query::endpoints(""));
        let cause = format!("no known route handles {target}");
        return method.map(|_| Err(Error::invalid(cause, format!("list them with {list}"))));
    }
    cx.used("syntax");
    for gap in links.gaps() {
        cx.record_permanent_gap(gap);
    }
    let passages = routes.iter().flat_map(|route| passages(cx, &links, route));
    Some(Ok(passages.collect()))
}

fn request(target: &str) -> Option<(Option<&str>, &str)> {
    match target.trim().split_once(' ') {
        Some((method, url)) => {
            let is_method = METHODS.iter().any(|it| it.eq_ignore_ascii_case(method));
            is_method.then(|| (Some(method), url.trim_start()))
        }
        None => (target.starts_with('/') && path::extension(target).is_empty())
            .then_some((None, target)),
    }
}

fn shares_segment(route: &Endpoint, url: &str) -> bool {
    let label = route.label();
    let mut segments = url.split(['/', '?']).filter(|segment| !segment.is_empty());
    segments.any(|segment| label.split('/').any(|own| own == segment))
}

fn passages(cx: &QueryContext<'_>, links: &Links<'_, '_>, route: &Endpoint) -> Vec<Passage> {
    let lines = |file: &str, range| of_file(file, &cx.text(file)?, Some(range)).ok();
    let named = links.handlers_of(route);
    let mut handlers = Vec::from_iter(named.iter().filter_map(|symbol| of_symbol(cx, symbol)));
    for (file, (start, end)) in route.anonymous_handlers() {
        // A function that is written in its registration is read with the arguments before it.
        let is_inline = file == *route.path() && start.abs_diff(route.line) <= INLINE_LINES;
        let start = if is_inline {
            start.min(route.line)
        } else {
            start
        };
        handlers.extend(lines(&file, (start, Some(end))));
    }
    // With no handler to show, the lines around the registration say what it runs.
    let end = (!handlers.is_empty()).then_some(route.line);
    let mut passages = Vec::from_iter(lines(route.path(), (route.line, end)));
    passages.append(&mut handlers);
    for passage in &mut passages {
        passage.source = passage.source.clone().with_remark(route.label());
    }
    passages
}
