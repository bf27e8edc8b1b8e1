//! From a name as someone wrote it to the definitions that they mean.

mod near;

use std::cmp::Reverse;
use std::collections::HashMap;

use context_core::internal::facts::DefinitionKind;
use context_core::internal::{
    Language, Role, Symbol, SymbolName, component_name, path, split_words,
};
use context_resolve::Resolver;

use crate::query_context::QueryContext;
pub(crate) use near::near_symbols;

/// How many namesakes a definition is compared with, so that thousands take linear time.
const MAX_COMPARED: usize = 200;

/// A symbol that is asked about.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Subject {
    /// A plain or qualified name, `PATH:NAME` or `PATH:LINE`.
    pub(crate) name: String,
    /// Words that may tell which of several is meant, as `frontend` in `save in the frontend`.
    pub(crate) scope: Vec<String>,
    /// The name may differ in case, underscores and a closing `?` or `!`.
    pub(crate) any_style: bool,
}

impl Subject {
    pub(crate) fn new(name: &str) -> Self {
        Self {
            name: name.trim().to_owned(),
            scope: Vec::new(),
            any_style: false,
        }
    }

    pub(crate) fn in_any_style(self) -> Self {
        Self {
            any_style: true,
            ..self
        }
    }
}

/// One thing to a programmer: a definition with its overloads, prototypes and other parts.
#[derive(Clone, Debug)]
pub(crate) struct Entity {
    /// The part that has the body.
    pub(crate) main: Symbol,
    /// Every part, the main one too.
    pub(crate) parts: Vec<Symbol>,
}

/// What a name means.
#[derive(Debug, Default)]
pub(crate) struct Lookup {
    /// The entities that fit equally well. More than one means that the name is ambiguous.
    pub(crate) best: Vec<Entity>,
    /// Namesakes that are less likely to be meant, such as test doubles and generated stubs.
    pub(crate) others: Vec<Entity>,
}

impl Lookup {
    pub(crate) fn of(cx: &QueryContext<'_>, resolver: &Resolver<'_>, subject: &Subject) -> Self {
        let symbols = match in_file(cx, &subject.name) {
            Some(symbols) => symbols,
            None => SymbolName::parse(&subject.name)
                .or_else(|| with_dashes(&subject.name))
                .map(|name| match subject.any_style {
                    true => near::restyled(cx, resolver, &name),
                    false => resolver.definitions(&name),
                })
                .unwrap_or_default(),
        };
        let entities = group(resolver, symbols);
        let mut scope = subject.scope.clone();
        if subject.name.contains('#') || subject.name.contains(".prototype.") {
            scope.push("instance".to_owned());
        }
        let fit = |entity: &Entity| likelihood(cx, &entity.main, &scope);
        let top = entities.iter().map(fit).max();
        let (best, others) = entities
            .into_iter()
            .partition(|entity| Some(fit(entity)) == top);
        Self { best, others }
    }

    /// A spelling of an entity that a later command will take to mean just that entity.
    pub(crate) fn address(&self, subject: &Subject, entity: &Entity) -> String {
        let is_as_written =
            !subject.any_style && (self.others.is_empty() || subject.scope.is_empty());
        if self.best.len() == 1 && is_as_written {
            return subject.name.clone();
        }
        let main = &entity.main;
        let all = || {
            self.best
                .iter()
                .chain(&self.others)
                .map(|other| &other.main)
        };
        let qualified = main.qualified_name();
        let has_owner = qualified != main.name();
        if has_owner
            && all()
                .filter(|other| other.qualified_name() == qualified)
                .count()
                == 1
        {
            qualified
        } else if all().filter(|other| other.path == main.path).count() == 1 {
            format!("{}:{}", main.path, main.name())
        } else {
            format!("{}:{}", main.path, main.definition().position.line)
        }
    }
}

/// A name such as `web-server`, which a shell function or a Terraform resource may have.
fn with_dashes(text: &str) -> Option<SymbolName> {
    let mut name = SymbolName::parse(&text.replace('-', "_"))?;
    name.name = text
        .get(text.len().checked_sub(name.name.len())?..)?
        .to_owned();
    Some(name)
}

/// The name that other code spells for a symbol.
pub(crate) fn written_name(symbol: &Symbol) -> String {
    (symbol.name_from_file()).unwrap_or_else(|| symbol.name().to_owned())
}

/// Splits `PATH:A-B` or `PATH:A` into the path and the lines, as written. `PATH:A-` has no end.
pub(crate) fn split_range(target: &str) -> (&str, Option<(u32, Option<u32>)>) {
    let number = |text: &str| {
        let digits = text.trim_start_matches('L');
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| digits.parse().unwrap_or(u32::MAX))
    };
    let parse = || {
        let (file, lines) = target.rsplit_once([':', '#'])?;
        // Compilers print `PATH:LINE:COLUMN`.
        if let Some((file, line)) = file.rsplit_once(':')
            && let Some(line) = number(line).filter(|_| number(lines).is_some())
        {
            return Some((file, Some((line, None))));
        }
        let range = match lines.split_once('-') {
            Some((start, "")) => (number(start)?, Some(u32::MAX)),
            Some((start, end)) => (number(start)?, Some(number(end)?)),
            None => (number(lines)?, None),
        };
        Some((file, Some(range)))
    };
    parse().unwrap_or((target, None))
}

