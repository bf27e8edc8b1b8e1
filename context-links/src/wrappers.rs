//! Sees through the project's own wrappers: functions whose endpoint takes its key from a parameter.
//!
//! Forwards, each call in a body is asked whether it reaches such a function. Backwards, the
//! callers of each such function are looked up. Either way the endpoint stands at the outermost call.

use std::rc::Rc;
use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::facts::{ExpressionId, ExpressionKind};
use context_core::internal::{Language, Symbol, is_word_character};
use foldhash::HashSet;

use super::Links;
use super::code::{Body, ExprRef, ParsedFile};
use super::endpoint::Endpoint;
use super::extract::is_open;
use super::rules::Purpose;
use super::sites::Site;
use context_resolve::UseKind;

const MAX_WRAPPERS: usize = 4;
/// A longer function is no thin wrapper.
const MAX_WRAPPER_LINES: u32 = 120;
/// If more files hold a method's name, only those that also name its type are read for callers.
const MANY_FILES: usize = 400;

/// What a body sends.
#[derive(Default)]
pub(super) struct Sends {
    pub endpoints: Vec<Endpoint>,
    /// The calls that are the sends, which a trace need not enter.
    pub calls: HashSet<ExpressionId>,
    open: Vec<Site>,
}

fn through(site: &Site, wrapper: &Symbol, call: &ExprRef) -> Site {
    let mut site = site.clone();
    site.wrappers.push((wrapper.clone(), call.clone()));
    site
}

/// The function that a site's open key makes a wrapper of.
fn wrapper_of(site: &Site) -> Option<Symbol> {
    let function = site.outermost()?.function()?;
    let definition = function.definition();
    let is_thin = definition.end_line - definition.start_line < MAX_WRAPPER_LINES;
    let is_new = site
        .wrappers
        .iter()
        .all(|(wrapper, _)| *wrapper != function);
    (is_thin && is_new && site.wrappers.len() < MAX_WRAPPERS).then_some(function)
}

/// The file, line, call and channel of a site. Of several sites with the same, the first to yield counts.
pub(super) type Claim = (Arc<str>, u32, Option<ExpressionId>, String);

/// The endpoints of one site.
pub(super) type Yield = (Claim, Vec<Endpoint>);

pub(super) fn claim(site: &Site) -> Claim {
    let (code, line) = site.place();
    (
        code.path,
        line,
        site.outermost().map(|expr| expr.id),
        site.rule.channel.clone(),
    )
}

impl Links<'_, '_> {
    pub(super) fn sends_in(&self, body: &Body) -> Sends {
        match body.code.is_minified() {
            true => Sends::default(),
            false => self.sends_within(body, MAX_WRAPPERS),
        }
    }

    fn sends_within(&self, body: &Body, depth: usize) -> Sends {
        let mut sites = Vec::new();
        let is_entered = |call: &ExprRef| depth > 0 && self.may_pass_key(call, depth);
        for call in body.calls().filter(is_entered) {
            for function in self.called_functions(&call) {
                let open = self.open_sites(&function, depth - 1);
                sites.extend(open.iter().map(|site| through(site, &function, &call)));
            }
        }
        sites.extend(self.sites(body, |rule| rule.purpose == Purpose::Sends));
        let mut sends = Sends::default();
        for (site, endpoints) in self.claimed(sites) {
            if !site.wrappers.is_empty() {
                sends.calls.extend(site.outermost().map(|call| call.id));
            }
            if endpoints.iter().any(is_open) {
                sends.open.push(site);
            }
            sends.endpoints.extend(endpoints);
        }
        let known: HashSet<_> = sends
            .endpoints
            .iter()
            .filter(|each| each.is_known())
            .map(|each| each.line)
            .collect();
        sends
            .endpoints
            .retain(|each| each.is_known() || !known.contains(&each.line));
        sends.endpoints.sort_by_key(|endpoint| endpoint.line);
        sends.endpoints.dedup_by_key(|endpoint| endpoint.identity());
        sends
    }

    /// Whether a call is worth resolving as one to a wrapper. Within a wrapper, only a call that
    /// is handed a variable can pass the key on.
    fn may_pass_key(&self, call: &ExprRef, depth: usize) -> bool {
        call.arguments()
            .iter()
            .any(|argument| match call.at(argument.value).kind() {
                ExpressionKind::Function(_) | ExpressionKind::Unknown | ExpressionKind::This => {
                    false
                }
                ExpressionKind::Literal(_) => depth == MAX_WRAPPERS,
                _ => true,
            })
    }

    fn open_sites(&self, function: &Symbol, depth: usize) -> Rc<[Site]> {
        let definition = function.definition();
        if definition.end_line - definition.start_line >= MAX_WRAPPER_LINES
            || ParsedFile::of(function).is_minified()
            || self.should_stop()
        {
            return Rc::default();
        }
        let key = (function.path.clone(), function.id, depth);
        self.open_sites.get_or(key, || {
            let mut open = self.sends_within(&Body::of(function), depth).open;
            open.retain(|site| wrapper_of(site).as_ref() == Some(function));
            open.truncate(MAX_WRAPPERS);
            open.into()
        })
    }

