//! Where the general mechanisms step in for the rules: only for a side that those did not find.

use context_core::Confidence;
use context_core::internal::{Language, Role};

use super::Links;
use super::code::Body;
use super::endpoint::{Endpoint, Link, Side};
use super::rules::{Keys, Reach};
use super::shared::SHARED;
use super::text::UNKNOWNS;
use super::url::NAMED;

/// A line that holds a key.
pub(super) struct KeyLine {
    pub path: std::sync::Arc<str>,
    pub line: u32,
}

impl Links<'_, '_> {
    /// Adds the sends of a body that are known by their operation, their text or their key alone.
    pub(super) fn add_sends_without_rule(
        &self,
        body: &Body,
        is_near: bool,
        sends: &mut Vec<Endpoint>,
    ) {
        let mut others = self.operations_in(body);
        others.extend(self.written_sends(body));
        others.extend(self.shared_sends(body, is_near));
        for other in others {
            let is_known = |send: &Endpoint| {
                send.is_same_site(&other)
                    && (send.line == other.line || other.needs_partner)
                    && send.is_known()
            };
            let is_new = !sends.iter().any(|send| {
                is_known(send)
                    && (other.needs_partner || send.key == other.key)
                    && (!send.needs_partner || self.has_partner(send))
            });
            if is_new {
                sends.retain(|send| send.is_known() || send.line != other.line);
                sends.push(other);
            }
        }
        sends.sort_by_key(|send| send.line);
    }

    /// The handlers of a send for which the rules found none.
    pub(super) fn receivers_without_rule(&self, sender: &Endpoint) -> Vec<Endpoint> {
        if sender.channel.keys != Keys::Url {
            return self.sharing_with(sender, Side::Handles);
        }
        let is_own_request =
            !sender.needs_partner && !sender.url.is_external() && !sender.key.starts_with(NAMED);
        if !is_own_request || sender.is_in_test {
            return Vec::new();
        }
        let mut guesses = self.guess_routes(&sender.channel, &sender.methods, &sender.url, false);
        guesses.retain(|guess| {
            // Outside JavaScript, code in a server's own language mostly calls other servers.
            let family = sender.code.family();
            guess.path() != sender.path()
                && (family != guess.code.family() || family == Language::TypeScript)
        });
        guesses
    }

    /// The links to a handler from the sends that the rules did not find. `known` are the others.
    pub(super) fn links_without_rule(&self, receiver: &Endpoint, known: &[Link]) -> Vec<Link> {
        let is_new = |send: &Endpoint| !known.iter().any(|link| link.sender.is_same_site(send));
        if receiver.channel.keys == Keys::Url {
            let ruled = self.table(&receiver.channel.name, Side::Sends, None);
            let mut written = self.written_requests(receiver);
            written.retain(|send| is_new(send) && !ruled.has_known_at(send.path(), send.line));
            written.sort_by_cached_key(Endpoint::identity);
            written.dedup_by_key(|send| send.identity());
            return written
                .iter()
                .flat_map(|send| self.links_from(send))
                .collect();
        }
        let link = |sender| Link {
            sender,
            receiver: receiver.clone(),
            confidence: Confidence::Inferred,
        };
        let has_sender = known.iter().any(|link| !link.sender.is_in_test);
        let senders = (!has_sender).then(|| self.sharing_with(receiver, Side::Sends));
        senders.into_iter().flatten().map(link).collect()
    }

    /// The sites of one side that share an endpoint's key, but for those that a rule has judged.
    fn sharing_with(&self, endpoint: &Endpoint, side: Side) -> Vec<Endpoint> {
        let channel = &endpoint.channel;
        let is_shared = channel.name == SHARED;
        let is_telling = channel.keys == Keys::Text
            && channel.verbs.is_empty()
            && endpoint.has_senders()
            && !channel.common.matches(&endpoint.key)
            && !endpoint.key.contains(UNKNOWNS)
            && !endpoint.needs_partner;
        if !is_shared && !is_telling {
            return Vec::new();
        }
        let mut found = self.sharing(&endpoint.key).to_vec();
        found.retain(|each| {
            each.side == side && (each.path(), each.line) != (endpoint.path(), endpoint.line)
        });
        // Of a key that a trace merely passes, two of three must hold: the send is clear, the handler
        // is clear, and they are in two languages.
        if side == Side::Handles && (!is_shared || endpoint.needs_partner) {
            let is_abroad = |each: &Endpoint| each.code.family() != endpoint.code.family();
            found.retain(|each| {
                let signs = [!endpoint.is_unclear, !each.is_unclear, is_abroad(each)];
                signs.into_iter().filter(|holds| *holds).count() >= 2
            });
        }
        if channel.reach == Reach::SameProgram {
            found.retain(|each| self.program(each.path()) == self.program(endpoint.path()));
        }
        if !is_shared {
            let judged = self.table(&channel.name, side, None);
            found.retain(|each| !judged.has_known_at(each.path(), each.line));
        }
        found
    }

    /// Searches at once for the keys of many endpoints, before each is asked for its partners.
    pub fn prefetch(&self, endpoints: &[Endpoint]) {
        let (requests, others): (Vec<_>, Vec<_>) = endpoints
            .iter()
            .partition(|each| each.channel.keys == Keys::Url);
        self.prefetch_keys(
            others
                .iter()
                .filter(|each| each.channel.keys == Keys::Text)
                .map(|each| each.key.as_str()),
        );
        let sends = requests.iter().filter(|each| each.side == Side::Sends);
        self.codebase
            .mentions(&Vec::from_iter(sends.flat_map(|each| each.url.words())));
    }

    /// The other lines of source that hold the key of an endpoint with no partner.
    pub(super) fn lines_with_key(&self, endpoint: &Endpoint) -> Vec<KeyLine> {
        let word = match endpoint.channel.keys {
            Keys::Url if !endpoint.key.starts_with(NAMED) => endpoint.url.words().next_back(),
            Keys::Path | Keys::Procedure => endpoint.key.rsplit('.').next(),
            _ => endpoint
                .key
                .trim_start_matches(NAMED)
                .split(UNKNOWNS)
                .max_by_key(|part| part.len()),
        };
        let mut mentions = self.codebase.mentions(&Vec::from_iter(word));
        mentions.retain(|each| Role::of(&each.path) == Role::Source);
        // The other side is likelier to be in another program, and then in another file.
        let own = self.program(endpoint.path());
        mentions.sort_by_key(|each| {
            (
                self.program(&each.path) == own,
                each.path == *endpoint.path(),
            )
        });
        let lines = mentions.iter().flat_map(|each| {
            let others = each
                .lines
                .iter()
                .filter(|line| each.path != *endpoint.path() || line.abs_diff(endpoint.line) > 2);
            others.map(|line| KeyLine {
                path: each.path.clone(),
                line: *line,
            })
        });
        lines.collect()
    }
}
