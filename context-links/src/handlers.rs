//! The code that an operand says will run.

use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::facts::{DefinitionKind, ExpressionKind};
use context_core::internal::{Language, Role, Symbol, path};
use foldhash::HashMap;

use super::Links;
use super::code::{Body, ExprRef, ParsedFile};
use super::rules::Purpose;
use super::schedules::SCHEDULE;
use super::select::{Operand, View};
use super::sites::Site;
use super::text::HOLE;

/// An interface with more implementations than this stands for itself.
const MAX_IMPLEMENTATIONS: usize = 3;

/// What a handler operand leads to.
pub(super) enum Target {
    Function(Body),
    /// The rule says which members run.
    Class(Symbol),
}

impl Links<'_, '_> {
    pub(super) fn targets(&self, view: &View<'_>) -> Vec<Target> {
        let rule = &view.site.rule;
        if let Some(template) = &rule.handler_file {
            let paths = self.fill(view, template);
            let files = paths
                .iter()
                .filter_map(|path| self.file_of_class(&view.site.code, path));
            return files
                .filter_map(|file| self.main_class(&file))
                .map(Target::Class)
                .collect();
        }
        let handed_over = self.handed_to_wrapper(view.site);
        if !handed_over.is_empty() {
            return handed_over;
        }
        let operands = rule
            .handler
            .as_ref()
            .map_or_else(Vec::new, |handler| self.select(view, handler));
        let targets = operands.into_iter().flat_map(|operand| match operand {
            Operand::Expression(expr) => match (self.term_targets(&expr), expr.literal()) {
                (found, Some(command)) if found.is_empty() && rule.channel == SCHEDULE => {
                    Vec::from_iter(self.run_by(command).map(Target::Function))
                }
                (found, _) => found,
            },
            Operand::Symbol(symbol) => self.symbol_targets(&symbol),
            Operand::Text(_) => Vec::new(),
        });
        targets.collect()
    }

    /// The functions that a project's own helper for routes is given. What the helper registers
    /// is only an adapter around them.
    fn handed_to_wrapper(&self, site: &Site) -> Vec<Target> {
        let call = site.wrappers.last().map(|(_, call)| call);
        let last = call
            .filter(|_| site.rule.purpose == Purpose::Handles && site.definition.is_none())
            .and_then(|call| call.positional().last())
            .filter(|last| last.literal().is_none());
        let mut targets = last.map_or_else(Vec::new, |last| self.term_targets(&last));
        targets.retain(|target| matches!(target, Target::Function(_)));
        targets
    }

    /// The functions among the targets, and of each class the first of `members` that it has.
    pub(super) fn handlers(&self, targets: &[Target], members: &str, inherits: bool) -> Vec<Body> {
        let functions = targets.iter().filter_map(|target| match target {
            Target::Function(body) => Some(body.clone()),
            Target::Class(_) => None,
        });
        functions
            .chain(self.members(targets, members, inherits || members.is_empty()))
            .collect()
    }

    /// Of each class, the first of `names` that it has, or else the class itself if it `inherits`.
    pub(super) fn members(&self, targets: &[Target], names: &str, inherits: bool) -> Vec<Body> {
        let mut found = Vec::new();
        for target in targets {
            let Target::Class(class) = target else {
                continue;
            };
            match names
                .split_whitespace()
                .find_map(|name| self.method(class, name))
            {
                Some(method) if Body::of(class).contains(&Body::of(&method)) => found.push(method),
                Some(inherited) => found.extend(
                    self.own_part(class, &inherited)
                        .into_iter()
                        .chain([inherited]),
                ),
                None => found.extend(inherits.then(|| class.clone())),
            }
        }
        found.iter().map(Body::of).collect()
    }

    /// What a class adds to a method that it inherits: its own methods that the method calls, or
    /// else the class itself.
    fn own_part(&self, class: &Symbol, inherited: &Symbol) -> Vec<Symbol> {
        self.resolver.depend_on_code_of(inherited);
        let (body, whole) = (Body::of(inherited), Body::of(class));
        let is_on_itself = |call: &ExprRef| {
            call.is_call()
                && call
                    .receiver()
                    .is_some_and(|own| *own.kind() == ExpressionKind::This)
        };
        let called = body
            .exprs()
            .filter(is_on_itself)
            .filter_map(|call| self.method(class, call.name()?));
        let mut own: Vec<_> = called
            .filter(|method| whole.contains(&Body::of(method)))
            .collect();
        own.dedup();
        if own.is_empty() {
            vec![class.clone()]
        } else {
            own
        }
    }

    pub(super) fn method(&self, class: &Symbol, name: &str) -> Option<Symbol> {
        let mut named = self.resolver.member_named(class, name).into_iter();
        named.find(|member| member.definition().kind.is_callable())
    }

