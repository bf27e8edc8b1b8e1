//! Functions that are attached to an object at run time, and so are used by name alone:
//! `request.accepts = function () {}`, `defineGetter(request, 'host', function () {})`.

use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::facts::{
    Argument, Expression, ExpressionId, ExpressionKind, FileFacts, Scope, ScopeId,
};
use context_core::internal::{Codebase, Language, Symbol, is_word_character};

use super::propagate::Site;

/// The name under which a function is attached.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Attached {
    pub file: Arc<str>,
    /// What the object is called there.
    pub object: String,
    pub name: String,
    start_line: u32,
    end_line: u32,
}

impl Attached {
    /// A method that is defined by an assignment to an object.
    pub fn of(symbol: &Symbol) -> Option<Self> {
        let definition = symbol.definition();
        let object = symbol.facts.last_name(definition.owner?)?;
        (symbol.facts.language.family() == Language::TypeScript).then(|| Self {
            file: symbol.path.clone(),
            object: object.to_owned(),
            name: symbol.name().to_owned(),
            start_line: definition.start_line,
            end_line: definition.end_line,
        })
    }

    /// Those that a file attaches when it is loaded, under a name that is no definition's.
    pub fn all(file: &Arc<str>, facts: &FileFacts) -> Vec<Self> {
        let attached = |expression: &Expression| {
            let ((object, name), value) = match &expression.kind {
                ExpressionKind::Assign { target, value } => (assigned(facts, *target)?, *value),
                ExpressionKind::Call { arguments, .. } => match arguments.as_slice() {
                    [object, key, value] => (keyed(facts, object, key)?, value.value),
                    _ => return None,
                },
                _ => return None,
            };
            let bodies = bodies(facts, value);
            Some(Self {
                file: file.clone(),
                object: object.to_owned(),
                name: name.to_owned(),
                start_line: bodies.first()?.start_line,
                end_line: bodies.last()?.end_line,
            })
        };
        let top_level = facts
            .expressions
            .iter()
            .filter(|one| one.scope == ScopeId::FILE);
        top_level.filter_map(attached).collect()
    }

    pub fn spans(&self, line: u32) -> bool {
        (self.start_line..=self.end_line).contains(&line)
    }

    /// The places in some files that take a member of this name.
    pub fn uses(&self, codebase: &dyn Codebase, files: &[Arc<str>]) -> Vec<Site> {
        let mut sites = Vec::new();
        for path in files {
            let Some(facts) = codebase.facts(path) else {
                continue;
            };
            for expression in &facts.expressions {
                if let ExpressionKind::Member { object, name } = expression.kind
                    && facts[name] == *self.name
                {
                    sites.push(Site {
                        path: path.clone(),
                        line: expression.position.line,
                        confidence: self.likelihood(path, &facts, object),
                    });
                }
            }
        }
        sites
    }

    /// How likely a receiver is to be the object, by what it is called.
    fn likelihood(&self, file: &str, facts: &FileFacts, receiver: ExpressionId) -> Confidence {
        let is_same = match facts[receiver].kind {
            ExpressionKind::This => *file == *self.file,
            _ => facts
                .last_name(receiver)
                .is_some_and(|name| name.eq_ignore_ascii_case(&self.object)),
        };
        match is_same {
            true => Confidence::Inferred,
            false => Confidence::NameOnly,
        }
    }
}

/// That of a function, or those of a descriptor such as `{get() {}}`.
fn bodies(facts: &FileFacts, value: ExpressionId) -> Vec<&Scope> {
    let body = |id: ExpressionId| match facts[id].kind {
        ExpressionKind::Function(body) => Some(&facts[body]),
        _ => None,
    };
    match &facts[value].kind {
        ExpressionKind::Map(entries) => entries.iter().filter_map(|entry| body(entry.1)).collect(),
        _ => Vec::from_iter(body(value)),
    }
}

fn assigned(facts: &FileFacts, target: ExpressionId) -> Option<(&str, &str)> {
    match facts[target].kind {
        ExpressionKind::Member { object, name } => Some((facts.last_name(object)?, &facts[name])),
        _ => None,
    }
}

fn keyed<'a>(
    facts: &'a FileFacts,
    object: &Argument,
    key: &Argument,
) -> Option<(&'a str, &'a str)> {
    match facts[key.value].kind {
        ExpressionKind::Literal(name) if facts[name].chars().all(is_word_character) => {
            Some((facts.last_name(object.value)?, &facts[name]))
        }
        _ => None,
    }
}
