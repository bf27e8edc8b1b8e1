//! The prefixes of a route: from the groups that made its router, and from whatever mounts that
//! router, or the function, class or file around the route.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use context_core::internal::facts::ExpressionKind;
use context_core::internal::{Key, Language, Symbol};
use foldhash::HashMap;

use super::Links;
use super::code::{Anchor, AnchorKind, Body, ExprRef, ParsedFile};
use super::evaluate::MAX_ALTERNATIVES;
use super::rules::{Keys, Purpose, Rule};
use super::select::{Operand, View};
use super::sites::Site;
use super::text::is_unknown;
use context_resolve::Declaration;

/// How many calls and variables lie between a route and the making of its router.
const MAX_CHAIN: usize = 64;
const MAX_NESTING: usize = 12;

/// The mounts of one language.
pub(super) struct Mounts {
    /// By what they mount.
    sites: HashMap<Anchor, Vec<Site>>,
    /// Changes with any function body that holds one of them, or that they rest on.
    pub digest: u64,
}

/// What the mounts and groups around a route have added up to.
#[derive(Clone, Default, PartialEq)]
pub(super) struct MountContext {
    pub prefix: String,
    values: BTreeMap<String, String>,
}

impl MountContext {
    pub fn value(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }
}

/// The way from a route back to the making of its router.
#[derive(Default)]
struct Lineage {
    /// Innermost first.
    groups: Vec<Site>,
    anchors: Vec<Anchor>,
    /// The router is a parameter of a named function, and this is a use of it.
    parameter: Option<ExprRef>,
}

/// The search for the mounts around one site.
struct Search<'s> {
    /// Of the mounts that count. Those of URLs name none.
    channel: &'s str,
    /// What is being mounted already, since mounts may form a cycle.
    anchors: Vec<Anchor>,
}

impl Links<'_, '_> {
    /// Each way in which a site is mounted. There is at least one.
    pub(super) fn outers(&self, site: &Site) -> Vec<MountContext> {
        let is_own = self
            .rules
            .channels
            .get(&site.rule.channel)
            .is_some_and(|it| it.keys == Keys::Path);
        let mut search = Search {
            channel: if is_own { &site.rule.channel } else { "" },
            anchors: Vec::new(),
        };
        self.outers_of(site, &mut search)
    }

    fn outers_of(&self, site: &Site, open: &mut Search<'_>) -> Vec<MountContext> {
        let mut lineage = self.lineage(site.expr.as_ref().and_then(ExprRef::receiver));
        let (code, _) = site.place();
        if let Some(expr) = site.outermost() {
            lineage
                .anchors
                .insert(0, code.anchor(AnchorKind::Expression(expr.id)));
        }
        lineage.anchors.extend(surroundings(&code, site));
        lineage.anchors.extend(self.ancestors_of(site));
        lineage
            .anchors
            .push((self.program(&code.path).folder, AnchorKind::Program));
        self.outers_along(&code, lineage, open)
    }

    /// The types from which the class of an annotated method may inherit a prefix.
    fn ancestors_of(&self, site: &Site) -> Vec<Anchor> {
        let is_member = site.definition.is_some() && site.rule.purpose == Purpose::Handles;
        let class = is_member.then(|| self.class_of(site)).flatten();
        let ancestors = class.iter().flat_map(|class| self.own_ancestors(class));
        ancestors.map(|each| definition_anchor(&each)).collect()
    }

