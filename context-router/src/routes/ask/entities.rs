//! Checks what a text may name against the repository, and answers for all that it has.
//!
//! The wording picks the part that leads. The other parts follow it in brief.

use context_core::internal::{Codebase, SearchOptions, Symbol, SymbolName, split_words};
use context_core::{Confidence, Query, Route, Section};
use context_links::{Direction, Links};
use context_resolve::Resolver;

use super::{between, is_really_a_file, keys, message, words};
use crate::findings::{Candidate, Findings, Omitted};
use crate::names::{Lookup, Subject, is_substantial};
use crate::plan::{Intent, Name, NameKind, Named};
use crate::query_context::QueryContext;
use crate::routes::{concept, context, references, search, several, trace};

/// How many rows a part that does not lead may add.
const FURTHER_ROWS: usize = 7;
const MAX_ENTITIES: usize = 3;

/// Something that a text names and the repository has.
struct Entity<'n> {
    name: &'n Name,
    found: Found,
}

enum Found {
    Symbol(Subject, Lookup),
    /// A key or a message, with the lines that hold it.
    Text(Box<Findings>),
}

pub(super) fn answer(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    named: &Named,
) -> Option<Findings> {
    let links = Links::new(resolver);
    let entities = find(cx, resolver, named);
    let is_about_names = named.names.iter().any(|name| name.is_subject);
    let traced = (named.flow.request.is_some()
        || is_about_names && wants_links(&links, named, &entities))
    .then(|| trace::from_names(cx, resolver, &links, &named.flow))
    .flatten();
    let (mut findings, others) = match (traced, entities.split_first()) {
        (Some(traced), _) => (traced, entities.as_slice()),
        (None, Some((first, rest))) if first.is_subject() => {
            (in_full(cx, resolver, &links, named, first), rest)
        }
        (None, Some(_)) => (words::answer(cx, resolver, named), entities.as_slice()),
        (None, None) => return None,
    };
    for entity in others {
        add_in_brief(cx, resolver, &mut findings, entity);
    }
    let mut functions = entities.iter().filter_map(Entity::function);
    if let Some(pair) = functions.next().zip(functions.next()) {
        between::add(cx, resolver, &mut findings, pair);
    }
    // A template or a helper may build the request where no rule sees it.
    if let Some((_, url)) = &named.flow.request
        && let Some(last) = url.rsplit('/').find(|part| split_words(part).count() > 1)
    {
        let query = search::show_all(&SearchOptions::words([last]));
        findings.add_further(keys::uses(cx, last), FURTHER_ROWS, query);
    }
    if !named.is_terse && findings.route != Route::Concept {
        concept::add_passages(cx, &mut findings, &named.flow.text);
    }
    let names = Vec::from_iter(entities.iter().map(Entity::spelling));
    if !names.is_empty() {
        let step = format!("the repository has {}", names.join(", "));
        findings.steps.insert(0, step);
    }
    Some(findings)
}

impl Entity<'_> {
    fn spelling(&self) -> &str {
        match &self.found {
            Found::Symbol(subject, _) => &subject.name,
            Found::Text(_) => &self.name.text,
        }
    }

    /// An owner and a member that fit together are no accident of prose.
    fn is_subject(&self) -> bool {
        self.name.is_subject || self.spelling() != self.name.text
    }

    /// The function that it is, if it is just one.
    fn function(&self) -> Option<&Symbol> {
        let Found::Symbol(_, lookup) = &self.found else {
            return None;
        };
        match lookup.best.as_slice() {
            [only] if only.main.definition().kind.is_callable() => Some(&only.main),
            _ => None,
        }
    }

    /// The owners that its spelling names.
    fn owners(&self) -> Vec<String> {
        SymbolName::parse(self.spelling()).map_or_else(Vec::new, |name| name.qualifiers)
    }
}