    /// A function itself, or what implements it if it has no body.
    pub(super) fn implementations(
        &self,
        (function, confidence): (Symbol, Confidence),
    ) -> Vec<(Symbol, Confidence)> {
        if !function.definition().is_declaration || function.facts.is_generated {
            return vec![(function, confidence)];
        }
        let mut files = self.files_naming(&function);
        files.retain(|path| Role::of(path) == Role::Source);
        let mut found = self.resolver.implementations(&function, &files);
        found.retain(|(each, _)| {
            !each.definition().is_declaration && Role::of(&each.path) == Role::Source
        });
        let limit = if found.len() == 1 {
            confidence
        } else {
            Confidence::Inferred
        };
        match found.len() {
            1..=MAX_IMPLEMENTATIONS => found
                .into_iter()
                .map(|(each, own)| (each, own.min(limit)))
                .collect(),
            _ => vec![(function, confidence)],
        }
    }

    fn symbol_targets(&self, symbol: &Symbol) -> Vec<Target> {
        match symbol.definition().kind {
            kind if kind.is_callable() => {
                let bodies = self.implementations((symbol.clone(), Confidence::Resolved));
                let bodies = bodies.iter().map(|(each, _)| Body::of(each));
                bodies.map(Target::Function).collect()
            }
            kind if kind.is_type() || kind == DefinitionKind::Module => {
                vec![Target::Class(symbol.clone())]
            }
            _ => self
                .held_by(symbol)
                .iter()
                .flat_map(|value| self.term_targets(value))
                .collect(),
        }
    }

    pub(super) fn term_targets(&self, expr: &ExprRef) -> Vec<Target> {
        self.guard.run(|| match expr.kind() {
            ExpressionKind::Function(scope) => {
                let named = holder_of_wrapped(expr).map(|holder| Body::of(&holder));
                let body = named.unwrap_or_else(|| Body::of_scope(&expr.code, *scope));
                vec![Target::Function(body)]
            }
            ExpressionKind::Literal(text) => {
                Vec::from_iter(self.named_target(expr, &expr.code.facts[*text]))
            }
            ExpressionKind::List(items) => {
                let items: Vec<_> = items.iter().map(|id| expr.at(*id)).collect();
                self.list_targets(&items)
            }
            ExpressionKind::Call { .. } => self.call_targets(expr),
            _ => {
                let expr = &self.as_passed(expr);
                let named = self.referents(expr);
                let is_code = |symbol: &&Symbol| {
                    symbol.definition().kind.is_callable()
                        && !matches!(expr.kind(), ExpressionKind::New { .. })
                };
                match (named.iter().find(is_code), self.classes(expr)) {
                    (Some(function), _) => self.symbol_targets(function),
                    (_, classes) if !classes.is_empty() => {
                        classes.into_iter().map(Target::Class).collect()
                    }
                    _ => self
                        .sources(expr)
                        .iter()
                        .flat_map(|source| self.term_targets(source))
                        .collect(),
                }
            }
        })
    }

    /// `[A::class, "b"]` is one method, and any other list is several handlers.
    fn list_targets(&self, items: &[ExprRef]) -> Vec<Target> {
        if let [class, name] = items
            && let (None, Some(name)) = (class.literal(), name.literal())
        {
            let methods = self.members(&self.term_targets(class), name, true);
            return methods.into_iter().map(Target::Function).collect();
        }
        items
            .iter()
            .flat_map(|item| self.term_targets(item))
            .collect()
    }

    /// A handler that a call makes, wraps or adapts: `A.of()`, `guard(b)`, `b.bind(c)`, `make()`.
    fn call_targets(&self, call: &ExprRef) -> Vec<Target> {
        let mut classes = self.classes(call);
        // A named type of function, such as Go's `type Handler func()`, has no members to run.
        classes.retain(|class| {
            class.facts.language != Language::Go
                || !self.resolver.members(class).is_empty()
                    && class.definition().declared_type.is_none()
        });
        if !classes.is_empty() {
            return classes.into_iter().map(Target::Class).collect();
        }
        let is_function = |target: &Target| matches!(target, Target::Function(_));
        let of_receiver = || {
            call.receiver()
                .map_or_else(Vec::new, |receiver| self.term_targets(&receiver))
        };
        let wrapped = call
            .positional()
            .filter(|argument| argument.literal().is_none());
        let wrapped: Vec<_> = wrapped
            .flat_map(|argument| self.term_targets(&argument))
            .collect();
        if wrapped.iter().any(is_function) {
            return wrapped.into_iter().filter(is_function).collect();
        }
        let factories = self.called_functions(call);
        match factories
            .iter()
            .find(|factory| !factory.definition().is_static)
        {
            Some(factory) => self.symbol_targets(factory),
            None => Some(of_receiver())
                .filter(|found| !found.is_empty())
                .unwrap_or(wrapped),
        }
    }

