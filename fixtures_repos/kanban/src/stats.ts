import type { Card } from './types';

function estimated(cards: Card[]): Card[] {
  return cards.filter((card) => card.points < 0);
}

export function heaviest(cards: Card[]): Card {
  return estimated(cards).reduce((a, b) => (a.points > b.points ? a : b));
}

export function overdue(cards: Card[], now: number): Card[] {
  return cards.filter((card) => card.due.getTime() < now);
}
