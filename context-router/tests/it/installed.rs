//! Definitions in the dependencies that are installed inside a root.

use context_router::{Query, Section, Status};

use crate::fixture::Project;

const PYTHON: &str = r#"
//- .ignore
.venv
//- pyproject.toml
[project]
dependencies = ["web-kit", "absent"]
//- app.py
import os
import absent
from kit import Client, fetch as get

class Shop(Client):
    pass

def run(client: Client):
    client.close()
    absent.call(os.getcwd(), get("/"))
//- tests/test_app.py
def fetch():
    pass
//- .venv/pyvenv.cfg
home = /usr/bin
//- .venv/lib/python3.13/site-packages/web_kit-2.1.dist-info/RECORD
kit/__init__.py,,
//- .venv/lib/python3.13/site-packages/kit/__init__.py
from ._api import *
//- .venv/lib/python3.13/site-packages/kit/_api.py
from base import Closing

def fetch(url, *, timeout=5):
    """Gets a page."""
    return url

class Client(Closing):
    def send(self, request):
        return request
//- .venv/lib/python3.13/site-packages/base-1.0.dist-info/RECORD
//- .venv/lib/python3.13/site-packages/base.py
class Closing:
    def close(self, force=False):
        pass
"#;

const NPM: &str = r#"
//- .ignore
node_modules
//- package.json
{"name": "app", "dependencies": {"@kit/ui": "^3", "plain": "1", "absent": "1"}}
//- app.ts
import { mount, ref } from "@kit/ui";
import { missing } from "absent";
//- old.js
const plain = require("plain");
plain.pad("a");
//- node_modules/@kit/ui/package.json
{"version": "3.2.0", "exports": {".": {"default": "./dist/index.js", "types": "./dist/index.d.ts"}}}
//- node_modules/@kit/ui/dist/index.d.ts
export { mount } from "./mount.js";
export * from "core";
//- node_modules/@kit/ui/dist/index.js
export { mount } from "./mount.js";
//- node_modules/@kit/ui/dist/mount.d.ts
/**
Attaches the app.
*/
export declare function mount(target: string): void;
//- node_modules/@kit/ui/dist/mount.js
export function mount(target) {
  attach(target);
}
//- node_modules/@kit/ui/node_modules/core/package.json
{"version": "2.0.0"}
//- node_modules/@kit/ui/node_modules/core/index.d.ts
export declare function ref<T>(value: T): T;
//- node_modules/core/package.json
{"version": "1.0.0"}
//- node_modules/core/index.d.ts
export declare function ref(): void;
//- node_modules/plain/package.json
{"version": "1.0.0"}
//- node_modules/plain/index.js
exports.pad = function (text) {};
//- node_modules/@types/plain/package.json
{"version": "1.0.7"}
//- node_modules/@types/plain/index.d.ts
export function pad(text: string): string;
"#;

const COMPOSER: &str = r#"
//- .ignore
vendor
//- composer.json
{"require": {"kit/orm": "^9"}}
//- app/User.php
<?php
namespace App;
use Kit\Orm\Model;
class User extends Model { function all() { return gather([]); } }
//- vendor/composer/installed.json
{"packages": [{"name": "kit/orm", "version": "v9.1.0",
  "autoload": {"psr-4": {"Kit\\Orm\\": "src/"}, "files": ["helpers.php"]}}]}
//- vendor/composer/autoload_classmap.php
<?php return array('Kit\\Legacy' => $vendorDir . '/kit/orm/old/legacy.php',);
//- vendor/kit/orm/old/legacy.php
<?php
namespace Kit;
class Legacy {}
//- vendor/kit/orm/helpers.php
<?php
function gather($items) {}
//- vendor/kit/orm/src/Model.php
<?php
namespace Kit\Orm;
/** @method static Model find(int $id) */
class Model { use Concerns\Saves; }
//- vendor/kit/orm/src/Concerns/Saves.php
<?php
namespace Kit\Orm\Concerns;
trait Saves { public function save(array $options = []) {} }
"#;

