const config = require('../config/default.json');

function remaining(played, width) {
  return played - width;
}

exports.bar = (fraction) => {
  const played = Math.round(fraction * config.width);
  return '#'.repeat(played) + '-'.repeat(remaining(played, config.width));
};
