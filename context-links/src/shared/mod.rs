//! Links that no rule knows: sites that share a rare key, constant, queue object or message type.
//!
//! A text search finds the sites, and `usage` tells from the syntax around each which side it is.

mod usage;

use std::collections::BTreeSet;
use std::rc::Rc;

use context_core::internal::facts::{Definition, DefinitionKind, ExpressionKind};
use context_core::internal::{Language, Role, Symbol, camel, pascal, snake, split_words};

use super::Links;
use super::code::{Body, ExprRef, ParsedFile};
use super::endpoint::{Endpoint, Side};
use super::verbs::Verb;
pub(super) use usage::Usage;

/// The channel of these links.
pub(super) const SHARED: &str = "key";
/// A key in more source files than this is an ordinary word or type.
const MAX_FILES: usize = 40;
/// The endings of a type that is named after a key, as `BackupCommand` is.
const MESSAGE_SUFFIXES: [&str; 5] = ["Command", "Event", "Job", "Task", "Message"];
const MAX_KEY_BYTES: usize = 100;

/// All that stands for one key.
#[derive(Default)]
struct Spellings {
    strings: BTreeSet<String>,
    /// Constants, objects and types.
    names: BTreeSet<String>,
}

/// Whether a text could be a key, and is too long to be shared by chance.
fn is_distinctive(text: &str) -> bool {
    is_key(text) && split_words(text).count() > 1
}

fn is_key(text: &str) -> bool {
    text.len() <= MAX_KEY_BYTES
        && text.contains(char::is_alphabetic)
        && text
            .chars()
            .all(|each| each.is_alphanumeric() || "_-.:/".contains(each))
}

impl Spellings {
    fn of(key: &str) -> Self {
        let mut spellings = Self::default();
        spellings.add_string(key);
        spellings.names.insert(key.to_owned());
        // Each language writes a name in its own case.
        if is_distinctive(key) && key.starts_with(char::is_uppercase) {
            spellings.strings.extend([camel(key), snake(key)]);
        }
        spellings
    }

    fn add_string(&mut self, text: &str) {
        self.strings.insert(text.to_owned());
        if is_distinctive(text) {
            self.names.insert(pascal(text));
        }
        if is_distinctive(text) || text.starts_with(char::is_uppercase) {
            self.names
                .extend(MESSAGE_SUFFIXES.map(|suffix| pascal(text) + suffix));
        }
    }

    /// Adds the value of a constant that is one of the names, and the name of one that holds one
    /// of the strings.
    fn add_constants(&mut self, code: &ParsedFile) {
        for (_, definition) in code.facts.each_definition() {
            let value = definition.value.map(|id| code.expr(id));
            let Some(value) = value.as_ref().and_then(ExprRef::literal) else {
                continue;
            };
            let name = &code.facts[definition.name];
            let is_constant = name.starts_with(char::is_uppercase)
                || definition.kind != DefinitionKind::Field && is_distinctive(name);
            if self.names.contains(name) && is_key(value) {
                self.add_string(value);
            } else if self.strings.contains(value) && is_constant && !is_generic(name) {
                self.names.insert(name.to_owned());
            }
        }
    }

    fn are_in(&self, expr: &ExprRef) -> bool {
        match expr.kind() {
            // A command's signature has its options after its name.
            ExpressionKind::Literal(_) => expr.literal().is_some_and(|text| {
                let (head, rest) = text.split_once(char::is_whitespace).unwrap_or((text, "{"));
                self.strings.contains(head) && rest.trim_start().starts_with('{')
            }),
            ExpressionKind::Name(_) | ExpressionKind::Member { .. } => {
                expr.name().is_some_and(|name| self.names.contains(name))
            }
            _ => false,
        }
    }

    /// Whether a definition is called as the key is: a job's class, or a function that is run by
    /// its name.
    fn name(&self, code: &ParsedFile, definition: &Definition) -> bool {
        let name = &code.facts[definition.name];
        match definition.kind {
            DefinitionKind::Class => self.names.contains(name),
            DefinitionKind::Constructor => false,
            kind => {
                kind.is_callable()
                    && !definition.is_declaration
                    && self.strings.contains(name)
                    && is_distinctive(name)
            }
        }
    }

    fn words(&self) -> Vec<&str> {
        self.strings
            .union(&self.names)
            .map(String::as_str)
            .collect()
    }
}

/// Whether many classes have a constant of this name, each for a key of its own.
fn is_generic(name: &str) -> bool {
    ["name", "type", "key", "id", "event", "topic", "queue"].contains(&name.to_lowercase().as_str())
}

