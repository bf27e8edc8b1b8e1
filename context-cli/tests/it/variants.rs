//! Sources and manifests as people save them.

use std::fs::{self, File};
use std::path::Path;

use crate::harness::Sandbox;

type Save = fn(&str) -> Vec<u8>;

const WAYS_TO_SAVE: [(&str, Save); 7] = [
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("a byte-order mark", |text| format!("\u{feff}{text}").into()),
    ("UTF-16 LE", |text| utf16(text, u16::to_le_bytes)),
    ("UTF-16 BE", |text| utf16(text, u16::to_be_bytes)),
    ("Latin-1", |text| text.chars().map(|c| c as u8).collect()),
    ("no final newline", |text| text.trim_end().into()),
    ("tabs", |text| text.replace("    ", "\t").into()),
];

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    let units = [0xfeff].into_iter().chain(text.encode_utf16());
    units.flat_map(bytes).collect()
}

/// A line `//- path` starts each file. YAML is indented by one space, which never becomes a tab.
const SHOP: &str = r#"
//- .env
# Réglages
TOPIC=orders
DB_HOST=db
//- compose.yaml
# Réglages
services:
 web:
  build: web
  environment:
   DB_HOST: ${DB_HOST}
 mail:
  build: mail
  environment:
   QUEUE: orders
 db:
  image: postgres
//- web/package.json
{
    "name": "web",
    "author": "André",
    "dependencies": {"money": "workspace:*"}
}
//- web/tsconfig.json
{
    "compilerOptions": {"paths": {"cash": ["../money/sum.ts"]}}
}
//- web/cart.ts
// Réglages
import { sum } from 'cash'
import { Kafka } from 'kafkajs'
export function pay() {
    new Kafka().producer().send({ topic: process.env.TOPIC, messages: [sum()] })
}
//- money/package.json
{"name": "money"}
//- money/sum.ts
export function sum() {}
//- mail/pyproject.toml
[project]
name = "mail" # Réglages
dependencies = [
    "letters>=1",
]
//- mail/consume.py
import os
from kafka import KafkaConsumer
def consume():
    KafkaConsumer(os.environ["QUEUE"])
//- letters/pyproject.toml
[project]
name = "letters"
//- app/Cargo.toml
[package]
name = "app"
[dependencies]
tax = { path = "../tax" }
//- app/src/main.rs
fn main() {
    tax::rate();
}
//- tax/Cargo.toml
[package]
name = "tax"
//- tax/src/lib.rs
pub fn rate() {}
//- edge/go.mod
module shop/edge
require (
    shop/ship v0.0.0
)
//- edge/main.go
package main
import "shop/ship"
func main() {
    ship.Quote()
}
//- ship/go.mod
module shop/ship
//- ship/ship.go
package ship
func Quote() {}
//- api/composer.json
{
    "require": {"shop/stock": "*"}
}
//- stock/composer.json
{"name": "shop/stock"}
//- ads/pom.xml
<project>
    <artifactId>ads</artifactId>
    <dependencies><dependency><artifactId>text</artifactId></dependency></dependencies>
</project>
//- text/pom.xml
<project><!-- Réglages --><artifactId>text</artifactId></project>
"#;

const SHOP_QUESTIONS: &str =
    "ctx graph; ctx trace --list; for name in sum rate Quote; do ctx references $name; done";

fn shop() -> Vec<(&'static str, &'static str)> {
    context_test_utils::files(SHOP)
}

/// What the commands print once each file is saved in some way.
fn answers(files: &[(&str, &str)], save: Save, commands: &str) -> String {
    let sandbox = Sandbox::new(files);
    for (path, text) in files {
        fs::write(sandbox.root().join(path), save(text)).unwrap();
    }
    let outcome = sandbox.run(commands);
    assert_eq!(outcome.stderr, "");
    outcome.stdout
}

fn as_it_is(text: &str) -> Vec<u8> {
    text.into()
}

#[track_caller]
fn assert_holds(answer: &str, parts: &[&str]) {
    for part in parts {
        assert!(answer.contains(part), "no {part:?} in\n{answer}");
    }
}

