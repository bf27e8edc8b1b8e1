//! What an operand is: its kind, its class, and the names that describe it.

use context_core::internal::Symbol;
use context_core::internal::facts::ExpressionKind;
use context_resolve::{Declaration, Type};

use super::Links;
use super::code::{ExprRef, ParsedFile};
use super::select::Operand;

/// How many variables are followed for the names behind a value.
const MAX_NAME_STEPS: u32 = 8;

impl Links<'_, '_> {
    pub(super) fn kind_of(&self, operand: &Operand) -> &'static str {
        let of_symbol = |symbol: &Symbol| match symbol.definition().kind {
            kind if kind.is_callable() => "function",
            kind if kind.is_type() => "class",
            _ => "other",
        };
        let expr = match operand {
            Operand::Expression(expr) => expr,
            Operand::Symbol(symbol) => return of_symbol(symbol),
            Operand::Text(_) => return "text",
        };
        match self
            .origins(expr)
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
    pub(super) fn type_names(&self, operand: &Operand) -> Vec<String> {
        let Operand::Expression(expr) = operand else {
            return self.texts_of(operand);
        };
        let expr = &self.as_passed(expr);
        match expr.kind() {
            ExpressionKind::List(items) | ExpressionKind::Either(items) => {
                let each = items.iter().map(|id| Operand::Expression(expr.at(*id)));
                return self
                    .guard
                    .run(|| each.flat_map(|item| self.type_names(&item)).collect());
            }
            ExpressionKind::Literal(_) => return Vec::new(),
            _ => {}
        }
        let own = self.classes(expr);
        if !own.is_empty() {
            return own.iter().map(|class| class.name().to_owned()).collect();
        }
        // A dependency's class is known only by how it is written.
        let written = self.origins(expr).into_iter().filter_map(|origin| {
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
            Operand::Expression(expr) => self.add_names(expr, MAX_NAME_STEPS, &mut names),
            Operand::Symbol(symbol) => {
                names.push(symbol.name().to_owned());
                names.extend(self.base_names(symbol));
            }
            Operand::Text(text) => names.push(text.clone()),
        }
        names
    }

    /// The project's types that a class derives from, nearest first.
    pub(super) fn own_ancestors(&self, class: &Symbol) -> Vec<Symbol> {
        let supertypes = self.resolver.supertypes(class).into_iter();
        let own = supertypes.filter_map(|each| match each {
            Type::Project(ancestor) => Some(ancestor),
            _ => None,
        });
        own.collect()
    }

    pub(super) fn base_names(&self, class: &Symbol) -> Vec<String> {
        let ancestors = self.own_ancestors(class);
        let mut names = Vec::new();
        for each in [class.clone()].into_iter().chain(ancestors) {
            for base in &each.definition().bases {
                add_path(&ParsedFile::of(&each).expr(*base), &mut names);
            }
        }
        names
    }

    fn add_names(&self, expr: &ExprRef, steps: u32, names: &mut Vec<String>) {
        let Some(steps) = steps.checked_sub(1) else {
            return;
        };
        names.extend(expr.name().map(str::to_owned));
        let (written, value) = match (expr.kind(), self.declaration(expr)) {
            (ExpressionKind::This, _) => return names.push("this".to_owned()),
            (ExpressionKind::Either(options), _) => (None, options.last().map(|id| expr.at(*id))),
            (ExpressionKind::Cast { value, to }, _) => (Some(expr.at(*to)), Some(expr.at(*value))),
            (ExpressionKind::Index { object, .. }, _) => (None, Some(expr.at(*object))),
            (_, Some(Declaration::Binding(id))) => {
                let binding = &expr.code.facts[id];
                (
                    binding.declared_type.map(|id| expr.at(id)),
                    binding.value.map(|id| expr.at(id)),
                )
            }
            (_, Some(Declaration::Definition(symbol)))
                if symbol
                    .definition()
                    .value
                    .or(symbol.definition().declared_type)
                    .is_some() =>
            {
                self.resolver.depend_on_code_of(&symbol);
                let (code, definition) = (ParsedFile::of(&symbol), symbol.definition());
                (
                    definition.declared_type.map(|id| code.expr(id)),
                    definition.value.map(|id| code.expr(id)),
                )
            }
            // A property of what a call returned, as in `get().headers`, is another thing.
            _ => (
                None,
                expr.receiver()
                    .filter(|object| expr.is_call() || !object.is_call()),
            ),
        };
        written.iter().for_each(|written| add_path(written, names));
        match value {
            Some(value) if !matches!(value.kind(), ExpressionKind::This) => {
                self.add_names(&value, steps, names)
            }
            Some(_) => {}
            None => names.extend(imported_from(expr)),
        }
    }
}

/// Each name of a written path, and of what its first name was imported as.
fn add_path(path: &ExprRef, names: &mut Vec<String>) {
    for part in std::iter::successors(Some(path.clone()), ExprRef::receiver) {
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
fn imported_from(expr: &ExprRef) -> Option<String> {
    let (facts, name) = (&expr.code.facts, expr.name()?);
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
