//! What a route finds: evidence before ranking and fitting, in the form that is cached.

use context_core::internal::facts::{DefinitionKind, FileFacts};
use context_core::internal::{Layout, Role};
use context_core::{Evidence, Query, Route, Section, TestCommand};
use serde::{Deserialize, Serialize};

use crate::lsp::LspTarget;

/// The score of source that the route has found room for. It is the last thing to be cut.
pub(crate) const STAYS_WHOLE: f32 = f32::MAX;

/// What a route found. It depends on the files and the question, never on the focus or the budget.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Findings {
    pub(crate) route: Route,
    /// What the question turned out to be about, for a host's backends.
    pub(crate) subject: String,
    pub(crate) candidates: Vec<Candidate>,
    /// What other readings of the question found. It follows the candidates as given, and is the
    /// first to go.
    pub(crate) further: Vec<Candidate>,
    /// The query that shows all of that, if `show_all` is only for the candidates.
    pub(crate) show_further: Option<Query>,
    pub(crate) order: Order,
    pub(crate) layout: Layout,
    /// The default budget, if what was found calls for another than the operation's.
    pub(crate) usual_budget: Option<usize>,
    pub(crate) overflows: Vec<Overflow>,
    /// The query that shows everything, for the sections that have no overflow of their own.
    pub(crate) show_all: Query,
    /// What the route itself left out.
    pub(crate) omissions: Vec<Omitted>,
    /// Matches that were only counted, in files that have plenty among the candidates.
    pub(crate) unlisted_matches: usize,
    pub(crate) commands: Vec<TestCommand>,
    /// What a language server may be asked about.
    pub(crate) lsp_target: Option<LspTarget>,
    /// What the question named was not found, and this is the nearest thing.
    pub(crate) is_second_best: bool,
    pub(crate) notes: Vec<String>,
    /// Notes which say that some lines are all there are. They go if any line is left out.
    pub(crate) claims: Vec<String>,
    /// Nothing could be proven, so what matches by name is shown beside what is inferred.
    pub(crate) shows_guesses: bool,
    /// A note which says that nothing uses the subject. Any gap takes it back.
    pub(crate) denial: Option<String>,
    /// The name whose every line the findings account for.
    pub(crate) accounted_name: Option<String>,
    /// Whatever could hide a result, a sentence each. Any makes the answer partial.
    pub(crate) gaps: Vec<String>,
    pub(crate) backends: Vec<String>,
    pub(crate) steps: Vec<String>,
}

/// A piece of evidence that competes for a place in the answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Candidate {
    pub(crate) evidence: Evidence,
    /// Positive, and comparable within a section.
    pub(crate) score: f32,
    pub(crate) role: Role,
}

/// How candidates are put in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Order {
    /// By section, then by score, role and nearness to the focus, with each file's lines together.
    /// Calls, types, links and tests stay as given within their sections.
    #[default]
    Ranked,
    /// By a score that already counts the role, and by nearness to the focus.
    Scored,
    /// As given. When some must go, the lowest scores go first.
    Given,
}

/// How much of a section to show, and how to get the rest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Overflow {
    pub(crate) section: Section,
    /// The most to show even if the budget has room, unless the caller picks this section.
    pub(crate) usual_limit: usize,
    pub(crate) query: Query,
}

/// Evidence that is left out, and the query that shows it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Omitted {
    pub(crate) section: Section,
    pub(crate) count: usize,
    pub(crate) what: String,
    pub(crate) query: Query,
}

impl Omitted {
    pub(crate) fn new(
        section: Section,
        count: usize,
        what: impl Into<String>,
        query: Query,
    ) -> Self {
        Self {
            section,
            count,
            what: what.into(),
            query,
        }
    }
}

impl Findings {
    /// Nothing yet. `show_all` is the query that gives this answer with no budget.
    pub(crate) fn new(route: Route, subject: impl Into<String>, show_all: Query) -> Self {
        Self {
            route,
            subject: subject.into(),
            show_all,
            candidates: Vec::new(),
            further: Vec::new(),
            show_further: None,
            order: Order::default(),
            layout: Layout::default(),
            usual_budget: None,
            overflows: Vec::new(),
            omissions: Vec::new(),
            unlisted_matches: 0,
            commands: Vec::new(),
            lsp_target: None,
            is_second_best: false,
            notes: Vec::new(),
            claims: Vec::new(),
            shows_guesses: false,
            denial: None,
            accounted_name: None,
            gaps: Vec::new(),
            backends: Vec::new(),
            steps: Vec::new(),
        }
    }

    /// Adds a candidate.
    pub(crate) fn push(&mut self, evidence: Evidence, score: f32, role: Role) {
        self.candidates.push(Candidate {
            evidence,
            score,
            role,
        });
    }

    /// Whether some evidence is at the same line already.
    pub(crate) fn holds(&self, evidence: &Evidence) -> bool {
        let all = self.candidates.iter().chain(&self.further);
        all.filter(|item| item.evidence.section() != Section::Namesake)
            .any(|item| {
                (item.evidence.path(), item.evidence.line()) == (evidence.path(), evidence.line())
            })
    }

    /// Whether a section has evidence, or a count of some.
    pub(crate) fn has(&self, section: Section) -> bool {
        (self.candidates.iter()).any(|item| item.evidence.section() == section)
            || self.omissions.iter().any(|it| it.section == section)
    }

    /// Adds the first new rows of another reading, and points to `query` for the rest.
    pub(crate) fn add_further(&mut self, mut rows: Vec<Candidate>, limit: usize, query: Query) {
        rows.retain(|row| !self.holds(&row.evidence));
        if let Some(next) = rows.get(limit) {
            let (section, count) = (next.evidence.section(), rows.len() - limit);
            let what = if section == Section::Reference {
                "more uses"
            } else {
                "more"
            };
            self.omissions
                .push(Omitted::new(section, count, what, query));
            rows.truncate(limit);
        }
        if self.layout == Layout::Tree && !rows.is_empty() {
            self.layout = Layout::TreeAndSections;
        }
        self.further.extend(rows);
    }

    /// Shows at most `usual_limit` items of a section, and points to `query` for the rest.
    pub(crate) fn limit(&mut self, section: Section, usual_limit: usize, query: Query) {
        self.overflows.push(Overflow {
            section,
            usual_limit,
            query,
        });
    }

    /// The limit and the query of a section, if it has its own.
    pub(crate) fn overflow(&self, section: Section) -> Option<&Overflow> {
        self.overflows
            .iter()
            .find(|overflow| overflow.section == section)
    }
}

/// Gives evidence for one line the range and name of the definition around it.
pub(crate) fn with_enclosing(evidence: Evidence, facts: &FileFacts) -> Evidence {
    let Some((line, id)) = evidence
        .line()
        .and_then(|line| Some((line, facts.enclosing(line)?)))
    else {
        return evidence;
    };
    let definition = &facts[id];
    let evidence = evidence.with_range(definition.start_line, definition.end_line);
    // The line that names a definition needs no label to say so, but its owner is news.
    let named = if definition.position.line == line {
        definition.parent
    } else {
        Some(id)
    };
    match named.filter(|id| facts[*id].kind != DefinitionKind::Namespace) {
        Some(id) => evidence.with_symbol(facts.qualified_name(id)),
        None => evidence,
    }
}
