// Adding listeners to one signal takes quadratic time, so each signal gets a single listener.
// It dispatches to a set of callbacks, and is removed when the set is empty.

interface Relay {
  readonly callbacks: Set<(reason: unknown) => void>;
  readonly listener: () => void;
}

const relays = /* @__PURE__ */ new WeakMap<AbortSignal, Relay>();

/** Returns `signal.reason`, or an `AbortError` in React Native, whose signals have no `reason`. */
export function getAbortReason(signal: AbortSignal): unknown {
  const { reason = createAbortError("This operation was aborted") } = signal;
  return reason;
}

export function createAbortError(message: string): Error {
  return Object.assign(new Error(message), { name: "AbortError" });
}

function createRelay(signal: AbortSignal): Relay {
  const callbacks: Relay["callbacks"] = new Set();
  // The listener does not use `this`, which older versions of workerd do not set to the signal.
  const listener = (): void => {
    relays.delete(signal);
    for (const callback of callbacks) callback(getAbortReason(signal));
  };
  const relay = { callbacks, listener };
  relays.set(signal, relay);
  return relay;
}

/** Calls `callback` when `signal` aborts, or immediately if it already has. Returns an unsubscribe function. */
export function onAbort(signal: AbortSignal, callback: (reason: unknown) => void): () => void {
  if (signal.aborted) return (callback(getAbortReason(signal)), doNothing);
  const { callbacks, listener } = relays.get(signal) ?? createRelay(signal);
  if (callbacks.size === 0) signal.addEventListener("abort", listener);
  callbacks.add(callback);
  return () => {
    if (callbacks.delete(callback) && callbacks.size === 0) signal.removeEventListener("abort", listener);
  };
}

let ownerRegistry: FinalizationRegistry<() => void> | undefined;

/**
 * Keeps the listener on `signal` until `owner` is collected. Adding and removing it would otherwise be half the cost
 * of a deadline in an idle scope. Some React Native engines have no `FinalizationRegistry`.
 */
export function retainListener(signal: AbortSignal, owner: object): void {
  if (typeof FinalizationRegistry !== "function") return;
  ownerRegistry ??= new FinalizationRegistry(callFunction);
  ownerRegistry.register(owner, onAbort(signal, doNothing));
}

// These are declared here, because a closure in `retainListener` could keep `owner` reachable.
function callFunction(fn: () => void): void {
  fn();
}

function doNothing(): void {}
