exports.forWorker = function forWorker(offset) {
  const base = process.env.WEBHOOKS_PORT || '8000';
  return {
    host: 'localhost',
    port: base + offset,
  };
};
