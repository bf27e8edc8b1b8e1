//! From the words of a question to where a trace begins.

use context_core::internal::{Symbol, SymbolName, split_words};
use context_links::{Direction, Endpoint, Links, Side, Start, Trace};
use context_resolve::Resolver;

use crate::names::{Lookup, Subject};
use crate::plan::Flow;
use crate::query_context::QueryContext;

/// With more candidates than this, a name says too little to trace from.
const MAX_SYMBOLS: usize = 4;
const MAX_NAMES: usize = 4;

/// What a trace may begin with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Starts {
    /// A URL, or something that is spelled as code.
    Named,
    /// Also what plain words name or describe.
    Any,
}

/// A trace, and how it came about.
pub(super) struct Traced {
    pub(super) trace: Trace,
    pub(super) starts: Vec<Start>,
    pub(super) direction: Direction,
}

/// Tries each reading of the start, the most exact first, until one gives an accepted trace.
pub(super) fn first_trace(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    links: &Links<'_, '_>,
    flow: &Flow,
    allowed: Starts,
    accepts: impl Fn(&Trace) -> bool,
) -> Option<Traced> {
    let words: Vec<&str> = flow.words.iter().map(String::as_str).collect();
    let reader = Reader {
        cx,
        resolver,
        links,
        flow,
        words: &words,
    };
    let favoured = links.channels_named(&words);
    let trace = |starts: Vec<Start>, direction| {
        let trace = links.trace(&starts, direction, &favoured);
        (!trace.rows.is_empty() && accepts(&trace)).then_some(Traced {
            trace,
            starts,
            direction,
        })
    };
    let from_keys = |found: Vec<Endpoint>| trace(vec![Start::Endpoints(found)], flow.direction);
    let from_symbols = |name: &String| {
        let starts: Vec<_> = reader
            .symbols(name)
            .into_iter()
            .map(Start::Symbol)
            .collect();
        // In `which route is A` and `which events does A emit`, the verb misleads or is missing.
        let other = if flow.direction == Direction::Down {
            Direction::Up
        } else {
            Direction::Down
        };
        trace(starts.clone(), flow.direction)
            .or_else(|| trace(starts, other).filter(|_| reader.may_turn()))
    };
    if let Some((method, path)) = &flow.request {
        return from_keys(links.at_url(method.as_deref(), path));
    }
    // The last name is the subject in `CartService EmptyCart`, and code outranks a capital letter.
    let is_allowed = |name: &&String| {
        allowed == Starts::Any
            || !is_plain(name)
            || flow.is_quoted(name)
            || !name.chars().all(char::is_alphanumeric)
    };
    let mut names: Vec<_> = (flow.names.iter().rev().filter(is_allowed))
        .take(MAX_NAMES)
        .collect();
    let labelled = Vec::from_iter(reader.labelled().filter(|_| allowed == Starts::Any));
    names.sort_by_key(|name| is_plain(name));
    let (members, simple): (Vec<_>, Vec<_>) = names.iter().partition(|name| is_member(name));
    let named = (members
        .into_iter()
        .find_map(|name: &&String| from_symbols(name)))
    .or_else(|| {
        simple
            .iter()
            .find_map(|name| from_keys(reader.keys(name, true)).or_else(|| from_symbols(name)))
    })
    .or_else(|| {
        names
            .iter()
            .copied()
            .chain(labelled)
            .find_map(|name| from_keys(reader.keys(name, false)))
    })
    .or_else(|| {
        names
            .iter()
            .filter(|name| !is_plain(name))
            .find_map(|name| from_keys(links.with_route_name(name)))
    })
    .or_else(|| {
        // The name of a client's method may be the key that it sends.
        let last = |name: &str| name.rsplit(['.', ':']).next().unwrap_or(name).to_owned();
        let mut keys = names
            .iter()
            .flat_map(|name| [(*name).clone(), last(name)])
            .filter(|key| !is_plain(key));
        keys.find_map(|key| {
            from_keys(links.with_operation(&key))
                .or_else(|| from_keys(links.with_shared(&key, Vec::new())))
        })
    });
    if allowed == Starts::Named {
        return named;
    }
    named
        .or_else(|| {
            let direction = if flow.direction == Direction::Down {
                Direction::Through
            } else {
                flow.direction
            };
            trace(reader.described(), direction)
        })
        .or_else(|| {
            flow.content
                .iter()
                .filter(|_| flow.content.len() <= 2)
                .find_map(from_symbols)
        })
}

/// One word in any case, and so perhaps no code.
fn is_plain(name: &str) -> bool {
    name.chars().skip(1).all(char::is_lowercase)
        || !name.contains(|each: char| each.is_lowercase() || each == '_')
}

/// `A.b`, but not `user.saved` or `Events.SAVED`, which may be keys.
fn is_member(name: &str) -> bool {
    SymbolName::parse(name).is_some_and(|name| {
        name.qualifiers
            .iter()
            .any(|owner| owner.contains(char::is_uppercase))
            && !name.name.starts_with(char::is_uppercase)
    })
}