    fn outers_along(
        &self,
        code: &ParsedFile,
        lineage: Lineage,
        open: &mut Search<'_>,
    ) -> Vec<MountContext> {
        let all = self.mounts(code.family(), open.channel);
        (self.mounts_used.borrow_mut()).push((code.family(), open.channel.to_owned(), all.digest));
        let mounts = &all.sites;
        let is_mounted =
            |anchor: &&Anchor| !open.anchors.contains(anchor) && mounts.contains_key(anchor);
        let mounted = lineage
            .anchors
            .iter()
            .find(is_mounted)
            .filter(|_| open.anchors.len() < MAX_NESTING);
        let mut outers = Vec::new();
        if let Some(anchor) = mounted {
            open.anchors.push(anchor.clone());
            let in_use = mounts[anchor]
                .iter()
                .filter(|mount| code.is_test() || !mount.code.is_test());
            let in_use = Vec::from_iter(in_use.take(MAX_ALTERNATIVES));
            if anchor.1 == AnchorKind::Program {
                outers = self.of_whole_program(in_use);
            } else {
                for mount in in_use {
                    let around = self.guard.run(|| self.outers_of(mount, open));
                    outers.extend(around.iter().flat_map(|outer| self.extended(outer, mount)));
                }
            }
            open.anchors.pop();
        } else if let Some(parameter) = &lineage.parameter {
            outers = self.guard.run(|| self.outers_of_callers(parameter, open));
        }
        if outers.is_empty() {
            outers.push(MountContext::default());
        }
        for group in lineage.groups.iter().rev() {
            outers.truncate(MAX_ALTERNATIVES);
            outers = outers
                .iter()
                .flat_map(|outer| self.extended(outer, group))
                .collect();
        }
        outers.dedup();
        outers.truncate(MAX_ALTERNATIVES);
        outers
    }

    /// Settings for a whole program add up, if they are of different kinds. One that keeps values
    /// for the routes comes last.
    fn of_whole_program(&self, mut mounts: Vec<&Site>) -> Vec<MountContext> {
        mounts.sort_by_key(|mount| (!mount.rule.set.is_empty(), Rc::as_ptr(&mount.rule)));
        let kinds = mounts.chunk_by(|a, b| Rc::ptr_eq(&a.rule, &b.rule));
        kinds.fold(vec![MountContext::default()], |outers, kind| {
            let pairs = outers
                .iter()
                .flat_map(|outer| kind.iter().map(move |mount| (outer, mount)));
            pairs
                .flat_map(|(outer, mount)| self.extended(outer, mount))
                .collect()
        })
    }

    /// The prefixes of the routers that a function such as `addRoutes(router)` is given.
    fn outers_of_callers(&self, parameter: &ExprRef, open: &mut Search<'_>) -> Vec<MountContext> {
        let Some(function) = parameter.function() else {
            return Vec::new();
        };
        let mut outers = Vec::new();
        for call in self
            .callers(&function)
            .iter()
            .filter(|call| call.is_call() && !call.code.is_test())
        {
            let called = parameter
                .clone()
                .called_as(function.clone(), Some(call.clone()));
            let lineage = self.lineage(self.sources(&called).pop().or(call.receiver()));
            outers.extend(self.outers_along(&call.code, lineage, open));
        }
        outers
    }

    fn extended(&self, outer: &MountContext, mount: &Site) -> Vec<MountContext> {
        let view = View {
            outer: Some(outer),
            ..View::new(mount)
        };
        let mut inner = outer.clone();
        for (name, template) in &mount.rule.append {
            let more = self.fill(&view, template).pop().unwrap_or_default();
            inner
                .values
                .entry(name.clone())
                .or_default()
                .push_str(&more);
        }
        for (name, template) in &mount.rule.set {
            inner.values.extend(
                self.fill(&view, template)
                    .pop()
                    .map(|value| (name.clone(), value)),
            );
        }
        let prefixes = mount
            .rule
            .prefix
            .as_ref()
            .map_or_else(Vec::new, |each| self.fill(&view, each));
        if prefixes.iter().all(|prefix| is_unknown(prefix)) {
            return vec![inner];
        }
        let prefixed = |prefix: &String| MountContext {
            prefix: format!("{}/{prefix}", outer.prefix),
            ..inner.clone()
        };
        prefixes.iter().map(prefixed).collect()
    }

    fn lineage(&self, mut router: Option<ExprRef>) -> Lineage {
        let mut lineage = Lineage::default();
        for _ in 0..MAX_CHAIN {
            let Some(expr) = router else { break };
            if expr.is_call() {
                lineage.groups.extend(self.as_group(&expr));
                router = expr.receiver();
                continue;
            }
            lineage.anchors.extend(self.variable_anchor(&expr));
            router = self.sources(&expr).pop();
            if router.is_none() && expr.receiver().is_none() && self.root_parameter(&expr).is_some()
            {
                lineage.parameter = Some(expr);
            }
        }
        lineage
    }

