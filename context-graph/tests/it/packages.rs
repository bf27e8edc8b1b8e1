//! Packages and services, and the prior over them.

use context_graph::internal::{Component, Components};
use context_graph::{Graph, Snapshot};
use context_test_utils::files;

/// Compares one line a component, and then the notes.
#[track_caller]
fn check(fixture: &str, expected: &str) {
    let components = Components::discover(&Snapshot::in_memory(files(fixture)));
    let describe = |one: &Component| {
        let names = one
            .dependencies
            .iter()
            .map(|i| format!(" {}", components.list[*i].name));
        let folder = one.folder.as_deref().unwrap_or("-");
        let workspace = if one.is_workspace { " workspace" } else { "" };
        let kind = one.ecosystem.name();
        format!(
            "{kind}{workspace} {} [{folder}]{}",
            one.name,
            String::from_iter(names)
        )
    };
    let lines = components
        .list
        .iter()
        .map(describe)
        .chain(components.notes.clone());
    let actual = format!("\n{}\n", Vec::from_iter(lines).join("\n"));
    assert!(actual == expected, "expected:{expected}but got:{actual}");
}

#[test]
fn npm_pnpm_and_composer() {
    check(
        r#"
//- package.json
{"private": true}
//- pnpm-workspace.yaml
packages: ["apps/*", "libs/*"]
//- apps/web/package.json
{"name": "web", "dependencies": {"react": "19", "ui": "workspace:*", "log": "npm:other@1"},
 "devDependencies": {"x": "file:../../libs/tools"}}
//- apps/web/esm/package.json
{"type": "module"}
//- libs/log/package.json
{"name": "log", "workspaces": ["*"]}
//- libs/tools/package.json
{"name": "@shop/tools", "dependencies": {"short": "workspace:log@*"}}
//- libs/ui/package.json
{"name": "ui"}
//- node_modules/react/package.json
{"name": "react"}
//- php/a/composer.json
{"name": "shop/a", "require": {"php": "8", "shop/b": "*"}}
//- php/b/composer.json
{"name": "shop/b"}
//- tests/fixtures/ui/package.json
{"name": "ui"}
"#,
        "
npm workspace root []
npm web [apps/web] @shop/tools ui
npm workspace log [libs/log]
npm @shop/tools [libs/tools] log
npm ui [libs/ui]
composer shop/a [php/a] shop/b
composer shop/b [php/b]
",
    );
}

#[test]
fn cargo_python_go_and_ruby() {
    check(
        r#"
//- Cargo.toml
[workspace]
//- a/Cargo.toml
package.name = "a"
dependencies = { b.workspace = true, c = "1" }
//- b/Cargo.toml
package.name = "b"
target.'cfg(unix)'.dev-dependencies.renamed = { path = "../c", package = "c" }
//- c/Cargo.toml
package.name = "c"
//- go/api/go.mod
module example.com/api // the server
require (
    example.com/lib v0.0.0
    example.com/far v0.0.0 // indirect
)
//- go/far/go.mod
module example.com/far
//- go/lib/go.mod
module example.com/lib
replace other => ../far
//- py/app/pyproject.toml
project = { name = "app", dependencies = ["Shop.Core[fast]>=2"] }
//- py/app/requirements.txt
-e ../old
//- py/core/pyproject.toml
tool.poetry = { name = "shop_core", group.dev.dependencies.old = "*" }
//- py/old/setup.py
from setuptools import setup
setup(name="old")
//- rb/Gemfile
gem "engine", path: "engine"
//- rb/engine/Gemfile
"#,
        "
cargo workspace root []
cargo a [a] b
cargo b [b] c
cargo c [c]
go example.com/api [go/api] example.com/lib
go example.com/far [go/far]
go example.com/lib [go/lib] example.com/far
python app [py/app] shop_core old
python shop_core [py/core] old
python old [py/old]
bundler rb [rb] engine
bundler engine [rb/engine]
",
    );
}

