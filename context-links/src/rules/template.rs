//! The two small languages of a rule: selectors, and the templates that hold them.

use serde::Deserialize;

/// No useful selector is longer, and each of its steps and filters can multiply the work.
const MAX_SELECTOR_BYTES: usize = 500;

/// Names to match, separated by spaces. A `*` stands for any text.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "String")]
pub struct Patterns(pub Vec<String>);

impl From<String> for Patterns {
    fn from(text: String) -> Self {
        Self(text.split_whitespace().map(str::to_owned).collect())
    }
}

impl Patterns {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, text: &str) -> bool {
        self.0.iter().any(|pattern| matches_glob(pattern, text))
    }

    /// Compares the text in lower case, as the patterns are meant to be written.
    pub fn matches_lower(&self, text: &str) -> bool {
        self.matches(&text.to_lowercase())
    }
}

#[inline]
pub fn matches_glob(pattern: &str, text: &str) -> bool {
    // Millions of names are compared in one query, and the bytes at the ends tell most apart.
    let fits = |own: Option<u8>, other| own == Some(b'*') || own == other;
    fits(pattern.bytes().next(), text.bytes().next())
        && fits(pattern.bytes().next_back(), text.bytes().next_back())
        && matches_whole(pattern, text)
}

fn matches_whole(pattern: &str, text: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, end) = tail.rsplit_once('*').unwrap_or(("", tail));
    let inside = text
        .strip_prefix(head)
        .and_then(|rest| rest.strip_suffix(end));
    let find = |rest, part| str::split_once(rest, part).map(|(_, after)| after);
    inside.is_some_and(|inside| middle.split('*').try_fold(inside, find).is_some())
}

/// Alternatives that reach an operand, such as `1.url|0:snake|'none'`. The first that reaches one counts.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Selector(pub Vec<SelectorAlternative>);

#[derive(Clone, Debug)]
pub struct SelectorAlternative {
    pub steps: Vec<Step>,
    pub filters: Vec<Filter>,
}

#[derive(Clone, Debug)]
pub enum Step {
    /// `'text'`
    Quoted(String),
    /// `0`: an argument, or an item of a list.
    Position(usize),
    /// `url`: a keyword argument, an entry of a map, or a field of a class.
    Named(String),
    /// `table()`: what a method returns.
    Returned(String),
    /// `@Route`
    Annotation(Patterns),
    /// `$type0`
    TypeArgument(usize),
    /// `$parameter0`: the parameter's type.
    Parameter(usize),
    /// `$chain(only)`: a call of that name in the same fluent chain.
    Chain(Patterns),
    /// `$outer(module)`: what the mounts around have set.
    MountContext(String),
    All,
    Callee,
    Class,
    Definition,
    Dotted,
    Entry,
    Items,
    Key,
    Last,
    Member,
    Name,
    Origin,
    Path,
    Receiver,
    Root,
    Value,
}

#[derive(Clone, Debug)]
pub enum Filter {
    After(String),
    Before(String),
    Replace(String, String),
    Trim(String),
    TrimEnd(String),
    Under(String),
    Bases,
    Camel,
    FlatRoute,
    Environment,
    Expand,
    Format,
    Kind,
    Lower,
    Names,
    Plural,
    Snake,
    Text,
    Type,
    Url,
}

/// Splits at a separator that is outside quotes and parentheses.
fn split_outside(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut closer = None;
    text.split(move |character| {
        match (closer, character) {
            (None, '\'') => closer = Some('\''),
            (None, '(') => closer = Some(')'),
            (Some(expected), _) if expected == character => closer = None,
            _ => return closer.is_none() && character == separator,
        }
        false
    })
}

/// `name(inside)` as its two parts.
fn applied(text: &str) -> (&str, Option<&str>) {
    let parts = text.strip_suffix(')').and_then(|open| open.split_once('('));
    parts.map_or((text, None), |(name, inside)| (name, Some(inside)))
}

impl TryFrom<String> for Selector {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.len() > MAX_SELECTOR_BYTES {
            return Err(format!("a selector is over {MAX_SELECTOR_BYTES} bytes"));
        }
        let alternative = |text| {
            let mut parts = split_outside(text, ':');
            let steps = split_outside(parts.next().unwrap_or_default(), '.');
            Ok(SelectorAlternative {
                steps: steps.map(step).collect::<Result<_, String>>()?,
                filters: parts.map(filter).collect::<Result<_, String>>()?,
            })
        };
        split_outside(&text, '|')
            .map(alternative)
            .collect::<Result<_, String>>()
            .map(Self)
    }
}

