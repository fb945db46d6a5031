function read(room, done) {
  setTimeout(() => done(null, [{ room, text: 'hi' }]), 1);
}

function recent(room) {
  return new Promise((resolve) => {
    read(room, (rows) => resolve(rows));
  });
}

function serialize(names) {
  return String({ version: 1, names });
}

function deserialize(saved) {
  return JSON.parse(saved).names;
}

module.exports = { recent, serialize, deserialize };
