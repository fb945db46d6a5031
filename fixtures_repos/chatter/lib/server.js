const { Rooms } = require('./rooms');
const { loadCommands } = require('./commands');
const text = require('./util/text');
const storage = require('./util/storage');

function createServer() {
  const rooms = new Rooms();
  const commands = loadCommands();
  return {
    join: (room, nick) => rooms.join(room, nick),
    leave: (room, nick) => rooms.leave(room, nick),
    say(room, nick, line) {
      const [word, ...args] = line.split(' ');
      const name = word.slice(1);
      return commands.get(name).run(nick, args);
    },
    async history(room) {
      const messages = await storage.recent(room);
      return messages.map((message) => message.text);
    },
    roster(room) {
      return rooms.members(room).map((member) => member.nick.toUpperCase());
    },
    divider(topic) {
      return topic + '-'.repeat(text.padding(topic));
    },
    snapshot: () => storage.serialize(rooms.names()),
    restore: (saved) => storage.deserialize(saved),
    mentions(line, nick) {
      return new RegExp(text.mentionPattern(nick)).test(line);
    },
  };
}

module.exports = { createServer };
