//! Tests that are named after a file or a function, or lie beside it.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use context_core::internal::{Codebase, Language, Role, english, path, split_words};
use context_core::{Confidence, Snapshot};
use foldhash::HashMap;

use super::propagate::fanout_divisor;
use super::test_files::{family, is_test_file, may_be_test};
use super::trail::{Node, Trail};
use super::walk::Reached;
use super::{Clue, Scores, Signal};
use context_resolve::{Memo, module_name};

/// The changed file's own test, which the many tests of a hub must not crowd out.
const OWN_TEST: f32 = 3.0;
/// `UserTest` for `User`, and `test_json_tag` for `json/tag`.
const SAME_NAME: f32 = 1.0;
/// `UserTest` for `UserController`.
const WITHOUT_LAST_WORD: f32 = 0.5;
/// `UserDeletionTest` for `User`.
const LONGER_NAME: f32 = 0.3;
/// `test_json` for `json/provider`, or any test of the same Go package.
const SAME_FOLDER: f32 = 0.25;

/// `user.save.js` for `User.save`, and `test_parse_date` for a free `parse_date`.
const SAME_FUNCTION: f32 = 2.0;
/// `test_user_save_twice` or `test_save_user` for `User.save`.
const WITH_FUNCTION: f32 = 0.6;

/// `test_user` for `User.save`, in a file of another name.
const SAME_OWNER: f32 = 0.5;
const FANOUT_POWER: f32 = 0.5;

/// The lightest trail into a file whose name is still worth matching.
const MIN_WEIGHT: f32 = 0.05;
/// A word in this many different names of source files ties no test to one of them.
const COMMON_WORD_NAMES: usize = 3;
const TEST_WORDS: &[&str] = &["test", "spec", "cy", "it", "e2e", "unittest", "cest"];

/// A file that may hold tests, with the words of what they are about.
type Subject<'a> = (&'a Arc<str>, Vec<String>);

/// Adds a clue for each test that is named after a file or a function that the walk reached.
pub(super) fn add_clues(codebase: &dyn Codebase, reached: &Reached, scores: &mut Scores) {
    let snapshot = codebase.snapshot();
    let tests: Vec<Subject<'_>> = (snapshot.files())
        .filter(|file| may_be_test(&file.path))
        .map(|file| (&file.path, subject_of(&file.path)))
        .collect();
    let is_worth_matching =
        |file: &str, trail: &Trail| trail.weight >= MIN_WEIGHT && !may_be_test(file);
    let namesakes = namesakes(snapshot, &reached.files);
    let (vocabulary, folders) = (Vocabulary::new(snapshot), FolderWords::default());
    for (file, trail) in &reached.files {
        if !is_worth_matching(file, trail) {
            continue;
        }
        let source = Source::new(file);
        let namesakes = namesakes.get(module_name(file)).into_iter().flatten();
        let rivals = Vec::from_iter(namesakes.filter(|rival| **rival != &**file).copied());
        let named: Vec<(&Arc<str>, f32)> = (tests.iter())
            .map(|(test, subject)| (*test, source.fit(test, subject)))
            .filter(|(test, fit)| *fit > 0.0 && !source.loses(test, &rivals, &folders))
            .filter(|(test, fit)| {
                let is_coincidence = matches!(*fit, LONGER_NAME | WITHOUT_LAST_WORD)
                    && !scores.ties(test, &trail.change)
                    && source.shares_a_common_word(*fit, &vocabulary);
                !is_coincidence && is_test_file(codebase, test)
            })
            .collect();
        for (test, fit) in &named {
            let mut clue = clue(file, trail, *fit);
            if *fit < SAME_NAME {
                clue.weight /= divisor(&named, *fit);
            }
            scores.add(test, clue);
        }
    }
    for trail in &reached.trails {
        if trail
            .node
            .file()
            .is_some_and(|file| is_worth_matching(file, trail))
        {
            add_function_clues(codebase, trail, &tests, scores);
        }
    }
}

