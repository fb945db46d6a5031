const crypto = require('node:crypto');
const { secretFor } = require('./secrets');

exports.sign = function sign(body) {
  return crypto.createHmac('sha256', secretFor('primary')).update(body).digest('hex');
};