#[test]
fn maven_gradle_and_dotnet() {
    check(
        r#"
//- g/settings.gradle.kts
include(":app", ":libs:core-data", ":util")
//- g/build.gradle.kts
//- g/app/build.gradle.kts
implementation(project(":util"))
implementation(projects.libs.coreData)
//- g/libs/core-data/build.gradle
// api project(':util')
//- g/util/build.gradle
//- m/pom.xml
<project xmlns="urn:m"><artifactId>parent</artifactId><modules><module>api</module></modules>
<dependencyManagement><dependencies><dependency><artifactId>api</artifactId></dependency>
</dependencies></dependencyManagement></project>
//- m/api/pom.xml
<project><parent><artifactId>parent</artifactId></parent><artifactId>api</artifactId>
<dependencies><dependency><artifactId>model</artifactId></dependency></dependencies></project>
//- m/model/pom.xml
<project><artifactId>model</artifactId></project>
//- n/Cart/Cart.csproj
<Project/>
//- n/Cart.Tests/Cart.Tests.csproj
<Project><ItemGroup><ProjectReference Include="..\Cart\Cart.csproj" /></ItemGroup></Project>
"#,
        "
gradle workspace g [g]
gradle app [g/app] core-data util
gradle core-data [g/libs/core-data]
gradle util [g/util]
maven workspace parent [m]
maven api [m/api] model
maven model [m/model]
dotnet Cart [n/Cart]
dotnet Cart.Tests [n/Cart.Tests] Cart
",
    );
}

