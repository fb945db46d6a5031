export function itemFromQuery(search) {
  const query = new URLSearchParams(search);
  return {
    sku: query.get('sku'),
    price: query.get('price'),
  };
}

export class Cart {
  #items = [];

  add(item) {
    this.#items.push(item);
    return this;
  }

  lines() {
    return this.#items.map(({ sku, price }) => `${sku} ${price.toFixed(2)}`);
  }
}
