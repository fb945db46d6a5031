export interface Card {
  title: string;
  points: number;
  due: Date;
  ownerId: number;
}

export interface Column {
  id: string;
  title: string;
  cards: Card[];
}
