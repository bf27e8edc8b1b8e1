//! Which side of a link an occurrence of a key is on, by what the code around it does with it.

use context_core::internal::facts::{DefinitionKind, ExpressionKind};
use context_core::internal::{Language, Symbol};

use crate::Links;
use crate::code::{Body, ExprRef, ParsedFile};
use crate::endpoint::Side;
use crate::handlers::Target;
use crate::verbs::{Verb, only_receives};

/// How many lists, records and variables may lie between a key and the call that takes it.
const MAX_STEPS: usize = 8;
/// How far the branch of a comparison is taken to reach, if no other follows it sooner.
const MAX_BRANCH_LINES: u32 = 12;
/// The methods by which a job, a listener or a command does its work, in lower case.
const ENTRY_POINTS: &[&str] = &[
    "perform", "handle", "process", "execute", "run", "call", "__invoke", "consume",
];
/// The members by which a constant gives its key, and a type an instance.
const TRANSPARENT: &[&str] = &[
    "value", "name", "class", "type", "tostring", "string", "new", "of", "create", "builder",
    "build", "set", "with",
];

/// An occurrence of a key that sends or handles it.
pub(crate) struct Usage {
    pub side: Side,
    pub code: ParsedFile,
    pub line: u32,
    pub handlers: Vec<Body>,
    /// Its words or its shape say that it is an end of a link.
    pub is_clear: bool,
    /// It is worth showing even beside a clear one of its side.
    pub is_likely: bool,
}

impl Usage {
    fn sends(call: &ExprRef, verb: Verb) -> Self {
        Self {
            side: Side::Sends,
            code: call.code.clone(),
            line: call.line(),
            handlers: Vec::new(),
            is_clear: verb == Verb::Sends,
            is_likely: verb != Verb::Unknown,
        }
    }

    fn handles(at: &ExprRef, handlers: Vec<Body>, is_clear: bool) -> Self {
        Self {
            side: Side::Handles,
            handlers,
            is_clear,
            ..Self::sends(at, Verb::Unknown)
        }
    }

    fn likely(self) -> Self {
        Self {
            is_likely: true,
            ..self
        }
    }
}

pub(super) fn parameter_types(function: &Symbol) -> Vec<ExprRef> {
    let code = ParsedFile::of(function);
    let parameters = function
        .definition()
        .body
        .map(|body| &code.facts[body].parameters);
    let types = parameters
        .into_iter()
        .flatten()
        .filter_map(|id| code.facts[*id].declared_type);
    types.map(|id| code.expr(id)).collect()
}

impl Links<'_, '_> {
    /// What is done with a key. It follows the key outwards until something takes it.
    pub(crate) fn usage(&self, key: &ExprRef) -> Option<Usage> {
        let mut inner = key.clone();
        for _ in 0..MAX_STEPS {
            let Some(outer) = inner.parent() else {
                match self.declared(key, &inner) {
                    Some(usage) => return Some(usage),
                    None => inner = handed_on(&inner)?,
                }
                continue;
            };
            match outer.kind() {
                ExpressionKind::Compare { .. } => return Some(self.case(&outer)),
                ExpressionKind::Map(_) => {
                    if let Some(usage) = self.in_record(&inner, &outer) {
                        return usage;
                    }
                }
                ExpressionKind::Index { index, .. } if *index == inner.id => {
                    let ExpressionKind::Assign { value, .. } = *outer.parent()?.kind() else {
                        return None;
                    };
                    return self.registered(&inner, &[inner.at(value)], true);
                }
                // In C#, `source.Saved += OnSaved` subscribes.
                ExpressionKind::Assign { target, value } if *target == inner.id => {
                    return self.registered(&inner, &[inner.at(*value)], false);
                }
                ExpressionKind::Member { .. } => {
                    let name = outer.name()?.to_lowercase();
                    if !TRANSPARENT.contains(&name.as_str()) {
                        return self.as_receiver(&outer);
                    }
                }
                _ if outer.is_call() => {
                    if let Some(usage) = self.in_call(key, &inner, &outer) {
                        return usage;
                    }
                }
                ExpressionKind::List(_)
                | ExpressionKind::Either(_)
                | ExpressionKind::Cast { .. }
                | ExpressionKind::Generic { .. } => {}
                _ => return None,
            }
            inner = outer;
        }
        None
    }

    /// A comparison. In code that handles something, it picks what to do with a message.
    fn case(&self, comparison: &ExprRef) -> Usage {
        let is_clear = comparison
            .function()
            .is_some_and(|function| self.is_handler(&function));
        Usage {
            is_clear,
            ..branch(comparison)
        }
    }

