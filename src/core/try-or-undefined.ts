/** Returns the result of `compute`, or `undefined` if it throws. */
export function tryOrUndefined<T>(compute: () => T): T | undefined {
  try {
    return compute();
  } catch {
    return undefined;
  }
}
