// A deadline classifies the platform's aborts, and the errors that libraries throw when its signals abort.
import {
  isCausedByAbort,
  getInterruption,
  type InterruptionClassifier,
  isTimeout,
} from "../core/interruption.ts";
import { connectInterruptionClassifier } from "../core/connect-interruptions.ts";
import { streamResetClassifier } from "../core/stream-resets.ts";

const DEADLINE_CLASSIFIERS: readonly InterruptionClassifier[] = [
  streamResetClassifier,
  connectInterruptionClassifier,
  // Some clients reject with an error of this name, and drop the signal's reason.
  { classifyInterruption: ({ name }) => (name === "CanceledError" ? "abort" : undefined) },
];

/** True if a signal's `reason` is a timeout. */
export function isTimeoutReason(reason: unknown): boolean {
  return isTimeout(getInterruption(reason, DEADLINE_CLASSIFIERS));
}

/** True if `thrown` was caused only by the abort of a deadline's `signal`. */
export function isCausedBySignal(thrown: unknown, signal: AbortSignal): boolean {
  return isCausedByAbort(thrown, DEADLINE_CLASSIFIERS, signal);
}
