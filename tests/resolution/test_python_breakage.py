import pytest

from tests.resolution.reviewing import case, edited, verify

LIB = {
    "src/shop/__init__.py": "",
    "src/shop/tax.py": "RATE = 2\n\n\ndef tax(amount, region=None):\n    return amount * 2\n",
}
TAX = "src/shop/tax.py"
RENAME = {TAX: ("def tax(", "def levy(")}
BASE = {
    "base.py": "class Base:\n    def load(self, key):\n        return key\n\n    def run(self):\n"
    "        return self.load(1)\n"
}
ABSTRACT = {
    "base.py": "from abc import ABC, abstractmethod\nclass Base(ABC):\n    @abstractmethod\n    def load(self): ...\n",
    "disk.py": "from base import Base\nclass Disk(Base):\n    def load(self):\n        return 1\nDisk()\n",
}
STORE = {"store.py": "class Store:\n    def get(self, key):\n        return key\n"}
GET = {"store.py": ("def get(", "def fetch(")}
RECORD = {
    "a.py": "from dataclasses import dataclass\n@dataclass\nclass P:\n    x: int\n",
    "b.py": "from a import P\nP(x=1)\n",
}


def using(text, path="app.py"):
    return LIB | {path: text}


def renamed(*places, severity="error"):
    return " ".join((severity, "broken-reference", f"{TAX}:4", *places))


