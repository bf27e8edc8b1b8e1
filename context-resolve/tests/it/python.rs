//! Python.
use context_test_utils::check;

#[test]
fn receivers_get_types_from_annotations_and_assignments() {
    check(
        "Cart.total",
        r#"
//- src/shop/__init__.py
from .cart import Cart as Cart
//- src/shop/cart.py
class Cart:
    def total(self): ...
    @classmethod
    def empty(cls):
        return cls()
class Order:
    def total(self): ...
//- src/shop/page.py
import shop.cart
from typing import Optional
from shop import Cart
from .cart import Order
class Page:
    def __init__(self, cart: "Optional[Cart]"):
        self.cart = cart
    def show(self, carts: dict[str, Cart], unknown):
        self.cart.total() <- resolved
        shop.cart.Cart.empty().total() <- resolved
        [one.total() for one in carts.values()] <- resolved
        for key, one in carts.items():
            one.total() <- resolved
        thing = Order()
        thing.total()
        thing = Cart()
        thing.total() <- resolved
        unknown.total() <- name_only
//- tests/conftest.py
import pytest
from shop import Cart
@pytest.fixture
def basket():
    return Cart()
//- tests/test_cart.py
def test_total(basket):
    basket.total() <- inferred
"#,
    );
}

#[test]
fn super_and_mixins_follow_the_order_of_bases() {
    check(
        "Left.run",
        r#"
//- a.py
class Base:
    def run(self): ...
    def start(self):
        self.run() <- inferred
class Left(Base):
    def run(self):
        super().run()
class Right(Base): ...
class Both(Right, Left):
    def run(self):
        super().run() <- resolved
Right().run()
Both().run()
"#,
    );
}

#[test]
fn a_function_differs_from_a_method_of_its_name() {
    check(
        "helpers.respond",
        r#"
//- web/__init__.py
from .helpers import *
//- web/helpers.py
def respond(app):
    return app.respond()
//- use.py
import web
from web import helpers as h
web.respond(1) <- resolved
h.respond(1) <- resolved
"#,
    );
}

#[test]
fn type_variables_take_their_arguments() {
    check(
        "User.greet",
        r#"
//- a.py
from typing import Generic, TypeVar
T = TypeVar("T")
class User:
    def greet(self): ...
class Store(Generic[T]):
    def load(self) -> T: ...
class Users(Store[User]): ...
def make(kind: type[T]) -> T: ...
Users().load().greet() <- resolved
make(User).greet() <- resolved
User.objects.filter(a=1).first().greet() <- inferred
"#,
    );
}

#[test]
fn a_relation_names_its_model_in_a_string() {
    check(
        "Site.label",
        r#"
//- places/models.py
class Site(Model):
    def label(self): ...
//- racks/models.py
class Rack(Model):
    home = models.ForeignKey(to="places.Site")
    def label(self):
        return self.home.label() <- inferred
"#,
    );
}

#[test]
fn a_receiver_that_may_be_one_of_several_classes_is_inferred() {
    check(
        "Disk.save",
        "
//- a.py
class Disk:
    def save(self): ...
class Cloud:
    def save(self): ...
def run(local: Disk, either: Disk | Cloud):
    local.save() <- resolved
    either.save() <- inferred
",
    );
}

#[test]
fn a_finder_of_another_language_returns_no_record() {
    check(
        "Cart.total",
        r#"
//- cart.py
class Cart(Model):
    def total(self): ...
//- use.py
from cart import Cart
Cart.model_validate(data).total() <- inferred
Cart.findOrFail(1).total() <- name_only
"#,
    );
}
