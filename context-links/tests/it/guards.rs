//! Cycles and depth end in a guess, never in a hang or an overflow.

use context_graph::{Graph, Snapshot};
use context_links::{Direction, Links, Start};
use context_resolve::Resolver;
use context_test_utils::{Project, check};

#[test]
fn cycles_of_exports_bases_aliases_and_values_end() {
    check(
        "Cart.total",
        "
//- a.ts
export * from './b'
export class Cart { total() {} }
//- b.ts
export * from './a'
//- use.ts
import { lost } from './a'
class A extends B {}
class B extends A {}
type C = D
type D = C
const e = f, f = e
const g = { ...g }
function h() { return h() }
function run<T extends T>(c: C, t: T) {
  new A().total()
  lost.total() <- name_only
  c.total() <- name_only
  e.total() <- name_only
  g.total() <- name_only
  h().total() <- name_only
  t.total() <- name_only
}
",
    );
}

#[test]
fn a_long_chain_of_definitions_ends() {
    let steps = (0..3000).map(|n| format!("const f{} = () => [1].map(() => f{n}())[0]\n", n + 1));
    let chain: String = steps.collect();
    let start = "//- a.ts\nclass Cart { total() {} }\nconst f0 = () => new Cart()\n";
    check(
        "Cart.total",
        &format!("{start}{chain}f3000().total() <- name_only\n"),
    );
}

#[test]
fn a_type_that_doubles_at_each_call_stays_small() {
    let class = "class Pair<A, B> { next(): Pair<Pair<A, B>, Pair<A, B>> {} last() {} }";
    let calls = ".next()".repeat(30);
    let usage = format!("(pair: Pair<X, Y>) => pair{calls}.last() <- resolved");
    check("Pair.last", &format!("//- a.ts\n{class}\n{usage}\n"));
}

/// Runs on the stack that Rust gives a host's thread.
fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    thread.spawn(work).unwrap().join().unwrap();
}

#[test]
fn deeply_nested_manifests_are_refused_with_their_line() {
    let nested = |open: &str, close: &str| open.repeat(50_000) + &close.repeat(50_000);
    let files = [
        ("package.json", nested("[", "]")),
        ("Cargo.toml", format!("a = {}", nested("[", "]"))),
        ("pyproject.toml", format!("[{}a]", nested("a.", ""))),
        ("pom.xml", nested("<a b='/>'><!-- </a> -->", "</a>")),
        ("compose.yml", format!("services: {}", nested("[", "]"))),
    ];
    for (path, text) in files {
        on_a_small_stack(move || {
            let graph = Graph::from_manifests(&Snapshot::in_memory([(path, text)]));
            assert!(graph.notes()[0].starts_with(&format!("{path}:1: ")));
        });
    }
}

#[test]
fn long_chains_of_any_kind_fit_a_small_stack() {
    const LENGTH: usize = 1000;
    // In each link, `#` is its number and `§` the next one.
    let chains = [
        (
            "",
            "//- m#.ts\nexport * from './m§'\n",
            "import { a } from './m0'\nsend(a)",
        ),
        (
            "",
            "//- m#.ts\nexport { a } from './m§'\n",
            "import { a } from './m0'\nsend(a)",
        ),
        (
            "",
            "//- m#.ts\nimport * as m from './m§'\nexport const a = m.a\n",
            "import { a } from './m0'\nsend(a)",
        ),
        (
            "//- tsconfig.json\n{\"extends\": \"./t0\"}\n",
            "//- t#.json\n{\"extends\": \"./t§\"}\n",
            "import a from 'a'\nsend(a)",
        ),
        (
            "//- m.ts\n",
            "export class C# extends C§ {}\n",
            "import { C0 } from './m'\nsend(new C0().a)",
        ),
        (
            "//- m.ts\n",
            "export type T# = T§ | T§[]\n",
            "import { T0 } from './m'\n(t: T0) => send(t.a)",
        ),
        (
            "//- m.ts\n",
            "export const c# = { ...c§, b: c§.b + c§.b }\n",
            "import { c0 } from './m'\nsend(c0.a + c0.b)",
        ),
        (
            "//- m.ts\n",
            "export function f#(a) { return f§(a) + f§(a) }\n",
            "import { f0 } from './m'\nsend(f0('/').a)",
        ),
        (
            "//- m.ts\n",
            "const r# = express.Router(); r§.use('/a', r#); r§.use('/b', r#)\n",
            "r0.get('/', send)",
        ),
        ("//- m.ts\nfetch(a", ".f()\n", "send('/a')"),
        ("//- m.ts\nfetch(", "'/a' + (", "send('/a')"),
        ("//- m.ts\n", "function f#() { fetch('/a')\n", "send('/a')"),
        ("//- .env\n", "A#=${A§}${A§}\n", "send(process.env.A0)"),
        (
            "//- compose.yml\nservices:\n",
            " - - - -",
            "send(process.env.A0)",
        ),
    ];
    for (start, link, end) in chains {
        let numbered = |n: usize| {
            link.replace('#', &n.to_string())
                .replace('§', &(n + 1).to_string())
        };
        let chain: String = (0..LENGTH).map(numbered).collect();
        let own = "class A { a() {} }\nfunction send(url) { fetch(url) }";
        let project = Project::new(&format!("{start}{chain}\n//- use.ts\n{own}\n{end}"));
        on_a_small_stack(move || {
            let (resolver, send) = (Resolver::new(&project), project.symbol("send"));
            assert_eq!(resolver.uses(&send, &[]).len(), 1, "{link}");
            resolver.uses(&project.symbol("A.a"), &[]);
            let links = Links::new(&resolver);
            assert!(!links.endpoints().is_empty(), "{link}");
            links.trace(&[Start::Symbol(send)], Direction::Up, &[]);
        });
    }
}
