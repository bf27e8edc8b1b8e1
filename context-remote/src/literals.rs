//! The text that any line matching a pattern must hold.
//!
//! Servers are asked for this text and not for the pattern, since each has its own regex dialect.

use context_core::internal::SearchOptions;
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

/// Both kinds of server index trigrams, so a shorter text narrows nothing.
const MIN_CHARACTERS: usize = 3;

/// The start of a longer text narrows just as well.
const MAX_CHARACTERS: usize = 48;

/// Servers limit the clauses of a query.
const MAX_TEXTS: usize = 128;

/// A condition that every matching line meets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Required {
    /// Any line may match.
    Nothing,
    /// The line holds a text.
    Text {
        /// What it holds.
        text: String,
        /// Its letters may be in either case.
        any_case: bool,
    },
    /// The line meets all of two or more conditions.
    All(Vec<Required>),
    /// The line meets one of two or more conditions.
    Any(Vec<Required>),
}

impl Required {
    /// What a search requires. An invalid pattern requires nothing; the matcher will report it.
    pub fn of(options: &SearchOptions) -> Self {
        let of_pattern = |pattern: &String| {
            parse(pattern, options).map_or(Self::Nothing, |hir| Self::of_hir(&hir))
        };
        let required = Self::any(options.patterns.iter().map(of_pattern).collect());
        if required.texts().len() > MAX_TEXTS {
            Self::Nothing
        } else {
            required
        }
    }

    /// The condition of holding a text.
    pub fn text(text: &str, any_case: bool) -> Self {
        let text: String = text.chars().take(MAX_CHARACTERS).collect();
        if text.chars().count() < MIN_CHARACTERS {
            Self::Nothing
        } else {
            Self::Text { text, any_case }
        }
    }

    /// The condition of meeting all of these.
    pub fn all(mut parts: Vec<Self>) -> Self {
        parts.retain(|part| *part != Self::Nothing);
        if parts.len() > 1 {
            Self::All(parts)
        } else {
            parts.pop().unwrap_or(Self::Nothing)
        }
    }

    fn any(mut parts: Vec<Self>) -> Self {
        match parts.len() {
            _ if parts.contains(&Self::Nothing) => Self::Nothing,
            0 | 1 => parts.pop().unwrap_or(Self::Nothing),
            _ => Self::Any(parts),
        }
    }

    /// Each text, and whether it may be in either case.
    pub(crate) fn texts(&self) -> Vec<(&str, bool)> {
        match self {
            Self::Nothing => Vec::new(),
            Self::Text { text, any_case } => vec![(text, *any_case)],
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::texts).collect(),
        }
    }

    /// The parser limits nesting, which bounds this recursion.
    fn of_hir(hir: &Hir) -> Self {
        match hir.kind() {
            HirKind::Literal(_) => Self::of_sequence(std::slice::from_ref(hir)),
            HirKind::Concat(parts) => Self::of_sequence(parts),
            HirKind::Alternation(parts) => Self::any(parts.iter().map(Self::of_hir).collect()),
            HirKind::Capture(group) => Self::of_hir(&group.sub),
            HirKind::Repetition(repeated) if repeated.min > 0 => Self::of_hir(&repeated.sub),
            _ => Self::Nothing,
        }
    }

    fn of_sequence(sequence: &[Hir]) -> Self {
        let mut parts = Vec::new();
        let (mut run, mut any_case) = (String::new(), false);
        for hir in sequence {
            if let HirKind::Literal(literal) = hir.kind() {
                if let Ok(text) = str::from_utf8(&literal.0) {
                    run.push_str(text);
                    continue;
                }
            } else if let Some(letter) = letter_in_any_case(hir) {
                run.push(letter);
                any_case = true;
                continue;
            } else {
                parts.push(Self::of_hir(hir));
            }
            parts.push(Self::text(&run, any_case));
            (run, any_case) = (String::new(), false);
        }
        parts.push(Self::text(&run, any_case));
        Self::all(parts)
    }
}

/// One pattern of a search, as the local matcher reads it.
pub(crate) fn parse(pattern: &str, options: &SearchOptions) -> Option<Hir> {
    let regex = if options.fixed {
        &regex_syntax::escape(pattern)
    } else {
        pattern
    };
    let mut parser = ParserBuilder::new()
        .case_insensitive(options.ignore_case)
        .utf8(false)
        .build();
    parser.parse(regex).ok()
}

/// The ASCII letter that a class is made of the cases of. Servers agree on how those fold.
fn letter_in_any_case(hir: &Hir) -> Option<char> {
    let HirKind::Class(Class::Unicode(class)) = hir.kind() else {
        return None;
    };
    let fold = |character: char| match character {
        '\u{17f}' => 's',
        '\u{212a}' => 'k',
        other => other.to_ascii_lowercase(),
    };
    let mut letters = class
        .iter()
        .flat_map(|range| range.start()..=range.end())
        .map(fold);
    let first = letters.next().filter(char::is_ascii_lowercase)?;
    letters.all(|letter| letter == first).then_some(first)
}