    /// A key of a table, or a value beside the function that handles it. The outer `None` means
    /// that what takes the record decides.
    fn in_record(&self, inner: &ExprRef, record: &ExprRef) -> Option<Option<Usage>> {
        let ExpressionKind::Map(entries) = record.kind() else {
            return None;
        };
        if let Some((_, value)) = entries.iter().find(|(key, _)| *key == inner.id) {
            return Some(
                self.registered(inner, &[inner.at(*value)], false)
                    .map(Usage::likely),
            );
        }
        let is_sent = record
            .parent()
            .is_some_and(|call| call.is_call() && Verb::of_call(&call) == Verb::Sends);
        let others = entries
            .iter()
            .filter(|(_, value)| *value != inner.id && !is_sent);
        let others = Vec::from_iter(others.map(|(_, value)| inner.at(*value)));
        self.registered(inner, &others, false).map(Some)
    }

    /// `Queue.enqueue(job)`, `Queue.process(work)` or `new Task().schedule()`.
    fn as_receiver(&self, member: &ExprRef) -> Option<Usage> {
        let call = member
            .parent()
            .filter(|call| call.is_call() && call.callee().id == member.id)?;
        let arguments = Vec::from_iter(call.argument_values());
        match Verb::of_call(&call) {
            verb @ (Verb::Sends | Verb::HandsOver) => Some(Usage::sends(&call, verb)),
            Verb::Receives => self.registered(&call, &arguments, true),
            Verb::Tests => Some(branch(&call)),
            Verb::Inert | Verb::Unknown => None,
        }
    }

    /// A key among a call's operands. The outer `None` means that the call only makes a message,
    /// and what takes that decides.
    fn in_call(&self, key: &ExprRef, inner: &ExprRef, call: &ExprRef) -> Option<Option<Usage>> {
        let is_callee = call.argument_values().all(|each| each.id != inner.id);
        let is_type_argument = is_callee
            && matches!(inner.kind(), ExpressionKind::Generic { .. })
            && inner.callee().id != key.id;
        if is_callee && !is_type_argument {
            return None;
        }
        let verb = Verb::of_call(call);
        if let Some(annotated) = annotated_by(call) {
            let handlers = self.entry_points(&annotated, key);
            let is_used = verb != Verb::Inert && !handlers.is_empty();
            return Some(
                is_used.then(|| Usage::handles(call, handlers, verb == Verb::Receives).likely()),
            );
        }
        let others = Vec::from_iter(call.argument_values().filter(|each| each.id != inner.id));
        let is_made = matches!(call.kind(), ExpressionKind::New { .. });
        Some(match verb {
            Verb::Inert => None,
            Verb::Sends if !is_made => Some(Usage::sends(call, verb)),
            Verb::Tests => Some(branch(call)),
            // What was just made is a message, whatever takes it.
            _ if inner.is_call() => Some(Usage::sends(call, Verb::HandsOver)),
            Verb::Receives => self.registered(call, &others, true).or_else(|| {
                let around = Body::around(&call.code, call.line());
                Some(Usage::handles(call, vec![around], only_receives(call)))
            }),
            _ => match self.registered(call, &others, false) {
                Some(usage) => Some(usage),
                None if call.parent().is_some_and(|outer| {
                    outer.is_call() && Verb::of_call(&outer) == Verb::Sends
                }) =>
                {
                    return None;
                }
                None => Some(Usage::sends(call, verb)),
            },
        })
    }

    /// A registration, if some of the operands beside a key are code to run. One that names a
    /// function of the project's is clear by that alone.
    fn registered(&self, at: &ExprRef, operands: &[ExprRef], is_clear: bool) -> Option<Usage> {
        let values = operands.iter().flat_map(|operand| match operand.kind() {
            ExpressionKind::Map(entries) => entries
                .iter()
                .map(|(_, value)| operand.at(*value))
                .collect(),
            _ => vec![operand.clone()],
        });
        let values = Vec::from_iter(values);
        let mut handlers = values.iter().flat_map(|value| self.code_in(value));
        let first = handlers.next()?;
        let is_named = !first.spans(at.line())
            && (first.symbol())
                .is_some_and(|it| values.iter().any(|value| self.stands_for(value, &it)));
        // Of several functions, those before the last are middleware. In a record, the first works.
        let is_record = matches!(operands.last()?.kind(), ExpressionKind::Map(_));
        let main = if is_record {
            first
        } else {
            handlers.last().unwrap_or(first)
        };
        Some(Usage::handles(at, vec![main], is_clear || is_named))
    }

