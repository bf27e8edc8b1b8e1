//! Each file's own endpoints, in a form that is kept from one query to the next.

use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::Language;
use context_core::internal::facts::{DefinitionId, ExpressionId};
use serde::{Deserialize, Serialize};

use super::Links;
use super::code::{Body, ParsedFile};
use super::endpoint::{Endpoint, Side};
use super::extract::is_open;
use super::rules::Rule;
use super::sites::Site;
use super::url::Url;
use super::wrappers::{Claim, Yield, claim};

/// The mounts of a language family and a channel, with their digest.
pub(super) type MountsUsed = (Language, String, u64);

/// What the sites of one file yield.
#[derive(Serialize, Deserialize)]
struct FileYield {
    closed: Vec<(Option<ExpressionId>, u32, Vec<KeptEndpoint>)>,
    /// The indexes of the sites whose keys are up to the callers of their function.
    open: Vec<usize>,
    mounts: Vec<MountsUsed>,
}

/// An [`Endpoint`] of a rule, apart from its file.
#[derive(Serialize, Deserialize)]
struct KeptEndpoint {
    side: Side,
    line: u32,
    confidence: Confidence,
    channel: String,
    key: String,
    url: Url,
    methods: Vec<String>,
    name: Option<String>,
    handlers: Vec<(Arc<str>, Handler)>,
    bus: Option<(Arc<str>, DefinitionId)>,
    schema: Option<(Arc<str>, u32)>,
    needs_partner: bool,
    is_passive: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Handler {
    Named(DefinitionId),
    Lines(u32, u32),
}

impl Links<'_, '_> {
    /// What the sites of some rules yield in some files, and the sites that are open. `question`
    /// names the choice of rules.
    pub(super) fn yields_in(
        &self,
        files: &[Arc<str>],
        question: u64,
        is_wanted: &dyn Fn(&Rule) -> bool,
    ) -> (Vec<Yield>, Vec<Site>) {
        let holds = |kept: &FileYield| {
            let mut mounts = kept.mounts.iter();
            mounts.all(|(family, channel, digest)| self.mounts(*family, channel).digest == *digest)
        };
        let find = |path: &Arc<str>| Some(self.find_yield(self.code(path)?, is_wanted));
        let (mut closed, mut open) = (Vec::new(), Vec::new());
        for (path, found) in self.resolver.kept(files, question, holds, find) {
            let has_any = !found.closed.is_empty() || !found.open.is_empty();
            let Some(code) = has_any.then(|| self.code(&path)).flatten() else {
                continue;
            };
            for (call, line, endpoints) in found.closed {
                let endpoints = endpoints
                    .into_iter()
                    .filter_map(|each| self.restored(&code, each));
                let endpoints = Vec::from_iter(endpoints);
                let channel = endpoints.first().map(|first| first.channel().to_owned());
                let claim: Claim = (path.clone(), line, call, channel.unwrap_or_default());
                closed.push((claim, endpoints));
            }
            if !found.open.is_empty() {
                let sites = self.sites(&Body::whole(code), is_wanted);
                open.extend(
                    found
                        .open
                        .iter()
                        .filter_map(|index| sites.get(*index).cloned()),
                );
            }
        }
        (closed, open)
    }

    fn find_yield(&self, code: ParsedFile, is_wanted: &dyn Fn(&Rule) -> bool) -> FileYield {
        let sites = self.sites(&Body::whole(code), is_wanted);
        let first_mount = self.mounts_used.borrow().len();
        let (mut closed, mut open) = (Vec::new(), Vec::new());
        for (index, endpoints) in self.claimed_among(&sites) {
            if endpoints.iter().any(is_open) {
                open.push(index);
            } else {
                let (_, line, call, _) = claim(&sites[index]);
                closed.push((
                    call,
                    line,
                    endpoints.into_iter().map(|each| self.kept(each)).collect(),
                ));
            }
        }
        let mut mounts = self.mounts_used.borrow()[first_mount..].to_vec();
        mounts.sort_by_key(|(.., digest)| *digest);
        mounts.dedup();
        self.keep_only_without_gaps();
        // What a project's own annotation passes on is read from its constructor, once for all.
        if sites.iter().any(|site| site.wrapped_name.is_some()) {
            self.resolver.do_not_keep();
        }
        FileYield {
            closed,
            open,
            mounts,
        }
    }

    /// The result in hand may rest on a file that was not read, and a later query would not say so.
    pub(super) fn keep_only_without_gaps(&self) {
        if !self.reader.notes().is_empty() || self.has_cut_a_load.get() {
            self.resolver.do_not_keep();
        }
    }

    fn kept(&self, endpoint: Endpoint) -> KeptEndpoint {
        let handler = |body: &Body| {
            let handler = body
                .definition
                .map_or(Handler::Lines(body.lines.0, body.lines.1), Handler::Named);
            // An edit anywhere above them would move the lines of another file.
            if body.definition.is_none() && body.code.path != endpoint.code.path {
                self.resolver.do_not_keep();
            }
            (body.code.path.clone(), handler)
        };
        if endpoint.schema.is_some() {
            self.resolver.do_not_keep();
        }
        KeptEndpoint {
            handlers: endpoint.handlers.iter().map(handler).collect(),
            side: endpoint.side,
            line: endpoint.line,
            confidence: endpoint.confidence,
            channel: endpoint.channel.name.clone(),
            key: endpoint.key,
            url: endpoint.url,
            methods: endpoint.methods,
            name: endpoint.name,
            bus: endpoint.bus,
            schema: endpoint.schema,
            needs_partner: endpoint.needs_partner,
            is_passive: endpoint.is_passive,
        }
    }

    fn restored(&self, code: &ParsedFile, kept: KeptEndpoint) -> Option<Endpoint> {
        let body = |(path, handler): (Arc<str>, Handler)| {
            let code = ParsedFile {
                facts: self.codebase.facts(&path)?,
                path,
            };
            Some(match handler {
                Handler::Named(id) => {
                    code.facts.definitions.get(id.0 as usize)?;
                    Body::of(&code.symbol(id))
                }
                Handler::Lines(first, last) => Body::of_lines(&code, (first, last)),
            })
        };
        let channel = self.rules.channels.get(&kept.channel)?.clone();
        Some(Endpoint {
            confidence: kept.confidence,
            key: kept.key,
            url: kept.url,
            methods: kept.methods,
            name: kept.name,
            handlers: kept.handlers.into_iter().filter_map(body).collect(),
            bus: kept.bus,
            schema: kept.schema,
            needs_partner: kept.needs_partner,
            is_passive: kept.is_passive,
            ..Endpoint::inferred(kept.side, channel, code.clone(), kept.line)
        })
    }
}
