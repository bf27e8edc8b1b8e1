//! The filters of a selector, which turn an operand into texts.

use context_core::internal::facts::ExpressionKind;
use context_core::internal::{Symbol, english, split_words};

use super::Links;
use super::code::{Code, Term};
use super::rules::Filter;
use super::select::{Operand, View};
use super::text::{HOLE, KEY_PARAMETER, product};
use context_resolve::{Declaration, Type};

/// How many variables are followed for the names behind a value.
const MAX_NAME_STEPS: u32 = 8;

impl Links<'_, '_> {
    pub(super) fn filtered(
        &self,
        view: &View<'_>,
        operand: &Operand,
        filter: &Filter,
    ) -> Vec<String> {
        let path = &view.site.code.path;
        let texts = || self.texts_of(operand).into_iter();
        match filter {
            Filter::After(mark) => texts()
                .map(|text| text.rsplit(mark).next().unwrap_or(&text).to_owned())
                .collect(),
            Filter::Before(mark) => texts()
                .map(|text| {
                    text.rsplit_once(mark)
                        .map_or(&*text, |(head, _)| head)
                        .to_owned()
                })
                .collect(),
            Filter::Replace(from, to) => texts().map(|text| text.replace(from, to)).collect(),
            Filter::Trim(mark) => texts()
                .map(|text| text.trim_start_matches(mark).to_owned())
                .collect(),
            Filter::Bases => match operand {
                Operand::Symbol(class) => self.base_names(class),
                _ => Vec::new(),
            },
            Filter::Lower => texts().map(|text| text.to_lowercase()).collect(),
            Filter::Text => texts()
                .filter(|text| !text.is_empty() && *text != HOLE.to_string())
                .collect(),
            Filter::Url => texts()
                .filter(|text| text.contains(['/', KEY_PARAMETER]))
                .collect(),
            Filter::Environment => texts().flat_map(|name| self.setting(path, &name)).collect(),
            Filter::Expand => texts().map(|text| self.expand(path, &text)).collect(),
            Filter::Format => texts()
                .flat_map(|text| self.format(view, operand, &text))
                .collect(),
            Filter::Kind => vec![self.kind_of(operand).to_owned()],
            Filter::Names => self.names(operand),
            Filter::Plural => texts().flat_map(|text| english::plurals(&text)).collect(),
            Filter::Snake => texts().map(|text| snake(&text)).collect(),
            Filter::Type => self.type_names(operand),
        }
    }

    /// Fills `%s`, `{}` and `{0}` from the arguments after the format, and `{a}` from keywords.
    fn format(&self, view: &View<'_>, format: &Operand, mut rest: &str) -> Vec<String> {
        let (Some(call), Operand::Term(format)) = (&view.site.term, format) else {
            return Vec::new();
        };
        let arguments: Vec<_> = call
            .positional()
            .filter(|each| each.id > format.id)
            .collect();
        let mut in_order = arguments.iter().cloned();
        let mut texts = vec![String::new()];
        while let Some((before, name, after)) = next_placeholder(rest) {
            let argument = match name.parse::<usize>() {
                Ok(index) => arguments.get(index).cloned(),
                Err(_) if name.is_empty() => in_order.next(),
                Err(_) => call.keyword(name),
            };
            let values = argument.map_or_else(|| vec![HOLE.to_string()], |each| self.texts(&each));
            texts = product(&product(&texts, &[before.to_owned()]), &values);
            rest = after;
        }
        product(&texts, &[rest.to_owned()])
    }

