import type { Card } from './types';

export class CardStore {
  private saved = '[]';

  save(cards: Card[]): void {
    this.saved = JSON.stringify(cards);
  }

  load(): Card[] {
    return JSON.parse(this.saved) as Card[];
  }
}
