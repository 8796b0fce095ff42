/** Registers `abort`, which it may call synchronously. Returns an unsubscribe function. */
export type Subscribe = (abort: (reason: unknown) => void) => () => void;

/**
 * Settles with `task`, or rejects as soon as `subscribe` aborts. If it aborts synchronously, `task` is not called.
 * `onLateError` receives a rejection of `task` that occurs after the abort.
 */
export function raceAbort<T>(
  subscribe: Subscribe,
  task: () => T | PromiseLike<T>,
  onLateError: (thrown: unknown) => void,
): Promise<T> {
  return new Promise((resolve, reject) => {
    let isAborted = false;
    const unsubscribe = subscribe((reason) => ((isAborted = true), reject(reason)));
    if (isAborted) return;
    new Promise<T>((settle) => settle(task())).then(
      (value) => (unsubscribe(), resolve(value)),
      (thrown: unknown) => (unsubscribe(), isAborted ? onLateError(thrown) : reject(thrown)),
    );
  });
}
