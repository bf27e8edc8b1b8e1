//! From a site to its endpoints.

use context_core::Confidence;
use context_core::internal::facts::ExpressionKind;

use super::Links;
use super::code::{Body, ExprRef};
use super::endpoint::{Endpoint, Side};
use super::mounts::MountContext;
use super::rules::{Keys, Purpose, Selector, Template};
use super::select::{Operand, View};
use super::sites::Site;
use super::text::{HOLE, KEY_PARAMETER, PARAMETER, UNKNOWNS, clipped};
use super::url::{NAMED, Url};

pub(super) const HTTP_METHODS: [&str; 7] =
    ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

impl Links<'_, '_> {
    /// The endpoints of a site. The key of one may still hold parameters: see [`is_open`].
    pub(super) fn extract(&self, site: &Site) -> Vec<Endpoint> {
        let cuts = self.guard.cuts();
        let endpoints = self.endpoints_of(site);
        // A cycle is cut too, and hides nothing once it has yielded whole keys and their handlers.
        let is_whole = |each: &Endpoint| {
            // No route is chosen by a request's query, nor for another host.
            let key = match each.channel.keys {
                Keys::Url if each.url.is_external() => "",
                Keys::Url => each.key.split('?').next().unwrap_or_default(),
                _ => &each.key,
            };
            !key.contains(HOLE) && (each.side != Side::Handles || !each.handlers.is_empty())
        };
        if self.guard.cuts() > cuts && (endpoints.is_empty() || !endpoints.iter().all(is_whole)) {
            let (code, line) = site.place();
            self.cut_sites.borrow_mut().insert((code.path, line));
            // A later query must meet this gap too.
            self.resolver.do_not_keep();
        }
        endpoints
    }

    fn endpoints_of(&self, site: &Site) -> Vec<Endpoint> {
        let site = &with_frames(site);
        let view = View::new(site);
        let Some(blank) = self
            .blank_endpoint(site)
            .filter(|_| site.rule.each.is_some() || self.conditions_hold(&view))
        else {
            return Vec::new();
        };
        let is_mounted = matches!(blank.channel.keys, Keys::Url | Keys::Path)
            && blank.side == Side::Handles
            && !site.rule.absolute;
        let mut entries = self.entries(&view);
        if site.rule.each.is_some() {
            entries.retain(|entry| {
                self.conditions_hold(&View {
                    entry: entry.clone(),
                    ..view.clone()
                })
            });
        }
        let outers = if is_mounted && !entries.is_empty() {
            self.outers(site)
        } else {
            vec![MountContext::default()]
        };
        let mut endpoints = Vec::new();
        for entry in entries {
            for outer in &outers {
                let view = View {
                    entry: entry.clone(),
                    outer: Some(outer),
                    ..view.clone()
                };
                endpoints.extend(self.with_actions(&view, &blank));
            }
        }
        endpoints
    }

    fn blank_endpoint(&self, site: &Site) -> Option<Endpoint> {
        let (rule, (code, line)) = (&site.rule, site.place());
        let channel = self.rules.channels.get(&rule.channel)?.clone();
        if channel.keys == Keys::Procedure && rule.each.is_none() && rule.annotation.is_empty() {
            let name = site.definition.as_ref().map(|symbol| symbol.name());
            let name = site.expr.as_ref().and_then(ExprRef::name).or(name)?;
            if code.is_generated() || !self.is_procedure(name) {
                return None;
            }
        }
        let side = match rule.purpose {
            Purpose::Handles => Side::Handles,
            Purpose::Declares => Side::Declares,
            _ => Side::Sends,
        };
        let mut endpoint = Endpoint::inferred(side, channel, code, line);
        if !rule.inferred {
            endpoint.confidence = Confidence::Resolved;
        }
        endpoint.needs_partner = rule.partnered;
        endpoint.is_passive = rule.passive;
        Some(endpoint)
    }

    /// What `each` loops over: the entries of a map, the calls of a chain with their arguments, or texts.
    pub(super) fn entries(&self, view: &View<'_>) -> Vec<Option<(Operand, Operand)>> {
        let Some(selector) = &view.site.rule.each else {
            return vec![view.entry.clone()];
        };
        let mut entries = Vec::new();
        for operand in self.select(view, selector) {
            let Operand::Expression(expr) = operand else {
                entries.push((operand.clone(), operand));
                continue;
            };
            for call in expr.chain_before() {
                let name = call.name().map(|name| Operand::Text(name.to_owned()));
                entries.extend(name.zip(call.positional().next().map(Operand::Expression)));
            }
            for origin in self.origins(&expr) {
                if let ExpressionKind::Map(pairs) = origin.kind() {
                    let operand = |id| Operand::Expression(origin.at(id));
                    entries.extend(
                        pairs
                            .iter()
                            .map(|(key, value)| (operand(*key), operand(*value))),
                    );
                }
            }
        }
        entries.into_iter().map(Some).collect()
    }

