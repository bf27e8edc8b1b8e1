//! Which handlers a send reaches. A wrong link is worse than a missing one.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::{Language, Role, english, path, split_words};
use context_graph::internal::Ecosystem;

use super::Links;
use super::endpoint::{Endpoint, Link, Side};
use super::rules::{Keys, Reach, matches_glob};
use super::text::UNKNOWNS;
use super::url::NAMED;

/// The code that runs in one process: one language's files under one manifest or Dockerfile.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Program {
    pub folder: Arc<str>,
    family: Option<Language>,
}

/// The links of every request, by the label of the route that it reaches.
pub(super) type Requests = HashMap<String, Vec<Link>>;

impl Links<'_, '_> {
    pub(super) fn program(&self, file: &Arc<str>) -> Program {
        self.programs.get_or(file.clone(), || {
            let has_manifest = |folder: &&str| {
                let mut files = self.codebase.snapshot().files_in(folder).iter();
                files.any(|file| {
                    Ecosystem::of_manifest(&file.path).is_some()
                        || path::name(&file.path) == "Dockerfile"
                })
            };
            Program {
                folder: path::ancestors(file)
                    .find(has_manifest)
                    .unwrap_or_default()
                    .into(),
                family: Language::of(file).map(Language::family),
            }
        })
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
        // One handler may be registered twice, as by a list and by a convention.
        let mut seen = HashSet::new();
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
            let runs_the_same = |a: &Endpoint, b: &Endpoint| {
                a.handlers.iter().any(|own| {
                    b.handlers
                        .iter()
                        .any(|each| each.identity() == own.identity())
                })
            };
            other.identity() == receiver.identity()
                || other.label() == receiver.label() && runs_the_same(other, receiver)
        };
        let channel = &receiver.channel.name;
        let mut links = if receiver.channel.keys == Keys::Url {
            let requests = self.requests(channel, except);
            requests.get(&receiver.label()).cloned().unwrap_or_default()
        } else {
            let table = self.table(channel, Side::Sends, except);
            (table.candidates(receiver).into_iter())
                .filter(|sender| self.joins(sender, receiver).is_some())
                .flat_map(|sender| self.links_from(sender))
                .collect()
        };
        links.retain(|link| is_same(&link.receiver));
        links
    }

    /// A request reaches only the route that fits it best, so all are joined from their side, once.
    fn requests(&self, channel: &str, except: Option<Program>) -> Rc<Requests> {
        self.requests
            .get_or((channel.to_owned(), except.clone()), || {
                let table = self.table(channel, Side::Sends, except);
                let senders = table.endpoints.iter().take_while(|_| !self.should_stop());
                let mut requests = Requests::new();
                for link in senders.flat_map(|sender| self.links_from(sender)) {
                    requests
                        .entry(link.receiver.label())
                        .or_default()
                        .push(link);
                }
                Rc::new(requests)
            })
    }

    /// Whether anything is on the other side.
    pub fn has_partner(&self, endpoint: &Endpoint) -> bool {
        match endpoint.side {
            Side::Sends => !self.links_from(endpoint).is_empty(),
            Side::Handles => !self.links_to(endpoint).is_empty(),
            Side::Declares => true,
        }
    }

    fn joins(&self, sender: &Endpoint, receiver: &Endpoint) -> Option<Confidence> {
        let channel = &sender.channel;
        let of_keys = match channel.keys {
            _ if !receiver.is_known() || receiver.takes_any_key() => return None,
            Keys::Table => (table_name(&sender.key) == table_name(&receiver.key))
                .then_some(Confidence::Inferred)?,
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
        };
        let is_proven = channel.reach != Reach::SameProgram;
        (is_in_reach && !channel.common.matches(&sender.key)).then_some(if is_proven {
            of_keys
        } else {
            Confidence::Inferred
        })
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
                let fit = if is_named {
                    has_name(route, &sender.key).then_some(None)?
                } else {
                    Some(sender.url.fit(&route.url)?)
                };
                let program = self.program(route.path());
                let is_hosted = names_host(&program.folder, &sender.url.host);
                let is_near = program.folder == own.folder;
                // A server that calls a path like one of its own is calling another server.
                let is_loose = fit.is_some_and(|fit| !fit.is_whole);
                let is_itself = program == own
                    && !sender.code.is_test()
                    && own.family != Some(Language::TypeScript);
                let rank = (
                    is_hosted,
                    fit,
                    route.path() == sender.path() && sender.code.is_test(),
                    is_near && !is_itself,
                    !route.methods.is_empty(),
                );
                (!(is_loose && is_itself)).then_some((rank, route, is_loose))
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
            sender.code.is_test() && path::parent(sender.path()) == path::parent(receiver.path())
        }
        _ => !sender.code.is_test() || sender.path() == receiver.path(),
    };
    Role::of(receiver.path()) != Role::Test || is_near()
}

/// Whether a key such as `@shop:cart` names the route.
fn has_name(route: &Endpoint, key: &str) -> bool {
    key.strip_prefix(NAMED)
        .is_some_and(|name| route.name.as_deref() == Some(name))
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
