//! Plans for a question that asks which tests concern something.

use super::Step;
use super::question::{Question, Shape, Token};
use super::reading::Reading;
use super::vocabulary::{DEFINITION, FILE_KIND};
use crate::names::Subject;

/// Name tests, or the lack of them.
#[rustfmt::skip]
const TESTS: &[&str] = &[
    "test", "tests", "tested", "untested", "testing", "retest", "spec", "specs", "testcase",
    "testcases", "suite", "suites", "coverage", "verify", "rerun", "pytest", "pytests",
];

/// Tie tests to what they test.
#[rustfmt::skip]
const RELATION: &[&str] = &[
    "for", "of", "cover", "covers", "covered", "covering", "exercise", "exercises", "exercised",
    "exercising", "run", "ran", "rerun", "execute", "hit", "hits", "reach", "reaches", "check",
    "checks", "affect", "affects", "affected", "impacted", "fail", "break", "breaks", "related",
    "relevant", "tested", "untested", "retest", "has", "have", "guard", "guards", "touch", "touches",
    "catch", "associated",
];

/// Stand for the uncommitted work.
#[rustfmt::skip]
const CHANGE: &[&str] = &[
    "change", "changes", "changed", "changing", "edit", "edits", "edited", "editing", "diff",
    "patch", "modify", "modified", "modifying", "modifications", "touched", "touching", "refactor",
    "refactored", "refactoring", "uncommitted", "committing", "commit", "pushing",
];

/// Say nothing more in a question about tests.
#[rustfmt::skip]
const ASIDE: &[&str] = &[
    "unit", "integration", "regression", "existing", "case", "cases", "after", "before", "now",
    "just", "must", "might", "current", "local", "recent", "latest", "minimal", "set", "ones",
    "automated", "so", "far", "i've", "i'm", "am", "when", "what's", "where's", "well",
];

const MAX_TOKENS: usize = 24;
const MAX_NAME_WORDS: usize = 4;
/// The most other words beside code that is still the point of the question.
const MAX_OTHER_WORDS: usize = 4;

/// The step for a question about tests, with no subject if it is about the uncommitted changes.
pub(super) fn step(question: &Question<'_>) -> Option<Step> {
    let reading = Reading::of(&question.tokens);
    let asks_what_to_run =
        reading.has(&["run"]) && reading.has(CHANGE) && reading.has(&["should", "need"]);
    if question.tokens.len() > MAX_TOKENS || !(asks_for_tests(&question.tokens) || asks_what_to_run)
    {
        return None;
    }
    let content = reading.content.iter().map(|index| &question.tokens[*index]);
    let is_known = |token: &Token<'_>| {
        [TESTS, RELATION, CHANGE, ASIDE]
            .iter()
            .any(|class| token.is(class))
    };
    let (code, mut words): (Vec<_>, Vec<_>) = content
        .filter(|token| !is_known(token))
        .partition(|token| matches!(token.shape, Shape::Path | Shape::Symbol | Shape::Constant));
    let texts = |tokens: &[&Token<'_>]| {
        tokens
            .iter()
            .map(|token| token.text.to_owned())
            .collect::<Vec<_>>()
    };
    if !code.is_empty() {
        let subject = |name: String| Subject {
            scope: texts(&words),
            ..Subject::new(&name)
        };
        return (words.len() <= MAX_OTHER_WORDS)
            .then(|| Step::Tests(names(&texts(&code)).into_iter().map(subject).collect()));
    }
    words.retain(|token| !token.is(FILE_KIND));
    let is_about_running =
        reading.has(&["which", "what"]) && reading.has(&["should", "need", "affected", "to"]);
    match words.len() {
        0 => (reading.has(CHANGE) || is_about_running).then(|| Step::Tests(Vec::new())),
        // `the test helpers` and `where is the test database defined` ask for something else.
        1..=MAX_NAME_WORDS if reading.has(RELATION) && !reading.has(DEFINITION) => {
            Some(Step::Tests(vec![
                Subject::new(&texts(&words).join(" ")).in_any_style(),
            ]))
        }
        _ => None,
    }
}

/// In `who calls save outside tests`, `who calls save, tests included` and `who calls verify`, tests are not what is asked for.
fn asks_for_tests(tokens: &[Token<'_>]) -> bool {
    let scoping = [
        "outside",
        "including",
        "include",
        "plus",
        "excluding",
        "except",
        "without",
        "not",
        "ignoring",
        "in",
        "calls",
        "uses",
    ];
    let is_afterthought = |next: &Token<'_>| next.is(&["included", "excluded", "too", "aside"]);
    tokens.iter().enumerate().any(|(index, token)| {
        let mut before = tokens[..index]
            .iter()
            .rev()
            .filter(|one| !one.is(&["the", "of"]));
        let is_last = index + 1 == tokens.len();
        token.is(TESTS)
            && !before.next().is_some_and(|word| word.is(&scoping))
            && !tokens.get(index + 1).is_some_and(is_afterthought)
            && !(token.is(&["verify"]) && (is_last || index == 0))
    })
}

/// `save_all in UserService` names one thing, and `a.py and b.py` two.
fn names(code: &[String]) -> Vec<String> {
    let is_plain = |name: &str| !name.contains(['.', ':', '/', '#', '>']);
    let is_type = |name: &str| name.starts_with(char::is_uppercase);
    match code {
        [a, b] if is_plain(a) && is_plain(b) && is_type(a) != is_type(b) => {
            let (owner, member) = if is_type(a) { (a, b) } else { (b, a) };
            vec![format!("{owner}.{member}")]
        }
        _ => code.to_vec(),
    }
}
