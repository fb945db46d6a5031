function seconds(clock) {
  const [minutes, rest] = clock.split(':').map(Number);
  return minutes * 60 + rest;
}

exports.total = function total(tracks) {
  return tracks.reduce((sum, track) => sum + seconds(track.duration), 0);
};
