const test = require("node:test");
const { total } = require("./basket.js");

test("adds jam", () => {
  total(["jam"]);
});
