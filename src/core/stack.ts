// Capturing a stack trace is 90% of an error's cost, so only errors that indicate a bug get one.

// Other engines may lack these two members of V8's `Error`, and a hardened runtime may freeze them.
const V8Error = Error as { stackTraceLimit?: unknown; captureStackTrace?(error: Error, fn: unknown): void };

function setStackTraceLimit(limit: unknown): void {
  try {
    V8Error.stackTraceLimit = limit;
  } catch {
    // `Error` is frozen. The trace is then captured, which is only slower.
  }
}

export function createWithoutStack<E extends Error>(create: () => E): E {
  const limit = V8Error.stackTraceLimit;
  // When the limit is not a number, V8 skips the stack walk, which is twice as fast as a limit of 0.
  if (limit !== undefined) setStackTraceLimit(undefined);
  try {
    const error = create();
    error.stack = `${error.name}: ${error.message}`;
    return error;
  } finally {
    if (limit !== undefined) setStackTraceLimit(limit);
  }
}

/** Sets a stack trace on `error` that starts at the caller of `topFunction`. */
export function captureStack<E extends Error>(error: E, topFunction: unknown): E {
  if (V8Error.captureStackTrace) V8Error.captureStackTrace(error, topFunction);
  else error.stack += `\n${new Error().stack}`;
  return error;
}

/** Returns the name and stack frames of `thrown`. The message is omitted, because it may contain a secret. */
export function formatStackWithoutMessage(thrown: unknown): string {
  try {
    const { name, message, stack = "" } = thrown as Error;
    // The message is removed first, because it may have lines that look like frames.
    const text = stack.replace(message, "");
    // V8 starts a frame with `at`. Other engines write `name@file:line`, and put no message in `stack`.
    const frames =
      text.match(/^ +at .*$/gm) ?? (stack.startsWith(name) ? [] : text.match(/^[^\s@]*@.*:\d+$/gm)) ?? [];
    return [/^\w{1,64}$/.exec(name ?? "") ?? typeof thrown, ...frames].join("\n");
  } catch {
    return typeof thrown;
  }
}
