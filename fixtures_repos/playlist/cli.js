const library = require('./lib/library');
const Queue = require('./lib/queue');
const { Player } = require('./lib/player');

const tracks = library.parse('Morning | The Larks | 3:10\nEvening | The Owls | 4:02');

switch (process.argv[2]) {
  case 'shuffle': {
    const queue = new Queue();
    queue.load(tracks);
    console.log(queue.shuffle());
    break;
  }
  case 'length':
    console.log(require('./lib/time').total(tracks));
    break;
  case 'bar':
    console.log(require('./lib/progress').bar(0.25));
    break;
  case 'profile':
    require('./lib/profile').show('u1');
    break;
  case 'theme':
    console.log(require('./lib/theme').banner('hello'));
    break;
  default: {
    const player = new Player(tracks);
    player.skipToLast();
    console.log(player.nowPlaying());
  }
}
