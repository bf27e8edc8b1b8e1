//! One side of a channel, indexed so that a join compares only the endpoints that may match.

use std::cell::OnceCell;
use std::sync::Arc;

use foldhash::HashMap;

use super::endpoint::Endpoint;
use super::join::table_name;
use super::rules::Keys;
use super::text::UNKNOWNS;
use super::url::{HELPER, MAX_UNSEEN_PREFIX, NAMED, helper_words};
use super::written::last_name;

pub(super) struct Table {
    pub endpoints: Vec<Endpoint>,
    /// By the plain form of a key, or by a route's name.
    by_key: HashMap<String, Vec<usize>>,
    routes: Routes,
    /// Routes by the words of the path helpers that would build them.
    by_helper: OnceCell<HashMap<Vec<String>, Vec<usize>>>,
    /// Those that may match any key.
    loose: Vec<usize>,
    /// By file: the lines of those whose key is known.
    lines: HashMap<Arc<str>, Vec<u32>>,
}

impl Table {
    pub fn new(endpoints: Vec<Endpoint>) -> Self {
        let mut by_key = HashMap::<_, Vec<_>>::default();
        let (mut routes, mut loose) = (Routes::new(), Vec::new());
        let mut lines = HashMap::<_, Vec<_>>::default();
        for (index, endpoint) in endpoints.iter().enumerate() {
            if endpoint.is_known() {
                lines
                    .entry(endpoint.path().clone())
                    .or_default()
                    .push(endpoint.line);
            }
            let key = if endpoint.channel.keys == Keys::Url {
                if endpoint.url.takes_rest() {
                    loose.push(index);
                } else {
                    (endpoint.url.variants()).for_each(|segments| routes.add(segments, index));
                }
                endpoint
                    .name
                    .as_deref()
                    .map(|name| last_name(name).to_owned())
            } else {
                let key = plain_key(endpoint);
                loose.extend(key.is_none().then_some(index));
                key
            };
            if let Some(key) = key {
                by_key.entry(key).or_default().push(index);
            }
        }
        Self {
            endpoints,
            by_key,
            routes,
            by_helper: OnceCell::new(),
            loose,
            lines,
        }
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.lines.contains_key(path)
    }

    /// Whether an endpoint with a known key starts at a line, or just before it.
    pub fn has_known_at(&self, path: &str, line: u32) -> bool {
        let mut lines = self.lines.get(path).into_iter().flatten();
        lines.any(|own| (*own..=own + 2).contains(&line))
    }

    /// The endpoints that may match one of the other side, in their order. If the keys are URLs,
    /// `other` must be the request.
    pub fn candidates(&self, other: &Endpoint) -> Vec<&Endpoint> {
        let keyed = |key: &str| self.by_key.get(key).cloned().unwrap_or_default();
        let mut found = match (other.channel.keys, other.key.strip_prefix(NAMED)) {
            (Keys::Url, Some(name)) => match name.strip_prefix(HELPER) {
                Some(helper) => [keyed(last_name(helper)), self.built_by(helper)].concat(),
                None => keyed(last_name(name)),
            },
            (Keys::Url, None) => self.routes.candidates(other.url.segments()),
            _ => match plain_key(other) {
                Some(key) => keyed(&key),
                None => return self.endpoints.iter().collect(),
            },
        };
        found.extend(&self.loose);
        found.sort_unstable();
        found.dedup();
        found.iter().map(|index| &self.endpoints[*index]).collect()
    }

    fn built_by(&self, helper: &str) -> Vec<usize> {
        let by_helper = self.by_helper.get_or_init(|| {
            let mut by_helper = HashMap::<_, Vec<_>>::default();
            for (index, route) in self.endpoints.iter().enumerate() {
                by_helper
                    .entry(route.url.helper_words())
                    .or_default()
                    .push(index);
            }
            by_helper
        });
        by_helper
            .get(&helper_words(helper))
            .cloned()
            .unwrap_or_default()
    }
}

/// What equal keys share, unless the key has a wildcard or an unknown.
fn plain_key(endpoint: &Endpoint) -> Option<String> {
    let key = &endpoint.key;
    match endpoint.channel.keys {
        Keys::Table => Some(table_name(key)),
        Keys::Path => key.rsplit('.').next().map(str::to_owned),
        _ => (!key.contains(UNKNOWNS) && !key.contains(['*', '#', '>'])).then(|| key.clone()),
    }
}

/// Routes by their segments from the last, since either side of a link may lack a prefix.
struct Routes(Vec<Node>);

#[derive(Default)]
struct Node {
    /// Every segment with a parameter is under `*`.
    children: HashMap<String, usize>,
    routes: Vec<usize>,
}

impl Routes {
    fn new() -> Self {
        Self(vec![Node::default()])
    }

    fn add(&mut self, segments: &[String], route: usize) {
        let mut node = 0;
        for segment in segments.iter().rev() {
            let key = if segment.contains('*') { "*" } else { segment };
            let new = self.0.len();
            node = *self.0[node].children.entry(key.to_owned()).or_insert(new);
            if node == new {
                self.0.push(Node::default());
            }
        }
        self.0[node].routes.push(route);
    }

    fn candidates(&self, request: &[String]) -> Vec<usize> {
        let given = request.iter().rev().map(Some);
        let mut nodes = vec![&self.0[0]];
        let mut found = self.0[0].routes.clone();
        for segment in given.chain([None; MAX_UNSEEN_PREFIX]) {
            let mut next: Vec<&usize> = Vec::new();
            for node in nodes {
                match segment {
                    Some(text) if text == "*" => next.extend(node.children.get("*")),
                    Some(text) if !text.contains('*') => {
                        next.extend([text, "*"].iter().filter_map(|key| node.children.get(*key)));
                    }
                    _ => next.extend(node.children.values()),
                }
            }
            nodes = next.into_iter().map(|index| &self.0[*index]).collect();
            found.extend(nodes.iter().flat_map(|node| &node.routes));
        }
        found
    }
}
