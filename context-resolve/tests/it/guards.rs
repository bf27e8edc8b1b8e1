//! Cycles and depth end in a guess, never in a hang or an overflow.

use context_test_utils::check;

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
