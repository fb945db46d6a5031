exports.listHooks = function listHooks(request) {
  return request.user.roles.includes('admin') ? ['all'] : [];
};
