//! What the references route adds to the resolver's uses.

use context_router::Query;

use crate::fixture::{Project, SHOP};

#[test]
fn code_in_a_template_is_a_reference() {
    let project = Project::new(
        "
//- Basket.cs
public class BasketState { public void Add() {} }
//- Item.razor
@inject BasketState Basket
<p>Add to basket</p>
@code { void Buy() { Basket.Add();
  names.Add(1); } }
",
    );
    project.check(
        Query::ask("who calls BasketState.Add"),
        "
Definition
  Basket.cs:1  BasketState.Add
References
  Item.razor
    3  @code { void Buy() { Basket.Add();  [inferred]
    4  names.Add(1); } }  [name only]
Mentions
  Item.razor:2  <p>Add to basket</p>
",
    );
}

#[test]
fn a_test_double_is_listed_apart_from_the_callers() {
    let project = Project::new(
        "
//- cart.ts
export class Cart { total() {} }
export const show = (cart: Cart) => cart.total()
//- cart.test.ts
import { Cart } from './cart'
let cart: Mocked<Cart>
cart.total.mockReturnValue(1)
",
    );
    project.check(
        Query::references("Cart.total"),
        "
Definition
  cart.ts:1  Cart.total
References
  cart.ts:2  export const show = (cart: Cart) => cart.total()
Tests
  cart.test.ts:3  cart.total.mockReturnValue(1)
",
    );
}

#[test]
fn the_versions_of_a_function_for_two_platforms_are_one_symbol() {
    let project = Project::new(
        "
//- open_linux.go
package files
func Open() {}
//- open_windows.go
package files
func Open() {}
//- main.go
package files
func run() { Open() }
",
    );
    project.check(
        Query::references("Open"),
        "
Definition
  open_linux.go:2  Open
  open_windows.go:2  Open
References
  main.go:2  func run() { Open() }
",
    );
}

#[test]
fn a_method_from_a_dependency_is_found_by_the_type_of_its_receiver() {
    let project = Project::new(
        "
//- Page.java
interface Pets extends JpaRepository {}
interface Vets extends JpaRepository {}
class Page {
  void show(Pets pets, Vets vets) {
    pets.findById(1);
    vets.findById(1);
  }
}
",
    );
    project.check(
        Query::references("Pets.findById"),
        "
References
  Page.java
    5  in show  pets.findById(1);  [inferred]
    6  vets.findById(1);  [name only]
This repository does not define Pets.findById; these match by name.
",
    );
}

#[test]
fn a_bundle_looks_past_a_sample_that_holds_only_guesses() {
    let guess = |n| format!("//- app/m{n}.py\ndef run(x):\n    x.get()\n");
    let guesses: String = (0..60).map(guess).collect();
    let project = Project::new(&format!(
        "{guesses}//- app/cart.py\nclass Cart:\n    def get(self): ...
//- tests/test_cart.py\nfrom app.cart import Cart\nCart().get()\n"
    ));
    let answer = project.answer(Query::ask("Cart.get")).to_string();
    assert!(answer.contains("tests/test_cart.py:2"), "{answer}");
}

#[test]
fn the_uses_of_a_class_lead_with_the_calls_of_its_methods() {
    let project = Project::new(
        "
//- mailer.ts
export class Mailer {
  send() { this.openRelay() }
  openRelay() {}
}
//- app.ts
import { Mailer } from './mailer'
export class App {
  constructor(public mailer: Mailer, private socket: WebSocket) {}
  greet() { this.mailer.send() }
  ping() { this.socket.send() }
}
//- boot.ts
import { App } from './app'
export const boot = (app: App) => app.mailer.openRelay()
",
    );
    project.check(
        Query::references("Mailer"),
        "
Definition
  mailer.ts:1-4  Mailer
References
  app.ts:4  in App  greet() { this.mailer.send() }  [method call]
  boot.ts:2  export const boot = (app: App) => app.mailer.openRelay()  [method call]
  app.ts:3  in App  constructor(public mailer: Mailer, private socket: WebSocket) {}
Mentions
  app.ts:1  import { Mailer } from './mailer'
",
    );
}

#[test]
fn a_name_with_a_few_definitions_gets_the_answer_for_each() {
    let project = Project::new(SHOP);
    for query in [
        Query::references("update_email"),
        Query::ask("update_email"),
    ] {
        let text = project.answer(query).to_string();
        assert!(
            text.contains("users.update_email(user, email)  [to UserService.update_email]"),
            "{text}"
        );
        assert!(
            text.contains("newsletter.update_email(email)  [to Newsletter.update_email]"),
            "{text}"
        );
        assert!(!text.contains("Pick one"), "{text}");
    }
    let bundle = project.answer(Query::ask("update_email")).to_string();
    assert!(
        bundle.contains("Mailer.send  [from UserService.update_email]"),
        "{bundle}"
    );
}