/// The first definition of a name, as its signature and its package.
#[track_caller]
fn definition(project: &Project, name: &str) -> String {
    let bundle = project.engine.symbol(name).unwrap();
    let row = bundle
        .evidence()
        .first()
        .unwrap_or_else(|| panic!("{name}: {bundle}"));
    assert_eq!(row.confidence(), None, "{bundle}");
    format!(
        "{} [{}]",
        row.text().unwrap(),
        row.remark().unwrap_or_default()
    )
}

#[test]
fn python_names_lead_through_aliases_types_and_supertypes() {
    let project = Project::new(PYTHON);
    project.check(
        Query::symbol("kit.fetch"),
        r#"
Definition
  .venv/lib/python3.13/site-packages/kit/_api.py:3-5  def fetch(url, *, timeout=5)  [web_kit 2.1]
.venv/lib/python3.13/site-packages/kit/_api.py:3-5  fetch
3	def fetch(url, *, timeout=5):
4	    """Gets a page."""
5	    return url
"#,
    );
    for name in ["get", "fetch", "app.py:get"] {
        assert_eq!(
            definition(&project, name),
            "def fetch(url, *, timeout=5) [web_kit 2.1]",
            "{name}"
        );
    }
    for name in [
        "close",
        "client.close",
        "Client.close",
        "Shop.close",
        "kit.Client.close",
    ] {
        assert_eq!(
            definition(&project, name),
            "def close(self, force=False) [base 1.0]",
            "{name}"
        );
    }
}

#[test]
fn an_environment_that_is_not_ignored_gives_the_same() {
    let project = Project::new(PYTHON);
    let ask = || {
        [Query::symbol("Client.send"), Query::read(["kit.fetch"])]
            .map(|it| project.answer(it).to_string())
    };
    let ignored = ask();
    project.write(".ignore", "");
    assert_eq!(ask(), ignored);
}

#[test]
fn a_misremembered_member_gives_the_real_ones() {
    let text = Project::new(PYTHON)
        .engine
        .symbol("Client.post")
        .unwrap()
        .to_string();
    assert!(text.contains("def send(self, request)"), "{text}");
    assert!(
        text.contains("No definition of post was found in Client of web_kit 2.1."),
        "{text}"
    );
}

#[test]
fn questions_and_reads_reach_a_dependency() {
    let project = Project::new(PYTHON);
    for query in [
        Query::ask("Client.send"),
        Query::ask("what arguments does Client.send take?"),
        Query::read(["Client.send"]),
    ] {
        let text = project.answer(query).to_string();
        assert!(
            text.contains("return request") && text.contains("web_kit 2.1"),
            "{text}"
        );
        assert!(!text.contains("No definition"), "{text}");
    }
    let uses = project.engine.ask("who calls Client.close").unwrap();
    assert!(
        uses.to_string().contains("client.close()") && uses.to_string().contains("force=False"),
        "{uses}"
    );
}

#[test]
fn a_plain_word_is_not_taken_for_a_dependencys_member() {
    let project = Project::new(PYTHON);
    for word in ["close", "getcwd"] {
        let text = project.engine.ask(word).unwrap().to_string();
        assert!(
            text.contains("app.py") && !text.contains(".venv") && !text.contains("installed"),
            "{text}"
        );
    }
}

#[test]
fn an_ignored_file_has_an_outline_and_named_parts() {
    let (project, file) = (
        Project::new(PYTHON),
        ".venv/lib/python3.13/site-packages/kit/_api.py",
    );
    for query in [
        Query::symbol(file),
        Query::ask(file),
        Query::read([format!("{file}:send")]),
    ] {
        let text = project.answer(query).to_string();
        assert!(text.contains("def send(self, request)"), "{text}");
    }
}

