const coupons = [{ code: 'SPRING', percent: 10 }];

function byCode(code) {
  return coupons.find((coupon) => { coupon.code === code; });
}

export function discount(total, code) {
  const { percent } = byCode(code);
  return (total * percent) / 100;
}
