class Player {
  constructor(queue) {
    this.queue = queue;
    this.position = 0;
  }

  skipToLast() {
    this.position = this.queue.length;
  }

  current() {
    return this.queue[this.position];
  }

  nowPlaying() {
    return `Now playing ${this.current().title}`;
  }
}

module.exports = { Player };
