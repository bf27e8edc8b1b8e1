//! Plans for a question of several words, from the entities that it names and what it asks of them.

use context_core::Section;
use context_search::paths::Quality;

use super::question::{Question, Shape, Token};
use super::reading::{Intent, Reading, Remainder};
use super::vocabulary::{ARTICLE, FILE_KIND, GRAMMAR, INQUIRY, SYMBOL_KIND};
use super::{About, NameKind, Named, Plan, Step, term};
use crate::names::Subject;

/// A longer text is a task or a report, whatever it happens to name.
const MAX_TOKENS: usize = 60;

/// The most words that can be a file's name.
const MAX_NAME_WORDS: usize = 4;

/// Fewer words than this stand in some string by chance.
const MIN_MESSAGE_WORDS: usize = 3;

/// The most words of other content beside a subject that is still the point of the question.
const MAX_REMAINDER: usize = 3;

pub(super) fn plan(question: &Question<'_>) -> Plan {
    if question.tokens.len() > MAX_TOKENS {
        return Plan::new("a long text", vec![Step::Concept(question.text.to_owned())]);
    }
    let reading = Reading::of(&question.tokens);
    let named = Box::new(Named::of(question, &reading));
    // These readings say what is missing, and try other spellings, if the repository lacks a name.
    let mut plan = about_text(&reading)
        .or_else(|| about_symbol(&reading))
        .unwrap_or_else(|| Plan::new("plain words", file_steps(&reading)));
    let is_asking = reading
        .tokens
        .first()
        .is_some_and(|first| first.is(GRAMMAR) || first.is(INQUIRY));
    let is_one_line = !question.text.contains('\n');
    let mut first = Vec::new();
    if !is_asking && is_one_line && looks_like_code(question) {
        first.push(Step::literal(question.text));
    } else if starts_with_file(&reading) && named.flow.request.is_none() {
        first.extend(file_steps(&reading));
    }
    let mut opening = reading.tokens.iter().take(1);
    let is_question = opening.any(|first| first.is_interrogative() || first.is(INQUIRY));
    if !is_question && is_one_line && question.tokens.len() >= MIN_MESSAGE_WORDS {
        first.extend(after_error_type(question).map(Step::literal));
        let text = || question.text.to_owned();
        let message = [Step::Message(text()), Step::Formatted(text())];
        // A message may hold a name. But a few plain words are sooner a file's, and what is quoted
        // is sooner the message.
        if named
            .names
            .iter()
            .all(|name| name.kind == NameKind::Message)
        {
            plan.steps.extend(message);
        } else {
            first.extend(message);
        }
    }
    if !named.names.is_empty() || named.flow.request.is_some() {
        first.push(Step::Entities(named.clone()));
    }
    plan.steps.splice(0..0, first);
    // Ranked words are no answer to a plain question about one symbol that does not exist.
    let is_only_about_symbol = matches!(plan.about, About::Symbol(_)) && reading.content.len() == 1;
    if is_only_about_symbol {
        plan
    } else {
        plan.then(Step::Words(named))
    }
}

/// The message in `KeyError: no such key`.
fn after_error_type<'a>(question: &Question<'a>) -> Option<&'a str> {
    let (label, message) = question.text.split_once(": ")?;
    let is_type =
        !label.contains(' ') && (label.ends_with("Error") || label.ends_with("Exception"));
    (is_type && message.split_whitespace().count() >= MIN_MESSAGE_WORDS).then_some(message)
}

/// A pasted line of code, told by operators and keywords that prose does not start with.
fn looks_like_code(question: &Question<'_>) -> bool {
    let keywords = [
        "func", "def", "fn", "fun", "class", "function", "public", "const", "struct",
    ];
    question.text.contains(['=', '{', '(', '[', ';'])
        || question
            .tokens
            .first()
            .is_some_and(|first| first.is(&keywords))
}

/// Whether a file's name is the subject, with words that only tell which file of that name.
fn starts_with_file(reading: &Reading<'_>) -> bool {
    let first = |shape| reading.first(|token| token.shape == shape);
    let Some(file) = first(Shape::Path).filter(|_| reading.content.len() > 1) else {
        return false;
    };
    reading.intent(file) == Intent::Unstated
        && first(Shape::Symbol).is_none_or(|symbol| symbol > file)
}

/// A question about a quoted string, a constant or a path, with little else in it.
fn about_text(reading: &Reading<'_>) -> Option<Plan> {
    let first = |shape| reading.first(|token| token.shape == shape);
    let unquoted = || match reading.content.as_slice() {
        _ if first(Shape::Symbol).is_some() => None,
        [_] => first(Shape::Constant)
            .or(first(Shape::Path))
            .or(first(Shape::Other)),
        [_, _] => first(Shape::Constant).or_else(|| reading.first(is_distinctive)),
        _ => first(Shape::Constant),
    };
    let subject = first(Shape::Quoted).or_else(unquoted)?;
    let is_the_point = reading.remainder(subject).other.len() <= MAX_REMAINDER;
    is_the_point.then(|| term::plan(&reading.tokens[subject]))
}

