//! Reads where a trace could begin, and which way the wording looks first.

use context_core::internal::FileType;
use context_links::{Direction, RECEIVING_VERBS, SENDING_VERBS};

use super::question::{Question, Shape, Token};
use super::reading::Reading;
use super::vocabulary::{AUXILIARY, CAUSE, METHODS, OUTCOME, RECEIVE, SEND, TIME, USE, WHOLE_WAY};

/// A text as the possible starts of a trace.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Flow {
    pub(crate) text: String,
    /// The way to show first.
    pub(crate) direction: Direction,
    /// A URL, with its method if one is given.
    pub(crate) request: Option<(Option<String>, String)>,
    /// Code, quoted text and capitalised words.
    pub(crate) names: Vec<String>,
    /// The other words that carry content.
    pub(crate) content: Vec<String>,
    pub(crate) words: Vec<String>,
    /// Some word speaks of sending, handling or what follows.
    pub(crate) has_cue: bool,
    /// It asks who is on the other side, and not for all that follows.
    pub(crate) is_narrow: bool,
}

impl Flow {
    /// Reads the start of an explicit trace, whatever its words.
    pub(crate) fn of_start(text: &str, direction: Direction) -> Self {
        let mut flow = Self {
            direction,
            is_narrow: false,
            ..Self::of_question(&Question::parse(text))
        };
        if let [only] = flow.words.as_slice()
            && flow.request.is_none()
        {
            flow.names = vec![only.clone()];
        }
        flow
    }

    /// Whether a name stands in quotes, and so is no ordinary word.
    pub(crate) fn is_quoted(&self, name: &str) -> bool {
        let before = |(index, _)| &self.text[..index];
        (self.text.match_indices(name).map(before))
            .any(|before| before.ends_with(['"', '\'', '`', '“']))
    }

    pub(super) fn of_question(question: &Question<'_>) -> Self {
        let tokens = question.tokens.as_slice();
        let has = |verbs| tokens.iter().any(|token| token.is_form_of(verbs));
        let url = (0..tokens.len()).find(|index| is_url(tokens, *index));
        let reading = Reading::of(tokens);
        let (mut names, mut content) = (Vec::new(), Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            let has_content = reading.content.contains(&index) || is_action(token);
            if Some(index) == url || !has_content || is_cue(token) || token.is(TIME) {
                continue;
            }
            if token.shape == Shape::Word && (token.opens_sentence || !token.is_capitalised()) {
                content.push(token.text.to_owned());
            } else {
                names.push(token.text.to_owned());
            }
        }
        let direction = direction(tokens);
        Self {
            text: question.text.to_owned(),
            direction,
            request: url.map(|index| request(tokens, index)),
            names,
            content,
            words: tokens.iter().map(|token| token.text.to_owned()).collect(),
            has_cue: tokens.iter().any(is_cue),
            is_narrow: direction == Direction::Down && !has(TIME) && !has(OUTCOME),
        }
    }
}

pub(super) fn is_cue(token: &Token<'_>) -> bool {
    [
        RECEIVING_VERBS,
        RECEIVE,
        SENDING_VERBS,
        SEND,
        CAUSE,
        OUTCOME,
        WHOLE_WAY,
    ]
    .iter()
    .any(|verbs| token.is_form_of(verbs))
}

/// Filler elsewhere, but here what a user does.
fn is_action(token: &Token<'_>) -> bool {
    token.is_form_of(&["change", "remove", "delete", "search", "list", "open"])
}

fn is_url(tokens: &[Token<'_>], index: usize) -> bool {
    let text = tokens[index].text;
    let mut before = tokens[..index].iter().rev().take(2);
    let follows_method = before.any(|token| token.is(METHODS) && token.is_capitalised());
    let (first, path) = text.split_once(' ').unwrap_or_default();
    let is_quoted_request = METHODS.contains(&first.to_lowercase().as_str()) && path.contains('/');
    let speaks_of_http = |token: &Token<'_>| {
        token.is(METHODS) && token.is_capitalised()
            || token.is(&["request", "endpoint", "route", "url"])
    };
    let is_of_a_request = FileType::of(text).is_none() && tokens.iter().any(speaks_of_http);
    let starts = ["/", "http://", "https://", "api/"];
    is_quoted_request
        || starts.iter().any(|start| text.starts_with(start))
        || (follows_method || is_of_a_request) && text.contains('/')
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
    // `.../roles/7` leaves out the start of the path.
    (
        method,
        tokens[index].text.trim_start_matches(['.', '…']).to_owned(),
    )
}

/// The way that the first verb of the asking sentence looks. The other way is shown after it, so a
/// misreading costs only the order.
fn direction(tokens: &[Token<'_>]) -> Direction {
    if tokens.iter().any(|token| token.is_form_of(WHOLE_WAY)) {
        return Direction::Through;
    }
    let asking = tokens
        .iter()
        .position(|token| token.opens_sentence && token.is_interrogative());
    let tokens = &tokens[asking.unwrap_or(0)..];
    let is_verb = |token: &Token<'_>| is_cue(token) || token.is(USE) || token.is(TIME);
    let Some(index) = tokens.iter().position(is_verb) else {
        return Direction::Down;
    };
    let (before, verb, after) = (&tokens[..index], &tokens[index], &tokens[index + 1..]);
    let is_code = |token: &Token<'_>| token.shape != Shape::Word;
    // `what does A send` and `what is sent when A runs` look down from A.
    let mut subject = before.iter().skip_while(|token| !token.is(AUXILIARY));
    let mut object = after.iter().take_while(|token| !is_code(token));
    let starts_from_name = subject.any(is_code) && !after.iter().any(is_code)
        || !before.iter().any(is_code) && object.any(|token| token.is(TIME) || token.is(&["by"]));
    if starts_from_name {
        Direction::Down
    } else if verb.is_form_of(CAUSE) {
        Direction::Up
    } else if verb.is_form_of(SENDING_VERBS) || verb.is_form_of(SEND) || verb.is(USE) {
        Direction::Senders
    } else {
        Direction::Down
    }
}
