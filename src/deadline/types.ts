/// <reference lib="esnext.disposable" preserve="true" />

/** The limits of one operation. The earliest applies. */
export interface DeadlineOptions {
  /** 0 or less has already expired. `NaN`, a non-number or a value above `maxTimeoutMs` throws `INVALID_TIMEOUT`. */
  readonly timeoutMs?: number | undefined;
  /** Aborts the operation early, such as when the client disconnects. */
  readonly signal?: AbortSignal | undefined;
  /** A Connect `HandlerContext` or another deadline, whose signal and remaining time are inherited. */
  readonly parent?: { readonly signal: AbortSignal; timeoutMs(): number | undefined } | undefined;
}

export interface LateErrorOption {
  /** Receives an error that `fn` throws after `run` has rejected, unless it was caused by the abort. */
  readonly onLateError?: ((thrown: unknown) => unknown) | undefined;
}

/** Options shared by all deadlines of a service. An invalid option throws a `TypeError`. */
export interface DeadlineScopeOptions extends LateErrorOption {
  /** Long-lived signals, such as one for shutdown. Each aborts every deadline of the scope. */
  readonly signals?: readonly AbortSignal[] | undefined;
  /** Applies when no timeout is given or inherited. Defaults to `maxTimeoutMs`. */
  readonly defaultTimeoutMs?: number | undefined;
  /** A longer `timeoutMs` is rejected, and a longer inherited one is clamped. */
  readonly maxTimeoutMs?: number | undefined;
}

/** The time limit of one operation. Declare it with `using`, or call `dispose` when the operation ends. */
export interface Deadline {
  /** Aborts on expiry with a `DEADLINE_EXCEEDED` error, on a parent's abort with its reason, and at disposal. */
  readonly signal: AbortSignal;
  /** Whether it timed out before anything else ended it. */
  readonly expired: boolean;
  /** Remaining milliseconds, as an integer from 1 to 99,999,999 that is safe to forward. `undefined` with no time limit. */
  timeoutMs(): number | undefined;
  /** The options for one upstream call. Throws once expired or aborted, so that no call is sent. */
  callOptions(): { signal: AbortSignal; timeoutMs?: number };
  /** Calls `fn` and rejects at the deadline, even if `fn` ignores the signal. Under `using`, `return await` it. */
  run<T>(fn: (signal: AbortSignal) => T | PromiseLike<T>, options?: LateErrorOption): Promise<T>;
  /** Stops the timer and leaves the parents linked, so that a limit can cover a response's headers and not its body. */
  cancelTimeout(): void;
  /** Stops the timer, unsubscribes from the parents and aborts the signal. Idempotent. */
  dispose(): void;
  [Symbol.dispose](): void;
}

/** `sources` also keeps the signals alive. `AbortSignal.any` holds them weakly, and can lose the abort of one. */
export interface Scope extends DeadlineScopeOptions {
  readonly sources: readonly AbortSignal[];
  readonly joined?: AbortSignal | undefined;
}
