//! Java and Kotlin.
use context_test_utils::check;

#[test]
fn packages_tell_classes_of_one_name_apart() {
    check(
        "shop.Owner.name",
        r#"
//- src/shop/Owner.java
package shop;
public class Owner { public String name() { return ""; } }
//- src/shop/Owners.java
package shop;
public interface Owners extends JpaRepository<Owner, Integer> { List<Owner> all(); }
//- src/vets/Owner.java
package vets;
public class Owner { public String name() { return ""; } }
//- src/vets/Use.java
package vets;
class Use { void run(Owner owner) { owner.name(); } }
//- src/web/Page.java
package web;
import shop.*;
class Page {
    private Owners owners;
    void show() {
        owners.all().stream().map(one -> one.name()); <- resolved
        owners.all().forEach(Owner::name); <- resolved
        owners.findById(1).orElseThrow().name(); <- inferred
    }
}
//- src/web/View.kt
package web
import shop.Owner
fun view(owner: Owner?) = owner?.let { it.name() } <- resolved
"#,
    );
}

#[test]
fn overloads_differ_by_their_arguments() {
    check(
        "Log.write",
        r#"
//- Log.java
class Log {
    void write(Entry entry) {}
    void write(String text) {}
    void write(Entry entry, int level) {}
    void run(Entry entry) {
        write(entry); <- resolved
        write("text");
        write(entry, 1);
    }
}
class Entry {}
"#,
    );
}

#[test]
fn an_extension_function_fits_its_receiver() {
    check(
        "Cart.isFree",
        r#"
//- shop/Cart.kt
package shop
class Cart
class Order { fun isFree() = true }
fun Cart.isFree() = true
//- web/Page.kt
package web
import shop.*
fun show(cart: Cart, order: Order) {
    cart.isFree() <- resolved
    order.isFree()
}
"#,
    );
}
