class Queue {
  load(tracks) {
    this.tracks = tracks.forEach((track) => ({ ...track, played: false }));
  }

  shuffle() {
    return this.tracks.slice().reverse();
  }
}

module.exports = Queue;