    /// The endpoints of each site, unless an earlier site of the same call has some.
    fn claimed(&self, sites: Vec<Site>) -> Vec<(Site, Vec<Endpoint>)> {
        let found = self.claimed_among(&sites).into_iter();
        found
            .map(|(index, endpoints)| (sites[index].clone(), endpoints))
            .collect()
    }

    /// The same, by the indexes of the sites.
    pub(super) fn claimed_among(&self, sites: &[Site]) -> Vec<(usize, Vec<Endpoint>)> {
        let mut taken = HashSet::default();
        let mut found = Vec::new();
        for (index, site) in sites.iter().enumerate() {
            // One statement of SQL is a site for each of its tables.
            if site.entry.is_none() && taken.contains(&claim(site)) || self.should_stop() {
                continue;
            }
            let mut endpoints = self.extract(site);
            let is_lost = !site.wrappers.is_empty()
                && !endpoints
                    .iter()
                    .any(|each| each.is_known() || is_open(each));
            endpoints
                .iter_mut()
                .for_each(|each| each.needs_partner |= is_lost && site.wrappers.len() > 1);
            if !endpoints.is_empty() {
                taken.extend((!is_lost).then(|| claim(site)));
                found.push((index, endpoints));
            }
        }
        found
    }

    /// The endpoints of some sites, each moved out to the callers of its wrapper. `done` is what
    /// other sites have yielded already.
    pub(super) fn unwrapped(&self, mut done: Vec<Yield>, mut sites: Vec<Site>) -> Vec<Endpoint> {
        let mut rounds = Vec::new();
        while !sites.is_empty() || !done.is_empty() {
            let (open, closed): (Vec<_>, Vec<_>) = self
                .claimed(sites)
                .into_iter()
                .partition(|(_, endpoints)| endpoints.iter().any(is_open));
            done.extend(
                closed
                    .into_iter()
                    .map(|(site, endpoints)| (claim(&site), endpoints)),
            );
            let wrappers: Vec<_> = open.iter().map(|(site, _)| wrapper_of(site)).collect();
            let names: Vec<_> = wrappers.iter().flatten().map(search_word).collect();
            self.codebase.mentions(&names);
            sites = Vec::new();
            for ((site, endpoints), wrapper) in open.into_iter().zip(&wrappers) {
                let before = sites.len();
                if let Some(wrapper) = wrapper {
                    let callers = self.callers(wrapper);
                    sites.extend(
                        callers
                            .iter()
                            .filter(|each| each.is_call())
                            .map(|call| through(&site, wrapper, call)),
                    );
                }
                if sites.len() == before {
                    done.push((claim(&site), endpoints));
                }
            }
            rounds.push(std::mem::take(&mut done));
        }
        // What is seen through a wrapper knows more than a rule that matched the same call by name.
        let mut taken = HashSet::default();
        let mut endpoints = Vec::new();
        for round in rounds.into_iter().rev() {
            let known = round
                .iter()
                .filter(|(_, found)| found.iter().any(Endpoint::is_known));
            let claims: Vec<_> = known.map(|(claim, _)| claim.clone()).collect();
            let free = round
                .into_iter()
                .filter(|(claim, _)| !taken.contains(claim));
            endpoints.extend(free.flat_map(|(_, found)| found));
            taken.extend(claims);
        }
        endpoints
    }

    /// The calls of a function, and the other places that name it.
    pub(super) fn callers(&self, function: &Symbol) -> Rc<[ExprRef]> {
        // Any body may get a new one.
        self.resolver.do_not_keep();
        self.callers
            .get_or((function.path.clone(), function.id), || {
                let uses = self.resolver.uses(function, &self.files_naming(function));
                let sure = uses.iter().filter(|each| {
                    each.confidence > Confidence::NameOnly && each.kind != UseKind::Import
                });
                let exprs = sure.filter_map(|each| {
                    let code = self.code(&each.path)?;
                    let line = each.position.line;
                    let exprs = (code.facts.expressions_on(line..=line).into_iter())
                        .filter(|id| code.facts[*id].position == each.position)
                        .map(|id| code.expr(id))
                        .filter(|expr| expr.name().is_some());
                    exprs.max_by_key(|expr| (expr.is_call(), std::cmp::Reverse(expr.id)))
                });
                exprs.collect()
            })
    }

    pub(super) fn files_naming(&self, symbol: &Symbol) -> Vec<Arc<str>> {
        let family = symbol.facts.language.family();
        let files = |word: &str| -> Vec<_> {
            let paths = self
                .codebase
                .mentions(&[word])
                .into_iter()
                .map(|mention| mention.path);
            paths
                .filter(|path| {
                    Language::of(path).map(Language::family) == Some(family)
                        && !self.is_bundle(path)
                })
                .collect()
        };
        let mut found = files(search_word(symbol));
        if let Some(owner) = self
            .resolver
            .owner(symbol)
            .filter(|_| found.len() > MANY_FILES)
        {
            let with_owner: HashSet<_> = files(owner.name()).into_iter().collect();
            found.retain(|path| with_owner.contains(path));
        }
        found
    }
}

pub(super) fn search_word(symbol: &Symbol) -> &str {
    symbol
        .name()
        .trim_matches(|character| !is_word_character(character))
}