    /// A handler in a string: a method of the class around it, `A@b`, `A::b` or a class's name.
    fn named_target(&self, expr: &ExprRef, text: &str) -> Option<Target> {
        if let Some(method) = expr.class().and_then(|class| self.method(&class, text)) {
            return Some(Target::Function(Body::of(&method)));
        }
        if let Some(function) = self.dotted_function(&expr.code, text) {
            return Some(Target::Function(Body::of(&function)));
        }
        let (class, method) = text
            .split_once('@')
            .or(text.split_once("::"))
            .unwrap_or((text, ""));
        let is_class = class.starts_with(|first: char| first.is_uppercase() || first == '\\');
        let file = is_class.then(|| self.file_of_class(&expr.code, class))??;
        let class = self.main_class(&file)?;
        Some(
            self.method(&class, method)
                .map_or(Target::Class(class), |method| {
                    Target::Function(Body::of(&method))
                }),
        )
    }

    /// The function that a text such as `shop.tasks.send` names.
    fn dotted_function(&self, from: &ParsedFile, text: &str) -> Option<Symbol> {
        let (module, name) = text.rsplit_once('.')?;
        let code = self.code(&self.file_ending_in(from, &module.replace('.', "/"))?)?;
        let mut functions = code
            .facts
            .each_definition()
            .filter(|(_, each)| each.kind == DefinitionKind::Function);
        functions
            .find(|(_, each)| code.facts[each.name] == *name)
            .map(|(id, _)| code.symbol(id))
    }

    /// The source files that have a name, but for its extension.
    pub(super) fn files_called(&self, stem: &str) -> &[Arc<str>] {
        let by_name = self.files_by_name.get_or_init(|| {
            let mut by_name = HashMap::<_, Vec<_>>::default();
            for file in self
                .codebase
                .snapshot()
                .files()
                .filter(|file| Language::of(&file.path).is_some())
            {
                by_name
                    .entry(without_extension(path::name(&file.path)).to_owned())
                    .or_default()
                    .push(file.path.clone());
            }
            by_name
        });
        by_name.get(stem).map_or(&[], Vec::as_slice)
    }

    /// The file whose path has the most of a name such as `App\Admin\Users`, from its end.
    fn file_of_class(&self, from: &ParsedFile, name: &str) -> Option<Arc<str>> {
        let parts = Vec::from_iter(name.split('\\').filter(|part| !part.is_empty()));
        (0..parts.len()).find_map(|start| self.file_ending_in(from, &parts[start..].join("/")))
    }

    /// The nearest source file of the same language whose path ends as given, but for its extension.
    pub(super) fn file_ending_in(&self, from: &ParsedFile, ending: &str) -> Option<Arc<str>> {
        let ending = without_extension(ending).replace("//", "/");
        let ending = ending
            .rsplit("../")
            .next()?
            .trim_start_matches(['.', '/', HOLE]);
        let fits = |file: &&Arc<str>| {
            let before = without_extension(file).strip_suffix(ending);
            before.is_some_and(|before| before.is_empty() || before.ends_with('/'))
                && Language::of(file).map(Language::family) == Some(from.family())
        };
        let files = self.files_called(path::name(ending)).iter().filter(fits);
        files
            .max_by_key(|file| {
                (
                    path::shared_depth(file, &from.path),
                    std::cmp::Reverse(file.len()),
                )
            })
            .cloned()
    }

    /// The first class of a file that is not just the namespace of another.
    pub(super) fn main_class(&self, file: &str) -> Option<Symbol> {
        let code = self.code(file)?;
        let stem = path::stem(file).replace('_', "");
        let classes = || {
            code.facts
                .each_definition()
                .filter(|(_, each)| each.kind == DefinitionKind::Class)
        };
        let named = classes().find(|(_, each)| code.facts[each.name].eq_ignore_ascii_case(&stem));
        named
            .or_else(|| classes().next())
            .map(|(id, _)| code.symbol(id))
    }
}

/// The variable that gives a function its name, as in `const save = procedure.mutation(() => {})`.
fn holder_of_wrapped(function: &ExprRef) -> Option<Symbol> {
    let call = function.parent().filter(ExprRef::is_call)?;
    let mut definitions = function.code.facts.each_definition();
    let (id, _) = definitions.find(|(_, each)| each.value == Some(call.id))?;
    (call.argument_values().count() == 1).then(|| function.code.symbol(id))
}

fn without_extension(file: &str) -> &str {
    match Language::of(file) {
        Some(_) => file.rsplit_once('.').map_or(file, |(stem, _)| stem),
        None => file,
    }
}
