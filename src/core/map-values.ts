/** Returns an object with the keys of `object`, and the result of `transform` for each value. */
export function mapValues<Value, Result>(
  object: Readonly<Record<string, Value>>,
  transform: (value: Value, key: string) => Result,
): Record<string, Result> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, transform(value, key)]));
}
