//! Finds the endpoints that someone means: by URL, by key, or by the words for an action.

use context_core::internal::english;
use context_core::internal::{Role, split_words};
use foldhash::{HashMap, HashSet};

use super::Links;
use super::endpoint::{Endpoint, Side};
use super::join::{ends_in_path, table_name};
use super::operations::GRAPHQL;
use super::rules::{Channel, Keys, Reach};
use super::shared::SHARED;
use super::url::Url;

/// How close to the best an endpoint's words must come to be meant too.
const NEAR_BEST: f32 = 0.93;
const MAX_DESCRIBED: usize = 3;
/// What a word counts for in a handler's body, beside one in its key or name.
const IN_BODY: f32 = 0.45;

impl Links<'_, '_> {
    /// The channels that some of the words name, such as `kafka` or `signal`.
    pub fn channels_named(&self, words: &[&str]) -> Vec<String> {
        let is_named = |channel: &Channel| {
            // `task*` stands for `tasks`, and not for a name from the code such as `TaskComment`.
            let is_word = |word: &str| {
                let last = split_words(word).last().unwrap_or_default();
                channel.words.matches_lower(word)
                    && (!is_compound(word) || channel.words.matches_lower(last))
            };
            words.iter().any(|word| is_word(word))
        };
        let named = self
            .rules
            .channels
            .values()
            .filter(|channel| is_named(channel));
        named.map(|channel| channel.name.clone()).collect()
    }

    /// The routes that take a request, or the likeliest handlers, or else the sends of such a request.
    pub fn at_url(&self, method: Option<&str>, path: &str) -> Vec<Endpoint> {
        let methods = Vec::from_iter(method.map(str::to_uppercase));
        let url = Url::of_request(path);
        let best = |side: Side| {
            let mut all = self.sides_of(&|channel| channel.keys == Keys::Url, &[side]);
            all.retain(|each| each.shares_method(&methods));
            let rank = |each: &Endpoint| {
                Some((
                    !each.is_in_test,
                    url.fit(&each.url)?,
                    !each.methods.is_empty(),
                ))
            };
            let best = all.iter().filter_map(rank).max();
            all.retain(|each| best.is_some() && rank(each) == best);
            all
        };
        let routes = best(Side::Handles);
        if routes.iter().any(|route| !route.url.takes_rest()) {
            return routes;
        }
        let http = self.rules.channels.get("http");
        let guesses = http.map_or_else(Vec::new, |http| {
            self.guess_routes(http, &methods, &url, true)
        });
        // The path may be as a client writes it, before a gateway changes it.
        match (guesses.is_empty(), routes.is_empty()) {
            (false, _) => guesses,
            (true, false) => routes,
            (true, true) => Some(best(Side::Sends))
                .filter(|sends| !sends.is_empty())
                .unwrap_or_else(|| self.written_like(&methods, &url)),
        }
    }

    /// The endpoints whose key, or whose constant or route name, is the name. Unless `exactly`,
    /// case and punctuation do not count. `words` are the rest of the question.
    pub fn with_name(&self, name: &str, exactly: bool, words: &[&str]) -> Vec<Endpoint> {
        let plain = |text: &str| {
            if exactly {
                text.to_owned()
            } else {
                split_words(text).collect::<String>().to_lowercase()
            }
        };
        let wanted = plain(name);
        let favoured = self.channels_named(words);
        let is_meant = |each: &Endpoint| {
            let last = each
                .key
                .rsplit('.')
                .next()
                .filter(|_| each.channel.keys == Keys::Procedure);
            match each.channel.keys {
                Keys::Table => table_name(&each.key) == table_name(name),
                Keys::Path => ends_in_path(name, &each.key) || ends_in_path(&each.key, name),
                _ => [Some(&*each.key), each.name.as_deref(), last]
                    .into_iter()
                    .flatten()
                    .any(|own| plain(own) == wanted),
            }
        };
        let is_searched = |channel: &Channel| match channel.keys {
            Keys::Url => false,
            Keys::Table => favoured.contains(&channel.name),
            _ => true,
        };
        let mut found = self.sides_of(&is_searched, &[Side::Declares, Side::Handles, Side::Sends]);
        let keys: HashSet<_> = found
            .iter()
            .filter(|each| is_meant(each))
            .map(|each| each.key.clone())
            .collect();
        let general: Vec<_> = found
            .iter()
            .filter(|each| each.takes_any_key())
            .cloned()
            .collect();
        found.retain(|each| keys.contains(&each.key));
        if found.iter().all(Endpoint::is_direct) {
            narrow(&mut found, |each| self.runs_a_class_in(each, words));
        }
        let is_on_channel = |one: &Endpoint| {
            found
                .iter()
                .any(|each| each.channel.name == one.channel.name)
        };
        let general: Vec<_> = general.into_iter().filter(is_on_channel).collect();
        found.extend(general);
        narrow(&mut found, |each| favoured.contains(&each.channel.name));
        found.retain(|each| {
            !each.needs_partner || favoured.contains(&each.channel.name) || self.has_partner(each)
        });
        narrow(&mut found, |each| {
            each.channel.keys != Keys::Procedure
                || words.iter().any(|word| each.key.starts_with(word))
        });
        found.retain(|each| {
            let methods = methods_named(&each.channel, words);
            // A model's name alone says nothing of its life cycle.
            let is_about_it = each.channel.verbs.is_empty()
                || !methods.is_empty()
                || words.len() < 2
                || favoured.contains(&each.channel.name);
            is_about_it && each.shares_method(&methods)
        });
        self.with_partners(found)
    }