fn step(text: &str) -> Result<Step, String> {
    let numbered = |prefix| text.strip_prefix(prefix)?.parse().ok();
    let quoted = text
        .strip_prefix('\'')
        .and_then(|rest| rest.strip_suffix('\''));
    let known = (quoted.map(|text| Step::Quoted(text.to_owned())))
        .or_else(|| numbered("").map(Step::Position))
        .or_else(|| numbered("$type").map(Step::TypeArgument))
        .or_else(|| numbered("$parameter").map(Step::Parameter));
    if let Some(step) = known {
        return Ok(step);
    }
    Ok(match applied(text) {
        ("$all", None) => Step::All,
        ("$callee", None) => Step::Callee,
        ("$items", None) => Step::Items,
        ("$origin", None) => Step::Origin,
        ("$root", None) => Step::Root,
        ("$class", None) => Step::Class,
        ("$self", None) => Step::Definition,
        ("$dotted", None) => Step::Dotted,
        ("$entry", None) => Step::Entry,
        ("$key", None) => Step::Key,
        ("$last", None) => Step::Last,
        ("$member", None) => Step::Member,
        ("$name", None) => Step::Name,
        ("$path", None) => Step::Path,
        ("$receiver", None) => Step::Receiver,
        ("$value", None) => Step::Value,
        ("$chain", Some(names)) => Step::Chain(names.to_owned().into()),
        ("$outer", Some(name)) => Step::MountContext(name.to_owned()),
        _ if text.is_empty() || text.starts_with('$') => {
            return Err(format!("`{text}` is no step of a selector"));
        }
        (name, Some("")) => Step::Returned(name.to_owned()),
        _ => match text.strip_prefix('@') {
            Some(name) => Step::Annotation(name.to_owned().into()),
            None => Step::Named(text.to_owned()),
        },
    })
}

fn filter(text: &str) -> Result<Filter, String> {
    Ok(match applied(text) {
        ("after", Some(mark)) => Filter::After(mark.to_owned()),
        ("before", Some(mark)) => Filter::Before(mark.to_owned()),
        ("replace", Some(pair)) => {
            let (from, to) = pair.split_once(',').unwrap_or((pair, ""));
            Filter::Replace(from.to_owned(), to.to_owned())
        }
        ("trim", Some(mark)) => Filter::Trim(mark.to_owned()),
        ("trim_end", Some(mark)) => Filter::TrimEnd(mark.to_owned()),
        ("under", Some(mark)) => Filter::Under(mark.to_owned()),
        ("bases", None) => Filter::Bases,
        ("camel", None) => Filter::Camel,
        ("flat_route", None) => Filter::FlatRoute,
        ("lower", None) => Filter::Lower,
        ("text", None) => Filter::Text,
        ("url", None) => Filter::Url,
        ("env", None) => Filter::Environment,
        ("expand", None) => Filter::Expand,
        ("format", None) => Filter::Format,
        ("kind", None) => Filter::Kind,
        ("names", None) => Filter::Names,
        ("plural", None) => Filter::Plural,
        ("snake", None) => Filter::Snake,
        ("type", None) => Filter::Type,
        _ => return Err(format!("`{text}` is no filter")),
    })
}

/// Text with selectors in braces, such as `{$class:snake}/{0}`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Template(pub Vec<Selector>);

impl TryFrom<String> for Template {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let quoted = |text: &str| {
            Selector(vec![SelectorAlternative {
                steps: vec![Step::Quoted(text.to_owned())],
                filters: Vec::new(),
            }])
        };
        let mut parts = Vec::new();
        let mut rest = text.as_str();
        while let Some((before, open)) = rest.split_once('{') {
            let (inside, after) = open
                .split_once('}')
                .ok_or(format!("`{text}` lacks a `}}`"))?;
            parts.extend([quoted(before), Selector::try_from(inside.to_owned())?]);
            rest = after;
        }
        parts.push(quoted(rest));
        Ok(Self(parts))
    }
}
