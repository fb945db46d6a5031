const { total } = require("./basket.js");

test("adds jam", () => {
  expect(total(["jam"])).toBe(2);
});

test("adds pie", () => {
  expect(total(["pie"])).toBe(2);
});

test("adds tea", () => {
  expect(total(["tea"])).toBe(4);
});