/// The entities of a text, the most exactly named first.
fn find<'n>(cx: &QueryContext<'_>, resolver: &Resolver<'_>, named: &'n Named) -> Vec<Entity<'n>> {
    let check = |name: &'n Name| {
        let found = match name.kind {
            NameKind::Symbol => symbol(cx, resolver, named, name).or_else(|| key(cx, name)),
            NameKind::Key => key(cx, name),
            NameKind::Message => super::shown_text(cx, &name.text)
                .map(Box::new)
                .map(Found::Text),
        };
        found.map(|found| Entity { name, found })
    };
    let names = named.names.iter();
    let names = names.take_while(|_| !cx.interrupt().should_stop());
    let mut entities: Vec<Entity<'n>> = names.filter_map(check).collect();
    entities.sort_by_key(|entity| {
        let is_defined = matches!(&entity.found, Found::Symbol(_, lookup) if is_distinct(lookup));
        (
            !entity.is_subject(),
            entity.owners().is_empty(),
            !is_defined,
        )
    });
    let mut kept: Vec<Entity<'n>> = Vec::new();
    for entity in entities {
        let is_covered = |known: &Entity<'_>| {
            known.spelling() == entity.spelling() || known.owners().contains(&entity.name.text)
        };
        if kept.len() < MAX_ENTITIES && !kept.iter().any(is_covered) {
            kept.push(entity);
        }
    }
    kept
}

/// Whether a name is that of a few functions or types, and not of many fields.
fn is_distinct(lookup: &Lookup) -> bool {
    lookup.best.len() <= several::MAX_ANSWERED
        && lookup.best.iter().any(|it| is_substantial(&it.main))
}

fn symbol(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    named: &Named,
    name: &Name,
) -> Option<Found> {
    let scope = Vec::from_iter(named.scope.iter().filter(|it| **it != name.text).cloned());
    let mut spellings = name.qualified.iter().chain([&name.text]);
    spellings.find_map(|spelling| {
        let subject = Subject {
            scope: scope.clone(),
            ..Subject::new(spelling)
        };
        let mut lookup = Lookup::of(cx, resolver, &subject);
        let is_free = |it: &crate::names::Entity| it.main.definition().parent.is_none();
        if name.is_function && lookup.best.iter().any(is_free) {
            let methods = lookup.best.extract_if(.., |it| !is_free(it));
            lookup.others.extend(methods);
        }
        let is_defined = !lookup.best.is_empty() && !is_really_a_file(cx, &subject, &lookup);
        is_defined.then_some(Found::Symbol(subject, lookup))
    })
}

/// A name that only the text has. The code may reach a dotted one by another first part.
fn key(cx: &QueryContext<'_>, name: &Name) -> Option<Found> {
    let text = name.text.trim_end_matches("()");
    // The uses of a dependency's method are better told by the types of their receivers.
    let is_method = text.starts_with(char::is_uppercase) || text.len() < name.text.len();
    if name.kind == NameKind::Symbol
        && (name.may_be_prose || name.intent == Intent::Uses && is_method)
    {
        return None;
    }
    let tail = text.split_once('.').map(|(_, tail)| tail);
    let mut findings = keys::answer(cx, text)
        .or_else(|| keys::answer(cx, tail.filter(|tail| tail.contains('.'))?))
        .or_else(|| {
            // A key may stand only in configuration or in a catalog.
            let is_key = name.kind == NameKind::Key && name.is_subject;
            is_key.then(|| super::shown_text(cx, text)).flatten()
        })?;
    if name.kind == NameKind::Key {
        findings = message::with_catalogs_followed(cx, findings);
    }
    let declarations = keys::declarations(cx, text);
    findings.candidates.extend(declarations);
    Some(Found::Text(Box::new(findings)))
}

fn speaks_of_links(links: &Links<'_, '_>, named: &Named) -> bool {
    let words = Vec::from_iter(named.flow.words.iter().map(String::as_str));
    named.flow.has_cue || !links.channels_named(&words).is_empty()
}

