import pytest

from tests.resolution.reviewing import case, verify

TAX = "src/tax.ts"
LIB = {TAX: "export function tax(amount: number) {\n  return amount * 2\n}\n"}
RENAME = {TAX: ("tax(", "levy(")}
COMMON = {"tax.js": "exports.tax = function (amount, region) {\n  return amount\n}\nexports.other = 1\n"}
STORE = {"store.ts": "export class Store {\n  get(key: string) {\n    return key\n  }\n}\n"}
PORT = {
    "port.ts": "export interface Port {\n  open(): void\n}\n",
    "tcp.ts": "import { Port } from './port'\nexport class Tcp implements Port {\n  open() {}\n}\n",
}


def using(text, path="app.ts"):
    return LIB | {path: text}


def renamed(*places):
    return " ".join(("error broken-reference", f"{TAX}:1", *places))


CASES = {
    "a .js specifier": case(using("import { tax as t } from './src/tax.js'\n"), RENAME, renamed("app.ts:1")),
    "namespace import": case(
        using("import * as m from './src/tax'\nm.tax(1)\n;[1].map((m) => m.tax)\n"), RENAME, renamed("app.ts:2")
    ),
    "barrel": case(
        using("import { tax } from './src'\n") | {"src/index.ts": "export * from './tax'\n"},
        RENAME,
        renamed("app.ts:1"),
    ),
    "barrel line dropped": case(
        using("import { tax } from './src'\n") | {"src/index.ts": "export * from './tax'\nexport const a = 1\n"},
        {"src/index.ts": "export const a = 1\n"},
        "error broken-reference -src/index.ts:1 app.ts:1",
    ),
    "paths through extends": case(
        using("import { tax } from '@/tax'\n")
        | {
            "tsconfig.json": '{ "extends": "./config/base", /* shared */ }',
            "config/base.json": '{"compilerOptions": {"paths": {"@/*": ["../src/*"],}}} // end',
        },
        RENAME,
        renamed("app.ts:1"),
    ),
    "baseUrl": case(
        using("import { tax } from 'tax'\n") | {"tsconfig.json": '{"compilerOptions": {"baseUrl": "src"}}'},
        RENAME,
        renamed("app.ts:1"),
    ),
    "workspace package": case(
        {
            "packages/tax/package.json": '{"name": "@shop/tax", "exports": {".": {"import": "./dist/index.js"}}}',
            "packages/tax/src/index.ts": LIB[TAX],
            "packages/app/package.json": '{"dependencies": {"@shop/tax": "workspace:*"}}',
            "packages/app/a.ts": "import { tax } from '@shop/tax'\n",
        },
        {"packages/tax/src/index.ts": RENAME[TAX]},
        "error broken-reference packages/tax/src/index.ts:1 packages/app/a.ts:1",
    ),
    "no longer exported": case(
        using("import { tax } from './src/tax'\n"),
        {TAX: ("export function", "export {}\nfunction")},
        f"error broken-reference {TAX}:2 app.ts:1",
    ),
    "default export dropped": case(
        {"a.ts": "export default function run() {}\n", "b.ts": "import go from './a'\n"},
        {"a.ts": ("default ", "")},
        "error broken-reference -a.ts:1 b.ts:1",
    ),
    "old name still exported": case(
        using("import { tax } from './src/tax'\n"), {TAX: "function levy() {}\nexport { levy, levy as tax }\n"}
    ),
    "file moved": case(
        using("import { tax } from './src/tax'\n"),
        {TAX: None, "lib/tax.ts": LIB[TAX]},
        f"error broken-reference -{TAX}:1 app.ts:1",
    ),
    "file made a folder": case(using("import { tax } from './src/tax'\n"), {TAX: None, "src/tax/index.ts": LIB[TAX]}),
    "CommonJS": case(
        COMMON | {"a.js": "const { tax } = require('./tax')\ntax(1)\n", "b.js": "var m = require('./tax')\nm.tax(1)\n"},
        {"tax.js": (".tax", ".levy")},
        "error broken-reference tax.js:1 a.js:1 b.js:2",
    ),
    "CommonJS with made-up exports": case(
        COMMON | {"a.js": "require('./tax')\nconst { tax } = require('./tax')\ntax(1)\n"},
        {"tax.js": "Object.assign(exports, { tax: () => 1 })\n"},
    ),
    "method of a typed object": case(
        STORE
        | {
            "a.ts": "import { Store } from './store'\nit('x', () => {\n  const s = new Store()\n  s.get('a')\n"
            "})\nit('y', (s) => s.get())\n"
        },
        {"store.ts": ("get(", "fetch(")},
        "error broken-reference store.ts:2 a.ts:4",
    ),
    "element of an array": case(
        STORE
        | {
            "a.ts": "import { Store } from './store'\nfunction f(all: Store[]) {\n  for (const s of all) s.get('')\n}\n"
        },
        {"store.ts": ("get(", "fetch(")},
        "error broken-reference store.ts:2 a.ts:3",
    ),
    "field that is still assigned": case(
        {"a.ts": "class A {\n  done = false\n  f() { this.done = true }\n}\n"},
        {"a.ts": ("done", "over")},
        "error broken-reference a.ts:2 a.ts:3",
    ),
    "method of a prototype": case(
        {
            "a.js": "function V() { this.find() }\nV.prototype.find = function find() { return 1 }\n"
            "V.prototype.b = function () { this.find() }\n"
        },
        {"a.js": ("prototype.find", "prototype.seek")},
        "warning broken-reference a.js:2 a.js:3",
    ),
    "override keeps the old name": case(
        {
            "a.js": "export class A {\n  open() {}\n}\n",
            "b.js": "import { A } from './a.js'\nclass B extends A {\n  open() {}\n}\n",
        },
        {"a.js": ("open", "start")},
        "error stale-override a.js:2 b.js:3",
    ),
    "new member of nothing": case(
        STORE, {"store.ts": ("return key", "return this.find(key)")}, "error undefined-name store.ts:3 store.ts:1"
    ),
    "import dropped": case(
        using("import { tax } from './src/tax'\nexport const a = tax(1)\n"),
        {"app.ts": "export const a = tax(1)\n"},
        "error broken-reference -app.ts:1 app.ts:1",
    ),
    "polyfill dropped": case(
        {"a.ts": "import fetch from 'node-fetch'\nexport const a = fetch('')\n"},
        {"a.ts": "export const a = fetch('')\n"},
    ),
    "new import of nothing": case(
        LIB, {"app.ts": "import { taxx } from './src/tax'\n"}, f"error undefined-name app.ts:1 {TAX}:1"
    ),
    "new import of no file": case(
        LIB,
        {"app.ts": "import './src/vat'\nimport './a.css'\nimport 'react'\n", "a.css": ""},
        "error undefined-name app.ts:1",
    ),
    "new import of built code": case(LIB | {".gitignore": "/dist\n"}, {"app.ts": "import './dist/tax'\n"}),
    "required parameter": case(
        using("import { tax } from './src/tax'\ntax(1)\ntax(...[1, 2])\n"),
        {TAX: ("number", "number, day: Date")},
        f"error call-mismatch {TAX}:1 app.ts:2",
    ),
    "optional parameter": case(
        using("import { tax } from './src/tax'\ntax(1)\n"), {TAX: ("number", "number, day?: Date")}
    ),
    "an overload fits": case(
        LIB, {"a.ts": "function f(): void\nfunction f(a: 1): void\nfunction f(a?: 1) {}\nf(1)\nf()\n"}
    ),
    "a declared type decides": case(LIB, {"a.ts": "const f: (a: 1) => void = () => {}\nf(1)\n"}),
    "an expected error": case(LIB, {"a.ts": "import { tax } from './src/tax'\n// @ts-expect-error\ntax()\n"}),
    "plain JavaScript takes any number": case(
        COMMON | {"a.js": "const { tax } = require('./tax')\ntax(1)\n"}, {"tax.js": ("region", "region, day")}
    ),
    "made async": case(
        using("import { tax } from './src/tax'\ntax(1).toFixed()\n"),
        {TAX: ("function", "async function")},
        f"error missing-await {TAX}:1 app.ts:2",
    ),
    "a promise left to run": case(
        {"a.ts": "export async function f() {}\n"}, {"b.ts": "import { f } from './a'\nf()\nf().then()\n"}
    ),
    "interface grew": case(
        PORT, {"port.ts": ("void\n", "void\n  close(): void\n")}, "error stale-override port.ts:3 tcp.ts:2"
    ),
    "interface grew an option": case(PORT, {"port.ts": ("void\n", "void\n  close?(): void\n")}),
    "override of nothing": case(
        STORE
        | {"b.ts": "import { Store } from './store'\nclass B extends Store {\n  override get(key: string) {}\n}\n"},
        {"store.ts": "export class Store {\n}\n"},
        "error stale-override -store.ts:2 b.ts:3",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_change(make_repo, name):
    verify(make_repo, CASES[name])
