//! Follows a request into its package, and on through re-exports and supertypes into others.

use std::collections::VecDeque;
use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::facts::{DefinitionKind, Imported};
use context_core::internal::{Interrupt, Language, Role, Symbol, SymbolName, path};
use context_resolve::Resolver;

use crate::ecosystems::{self, Located, Scene};
use crate::package::{Package, Parse, Sources};
use crate::places::{Caches, Place};
use crate::requests::Request;

/// How many modules one request may lead through. A class of a framework can have dozens of traits.
const MAX_MODULES: usize = 48;
/// A name that more definitions of a package have says nothing by itself.
const MAX_BY_NAME: usize = 3;

/// Looks for requests among what is installed for one root.
pub struct Lookup<'a> {
    /// The root, which the files that ask count from.
    pub root: Place,
    /// The caches that may be read.
    pub caches: &'a Caches,
    /// Parses a package's file.
    pub parse: Parse<'a>,
    /// Says when to stop.
    pub interrupt: &'a Interrupt,
    /// After a type declaration, also find the script that it describes.
    pub wants_scripts: bool,
}

/// What a request came to.
#[derive(Debug, Default)]
pub struct Outcome {
    /// What it names, declarations first. Failing that, the nearest thing that is there.
    pub found: Vec<Found>,
    /// Why there is no package to look in, as a sentence.
    pub absence: Option<String>,
    /// Whatever could have hidden a definition, a sentence each.
    pub gaps: Vec<String>,
}

/// Definitions in one package. Their paths are as an answer shows them.
#[derive(Clone, Debug)]
pub struct Found {
    /// The package and its version, such as `httpx 0.28.1`.
    pub package: String,
    /// The file or folder of the module that was asked.
    pub module: String,
    /// The definitions, with their overloads. There are none if the module itself is meant.
    pub symbols: Vec<Symbol>,
    /// `Inferred` if only the name led to them.
    pub confidence: Confidence,
    /// The member that was asked for, and that they were not found to have.
    pub lacks: Option<String>,
}

impl Found {
    fn is_exact(&self) -> bool {
        self.lacks.is_none() && self.confidence == Confidence::Resolved
    }
}

impl Lookup<'_> {
    /// Looks for one request, whose file counts from the root.
    pub fn find(&self, request: &Request) -> Outcome {
        let mut outcome = self.follow(request, false);
        if request.is_try {
            outcome.absence = None;
            outcome.found.retain(Found::is_exact);
            outcome
                .found
                .iter_mut()
                .for_each(|found| found.confidence = Confidence::Inferred);
        }
        let is_declared = |found: &Found| {
            let has_body = |it: &Symbol| {
                !matches!(
                    it.definition().kind,
                    DefinitionKind::Interface | DefinitionKind::Alias
                )
            };
            found.lacks.is_none()
                && found
                    .symbols
                    .iter()
                    .any(|it| it.path.contains(".d.") && has_body(it))
        };
        if self.wants_scripts
            && request.family == Language::TypeScript
            && outcome.found.iter().any(is_declared)
        {
            let scripts = self.follow(request, true).found;
            outcome
                .found
                .extend(scripts.into_iter().filter(|it| it.lacks.is_none()));
        }
        outcome
    }

    fn follow(&self, first: &Request, wants_scripts: bool) -> Outcome {
        let scene = Scene {
            root: &self.root,
            caches: self.caches,
            wants_scripts,
        };
        let (mut pending, mut seen) = (VecDeque::from([first.clone()]), Vec::new());
        let (mut outcome, mut nearest) = (Outcome::default(), Vec::new());
        while let Some(request) = pending.pop_front() {
            if seen.len() >= MAX_MODULES || self.interrupt.should_stop() {
                outcome
                    .gaps
                    .push(format!("The search in {} was cut short.", first.module));
                break;
            }
            match ecosystems::locate(&scene, &request) {
                Located::Package(package, names) => {
                    let sources = Sources::new(&package, self.parse, self.interrupt);
                    let (found, onward) = search(&package, &sources, &request, &names);
                    if found.is_exact() {
                        outcome.found = vec![found];
                        return outcome;
                    }
                    nearest.push(found);
                    let gaps = sources.gaps().into_iter();
                    outcome
                        .gaps
                        .extend(gaps.map(|gap| format!("In {}, {gap}.", package.label())));
                    for next in onward {
                        if !seen.contains(&next) && !pending.contains(&next) {
                            pending.push_back(next);
                        }
                    }
                }
                Located::Absent(reason) => drop(outcome.absence.get_or_insert(reason)),
                Located::Unknown => {}
            }
            seen.push(request);
        }
        outcome.found.extend(
            nearest
                .into_iter()
                .min_by_key(|it| (it.lacks.is_some(), it.symbols.is_empty())),
        );
        outcome
    }
}

