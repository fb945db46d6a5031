exports.addressOf = function addressOf(options) {
  return new URL(`http://${options.host}:${options.port}/hooks`).href;
};
