//! The handler of a URL that no known route takes, by the words that the URL shares with the code.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::facts::DefinitionKind;
use context_core::internal::{Language, Role, Symbol, english, path, split_words};

use super::Links;
use super::code::{Body, ExprRef, ParsedFile};
use super::endpoint::{Endpoint, Side};
use super::extract::HTTP_METHODS;
use super::rules::Channel;
use super::url::Url;

const MAX_GUESSES: usize = 3;
/// How many words from the end of a URL are searched for.
const SEARCHED_WORDS: usize = 2;
/// What the folder or the file of a handler is called, if its name is to count as a route.
const SERVING: [&str; 7] = [
    "controller",
    "handler",
    "view",
    "route",
    "endpoint",
    "resource",
    "action",
];

/// The files that serve requests, each after the resource that it is named for.
pub(super) type Controllers = Vec<(String, Arc<str>)>;

/// A request, with the words that set it apart from others.
struct Request<'r> {
    url: &'r Url,
    methods: &'r [String],
    channel: &'r Rc<Channel>,
    words: Vec<String>,
}

/// What `user-groups`, `UserGroup` and `user_group` share.
fn plain(text: &str) -> String {
    english::number_key(&split_words(text).collect::<String>())
}

impl Links<'_, '_> {
    /// The likeliest handlers of a request. `is_asked` says that someone wants to know, so that
    /// half of its words are enough. Otherwise the code must account for all but one in four.
    pub(super) fn guess_routes(
        &self,
        channel: &Rc<Channel>,
        methods: &[String],
        url: &Url,
        is_asked: bool,
    ) -> Vec<Endpoint> {
        let own_words = url
            .words()
            .filter(|word| !channel.common.matches_lower(word));
        let request = Request {
            url,
            methods,
            channel,
            words: own_words.map(str::to_owned).collect(),
        };
        let known = self.table(&channel.name, Side::Handles, None);
        let similar = known
            .endpoints
            .iter()
            .filter(|route| !route.url.takes_rest() && !route.is_test_double());
        let mut guesses = Vec::from_iter(
            similar
                .filter(|route| !url.shared_end(&route.url).is_empty())
                .cloned(),
        );
        let unknown = [
            self.in_strings(&request),
            self.by_operation(&request),
            self.by_names(&request),
        ]
        .concat();
        guesses.extend(unknown.into_iter().filter(|guess| {
            !known.endpoints.iter().any(|route| {
                route.path() == guess.path() && route.line == guess.line
                    || route.shares_handler(guess) && !route.url.takes_rest()
            })
        }));
        guesses.retain(|guess| guess.shares_method(methods));
        let count = request.words.len() as isize;
        let least = if is_asked {
            (count + 1) / 2
        } else {
            count - count / 4
        };
        let scores = Vec::from_iter(guesses.iter().map(|guess| score(&request, guess)));
        let best = scores
            .iter()
            .copied()
            .max()
            .filter(|(words, _)| *words >= least.max(1));
        let mut found: Vec<Endpoint> = Vec::new();
        for (guess, _) in guesses
            .into_iter()
            .zip(scores)
            .filter(|(_, own)| Some(*own) == best)
        {
            if !found.iter().any(|other| other.is_same_site(&guess)) {
                found.push(Endpoint {
                    confidence: Confidence::Inferred,
                    ..guess
                });
            }
        }
        if found.len() > MAX_GUESSES {
            Vec::new()
        } else {
            found
        }
    }

    /// Strings that end as the URL does, and that stand as a route's would.
    fn in_strings(&self, request: &Request<'_>) -> Vec<Endpoint> {
        let words = Vec::from_iter(
            request
                .words
                .iter()
                .rev()
                .take(SEARCHED_WORDS)
                .map(String::as_str),
        );
        let files = self.files_holding(&words).into_iter().map(Body::whole);
        let routes = self.table(&request.channel.name, Side::Handles, None);
        let segments = request.url.segments();
        let guess = |string: ExprRef| {
            let text = string.literal()?;
            let lower = text.to_lowercase();
            segments.iter().find(|segment| lower.contains(*segment))?;
            let (method, path) = text.split_once(' ').unwrap_or(("", text));
            let url = Url::of_route(path);
            let is_fitting = !request.url.shared_end(&url).is_empty()
                && (method.is_empty() || HTTP_METHODS.contains(&method));
            let usage = is_fitting.then(|| self.usage(&string))??;
            // A mere comparison is a route only in code that serves requests.
            // A page has folders of views and resources too, so there a word alone is not enough.
            let is_in_page = usage.code.family() == Language::TypeScript
                && !path.contains('/')
                && !routes.has_file(&usage.code.path);
            let is_route = (usage.is_clear || is_serving(&usage.code.path)) && !is_in_page
                || usage.is_likely && path.contains('/');
            let around = string.parent().filter(ExprRef::is_call);
            let stated = around.iter().flat_map(|call| {
                let operands = call
                    .argument_values()
                    .filter_map(|each| Some(each.literal().or(each.name())?.to_owned()));
                operands
                    .filter(|each| each.len() <= "MethodOptions".len())
                    .chain(call.name().map(str::to_owned))
            });
            let methods = methods_in(stated.chain([method.to_owned()]));
            (usage.side == Side::Handles && is_route).then(|| Endpoint {
                url,
                methods,
                handlers: usage.handlers,
                ..Endpoint::inferred(
                    Side::Handles,
                    request.channel.clone(),
                    usage.code,
                    usage.line,
                )
            })
        };
        files
            .flat_map(|body| Vec::from_iter(body.literals()))
            .filter_map(guess)
            .collect()
    }

