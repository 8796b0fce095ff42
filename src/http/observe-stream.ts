/**
 * Forwards the chunks of `source`, and intercepts its error.
 *
 * @param onError Maps the error of `source` to the reader's error. Returning `undefined` closes the stream
 *   normally, for a connection that was already aborted by other means.
 * @param getSuppressedError Returns the error of a `source` that failed but closed normally.
 */
export function observeStream(
  source: ReadableStream<unknown>,
  onError: (thrown: unknown) => unknown,
  getSuppressedError?: () => unknown,
): ReadableStream {
  const reader = source.getReader();
  let isCancelled = false;
  return new ReadableStream(
    {
      async pull(controller) {
        let error: unknown;
        try {
          const { done, value } = await reader.read();
          if (!done) return isCancelled ? undefined : controller.enqueue(value);
          const suppressedError = getSuppressedError?.();
          if (suppressedError !== undefined) error = onError(suppressedError);
        } catch (thrown) {
          error = onError(thrown);
        }
        if (error !== undefined) controller.error(error);
        else if (!isCancelled) controller.close();
      },
      cancel: (reason) => ((isCancelled = true), reader.cancel(reason)),
    },
    // `highWaterMark: 0` disables read-ahead, which propagates backpressure to `source`.
    { highWaterMark: 0 },
  );
}
