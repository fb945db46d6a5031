const keys = { primary: { secret: 'not-a-real-key' } };

exports.secretFor = function secretFor(name) {
  return keys[name] && keys[name].value;
};
