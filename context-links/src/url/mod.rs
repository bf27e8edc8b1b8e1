//! URL paths: their normal form, and how well a request fits a route.

mod pattern;

use context_core::internal::{english, split_words};
use serde::{Deserialize, Serialize};

use super::rules::matches_glob;
use super::text::UNKNOWNS;

/// What a key starts with if it is the name of a route and not its path.
pub(super) const NAMED: char = '@';
/// What follows that if the name is made of the route's words, as that of a path helper is.
pub(super) const HELPER: char = '~';
/// How many leading segments one side may lack, as when a base URL or a gateway adds them.
pub(super) const MAX_UNSEEN_PREFIX: usize = 3;

/// A route with more optional parts than this has only its first ones left out.
const MAX_VARIANTS: usize = 8;

/// A path as segments, where `*` is any text within a segment and `**` any number of segments.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Url {
    segments: Vec<String>,
    /// The segments as they were written.
    shown: Vec<String>,
    /// The segments with some optional ones left out, in each way.
    shorter: Vec<Vec<String>>,
    pub host: String,
    /// It starts with something unknown, which may hold a part of the path.
    has_unknown_base: bool,
}

/// How well a request fits a route. Greater is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    /// Segments that are the same text on both sides.
    same: usize,
    /// Neither side lacks a prefix, and no segment was guessed.
    pub is_whole: bool,
    /// Parameters that are filled by a variable and not by fixed text, less unseen segments.
    closeness: isize,
}

impl Url {
    pub fn of_request(text: &str) -> Self {
        let text = text.split(['?', '#']).next().unwrap_or_default();
        let (host, path) = match text.split_once("://") {
            Some((_, rest)) => rest.split_once('/').unwrap_or((rest, "")),
            None => ("", text.trim_start_matches(UNKNOWNS)),
        };
        let mut url = Self::of_route(path);
        url.shorter.clear();
        // An unknown straight after the last word is a query or a format.
        if let Some(last) = url.segments.last_mut().filter(|last| last.len() > 1) {
            *last = last
                .trim_end_matches('*')
                .trim_end_matches(".json")
                .to_owned();
        }
        url.host = host
            .rsplit('@')
            .next()
            .unwrap_or_default()
            .split(':')
            .next()
            .unwrap_or_default()
            .to_owned();
        url.has_unknown_base = text.starts_with(UNKNOWNS) || host.contains(UNKNOWNS);
        url
    }

    pub fn of_route(text: &str) -> Self {
        let mut url = Self::default();
        for run in pattern::parts(text).flat_map(pattern::runs) {
            let is_left_out = run.is_optional && !run.parts.is_empty();
            let without = Vec::from_iter(url.variants().filter(|_| is_left_out).map(<[_]>::to_vec));
            run.parts.iter().for_each(|part| url.push(part));
            url.shorter.extend(without);
            url.shorter.truncate(MAX_VARIANTS);
        }
        url
    }

    fn push(&mut self, part: &str) {
        let part = part.trim_start_matches('^').trim_end_matches('$');
        let plain = part.trim_end_matches('?');
        let variants = self.shorter.iter_mut().chain([&mut self.segments]);
        match plain {
            "" | "." => {}
            ".." => {
                variants.for_each(|segments| drop(segments.pop()));
                self.shown.pop();
            }
            _ if pattern::is_silent_group(plain) => {}
            _ => {
                variants.for_each(|segments| segments.push(pattern::segment(plain)));
                self.shown.push(plain.replace(UNKNOWNS, "{}"));
            }
        }
    }

    /// The segments, and then each way to leave optional ones out.
    pub fn variants(&self) -> impl Iterator<Item = &[String]> {
        [&self.segments]
            .into_iter()
            .chain(&self.shorter)
            .map(Vec::as_slice)
    }

    /// The segments that are words, as they were written.
    pub fn words(&self) -> impl DoubleEndedIterator<Item = &str> {
        let pairs = self.segments.iter().zip(&self.shown);
        let fixed = pairs.filter(|(segment, _)| !segment.contains('*') && is_word(segment));
        fixed.map(|(_, shown)| shown.as_str())
    }

    /// The end of the path, from a segment on.
    pub fn end_from(&self, word: &str) -> Self {
        let start = self
            .shown
            .iter()
            .rposition(|each| each == word)
            .unwrap_or(0);
        let part = |segment: &String| {
            if is_word(segment) {
                segment.clone()
            } else {
                "{}".to_owned()
            }
        };
        Self::of_route(&Vec::from_iter(self.shown[start..].iter().map(part)).join("/"))
    }

    /// The [`helper_words`] of the path helper that builds this route.
    pub fn helper_words(&self) -> Vec<String> {
        helper_words(&Vec::from_iter(self.words()).join("_"))
    }

    pub fn ends_in_parameter(&self) -> bool {
        self.segments.last().is_some_and(|last| last.contains('*'))
    }

