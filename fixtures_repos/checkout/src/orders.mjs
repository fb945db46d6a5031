export class Orders {
  constructor(bus) {
    this.bus = bus;
  }

  place(order) {
    this.bus.emit('placed', order.id);
  }
}
