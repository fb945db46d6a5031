export class ReceiptController {
  constructor() {
    this.receipts = [];
  }

  list() {
    return this.receipts.length;
  }
}
