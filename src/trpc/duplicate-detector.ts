// tRPC calls its formatter for each call of a batch, even if all failed with one value, and does not identify the request.
import { isObject } from "../core/foreign-error.ts";

/** A timer may never fire in a runtime that exits with its request, so a turn also ends after this duration. */
const MAX_TURN_MS = 100;

/** Returns a function that is true if `value` has already failed a call of the same request. */
export function createDuplicateDetector(): (
  value: unknown,
  context: unknown,
  signal: AbortSignal | undefined,
) => boolean {
  const valuesByRequest = new WeakMap<object, Set<unknown>>();
  let turn: { readonly start: number; readonly valuesByContext: Map<unknown, Set<unknown>> } | undefined;

  /** Requests may share a context, so it identifies a request only within one turn of the event loop. */
  function getTurnValues(context: unknown): Set<unknown> {
    if (!turn || Date.now() - turn.start > MAX_TURN_MS) {
      turn = { start: Date.now(), valuesByContext: new Map() };
      const { setImmediate = setTimeout } = globalThis as { setImmediate?: (run: () => void) => unknown };
      setImmediate(() => (turn = undefined));
    }
    return turn.valuesByContext.get(context) ?? addSet(turn.valuesByContext, context);
  }

  return (value, context, signal) => {
    const request = signal ?? findRequest(context);
    const values = request
      ? (valuesByRequest.get(request) ?? addSet(valuesByRequest, request))
      : getTurnValues(context);
    return values.size === values.add(value).size;
  };
}

/** The request that `context` holds, of Node, Fetch or a framework. */
function findRequest(context: unknown): object | undefined {
  return Object.values(Object(context) as object).find(
    (member): member is object => isObject(member) && "headers" in member && "method" in member,
  );
}

function addSet<Key>(map: { set(key: Key, value: Set<unknown>): unknown }, key: Key): Set<unknown> {
  const values = new Set<unknown>();
  map.set(key, values);
  return values;
}
