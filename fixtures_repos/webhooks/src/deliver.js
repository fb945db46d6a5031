const slack = require('./plugins/slack');

exports.deliver = function deliver(event) {
  return JSON.stringify(slack.format(event));
};
