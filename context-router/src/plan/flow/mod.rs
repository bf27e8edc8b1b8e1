//! Reads a question about what happens at run time: which way it looks, and from what.

mod cues;

use context_links::Direction;

use self::cues::{
    CAUSE, ENTRY, LINK, METHODS, OUTCOME, PART, RECEIVE, SEND, SIDE, TIME, WEAK_RECEIVE, WEAK_SEND,
    WHOLE_WAY,
};
use super::question::{Question, Shape, Token};
use super::vocabulary::{AUXILIARY, DEFINITION, FILLER, WITHIN};

/// A longer text is a task or a report.
const MAX_TOKENS: usize = 40;

/// A question about runtime links.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Flow {
    pub(crate) text: String,
    pub(crate) direction: Direction,
    /// A URL, with its method if one is given.
    pub(crate) request: Option<(Option<String>, String)>,
    /// Code, quoted text and capitalised words.
    pub(crate) names: Vec<String>,
    /// The other words that carry content.
    pub(crate) content: Vec<String>,
    /// The words that stand beside one for a kind of link, as `orders` in `the orders topic`.
    pub(crate) labelled: Vec<String>,
    pub(crate) words: Vec<String>,
    /// Plain words may stand for the start.
    pub(crate) may_describe: bool,
    /// It may as well ask for plain callers, so a symbol counts only if a link runs it directly.
    pub(crate) needs_handler: bool,
    /// It asks who is on the other side, and not for all that follows.
    pub(crate) is_narrow: bool,
}

impl Flow {
    /// Reads the start of an explicit trace, whatever its words.
    pub(crate) fn of_start(text: &str, direction: Direction) -> Self {
        let mut flow = Self::read(&Question::parse(text), direction);
        if let [only] = flow.words.as_slice()
            && flow.request.is_none()
        {
            flow.names = vec![only.clone()];
        }
        flow
    }

    /// Reads a question, if it is about runtime links.
    pub(super) fn of_question(question: &Question<'_>) -> Option<Self> {
        let tokens = question.tokens.as_slice();
        if tokens.len() > MAX_TOKENS {
            return None;
        }
        let has = |words| tokens.iter().any(|token| token.is(words));
        let mut flow = Self::read(question, Direction::Down);
        let asks_for_tests = tokens
            .iter()
            .take(3)
            .any(|token| token.is(&["test", "tests", "spec", "specs"]));
        if asks_for_tests && flow.request.is_none() {
            return None;
        }
        let has_boundary = has(LINK) || flow.request.is_some();
        let asks_what_side_does =
            has(AUXILIARY) && tokens.iter().any(is_side) && tokens[0].is(&["what"]);
        let is_after = has(TIME)
            && (asks_what_side_does || [OUTCOME, RECEIVE, SEND, CAUSE].into_iter().any(has));
        let is_weak = |token: &Token<'_>| token.is(WEAK_SEND) || token.is(WEAK_RECEIVE);
        let is_cue = |token: &Token<'_>| [RECEIVE, SEND, CAUSE].iter().any(|words| token.is(words));
        let crosses = has_boundary || has(PART) || names_other_side(tokens);
        let cue = tokens
            .iter()
            .position(|token| is_cue(token) || is_weak(token) && crosses);
        let has_method = flow
            .request
            .as_ref()
            .is_some_and(|(method, _)| method.is_some());
        let is_about_url = has_method || flow.request.is_some() && has(LINK);
        let is_unfolding = has(WHOLE_WAY) && (has_boundary || !flow.names.is_empty())
            || has(OUTCOME) && (has_boundary || tokens.iter().any(is_side));
        if !(is_after || is_about_url || is_unfolding || cue.is_some()) {
            return None;
        }
        // In `which pages request /a`, the noun is a verb.
        let is_requested = tokens.windows(2).any(|pair| {
            pair[1].is(&["request", "fetch", "load"]) && (pair[0].is(PART) || is_side(&pair[0]))
        });
        flow.direction = match cue {
            Some(cue) => direction_at(tokens, cue),
            None if is_requested && flow.request.is_some() => Direction::Senders,
            None => Direction::Down,
        };
        let asks_which = tokens
            .iter()
            .take(2)
            .any(|token| token.is(&["what", "which", "who"]));
        flow.may_describe = is_after && (has(OUTCOME) || asks_which)
            || has_boundary && (asks_which || has(WHOLE_WAY))
            || asks_which && tokens.iter().take(3).any(|token| token.is(ENTRY));
        if let Some(cue) = cue.filter(|cue| is_weak(&tokens[*cue]) && !is_after) {
            let asks_for_entry = tokens[..cue].iter().any(|token| token.is(LINK));
            flow.may_describe &= has_boundary;
            match flow.direction {
                Direction::Senders if asks_for_entry && flow.request.is_none() => {
                    flow.direction = Direction::Up
                }
                _ => {
                    flow.needs_handler =
                        flow.direction == Direction::Senders || !has_boundary && !has(AUXILIARY)
                }
            }
        }
        flow.is_narrow =
            flow.direction == Direction::Down && !has(TIME) && !has(OUTCOME) && !has(WHOLE_WAY);
        if flow.direction == Direction::Down && has(WHOLE_WAY) {
            flow.direction = Direction::Through;
        }
        Some(flow)
    }

