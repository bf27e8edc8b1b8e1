//! Definitions in installed dependencies.

use context_core::internal::facts::DefinitionKind;
use context_core::internal::{Codebase, Role, Symbol, SymbolName, contains_word};
use context_core::{Confidence, Evidence, Query, Section};
use context_installed::{Found, Place, Request};
use context_resolve::Resolver;

use super::symbol::line_text;
use super::{outline, read, several};
use crate::fact_cache::load_or_parse;
use crate::findings::{Findings, Omitted, Order};
use crate::names::{Lookup, is_substantial};
use crate::query_context::QueryContext;

/// Room for a function with its documentation, beside the rest of an answer.
const USUAL_BUDGET: usize = 2_000;
/// Each request may list a package.
const MAX_REQUESTS: usize = 40;
/// A longer definition shows only its start, which has its documentation and its parameters.
const MAX_LINES: u32 = 70;
/// A longer type shows its start and the outline of its members.
const MAX_TYPE_LINES: u32 = 30;
const MAX_MENTIONS: usize = 5;
const SCORE: f32 = 10.0;

/// What the dependencies have under a name.
#[derive(Default)]
pub(super) struct Installed {
    pub(super) found: Vec<Found>,
    /// What is not installed, or not in what is.
    pub(super) notes: Vec<String>,
    pub(super) gaps: Vec<String>,
}

impl Installed {
    /// Looks for a name, unless `own` shows that the repository's source defines it.
    pub(super) fn of(
        cx: &QueryContext<'_>,
        resolver: &Resolver<'_>,
        written: &str,
        own: &Lookup,
        wants_scripts: bool,
    ) -> Self {
        let mut installed = Self::default();
        let (mut absences, mut asked) = (Vec::new(), Vec::new());
        for mut request in requests(cx, resolver, written, own) {
            let Ok((root, from)) = cx.roots().holding(&request.from) else {
                continue;
            };
            let manifest = context_graph::internal::nearest_manifest(&cx.snapshot, &request.from);
            let from = from.to_owned();
            // The files of one package share what is installed.
            request.from = manifest.map_or_else(|| root.folder.clone(), str::to_owned);
            if asked.contains(&request) || asked.len() >= MAX_REQUESTS {
                continue;
            }
            asked.push(request.clone());
            request.from = from;
            cx.forbid_caching();
            let Some(place) = Place::open(root.worktree.root(), &root.folder) else {
                continue;
            };
            let lookup = context_installed::Lookup {
                root: place,
                caches: cx.package_caches(),
                parse: &|file, text| load_or_parse(file, text, cx.store(), cx.interrupt()),
                interrupt: cx.interrupt(),
                wants_scripts,
            };
            let outcome = lookup.find(&request);
            absences.extend(outcome.absence);
            installed.gaps.extend(outcome.gaps);
            installed.found.extend(outcome.found);
        }
        // Beside a definition of the repository's own, only another definition is news.
        if !are_copies(cx, own) {
            installed.found.retain(|found| found.lacks.is_none());
            absences.clear();
        }
        installed.keep_best();
        if installed.found.iter().all(|found| found.lacks.is_some()) {
            installed.notes.extend(
                installed
                    .found
                    .iter()
                    .filter_map(|found| lack_note(cx, found)),
            );
            installed.notes.extend(absences.into_iter().next());
        }
        if !installed.found.is_empty() {
            cx.used("installed");
        }
        installed
    }

    /// Whether there is a definition or a module to show.
    pub(super) fn has_any(&self) -> bool {
        self.found
            .iter()
            .any(|found| found.lacks.is_none() || !found.symbols.is_empty())
    }

    /// Drops repeats, and what is only near if anything is exact.
    fn keep_best(&mut self) {
        let has_exact = self.found.iter().any(|found| found.lacks.is_none());
        let mut kept: Vec<Found> = Vec::new();
        for found in self
            .found
            .drain(..)
            .filter(|it| it.lacks.is_none() || !has_exact)
        {
            let is_same = |other: &Found| {
                other.symbols == found.symbols
                    && (!found.symbols.is_empty() || other.module == found.module)
            };
            if !kept.iter().any(is_same) {
                kept.push(found);
            }
        }
        let limit = if has_exact { several::MAX_ANSWERED } else { 1 };
        if has_exact && kept.len() > limit {
            let more = kept.len() - limit;
            self.notes.push(format!(
                "{more} more dependencies or types have the name. Qualify it to pick one."
            ));
        }
        kept.truncate(limit);
        self.found = kept;
    }