/// The definitions that `PATH:NAME` or `PATH:LINE` picks, or `None` if no file is named.
fn in_file(cx: &QueryContext<'_>, text: &str) -> Option<Vec<Symbol>> {
    let (file, rest) = text.match_indices([':', '#']).find_map(|(index, _)| {
        let (file, rest) = text.split_at(index);
        Some((
            cx.resolve_file(file)
                .or_else(|| cx.resolve_unlisted(file))?,
            rest,
        ))
    })?;
    let facts = cx.facts_by_path(&file)?;
    let ids: Vec<_> = match split_range(rest).1 {
        Some((line, _)) => {
            let starts_here = facts.each_definition().find(|(_, definition)| {
                definition.kind != DefinitionKind::Namespace
                    && (definition.start_line..=definition.position.line).contains(&line)
            });
            starts_here
                .map(|(id, _)| id)
                .or_else(|| facts.enclosing(line))
                .into_iter()
                .collect()
        }
        None => {
            let SymbolName { qualifiers, name } = SymbolName::parse(rest)?;
            let wanted: Vec<&str> = qualifiers
                .iter()
                .chain([&name])
                .map(String::as_str)
                .collect();
            let ending_with = |names: &[&str]| -> Vec<_> {
                let ids = facts.each_definition().map(|(id, _)| id);
                ids.filter(|id| facts.name_path(*id).ends_with(names))
                    .collect()
            };
            match ending_with(&wanted) {
                none if none.is_empty() && name == component_name(&file) => {
                    ending_with(&["default"])
                }
                found => found,
            }
        }
    };
    let symbol = |id| Symbol {
        path: file.as_str().into(),
        facts: facts.clone(),
        id,
    };
    Some(ids.into_iter().map(symbol).collect())
}

fn group(resolver: &Resolver<'_>, mut symbols: Vec<Symbol>) -> Vec<Entity> {
    // Parts with a body come first, so that each declaration finds the entity that it declares.
    // A component comes before the variables that load it under its name.
    symbols.sort_by_key(|symbol| (is_secondary(symbol), symbol.name_from_file().is_none()));
    let mut entities: Vec<Entity> = Vec::new();
    let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
    for symbol in symbols {
        let namesakes = by_name.entry(symbol.qualified_name()).or_default();
        // A file's definitions come together, so its own entity is the last.
        let mut compared = namesakes.iter().take(MAX_COMPARED).chain(namesakes.last());
        match compared.find(|index| is_part_of(resolver, &symbol, &entities[**index].main)) {
            Some(index) => entities[*index].parts.push(symbol),
            None => {
                namesakes.push(entities.len());
                entities.push(Entity {
                    main: symbol.clone(),
                    parts: vec![symbol],
                });
            }
        }
    }
    entities
}

/// Whether a definition belongs to another that has the same qualified name.
fn is_part_of(resolver: &Resolver<'_>, part: &Symbol, main: &Symbol) -> bool {
    let is_c = |symbol: &Symbol| symbol.facts.language.family() == Language::C;
    let is_prototype = part.definition().is_declaration && is_c(part) && is_c(main);
    main.path == part.path && !resolver.are_on_two_sides(main, part)
        || is_prototype
        || part.definition().kind == DefinitionKind::Extension
        || resolver.is_same(main, part)
}

fn is_secondary(symbol: &Symbol) -> bool {
    let definition = symbol.definition();
    definition.is_declaration || definition.kind == DefinitionKind::Extension
}

/// Whether a definition is a function or a type, as opposed to a value that happens to share a name.
pub(crate) fn is_substantial(symbol: &Symbol) -> bool {
    let kind = symbol.definition().kind;
    kind.is_callable() || kind.is_type()
}

/// The word that tells a static method from an instance's of the same name.
pub(crate) fn side(symbol: &Symbol) -> &'static str {
    let definition = symbol.definition();
    match definition.kind {
        DefinitionKind::Method if definition.is_static => "static",
        DefinitionKind::Method => "instance",
        _ => "",
    }
}

/// How likely a definition is to be the one meant. Greater is likelier.
fn likelihood(cx: &QueryContext<'_>, symbol: &Symbol, scope: &[String]) -> impl Ord + use<> {
    let role = cx.role(&symbol.path);
    let place = format!(
        "{} {} {}",
        symbol.path,
        symbol.qualified_name(),
        side(symbol)
    );
    let in_place = |word: &str| split_words(&place).any(|other| other.eq_ignore_ascii_case(word));
    let scope_words = scope
        .iter()
        .flat_map(|hint| split_words(hint))
        .filter(|word| in_place(word));
    let definition = symbol.definition();
    let is_in_folder =
        |hint: &String| hint.contains('/') && path::is_within(&symbol.path, hint.trim_matches('/'));
    (
        role < Role::Generated,
        scope.iter().any(is_in_folder),
        scope_words.count(),
        !cx.view.is_remote(&symbol.path),
        Reverse(role),
        // A table or a message often has the name of the code that works with it.
        !symbol.facts.language.is_declarative(),
        is_substantial(symbol),
        // A class outranks its own constructors.
        definition.kind.is_type(),
    )
}