#[test]
fn every_language_gives_the_same_symbols_and_references_however_it_is_saved() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../context-syntax/tests/fixtures");
    let mut sources = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if !name.ends_with(".facts") {
            sources.push((name, fs::read_to_string(entry.path()).unwrap()));
        }
    }
    let files: Vec<_> = sources.iter().map(|(a, b)| (&**a, &**b)).collect();
    let commands =
        "for file in *; do ctx symbol $file --all; ctx references $file:Cart --all; done";
    let clean = answers(&files, as_it_is, commands);
    assert_holds(&clean, &Vec::from_iter(files.iter().map(|(name, _)| *name)));
    for (way, save) in WAYS_TO_SAVE {
        assert_eq!(answers(&files, save, commands), clean, "{way}");
    }
}

#[test]
fn manifests_give_the_same_packages_references_and_links_however_they_are_saved() {
    let clean = answers(&shop(), as_it_is, SHOP_QUESTIONS);
    let dependencies = [
        "money",
        "letters",
        "tax",
        "shop/ship",
        "shop/stock",
        "text",
        "db",
    ];
    for name in dependencies {
        assert_holds(&clean, &[&format!("-> {name}")]);
    }
    let uses = [
        "web/cart.ts:5  in pay",
        "app/src/main.rs:2",
        "edge/main.go:4",
    ];
    assert_holds(&clean, &uses);
    assert_holds(&clean, &["sends kafka orders; to mail/consume.py:3"]);
    for (way, save) in WAYS_TO_SAVE {
        assert_eq!(answers(&shop(), save, SHOP_QUESTIONS), clean, "{way}");
    }
}

#[test]
fn manifests_may_be_written_in_any_of_their_styles() {
    let clean = answers(&shop(), as_it_is, SHOP_QUESTIONS);
    let styles = [
        (".env", "TOPIC=orders", "export TOPIC=\"orders\" # a \"b\""),
        (".env", "DB_HOST=db", "export\tDB_HOST = 'db'\t# local"),
        (".env", "\n", "\r"),
        ("compose.yaml", "\n", "\r"),
        ("compose.yaml", "services:", "\"services\" :"),
        ("compose.yaml", "QUEUE: orders", "- 'QUEUE=orders'"),
        ("compose.yaml", "QUEUE: orders", "{QUEUE: \"orders\"}"),
        ("compose.yaml", "QUEUE: orders", "{A: &a orders, QUEUE: *a}"),
        ("compose.yaml", "QUEUE: orders", "<<: &all {QUEUE: orders}"),
        ("web/tsconfig.json", "]}}", ",], /* a */ },}, // b"),
        ("web/package.json", "*\"}", "*\",}, // a"),
        ("edge/go.mod", "require (", "require( // a"),
        (
            "app/Cargo.toml",
            "]\ntax = { path = \"../tax\" }",
            ".tax]\npath = '../tax'",
        ),
        (
            "ads/pom.xml",
            "<project>",
            "<?xml version='1.0'?><project xmlns='a>b'>",
        ),
    ];
    for (file, plain, styled) in styles {
        let sandbox = Sandbox::new(&shop());
        let text = fs::read_to_string(sandbox.root().join(file)).unwrap();
        assert!(text.contains(plain));
        sandbox.write(file, &text.replace(plain, styled));
        // A line of the manifest that is quoted as a mention has the new style too.
        let quoted = format!("  {file}:");
        let restyled = |line: &str| {
            if line.starts_with(&quoted) {
                line.replace(plain, styled)
            } else {
                line.to_owned()
            }
        };
        let expected: String = clean.split_inclusive('\n').map(restyled).collect();
        assert_eq!(sandbox.run(SHOP_QUESTIONS).stdout, expected, "{styled}");
    }
}

#[test]
fn source_with_lone_carriage_returns_is_named() {
    let sandbox = Sandbox::new(&[("old.py", "import os\rdef total():\r    pass\r")]);
    for command in ["ctx symbol total", "ctx symbol old.py"] {
        let answer = sandbox.run(command).stdout;
        assert_holds(&answer, &["old.py:1: lines end in CR alone"]);
    }
}

