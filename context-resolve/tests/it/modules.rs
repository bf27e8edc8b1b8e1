//! Which files an import leads to.

use context_resolve::Resolver;
use context_test_utils::{Project, last_path};

/// Checks the imports of the last file, followed by any notes.
#[track_caller]
fn check(fixture: &str, expected: &[&str]) {
    let project = Project::new(fixture);
    let resolver = Resolver::new(&project);
    let imports = resolver.imports(last_path(fixture));
    let mut found: Vec<String> = imports.iter().map(ToString::to_string).collect();
    found.extend(resolver.notes());
    assert_eq!(found, expected);
}

#[test]
fn tsconfig_has_comments_trailing_commas_and_bases() {
    check(
        r#"
//- config/base.json
{ // Shared.
  "extends": "../web/tsconfig.json",
  "compilerOptions": { /* "paths": {} */ "paths": { "@lib/*": ["../missing/*", "../lib/*",], }, },
}
//- web/tsconfig.json
{ "extends": "../config/base" }
//- lib/money/index.ts
//- web/cart.tsx
//- web/page.ts
import '@lib/money'
import './cart.js'
import 'react'
"#,
        &["lib/money/index.ts", "web/cart.tsx"],
    );
}

#[test]
fn a_broken_manifest_gives_a_note_with_its_line() {
    check(
        "//- tsconfig.json\n{\n  \"a\": 1\n  \"b\": 2\n}\n//- src/a.ts\n//- src/b.ts\nimport '@/a'",
        &[
            "src/a.ts",
            "tsconfig.json:2: not valid JSON, so imports that rely on it may be missed.",
        ],
    );
    check(
        "//- Cargo.toml\n[package]\nname = \n//- src/main.rs\nuse shop::Cart;",
        &["Cargo.toml:2: not valid TOML, so imports that rely on it may be missed."],
    );
}

#[test]
fn a_workspace_package_leads_to_its_source() {
    check(
        r##"
//- packages/ui/package.json
{"name": "@shop/ui", "exports": {".": {"import": "./dist/index.mjs"}, "./forms/*": "./src/f/*.ts"}}
//- packages/ui/src/index.ts
//- packages/ui/src/f/input.ts
//- app/package.json
{"imports": {"#db": "./db.js"}}
//- app/db.js
//- app/main.ts
import '@shop/ui'
import '@shop/ui/forms/input'
import '#db'
"##,
        &[
            "app/db.js",
            "packages/ui/src/f/input.ts",
            "packages/ui/src/index.ts",
        ],
    );
}

#[test]
fn python_finds_packages_of_other_projects_but_not_its_own_siblings() {
    check(
        "
//- libs/money/pyproject.toml
//- libs/money/src/money/__init__.py
//- libs/money/src/money/tax.py
//- api/shop/__init__.py
//- api/shop/json.py
//- api/shop/cart.py
//- api/shop/page.py
import json
from money import tax
from . import cart
",
        &["api/shop/cart.py", "libs/money/src/money/tax.py"],
    );
}

#[test]
fn a_go_file_depends_on_the_files_that_it_names() {
    check(
        r#"
//- go.mod
module example.com/shop
//- cart/open.go
package cart
func Open() {}
//- cart/unused.go
package cart
//- main.go
package main
import "example.com/shop/cart"
func main() { cart.Open() }
"#,
        &["cart/open.go"],
    );
}

#[test]
fn an_import_leads_where_the_compiler_takes_it() {
    check(
        r##"
//- base.json
{ "compilerOptions": { "paths": { "@app/*": ["${configDir}/src/*"] } } }
//- ui/package.json
{ "name": "@shop/ui" }
//- ui/src/index.ts
//- pkg/tsconfig.json
{ "extends": "../base.json" }
//- pkg/package.json
{ "dependencies": { "ui": "workspace:@shop/ui@*" },
  "imports": { "#io": { "node": "./src/node.ts", "default": "./src/web.ts" } } }
//- pkg/src/a.mts
//- pkg/src/a.ts
//- pkg/src/node.ts
//- pkg/src/util.ts
//- pkg/src/web.ts
//- pkg/src/main.ts
import './a.mjs'
import '#io'
import '@app/util'
import 'ui'
"##,
        &[
            "pkg/src/a.mts",
            "pkg/src/node.ts",
            "pkg/src/util.ts",
            "ui/src/index.ts",
        ],
    );
}
