const WIDTH = 30;

exports.padding = function padding(topic) {
  return WIDTH - topic.length;
};

exports.mentionPattern = function mentionPattern(nick) {
  return '\\b' + nick + '\\b';
};
