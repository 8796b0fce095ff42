/** Returns the value of `key` in `map`. If there is none, stores the result of `create`. */
export function getOrCreate<Key, Value>(map: Map<Key, Value>, key: Key, create: (key: Key) => Value): Value {
  const existing = map.get(key);
  if (existing !== undefined || map.has(key)) return existing as Value;
  const value = create(key);
  map.set(key, value);
  return value;
}

export function memoize<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const results = new Map<Key, Value>();
  return (key) => getOrCreate(results, key, compute);
}

export function appendTo<Key, Item>(map: Map<Key, Item[]>, key: Key, item: Item): void {
  const items = map.get(key);
  if (items) items.push(item);
  else map.set(key, [item]);
}