    /// Adds the other sites that share a name with some endpoints.
    pub fn with_shared(&self, name: &str, mut endpoints: Vec<Endpoint>) -> Vec<Endpoint> {
        // A proven bus, a life cycle or a schema has told the namesakes apart already.
        let is_settled = |each: &Endpoint| {
            each.is_direct()
                || each.channel.keys != Keys::Text
                || !each.channel.verbs.is_empty()
                || each.channel.name == GRAPHQL
        };
        if endpoints.iter().any(is_settled) {
            return endpoints;
        }
        let is_proven = |side| {
            endpoints
                .iter()
                .any(|each| each.side == side && each.bus.is_some() && !each.is_in_test)
        };
        let mut shared = self.sharing(name).to_vec();
        shared.retain(|each| {
            !is_proven(each.side)
                && !endpoints.iter().any(|own| {
                    own.is_same_site(each) || own.path() == each.path() && own.line == each.line
                })
        });
        endpoints.extend(shared);
        // A guessed send with nothing on the other side is only a use of the name.
        if endpoints
            .iter()
            .all(|each| each.channel.name == SHARED && each.side == Side::Sends)
        {
            endpoints.clear();
        }
        endpoints
    }

    /// The schedules of the repository.
    pub fn schedules(&self) -> Vec<Endpoint> {
        self.sides_of(&|channel| channel.reach == Reach::Outside, &[Side::Handles])
    }

    /// The sends of the operation that a generated client has under a name, and their handlers.
    pub fn with_operation(&self, name: &str) -> Vec<Endpoint> {
        let mut endpoints = self.sends_named(name);
        let receivers = endpoints
            .iter()
            .flat_map(|send| self.links_from(send))
            .map(|link| link.receiver);
        let mut receivers = Vec::from_iter(receivers);
        receivers.sort_by_key(Endpoint::identity);
        receivers.dedup_by_key(|each| each.identity());
        endpoints.extend(receivers);
        endpoints
    }

    /// Whether a word is the whole name of the handler's class, with no namespace left out.
    fn runs_a_class_in(&self, endpoint: &Endpoint, words: &[&str]) -> bool {
        self.handlers_of(endpoint).iter().any(|handler| {
            let path = handler.facts.name_path(handler.id);
            let class = path[..path.len() - 1].join("::");
            words.iter().any(|word| word.replace('.', "::") == class)
        })
    }

    /// The routes that have a name, as `route("a.b")` or `reverse("a")` would use it.
    pub fn with_route_name(&self, name: &str) -> Vec<Endpoint> {
        let mut routes = self.sides_of(&|channel| channel.keys == Keys::Url, &[Side::Handles]);
        routes.retain(|each| each.name.as_deref() == Some(name));
        routes
    }

    /// Adds the handlers that the sends reach under another key, as by a wildcard.
    fn with_partners(&self, mut endpoints: Vec<Endpoint>) -> Vec<Endpoint> {
        let links = endpoints
            .iter()
            .filter(|each| !each.is_direct())
            .flat_map(|each| self.links_from(each));
        let mut seen: HashSet<_> = endpoints.iter().map(Endpoint::identity).collect();
        let others = links
            .map(|link| link.receiver)
            .filter(|each| each.key.contains('*') && seen.insert(each.identity()));
        let others: Vec<_> = others.collect();
        endpoints.extend(others);
        endpoints
    }

