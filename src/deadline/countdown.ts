import { createBuiltInError } from "../core/create-built-in-error.ts";
import { notifyListener } from "../core/notify-listener.ts";
import { createWithoutStack } from "../core/stack.ts";
import { createCallSignal } from "./create-call-signal.ts";
import { isCausedBySignal, isTimeoutReason } from "./is-timeout.ts";
import { createAbortError, onAbort, getAbortReason } from "./on-abort.ts";
import { raceAbort } from "./race-abort.ts";
import type { Deadline, LateErrorOption, Scope } from "./types.ts";

/** gRPC rejects a longer timeout. */
const MAX_FORWARDED_MS = 99_999_999;
/** `setTimeout` fires immediately above this. */
const MAX_TIMER_MS = 0x7fff_ffff;

const DISPOSED_MESSAGE = "The deadline was disposed. Read the body inside `using`, and `return await`.";
/** All deadlines share this reason, because a new error would cost more than the rest of a deadline. */
let disposedReason: Error | undefined;

/** Until its signal is read, a countdown has no timer or listener. It checks the clock and its parents on demand. */
export class Countdown implements Deadline {
  readonly #startedAt = performance.now();
  #durationMs: number | undefined;
  /** The signals of the parents and of the scope. */
  readonly #signals: readonly AbortSignal[];
  readonly #scope: Scope;
  /** Set once it has ended. A reason is never `undefined`. */
  #reason: unknown;
  #controller: AbortController | undefined;
  #callSignal: AbortSignal | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #unsubscribers: (() => void)[] | undefined;

  constructor(durationMs: number | undefined, signals: readonly AbortSignal[], scope: Scope) {
    this.#durationMs = durationMs;
    this.#signals = signals;
    this.#scope = scope;
    this.#reason = this.#findAbortReason();
  }

  /** The remaining time, neither rounded nor clamped. */
  static getRemainingMs(countdown: Countdown): number | undefined {
    return countdown.#durationMs === undefined ? undefined : countdown.#getRemainingMs();
  }

  get signal(): AbortSignal {
    const remainingMs = this.#getRemainingMs();
    const hasEnded = this.#checkEnded(remainingMs);
    if (this.#controller) return this.#controller.signal;
    this.#controller = new AbortController();
    if (hasEnded) this.#controller.abort(this.#reason);
    else {
      this.#unsubscribers = this.#signals.map((signal) => onAbort(signal, (reason) => this.#end(reason)));
      this.#startTimer(remainingMs);
    }
    return this.#controller.signal;
  }

  get expired(): boolean {
    return this.#checkEnded() && isTimeoutReason(this.#reason);
  }

  timeoutMs(): number | undefined {
    const remainingMs = Countdown.getRemainingMs(this);
    if (remainingMs === undefined) return undefined;
    // Connect reads 0 or less as no timeout at all.
    return this.expired ? 1 : Math.min(Math.max(Math.floor(remainingMs), 1), MAX_FORWARDED_MS);
  }

  callOptions(): { signal: AbortSignal; timeoutMs?: number } {
    const timeoutMs = this.timeoutMs();
    const ownSignal = this.signal;
    if (ownSignal.aborted) throw this.#reason;
    const signal = (this.#callSignal ??= createCallSignal(ownSignal));
    return timeoutMs === undefined ? { signal } : { signal, timeoutMs };
  }

  run<T>(fn: (signal: AbortSignal) => T | PromiseLike<T>, options?: LateErrorOption): Promise<T> {
    const { signal } = this;
    const onLateError = options?.onLateError ?? this.#scope.onLateError;
    return raceAbort(
      (abort) => onAbort(signal, () => abort(this.#reason)),
      () => fn(signal),
      (thrown) => {
        if (isCausedBySignal(thrown, signal)) return;
        notifyListener(onLateError, thrown, () => ["onLateError is missing or failed", thrown]);
      },
    );
  }

  cancelTimeout(): void {
    if (this.#checkEnded()) return;
    this.#durationMs = undefined;
    clearTimeout(this.#timer);
  }

  dispose(): void {
    disposedReason ??= createWithoutStack(() => createAbortError(DISPOSED_MESSAGE));
    if (!this.#checkEnded()) this.#end(disposedReason);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #getRemainingMs(): number {
    return (this.#durationMs ?? Infinity) - (performance.now() - this.#startedAt);
  }

  #checkEnded(remainingMs = this.#getRemainingMs()): boolean {
    if (this.#reason !== undefined) return true;
    this.#end(remainingMs <= 0 ? createBuiltInError("DEADLINE_EXCEEDED") : this.#findAbortReason());
    return this.#reason !== undefined;
  }

  #findAbortReason(): unknown {
    for (const signal of this.#signals) if (signal.aborted) return getAbortReason(signal);
    return undefined;
  }

  #startTimer(delayMs: number): void {
    if (delayMs === Infinity) return;
    // A timer may fire up to 1 ms early by `performance.now()`. The deadline still expires when it fires.
    const onTimer = (): void =>
      delayMs > MAX_TIMER_MS
        ? this.#startTimer(delayMs - MAX_TIMER_MS)
        : this.#end(createBuiltInError("DEADLINE_EXCEEDED"));
    this.#timer = setTimeout(onTimer, Math.min(Math.ceil(delayMs), MAX_TIMER_MS));
  }

  #end(reason: unknown): void {
    if (this.#reason !== undefined || reason === undefined) return;
    this.#reason = reason;
    if (!this.#controller) return;
    clearTimeout(this.#timer);
    for (const unsubscribe of this.#unsubscribers ?? []) unsubscribe();
    this.#controller.abort(reason);
  }
}
