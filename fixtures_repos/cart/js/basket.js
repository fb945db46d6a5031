const STOCK = { tea: { price: 3 } };

function find(name) {
  return STOCK[name];
}

function total(names) {
  let sum = 0;
  for (const name of names) {
    sum += find(name).price;
  }
  return sum;
}

if (typeof module !== "undefined") module.exports = { total };
