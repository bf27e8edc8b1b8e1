//! The walk from a change back to its tests.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::facts::DefinitionKind;
use context_core::internal::{Codebase, Language, Role, Symbol, is_word_character, path};
use foldhash::{HashMap, HashSet};

use super::attached::Attached;
use super::by_name;
use super::parse_budget::ParseBudget;
use super::propagate::{Site, fanout_divisor};
use super::test_files::{family, is_in_test, is_test_file};
use super::trail::{Node, Trail};
use super::{Change, Clue, Impact, Signal};
use context_graph::internal::formats::source_text;
use context_links::Links;
use context_resolve::{Resolver, UseKind};
use context_resolve::{import_words, importers, module_name};

/// A changed test is run whatever else is.
const CHANGED_TEST: f32 = 5.0;

// The share of its weight that a node passes on.
pub(super) const WITHIN_FILE: f32 = 0.9;
const TO_IMPORTER: f32 = 0.5;
const BY_IMPORT_ALONE: f32 = 0.6;
/// To the type or file around a symbol that nothing calls by name, so a framework must.
const TO_HOLDER_OF_UNUSED: f32 = 0.7;
const TO_HOLDER: f32 = 0.2;
/// To a file's name without its extension, or to the name of a command in it.
const BY_BARE_NAME: f32 = 0.8;

// A share is divided by the number of those who get it, to this power.
const FANOUT_POWER_OF_IMPORTERS: f32 = 0.5;

const MIN_WEIGHT: f32 = 0.015;
const MIN_WEIGHT_FOR_LINKS: f32 = 0.08;
const MAX_STARTS: usize = 400;
const MAX_NODES_A_STEP: usize = 48;
/// A name in more files than this is looked for only where its owner is named too, and in tests.
const COMMON_NAME_FILES: usize = 40;

/// Where a walk has been.
#[derive(Default)]
pub(super) struct Reached {
    /// The heaviest trail into each file.
    pub files: BTreeMap<Arc<str>, Trail>,
    /// Every trail that was followed.
    pub trails: Vec<Trail>,
}

pub(super) struct Walk<'a, 'r> {
    pub codebase: &'a dyn Codebase,
    pub links: Links<'a, 'r>,
    /// What each file that was reached attaches.
    pub attached: HashMap<Arc<str>, Vec<Attached>>,
    resolver: &'a Resolver<'r>,
    parse_budget: ParseBudget<'a>,
    waiting: Vec<Trail>,
    followed: HashSet<(Node, Arc<str>)>,
    reached: Reached,
    pub impact: Impact,
}

impl<'a, 'r> Walk<'a, 'r> {
    pub fn new(codebase: &'a dyn Codebase, resolver: &'a Resolver<'r>, bytes: u64) -> Self {
        Self {
            codebase,
            links: Links::new(resolver),
            attached: HashMap::default(),
            resolver,
            parse_budget: ParseBudget::new(codebase.snapshot(), bytes),
            waiting: Vec::new(),
            followed: HashSet::default(),
            reached: Reached::default(),
            impact: Impact::default(),
        }
    }

    pub fn start(&mut self, change: &Change) {
        let file = &change.path;
        let exists = self.codebase.snapshot().contains(file);
        if exists && is_test_file(self.codebase, file) {
            self.impact.scores.add(file, changed_test(file));
        }
        let facts = (self.codebase.facts(file)).filter(|_| Language::of(file).is_some());
        let mut words = change.removed_names.clone();
        match &facts {
            Some(_) => {}
            None if Language::of(file).is_some() => words.push(module_name(file).to_owned()),
            None => words.extend(data_words(file)),
        }
        for word in words {
            let folder = String::new();
            self.wait(Trail::start(Node::Word { word, folder }, 1.0, file));
        }
        if let Some(name) = by_name::loaded_as(file) {
            self.wait(Trail::start(
                Node::Quoted(name.to_owned()),
                BY_BARE_NAME,
                file,
            ));
        }
        self.reach(file, &Trail::start(Node::File(file.clone()), 1.0, file));
        let Some(facts) = facts else { return };
        let touched = change.touched(&facts);
        if touched.has_top_level {
            self.wait(Trail::start(Node::File(file.clone()), 1.0, file));
        }
        for attached in touched.attached {
            self.wait(Trail::start(Node::Attached(attached), 1.0, file));
        }
        for id in touched.definitions {
            let (path, facts) = (file.clone(), facts.clone());
            let symbol = Symbol { path, facts, id };
            if change.lines.is_some() && !is_local_to_test(&symbol) {
                self.impact.symbols.push(symbol.clone());
            }
            self.wait(Trail::start(Node::Symbol(symbol), 1.0, file));
        }
    }

