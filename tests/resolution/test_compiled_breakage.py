import pytest

from tests.resolution.reviewing import case, verify

TAX = "tax/tax.go"
GO = {
    "go.mod": "module example.com/shop\n",
    TAX: "package tax\nfunc Due(amount int) int { return amount }\ntype Rate struct{ Percent int }\n"
    "func (r *Rate) Apply(a int) int { return a }\n",
}
MAIN = 'package main\nimport "example.com/shop/tax"\n'
PORT = GO | {
    "port.go": "package main\ntype Port interface {\n\tOpen() error\n}\n",
    "tcp.go": "package main\ntype Tcp struct{}\nfunc (t *Tcp) Open() error { return nil }\nvar _ Port = (*Tcp)(nil)\n",
}
JAVA = {
    "src/shop/Tax.java": "package shop;\npublic class Tax {\n  public int due(int a) { return a; }\n}\n",
    "src/app/App.java": "package app;\nimport shop.Tax;\nclass App {\n  int f(Tax tax) { return tax.due(1); }\n}\n",
}
RUST = {
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/lib.rs": "pub mod tax;\nmod bill;\n",
    "src/tax.rs": "pub fn due(a: u8) -> u8 { a }\n",
    "src/bill.rs": "use crate::tax::due;\nfn f() { super::tax::due(1); }\n",
}
PHP = {
    "src/Tax.php": "<?php\nnamespace Shop;\nclass Tax {\n  function due($a) { return $a; }\n}\n",
    "app.php": "<?php\nuse Shop\\Tax;\nfunction f(Tax $tax) { return $tax->due(1); }\n",
}
CSHARP = {
    "Shop/Tax.cs": "namespace Shop;\npublic class Tax {\n  public static int Due(int a) { return a; }\n}\n",
    "App.cs": "using Shop;\nclass App {\n  int F() { return Tax.Due(1); }\n}\n",
}
RUBY = {"tax.rb": "class Tax\n  def due(a)\n    a\n  end\nend\n", "app.rb": "require_relative 'tax'\nTax.new.due(1)\n"}


def using(body):
    return GO | {"main.go": MAIN + body}