    pub(super) fn selected_exprs(&self, view: &View<'_>, selector: &Selector) -> Vec<ExprRef> {
        let exprs = self
            .select(view, selector)
            .into_iter()
            .filter_map(|operand| match operand {
                Operand::Expression(expr) => Some(expr),
                _ => None,
            });
        exprs.collect()
    }

    fn with_actions(&self, view: &View<'_>, blank: &Endpoint) -> Vec<Endpoint> {
        let rule = &view.site.rule;
        let targets = self.targets(view);
        if rule.actions.is_empty() {
            let members = rule.member.as_ref().map(|member| self.fill(view, member));
            let handlers = self.handlers(
                &targets,
                &members.unwrap_or_default().join(" "),
                rule.inherits,
            );
            return match handlers.is_empty() && (rule.is_direct() || rule.required) {
                true => Vec::new(),
                false => self.with_keys(
                    view,
                    "",
                    Endpoint {
                        handlers,
                        ..blank.clone()
                    },
                ),
            };
        }
        let listed = |selector: &Option<Selector>| {
            let selector = selector
                .as_ref()
                .filter(|each| !self.select(view, each).is_empty())?;
            Some(self.selected_texts(view, selector))
        };
        let (only, except) = (listed(&rule.only), listed(&rule.except).unwrap_or_default());
        let mut endpoints = Vec::new();
        for (methods, suffix, member) in &rule.actions {
            let is_left_out =
                except.contains(member) || only.as_ref().is_some_and(|only| !only.contains(member));
            let handlers = if is_left_out {
                Vec::new()
            } else {
                self.members(&targets, member, rule.inherits)
            };
            if !handlers.is_empty() {
                let methods = methods.split_whitespace().map(str::to_uppercase).collect();
                let view = View {
                    member: Some(member),
                    ..view.clone()
                };
                endpoints.extend(self.with_keys(
                    &view,
                    suffix,
                    Endpoint {
                        handlers,
                        methods,
                        ..blank.clone()
                    },
                ));
            }
        }
        endpoints
    }

    fn with_keys(&self, view: &View<'_>, suffix: &str, mut endpoint: Endpoint) -> Vec<Endpoint> {
        let rule = &view.site.rule;
        let fill = |template: &Option<Template>| {
            template
                .as_ref()
                .map_or_else(Vec::new, |each| self.fill(view, each))
        };
        let keys = fill(&rule.key);
        if keys.is_empty() {
            return Vec::new();
        }
        if rule.method.is_some() {
            endpoint.methods = methods(endpoint.channel.keys, &fill(&rule.method));
        }
        if let Some((Operand::Expression(key), _)) = &view.entry
            && key.code.path == endpoint.code.path
            && view.site.wrappers.is_empty()
        {
            endpoint.line = key.line();
        }
        // With no handler in sight, the function that subscribes is what consumes.
        if endpoint.handlers.is_empty()
            && endpoint.side == Side::Handles
            && endpoint.channel.keys != Keys::Url
        {
            endpoint.handlers = vec![Body::around(&endpoint.code, endpoint.line)];
        }
        endpoint.name = fill(&rule.name)
            .pop()
            .or_else(|| self.constant_behind(view));
        // What is one of several, as a parameter of a union type is, proves nothing.
        let buses = rule.bus.as_ref().map(|bus| self.select(view, bus));
        endpoint.bus = buses
            .filter(|buses| buses.len() == 1)
            .and_then(|mut buses| match buses.pop()? {
                Operand::Expression(expr) => self.identity(&expr),
                Operand::Symbol(class) => Some((class.path, class.id)),
                Operand::Text(_) => None,
            });
        let keyed = keys
            .into_iter()
            .map(|key| self.with_key(view, key + suffix, endpoint.clone()));
        keyed.flatten().collect()
    }

    /// A route with its placeholders, such as `[controller]`, filled in.
    fn with_tokens(&self, view: &View<'_>, mut text: String) -> String {
        for (token, template) in &view.site.rule.tokens {
            if text.contains(token) {
                let value = self.fill(view, template).pop().unwrap_or_default();
                text = clipped(text.replace(token, &value));
            }
        }
        text
    }

    /// The name of the constant that the key is written as.
    fn constant_behind(&self, view: &View<'_>) -> Option<String> {
        let parts = &view.site.rule.key.as_ref()?.0;
        let expr = parts
            .iter()
            .find_map(|part| self.selected_exprs(view, part).pop())?;
        let expr = self.as_passed(&expr);
        let name = expr
            .name()
            .filter(|name| !expr.is_call() && name.starts_with(char::is_uppercase));
        name.map(str::to_owned)
    }

