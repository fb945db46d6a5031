functions under every kind of name:
  source: |
    const add = async (a, b = 1, ...rest) => a;
    app.use = function use() {};
    Cart.prototype.total = function () {};
    const api = { get() {}, put: () => {} };
    class View extends ui.Base { count = 0; click = () => {}; get size() {} }
  definitions:
    [function add, method app.use, method Cart.total, variable api, method api.get, method api.put, class View,
     field View.count, method View.click, method View.size]
  parameters: {add: "a, b=1, *rest"}
  modifiers: {add: async, View.size: property}
  bases: {View: ui.Base}
accessors from descriptors:
  source: |
    Object.defineProperty(Box.prototype, "size", { get: function () {} });
    Object.defineProperties(Box.prototype, { area: { set(value) {} } });
  definitions: [method Box.size, method Box.area]
  modifiers: {Box.size: property, Box.area: property}
CommonJS:
  source: |
    const fs = require("fs"), { a, b: c } = require("./x"), d = require("./y").e;
    require("./effect");
    exports.run = function () {};
    module.exports = { a, other: c, go() {}, ...rest };
  imports: [fs as fs, ./x a, ./x b as c, ./y e as d, ./effect]
  definitions: [function run, function go]
  exports: [run is run, a is a, other is c, go is go, "? is ?"]
a module that is one variable:
  source: var app = exports = module.exports = {};
  exports: [= is app]
ES modules:
  source: |
    import main, * as all from "./a";
    import { b as c } from "./b";
    export * from "./c";
    export { d as e } from "./d";
    export { c as f };
    export default function () { return import("./lazy"); }
  imports: [./a default as main, ./a as all, ./b b as c, ./c * again, ./d d as e again, ./lazy]
  exports: [f is c, default is default]
calls belong to the nearest name:
  source: |
    const handler = wrap(() => { const user = db?.find(); throw new errors.Gone(); });
    function Page() { return <div><ui.Card /></div>; }
  definitions: [variable handler, function Page]
  calls: [wrap, db.find in handler, errors.Gone in handler, ui.Card in Page]
  raises: [errors.Gone]
doc comments:
  source: |
    // Copyright the authors.

    // About the file.

    /**
     * Adds.
     */
    export function add() {} // not a doc
    function other() {}
  doc: [3, 3]
  docs: {add: [5, 7]}