CASES = {
    "aliased import": case(
        using("from shop.tax import tax as t\nt(1)\n"), RENAME, renamed("app.py:1"), says="renamed to `levy`"
    ),
    "relative import": case(using("from .tax import tax\n", "src/shop/bill.py"), RENAME, renamed("src/shop/bill.py:1")),
    "module attribute": case(using("import shop.tax as m\n\nf = m.tax\n"), RENAME, renamed("app.py:3")),
    "through a star import": case(using("from shop.tax import *\ntax(1)\n"), RENAME, renamed("app.py:2")),
    "re-export": case(
        using("import shop\nshop.charge(1)\n") | {"src/shop/__init__.py": "from .tax import tax as charge\nX = 1\n"},
        {"src/shop/__init__.py": "X = 1\n"},
        "error broken-reference -src/shop/__init__.py:1 app.py:2",
    ),
    "patch string": case(using("from unittest import mock\nmock.patch('shop.tax.tax')\n"), RENAME, renamed("app.py:2")),
    "patch.object": case(
        using("from shop import tax as m\nfrom mock import patch\npatch.object(m, 'tax')\n"),
        RENAME,
        renamed("app.py:3"),
    ),
    "patch that creates": case(using("import mock\nmock.patch('shop.tax.tax', create=True)\n"), RENAME),
    "dotted string": case(using("HOOKS = ['shop.tax.tax']\n"), RENAME, renamed("app.py:1", severity="warning")),
    "super() in a mixin": case(
        BASE
        | {
            "mix.py": "from base import Base\nclass Root: ...\nclass Loud(Base):\n    def say(self, key):\n"
            "        return super().load(key)\nclass Both(Loud, Base): ...\n"
        },
        {"mix.py": ("Loud(Base)", "Loud(Root)")},
    ),
    "__all__": case(
        {"a.py": "__all__ = ['f']\ndef f(): ...\n"},
        {"a.py": ("def f(): ...\n", "")},
        "error broken-reference -a.py:2 a.py:1",
    ),
    "old name kept": case(using("from shop.tax import tax\n"), {TAX: "def levy(amount): ...\ntax = levy\n"}),
    "a namesake elsewhere": case(using("from other import tax\ntax(1)\n") | {"other.py": "def tax(a): ...\n"}, RENAME),
    "hidden by a lambda": case(
        using("from shop import tax as m\nf = lambda m: m.tax\ng = [m.tax for m in ()]\n"), RENAME
    ),
    "in a comment": case(using("import shop.tax\n# shop.tax.tax\n"), RENAME),
    "guarded import": case(
        using("try:\n    from shop.tax import tax\nexcept ImportError:\n    tax = None\n"),
        RENAME,
        renamed("app.py:2", severity="warning"),
    ),
    "served by __getattr__": case(
        using("from shop.tax import tax\n"), {TAX: "def __getattr__(name):\n    if name == 'tax':\n        return 1\n"}
    ),
    "moved": case(
        using("from shop.tax import RATE\n"),
        {TAX: ("RATE = 2\n", ""), "src/shop/rates.py": "RATE = 2\n"},
        f"error broken-reference -{TAX}:1 app.py:1 src/shop/rates.py:1",
        says="moved to src/shop/rates.py",
    ),
    "module deleted": case(
        using("from shop.tax import tax\n"),
        {TAX: None},
        f"error broken-reference -{TAX}:1 app.py:1",
        says="was deleted",
    ),
    "submodule deleted": case(
        using("from shop import tax\n"), {TAX: None}, f"error broken-reference -{TAX}:1 app.py:1"
    ),
    "module renamed": case(
        using("import shop.tax\n"),
        {TAX: None, "src/shop/vat.py": LIB[TAX]},
        f"error broken-reference -{TAX}:1 app.py:1",
        says="moved to src/shop/vat.py",
    ),
    "module made a package": case(
        using("from shop.tax import tax\n"), {TAX: None, "src/shop/tax/__init__.py": LIB[TAX]}
    ),
    "top module deleted": case(
        {"six.py": "A = 1\n", "b.py": "import six\n"}, {"six.py": None}, "error broken-reference -six.py:1 b.py:1"
    ),
    "copy replaced by a dependency": case(
        {"six.py": "A = 1\n", "b.py": "import six\n"}, {"six.py": None, "requirements.txt": "six\n"}
    ),
    "import dropped": case(
        {"a.py": "import os\nimport re\nos.getcwd()\n"},
        {"a.py": ("import os\n", "")},
        "error broken-reference -a.py:1 a.py:2",
    ),
    "borrowed import dropped": case(
        {"a.py": "import os\nA = 1\n", "b.py": "from a import os\n"},
        {"a.py": "A = 1\n"},
        "error broken-reference -a.py:1 b.py:1",
    ),
    "parameter renamed under its body": case(
        {"a.py": "def f(x):\n    return x\n"}, {"a.py": ("f(x)", "f(y)")}, "error broken-reference -a.py:1 a.py:2"
    ),
    "inherited method": case(
        STORE
        | {
            "b.py": "from store import Store\nclass B(Store):\n    def f(self):\n"
            "        return self.get(1), super().get(2)\n"
        },
        GET,
        "error broken-reference store.py:2 b.py:4",
    ),
    "typed receivers": case(
        STORE
        | {
            "b.py": """
                from store import Store
                def make() -> "Store | None": ...
                class B:
                    def __init__(self):
                        self.store = Store()
                    def f(self, given: Store, unknown):
                        self.store.get(1)
                        given.get(1)
                        make().get(1)
                        unknown.get(1)
            """
        },
        GET,
        "error broken-reference store.py:2 b.py:7 b.py:8 b.py:9",
    ),
    "base from outside": case(
        {
            "a.py": "import lib\nclass A(lib.B):\n    def save(self):\n        super().save()\n"
            "    def f(self):\n        self.save()\n"
        },
        {"a.py": ("    def save(self):\n        super().save()\n", "")},
    ),
    "pushed down to the subclass": case(
        BASE | {"b.py": "from base import Base\nclass B(Base):\n    def load(self, key): ...\n"},
        {"base.py": ("    def load(self, key):\n        return key\n", "")},
    ),
    "enum member": case(
        {"a.py": "import enum\nclass C(enum.Enum):\n    RED = 1\n", "b.py": "from a import C\nC.RED.value\n"},
        {"a.py": ("RED", "PINK")},
        "error broken-reference a.py:3 b.py:2",
    ),
    "class that sets attributes": case(
        {"store.py": STORE["store.py"] + "    def put(self, key):\n        setattr(self, key, self.get(key))\n"},
        GET,
        "error broken-reference store.py:2 store.py:5",
    ),
    "stub left behind": case(
        using("from shop.tax import tax\n") | {TAX + "i": "def tax(a): ...\n"}, RENAME, renamed("app.py:1")
    ),
    "base dropped": case(
        STORE | {"b.py": "from store import Store\nclass B(Store):\n    def f(self):\n        self.get(1)\n"},
        {"b.py": ("B(Store)", "B")},
        "error broken-reference b.py:2 b.py:4",
    ),
    "new import of nothing": case(
        LIB,
        {"app.py": "from shop.tax import taxx\n"},
        f"error undefined-name app.py:1 {TAX}:4",
        says="Did you mean `tax`?",
    ),
    "new import of no module": case(LIB, {"app.py": "from shop.vat import tax\n"}, "error undefined-name app.py:1"),
    "new import of an ignored module": case(
        LIB | {".gitignore": "version.py\n"}, {"app.py": "from shop.version import V\n"}
    ),
    "new optional import": case(LIB, {"app.py": "try:\n    import shop.fast\nexcept ImportError:\n    pass\n"}),
    "import forgotten": case(LIB, {TAX: ("amount * 2", "math.ceil(amount)")}, f"error undefined-name {TAX}:5"),
    "new member of nothing": case(
        BASE, {"base.py": ("self.load(1)", "self.loadd(1)")}, "error undefined-name base.py:6 base.py:1 base.py:2"
    ),
    "every kind of binding": case(
        LIB,
        {
            "src/shop/forms.py": """
                import os.path
                def f[T](a, /, *b: T, c=1, **d) -> T:
                    global made
                    made = [y := x for x in b if x]
                    with a as (e, g), c as h:
                        del e
                    try:
                        pass
                    except OSError as error:
                        print(error, f"{g!r:{h}}", y, os, d)
                    match a:
                        case {"k": [first, *rest], **more} | dict(x=first) as whole:
                            return first, rest, more, whole
                class A:
                    x = 1
                    y = [x for _ in range(x)]
                type Pair[K] = tuple[K, K]
                print(made, Pair, __file__)
            """
        },
    ),
    "broken code only moved": case(
        {"a.py": "def f():\n    return nope(1)\nA = 1\n"},
        {"a.py": "A = 1\ndef f():\n    return nope(\n        1\n    )\n"},
    ),
    "required parameter": case(
        using("from shop.tax import tax as t\nt(1)\nt(1, **{})\n"),
        {TAX: ("None)", "None, *, day)")},
        f"error call-mismatch {TAX}:4 app.py:2",
        says="now requires `day`",
    ),
    "optional parameter": case(using("from shop.tax import tax\ntax(1)\n"), {TAX: ("None)", "None, day=1)")}),
    "keyword renamed": case(
        using("import shop.tax\nshop.tax.tax(1, region=2)\n"),
        {TAX: ("region", "zone")},
        f"error call-mismatch {TAX}:4 app.py:2",
        says="`zone` now",
    ),
    "parameter dropped": case(
        using("from shop.tax import tax\ntax(1, 2)\n"),
        {TAX: (", region=None", "")},
        f"error call-mismatch {TAX}:4 app.py:2",
    ),
    "parameter put in between": case(
        using("from shop.tax import tax\ntax(1, 2)\n"),
        {TAX: ("amount,", "amount, day=0,")},
        f"warning call-mismatch {TAX}:4 app.py:2",
    ),
    "inherited constructor": case(
        {
            "a.py": "class A:\n    def __init__(self): ...\n",
            "b.py": "from a import A\nclass B(A): ...\n",
            "c.py": "from b import B\nB()\n",
        },
        {"a.py": ("(self)", "(self, x)")},
        "error call-mismatch a.py:2 c.py:2",
    ),
    "dataclass field": case(
        RECORD, {"a.py": ("x: int\n", "x: int\n    y: int\n")}, "error call-mismatch a.py:3 b.py:2"
    ),
    "dataclass field with a default": case(RECORD, {"a.py": ("x: int\n", "x: int\n    y: int = 0\n")}),
    "behind a decorator": case(
        {"a.py": "import x\n@x.wrap\ndef f(a): ...\nf(1)\n"},
        {"a.py": ("f(a)", "f(a, b)")},
        "warning call-mismatch a.py:3 a.py:4",
    ),
    "new wrong call": case(
        using("from shop.tax import tax\ntax(\n    1,\n)\n"),
        {"app.py": ("1,\n", "1,\n    zone=2,\n")},
        f"error call-mismatch app.py:2 {TAX}:4",
    ),
    "argument deleted": case(
        using("from shop.tax import tax\ntax(\n    1,\n)\n"),
        {"app.py": ("    1,\n", "")},
        f"error call-mismatch app.py:2 {TAX}:4",
    ),
    "wrong on purpose": case(
        LIB, {"app.py": "import pytest\nfrom shop.tax import tax\nwith pytest.raises(TypeError):\n    tax()\n"}
    ),
    "wrong call only reformatted": case(
        using("from shop.tax import tax\ntax(1, 2, 3)\n"), {"app.py": ("(1, 2, 3)", "(\n    1, 2, 3\n)")}
    ),
    "made async": case(
        using("from shop.tax import tax\ndef f():\n    due = tax(1)\n    return due + 1\n"),
        {TAX: ("def", "async def")},
        f"error missing-await {TAX}:4 app.py:3",
    ),
    "made async and awaited": case(
        using("from shop.tax import tax\ndef f():\n    tax(1)\n"),
        {TAX: ("def", "async def"), "app.py": ("def f():\n    ", "async def f():\n    await ")},
    ),
    "new call not awaited": case(
        {"a.py": "async def f(): ...\n"},
        {"b.py": "import asyncio, a\nasyncio.run(a.f())\na.f()\n"},
        "error missing-await b.py:3 a.py:1",
    ),
    "override keeps the old name": case(
        BASE | {"b.py": "from base import Base\nclass B(Base):\n    def load(self, key): ...\n"},
        {"base.py": BASE["base.py"].replace("load", "read")},
        "error stale-override base.py:2 b.py:3",
    ),
    "override lacks a parameter": case(
        BASE | {"b.py": "from base import Base\nclass B(Base):\n    def load(self, key): ...\n"},
        {"base.py": BASE["base.py"].replace("key)", "key, fresh)").replace("(1)", "(1, True)")},
        "error stale-override base.py:2 b.py:3 base.py:6",
    ),
    "new abstract method": case(
        ABSTRACT,
        {"base.py": ("...\n", "...\n    @abstractmethod\n    def save(self): ...\n")},
        "error stale-override base.py:6 disk.py:2 disk.py:5",
    ),
    "implementation removed": case(
        ABSTRACT,
        {"disk.py": ("def load(self):\n        return 1", "pass")},
        "error stale-override -disk.py:3 disk.py:2 disk.py:4 base.py:4",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_change(make_repo, name):
    verify(make_repo, CASES[name])


def test_a_review_blocks_and_shows_both_ends(make_repo):
    ran = edited(make_repo(using("from shop.tax import tax\n")), RENAME).run("review", "--format", "json")

    finding = ran.json["claims"][0]
    assert (ran.code, ran.json["rejected"], finding["kind"]) == (1, [], "broken-reference")
    assert [lines["quote"] for lines in finding["evidence"]] == [
        "def levy(amount, region=None):",
        "from shop.tax import tax",
    ]
