export function listen(bus) {
  bus.on('placed', (order) => {
    console.log(`mail to ${order.customer.email}`);
  });
}