    fn with_key(&self, view: &View<'_>, key: String, mut endpoint: Endpoint) -> Option<Endpoint> {
        let rule = &view.site.rule;
        let selected = |selector: &Option<Selector>| {
            selector
                .as_ref()
                .map_or_else(Vec::new, |each| self.selected_texts(view, each))
        };
        match (endpoint.channel.keys, endpoint.side) {
            (Keys::Url, Side::Sends) => {
                endpoint.needs_partner |= !key.contains('/') && !key.contains(UNKNOWNS);
                let base = selected(&rule.base_url)
                    .pop()
                    .filter(|_| !key.contains("://") && !key.starts_with(NAMED));
                endpoint.url = Url::of_request(
                    &base.map_or_else(|| key.clone(), |base| format!("{base}/{key}")),
                );
                // Text that is no URL, as in `get("some words")`, `get("")` or `get("?a")`.
                if key.is_empty() || key.starts_with('?') || endpoint.url.path().contains(' ') {
                    return None;
                }
            }
            (Keys::Url, _) => {
                let prefix = view.outer.map_or("", |outer| &outer.prefix);
                // A pattern may start with its method, as in `GET /items`.
                let (method, path) = key.split_once(' ').unwrap_or(("", &key));
                if !method.is_empty() {
                    endpoint.methods = methods(Keys::Url, &[method.to_owned()]);
                }
                endpoint.url = Url::of_route(&self.with_tokens(view, format!("{prefix}/{path}")));
            }
            (Keys::Path, Side::Handles) => {
                let prefix = view.outer.map_or("", |outer| &outer.prefix);
                let names = prefix.split('/').filter(|name| !name.is_empty());
                endpoint.key = Vec::from_iter(names.chain([key.as_str()])).join(".");
                return Some(endpoint);
            }
            (Keys::Procedure, side) => {
                let procedure = self.procedure(&key, &selected(&rule.service), side)?;
                endpoint.key = format!("{}.{}", procedure.service, procedure.name);
                endpoint.schema = Some((procedure.path.clone(), procedure.line));
                return Some(endpoint);
            }
            _ => {}
        }
        endpoint.key = key;
        Some(endpoint)
    }
}

/// Whether the key is still to be given by whoever calls the function around the endpoint.
pub(super) fn is_open(endpoint: &Endpoint) -> bool {
    let key = &endpoint.key;
    if endpoint.channel.keys != Keys::Url {
        return key.contains([PARAMETER, KEY_PARAMETER]);
    }
    let path = key.split('?').next().unwrap_or_default();
    // A parameter at the start is a base URL if a path follows it.
    let after_base = path.trim_start_matches(UNKNOWNS);
    match after_base.contains(char::is_alphanumeric) {
        true => after_base
            .trim_end_matches([HOLE, '/'])
            .ends_with(KEY_PARAMETER),
        false => path.contains([PARAMETER, KEY_PARAMETER]),
    }
}

/// The site with its parameters tied to the calls of its wrappers. Those of the outermost function
/// stay open.
fn with_frames(site: &Site) -> Site {
    let open = |expr: ExprRef| match expr.function() {
        Some(function) => expr.called_as(function, None),
        None => expr,
    };
    let mut inward = site.wrappers.iter().rev();
    let mut site = site.clone();
    site.expr = site.expr.map(|expr| {
        let Some((function, call)) = inward.next() else {
            return open(expr);
        };
        let outermost = (function, open(call.clone()));
        let (function, call) = inward.fold(outermost, |(outer, outer_call), (function, call)| {
            (
                function,
                call.clone().called_as(outer.clone(), Some(outer_call)),
            )
        });
        expr.called_as(function.clone(), Some(call))
    });
    site
}

/// For HTTP, the method that each text starts with, as `PostAsync` does. One that is unknown
/// allows any.
fn methods(keys: Keys, texts: &[String]) -> Vec<String> {
    if texts.iter().any(|text| text.contains(UNKNOWNS)) {
        return Vec::new();
    }
    let words = texts
        .iter()
        .flat_map(|text| text.split([' ', ',', '|']))
        .map(str::to_uppercase);
    if keys != Keys::Url {
        return words.collect();
    }
    let known = words.map(|word| {
        let word = ["HTTP", "MAP", "METHOD"]
            .iter()
            .fold(&*word, |word, prefix| word.trim_start_matches(prefix));
        let method = HTTP_METHODS
            .iter()
            .find(|method| word.starts_with(**method));
        method.map(|method| (*method).to_owned())
    });
    known.collect::<Option<_>>().unwrap_or_default()
}