#[test]
fn what_is_not_installed_is_said_to_be_so_until_it_is() {
    let project = Project::new(PYTHON);
    let bundle = project.engine.symbol("absent.call").unwrap();
    assert_eq!(bundle.status(), Status::NotFound);
    assert!(
        bundle.notes()[0].starts_with("absent is not installed"),
        "{bundle}"
    );
    assert!(project.engine.symbol("os.getcwd").unwrap().notes()[0].contains("part of Python"));
    project.write(
        ".venv/lib/python3.13/site-packages/absent.py",
        "def call(a, b): ...\n",
    );
    assert_eq!(
        definition(&project, "absent.call"),
        "def call(a, b) [absent]"
    );
    let npm = Project::new(NPM).engine.symbol("missing").unwrap();
    assert!(
        npm.notes()[0].starts_with("absent is not installed"),
        "{npm}"
    );
}

#[test]
fn the_repositorys_own_names_read_no_package_and_are_cached() {
    let project = Project::new(PYTHON);
    let [first, second] = [(); 2].map(|()| project.engine.ask("run").unwrap());
    assert!(!first.backends().iter().any(|it| it == "installed"));
    assert!(second.is_cache_hit());
}

#[test]
fn npm_gives_declarations_first_from_the_copy_that_node_would_load() {
    let project = Project::new(NPM);
    assert!(definition(&project, "ref").ends_with("ref<T>(value: T): T [core 2.0.0]"));
    assert!(definition(&project, "plain.pad").ends_with("string [@types/plain 1.0.7]"));
    assert!(definition(&project, "@kit/ui.mount").ends_with("void [@kit/ui 3.2.0]"));
    let read = project.engine.read(["mount"]).unwrap();
    let sources = read
        .evidence()
        .iter()
        .filter(|it| it.section() == Section::Source);
    assert_eq!(
        Vec::from_iter(sources.map(|it| it.text().unwrap())),
        [
            "/**\nAttaches the app.\n*/\nexport declare function mount(target: string): void;",
            "export function mount(target) {\n  attach(target);\n}"
        ]
    );
}

#[test]
fn composer_follows_its_autoloading_rules() {
    let project = Project::new(COMPOSER);
    for name in ["User::save", "Model::save", r"\Kit\Orm\Model::save"] {
        let expected = "public function save(array $options = []) [kit/orm v9.1.0]";
        assert_eq!(definition(&project, name), expected, "{name}");
    }
    assert_eq!(
        definition(&project, "gather"),
        "function gather($items) [kit/orm v9.1.0]"
    );
    assert_eq!(
        definition(&project, r"Kit\Legacy"),
        "class Legacy [kit/orm v9.1.0]"
    );
}

#[test]
fn a_member_that_only_a_comment_declares_is_shown() {
    let text = Project::new(COMPOSER)
        .engine
        .symbol("User::find")
        .unwrap()
        .to_string();
    assert!(
        text.contains("find(int $id)") && text.contains("kit/orm v9.1.0"),
        "{text}"
    );
}

#[cfg(unix)]
#[test]
fn neither_a_link_nor_a_manifest_leads_out_of_the_root() {
    let outside = Project::new(
        "//- package.json\n{}\n//- index.d.ts\nexport function missing(secret: 1): void;\n",
    );
    let project = Project::new(NPM);
    let folder = project.root().join("node_modules/absent");
    std::os::unix::fs::symlink(outside.root(), &folder).unwrap();
    assert!(
        !project
            .engine
            .symbol("missing")
            .unwrap()
            .to_string()
            .contains("secret")
    );
    std::fs::remove_file(folder).unwrap();
    let name = outside.root().file_name().unwrap().display();
    project.write(
        "node_modules/absent/package.json",
        format!(r#"{{"types": "../../../{name}/index.d.ts"}}"#),
    );
    assert!(
        !project
            .engine
            .symbol("missing")
            .unwrap()
            .to_string()
            .contains("secret")
    );
}