    /// Puts the definitions ahead of the other findings, with their source if it is wanted.
    pub(super) fn add_to(self, cx: &QueryContext<'_>, findings: &mut Findings, with_source: bool) {
        let mut others = std::mem::take(&mut findings.candidates);
        let mut sources = Vec::new();
        for found in &self.found {
            if found.symbols.is_empty() && found.lacks.is_none() {
                findings.push(
                    Evidence::new(Section::File, &*found.module).with_remark(&found.package),
                    SCORE,
                    Role::Source,
                );
                if cx.facts_by_path(&found.module).is_some() {
                    outline::add(cx, findings, &found.module);
                    let read = cx.hint(&Query::read([&found.module]));
                    findings.notes.push(format!(
                        "For the names that it takes from other modules: {read}"
                    ));
                }
            }
            for symbol in &found.symbols {
                findings.push(
                    labelled(symbol.evidence(Section::Definition), found),
                    SCORE,
                    Role::Source,
                );
                if !with_source {
                    continue;
                }
                let more = match &found.lacks {
                    Some(name) => lines_with(cx, symbol, name),
                    None => Vec::from_iter(start_of_source(cx, findings, symbol)),
                };
                if found.lacks.is_none() || more.is_empty() {
                    add_members(findings, symbol, found.lacks.is_some());
                }
                sources.extend(more);
            }
        }
        for source in sources {
            findings.push(source, SCORE / 2.0, Role::Source);
        }
        if !findings.candidates.is_empty() {
            findings.usual_budget = Some(USUAL_BUDGET);
            if others.is_empty() {
                findings.order = Order::Given;
            }
        }
        others.retain(|other| !findings.holds(&other.evidence));
        findings.candidates.extend(others);
        findings.notes.extend(self.notes);
        findings.gaps.extend(self.gaps);
    }
}

/// The modules that a name may come from. The repository's own definition rules them out, unless it is
/// in a test or a copy, only holds what is imported, or has an owner that is spelled otherwise.
fn requests(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    written: &str,
    own: &Lookup,
) -> Vec<Request> {
    let is_import = |symbol: &Symbol| {
        let lines = symbol.definition().start_line..=symbol.definition().end_line;
        !is_substantial(symbol)
            && symbol
                .facts
                .imports
                .iter()
                .any(|it| lines.contains(&it.position.line))
    };
    let name = SymbolName::parse(written);
    let owner = name.as_ref().and_then(|name| name.qualifiers.last());
    let is_respelled = |symbol: &Symbol| {
        let mut owners = symbol.facts.name_path(symbol.id).into_iter();
        owners.any(|own| owner.is_some_and(|it| it != own && it.eq_ignore_ascii_case(own)))
    };
    let is_weak = |symbol: &Symbol| {
        matches!(
            cx.role(&symbol.path),
            Role::Test | Role::Example | Role::Vendored
        ) || is_import(symbol)
            || is_respelled(symbol)
    };
    if !own.best.iter().all(|entity| is_weak(&entity.main)) {
        return Vec::new();
    }
    let in_file = written
        .split_once(':')
        .and_then(|(file, name)| Some((cx.resolve_file(file)?, name)));
    let (file, written) = in_file.map_or((None, written), |(file, name)| (Some(file), name));
    let written = written.trim_end_matches('!');
    let name = SymbolName::parse(written);
    let mut requests = name.map_or_else(Vec::new, |name| {
        Request::by_code(resolver, &name, file.as_deref())
    });
    let is_copy = are_copies(cx, own);
    requests.retain(|request| match cx.role(&request.from) {
        Role::Source => true,
        Role::Vendored => false,
        _ => is_copy,
    });
    if is_copy && requests.is_empty() && file.is_none() {
        requests = Request::by_spelling(resolver, written);
    }
    requests
}

