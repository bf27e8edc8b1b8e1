//! Finds the syntax that rules match.

use std::cell::LazyCell;
use std::rc::Rc;

use context_core::internal::facts::{ExpressionId, ExpressionKind, FileFacts, NameId};
use context_core::internal::{Symbol, contains_word};

use super::code::{Body, ExprRef, ParsedFile, is_call, name_of};
use super::rules::{Patterns, Rule, Template, matches_glob};
use super::select::{Operand, View};
use super::{Links, sql};

/// A piece of syntax whose name a rule matched.
#[derive(Clone)]
pub(super) struct Site {
    pub rule: Rc<Rule>,
    pub code: ParsedFile,
    /// The call, annotation, base or comparison. A rule on a definition has none.
    pub expr: Option<ExprRef>,
    /// The definition that is matched, annotated or derived.
    pub definition: Option<Symbol>,
    /// The `$key` and `$entry` of a comparison or of SQL.
    pub entry: Option<(Operand, Operand)>,
    /// The wrappers that it is reached through, innermost first, each with the call to it.
    pub wrappers: Vec<(Symbol, ExprRef)>,
    /// The name of the framework's annotation, if it is reached through one of the project's own.
    pub wrapped_name: Option<String>,
}

impl Site {
    pub fn of_expr(rule: &Rc<Rule>, expr: ExprRef) -> Self {
        Self {
            rule: rule.clone(),
            code: expr.code.clone(),
            expr: Some(expr),
            definition: None,
            entry: None,
            wrappers: Vec::new(),
            wrapped_name: None,
        }
    }

    pub fn of_definition(rule: &Rc<Rule>, symbol: &Symbol, expr: Option<ExprRef>) -> Self {
        Self {
            rule: rule.clone(),
            code: ParsedFile::of(symbol),
            expr,
            definition: Some(symbol.clone()),
            entry: None,
            wrappers: Vec::new(),
            wrapped_name: None,
        }
    }

    /// The expression that a reader would point at: the outermost call.
    pub fn outermost(&self) -> Option<&ExprRef> {
        self.wrappers
            .last()
            .map(|(_, call)| call)
            .or(self.expr.as_ref())
    }

    pub fn place(&self) -> (ParsedFile, u32) {
        match (self.outermost(), &self.definition) {
            (Some(expr), _) => (expr.code.clone(), expr.line()),
            (_, symbol) => {
                let line = symbol
                    .as_ref()
                    .map_or(1, |each| each.definition().position.line);
                (self.code.clone(), line)
            }
        }
    }
}

/// The names of a file that some patterns match.
fn names_in(facts: &FileFacts, patterns: &Patterns) -> Vec<NameId> {
    let mut found = Vec::new();
    for pattern in &patterns.0 {
        if pattern.contains('*') {
            let all = (0..).map(NameId).zip(&facts.names);
            found.extend(
                all.filter(|(_, name)| matches_glob(pattern, name))
                    .map(|(id, _)| id),
            );
        } else {
            found.extend(facts.name_id(pattern));
        }
    }
    found
}

fn has_any_word(facts: &FileFacts, words: &Patterns) -> bool {
    let is_imported = |word: &String| {
        facts
            .imports
            .iter()
            .any(|import| contains_word(&import.module, word))
    };
    words.is_empty() || !names_in(facts, words).is_empty() || words.0.iter().any(is_imported)
}

