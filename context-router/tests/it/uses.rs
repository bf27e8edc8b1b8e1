//! The kinds of use that take more than imports and declared types to find.

use context_router::Query;

use crate::fixture::Project;

#[test]
fn a_name_that_a_finished_block_hid_is_seen_again() {
    for (file, text) in [
        (
            "a.ts",
            "export function load() {}\nfunction pick() {\n{ const load = () => 2\nload() }\nload() }",
        ),
        (
            "a.js",
            "function load() {}\nfunction pick(all) {\nfor (const load of all) {\nload() }\nload() }",
        ),
        (
            "a.go",
            "package a; func load() {}\nfunc pick() {\nif load := f(); ok {\nload() }\nload() }",
        ),
        (
            "a.rs",
            "fn load() {}\nfn pick() {\n{ let load = || 2;\nload(); }\nload(); }",
        ),
        (
            "a.c",
            "int load;\nint pick() {\n{ int load = 2;\nf(load); }\nreturn load; }",
        ),
    ] {
        let project = Project::new(&format!("//- {file}\n{text}\n"));
        project.check_uses(&format!("{file}:1"), &[&format!("{file}:5 Resolved")]);
    }
}

#[test]
fn a_var_and_an_assignment_outlive_their_block() {
    let project = Project::new(
        "
//- a.js
class Cart { total() {} }
function pick(a) {
  let late
  if (a) { var early = new Cart(); late = new Cart() }
  early.total()
  late.total()
}
",
    );
    project.check_uses("Cart.total", &["a.js:5 Resolved", "a.js:6 Resolved"]);
}

#[test]
fn a_type_test_narrows_the_code_that_it_guards() {
    let project = Project::new(
        "
//- a.py
class Shape: ...
class Draft:
    def save(self): ...
class Final:
    def save(self): ...
def keep(doc: Shape):
    if isinstance(doc, Final):
        doc.save()
    elif isinstance(doc, Draft) and doc.save():
        doc.save()
    doc.save()
    if not isinstance(doc, Final):
        return doc.save()
    doc.save()
def check(doc):
    assert isinstance(doc, (Draft, Final))
    doc.save()
",
    );
    project.check_uses(
        "Final.save",
        &[
            "a.py:8 Resolved",
            "a.py:11 NameOnly",
            "a.py:13 NameOnly",
            "a.py:14 Resolved",
            "a.py:17 Inferred",
        ],
    );
}

#[test]
fn other_languages_narrow_too() {
    for (file, text) in [
        (
            "a.ts",
            "class Letter { save() {} }\nfunction f(d: unknown) { if (d instanceof Letter) {\nd.save() } else\nd.save() }",
        ),
        (
            "a.php",
            "<?php class Letter { function save() {} }\nfunction f($d) { if ($d instanceof Letter) {\n$d->save(); } else\n$d->save(); }",
        ),
        (
            "a.kt",
            "class Letter { fun save() {}\n}; fun f(d: Any) { if (d is Letter) {\nd.save() } else\nd.save() }",
        ),
        (
            "b.kt",
            "class Letter { fun save() {}\n}; fun f(d: Any) = when (d) {\nis Letter -> d.save()\nelse -> d.save() }",
        ),
    ] {
        let project = Project::new(&format!("//- {file}\n{text}\n"));
        project.check_uses(
            "Letter.save",
            &[&format!("{file}:3 Resolved"), &format!("{file}:4 NameOnly")],
        );
    }
}

#[test]
fn a_call_through_an_embedded_interface_may_reach_its_implementation() {
    let project = Project::new(
        r#"
//- a.go
package a
type pather interface { path() string }
type base interface { pather }
type file struct{}
func (f *file) path() string { return "" }
type image struct { base }
func (i *image) Describe() string { return i.path() }
"#,
    );
    project.check_uses("file.path", &["a.go:7 Inferred"]);
}

