//! Results about one file that outlive the query, and the function bodies that they rest on.
//!
//! Most of what the resolver learns of a file comes from that file and from the outlines of others.
//! Where inference looks into a function from outside it, as for a result with no declared type,
//! that body is recorded. An edit to any other body leaves the results for other files standing.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use context_core::internal::facts::{BodyId, ScopeId};
use foldhash::HashSet;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{File, MemoKey, Resolver};

/// What is being evaluated. Files are given by their numbers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Place {
    /// Nothing whose result is shared.
    #[default]
    Nowhere,
    /// The file that a kept result is about.
    Subject(u32),
    Outline,
    Body(u32, BodyId),
}

#[derive(Default)]
pub(super) struct Dependencies {
    place: Cell<Place>,
    recorded: RefCell<HashSet<(u32, BodyId)>>,
}

impl Resolver<'_> {
    /// The result of a question for each file that can be parsed. Only the files for which none
    /// was kept are loaded.
    pub(super) fn kept<T: Serialize + DeserializeOwned>(
        &self,
        paths: &[Arc<str>],
        question: u64,
        find: impl Fn(&File) -> T,
    ) -> Vec<(Arc<str>, T)> {
        let results = self.codebase.kept_results();
        let load = |path: &Arc<str>| postcard::from_bytes(&results?.get(path, question)?).ok();
        let known: Vec<Option<T>> = paths.iter().map(load).collect();
        let missing = paths
            .iter()
            .zip(&known)
            .filter(|(_, known)| known.is_none());
        self.files(&Vec::from_iter(missing.map(|(path, _)| path.clone())));
        let find_and_keep = |path: &Arc<str>| {
            let file = self
                .file(path)
                .filter(|_| !self.codebase.interrupt().should_stop())?;
            let found = self.within(Place::Subject(file.number), || find(&file));
            // A later query would not know to repeat what is wrong with a manifest.
            if let Some(results) = results.filter(|_| self.notes().is_empty())
                && let Ok(bytes) = postcard::to_stdvec(&found)
            {
                results.keep(path, question, bytes);
            }
            Some(found)
        };
        let pairs = paths.iter().zip(known);
        pairs
            .filter_map(|(path, known)| {
                Some((path.clone(), known.or_else(|| find_and_keep(path))?))
            })
            .collect()
    }

    /// Runs one step of evaluation, and records the body that it enters.
    pub(super) fn tracked<T>(&self, file: &File, key: &MemoKey, step: impl FnOnce() -> T) -> T {
        let facts = &file.facts;
        let body = match *key {
            MemoKey::Meaning(id) | MemoKey::Type(id) => facts.bodies().of_expression(facts, id),
            MemoKey::Binding(id) => facts.bodies().of_binding(facts, id),
            _ => None,
        };
        let Some(body) = body else {
            return self.within(Place::Outline, step);
        };
        self.depend_on(file, body);
        self.within(Place::Body(file.number, body), step)
    }

    /// Records that a function's body is read as it is written, and not evaluated.
    pub(super) fn depend_on_scope(&self, file: &File, scope: ScopeId) {
        if let Some(body) = file.facts.bodies().of_scope(scope) {
            self.depend_on(file, body);
        }
    }

    fn depend_on(&self, file: &File, body: BodyId) {
        let is_from_outside = match self.dependencies.place.get() {
            Place::Nowhere => false,
            Place::Subject(subject) => subject != file.number,
            place => place != Place::Body(file.number, body),
        };
        if is_from_outside
            && let Some(results) = self.codebase.kept_results()
            && (self.dependencies.recorded.borrow_mut()).insert((file.number, body))
        {
            results.depend_on(&file.path, body);
        }
    }

    fn within<T>(&self, place: Place, work: impl FnOnce() -> T) -> T {
        let outer = self.dependencies.place.replace(place);
        let result = work();
        self.dependencies.place.set(outer);
        result
    }
}
