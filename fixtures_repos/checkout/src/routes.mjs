import { ReceiptController } from './receipts.mjs';

export function buildRoutes() {
  const controller = new ReceiptController();
  return {
    receipts: controller.list,
  };
}

export function dispatch(routes, name) {
  const handler = routes[name];
  return handler();
}