impl Links<'_, '_> {
    /// The sites within a body of the rules that `wanted` accepts, in the order of the rules.
    pub(super) fn sites(&self, body: &Body, wanted: impl Fn(&Rule) -> bool) -> Vec<Site> {
        let (code, facts) = (&body.code, &body.code.facts);
        let symbols = LazyCell::new(|| {
            let definitions = facts.definitions_on(body.lines.0..=body.lines.1);
            Vec::from_iter(definitions.into_iter().map(|id| code.symbol(id)))
        });
        let calls = LazyCell::new(|| self.named_calls(body));
        let mut sites = Vec::new();
        for rule in self
            .rules
            .of(code.family())
            .iter()
            .filter(|rule| wanted(rule))
        {
            if rule.call.is_empty() {
                if self.applies_to(rule, code) {
                    add_other_sites(rule, body, &symbols, &mut sites);
                    self.add_wrapped_annotations(rule, &symbols, &mut sites);
                }
                continue;
            }
            let names = self.names_of_calls(rule, code);
            if !names.is_empty() {
                let matching = calls.iter().filter(|(name, _)| names.contains(name));
                sites.extend(matching.map(|(_, call)| Site::of_expr(rule, code.expr(*call))));
            }
        }
        sites
    }

    /// The names in a file that a rule on calls matches there.
    fn names_of_calls(&self, rule: &Rc<Rule>, code: &ParsedFile) -> Rc<[NameId]> {
        self.call_names
            .get_or((code.path.clone(), Rc::as_ptr(rule)), || {
                let names = names_in(&code.facts, &rule.call);
                match !names.is_empty() && self.applies_to(rule, code) {
                    true => names.into(),
                    false => Rc::default(),
                }
            })
    }

    /// The calls in a body that are no annotations, each after its name.
    fn named_calls(&self, body: &Body) -> Vec<(NameId, ExpressionId)> {
        let facts = &body.code.facts;
        let annotations = self.annotations.get_or(body.code.path.clone(), || {
            let lists = facts.definitions.iter().map(|each| &each.annotations);
            Rc::new(lists.flatten().copied().collect())
        });
        let all = facts
            .expressions_on(body.lines.0..=body.lines.1)
            .into_iter();
        let calls = all.filter(|id| is_call(&facts[*id].kind) && !annotations.contains(id));
        calls
            .filter_map(|id| Some((name_of(facts, id)?, id)))
            .collect()
    }

    /// Whether a rule's conditions on the file hold.
    fn applies_to(&self, rule: &Rc<Rule>, code: &ParsedFile) -> bool {
        let holds = || rule.allows_path(&code.path) && has_any_word(&code.facts, &rule.words);
        (self.applies).get_or((code.path.clone(), Rc::as_ptr(rule)), holds)
    }

    /// Whether the conditions on the operands hold. Those on the file were tested with the name.
    pub(super) fn conditions_hold(&self, view: &View<'_>) -> bool {
        let (site, rule) = (view.site, &view.site.rule);
        let holds = |(template, patterns): &(Template, Patterns)| {
            self.fill(view, template)
                .iter()
                .any(|text| patterns.matches_lower(text))
        };
        self.receiver_fits(site)
            && rule.when.iter().all(holds)
            && !rule.unless.iter().any(holds)
            && self.class_fits(site)
    }

    fn receiver_fits(&self, site: &Site) -> bool {
        let rule = &site.rule;
        if rule.on.is_empty() && rule.not_on.is_empty() {
            return true;
        }
        let names = match site.expr.as_ref().and_then(ExprRef::receiver) {
            Some(receiver) => self.names(&Operand::Expression(receiver)),
            None => vec!["-".to_owned()],
        };
        let any = |patterns: &Patterns| names.iter().any(|name| patterns.matches_lower(name));
        (rule.on.is_empty() || any(&rule.on)) && !any(&rule.not_on)
    }

    fn class_fits(&self, site: &Site) -> bool {
        let fits = |class: Symbol| {
            self.base_names(&class)
                .iter()
                .any(|name| site.rule.extends.matches(name))
        };
        site.rule.extends.is_empty() || self.class_of(site).is_some_and(fits)
    }
}

