const config = require('../config/default.json');

function accent() {
  const { theme } = config;
  return theme.color.accent;
}

function banner(text) {
  return `[${accent()}] ${text} (${config.theme.color ? 'colour' : 'plain'})`;
}

module.exports = { banner };
