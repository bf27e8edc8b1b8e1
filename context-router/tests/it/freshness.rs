//! A cached answer always equals a cold one.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use context_router::{
    Backend, BackendError, Bundle, Engine, Evidence, Query, Request, Search, Status,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::fixture::{Project, SHOP};

const FILES: [&str; 5] = [
    "a.py",
    "b.py",
    "pkg/c.py",
    "pkg/deep/d.py",
    "tests/test_e.py",
];

/// The first four have one length, so that a change between them keeps the file's size.
const CONTENTS: [&str; 6] = [
    "def load(): pass\ndef save(): load()\n",
    "def save(): pass\ndef load(): save()\n",
    "from a import load\nload() # cached \n",
    "from b import save\nsave() # cached \n",
    "class Store:\n    def load(self): pass\n\nStore().load()\n",
    "",
];

#[derive(Clone, Debug)]
enum Change {
    Write(&'static str, &'static str),
    /// A write that puts the modification time back, as some tools do.
    WriteStealthily(&'static str, &'static str),
    Rename(&'static str, &'static str),
    Delete(&'static str),
    Ignore(&'static str),
    Commit,
    CheckOut(&'static str),
}

fn change() -> impl Strategy<Value = Change> {
    let file = || prop::sample::select(&FILES[..]);
    let content = || prop::sample::select(&CONTENTS[..]);
    prop_oneof![
        3 => (file(), content()).prop_map(|(file, text)| Change::Write(file, text)),
        2 => (file(), content()).prop_map(|(file, text)| Change::WriteStealthily(file, text)),
        2 => (file(), file()).prop_map(|(from, to)| Change::Rename(from, to)),
        1 => file().prop_map(Change::Delete),
        1 => prop::sample::select(&["pkg/", "b.py", ""][..]).prop_map(Change::Ignore),
        2 => Just(Change::Commit),
        2 => prop::sample::select(&["main", "HEAD~1", "HEAD"][..]).prop_map(Change::CheckOut),
    ]
}

/// A change that cannot be made, such as renaming a missing file, leaves things as they are.
fn apply(project: &Project, change: &Change) {
    let on_disk = |path| project.root().join(path);
    match *change {
        Change::Write(file, text) => project.write(file, text),
        Change::WriteStealthily(file, text) => {
            let modified = fs::metadata(on_disk(file)).and_then(|metadata| metadata.modified());
            project.write(file, text);
            if let Ok(time) = modified {
                fs::File::options()
                    .write(true)
                    .open(on_disk(file))
                    .unwrap()
                    .set_modified(time)
                    .unwrap();
            }
        }
        Change::Rename(from, to) => drop(fs::rename(on_disk(from), on_disk(to))),
        Change::Delete(file) => drop(fs::remove_file(on_disk(file))),
        Change::Ignore(rule) => project.write(".gitignore", rule),
        Change::Commit => assert!(project.commit()),
        Change::CheckOut(revision) => drop(project.git(&["checkout", "--force", revision])),
    }
}

fn comparable(bundle: &Bundle) -> (String, serde_json::Value) {
    let mut json = serde_json::to_value(bundle).unwrap();
    json["cache"].take();
    (bundle.to_string(), json)
}

#[test]
fn after_any_changes_a_cached_answer_equals_a_cold_one() {
    let queries = [
        Query::ask("load"),
        Query::references("a.py:load"),
        Query::symbol("save"),
        Query::find("*.py"),
        Query::search(Search::literal("save")),
        Query::ask("how is the store cached"),
    ];
    let config = Config {
        cases: 16,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&prop::collection::vec(change(), 4..12), |changes| {
        let project = Project::new(&format!(
            "//- a.py\n{}//- b.py\n{}",
            CONTENTS[0], CONTENTS[2]
        ))
        .committed();
        for change in &changes {
            apply(&project, change);
            let cold = Engine::builder()
                .language_servers(false)
                .cache_in_memory()
                .open(project.root())
                .unwrap();
            // One engine has watched every change, and one knows only what the cache holds.
            let reopened = project.open("");
            for query in &queries {
                let query = query.clone().with_explain(true);
                let expected = cold.query(&query).ok().as_ref().map(comparable);
                for engine in [&project.engine, &reopened] {
                    prop_assert_eq!(
                        &engine.query(&query).ok().as_ref().map(comparable),
                        &expected
                    );
                }
            }
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_repeat_is_a_hit_and_a_new_caller_elsewhere_is_a_miss() {
    let project = Project::new(SHOP);
    let callers = || project.answer(Query::references("Mailer.send"));
    let before = callers();
    assert!(!before.is_cache_hit() && callers().is_cache_hit());
    assert!(
        project
            .open("")
            .references("Mailer.send")
            .unwrap()
            .is_cache_hit()
    );

    project.write(
        "shop/alert.py",
        "from shop.mail import Mailer\n\nMailer().send(1, 2)\n",
    );
    let after = callers();
    assert!(!after.is_cache_hit());
    assert_eq!(after.evidence().len(), before.evidence().len() + 1);
}

#[test]
fn threads_share_one_engine() {
    let project = Project::new(SHOP);
    let ask = || {
        project
            .engine
            .ask("UserService.update_email")
            .unwrap()
            .to_string()
    };
    let answers = std::thread::scope(|scope| {
        [(); 6]
            .map(|()| scope.spawn(ask))
            .map(|thread| thread.join().unwrap())
    });
    assert!(answers.iter().all(|answer| *answer == ask()));
}

/// Moves a definition down a line in the middle of each of the first so many queries.
struct Editor {
    file: PathBuf,
    edits: AtomicUsize,
    max_edits: usize,
}

impl Backend for Editor {
    fn name(&self) -> &str {
        "editor"
    }

    fn evidence(&self, _: &Request<'_>) -> Result<Vec<Evidence>, BackendError> {
        if self.edits.fetch_add(1, Ordering::Relaxed) < self.max_edits {
            fs::write(&self.file, format!("\n{}", fs::read_to_string(&self.file)?))?;
        }
        Ok(Vec::new())
    }
}

#[test]
fn a_file_that_changes_under_a_query_is_read_again_or_left_out() {
    let ask = |max_edits| {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.py");
        fs::write(&file, "def save(): pass\n").unwrap();
        let edits = AtomicUsize::new(0);
        let builder = Engine::builder().cache_in_memory().language_servers(false);
        let builder = builder.backend(Editor {
            file,
            edits,
            max_edits,
        });
        builder.open(folder.path()).unwrap().symbol("save").unwrap()
    };
    let settled = ask(2);
    assert_eq!(
        (settled.status(), settled.evidence()[0].line()),
        (Status::Complete, Some(3))
    );
    let restless = ask(usize::MAX);
    assert_eq!(restless.status(), Status::Partial);
    assert!(restless.notes()[0].contains("changing during the query: a.py"));
    assert!(restless.evidence().is_empty());
}
