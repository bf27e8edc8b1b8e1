//! Resolves names and types from the facts of files, which it asks for as it needs them.
//!
//! The core is a small abstract interpreter. An expression evaluates to the `Values` that it may
//! have, each with a confidence, and no values means that nothing is known. The queries compare
//! those values with a symbol. Most modules add methods to the one [`Resolver`], which holds the
//! memo tables and the depth guard.
//!
//! | Layer | Module | Job |
//! | --- | --- | --- |
//! | Queries | `definitions` | A name as someone wrote it, to definitions |
//! | | `uses` | The uses of a symbol in code, strings and templates, and what its name means on other lines |
//! | | `hierarchy` | Subtypes, overrides and the parts of one definition |
//! | | `body` | What a definition calls, and the types that it names |
//! | | `importers` | The files that import a file |
//! | | `inspect` | Single expressions and types, for link rules |
//! | | `boundary` | What is imported from outside, and what a module offers to others |
//! | | `kept` | The results that outlive a query, and what they depend on |
//! | Interpreter | `value`, `file`, `groups` | What an expression may be, and one file's indexed facts |
//! | | `evaluate` | An expression to its values |
//! | | `names`, `bindings` | A plain name in its scope, and local variables |
//! | | `imports`, `namespaces` | What an import binds, and namespaces that span files |
//! | | `members`, `outside` | Members, own, inherited and written outside their type |
//! | | `types`, `generics` | A written type to its values, and type parameters |
//! | | `calls`, `overloads`, `callbacks` | A call's result, its overload and its callback's parameters |
//! | | `literals` | Object literals that implement an interface |
//! | Heuristics | `library` | Collections and wrappers of libraries, whose source is not read |
//! | | `conventions` | Containers, object mappers and test fixtures |
//! | | `guess` | What the spelling of a name suggests |
//! | Languages | `languages` | One `Semantics` value each, which the layers above consult |
//! | | `modules` | An import's file, through manifests and with no parsing |
//!
//! Only `languages` and `modules` name a language. The words of libraries and frameworks are data,
//! in one file for each language under `conventions/` beside `src/`.

mod bindings;
mod body;
mod boundary;
mod callbacks;
mod calls;
mod conventions;
mod definitions;
mod evaluate;
mod file;
mod generics;
mod groups;
mod guess;
mod hierarchy;
mod importers;
mod imports;
mod inspect;
mod kept;
mod languages;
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

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use context_core::internal::facts::{
    BindingId, DefinitionId, ExpressionId, FileFacts, NameId, ScopeId,
};
use context_core::internal::{Codebase, Guard, Language, Mention, Symbol};
use foldhash::HashSet;

pub use boundary::Offer;
pub use importers::{Importers, cut_to_size, import_words, importers, module_name};
pub use inspect::{Declaration, Type};
pub use kept::Dependencies;
pub use modules::{Memo, best_match};
pub use uses::{Doubt, Namesake, OtherLine, Use, UseKind};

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
    /// Every file that has been given a number, in that order.
    numbered: RefCell<Vec<File>>,
    values: Memo<(u32, MemoKey), (Values, Dependencies)>,
    /// By the family and folder that they are seen from.
    top_levels: Memo<(Language, Rc<str>), Rc<TopLevels>>,
    /// The words whose mentions cost nothing more to ask for.
    searched: RefCell<HashSet<String>>,
    recorder: kept::Recorder,
    guard: Guard,
}

/// A computation on one file, whose result is memoized.
#[derive(Clone, PartialEq, Eq, Hash)]
enum MemoKey {
    Meaning(ExpressionId),
    Type(ExpressionId),
    Binding(BindingId),
    Content(DefinitionId),
    Bases(DefinitionId),
    Import(usize),
    Export(Rc<str>),
    Outside(DefinitionId, Rc<str>),
    Global(NameId, ScopeId),
    Opened(Rc<str>),
}

/// By name.
type TopLevels = Memo<String, Rc<namespaces::Namespaced>>;

impl<'a> Resolver<'a> {
    /// A resolver that has read nothing yet.
    pub fn new(codebase: &'a dyn Codebase) -> Self {
        Self {
            codebase,
            modules: Modules::new(codebase),
            files: Memo::default(),
            numbered: RefCell::default(),
            values: Memo::default(),
            top_levels: Memo::default(),
            searched: RefCell::default(),
            recorder: kept::Recorder::default(),
            guard: Guard::new(MAX_DEPTH, MAX_STEPS),
        }
    }

    /// What was wrong with the manifests read so far, a sentence each, with path and line.
    pub fn notes(&self) -> Vec<String> {
        self.modules.notes()
    }

    fn file(&self, path: &Arc<str>) -> Option<File> {
        self.files.get_or(path.clone(), || {
            let facts = self.codebase.facts(path)?;
            Some(self.add_file(path, facts))
        })
    }

    fn file_of(&self, symbol: &Symbol) -> File {
        match self.files.get(&symbol.path).flatten() {
            // Indexes mean nothing in the facts of another version of the file.
            Some(file) if Arc::ptr_eq(&file.facts, &symbol.facts) => file,
            _ => {
                let file = self.add_file(&symbol.path, symbol.facts.clone());
                self.files.insert(symbol.path.clone(), Some(file.clone()));
                file
            }
        }
    }

    fn add_file(&self, path: &Arc<str>, facts: Arc<FileFacts>) -> File {
        let mut numbered = self.numbered.borrow_mut();
        let file = File::new(numbered.len() as u32, path.clone(), facts);
        numbered.push(file.clone());
        file
    }

    fn numbered(&self, number: u32) -> File {
        self.numbered.borrow()[number as usize].clone()
    }

    /// Several files, parsed on all cores.
    fn files(&self, paths: &[Arc<str>]) -> Vec<File> {
        let unseen = paths.iter().filter(|path| self.files.get(*path).is_none());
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

    /// Computes a result once. One that depends on itself sees no values.
    fn memoized(&self, file: &File, key: MemoKey, find: impl FnOnce() -> Values) -> Values {
        let own_body = self.enter(file, &key);
        let key = (file.number, key);
        if let Some((values, dependencies)) = self.values.get(&key) {
            self.depend_on(&dependencies);
            return values;
        }
        let cuts = self.guard.cuts();
        self.values.insert(key.clone(), Default::default());
        let (values, dependencies) = self.recording_beside(own_body, || self.guard.run(find));
        if self.guard.cuts() == cuts || self.guard.is_idle() {
            self.values.insert(key, (values.clone(), dependencies));
        } else {
            // Asked from a shallower place, it may get further.
            self.values.remove(&key);
        }
        values
    }
}

fn family(symbol: &Symbol) -> Language {
    symbol.facts.language.family()
}