    /// Every route of a group asks this of the same calls.
    fn as_group(&self, call: &ExprRef) -> Option<Site> {
        if call.frame.is_some() {
            return self.find_group(call);
        }
        let find = || self.resolver.recording(|| self.find_group(call));
        let (group, dependencies) = self.groups.get_or((call.code.path.clone(), call.id), find);
        self.resolver.depend_on(&dependencies);
        group
    }

    fn find_group(&self, call: &ExprRef) -> Option<Site> {
        let mut names = vec![call.name()?.to_owned()];
        // A subclass of a router takes the same prefix.
        if names[0].starts_with(char::is_uppercase) {
            let classes = self.classes(call);
            names.extend(classes.iter().flat_map(|class| self.base_names(class)));
        }
        let rules = self.rules.of(call.code.family()).iter();
        let named = rules.filter(|rule| {
            rule.purpose == Purpose::Groups && names.iter().any(|name| rule.call.matches(name))
        });
        let mut sites = named.map(|rule| Site::of_expr(rule, call.clone()));
        sites.find(|site| self.conditions_hold(&View::new(site)))
    }

    fn variable_anchor(&self, expr: &ExprRef) -> Option<Anchor> {
        Some(match self.declaration(expr)? {
            Declaration::Binding(id) => expr.code.anchor(AnchorKind::Binding(id)),
            Declaration::Definition(symbol) => (symbol.path, AnchorKind::Definition(symbol.id)),
        })
    }

    pub(super) fn mounts(&self, family: Language, channel: &str) -> Rc<Mounts> {
        self.mounts.get_or((family, channel.to_owned()), || {
            let is_mount = |rule: &Rule| rule.purpose == Purpose::Mounts && rule.channel == channel;
            let files = self.files_for(|own, rule| own == family && is_mount(rule));
            let mut mounts = Mounts {
                sites: HashMap::default(),
                digest: 0,
            };
            let sites_in =
                |path: &Arc<str>| Some(self.sites(&Body::whole(self.code(path)?), is_mount));
            // Most sites are no mounts, and which are is kept.
            let find = |path: &Arc<str>| {
                let sites = sites_in(path)?.into_iter().enumerate();
                let mounting = sites.filter(|(_, site)| !self.mounting_entries(site).is_empty());
                let indexes = Vec::from_iter(mounting.map(|(index, _)| index));
                self.keep_only_without_gaps();
                Some(indexes)
            };
            let question = Key::of(&("mounts", channel)).short();
            for (path, indexes) in
                self.resolver
                    .kept(&self.affordable(&files), question, |_| true, find)
            {
                let sites = indexes
                    .first()
                    .and_then(|_| sites_in(&path))
                    .unwrap_or_default();
                for site in indexes.iter().filter_map(|index| sites.get(*index)) {
                    self.add_mount(site, &mut mounts);
                }
            }
            Rc::new(mounts)
        })
    }

    /// A site once for each of its entries that meets the rule's conditions.
    fn mounting_entries(&self, site: &Site) -> Vec<Site> {
        let entries = self.entries(&View::new(site)).into_iter();
        let sites = entries.map(|entry| Site {
            entry,
            ..site.clone()
        });
        sites
            .filter(|site| self.conditions_hold(&View::new(site)))
            .collect()
    }

    fn add_mount(&self, site: &Site, mounts: &mut Mounts) {
        let (found, dependencies) = self.resolver.recording(|| {
            let sites = self.mounting_entries(site).into_iter();
            Vec::from_iter(sites.map(|site| (self.children(&site), site)))
        });
        // The expression is in another file if a project's own annotation passes it on.
        let own = site.expr.as_ref().and_then(|expr| {
            let facts = &expr.code.facts;
            let body = facts.bodies().of_expression(facts, expr.id)?;
            Some(facts.digests().bodies[body as usize])
        });
        let others = self.resolver.digest_of(&dependencies);
        mounts.digest = Key::of(&(mounts.digest, &site.code.path, own, others)).short();
        for (anchors, site) in found {
            for anchor in anchors {
                mounts.sites.entry(anchor).or_default().push(site.clone());
            }
        }
    }

