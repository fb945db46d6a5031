const Queue = require('./src/queue');
const authenticate = require('./src/middleware/auth');
const { listHooks } = require('./src/handlers');
const { totalDelay } = require('./src/retry');
const { deliver } = require('./src/deliver');
const { sign } = require('./src/signature');
const { forWorker } = require('./src/options');
const { addressOf } = require('./src/address');

const queue = new Queue();
queue.add({ id: 1 });

const commands = {
  auth: () => authenticate({ headers: { 'x-user': 'u1' } }, listHooks),
  backoff: () => totalDelay(3),
  plugin: () => deliver({ type: 'push' }),
  sign: () => sign('{}'),
  batch: () => queue.ids(),
  port: () => addressOf(forWorker(1)),
};

console.log(commands[process.argv[2]]());
