//! Which handlers a send reaches. A wrong link is worse than a missing one.

use std::rc::Rc;
use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::{Language, english, path, split_words};
use context_graph::internal::Ecosystem;
use foldhash::HashSet;

use super::Links;
use super::endpoint::{Endpoint, Link, Side};
use super::rules::{Keys, Reach, matches_glob};
use super::text::UNKNOWNS;
use super::url::{HELPER, NAMED, helper_words};

/// A path of this many words does not end as a route does by chance.
const TELLING_WORDS: usize = 3;

/// The code that runs in one process: one language's files under one manifest or Dockerfile.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Program {
    pub folder: Arc<str>,
    family: Option<Language>,
}

impl Links<'_, '_> {
    pub(super) fn program(&self, file: &Arc<str>) -> Program {
        let folder = self.programs.get_or_by_text(path::parent(file), || {
            let has_manifest = |folder: &&str| {
                let mut files = self.codebase.snapshot().files_in(folder).iter();
                files.any(|file| {
                    Ecosystem::of_manifest(&file.path).is_some()
                        || path::name(&file.path) == "Dockerfile"
                })
            };
            Arc::from(path::ancestors(file).find(has_manifest).unwrap_or_default())
        });
        Program {
            folder,
            family: Language::of(file).map(Language::family),
        }
    }

    /// The endpoints that a send reaches.
    pub fn links_from(&self, sender: &Endpoint) -> Vec<Link> {
        let link = |(receiver, confidence): (&Endpoint, Confidence)| Link {
            sender: sender.clone(),
            receiver: receiver.clone(),
            confidence: confidence.min(sender.confidence).min(receiver.confidence),
        };
        if sender.is_direct() {
            return vec![link((sender, Confidence::Resolved))];
        }
        if !sender.is_known() || sender.side != Side::Sends {
            return Vec::new();
        }
        let except =
            (sender.channel.reach == Reach::OtherPrograms).then(|| self.program(sender.path()));
        let table = self.table(&sender.channel.name, Side::Handles, except);
        let possible = (table.candidates(sender).into_iter())
            .filter(|each| each.shares_method(&sender.methods));
        let mut found = match sender.channel.keys {
            Keys::Url => self.best_routes(sender, possible),
            _ => possible
                .filter_map(|each| Some((each, self.joins(sender, each)?)))
                .collect(),
        };
        found.retain(|(receiver, _)| is_in_play(sender, receiver));
        // A route that takes any path may choose its handler by the rest of it.
        let is_vague = |(receiver, _): &(&Endpoint, _)| {
            receiver.url.takes_rest() && !receiver.is_test_double()
        };
        let others = found
            .iter()
            .all(is_vague)
            .then(|| self.receivers_without_rule(sender));
        let others = others.unwrap_or_default();
        if !others.is_empty() {
            found = others
                .iter()
                .map(|each| (each, Confidence::Inferred))
                .collect();
        }
        found.retain(|(receiver, _)| !receiver.is_test_double());
        // One handler may be registered twice, as by a list and by a convention.
        let mut seen = HashSet::default();
        found.sort_by_key(|(receiver, _)| std::cmp::Reverse(receiver.confidence));
        found.retain(|(receiver, _)| {
            receiver
                .handlers
                .iter()
                .fold(receiver.handlers.is_empty(), |is_new, each| {
                    seen.insert(each.identity()) || is_new
                })
        });
        found.into_iter().map(link).collect()
    }

    /// What tests register for the key of a send that reaches nothing else.
    pub fn listening_tests(&self, sender: &Endpoint) -> Vec<Endpoint> {
        let is_keyed = sender.side == Side::Sends && sender.channel.keys == Keys::Text;
        if !is_keyed || self.has_partner(sender) {
            return Vec::new();
        }
        let table = self.table(&sender.channel.name, Side::Handles, None);
        let listeners = table.candidates(sender).into_iter();
        let of_tests = listeners.filter(|each| each.is_test_double() && each.key == sender.key);
        of_tests.cloned().collect()
    }

    /// The sends that reach an endpoint.
    pub fn links_to(&self, receiver: &Endpoint) -> Vec<Link> {
        if receiver.side == Side::Sends {
            return if receiver.is_direct() {
                self.links_from(receiver)
            } else {
                Vec::new()
            };
        }
        let except =
            (receiver.channel.reach == Reach::OtherPrograms).then(|| self.program(receiver.path()));
        let is_same = |other: &Endpoint| {
            other.identity() == receiver.identity()
                || other.label() == receiver.label() && other.shares_handler(receiver)
        };
        let channel = &receiver.channel.name;
        let mut links = if receiver.channel.keys == Keys::Url {
            self.requests_near(receiver, except)
        } else {
            let table = self.table(channel, Side::Sends, except);
            (table.candidates(receiver).into_iter())
                .filter(|sender| self.joins(sender, receiver).is_some())
                .flat_map(|sender| self.links_from(sender))
                .collect()
        };
        links.retain(|link| is_same(&link.receiver));
        let others = self.links_without_rule(receiver, &links).into_iter();
        links.extend(others.filter(|link| is_same(&link.receiver)));
        links
    }