/// A name says less the more tests fit it as well.
fn divisor(named: &[(&Arc<str>, f32)], fit: f32) -> f32 {
    fanout_divisor(
        named.iter().filter(|(_, other)| *other >= fit).count(),
        FANOUT_POWER,
    )
}

/// A function's name is less its own than a file's, so the test must have another tie as well.
fn add_function_clues(
    codebase: &dyn Codebase,
    trail: &Trail,
    tests: &[Subject<'_>],
    scores: &mut Scores,
) {
    let (file, owner, name) = match &trail.node {
        Node::Attached(attached) => (&attached.file, Some(&*attached.object), &*attached.name),
        Node::Symbol(symbol) if symbol.definition().kind.is_callable() => {
            let names = symbol.facts.name_path(symbol.id);
            (
                &symbol.path,
                names.iter().rev().nth(1).copied(),
                symbol.name(),
            )
        }
        _ => return,
    };
    let owner_label = owner.unwrap_or_default();
    let (owner, name) = (words(owner_label), words(name));
    let (whole, module) = ([&owner[..], &name].concat(), words(module_name(file)));
    let fit = |subject: &[String]| {
        let has_all = |words: &[String]| words.iter().all(|word| subject.contains(word));
        if name.is_empty() || subject.is_empty() || subject == module {
            None
        } else if subject == owner {
            Some(SAME_OWNER)
        } else if !has_all(&name) {
            None
        } else if subject == whole || subject.strip_prefix(&module[..]) == Some(&name) {
            Some(SAME_FUNCTION)
        } else {
            has_all(&owner).then_some(WITH_FUNCTION)
        }
    };
    let named: Vec<(&Arc<str>, f32)> = (tests.iter())
        .filter_map(|(test, subject)| Some((*test, fit(subject)?)))
        .filter(|(test, _)| scores.ties(test, &trail.change) && is_test_file(codebase, test))
        .collect();
    let relation = if trail.is_start { "" } else { "its user " };
    for (test, fit) in &named {
        let label = match *fit == SAME_OWNER {
            true => owner_label.to_owned(),
            false => trail.node.label(),
        };
        let clue = Clue {
            signal: Signal::Name,
            weight: fit * trail.weight / divisor(&named, *fit),
            reason: format!("named after {relation}{label}"),
            confidence: Confidence::Inferred,
            change: trail.change.clone(),
        };
        scores.add(test, clue);
    }
}

fn clue(file: &Arc<str>, trail: &Trail, fit: f32) -> Clue {
    let relation = if fit > SAME_FOLDER {
        "named after"
    } else {
        "placed with"
    };
    let reason = match *file == trail.change {
        true => format!("{relation} {}", path::name(file)),
        false => format!("{relation} its user {}", path::name(file)),
    };
    Clue {
        signal: Signal::Name,
        weight: if *file == trail.change && fit >= SAME_NAME {
            OWN_TEST
        } else {
            fit * trail.weight
        },
        reason,
        confidence: Confidence::Inferred,
        change: trail.change.clone(),
    }
}

/// The source files that share a name with one that was reached.
fn namesakes<'a>(
    snapshot: &'a Snapshot,
    reached: &'a BTreeMap<Arc<str>, Trail>,
) -> HashMap<&'a str, Vec<&'a str>> {
    let names = reached.keys().map(|file| (module_name(file), Vec::new()));
    let mut by_name: HashMap<_, _> = names.collect();
    for file in snapshot.paths() {
        if let Some(files) = by_name.get_mut(module_name(file))
            && Role::of(file) == Role::Source
        {
            files.push(file);
        }
    }
    by_name
}

/// How many different names of source files hold each word. It is counted when first asked.
struct Vocabulary<'a> {
    snapshot: &'a Snapshot,
    counts: OnceCell<HashMap<String, usize>>,
}