fn add_other_sites(rule: &Rc<Rule>, body: &Body, symbols: &[Symbol], sites: &mut Vec<Site>) {
    if !rule.sql.is_empty() {
        return sites.extend(body.literals().flat_map(|expr| statements(rule, &expr)));
    }
    if !rule.compare.is_empty() {
        let tests = body.exprs_of(|kind| matches!(kind, ExpressionKind::Compare { .. }));
        return sites.extend(tests.filter_map(|expr| comparison(rule, expr)));
    }
    if !rule.entry.is_empty() {
        let maps = body.exprs_of(|kind| matches!(kind, ExpressionKind::Map(_)));
        let maps = maps.filter(|expr| has_entry(expr, &rule.entry));
        return sites.extend(maps.map(|map| Site::of_expr(rule, map)));
    }
    if !rule.export.is_empty() {
        return sites.extend(exports(rule, &body.code, symbols));
    }
    for symbol in symbols {
        let definition = symbol.definition();
        if rule.definition.matches(symbol.name()) {
            sites.push(Site::of_definition(rule, symbol, None));
        }
        for (names, ids) in [
            (&rule.annotation, &definition.annotations),
            (&rule.base, &definition.bases),
        ] {
            let facts = &body.code.facts;
            let is_matching = |id: &&ExpressionId| {
                name_of(facts, **id).is_some_and(|name| names.matches(&facts[name]))
            };
            let matching = ids.iter().filter(is_matching).map(|id| body.code.expr(*id));
            sites.extend(matching.map(|expr| Site::of_definition(rule, symbol, Some(expr))));
        }
    }
}

fn has_entry(expr: &ExprRef, keys: &Patterns) -> bool {
    let ExpressionKind::Map(entries) = expr.kind() else {
        return false;
    };
    let mut own = entries.iter().map(|(key, _)| expr.at(*key));
    own.any(|key| key.literal().is_some_and(|key| keys.matches(key)))
}

/// What a module exports under the rule's names, which are the `$key` of each `$entry`.
fn exports(rule: &Rc<Rule>, code: &ParsedFile, symbols: &[Symbol]) -> Vec<Site> {
    let entry = |name: &str, value| Some((Operand::Text(name.to_owned()), value));
    let marked = symbols.iter().filter(|symbol| {
        symbol.definition().is_exported
            && symbol.definition().parent.is_none()
            && rule.export.matches(symbol.name())
    });
    let marked = marked.map(|symbol| Site {
        entry: entry(symbol.name(), Operand::Symbol(symbol.clone())),
        ..Site::of_definition(rule, symbol, None)
    });
    let listed = code
        .facts
        .exports
        .iter()
        .filter(|export| rule.export.matches(&code.facts[export.name]));
    let listed = listed.map(|export| Site {
        entry: entry(
            &code.facts[export.name],
            Operand::Expression(code.expr(export.value)),
        ),
        ..Site::of_expr(rule, code.expr(export.value))
    });
    marked.chain(listed).collect()
}

fn statements(rule: &Rc<Rule>, expr: &ExprRef) -> Vec<Site> {
    let tables = sql::tables(expr.literal().unwrap_or_default());
    let wanted = tables
        .into_iter()
        .filter(|(verb, _)| rule.sql.matches(verb));
    let site = |(verb, table): (&str, String)| Site {
        entry: Some((Operand::Text(table), Operand::Text(verb.to_owned()))),
        ..Site::of_expr(rule, expr.clone())
    };
    wanted.map(site).collect()
}

/// `message.type === "a"`, whose `$key` is the constant and whose `$entry` is what is tested.
fn comparison(rule: &Rc<Rule>, expr: ExprRef) -> Option<Site> {
    let ExpressionKind::Compare { left, right } = *expr.kind() else {
        return None;
    };
    let (tested, constant) = (expr.at(left), expr.at(right));
    let name = match tested.kind() {
        ExpressionKind::Index { index, .. } => expr.at(*index).literal()?.to_owned(),
        _ => tested.name()?.to_owned(),
    };
    rule.compare.matches(&name).then(|| Site {
        entry: Some((Operand::Expression(constant), Operand::Expression(tested))),
        ..Site::of_expr(rule, expr)
    })
}