#[test]
fn a_setting_is_used_through_the_settings_object() {
    let project = Project::new(
        "
//- mill/settings.py
SPOOL_DIR = '/var/spool/mill'
//- mill/jobs.py
from django.conf import settings
print(settings.SPOOL_DIR)
override_settings(SPOOL_DIR='/tmp')
",
    );
    project.check_uses(
        "SPOOL_DIR",
        &["mill/jobs.py:2 Inferred", "mill/jobs.py:3 NameOnly"],
    );
}

#[test]
fn a_field_is_used_through_its_generated_accessors() {
    let project = Project::new(
        "
//- Animal.java
@Data class Animal { private String feedTime; }
//- Pen.kt
class Pen(var gateCode: Int)
//- Keeper.java
class Keeper { String plan(Animal animal, Pen pen) {
  animal.setFeedTime(null);
  pen.getGateCode();
  return animal.getFeedTime(); } }
",
    );
    project.check_uses(
        "Animal.feedTime",
        &["Keeper.java:2 Resolved", "Keeper.java:4 Resolved"],
    );
    project.check_uses("Pen.gateCode", &["Keeper.java:3 Resolved"]);
}

#[test]
fn a_wrapped_function_is_a_definition() {
    let project = Project::new(
        "
//- Panel.tsx
export function Panel() {
  const resetDial = useCallback(() => 0, []);
  return <a onBlur={resetDial} />;
}
",
    );
    project.check(
        Query::references("resetDial"),
        "
Definition
  Panel.tsx:2  Panel.resetDial
References
  Panel.tsx:3  return <a onBlur={resetDial} />;
",
    );
}

#[test]
fn a_function_whose_head_is_a_macro_is_a_definition() {
    let project = Project::new(
        "//- shell.c\nBUILTIN(print_dir)\n{\n}\nint run(void) { return print_dir(1); }\n",
    );
    project.check_uses("print_dir", &["shell.c:4 Resolved"]);
}

#[test]
fn a_component_is_named_by_its_file() {
    let project = Project::new(
        "
//- hay-barn.vue
<template><p>barn</p></template>
//- Yard.vue
<script setup>import Shed from './hay-barn.vue'</script>
<template><Shed /></template>
//- Farm.vue
<template><hay-barn /></template>
",
    );
    for name in ["HayBarn", "hay-barn.vue:HayBarn"] {
        project.check_uses(name, &["Yard.vue:2 Resolved", "Farm.vue:1 Inferred"]);
    }
}

#[test]
fn a_static_method_is_not_the_instances_of_the_same_name() {
    let project = Project::new(
        "
//- a.js
class Monitor {
  static isPaused() {}
  isPaused() {}
}
class Window { isPaused() {} }
Monitor.isPaused()
new Monitor().isPaused()
function f(window) { window.isPaused() }
",
    );
    project.check_uses("Monitor#isPaused", &["a.js:7 Resolved", "a.js:8 NameOnly"]);
    let both = project
        .answer(Query::references("Monitor.isPaused"))
        .to_string();
    assert!(
        both.contains("6  Monitor.isPaused()  [to static Monitor.isPaused]"),
        "{both}"
    );
    let one = project
        .answer(Query::ask("who calls the static Monitor.isPaused"))
        .to_string();
    assert!(
        one.contains("6  Monitor.isPaused()") && !one.contains("new Monitor"),
        "{one}"
    );
}

#[test]
fn the_uses_of_a_class_include_calls_of_what_it_inherits() {
    let project = Project::new(
        "
//- a.py
class Job:
    def run(self): ...
class Cleanup(Job): ...
class Backup(Job): ...
def start(one: Cleanup, other: Backup):
    one.run()
    other.run()
",
    );
    project.check_uses("Cleanup", &["a.py:5 Resolved", "a.py:6 Resolved"]);
}

#[test]
fn a_folder_in_the_question_picks_the_definition() {
    let project = Project::new(
        "
//- api/admin/event/load.ts
export function loadPlan() {}
//- api/event/load.ts
export function loadPlan() {}
",
    );
    let answer = project.answer(Query::ask(
        "Where is the loadPlan from api/event used (not admin)?",
    ));
    assert_eq!(answer.evidence()[0].path(), "api/event/load.ts", "{answer}");
}
