const REGIONS = {
  gb: { tag: 'en-GB', currency: { code: 'GBP', symbol: '£' } },
};

export function currencyOf(country) {
  const region = REGIONS[country];
  return region.currency.symbol;
}
