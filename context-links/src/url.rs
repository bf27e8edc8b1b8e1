//! URL paths: their normal form, and how well a request fits a route.

use super::rules::matches_glob;
use super::text::UNKNOWNS;

/// What a key starts with if it is the name of a route and not its path.
pub(super) const NAMED: char = '@';
/// How many leading segments one side may lack, as when a base URL or a gateway adds them.
pub(super) const MAX_UNSEEN_PREFIX: usize = 3;

/// A path as segments, where `*` is any text within a segment and `**` any number of segments.
#[derive(Clone, Debug, Default)]
pub(super) struct Url {
    segments: Vec<String>,
    /// The segments as they were written.
    shown: Vec<String>,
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
        let mut depth = 0_usize;
        let parts = text.split(|character| {
            depth += usize::from("({<[".contains(character));
            depth = depth.saturating_sub(usize::from(")}>]".contains(character)));
            depth == 0 && character == '/'
        });
        for part in parts {
            let part = part.trim_start_matches('^').trim_end_matches(['$', '?']);
            match part {
                "" | "." => {}
                ".." => {
                    url.segments.pop();
                    url.shown.pop();
                }
                // A group of routes that leaves no mark on the URL, as in `(shop)/cart`.
                _ if is_silent_group(part) => {}
                _ => {
                    url.segments.push(segment(part));
                    url.shown.push(part.replace(UNKNOWNS, "{}"));
                }
            }
        }
        url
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

    /// Whether the first segments, which the other side lacks, look like a mere prefix.
    fn is_prefix(&self, count: usize) -> bool {
        let is_word = |segment: &String| segment.contains(char::is_alphabetic);
        count <= MAX_UNSEEN_PREFIX && self.segments[..count].iter().all(is_word)
    }

    pub fn fit(&self, route: &Self) -> Option<Fit> {
        if let Some(fit) = align(&self.segments, &route.segments) {
            return Some(fit)
                .filter(|fit| fit.same > 0 || self.segments.is_empty() && !self.has_unknown_base);
        }
        let (own, other) = (self.segments.len(), route.segments.len());
        let (fit, unseen) = match own.checked_sub(other) {
            Some(extra) if self.is_prefix(extra) => {
                (align(&self.segments[extra..], &route.segments)?, extra)
            }
            None if route.is_prefix(other - own) => (
                align(&self.segments, &route.segments[other - own..])?,
                other - own,
            ),
            _ => return None,
        };
        let starts_alike = self.segments[own.saturating_sub(other)..].first()
            == route.segments[other.saturating_sub(own)..].first();
        (fit.same > 0 && starts_alike).then_some(Fit {
            is_whole: false,
            closeness: fit.closeness - unseen as isize,
            ..fit
        })
    }
}

fn is_silent_group(part: &str) -> bool {
    let inside = part
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    inside.is_some_and(|name| {
        name.chars()
            .all(|each| each.is_alphanumeric() || "-_".contains(each))
    })
}

/// One segment in lower case, with `*` for each of `{a}`, `<a>`, `[a]`, `(a)`, `:a` and unknowns.
fn segment(part: &str) -> String {
    let takes_rest = ["...", "<path:", "{*", ":path}", ":.*}", "..>"]
        .iter()
        .any(|mark| part.contains(mark));
    if takes_rest || part.starts_with('*') && part.len() > 1 {
        return "**".to_owned();
    }
    let mut pattern = String::new();
    let (mut depth, mut in_name) = (0_usize, false);
    for character in part.chars() {
        in_name &= character.is_alphanumeric() || character == '_';
        let opens = "({<[".contains(character);
        let starts_name =
            character == ':' && depth == 0 && !pattern.ends_with(char::is_alphanumeric);
        if opens || starts_name || UNKNOWNS.contains(&character) {
            if !pattern.ends_with('*') {
                pattern.push('*');
            }
            depth += usize::from(opens);
            in_name = starts_name;
        } else if ")}>]".contains(character) {
            depth = depth.saturating_sub(1);
        } else if depth == 0 && !in_name && character != '\\' {
            pattern.extend(character.to_lowercase());
        }
    }
    pattern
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
