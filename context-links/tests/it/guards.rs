//! Cycles and depth end in a guess, never in a hang or an overflow.

use context_links::{Direction, Links, Start};
use context_resolve::Resolver;
use context_test_utils::Project;

/// Runs on the stack that Rust gives a host's thread.
fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    thread.spawn(work).unwrap().join().unwrap();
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