/// The best that one package has for some names, and the requests by which they may leave it.
fn search(
    package: &Package,
    sources: &Sources<'_>,
    request: &Request,
    names: &[String],
) -> (Found, Vec<Request>) {
    let resolver = Resolver::new(sources);
    let offer = resolver.offered(request.family, &package.entry, names);
    let exits = offer
        .exits
        .iter()
        .map(|(exit, depth)| (exit.clone(), &names[*depth..]));
    let wildcards = reexported_modules(&resolver, &package.entry)
        .into_iter()
        .filter(|_| offer.depth == 0);
    let onward = exits
        .chain(wildcards.map(|module| (module, names)))
        .filter_map(|(exit, rest)| {
            // Only npm installs a package's dependencies beside or within it.
            let from = match request.family {
                Language::TypeScript => path::join(&package.folder, &package.entry)?,
                _ => request.from.clone(),
            };
            let next = Request::of_type(&from, request.family, &exit, rest)?;
            Some(Request {
                via: Some(package.name.clone()),
                ..next
            })
        });
    let onward = onward.collect();
    let (mut symbols, mut confidence) = (offer.symbols, Confidence::Resolved);
    let mut lacks = names
        .get(offer.depth)
        .filter(|name| *name != "default")
        .cloned();
    if lacks.is_some()
        && let Some(named) = by_name(&resolver, names)
    {
        (symbols, confidence, lacks) = (named, Confidence::Inferred, None);
    }
    let shown = |symbol: Symbol| Symbol {
        path: package.shown(&symbol.path).into(),
        ..symbol
    };
    let found = Found {
        package: package.label(),
        module: package.shown(&package.entry),
        symbols: with_overloads(&symbols).into_iter().map(shown).collect(),
        confidence,
        lacks,
    };
    (found, onward)
}

/// The other packages whose every name a module passes on.
fn reexported_modules(resolver: &Resolver<'_>, entry: &str) -> Vec<context_resolve::Type> {
    let file: Arc<str> = entry.into();
    let Some(facts) = resolver.codebase().facts(entry) else {
        return Vec::new();
    };
    let is_python = facts.language.family() == Language::Python;
    let imports = facts.imports.iter().enumerate();
    let wildcards = imports
        .filter(|(_, it)| it.imported == Imported::Everything && (it.is_exported || is_python));
    wildcards
        .filter_map(|(index, _)| resolver.imported_from_outside(&file, index))
        .collect()
}

/// The few definitions that have the last names, for a package whose exports cannot be followed.
fn by_name(resolver: &Resolver<'_>, names: &[String]) -> Option<Vec<Symbol>> {
    let (name, owners) = names.split_last()?;
    let owner = owners
        .last()
        .filter(|owner| *owner != "default" && owner.starts_with(char::is_uppercase));
    let wanted = SymbolName {
        qualifiers: Vec::from_iter(owner.cloned()),
        name: name.clone(),
    };
    let mut symbols = resolver.definitions(&wanted);
    symbols.retain(|symbol| {
        // Objects of scripts get their members in ways that their types do not show.
        let may_be_member =
            owner.is_some() || symbol.facts.language.family() == Language::TypeScript;
        let is_member = symbol.facts.name_path(symbol.id).len() > 1;
        !matches!(Role::of(&symbol.path), Role::Test | Role::Example)
            && (may_be_member || !is_member)
    });
    // A package is often built several times over, for each kind of module.
    symbols.sort_by_key(Symbol::qualified_name);
    symbols.dedup_by_key(|symbol| symbol.qualified_name());
    Some(symbols).filter(|symbols| (1..=MAX_BY_NAME).contains(&symbols.len()))
}

/// Some definitions, and all those of the same files that have the same names.
fn with_overloads(symbols: &[Symbol]) -> Vec<Symbol> {
    let mut all = Vec::new();
    for symbol in symbols {
        let own = symbol.facts.name_path(symbol.id);
        for (id, definition) in symbol.facts.each_definition() {
            let is_namesake =
                definition.name == symbol.definition().name && symbol.facts.name_path(id) == own;
            if is_namesake
                && definition.kind != DefinitionKind::Extension
                && !all.contains(&symbol.sibling(id))
            {
                all.push(symbol.sibling(id));
            }
        }
    }
    // A private field often has the name of the method that sets it.
    if all.iter().any(|symbol| symbol.definition().is_exported) {
        all.retain(|symbol| {
            symbol.definition().is_exported || symbol.definition().kind != DefinitionKind::Field
        });
    }
    all
}
