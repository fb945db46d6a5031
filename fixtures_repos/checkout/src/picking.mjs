import { levelsFor } from './stock.mjs';

export async function pickList(skus) {
  const names = [];
  for (const level of await levelsFor(skus)) {
    names.push(level.warehouse.name);
  }
  return names;
}
