//! Applies a rule's selectors and templates to the syntax that it matched.

use context_core::internal::Symbol;
use context_core::internal::facts::ExpressionKind;

use super::Links;
use super::code::{ExprRef, ParsedFile};
use super::mounts::MountContext;
use super::rules::{Patterns, Selector, Step, Template};
use super::sites::Site;
use super::text::{clipped, distinct, product};
use context_resolve::Declaration;

/// What one step of a selector may reach. Without a bound, steps multiply.
const MAX_OPERANDS: usize = 1000;

/// What a selector reaches.
#[derive(Clone)]
pub(super) enum Operand {
    Expression(ExprRef),
    Symbol(Symbol),
    Text(String),
}

/// A site, with what the rule's loops have chosen so far.
#[derive(Clone)]
pub(super) struct View<'v> {
    pub site: &'v Site,
    pub entry: Option<(Operand, Operand)>,
    pub member: Option<&'v str>,
    pub outer: Option<&'v MountContext>,
}

impl<'v> View<'v> {
    pub fn new(site: &'v Site) -> Self {
        Self {
            site,
            entry: site.entry.clone(),
            member: None,
            outer: None,
        }
    }
}

fn exprs(found: impl IntoIterator<Item = ExprRef>) -> Vec<Operand> {
    found.into_iter().map(Operand::Expression).collect()
}

fn text(text: Option<&str>) -> Vec<Operand> {
    Vec::from_iter(text.map(|text| Operand::Text(text.to_owned())))
}

impl Links<'_, '_> {
    pub(super) fn select(&self, view: &View<'_>, selector: &Selector) -> Vec<Operand> {
        let mut reached = selector.0.iter().map(|alternative| {
            let mut operands = alternative
                .steps
                .first()
                .map_or_else(Vec::new, |first| self.start(view, first));
            for step in alternative.steps.iter().skip(1) {
                operands = operands
                    .iter()
                    .flat_map(|each| self.step(each, step))
                    .take(MAX_OPERANDS)
                    .collect();
            }
            for filter in &alternative.filters {
                let texts = operands
                    .iter()
                    .flat_map(|each| self.filtered(view, each, filter));
                let texts = texts.take(MAX_OPERANDS).map(clipped);
                operands = texts.map(Operand::Text).collect();
            }
            operands
        });
        reached
            .find(|operands| !operands.is_empty())
            .unwrap_or_default()
    }

    pub(super) fn texts_of(&self, operand: &Operand) -> Vec<String> {
        match operand {
            Operand::Expression(expr) => self.texts(expr),
            Operand::Symbol(symbol) => vec![symbol.name().to_owned()],
            Operand::Text(text) => vec![text.clone()],
        }
    }

    pub(super) fn selected_texts(&self, view: &View<'_>, selector: &Selector) -> Vec<String> {
        let operands = self.select(view, selector);
        distinct(operands.iter().flat_map(|operand| self.texts_of(operand)))
    }

    /// The texts of a template. There is none if one of its selectors reaches nothing.
    pub(super) fn fill(&self, view: &View<'_>, template: &Template) -> Vec<String> {
        template
            .0
            .iter()
            .fold(vec![String::new()], |heads, part| match heads.is_empty() {
                true => heads,
                false => product(&heads, &self.selected_texts(view, part)),
            })
    }

    fn start(&self, view: &View<'_>, step: &Step) -> Vec<Operand> {
        let site = view.site;
        let definition = || {
            site.definition
                .clone()
                .or_else(|| site.expr.as_ref()?.function())
        };
        let symbols = |found: Option<Symbol>| Vec::from_iter(found.map(Operand::Symbol));
        match (step, &site.expr) {
            (Step::Quoted(quoted), _) => text(Some(quoted)),
            (Step::Path, _) => text(Some(&format!("/{}", site.code.path))),
            (Step::Member, _) => text(view.member),
            (Step::MountContext(name), _) => text(view.outer.and_then(|outer| outer.value(name))),
            (Step::Key, _) => Vec::from_iter(view.entry.clone().map(|(key, _)| key)),
            (Step::Entry, _) => Vec::from_iter(view.entry.clone().map(|(_, value)| value)),
            (Step::Definition, _) => symbols(definition()),
            (Step::Class, _) => symbols(self.class_of(site)),
            (Step::Annotation(_) | Step::Parameter(_), _) | (_, None) => {
                definition().map_or_else(Vec::new, |symbol| self.symbol_step(&symbol, step))
            }
            (Step::Name, _) if site.wrapped_name.is_some() => text(site.wrapped_name.as_deref()),
            (Step::Named(name), Some(expr)) if !expr.is_call() => exprs(self.entry(expr, name)),
            (Step::Named(name), Some(expr)) => exprs(self.option(expr, name)),
            (Step::Position(index), Some(expr)) => exprs(expr.positional().nth(*index)),
            (_, Some(expr)) => self.term_step(expr, step),
        }
    }