struct Reader<'r, 'a, 'b> {
    cx: &'r QueryContext<'r>,
    resolver: &'r Resolver<'a>,
    links: &'r Links<'r, 'b>,
    flow: &'r Flow,
    words: &'r [&'r str],
}

impl Reader<'_, '_, '_> {
    fn may_turn(&self) -> bool {
        !self.links.channels_named(self.words).is_empty()
    }

    /// The endpoints with a name as their key, or with its last part if it is a qualified constant.
    fn keys(&self, name: &str, exactly: bool) -> Vec<Endpoint> {
        let mut found = self.links.with_name(name, exactly, self.words);
        let last = name.rsplit(['.', ':', '/', '\\']).next().unwrap_or(name);
        let may_be_constant = last != name && last.starts_with(char::is_uppercase);
        let mut key = name;
        if found.is_empty() && may_be_constant && !self.is_function(name) {
            key = last;
            found = self.links.with_name(last, exactly, self.words);
        }
        if found.is_empty() && exactly {
            found = self.links.with_operation(last);
        }
        let is_word = is_plain(name) && name.chars().all(char::is_alphanumeric);
        if exactly && (!found.is_empty() || !is_word || self.flow.is_quoted(name)) {
            found = self.links.with_shared(key, found);
        }
        found
    }

    /// In Go and C#, `Store.Delete` is spelled like a constant.
    fn is_function(&self, name: &str) -> bool {
        let lookup = Lookup::of(self.cx, self.resolver, &Subject::new(name));
        (lookup.best.iter()).any(|entity| entity.main.definition().kind.is_callable())
    }

    /// What a name defines. If its qualifier proves nothing, that only says where to look.
    fn symbols(&self, name: &str) -> Vec<Symbol> {
        let lookup = |name: &str, scope: Vec<String>| {
            let subject = Subject {
                scope,
                ..Subject::new(name)
            };
            let best = Lookup::of(self.cx, self.resolver, &subject).best;
            best.into_iter()
                .map(|entity| entity.main)
                .collect::<Vec<_>>()
        };
        let others = self
            .flow
            .words
            .iter()
            .filter(|word| *word != name && word.len() > 2);
        let mut scope: Vec<String> = others.cloned().collect();
        let owners = self
            .flow
            .names
            .iter()
            .filter(|owner| *owner != name && owner.starts_with(char::is_uppercase));
        let mut qualified = owners.map(|owner| lookup(&format!("{owner}.{name}"), scope.clone()));
        let mut found = qualified
            .find(|found| !found.is_empty())
            .unwrap_or_else(|| lookup(name, scope.clone()));
        if let Some(parsed) = SymbolName::parse(name)
            .filter(|parsed| found.is_empty() && !parsed.qualifiers.is_empty())
        {
            let words = parsed
                .qualifiers
                .iter()
                .flat_map(|owner| split_words(owner));
            let words: Vec<String> = words.map(str::to_lowercase).collect();
            scope.extend(words.clone());
            found = lookup(&parsed.name, scope);
            found.retain(|symbol| {
                words
                    .iter()
                    .all(|word| symbol.path.to_lowercase().contains(word))
            });
        }
        if found.len() > MAX_SYMBOLS {
            Vec::new()
        } else {
            found
        }
    }

    fn is_channel(&self, word: &str) -> bool {
        !self.links.channels_named(&[word]).is_empty()
    }

    /// The words that stand beside one for a kind of link, as `orders` in `the orders topic`.
    fn labelled(&self) -> impl Iterator<Item = &String> {
        self.flow.content.iter().filter(|word| {
            let mut pairs = self
                .words
                .windows(2)
                .filter(|pair| pair.contains(&word.as_str()));
            !self.is_channel(word) && pairs.any(|pair| pair.iter().any(|it| self.is_channel(it)))
        })
    }

    /// The endpoints that the plain words describe, and the hooks of a record that they name.
    fn described(&self) -> Vec<Start> {
        if !self
            .flow
            .names
            .iter()
            .all(|name| is_plain(name) || name.contains('-'))
        {
            return Vec::new();
        }
        let all = self.flow.content.iter().chain(&self.flow.names);
        let mut content: Vec<&str> = all.map(String::as_str).collect();
        // The first word for a kind of link says where to look, and a later one may say what for.
        if let Some(index) = content.iter().position(|word| self.is_channel(word)) {
            content.remove(index);
        }
        let mut groups = self.links.described_by(&content, self.words);
        for word in content.iter().filter(|_| content.len() <= 3) {
            let mut hooks = self.links.with_name(word, false, self.words);
            hooks.retain(|hook| {
                hook.side == Side::Handles
                    && !groups
                        .iter()
                        .flatten()
                        .any(|other| other.path() == hook.path() && other.line == hook.line)
            });
            groups.push(hooks);
        }
        groups.into_iter().map(Start::Endpoints).collect()
    }
}
