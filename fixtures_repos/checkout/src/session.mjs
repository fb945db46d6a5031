const store = new Map();

export function save(id, data) {
  store.set(id, String(data));
}

export function restore(id) {
  return JSON.parse(store.get(id));
}