    /// Whether a value is a function itself or its class, and not what some call of it gave.
    fn stands_for(&self, value: &ExprRef, function: &Symbol) -> bool {
        match value.kind() {
            ExpressionKind::Function(_) => true,
            ExpressionKind::List(items) => {
                let mut items = items.iter().map(|id| value.at(*id));
                items.any(|item| {
                    item.literal() == Some(function.name()) || item.name() == Some(function.name())
                })
            }
            _ if is_entry_point(function) => true,
            _ if value.is_call() => {
                let mut parts = value.argument_values().chain(value.receiver());
                parts.any(|part| self.guard.run(|| self.stands_for(&part, function)))
            }
            _ => value.name() == Some(function.name()),
        }
    }

    /// The functions that a value is or wraps, and the entry points of a class that it is.
    fn code_in(&self, value: &ExprRef) -> Vec<Body> {
        let is_data = |call: &ExprRef| {
            matches!(call.kind(), ExpressionKind::Call { .. })
                && call
                    .argument_values()
                    .all(|each| self.guard.run(|| self.code_in(&each)).is_empty())
                && call.name() != Some("bind")
        };
        if value.literal().is_some()
            || is_field_read(value)
            || self.origins(value).iter().any(is_data) && self.called_functions(value).is_empty()
            || is_data(value)
        {
            return Vec::new();
        }
        let bodies = self
            .term_targets(value)
            .into_iter()
            .flat_map(|target| match target {
                Target::Function(body) => vec![body],
                Target::Class(class) => {
                    Vec::from_iter(self.entry_point(&class).as_ref().map(Body::of))
                }
            });
        bodies.collect()
    }

    /// A key that no expression holds: a parameter's type, a base's type argument, or what a class
    /// says of itself in a field or a getter.
    fn declared(&self, key: &ExprRef, outermost: &ExprRef) -> Option<Usage> {
        let code = &key.code;
        for (id, definition) in code
            .facts
            .each_definition()
            .filter(|(_, each)| each.spans(key.line()))
        {
            let symbol = code.symbol(id);
            if let ExpressionKind::Generic { base, .. } = *outermost.kind()
                && base != key.id
                && definition.bases.contains(&outermost.id)
            {
                let handlers = self.entry_points(&symbol, key);
                let runs = |each: &Body| each.symbol().is_some_and(|it| self.is_handler(&it));
                let is_clear =
                    Verb::of_call(outermost) == Verb::Receives || handlers.iter().any(runs);
                return is_clear.then(|| Usage::handles(key, handlers, true));
            }
            if parameter_types(&symbol)
                .iter()
                .any(|each| each.id == outermost.id)
            {
                let is_own = self
                    .resolver
                    .owner(&symbol)
                    .is_some_and(|class| Some(class.name()) == key.name());
                let is_code =
                    definition.kind != DefinitionKind::Constructor && !definition.is_declaration;
                return (is_code && !is_own).then(|| {
                    Usage::handles(key, vec![Body::of(&symbol)], self.is_handler(&symbol))
                });
            }
            let returns = definition
                .body
                .map_or(&[][..], |body| &code.facts[body].returns);
            let is_stated = definition.value == Some(outermost.id) || returns == [outermost.id];
            let is_record = matches!(outermost.kind(), ExpressionKind::Map(_));
            if is_stated && !outermost.is_call() && !is_record {
                let entry_point = self.entry_point(&self.resolver.owner(&symbol)?)?;
                return Some(Usage::handles(key, vec![Body::of(&entry_point)], true));
            }
        }
        None
    }

    /// A job or a command that holds its own work, or a function that has the key as its name.
    pub(super) fn running_itself(&self, named: &Symbol) -> Option<Usage> {
        let is_function = named.definition().kind.is_callable();
        let body = Body::of(
            &is_function
                .then(|| named.clone())
                .or_else(|| self.entry_point(named))?,
        );
        Some(Usage {
            side: Side::Handles,
            code: body.code.clone(),
            line: body.symbol()?.definition().position.line,
            handlers: vec![body],
            is_clear: false,
            is_likely: !is_function,
        })
    }

    /// Whether a function's name or an annotation says that something else makes it run.
    pub(super) fn is_handler(&self, function: &Symbol) -> bool {
        let code = ParsedFile::of(function);
        let mut annotations = function
            .definition()
            .annotations
            .iter()
            .map(|id| code.expr(*id));
        is_entry_point(function)
            || Verb::of(function.name()) == Verb::Receives
            || annotations.any(|each| Verb::of_call(&each) == Verb::Receives)
    }

