//! Which files an operation needs from a server.

use context_core::internal::{Operation, SearchOptions, SymbolName, path, split_words};
use context_remote::Need;

use crate::names::split_range;
use crate::plan::{Name, NameKind, Plan, Step, is_incidental};

/// Servers limit the clauses of a query, and the first words of a long text say the most.
const MAX_WORDS: usize = 40;

/// A need, in one repository or in all.
#[derive(PartialEq)]
pub(super) struct Wanted {
    pub(super) need: Need,
    pub(super) repository: Option<String>,
}

/// `REPO@COMMIT/PATH`, with any lines or symbol after the path.
pub(super) struct Address<'a> {
    pub(super) repository: &'a str,
    pub(super) commit: &'a str,
    pub(super) rest: &'a str,
}

impl<'a> Address<'a> {
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        let (repository, after) = text.split_once('@')?;
        let (commit, rest) = after.split_once('/').unwrap_or((after, ""));
        let is_name = !repository.is_empty() && !repository.contains(char::is_whitespace);
        (is_name && is_commit(commit)).then_some(Self {
            repository,
            commit,
            rest,
        })
    }
}

pub(super) fn is_commit(text: &str) -> bool {
    text == "HEAD" || (text.len() >= 7 && text.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// The parts of an operation that may be the address of a remote file.
pub(super) fn operands(operation: &mut Operation) -> &mut [String] {
    match operation {
        Operation::Read(targets) => targets,
        Operation::Search(options) => &mut options.paths,
        Operation::Ask(text)
        | Operation::Symbol(text)
        | Operation::References(text)
        | Operation::Context(text) => std::slice::from_mut(text),
        _ => &mut [],
    }
}

/// What an operation needs, in order. Nothing, if it is about whole checkouts.
pub(super) fn of(operation: &Operation) -> Vec<Wanted> {
    let all = match operation {
        Operation::Ask(text) if Address::parse(text).is_some() => of_symbol(text, true),
        Operation::Ask(text) => Plan::of(text).steps.iter().flat_map(of_step).collect(),
        Operation::Find(name) => of_paths(name),
        Operation::Search(options) if options.paths.is_empty() => {
            vec![anywhere(Need::Lines(options.clone()))]
        }
        Operation::Search(options) => {
            let addresses = options.paths.iter().filter_map(|path| Address::parse(path));
            addresses
                .map(|address| within(&address, Need::Lines(options.clone())))
                .collect()
        }
        Operation::Symbol(name) => of_symbol(name, false),
        Operation::References(name) | Operation::Context(name) => of_symbol(name, true),
        Operation::Read(targets) => targets
            .iter()
            .flat_map(|target| of_symbol(target, false))
            .collect(),
        Operation::Locate(task, _) | Operation::Brief(task) => of_words(task),
        _ => Vec::new(),
    };
    let mut distinct = Vec::new();
    for wanted in all {
        if !distinct.contains(&wanted) {
            distinct.push(wanted);
        }
    }
    distinct
}

fn of_step(step: &Step) -> Vec<Wanted> {
    match step {
        Step::Path(name, _) => of_paths(name),
        Step::Text(options) => vec![anywhere(Need::Lines(options.clone()))],
        Step::Message(text) => vec![anywhere(Need::Lines(SearchOptions::literal(text)))],
        Step::Definition(subject) => of_symbol(&subject.name, false),
        Step::Context(subject, _) | Step::References(subject) => of_symbol(&subject.name, true),
        Step::Concept(text) | Step::Formatted(text) => of_words(text),
        Step::Words(named) => of_words(&named.flow.text),
        Step::Entities(named) => named.names.iter().flat_map(of_name).collect(),
        _ => Vec::new(),
    }
}

fn of_name(name: &Name) -> Vec<Wanted> {
    match name.kind {
        NameKind::Symbol => of_symbol(&name.text, true),
        NameKind::Key | NameKind::Message => {
            vec![anywhere(Need::Lines(SearchOptions::literal(&name.text)))]
        }
    }
}

/// For a name, `PATH:NAME` or an address.
fn of_symbol(text: &str, with_uses: bool) -> Vec<Wanted> {
    let address = Address::parse(text);
    let place = split_range(address.as_ref().map_or(text, |address| address.rest)).0;
    let (file, name) = match place
        .split_once(':')
        .filter(|(file, _)| file.contains(['.', '/']))
    {
        Some((file, name)) => (file, name),
        None if address.is_some() => (place, ""),
        None => ("", place),
    };
    let name = SymbolName::parse(name).map(|name| name.name);
    let definition = match &address {
        Some(address) => Some(within(
            address,
            Need::File(String::from_utf8_lossy(&path::decode(file)).into_owned()),
        )),
        None => name.clone().map(|name| anywhere(Need::Definitions(name))),
    };
    let uses = name
        .filter(|_| with_uses)
        .map(|name| anywhere(Need::Uses(name)));
    definition.into_iter().chain(uses).collect()
}

fn of_paths(name: &str) -> Vec<Wanted> {
    // Alternatives and classes of a glob are not required, and nor is a plural's ending.
    let required = name.split(['{', '[']).next().unwrap_or(name);
    let words = content_words(required)
        .into_iter()
        .map(|word| word.trim_end_matches('s').to_owned());
    let words: Vec<String> = words.filter(|word| !word.is_empty()).collect();
    Vec::from_iter((!words.is_empty()).then(|| anywhere(Need::Paths(words))))
}

fn of_words(text: &str) -> Vec<Wanted> {
    let words = content_words(text);
    Vec::from_iter((!words.is_empty()).then(|| anywhere(Need::Words(words))))
}

/// The words that say something or, if none does, all of them.
fn content_words(text: &str) -> Vec<String> {
    let words = || split_words(text).map(str::to_lowercase);
    let content: Vec<String> = words()
        .filter(|word| !is_incidental(word))
        .take(MAX_WORDS)
        .collect();
    if content.is_empty() {
        words().take(MAX_WORDS).collect()
    } else {
        content
    }
}

fn anywhere(need: Need) -> Wanted {
    Wanted {
        need,
        repository: None,
    }
}

fn within(address: &Address<'_>, need: Need) -> Wanted {
    Wanted {
        need,
        repository: Some(address.repository.to_owned()),
    }
}
