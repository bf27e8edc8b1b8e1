//! Turns the engine's answer into what this model needs of it, and into its entry in the ledger.

use std::collections::HashMap;

use context_core::internal::{BundleParts, Layout, Operation};
use context_core::{Bundle, Evidence, Query, Result, Route, Section, Status};
use context_session::digest;
use context_session::session::{
    Answer, FileRead, IN_CONTEXT, LineHashes, Place, Plan, Reason, Segment, State,
};

use super::tree::FileNow;
use super::{Delivery, bounded, count, session_hint};
use crate::Engine;
use crate::roots::Attribution;

/// This many of a search's places are remembered, to be restored after compaction.
const MAX_PLACES: usize = 3;
/// A shorter answer costs little more than a pointer to it.
const MIN_POINTER_TOKENS: u64 = 60;
const INSIST: &str = "repeat this call to have it again";

/// An answer with all that is needed from the disk, so that the session's lock is held briefly.
pub(super) struct Draft<'a> {
    engine: &'a Engine,
    call: String,
    is_read: bool,
    is_reply: bool,
    pub(super) parts: BundleParts,
    attribution: Attribution,
    files: HashMap<String, Option<FileNow>>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(engine: &'a Engine, query: &Query, form: Option<Delivery>) -> Result<Self> {
        let query = &Engine::checked(query)?;
        let (mut parts, attribution) = engine.answer(query)?;
        if let Some(form) = form {
            form.shape(engine, &mut parts);
        }
        let sources = parts.evidence.iter().filter(|item| is_source(item));
        let mut files = HashMap::new();
        for item in parts.evidence.iter().take(MAX_PLACES).chain(sources) {
            let file = files.entry(item.path().to_owned());
            file.or_insert_with(|| FileNow::read(engine, item.path()));
        }
        let asks_for_lines = parts.route == Route::Path && parts.evidence.iter().any(is_source);
        Ok(Self {
            engine,
            call: describe(query.operation()),
            is_read: asks_for_lines || matches!(query.operation(), Operation::Read(_)),
            is_reply: form.is_some(),
            parts,
            attribution,
            files,
        })
    }

    pub(super) fn finish(
        mut self,
        state: &State,
        session: &str,
        always_resend: bool,
    ) -> (Answer, Bundle) {
        let mut answer = Answer {
            call: self.call.clone(),
            is_search: !self.is_read,
            symbols: self.symbols(),
            places: self.places(),
            ..Answer::default()
        };
        if self.parts.evidence.iter().any(is_source) {
            self.shorten_sources(state, always_resend, &mut answer);
        } else {
            answer.reads.extend(self.outline());
            let resends = always_resend || state.repeats_shortened_call(&self.call);
            self.shorten_whole(state, resends, &mut answer);
        }
        if let Some(limit) = state.newly_passed_limit(&answer) {
            answer.has_request = true;
            self.parts.notes.push(format!(
                "This phase is past {limit}. To go on exploring, say what is still unknown: {}",
                session_hint(self.engine, session, &["extend", "REASON"])
            ));
        }
        self.attribution.apply(&mut self.parts.evidence);
        let bundle = Bundle::from_parts(self.parts);
        let whole = bundle.to_string();
        let text = if self.is_reply {
            bounded(whole.clone())
        } else {
            whole.clone()
        };
        if text != whole {
            disown(
                &mut answer,
                count(self.engine, &text),
                count(self.engine, &whole),
            );
        }
        answer.tokens = count(self.engine, &text);
        answer.returned = digest(text.trim_end().as_bytes());
        (answer, bundle)
    }

    fn symbols(&self) -> Vec<String> {
        let is_about_symbols = matches!(
            self.parts.route,
            Route::Symbol | Route::References | Route::Trace
        );
        // The members in an outline were listed, not inspected.
        let is_subject = |item: &&Evidence| match item.section() {
            Section::Source => true,
            Section::Definition => is_about_symbols && item.depth().is_none(),
            _ => false,
        };
        let subjects = self.parts.evidence.iter().filter(is_subject);
        subjects
            .filter_map(|item| Some(item.symbol()?.to_owned()))
            .collect()
    }

    fn places(&self) -> Vec<Place> {
        let place = |item: &Evidence| {
            Some(Place {
                path: item.path().to_owned(),
                target: item.target(),
                version: self.file(item)?.version.clone(),
            })
        };
        let best = self.parts.evidence.iter().take(MAX_PLACES);
        best.filter(|_| !self.is_read).filter_map(place).collect()
    }

    fn file(&self, item: &Evidence) -> Option<&FileNow> {
        self.files.get(item.path())?.as_ref()
    }

    /// A read that was over the budget has still opened its file.
    fn outline(&self) -> Option<FileRead> {
        let first = self
            .parts
            .evidence
            .first()
            .filter(|_| self.is_read && self.parts.route == Route::Path);
        first.map(|item| FileRead {
            path: item.path().to_owned(),
            reason: Reason::Outline,
            ..FileRead::default()
        })
    }

    /// Replaces an answer that the model has, word for word, by its first place.
    fn shorten_whole(&mut self, state: &State, resends: bool, answer: &mut Answer) {
        let text = self.parts.to_string();
        // An exhaustive search is for a program, and a partial answer must keep its warning.
        let may_shorten =
            self.parts.layout != Layout::Grep && self.parts.status == Status::Complete;
        let whole = digest(text.as_bytes());
        let is_known = may_shorten && !resends && state.has_resident_answer(&whole);
        match self.parts.evidence.first() {
            Some(first) if is_known && count(self.engine, &text) >= MIN_POINTER_TOKENS => {
                let remark = format!(
                    "{IN_CONTEXT}: all {} results, unchanged; {INSIST}",
                    self.parts.evidence.len()
                );
                self.parts.evidence = vec![
                    first
                        .clone()
                        .without_text()
                        .with_symbol("")
                        .with_remark(remark),
                ];
                self.parts.omissions.clear();
                self.parts.notes.clear();
                self.parts.layout = Layout::Tree;
                answer.is_shortened = true;
            }
            _ => answer.whole = whole,
        }
    }

    fn shorten_sources(&mut self, state: &State, always_resend: bool, answer: &mut Answer) {
        let is_repeat = state.repeats_shortened_call(&self.call);
        let mut evidence = Vec::new();
        for item in std::mem::take(&mut self.parts.evidence) {
            let Some(range) = item.range().filter(|_| is_source(&item)) else {
                evidence.push(item);
                continue;
            };
            // Lines that were clipped, or edited since the query, are sent and not remembered.
            let file = self
                .file(&item)
                .filter(|file| file.lines(range).as_deref() == item.text());
            let mut plan = match file {
                Some(file) => state.plan(item.path(), &file.version, &file.hashes, range),
                None => Plan::whole(range, Reason::NewLines),
            };
            // After another edit, the same call is ordinary work and no sign of a lost result.
            let insists = is_repeat && plan.reason != Reason::Changed;
            if (always_resend || insists) && plan.is_shortened() {
                plan = Plan::whole(range, Reason::Insisted);
            }
            answer.is_shortened |= plan.is_shortened();
            let pieces = match file {
                Some(file) if plan.is_shortened() => split(&item, file, &plan),
                _ => vec![item.clone()],
            };
            answer.reads.push(FileRead {
                reason: plan.reason,
                needs: plan.needs,
                ..record(self.engine, &item, file, &pieces)
            });
            evidence.extend(pieces);
        }
        self.parts.evidence = evidence;
    }
}

