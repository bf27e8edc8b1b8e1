//! What a repository is.

use context_router::{Query, Route, Section};

use crate::fixture::Project;

const APP: &str = r#"
//- README.md
<h1>Till</h1>

[![Build status of the main branch](badge.svg)](ci) <a href="a">Read the docs</a> | <a href="b">Join the chat</a>

```sh
npm install till and all that it needs
```

**Till** is a [checkout](https://example.com/a) for
small shops.
//- package.json
{
  "name": "till",
  "description": "Takes payments",
  "bin": {"till": "src/cli/main.ts"},
  "scripts": {
    "pretest": "true",
    "test": "vitest run",
    "lint": "eslint ."
  },
  "dependencies": {"cors": "2", "express": "5"}
}
//- pnpm-lock.yaml
//- Makefile
build := no
build:
	tsc
//- src/cli/main.ts
import { Cart } from "../model/cart";
new Cart();
//- src/web/routes.ts
import express from "express";
import { Cart } from "../model/cart";
const app = express();
app.get("/cart", () => new Cart());
//- src/model/cart.ts
export class Cart {}
//- src/model/README.md
The things that a shop sells and owes.
//- tests/cart.test.ts
test("adds", () => {});
//- examples/demo/package.json
{"name": "demo", "dependencies": {"react": "19"}}
"#;

const EXPECTED: &str = "
About
  package.json:3  Takes payments
  README.md:9  Till is a checkout for small shops.
  ./  Source files: 3 TypeScript, 1 in tests
Declared dependencies
  package.json  express, cors
Parts
  src/cli/  -> model  [1 file: main.ts]
  src/model/  [1 file: cart.ts]
  src/web/  -> model  [1 file: routes.ts]
Entry points
  package.json:4  till runs src/cli/main.ts
  src/web/routes.ts:4  HTTP routes
Most used
  src/model/cart.ts:1  Cart  [2+ files]
Commands
  package.json
    7  pnpm run test  [vitest run]
    8  pnpm run lint  [eslint .]
  Makefile:2  make build
After -> stand the parts that a part imports most.
";

#[test]
fn every_claim_stands_at_its_place() {
    Project::new(APP).check(Query::overview(""), EXPECTED);
}

#[test]
fn files_as_windows_saves_them_give_the_same() {
    let project = Project::new(APP);
    for (path, text) in context_test_utils::files(APP) {
        project.write(path, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    project.check(Query::overview(""), EXPECTED);
}

#[test]
fn a_folder_has_its_own_purpose_and_the_commands_of_its_package() {
    let project = Project::new(APP);
    let text = project.engine.overview("src/model").unwrap().to_string();
    assert!(
        text.starts_with("About\n  src/model/README.md:1  The things"),
        "{text}"
    );
    assert!(
        text.contains("pnpm run test") && !text.contains("routes.ts"),
        "{text}"
    );
    assert!(project.engine.overview("src/modle").is_err());
    let words = project.engine.overview("what is all this").unwrap();
    assert!(words.notes()[0].contains("whole repository"), "{words}");
}

#[test]
fn many_packages_are_the_parts_and_usual_commands_are_marked() {
    let project = Project::new("//- Cargo.toml\n[workspace]\nmembers = ['*']\n");
    for name in ["app", "b", "c", "d", "e"] {
        let needs = if name == "app" {
            "b = { path = '../b' }\naxum = '1'"
        } else {
            ""
        };
        let manifest = format!(
            "[package]\nname = '{name}'\ndescription = 'The {name}'\n[dependencies]\n{needs}\n"
        );
        project.write(&format!("{name}/Cargo.toml"), manifest);
        project.write(&format!("{name}/src/lib.rs"), "");
    }
    project.write("app/src/main.rs", "fn main() {}\n");
    project.write("app/build.rs", "fn main() {}\n");
    let text = project.engine.overview("").unwrap().to_string();
    for line in [
        "app/Cargo.toml  axum",
        "app/  -> b  [3 files: The app]",
        "app/src/main.rs:1  fn main()",
        "cargo build  [inferred]",
    ] {
        assert!(text.contains(line), "{line}: {text}");
    }
    assert!(!text.contains("build.rs"), "{text}");
}

#[test]
fn a_files_name_alone_makes_no_entry_point() {
    let project = Project::new(
        "//- site/wsgi.py\nimport os\napplication = make()\n//- transports/wsgi.py\nclass Transport: ...\n",
    );
    let bundle = project.engine.overview("").unwrap();
    let entries = bundle
        .evidence()
        .iter()
        .filter(|it| it.section() == Section::Entry);
    assert_eq!(
        Vec::from_iter(entries.map(|it| it.path())),
        ["site/wsgi.py"]
    );
}

#[test]
fn a_tight_budget_keeps_a_row_of_each_section() {
    let bundle = Project::new(APP).answer(Query::overview("").with_max_tokens(190));
    let mut sections = Vec::from_iter(bundle.evidence().iter().map(|it| it.section()));
    sections.dedup();
    assert_eq!(
        (sections.len(), sections[5]),
        (6, Section::Command),
        "{bundle}"
    );
    assert!(bundle.omitted() > 0, "{bundle}");
}

#[test]
fn only_questions_about_the_whole_get_an_overview() {
    let project = Project::new(APP);
    for question in [
        "How is this repository organised?",
        "what does this project do",
        "give me an overview of the codebase",
        "how do I build and run the tests?",
        "what are the main entry points",
        "how is src/web structured",
    ] {
        assert_eq!(
            project.engine.ask(question).unwrap().route(),
            Route::Overview,
            "{question}"
        );
    }
    for question in [
        "how are organisations created",
        "the overview page",
        "how do I run a refund",
        "overview of refunds",
        "what is a project",
    ] {
        assert_ne!(
            project.engine.ask(question).unwrap().route(),
            Route::Overview,
            "{question}"
        );
    }
}
