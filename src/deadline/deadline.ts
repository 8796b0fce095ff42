import { createBuiltInError } from "../core/create-built-in-error.ts";
import { captureStack } from "../core/stack.ts";
import { Countdown } from "./countdown.ts";
import { retainListener } from "./on-abort.ts";
import type { Deadline, DeadlineOptions, DeadlineScopeOptions, Scope } from "./types.ts";

const NO_SCOPE: Scope = { sources: [] };

const isValidTimeout = (timeoutMs: unknown, maxMs = Infinity): boolean =>
  timeoutMs === undefined || (typeof timeoutMs === "number" && timeoutMs <= maxMs);

function validateTimeout(timeoutMs: number | undefined, maxMs?: number): number | undefined {
  if (isValidTimeout(timeoutMs, maxMs)) return timeoutMs;
  // A client may request an excessive timeout, but a non-number may be a bug in the service.
  const report = !isValidTimeout(timeoutMs);
  const message = `The timeout must be ${report ? "a number of milliseconds" : `at most ${maxMs} ms`}.`;
  const error = createBuiltInError("INVALID_TIMEOUT", undefined, { body: { message }, report });
  throw captureStack(error, validateTimeout);
}

/**
 * Returns a function like `deadline` whose deadlines share long-lived signals and limits. Create one per service
 * or connection, never per request, because each scope calls `AbortSignal.any`, which costs more than a deadline.
 * @example const startDeadline = deadlineScope({ signals: [shutdown.signal], maxTimeoutMs: 30_000 });
 */
export function deadlineScope(options: DeadlineScopeOptions = {}): (options?: DeadlineOptions) => Deadline {
  const { maxTimeoutMs, defaultTimeoutMs = maxTimeoutMs, onLateError } = options;
  if (!isValidTimeout(maxTimeoutMs) || !isValidTimeout(defaultTimeoutMs, maxTimeoutMs))
    throw new TypeError("expected numbers with defaultTimeoutMs <= maxTimeoutMs");
  if (onLateError !== undefined && typeof onLateError !== "function")
    throw new TypeError("onLateError must be a function");
  const sources = [...(options.signals ?? [])];
  // Signals with no `reason`, as in React Native, cannot be joined. Each is then subscribed to separately.
  const canJoin = !sources.some((source) => "aborted" in source && !("reason" in source));
  const joined = canJoin && sources.length > 0 ? AbortSignal.any(sources) : undefined;
  const scope = { maxTimeoutMs, defaultTimeoutMs, onLateError, sources, joined };
  if (joined) retainListener(joined, scope);
  return (deadlineOptions) => startDeadline(deadlineOptions, scope);
}

/**
 * Starts a deadline for one operation. To share a shutdown signal or default limits, use `deadlineScope`.
 * @example using d = deadline({ timeoutMs: 200, signal: request.signal });
 */
export function deadline(options?: DeadlineOptions): Deadline {
  return startDeadline(options, NO_SCOPE);
}

function startDeadline(options: DeadlineOptions = {}, scope: Scope): Deadline {
  const { signal, parent } = options;
  const requestedMs = validateTimeout(options.timeoutMs, scope.maxTimeoutMs);
  const inheritedMs = validateTimeout(
    parent instanceof Countdown ? Countdown.getRemainingMs(parent) : parent?.timeoutMs(),
  );
  const limitMs = requestedMs ?? scope.maxTimeoutMs ?? Infinity;
  const durationMs =
    inheritedMs === undefined ? (requestedMs ?? scope.defaultTimeoutMs) : Math.min(inheritedMs, limitMs);
  const signals = parent ? [parent.signal] : [];
  if (signal) signals.push(signal);
  if (scope.joined) signals.push(scope.joined);
  else signals.push(...scope.sources);
  return new Countdown(durationMs, signals, scope);
}