    /// Follows the heaviest waiting trails by one step, with one text search for all of them.
    pub fn advance(&mut self, is_first: bool) {
        let trails = self.take_heaviest(if is_first {
            MAX_STARTS
        } else {
            MAX_NODES_A_STEP
        });
        let words: Vec<String> = trails.iter().flat_map(|t| self.words(&t.node)).collect();
        self.codebase
            .mentions(&words.iter().map(String::as_str).collect::<Vec<_>>());
        for trail in &trails {
            if self.codebase.interrupt().should_stop() {
                return;
            }
            match &trail.node {
                Node::Symbol(symbol) => self.follow_symbol(trail, symbol),
                Node::Attached(attached) => self.follow_attached(trail, attached),
                Node::File(file) => self.follow_file(trail, file),
                Node::Word { word, folder } => self.follow_word(trail, word, folder),
                Node::Quoted(name) => self.follow_word(trail, name, ""),
            }
        }
        self.reached.trails.extend(trails);
    }

    pub fn finish(mut self) -> (Impact, Reached) {
        self.impact.unfollowed = self.waiting.iter().filter(|trail| trail.is_start).count();
        self.impact.callers.sort();
        self.impact
            .callers
            .dedup_by(|a, b| (&a.path, a.line) == (&b.path, b.line));
        (self.impact, self.reached)
    }

    fn take_heaviest(&mut self, limit: usize) -> Vec<Trail> {
        self.waiting.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let mut taken = Vec::new();
        for trail in std::mem::take(&mut self.waiting) {
            if taken.len() == limit {
                self.waiting.push(trail);
            } else if self
                .followed
                .insert((trail.node.clone(), trail.change.clone()))
            {
                taken.push(trail);
            }
        }
        taken
    }

    pub fn wait(&mut self, trail: Trail) {
        if trail.weight >= MIN_WEIGHT {
            if let Some(file) = trail.node.file() {
                self.reach(file, &trail);
            }
            self.waiting.push(trail);
        }
    }

    fn reach(&mut self, file: &Arc<str>, trail: &Trail) {
        if self
            .reached
            .files
            .get(file)
            .is_none_or(|known| known.weight < trail.weight)
        {
            self.reached.files.insert(file.clone(), trail.clone());
            if by_name::may_hold_commands(file) {
                let text = source_text(self.codebase.snapshot(), file).unwrap_or_default();
                for name in by_name::commands(file, &text) {
                    let node = Node::Quoted(name.to_owned());
                    let is_start = *file == trail.change;
                    self.wait(Trail {
                        is_start,
                        ..trail.to(node, BY_BARE_NAME, Confidence::Inferred)
                    });
                }
            }
        }
    }

    fn words(&self, node: &Node) -> Vec<String> {
        match node {
            Node::Symbol(symbol) => search_words(symbol).map(str::to_owned).to_vec(),
            Node::Attached(attached) => vec![attached.name.clone(), attached.object.clone()],
            Node::File(file) => import_words(self.codebase, file),
            Node::Word { word, .. } | Node::Quoted(word) => vec![word.clone()],
        }
    }

