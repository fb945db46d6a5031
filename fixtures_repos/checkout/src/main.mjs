import { EventEmitter } from 'node:events';
import { Cart, itemFromQuery } from './cart.mjs';
import { discount } from './coupons.mjs';
import { listen } from './mailer.mjs';
import { formatMoney } from './money.mjs';
import { Orders } from './orders.mjs';
import { pickList } from './picking.mjs';
import { buildRoutes, dispatch } from './routes.mjs';
import * as session from './session.mjs';

const bus = new EventEmitter();
listen(bus);

const actions = {
  total: () => new Cart().add(itemFromQuery('sku=mug&price=9.5')).lines(),
  event: () => new Orders(bus).place({ id: 7, customer: { email: 'a@example.com' } }),
  bind: () => dispatch(buildRoutes(), 'receipts'),
  session: () => {
    session.save('s1', { user: 4 });
    return session.restore('s1');
  },
  currency: () => formatMoney(12, 'gb'),
  stock: () => pickList(['mug']),
  coupon: () => discount(40, 'SPRING'),
};

console.log(await actions[process.argv[2]]());
