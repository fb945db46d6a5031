const BUILT_IN = [
  { name: 'roll', run: (nick, [sides]) => `${nick} rolls ${Math.ceil(Math.random() * sides)}` },
  { name: 'me', run: (nick, words) => `* ${nick} ${words.join(' ')}` },
];

function loadCommands() {
  const table = new Map();
  for (const command of BUILT_IN) {
    table.set(`/${command.name}`, command);
  }
  return table;
}

module.exports = { loadCommands };