    fn follow_symbol(&mut self, trail: &Trail, symbol: &Symbol) {
        let files = self.files_naming(search_words(symbol), &symbol.path, trail.is_start);
        let is_own =
            |path: &Arc<str>, line| *path == symbol.path && symbol.definition().spans(line);
        let mut sites: Vec<Site> = (self.resolver.uses(symbol, &files).into_iter())
            .filter(|one| one.kind != UseKind::Import && !is_own(&one.path, one.position.line))
            .map(|one| Site {
                path: one.path,
                line: one.position.line,
                confidence: one.confidence,
            })
            .collect();
        // Objects of functions get mixed into others, which hides them from the resolver.
        if let Some(attached) = Attached::of(symbol) {
            let mut likely = attached.uses(self.codebase, &files);
            likely.retain(|site| {
                site.confidence > Confidence::NameOnly && !is_own(&site.path, site.line)
            });
            sites.extend(likely);
            sites.sort_by_key(|site| (site.path.clone(), site.line, Reverse(site.confidence)));
            sites.dedup_by(|a, b| (&a.path, a.line) == (&b.path, b.line));
        }
        let is_used = sites.iter().any(|site| {
            site.confidence == Confidence::Resolved && Role::of(&site.path) != Role::Test
        });
        self.arrive(trail, "uses", sites);
        let is_served = self.is_worth_linking(trail, symbol) && self.follow_links(trail, symbol);

        let share = if is_used || is_served {
            TO_HOLDER
        } else {
            TO_HOLDER_OF_UNUSED
        };
        self.wait(trail.to(self.holder(symbol), share, Confidence::Inferred));
        // A test asks for a shared fixture by naming a parameter after it.
        if path::name(&symbol.path) == "conftest.py" && symbol.definition().parent.is_none() {
            let word = symbol.name().to_owned();
            let folder = path::parent(&symbol.path).to_owned();
            self.wait(trail.to(
                Node::Word { word, folder },
                WITHIN_FILE,
                Confidence::Inferred,
            ));
        }
    }

    fn follow_attached(&mut self, trail: &Trail, attached: &Attached) {
        let words = [&*attached.name, &*attached.object];
        let files = self.files_naming(words, &attached.file, trail.is_start);
        self.prefetch(&files);
        self.arrive(trail, "uses", attached.uses(self.codebase, &files));
        let file = Node::File(attached.file.clone());
        self.wait(trail.to(file, TO_HOLDER, Confidence::Inferred));
    }

    /// A registration names its handler's type, so finding it parses every file that does.
    fn is_worth_linking(&self, trail: &Trail, symbol: &Symbol) -> bool {
        let [name, owner] = search_words(symbol);
        let word = if symbol.definition().parent.is_some() {
            owner
        } else {
            name
        };
        trail.weight >= MIN_WEIGHT_FOR_LINKS
            && symbol.definition().body.is_some()
            && self.codebase.mentions(&[word]).len() <= COMMON_NAME_FILES
    }

    fn follow_file(&mut self, trail: &Trail, file: &Arc<str>) {
        let found = importers(
            self.codebase,
            self.resolver,
            &[file],
            self.parse_budget.share(),
        );
        let files = found.edges.into_iter().map(|(from, _)| from);
        let files: Vec<_> = files
            .inspect(|from| self.parse_budget.pay_for(from))
            .collect();
        let is_test = |file: &Arc<str>| is_in_test(self.codebase, file, 1);
        let (tests, others): (Vec<_>, Vec<_>) = files.into_iter().partition(is_test);
        let share = BY_IMPORT_ALONE / fanout_divisor(tests.len(), FANOUT_POWER_OF_IMPORTERS);
        for test in &tests {
            let clue = trail.clue(import_verb(test, file), share, Confidence::Resolved);
            self.impact.scores.add(test, clue);
        }
        let share = TO_IMPORTER / fanout_divisor(others.len(), FANOUT_POWER_OF_IMPORTERS);
        for other in others {
            self.wait(trail.to(Node::File(other), share, Confidence::Resolved));
        }
    }

    fn follow_word(&mut self, trail: &Trail, word: &str, folder: &str) {
        let mut mentions = self.codebase.mentions(&[word]);
        mentions.retain(|one| path::is_within(&one.path, folder));
        let files = mentions.iter().map(|one| one.path.clone()).collect();
        let files = self.count_within_bytes(files, trail.is_start);
        self.prefetch(&files);
        mentions.retain(|one| files.contains(&one.path));
        if matches!(trail.node, Node::Quoted(_)) {
            for mention in &mut mentions {
                let text = source_text(self.codebase.snapshot(), &mention.path).unwrap_or_default();
                let quoting = (1..)
                    .zip(text.lines())
                    .filter(|(_, line)| by_name::is_quoted(line, word));
                mention.lines = quoting.map(|(number, _)| number).collect();
            }
        }
        let sites = mentions.into_iter().flat_map(|one| {
            one.lines.into_iter().map(move |line| Site {
                path: one.path.clone(),
                line,
                confidence: Confidence::Inferred,
            })
        });
        self.arrive(trail, "names", sites.collect());
    }

