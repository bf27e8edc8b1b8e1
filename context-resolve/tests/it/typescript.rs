//! TypeScript, JavaScript and Vue.
use context_test_utils::check;

#[test]
fn receivers_get_types_from_declarations_and_chains() {
    check(
        "Cart.total",
        r#"
//- cart.ts
export class Cart {
  total() { return 1 }
  self() { return this }
  twice() { return this.total() * 2 } <- resolved
}
export class Order { total() { return 2 } }
export async function load(): Promise<Cart[]> { return [] }
export class Box<T> { constructor(public item: T) {} }
//- use.ts
import { Box, Cart, Order, load } from './cart'
import { Sum } from 'library'
class Page {
  constructor(private cart: Cart, private order: Order) {}
  async show(box: Box<Cart>, sum: Sum, byId: Map<string, Cart>, unknown) {
    this.cart.total() <- resolved
    this.order.total()
    new Cart().self().total() <- resolved
    box.item.total() <- resolved
    for (const one of await load()) one.total() <- resolved
    const all = await load()
    all.filter(Boolean).map(one => one.total()) <- resolved
    byId.get('a')?.total() <- resolved
    sum.total()
    unknown.total() <- name_only
    inject(Cart).total() <- inferred
  }
}
"#,
    );
}

#[test]
fn renamed_exports_are_followed_into_files_that_lack_the_name() {
    check(
        "add",
        r#"
//- math.ts
export function add() {}
//- index.ts
export { add as plus } from './math'
//- all.ts
export * from './index'
//- use.ts
import { plus as sum } from './all'
import * as everything from './all'
sum() <- resolved
everything.plus() <- resolved
function shadowed(sum: () => void) { sum() }
//- other.ts
import { add } from 'library'
add()
"#,
    );
}

#[test]
fn a_default_export_is_found_under_any_name() {
    check(
        "render",
        r#"
//- page-view.ts
export default function render() {}
//- use.ts
import show from './page-view'
show() <- resolved
"#,
    );
}

#[test]
fn object_literals_have_members() {
    check(
        "albumStore.toggle",
        r#"
//- stores.ts
export const albumStore = {
  toggle() {},
  flip() { this.toggle() }, <- resolved
}
export const artistStore = { toggle() {} }
//- Card.vue
<template>
  <button @click="albumStore.toggle()" /> <- resolved
</template>
<script setup lang="ts">
import { albumStore, artistStore } from './stores'
artistStore.toggle()
const { toggle } = albumStore
toggle() <- resolved
</script>
"#,
    );
}

#[test]
fn a_factory_returns_its_functions() {
    check(
        "useCart.clear",
        r#"
//- hook.ts
export const useCart = () => {
  const clear = () => {}
  return { clear }
}
//- use.ts
import { useCart } from './hook'
export function page() {
  const { clear: reset } = useCart()
  reset() <- resolved
  useCart().clear() <- resolved
  new Set().clear()
}
"#,
    );
}

#[test]
fn a_call_through_a_base_type_may_run_the_override() {
    check(
        "Disk.save",
        r#"
//- store.ts
interface Store { save(): void }
class Disk implements Store { save() {} }
class Memory implements Store { save() {} }
function run(store: Store, memory: Memory) {
  store.save() <- inferred
  memory.save()
}
"#,
    );
}

#[test]
fn a_variable_is_assigned_in_a_set_up_function() {
    check(
        "Cart.total",
        r#"
//- cart.test.ts
class Cart { total() {} }
describe('cart', () => {
  let cart
  beforeEach(() => { cart = new Cart() })
  it('sums', () => cart.total()) <- resolved
})
"#,
    );
}

#[test]
fn common_js_modules_export_values() {
    check(
        "pay",
        r#"
//- till.js
function pay() {}
module.exports = { pay }
//- use.js
const till = require('./till')
const { pay } = require('./till')
till.pay() <- resolved
pay() <- resolved
"#,
    );
}

#[test]
fn a_constructor_is_used_by_new_and_super() {
    check(
        "Base.constructor",
        r#"
//- base.ts
export class Base { constructor() {} }
export class Plain extends Base {}
export class Own extends Base {
  constructor() { super() } <- resolved
}
new Base() <- resolved
new Own()
let typed: Base
"#,
    );
}

#[test]
fn an_object_literal_implements_the_type_of_its_place() {
    check(
        "makeLogger.info",
        r#"
//- log.ts
interface Logger { info(): void }
interface Printer { info(): void }
export function makeLogger(): Logger {
  return { info() {} }
}
function run(logger: Logger, printer: Printer) {
  logger.info() <- inferred
  printer.info()
}
"#,
    );
}

#[test]
fn the_subject_of_a_test_is_the_class_that_it_is_named_after() {
    check(
        "CartService.get",
        r#"
//- cart.service.ts
export class CartService { get() {} }
class Box<T> { constructor(public item: T) {} }
new Box(new CartService()).item.get() <- resolved
//- cart.service.spec.ts
const { sut } = setUp()
sut.get() <- inferred
//- order.service.spec.ts
const { sut } = setUp()
sut.get() <- name_only
"#,
    );
}
