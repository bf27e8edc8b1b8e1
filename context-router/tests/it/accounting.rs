//! Every line that holds a name is listed or counted, and "none" is said only when it is so.

use std::collections::BTreeSet;

use context_router::{Bundle, Query, Section, Status};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::fixture::Project;

/// Files, each with pieces that use, define, hide or only mention `save`.
#[rustfmt::skip]
const PIECES: [(&str, &[&str]); 10] = [
    ("app/a.py", &[
        "from store import Store", "from lib import save", "from django.conf import settings",
        "Store().save()", "settings.save", "[].save()", "def f(save):\n    return save", "# save it",
        "class Draft:\n    def save(self): ...", "Draft().save()", "g(save=1)", "getattr(x, 'save')",
        "def g(x):\n    x.save()", "save = 1", ") save ((", "x = (\n'save'\n)", "import save",
    ]),
    ("web/b.ts", &[
        "import { save } from './store'", "import { save as keep } from 'lib'", "save()", "x.save()",
        "{ const save = () => 1; save() }", "const o = { save: 1 }", "const { save } = o",
        "class C { static save() {} save() {} }", "new C().save()", "save: for (;;) {}", "`${save}`",
        "let r = /save/", "export { save }",
    ]),
    ("c.go", &["package c", "func save() {}", "func f(s T) { s.save() }", "type T struct{ save int }"]),
    ("d.rb", &["def save; end", "x.save!", "before :save", "@save = 1", "save"]),
    ("e.lua", &["function M.save() end", "x:save()", "-- save"]),
    ("views/f.html", &["{{ store.save }}", "<p>save</p>", "{# save #}", "<a (click)=\"save()\">"]),
    ("g.svelte", &["<script>save()</script>", "{save}", "<b>save</b>"]),
    ("bin/run", &["#!/usr/bin/env python3", "x.save()", "save"]),
    ("README.md", &["# save", "Call `save`.", "saved"]),
    ("h.hs", &["save x = x", "-- save"]),
];

const DEFINITIONS: &str = "
//- store.py
class Store:
    def save(self): ...
//- web/store.ts
export function save() {}
";

type Place = (String, u32);

fn places(bundle: &Bundle) -> BTreeSet<Place> {
    let all = bundle.evidence().iter();
    all.filter_map(|item| Some((item.path().to_owned(), item.line()?)))
        .collect()
}

/// The lines that hold the word, by a scan that shares nothing with the engine.
fn scanned(project: &Project, word: &str) -> BTreeSet<Place> {
    let snapshot = project.engine.snapshot().unwrap();
    let mut found = BTreeSet::new();
    for path in snapshot.paths() {
        for (number, line) in (1..).zip(snapshot.read_text(path).unwrap().lines()) {
            if line
                .split(|it: char| !it.is_alphanumeric() && it != '_')
                .any(|it| it == word)
            {
                found.insert((path.to_owned(), number));
            }
        }
    }
    found
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(20),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_line_of_a_text_scan_is_listed_or_behind_a_hint(
        picks in prop::collection::vec(prop::collection::vec(0..1000_usize, 0..7), PIECES.len()),
    ) {
        let project = Project::new(DEFINITIONS);
        for ((path, pieces), picks) in PIECES.iter().zip(picks) {
            let lines = picks.iter().map(|pick| format!("{}\n", pieces[pick % pieces.len()]));
            project.write(path, lines.collect::<String>());
        }
        let expected = scanned(&project, "save");
        for name in ["Store.save", "web/store.ts:save", "save"] {
            let answer = project.answer(Query::references(name));
            let mut reached = places(&answer);
            let counted: usize = answer.omissions().iter().map(|it| it.count()).sum();
            prop_assert!(reached.len() + counted >= expected.len(), "{answer}");
            for omission in answer.omissions() {
                // A hint is followed as it is printed.
                let more = project.answer(Query::ask(omission.command()));
                let mut namesakes = more.evidence().iter().filter(|it| it.section() == Section::Namesake);
                prop_assert!(namesakes.all(|it| it.remark().is_some()), "{more}");
                reached.extend(places(&more));
            }
            let lost = Vec::from_iter(expected.difference(&reached));
            prop_assert!(lost.is_empty(), "{name} lost {lost:?}:\n{answer}");
        }
    }
}