    pub(crate) fn entry_point(&self, class: &Symbol) -> Option<Symbol> {
        self.resolver
            .members(class)
            .into_iter()
            .find(is_entry_point)
    }

    /// What runs in a definition that is marked with a key: a function itself, or of a class the
    /// methods that take the key's type, its entry point, or else all of it.
    fn entry_points(&self, marked: &Symbol, key: &ExprRef) -> Vec<Body> {
        match marked.definition().kind {
            DefinitionKind::Constructor | DefinitionKind::Interface => Vec::new(),
            kind if kind.is_callable() => vec![Body::of(marked)],
            kind if kind.is_type() => {
                let takes_it = |method: &Symbol| {
                    let mut types = parameter_types(method).into_iter();
                    self.is_handler(method)
                        && types.any(|each| each.name().is_some() && each.name() == key.name())
                };
                let method = self.resolver.members(marked).into_iter().find(takes_it);
                let main = method.or_else(|| self.entry_point(marked));
                vec![Body::of(main.as_ref().unwrap_or(marked))]
            }
            _ => Vec::new(),
        }
    }
}

/// In PHP and Ruby, `a.b` gives a value and never the method itself.
fn is_field_read(value: &ExprRef) -> bool {
    matches!(value.kind(), ExpressionKind::Member { .. })
        && matches!(value.code.family(), Language::Php | Language::Ruby)
        && (value.name())
            .is_some_and(|name| name.starts_with(char::is_lowercase) && name != "class")
}

fn is_entry_point(member: &Symbol) -> bool {
    let name = member.name().to_lowercase();
    let definition = member.definition();
    definition.kind == DefinitionKind::Method
        && !definition.is_declaration
        && ENTRY_POINTS.contains(&name.trim_end_matches("async"))
}

fn annotated_by(call: &ExprRef) -> Option<Symbol> {
    let mut definitions = call.code.facts.each_definition();
    let (id, _) = definitions.find(|(_, each)| each.annotations.contains(&call.id))?;
    Some(call.code.symbol(id))
}

/// Where the local variable that holds a value is next passed to a call.
fn handed_on(value: &ExprRef) -> Option<ExprRef> {
    let facts = &value.code.facts;
    let binding = facts
        .bindings
        .iter()
        .find(|each| each.value == Some(value.id))?;
    let rest = Body::of_lines(&value.code, (value.line(), facts[binding.scope].end_line));
    let is_variable = |expr: &ExprRef| matches!(expr.kind(), ExpressionKind::Name(name) | ExpressionKind::Variable(name) if *name == binding.name);
    let is_passed = |expr: &ExprRef| {
        expr.parent()
            .is_some_and(|call| call.is_call() && Verb::of_call(&call) != Verb::Inert)
    };
    let mut passed = rest
        .exprs()
        .filter(|expr| expr.id > value.id && is_variable(expr) && is_passed(expr));
    let first = passed.next()?;
    let is_sent = |expr: &ExprRef| {
        expr.parent()
            .is_some_and(|call| Verb::of_call(&call) == Verb::Sends)
    };
    Some(
        [first.clone()]
            .into_iter()
            .chain(passed)
            .find(is_sent)
            .unwrap_or(first),
    )
}

/// The lines that run when a comparison holds, as far as they can be told: up to the next
/// comparison that does not follow at once, as the cases of one branch do.
fn branch(comparison: &ExprRef) -> Usage {
    let (code, start) = (&comparison.code, comparison.line());
    let scope_end = code.facts[code.facts[comparison.id].scope].end_line;
    let rest = Body::of_lines(
        code,
        (start, scope_end.min(start + MAX_BRANCH_LINES).max(start)),
    );
    let is_comparison = |expr: &ExprRef| matches!(expr.kind(), ExpressionKind::Compare { .. });
    let mut later = Vec::from_iter(rest.exprs().filter(is_comparison).map(|each| each.line()));
    later.sort_unstable();
    let mut last = start;
    let next = later
        .into_iter()
        .find(|line| *line > std::mem::replace(&mut last, *line) + 1);
    let end = next.map_or(rest.lines.1, |line| line - 1);
    let usage = Usage::handles(comparison, vec![Body::of_lines(code, (start, end))], false);
    // A choice among several keys is a dispatcher.
    Usage {
        is_likely: next.is_some(),
        ..usage
    }
}
