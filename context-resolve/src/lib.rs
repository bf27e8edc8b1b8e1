//! Resolves names and types from the facts of files, which it asks for as it needs them.
//!
//! The core is a small abstract interpreter. An expression evaluates to the `Values` that it may
//! have, each with a confidence, and no values means that nothing is known. The queries at the top
//! (`uses`, `definitions`, `hierarchy`, `body`, `inspect`) compare those values with a symbol.

mod bindings;
mod body;
mod callbacks;
mod calls;
mod conventions;
mod definitions;
mod evaluate;
mod exports;
mod file;
mod generics;
mod guess;
mod hierarchy;
mod importers;
mod imports;
mod inspect;
mod library;
mod literals;
mod members;
mod modules;
mod names;
mod namespaces;
mod outside;
mod overloads;
mod types;
mod uses;
mod value;

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::sync::Arc;

use context_core::internal::facts::{BindingId, DefinitionId, ExpressionId, NameId, ScopeId};
use context_core::internal::{Codebase, Language, Mention, Symbol};

pub use importers::{Importers, cut_to_size, import_words, importers, module_name};
pub use inspect::{Declaration, Type};
pub use modules::Memo;
pub use uses::{Use, UseKind};

use file::File;
use modules::Modules;
use value::Values;

/// How many evaluations may wait on each other. It keeps a debug build within a 2 MiB stack.
const MAX_DEPTH: u32 = 96;
/// How many evaluations one outermost evaluation may start.
const MAX_STEPS: u32 = 20_000;

/// Answers questions about the names in one snapshot. Make one for each query.
pub struct Resolver<'a> {
    codebase: &'a dyn Codebase,
    modules: Modules<'a>,
    files: Memo<Arc<str>, Option<File>>,
    file_count: Cell<u32>,
    values: Memo<(u32, Question), Values>,
    namespace_members: Memo<(Language, String, String, String), Vec<Symbol>>,
    /// The words whose mentions cost nothing more to ask for.
    searched: RefCell<HashSet<String>>,
    depth: Cell<u32>,
    steps: Cell<u32>,
    /// How often a guard has cut an evaluation short.
    cuts: Cell<u32>,
}

/// Something asked of one file, whose answer is remembered.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Question {
    Meaning(ExpressionId),
    Type(ExpressionId),
    Binding(BindingId),
    Content(DefinitionId),
    Bases(DefinitionId),
    Import(usize),
    Export(Box<str>),
    Outside(DefinitionId, Box<str>),
    Global(NameId, ScopeId),
}

impl<'a> Resolver<'a> {
    /// A resolver that has read nothing yet.
    pub fn new(codebase: &'a dyn Codebase) -> Self {
        Self {
            codebase,
            modules: Modules::new(codebase),
            files: Memo::default(),
            file_count: Cell::new(0),
            values: Memo::default(),
            namespace_members: Memo::default(),
            searched: RefCell::default(),
            depth: Cell::new(0),
            steps: Cell::new(0),
            cuts: Cell::new(0),
        }
    }

    /// What was wrong with the manifests read so far, a sentence each, with path and line.
    pub fn notes(&self) -> Vec<String> {
        self.modules.notes()
    }

    fn file(&self, path: &Arc<str>) -> Option<File> {
        self.files.get_or(path.clone(), || {
            let facts = self.codebase.facts(path)?;
            Some(File::new(self.next_file_number(), path.clone(), facts))
        })
    }

    fn file_of(&self, symbol: &Symbol) -> File {
        match self.files.get(&symbol.path).flatten() {
            // Indexes mean nothing in the facts of another version of the file.
            Some(file) if Arc::ptr_eq(&file.facts, &symbol.facts) => file,
            _ => {
                let number = self.next_file_number();
                let file = File::new(number, symbol.path.clone(), symbol.facts.clone());
                self.files.insert(symbol.path.clone(), Some(file.clone()));
                file
            }
        }
    }

    fn next_file_number(&self) -> u32 {
        self.file_count.replace(self.file_count.get() + 1)
    }

    /// Several files, parsed on all cores.
    fn files(&self, paths: &[Arc<str>]) -> Vec<File> {
        let unseen = paths.iter().filter(|path| self.files.get(path).is_none());
        let unseen: Vec<&str> = unseen.map(|path| &**path).collect();
        if unseen.len() > 2 {
            self.codebase.prefetch(&unseen);
        }
        paths.iter().filter_map(|path| self.file(path)).collect()
    }

    fn mentions(&self, words: &[&str]) -> Vec<Mention> {
        let owned = words.iter().map(|word| (*word).to_owned());
        self.searched.borrow_mut().extend(owned);
        self.codebase.mentions(words)
    }

    /// Computes an answer once. A question that depends on itself sees no values.
    fn remembered(&self, file: &File, question: Question, find: impl FnOnce() -> Values) -> Values {
        let key = (file.number, question);
        if let Some(values) = self.values.get(&key) {
            return values;
        }
        let cuts = self.cuts.get();
        self.values.insert(key.clone(), Values::default());
        let values = self.guarded(find);
        if self.cuts.get() == cuts || self.depth.get() == 0 {
            self.values.insert(key, values.clone());
        } else {
            // Asked from a shallower place, it may get further.
            self.values.remove(&key);
        }
        values
    }

    /// Runs one level deeper, unless that is too deep or too much has been done.
    fn guarded<T: Default>(&self, work: impl FnOnce() -> T) -> T {
        let depth = self.depth.get();
        let steps = if depth == 0 { 0 } else { self.steps.get() + 1 };
        if depth >= MAX_DEPTH || steps > MAX_STEPS {
            self.cuts.set(self.cuts.get().wrapping_add(1));
            return T::default();
        }
        self.steps.set(steps);
        self.depth.set(depth + 1);
        let result = work();
        self.depth.set(depth);
        result
    }
}

fn family(symbol: &Symbol) -> Language {
    symbol.facts.language.family()
}
