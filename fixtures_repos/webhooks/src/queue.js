module.exports = class Queue {
  constructor() {
    this.pending = [];
  }

  add(job) {
    this.pending = this.pending.push(job);
  }

  ids() {
    return this.pending.map((job) => job.id);
  }
};