    pub(super) fn class_of(&self, site: &Site) -> Option<Symbol> {
        match &site.definition {
            Some(symbol) if symbol.definition().kind.is_type() => Some(symbol.clone()),
            Some(symbol) => self.resolver.owner(symbol),
            None => site.expr.as_ref()?.class(),
        }
    }

    fn step(&self, operand: &Operand, step: &Step) -> Vec<Operand> {
        match operand {
            Operand::Expression(expr) => self.term_step(expr, step),
            Operand::Symbol(symbol) => self.symbol_step(symbol, step),
            Operand::Text(_) => Vec::new(),
        }
    }

    fn term_step(&self, expr: &ExprRef, step: &Step) -> Vec<Operand> {
        let of_classes = || {
            let classes = self.classes(expr);
            classes
                .iter()
                .flat_map(|class| self.symbol_step(class, step))
                .collect()
        };
        match step {
            Step::Position(index) if expr.is_call() => exprs(expr.positional().nth(*index)),
            Step::Position(index) => exprs(self.entry(expr, &index.to_string())),
            Step::Named(name) => match self.entry(expr, name) {
                found if found.is_empty() => of_classes(),
                found => exprs(found),
            },
            Step::Annotation(_)
                if let Some(Declaration::Definition(field)) = self.declaration(expr)
                    && !field.definition().kind.is_type() =>
            {
                self.symbol_step(&field, step)
            }
            Step::Returned(_) | Step::Annotation(_) => of_classes(),
            Step::Class => self
                .classes(expr)
                .into_iter()
                .map(Operand::Symbol)
                .collect(),
            Step::TypeArgument(index) => {
                let made = || self.origins(expr).pop()?.type_argument(*index);
                exprs(expr.type_argument(*index).or_else(made))
            }
            Step::Chain(names) => exprs(chained(expr, names)),
            Step::Callee => exprs([expr.callee()]),
            Step::Dotted => text(Some(&expr.dotted_members())),
            Step::Items => exprs(self.items(expr)),
            Step::Origin => exprs(self.origins(expr)),
            Step::Root => exprs(std::iter::successors(Some(expr.clone()), inner_value).last()),
            Step::All => exprs(expr.positional()),
            Step::Last => exprs(expr.positional().last()),
            Step::Name => text(self.as_passed(expr).name()),
            Step::Receiver => exprs(expr.receiver()),
            Step::Value => match expr.kind() {
                ExpressionKind::Function(scope) => exprs(
                    expr.code.facts[*scope]
                        .returns
                        .iter()
                        .map(|id| expr.at(*id)),
                ),
                _ => exprs([expr.clone()]),
            },
            _ => Vec::new(),
        }
    }

    fn symbol_step(&self, symbol: &Symbol, step: &Step) -> Vec<Operand> {
        let (code, definition) = (ParsedFile::of(symbol), symbol.definition());
        let members = |name| self.resolver.member_named(symbol, name).into_iter();
        match step {
            Step::Named(name) => match members(name).next() {
                Some(inner)
                    if inner.definition().kind.is_type()
                        || inner.definition().kind.is_callable() =>
                {
                    vec![Operand::Symbol(inner)]
                }
                field => exprs(field.iter().flat_map(|field| self.held_by(field))),
            },
            Step::Returned(name) => {
                exprs(members(name).flat_map(|method| self.returned(&method, None)))
            }
            Step::Annotation(names) => exprs(self.annotations_named(symbol, names)),
            Step::Parameter(index) => {
                let parameter = definition
                    .body
                    .and_then(|body| code.facts[body].parameters.get(*index));
                exprs(
                    parameter
                        .and_then(|id| code.facts[*id].declared_type)
                        .map(|id| code.expr(id)),
                )
            }
            Step::Name => text(Some(symbol.name())),
            Step::Value => exprs(
                self.held_by(symbol)
                    .into_iter()
                    .chain(self.returned(symbol, None)),
            ),
            _ => Vec::new(),
        }
    }
}

/// The calls with one of the names before or after a call in its fluent chain.
fn chained(expr: &ExprRef, names: &Patterns) -> Vec<ExprRef> {
    let later = std::iter::successors(expr.next_in_chain(), ExprRef::next_in_chain);
    let all = later.chain(expr.chain_before().skip(1));
    all.filter(|call| call.name().is_some_and(|name| names.matches(name)))
        .collect()
}

/// One step towards the start of `A.b().c()`. A capitalised name, as in `a.B`, is the start.
fn inner_value(expr: &ExprRef) -> Option<ExprRef> {
    let is_class = !expr.is_call()
        && expr
            .name()
            .is_some_and(|name| name.starts_with(char::is_uppercase));
    expr.receiver().filter(|_| !is_class)
}