    /// The links of each request that resembles a route. A request reaches only the route that
    /// fits it best, so they are joined from their side.
    fn requests_near(&self, route: &Endpoint, except: Option<Program>) -> Vec<Link> {
        let table = self.table(&route.channel.name, Side::Sends, except);
        let resembles = |sender: &Endpoint| match sender.key.starts_with(NAMED) {
            true => naming(route, &sender.key).is_some(),
            false => {
                sender.url.fit(&route.url).is_some()
                    || !sender.url.shared_end(&route.url).is_empty()
            }
        };
        let mut links = Vec::new();
        for (index, sender) in table.endpoints.iter().enumerate() {
            if sender.shares_method(&route.methods) && resembles(sender) && !self.should_stop() {
                let own = self.requests.get_or((Rc::as_ptr(&table), index), || {
                    self.links_from(sender).into()
                });
                links.extend(own.iter().cloned());
            }
        }
        links
    }

    /// Whether anything is on the other side.
    pub fn has_partner(&self, endpoint: &Endpoint) -> bool {
        match endpoint.side {
            Side::Sends | Side::Handles if self.has_plain_partner(endpoint) => true,
            Side::Sends => !self.links_from(endpoint).is_empty(),
            Side::Handles => !endpoint.has_senders() || !self.links_to(endpoint).is_empty(),
            Side::Declares => true,
        }
    }

    /// Whether a rule has found an endpoint with the same key. It stops at the first, since a
    /// table of a database may have hundreds on each side.
    fn has_plain_partner(&self, endpoint: &Endpoint) -> bool {
        let channel = &endpoint.channel;
        if channel.keys == Keys::Url || !endpoint.has_senders() || endpoint.is_direct() {
            return false;
        }
        let is_linked = |sender: &Endpoint, receiver: &Endpoint| {
            sender.is_known()
                && !sender.is_direct()
                && !receiver.is_test_double()
                && receiver.shares_method(&sender.methods)
                && self.joins(sender, receiver).is_some()
        };
        let except = (channel.reach == Reach::OtherPrograms).then(|| self.program(endpoint.path()));
        let any = |side, is_partner: &dyn Fn(&Endpoint) -> bool| {
            let table = self.table(&channel.name, side, except);
            table.candidates(endpoint).into_iter().any(is_partner)
        };
        match endpoint.side {
            Side::Sends => {
                endpoint.is_known() && any(Side::Handles, &|other| is_linked(endpoint, other))
            }
            _ => any(Side::Sends, &|other| is_linked(other, endpoint)),
        }
    }

    fn joins(&self, sender: &Endpoint, receiver: &Endpoint) -> Option<Confidence> {
        let channel = &sender.channel;
        let of_keys = match channel.keys {
            _ if !receiver.is_known() || receiver.takes_any_key() => return None,
            // The index has compared the names.
            Keys::Table => Confidence::Inferred,
            Keys::Path => ends_in_path(&sender.key, &receiver.key).then_some(
                if sender.key == receiver.key {
                    Confidence::Resolved
                } else {
                    Confidence::Inferred
                },
            )?,
            _ if sender.key == receiver.key && !sender.key.contains(UNKNOWNS) => {
                Confidence::Resolved
            }
            _ => matches_topic(&receiver.key, &sender.key).then_some(Confidence::Inferred)?,
        };
        if let (Some(own), Some(other)) = (&sender.bus, &receiver.bus) {
            return (own == other).then_some(of_keys);
        }
        let is_same_program = self.program(sender.path()) == self.program(receiver.path());
        let is_in_reach = match channel.reach {
            Reach::Repository => true,
            Reach::SameProgram => is_same_program,
            Reach::OtherPrograms => !is_same_program,
            Reach::Outside => false,
        };
        let is_proven = channel.reach != Reach::SameProgram;
        (is_in_reach && !channel.common.matches(&sender.key)).then_some(if is_proven {
            of_keys
        } else {
            Confidence::Inferred
        })
    }

    /// Whether a request that only resembles a route is for another server, as it is if a server
    /// sends it to a path like one of its own.
    fn calls_another_server(&self, sender: &Endpoint, route: &Endpoint) -> bool {
        let own = self.program(sender.path());
        own == self.program(route.path())
            && !sender.is_in_test
            && own.family != Some(Language::TypeScript)
    }