impl Links<'_, '_> {
    /// The sites that send or handle a key, whatever carries it. There are none unless the words
    /// or the shape of at least one leave no doubt that it is an end of a link.
    pub(super) fn sharing(&self, key: &str) -> Rc<[Endpoint]> {
        self.resolver.do_not_keep();
        self.shared.get_or(key.to_owned(), || {
            let mut usages = self.usages_of(key);
            let is_clear = |side| usages.iter().any(|each| each.side == side && each.is_clear);
            let (has_sender, has_handler) = (is_clear(Side::Sends), is_clear(Side::Handles));
            usages.retain(|each| match each.side {
                _ if each.is_clear => true,
                Side::Sends => has_handler && (!has_sender || each.is_likely),
                _ => has_sender && (!has_handler || each.is_likely),
            });
            usages.sort_by_key(|each| (!each.is_clear, !each.is_likely));
            let mut endpoints: Vec<Endpoint> = Vec::new();
            for endpoint in usages
                .into_iter()
                .filter_map(|each| self.shared_endpoint(key, each))
            {
                let is_known = |other: &Endpoint| {
                    other.identity() == endpoint.identity() || other.shares_handler(&endpoint)
                };
                if !endpoints.iter().any(is_known) {
                    endpoints.push(endpoint);
                }
            }
            endpoints.into()
        })
    }

    fn shared_endpoint(&self, key: &str, usage: Usage) -> Option<Endpoint> {
        let channel = self.rules.channels.get(SHARED)?.clone();
        Some(Endpoint {
            key: key.to_owned(),
            handlers: usage.handlers,
            is_unclear: !usage.is_clear,
            ..Endpoint::inferred(usage.side, channel, usage.code, usage.line)
        })
    }

    pub(super) fn usages_of(&self, key: &str) -> Vec<Usage> {
        self.resolver.do_not_keep();
        if !is_key(key) {
            return Vec::new();
        }
        let mut spellings = Spellings::of(key);
        for code in self.files_holding(&spellings.words()) {
            spellings.add_constants(&code);
        }
        let mut usages = Vec::new();
        for code in self.files_holding(&spellings.words()) {
            let found = Body::whole(code.clone());
            let found = found.exprs().filter(|expr| spellings.are_in(expr));
            let keys = found.filter(|expr| !self.is_function(expr));
            usages.extend(keys.filter_map(|expr| self.usage(&expr)));
            let named = code
                .facts
                .each_definition()
                .filter(|(_, each)| spellings.name(&code, each));
            usages.extend(named.filter_map(|(id, _)| self.running_itself(&code.symbol(id))));
        }
        usages
    }

    /// A function's name is a key only as a string.
    fn is_function(&self, expr: &ExprRef) -> bool {
        let is_callable = |symbol: &Symbol| {
            matches!(
                symbol.definition().kind,
                DefinitionKind::Function | DefinitionKind::Method
            )
        };
        let is_called = || {
            expr.parent()
                .is_some_and(|call| call.is_call() && call.callee().id == expr.id)
        };
        expr.name()
            .is_some_and(|name| !name.starts_with(char::is_uppercase))
            && is_called()
            || expr.literal().is_none() && self.referents(expr).iter().any(is_callable)
    }

    /// The source files that hold any of some words. A word that too many hold is passed over.
    pub(super) fn files_holding(&self, words: &[&str]) -> Vec<ParsedFile> {
        let mut mentions = self.codebase.mentions(words);
        mentions
            .retain(|each| self.role(&each.path) == Role::Source && self.is_readable(&each.path));
        let of_rare_words = mentions
            .chunk_by(|a, b| a.word == b.word)
            .filter(|files| files.len() <= MAX_FILES);
        let paths = BTreeSet::from_iter(of_rare_words.flatten().map(|each| each.path.clone()));
        let mut files = self.load(&Vec::from_iter(paths));
        files.retain(|code| !code.is_generated());
        files
    }