#[test]
fn compose_with_anchors_variables_and_overrides() {
    check(
        r#"
//- .env
export CART_PORT=7070
CART_ADDR="cart:${CART_PORT}" # gRPC
//- compose.yaml
x-base: &base
  depends_on: {db: {condition: service_healthy}}
services:
  web:
    <<: *base
    build: {context: ., dockerfile: src/web/Dockerfile}
    environment: [CART_ADDR, MODE=queue, SITE_URL=https://queue.example.com]
  cart:
    build: ./src/cart
    environment: {STORE: "${STORE:-postgres://me:secret@pg/shop}"}
  db: {image: postgres, container_name: pg}
  queue: {image: kafka}
//- compose.override.yaml
services:
  cart: {links: ["queue:q"]}
"#,
        "
service web [src/web] cart db
service cart [src/cart] db queue
service db [-]
service queue [-]
",
    );
}

#[test]
fn kubernetes_by_selector_and_config_map() {
    check(
        r#"
//- k8s/a.yaml
apiVersion: apps/v1
kind: Deployment
metadata: {name: front}
spec:
  template:
    spec:
      containers:
        - image: registry.example/shop/web:1.2
          envFrom: [configMapRef: {name: urls}]
---
kind: ConfigMap
metadata: {name: urls}
data: {ORDERS: "http://orders-svc.shop.svc.cluster.local"}
//- k8s/b.yaml
apiVersion: v1
kind: Service
metadata: {name: orders-svc}
spec: {selector: {app: orders}}
---
kind: StatefulSet
metadata: {name: orders}
spec: {template: {metadata: {labels: {app: orders, tier: back}}}}
---
kind: Ingress
metadata: {name: edge}
spec: {rules: [http: {paths: [backend: {service: {name: orders-svc}}]}]}
//- k8s/template.yaml
apiVersion: v1
kind: Pod
{{- if .Values.on }}
//- src/web/Dockerfile
"#,
        "
service front [src/web] orders
service orders [-]
service edge [-] orders
",
    );
}

#[test]
fn a_broken_manifest_is_named_with_its_line() {
    check(
        "
//- a/package.json
{
  name
//- b/Cargo.toml

[package
//- c/pom.xml
<project>
</a>
//- compose.yml
services:
  a: *nowhere
",
        "
a/package.json:2: not valid JSON, so what it declares is missing.
b/Cargo.toml:2: not valid TOML, so what it declares is missing.
c/pom.xml:2: not valid XML, so what it declares is missing.
compose.yml:2: not valid YAML, so what it declares is missing.
",
    );
}

#[test]
fn aliases_that_multiply_or_loop_are_refused() {
    let refusal = |line| {
        let problem = "its aliases loop or stand for over 2 million values";
        format!("\ncompose.yml:{line}: {problem}, so what it declares is missing.\n")
    };
    check("//- compose.yml\nservices: &a {a: *a}", &refusal(1));
    let mut yaml = "//- compose.yml\nx0: &x0 {image: a}\n".to_owned();
    for level in 1..60 {
        yaml += &format!(
            "x{level}: &x{level} {{<<: [*x{0}, *x{0}, *x{0}]}}\n",
            level - 1
        );
    }
    check(&format!("{yaml}services: {{a: *x59}}"), &refusal(13));
}

#[test]
fn the_prior_spreads_over_packages_and_services_and_removes_nothing() {
    let files = files(
        r#"
//- compose.yaml
services:
  web: {build: src/web, depends_on: [cart]}
  cart: {build: src/cart}
//- src/cart/go.mod
module cart
require money v0
//- src/money/go.mod
module money
//- src/other/go.mod
module other
"#,
    );
    let prior = Graph::from_manifests(&Snapshot::in_memory(files)).prior(["src/web/ui/page.ts"]);
    let nearness =
        ["web/api", "cart", "money", "other"].map(|at| prior.nearness(&format!("src/{at}/a")));
    assert!(nearness.is_sorted_by(|a, b| a > b), "{nearness:?}");
    assert!(nearness[3] > 0.0);
    assert_eq!(
        prior.reason("src/cart/a").unwrap(),
        "in a package used by src/web"
    );
    assert_eq!(
        prior.reason("src/money/a").unwrap(),
        "2 packages from src/web"
    );
}

#[test]
fn deeply_nested_manifests_are_refused_with_their_line() {
    let nested = |open: &str, close: &str| open.repeat(50_000) + &close.repeat(50_000);
    let files = [
        ("package.json", nested("[", "]")),
        ("composer.json", nested("{\"a\":", "}")),
        ("Cargo.toml", format!("a = {}", nested("[", "]"))),
        ("pyproject.toml", format!("[{}a]", nested("a.", ""))),
        ("pom.xml", nested("<a b='/>'><!-- </a> -->", "</a>")),
        ("compose.yml", format!("services: {}", nested("[", "]"))),
    ];
    for (path, text) in files {
        let read = move || Graph::from_manifests(&Snapshot::in_memory([(path, text)]));
        // The stack that Rust gives a host's thread.
        let thread = std::thread::Builder::new().stack_size(2 << 20);
        let graph = thread.spawn(read).unwrap().join().unwrap();
        assert!(graph.notes()[0].starts_with(&format!("{path}:1: ")));
    }
}

#[test]
fn a_dependency_may_be_renamed_moved_or_listed_in_an_older_place() {
    check(
        r#"
//- Cargo.toml
[workspace.dependencies]
core2 = { package = "shop-core", path = "core" }
//- a/Cargo.toml
package.name = "a"
dependencies.core2.workspace = true
//- core/Cargo.toml
package.name = "shop-core"
//- jvm/settings.gradle.kts
include(":app", ":lib", ":data")
project(":data").projectDir = file("modules/data")
//- jvm/app/build.gradle.kts
implementation(project(path = ":lib"))
implementation(project(":data"))
//- jvm/lib/build.gradle.kts
//- jvm/modules/data/build.gradle.kts
//- pa/setup.py
from setuptools import setup
setup(name="pa", install_requires=["x[fast]", "pb>=1"], packages=["pc"])
//- pb/pyproject.toml
[tool.poetry]
name = "pb"
dev-dependencies.pc = "*"
//- pc/pyproject.toml
project.name = "pc"
"#,
        "
cargo workspace root []
cargo a [a] shop-core
cargo shop-core [core]
gradle app [jvm/app] lib data
gradle lib [jvm/lib]
gradle data [jvm/modules/data]
python pa [pa] pb
python pb [pb] pc
python pc [pc]
",
    );
}

#[test]
fn a_host_may_be_in_a_file_an_alias_a_default_or_a_namespace() {
    check(
        "
//- .env
CACHE=
//- web.env
DB_HOST=db
//- compose.yml
services:
  web:
    env_file: web.env
    environment:
      CACHE_HOST: ${CACHE:-redis}
      SEARCH_URL: http://find:9200
      CART_URL: http://cart.prod:8080
      PAY_URL: https://pay.com
  db:
  redis:
  cart:
  pay:
  search:
    networks:
      back:
        aliases: [find]
",
        "
service web [-] db redis cart search
service db [-]
service redis [-]
service cart [-]
service pay [-]
service search [-]
",
    );
}