    /// What a mount mounts.
    fn children(&self, mount: &Site) -> Vec<Anchor> {
        let (rule, view) = (&mount.rule, View::new(mount));
        let mut anchors = Vec::new();
        if rule.whole_program {
            anchors.push((self.program(&mount.code.path).folder, AnchorKind::Program));
        }
        for path in rule
            .child_file
            .iter()
            .flat_map(|template| self.fill(&view, template))
        {
            anchors.extend(
                self.file_ending_in(&mount.code, &path)
                    .map(|file| (file, AnchorKind::File)),
            );
        }
        for operand in rule
            .child
            .iter()
            .flat_map(|child| self.select(&view, child))
        {
            match operand {
                Operand::Expression(expr) => self.add_children(&expr, &mut anchors),
                Operand::Symbol(symbol) => {
                    anchors.push((symbol.path, AnchorKind::Definition(symbol.id)))
                }
                Operand::Text(_) => {}
            }
        }
        anchors.dedup();
        anchors
    }

    fn add_children(&self, expr: &ExprRef, anchors: &mut Vec<Anchor>) {
        let mut add = |more: Vec<ExprRef>| {
            self.guard.run(|| {
                more.iter()
                    .for_each(|each| self.add_children(each, anchors))
            })
        };
        match expr.kind() {
            ExpressionKind::Function(scope) => {
                anchors.push(expr.code.anchor(AnchorKind::Scope(*scope)))
            }
            ExpressionKind::List(items) => add(items.iter().map(|id| expr.at(*id)).collect()),
            ExpressionKind::Map(_) => {
                anchors.push(expr.code.anchor(AnchorKind::Expression(expr.id)))
            }
            ExpressionKind::Literal(_) | ExpressionKind::Concat(_) => {}
            _ if expr.is_call() => {
                let functions = self.called_functions(expr);
                let root = expr.chain_before().last().unwrap_or(expr.clone());
                match (functions.is_empty(), root.receiver()) {
                    (false, _) => add(functions
                        .iter()
                        .flat_map(|each| self.returned(each, None))
                        .collect()),
                    (true, None) => add(root.positional().collect()),
                    // As in `router.routes()`. A longer chain makes a new group instead.
                    (true, Some(router)) if expr.arguments().is_empty() => add(vec![router]),
                    (true, Some(_)) => {}
                }
                anchors.extend(
                    expr.chain_before()
                        .map(|call| call.code.anchor(AnchorKind::Expression(call.id))),
                );
                anchors.extend(functions.iter().map(definition_anchor));
            }
            _ => {
                let anchor = self
                    .variable_anchor(expr)
                    .or_else(|| self.variable_anchor(&expr.receiver()?));
                let is_list = |source: &ExprRef| matches!(source.kind(), ExpressionKind::List(_));
                add(self.sources(expr).into_iter().filter(is_list).collect());
                anchors.extend(anchor);
                anchors.extend(self.referents(expr).iter().map(definition_anchor));
            }
        }
    }
}

fn definition_anchor(symbol: &Symbol) -> Anchor {
    (symbol.path.clone(), AnchorKind::Definition(symbol.id))
}

/// The functions, definitions and file around a site, innermost first.
fn surroundings(code: &ParsedFile, site: &Site) -> Vec<Anchor> {
    let facts = &code.facts;
    let mut spots = Vec::new();
    if let Some(symbol) = &site.definition {
        // A class that is a mount by its own annotation can be mounted only from further out.
        let own = usize::from(site.rule.purpose == Purpose::Mounts);
        spots.extend(
            facts
                .definitions_from(symbol.id)
                .skip(own)
                .map(AnchorKind::Definition),
        );
    } else if let Some(expr) = site.outermost() {
        for scope in facts.scopes_from(facts[expr.id].scope) {
            spots.push(AnchorKind::Scope(scope));
            spots.extend(facts[scope].definition.map(AnchorKind::Definition));
        }
        spots.extend(facts.enclosing(expr.line()).map(AnchorKind::Definition));
    }
    spots.push(AnchorKind::File);
    spots.into_iter().map(|kind| code.anchor(kind)).collect()
}
