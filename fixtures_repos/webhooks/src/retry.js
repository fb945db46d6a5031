function schedule(attempts) {
  return Array.from({ length: attempts - 1 }, (_, n) => ({ delay: 2 ** n }));
}

exports.totalDelay = function totalDelay(attempts) {
  const steps = schedule(attempts);
  let total = 0;
  for (let n = 0; n < attempts; n += 1) total += steps[n].delay;
  return total;
};
