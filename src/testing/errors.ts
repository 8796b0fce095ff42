// Shared fixtures and helpers for the tests of errors and adapters.
import { setImmediate } from "node:timers/promises";
import * as fc from "fast-check";
import * as v from "valibot";
import { beforeEach, expect, vi } from "vitest";
import { defineErrors, type PublicError } from "../index.ts";

export const SECRET = "hunter2";

export const Chat = defineErrors(
  {
    TEXT_REQUIRED: { message: "Text must not be empty." },
    ROOM_FULL: {
      message: "Room {room} holds {limit} people.",
      status: "resource_exhausted",
      data: v.object({ room: v.string(), limit: v.number() }),
    },
    BANNED: { message: "You are banned.", status: "permission_denied", close: { code: 4003 } },
  },
  { domain: "chat.example.com" },
);

export const createRoomFullError = () => Chat.ROOM_FULL({ data: { room: "lobby", limit: 50 } });
export const ROOM_FULL_JSON = {
  code: "ROOM_FULL",
  message: "Room lobby holds 50 people.",
  data: { room: "lobby", limit: 50 },
};
export const INTERNAL_JSON = { code: "INTERNAL", message: "An internal error occurred." };

export const createDatabaseError = () =>
  Object.assign(new Error(`SELECT * FROM users WHERE password = '${SECRET}'`), {
    code: "SYNTAX_ERROR",
    parameters: [SECRET],
  });

/** Creates an `onError` that appends each error to `reportedErrors`. */
export function createReportRecorder() {
  const reportedErrors: PublicError[] = [];
  return { reportedErrors, onError: (error: PublicError) => void reportedErrors.push(error) };
}

/** Returns the value that `fn` throws. Fails the test if `fn` returns. */
export function getThrown(fn: () => unknown): any {
  try {
    fn();
  } catch (thrown) {
    return thrown;
  }
  throw new Error("expected fn to throw");
}

/** Returns the rejection reason of `promise`. Fails the test if it resolves. */
export function getRejection(promise: Promise<unknown>): Promise<any> {
  return promise.then(
    () => Promise.reject(new Error("the promise did not reject")),
    (thrown: unknown) => thrown,
  );
}

/** Returns values that throw on property access, or that return a value for every property. */
export function createEdgeCaseValues(): unknown[] {
  const fail = () => {
    throw new Error(SECRET);
  };
  const revoked = Proxy.revocable({}, {});
  revoked.revoke();
  const cyclic = Object.assign(new Error(SECRET), { name: "ConnectError" });
  cyclic.cause = cyclic;
  return [
    revoked.proxy,
    new Proxy({}, { get: fail, has: fail, getPrototypeOf: fail, ownKeys: fail }),
    new Proxy({}, { get: () => () => ({ code: SECRET, message: SECRET }) }),
    Object.defineProperty(new Error(SECRET), "name", { get: fail }),
    Object.create(null),
    Object.create(createRoomFullError()),
    cyclic,
    Symbol(SECRET),
    fail,
  ];
}

/** Runs `check` on 1,000 seeded values of any type, and on the edge cases, which fast-check cannot handle. */
export async function assertForAnyValue(
  check: (value: unknown) => void,
  ...extraArbitraries: fc.Arbitrary<unknown>[]
): Promise<void> {
  const anything = fc.anything({
    withBigInt: true,
    withDate: true,
    withMap: true,
    withNullPrototype: true,
    withTypedArray: true,
    stringUnit: "binary",
  });
  await fc.assert(
    fc.property(fc.oneof(anything, ...extraArbitraries), (value) => {
      check(value);
    }),
    { seed: 1, numRuns: 1000 },
  );
  for (const value of createEdgeCaseValues()) check(value);
}

/**
 * Creates options that also detect when an adapter has handled an exception. `mapError` is called in the same tick as
 * `onError`, so after `waitUntilHandled()` a test can assert that nothing was reported.
 */
export function createRecorder() {
  let count = 0;
  return {
    ...createReportRecorder(),
    mapError: () => {
      count++;
    },
    waitUntilHandled: (expected = 1) =>
      vi.waitFor(() => expect(count).toBeGreaterThanOrEqual(expected), 10_000),
  };
}

/** Resolves once the microtask queue is empty. */
export const flushPromises = () => setImmediate();

/** Sets `Error.stackTraceLimit` for each test of the enclosing suite. */
export function useStackTraceLimit(limit: number): void {
  beforeEach(() => {
    const previous = Error.stackTraceLimit;
    Error.stackTraceLimit = limit;
    return () => void (Error.stackTraceLimit = previous);
  });
}
