"""Generated projects that are large in one way each, for `scaling.py`.

In a template, `#` stands for a counter and `§` for the counter after it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

Files = dict[str, str]

CART = "export class Cart {\n  total() { return 1 }\n}\n"
IMPORT = "import { Cart } from './cart'\n"


@dataclass(frozen=True)
class Shape:
    files: Callable[[int], Files]
    size: int
    question: str


def repeated(template: str, size: int) -> str:
    return "".join(template.replace("#", str(n)).replace("§", str(n + 1)) for n in range(size))


def copies(name: str, template: str, size: int) -> Files:
    return {
        name.replace("#", str(n)): template.replace("#", str(n)).replace("§", str(n + 1))
        for n in range(size)
    }


def definitions(size: int) -> Files:
    users = repeated("export function use#(cart: Cart) {\n  return cart.total()\n}\n", size)
    return {"cart.ts": CART, "use.ts": IMPORT + users}


def methods(size: int) -> Files:
    body = repeated("    def m#(self, a):\n        self.f# = a\n        return self.m§(a)\n", size)
    return {"big.py": "class Big:\n" + body}


def constants(size: int) -> Files:
    return {"big.py": repeated("C# = #\n", size)}


def calls(size: int) -> Files:
    helpers = repeated("function step#(a) { return a }\n", size)
    body = repeated("  const v# = step#(cart.total())\n", size)
    return {"cart.ts": CART, "run.ts": f"{IMPORT}{helpers}function run(cart: Cart) {{\n{body}}}\n"}


def assignments(size: int) -> Files:
    body = repeated("    cart = Cart(#)\n    cart.total()\n", size)
    return {"cart.py": "class Cart:\n    def total(self): ...\ndef run():\n" + body}


def chain(size: int) -> Files:
    cart = "export class Cart {\n  add(): Cart { return this }\n}\n"
    links = repeated("    .add(#)\n", size)
    return {"cart.ts": cart, "run.ts": f"{IMPORT}function run() {{\n  new Cart()\n{links}}}\n"}


def subclasses(size: int) -> Files:
    classes = repeated("class C§(C#):\n    def run(self):\n        self.total()\n", size)
    return {"a.py": "class C0:\n    def total(self): ...\n" + classes}


def imports(size: int) -> Files:
    lines = repeated("import { f# } from './lib/f#'\n", size)
    body = repeated("  f#()\n", size)
    library = copies("lib/f#.ts", "export function f#() {}\n", size)
    return library | {"run.ts": f"{lines}function run() {{\n{body}}}\n"}


def namesakes(size: int) -> Files:
    model = "class M#:\n    def save(self): ...\ndef use(m: M#, x):\n    m.save()\n    x.save()\n"
    return copies("models/m#.py", model, size)


def namesakes_in_a_file(size: int) -> Files:
    return {"A.java": repeated("class M# {\n  void save() {}\n  void go() { save(); }\n}\n", size)}


def users(size: int) -> Files:
    user = "import { Cart } from '../cart'\nexport function use#() {\n  new Cart().total()\n}\n"
    return {"cart.ts": CART} | copies("app#/use.ts", user, size)


def routes(size: int) -> Files:
    server = repeated("app.get('/api/t#/:id', h#)\nfunction h#() {}\n", size)
    client = repeated("function get#(id) {\n  fetch(`/api/t#/${id}`)\n}\n", size)
    return {"server.js": "const app = express()\n" + server, "client.js": client}


def events(size: int) -> Files:
    pairs = repeated("bus.on('e#', h#)\nfunction h#() {\n  bus.emit('e§')\n}\n", size)
    return {"bus.js": "const bus = new EventEmitter()\n" + pairs}


def packages(size: int) -> Files:
    manifest = '{"name": "p#", "dependencies": {"p§": "*", "p0": "*"}}'
    return copies("packages/p#/package.json", manifest, size)


def services(size: int) -> Files:
    service = "  s#:\n    image: s#\n    environment: {URL: 'http://s§:80'}\n"
    return {"compose.yaml": "services:\n" + repeated(service, size)}


SHAPES = [
    Shape(definitions, 2000, "references Cart.total"),
    Shape(methods, 2000, "ask Big"),
    Shape(methods, 2000, "symbol big.py"),
    Shape(constants, 2000, "symbol big.py"),
    Shape(calls, 1000, "ask run"),
    Shape(calls, 1000, "trace run"),
    Shape(assignments, 1000, "references Cart.total"),
    Shape(chain, 1000, "references Cart.add"),
    Shape(subclasses, 500, "references C0.total"),
    Shape(imports, 500, "ask run"),
    Shape(namesakes, 500, "symbol save"),
    Shape(namesakes, 500, "references M0.save"),
    Shape(namesakes_in_a_file, 500, "references M0.save"),
    Shape(users, 500, "references Cart.total"),
    Shape(users, 500, "trace Cart.total --up"),
    Shape(routes, 500, "trace --list"),
    Shape(routes, 500, "trace h0 --up"),
    Shape(events, 500, "trace --list"),
    Shape(packages, 300, "graph"),
    Shape(services, 300, "graph"),
]