    /// The functions that are named after the operation which an API's description has at the URL.
    fn by_operation(&self, request: &Request<'_>) -> Vec<Endpoint> {
        let mut guesses = Vec::new();
        for operation in self.operations_at(request.methods, request.url) {
            let names = Vec::from_iter(operation.spellings.iter().map(String::as_str));
            for code in self
                .files_holding(&names)
                .iter()
                .filter(|code| is_serving(&code.path))
            {
                let named = functions(code)
                    .into_iter()
                    .filter(|each| names.contains(&each.name()));
                guesses.extend(named.map(|function| Endpoint {
                    url: Url::of_route(&operation.key),
                    methods: operation.methods.clone(),
                    ..handled_by(request, &function)
                }));
            }
        }
        guesses
    }

    /// In a controller that is named after one word of the URL, the method that is named after a
    /// later one or, if there is none, after the request's method.
    fn by_names(&self, request: &Request<'_>) -> Vec<Endpoint> {
        let words = Vec::from_iter(request.words.iter().map(|word| plain(word)));
        let Some(last) = request.words.last() else {
            return Vec::new();
        };
        let controllers = self
            .controllers
            .get_or_init(|| self.find_controllers())
            .iter();
        let named = controllers.filter(|(resource, _)| words.contains(resource));
        let mut guesses = Vec::new();
        for code in self.load(&Vec::from_iter(named.map(|(_, file)| file.clone()))) {
            let is_the_resource = plain(last) == resource_of(&code.path);
            for function in functions(&code) {
                let annotations = function
                    .definition()
                    .annotations
                    .iter()
                    .map(|id| code.expr(*id));
                let mut methods =
                    methods_in(annotations.filter_map(|each| each.name().map(str::to_owned)));
                let name = function
                    .name()
                    .trim_end_matches("Action")
                    .trim_end_matches("Async");
                let verb = self.term(name);
                if is_the_resource && methods.is_empty() && HTTP_METHODS.contains(&verb.as_str()) {
                    methods = vec![verb];
                }
                let is_named = if is_the_resource {
                    !methods.is_empty()
                } else {
                    plain(name) == plain(last)
                };
                if is_named {
                    guesses.push(Endpoint {
                        url: request.url.end_from(last),
                        methods,
                        ..handled_by(request, &function)
                    });
                }
            }
        }
        guesses
    }

    fn find_controllers(&self) -> Controllers {
        let files = self.codebase.snapshot().files().filter(|file| {
            Language::of(&file.path).is_some()
                && is_serving(&file.path)
                && Role::of(&file.path) == Role::Source
        });
        files
            .map(|file| (resource_of(&file.path), file.path.clone()))
            .collect()
    }
}

fn is_serving(file: &str) -> bool {
    let lower = file.to_lowercase();
    SERVING.iter().any(|word| lower.contains(word))
}

/// `user` for `UsersController.cs` and `user_views.py`.
fn resource_of(file: &str) -> String {
    let is_kind = |word: &&str| SERVING.contains(&word.to_lowercase().trim_end_matches('s'));
    let words = split_words(path::stem(file)).filter(|word| !is_kind(word));
    plain(&words.collect::<String>())
}

fn functions(code: &ParsedFile) -> Vec<Symbol> {
    let own = code.facts.each_definition().filter(|(_, each)| {
        matches!(each.kind, DefinitionKind::Function | DefinitionKind::Method)
            && !each.is_declaration
    });
    own.map(|(id, _)| code.symbol(id)).collect()
}

fn handled_by(request: &Request<'_>, function: &Symbol) -> Endpoint {
    let (code, line) = (
        ParsedFile::of(function),
        function.definition().position.line,
    );
    Endpoint {
        handlers: vec![Body::of(function)],
        ..Endpoint::inferred(Side::Handles, request.channel.clone(), code, line)
    }
}

/// The HTTP methods among the words of some names.
fn methods_in(names: impl Iterator<Item = String>) -> Vec<String> {
    let names = Vec::from_iter(names);
    let words = names
        .iter()
        .flat_map(|name| split_words(name))
        .map(str::to_uppercase);
    Vec::from_iter(BTreeSet::from_iter(
        words.filter(|word| HTTP_METHODS.contains(&word.as_str())),
    ))
}

/// How many of the request's words a guess accounts for, less the words of its own that the
/// request lacks, and then how many of them its route spells out.
fn score(request: &Request<'_>, guess: &Endpoint) -> (isize, usize) {
    let own = BTreeSet::from_iter(
        guess
            .url
            .words()
            .filter(|word| !request.channel.common.matches_lower(word))
            .map(plain),
    );
    let asked = BTreeSet::from_iter(request.words.iter().map(|word| plain(word)));
    let files = guess
        .handlers
        .iter()
        .map(|each| &each.code.path)
        .chain([guess.path()]);
    let around = BTreeSet::from_iter(files.flat_map(|file| {
        let parts = file.split('/').chain(split_words(file)).map(plain);
        parts.chain([resource_of(file)])
    }));
    let found = asked
        .iter()
        .filter(|word| own.contains(*word) || around.contains(*word));
    let surplus = own.difference(&asked).count();
    (
        found.count() as isize - surplus as isize,
        own.intersection(&asked).count(),
    )
}