    /// The routes that fit a request best. Among equals, those of the service that its host names
    /// win, and then those of its own program.
    pub(super) fn best_routes<'e>(
        &self,
        sender: &Endpoint,
        routes: impl Iterator<Item = &'e Endpoint>,
    ) -> Vec<(&'e Endpoint, Confidence)> {
        if sender.url.is_external() {
            return Vec::new();
        }
        let own = self.program(sender.path());
        let is_named = sender.key.starts_with(NAMED);
        let ranked = routes
            .filter(|route| is_in_play(sender, route))
            .filter_map(|route| {
                let (naming, fit) = if is_named {
                    (naming(route, &sender.key)?, None)
                } else {
                    (0, Some(sender.url.fit(&route.url)?))
                };
                let program = self.program(route.path());
                let is_hosted = names_host(&program.folder, &sender.url.host);
                let is_near = program.folder == own.folder;
                let is_loose = fit.is_some_and(|fit| !fit.is_whole);
                let is_itself = self.calls_another_server(sender, route);
                // A mere link is followed with GET.
                let is_linked = sender.is_passive && route.shares_method(&["GET".to_owned()]);
                let rank = (
                    is_hosted,
                    naming,
                    fit,
                    is_linked,
                    route.path() == sender.path() && sender.is_in_test,
                    is_near && !is_itself,
                    !route.methods.is_empty(),
                );
                // A string of unknown use is a request only if enough of its path or its method says so.
                let is_vague = sender.is_written
                    && sender.is_passive
                    && sender.url.words().count() < TELLING_WORDS;
                // Any path fits a parameter at the end, so that shows nothing either.
                let is_chance = sender.is_written
                    && route.url.ends_in_parameter()
                    && !sender.url.ends_in_parameter();
                let is_doubtful = is_loose && (is_itself || is_vague || is_chance);
                (!is_doubtful).then_some((rank, route, is_loose))
            });
        let ranked: Vec<_> = ranked.collect();
        let best = ranked.iter().map(|(rank, ..)| *rank).max();
        let fitting: Vec<_> = ranked
            .into_iter()
            .filter(|(rank, ..)| Some(*rank) == best)
            .collect();
        let programs: HashSet<_> = fitting
            .iter()
            .map(|(_, route, _)| self.program(route.path()))
            .collect();
        let confidence = |is_loose| {
            if is_loose || programs.len() > 1 {
                Confidence::Inferred
            } else {
                Confidence::Resolved
            }
        };
        fitting
            .iter()
            .map(|(_, route, is_loose)| (*route, confidence(*is_loose)))
            .collect()
    }
}

/// A handler in a test takes only what is sent from a source file or from near that test.
fn is_in_play(sender: &Endpoint, receiver: &Endpoint) -> bool {
    let is_near = || match receiver.channel.keys {
        Keys::Url => {
            let mut handlers = receiver.handlers.iter();
            sender.is_in_test
                && path::parent(sender.path()) == path::parent(receiver.path())
                && handlers.all(|each| each.code.path == *receiver.path())
        }
        _ => !sender.is_in_test || sender.path() == receiver.path(),
    };
    !receiver.is_in_test || is_near()
}

/// How well a key such as `@shop:cart` names a route, if it does. Greater is better.
fn naming(route: &Endpoint, key: &str) -> Option<usize> {
    let name = key.strip_prefix(NAMED)?;
    let own = route.name.as_deref().unwrap_or_default();
    if let Some(helper) = name.strip_prefix(HELPER) {
        // Of `/photos` and `/photos/:id`, `photos_path` builds the first and `photo_path` the second.
        let is_collection = route
            .url
            .words()
            .next_back()
            .is_some_and(|last| helper.ends_with(last));
        let is_fitting = || helper_words(helper) == route.url.helper_words();
        let by_words =
            || is_fitting().then_some(usize::from(is_collection != route.url.ends_in_parameter()));
        return (own == helper).then_some(2).or_else(by_words);
    }
    if own == name {
        return Some(usize::MAX);
    }
    // A namespace or a blueprint that the route does not state is likely to be in its file's path.
    let namespaces = name
        .strip_suffix(own)
        .filter(|rest| !own.is_empty() && rest.ends_with([':', '.']))?;
    Some(
        split_words(namespaces)
            .filter(|word| route.path().contains(word))
            .count(),
    )
}

/// Whether the last names of a dotted path are those of another.
pub(super) fn ends_in_path(path: &str, end: &str) -> bool {
    path.strip_suffix(end)
        .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

fn names_host(folder: &str, host: &str) -> bool {
    let name = path::name(folder).to_lowercase();
    let mut words = split_words(host).peekable();
    words.peek().is_some() && words.all(|word| name.contains(&word.to_lowercase()))
}

/// What `OrderItem`, `order_items` and `shop.order_item` share.
pub(super) fn table_name(key: &str) -> String {
    let name = key.rsplit('.').next().unwrap_or_default();
    english::number_key(&name.replace('_', ""))
}

/// Whether a subscription with wildcards or unknowns, such as `order.*`, takes a key.
fn matches_topic(subscription: &str, key: &str) -> bool {
    let pattern = subscription.replace(UNKNOWNS, "*").replace(['#', '>'], "*");
    pattern.contains('*') && matches_glob(&pattern, key)
}