/// Whether runtime links should lead, if the names have any.
fn wants_links(links: &Links<'_, '_>, named: &Named, entities: &[Entity<'_>]) -> bool {
    let words = Vec::from_iter(named.flow.words.iter().map(String::as_str));
    let names_channel = !links.channels_named(&words).is_empty();
    let Some(Entity {
        name,
        found: Found::Symbol(_, lookup),
    }) = entities.first()
    else {
        return true;
    };
    if name.intent != Intent::Uses || named.flow.direction == Direction::Down {
        return speaks_of_links(links, named);
    }
    // Callers are plain calls, unless links are what is asked for or what runs the symbol.
    let asks_for_links = !links
        .channels_named(&words[..words.len().min(3)])
        .is_empty();
    let is_link = || {
        (lookup.best.iter().take(several::MAX_ANSWERED)).any(|it| {
            !links.served_by(&it.main).is_empty()
                || !links.with_name(it.main.name(), true, &words).is_empty()
        })
    };
    named.asks_which && asks_for_links || names_channel && is_link()
}

/// All that is known of the entity that leads.
fn in_full(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    links: &Links<'_, '_>,
    named: &Named,
    entity: &Entity<'_>,
) -> Findings {
    let (subject, lookup) = match &entity.found {
        Found::Symbol(subject, lookup) => (subject, lookup),
        Found::Text(findings) => {
            let mut findings = (**findings).clone();
            if entity.name.kind == NameKind::Message && speaks_of_links(links, named) {
                trace::add_to_passages(cx, links, &mut findings);
            }
            return findings;
        }
    };
    let bundle = |sections: &[Section]| context::of(cx, resolver, subject, lookup, sections);
    // All that there is to know of a field or a constant is where it is used.
    let is_value = !lookup.best.iter().any(|it| is_substantial(&it.main));
    let first: &[Section] = match entity.name.intent {
        Intent::Subtypes => &[Section::Implementation],
        Intent::Callees => &[Section::Call, Section::Type],
        Intent::Definition => return bundle(&[]),
        Intent::Unstated if named.is_terse && !is_value => return bundle(&[]),
        Intent::Uses | Intent::Unstated => {
            let mut findings = references::of(cx, resolver, subject, lookup);
            if let [only] = lookup.best.as_slice() {
                trace::add_senders(links, &mut findings, &only.main, &subject.name);
                trace::add_receivers(links, &mut findings, &only.main, &subject.name);
            }
            if entity.name.is_function && !lookup.others.is_empty() {
                let query = Query::symbol(&subject.name).with_all(true);
                let (count, what) = (lookup.others.len(), "with the same name");
                let omitted = Omitted::new(Section::Definition, count, what, query);
                findings.omissions.push(omitted);
            }
            return findings;
        }
    };
    let mut findings = bundle(first);
    add_in_brief(cx, resolver, &mut findings, entity);
    findings
}

/// Adds an entity's definition and its first uses after the part that leads.
fn add_in_brief(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    findings: &mut Findings,
    entity: &Entity<'_>,
) {
    let (mut rows, query) = match &entity.found {
        // Fields of that name are everywhere, and their uses would pass for those of the subject.
        Found::Symbol(_, lookup) if !is_distinct(lookup) && findings.route == Route::References => {
            return;
        }
        Found::Symbol(subject, lookup) => {
            let uses = references::of(cx, resolver, subject, lookup);
            (uses.candidates, Query::references(&subject.name))
        }
        Found::Text(own) => (own.candidates.clone(), own.show_all.clone()),
    };
    let is_sure = |item: &Candidate| item.evidence.confidence() != Some(Confidence::NameOnly);
    let is_message = entity.name.kind == NameKind::Message;
    rows.retain(|item| match item.evidence.section() {
        Section::Definition | Section::Reference => is_sure(item),
        Section::Match => is_message,
        _ => false,
    });
    rows.sort_by_key(|item| (item.evidence.section(), item.role));
    for item in &mut rows {
        if item.evidence.section() == Section::Reference && item.evidence.remark().is_none() {
            let remark = format!("to {}", entity.spelling());
            item.evidence = item.evidence.clone().with_remark(remark);
        }
    }
    // The uses of an event that matter are its two sides, so with both shown the rest are counted.
    let is_link = |item: &Candidate| item.evidence.section() == Section::Link;
    let has_both_sides = findings.route == Route::Trace && findings.further.iter().any(is_link);
    let limit = match &entity.found {
        Found::Symbol(_, lookup) if has_both_sides && entity.function().is_none() => {
            let is_new = |it: &&Candidate| {
                it.evidence.section() == Section::Definition && !findings.holds(&it.evidence)
            };
            rows.iter().filter(is_new).count().min(lookup.best.len())
        }
        _ => FURTHER_ROWS,
    };
    findings.add_further(rows, limit, query);
}
