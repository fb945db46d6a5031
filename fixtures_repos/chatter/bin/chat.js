const { createServer } = require('../lib/server');

const server = createServer();
server.join('general', 'ada');
server.join('general', 'lin');

const commands = {
  1: () => server.say('general', 'ada', '/roll 6'),
  2: () => server.history('general').then(console.log),
  3: () => { server.leave('general', 'ada'); console.log(server.roster('general')); },
  4: () => console.log(server.divider('a rather long topic for the general room')),
  5: () => console.log(server.restore(server.snapshot())),
  6: () => console.log(server.mentions('hello (ada', 'c++')),
};
commands[process.argv[2]]();
