// Propagates a deadline across an HTTP call, in the headers that Connect, gRPC and Envoy use.
import { createBuiltInError } from "../core/create-built-in-error.ts";
import type { Deadline } from "../deadline/types.ts";

/** Fetch's `Headers`, or Node's plain object with names in lower case. */
type AnyHeaders =
  { get(name: string): string | null } | Readonly<Record<string, string | readonly string[] | undefined>>;

const GRPC_UNIT_MS: Readonly<Record<string, number>> = {
  H: 3_600_000,
  M: 60_000,
  S: 1000,
  m: 1,
  u: 1e-3,
  n: 1e-6,
};

/** Each reader returns milliseconds, `Infinity` for no limit, or `NaN` for a malformed value. */
export const TIMEOUT_READERS = {
  "connect-timeout-ms": (text: string): number => (/^\d{1,10}$/.test(text) ? Number(text) : NaN),
  "grpc-timeout": (text: string): number =>
    /^\d{1,8}.$/.test(text) ? parseInt(text, 10) * (GRPC_UNIT_MS[text.slice(-1)] ?? NaN) : NaN,
  "x-envoy-expected-rq-timeout-ms": (text: string): number =>
    /^\d{1,19}$/.test(text) ? Number(text) || Infinity : NaN,
};

/**
 * Returns the header that carries the remaining time of `deadline` to an upstream service, or none if it has no
 * timeout. Throws if `deadline` has expired or aborted, so that no request is sent.
 *
 * @example
 * await fetch(url, { headers: timeoutHeaders(d), signal: d.signal });
 */
export function timeoutHeaders(deadline: Pick<Deadline, "callOptions">): Record<string, string> {
  const { timeoutMs } = deadline.callOptions();
  return timeoutMs === undefined ? {} : { "connect-timeout-ms": String(timeoutMs) };
}

/**
 * Returns the client's timeout in milliseconds (the smallest of its timeout headers), or `undefined`.
 * Throws `INVALID_TIMEOUT` for a malformed header, which is a client error and is not reported.
 *
 * @example
 * using d = startDeadline({ timeoutMs: timeoutFrom(request.headers) });
 */
export function timeoutFrom(headers: AnyHeaders): number | undefined {
  let minTimeoutMs = Infinity;
  for (const [name, read] of Object.entries(TIMEOUT_READERS)) {
    const value =
      typeof headers.get === "function"
        ? headers.get(name)
        : (headers as Record<string, string | undefined>)[name];
    if (value === undefined || value === null) continue;
    // A repeated header has comma-separated values.
    for (const text of `${value}`.split(",")) minTimeoutMs = Math.min(minTimeoutMs, read(text.trim()));
    if (Number.isNaN(minTimeoutMs)) {
      const message = `The ${name} header is malformed.`;
      throw createBuiltInError("INVALID_TIMEOUT", undefined, { body: { message } });
    }
  }
  return minTimeoutMs === Infinity ? undefined : minTimeoutMs;
}
