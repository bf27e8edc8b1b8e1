//! Results about one file that outlive the query, and the function bodies that they rest on.
//!
//! Most of what the resolver learns of a file comes from that file and from the outlines of others.
//! Where inference looks into a function, as for a result with no declared type, the body is
//! recorded. An edit to a body then costs only the results that recorded it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use context_core::internal::Symbol;
use context_core::internal::facts::{BodyId, ScopeId};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{File, MemoKey, Resolver};

/// A function's body, with the number of its file.
type Body = (u32, BodyId);

/// The function bodies that some work has read. A memo keeps them beside its value, so that whoever
/// takes the value can [depend on](Resolver::depend_on) them too.
#[derive(Clone, Default)]
pub struct Dependencies(Option<Rc<[Body]>>);

impl Dependencies {
    fn bodies(&self) -> &[Body] {
        self.0.as_deref().unwrap_or_default()
    }
}

#[derive(Default)]
pub(super) struct Recorder {
    /// What the running recordings have read, the outermost first.
    read: RefCell<Vec<Body>>,
    recordings: Cell<u32>,
    /// How often something was read that cannot be recorded.
    unrecorded: Cell<u64>,
}

impl Resolver<'_> {
    /// The result of a question for each file that can be parsed. A result is found only if none
    /// was kept that `holds`, and only then is the file loaded.
    pub fn kept<T: Serialize + DeserializeOwned>(
        &self,
        paths: &[Arc<str>],
        question: u64,
        holds: impl Fn(&T) -> bool,
        find: impl Fn(&Arc<str>) -> Option<T>,
    ) -> Vec<(Arc<str>, T)> {
        // What a kept result rests on is not known here, so nothing can be built on it and kept.
        self.do_not_keep();
        let results = self.codebase.kept_results();
        let load = |path: &Arc<str>| postcard::from_bytes(&results?.get(path, question)?).ok();
        let known: Vec<Option<T>> = paths.iter().map(|path| load(path).filter(&holds)).collect();
        let missing = paths
            .iter()
            .zip(&known)
            .filter(|(_, known)| known.is_none());
        self.files(&Vec::from_iter(missing.map(|(path, _)| path.clone())));
        let with_result = |(path, known): (&Arc<str>, Option<T>)| {
            let result = known.or_else(|| self.find_and_keep(path, question, &find))?;
            Some((path.clone(), result))
        };
        paths.iter().zip(known).filter_map(with_result).collect()
    }

    /// Parses on all cores the files for which a question has no kept result.
    pub fn prefetch_for(&self, paths: &[Arc<str>], question: u64) {
        let results = self.codebase.kept_results();
        let is_missing =
            |path: &&Arc<str>| results.and_then(|all| all.get(path, question)).is_none();
        self.files(&Vec::from_iter(paths.iter().filter(is_missing).cloned()));
    }

    fn find_and_keep<T: Serialize>(
        &self,
        path: &Arc<str>,
        question: u64,
        find: impl Fn(&Arc<str>) -> Option<T>,
    ) -> Option<T> {
        if self.codebase.interrupt().should_stop() {
            return None;
        }
        let unrecorded = self.recorder.unrecorded.get();
        let (found, dependencies) = self.recording(|| find(path));
        let found = found?;
        // A later query would not know to repeat what is wrong with a manifest.
        let may_keep = self.recorder.unrecorded.get() == unrecorded && self.notes().is_empty();
        if let Some(results) = self.codebase.kept_results().filter(|_| may_keep)
            && let Ok(bytes) = postcard::to_stdvec(&found)
        {
            let bodies = dependencies.bodies().iter();
            let bodies = bodies.map(|(file, body)| (self.numbered(*file).path.clone(), *body));
            results.keep(
                path,
                question,
                bytes,
                bodies.filter(|(other, _)| other != path).collect(),
            );
        }
        Some(found)
    }

    /// Says that the results that are being found rest on more than can be recorded.
    pub fn do_not_keep(&self) {
        self.recorder.unrecorded.update(|count| count + 1);
    }

    /// Does some work, and gives what it has read. The work around it depends on that too.
    pub fn recording<T>(&self, work: impl FnOnce() -> T) -> (T, Dependencies) {
        self.recording_beside(None, work)
    }

    /// The same, but for one body that the caller knows of.
    pub(super) fn recording_beside<T>(
        &self,
        known: Option<Body>,
        work: impl FnOnce() -> T,
    ) -> (T, Dependencies) {
        let Recorder {
            read, recordings, ..
        } = &self.recorder;
        let start = read.borrow().len();
        recordings.update(|count| count + 1);
        let result = work();
        recordings.update(|count| count - 1);
        let mut own = Vec::from_iter(
            read.borrow_mut()
                .drain(start..)
                .filter(|body| Some(*body) != known),
        );
        own.sort_unstable();
        own.dedup();
        self.record(&own);
        (result, Dependencies((!own.is_empty()).then(|| own.into())))
    }

    fn record(&self, bodies: &[Body]) {
        if self.recorder.recordings.get() > 0 {
            self.recorder.read.borrow_mut().extend_from_slice(bodies);
        }
    }

    /// Records that the work in hand uses a value which rests on these.
    pub fn depend_on(&self, dependencies: &Dependencies) {
        self.record(dependencies.bodies());
    }

    /// Records that a definition's body or value is read as it is written, and not evaluated.
    pub fn depend_on_code_of(&self, symbol: &Symbol) {
        let (file, definition) = (self.file_of(symbol), symbol.definition());
        let of_value = definition.value.map(|value| file.facts[value].scope);
        for scope in [Some(definition.scope), definition.body, of_value]
            .into_iter()
            .flatten()
        {
            self.depend_on_scope(&file, scope);
        }
    }

    pub(super) fn depend_on_scope(&self, file: &File, scope: ScopeId) {
        let body = file.facts.bodies().of_scope(scope);
        self.record(body.map(|body| (file.number, body)).as_slice());
    }

    /// What changes if any of the bodies does.
    pub fn digest_of(&self, dependencies: &Dependencies) -> u64 {
        let digest =
            |(file, body): &Body| self.numbered(*file).facts.digests().bodies[*body as usize];
        dependencies
            .bodies()
            .iter()
            .map(digest)
            .fold(0, u64::wrapping_add)
    }

    /// Records the body that a step of evaluation is in, if any.
    pub(super) fn enter(&self, file: &File, key: &MemoKey) -> Option<Body> {
        let facts = &file.facts;
        let body = match *key {
            MemoKey::Meaning(id) | MemoKey::Type(id) => facts.bodies().of_expression(facts, id)?,
            MemoKey::Binding(id) => facts.bodies().of_binding(facts, id)?,
            _ => return None,
        };
        self.record(&[(file.number, body)]);
        Some((file.number, body))
    }
}