const STORES: &str = "
//- store.py
class Store:
    def save(self): ...
class Draft:
    def save(self): ...
def keep(draft: Draft, rows: list, save):
    draft.save()
    rows.save()
    return save
";

#[test]
fn a_namesake_is_counted_and_has_its_reason() {
    let project = Project::new(STORES);
    project.check(
        Query::references("Store.save"),
        "
Definition
  store.py:2  Store.save
References
  store.py:7  in keep  rows.save()  [on list; name only]
+4 namesakes: ctx references Store.save --section namesake --all
",
    );
    project.check(
        Query::references("Store.save").with_sections([Section::Namesake]),
        "
Namesakes
  store.py
    4  in Draft  def save(self): ...  [defines Draft.save]
    5  def keep(draft: Draft, rows: list, save):  [a variable of line 5]
    6  in keep  draft.save()  [means Draft.save, store.py:4]
    8  return save  [a variable of line 5]
",
    );
}

#[test]
fn no_use_is_said_only_if_nothing_could_be_one() {
    let denies = |more: &str| {
        let project = Project::new(&format!("//- base.py\nclass BaseJob: ...\n{more}"));
        let answers = [Query::references("BaseJob"), Query::context("BaseJob")];
        answers.map(|query| project.answer(query).to_string().contains("in parsed code"))
    };
    assert_eq!(denies(""), [true; 2]);
    assert_eq!(denies("//- a.py\ndef f(BaseJob): ..."), [true; 2]);
    for more in [
        "//- jobs.py\nfrom base import BaseJob\nclass Cleanup(BaseJob): ...",
        "//- jobs.yml\nclass: base.BaseJob",
        "//- jobs.py\nload('base.BaseJob')",
        "//- jobs.py\nimport apps\napps.jobs.BaseJob()",
    ] {
        assert_eq!(denies(more), [false; 2], "{more}");
    }
}

#[test]
fn a_name_in_a_string_is_a_mention() {
    let project = Project::new(
        "
//- app/mail.py
class Mailer:
    def send_welcome(self): ...
//- app/run.py
getattr(mailer, 'send_welcome')()
//- tests/test_mail.py
patch('app.mail.Mailer.send_welcome')
",
    );
    project.check(
        Query::references("Mailer.send_welcome"),
        "
Definition
  app/mail.py:2  Mailer.send_welcome
Mentions
  app/run.py:1  getattr(mailer, 'send_welcome')()
  tests/test_mail.py:1  patch('app.mail.Mailer.send_welcome')
",
    );
}

#[test]
fn source_that_is_taken_for_binary_is_a_gap_if_it_may_hold_the_name() {
    let unmarked_utf16 = Vec::from_iter("joinKey()".encode_utf16().flat_map(u16::to_le_bytes));
    let contents = [
        (&b"let a = '\0'\njoinKey(a)\n"[..], true),
        (&unmarked_utf16, true),
        (b"let a = '\0'\n", false),
    ];
    for indexing in [
        context_router::Indexing::Off,
        context_router::Indexing::Always,
    ] {
        for (content, is_gap) in contents {
            let builder = context_router::Engine::builder()
                .language_servers(false)
                .indexing(indexing);
            let project = Project::with("//- a.ts\nexport function joinKey() {}\n", builder);
            project.write("b.ts", content);
            project.write("c.png", b"\0joinKey");
            let answer = project.answer(Query::references("joinKey"));
            let text = answer.to_string();
            assert_eq!(answer.status() == Status::Partial, is_gap, "{text}");
            assert_eq!(
                (text.contains("b.ts"), text.contains("No use")),
                (is_gap, !is_gap),
                "{text}"
            );
        }
    }
}