/// Whether the repository has a name only in dependencies that no rule ignores, if at all.
pub(super) fn are_copies(cx: &QueryContext<'_>, own: &Lookup) -> bool {
    own.best
        .iter()
        .all(|entity| cx.role(&entity.main.path) == Role::Vendored)
}

fn lack_note(cx: &QueryContext<'_>, found: &Found) -> Option<String> {
    let (name, package) = (found.lacks.as_ref()?, &found.package);
    Some(match found.symbols.first() {
        Some(owner) => format!(
            "No definition of {name} was found in {} of {package}.",
            owner.qualified_name()
        ),
        None if cx.read_unlisted(&found.module).is_ok() => {
            format!(
                "No definition of {name} was found in {package}: {}",
                cx.hint(&Query::read([&found.module]))
            )
        }
        None => format!("No definition of {name} was found in {package}."),
    })
}

/// Says which package and version a row is from.
pub(super) fn labelled(row: Evidence, found: &Found) -> Evidence {
    match found.confidence {
        Confidence::Resolved => row.with_remark(&found.package),
        doubt => row.with_remark(&found.package).with_confidence(doubt),
    }
}

/// Adds the members that a type's source will not show.
fn add_members(findings: &mut Findings, symbol: &Symbol, adds_all: bool) {
    let definition = symbol.definition();
    let is_whole = definition.end_line - definition.start_line < MAX_TYPE_LINES && !adds_all;
    let is_wanted = |member: &Symbol| {
        let own = member.definition();
        let is_public = own.is_exported
            && !member.name().starts_with('_')
            && !own.signature.starts_with("protected ")
            || own.kind == DefinitionKind::Constructor;
        is_public && !(is_whole && definition.spans(own.start_line))
    };
    for member in outline::members(symbol)
        .into_iter()
        .filter(|_| !definition.kind.is_callable())
        .filter(is_wanted)
    {
        findings.push(
            member.evidence(Section::Definition).with_depth(1),
            outline::importance(&member),
            Role::Source,
        );
    }
    findings.limit(
        Section::Definition,
        usize::MAX,
        Query::symbol(&*symbol.path).with_all(true),
    );
}

/// The lines of a definition and its comment that hold a name, which a member made at run time may have.
fn lines_with(cx: &QueryContext<'_>, symbol: &Symbol, name: &str) -> Vec<Evidence> {
    let Some(source) = read::source_of(cx, symbol) else {
        return Vec::new();
    };
    let numbered = (source.range().map_or(1, |(start, _)| start)..)
        .zip(source.text().unwrap_or_default().lines());
    let holders = numbered
        .filter(|(_, line)| contains_word(line, name) && line.contains(&format!("{name}(")));
    let row = |(number, line)| {
        Evidence::new(Section::Mention, symbol.path.clone())
            .with_line(number)
            .with_text(line_text(line, name))
    };
    holders.take(MAX_MENTIONS).map(row).collect()
}

/// A definition with its documentation. Of a long one, the start, and a count of the rest.
fn start_of_source(
    cx: &QueryContext<'_>,
    findings: &mut Findings,
    symbol: &Symbol,
) -> Option<Evidence> {
    let whole = read::source_of(cx, symbol)?;
    let ((start, end), text) = (whole.range()?, whole.text()?);
    let is_callable = symbol.definition().kind.is_callable();
    let last = symbol.definition().start_line
        + if is_callable {
            MAX_LINES
        } else {
            MAX_TYPE_LINES
        };
    if start == end {
        return None;
    }
    if end <= last || cx.options.all {
        return Some(whole);
    }
    let rest = Query::read([format!("{}:{}-{end}", symbol.path, last + 1)]);
    findings.omissions.push(Omitted::new(
        Section::Source,
        (end - last) as usize,
        "more lines",
        rest,
    ));
    let kept = Vec::from_iter(text.split('\n').take((last - start + 1) as usize)).join("\n");
    Some(whole.with_range(start, last).with_text(kept))
}
