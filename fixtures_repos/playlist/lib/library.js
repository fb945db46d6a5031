function parseLine(line) {
  const [title, artist] = line.split(' | ');
  return { title, artist };
}

exports.parse = (text) => text.trim().split('\n').map(parseLine);