    fn kind_of(&self, operand: &Operand) -> &'static str {
        let of_symbol = |symbol: &Symbol| match symbol.definition().kind {
            kind if kind.is_callable() => "function",
            kind if kind.is_type() => "class",
            _ => "other",
        };
        let term = match operand {
            Operand::Term(term) => term,
            Operand::Symbol(symbol) => return of_symbol(symbol),
            Operand::Text(_) => return "text",
        };
        match self
            .origins(term)
            .first()
            .map(|origin| (origin.kind(), origin))
        {
            Some((ExpressionKind::Function(_), _)) => "function",
            Some((ExpressionKind::Literal(_) | ExpressionKind::Concat(_), _)) => "text",
            Some((ExpressionKind::Map(_), _)) => "map",
            Some((ExpressionKind::List(_), _)) => "list",
            Some((_, origin)) if origin.is_call() => "call",
            Some((_, origin)) => self.referents(origin).first().map_or("other", of_symbol),
            None => "other",
        }
    }

    /// The plain name of the class that an operand is, or is an instance of.
    fn type_names(&self, operand: &Operand) -> Vec<String> {
        let Operand::Term(term) = operand else {
            return self.texts_of(operand);
        };
        let term = &self.as_passed(term);
        match term.kind() {
            ExpressionKind::List(items) | ExpressionKind::Either(items) => {
                let each = items.iter().map(|id| Operand::Term(term.at(*id)));
                return self
                    .guard
                    .run(|| each.flat_map(|item| self.type_names(&item)).collect());
            }
            ExpressionKind::Literal(_) => return Vec::new(),
            _ => {}
        }
        let own = self.classes(term);
        if !own.is_empty() {
            return own.iter().map(|class| class.name().to_owned()).collect();
        }
        // A dependency's class is known only by how it is written.
        let written = self.origins(term).into_iter().filter_map(|origin| {
            let name = origin
                .name()
                .filter(|name| name.starts_with(char::is_uppercase))?;
            let is_method = origin.is_call()
                && !matches!(origin.kind(), ExpressionKind::New { .. })
                && origin.receiver().is_some();
            (!is_method).then(|| name.to_owned())
        });
        written.collect()
    }

    /// The names that say what something is: its own, its type's, those of the calls that made it
    /// and of the module that it came from. For a class, its own and those of all its bases.
    pub(super) fn names(&self, operand: &Operand) -> Vec<String> {
        let mut names = Vec::new();
        match operand {
            Operand::Term(term) => self.add_names(term, MAX_NAME_STEPS, &mut names),
            Operand::Symbol(symbol) => {
                names.push(symbol.name().to_owned());
                names.extend(self.base_names(symbol));
            }
            Operand::Text(text) => names.push(text.clone()),
        }
        names
    }

    pub(super) fn base_names(&self, class: &Symbol) -> Vec<String> {
        let ancestors = self
            .resolver
            .supertypes(class)
            .into_iter()
            .filter_map(|each| match each {
                Type::Project(ancestor) => Some(ancestor),
                _ => None,
            });
        let mut names = Vec::new();
        for each in [class.clone()].into_iter().chain(ancestors) {
            for base in &each.definition().bases {
                add_path(&Code::of(&each).term(*base), &mut names);
            }
        }
        names
    }

    fn add_names(&self, term: &Term, steps: u32, names: &mut Vec<String>) {
        let Some(steps) = steps.checked_sub(1) else {
            return;
        };
        names.extend(term.name().map(str::to_owned));
        let (written, value) = match (term.kind(), self.declaration(term)) {
            (ExpressionKind::This, _) => return names.push("this".to_owned()),
            (ExpressionKind::Either(options), _) => (None, options.last().map(|id| term.at(*id))),
            (ExpressionKind::Cast { value, to }, _) => (Some(term.at(*to)), Some(term.at(*value))),
            (ExpressionKind::Index { object, .. }, _) => (None, Some(term.at(*object))),
            (_, Some(Declaration::Binding(id))) => {
                let binding = &term.code.facts[id];
                (
                    binding.declared_type.map(|id| term.at(id)),
                    binding.value.map(|id| term.at(id)),
                )
            }
            (_, Some(Declaration::Definition(symbol)))
                if symbol
                    .definition()
                    .value
                    .or(symbol.definition().declared_type)
                    .is_some() =>
            {
                let (code, definition) = (Code::of(&symbol), symbol.definition());
                (
                    definition.declared_type.map(|id| code.term(id)),
                    definition.value.map(|id| code.term(id)),
                )
            }
            // A property of what a call returned, as in `get().headers`, is another thing.
            _ => (
                None,
                term.receiver()
                    .filter(|object| term.is_call() || !object.is_call()),
            ),
        };
        written.iter().for_each(|written| add_path(written, names));
        match value {
            Some(value) if !matches!(value.kind(), ExpressionKind::This) => {
                self.add_names(&value, steps, names)
            }
            Some(_) => {}
            None => names.extend(imported_from(term)),
        }
    }
}

/// Each name of a written path, and of what its first name was imported as.
fn add_path(path: &Term, names: &mut Vec<String>) {
    for part in std::iter::successors(Some(path.clone()), Term::receiver) {
        names.extend(part.name().map(str::to_owned));
        names.extend(
            part.receiver()
                .is_none()
                .then(|| imported_from(&part))
                .flatten(),
        );
    }
}

/// The last part of the module that a plain name was imported from.
fn imported_from(term: &Term) -> Option<String> {
    let (facts, name) = (&term.code.facts, term.name()?);
    let is_named = |local| &facts[local] == name;
    let import = facts
        .imports
        .iter()
        .find(|import| import.local.is_some_and(is_named))?;
    import
        .module
        .rsplit(['/', '\\', ':'])
        .next()
        .map(str::to_owned)
}

/// The text before the next placeholder, its name or number, and the text after it.
fn next_placeholder(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_at(text.find(['%', '{'])?);
    match rest.strip_prefix('{') {
        Some(open) => {
            let (inside, after) = open.split_once('}')?;
            Some((before, inside.split(':').next()?, after))
        }
        None => {
            let verb = rest.find(|character: char| character.is_ascii_alphabetic())?;
            Some((before, "", &rest[verb + 1..]))
        }
    }
}

fn snake(text: &str) -> String {
    split_words(text)
        .collect::<Vec<_>>()
        .join("_")
        .to_lowercase()
}