impl<'a> Vocabulary<'a> {
    fn new(snapshot: &'a Snapshot) -> Self {
        let counts = OnceCell::new();
        Self { snapshot, counts }
    }

    fn is_common(&self, word: &str) -> bool {
        let counts = self.counts.get_or_init(|| {
            let sources = self
                .snapshot
                .paths()
                .filter(|it| Language::of(it).is_some() && Role::of(it) == Role::Source);
            let mut counts = HashMap::default();
            for word in BTreeSet::from_iter(sources.map(module_name))
                .into_iter()
                .flat_map(words)
            {
                *counts.entry(word).or_default() += 1;
            }
            counts
        });
        counts
            .get(word)
            .is_some_and(|count| *count >= COMMON_WORD_NAMES)
    }
}

struct Source<'a> {
    path: &'a str,
    name: Vec<String>,
    folder: Vec<String>,
}

impl<'a> Source<'a> {
    fn new(file: &'a str) -> Self {
        Self {
            path: file,
            name: words(module_name(file)),
            folder: words(path::name(path::parent(file))),
        }
    }

    fn fit(&self, test: &str, subject: &[String]) -> f32 {
        let (name, folder) = (self.name.as_slice(), self.folder.as_slice());
        let is_go_package =
            || family(test) == Some(Language::Go) && path::parent(test) == path::parent(self.path);
        let fit = if name.is_empty() || subject.is_empty() {
            0.0
        } else if subject == name || subject.strip_prefix(folder) == Some(name) {
            SAME_NAME
        } else if subject == &name[..name.len() - 1] {
            WITHOUT_LAST_WORD
        } else if subject.starts_with(name) {
            LONGER_NAME
        } else if subject == folder || is_go_package() {
            SAME_FOLDER
        } else {
            0.0
        };
        if fit > 0.0 && family(test) == family(self.path) {
            fit
        } else {
            0.0
        }
    }

    /// Whether all that a test of this fit shares with the name is one word, which others have too.
    fn shares_a_common_word(&self, fit: f32, vocabulary: &Vocabulary<'_>) -> bool {
        let shared = self.name.len() - usize::from(fit == WITHOUT_LAST_WORD);
        shared == 1 && vocabulary.is_common(&self.name[0])
    }

    /// Whether another file of the same name lies in folders more like the test's.
    fn loses(&self, test: &str, rivals: &[&str], folders: &FolderWords) -> bool {
        rivals.iter().any(|rival| {
            family(rival) == family(test)
                && folders.affinity(rival, test) > folders.affinity(self.path, test)
        })
    }
}

/// The words of each folder's path.
#[derive(Default)]
struct FolderWords(Memo<String, Rc<BTreeSet<String>>>);

impl FolderWords {
    fn around(&self, file: &str) -> Rc<BTreeSet<String>> {
        let folder = path::parent(file);
        (self.0).get_or(folder.to_owned(), || {
            Rc::new(BTreeSet::from_iter(words(folder)))
        })
    }

    /// How alike two files' folders are. Greater is more so.
    fn affinity(&self, source: &str, test: &str) -> (usize, bool) {
        let (of_source, of_test) = (self.around(source), self.around(test));
        (
            of_source.intersection(&of_test).count(),
            of_source.is_subset(&of_test),
        )
    }
}

/// The words of what a test is about: its name, or for a bare `tests.py` its folder's.
fn subject_of(test: &str) -> Vec<String> {
    let names = [path::stem(test)]
        .into_iter()
        .chain(path::ancestors(test).map(path::name));
    let mut subjects = names.map(|name| {
        let mut words = words(name);
        words.retain(|word| !TEST_WORDS.contains(&word.as_str()));
        words
    });
    let subject = subjects.find(|words| !words.is_empty() && words != &["index"]);
    subject.unwrap_or_default()
}

/// The words of a name, in a form that ignores case and number.
fn words(name: &str) -> Vec<String> {
    split_words(name).map(english::number_key).collect()
}