    /// The endpoints that best fit the words for an action, such as `user changes email`. Each
    /// list is of one key.
    pub fn described_by(&self, words: &[&str], context: &[&str]) -> Vec<Vec<Endpoint>> {
        let favoured = self.channels_named(context);
        let mut all = self.sides_of(&|channel| channel.keys != Keys::Table, &[Side::Handles]);
        let has_direct = |channel: &Channel| channel.keys == Keys::Text;
        all.extend(
            self.sides_of(&has_direct, &[Side::Sends])
                .into_iter()
                .filter(Endpoint::is_direct),
        );
        all.retain(|each| Role::of(each.path()) != Role::Test);
        let terms: Vec<_> = all.iter().map(|each| self.terms_of(each)).collect();
        let mut asked: Vec<_> = words
            .iter()
            .flat_map(|word| split_words(word))
            .map(|word| self.term(word))
            .collect();
        asked.sort();
        asked.dedup();
        let rarity = |word: &String| {
            let count = terms
                .iter()
                .filter(|each| each.get(word) == Some(&1.0))
                .count();
            1.0 + (all.len() as f32 / (1 + count) as f32).ln().max(0.0) / 2.0
        };
        let rarities: Vec<_> = asked.iter().map(rarity).collect();
        let score = |(endpoint, own): (&Endpoint, &HashMap<String, f32>)| {
            let weights: Vec<_> = asked
                .iter()
                .map(|word| own.get(word).copied().unwrap_or(0.0))
                .collect();
            let named = weights.iter().filter(|weight| **weight == 1.0).count();
            let is_covered = named > 0
                && weights.iter().sum::<f32>()
                    >= (asked.len() as f32 / 2.0)
                        .clamp(1.4, 2.0)
                        .min(asked.len() as f32);
            let extra = own.values().filter(|weight| **weight == 1.0).count() - named;
            let sum: f32 = weights
                .iter()
                .zip(&rarities)
                .map(|(weight, rarity)| weight * rarity)
                .sum();
            let bonus = if favoured.contains(&endpoint.channel.name) {
                1.3
            } else {
                1.0
            };
            if is_covered {
                sum * bonus / (1.0 + 0.06 * extra as f32)
            } else {
                0.0
            }
        };
        let mut scored: Vec<_> = all
            .iter()
            .zip(&terms)
            .map(|pair| (score(pair), pair.0))
            .collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let least = scored.first().map_or(0.0, |(best, _)| best * NEAR_BEST);
        let mut labels = HashSet::default();
        let best = scored
            .iter()
            .filter(|(score, each)| *score > 0.0 && *score >= least && labels.insert(each.label()));
        let same_key = |one: &Endpoint| {
            all.iter()
                .filter(|each| each.label() == one.label())
                .cloned()
                .collect()
        };
        best.take(MAX_DESCRIBED)
            .map(|(_, one)| same_key(one))
            .collect()
    }

    /// The words of an endpoint's key, methods and handlers, each with what it counts for.
    fn terms_of(&self, endpoint: &Endpoint) -> HashMap<String, f32> {
        let mut terms = HashMap::default();
        let mut add = |text: &str, weight: f32| {
            for word in
                split_words(text).filter(|word| !endpoint.channel.common.matches_lower(word))
            {
                terms.insert(self.term(word), weight);
            }
        };
        for expr in endpoint.handlers.iter().flat_map(|body| body.exprs()) {
            add(expr.name().or(expr.literal()).unwrap_or_default(), IN_BODY);
        }
        add(&endpoint.label(), 1.0);
        for handler in self.handlers_of(endpoint) {
            add(&handler.qualified_name(), 1.0);
        }
        terms
    }

    /// A word's stem, or the method that it is a verb for, so that `edits` finds `PUT` and `update`.
    pub(super) fn term(&self, word: &str) -> String {
        self.terms.get_or(word.to_owned(), || self.find_term(word))
    }

    fn find_term(&self, word: &str) -> String {
        let own = stem(word);
        let channels = self
            .rules
            .channels
            .values()
            .filter(|channel| channel.keys == Keys::Url);
        let mut verbs = channels.flat_map(|channel| &channel.verbs);
        let verb = verbs.find(|(_, words)| words.0.contains(&own));
        verb.map_or(own, |(method, _)| method.clone())
    }
}

/// Keeps the endpoints that pass, if any does.
fn narrow(endpoints: &mut Vec<Endpoint>, passes: impl Fn(&Endpoint) -> bool) {
    if endpoints.iter().any(&passes) {
        endpoints.retain(passes);
    }
}

fn methods_named(channel: &Channel, words: &[&str]) -> Vec<String> {
    let stems: Vec<_> = words.iter().map(|word| stem(word)).collect();
    let named = channel
        .verbs
        .iter()
        .filter(|(_, verbs)| stems.iter().any(|stem| verbs.0.contains(stem)));
    named.map(|(method, _)| method.to_uppercase()).collect()
}

/// A word's stem with no doubled last letter, since the stemmer gives `add` but, for `added`, `ad`.
pub(super) fn stem(word: &str) -> String {
    let mut stem = english::stem(word);
    let mut last = stem.chars().rev();
    if last.next() == last.next() {
        stem.pop();
    }
    stem
}

/// Whether a name has two full words, as code's names do and a product's name does not.
fn is_compound(name: &str) -> bool {
    let is_full = |word: &&str| word.len() > 1 && word.contains(char::is_lowercase);
    split_words(name).filter(is_full).count() > 1
}
