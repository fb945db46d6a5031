import { currencyOf } from './locale.mjs';

export function formatMoney(amount, country) {
  const formatter = new Intl.NumberFormat('en', { style: 'currency', currency: currencyOf(country) });
  return formatter.format(amount);
}
