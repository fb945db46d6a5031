async function lookUp(sku) {
  return { sku, warehouse: { name: 'main' } };
}

export async function levelsFor(skus) {
  const levels = skus.map(async (sku) => await lookUp(sku));
  return levels;
}