#[test]
fn source_that_is_tracked_but_ignored_is_a_gap_while_it_holds_the_name() {
    let project = Project::new("//- a.py\ndef tally(): ...\n//- lib/b.py\ntally()\n").committed();
    project.write(".gitignore", "lib/\n");
    let answer = project.answer(Query::references("tally"));
    assert_eq!(answer.status(), Status::Partial);
    let (_, hint) = answer.notes()[0]
        .split_once("tracked but ignored: ")
        .unwrap();
    assert_eq!(
        project.answer(Query::ask(hint)).evidence()[0].path(),
        "lib/b.py"
    );

    project.write("lib/b.py", "pass\n");
    assert_eq!(
        project.answer(Query::references("tally")).notes(),
        ["No use in parsed code."]
    );
}

#[cfg(unix)]
#[test]
fn an_empty_search_names_the_folders_that_it_did_not_enter() {
    let project = Project::new(
        "//- src/a.py\nx = 1\n//- .gitmodules\n[submodule \"ui\"]\n\tpath = libs/ui\n",
    );
    let outside = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(outside.path(), project.root().join("shared")).unwrap();
    std::os::unix::fs::symlink("src", project.root().join("alias")).unwrap();
    project.check(
        Query::search(context_router::Search::literal("tally")),
        "
No match in any file that is not ignored.
Links are not followed, so these folders were not searched: shared
These submodules are not checked out, and were not searched: libs/ui
",
    );
    assert!(
        project
            .answer(Query::search(context_router::Search::literal("x = 1")))
            .notes()
            .is_empty()
    );
}

#[test]
fn a_language_with_no_parser_may_hold_the_definition() {
    let project = Project::new("//- Press.hs\nsqueeze_fruit n = n\n//- day.py\nsqueeze_fruit(3)\n");
    for query in [
        Query::references("squeeze_fruit"),
        Query::ask("who calls Press.squeeze_fruit"),
    ] {
        let answer = project.answer(query);
        let text = answer.to_string();
        assert_eq!(answer.status(), Status::Partial, "{text}");
        assert!(
            !text.contains("No definition") && !text.contains("does not define"),
            "{text}"
        );
    }
}

#[test]
fn a_line_with_a_few_definitions_means_them_all() {
    let project = Project::new("//- a.py\nlow, high = 1, 2\nprint(high)\n");
    let answer = project.answer(Query::references("a.py:1")).to_string();
    assert!(answer.contains("print(high)  [to high]"), "{answer}");
}

#[test]
fn a_line_with_many_definitions_says_how_to_pick_another() {
    let project = Project::new("//- a.py\nlow, high, a, b, c = limits()\nprint(high)\n");
    let answer = project.answer(Query::references("a.py:1"));
    let (_, hint) = answer.notes()[0].split_once("as in: ").unwrap();
    assert!(
        project
            .answer(Query::ask(hint))
            .to_string()
            .contains("print(high)")
    );
}

#[test]
fn accents_match_whether_they_are_composed_or_not() {
    let (composed, apart) = ("r\u{e9}sum\u{e9}", "re\u{301}sume\u{301}");
    for (stored, typed) in [(composed, apart), (apart, composed)] {
        let project = Project::new(&format!(
            "//- {typed}s/{stored}.py\ndef {stored}(): ...\n{typed}()\n{stored}()\n"
        ));
        let file = format!("{typed}s/{stored}.py");
        let written = format!("{typed}s/{typed}.py");
        for query in [
            Query::find(typed),
            Query::read([&written]),
            Query::symbol(typed),
            Query::symbol(&written),
        ] {
            assert_eq!(project.answer(query).evidence()[0].path(), file);
        }
        project.check_uses(
            typed,
            &[&format!("{file}:2 Resolved"), &format!("{file}:3 Resolved")],
        );
    }
}