/// Enters an answer of which only `given` of `all` tokens reach the model, so that nothing points to it.
fn disown(answer: &mut Answer, given: u64, all: u64) {
    answer.whole.clear();
    for read in &mut answer.reads {
        read.version.clear();
        read.hashes = LineHashes::default();
        read.sent_lines = read.sent_lines * given / all.max(1);
        read.sent_tokens = read.sent_tokens * given / all.max(1);
    }
}

/// The ledger's record of a passage, of which `sent` is what the model was given.
pub(super) fn record(
    engine: &Engine,
    item: &Evidence,
    file: Option<&FileNow>,
    sent: &[Evidence],
) -> FileRead {
    let texts = sent.iter().filter_map(Evidence::text);
    FileRead {
        path: item.path().to_owned(),
        range: item.range(),
        symbol: item.symbol().map(str::to_owned),
        sent_lines: texts
            .clone()
            .map(|text| text.split('\n').count() as u64)
            .sum(),
        sent_tokens: texts.map(|text| count(engine, text)).sum(),
        version: file.map(|file| file.version.clone()).unwrap_or_default(),
        hashes: file
            .and_then(|file| file.hashes.slice(item.range()?))
            .unwrap_or_default(),
        ..FileRead::default()
    }
}

fn split(item: &Evidence, file: &FileNow, plan: &Plan) -> Vec<Evidence> {
    let is_changed = plan.reason == Reason::Changed;
    let piece = |segment: &Segment| {
        let (start, end) = segment.range;
        let piece = Evidence::new(Section::Source, item.path())
            .with_line(start)
            .with_range(start, end);
        let Some(old) = segment.known_from else {
            let text = file.lines(segment.range).unwrap_or_default();
            return piece
                .with_text(text)
                .with_remark(if is_changed { "now" } else { "" });
        };
        let mut remark = IN_CONTEXT.to_owned();
        if old != start {
            remark += &format!(" as lines {old}-{}", old + (end - start));
        }
        if plan.segments.len() == 1 {
            remark += &format!(", unchanged; {INSIST}");
        }
        piece.with_remark(remark)
    };
    plan.segments.iter().map(piece).collect()
}

fn is_source(item: &Evidence) -> bool {
    item.section() == Section::Source && item.text().is_some()
}

fn describe(operation: &Operation) -> String {
    const MAX_CHARS: usize = 200;
    let call = operation.command_line().arguments();
    call.chars().take(MAX_CHARS).collect()
}
