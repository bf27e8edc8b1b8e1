//! Rust.
use context_test_utils::check;

#[test]
fn paths_and_impl_blocks_cross_files_and_crates() {
    check(
        "Cart::total",
        r#"
//- shop/Cargo.toml
[package]
name = "shop-core"
//- shop/src/lib.rs
mod cart;
mod sums;
pub use cart::{Cart, Order};
//- shop/src/cart.rs
pub struct Cart;
pub struct Order;
impl Cart {
    pub fn open() -> Result<Self, ()> { Ok(Cart) }
}
impl Order {
    pub fn total(&self) {}
}
//- shop/src/sums.rs
use crate::cart::*;
impl Cart {
    pub fn total(&self) {}
}
mod tests {
    use super::*;
    fn sums(cart: Cart) { assert!(cart.total()); } <- resolved
}
//- app/Cargo.toml
[package]
name = "app"
[dependencies]
shop = { package = "shop-core", path = "../shop" }
//- app/src/main.rs
use shop::{Cart, Order};
fn run(order: &Order, all: Vec<Arc<Cart>>) {
    Cart::open()?.total(); <- resolved
    shop::Cart::open().unwrap().total(); <- resolved
    all.iter().for_each(|one| one.total()); <- resolved
    order.total();
}
"#,
    );
}

#[test]
fn a_trait_gives_its_methods_to_what_implements_it() {
    check(
        "Priced::price",
        r#"
//- src/lib.rs
trait Priced { fn price(&self) {} }
struct Book;
impl Priced for Book {}
fn run<T: Priced>(one: T, other: &dyn Priced, book: Book) {
    one.price(); <- resolved
    other.price(); <- resolved
    book.price(); <- resolved
}
"#,
    );
}

#[test]
fn a_field_and_a_method_share_a_name() {
    check(
        "Cart::len",
        r#"
//- src/lib.rs
impl Cart {
    fn len(&self) -> usize {
        self.len
    }
    fn is_empty(&self) -> bool { self.len() == 0 } <- resolved
}
struct Cart { len: usize }
"#,
    );
}
