//! One answer for a name that has a few definitions, with each row marked by the one it is about.

use std::cmp::Ordering;
use std::collections::HashMap;

use context_core::internal::Symbol;
use context_core::{Confidence, Section};

use crate::findings::{Candidate, Findings};
use crate::names::{Entity, Lookup, side};

/// With more definitions than this, the answer for each would bury the one that was meant.
pub(super) const MAX_ANSWERED: usize = 4;

/// Fills empty findings with what `answer` adds for each definition. A row is listed once, for the
/// definitions that it most surely concerns.
pub(super) fn answer_each(
    mut findings: Findings,
    lookup: &Lookup,
    answer: impl Fn(&mut Findings, &Entity),
) -> Findings {
    let mut rows: Vec<(Candidate, Vec<String>)> = Vec::new();
    let mut places = HashMap::new();
    let empty = findings.clone();
    for entity in &lookup.best {
        let mut own = empty.clone();
        answer(&mut own, entity);
        let label = target_label(&entity.main, &lookup.best);
        for item in own.candidates {
            let evidence = &item.evidence;
            // Why a line was set aside may differ between the definitions.
            let remark = evidence
                .remark()
                .filter(|_| distance(&item) == 0)
                .map(str::to_owned);
            let place = (
                evidence.section(),
                evidence.path().to_owned(),
                evidence.line(),
                remark,
            );
            let index = *places.entry(place).or_insert(rows.len());
            let Some((surest, labels)) = rows.get_mut(index) else {
                rows.push((item, vec![label.clone()]));
                continue;
            };
            match evidence.confidence().cmp(&surest.evidence.confidence()) {
                Ordering::Greater => (*surest, *labels) = (item, vec![label.clone()]),
                Ordering::Equal if !labels.contains(&label) => labels.push(label.clone()),
                Ordering::Equal | Ordering::Less => {}
            }
        }
        findings.omissions.append(&mut own.omissions);
    }
    // A line that one definition accounts for is not set aside for another.
    let mut nearest = HashMap::new();
    let line_of = |item: &Candidate| (item.evidence.path().to_owned(), item.evidence.line());
    for (item, _) in &rows {
        let known = nearest.entry(line_of(item)).or_insert(u8::MAX);
        *known = distance(item).min(*known);
    }
    rows.retain(|(item, _)| nearest.get(&line_of(item)) == Some(&distance(item)));
    findings.candidates.extend(rows.into_iter().map(labelled));
    findings
}

/// How far a row is from being a use of its definition.
fn distance(item: &Candidate) -> u8 {
    let evidence = &item.evidence;
    match evidence.section() {
        Section::Reference if evidence.confidence() == Some(Confidence::NameOnly) => 1,
        Section::Mention => 2,
        Section::Namesake => 3,
        _ => 0,
    }
}

fn labelled((mut item, labels): (Candidate, Vec<String>)) -> Candidate {
    let evidence = &item.evidence;
    let relation = match evidence.section() {
        _ if evidence.confidence() == Some(Confidence::NameOnly) => return item,
        Section::Reference | Section::Test => format!("to {}", labels.join(" or ")),
        Section::Call => format!("from {}", labels.join(" and ")),
        Section::Implementation | Section::Type | Section::Link => {
            format!("of {}", labels.join(" and "))
        }
        _ => return item,
    };
    let remark = match evidence.remark() {
        Some(own) => format!("{own}; {relation}"),
        None => relation,
    };
    item.evidence = item.evidence.with_remark(remark);
    item
}

/// What tells one candidate from the others: its owner if it can, and otherwise its path.
fn target_label(symbol: &Symbol, all: &[Entity]) -> String {
    let name = symbol.qualified_name();
    let namesakes = all
        .iter()
        .filter(|other| other.main.qualified_name() == name)
        .count();
    let is_beside =
        |other: &&Entity| other.main.path == symbol.path && other.main.qualified_name() == name;
    if symbol.name_from_file().is_some() {
        distinct_part(&symbol.path, all).to_owned()
    } else if namesakes == 1 {
        name
    } else if all.iter().filter(is_beside).count() > 1 {
        format!("{} {name}", side(symbol)).trim_start().to_owned()
    } else {
        distinct_part(&symbol.path, all).to_owned()
    }
}

/// The first folder or name in a path that no other candidate's path has.
fn distinct_part<'p>(path: &'p str, all: &[Entity]) -> &'p str {
    let others = || {
        all.iter()
            .map(|other| &*other.main.path)
            .filter(|other| *other != path)
    };
    let is_distinct = |part: &&str| others().all(|other| other.split('/').all(|own| own != *part));
    path.split('/').find(is_distinct).unwrap_or(path)
}