    fn read(question: &Question<'_>, direction: Direction) -> Self {
        let tokens = &question.tokens;
        let url = (0..tokens.len()).find(|index| is_url(tokens, *index));
        let (mut names, mut content, mut labelled) = (Vec::new(), Vec::new(), Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            let is_shouted = token.text.len() > 1 && !token.text.contains(char::is_lowercase);
            let mut beside = tokens.iter().skip(index.saturating_sub(1)).take(3);
            match token.shape {
                _ if Some(index) == url || is_grammar(token) && !is_verb_of_action(token) => {}
                Shape::Word if index == 0 || !token.is_capitalised() && !is_shouted => {
                    labelled.extend(
                        beside
                            .any(|other| other.is(LINK))
                            .then(|| token.text.to_owned()),
                    );
                    content.push(token.text.to_owned());
                }
                _ => names.push(token.text.to_owned()),
            }
        }
        Self {
            text: question.text.to_owned(),
            direction,
            request: url.map(|index| request(tokens, index)),
            names,
            content,
            labelled,
            words: tokens.iter().map(|token| token.text.to_owned()).collect(),
            may_describe: true,
            needs_handler: false,
            is_narrow: false,
        }
    }
}

/// In `who calls save in the frontend`, the side only tells which `save` is meant.
fn names_other_side(tokens: &[Token<'_>]) -> bool {
    let is_scope = |before: &[Token<'_>]| {
        before.iter().any(|token| token.shape == Shape::Symbol)
            && before
                .iter()
                .rev()
                .take(3)
                .any(|token| token.is(&["in", "inside", "within"]))
    };
    (0..tokens.len()).any(|index| is_side(&tokens[index]) && !is_scope(&tokens[..index]))
}

fn is_side(token: &Token<'_>) -> bool {
    SIDE.contains(&token.lower.as_str())
}

fn is_grammar(token: &Token<'_>) -> bool {
    let classes = [
        FILLER,
        WITHIN,
        DEFINITION,
        TIME,
        OUTCOME,
        WHOLE_WAY,
        RECEIVE,
        SEND,
        CAUSE,
        WEAK_SEND,
        WEAK_RECEIVE,
        LINK,
    ];
    let people = [
        "their", "his", "her", "they", "someone", "somebody", "has", "have", "via", "through",
    ];
    is_side(token) || token.is(&people) || classes.iter().any(|class| token.is(class))
}

/// Filler elsewhere, but here what a user does.
fn is_verb_of_action(token: &Token<'_>) -> bool {
    token.is(&[
        "change", "changed", "remove", "delete", "search", "list", "open",
    ])
}

fn is_url(tokens: &[Token<'_>], index: usize) -> bool {
    let text = tokens[index].text;
    let follows_method =
        index > 0 && tokens[index - 1].is(METHODS) && tokens[index - 1].is_capitalised();
    let (first, path) = text.split_once(' ').unwrap_or_default();
    let is_quoted_request = METHODS.contains(&first.to_lowercase().as_str()) && path.contains('/');
    let starts = ["/", "http://", "https://", "api/"];
    is_quoted_request
        || starts.iter().any(|start| text.starts_with(start))
        || follows_method && text.contains('/')
}

fn request(tokens: &[Token<'_>], index: usize) -> (Option<String>, String) {
    if let Some((method, path)) = tokens[index].text.split_once(' ') {
        return (Some(method.to_owned()), path.to_owned());
    }
    let is_method = |token: &&Token<'_>| token.is(METHODS) || token.is(&["posts"]);
    let shouted = tokens
        .iter()
        .filter(is_method)
        .find(|token| token.is_capitalised());
    let near = tokens[index.saturating_sub(2)..index]
        .iter()
        .rfind(is_method);
    let method = near
        .or(shouted)
        .map(|token| token.lower.replace("posts", "post"));
    (method, tokens[index].text.to_owned())
}

/// Which way a question looks, by its first verb and by whether the start is that verb's subject.
fn direction_at(tokens: &[Token<'_>], cue: usize) -> Direction {
    let (before, verb, after) = (&tokens[..cue], &tokens[cue], &tokens[cue + 1..]);
    if verb.is(RECEIVE) || verb.is(WEAK_RECEIVE) {
        return Direction::Down;
    }
    let is_name = |token: &Token<'_>| {
        (token.shape != Shape::Word || token.is_capitalised()) && !is_grammar(token)
    };
    let time = tokens.iter().position(|token| token.is(TIME));
    // `what is sent when A runs`, unlike `who sends A when it fails`.
    let is_in_time_clause =
        time.is_some_and(|time| time < cue || !tokens[1..time.max(1)].iter().any(is_name));
    // `what does A send`, unlike `where does the page send A`.
    let subject = before
        .iter()
        .skip_while(|token| !token.is(AUXILIARY))
        .skip(1);
    let has_subject = subject.clone().any(is_name)
        || !after.iter().any(is_name)
            && !before.first().is_some_and(|first| first.is(&["where"]))
            && subject.clone().any(|token| !is_grammar(token));
    let is_passive = before.iter().any(|token| token.is(&["get", "gets"]));
    let has_agent = after
        .first()
        .is_some_and(|next| next.is(&["by", "from", "in"]))
        && after.iter().any(is_name)
        && !before.iter().skip(1).any(is_name);
    let follows_outcome = before.iter().any(|token| token.is(OUTCOME));
    match is_in_time_clause || has_subject && !is_passive || has_agent || follows_outcome {
        true => Direction::Down,
        false if verb.is(CAUSE) => Direction::Up,
        false => Direction::Senders,
    }
}
