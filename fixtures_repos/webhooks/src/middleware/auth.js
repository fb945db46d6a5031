module.exports = function authenticate(request, next) {
  request.usr = { id: request.headers['x-user'], roles: ['admin'] };
  return next(request);
};
