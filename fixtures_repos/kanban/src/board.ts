import type { Card, Column } from './types';

export class Board {
  private readonly columns = new Map<string, Column>();

  addColumn(column: Column): void {
    this.columns.set(column.title, column);
  }

  move(card: Card, columnId: string): void {
    const target = this.columns.get(columnId)!;
    target.cards.push(card);
  }
}
