const ACCOUNTS = new Map([['u1', { name: 'first', plan: 'free' }]]);

exports.fetchAccount = function fetchAccount(id, callback) {
  setImmediate(() => {
    const account = ACCOUNTS.get(id);
    callback(account);
  });
};
