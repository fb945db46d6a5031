import { Board } from './board';
import { mention, People } from './people';
import { header, withDefaults } from './preferences';
import { createArchiver } from './services';
import { heaviest, overdue } from './stats';
import { CardStore } from './store';

declare const process: { argv: string[] };

function main(command: string): unknown {
  const card = { title: 'Write docs', points: 3, due: new Date(0), ownerId: 101 };
  const board = new Board();
  board.addColumn({ id: 'done', title: 'Done', cards: [] });
  const store = new CardStore();
  store.save([card]);
  switch (command) {
    case 'move': return board.move(card, 'done');
    case 'due': return overdue(store.load(), 1);
    case 'load': return heaviest([card]);
    case 'prefs': return header(withDefaults({ view: { compact: true } }));
    case 'owner': return mention(new People(), card.ownerId);
    default: return createArchiver(board, { write() {} }).run();
  }
}

main(process.argv[2]);
