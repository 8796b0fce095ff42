import { formatStackWithoutMessage } from "./stack.ts";
import { isThenable } from "./thenable.ts";

/**
 * Calls `listener` and isolates its failures. If it is missing, throws or rejects, logs the message and the value
 * that `getFallbackLog` returns to the console.
 */
export function notifyListener<T>(
  listener: ((value: T) => unknown) | undefined,
  value: T,
  getFallbackLog: (value: T) => readonly [message: string, thrown: unknown],
): void {
  const logFallback = (): void => {
    const [message, thrown] = getFallbackLog(value);
    console.error(`wirefault: ${message}: ${formatStackWithoutMessage(thrown)}`);
  };
  if (!listener) return logFallback();
  try {
    const result = listener(value);
    if (isThenable(result)) result.then(undefined, logFallback);
  } catch {
    logFallback();
  }
}
