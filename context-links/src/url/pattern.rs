//! The many ways in which frameworks write the parameters and optional parts of a route.

use crate::text::UNKNOWNS;

const OPENERS: &str = "({<[";
const CLOSERS: &str = ")}>]";

/// Segments that a request has all of, or none of if they are optional.
pub(super) struct Run<'t> {
    pub parts: Vec<&'t str>,
    pub is_optional: bool,
}

/// Splits a path at each `/` that no bracket encloses.
pub(super) fn parts(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    text.split(move |character| {
        depth += usize::from(OPENERS.contains(character));
        depth = depth.saturating_sub(usize::from(CLOSERS.contains(character)));
        depth == 0 && character == '/'
    })
}

/// The runs of one part of a route: `a(/:id)`, `a{/:id}` and `(b/:id)` hold whole segments.
pub(super) fn runs(part: &str) -> Vec<Run<'_>> {
    let part = part.trim_end_matches("(.:format)");
    let is_regex = part.contains(['\\', '<']) || part.contains("(?");
    let start = part.find("(/").or(part.find("{/"));
    let start = start.or((part.starts_with('(') && part.contains([':', '$'])).then_some(0));
    let Some(start) = start.filter(|_| !is_regex) else {
        return vec![Run {
            parts: vec![part],
            is_optional: is_optional(part),
        }];
    };
    let (head, groups) = part.split_at(start);
    let optional = groups.split(['(', ')', '{', '}']).map(|group| Run {
        parts: group.split('/').filter(|each| !each.is_empty()).collect(),
        is_optional: true,
    });
    let head = Run {
        parts: vec![head],
        is_optional: false,
    };
    [head].into_iter().chain(optional).collect()
}

/// `:id?`, `{id?}`, `{id=5}`, `[[id]]`, and `{*rest}`, which may be empty.
fn is_optional(part: &str) -> bool {
    let is_braced = part.starts_with('{') && part.ends_with('}');
    part.starts_with(':') && part.ends_with('?')
        || part.starts_with("[[")
        || is_braced && (part.ends_with("?}") || part.starts_with("{*") || has_default(part))
}

/// `{page=1}`, unlike the `{name=shelves/*}` of a gRPC gateway.
fn has_default(part: &str) -> bool {
    part.contains('=') && !part.contains(['*', '(', '['])
}

/// A group of routes that leaves no mark on the URL, as in `(shop)/cart`.
pub(super) fn is_silent_group(part: &str) -> bool {
    let inside = part
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    inside.is_some_and(|name| {
        name.chars()
            .all(|each| each.is_alphanumeric() || "-_".contains(each))
    })
}

/// One segment in lower case, with `*` for each of `{a}`, `<a>`, `[a]`, `(a)`, `:a`, `$a` and
/// unknowns.
pub(super) fn segment(part: &str) -> String {
    let takes_rest = [
        "...", "<path:", "{*", ":path}", ":.*}", ":.+}", "..>", "(.*)",
    ]
    .iter()
    .any(|mark| part.contains(mark));
    if takes_rest || part.starts_with('*') && part.len() > 1 {
        return "**".to_owned();
    }
    let mut pattern = String::new();
    let (mut depth, mut in_name) = (0_usize, false);
    for character in part.chars() {
        in_name &= character.is_alphanumeric() || character == '_';
        let opens = OPENERS.contains(character);
        let starts_name =
            ":$".contains(character) && depth == 0 && !pattern.ends_with(char::is_alphanumeric);
        if opens || starts_name || UNKNOWNS.contains(&character) {
            if !pattern.ends_with('*') {
                pattern.push('*');
            }
            depth += usize::from(opens);
            in_name = starts_name;
        } else if CLOSERS.contains(character) {
            depth = depth.saturating_sub(1);
        } else if depth == 0 && !in_name && character != '\\' {
            pattern.extend(character.to_lowercase());
        }
    }
    pattern
}
