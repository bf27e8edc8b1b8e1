//! Damaged sources, manifests and rules never cause a panic, and every place stays in its file.

use std::fs;
use std::path::Path;

use context_core::internal::facts::FileFacts;
use context_core::internal::{Codebase, Symbol};
use context_graph::Graph;
use context_links::{Direction, Links, Start};
use context_resolve::Resolver;
use context_test_utils::Project;
use fastrand::Rng;

/// `FUZZ_ROUNDS` asks for more.
const ROUNDS: u64 = 400;

const MANIFESTS: &str = r#"
//- package.json
{"name": "a", "workspaces": ["b"], "exports": {"./*": {"import": "./dist/*.js"}}}
//- tsconfig.json
{"extends": "./tsconfig.json", /* a */ "compilerOptions": {"paths": {"@/*": ["./*",]}}}
//- a.ts
import { b } from '@/b'
import { c } from 'a/c'
export function a() { fetch(process.env.URL + b(c)) }
//- .env
export URL="http://${HOST:-db}/a" # b
//- compose.yaml
x: &x {environment: [URL=$URL]}
services:
  a: {<<: *x, build: {context: ., dockerfile: b/Dockerfile}, depends_on: [db]}
//- k8s.yaml
apiVersion: v1
kind: Pod
metadata: {name: a}
spec: {containers: [{image: a, env: [{name: URL, value: "db:1"}]}]}
//- Cargo.toml
[package]
name = "a"
[dependencies]
b = { path = "b", package = "c" }
//- go.mod
module a
require (
  b v1
)
replace b => ./b
//- pom.xml
<?xml version="1.0"?><project><!-- a --><artifactId b='>'><![CDATA[a]]></artifactId></project>
//- build.gradle
implementation project(':b'), projects.coreData
//- .ctx/links/a.toml
languages = "*"
[[sends]]
channel = "job"
call = "fetch"
key = "{0.$origin:replace(a,b):before(/)|$chain(a b).0|'c'}"
"#;

const PIECES: [&str; 24] = [
    "(", ")", "{", "}", "[", "]", "<", ">", "\"", "'", "`", "\n", "\r", "\t", "\\", "é", "漢",
    "/*", "${", "*", ".", ":", "@", "\0",
];

fn samples() -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut samples = vec![MANIFESTS.to_owned(); 8];
    for folder in ["tests/links", "../context-syntax/tests/fixtures"] {
        for entry in fs::read_dir(root.join(folder)).unwrap().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            let text = fs::read_to_string(entry.path()).unwrap();
            match name.rsplit('.').next() {
                Some("links" | "facts") => {}
                Some("txt") => samples.push(text),
                _ => samples.push(format!("//- {name}\n{text}")),
            }
        }
    }
    samples.sort();
    samples
}

fn damaged(sample: &str, random: &mut Rng) -> String {
    let mut text = sample.to_owned();
    for _ in 0..random.usize(1..8) {
        let start = text.floor_char_boundary(random.usize(..=text.len()));
        let end = text.floor_char_boundary(start + random.usize(..24));
        let piece = text[start..end].to_owned();
        match random.u8(..4) {
            0 => text.replace_range(start..end, ""),
            1 => text.insert_str(start, PIECES[random.usize(..PIECES.len())]),
            2 => text.insert_str(start, &piece.repeat(random.usize(..40))),
            _ => text.insert_str(
                text.floor_char_boundary(random.usize(..=text.len())),
                &piece,
            ),
        }
    }
    text
}

fn check_places(facts: &FileFacts, text: &str) {
    let lines: Vec<&str> = text.split('\n').collect();
    let positions = (facts.definitions.iter().map(|own| own.position))
        .chain(facts.expressions.iter().map(|own| own.position))
        .chain(facts.bindings.iter().map(|own| own.position))
        .chain(facts.imports.iter().map(|own| own.position));
    for position in positions {
        assert!(position.column as usize <= lines[position.line as usize - 1].len());
    }
    let spans = (facts.definitions.iter()).map(|own| (own.start_line, own.end_line));
    for (first, last) in spans.chain(facts.unparsed_lines.iter().copied()) {
        assert!(1 <= first && first <= last && last as usize <= lines.len());
    }
}

fn ask_everything(project: &Project) {
    Graph::from_manifests(project.snapshot());
    let resolver = Resolver::new(project);
    let links = Links::new(&resolver);
    for endpoint in links.endpoints() {
        links.has_partner(&endpoint);
    }
    for path in project.snapshot().paths() {
        let Some(facts) = project.facts(path) else {
            continue;
        };
        check_places(&facts, &project.snapshot().read_text(path).unwrap());
        for (id, _) in facts.each_definition() {
            let (path, facts) = (path.into(), facts.clone());
            let symbol = Symbol { path, facts, id };
            resolver.uses(&symbol, &[]);
            resolver.calls(&symbol);
            resolver.relevant_types(&symbol);
            if id.0 % 8 == 0 {
                let start = [Start::Symbol(symbol)];
                links.trace(&start, Direction::Down, &[]);
                links.trace(&start, Direction::Up, &[]);
            }
        }
    }
}

#[test]
fn damaged_projects_are_answered() {
    let samples = samples();
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(ROUNDS, |text| text.parse().unwrap());
    for seed in 0..rounds {
        let sample = &samples[seed as usize % samples.len()];
        let text = damaged(sample, &mut Rng::with_seed(seed));
        let outcome = std::panic::catch_unwind(|| ask_everything(&Project::new(&text)));
        assert!(outcome.is_ok(), "seed {seed}:\n{text}");
    }
}
