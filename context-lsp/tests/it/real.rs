//! The built-in profiles against the real servers.

use crate::project::Project;
use crate::project::Question::{Callees, Definitions, Implementations, References};

/// A long wait for a busy machine, and a home of its own for Go's caches and counters.
const SETTINGS: &str = r#"
wait_seconds = 120
[[server]]
name = "gopls"
env = { HOME = "SCRATCH", XDG_CONFIG_HOME = "SCRATCH", XDG_CACHE_HOME = "SCRATCH", GOTELEMETRY = "off" }
"#;

const TYPESCRIPT: &[(&str, &str)] = &[
    ("lib/tsconfig.json", "{}"),
    (
        "lib/store.ts",
        "export interface Saver { save(): void }\n\
         export class Store implements Saver {\n  save() { check(); log(); [1].pop(); }\n}\n\
         function log() {}\nfunction check() {}\n",
    ),
    (
        "lib/[id].ts",
        "import { Store } from './store';\r\nconst a = '😀é'; new Store().save();\r\n",
    ),
    (
        "lib/other.ts",
        "export const o = { save() {} };\no.save();\n",
    ),
    ("app/tsconfig.json", "{}"),
    (
        "app/main.ts",
        "import { Store } from '../lib/store';\nnew Store().save();\n",
    ),
];

#[test]
#[ignore = "needs the language servers"]
fn typescript_answers_across_sibling_projects() {
    let project = Project::new(SETTINGS, TYPESCRIPT);
    assert_eq!(
        project.ask(References, "lib/store.ts", "save() {"),
        "app/main.ts:2 save, lib/[id].ts:2 save, lib/store.ts:1 save, lib/store.ts:3 save"
    );
    assert_eq!(
        project.ask(Definitions, "lib/[id].ts", "save"),
        "lib/store.ts:3 save"
    );
    assert_eq!(project.ask(Definitions, "lib/store.ts", "pop"), "outside");
    assert_eq!(
        project.ask(Implementations, "lib/store.ts", "Saver"),
        "lib/store.ts:2 Store"
    );
    assert_eq!(
        project.ask(Callees, "lib/store.ts", "save() {"),
        "lib/store.ts:6 check, lib/store.ts:5 log"
    );
}

#[test]
#[ignore = "needs the language servers"]
fn typescript_follows_the_disk() {
    let caller = "import { run } from './a';\nrun();\n";
    let files = [
        ("tsconfig.json", "{}"),
        ("a.ts", "export function run() {}\n"),
        ("b.ts", caller),
    ];
    let mut project = Project::new(SETTINGS, &files);
    assert_eq!(
        project.ask(References, "a.ts", "run"),
        "a.ts:1 run, b.ts:1 run, b.ts:2 run"
    );
    project.remove("b.ts");
    project.write("new/c.ts", &caller.replace("./a", "../a"));
    project.write("a.ts", "\n\nexport function run() {}\n");
    assert_eq!(
        project.ask(References, "a.ts", "run"),
        "a.ts:3 run, new/c.ts:1 run, new/c.ts:2 run"
    );
}

const PYTHON: &[(&str, &str)] = &[
    ("pyproject.toml", "[project]\nname = 'a'\nversion = '1'\n"),
    (
        "store.py",
        "class Store:\n    def save(self):\n        check()\n\ndef check(): pass\n\n\
         class Disk(Store): pass\n",
    ),
    (
        "[id].py",
        "from store import Store\na = '😀é'; Store().save()\n",
    ),
    ("untyped.py", "def f(x):\n    x.save()\n    [].pop()\n"),
];

#[test]
#[ignore = "needs the language servers"]
fn python_answers_and_follows_the_disk() {
    let mut project = Project::new(SETTINGS, PYTHON);
    assert_eq!(
        project.ask(References, "store.py", "save"),
        "[id].py:2 save, store.py:2 save"
    );
    assert_eq!(project.ask(Definitions, "untyped.py", "save"), "");
    assert_eq!(project.ask(Definitions, "untyped.py", "pop"), "outside");
    assert_eq!(project.ask(Callees, "store.py", "save"), "store.py:5 check");
    let subtypes = project.ask(Implementations, "store.py", "Store");
    assert!(subtypes.ends_with("store.py:7 Disk"), "{subtypes}");

    project.remove("[id].py");
    project.write("new/b.py", "import store\nstore.Store().save()\n");
    project.write("untyped.py", "import store\n\nstore.Disk().save()\n");
    assert_eq!(
        project.ask(References, "store.py", "save"),
        "new/b.py:2 save, store.py:2 save, untyped.py:3 save"
    );
}

const GO: &[(&str, &str)] = &[
    ("go.mod", "module shop\n\ngo 1.21\n"),
    (
        "store/store.go",
        "package store\n\ntype Saver interface{ Save() }\ntype Store struct{}\n\n\
         func (Store) Save() { check() }\nfunc check() {}\n",
    ),
    (
        "main.go",
        "package main\n\nimport \"shop/store\"\n\nfunc main() { _ = \"😀é\"; store.Store{}.Save() }\n",
    ),
];

#[test]
#[ignore = "needs the language servers"]
fn go_answers_and_follows_the_disk() {
    let mut project = Project::new(SETTINGS, GO);
    let file = "store/store.go";
    assert_eq!(
        project.ask(References, file, "Save() {"),
        "main.go:5 Save, store/store.go:6 Save"
    );
    assert_eq!(
        project.ask(Definitions, "main.go", "Save"),
        "store/store.go:6 Save"
    );
    assert_eq!(
        project.ask(Implementations, file, "Saver"),
        "store/store.go:4 Store"
    );
    assert_eq!(
        project.ask(Callees, file, "Save() {"),
        "store/store.go:7 check"
    );

    project.write("main.go", "package main\n\nfunc main() {}\n");
    project.write(
        "store/b.go",
        "package store\n\nfunc b(s Store) { s.Save() }\n",
    );
    assert_eq!(
        project.ask(References, file, "Save() {"),
        "store/b.go:3 Save, store/store.go:6 Save"
    );
}