/// A term that prose would not have, such as `X-Api-Version` or `/api/users`, unlike `two-factor`.
fn is_distinctive(token: &Token<'_>) -> bool {
    let is_prose = |character: char| character.is_lowercase() || "-'’".contains(character);
    match token.shape {
        Shape::Other => !token.text.chars().skip(1).all(is_prose),
        Shape::Path => token.text.starts_with('/'),
        _ => false,
    }
}

fn about_symbol(reading: &Reading<'_>) -> Option<Plan> {
    let index = reading.symbol()?;
    let (name, is_code) = (
        reading.tokens[index].text,
        reading.tokens[index].shape == Shape::Symbol,
    );
    let intent = reading.intent(index);
    let Remainder { scope, other } = reading.remainder(index);
    let tolerated = match intent {
        _ if !is_code => 0,
        Intent::Uses | Intent::Subtypes | Intent::Callees => MAX_REMAINDER,
        Intent::Definition => 2,
        Intent::Unstated => 1,
    };
    let is_file_wanted = !is_code && intent == Intent::Unstated && reading.has(FILE_KIND);
    if other.len() > tolerated || scope.len() > MAX_REMAINDER || is_file_wanted {
        return None;
    }
    let hints = [scope, other].concat();
    let scope: Vec<String> = hints.iter().map(|token| token.text.to_owned()).collect();
    let subject = |name: &str| Subject {
        scope: scope.clone(),
        ..Subject::new(name)
    };
    let may_own = |token: &&&Token<'_>| {
        token.shape == Shape::Symbol || (token.shape == Shape::Word && token.is_capitalised())
    };
    let qualified = hints
        .iter()
        .filter(may_own)
        .map(|owner| format!("{}.{name}", owner.text));
    let mut steps: Vec<Step> = qualified
        .chain([name.to_owned()])
        .map(|name| step(intent, subject(&name)))
        .collect();
    if matches!(intent, Intent::Definition | Intent::Unstated) {
        steps.push(Step::Path(name.to_owned(), Quality::Name));
    }
    if intent != Intent::Unstated {
        steps.push(step(intent, subject(name).in_any_style()));
    }
    let plan = Plan::new(format!("{} {name}", describe(intent)), steps);
    Some(match is_code {
        true => plan
            .then(Step::word(name.trim_end_matches("()")))
            .about(About::Symbol(subject(name))),
        false => plan,
    })
}

/// The steps for a few words that may be a file's name.
fn file_steps(reading: &Reading<'_>) -> Vec<Step> {
    if !(1..=MAX_NAME_WORDS).contains(&reading.content.len()) || reading.has(INQUIRY) {
        return Vec::new();
    }
    let is_bare = reading.tokens.iter().enumerate().all(|(index, token)| {
        reading.content.contains(&index) || token.is(ARTICLE) || token.is(SYMBOL_KIND)
    });
    let names_file =
        reading.has(FILE_KIND) || reading.first(|token| token.shape == Shape::Path).is_some();
    // A question that is put as a sentence means a file only if the words are that file's name.
    let quality = if is_bare || names_file {
        Quality::Words
    } else {
        Quality::Name
    };
    let content = || reading.content.iter().map(|index| &reading.tokens[*index]);
    let all: Vec<&str> = content().map(|token| token.text).collect();
    let mut steps = vec![Step::Path(all.join(" "), quality)];
    // In `the eslint config`, the kind of file need not be in the file's name.
    let name: Vec<&str> = content()
        .filter(|token| !token.is(FILE_KIND))
        .map(|token| token.text)
        .collect();
    if !name.is_empty() && name.len() < all.len() {
        steps.push(Step::Path(name.join(" "), Quality::Name));
    }
    steps
}

fn step(intent: Intent, subject: Subject) -> Step {
    match intent {
        Intent::Uses => Step::References(subject),
        Intent::Subtypes => Step::Context(subject, vec![Section::Implementation]),
        Intent::Callees => Step::Context(subject, vec![Section::Call, Section::Type]),
        Intent::Definition => Step::Definition(subject),
        Intent::Unstated => Step::Context(subject, Vec::new()),
    }
}

fn describe(intent: Intent) -> &'static str {
    match intent {
        Intent::Uses => "a question about the uses of",
        Intent::Subtypes => "a question about the implementations of",
        Intent::Callees => "a question about the calls in",
        Intent::Definition => "a question about the definition of",
        Intent::Unstated => "a question about",
    }
}