CASES = {
    "go: other package": case(
        using("func main() { tax.Due(1) }\n"), {TAX: ("Due", "Owed")}, f"error broken-reference {TAX}:2 main.go:3"
    ),
    "go: same package": case(
        GO | {"tax/a_test.go": "package tax\nvar f = Due\n"},
        {TAX: ("Due", "Owed")},
        f"error broken-reference {TAX}:2 tax/a_test.go:2",
    ),
    "go: moved within the package": case(
        using("func main() { tax.Due(1) }\n"),
        {
            TAX: ("func Due(amount int) int { return amount }\n", ""),
            "tax/due.go": "package tax\nfunc Due(amount int) int { return amount }\n",
        },
    ),
    "go: split by build tags": case(
        using("func main() { tax.Due(1) }\n"),
        {
            TAX: "package tax\n",
            **{
                f"tax/due_{system}.go": "package tax\nfunc Due(a int) int { return a }\n"
                for system in ("linux", "windows")
            },
        },
    ),
    "go: embedded method": case(
        using("type B struct{ *tax.Rate }\nfunc f(b B) { b.Apply(1); _ = b.Rate }\n"),
        {TAX: ("Apply", "Use")},
        f"error broken-reference {TAX}:4 main.go:4",
    ),
    "go: field in a literal": case(
        using("var r = tax.Rate{Percent: 1}\n"),
        {TAX: ("Percent", "Share")},
        f"error broken-reference {TAX}:3 main.go:3",
    ),
    "go: package hidden by a variable": case(
        using("var _ tax.Rate\nfunc f(x X) { tax := x.Get(); tax.Due() }\n"), {TAX: ("Due", "Owed")}
    ),
    "go: package deleted": case(using("var _ tax.Rate\n"), {TAX: None}, f"error broken-reference -{TAX}:1 main.go:2"),
    "go: import forgotten": case(
        GO, {TAX: ("return amount", "return bits.Len(amount)")}, f"error undefined-name {TAX}:2"
    ),
    "go: key of a map": case(GO, {"a.go": "package a\ntype M map[int]int\nconst k = 1\nvar m = M{k: 1}\n"}),
    "go: element of a slice": case(
        using("func f(all []*tax.Rate) {\n\tfor _, r := range all {\n\t\tr.Apply(1)\n\t}\n}\n"),
        {TAX: ("Apply", "Use")},
        f"error broken-reference {TAX}:4 main.go:5",
    ),
    "go: parameter added": case(
        using("func main() { tax.Due(1) }\n"),
        {TAX: ("amount int", "amount, day int")},
        f"error call-mismatch {TAX}:2 main.go:3",
    ),
    "go: variadic added": case(using("func main() { tax.Due(1) }\n"), {TAX: ("amount int", "amount int, days ...int")}),
    "go: result added": case(
        using("func main() { a := tax.Due(1); _ = a }\n"),
        {TAX: ("int { return amount", "(int, error) { return amount, nil")},
        f"error call-mismatch {TAX}:2 main.go:3",
        says="returns 2 values",
    ),
    "go: interface grew": case(
        PORT, {"port.go": ("error\n", "error\n\tClose()\n")}, "error stale-override port.go:4 tcp.go:2 tcp.go:4"
    ),
    "go: method no longer fits": case(
        PORT, {"tcp.go": ("Open()", "Open(port int)")}, "error stale-override tcp.go:3 tcp.go:2 tcp.go:4 port.go:3"
    ),
    "java: method": case(
        JAVA, {"src/shop/Tax.java": ("due", "owed")}, "error broken-reference src/shop/Tax.java:3 src/app/App.java:4"
    ),
    "java: parameter added": case(
        JAVA,
        {"src/shop/Tax.java": ("int a", "int a, int b")},
        "error call-mismatch src/shop/Tax.java:3 src/app/App.java:4",
    ),
    "java: overload added": case(
        JAVA, {"src/shop/Tax.java": ("  public int", "  int due() { return 0; }\n  public int")}
    ),
    "rust: parameter dropped": case(
        RUST, {"src/tax.rs": ("a: u8", "")}, "error call-mismatch src/tax.rs:1 src/bill.rs:2"
    ),
    "php: parameter added": case(
        PHP, {"src/Tax.php": ("($a", "($a, $b")}, "error call-mismatch src/Tax.php:4 app.php:3"
    ),
    "php: a class named after its folders": case(
        {"Mail/Message.php": "<?php\nclass Mail_Message {}\n", "send.php": "<?php\n$m = new Mail_Message();\n"},
        {"Mail/Message.php": None},
        "error broken-reference -Mail/Message.php:2 send.php:2",
    ),
    "php: parameter dropped": case(PHP, {"src/Tax.php": ("($a", "(")}),
    "c#: parameter added": case(
        CSHARP, {"Shop/Tax.cs": ("int a", "int a, int b")}, "error call-mismatch Shop/Tax.cs:3 App.cs:3"
    ),
    "java: class": case(
        JAVA, {"src/shop/Tax.java": None}, "error broken-reference -src/shop/Tax.java:2 src/app/App.java:2"
    ),
    "java: a library may have it": case(JAVA, {"src/app/App.java": ("import", "import shop.Generated;\nimport")}),
    "java: interface grew": case(
        {
            "Port.java": "interface Port {\n  void open();\n}\n",
            "Tcp.java": "class Tcp implements Port {\n  public void open() {}\n}\n",
        },
        {"Port.java": ("open();\n", "open();\n  void close();\n  default void reset() {}\n")},
        "error stale-override Port.java:3 Tcp.java:1",
    ),
    "kotlin": case(
        {"shop/Tax.kt": "package shop\nfun due(a: Int) = a\n", "app/App.kt": "package app\nimport shop.due\n"},
        {"shop/Tax.kt": ("due", "owed")},
        "error broken-reference shop/Tax.kt:2 app/App.kt:2",
    ),
    "rust": case(
        RUST, {"src/tax.rs": ("due", "owed")}, "error broken-reference src/tax.rs:1 src/bill.rs:1 src/bill.rs:2"
    ),
    "rust: re-exported": case(RUST, {"src/tax.rs": "pub fn owed(a: u8) -> u8 { a }\npub use self::owed as due;\n"}),
    "php": case(PHP, {"src/Tax.php": ("due", "owed")}, "error broken-reference src/Tax.php:4 app.php:3"),
    "c#": case(CSHARP, {"Shop/Tax.cs": ("Due", "Owed")}, "error broken-reference Shop/Tax.cs:3 App.cs:3"),
    "ruby": case(RUBY, {"tax.rb": ("due", "owed")}, "warning broken-reference tax.rb:2 app.rb:2"),
    "ruby: method moved into a module": case(
        {"tax.rb": "class Tax\n  def rate\n    2\n  end\n  def due(a)\n    a * rate()\n  end\nend\n"},
        {
            "tax.rb": "require_relative 'dues'\nclass Tax\n  include Dues\n  def rate\n    2\n  end\nend\n",
            "dues.rb": "module Dues\n  def due(a)\n    a * rate()\n  end\nend\n",
        },
    ),
    "typescript: one import is one place": case(
        {"tax.ts": "export const a = 1, b = 2;\n", "app.ts": "import {\n  a,\n  b,\n} from './tax';\n"},
        {"tax.ts": None},
        "error broken-reference -tax.ts:1 app.ts:2",
    ),
    "ruby: file deleted": case(RUBY, {"tax.rb": None}, "error broken-reference -tax.rb:1 app.rb:1"),
    "ruby: a namesake of a library": case(
        {"lib/a/logger.rb": "A = 1\n", "b.rb": "require 'logger'\n"}, {"lib/a/logger.rb": None}
    ),
    "rust: an import inside a new file's function": case(RUST, {"src/new.rs": "fn f() { use other::thing; }\n"}),
    "c: header deleted": case(
        {"tax.h": "int due(int a);\n", "main.c": '#include "tax.h"\n'},
        {"tax.h": None},
        "error broken-reference -tax.h:1 main.c:1",
    ),
    "rust: trait method renamed": case(
        {"src/lib.rs": "trait T {\n  fn open(&self);\n}\nstruct S;\nimpl T for S {\n  fn open(&self) {}\n}\n"},
        {"src/lib.rs": ("open", "start")},
        "warning stale-override src/lib.rs:2 src/lib.rs:6",
    ),
    "kotlin: override left": case(
        {"a.kt": "open class A {\n  open fun load() {}\n}\n", "b.kt": "class B : A() {\n  override fun load() {}\n}\n"},
        {"a.kt": ("fun load", "fun start")},
        "warning stale-override a.kt:2 b.kt:2",
    ),
    "ruby: override left": case(
        RUBY | {"app.rb": "class Vat < Tax\n  def due(a)\n  end\nend\n"},
        {"tax.rb": ("due", "owed")},
        "warning stale-override tax.rb:2 app.rb:2",
    ),
    "c++: override left": case(
        {
            "a.hpp": "class A {\n  virtual void open();\n};\n",
            "b.hpp": '#include "a.hpp"\nclass B : A {\n  void open();\n};\n',
        },
        {"a.hpp": ("open", "start")},
        "warning stale-override a.hpp:2 b.hpp:3",
    ),
    "php: interface grew": case(
        {"Port.php": "<?php\ninterface Port {\n}\n", "Tcp.php": "<?php\nclass Tcp implements Port {}\n"},
        {"Port.php": ("{\n", "{\n  function close();\n")},
        "error stale-override Port.php:3 Tcp.php:2",
    ),
    "c#: interface grew": case(
        {"IPort.cs": "interface IPort {\n}\n", "Tcp.cs": "class Tcp : IPort {}\n"},
        {"IPort.cs": ("{\n", "{\n  void Close();\n")},
        "error stale-override IPort.cs:2 Tcp.cs:1",
    ),
    "c": case(
        {"tax.h": "int due(int a);\n", "main.c": '#include "tax.h"\nint main(void) { return due(1); }\n'},
        {"tax.h": ("due", "owed")},
        "warning broken-reference tax.h:1 main.c:2",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_change(make_repo, name):
    verify(make_repo, CASES[name])