    /// The type, function or file around a symbol.
    fn holder(&self, symbol: &Symbol) -> Node {
        let parent = symbol.definition().parent.map(|id| symbol.sibling(id));
        let parent = parent.filter(|one| one.definition().kind != DefinitionKind::Namespace);
        let holder = self.resolver.owner(symbol).or(parent);
        holder.map_or_else(|| Node::File(symbol.path.clone()), Node::Symbol)
    }

    /// The files that may use a symbol and that the budget covers, the likeliest first.
    fn files_naming(
        &mut self,
        name_and_owner: [&str; 2],
        home: &str,
        is_start: bool,
    ) -> Vec<Arc<str>> {
        let mentions = self.codebase.mentions(&name_and_owner);
        let (named, with_owner): (Vec<_>, Vec<_>) = mentions.into_iter().partition(|m| m.word == 0);
        let with_owner: HashSet<Arc<str>> = with_owner.into_iter().map(|one| one.path).collect();
        let mut files: Vec<Arc<str>> = named.into_iter().map(|one| one.path).collect();
        let may_use = |file: &Arc<str>| {
            family(file) == family(home)
                && matches!(Role::of(file), Role::Source | Role::Test)
                && !self.codebase.is_bundle(file)
        };
        let is_likely =
            |file: &Arc<str>| with_owner.contains(file) || path::parent(file) == path::parent(home);
        let mut users = files.iter().filter(|file| may_use(file));
        if !is_start && users.nth(COMMON_NAME_FILES).is_some() {
            files.retain(is_likely);
        }
        files.retain(may_use);
        files.sort_by_cached_key(|file| (!is_likely(file), Role::of(file) != Role::Test));
        self.count_within_bytes(files, is_start)
    }

    fn count_within_bytes(&mut self, mut files: Vec<Arc<str>>, is_start: bool) -> Vec<Arc<str>> {
        let wanted = files.len();
        self.parse_budget.keep_affordable(&mut files);
        if is_start {
            self.impact.unexamined = self.impact.unexamined.max(wanted - files.len());
        }
        files
    }

    fn prefetch(&self, files: &[Arc<str>]) {
        self.codebase
            .prefetch(&Vec::from_iter(files.iter().map(|file| &**file)));
    }
}

/// Go imports packages, and the files of one see each other with no import.
fn import_verb(test: &str, file: &str) -> &'static str {
    match family(file) {
        Some(Language::Go) if path::parent(test) == path::parent(file) => "shares a package with",
        Some(Language::Go) => "imports the package of",
        _ => "imports",
    }
}

/// What a test's callback defines for itself says less than the file's name does.
fn is_local_to_test(symbol: &Symbol) -> bool {
    let scope = &symbol.facts[symbol.definition().scope];
    Role::of(&symbol.path) == Role::Test && scope.parent.is_some() && scope.definition.is_none()
}

fn changed_test(file: &Arc<str>) -> Clue {
    let is_inline = Role::of(file) != Role::Test;
    Clue {
        signal: Signal::Changed,
        weight: if is_inline { 1.0 } else { CHANGED_TEST },
        reason: if is_inline {
            "has its own tests"
        } else {
            "changed"
        }
        .to_owned(),
        confidence: Confidence::Resolved,
        change: file.clone(),
    }
}

/// How code refers to a file that is not code. A test's input often goes by its stem or its folder.
fn data_words(file: &str) -> Vec<String> {
    let mut words = vec![path::name(file)];
    if Role::of(file) == Role::Test || path::extension(file) == "snap" {
        // Every package may have a folder of these names, so they tell nothing.
        let folder = Some(path::name(path::parent(file)))
            .filter(|it| !matches!(*it, "testdata" | "test" | "tests"));
        words.extend([path::stem(file)].into_iter().chain(folder));
    }
    words.into_iter().map(str::to_owned).collect()
}

/// A symbol's name, and that of its owner or file.
fn search_words(symbol: &Symbol) -> [&str; 2] {
    let names = symbol.facts.name_path(symbol.id);
    let module = module_name(&symbol.path);
    let owner = names.iter().rev().nth(1).copied().unwrap_or(module);
    let name = if symbol.name() == "default" {
        module
    } else {
        symbol.name()
    };
    [name, owner].map(|word| word.trim_matches(|character| !is_word_character(character)))
}
