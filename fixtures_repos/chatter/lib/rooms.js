class Rooms {
  constructor() {
    this.byName = {};
  }

  join(room, nick) {
    this.byName[room] ??= [];
    this.byName[room].push({ nick, since: Date.now() });
  }

  leave(room, nick) {
    this.byName[room] = this.byName[room].map((member) => (member.nick === nick ? null : member));
  }

  members(room) {
    return this.byName[room] ?? [];
  }

  names() {
    return Object.keys(this.byName);
  }
}

module.exports = { Rooms };