#[test]
fn source_with_a_nul_byte_is_not_called_empty() {
    let sandbox = Sandbox::new(&[("a.py", "def total(): return '\0'\n")]);
    assert_holds(&sandbox.run("ctx symbol a.py").stdout, &["A NUL byte"]);
}

#[test]
fn a_name_in_code_that_does_not_parse_is_not_passed_over() {
    let broken = "class A {\n  ) ) total 1 2 \"\n  ] tax ] 3\n";
    let sandbox = Sandbox::new(&[("a.kt", broken), ("b.kt", "fun total() {}\n")]);
    for command in ["symbol tax", "references total", "symbol a.kt"] {
        let answer = sandbox.run(&format!("ctx --json {command}")).stdout;
        assert_holds(&answer, &["\"partial\"", "a.kt:", "did not parse"]);
    }
}

#[test]
fn a_language_added_later_is_picked_up_and_one_with_no_parser_is_not_none() {
    let sandbox = Sandbox::new(&[("a.py", "def total(): pass\n")]);
    let answer = || sandbox.run("ctx --json symbol Quote").stdout;
    assert_holds(&answer(), &["\"not_found\""]);
    sandbox.write("ship.sol", "function Quote() {}\n");
    assert_holds(&answer(), &["\"partial\"", "ship.sol", "no parser"]);
    sandbox.write("ship.go", "package ship\nfunc Quote() {}\n");
    assert_holds(&answer(), &["\"definition\"", "ship.go"]);
}

#[test]
fn a_name_in_a_file_over_the_parse_limit_is_named_as_skipped() {
    let padding = "// A row of a generated table.\n".repeat(150_000);
    let large = format!("export function rare() {{ fetch('/a'); total() }}\n{padding}");
    let sandbox = Sandbox::new(&[
        ("table.ts", &large),
        ("index.ts", "export * from './table'\n"),
        (
            "cart.ts",
            "import { rare } from '.'\nexport function total() { rare() }\n",
        ),
    ]);
    assert_holds(&sandbox.run("ctx search rare").stdout, &["table.ts"]);
    let commands = [
        "symbol rare",
        "symbol table.ts",
        "references rare",
        "references total",
        "ask total",
        "trace total",
        "trace --list",
    ];
    for command in commands {
        let answer = sandbox.run(&format!("ctx --json {command}")).stdout;
        assert_holds(&answer, &["\"partial\"", "table.ts", " over "]);
    }
}

#[cfg(unix)]
#[test]
fn a_video_a_bundle_and_a_pipe_are_harmless_wherever_they_are_read() {
    let page = "import clip from './clip.mp4'\nimport { a } from './all'\n\
        export function play() { a(clip); fetch(process.env.URL + '/a') }\n";
    let all = "export * from './clip.mp4'\nexport * from './pipe'\nexport * from './bundle'\n\
        export * from 'huge'\n";
    let bundle = "function a(){fetch('/a');play()};".repeat(5000);
    let sandbox = Sandbox::new(&[("page.ts", page), ("all.ts", all), ("bundle.js", &bundle)]);
    fs::create_dir_all(sandbox.root().join(".ctx/links")).unwrap();
    for name in ["clip.mp4", "package.json", "a.proto", ".ctx/links/a.toml"] {
        let file = File::create(sandbox.root().join(name)).unwrap();
        file.set_len(240 << 20).unwrap();
    }
    let pipes = "mkfifo pipe.ts tsconfig.json .env compose.yaml b.proto .ctx/links/b.toml";
    assert_eq!(sandbox.run(pipes).status, Some(0));
    for command in [
        "ask play",
        "references play",
        "trace play",
        "trace --list",
        "graph all.ts",
    ] {
        let outcome = sandbox.run(&format!("ctx {command}"));
        assert_holds(&outcome.stdout, &["page.ts"]);
        assert!(outcome.stdout.len() < 4000, "{command}: {outcome:?}");
    }
    let refusal = "package.json: over 2 MiB";
    assert_holds(&sandbox.run("ctx graph").stdout, &[refusal]);
}
