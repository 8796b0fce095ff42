export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as Partial<PromiseLike<unknown>> | null | undefined)?.then === "function";
}

/** Throws a `TypeError` for a promise or any other thenable. */
export function assertNotPromise<T>(value: T | PromiseLike<unknown>, message: string): asserts value is T {
  if (!isThenable(value)) return;
  // Nothing will await a native promise, so its rejection would terminate the process. Other thenables are
  // skipped, because calling `then` on a query builder would run the query.
  if (Object.prototype.toString.call(value) === "[object Promise]") value.then(undefined, () => {});
  // The promise is not set as `cause`, because a logger would print its value, such as a user's record.
  throw new TypeError(message);
}