    /// Searches for several keys at once, ahead of calls to [`sharing`](Self::sharing).
    pub(super) fn prefetch_keys<'k>(&self, keys: impl Iterator<Item = &'k str>) {
        let spellings = Vec::from_iter(keys.filter(|key| is_key(key)).map(Spellings::of));
        self.codebase
            .mentions(&Vec::from_iter(spellings.iter().flat_map(Spellings::words)));
    }

    /// The sends in a body that no rule knows. A call that does not say that it sends counts only
    /// in a client's script, and if `is_near` the start of a trace, since each key costs a search.
    pub(super) fn shared_sends(&self, body: &Body, is_near: bool) -> Vec<Endpoint> {
        let is_call = |expr: &ExprRef| matches!(expr.kind(), ExpressionKind::Call { .. });
        let calls = body.exprs().filter(is_call);
        let mut keys = BTreeSet::new();
        for call in calls {
            match Verb::of_call(&call) {
                Verb::Sends => keys.extend(self.keys_of(&call)),
                Verb::HandsOver | Verb::Unknown
                    if is_near && body.code.family() == Language::TypeScript =>
                {
                    let first = call.positional().next();
                    let key = first.as_ref().and_then(ExprRef::literal);
                    keys.extend(key.filter(|key| is_distinctive(key)).map(str::to_owned));
                }
                _ => {}
            }
        }
        self.prefetch_keys(keys.iter().map(String::as_str));
        let shared = keys.iter().flat_map(|key| self.sharing(key).to_vec());
        let within = shared.filter(|each| {
            each.side == Side::Sends && *each.path() == body.code.path && body.spans(each.line)
        });
        within
            .map(|send| Endpoint {
                needs_partner: true,
                ..send
            })
            .collect()
    }

    /// The registrations of a function that no rule knows. `mentions` are the places that name it.
    pub(super) fn shared_registrations(
        &self,
        function: &Symbol,
        mentions: &[ExprRef],
    ) -> Vec<Endpoint> {
        let (code, body) = (ParsedFile::of(function), Body::of(function));
        let handed_over = mentions
            .iter()
            .filter(|each| !each.is_call())
            .filter_map(ExprRef::parent);
        let annotations = function
            .definition()
            .annotations
            .iter()
            .map(|id| code.expr(*id));
        let mut keys = BTreeSet::from_iter(
            handed_over
                .chain(annotations)
                .flat_map(|each| self.keys_of(&each)),
        );
        keys.insert(function.name().to_owned());
        if self.is_handler(function) {
            let parameters = usage::parameter_types(function);
            keys.extend(
                parameters
                    .iter()
                    .filter_map(ExprRef::name)
                    .map(str::to_owned),
            );
            keys.extend(
                self.resolver
                    .owner(function)
                    .map(|class| class.name().to_owned()),
            );
        }
        self.prefetch_keys(keys.iter().map(String::as_str));
        let shared = keys.iter().flat_map(|key| self.sharing(key).to_vec());
        let runs_it = |each: &Endpoint| {
            each.handlers
                .iter()
                .any(|own| own.identity() == body.identity())
        };
        shared
            .filter(|each| runs_it(each) && self.has_partner(each))
            .collect()
    }

    /// Whether the project defines what an operand names or makes. A library's type is no message,
    /// and the name of two classes does not tell which is meant.
    fn is_own(&self, operand: &ExprRef) -> bool {
        let is_alone = |class: &Symbol| self.files_called(class.name()).len() <= 1;
        match self.classes(operand).as_slice() {
            [] => !self.referents(operand).is_empty(),
            classes => classes.iter().all(is_alone),
        }
    }

    /// What may be the key among the operands of a call or the entries of a table.
    fn keys_of(&self, expr: &ExprRef) -> Vec<String> {
        let root = std::iter::successors(expr.receiver(), ExprRef::receiver).last();
        let operands = expr.argument_values().chain(root).chain([expr.clone()]);
        let inner = operands.flat_map(|operand| match operand.kind() {
            ExpressionKind::Map(entries) => {
                let sides = entries.iter().flat_map(|(key, value)| [*key, *value]);
                sides.map(|id| operand.at(id)).collect()
            }
            ExpressionKind::Variable(_) | ExpressionKind::Name(_) => {
                [vec![operand.clone()], self.sources(&operand)].concat()
            }
            _ if operand.id == expr.id => Vec::new(),
            _ => vec![operand],
        });
        let key = |operand: ExprRef| {
            let name = operand.name().filter(|name| {
                name.starts_with(char::is_uppercase)
                    && (is_distinctive(name) || !name.contains(char::is_lowercase))
                    // In .NET one such type serves many events.
                    && !name.ends_with("EventArgs")
                    && self.is_own(&operand)
            });
            let text = operand.literal().filter(|text| is_distinctive(text));
            text.or(name).map(str::to_owned)
        };
        inner.filter_map(key).collect()
    }
}