    /// The words that are the same in the longest end of a request that fits the end of a route.
    pub fn shared_end<'u>(&'u self, route: &Self) -> Vec<&'u str> {
        let shared = |route: &[String]| {
            let pairs = self.segments.iter().rev().zip(route.iter().rev());
            let fitting = pairs.take_while(|(given, expected)| matches_glob(expected, given));
            let same = fitting.filter(|(given, expected)| given == expected && is_word(given));
            Vec::from_iter(same.map(|(given, _)| given.as_str()))
        };
        let ends = route.variants().map(shared);
        ends.max_by_key(Vec::len).unwrap_or_default()
    }

    pub fn segments(&self) -> &[String] {
        &self.segments
    }

    /// Whether it is a route whose last parameter takes any number of segments.
    pub fn takes_rest(&self) -> bool {
        self.segments.last().is_some_and(|last| last == "**")
    }

    pub fn path(&self) -> String {
        format!("/{}", self.shown.join("/"))
    }

    /// Whether some of the path is fixed text, or all of it is known to be the root.
    pub fn is_known(&self) -> bool {
        match self.segments.is_empty() {
            true => !self.has_unknown_base,
            false => self
                .segments
                .iter()
                .any(|segment| segment.contains(char::is_alphanumeric)),
        }
    }

    /// Whether the host is somebody else's.
    pub fn is_external(&self) -> bool {
        let own = [
            ".local",
            ".localhost",
            ".internal",
            ".svc",
            ".test",
            "example.com",
            "127.0.0.1",
            "0.0.0.0",
        ];
        self.host.contains('.')
            && !self.host.contains(UNKNOWNS)
            && !own.iter().any(|end| self.host.ends_with(end))
    }

    /// How well a request fits a route, if it does.
    pub fn fit(&self, route: &Self) -> Option<Fit> {
        route.variants().filter_map(|each| self.fit_to(each)).max()
    }

    fn fit_to(&self, route: &[String]) -> Option<Fit> {
        let request = self.segments.as_slice();
        if let Some(fit) = align(request, route) {
            return Some(fit)
                .filter(|fit| fit.same > 0 || request.is_empty() && !self.has_unknown_base);
        }
        let shared = request.len().min(route.len());
        let (own_prefix, request) = request.split_at(request.len() - shared);
        let (other_prefix, route) = route.split_at(route.len() - shared);
        let fit = align(request, route)?;
        let is_fitting = is_prefix(own_prefix)
            && is_prefix(other_prefix)
            && fit.same > 0
            && request.first() == route.first();
        is_fitting.then_some(Fit {
            is_whole: false,
            closeness: fit.closeness - (own_prefix.len() + other_prefix.len()) as isize,
            ..fit
        })
    }
}

/// What a path helper and its route share, as `edit_photo` and `/photos/:id/edit` do.
pub(super) fn helper_words(name: &str) -> Vec<String> {
    let singular = |word: &str| {
        let word = word.to_lowercase();
        let forms = english::regular_forms(&word)
            .into_iter()
            .filter(|_| word.ends_with('s'));
        forms
            .min_by_key(String::len)
            .unwrap_or(word)
            .trim_end_matches(['e', 's'])
            .to_owned()
    };
    let mut words = Vec::from_iter(
        split_words(name)
            .filter(|word| *word != "index")
            .map(singular),
    );
    words.sort();
    words
}

/// Whether a segment has more letters than an id would.
fn is_word(segment: &str) -> bool {
    let count = |test: fn(char) -> bool| segment.chars().filter(|each| test(*each)).count();
    count(char::is_alphabetic) > 2 * count(char::is_numeric)
}

/// Whether the first segments, which the other side lacks, look like a mere prefix.
fn is_prefix(segments: &[String]) -> bool {
    let has_letters = |segment: &String| segment.contains(char::is_alphabetic);
    segments.len() <= MAX_UNSEEN_PREFIX && segments.iter().all(has_letters)
}

fn align(request: &[String], route: &[String]) -> Option<Fit> {
    let takes_rest = route.last().is_some_and(|last| last == "**");
    let route = &route[..route.len() - usize::from(takes_rest)];
    if request.len() != route.len() && !(takes_rest && request.len() > route.len()) {
        return None;
    }
    let mut fit = Fit {
        same: 0,
        is_whole: !takes_rest,
        closeness: -isize::from(takes_rest),
    };
    for (given, expected) in request.iter().zip(route) {
        match (given.as_str(), expected.as_str()) {
            ("*", "*" | "**") => fit.closeness += 1,
            _ if given == expected => fit.same += 1,
            _ if matches_glob(expected, given) => {}
            // Part of the request's segment is unknown, as in `${kind}s`.
            _ if given != "*" && matches_glob(given, expected) => fit.is_whole = false,
            _ => return None,
        }
    }
    Some(fit)
}
