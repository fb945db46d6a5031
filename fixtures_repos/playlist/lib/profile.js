const { fetchAccount } = require('./accounts');

exports.show = function show(id) {
  fetchAccount(id, (error, account) => {
    console.log(account.name.toUpperCase());
  });
};
